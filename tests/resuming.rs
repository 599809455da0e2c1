//! Tabs drop and resume at random while people and agents work. Each applies only the events that
//! it is sent, and must end with what a fresh snapshot says.

use std::collections::BTreeMap;

use futures_util::FutureExt;
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};

use crate::support::*;

/// Every object that a tab shows, by kind and id.
#[derive(Debug, Default, PartialEq)]
struct View(BTreeMap<(String, String), Value>);

impl View {
    fn apply(&mut self, event: &Value) {
        let (kind, data) = (text(&event["type"]), &event["data"]);
        match kind.as_str() {
            "snapshot" => {
                self.0.clear();
                for list in ["runs", "gates", "notifications", "tasks", "messages"] {
                    data[list].as_array().into_iter().flatten().for_each(|it| self.put(list, it));
                }
                *self.turn() = data["turn"].clone();
            }
            "run.changed" => self.put("runs", data),
            "gate.opened" => self.put("gates", data),
            "gate.closed" => self.take("gates", data),
            "notification.added" => self.put("notifications", data),
            "notification.changed" => {
                self.0.entry(Self::key("notifications", data)).and_modify(|it| *it = data.clone());
            }
            "notification.removed" => self.take("notifications", data),
            "task.changed" if data["removed"] == true => self.take("tasks", &data["task"]),
            "task.changed" => self.put("tasks", &data["task"]),
            "message.added" => self.put("messages", data),
            "turn.started" | "turn.ended" => *self.turn() = data.clone(),
            "turn.delta" => {
                self.turn()["text"] = json!(text(&self.turn()["text"]) + &text(&data["text"]));
            }
            "denied" => panic!("{event}"),
            _ => {}
        }
    }

    fn key(list: &str, item: &Value) -> (String, String) {
        let id = ["id", "requestId", "runId"].into_iter().find_map(|name| item.get(name));
        (list.into(), text(id.unwrap()))
    }

    fn put(&mut self, list: &str, item: &Value) {
        let repeat = self.0.insert(Self::key(list, item), item.clone()).is_some();
        assert!(!repeat || ["runs", "tasks"].contains(&list), "sent twice: {item}");
    }

    fn take(&mut self, list: &str, item: &Value) {
        self.0.remove(&Self::key(list, item));
    }

    fn turn(&mut self) -> &mut Value {
        self.0.entry(Default::default()).or_default()
    }
}

struct Follower {
    user: User,
    topic: String,
    view: View,
    cursor: Value,
    tab: Option<Tab>,
}

impl Follower {
    fn new(user: &User, topic: &str) -> Self {
        let (user, topic) = (user.clone(), topic.into());
        Self { user, topic, view: View::default(), cursor: Value::Null, tab: None }
    }

    async fn connect(&mut self) -> &mut Tab {
        if self.tab.is_none() {
            let tab = self.user.resume(&self.topic, &self.cursor).await;
            let replays = self.cursor.is_string() && self.topic != "inbox";
            assert_eq!(tab.opening["type"], if replays { "resumed" } else { "snapshot" });
            self.apply(&tab.opening);
            self.tab = Some(tab);
        }
        self.tab.as_mut().unwrap()
    }

    fn apply(&mut self, event: &Value) {
        self.view.apply(event);
        self.cursor = event["cursor"].clone();
    }

    /// Takes some of what has arrived, and then perhaps drops the socket with the rest unread.
    async fn fidget(&mut self, random: &mut StdRng) {
        for _ in 0..random.random_range(0..6) {
            if let Some(event) = self.connect().await.next().now_or_never() {
                self.apply(&event);
            }
        }
        if random.random_bool(0.2) {
            self.tab = None;
        }
    }

    async fn ends_as_a_fresh_tab(mut self, seed: u64) {
        let mut fresh = Self::new(&self.user, &self.topic);
        fresh.connect().await;
        self.connect().await;
        while self.cursor != fresh.cursor {
            let event = self.connect().await.next().await;
            self.apply(&event);
        }
        assert_eq!(self.view, fresh.view, "seed {seed}, {}", self.topic);
    }
}

