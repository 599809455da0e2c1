use std::collections::VecDeque;

use super::{Socket, User, Value, json};

/// A `/live` socket that follows one topic.
pub struct Tab {
    pub socket: Socket,
    /// The first event: a snapshot, `resumed` or `denied`.
    pub opening: Value,
    /// The cursor of the last event taken.
    pub cursor: Value,
    received: VecDeque<Value>,
}

impl User {
    pub async fn watch(&self, topic: &str) -> Tab {
        self.resume(topic, &Value::Null).await
    }

    pub async fn resume(&self, topic: &str, cursor: &Value) -> Tab {
        let mut socket = self.socket("/live").await.unwrap();
        socket
            .send(json!({ "op": "subscribe", "topic": topic, "cursor": cursor }).to_string())
            .await;
        let mut tab =
            Tab { socket, opening: Value::Null, cursor: Value::Null, received: VecDeque::new() };
        tab.opening = tab.next().await;
        tab
    }
}

impl Tab {
    pub async fn next(&mut self) -> Value {
        while self.received.is_empty() {
            let frame = self.socket.next().await.expect("the socket closed");
            self.received = serde_json::from_slice(&frame).unwrap();
        }
        let event = self.received.pop_front().unwrap();
        self.cursor = event["cursor"].clone();
        event
    }

    /// Skips to the next event of this type, and returns its data.
    pub async fn until(&mut self, kind: &str) -> Value {
        loop {
            let event = self.next().await;
            if event["type"] == kind {
                return event["data"].clone();
            }
        }
    }
}
