use outbound::model::{Api, Call, Message, Request};
use serde_json::{Value, json};

use crate::support::{APIS, Model, hello, read_call};

fn user(text: &str) -> Message {
    Message::User(text.into())
}

fn assistant(text: &str, calls: &[Call]) -> Message {
    Message::Assistant { text: text.into(), calls: calls.into() }
}

fn result(call_id: &str, text: &str, failed: bool) -> Message {
    Message::ToolResult { call_id: call_id.into(), text: text.into(), failed }
}

/// Two calls that are answered in reverse, with a person writing in between.
async fn body_of_an_untidy_thread(api: Api) -> Value {
    let messages = vec![
        user("One"),
        assistant(" ", &[]),
        user("Two"),
        assistant("", &[read_call("x", "a"), read_call("fn.read:1", "b")]),
        result("fn.read:1", "Missing", true),
        user("Three"),
        result("x", "Text", false),
    ];
    let model = Model::start(api).await;
    model.post("script", json!({ "text": "Done" })).await;
    model.ask(&Request { messages, ..hello() }).await.unwrap();
    model.get("requests").await[0].take()
}

#[tokio::test]
async fn openai_gets_each_result_straight_after_its_call() {
    let call = |id, arguments| {
        let function = json!({ "name": "read", "arguments": arguments });
        json!({ "id": id, "type": "function", "function": function })
    };
    let calls = [call("x", r#"{"path":"a"}"#), call("call00002", r#"{"path":"b"}"#)];
    let expected = json!([
        { "role": "system", "content": "Be brief." },
        { "role": "user", "content": "One\n\nTwo" },
        { "role": "assistant", "content": null, "tool_calls": calls },
        { "role": "tool", "tool_call_id": "x", "content": "Text" },
        { "role": "tool", "tool_call_id": "call00002", "content": "Error: Missing" },
        { "role": "user", "content": "Three" },
    ]);
    let body = body_of_an_untidy_thread(Api::OpenAi).await;
    assert_eq!(body["messages"], expected);
    assert_eq!(body["tools"][0]["function"]["parameters"], hello().tools[0].parameters);
}

#[tokio::test]
async fn anthropic_gets_the_results_together_at_the_head_of_the_next_message() {
    let expected = json!([
        { "role": "user", "content": [{ "type": "text", "text": "One\n\nTwo" }] },
        { "role": "assistant", "content": [
            { "type": "tool_use", "id": "x", "name": "read", "input": { "path": "a" } },
            { "type": "tool_use", "id": "call00002", "name": "read", "input": { "path": "b" } },
        ] },
        { "role": "user", "content": [
            { "type": "tool_result", "tool_use_id": "x", "content": "Text", "is_error": false },
            { "type": "tool_result", "tool_use_id": "call00002", "content": "Missing", "is_error": true },
            { "type": "text", "text": "Three", "cache_control": { "type": "ephemeral" } },
        ] },
    ]);
    let body = body_of_an_untidy_thread(Api::Anthropic).await;
    assert_eq!(body["messages"], expected);
    assert_eq!(body["system"][0]["text"], "Be brief.");
    assert_eq!(body["tools"][0]["input_schema"], hello().tools[0].parameters);
}

#[tokio::test]
async fn a_strict_provider_accepts_messages_in_any_order() {
    let kinds = [
        user("Hi"),
        assistant("", &[]),
        assistant("Yes", &[]),
        assistant("", &[read_call("x", "a"), read_call("y", "b")]),
        result("x", "", false),
    ];
    let mut threads = vec![vec![]];
    for _ in 0..4 {
        let longer =
            |thread: &Vec<_>| kinds.clone().map(|kind| [thread.clone(), vec![kind]].concat());
        threads = threads.iter().flat_map(longer).collect();
    }
    for api in APIS {
        let model = Model::start(api).await;
        model.post("script", vec![json!({}); threads.len()].into()).await;
        for messages in &threads {
            let request = Request { messages: messages.clone(), tools: vec![], ..hello() };
            assert_eq!(model.ask(&request).await.err(), None, "{api:?}: {messages:?}");
        }
    }
}

/// The test above, and every test of a turn, is only as good as this.
#[tokio::test]
async fn the_scripted_server_refuses_what_providers_refuse() {
    let hi = json!({ "role": "user", "content": "Hi" });
    let calls = json!([{ "id": "x", "function": { "arguments": "{}" } }]);
    let call = json!({ "role": "assistant", "tool_calls": calls });
    let result = json!({ "role": "tool", "tool_call_id": "x", "content": "Text" });
    let model = Model::start(Api::OpenAi).await;
    for (messages, fault) in [
        (json!([hi, call, hi]), "No result follows"),
        (json!([hi, result]), "no call awaits"),
        (json!([hi, call, result, call, result]), "repeats the tool call id"),
        (json!([hi, hi]), "must alternate"),
        (json!([{ "role": "user", "content": " " }]), "empty content"),
    ] {
        let body = json!({ "model": "scripted", "stream": true, "messages": messages });
        let answer = model.post("chat/completions", body).await.to_string();
        assert!(answer.contains(fault), "{answer}");
    }
}
