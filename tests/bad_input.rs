use crate::support::*;

#[tokio::test]
async fn a_bad_request_is_a_problem_that_names_its_cause() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let id = ada.document("user/plan.md", "Text\n").await;
    let says = |problem: Value, cause: &str| {
        assert!(text(&problem["detail"]).contains(cause), "{problem}")
    };
    let create = async |path: &str, markdown: String| {
        ada.post("/documents", json!({ "path": path, "markdown": markdown })).await
    };

    says(ada.upload("/documents", "{").await.refused(400, "invalid_request"), "line 1");
    says(ada.post("/documents", json!({})).await.refused(400, "invalid_request"), "path");
    says(create("user/../a", "".into()).await.refused(400, "invalid_path"), "..");
    says(create("notes.md", "".into()).await.refused(400, "invalid_path"), "user/");
    says(create("user/PLAN.md", "".into()).await.refused(409, "path_taken"), "user/plan.md");
    says(create("user/a", "> ".repeat(200) + "x").await.refused(400, "invalid_request"), "100");
    says(create("user/a", "x".repeat(5 << 20)).await.refused(413, "too_large"), "4194304");
    says(
        create("user/a", format!("---\n{}\n---\n", "x".repeat(70_000)))
            .await
            .refused(413, "too_large"),
        "frontmatter",
    );
    says(
        ada.upload("/documents/import?path=user/a", *b"caf\xe9").await.refused(400, "not_utf8"),
        "UTF-8",
    );
    says(
        ada.put(&format!("/documents/{id}/markdown"), json!(""))
            .await
            .refused(400, "invalid_request"),
        "base",
    );
    says(ada.get("/documents?pageSize=101").await.refused(400, "invalid_request"), "pageSize");
    says(
        ada.upload(&format!("/threads/{}/messages", uuid()), r#"{"text":"Hi"}"#)
            .await
            .refused(400, "invalid_request"),
        "Idempotency-Key",
    );
    ada.upload("/documents", *b"{\"path\": \"user/caf\xe9\"}").await.refused(400, "not_utf8");
    let mistyped = json!({ "path": "user/a", "content": "Text" });
    says(ada.post("/documents", mistyped).await.refused(400, "invalid_request"), "content");
    ada.get("/documents/not-an-id").await.refused(404, "not_found");
    ada.with_token("wrong").upload("/documents", "{").await.refused(401, "unauthenticated");

    assert_eq!(each(&ada.get("/documents").await.ok(), "id"), [id]);
}

#[tokio::test]
async fn a_bad_frame_closes_only_its_own_socket() {
    let mut app =
        TestApp::with_flags(&["--max-socket-message", "9000", "--max-crdt-state", "4000"]).await;
    let ada = app.member("Ada").await;
    let id = ada.document("user/plan.md", "Text\n").await;
    let mut bystander = ada.open(&id).await;

    let mut garbled = ada.open(&id).await;
    garbled.send_update(&[1, 0xff, 0xff, 0xff, 0x3f]).await;
    assert_eq!(garbled.socket.closed().await, 4400);
    for size in [5000, 10_000] {
        let mut oversized = ada.open(&id).await;
        oversized.keystroke(0, &"x".repeat(size)).await;
        assert_eq!(oversized.socket.closed().await, 4413);
    }
    let list = "- a\n".repeat(200);
    ada.upload("/documents/import?path=user/list", list.as_str()).await.refused(413, "too_large");
    ada.edit(&id, "Text", &list).await.refused(413, "too_large");
    let mut live = ada.socket("/live").await.unwrap();
    live.send(r#"{"op":"dance"}"#).await;
    assert_eq!(live.closed().await, 4400);
    assert_eq!(ada.watch("nonsense").await.opening["type"], "denied");

    bystander.types(0, " more").await;
    app.crash_and_restart().await;
    assert_eq!(ada.markdown(&id).await, "Text more\n");
}

#[tokio::test]
async fn a_search_is_words_and_never_syntax() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    ada.document("user/a.md", "cats AND dogs\n").await;
    for (query, hits) in
        [("%22cats", 1), ("cats+OR+birds", 0), ("name:*(", 0), ("%00", 0), ("AND", 1)]
    {
        assert_eq!(
            each(&ada.get(&format!("/search?q={query}")).await.ok(), "document/id").len(),
            hits,
            "{query}"
        );
    }
}
