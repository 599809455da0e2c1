//! An installation that holds some of everything, and what its API says about all of it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::*;

const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR";

/// The answers to `GET` requests, by path.
pub type Answers = BTreeMap<String, Value>;

#[derive(Serialize, Deserialize)]
pub struct Inventory {
    /// What a restore brings back.
    pub lasting: Answers,
    /// What a restore ends.
    pub passing: Answers,
    /// What reads the same only with the installation's key.
    #[serde(default)]
    pub sealed: Answers,
    /// A document that has been typed in, and its CRDT as XML.
    pub typed: (String, String),
    /// A gate that waits for Ada.
    pub gate: Value,
    /// The route that reads a calendar again, which needs the installation's key.
    pub needs_key: String,
}

/// Fills an app that has a scripted model. Everything belongs to Ada, who is returned.
pub async fn furnish(app: &TestApp) -> (User, Inventory) {
    let (ada, bob) = (app.admin("Ada").await, app.member("Bob").await);
    let project = ada.project(&[(&bob, "contributor")]).await;
    let mut paths = Vec::new();
    let typed = documents(&ada, &bob, &project, &mut paths).await;
    let scout = agents(app, &ada, &mut paths).await;
    let needs_key = projects(&ada, &project, &scout, &mut paths).await;

    let mut waiting = ada.chat().await;
    app.model().script([calls("request_approval", json!({ "summary": "Ship it?" }))]).await;
    waiting.say("Ask me").await;
    let gate = waiting.gate().await;
    integrations(app, &ada, &mut paths).await;
    settings(&ada, &mut paths).await;
    let passing = [waiting.run, "/notifications".into(), "/tokens".into()];
    let (lasting, passing) = (survey(&ada, paths).await, survey(&ada, passing).await);
    let mut sealed = survey(&ada, ["/mcp-servers".into()]).await;
    // Its host is no longer allowed, and the words for that may change.
    sealed.get_mut("/mcp-servers").unwrap()["items"][0].as_object_mut().unwrap().remove("problem");
    (ada, Inventory { lasting, passing, sealed, typed, gate, needs_key })
}

async fn documents(
    ada: &User,
    bob: &User,
    project: &str,
    paths: &mut Vec<String>,
) -> (String, String) {
    let markdown = "# Plan\r\n\r\nWe *ship* on Friday 🚀\r\n\r\n> LOGO\r\n";
    let plan = ada.document(&format!("project/{project}/plan.md"), markdown).await;
    let image = text(&ada.upload(&format!("/documents/{plan}/images"), PNG).await.ok()["url"]);
    ada.edit(&plan, "LOGO", &format!("![]({image})")).await.ok();
    let mut editor = bob.open(&plan).await;
    editor.types(0, " B").await;
    let old = ada.document("user/old.md", "Thrown away\n").await;
    ada.delete(&format!("/documents/{old}")).await.ok();
    ada.document("user/notes.md", "A lighthouse\n").await;
    let found = async || ada.get("/search?q=lighthouse").await.ok()["items"] != json!([]);
    comes_true("the search index", found).await;

    paths.extend(["", "/markdown", "/history"].map(|rest| format!("/documents/{plan}{rest}")));
    paths.extend(
        [image.trim_start_matches("/api/v1"), "/trash", "/search?q=lighthouse"].map(String::from),
    );
    ada.markdown(&plan).await;
    (plan, editor.xml())
}

async fn agents(app: &TestApp, ada: &User, paths: &mut Vec<String>) -> Agent {
    let scout = ada.agent("").await;
    let published = ada.named_agent("Coach", "").await.publish(json!({})).await;
    ada.named_agent("Clerk", "").await;
    let mut chat = scout.chat().await;
    let remembers = calls("remember", json!({ "kind": "note", "text": "Ada likes tea." }));
    let shares = writes("organisation/news/today.md", "Quiet\n");
    app.model().script([remembers, runs_agent("clerk"), says("Filed"), says("Noted")]).await;
    chat.ask("Remember").await;
    app.model().script([shares, says("Done")]).await;
    chat.say("Catch up").await;
    ada.decide(&chat.gate().await, "approve", json!({ "remember": "always" })).await.ok();
    chat.finishes().await;

    let mut flow = ada.own_flow().await;
    app.model().script([says("Nothing new")]).await;
    scout.run_now().await;
    flow.run_that_is("completed").await;
    let routes = ["", "/outputs", "/memory", "/runs", "/firings", "/approvals"];
    paths.extend(routes.map(|rest| scout.route(rest)));
    paths.extend(["", "/tree", "/gates"].map(|rest| format!("{}{rest}", chat.run)));
    paths.push(format!("/threads/{}/messages", chat.thread));
    paths.push(format!("/documents/{}/editors", published.document));
    scout
}

