use super::{Reply, User, Value, chat::run_path, json, text};

/// The program of an external run, which holds that run's token.
#[derive(Clone)]
pub struct Outside {
    pub program: User,
    /// The run as it was created.
    pub run: Value,
    pub path: String,
}

impl User {
    pub async fn personal_project(&self) -> String {
        text(&self.get("/me").await.ok()["personalProjectId"])
    }

    pub async fn outside_run(&self, project: &str, mut new: Value) -> Outside {
        (new["executor"], new["firstMessage"]) = (json!("external"), json!("Deploy"));
        let run = self.post(&format!("/projects/{project}/runs"), new).await.ok();
        let path = run_path(&run);
        let token = self.post(&format!("{path}/token"), json!({})).await.ok();
        Outside { program: self.with_token(&text(&token["token"])), run, path }
    }

    pub async fn bell(&self) -> Value {
        self.get("/notifications").await.ok()["items"].clone()
    }
}

impl Outside {
    pub async fn post(&self, what: &str, body: Value) -> Reply {
        self.program.post(&format!("{}/{what}", self.path), body).await
    }

    /// Opens an approval.
    pub async fn ask(&self, prompt: &str) -> Value {
        self.post("gates", json!({ "kind": "approval", "prompt": prompt })).await.ok()
    }

    /// The gate, once it has closed.
    pub async fn wait(&self, gate: &Value) -> Reply {
        self.program.get(&format!("{}/gates/{}?wait=60", self.path, text(&gate["requestId"]))).await
    }

    pub async fn state(&self) -> String {
        text(&self.program.get(&self.path).await.ok()["state"])
    }

    pub fn thread(&self) -> String {
        text(&self.run["rootSessionId"])
    }
}
