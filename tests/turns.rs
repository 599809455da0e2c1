//! A turn outlasts what providers do, a Stop, and a crash. The scripted model rejects a history
//! with a call that has no result, so every turn that finishes here also shows that there is none.

use crate::support::*;

async fn chat() -> (TestApp, Chat) {
    let app = TestApp::with_model().await;
    let chat = app.member("Ada").await.chat().await;
    (app, chat)
}

fn delta(delta: Value) -> Value {
    json!({ "choices": [{ "index": 0, "delta": delta }] })
}

/// A stream of these chunks that ends with the reason `stop`, whatever they hold.
fn stream(mut chunks: Vec<Value>) -> Value {
    chunks.push(json!({ "choices": [{ "index": 0, "delta": {}, "finish_reason": "stop" }] }));
    chunks.push(json!("data: [DONE]\n\n"));
    json!({ "raw": chunks })
}

fn document_call(index: Value, arguments: Value) -> Value {
    let function = json!({ "name": "document", "arguments": arguments });
    delta(json!({ "tool_calls": [{ "index": index, "id": uuid(), "function": function }] }))
}

#[tokio::test]
async fn a_tab_that_joins_or_resumes_at_any_token_shows_the_same_text() {
    let (app, mut chat) = chat().await;
    let (tokens, topic) = (["H", "é", "l", "👩‍🚀", "o"], format!("thread:{}", chat.thread));
    for held in 1..=tokens.len() {
        app.model().script([json!({ "text": tokens, "holdAfter": held })]).await;
        chat.say("Hi").await;
        chat.tab.until("turn.started").await;
        let mut cursors = Vec::new();
        for _ in 0..held {
            cursors.push(chat.tab.cursor.clone());
            chat.tab.until("turn.delta").await;
        }
        let joined = chat.user.watch(&topic).await;
        assert_eq!(joined.opening["data"]["turn"]["text"], tokens[..held].concat());
        for (seen, cursor) in cursors.iter().enumerate() {
            let missed = chat.user.resume(&topic, cursor).await.next().await;
            assert_eq!(missed["data"]["text"], tokens[seen..held].concat());
        }
        app.model().release().await;
        chat.finishes().await;
    }
}

#[tokio::test]
async fn a_rate_limit_a_server_error_and_a_dropped_stream_are_retried() {
    let (app, mut chat) = chat().await;
    let busy = |status| json!({ "status": status, "retryAfter": 0 });
    app.model()
        .script([json!({ "text": "Half", "cut": true }), busy(429), busy(503), says("Whole")])
        .await;
    chat.ask("Hi").await;
    assert_eq!(each(&chat.messages().await, "text"), ["Hi", "Whole"]);
}

#[tokio::test]
async fn a_provider_that_keeps_failing_fails_the_turn_which_can_be_retried() {
    let (app, mut chat) = chat().await;
    let busy = json!({ "status": 429, "retryAfter": 0, "message": "Slow down" });
    app.model().script([busy.clone(), busy.clone(), busy.clone(), busy, says("Hello")]).await;
    chat.say("Hi").await;
    assert!(text(&chat.tab.until("turn.ended").await["failure"]["detail"]).contains("Slow down"));
    assert_eq!(chat.user.get(&chat.run).await.ok()["failure"]["code"], "model_failed");

    chat.user.post(&format!("/threads/{}/retry", chat.thread), json!({})).await.ok();
    chat.finishes().await;
    assert_eq!(chat.state().await, "idle");
}

#[tokio::test]
async fn an_error_inside_a_stream_fails_the_turn_and_a_comment_does_not() {
    let (app, mut chat) = chat().await;
    let (start, comment) = (delta(json!({ "content": "Hel" })), json!(": still thinking\n\n"));
    let error = json!({ "error": { "code": 400, "message": "Context too long" } });
    let commented =
        vec![comment.clone(), start.clone(), comment, delta(json!({ "content": "lo" }))];
    app.model().script([json!({ "raw": [start, error] }), stream(commented)]).await;
    chat.say("Hi").await;
    let turn = chat.tab.until("turn.ended").await;
    assert!(text(&turn["failure"]["detail"]).contains("Context too long"), "{turn}");
    chat.ask("Again").await;
    assert_eq!(each(&chat.messages().await, "text"), ["Hi", "Again", "Hello"]);
}

