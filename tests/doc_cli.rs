use crate::support::*;

#[tokio::test]
async fn a_document_is_put_found_edited_and_read_back_as_it_was() {
    let app = TestApp::start().await;
    let shell = app.member("Ada").await.shell();
    let (path, windows) = ("user/Q&A #1.md", "\u{feff}We meet on Monday.\r\n");
    shell.pipe("Other\n", &["doc", "put", "user/Q&A #1.md.old"]).await.ok();
    shell.run(&["doc", "cat", path]).await.failed(4, "no document at");
    shell.pipe(windows, &["doc", "put", path]).await.ok();
    assert_eq!(shell.ok(&["doc", "cat", "user/q&a #1.md"]).await, windows);
    assert_eq!(each(&shell.json(&["doc", "ls", "user/Q&"]).await, "path")[0], path);
    assert!(shell.ok(&["doc", "search", "monday"]).await.contains(path));
    assert_eq!(shell.run(&["doc", "search", "friday"]).await.status, 1);

    let edit = ["doc", "edit", path, "--find", "Monday", "--replace", "- Friday"];
    shell.ok(&edit).await;
    shell.run(&edit).await.failed(3, "not in the document");
    let history = shell.json(&["doc", "history", path]).await;
    assert_eq!(each(&history, "kind"), ["written", "created"]);
    assert!(shell.ok(&["doc", "history", path]).await.contains("created  Ada"));
    let first = text(&history[1]["id"]);
    assert_eq!(shell.ok(&["doc", "cat", path, "--revision", &first]).await, windows);
}

#[tokio::test]
async fn put_never_erases_what_others_wrote_unless_it_is_forced() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let (shell, id) =
        (ada.shell(), ada.document("user/plan.md", "Meet on Monday at noon.\n").await);
    let base = text(&shell.json(&["doc", "cat", &id]).await["version"]);
    ada.edit(&id, "noon", "nine").await.ok();
    shell.write("plan.md", "Meet on Friday at noon.\n");

    shell.run(&["doc", "put", &id, "plan.md"]).await.failed(3, "--base");
    shell.ok(&["doc", "put", &id, "plan.md", "--base", &base]).await;
    assert_eq!(ada.markdown(&id).await, "Meet on Friday at nine.\n");
    shell.ok(&["doc", "put", &id, "plan.md", "--force"]).await;
    assert_eq!(ada.markdown(&id).await, "Meet on Friday at noon.\n");
}

#[tokio::test]
async fn an_editors_text_is_merged_or_else_kept() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let (shell, id) =
        (ada.shell(), ada.document("user/plan.md", "Meet on Monday at noon.\n").await);
    let edit_while = async |find: &str, replace: &str, typed: &str| {
        let other = format!(
            "{} doc edit {id} --find {find} --replace {replace}",
            env!("CARGO_BIN_EXE_crewroom")
        );
        shell.write("editor", format!("{other} && echo '{typed}' > \"$1\""));
        shell.run(&["doc", "edit", &id, "--editor", "/bin/sh editor"]).await
    };
    edit_while("noon", "nine", "Meet on Friday at noon.").await.ok();
    assert_eq!(ada.markdown(&id).await, "Meet on Friday at nine.\n");

    let clash = edit_while("nine", "ten", "Meet on Friday at six.").await;
    clash.failed(3, "your text is in ");
    let draft = clash.err.split([' ', ':']).find(|word| word.ends_with(".md")).unwrap();
    assert_eq!(shell.read(draft), "Meet on Friday at six.\n");
}
