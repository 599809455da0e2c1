use crate::support::*;

#[tokio::test]
async fn a_run_is_followed_through_a_gate_and_a_crash_to_its_end() {
    let mut app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let (shell, mut bell) = (ada.shell(), ada.watch("inbox").await);
    shell.ok(&["agent", "create", "Scout"]).await;
    let asks = calls("request_approval", json!({ "summary": "Send it?" }));
    app.model().script([asks, says("Sent.")]).await;

    let command = shell.spawn(&["agent", "run", "Scout", "Send the brief"]);
    let gate = bell.until("notification.added").await;
    let id = text(&gate["runId"]);
    assert_eq!(each(&shell.json(&["run", "list", "--state=blocked"]).await, "runId"), [&*id]);
    app.crash_and_restart().await;
    shell.ok(&["gate", "approve", &text(&gate["requestId"])]).await;

    assert_eq!(Ran::of(command).await.ok(), "Sent.\n");
    assert_eq!(shell.json(&["run", "get", &id]).await["state"], "completed");
    let log = shell.ok(&["run", "log", &id]).await;
    assert_eq!(log, "Ada: Send the brief\nScout:  [request_approval: done]\nScout: Sent.\n");
}

#[tokio::test]
async fn a_detached_run_is_watched_later_and_a_cancelled_one_is_a_no() {
    let app = TestApp::with_model().await;
    let shell = app.member("Ada").await.shell();
    let id = shell.pipe("From a pipe", &["run", "start", "-", "--detach"]).await.ok();
    assert_eq!(app.model().was_told(1).await, "From a pipe");
    let watching = shell.spawn(&["run", "watch", id.trim(), "--json"]);
    app.model().script([says("Done.")]).await;
    let reply: Value = serde_json::from_str(&Ran::of(watching).await.ok()).unwrap();
    assert_eq!(reply["text"], "Done.");

    shell.ok(&["run", "cancel", id.trim()]).await;
    shell.run(&["run", "watch", id.trim()]).await.failed(1, "cancelled");
    shell.run(&["run", "get", &uuid()]).await.failed(4, "no run");
}

#[tokio::test]
async fn an_interrupt_cancels_the_run_that_it_started() {
    let app = TestApp::with_model().await;
    let shell = app.member("Ada").await.shell();
    let command = shell.spawn(&["run", "start", "Think"]);
    app.model().request(1).await;
    assert_eq!(Ran::interrupted(command).await.status, 130);
    assert_eq!(each(&shell.json(&["run", "list"]).await, "state"), ["cancelled"]);
}

#[tokio::test]
async fn a_failed_run_and_a_missing_server_have_their_own_statuses() {
    let app = TestApp::start().await;
    let shell = app.member("Ada").await.shell();
    shell.run(&["run", "start", "Think"]).await.failed(1, "No model is connected");
    drop(app);
    shell.run(&["run", "list"]).await.failed(6, "cannot reach the server");
}
