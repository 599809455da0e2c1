use crate::support::*;

#[tokio::test]
async fn roles_decide_who_reads_and_who_writes() {
    let app = TestApp::start().await;
    let (ada, bob, vi) = (app.member("Ada").await, app.member("Bob").await, app.member("Vi").await);
    let outsider = app.admin("Root").await;
    let project = ada.project(&[(&bob, "contributor"), (&vi, "viewer")]).await;
    let plan = ada.document(&format!("project/{project}/plan.md"), "Ship it\n").await;

    bob.edit(&plan, "it", "it soon").await.ok();
    assert_eq!(vi.markdown(&plan).await, "Ship it soon\n");
    vi.edit(&plan, "soon", "never").await.refused(403, "forbidden");
    vi.delete(&format!("/documents/{plan}")).await.refused(403, "forbidden");
    assert_eq!(vi.socket(&format!("/sync/project/{project}/new.md")).await.err(), Some(404));
    for path in ["", "/markdown", "/history"] {
        outsider.get(&format!("/documents/{plan}{path}")).await.refused(404, "not_found");
    }
    assert_eq!(outsider.socket(&format!("/sync/{plan}")).await.err(), Some(404));
    assert_eq!(outsider.watch(&format!("flow:{project}")).await.opening["type"], "denied");

    let promote = format!("/projects/{project}/members/{}", bob.id);
    bob.put(&promote, json!({ "role": "owner" })).await.refused(403, "forbidden");
    ada.delete(&format!("/projects/{project}/members/{}", ada.id)).await.refused(409, "last_owner");
}

#[tokio::test]
async fn user_paths_and_personal_projects_are_each_members_own() {
    let app = TestApp::start().await;
    let (ada, bob) = (app.member("Ada").await, app.admin("Bob").await);
    let diary = ada.document("user/diary.md", "A secret\n").await;
    let other = bob.document("user/diary.md", "Bob's\n").await;

    assert_eq!(each(&bob.get("/documents").await.ok(), "id"), [other]);
    assert_eq!(bob.get("/search?q=secret").await.ok()["items"], json!([]));
    bob.get(&format!("/documents/{diary}")).await.refused(404, "not_found");
    let personal = text(&ada.get("/me").await.ok()["personalProjectId"]);
    let share = format!("/projects/{personal}/members/{}", bob.id);
    ada.put(&share, json!({ "role": "viewer" })).await.refused(403, "forbidden");
}

#[tokio::test]
async fn a_viewer_sees_typing_and_cannot_add_any() {
    let app = TestApp::start().await;
    let (ada, vi) = (app.member("Ada").await, app.member("Vi").await);
    let project = ada.project(&[(&vi, "viewer")]).await;
    let plan = ada.document(&format!("project/{project}/plan.md"), "Ship\n").await;

    let mut viewer = vi.open(&plan).await;
    assert_eq!(viewer.scope, "readonly");
    viewer.keystroke(0, " never").await;
    assert_eq!(viewer.notice().await, "not saved");
    ada.open(&plan).await.types(0, " today").await;
    viewer.sees(" today").await;
    assert_eq!(ada.markdown(&plan).await, "Ship today\n");
}

#[tokio::test]
async fn losing_a_role_reaches_open_sockets() {
    let app = TestApp::start().await;
    let (ada, bob) = (app.member("Ada").await, app.member("Bob").await);
    let project = ada.project(&[(&bob, "contributor")]).await;
    let (topic, membership) =
        (format!("flow:{project}"), format!("/projects/{project}/members/{}", bob.id));
    let plan = ada.document(&format!("project/{project}/plan.md"), "Ship\n").await;
    let (mut editor, mut flow) = (bob.open(&plan).await, bob.watch(&topic).await);
    let cursor = flow.cursor.clone();

    ada.put(&membership, json!({ "role": "viewer" })).await.ok();
    assert_eq!(editor.socket.closed().await, 4403);

    let mut viewer = bob.open(&plan).await;
    ada.delete(&membership).await.ok();
    assert_eq!(viewer.socket.closed().await, 4403);
    assert_eq!(flow.next().await["type"], "denied");
    assert_eq!(bob.resume(&topic, &cursor).await.opening["type"], "denied");
}

#[tokio::test]
async fn an_organisation_agent_is_edited_by_its_publisher_and_admins() {
    let app = TestApp::start().await;
    let (ada, bob, root) =
        (app.member("Ada").await, app.member("Bob").await, app.admin("Root").await);
    let agent = ada.document("organisation/playbooks/sales/subagents/coach.md", "Be kind\n").await;
    let handbook = ada.document("organisation/handbook.md", "Be kind\n").await;

    bob.edit(&handbook, "kind", "brief").await.ok();
    bob.edit(&agent, "kind", "rude").await.refused(403, "forbidden");
    root.edit(&agent, "kind", "brief").await.ok();
}

