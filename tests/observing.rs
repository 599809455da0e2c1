use crate::support::*;

#[tokio::test]
async fn metrics_are_for_admins_and_follow_sockets_actors_commits_queues_and_models() {
    let app = TestApp::with_model().await;
    let (root, ada) = (app.admin("Root").await, app.member("Ada").await);
    app.probe("/metrics").await.refused(401, "unauthenticated");
    ada.metrics().await.refused(403, "forbidden");
    assert!(root.metrics().await.text().ends_with("# EOF\n"));

    let commits = root.metric("commit_seconds_count").await;
    let (editor, mut chat) = (ada.open("user/plan.md").await, ada.chat().await);
    chat.say("First").await;
    app.model().request(1).await;
    chat.say("Second").await;
    for gauge in [
        r#"sockets{endpoint="hocuspocus"}"#,
        r#"sockets{endpoint="live"}"#,
        r#"actors{kind="document"}"#,
        r#"queue_length{queue="turns"}"#,
        r#"responses_total{status="403"}"#,
        "model_calls_going",
    ] {
        assert_eq!(root.metric(gauge).await, 1.0, "{gauge}");
    }
    assert!(root.metric("commit_seconds_count").await > commits);

    app.model().script([says("One"), json!({ "status": 400 })]).await;
    chat.finishes().await;
    chat.tab.until("turn.ended").await;
    assert_eq!(root.metric(r#"model_calls_total{outcome="ok"}"#).await, 1.0);
    assert_eq!(root.metric(r#"model_calls_total{outcome="failed"}"#).await, 1.0);
    assert_eq!(root.metric(r#"model_tokens_total{kind="output"}"#).await, 7.0);
    drop(editor);
    for gauge in [r#"sockets{endpoint="hocuspocus"}"#, r#"queue_length{queue="writer"}"#] {
        comes_true(gauge, async || root.metric(gauge).await == 0.0).await;
    }
}

#[tokio::test]
async fn log_lines_carry_their_requests_id_and_no_token() {
    let mut app = TestApp::with_flags(&["--log", "debug", "--log-format", "json"]).await;
    let log = app.log_to_a_file().await;
    let ada = app.member("Ada").await;
    let hook = text(&ada.agent("").await.webhook(false).await["url"]);
    Reply::to(http().post(&hook)).await.ok();
    ada.watch("inbox").await;
    app.fill_disk_under("projects");
    let failed = ada.post("/projects", json!({ "name": "Launch" })).await;

    let lines: Vec<Value> =
        log.text().lines().map(|it| serde_json::from_str(it).unwrap()).collect();
    let own = |line: &&Value| line["span"]["request_id"] == failed.header("x-request-id");
    let own: Value = lines.iter().filter(own).cloned().collect();
    assert_eq!(each(&own, "message"), ["storage failed", "failed"]);
    assert_eq!((&own[1]["route"], &own[1]["status"]), (&json!("/api/v1/projects"), &json!(503)));
    for secret in [ada.token.as_str(), hook.rsplit('/').next().unwrap()] {
        assert!(!log.text().contains(secret));
    }
}

#[tokio::test]
async fn a_proxys_request_id_is_kept_if_it_is_plain_even_on_a_refusal() {
    let app = TestApp::start().await;
    let id_for = async |sent: &str| {
        let request = http().get(&app.url).header("host", "other.example");
        let reply = Reply::to(request.header("x-request-id", sent)).await;
        reply.refused(403, "host_not_allowed");
        reply.header("x-request-id").to_owned()
    };
    assert_eq!(id_for("edge-42").await, "edge-42");
    assert_eq!(id_for("a\" level=ERROR").await.len(), uuid().len());
}
