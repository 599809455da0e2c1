use crate::support::*;

#[tokio::test]
async fn with_no_model_a_turn_says_how_to_connect_one_and_can_then_be_retried() {
    let app = TestApp::beside_a_model().await;
    let ada = app.admin("Ada").await;
    let mut chat = ada.chat().await;
    chat.say("Hello").await;
    let failure = chat.tab.until("turn.ended").await["failure"].clone();
    assert_eq!(failure["code"], "no_model");
    assert!(text(&failure["detail"]).contains("Settings"));
    assert_eq!(each(&chat.messages().await, "role"), ["user"]);

    let model = json!({ "api": "anthropic", "url": app.model().url, "key": "sk-secret", "name": "scripted" });
    ada.post("/models", model).await.ok();
    app.model().script([json!({ "text": "Hi", "key": "sk-secret" })]).await;
    ada.post(&format!("/threads/{}/retry", chat.thread), json!({})).await.ok();
    chat.finishes().await;
    assert_eq!(each(&chat.messages().await, "text"), ["Hello", "Hi"]);

    assert!(!ada.get("/models").await.text().contains("sk-secret"));
    assert_eq!(app.in_clear("models", "sealed_key", "sk-secret"), 0);
}

#[tokio::test]
async fn an_admin_lists_a_servers_models_and_tests_a_tool_call() {
    let app = TestApp::beside_a_model().await;
    let (ada, bob) = (app.admin("Ada").await, app.member("Bob").await);
    let model = json!({ "api": "openai", "url": app.model().url, "name": "scripted" });
    for path in ["/models", "/models/discover", "/models/test"] {
        bob.post(path, model.clone()).await.refused(403, "forbidden");
    }
    assert_eq!(ada.post("/models/discover", model.clone()).await.ok()["names"][0], "scripted");

    app.model()
        .script([
            calls("ping", json!({})),
            says("pong"),
            json!({ "status": 401, "message": "Bad key" }),
        ])
        .await;
    assert_eq!(ada.post("/models/test", model.clone()).await.ok()["calledTool"], true);
    assert_eq!(ada.post("/models/test", model.clone()).await.ok()["calledTool"], false);
    let failed = ada.post("/models/test", model).await.refused(502, "model_failed");
    assert!(text(&failed["detail"]).contains("Bad key"));
}
