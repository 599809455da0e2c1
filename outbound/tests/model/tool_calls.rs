use outbound::model::{Api, Error, Reply};
use serde_json::{Value, json};

use crate::support::{Model, chunk, finish, stop};

const A: &str = r#"{"path":"a"}"#;
const B: &str = r#"{"path":"b"}"#;
const START: &str = r#"{"path":"#;

fn piece(index: Option<u8>, id: Option<&str>, name: Option<&str>, arguments: Value) -> Value {
    let mut call = json!({ "id": id, "function": { "name": name, "arguments": arguments } });
    if let Some(index) = index {
        call["index"] = index.into();
    }
    chunk(json!({ "tool_calls": [call] }))
}

fn opening(index: Option<u8>, id: Option<&str>, arguments: impl Into<Value>) -> Value {
    piece(index, id, Some("read"), arguments.into())
}

fn more(index: Option<u8>, id: Option<&str>, arguments: &str) -> Value {
    piece(index, id, None, arguments.into())
}

fn arguments(reply: &Reply) -> Vec<String> {
    reply.calls.iter().map(|call| call.arguments.to_string()).collect()
}

#[tokio::test]
async fn every_way_of_streaming_two_calls_gives_the_same_calls() {
    let (zero, one, x, y) = (Some(0), Some(1), Some("x"), Some("y"));
    let (end_a, end_b) = (r#""a"}"#, r#""b"}"#);
    let in_pieces = |index, first, second| {
        let (first, second) = (opening(index, first, START), opening(index, second, START));
        vec![first, more(index, None, end_a), second, more(index, None, end_b)]
    };
    let interleaved = |first, second, first_id, second_id| {
        let ends = [more(first, first_id, end_a), more(second, second_id, end_b)];
        [[opening(first, x, START), opening(second, y, START)], ends].concat()
    };
    let model = Model::start(Api::OpenAi).await;
    for (quirk, mut raw) in [
        ("interleaved", interleaved(zero, one, None, None)),
        ("interleaved by id alone", interleaved(None, None, x, y)),
        ("a new id on each piece", interleaved(zero, one, Some("p"), Some("q"))),
        ("index always 0", in_pieces(zero, x, y)),
        ("no index", in_pieces(None, x, y)),
        ("no index and no id", in_pieces(None, None, None)),
        ("one index and one id for both", in_pieces(zero, x, x)),
        ("empty ids", in_pieces(zero, Some(""), Some(""))),
        ("indexes that start late", vec![opening(Some(7), x, A), opening(Some(9), y, B)]),
        (
            "arguments as objects",
            vec![opening(zero, x, json!({ "path": "a" })), opening(one, y, json!({ "path": "b" }))],
        ),
        (
            "the name on every piece",
            vec![
                opening(zero, x, START),
                opening(zero, x, end_a),
                opening(zero, x, ""),
                opening(one, y, B),
            ],
        ),
    ] {
        raw.push(finish("stop"));
        let reply = model.says(json!({ "raw": raw })).await.expect(quirk);
        assert_eq!(arguments(&reply), [A, B], "{quirk}");
        assert!(
            reply.calls.iter().all(|call| call.name == "read" && !call.id.is_empty()),
            "{quirk}"
        );
        assert_ne!(reply.calls[0].id, reply.calls[1].id, "{quirk}");
    }
}

#[tokio::test]
async fn empty_arguments_are_an_empty_object() {
    let model = Model::start(Api::OpenAi).await;
    for empty in [json!(""), json!(null), json!("null"), json!({})] {
        let calls = ["x", "y"].map(|id| opening(Some(0), Some(id), empty.clone()));
        let raw = json!([calls[0], calls[1], "data: [DONE]\n\n"]);
        assert_eq!(arguments(&model.says(json!({ "raw": raw })).await.unwrap()), ["{}", "{}"]);
    }
}

#[tokio::test]
async fn a_call_that_may_be_incomplete_is_never_returned() {
    let invalid = || Error::InvalidCall("read".into());
    let model = Model::start(Api::OpenAi).await;
    for (arguments, end, error) in [
        (START, finish("tool_calls"), invalid()),
        ("[1]", finish("tool_calls"), invalid()),
        (START, finish("length"), Error::OutOfTokens),
        ("", finish("length"), Error::OutOfTokens),
        (B, finish("content_filter"), Error::Declined),
        (B, json!(""), Error::EndedEarly),
    ] {
        let raw = json!([opening(Some(0), None, A), opening(Some(1), None, arguments), end]);
        assert_eq!(model.says(json!({ "raw": raw })).await, Err(error));
    }
}

#[tokio::test]
async fn anthropic_calls_are_held_to_the_same_rules() {
    let start = |input| {
        let block = json!({ "type": "tool_use", "id": "x", "name": "read", "input": input });
        json!({ "type": "content_block_start", "index": 1, "content_block": block })
    };
    let delta = |json| {
        let delta = json!({ "type": "input_json_delta", "partial_json": json });
        json!({ "type": "content_block_delta", "index": 1, "delta": delta })
    };
    let model = Model::start(Api::Anthropic).await;
    for (input, json, end, expected) in [
        (json!({}), "", stop("tool_use"), Ok("{}")),
        (json!({}), A, stop("end_turn"), Ok(A)),
        (json!({ "path": "a" }), "", stop("tool_use"), Ok(A)),
        (json!({}), START, stop("tool_use"), Err(Error::InvalidCall("read".into()))),
        (json!({}), "", stop("max_tokens"), Err(Error::OutOfTokens)),
        (json!({}), A, json!(""), Err(Error::EndedEarly)),
    ] {
        let reply = model.says(json!({ "raw": [start(input), delta(json), end] })).await;
        assert_eq!(reply.map(|reply| arguments(&reply).concat()), expected.map(String::from));
    }
}
