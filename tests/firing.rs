use crate::support::*;

#[tokio::test]
async fn an_agents_runs_go_in_order_and_a_gate_does_not_hold_them() {
    let mut app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let scout = ada.agent("").await;
    for _ in 0..3 {
        scout.run_now().await;
    }
    app.crash_and_restart().await;
    assert_eq!(each(&scout.firings().await, "state"), ["working", "queued", "queued"]);

    let mut flow = ada.own_flow().await;
    app.model()
        .script([calls("ask_user", json!({ "question": "Go?" })), says("Two"), says("Three")])
        .await;
    let ended = [flow.run_that_is("completed").await, flow.run_that_is("completed").await];
    let firings = scout.firings().await;
    assert_eq!(each(&firings, "state"), ["waiting", "ended", "ended"]);
    assert_eq!(each(&firings, "runId")[1..], ended.map(|run| text(&run["runId"])));
}

#[tokio::test]
async fn a_change_under_a_path_fires_once_the_typing_has_paused() {
    let mut app = TestApp::with_model_and(&MOVABLE_CLOCK).await;
    let (ada, bob) = (app.member("Ada").await, app.member("Bob").await);
    let scout = ada.agent("").await;
    let note = ada.document("user/inbox/a.md", "Hello").await;
    ada.playbook(&scout.when("document `user/Inbox/`")).await;
    ada.document("user/inbox-old/a.md", "Elsewhere").await;
    bob.document("user/inbox/a.md", "His own").await;

    let mut editor = ada.open(&note).await;
    for word in [" there", " again"] {
        editor.types(0, word).await;
        ada.markdown(&note).await;
    }
    app.pass(60).await;
    let data = section_of(&said_in(&app.model().request(1).await), "fired_by");
    assert!(data.contains(&format!("user/inbox/a.md (id {note})")), "{data}");
    assert_eq!(each(&scout.firings().await, "state"), ["working"]);
}

#[tokio::test]
async fn two_agents_that_write_where_the_other_watches_do_not_loop() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let (ping, pong) = (ada.named_agent("Ping", "").await, ada.named_agent("Pong", "").await);
    ada.playbook(&(ping.when("document user/ping") + &pong.when("document user/pong"))).await;

    let mut flow = ada.own_flow().await;
    app.model().script([writes("user/pong/1", "Ball")]).await;
    ada.document("user/ping/1", "Ball").await;
    // Both now wait for the model: Ping to finish, and Pong to start.
    app.model().request(3).await;
    let back =
        uses_document(json!({ "action": "append", "path": "user/ping/1", "markdown": "Ball" }));
    app.model().script([back.clone(), back]).await;
    app.model().request(5).await;
    app.model().script([says("Done"), says("Done")]).await;
    flow.run_that_is("completed").await;
    flow.run_that_is("completed").await;

    ping.run_now().await;
    let firings = ping.firings().await;
    assert_eq!(each(&firings, "state"), ["ended", "skipped", "skipped", "working"]);
    assert!(text(&firings[1]["skipped"]).starts_with("A loop was cut"));
}

#[tokio::test]
async fn runs_past_the_cap_on_concurrency_wait_and_say_so() {
    let app = TestApp::with_model_and(&["--max-concurrent-runs", "1"]).await;
    let ada = app.member("Ada").await;
    let (scout, clerk) = (ada.agent("").await, ada.named_agent("Clerk", "").await);
    assert_eq!(scout.run_now().await["state"], "working");
    assert_eq!(clerk.run_now().await["state"], "queued");
    assert_eq!(each(&ada.bell().await, "kind"), ["limit"]);

    let mut flow = ada.own_flow().await;
    app.model().script([says("Done")]).await;
    assert_eq!(flow.run_that_is("active").await["agentId"], clerk.id);
    assert_eq!(ada.bell().await, json!([]));
}

#[tokio::test]
async fn an_agent_past_a_daily_cap_is_skipped_until_the_next_day() {
    for (cap, what) in
        [(["--max-daily-runs", "1"], "runs"), (["--max-daily-tokens", "19"], "tokens")]
    {
        let mut app = TestApp::with_model_and(&[MOVABLE_CLOCK, cap].concat()).await;
        let ada = app.member("Ada").await;
        let (scout, mut flow) = (ada.agent("").await, ada.own_flow().await);
        app.model().script([says("Done")]).await;
        scout.run_now().await;
        flow.run_that_is("completed").await;

        for _ in 0..2 {
            assert_eq!(scout.run_now().await["state"], "skipped");
        }
        let bell = each(&ada.bell().await, "prompt");
        assert!(
            matches!(&bell[..], [it] if it.contains(&format!("{what} in 24 hours"))),
            "{bell:?}"
        );
        app.pass(24 * HOUR).await;
        assert_eq!(scout.run_now().await["state"], "working");
    }
}

#[tokio::test]
async fn a_run_stops_when_its_agents_tokens_run_out() {
    let app = TestApp::with_model_and(&["--max-daily-tokens", "19"]).await;
    let ada = app.member("Ada").await;
    let (scout, mut flow) = (ada.agent("").await, ada.own_flow().await);
    app.model().script([reads(PLAYBOOK)]).await;
    scout.run_now().await;
    assert_eq!(flow.run_that_is("failed").await["failure"]["code"], "limit_reached");
    assert_eq!(each(&ada.bell().await, "kind"), ["failed"]);
}

#[tokio::test]
async fn a_members_private_runs_neither_hold_nor_use_up_anyone_elses() {
    let app = TestApp::with_model_and(&["--max-daily-runs", "1"]).await;
    let (ada, bob) = (app.admin("Ada").await, app.member("Bob").await);
    let scout = ada.agent("").await.publish(json!({})).await;
    let path = "organisation/playbooks/sales/PLAYBOOK.md";
    let playbook = ada.document(path, &scout.when("activity note")).await;
    let deal = ada.deal(&ada.project(&[]).await, json!({ "playbookId": playbook })).await;
    for state in ["working", "queued"] {
        assert_eq!(bob.post(&scout.route("/run"), json!({})).await.ok()["state"], state);
    }
    deal.add(json!({ "kind": "note", "text": "They called" })).await.ok();
    scout.run_now().await;
    assert_eq!(each(&scout.firings().await, "state"), ["working", "working"]);
}

#[tokio::test]
async fn a_firing_keeps_only_the_data_that_its_run_is_shown() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let (off, on) = (ada.named_agent("Off", "enabled: false\n").await, ada.agent("").await);
    let playbook = ada.playbook(&(off.when("webhook ci") + &on.reference())).await;
    let trigger = text(&ada.status(&playbook).await["sources"][0]["id"]);
    let hook = ada.put(&format!("/triggers/{trigger}/webhook"), json!({ "signed": false })).await;
    let call = http().post(text(&hook.ok()["url"])).body("x".repeat(200_000));
    call.send().await.unwrap().error_for_status().unwrap();

    let shown = section_of(&said_in(&app.model().request(1).await), "fired_by");
    let left_out = 200_000 - shown.matches('x').count();
    assert!(shown.ends_with(&format!("[{left_out} more characters are not shown.]")));
    let kept = |state| {
        let brief = app.dialect("brief", "brief::json");
        app.number(&format!(
            "SELECT length({brief} ->> 'data') FROM firings WHERE state = '{state}'"
        ))
    };
    assert_eq!(kept("skipped"), 0);
    assert!((48_000..=48 * 1024).contains(&kept("working")));
}
