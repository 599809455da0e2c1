use outbound::model::{Client, Endpoint, Message, Request};

use crate::support::{APIS, hello, read_call};

/// Checks the wire formats against a server that speaks both APIs, such as llama.cpp or Ollama.
#[tokio::test]
#[ignore = "needs CREWROOM_TEST_MODEL_URL"]
async fn a_real_server_streams_a_reply_through_both_apis() {
    let Ok(url) = std::env::var("CREWROOM_TEST_MODEL_URL") else {
        panic!("set CREWROOM_TEST_MODEL_URL to an API base");
    };
    let client = Client::new().unwrap();
    for api in APIS {
        let endpoint = Endpoint { api, url: url.clone(), key: None };
        let model = client.list(&endpoint).await.unwrap().remove(0);
        let messages = vec![
            Message::User("What colour does the document say the door is?".into()),
            Message::Assistant { text: String::new(), calls: vec![read_call("x", "door")] },
            Message::ToolResult { call_id: "x".into(), text: "It is red.".into(), failed: false },
        ];
        let request = Request { model, messages, ..hello() };
        let mut streamed = String::new();
        let reply = client.reply(&endpoint, &request, |text| streamed += text).await.unwrap();
        println!("{api:?}: {reply:?}");
        assert_eq!(reply.text, streamed);
        assert!(!reply.text.is_empty() || !reply.calls.is_empty());
        assert!(reply.usage.input_tokens > 0 && reply.usage.output_tokens > 0);
    }
}
