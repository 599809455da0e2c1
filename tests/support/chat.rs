use super::{Reply, User, Value, json, tab::Tab, text};

/// A thread, open in one tab.
pub struct Chat {
    pub user: User,
    pub thread: String,
    pub tab: Tab,
    /// The path of its run, once it has one.
    pub run: String,
}

impl User {
    /// A new chat with the coordinator.
    pub async fn chat(&self) -> Chat {
        self.chat_in(&self.post("/threads", json!({})).await.ok()["id"], String::new()).await
    }

    pub async fn chat_beside(&self, document: &str) -> Chat {
        let thread = self.post("/threads", json!({ "documentId": document })).await.ok();
        self.chat_in(&thread["id"], String::new()).await
    }

    /// Creates and starts a run.
    pub async fn run_in(&self, project: &str, new: Value) -> Chat {
        let run = self.post(&format!("/projects/{project}/runs"), new).await.ok();
        let chat = self.chat_in(&run["rootSessionId"], run_path(&run)).await;
        self.post(&format!("{}/start", chat.run), json!({})).await.ok();
        chat
    }

    pub async fn chat_in(&self, thread: &Value, run: String) -> Chat {
        let thread = text(thread);
        Chat { user: self.clone(), tab: self.watch(&format!("thread:{thread}")).await, thread, run }
    }

    /// Approves, rejects or answers a gate, at the state version that it was read with.
    pub async fn decide(&self, gate: &Value, verdict: &str, mut body: Value) -> Reply {
        body["expectedStateVersion"] = gate["stateVersion"].clone();
        self.post(&format!("{}/gates/{}/{verdict}", run_path(gate), text(&gate["requestId"])), body)
            .await
    }
}

pub(super) fn run_path(of: &Value) -> String {
    format!("/projects/{}/runs/{}", text(&of["projectId"]), text(&of["runId"]))
}

impl Chat {
    pub async fn say(&mut self, words: &str) {
        let path = format!("/threads/{}/messages", self.thread);
        self.run = run_path(&self.user.post(&path, json!({ "text": words })).await.ok());
    }

    /// Says something, and waits for the turn to end well.
    pub async fn ask(&mut self, words: &str) {
        self.say(words).await;
        self.finishes().await;
    }

    pub async fn finishes(&mut self) {
        let turn = self.tab.until("turn.ended").await;
        assert_eq!(turn["state"], "done", "{turn}");
    }

    /// Waits for the next gate, and returns it.
    pub async fn gate(&mut self) -> Value {
        self.tab.until("turn.waiting").await;
        let gates = self.user.get(&format!("{}/gates", self.run)).await.ok();
        gates["items"].as_array().unwrap().last().unwrap().clone()
    }

    pub async fn state(&self) -> String {
        text(&self.user.get(&self.run).await.ok()["state"])
    }

    pub async fn messages(&self) -> Value {
        self.user.get(&format!("/threads/{}/messages", self.thread)).await.ok()["items"].clone()
    }

    pub async fn reconnect(&mut self) {
        self.tab = self.user.resume(&format!("thread:{}", self.thread), &self.tab.cursor).await;
    }
}