#[tokio::test]
async fn calls_run_the_same_however_they_are_streamed_and_a_truncated_one_never_does() {
    let (app, mut chat) = chat().await;
    let log = chat.user.document("user/log.md", "Start\n").await;
    let append = |word: &str| json!({ "action": "append", "id": log, "markdown": word });
    let as_text = |word| json!(append(word).to_string());
    for chunks in [
        vec![document_call(json!(0), as_text("A")), document_call(json!(0), as_text("B"))],
        vec![document_call(Value::Null, as_text("C")), document_call(Value::Null, as_text("D"))],
        vec![document_call(json!(0), append("E")), document_call(json!(1), append("F"))],
    ] {
        succeeded(&chat.has_model(&app, stream(chunks)).await);
    }
    let empty = chat.has_model(&app, stream(vec![document_call(json!(0), json!(""))])).await;
    failed_with(&empty, "arguments are wrong");

    let truncated = append("Never").to_string().trim_end_matches('}').to_owned();
    app.model()
        .script([stream(vec![document_call(json!(0), json!(truncated))]), says("Sorry")])
        .await;
    chat.ask("Go").await;
    assert_eq!(chat.user.markdown(&log).await, "Start\n\nA\n\nB\n\nC\n\nD\n\nE\n\nF\n");
}

/// Interrupts a turn that has a write and a gated call: 1 to 4 at each event from their message to
/// the gate, 5 after the approval, 6 in the next model call, 7 in its reply. The server goes on
/// working meanwhile, so an interruption lands there or at some point after it.
async fn interrupt_everywhere(crash: bool) {
    for position in 1..=7 {
        let (mut app, mut chat) = chat().await;
        let ada = chat.user.clone();
        let log = ada.document("user/log.md", "Start\n").await;
        let append = json!({ "action": "append", "id": log, "markdown": "Once" });
        let both = json!({ "calls": [
            { "name": "document", "arguments": append },
            { "name": "request_approval", "arguments": { "summary": "Send?" } },
        ]});
        chat.say("Go").await;
        app.model().request(1).await;
        app.model().script([both]).await;
        chat.tab.until("message.added").await;
        chat.tab.until("message.added").await;
        for _ in 1..position.min(4) {
            chat.tab.next().await;
        }
        if position > 4 {
            ada.decide(&ada.bell().await[0], "approve", json!({})).await.ok();
        }
        if position > 5 {
            app.model().request(2).await;
        }
        if position > 6 {
            app.model().script([json!({ "text": ["Se", "nt"], "holdAfter": 1 })]).await;
            chat.tab.until("turn.delta").await;
        }

        if crash {
            app.crash_and_restart().await;
            chat.reconnect().await;
            if position <= 4 {
                let mut bell = ada.watch("inbox").await;
                let gate = match bell.opening["data"]["notifications"].get(0) {
                    Some(gate) => gate.clone(),
                    None => bell.until("notification.added").await,
                };
                ada.decide(&gate, "approve", json!({})).await.ok();
            }
        } else {
            ada.post(&format!("/threads/{}/stop", chat.thread), json!({})).await.ok();
            assert_eq!(chat.tab.until("turn.ended").await["state"], "stopped");
            chat.say("Go on").await;
        }
        // The request that was interrupted may take one of these with it.
        app.model().script([says("Done"), says("Done")]).await;
        chat.finishes().await;

        let tools = &chat.messages().await[1]["tools"];
        let written = tools[0]["state"] == "done";
        assert!(written || !crash, "at {position}: {tools}");
        let expected = if written { "Start\n\nOnce\n" } else { "Start\n" };
        assert_eq!(ada.markdown(&log).await, expected, "at {position}");
        assert_eq!(ada.bell().await, json!([]));
    }
}

#[tokio::test]
async fn after_a_stop_at_any_position_the_next_turn_is_accepted() {
    interrupt_everywhere(false).await;
}

#[tokio::test]
async fn after_a_crash_at_any_position_the_turn_goes_on_and_no_tool_runs_twice() {
    interrupt_everywhere(true).await;
}

#[tokio::test]
async fn a_message_that_was_queued_before_a_crash_is_answered_after_it() {
    let (mut app, mut chat) = chat().await;
    app.model()
        .script([json!({ "text": ["Lo", "st"], "holdAfter": 1 }), says("One"), says("Two")])
        .await;
    chat.say("First").await;
    chat.tab.until("turn.delta").await;
    chat.say("Second").await;
    app.crash_and_restart().await;
    chat.reconnect().await;
    chat.finishes().await;
    chat.finishes().await;
    assert_eq!(each(&chat.messages().await, "text"), ["First", "Second", "One", "Two"]);
}
