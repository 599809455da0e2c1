use super::{Chat, Reply, TestApp, User, Value, json, says, text};

/// An agent, as one member calls it.
#[derive(Clone)]
pub struct Agent {
    pub user: User,
    pub id: String,
    pub document: String,
}

impl User {
    /// Imports `scout.md`, with these lines in its header.
    pub async fn agent(&self, keys: &str) -> Agent {
        let markdown = format!("---\nname: Scout\n{keys}---\nWatch the market.\n");
        self.made(self.post("/agents", json!({ "markdown": markdown })).await)
    }

    /// The agent whose summary is this reply.
    pub fn made(&self, summary: Reply) -> Agent {
        let summary = summary.ok();
        Agent {
            user: self.clone(),
            id: text(&summary["agentId"]),
            document: text(&summary["documentId"]),
        }
    }
}

impl Agent {
    pub fn for_member(&self, user: &User) -> Self {
        Self { user: user.clone(), ..self.clone() }
    }

    pub fn route(&self, rest: &str) -> String {
        format!("/agents/{}{rest}", self.id)
    }

    pub async fn get(&self, rest: &str) -> Value {
        self.user.get(&self.route(rest)).await.ok()
    }

    pub async fn save(&self, changes: Value) -> Reply {
        self.user.patch(&self.route("/header"), changes).await
    }

    pub async fn publish(&self, how: Value) -> Self {
        self.user.made(self.user.post(&self.route("/publish"), how).await)
    }

    pub async fn markdown(&self) -> String {
        self.user.markdown(&self.document).await
    }

    /// A path in its folder in the member's own scope.
    pub fn path(&self, inside: &str) -> String {
        format!("user/agent-{}/{inside}", self.id)
    }

    pub async fn file(&self, inside: &str, markdown: &str) -> String {
        self.user.document(&self.path(inside), markdown).await
    }

    /// A new chat with it.
    pub async fn chat(&self) -> Chat {
        let chat = self.user.chat().await;
        let binding = json!({ "agentId": self.id });
        self.user.put(&format!("/threads/{}/agent", chat.thread), binding).await.ok();
        chat
    }
}

impl Chat {
    /// Has the model make one tool call in a turn, and returns that call as it ended.
    pub async fn has_model(&mut self, app: &TestApp, call: Value) -> Value {
        app.model().script([call, says("Done")]).await;
        self.ask("Go").await;
        let messages = self.messages().await;
        messages[messages.as_array().unwrap().len() - 2]["tools"][0].clone()
    }

    pub async fn prompt(&self) -> Value {
        self.user.get(&format!("/threads/{}/prompt", self.thread)).await.ok()
    }

    pub async fn system_prompt(&self) -> String {
        text(&self.prompt().await["system"])
    }
}

#[track_caller]
pub fn succeeded(call: &Value) -> String {
    assert_eq!(call["state"], "done", "{call}");
    text(&call["result"])
}

#[track_caller]
pub fn failed_with(call: &Value, reason: &str) {
    assert!(call["state"] == "failed" && text(&call["result"]).contains(reason), "{call}");
}

pub fn reads(path: &str) -> Value {
    super::uses_document(json!({ "action": "read", "path": path }))
}

pub fn writes(path: &str, markdown: &str) -> Value {
    super::uses_document(json!({ "action": "write", "path": path, "markdown": markdown }))
}

pub fn edits(id: &str, find: &str, replace: &str) -> Value {
    super::uses_document(json!({ "action": "edit", "id": id, "find": find, "replace": replace }))
}
