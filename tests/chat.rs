use crate::support::*;

#[tokio::test]
async fn a_tab_that_joins_or_resumes_mid_reply_shows_the_same_text() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let mut chat = ada.chat().await;
    let topic = format!("thread:{}", chat.thread);
    app.model().script([json!({ "text": ["Hé", "llo", " there"], "holdAfter": 2 })]).await;
    chat.say("Hi").await;
    assert_eq!(chat.tab.until("turn.delta").await["text"], "Hé");
    let after_first = chat.tab.cursor.clone();
    chat.tab.until("turn.delta").await;

    let mut joined = ada.watch(&topic).await;
    assert_eq!(joined.opening["data"]["turn"]["text"], "Héllo");
    let mut resumed = ada.resume(&topic, &after_first).await;
    assert_eq!(resumed.next().await["data"]["text"], "llo");
    assert_eq!(chat.state().await, "active");

    app.model().release().await;
    for tab in [&mut joined, &mut resumed] {
        assert_eq!(tab.next().await["data"]["text"], " there");
        assert_eq!(tab.until("message.added").await["text"], "Héllo there");
    }
    chat.finishes().await;
    assert_eq!(chat.state().await, "idle");
}

#[tokio::test]
async fn a_bound_thread_speaks_as_its_agent_reads_now() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let agent =
        ada.post("/agents", json!({ "markdown": "---\nname: scout\n---\nBe brief\n" })).await.ok();
    let document = text(&agent["documentId"]);
    let mut chat = ada.chat_beside(&document).await;
    assert_eq!(ada.chat_beside(&document).await.thread, chat.thread);

    let mut editor = ada.open(&document).await;
    editor.types(1, " and kind").await;
    app.model().script([says("Hello")]).await;
    chat.ask("Hi").await;
    let system = text(&app.model().request(1).await["messages"][0]["content"]);
    assert!(
        system.contains("<your_instructions>\nBe brief and kind\n</your_instructions>"),
        "{system}"
    );
    assert_eq!(chat.messages().await[1]["authorName"], "scout");

    let other = ada.post("/agents", json!({ "name": "Other" })).await.ok();
    let rebind = ada
        .put(&format!("/threads/{}/agent", chat.thread), json!({ "agentId": other["agentId"] }))
        .await;
    rebind.refused(400, "thread_already_bound");
}

#[tokio::test]
async fn a_repeated_message_is_delivered_once_and_one_sent_mid_turn_waits() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let mut chat = ada.chat().await;
    let path = format!("/threads/{}/messages", chat.thread);
    let first = ada.post_once(&path, "key", json!({ "text": "One" })).await.ok();
    assert_eq!(ada.post_once(&path, "key", json!({ "text": "One" })).await.ok(), first);
    ada.post_once(&path, "key", json!({ "text": "Other" }))
        .await
        .refused(409, "idempotency_conflict");
    chat.say("Two").await;

    app.model().script([says("First"), says("Second")]).await;
    chat.finishes().await;
    chat.finishes().await;
    assert_eq!(
        each(&app.model().request(2).await["messages"], "content")[1..],
        ["One", "First", "Two"]
    );
}

#[tokio::test]
async fn stop_keeps_what_was_said_and_the_thread_goes_on() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let mut chat = ada.chat().await;
    app.model()
        .script([json!({ "text": ["Once upon", " a time"], "holdAfter": 1 }), says("Yes")])
        .await;
    chat.say("A story").await;
    chat.tab.until("turn.delta").await;

    ada.post(&format!("/threads/{}/stop", chat.thread), json!({})).await.ok();
    assert_eq!(chat.tab.until("turn.ended").await["state"], "stopped");
    chat.tab.until("message.added").await;
    chat.ask("Still there?").await;
    assert_eq!(
        each(&chat.messages().await, "text"),
        ["A story", "Once upon", "Still there?", "Yes"]
    );
}

#[tokio::test]
async fn a_crash_mid_reply_makes_the_model_call_again() {
    let mut app = TestApp::with_model().await;
    let mut chat = app.member("Ada").await.chat().await;
    app.model().script([json!({ "text": ["Half", " lost"], "holdAfter": 1 }), says("Whole")]).await;
    chat.say("Hi").await;
    chat.tab.until("turn.delta").await;

    app.crash_and_restart().await;
    app.model().request(2).await;
    chat.reconnect().await;
    assert_eq!(chat.tab.next().await["type"], "turn.started");
    chat.finishes().await;
    assert_eq!(each(&chat.messages().await, "text"), ["Hi", "Whole"]);
}

#[tokio::test]
async fn a_turn_that_never_stops_calling_tools_fails_at_the_limit() {
    let app = TestApp::with_model_and(&["--max-turn-steps", "2"]).await;
    let mut chat = app.member("Ada").await.chat().await;
    app.model()
        .script([calls("no_such_tool", json!({})), uses_document(json!({ "action": "dance" }))])
        .await;
    chat.say("Go").await;
    assert_eq!(chat.tab.until("turn.ended").await["failure"]["code"], "too_many_steps");
    assert!(app.model().was_told(2).await.contains("no tool named no_such_tool"));
    assert_eq!(chat.state().await, "failed");
    let retried = chat.user.post(&format!("/threads/{}/retry", chat.thread), json!({})).await;
    retried.refused(400, "invalid_request");
    assert!(retried.text().contains("Send a message to continue"));
}
