use outbound::model::{Api, Reply, Usage};
use serde_json::json;
use tokio::sync::mpsc::unbounded_channel;

use crate::support::{APIS, Model, finish, hello, read_call, stop, text_event};

#[tokio::test]
async fn text_arrives_before_the_reply_ends_and_calls_come_with_its_end() {
    for api in APIS {
        let model = Model::start(api).await;
        let calls = json!([
            { "name": "read", "arguments": { "path": "a 🦊" } },
            { "name": "read", "arguments": { "path": "b" } },
        ]);
        model
            .post("script", json!({ "text": ["Hel", "lo"], "holdAfter": 1, "calls": calls }))
            .await;

        let (client, endpoint) = (model.client.clone(), model.endpoint.clone());
        let (sender, mut pieces) = unbounded_channel();
        let reply = tokio::spawn(async move {
            client.reply(&endpoint, &hello(), |text| sender.send(text.to_owned()).unwrap()).await
        });
        assert_eq!(pieces.recv().await.unwrap(), "Hel");
        model.post("release", json!({})).await;
        assert_eq!(pieces.recv().await.unwrap(), "lo");

        let expected = Reply {
            text: "Hello".into(),
            calls: vec![read_call("call_1", "a 🦊"), read_call("call_2", "b")],
            usage: Usage { input_tokens: 12, output_tokens: 7 },
        };
        assert_eq!(reply.await.unwrap(), Ok(expected));
    }
}

#[tokio::test]
async fn dropping_the_future_hangs_up() {
    let model = Model::start(Api::OpenAi).await;
    let request = hello();
    tokio::select! {
        reply = model.ask(&request) => panic!("nothing was scripted, but got {reply:?}"),
        _ = model.get("requests?count=1") => {}
    }
    assert_eq!(model.get("hangups?count=1").await, 1);
    assert_eq!(model.says(json!({ "text": "Next" })).await.unwrap().text, "Next");
}

#[tokio::test]
async fn comments_and_unknown_events_are_ignored() {
    for (api, end) in [(Api::OpenAi, finish("stop")), (Api::Anthropic, stop("end_turn"))] {
        let raw = json!([
            ": PROCESSING\n\n",
            "data:\n\n",
            { "type": "something_new" },
            format!(": note\r\ndata:{}\r\n\r\n", text_event(api, "Fine")),
            end,
        ]);
        let reply = Model::start(api).await.says(json!({ "raw": raw })).await;
        assert_eq!(reply.unwrap().text, "Fine");
    }
}

#[tokio::test]
async fn cached_tokens_count_as_input() {
    let usage = json!({ "input_tokens": 3, "cache_read_input_tokens": 900, "output_tokens": 1 });
    let raw = json!([{ "type": "message_start", "message": { "usage": usage } }, stop("end_turn")]);
    let reply = Model::start(Api::Anthropic).await.says(json!({ "raw": raw })).await;
    assert_eq!(reply.unwrap().usage, Usage { input_tokens: 903, output_tokens: 1 });
}

#[tokio::test]
async fn models_are_listed_from_a_url_as_people_paste_it() {
    for api in APIS {
        let mut model = Model::start(api).await;
        model.endpoint.url = format!(" {}/\n", model.endpoint.url);
        let names = model.client.list(&model.endpoint).await.unwrap();
        assert_eq!(names, ["scripted", "scripted-small"]);
    }
}
