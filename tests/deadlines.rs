use crate::support::*;

const DAY: u32 = 24 * 3600;

async fn becomes(flow: &mut Tab, state: &str) -> Value {
    loop {
        let run = flow.until("run.changed").await;
        if run["state"] == state {
            return run;
        }
    }
}

/// Returns once the timer has dealt with all that is due now, by giving it one more thing to do.
async fn timer_catches_up(app: &mut TestApp, user: &User) {
    let witness = user.outside_run(&user.personal_project().await, json!({})).await;
    let brief = json!({ "kind": "approval", "prompt": "Now?", "expiresInSeconds": 1 });
    let gate = witness.post("gates", brief).await.ok();
    app.pass(1).await;
    assert_eq!(witness.wait(&gate).await.ok()["state"], "expired");
    witness.post("complete", json!({})).await.ok();
}

#[tokio::test]
async fn a_gate_expires_after_a_restart_and_its_agent_is_told() {
    let mut app = TestApp::with_model_and(&MOVABLE_CLOCK).await;
    let ada = app.member("Ada").await;
    let mut chat = ada.chat().await;
    let asks = calls("request_approval", json!({ "summary": "Send?", "expires_in_seconds": 3600 }));
    app.model().script([asks, says("Not sent")]).await;
    chat.say("Go").await;
    let gate = chat.gate().await;

    app.crash_for(3000).await;
    timer_catches_up(&mut app, &ada).await;
    assert_eq!(chat.state().await, "blocked");
    chat.reconnect().await;
    let mut bell = ada.watch("inbox").await;
    app.pass(600).await;
    assert_eq!(bell.until("notification.removed").await["id"], gate["requestId"]);
    chat.finishes().await;
    assert!(app.model().was_told(2).await.starts_with("Nobody answered in time"));
    ada.decide(&gate, "approve", json!({})).await.refused(409, "gate_stale");
}

#[tokio::test]
async fn an_outage_expires_gates_and_costs_no_program_its_lease() {
    let mut app = TestApp::with_flags(&MOVABLE_CLOCK).await;
    let ada = app.member("Ada").await;
    let deploy = ada.outside_run(&ada.project(&[]).await, json!({ "leaseSeconds": 600 })).await;
    let hurried = json!({ "kind": "approval", "prompt": "Now?", "expiresInSeconds": 300 });
    let gate = deploy.post("gates", hurried).await.ok();
    deploy.ask("Whenever?").await;

    app.crash_for(DAY).await;
    assert_eq!(deploy.wait(&gate).await.ok()["state"], "expired");
    assert_eq!(each(&ada.bell().await, "prompt"), ["Whenever?"]);
    assert_eq!(deploy.state().await, "blocked");
}

#[tokio::test]
async fn a_program_that_falls_silent_leaves_its_run_unknown_until_it_says_more() {
    let mut app = TestApp::with_flags(&MOVABLE_CLOCK).await;
    let ada = app.member("Ada").await;
    let project = ada.project(&[]).await;
    let deploy = ada.outside_run(&project, json!({ "leaseSeconds": 1000 })).await;
    for (what, body) in [
        ("heartbeat", json!({})),
        ("messages", json!({ "text": "Still here" })),
        ("gates", json!({ "kind": "approval", "prompt": "Go?" })),
    ] {
        app.pass(700).await;
        timer_catches_up(&mut app, &ada).await;
        deploy.post(what, body).await.ok();
    }
    let gate = &ada.bell().await[0];
    app.pass(700).await;
    let asked = format!("{}/gates/{}?wait=1", deploy.path, text(&gate["requestId"]));
    assert_eq!(deploy.program.get(&asked).await.ok()["state"], "pending");
    app.pass(700).await;
    timer_catches_up(&mut app, &ada).await;
    assert_eq!(deploy.state().await, "blocked");

    let mut flow = ada.watch(&format!("flow:{project}")).await;
    app.pass(400).await;
    assert_eq!(flow.until("gate.closed").await["state"], "cancelled");
    assert_eq!(becomes(&mut flow, "indeterminate").await["failure"]["code"], "lease_ended");
    let bell = ada.bell().await;
    assert_eq!(
        (each(&bell, "kind"), &bell[0]["canRetry"]),
        (vec!["indeterminate".into()], &json!(false))
    );
    deploy.post("heartbeat", json!({})).await.refused(409, "run_ended");

    assert_eq!(deploy.post("complete", json!({})).await.ok()["failure"], Value::Null);
    assert_eq!(ada.bell().await, json!([]));
}

