//! Every route, topic and tool, tried by every kind of caller on things that exist. The tables are
//! `routes.txt` and `tools.txt`. Each answer is also searched for what its caller must not learn.

mod asking;
mod scene;
mod table;

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    mem::discriminant,
};

use asking::Answer;
use domain::{event::Topic, id::UserId};
use scene::{CREDENTIAL, PRIVATE, SHARED, Scene, Team};
use strum::EnumCount;
use table::{Request, Row, Who};

use crate::support::*;

const CAN_BE_PRIVATE: [&str; 6] =
    ["<document.", "<trashed.", "<image.", "<run.", "<chat.", "<gate."];

#[tokio::test]
async fn every_route_and_topic_answers_each_caller_as_its_row_says() {
    let mut app = TestApp::with_flags(&[UNTHROTTLED, ["--log", "debug"]].concat()).await;
    let log = app.log_to_a_file().await;
    let (team, _github) = team_with_connections(&app).await;
    let (owner, rows) = (team.member(Who::Owner), table::rows("routes.txt"));
    let mut trial = Trial::new(&team).await;

    let paths = trial.api["paths"].as_object().unwrap();
    let mut untried: BTreeSet<_> = paths
        .iter()
        .flat_map(|(path, item)| {
            item.as_object().unwrap().keys().map(move |verb| (verb.clone(), path.clone()))
        })
        .collect();
    for row in rows.iter().filter(|row| row.request.target.starts_with('/')) {
        untried.remove(&route(&trial.api, &row.request));
    }
    assert!(untried.is_empty(), "routes.txt has no row for {untried:?}");

    let mut kinds = HashSet::new();
    for row in rows.iter().filter(|row| row.request.verb == "TOPIC") {
        let topic = trial.shared.fill(&row.request.target).await;
        kinds.insert(discriminant(&Topic::parse(&topic, UserId::generate()).unwrap()));
        trial.cursors.insert(topic.clone(), owner.watch(&topic).await.cursor);
    }
    assert_eq!(kinds.len(), Topic::COUNT, "routes.txt lacks a kind of topic");

    trial.run(&rows).await;
    let lists = ["/documents", "/search", "/export", "/trash", "/notifications", "/threads"];
    for place in lists.into_iter().chain(["flow:<project>", "agent:<published.agentId>", "inbox"]) {
        assert!(trial.held_private.contains(place), "{place} had nothing to give away");
    }

    let files = walkdir::WalkDir::new(app.data.path()).into_iter();
    let files = files.filter_map(|file| std::fs::read(file.unwrap().path()).ok());
    assert!(log.text().contains("answered"), "the requests were not logged");
    for bytes in files.chain([log.text().into_bytes()]) {
        let written = String::from_utf8_lossy(&bytes);
        for secret in [CREDENTIAL, GITHUB_TOKEN, &owner.token] {
            assert!(!written.contains(secret), "{secret} is in the data folder or the log");
        }
    }
}

