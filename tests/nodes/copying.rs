use crate::support::*;

#[tokio::test]
async fn an_installation_carries_on_in_postgres_as_it_was_in_sqlite() {
    let Some(server) = test_postgres() else { return };
    let mut app = TestApp::on(None, &[]).await;
    let (ada, url) = (app.member("Ada").await, new_schema(&server));
    let mut ids = Vec::new();
    for number in 0..70 {
        ids.push(ada.document(&format!("user/{number}.md"), &format!("Note{number}\n")).await);
    }
    // Compacted, so that the log's next number is not in the log.
    let mut editor = ada.open(&ids[0]).await;
    editor.types(0, &format!(" {}", "x".repeat(1 << 20))).await;
    ada.edit(&ids[0], "Note0", "First").await.ok();
    let outside = ada.outside_run(&ada.personal_project().await, json!({})).await;
    let gate = outside.ask("Deploy\0?").await;
    let before = (ada.read(&ids[0]).await, ada.history(&ids[0]).await, ada.bell().await);

    let copy = ["migrate", "copy", "--database-url", &url];
    assert!(refusal(&app, &copy).await.contains("stop the server first"));
    app.stop().await;
    let report: Value = serde_json::from_str(&app.run(&copy).await).unwrap();
    assert_eq!(report["copied"]["documents"], 70);
    assert!(refusal(&app, &copy).await.contains("already holds an installation"));

    app.postgres = Some(url.clone());
    app.relaunch().await;
    assert_eq!((ada.read(&ids[0]).await, ada.history(&ids[0]).await, ada.bell().await), before);
    assert_eq!(each(&ada.get("/search?q=note69").await.ok(), "document/id"), [ids[69].as_str()]);
    ada.decide(&before.2[0], "approve", json!({})).await.ok();
    assert_eq!(outside.wait(&gate).await.ok()["state"], "approved");
    editor.reconnect(&ada).await.types(0, " more").await;
    assert!(ada.markdown(&ids[0]).await.ends_with("x more\n"));
    ada.document("user/new.md", "New\n").await;
    assert!(refusal(&app, &["backup", "unused.db"]).await.contains("pg_dump"));
}

async fn refusal(app: &TestApp, args: &[&str]) -> String {
    let output = app.command().args(args).output().await.unwrap();
    assert!(!output.status.success());
    String::from_utf8(output.stderr).unwrap()
}
