use tokio::process::Child;

use super::{Reply, Tab, TestApp, User, Value, http, json, model::node_server, text};

pub const GITHUB_TOKEN: &str = "github_pat_test";

/// A project of Ada's, beside the stand-in for GitHub that the browser tests use too.
pub struct GitHub {
    pub url: String,
    pub ada: User,
    pub project: String,
    tab: Tab,
    _process: Child,
}

impl TestApp {
    pub async fn github(&self) -> GitHub {
        self.admin("Ada").await.github().await
    }
}

impl User {
    /// For an admin. It becomes the one allowed host.
    pub async fn github(&self) -> GitHub {
        let ((url, _process), ada) = (node_server("github.mjs").await, self.clone());
        let hosts = json!({ "hosts": [url.trim_start_matches("http://")] });
        ada.put("/allowed-hosts", hosts).await.ok();
        let project = ada.project(&[]).await;
        let tab = ada.watch(&format!("repositories:{project}")).await;
        GitHub { url, ada, project, tab, _process }
    }
}

impl GitHub {
    /// Returns the requests that it has answered since this was last called.
    pub async fn set(&self, control: Value) -> Vec<String> {
        let sent = http().post(format!("{}/control", self.url)).json(&control).send().await;
        sent.unwrap().json().await.unwrap()
    }

    /// Sorted, since the two lists take turns.
    pub async fn requests(&self) -> Vec<String> {
        let mut requests = self.set(json!({})).await;
        requests.sort();
        requests
    }

    pub fn route(&self, rest: &str) -> String {
        format!("/projects/{}/{rest}", self.project)
    }

    pub async fn get(&self, rest: &str) -> Value {
        self.ada.get(&self.route(rest)).await.ok()
    }

    pub async fn connect_as(&self, user: &User, repository: &str, token: &str) -> Reply {
        let new = json!({ "repository": format!("{}/{repository}", self.url), "token": token });
        user.post(&self.route("repositories"), new).await
    }

    /// Connects a repository that has these items, and returns its route once it has been read.
    pub async fn connect(&mut self, repository: &str, items: Value) -> String {
        self.set(json!({ "repository": repository, "items": items })).await;
        let connected = self.connect_as(&self.ada, repository, GITHUB_TOKEN).await.ok();
        self.changes(3).await;
        self.route(&format!("repositories/{}", text(&connected["id"])))
    }

    pub async fn sync(&mut self, repository: &str) {
        self.ada.post(&format!("{repository}/sync"), json!({})).await.ok();
        self.changes(2).await;
    }

    /// Each list announces the end of a pass, and a failure.
    pub async fn changes(&mut self, count: usize) {
        for _ in 0..count {
            self.tab.until("records.changed").await;
        }
    }

    pub async fn reconnect(&mut self) {
        self.tab =
            self.ada.resume(&format!("repositories:{}", self.project), &self.tab.cursor).await;
    }
}
