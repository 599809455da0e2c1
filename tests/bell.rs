use crate::support::*;

#[tokio::test]
async fn an_agents_failed_runs_are_one_item_that_each_member_dismisses_in_all_their_tabs() {
    let app = TestApp::start().await;
    let (ada, bob, vi) = (app.member("Ada").await, app.member("Bob").await, app.member("Vi").await);
    let project = ada.project(&[(&bob, "contributor"), (&vi, "viewer")]).await;
    for (agent, visibility, detail) in [
        ("CI", "project", "No disk"),
        ("CI", "project", "No memory"),
        ("Mine", "private", "Secret"),
    ] {
        let new = json!({ "agentName": agent, "visibility": visibility });
        ada.outside_run(&project, new).await.post("fail", json!({ "detail": detail })).await.ok();
    }
    assert_eq!(each(&ada.bell().await, "prompt"), ["Secret", "No memory"]);
    assert_eq!(vi.bell().await, json!([]));
    let item = bob.bell().await[0].clone();
    assert_eq!(bob.bell().await, json!([item]));
    assert_eq!(json!([item["kind"], item["agentName"], item["count"]]), json!(["failed", "CI", 2]));

    let mut tabs = [ada.watch("inbox").await, ada.watch("inbox").await];
    ada.post(&format!("/notifications/{}/dismiss", text(&item["id"])), json!({})).await.ok();
    for tab in &mut tabs {
        assert_eq!(tab.until("notification.removed").await["id"], item["id"]);
    }
    assert_eq!(each(&ada.bell().await, "prompt"), ["Secret"]);
    assert_eq!(bob.bell().await, json!([item]));
    ada.delete(&format!("/projects/{project}/members/{}", bob.id)).await.ok();
    assert_eq!(bob.bell().await, json!([]));
}

#[tokio::test]
async fn only_an_unattended_failure_rings_and_a_retry_takes_it_away() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let refusal = json!({ "status": 401, "message": "Bad key" });
    app.model().script([refusal.clone(), refusal, says("Done")]).await;
    let mut chat = ada.chat().await;
    chat.say("Hi").await;
    chat.tab.until("turn.ended").await;
    assert_eq!((chat.state().await, ada.bell().await), ("failed".into(), json!([])));

    let project = ada.project(&[]).await;
    let tasks = format!("/projects/{project}/tasks");
    let task = ada.post(&tasks, json!({ "title": "Draft" })).await.ok();
    let mut bell = ada.watch("inbox").await;
    ada.post(&format!("{tasks}/{}/runs", text(&task["id"])), json!({})).await.ok();
    let item = bell.until("notification.added").await;
    assert!(text(&item["prompt"]).contains("Bad key") && item["canRetry"] == true, "{item}");

    let mut thread = ada.watch(&format!("thread:{}", text(&item["sessionId"]))).await;
    ada.post(&format!("/threads/{}/retry", text(&item["sessionId"])), json!({})).await.ok();
    assert_eq!(bell.until("notification.removed").await["id"], item["id"]);
    assert_eq!(thread.until("turn.ended").await["state"], "done");
    let runs = ada.get(&format!("/projects/{project}/runs")).await.ok();
    assert_eq!(each(&runs, "state"), ["completed"]);
}

#[tokio::test]
async fn deleting_a_failed_runs_chat_takes_its_item_away() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let run = ada.outside_run(&ada.personal_project().await, json!({})).await;
    run.post("fail", json!({ "detail": "No disk" })).await.ok();
    ada.delete(&format!("/threads/{}", run.thread())).await.ok();
    assert_eq!(ada.bell().await, json!([]));
}

#[tokio::test]
async fn a_new_task_rings_the_others_until_someone_takes_it_up() {
    let app = TestApp::start().await;
    let (ada, bob) = (app.member("Ada").await, app.member("Bob").await);
    let project = ada.project(&[(&bob, "contributor")]).await;
    let (tasks, mut bell) = (format!("/projects/{project}/tasks"), bob.watch("inbox").await);
    let task = ada.post(&tasks, json!({ "title": "Ship", "subtasks": ["A", "B"] })).await.ok();

    let item = bell.until("notification.added").await;
    let shown = json!([item["kind"], item["prompt"], item["subtaskCount"], item["addedBy"]]);
    assert_eq!(shown, json!(["task", "Ship", 2, "Ada"]));
    assert_eq!(ada.bell().await, json!([]));
    ada.post(&format!("{tasks}/{}/move", text(&task["id"])), json!({ "column": "doing" }))
        .await
        .ok();
    assert_eq!(bell.until("notification.removed").await["id"], item["id"]);
}

#[tokio::test]
async fn a_dismissed_gate_stays_on_flow() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let project = ada.project(&[]).await;
    let gate = ada.outside_run(&project, json!({})).await.ask("Go?").await;
    ada.post(&format!("/notifications/{}/dismiss", text(&gate["requestId"])), json!({})).await.ok();
    assert_eq!(ada.watch("inbox").await.opening["data"]["notifications"], json!([]));
    assert_eq!(ada.watch(&format!("flow:{project}")).await.opening["data"]["gates"], json!([gate]));
}

