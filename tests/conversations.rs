use crate::support::*;

fn path_of(conversation: &Value) -> String {
    format!("{CONVERSATIONS}/{}", text(&conversation["conversationId"]))
}

#[tokio::test]
async fn a_draft_that_is_sent_twice_is_one_run_and_one_conversation() {
    let mut app = TestApp::start().await;
    let (ada, bob) = (app.member("Ada").await, app.member("Bob").await);
    let runs = format!("/projects/{}/runs", ada.personal_project().await);
    let send = || ada.post_once(&runs, "draft", json!({ "firstMessage": "Plan the week\nPlease" }));
    let (first, second) = tokio::join!(send(), send());
    let (run, repeat) = (first.ok(), second.ok());
    let (first, second) = tokio::join!(ada.bookmark(&run), ada.bookmark(&repeat));
    let bound = first.ok();
    assert_eq!(bound, second.ok());
    assert_eq!(
        json!([bound["access"], bound["title"], bound["state"], bound["started"]]),
        json!(["available", "Plan the week", "idle", false])
    );

    app.crash_and_restart().await;
    assert_eq!(ada.get(CONVERSATIONS).await.ok()["items"], json!([bound]));
    assert_eq!(ada.get(&path_of(&bound)).await.ok(), bound);
    assert_eq!(ada.get("/chief-of-staff/drafts/draft").await.ok()["runId"], run["runId"]);
    bob.get("/chief-of-staff/drafts/draft").await.refused(404, "not_found");
}

#[tokio::test]
async fn only_a_runs_creator_binds_it_and_nobody_else_sees_the_entry() {
    let app = TestApp::start().await;
    let (ada, bob) = (app.member("Ada").await, app.admin("Bob").await);
    let project = ada.project(&[(&bob, "owner")]).await;
    let shared = ada.outside_run(&project, json!({ "visibility": "project" })).await;
    let private = ada.outside_run(&project, json!({})).await;

    bob.bookmark(&shared.run).await.refused(403, "forbidden");
    bob.bookmark(&private.run).await.refused(404, "not_found");
    shared.program.bookmark(&shared.run).await.refused(403, "forbidden");
    let elsewhere =
        json!({ "projectId": ada.personal_project().await, "runId": shared.run["runId"] });
    ada.bookmark(&elsewhere).await.refused(404, "not_found");

    let bound = ada.bookmark(&shared.run).await.ok();
    bob.bookmark(&shared.run).await.refused(403, "forbidden");
    assert_eq!(bob.get(CONVERSATIONS).await.ok()["items"], json!([]));
    bob.get(&path_of(&bound)).await.refused(404, "not_found");
}

#[tokio::test]
async fn conversations_list_newest_first_and_follow_their_runs() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let project = ada.personal_project().await;
    let older = ada.outside_run(&project, json!({ "title": "Older" })).await;
    let newer = ada.outside_run(&project, json!({ "title": "Newer" })).await;
    ada.bookmark(&older.run).await.ok();
    let mut inbox = ada.watch("inbox").await;
    ada.bookmark(&newer.run).await.ok();
    assert_eq!(inbox.until("conversation.changed").await["title"], "Newer");

    older.ask("Deploy?").await;
    let changed = inbox.until("conversation.changed").await;
    assert_eq!(json!([changed["state"], changed["needsInputCount"]]), json!(["blocked", 1]));
    let first = ada.get(&format!("{CONVERSATIONS}?pageSize=1")).await.ok();
    let rest =
        ada.get(&format!("{CONVERSATIONS}?cursor={}", text(&first["nextCursor"]))).await.ok();
    assert_eq!([each(&first, "title"), each(&rest, "title")], [["Newer"], ["Older"]]);

    ada.delete(&format!("/threads/{}", newer.thread())).await.ok();
    while inbox.until("conversation.changed").await["removed"] == false {}
    assert_eq!(each(&ada.get(CONVERSATIONS).await.ok(), "title"), ["Older"]);
    ada.bookmark(&newer.run).await.refused(404, "not_found");
}

#[tokio::test]
async fn a_conversation_in_a_lost_project_is_only_its_id_and_time() {
    let app = TestApp::start().await;
    let (ada, bob) = (app.member("Ada").await, app.member("Bob").await);
    let project = ada.project(&[(&bob, "contributor")]).await;
    let membership = format!("/projects/{project}/members/{}", bob.id);
    let run = bob.outside_run(&project, json!({ "visibility": "project" })).await;
    let bound = bob.bookmark(&run.run).await.ok();
    let mut inbox = bob.watch("inbox").await;

    ada.delete(&membership).await.ok();
    let (id, created) = (&bound["conversationId"], &bound["createdAt"]);
    let mut lost = json!({ "conversationId": id, "createdAt": created, "access": "unavailable" });
    assert_eq!(bob.get(CONVERSATIONS).await.ok()["items"], json!([lost]));
    assert_eq!(bob.get(&path_of(&bound)).await.ok(), lost);
    lost["removed"] = json!(false);
    assert_eq!(inbox.until("conversation.changed").await, lost);

    // He hears nothing of the run until he is back.
    ada.post(&format!("{}/cancel", run.path), json!({})).await.ok();
    ada.put(&membership, json!({ "role": "viewer" })).await.ok();
    let back = inbox.until("conversation.changed").await;
    assert_eq!(json!([back["access"], back["state"]]), json!(["available", "cancelled"]));
}
