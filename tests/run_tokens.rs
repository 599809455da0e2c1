use crate::support::*;

#[tokio::test]
async fn a_runs_token_cannot_answer_its_own_gate_or_follow_anything_but_its_thread() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let project = ada.project(&[]).await;
    let own = ada.outside_run(&project, json!({})).await;
    let (program, gate) = (&own.program, own.ask("Go?").await);
    program.decide(&gate, "approve", json!({})).await.refused(403, "forbidden");
    program.get("/notifications").await.refused(403, "forbidden");

    let watched = program.watch(&format!("thread:{}", own.thread())).await;
    assert_eq!(watched.opening["type"], "snapshot");
    for topic in [
        "inbox".into(),
        "files:user".into(),
        format!("flow:{project}"),
        format!("board:{project}"),
        format!("agent:{}", ada.agent("").await.id),
        format!("thread:{}", ada.chat().await.thread),
        format!("thread:{}", ada.outside_run(&project, json!({})).await.thread()),
    ] {
        assert_eq!(program.watch(&topic).await.opening["type"], "denied", "{topic}");
    }
    let document = ada.document("user/plan.md", "Secret\n").await;
    for room in [&document, "user/new.md"] {
        assert_eq!(program.socket(&format!("/sync/{room}")).await.err(), Some(403));
    }
}

#[tokio::test]
async fn a_runs_token_ends_when_it_is_revoked_or_its_member_leaves() {
    let app = TestApp::start().await;
    let (ada, bob) = (app.member("Ada").await, app.member("Bob").await);
    let project = ada.project(&[(&bob, "contributor")]).await;
    let own = bob.outside_run(&project, json!({})).await;
    let second = bob.post(&format!("{}/token", own.path), json!({})).await.ok();
    let (revoked, topic) =
        (bob.with_token(&text(&second["token"])), format!("thread:{}", own.thread()));
    let (mut revoked_tab, mut tab) = (revoked.watch(&topic).await, own.program.watch(&topic).await);

    let listed = bob.get("/tokens").await.ok();
    let is_listed = |it: &Value| it["id"] == second["id"] && it["runId"] == own.run["runId"];
    assert!(listed["items"].as_array().unwrap().iter().any(is_listed), "{listed}");
    bob.delete(&format!("/tokens/{}", text(&second["id"]))).await.ok();
    assert_eq!(revoked_tab.socket.closed().await, 4401);
    ada.delete(&format!("/projects/{project}/members/{}", bob.id)).await.ok();
    assert_eq!(tab.until("denied").await["code"], "not_found");
    own.post("heartbeat", json!({})).await.refused(404, "not_found");
}

#[tokio::test]
async fn a_turn_that_a_runs_token_begins_reaches_nothing_private_and_reopens_nothing() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let (project, other) = (ada.project(&[]).await, ada.personal_project().await);
    let scout = ada.agent("").await;
    scout.file("memory/notes.md", "Secret\n").await;
    let diary = ada.document("user/diary", "Secret\n").await;
    let elsewhere = ada.document(&format!("project/{other}/plan"), "Secret\n").await;
    let plan = ada.document(&format!("project/{project}/plan"), "Open\n").await;
    app.model().script([says("Hello")]).await;
    let mut chat = ada.run_in(&project, json!({ "firstMessage": "Hi", "agentId": scout.id })).await;
    chat.finishes().await;
    let token = ada.post(&format!("{}/token", chat.run), json!({})).await.ok();
    let (program, messages) =
        (ada.with_token(&text(&token["token"])), format!("{}/messages", chat.run));
    let send = async || program.post(&messages, json!({ "text": "Go" })).await;

    let read = |id: &str| uses_document(json!({ "action": "read", "id": id }));
    let attempts = [
        read(&diary),
        read(&elsewhere),
        reads(&scout.path("memory/notes.md")),
        edits(&diary, "Secret", "Gone"),
        edits(&scout.document, "market", "diary"),
        writes("user/planted", "Hi"),
        uses_document(json!({ "action": "search", "query": "Secret" })),
        uses_document(json!({ "action": "list" })),
        read(&plan),
    ];
    app.model()
        .script([json!({ "calls": attempts.map(|it| it["calls"][0].clone()) }), says("Done")])
        .await;
    send().await.ok();
    chat.finishes().await;
    let tools = chat.messages().await[3]["tools"].clone();
    assert_eq!(each(&tools, "state"), [["failed"; 6].as_slice(), &["done"; 3]].concat());
    assert!(!each(&tools, "result").concat().contains("user/"), "{tools}");
    assert!(!text(&app.model().request(3).await["messages"][0]["content"]).contains("Secret"));
    assert!(text(&app.model().request(1).await["messages"][0]["content"]).contains("Secret"));
    succeeded(&chat.has_model(&app, read(&diary)).await);

    // The run is still private, so what it writes for the project waits for a person.
    app.model().script([edits(&plan, "Open", "Shut")]).await;
    send().await.ok();
    chat.gate().await;
    ada.post(&format!("{}/cancel", chat.run), json!({})).await.ok();
    send().await.refused(409, "run_ended");
}
