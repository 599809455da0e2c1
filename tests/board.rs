use crate::support::*;

struct Board {
    user: User,
    project: String,
    path: String,
}

impl Board {
    fn of(user: &User, project: &str) -> Self {
        Self {
            user: user.clone(),
            project: project.into(),
            path: format!("/projects/{project}/tasks"),
        }
    }

    async fn add(&self, task: Value) -> String {
        text(&self.user.post(&self.path, task).await.ok()["id"])
    }

    async fn post(&self, task: &str, what: &str, body: Value) -> Reply {
        self.user.post(&format!("{}/{task}/{what}", self.path), body).await
    }

    async fn watch(&self) -> Tab {
        self.user.watch(&format!("board:{}", self.project)).await
    }

    /// The titles, in order, of the tasks that have this value in this field.
    async fn titles(&self, field: &str, value: &str) -> Vec<String> {
        let mut tasks = self.watch().await.opening["data"]["tasks"].as_array().unwrap().clone();
        tasks.retain(|it| it[field] == value && (field == "parentId" || it["parentId"].is_null()));
        tasks.sort_by_key(|it| it["position"].as_i64());
        each(&json!(tasks), "title")
    }
}

fn creates(project: &str) -> Value {
    let task = json!({ "title": "Ship", "notes": "By Friday", "subtasks": ["Test", "Tag"] });
    calls("create_tasks", json!({ "tasks": [task], "project": project }))
}

#[tokio::test]
async fn tasks_keep_the_order_that_they_are_dragged_into() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let board = Board::of(&ada, &ada.project(&[]).await);
    let mut ids = Vec::new();
    for title in ["A", "B", "C"] {
        ids.push(board.add(json!({ "title": title })).await);
    }
    // Each of these halves the same gap, until the column has to be spaced out again.
    for round in 0..45 {
        let (task, before, order) = [(2, 1, ["A", "C", "B"]), (1, 2, ["A", "B", "C"])][round % 2];
        board.post(&ids[task], "move", json!({ "before": ids[before] })).await.ok();
        assert_eq!(board.titles("column", "todo").await, order);
    }
    board.post(&ids[0], "move", json!({ "column": "done" })).await.ok();
    board.post(&ids[1], "move", json!({ "column": "done", "before": ids[0] })).await.ok();
    assert_eq!(board.titles("column", "done").await, ["B", "A"]);
    board.post(&ids[2], "move", json!({ "before": ids[0] })).await.refused(409, "board_changed");
}

#[tokio::test]
async fn subtasks_are_ticked_in_place_and_go_with_their_task() {
    let app = TestApp::with_flags(&["--max-board-tasks", "4"]).await;
    let ada = app.member("Ada").await;
    let board = Board::of(&ada, &ada.project(&[]).await);
    let ship = board.add(json!({ "title": "Ship" })).await;
    let first = board.add(json!({ "title": "Test", "parentId": ship })).await;
    board.add(json!({ "title": "Tag", "parentId": ship })).await;
    board.post(&first, "move", json!({ "column": "done" })).await.ok();
    ada.patch(&format!("{}/{first}", board.path), json!({ "title": "Test all" })).await.ok();
    assert_eq!(board.titles("parentId", &ship).await, ["Test all", "Tag"]);

    let add = async |task| ada.post(&board.path, task).await;
    add(json!({ "title": "Deep", "parentId": first })).await.refused(400, "invalid_request");
    add(json!({ "title": "Two\nlines" })).await.refused(400, "invalid_request");
    add(json!({ "title": "More", "subtasks": ["Too many"] })).await.refused(409, "limit_reached");
    ada.delete(&format!("{}/{ship}", board.path)).await.ok();
    assert_eq!(ada.get(&board.path).await.ok()["items"], json!([]));
}

#[tokio::test]
async fn viewers_watch_the_board_and_strangers_cannot_reach_it() {
    let app = TestApp::start().await;
    let (ada, vi, eve) = (app.member("Ada").await, app.member("Vi").await, app.member("Eve").await);
    let project = ada.project(&[(&vi, "viewer")]).await;
    let (viewed, own) = (Board::of(&vi, &project), Board::of(&eve, &eve.personal_project().await));
    let mut tab = viewed.watch().await;
    let task = Board::of(&ada, &project).add(json!({ "title": "Ship" })).await;
    assert_eq!(tab.until("task.changed").await["task"]["id"], task);

    assert_eq!(Board::of(&eve, &project).watch().await.opening["type"], "denied");
    for what in ["move", "runs"] {
        viewed.post(&task, what, json!({})).await.refused(403, "forbidden");
        own.post(&task, what, json!({})).await.refused(404, "not_found");
    }
    eve.post(&own.path, json!({ "title": "In", "parentId": task })).await.refused(404, "not_found");
    let attach = format!("/threads/{}/context/task/{task}", eve.chat().await.thread);
    eve.put(&attach, json!({})).await.refused(404, "not_found");
}