#[tokio::test]
async fn every_tool_answers_each_caller_as_its_row_says() {
    let app = TestApp::with_model_named(OBEDIENT, &UNTHROTTLED).await;
    let team = Team::gather(&app, app.admin("Ada").await).await;
    let (owner, rows) = (team.member(Who::Owner), table::rows("tools.txt"));

    let list = Request::parse(r#"POST /mcp {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}"#);
    let listed: Value =
        serde_json::from_str(&asking::http(owner, "", &list, "").await.text).unwrap();
    let has_row = |verbs: &[&str], tool: &str| {
        rows.iter().any(|row| verbs.contains(&row.request.verb) && row.request.target == tool)
    };
    for tool in each(&listed["result"]["tools"], "name") {
        assert!(has_row(&["MCP"], &tool), "tools.txt has no row for MCP's {tool}");
    }
    for chat in [owner.chat().await, owner.agent("").await.chat().await] {
        for tool in chat.prompt().await["tools"].as_array().unwrap() {
            assert!(has_row(&["TOOL", "AGENT"], &text(tool)), "tools.txt has no row for {tool}");
        }
    }

    let mut trial = Trial::new(&team).await;
    trial.run(&rows).await;
    assert!(trial.held_private.contains("document") && trial.held_private.contains("priorities"));
}

/// With a repository, a spare member, and a host that has calendars and refuses all else.
async fn team_with_connections(app: &TestApp) -> (Team, impl Sized) {
    let (github, stand_in) = (app.github().await, Receiver::start().await);
    let (host, github_host) = (stand_in.host.clone(), github.url.replace("http://", ""));
    tokio::spawn(async move {
        loop {
            let mut call = stand_in.call_if_ever().await;
            match call.path.ends_with(".ics") {
                true => call.answer_with(200, &ics(&[])).await,
                false => call.answer(400).await,
            }
        }
    });
    github.ada.put("/allowed-hosts", json!({ "hosts": [host, github_host] })).await.ok();
    let mut team = Team::gather(app, github.ada.clone()).await;
    let (owner, project) = (team.member(Who::Owner), format!("/projects/{}", team.project));

    let items =
        json!([{ "number": 1, "title": SHARED }, { "number": 2, "title": SHARED, "pull": true }]);
    github.set(json!({ "repository": "acme/site", "items": items })).await;
    let new = json!({ "repository": format!("{}/acme/site", github.url), "token": GITHUB_TOKEN });
    let repository = text(&owner.post(&format!("{project}/repositories"), new).await.ok()["id"]);
    for record in ["issues/acme/site/1", "pull-requests/acme/site/2"] {
        comes_true(record, async || owner.get(&format!("{project}/{record}")).await.status == 200)
            .await;
    }
    app.member("Spare").await;
    let spare = app.log_in("Spare").await.id;
    team.constants.extend([
        ("host", host),
        ("github", github_host),
        ("repository", repository),
        ("spare", spare),
    ]);
    (team, github)
}

/// The method and the path of the OpenAPI description that a request is for.
fn route(api: &Value, request: &Request) -> (String, String) {
    let verb = request.verb.replace("SOCKET", "GET").to_lowercase();
    let parts: Vec<_> = request.target.split('?').next().unwrap().split('/').collect();
    let fits = |path: &&String| {
        let is_like = |(wanted, part): (&str, &&str)| wanted == *part || wanted.starts_with('{');
        path.split('/').count() == parts.len() && path.split('/').zip(&parts).all(is_like)
    };
    let paths = api["paths"].as_object().unwrap().keys().filter(fits);
    let path = paths.min_by_key(|path| path.matches('{').count());
    (verb, path.unwrap_or_else(|| panic!("no route for {request}")).clone())
}

struct Trial<'a> {
    team: &'a Team,
    api: Value,
    shared: Scene<'a>,
    private: Scene<'a>,
    /// Where each topic stood before most things were made.
    cursors: HashMap<String, Value>,
    /// Where the owner was shown something private, which proves that there was something to hide.
    held_private: HashSet<String>,
    faults: Vec<String>,
}

impl<'a> Trial<'a> {
    async fn new(team: &'a Team) -> Self {
        let api = team.member(Who::Owner).get("/openapi.json").await.ok();
        let (mut shared, mut private) = (team.scene(false), team.scene(true));
        private.share("published", &mut shared).await;
        let (cursors, held_private, faults) = Default::default();
        Self { team, api, shared, private, cursors, held_private, faults }
    }

    async fn run(&mut self, rows: &[Row]) {
        let can_be_private =
            |row: &Row| CAN_BE_PRIVATE.iter().any(|name| row.request.to_string().contains(name));
        for row in rows {
            self.shared.request(&row.request).await;
            if can_be_private(row) {
                self.private.request(&row.request).await;
            }
        }
        let owner = self.team.member(Who::Owner);
        let found =
            async || each(&owner.get("/search?q=lighthouse").await.ok(), "document/id").len() == 2;
        comes_true("the search index", found).await;
        self.team.lose_two().await;

        // Reads go first, while lists are short enough for one page.
        let (reads, changes): (Vec<_>, Vec<_>) =
            rows.iter().partition(|it| it.request.only_reads());
        for row in reads.into_iter().chain(changes) {
            if can_be_private(row) {
                self.try_private(row).await;
            }
            self.try_shared(row).await;
        }
        assert!(self.faults.is_empty(), "{}", self.faults.join("\n"));
    }

