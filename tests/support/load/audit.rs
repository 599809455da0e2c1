//! Compares what a server holds with the ledger, once interrupted work has finished by itself.

use std::collections::BTreeSet;

use super::{Errand, Load, clients::poll};
use crate::support::{
    Editor, PRIORITIES, User, Value, chat::run_path, each, eventually, json, text,
};

impl Load {
    pub async fn audit(&self, user: &User) {
        let mut stored = String::new();
        for errand in self.chats.clone().into_inner() {
            let approval = self.audit_chat(user, errand).await;
            stored.extend(approval.map(|word| word + " "));
        }
        for document in [&self.shared, &self.scratch] {
            let markdown = user.markdown(document).await;
            let xml = Editor::join(user, document).await.xml();
            let in_crdt = xml.replace("<paragraph>", " ").replace("</paragraph>", " ");
            assert!(
                in_crdt.split_whitespace().eq(markdown.split_whitespace()),
                "{xml}\n{markdown}"
            );
            stored += &markdown;
        }
        for priority in user.get(PRIORITIES).await.ok()["items"].as_array().unwrap() {
            let words = format!(" {} {}", text(&priority["outcome"]), text(&priority["notes"]));
            assert_eq!(priority["revision"], words.split_whitespace().count(), "{priority}");
            stored += &words;
        }
        self.ledger.check(&stored);
        eventually("the scheduled runs", self.audit_schedule(user)).await;
    }

    /// Sees the chat to its end, and returns its approval if it got one.
    async fn audit_chat(&self, user: &User, errand: Errand) -> Option<String> {
        let Errand { thread, word, approval } = errand;
        let path = format!("/threads/{thread}/messages");
        if user.get(&path).await.ok()["items"] == json!([]) {
            return None;
        }
        self.ledger.confirm(&word);
        if let Some(approval) = &approval {
            let run = run_path(&user.get(&format!("/threads/{thread}")).await.ok());
            let gates = until(user, &format!("{run}/gates"), |it| it["items"] != json!([])).await;
            assert_eq!(each(&gates, "requestId").len(), 1, "a gate opened twice: {gates}");
            if gates["items"][0]["state"] == "pending" {
                assert!(!self.ledger.is_confirmed(approval), "the approval {approval} was lost");
                user.decide(&gates["items"][0], "approve", json!({})).await.ok();
            }
        }
        let messages = until(user, &path, |it| each(it, "text").contains(&"Done".into())).await;
        let steps = if approval.is_some() { 3 } else { 2 };
        assert_eq!(each(&messages, "role"), [vec!["user"], vec!["assistant"; steps]].concat());
        approval
    }

    async fn audit_schedule(&self, user: &User) {
        let path = self.scheduled.route("/firings?pageSize=100");
        let least = self.firings_seen.get() + usize::from(self.firing_owed.take());
        let have_ended = |firings: &Value| {
            let states = each(firings, "state");
            states.len() >= least && states.iter().all(|state| state == "ended")
        };
        // The real clock goes on too, and may bring another firing between two reads.
        let (firings, ticks) = loop {
            let firings = until(user, &path, have_ended).await;
            let ticks = user.markdown(&self.ticks).await.matches("tick").count();
            if user.get(&path).await.ok() == firings {
                break (firings["items"].as_array().unwrap().clone(), ticks);
            }
        };
        let times: BTreeSet<_> = firings.iter().map(|firing| text(&firing["dueAt"])).collect();
        assert_eq!((times.len(), ticks), (firings.len(), firings.len()), "{firings:#?}");
        self.firings_seen.set(firings.len());
    }
}

async fn until(user: &User, path: &str, wanted: impl Fn(&Value) -> bool) -> Value {
    eventually(path, poll(user, path, wanted)).await.expect("the server is unavailable")
}
