//! A full disk, a failing one and one that hangs, as the server's own system calls meet them.

#![cfg(target_os = "linux")]

use reqwest::Method;

use crate::support::*;

const IMPATIENT: [&str; 2] = ["--max-commit-seconds", "2"];

struct Scene {
    app: TestApp,
    disk: Disk,
    ada: User,
    plan: String,
    editor: Editor,
}

async fn scene(flags: &[&str]) -> Scene {
    let mut app = TestApp::with_flags(flags).await;
    let disk = app.move_to_a_test_disk().await;
    let ada = app.admin("Ada").await;
    let plan = ada.document("user/plan.md", "Text\n").await;
    Scene { editor: ada.open(&plan).await, app, disk, ada, plan }
}

/// The first probe can run out of patience a moment before the commit that it began does.
async fn gives_up_on_its_disk(app: &TestApp) {
    for _ in 0..2 {
        app.probe("/readyz").await.refused(503, "unavailable");
    }
}

#[tokio::test]
async fn a_full_or_failing_disk_confirms_nothing_says_so_and_recovers() {
    for trouble in ["full", "failing"] {
        let Scene { mut app, disk, ada, plan, mut editor } = scene(&[]).await;
        disk.becomes(trouble);
        app.probe("/readyz").await.refused(503, "unavailable");
        ada.edit(&plan, "Text", "Lost").await.refused(503, "unavailable");
        editor.keystroke(0, " more").await;
        assert_eq!(editor.notice().await, json!({ "crewroom": "storage", "ok": false }));
        assert_eq!(editor.unacknowledged, 1);
        app.probe("/healthz").await.ok();
        assert_eq!(each(&ada.get("/documents").await.ok(), "path"), ["user/plan.md"]);
        assert!(ada.metric("commit_failures_total").await >= 3.0);

        disk.becomes("well");
        assert_eq!(editor.notice().await["ok"], true);
        editor.saved().await;
        app.becomes_ready().await;
        app.crash_and_restart().await;
        assert_eq!(ada.markdown(&plan).await, "Text more\n");
    }
}

#[tokio::test]
async fn nothing_is_confirmed_or_published_until_its_sync_returns() {
    let Scene { app, disk, ada, plan, mut editor } = scene(&IMPATIENT).await;
    let mut other = ada.open(&plan).await;
    disk.becomes("stalled");
    editor.keystroke(0, " more").await;
    other.sees("Text more").await;
    let creating = tokio::spawn({
        let ada = ada.clone();
        async move { ada.document("user/new.md", "").await }
    });

    gives_up_on_its_disk(&app).await;
    ada.post("/projects", json!({ "name": "Late" })).await.refused(503, "unavailable");
    // Frames keep their order, so an early acknowledgement would have come before this.
    other.keystroke(0, "!").await;
    editor.sees("Text more!").await;
    assert_eq!((editor.unacknowledged, creating.is_finished()), (1, false));
    assert_eq!(each(&ada.get("/documents").await.ok(), "path"), ["user/plan.md"]);

    disk.becomes("well");
    editor.saved().await;
    creating.await.unwrap();
    app.becomes_ready().await;
}

#[tokio::test]
async fn memory_stays_bounded_however_much_is_sent_to_a_disk_that_takes_nothing() {
    for trouble in ["full", "stalled"] {
        let Scene { app, disk, ada, plan, mut editor } = scene(&IMPATIENT).await;
        disk.becomes(trouble);
        gives_up_on_its_disk(&app).await;
        let (before, mebibyte) = (app.resident_mebibytes(), "x".repeat(1 << 20));

        while editor.try_send_update(&editor.type_offline(0, &mebibyte)).await.is_some()
            && editor.unacknowledged < 12
        {}
        editor.socket.closed().await;
        let image = [&b"\x89PNG\r\n\x1a\n"[..], mebibyte.as_bytes()].concat();
        for _ in 0..200 {
            let upload = ada.request(Method::POST, &format!("/documents/{plan}/images"));
            // The refusal can come, and close the connection, before all of the body is sent.
            if let Ok(answer) = eventually("a refusal", upload.body(image.clone()).send()).await {
                assert_eq!(answer.status(), 503);
            }
        }
        let grown = app.resident_mebibytes().saturating_sub(before);
        println!("212 MiB sent to a {trouble} disk took {grown} MiB");
        assert!(grown < 128, "{grown} MiB");
    }
}

#[tokio::test]
async fn a_mixed_load_outlives_each_kind_of_trouble_with_no_restart() {
    let mut app =
        TestApp::with_model_named(OBEDIENT, &[&IMPATIENT[..], &UNTHROTTLED].concat()).await;
    let disk = app.move_to_a_test_disk().await;
    let ada = app.member("Ada").await;
    let load = Load::prepare(&ada).await;
    for (seed, trouble) in (1..).zip(["full", "failing", "stalled"]) {
        let mut flow = ada.own_flow().await;
        let disaster = async {
            flow.until("gate.closed").await;
            disk.becomes(trouble);
            app.probe("/readyz").await.refused(503, "unavailable");
        };
        load.during(std::slice::from_ref(&ada), seed, disaster).await;
        disk.becomes("well");
        app.becomes_ready().await;
        comes_true("the writer", async || ada.post("/threads", json!({})).await.status < 300).await;
        load.audit(&ada).await;
    }
}

#[tokio::test]
async fn a_stop_that_cannot_save_ends_anyway_and_says_that_it_failed() {
    for trouble in ["full", "stalled"] {
        let Scene { mut app, disk, ada, plan, mut editor } = scene(&IMPATIENT).await;
        let mut other = ada.open(&plan).await;
        disk.becomes(trouble);
        editor.keystroke(0, " more").await;
        other.sees("more").await;
        assert!(app.stop().await.code().is_some_and(|code| code != 0));
    }
}

#[tokio::test]
async fn a_backup_that_fails_leaves_no_file_and_is_tried_again() {
    let Scene { mut app, disk, .. } = scene(&MOVABLE_CLOCK).await;
    let log = app.log_to_a_file().await;
    let root = app.admin("Root").await;
    disk.becomes("full");
    app.pass_as(&root, HOUR).await;
    comes_true("a failure", async || log.text().contains("the nightly backup failed")).await;
    assert_eq!(app.backups(), [""; 0]);

    disk.becomes("well");
    app.pass_as(&root, HOUR).await;
    comes_true("a backup", async || app.backups().iter().any(|it| it.ends_with(".db"))).await;
}
