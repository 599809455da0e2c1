use crate::support::*;

async fn found(user: &User, words: &str) -> Vec<String> {
    each(&user.get(&format!("/runs?q={words}")).await.ok(), "title")
}

#[tokio::test]
async fn runs_are_found_by_title_by_those_who_may_see_them() {
    let app = TestApp::start().await;
    let (ada, bob) = (app.member("Ada").await, app.member("Bob").await);
    let project = ada.project(&[(&bob, "viewer")]).await;
    ada.outside_run(&project, json!({ "title": "Café launch", "visibility": "project" })).await;
    ada.outside_run(&project, json!({ "title": "Launch budget" })).await;

    assert_eq!(found(&ada, "laun").await, ["Launch budget", "Café launch"]);
    assert_eq!(found(&ada, "CAFE%20%22launch").await, ["Café launch"]);
    assert!(found(&ada, "*").await.is_empty());
    let first = ada.get("/runs?q=launch&pageSize=1").await.ok();
    let next = format!("launch&cursor={}", text(&first["nextCursor"]));
    assert_eq!(found(&ada, &next).await, ["Café launch"]);

    assert_eq!(found(&bob, "launch").await, ["Café launch"]);
    ada.delete(&format!("/projects/{project}/members/{}", bob.id)).await.ok();
    assert!(found(&bob, "launch").await.is_empty());
}
