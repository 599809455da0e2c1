use crate::support::*;

#[tokio::test]
async fn a_write_and_a_keystroke_after_it_both_survive_a_crash() {
    let mut app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let id = ada.document("user/plan.md", "One\n\nTwo\n").await;
    let mut editor = ada.open(&id).await;
    ada.edit(&id, "One", "One, edited").await.ok();
    editor.types(1, "!").await;

    app.crash_and_restart().await;
    assert_eq!(ada.markdown(&id).await, "One, edited\n\nTwo!\n");
    editor.reconnect(&ada).await.saved().await;
    assert_eq!(ada.markdown(&id).await, "One, edited\n\nTwo!\n");
}

#[tokio::test]
async fn with_slow_storage_typing_is_relayed_at_once_and_confirmed_late() {
    let mut app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let id = ada.document("user/plan.md", "Text\n").await;
    let (mut typist, mut other) = (ada.open(&id).await, ada.open(&id).await);

    let stall = app.stall_writes();
    typist.keystroke(0, " more").await;
    other.sees("Text more").await;
    drop((typist, other));
    let mut rejoined = Editor::join(&ada, &id).await;
    assert!(rejoined.xml().contains("Text more"));
    assert_eq!(rejoined.unacknowledged, 1);

    drop(stall);
    rejoined.saved().await;
    app.crash_and_restart().await;
    assert_eq!(ada.markdown(&id).await, "Text more\n");
}

#[tokio::test]
async fn failing_storage_confirms_nothing_and_then_recovers() {
    let mut app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let id = ada.document("user/plan.md", "Text\n").await;
    let mut editor = ada.open(&id).await;

    app.fill_disk_under("document_log");
    ada.edit(&id, "Text", "Lost").await.refused(503, "unavailable");
    editor.keystroke(0, " more").await;
    assert_eq!(editor.notice().await, json!({ "crewroom": "storage", "ok": false }));
    assert_eq!(editor.unacknowledged, 1);
    assert!(!editor.xml().contains("Lost"));
    ada.get(&format!("/documents/{id}/markdown")).await.refused(503, "unavailable");

    app.mend("document_log");
    assert_eq!(editor.notice().await["ok"], true);
    editor.saved().await;
    app.crash_and_restart().await;
    assert_eq!(ada.markdown(&id).await, "Text more\n");
}

#[tokio::test]
async fn while_storage_fails_the_backlog_is_bounded_and_the_client_keeps_the_rest() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let id = ada.document("user/plan.md", "Text\n").await;
    let mut editor = ada.open(&id).await;

    app.fill_disk_under("document_log");
    editor.keystroke(0, &"x".repeat(9 << 20)).await;
    editor.keystroke(0, " kept").await;
    assert_eq!(editor.socket.closed().await, 1013);

    let mut watcher = Editor::join(&ada, &id).await;
    assert!(!watcher.xml().contains(" kept"));
    app.mend("document_log");
    watcher.saved().await;
    editor.reconnect(&ada).await.saved().await;
    watcher.sees(" kept").await;
}

#[tokio::test]
async fn typing_into_a_document_that_is_then_deleted_for_good_holds_up_no_other() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let doomed = ada.document("user/draft.md", "Draft\n").await;
    let kept = ada.document("user/plan.md", "Text\n").await;
    let (mut drafter, mut planner) = (ada.open(&doomed).await, ada.open(&kept).await);

    let mut stall = app.stall_writes();
    drafter.keystroke(0, " more").await;
    planner.keystroke(0, " more").await;
    stall.sql(&format!("DELETE FROM documents WHERE id = '{doomed}'; COMMIT"));
    drafter.saved().await;
    planner.saved().await;
    assert_eq!(ada.markdown(&kept).await, "Text more\n");
}

#[tokio::test]
async fn a_stop_saves_what_was_not_yet_confirmed() {
    let mut app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let id = ada.document("user/plan.md", "Text\n").await;
    let (mut typist, mut other) = (ada.open(&id).await, ada.open(&id).await);
    typist.keystroke(0, " more").await;
    other.sees("more").await;

    app.stop_and_restart().await;
    assert_eq!(ada.markdown(&id).await, "Text more\n");
}

#[tokio::test]
async fn after_a_stop_the_database_file_is_whole_without_its_log() {
    let mut app = TestApp::on_sqlite().await;
    let ada = app.member("Ada").await;
    let id = ada.document("user/plan.md", "Text\n").await;

    assert!(app.stop().await.success());
    std::fs::write(app.file("crewroom.db-wal"), "").unwrap();
    app.relaunch().await;
    assert_eq!(ada.markdown(&id).await, "Text\n");
}

#[tokio::test]
async fn a_second_server_on_the_same_folder_is_refused() {
    let app = TestApp::start().await;
    let second = app.command().args(["--listen", "127.0.0.1:0"]).output().await.unwrap();
    assert!(String::from_utf8_lossy(&second.stderr).contains("another server is using"));
    assert!(!second.status.success());
}