async fn projects(ada: &User, project: &str, scout: &Agent, paths: &mut Vec<String>) -> String {
    let stages = format!("{}# Stage: Discovery\n\n# Stage: Won\n", scout.when("cron 0 7 1 6 *"));
    let playbook = ada.playbook(&stages).await;
    scout.webhook(true).await;
    let deal = ada.deal(project, json!({ "playbookId": playbook })).await;
    deal.add(json!({ "kind": "email", "text": "Yes please" })).await.ok();
    let calendar = deal.import(&[event("Acme", 60, "RRULE:FREQ=WEEKLY")]).await;
    let tasks = format!("/projects/{project}/tasks");
    ada.post(&tasks, json!({ "title": "Write the notes" })).await.ok();
    let deploy = ada.outside_run(project, json!({})).await;
    let files = json!({ "files": [{ "path": "report.md", "text": "# Report\n" }] });
    let capture = text(&deploy.post("captures", files).await.ok()["id"]);
    let capture = format!("{}/captures/{capture}", deploy.path);
    paths.extend([format!("{capture}/files/report.md"), capture]);
    deploy.post("fail", json!({ "detail": "No disk" })).await.ok();

    let ship = ada.priority("Ship").await;
    ship.link(link_to(&deploy.run)).await.ok();
    ada.bookmark(&deploy.run).await.ok();

    paths.extend([ship.path, PRIORITIES.into(), CONVERSATIONS.into()]);
    paths.extend(["", "/activities", "/meetings"].map(|rest| deal.route(rest)));
    paths.extend([tasks, deploy.path, scout.route("/sources"), format!("/playbooks/{playbook}")]);
    paths.extend([format!("/projects/{project}/members"), "/projects".into()]);
    deal.calendars(&format!("/{}/refresh", text(&calendar["id"])))
}

async fn integrations(app: &TestApp, ada: &User, paths: &mut Vec<String>) {
    let mut github = ada.github().await;
    let items =
        json!([{ "number": 1, "title": "Bug" }, { "number": 2, "title": "Fix", "pull": true }]);
    github.connect("Acme/Site", items).await;
    paths.extend(["repositories", "issues", "pull-requests"].map(|rest| github.route(rest)));

    let server = Receiver::start().await;
    ada.put("/allowed-hosts", json!({ "hosts": [server.host] })).await.ok();
    let address =
        json!({ "url": format!("http://{}/mcp", server.host), "headers": { "x-key": "k" } });
    server.serves(|_| (404, String::new()), ada.put("/mcp-servers/tracker", address)).await.ok();

    app.log_in("Ada").await.link_account("ada@acme.example").await;
    paths.extend(["/me/sign-in", "/members"].map(String::from));
}

/// Last, so that neither the model nor the webhook is ever called, and no earlier host again.
async fn settings(ada: &User, paths: &mut Vec<String>) {
    let host = Receiver::start().await.host;
    let url = format!("http://{host}/v1");
    let model = json!({ "api": "openai", "url": url, "name": "big", "key": "k" });
    let target = json!({ "modelId": ada.post("/models", model).await.ok()["id"] });
    ada.put("/model-aliases/sonnet", target).await.ok();
    ada.put("/allowed-hosts", json!({ "hosts": [host] })).await.ok();
    ada.post("/webhooks", json!({ "url": url })).await.ok();
    ada.post("/invitations", json!({})).await.ok();
    let routes = ["/model-aliases", "/allowed-hosts", "/webhooks", "/me", "/documents"];
    paths.extend(routes.map(String::from));
}

async fn survey(user: &User, paths: impl IntoIterator<Item = String>) -> Answers {
    let mut answers = Answers::new();
    for path in paths {
        let reply = user.get(&path).await;
        let answer = match reply.ok() {
            Value::Null => json!(reply.bytes.escape_ascii().to_string()),
            json => json,
        };
        answers.insert(path, answer);
    }
    answers
}

impl User {
    /// Fails unless the API still gives these answers. It may have gained fields.
    pub async fn is_told(&self, answers: &Answers) {
        for (path, answer) in survey(self, answers.keys().cloned()).await {
            assert!(holds(&answer, &answers[&path]), "{path}:\n{answer}\nwas\n{}", answers[&path]);
        }
    }

    /// Whether the installation's key opens the secrets that were stored.
    pub async fn can_unseal(&self, inventory: &Inventory) -> bool {
        self.post(&inventory.needs_key, json!({})).await.ok()["problem"].is_null()
    }
}

fn holds(now: &Value, before: &Value) -> bool {
    match (now, before) {
        (_, Value::Object(fields)) => fields.iter().all(|(name, value)| holds(&now[name], value)),
        (Value::Array(now), Value::Array(before)) => {
            now.len() == before.len() && now.iter().zip(before).all(|(now, it)| holds(now, it))
        }
        _ => now == before,
    }
}

impl TestApp {
    /// With a scripted model and a movable clock.
    pub async fn on_sqlite() -> Self {
        let mut app = Self::with_model_and(&MOVABLE_CLOCK).await;
        if app.postgres.take().is_some() {
            app.crash_and_restart().await;
        }
        app
    }

    /// At a date of its own, so that nothing in it expires or falls due as the years go by.
    pub async fn in_2063() -> Self {
        let mut app = Self::on_sqlite().await;
        app.crash_for(app.seconds_until("2063-01-01T00:00Z")).await;
        app
    }
}
