use crate::support::*;

fn reads(id: &str) -> Value {
    uses_document(json!({ "action": "read", "id": id }))
}

fn writes(id: &str, markdown: &str) -> Value {
    uses_document(json!({ "action": "write", "id": id, "markdown": markdown }))
}

#[tokio::test]
async fn an_agent_must_read_a_document_before_it_replaces_it() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let id = ada.document("user/plan.md", "Mine\n").await;
    let blind = json!({ "calls": [reads(&id)["calls"][0], writes(&id, "Theirs\n")["calls"][0]] });
    app.model().script([blind, says("Oh")]).await;
    ada.chat().await.ask("Rewrite").await;
    assert!(app.model().was_told(2).await.contains("Read this document before"));
    assert_eq!(ada.markdown(&id).await, "Mine\n");
}

#[tokio::test]
async fn typing_that_the_model_never_saw_survives_its_edit_and_its_write() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let id = ada.document("user/plan.md", "We meet on Monday at noon\n").await;
    let (mut chat, mut editor) = (ada.chat().await, ada.open(&id).await);
    app.model().script([reads(&id)]).await;
    chat.say("Rewrite").await;
    assert_eq!(app.model().was_told(2).await, "We meet on Monday at noon\n");

    editor.types(0, " in Oslo").await;
    let edit =
        uses_document(json!({ "action": "edit", "id": id, "find": "Monday", "replace": "Friday" }));
    app.model().script([edit, writes(&id, "We meet on Sunday at noon\n"), says("Done")]).await;
    chat.finishes().await;
    editor.sees("We meet on Sunday at noon in Oslo").await;
}

#[tokio::test]
async fn an_overlap_comes_back_as_a_result_and_the_agent_tries_again() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let id = ada.document("user/plan.md", "We meet on Monday\n").await;
    let mut chat = ada.chat().await;
    app.model().script([reads(&id)]).await;
    chat.say("Rewrite").await;
    app.model().request(2).await;

    ada.edit(&id, "Monday", "Tuesday").await.ok();
    app.model()
        .script([
            writes(&id, "We meet on Friday\n"),
            writes(&id, "We meet on Tuesday or Friday\n"),
            says("Done"),
        ])
        .await;
    chat.finishes().await;
    let told = app.model().was_told(3).await;
    assert!(told.contains("merge_conflict") && told.ends_with("We meet on Tuesday\n"), "{told}");
    assert_eq!(ada.markdown(&id).await, "We meet on Tuesday or Friday\n");
}

#[tokio::test]
async fn an_agent_creates_lists_and_searches_documents() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let create = uses_document(
        json!({ "action": "write", "path": "user/brief.md", "markdown": "Quiet week\n" }),
    );
    let list = uses_document(json!({ "action": "list", "path": "user/" }));
    app.model()
        .script([
            create,
            list,
            uses_document(json!({ "action": "search", "query": "quiet" })),
            says("Done"),
        ])
        .await;
    ada.chat().await.ask("Write a brief").await;
    assert!(app.model().was_told(3).await.starts_with("user/brief.md (id "));
    assert!(app.model().was_told(4).await.contains("Quiet week"));
}

#[tokio::test]
async fn a_write_is_based_on_the_latest_text_that_the_model_can_know() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let id = ada.document("user/plan.md", "Title\n").await;
    let edits = |find, replace| {
        uses_document(json!({ "action": "edit", "id": id, "find": find, "replace": replace }))
    };
    let mut chat = ada.chat().await;
    app.model().script([reads(&id)]).await;
    chat.say("Tidy").await;
    app.model().request(2).await;

    ada.edit(&id, "Title", "Title\n\nWe shipp").await.ok();
    let both = json!({ "calls": [reads(&id)["calls"][0], edits("Title", "Plan")["calls"][0]] });
    app.model().script([both, writes(&id, "Plan\n\nWe ship\n")]).await;
    app.model().request(4).await;
    assert_eq!(ada.markdown(&id).await, "Plan\n\nWe ship\n");

    // An edit of text that the model never read leaves it with no base at all.
    ada.edit(&id, "We ship", "We ship\n\nSoon").await.ok();
    app.model()
        .script([edits("Soon", "Now"), writes(&id, "Plan\n\nWe ship\n\nToday\n"), says("Oh")])
        .await;
    assert!(app.model().was_told(6).await.contains("Read this document before"));
}

#[tokio::test]
async fn a_document_too_long_for_the_model_is_read_in_parts_and_cannot_be_replaced() {
    let app = TestApp::with_model_and(&["--model-context", "20000"]).await;
    let ada = app.member("Ada").await;
    let id = ada.document("user/long.md", &("word ".repeat(4000) + "The end\n")).await;
    let rest = uses_document(json!({ "action": "read", "id": id, "cursor": "20000" }));
    app.model().script([reads(&id), rest, writes(&id, "Short\n"), says("Oh")]).await;
    ada.chat().await.ask("Shorten it").await;
    assert!(app.model().was_told(2).await.contains("with the cursor 20000"));
    assert_eq!(app.model().was_told(3).await, "The end\n");
    assert!(app.model().was_told(4).await.contains("Read this document before"));
}