    /// Those who are refused go first, and each who may change a thing gets a new one.
    async fn try_shared(&mut self, row: &Row) {
        let (allowed, refused): (Vec<_>, Vec<_>) =
            row.outcomes.iter().partition(|(_, it)| *it == "ok");
        for &(who, outcome) in refused.into_iter().chain(allowed) {
            let mut fresh = self.team.scene(false);
            let changes = outcome == "ok" && !row.request.only_reads();
            let scene = if changes { &mut fresh } else { &mut self.shared };
            let (user, request) = (scene.user(who).await, scene.request(&row.request).await);
            let expected = row.let_in.filter(|_| outcome == "ok").unwrap_or(outcome);
            self.check(row, who, &user, &request, expected).await;
        }
    }

    /// All other members are outsiders to it, admins too, and so is the token of another run.
    async fn try_private(&mut self, row: &Row) {
        let request = self.private.request(&row.request).await;
        for &(who, outcome) in &row.outcomes {
            let expected = match (who, outcome) {
                (Who::Owner, _) if request.only_reads() => outcome,
                (Who::Owner | Who::Deactivated | Who::Nobody, _) => continue,
                (Who::RunToken, _) if outcome != "ok" => continue,
                _ => "404",
            };
            let user = self.shared.user(who).await;
            self.check(row, who, &user, &request, expected).await;
        }
    }

    async fn check(&mut self, row: &Row, who: Who, user: &User, request: &Request, expected: &str) {
        let Answer { outcome, text } = self.ask(who, user, request).await;
        let mut hidden = vec![CREDENTIAL, GITHUB_TOKEN];
        match who {
            Who::Owner if text.contains(PRIVATE) => {
                self.held_private.insert(row.request.target.split('?').next().unwrap().into());
            }
            Who::Owner => {}
            Who::Contributor | Who::Viewer | Who::RunToken => hidden.push(PRIVATE),
            _ => hidden.extend([PRIVATE, SHARED]),
        }
        let shown = hidden.into_iter().find(|word| text.contains(word));
        if outcome != expected || shown.is_some() {
            let leak = shown.map(|word| format!(", and was shown {word}")).unwrap_or_default();
            let pattern = &row.request;
            self.faults.push(format!(
                "{pattern}: {who} should get {expected}, got {outcome}{leak}: {text:.200}"
            ));
        }
    }

    async fn ask(&mut self, who: Who, user: &User, request: &Request) -> Answer {
        let target = &request.target;
        match request.verb {
            "SOCKET" => asking::socket(user, target).await,
            "ROOM" => asking::room(user, target).await,
            "TOPIC" => {
                asking::topic(user, target, self.cursors.get(target).unwrap_or_default()).await
            }
            "MCP" => asking::mcp(user, request).await,
            "TOOL" | "AGENT" => {
                let agent = self.shared.fill("<published.agentId>").await;
                let agent = (request.verb == "AGENT").then_some(agent);
                let (starter, project) = match who {
                    Who::RunToken => (self.team.member(Who::Owner), self.team.project.clone()),
                    Who::Deactivated | Who::Nobody => {
                        let start = Request::parse(
                            r#"POST /projects/<project>/runs {"firstMessage": "Go"}"#,
                        );
                        return asking::http(
                            user,
                            "/api/v1",
                            &self.shared.request(&start).await,
                            "go",
                        )
                        .await;
                    }
                    _ => (user, user.personal_project().await),
                };
                asking::tool(starter, &project, agent, who == Who::RunToken, request).await
            }
            _ => {
                let (verb, path) = route(&self.api, request);
                let is_at_root = self.api["paths"][path][verb].get("servers").is_some();
                asking::http(user, if is_at_root { "" } else { "/api/v1" }, request, &uuid()).await
            }
        }
    }
}
