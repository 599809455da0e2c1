use crate::support::*;

fn lists() -> Value {
    calls("priorities", json!({ "action": "list" }))
}

fn offers_the_tool(request: &Value) -> bool {
    each(&request["tools"], "function/name").contains(&"priorities".into())
}

#[tokio::test]
async fn the_coordinator_reads_what_needs_the_member_and_nothing_of_a_lost_project() {
    let app = TestApp::with_model().await;
    let (ada, bob) = (app.member("Ada").await, app.member("Bob").await);
    let lost = bob.project(&[(&ada, "contributor")]).await;
    let secret =
        bob.outside_run(&lost, json!({ "title": "Secret", "visibility": "project" })).await;
    let deploy = ada.outside_run(&ada.personal_project().await, json!({})).await;
    let ship = ada.priority("Ship 1.4").await;
    ship.edit(json!({ "notes": "By Friday", "checklist": ["Tag"] })).await.ok();
    for run in [&deploy, &secret] {
        ship.link(link_to(&run.run)).await.ok();
        run.ask("To production?").await;
    }
    bob.delete(&format!("/projects/{lost}/members/{}", ada.id)).await.ok();

    app.model().script([lists(), says("The deploy.")]).await;
    ada.chat().await.ask("What needs me today?").await;
    assert!(offers_the_tool(&app.model().request(1).await));
    let (run, id) = (&deploy.path, &ship.id);
    let expected = format!(
        r#"Waiting for the member:
- An approval in the run "Deploy" ({run}): "To production?"

Active Priorities, the most important first:
- Ship 1.4 (active, priorityId {id})
  > By Friday
  [ ] Tag
  Run "Deploy" ({run}): blocked, 1 waiting for an answer
  A link that the member can no longer read

Achieved or dropped:
(none)"#
    );
    assert_eq!(app.model().was_told(2).await, expected);
}

#[tokio::test]
async fn a_suggestion_changes_nothing() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let ship = ada.priority("Ship").await;
    let before = ada.get(PRIORITIES).await.ok();
    let suggests = |id: Option<&str>, outcome: &str| {
        let state = "achieved";
        let change =
            json!({ "action": "suggest", "priorityId": id, "outcome": outcome, "state": state });
        calls("priorities", change)
    };
    let replies = [suggests(Some(&ship.id), "Ship"), suggests(None, "Rest"), suggests(None, " ")];
    app.model().script(replies).await;
    app.model().script([says("See above.")]).await;
    ada.chat().await.ask("Tidy my Priorities").await;

    for (request, changes) in
        [(2, json!({ "state": "achieved" })), (3, json!({ "outcome": "Rest" }))]
    {
        let told: Value = serde_json::from_str(&app.model().was_told(request).await).unwrap();
        assert_eq!(told["changes"], changes);
    }
    assert!(app.model().was_told(4).await.contains("An outcome must be one line"));
    assert_eq!(ada.get(PRIORITIES).await.ok(), before);
}

#[tokio::test]
async fn a_shared_run_an_agent_and_a_runs_token_cannot_read_priorities() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let project = ada.project(&[]).await;
    ada.priority("Find a new job").await;
    let agent = ada.post("/agents", json!({ "name": "scout" })).await.ok()["agentId"].clone();
    let refused = || app.model().script([lists(), says("I cannot.")]);

    refused().await;
    let shared = json!({ "firstMessage": "Look", "visibility": "project" });
    ada.run_in(&project, shared).await.finishes().await;
    refused().await;
    ada.run_in(&project, json!({ "firstMessage": "Look", "agentId": agent }))
        .await
        .finishes()
        .await;

    app.model().script([says("Hello.")]).await;
    let mut chat = ada.run_in(&project, json!({ "firstMessage": "Hello" })).await;
    chat.finishes().await;
    let token = ada.post(&format!("{}/token", chat.run), json!({})).await.ok();
    let program = ada.with_token(&text(&token["token"]));
    refused().await;
    program.post(&format!("{}/messages", chat.run), json!({ "text": "Look" })).await.ok();
    chat.finishes().await;

    for request in [2, 4, 7] {
        assert!(!offers_the_tool(&app.model().request(request).await));
        assert!(app.model().was_told(request).await.contains("Only the coordinator reads"));
    }
}
