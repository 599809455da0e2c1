use super::{Reply, User, Value, json, text};

pub const CONVERSATIONS: &str = "/chief-of-staff/conversations";
pub const PRIORITIES: &str = "/chief-of-staff/priorities";

/// One of a member's Priorities. Its writes name the revision that is current.
pub struct Priority {
    user: User,
    pub id: String,
    pub path: String,
}

/// The body of a link to a run.
pub fn link_to(run: &Value) -> Value {
    json!({ "kind": "run", "projectId": run["projectId"], "runId": run["runId"] })
}

impl User {
    pub async fn priority(&self, outcome: &str) -> Priority {
        let created = self.post(PRIORITIES, json!({ "outcome": outcome })).await.ok();
        let id = text(&created["priorityId"]);
        Priority { user: self.clone(), path: format!("{PRIORITIES}/{id}"), id }
    }

    pub async fn bookmark(&self, run: &Value) -> Reply {
        let body = json!({ "projectId": run["projectId"], "runId": run["runId"] });
        self.post(CONVERSATIONS, body).await
    }
}

impl Priority {
    pub async fn read(&self) -> Value {
        self.user.get(&self.path).await.ok()
    }

    pub async fn edit(&self, mut body: Value) -> Reply {
        body["expectedRevision"] = self.read().await["revision"].clone();
        self.user.patch(&self.path, body).await
    }

    pub async fn link(&self, mut body: Value) -> Reply {
        body["expectedRevision"] = self.read().await["revision"].clone();
        self.user.post(&format!("{}/links", self.path), body).await
    }

    pub async fn unlink(&self, link: &Value) -> Reply {
        let (link, revision) = (text(&link["linkId"]), self.read().await["revision"].clone());
        self.user.delete(&format!("{}/links/{link}?expectedRevision={revision}", self.path)).await
    }
}
