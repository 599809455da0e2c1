use tokio::io::{AsyncBufReadExt, BufReader};

use crate::support::*;

#[tokio::test]
async fn a_watched_folder_follows_saves_and_typing_through_a_crash() {
    let mut app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let (shell, id) = (ada.shell(), ada.document("user/notes/plan.md", "Meet on Monday\n").await);
    let mut watch = shell.spawn(&["doc", "sync", "dir", "user/notes", "--watch", "--json"]);
    let mut lines = BufReader::new(watch.stdout.take().unwrap()).lines();
    let mut next = async || {
        let line = eventually("a line", lines.next_line()).await.unwrap().unwrap();
        Ran::line(&serde_json::from_str(&line).unwrap())
    };
    assert_eq!(next().await, "pulled plan.md");
    shell.run(&["doc", "sync", "dir", "user/notes"]).await.failed(2, "another sync");

    let mut editor = ada.open(&id).await;
    shell.write("dir/plan.md", "Meet on Friday\n");
    assert_eq!(next().await, "pushed plan.md");
    editor.sees("Friday").await;
    editor.types(0, " at noon").await;
    assert_eq!(next().await, "pulled plan.md");
    assert_eq!(shell.read("dir/plan.md"), "Meet on Friday at noon\n");

    app.crash_and_restart().await;
    ada.edit(&id, "noon", "nine").await.ok();
    assert_eq!(next().await, "pulled plan.md");
    shell.write("dir/new/folder/idea.md", "An idea\n");
    assert_eq!(next().await, "pushed new/folder/idea.md");
    ada.patch(&format!("/documents/{id}"), json!({ "path": "user/plan.md" })).await.ok();
    assert_eq!(next().await, "kept plan.md");
    assert_eq!(Ran::interrupted(watch).await.status, 130);
}
