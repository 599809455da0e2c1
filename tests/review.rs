use crate::support::*;

#[tokio::test]
async fn a_private_runs_writes_to_a_wider_audience_wait_at_one_gate() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let id = ada.document("organisation/plan.md", "We meet on Monday at noon\n").await;
    let create = uses_document(
        json!({ "action": "write", "path": "organisation/new.md", "markdown": "News\n" }),
    );
    let step = json!({ "calls": [edits(&id, "Monday", "Friday")["calls"][0], create["calls"][0]] });
    app.model().script([step, says("Done")]).await;
    let mut chat = ada.chat().await;
    chat.say("Update").await;

    let gate = chat.gate().await;
    assert_eq!(each(&gate["changes"], "path"), ["organisation/new.md", "organisation/plan.md"]);
    assert_eq!(each(&gate["changes"][1]["diff"][0]["spans"], "text")[1..3], ["Monday", "Friday"]);
    assert_eq!(ada.markdown(&id).await, "We meet on Monday at noon\n");

    ada.open(&id).await.types(0, " in Oslo").await;
    ada.decide(&gate, "approve", json!({})).await.ok();
    chat.finishes().await;
    assert_eq!(ada.markdown(&id).await, "We meet on Friday at noon in Oslo\n");
    assert_eq!(each(&ada.get("/documents?prefix=organisation/").await.ok(), "id").len(), 2);
}

#[tokio::test]
async fn agents_must_ask_until_a_person_allows_it_for_the_chat() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let id = ada.document("user/plan.md", "Count 0\n").await;
    ada.patch(&format!("/documents/{id}"), json!({ "agentsMustAsk": true })).await.ok();
    let steps = [
        edits(&id, "0", "9"),
        edits(&id, "0", "1"),
        edits(&id, "1", "2"),
        edits(&id, "2", "3"),
        says("Done"),
    ];
    app.model().script(steps).await;
    let mut chat = ada.chat().await;
    chat.say("Count").await;

    ada.decide(&chat.gate().await, "reject", json!({ "text": "One at a time" })).await.ok();
    assert_eq!(
        app.model().was_told(2).await,
        "Error: Nothing was written. Ada declined. One at a time"
    );
    ada.decide(&chat.gate().await, "approve", json!({})).await.ok();
    ada.decide(&chat.gate().await, "approve", json!({ "remember": "chat" })).await.ok();
    chat.finishes().await;
    assert_eq!(ada.markdown(&id).await, "Count 3\n");

    app.model().script([edits(&id, "3", "4")]).await;
    let mut another = ada.chat().await;
    another.say("Count").await;
    assert_eq!(another.gate().await["state"], "pending");
}

#[tokio::test]
async fn always_covers_one_agent_in_one_folder_for_one_member_until_it_is_revoked() {
    let app = TestApp::with_model().await;
    let (ada, bob) = (app.member("Ada").await, app.member("Bob").await);
    let scout = ada.agent("").await.publish(json!({})).await;
    let held = async |agent: &Agent, path: &str| {
        app.model().script([writes(path, "x")]).await;
        let mut chat = agent.chat().await;
        chat.say("Write").await;
        (chat.gate().await, chat)
    };
    let (gate, mut chat) = held(&scout, "organisation/briefs/1").await;
    app.model().script([says("Done")]).await;
    ada.decide(&gate, "approve", json!({ "remember": "always" })).await.ok();
    chat.finishes().await;

    succeeded(&scout.chat().await.has_model(&app, writes("organisation/Briefs/2", "x")).await);
    held(&scout, "organisation/other/3").await;
    held(&scout.for_member(&bob), "organisation/briefs/3").await;
    held(&ada.agent("").await, "organisation/briefs/3").await;

    let approvals = scout.get("/approvals").await;
    assert_eq!(each(&approvals, "folder"), ["organisation/briefs/"]);
    assert_eq!(scout.for_member(&bob).get("/approvals").await["items"], json!([]));
    let route = scout.route(&format!("/approvals/{}", each(&approvals, "id")[0]));
    bob.delete(&route).await.refused(404, "not_found");
    ada.delete(&route).await.ok();
    app.model().script([writes("organisation/briefs/1", "y")]).await;
    chat.say("Again").await;
    chat.gate().await;
}

#[tokio::test]
async fn always_does_not_override_a_documents_own_agents_must_ask() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let (scout, id) = (ada.agent("").await, ada.document("user/plan.md", "Count 0\n").await);
    ada.patch(&format!("/documents/{id}"), json!({ "agentsMustAsk": true })).await.ok();
    app.model()
        .script([edits(&id, "0", "1"), edits(&id, "1", "2"), says("Done"), edits(&id, "2", "3")])
        .await;
    let (mut first, mut second) = (scout.chat().await, scout.chat().await);
    first.say("Count").await;
    ada.decide(&first.gate().await, "approve", json!({ "remember": "always" })).await.ok();
    first.finishes().await;
    second.say("Count").await;
    second.gate().await;
    assert_eq!(ada.markdown(&id).await, "Count 2\n");
}

#[tokio::test]
async fn approval_merges_the_change_that_was_shown_into_the_document_that_was_shown() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let id = ada.document("organisation/plan.md", "We meet on Monday at noon\n").await;
    let edit = |find, replace| {
        let arguments = json!({ "action": "edit", "path": "organisation/plan.md", "find": find, "replace": replace });
        json!({ "name": "document", "arguments": arguments })
    };
    let step =
        [edit("We meet on Monday", "We meet on Friday"), edit("Friday at noon", "Friday at one")];
    app.model().script([json!({ "calls": step }), says("Done")]).await;
    let mut chat = ada.chat().await;
    chat.say("Update").await;
    let gate = chat.gate().await;

    ada.edit(&id, "We", "They").await.ok();
    ada.patch(&format!("/documents/{id}"), json!({ "path": "organisation/old.md" })).await.ok();
    let usurper = ada.document("organisation/plan.md", "We meet on Monday at noon\n").await;
    ada.decide(&gate, "approve", json!({})).await.ok();
    chat.finishes().await;
    assert_eq!(ada.markdown(&id).await, "They meet on Friday at one\n");
    assert_eq!(ada.markdown(&usurper).await, "We meet on Monday at noon\n");
    assert_eq!(each(&chat.messages().await[1]["tools"], "state"), ["done", "done"]);
}

#[tokio::test]
async fn approval_does_not_bring_back_a_document_that_was_taken_private() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let id = ada.document("organisation/plan.md", "A secret\n").await;
    let read = uses_document(json!({ "action": "read", "id": id }));
    let write =
        json!({ "action": "write", "path": "organisation/plan.md", "markdown": "A big secret\n" });
    app.model().script([read, uses_document(write), says("Oh")]).await;
    let mut chat = ada.chat().await;
    chat.say("Update").await;
    let gate = chat.gate().await;

    ada.patch(&format!("/documents/{id}"), json!({ "path": "user/plan.md" })).await.ok();
    ada.decide(&gate, "approve", json!({})).await.ok();
    assert!(app.model().was_told(3).await.contains("no such document"));
    assert_eq!(ada.get("/documents?prefix=organisation/").await.ok()["items"], json!([]));
}