#[tokio::test]
async fn a_private_run_shows_on_no_list_or_topic_of_anyone_else() {
    let app = TestApp::with_model().await;
    let (ada, bob) = (app.member("Ada").await, app.member("Bob").await);
    let project = ada.project(&[(&bob, "owner")]).await;
    let topic = format!("flow:{project}");
    let (mut flow, mut bell) = (bob.watch(&topic).await, bob.watch("inbox").await);
    let before = flow.cursor.clone();
    let asks = |summary| calls("request_approval", json!({ "summary": summary }));

    app.model().script([asks("Private?"), asks("Shared?")]).await;
    let mut private = ada.run_in(&project, json!({ "firstMessage": "Secret" })).await;
    let gate = private.gate().await;
    ada.run_in(&project, json!({ "firstMessage": "Open", "visibility": "project" }))
        .await
        .gate()
        .await;

    assert_eq!(flow.next().await["data"]["title"], "Open");
    assert_eq!(bob.resume(&topic, &before).await.next().await["data"]["title"], "Open");
    assert_eq!(bell.until("notification.added").await["prompt"], "Shared?");
    let snapshot = bob.watch(&topic).await.opening;
    assert_eq!(each(&snapshot["data"]["gates"], "prompt"), ["Shared?"]);
    assert_eq!(each(&bob.get(&format!("/projects/{project}/runs")).await.ok(), "title"), ["Open"]);
    assert_eq!(bob.watch(&format!("thread:{}", private.thread)).await.opening["type"], "denied");
    bob.get(&private.run).await.refused(404, "not_found");
    bob.post(&format!("/threads/{}/messages", private.thread), json!({ "text": "Hi" }))
        .await
        .refused(404, "not_found");
    bob.decide(&gate, "approve", json!({})).await.refused(404, "not_found");
}

#[tokio::test]
async fn a_shared_run_reads_only_what_its_whole_project_may() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let (project, other) = (ada.project(&[]).await, ada.project(&[]).await);
    let diary = ada.document("user/diary.md", "A secret\n").await;
    ada.document(&format!("project/{other}/plan.md"), "Another secret\n").await;

    let read = uses_document(json!({ "action": "read", "id": diary }));
    let search = uses_document(json!({ "action": "search", "query": "secret" }));
    app.model().script([read, search, says("Nothing")]).await;
    ada.run_in(&project, json!({ "firstMessage": "Look", "visibility": "project" }))
        .await
        .finishes()
        .await;
    assert!(app.model().was_told(2).await.contains("no such document"));
    assert_eq!(app.model().was_told(3).await, "No documents.");
}

#[tokio::test]
async fn an_organisation_document_is_purged_only_by_its_creator_or_an_admin() {
    let app = TestApp::start().await;
    let (ada, bob) = (app.member("Ada").await, app.member("Bob").await);
    let id = ada.document("organisation/handbook.md", "Be kind\n").await;
    bob.delete(&format!("/documents/{id}")).await.ok();
    bob.delete(&format!("/trash/{id}")).await.refused(403, "forbidden");
    ada.delete(&format!("/trash/{id}")).await.ok();
}

#[tokio::test]
async fn an_agent_that_is_taken_private_ends_others_subscriptions() {
    let app = TestApp::start().await;
    let (ada, bob) = (app.member("Ada").await, app.member("Bob").await);
    let id = ada.document("organisation/playbooks/sales/subagents/coach.md", "Be kind\n").await;
    let document = format!("/documents/{id}");
    let mut tab =
        bob.watch(&format!("agent:{}", text(&bob.get(&document).await.ok()["agentId"]))).await;
    ada.patch(&document, json!({ "path": "user/playbooks/sales/subagents/coach.md" })).await.ok();
    tab.until("denied").await;
}

#[tokio::test]
async fn an_agents_topic_says_nothing_of_a_private_run_in_a_lost_project() {
    let mut app = TestApp::with_model_and(&MOVABLE_CLOCK).await;
    let (ada, bob) = (app.member("Ada").await, app.member("Bob").await);
    let (lost, own) = (ada.project(&[(&bob, "contributor")]).await, bob.personal_project().await);
    let scout = bob.agent("").await;
    app.model().script([says("One"), says("Two")]).await;
    for project in [&lost, &own] {
        let new = json!({ "firstMessage": "Hi", "agentId": scout.id });
        bob.run_in(project, new).await.finishes().await;
    }
    ada.delete(&format!("/projects/{lost}/members/{}", bob.id)).await.ok();

    // Both idle runs complete, the older one first.
    let mut tab = bob.watch(&format!("agent:{}", scout.id)).await;
    app.pass(4 * 24 * 60 * 60).await;
    assert_eq!(tab.until("run.changed").await["projectId"], own);
}
