use crate::support::*;

#[tokio::test]
async fn a_write_from_an_old_read_keeps_what_was_typed_since() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let id = ada.document("user/plan.md", "We meet on Monday at noon\n").await;
    let (_, base) = ada.read(&id).await;
    let mut editor = ada.open(&id).await;
    editor.types(0, " in Oslo").await;

    let written = ada.write(&id, &base, "We meet on Friday at noon\n").await.ok();
    editor.sees("We meet on Friday at noon in Oslo").await;

    // The returned version names the text that was sent, so writing from it erases nothing.
    ada.write(&id, &text(&written["version"]), "They meet on Friday at noon\n").await.ok();
    assert_eq!(ada.markdown(&id).await, "They meet on Friday at noon in Oslo\n");
}

#[tokio::test]
async fn a_true_overlap_is_a_conflict_that_shows_the_current_text() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let id = ada.document("user/plan.md", "We meet on Monday\n").await;
    let (_, base) = ada.read(&id).await;
    ada.edit(&id, "Monday", "Tuesday").await.ok();

    let conflict =
        ada.write(&id, &base, "We meet on Friday\n").await.refused(409, "merge_conflict");
    assert_eq!(conflict["current"], "We meet on Tuesday\n");
    ada.write(&id, &text(&conflict["version"]), "We meet on Friday\n").await.ok();
    ada.write(&id, "0123", "Anything\n").await.refused(409, "unknown_base");
    assert_eq!(ada.markdown(&id).await, "We meet on Friday\n");
}

#[tokio::test]
async fn an_edit_needs_one_match_and_takes_effect_once() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let id = ada.document("user/plan.md", "one two two\n").await;
    ada.edit(&id, "two", "2").await.refused(409, "text_ambiguous");
    ada.edit(&id, "three", "3").await.refused(409, "text_not_found");

    let (path, edit) =
        (format!("/documents/{id}/edits"), json!({ "find": "one", "replace": "one more" }));
    let first = ada.post_once(&path, "key", edit.clone()).await.ok();
    assert_eq!(ada.post_once(&path, "key", edit).await.ok(), first);
    ada.post_once(&path, "key", json!({ "find": "more", "replace": "" }))
        .await
        .refused(409, "idempotency_conflict");
    assert_eq!(ada.markdown(&id).await, "one more two two\n");
}

#[tokio::test]
async fn typing_changes_only_its_own_block() {
    let mut app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let file = "\u{feff}---\r\nname:   x\r\n\r\n# why\r\n---\r\nTitle\r\n=====\r\n\r\n\r\nsnake_case\r\n\r\n*  __a__\r\n";
    let id = ada.document("user/odd.md", file).await;
    ada.open(&id).await.types(2, " words").await;
    app.crash_and_restart().await;
    assert_eq!(ada.markdown(&id).await, file.replace("snake_case", "snake_case words"));
}

#[tokio::test]
async fn bases_outlive_compaction_and_restarts() {
    let mut app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let id = ada.document("user/plan.md", "Title\n\nBody\n").await;
    let mut editor = ada.open(&id).await;
    editor.types(1, " text").await;
    let (_, base) = ada.read(&id).await;
    for _ in 0..600 {
        editor.keystroke(1, "!").await;
    }
    editor.saved().await;
    ada.history(&id).await;
    assert_eq!(app.number("SELECT count(*) FROM document_log"), 0);

    app.crash_and_restart().await;
    ada.write(&id, &base, "New title\n\nBody text\n").await.ok();
    assert_eq!(ada.markdown(&id).await, format!("New title\n\nBody text{}\n", "!".repeat(600)));
}

#[tokio::test]
async fn reading_an_unchanged_document_stores_nothing() {
    let mut app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let id = ada.document("user/plan.md", "Text\n").await;
    ada.open(&id).await.types(0, " more").await;
    ada.history(&id).await;
    let first = ada.read(&id).await;
    app.crash_and_restart().await;

    let _stall = app.stall_writes();
    assert_eq!(ada.read(&id).await, first);
}

#[tokio::test]
async fn a_put_that_is_sent_again_changes_nothing() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let id = ada.document("user/plan.md", "Title\n").await;
    let (_, base) = ada.read(&id).await;
    let put = async || ada.write(&id, &base, "Title\n\nWe ship on Monday\n").await.ok();
    let first = put().await;
    ada.edit(&id, "Monday", "Friday").await.ok();
    assert_eq!(put().await, first);
    assert_eq!(ada.markdown(&id).await, "Title\n\nWe ship on Friday\n");

    ada.edit(&id, "\nWe ship on Friday\n", "").await.ok();
    put().await;
    assert_eq!(ada.markdown(&id).await, "Title\n\nWe ship on Monday\n");
}

#[tokio::test]
async fn an_edit_that_names_its_base_returns_a_safe_one() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let id = ada.document("user/plan.md", "We meet on Monday at noon\n").await;
    let (_, base) = ada.read(&id).await;
    ada.open(&id).await.types(0, " in Oslo").await;

    let edit = json!({ "find": "Monday", "replace": "Friday", "base": base });
    let edited = ada.post(&format!("/documents/{id}/edits"), edit).await.ok();
    ada.write(&id, &text(&edited["version"]), "They meet on Friday at noon\n").await.ok();
    assert_eq!(ada.markdown(&id).await, "They meet on Friday at noon in Oslo\n");
}
