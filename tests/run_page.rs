use crate::support::*;

#[tokio::test]
async fn a_runs_tree_sums_the_tokens_of_its_model_calls() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let mut chat = ada.chat().await;
    chat.has_model(&app, uses_document(json!({ "action": "list" }))).await;
    let tree = ada.get(&format!("{}/tree", chat.run)).await.ok();
    assert_eq!(each(&tree["threads"], "id"), [chat.thread]);
    assert_eq!(tree["threads"][0]["parentId"], Value::Null);
    assert_eq!(tree["usage"], json!({ "inputTokens": 24, "outputTokens": 14 }));
}

#[tokio::test]
async fn a_long_thread_is_read_backwards_from_its_snapshot_by_those_who_may() {
    let app = TestApp::start().await;
    let (ada, bob) = (app.member("Ada").await, app.member("Bob").await);
    let project = ada.project(&[(&bob, "viewer")]).await;
    let run = ada.outside_run(&project, json!({ "visibility": "project" })).await;
    for number in 1..=103 {
        run.post("messages", json!({ "text": number.to_string() })).await.ok();
    }
    let mut tab = bob.watch(&format!("thread:{}", run.thread())).await;
    let at =
        |message: &Value| format!("/threads/{}/messages/{}", run.thread(), text(&message["id"]));
    let oldest = tab.opening["data"]["messages"][0].clone();
    assert_eq!(bob.get(&at(&oldest)).await.ok(), oldest);

    let page = bob.get(&format!("{}/earlier?pageSize=3", at(&oldest))).await.ok();
    assert_eq!(each(&page, "text"), ["1", "2", "3"]);
    assert_eq!(page["hasEarlier"], true);
    let page = bob.get(&format!("{}/earlier", at(&page["items"][0]))).await.ok();
    assert_eq!((each(&page, "text"), &page["hasEarlier"]), (vec!["Deploy".into()], &json!(false)));
    bob.get(&at(&json!({ "id": uuid() }))).await.refused(404, "not_found");

    ada.delete(&format!("/projects/{project}/members/{}", bob.id)).await.ok();
    tab.until("denied").await;
    let through_own =
        format!("/threads/{}/messages/{}", bob.chat().await.thread, text(&oldest["id"]));
    for path in [at(&oldest), format!("{}/earlier", at(&oldest)), through_own] {
        bob.get(&path).await.refused(404, "not_found");
    }
}
