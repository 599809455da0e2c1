//! The clients of a load. Each goes on until its server is gone, and then gives `None`.

use std::{collections::VecDeque, time::Duration};

use rand::{RngExt, SeedableRng, rngs::StdRng};
use reqwest::Method;

use super::{Errand, Load, appends, replies};
use crate::support::{
    Editor, PRIORITIES, User, Value, calls, chat::run_path, json, says, text, uuid,
};

/// Enough updates for the log to be compacted when their typist leaves.
const LONG_LOG: usize = 510;

/// Few enough for their words to fit in its notes.
const EDITS_PER_PRIORITY: usize = 200;

impl Load {
    pub(super) async fn type_along(&self, user: &User, block: u32, seed: u64) -> Option<()> {
        let mut random = StdRng::seed_from_u64(seed);
        let mut editor = Editor::try_join(user, &self.shared).await?;
        loop {
            self.type_words(&mut editor, block, random.random_range(1..8)).await?;
        }
    }

    pub(super) async fn type_and_leave(&self, user: &User) -> Option<()> {
        loop {
            let mut editor = Editor::try_join(user, &self.scratch).await?;
            self.type_words(&mut editor, 0, LONG_LOG).await?;
        }
    }

    /// Sends each word as an update of its own. Acknowledgements come in the same order.
    async fn type_words(&self, editor: &mut Editor, block: u32, count: usize) -> Option<()> {
        let mut waiting = VecDeque::new();
        for _ in 0..count {
            let word = self.ledger.send("keystroke");
            editor.try_send_update(&editor.type_offline(block, &format!(" {word}"))).await?;
            waiting.push_back(word);
        }
        while !waiting.is_empty() {
            editor.try_receive().await?;
            let saved = waiting.len().saturating_sub(editor.unacknowledged);
            waiting.drain(..saved).for_each(|word| self.ledger.confirm(&word));
        }
        Some(())
    }

    pub(super) async fn edit(&self, user: &User) -> Option<()> {
        let path = format!("/documents/{}/edits", self.shared);
        loop {
            let word = self.ledger.send("API edit");
            post(user, &path, json!({ "find": "END", "replace": format!("{word} END") })).await?;
            self.ledger.confirm(&word);
        }
    }

    pub(super) async fn prioritise(&self, user: &User) -> Option<()> {
        loop {
            let outcome = self.ledger.send("Priority");
            let mut priority = post(user, PRIORITIES, json!({ "outcome": outcome })).await?;
            self.ledger.confirm(&outcome);
            let path = format!("{PRIORITIES}/{}", text(&priority["priorityId"]));
            let mut notes = String::new();
            for _ in 0..EDITS_PER_PRIORITY {
                let word = self.ledger.send("Priority edit");
                notes = format!("{notes} {word}");
                let edit = json!({ "expectedRevision": priority["revision"], "notes": notes });
                priority = answer(user.request(Method::PATCH, &path).json(&edit)).await?;
                self.ledger.confirm(&word);
            }
        }
    }

    /// A confirmed message is a promise that its turn will run, and so write its word.
    pub(super) async fn chat(&self, user: &User, gated: bool) -> Option<()> {
        loop {
            let thread = text(&post(user, "/threads", json!({})).await?["id"]);
            let word = self.ledger.send("agent turn");
            let approval = gated.then(|| self.ledger.send("approval"));
            let asks =
                approval.iter().map(|_| calls("request_approval", json!({ "summary": "Go?" })));
            let steps: Vec<_> = asks.chain([appends(&self.shared, &word), says("Done")]).collect();
            let path = format!("/threads/{thread}/messages");
            let errand = Errand { thread, word: word.clone(), approval: approval.clone() };
            self.chats.borrow_mut().push(errand);

            let run = run_path(&post(user, &path, json!({ "text": replies(&steps) })).await?);
            self.ledger.confirm(&word);
            if let Some(approval) = approval {
                let gates =
                    poll(user, &format!("{run}/gates"), |it| it["items"] != json!([])).await?;
                let gate = &gates["items"][0];
                let approve = format!("{run}/gates/{}/approve", text(&gate["requestId"]));
                post(user, &approve, json!({ "expectedStateVersion": gate["stateVersion"] }))
                    .await?;
                self.ledger.confirm(&approval);
            }
            poll(user, &run, |run| run["state"] == "idle").await?;
        }
    }
}

async fn post(user: &User, path: &str, body: Value) -> Option<Value> {
    answer(user.request(Method::POST, path).header("idempotency-key", uuid()).json(&body)).await
}

/// Reads `path` until it is as wanted.
pub(super) async fn poll(
    user: &User,
    path: &str,
    wanted: impl Fn(&Value) -> bool,
) -> Option<Value> {
    loop {
        match answer(user.request(Method::GET, path)).await? {
            found if wanted(&found) => return Some(found),
            _ => tokio::time::sleep(Duration::from_millis(20)).await,
        }
    }
}

/// `None` if the server is gone or says that it is unavailable. Any other refusal is a fault.
async fn answer(request: reqwest::RequestBuilder) -> Option<Value> {
    let response = request.send().await.ok().filter(|response| response.status() != 503)?;
    let (status, url) = (response.status(), response.url().clone());
    let body: Value = response.json().await.ok()?;
    assert!(status.is_success(), "{url}: {body}");
    Some(body)
}