/// One random piece of work. Many are refused, as work on a run that has ended is.
async fn work(random: &mut StdRng, project: &str, user: &User, runs: &mut Vec<Outside>) {
    let tasks = format!("/projects/{project}/tasks");
    let pick = |random: &mut StdRng, list: Value| list.as_array().unwrap().choose(random).cloned();
    let item = pick(random, user.bell().await);
    let task = pick(random, user.get(&tasks).await.ok()["items"].clone());
    let task = task.map(|task| format!("{tasks}/{}", text(&task["id"])));
    let run = runs.iter().rev().take(3).nth(random.random_range(0..3));
    let reply = match (random.random_range(0..12), run, item, task) {
        (0..3, Some(run), ..) => {
            run.post("gates", json!({ "kind": "approval", "prompt": "Go?" })).await
        }
        (3, Some(run), ..) => {
            let end = ["fail", "fail", "cancel", "complete"].choose(random).unwrap();
            run.post(end, json!({ "detail": "No" })).await
        }
        (4 | 5, _, Some(gate), _) if gate["kind"] == "approval" => {
            user.decide(&gate, "approve", json!({})).await
        }
        (6, _, Some(item), _) => {
            user.post(&format!("/notifications/{}/dismiss", text(&item["id"])), json!({})).await
        }
        (7, .., Some(task)) => {
            user.post(&format!("{task}/move"), json!({ "column": "done" })).await
        }
        (8, .., Some(task)) => user.delete(&task).await,
        (9, ..) => user.post(&tasks, json!({ "title": "Ship", "subtasks": ["Tag"] })).await,
        _ => {
            let visibility = ["private", "project"].choose(random).unwrap();
            return runs.push(user.outside_run(project, json!({ "visibility": visibility })).await);
        }
    };
    assert!([200, 204, 409].contains(&reply.status), "{}", reply.text());
}

async fn simulate(seed: u64) {
    let (mut app, random) = (TestApp::with_model().await, &mut StdRng::seed_from_u64(seed));
    let members = [app.member("Ada").await, app.member("Bob").await];
    let project = members[0].project(&[(&members[1], "contributor")]).await;
    let shared = json!({ "firstMessage": "Hi", "visibility": "project" });
    let words = json!({ "text": ["Hé", "llo ", "👩‍🚀"], "holdAfter": 2 });
    let mut chat = members[0].run_in(&project, shared).await;
    app.model().script([words.clone()]).await;
    chat.tab.until("turn.delta").await;

    let (flow, board) = (format!("flow:{project}"), format!("board:{project}"));
    let topics = ["inbox".into(), flow, board, format!("thread:{}", chat.thread)];
    let follow = |user| topics.iter().map(move |topic| Follower::new(user, topic));
    let (mut followers, mut runs) = (Vec::from_iter(members.iter().flat_map(follow)), Vec::new());
    for step in 1..=80 {
        if step % 10 == 0 {
            app.model().release().await;
            chat.finishes().await;
            if random.random_bool(0.25) {
                app.crash_and_restart().await;
                chat.reconnect().await;
                followers.iter_mut().for_each(|it| it.tab = None);
            }
            app.model().script([words.clone()]).await;
            chat.say("More").await;
            chat.tab.until("turn.delta").await;
        }
        let user = members.choose(random).unwrap();
        work(random, &project, user, &mut runs).await;
        for follower in &mut followers {
            follower.fidget(random).await;
        }
    }

    // The reply stays half said, and Flow's last event is one that both members may see.
    chat.tab.until("turn.delta").await;
    members[0].outside_run(&project, json!({ "visibility": "project" })).await;
    for follower in followers {
        follower.ends_as_a_fresh_tab(seed).await;
    }
}

#[tokio::test]
async fn tabs_that_drop_and_resume_at_random_end_equal_to_a_fresh_snapshot() {
    for seed in 0..4 {
        simulate(seed).await;
    }
}
