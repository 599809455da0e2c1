//! Each way of asking the server for something, with its answer as a table spells it.

use std::io::{Cursor, Read as _};

use yrs::encoding::{
    read::{self, Read as _},
    write::Write as _,
};

use super::table::Request;
use crate::support::{self, *};

pub struct Answer {
    pub outcome: String,
    /// All that the caller was told.
    pub text: String,
}

impl Answer {
    fn new(outcome: impl ToString, text: impl ToString) -> Self {
        Self { outcome: outcome.to_string(), text: text.to_string() }
    }

    /// Tools and rooms give a refusal's words, and no status.
    fn refusal(words: &str) -> Self {
        let statuses = [
            ("There is no ", 404),
            ("Sign in", 401),
            ("but not change", 403),
            ("Only ", 403),
            ("cannot do this", 403),
        ];
        let status = statuses.iter().find(|(phrase, _)| words.contains(phrase));
        Self::new(status.map_or(400, |(_, status)| *status), words)
    }
}

pub async fn http(user: &User, base: &str, request: &Request, key: &str) -> Answer {
    let Request { verb, target, body } = request;
    let mut sent =
        user.client.request(verb.parse().unwrap(), format!("{}{base}{target}", user.url));
    if !user.token.is_empty() {
        sent = sent.bearer_auth(&user.token);
    }
    sent = sent.header("idempotency-key", key);
    sent = sent.header("accept", "application/json, text/event-stream");
    let reply = Reply::to(match body.chars().next() {
        Some('"') => sent.body(serde_json::from_str::<String>(body).unwrap()),
        Some(_) => sent.header("content-type", "application/json").body(body.clone()),
        None => sent,
    });
    let reply = reply.await;
    let mut text = reply.text();
    if let Ok(mut zip) = zip::ZipArchive::new(Cursor::new(&reply.bytes)) {
        for index in 0..zip.len() {
            zip.by_index(index).unwrap().read_to_string(&mut text).unwrap();
        }
    }
    if reply.status / 100 == 2 { Answer::new("ok", text) } else { Answer::new(reply.status, text) }
}

pub async fn socket(user: &User, path: &str) -> Answer {
    user.socket(path).await.map_or_else(|status| Answer::new(status, ""), |_| Answer::new("ok", ""))
}

pub async fn room(user: &User, name: &str) -> Answer {
    let (mut socket, mut frame) = (user.socket("/hocuspocus").await.unwrap(), Vec::new());
    frame.write_string(name);
    frame.extend([2, 0]);
    frame.write_string(&user.token);
    socket.send(frame).await;
    let frame = socket.next().await.unwrap();
    let mut frame = read::Cursor::new(&frame);
    frame.read_string().unwrap();
    assert_eq!(frame.read_u8().unwrap(), 2, "something came before the verdict");
    match (frame.read_u8().unwrap(), frame.read_string().unwrap()) {
        (1, words) => Answer::refusal(words),
        (_, "readonly") => Answer::new("read", ""),
        _ => Answer::new("ok", ""),
    }
}

/// The snapshot, and then the replay from `cursor`.
pub async fn topic(user: &User, topic: &str, cursor: &Value) -> Answer {
    let mut socket = match user.socket("/live").await {
        Ok(socket) => socket,
        Err(status) => return Answer::new(status, ""),
    };
    for (topic, cursor) in [(topic, &Value::Null), (topic, cursor), ("the end", &Value::Null)] {
        socket
            .send(json!({ "op": "subscribe", "topic": topic, "cursor": cursor }).to_string())
            .await;
    }
    let mut events = Vec::<Value>::new();
    while events.iter().all(|event| event["topic"] == topic) {
        events.extend(serde_json::from_slice::<Vec<Value>>(&socket.next().await.unwrap()).unwrap());
    }
    events.retain(|event| event["topic"] == topic);
    let outcome = match events.iter().all(|event| event["type"] == "denied") {
        true => Answer::refusal(&text(&events[0]["data"]["detail"])).outcome,
        false => "ok".into(),
    };
    Answer::new(outcome, json!(events))
}

pub async fn mcp(user: &User, call: &Request) -> Answer {
    let mut arguments: Value = serde_json::from_str(&call.body).unwrap();
    arguments["wait_seconds"] = 0.into();
    let params = json!({ "name": call.target, "arguments": arguments });
    let body = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params });
    let request = Request { verb: "POST", target: "/mcp".into(), body: body.to_string() };
    let answer = http(user, "", &request, "").await;
    if answer.outcome != "ok" {
        return answer;
    }
    let result = &serde_json::from_str::<Value>(&answer.text).unwrap()["result"];
    match &each(&result["content"], "text")[..] {
        [words] if result["isError"] == true => Answer::refusal(words),
        [_, facts] if facts.contains("waiting") => Answer::new("ask", facts),
        texts => Answer::new("ok", texts.concat()),
    }
}

/// Has the obedient model make a call in a new run of `starter`'s. With `by_token`, it is in a
/// second turn, which the run's token begins.
pub async fn tool(
    starter: &User,
    project: &str,
    agent: Option<String>,
    by_token: bool,
    call: &Request,
) -> Answer {
    let call = calls(&call.target, serde_json::from_str(&call.body).unwrap());
    let replies = by_token.then(|| says("Ready")).into_iter().chain([call, says("Done")]);
    let message = format!("Go.\n{}", support::replies(&replies.collect::<Vec<_>>()));
    let new = json!({ "firstMessage": message, "agentId": agent });
    let mut chat = starter.run_in(project, new).await;
    if by_token {
        chat.finishes().await;
        let token = starter.post(&format!("{}/token", chat.run), json!({})).await.ok();
        let program = starter.with_token(&text(&token["token"]));
        program.post(&format!("{}/messages", chat.run), json!({ "text": "Now" })).await.ok();
    }
    loop {
        let call = chat.tab.until("tool.changed").await;
        match call["state"].as_str() {
            Some("done") => return Answer::new("ok", &call["result"]),
            Some("failed") => return Answer::refusal(&text(&call["result"])),
            _ if call["requestId"].is_string() => return Answer::new("ask", ""),
            _ => {}
        }
    }
}
