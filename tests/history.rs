use crate::support::*;

#[tokio::test]
async fn interleaved_edits_keep_their_true_authors() {
    let app = TestApp::with_model().await;
    let (ada, bob) = (app.member("Ada").await, app.member("Bob").await);
    let project = ada.project(&[(&bob, "contributor")]).await;
    let id = ada.document(&format!("project/{project}/plan.md"), "A\n\nB\n").await;
    let (mut hers, mut his) = (ada.open(&id).await, bob.open(&id).await);

    hers.types(0, " one").await;
    his.types(1, " uno").await;
    hers.types(0, " two").await;
    app.model()
        .script([
            uses_document(json!({ "action": "append", "id": id, "markdown": "C" })),
            says("Done"),
        ])
        .await;
    let mut chat =
        ada.run_in(&project, json!({ "firstMessage": "Add", "visibility": "project" })).await;
    chat.finishes().await;
    his.types(1, " dos").await;

    let history = ada.history(&id).await;
    assert_eq!(each(&history, "kind"), ["typed", "written", "typed", "created"]);
    assert_eq!(each(&history[0]["contributions"], "author/name"), ["Bob"]);
    let agent = &history[1]["contributions"][0]["author"];
    assert_eq!(agent["agentName"], "Coordinator");
    assert!(chat.run.ends_with(&text(&agent["runId"])));
    assert_eq!(each(&history[2]["contributions"], "author/name"), ["Ada", "Bob"]);
    assert_eq!(each(&history[2]["contributions"], "typed"), [" one two", " uno"]);
}

#[tokio::test]
async fn a_sitting_of_typing_is_one_revision_that_can_be_restored() {
    let mut app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let id = ada.document("user/plan.md", "We meet on Monday\n").await;
    let mut editor = ada.open(&id).await;
    editor.types(0, " at").await;
    ada.read(&id).await;
    editor.types(0, " noon").await;
    app.crash_and_restart().await;
    ada.edit(&id, "Monday", "Friday").await.ok();

    let history = ada.history(&id).await;
    assert_eq!(each(&history, "kind"), ["written", "typed", "created"]);
    let typing = format!("/documents/{id}/history/{}", text(&history[1]["id"]));
    let diff = ada.get(&typing).await.ok()["diff"].clone();
    assert_eq!(diff[0]["spans"][1], json!({ "kind": "added", "text": " at noon" }));

    ada.post(&format!("{typing}/restore"), json!({})).await.ok();
    assert_eq!(ada.markdown(&id).await, "We meet on Monday at noon\n");
    assert_eq!(each(&ada.history(&id).await, "kind")[..2], ["restored", "written"]);
}

#[tokio::test]
async fn undoing_an_agents_turn_keeps_what_people_wrote_since() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let id =
        ada.document("user/plan.md", "We meet on Monday at noon\n\nBring tea and cake\n").await;
    let edit = |find, replace| {
        uses_document(json!({ "action": "edit", "id": id, "find": find, "replace": replace }))
    };
    app.model().script([edit("Monday", "Friday"), edit("tea", "coffee"), says("Done")]).await;
    ada.chat().await.ask("Change it").await;
    let last = text(&ada.history(&id).await[0]["id"]);
    ada.open(&id).await.types(0, " in Oslo").await;

    let undo = format!("/documents/{id}/history/{last}/undo");
    ada.post(&undo, json!({})).await.ok();
    ada.post(&undo, json!({})).await.refused(400, "invalid_request");
    assert_eq!(
        ada.markdown(&id).await,
        "We meet on Monday at noon in Oslo\n\nBring tea and cake\n"
    );
}

#[tokio::test]
async fn typing_that_arrives_in_a_deleted_block_is_recovered() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let id = ada.document("user/plan.md", "Keep this\n\nDrop that\n").await;
    let editor = ada.open(&id).await;
    editor.type_offline(1, " and my thought");
    ada.edit(&id, "\nDrop that\n", "").await.ok();

    let mut editor = editor.reconnect(&ada).await;
    assert_eq!(
        editor.notice().await,
        json!({ "crewroom": "recovered", "text": " and my thought" })
    );
    let history = ada.history(&id).await;
    assert_eq!(each(&history, "kind"), ["recovered", "written", "created"]);
    let kept = ada.get(&format!("/documents/{id}/history/{}", text(&history[0]["id"]))).await.ok();
    assert_eq!(kept["markdown"], " and my thought");
}

#[tokio::test]
async fn it_is_recovered_from_a_reconnect_that_lists_many_old_deletions() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let id = ada.document("user/plan.md", "a one b two c three d four e\n\nDrop that\n").await;
    for word in ["one ", "two ", "three ", "four "] {
        ada.edit(&id, word, "").await.ok();
    }
    let editor = ada.open(&id).await;
    editor.type_offline(1, " and my thought");
    ada.edit(&id, "\nDrop that\n", "").await.ok();

    let mut editor = editor.reconnect(&ada).await;
    assert_eq!(editor.notice().await["text"], " and my thought");
    assert_eq!(ada.history(&id).await[0]["kind"], "recovered");
}

#[tokio::test]
async fn old_versions_are_thinned_but_not_one_that_a_thread_last_read() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let id = ada.document("user/plan.md", "Count 0\n\nTail\n").await;
    let forgotten = text(&ada.edit(&id, "0", "1").await.ok()["version"]);
    ada.edit(&id, "1", "2").await.ok();
    let mut chat = ada.chat().await;
    app.model().script([uses_document(json!({ "action": "read", "id": id })), says("Read")]).await;
    chat.ask("Read it").await;
    ada.edit(&id, "2", "3").await.ok();
    ada.edit(&id, "3", "4").await.ok();
    ada.edit(&id, "4", "5").await.ok();

    app.sql("UPDATE revisions SET created_at = 0; UPDATE document_texts SET lent_at = 0");
    ada.edit(&id, "5", "6").await.ok();
    assert_eq!(each(&ada.history(&id).await, "kind"), ["written", "written", "created"]);
    ada.write(&id, &forgotten, "Anything\n").await.refused(409, "unknown_base");

    let write = json!({ "action": "write", "id": id, "markdown": "Count 2\n\nNew tail\n" });
    app.model().script([uses_document(write), says("Done")]).await;
    chat.ask("Write it").await;
    assert_eq!(ada.markdown(&id).await, "Count 6\n\nNew tail\n");
}