#[tokio::test]
async fn a_run_completes_after_three_idle_days_and_a_message_reopens_it() {
    let mut app = TestApp::with_model_and(&MOVABLE_CLOCK).await;
    let ada = app.member("Ada").await;
    let project = ada.project(&[]).await;
    app.model().script([says("One"), says("Two"), says("Three")]).await;
    let mut chat = ada.run_in(&project, json!({ "firstMessage": "Hi" })).await;
    chat.finishes().await;
    app.pass(2 * DAY).await;
    chat.ask("Again").await;
    app.pass(3 * DAY - 600).await;
    timer_catches_up(&mut app, &ada).await;
    assert_eq!(chat.state().await, "idle");

    let mut flow = ada.watch(&format!("flow:{project}")).await;
    app.pass(600).await;
    becomes(&mut flow, "completed").await;
    assert_eq!(app.number("SELECT count(*) FROM deadlines"), 0);
    chat.ask("Back").await;
    assert_eq!(chat.state().await, "idle");
}

#[tokio::test]
async fn a_runs_token_expires_on_its_open_socket_too() {
    let mut app = TestApp::with_flags(&MOVABLE_CLOCK).await;
    let ada = app.member("Ada").await;
    let deploy = ada.outside_run(&ada.project(&[]).await, json!({})).await;
    let mut tab = deploy.program.watch(&format!("thread:{}", deploy.thread())).await;
    app.pass(30 * DAY).await;
    assert_eq!(tab.socket.closed().await, 4401);
    deploy.program.get(&deploy.path).await.refused(401, "unauthenticated");
}

#[tokio::test]
async fn the_clock_moves_only_for_an_admin_of_a_server_that_was_started_for_it() {
    let leap = async |app: &TestApp, user: User| {
        let request = http().post(format!("{}/clock", app.url)).bearer_auth(&user.token);
        let status = Reply::to(request.json(&json!({ "seconds": DAY }))).await.status;
        let run = user.outside_run(&user.personal_project().await, json!({})).await.run;
        let created: jiff::Timestamp = text(&run["createdAt"]).parse().unwrap();
        assert!(created <= jiff::Timestamp::now());
        status
    };
    let (plain, movable) = (TestApp::start().await, TestApp::with_flags(&MOVABLE_CLOCK).await);
    assert_ne!(leap(&plain, plain.admin("Ada").await).await, 204);
    assert_eq!(leap(&movable, movable.member("Bob").await).await, 403);
}

#[tokio::test]
async fn a_program_that_only_polls_keeps_its_lease_and_a_person_who_looks_does_not() {
    let mut app = TestApp::with_flags(&MOVABLE_CLOCK).await;
    let ada = app.member("Ada").await;
    let deploy = ada.outside_run(&ada.project(&[]).await, json!({ "leaseSeconds": 1000 })).await;
    let gates = format!("{}/gates", deploy.path);
    let gate = format!("{gates}/{}", text(&deploy.ask("Go?").await["requestId"]));
    let (program, no_wait) = (&deploy.program, format!("{gate}?wait=0"));
    for (reader, path) in [(program, &gate), (program, &gates), (&ada, &no_wait), (&ada, &gate)] {
        app.pass(700).await;
        timer_catches_up(&mut app, &ada).await;
        assert_eq!(deploy.state().await, "blocked");
        reader.get(path).await.ok();
    }
    app.pass(700).await;
    timer_catches_up(&mut app, &ada).await;
    assert_eq!(deploy.state().await, "indeterminate");
}
