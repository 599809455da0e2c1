use std::time::Duration;

use domain::Timestamp;

use super::{Agent, Chat, Reply, User, Value, calls, json, text};

/// A deal, as one member calls it.
#[derive(Clone)]
pub struct Deal {
    pub user: User,
    pub id: String,
    pub project: String,
}

impl User {
    /// Creates a deal, which is named Acme unless `new` says otherwise.
    pub async fn deal(&self, project: &str, mut new: Value) -> Deal {
        new.as_object_mut().unwrap().entry("name").or_insert("Acme".into());
        let id = text(&self.post(&format!("/projects/{project}/deals"), new).await.ok()["id"]);
        Deal { user: self.clone(), id, project: project.into() }
    }

    pub async fn own_deal(&self) -> Deal {
        self.deal(&text(&self.get("/me").await.ok()["personalProjectId"]), json!({})).await
    }
}

impl Deal {
    pub fn for_member(&self, user: &User) -> Self {
        Self { user: user.clone(), ..self.clone() }
    }

    pub fn route(&self, rest: &str) -> String {
        format!("/deals/{}{rest}", self.id)
    }

    pub fn path(&self, inside: &str) -> String {
        format!("deal/{}/{inside}", self.id)
    }

    pub async fn get(&self, rest: &str) -> Value {
        self.user.get(&self.route(rest)).await.ok()
    }

    pub async fn change(&self, changes: Value) -> Reply {
        self.user.patch(&self.route(""), changes).await
    }

    pub async fn add(&self, activity: Value) -> Reply {
        self.user.post(&self.route("/activities"), activity).await
    }

    pub async fn open(&self, body: Value) -> Value {
        self.user.post(&self.route("/chat"), body).await.ok()
    }

    /// A new chat about it, with an agent or else the coordinator.
    pub async fn chat(&self, with: Option<&Agent>) -> Chat {
        let opened = self.open(json!({ "fresh": true })).await;
        let chat = self.user.chat_in(&opened["thread"]["id"], String::new()).await;
        if let Some(agent) = with {
            let binding = json!({ "agentId": agent.id });
            self.user.put(&format!("/threads/{}/agent", chat.thread), binding).await.ok();
        }
        chat
    }

    pub fn calendars(&self, rest: &str) -> String {
        format!("/projects/{}/calendars{rest}", self.project)
    }

    pub async fn import(&self, events: &[String]) -> Value {
        self.user.upload(&self.calendars("/import?name=work.ics"), ics(events)).await.ok()
    }
}

pub fn fills(fields: Value) -> Value {
    calls("deal", json!({ "action": "update", "fields": fields }))
}

/// An event of half an hour that starts in so many minutes, with more `lines`.
pub fn event(title: &str, minutes: u64, lines: &str) -> String {
    let start = (Timestamp::now() + Duration::from_mins(minutes)).strftime("%Y%m%dT%H%M%SZ");
    format!("BEGIN:VEVENT\nUID:{title}\nSUMMARY:{title}\nDTSTART:{start}\nDURATION:PT30M\n{lines}")
}

pub fn ics(events: &[String]) -> String {
    let events: String = events.iter().map(|it| format!("{}\nEND:VEVENT\n", it.trim())).collect();
    format!("BEGIN:VCALENDAR\n{events}END:VCALENDAR\n").replace('\n', "\r\n")
}
