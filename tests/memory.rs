use crate::support::*;

fn remembers(kind: &str, text: &str) -> Value {
    calls("remember", json!({ "kind": kind, "text": text }))
}

#[tokio::test]
async fn memory_is_injected_or_only_captured_or_off() {
    let app = TestApp::with_model().await;
    let scout = app.member("Ada").await.agent("").await;
    let mut chat = scout.chat().await;
    succeeded(&chat.has_model(&app, remembers("correction", "It is Zoë,\nnot Zoe")).await);
    assert!(
        scout.chat().await.system_prompt().await.contains("corrections.md:\nIt is Zoë, not Zoe")
    );

    scout.save(json!({ "memoryInject": false })).await.ok();
    succeeded(&chat.has_model(&app, remembers("correction", "Prices are net")).await);
    assert!(!chat.system_prompt().await.contains("Zoë"));

    scout.save(json!({ "memoryEnabled": false, "memoryInject": null })).await.ok();
    failed_with(&chat.has_model(&app, remembers("note", "Lost")).await, "no memory");
    let view = chat.prompt().await;
    assert!(
        !view["tools"].to_string().contains("remember") && !text(&view["system"]).contains("Zoë")
    );

    let files = &scout.get("/memory").await["files"];
    assert_eq!(each(files, "name"), ["corrections.md", "preferences.md", "notes.md"]);
    assert_eq!(
        scout.user.markdown(&text(&files[0]["documentId"])).await,
        "It is Zoë, not Zoe\n\nPrices are net\n"
    );
    assert_eq!(
        [&files[0]["chars"], &files[2]["chars"], &scout.get("").await["memoryChars"]],
        [35, 0, 35]
    );
}

#[tokio::test]
async fn memory_lives_in_the_runs_scope() {
    let app = TestApp::with_model().await;
    let (ada, bob) = (app.member("Ada").await, app.member("Bob").await);
    let scout = ada.agent("namespace: org\n").await.publish(json!({})).await;
    scout.chat().await.has_model(&app, remembers("note", "Ada is job hunting")).await;
    assert!(!scout.for_member(&bob).chat().await.system_prompt().await.contains("hunting"));

    let project = ada.project(&[]).await;
    app.model().script([remembers("note", "We ship on Fridays"), says("Kept")]).await;
    let mut shared = ada
        .run_in(
            &project,
            json!({ "firstMessage": "Go", "agentId": scout.id, "visibility": "project" }),
        )
        .await;
    shared.finishes().await;
    let prompt = shared.system_prompt().await;
    assert!(prompt.contains("Fridays") && !prompt.contains("hunting"));
    let kept = &scout.get("/outputs").await["inConversations"]["files"];
    assert_eq!(
        each(kept, "path"),
        [format!("project/{project}/agent-{}/memory/notes.md", scout.id)]
    );
}
