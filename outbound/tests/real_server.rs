//! Checks the wire formats against a server that speaks both APIs, such as llama.cpp:
//!
//! ```sh
//! CREWROOM_MODEL_URL=http://127.0.0.1:8080/v1 cargo test -p outbound --test real_server
//! ```

use outbound::model::{Api, Call, Client, Endpoint, Message, Request, Tool};
use serde_json::json;

#[tokio::test]
async fn a_real_server_streams_a_reply_through_both_apis() {
    let url = std::env::var("CREWROOM_MODEL_URL").expect("CREWROOM_MODEL_URL is an API base");
    let client = Client::new().unwrap();
    for api in [Api::OpenAi, Api::Anthropic] {
        let endpoint = Endpoint { api, url: url.clone(), key: None };
        let call = Call { id: "x".into(), name: "look".into(), arguments: json!({}) };
        let request = Request {
            model: client.list(&endpoint).await.unwrap().remove(0),
            system: "Answer in one sentence.".into(),
            messages: vec![
                Message::User("What colour is the door?".into()),
                Message::Assistant { text: String::new(), calls: vec![call] },
                Message::ToolResult { call_id: "x".into(), text: "Red.".into(), failed: false },
            ],
            tools: vec![Tool {
                name: "look".into(),
                description: "Looks at the door.".into(),
                parameters: json!({ "type": "object", "properties": {} }),
            }],
        };
        let mut streamed = String::new();
        let reply = client.reply(&endpoint, &request, |text| streamed += text).await.unwrap();
        println!("{api:?}: {reply:?}");
        assert_eq!(reply.text, streamed);
        assert!(!reply.text.is_empty() || !reply.calls.is_empty());
        assert!(reply.usage.input_tokens > 0 && reply.usage.output_tokens > 0);
    }
}
