use super::{Agent, Tab, User, Value, calls, json, text};

pub const PLAYBOOK: &str = "user/playbooks/default/PLAYBOOK.md";
pub const HOUR: u32 = 3600;

impl User {
    /// Replaces the text of the playbook that came with their first agent, and returns its id.
    pub async fn playbook(&self, markdown: &str) -> String {
        let id =
            text(&self.get(&format!("/documents?prefix={PLAYBOOK}")).await.ok()["items"][0]["id"]);
        self.write(&id, &self.read(&id).await.1, markdown).await.ok();
        id
    }

    pub async fn status(&self, playbook: &str) -> Value {
        self.get(&format!("/playbooks/{playbook}")).await.ok()
    }

    pub async fn named_agent(&self, name: &str, keys: &str) -> Agent {
        let markdown = format!("---\nname: {name}\n{keys}---\nYou are good at {name}.\n");
        self.made(self.post("/agents", json!({ "markdown": markdown })).await)
    }

    /// Flow, for their personal project.
    pub async fn own_flow(&self) -> Tab {
        let project = text(&self.get("/me").await.ok()["personalProjectId"]);
        self.watch(&format!("flow:{project}")).await
    }
}

impl Agent {
    pub fn reference(&self) -> String {
        format!("[agent](agent:{})", self.document)
    }

    /// A block that runs it.
    pub fn when(&self, trigger: &str) -> String {
        format!("## When: {trigger}\n\n{}\n\n", self.reference())
    }

    pub async fn add_trigger(&self, fields: Value) -> Value {
        self.user.post(&self.route("/triggers"), fields).await.ok()
    }

    /// Adds a webhook trigger, and returns its address.
    pub async fn webhook(&self, signed: bool) -> Value {
        let source =
            self.add_trigger(json!({ "trigger": { "type": "webhook", "name": "ci" } })).await;
        let path = format!("/triggers/{}/webhook", text(&source["id"]));
        self.user.put(&path, json!({ "signed": signed })).await.ok()
    }

    pub async fn run_now(&self) -> Value {
        self.user.post(&self.route("/run"), json!({})).await.ok()
    }

    /// Oldest first.
    pub async fn firings(&self) -> Value {
        self.get("/firings").await["items"].as_array().unwrap().iter().rev().cloned().collect()
    }
}

impl Tab {
    /// Skips to the next run that enters this state.
    pub async fn run_that_is(&mut self, state: &str) -> Value {
        loop {
            let run = self.until("run.changed").await;
            if run["state"] == state {
                return run;
            }
        }
    }
}

pub fn runs_agent(name: &str) -> Value {
    calls("run_agent", json!({ "agent": name, "message": "Do your part." }))
}

/// The text of a model request's messages.
pub fn said_in(request: &Value) -> String {
    let messages = request["messages"].as_array().unwrap().iter();
    messages.filter_map(|message| message["content"].as_str()).collect::<Vec<_>>().join("\n")
}

/// What stands between a prompt section's tags.
pub fn section_of(prompt: &str, tag: &str) -> String {
    let (_, rest) = prompt.split_once(&format!("<{tag}>\n")).unwrap_or_else(|| panic!("no {tag}"));
    rest.split_once(&format!("\n</{tag}>")).unwrap().0.to_owned()
}