#[tokio::test]
async fn an_item_stands_for_one_agent_in_one_project_until_none_of_its_runs_is_in_trouble() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let (project, other) = (ada.project(&[]).await, ada.personal_project().await);
    let mut runs = Vec::new();
    for (project, new, detail) in [
        (&project, json!({ "title": "Backup" }), "Unnamed"),
        (&project, json!({ "title": "Import" }), "Also unnamed"),
        (&other, json!({ "agentName": "CI" }), "Elsewhere"),
        (&project, json!({ "agentName": "CI" }), "First"),
        (&project, json!({ "agentName": "CI" }), "Second"),
    ] {
        let run = ada.outside_run(project, new).await;
        run.post("fail", json!({ "detail": detail })).await.ok();
        runs.push(format!("/threads/{}", run.thread()));
    }
    assert_eq!(
        each(&ada.bell().await, "prompt"),
        ["Second", "Elsewhere", "Also unnamed", "Unnamed"]
    );

    let mut bell = ada.watch("inbox").await;
    ada.delete(&runs[4]).await.ok();
    ada.patch(&runs[3], json!({ "title": "Nightly" })).await.ok();
    let item = ada.bell().await[0].clone();
    assert_eq!(
        json!([item["prompt"], item["count"], item["runTitle"]]),
        json!(["First", 1, "Nightly"])
    );
    ada.delete(&runs[3]).await.ok();
    assert_eq!(bell.until("notification.removed").await["id"], item["id"]);
}

#[tokio::test]
async fn retrying_the_latest_failure_leaves_the_earlier_ones_unless_they_were_dismissed() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let tasks = format!("/projects/{}/tasks", ada.project(&[]).await);
    let task = text(&ada.post(&tasks, json!({ "title": "Draft" })).await.ok()["id"]);
    let mut bell = ada.watch("inbox").await;
    let mut fails = async || {
        app.model().script([json!({ "status": 401, "message": "Bad key" })]).await;
        ada.post(&format!("{tasks}/{task}/runs"), json!({})).await.ok();
        bell.until("notification.added").await
    };
    let dismissed = text(&fails().await["id"]);
    ada.post(&format!("/notifications/{dismissed}/dismiss"), json!({})).await.ok();
    let (earlier, latest) = (fails().await, fails().await);
    assert_eq!(latest["count"], 2);

    app.model().script([says("Done")]).await;
    ada.post(&format!("/threads/{}/retry", text(&latest["sessionId"])), json!({})).await.ok();
    let item = bell.until("notification.changed").await;
    assert_eq!(json!([item["runId"], item["count"]]), json!([earlier["runId"], 1]));
    assert_eq!(ada.bell().await, json!([item]));
}

#[tokio::test]
async fn a_tasks_item_follows_its_title_and_its_subtasks() {
    let app = TestApp::start().await;
    let (ada, bob) = (app.member("Ada").await, app.member("Bob").await);
    let tasks = format!("/projects/{}/tasks", ada.project(&[(&bob, "contributor")]).await);
    let task = text(&ada.post(&tasks, json!({ "title": "Ship" })).await.ok()["id"]);
    let mut bell = bob.watch("inbox").await;
    let subtask = ada.post(&tasks, json!({ "title": "Tag", "parentId": task })).await.ok();
    ada.patch(&format!("{tasks}/{task}"), json!({ "title": "Launch" })).await.ok();
    ada.delete(&format!("{tasks}/{}", text(&subtask["id"]))).await.ok();
    for shown in [json!(["Ship", 1]), json!(["Launch", 1]), json!(["Launch", 0])] {
        let item = bell.until("notification.changed").await;
        assert_eq!(json!([item["prompt"], item["subtaskCount"]]), shown);
    }
    assert_eq!(bob.watch("inbox").await.opening["data"]["notifications"], bob.bell().await);
}

#[tokio::test]
async fn only_a_gate_that_awaits_a_member_can_be_dismissed_by_them() {
    let app = TestApp::start().await;
    let (ada, bob, vi) = (app.member("Ada").await, app.member("Bob").await, app.member("Vi").await);
    let project = ada.project(&[(&bob, "contributor"), (&vi, "viewer")]).await;
    let private = ada.outside_run(&project, json!({})).await.ask("Mine?").await;
    let shared = ada.outside_run(&project, json!({ "visibility": "project" })).await;
    let (open, closed) = (shared.ask("Open?").await, shared.ask("Closed?").await);
    ada.decide(&closed, "approve", json!({})).await.ok();
    for (member, gate) in [(&bob, private), (&vi, open), (&ada, closed)] {
        let path = format!("/notifications/{}/dismiss", text(&gate["requestId"]));
        member.post(&path, json!({})).await.refused(404, "not_found");
    }
}