#[tokio::test]
async fn a_private_run_adds_to_a_shared_board_only_with_a_persons_say() {
    let mut app = TestApp::with_model().await;
    let (ada, bob) = (app.member("Ada").await, app.member("Bob").await);
    let board = Board::of(&bob, &ada.project(&[(&bob, "contributor")]).await);
    let mut chat = ada.chat().await;
    app.model().script([creates("launch"), creates("launch"), says("Added")]).await;
    chat.say("Plan").await;
    ada.decide(&chat.gate().await, "reject", json!({})).await.ok();
    let gate = chat.gate().await;
    assert!(gate["changes"].to_string().contains("By Friday"), "{gate}");
    assert_eq!((board.titles("column", "todo").await.len(), bob.bell().await), (0, json!([])));

    app.crash_and_restart().await;
    chat.reconnect().await;
    ada.decide(&gate, "approve", json!({ "remember": "chat" })).await.ok();
    chat.finishes().await;
    assert_eq!(board.titles("column", "todo").await, ["Ship"]);
    let item = &bob.bell().await[0];
    assert_eq!(json!([item["addedBy"], item["subtaskCount"]]), json!(["Coordinator", 2]));
    succeeded(&chat.has_model(&app, creates(&board.project)).await);
}

#[tokio::test]
async fn a_run_adds_to_a_board_of_its_own_audience_at_once_and_within_its_grant() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let (project, personal) = (ada.project(&[]).await, ada.personal_project().await);
    app.model().script([says("Hello")]).await;
    let mut shared =
        ada.run_in(&project, json!({ "firstMessage": "Hi", "visibility": "project" })).await;
    shared.finishes().await;
    succeeded(&shared.has_model(&app, creates("")).await);
    failed_with(&shared.has_model(&app, creates(&personal)).await, "no such project");

    let agent = ada.agent(&format!("boards: [{personal}]\n")).await;
    let mut chat = agent.chat().await;
    failed_with(&chat.has_model(&app, creates("")).await, "grants");
    agent.save(json!({ "boards": [{ "target": personal, "access": "write" }] })).await.ok();
    succeeded(&chat.has_model(&app, creates("")).await);
    failed_with(&chat.has_model(&app, creates(&project)).await, "grants");
}

#[tokio::test]
async fn an_attached_task_is_read_as_it_is_now() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let board = Board::of(&ada, &ada.project(&[]).await);
    let task = board.add(json!({ "title": "Ship", "subtasks": ["Tag it"] })).await;
    let mut chat = ada.chat().await;
    let attached =
        ada.put(&format!("/threads/{}/context/task/{task}", chat.thread), json!({})).await;
    assert_eq!(each(&attached.ok()["context"], "label"), ["Ship"]);
    ada.patch(&format!("{}/{task}", board.path), json!({ "notes": "By Friday" })).await.ok();

    app.model().script([says("Seen")]).await;
    chat.ask("What is left?").await;
    let request = app.model().request(1).await.to_string();
    assert!(request.contains("By Friday") && request.contains("Tag it"), "{request}");
}

#[tokio::test]
async fn a_task_handed_to_an_agent_runs_once_and_comes_up_for_review() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let board = Board::of(&ada, &ada.project(&[]).await);
    let task = board.add(json!({ "title": "Ship", "subtasks": ["Tag it"] })).await;
    let (path, mut tab) = (format!("{}/{task}/runs", board.path), board.watch().await);
    let handover = json!({ "visibility": "project", "note": "Be brief." });
    let run = ada.post_once(&path, "key", handover.clone()).await.ok();
    assert_eq!(ada.post_once(&path, "key", handover).await.ok(), run);
    let taken = tab.until("task.changed").await["task"].clone();
    assert_eq!((&taken["column"], &taken["runId"]), (&json!("doing"), &run["runId"]));
    let told = app.model().was_told(1).await;
    let (context, said) = told.split_once("</working_context>\n\n").unwrap();
    assert!(context.contains("- Ship\n  - Tag it"), "{context}");
    assert_eq!(said, "Do the attached task from the Board.\n\nBe brief.");

    app.model().script([says("Shipped")]).await;
    assert_eq!(tab.until("task.changed").await["task"]["column"], "review");
    board.post(&task, "runs", json!({})).await.ok();
    let kept = tab.until("task.changed").await["task"]["runId"].clone();
    assert_eq!(kept, run["runId"], "a private run neither takes the link nor removes it");
}

#[tokio::test]
async fn a_task_goes_only_to_an_enabled_agent_which_needs_no_chat_and_no_grant_to_read_it() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let board = Board::of(&ada, &ada.project(&[]).await);
    let task = board.add(json!({ "title": "Ship", "notes": "By Friday" })).await;
    let scout = ada.agent("enabled: false\nboards: []\n").await;
    let hand = async || board.post(&task, "runs", json!({ "agentId": scout.id })).await;
    hand().await.refused(403, "forbidden");

    scout.save(json!({ "enabled": true, "chatEnabled": false })).await.ok();
    let mut bell = ada.watch("inbox").await;
    hand().await.ok();
    assert!(app.model().request(1).await.to_string().contains("By Friday"));
    scout.save(json!({ "enabled": false })).await.ok();
    app.model().script([reads("user/plan")]).await;
    assert!(text(&bell.until("notification.added").await["prompt"]).contains("`enabled: false`"));
}
