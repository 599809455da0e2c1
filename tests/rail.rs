use crate::support::*;

async fn titles(user: &User, query: &str) -> Vec<String> {
    each(&user.get(&format!("/threads?{query}")).await.ok(), "thread/title")
}

#[tokio::test]
async fn chats_are_listed_by_last_use_and_found_by_title_message_or_agent() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let scout = ada.agent("").await;
    let (mut general, mut bound, _unused) =
        (ada.chat().await, scout.chat().await, ada.chat().await);
    app.model().script([says("Try the Café"), says("Hi"), says("Sure")]).await;
    general.ask("Lunch").await;
    bound.ask("Prices").await;
    assert_eq!(titles(&ada, "").await, ["Prices", "Lunch"]);
    general.ask("Again").await;
    let first = ada.get("/threads?pageSize=1").await.ok();
    assert_eq!(titles(&ada, &format!("cursor={}", text(&first["nextCursor"]))).await, ["Prices"]);

    let mut inbox = ada.watch("inbox").await;
    ada.patch(&format!("/threads/{}", bound.thread), json!({ "title": "Rivals" })).await.ok();
    assert_eq!(inbox.until("thread.changed").await["title"], "Rivals");
    assert_eq!(ada.get(&bound.run).await.ok()["title"], "Rivals");
    assert_eq!(titles(&ada, "q=rival").await, ["Rivals"]);
    assert_eq!(titles(&ada, "q=CAFÉ%20%22try").await, ["Lunch"]);
    assert_eq!(titles(&ada, &format!("agentId={}", scout.id)).await, ["Rivals"]);
    assert!(titles(&app.member("Bob").await, "q=lunch").await.is_empty());
}

#[tokio::test]
async fn a_search_pages_through_matching_titles_and_then_matching_messages() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    for title in ["Old plan", "Lunch", "New plan", "Prices"] {
        app.model().script([says("Here is a plan")]).await;
        ada.chat().await.ask(title).await;
    }
    let (mut found, mut cursor) = (Vec::new(), json!("0"));
    while let Some(at) = cursor.as_str() {
        let page = ada.get(&format!("/threads?q=plan&pageSize=1&cursor={at}")).await.ok();
        found.extend(each(&page, "thread/title"));
        cursor = page["nextCursor"].clone();
    }
    assert_eq!(found, ["New plan", "Old plan", "Prices", "Lunch"]);
}

#[tokio::test]
async fn deleting_a_chat_ends_its_run_and_erases_its_messages() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    app.model().script([calls("ask_user", json!({ "question": "Which?" }))]).await;
    let (mut chat, mut inbox) = (ada.chat().await, ada.watch("inbox").await);
    chat.say("Choose").await;
    chat.gate().await;

    let route = format!("/threads/{}", chat.thread);
    app.member("Bob").await.delete(&route).await.refused(404, "not_found");
    assert_eq!(ada.get(&chat.run).await.ok()["chatDeleted"], false);
    ada.delete(&route).await.ok();
    assert_eq!(inbox.until("thread.removed").await["id"], chat.thread);
    chat.tab.until("denied").await;
    assert_eq!(chat.state().await, "cancelled");
    assert_eq!(ada.get(&chat.run).await.ok()["title"], "Deleted chat");
    assert_eq!(ada.get(&chat.run).await.ok()["chatDeleted"], true);
    assert!(each(&ada.get("/runs?q=choose").await.ok(), "title").is_empty());
    assert_eq!(ada.get("/notifications").await.ok()["items"], json!([]));
    assert!(titles(&ada, "").await.is_empty());
    ada.post(&format!("{route}/messages"), json!({ "text": "Hi" })).await.refused(404, "not_found");
    assert_eq!(app.number("SELECT count(*) FROM messages"), 0);
}

#[tokio::test]
async fn repeating_the_request_that_began_a_deleted_chat_shows_nothing_of_it() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let runs = format!("/projects/{}/runs", ada.personal_project().await);
    let begin =
        async || ada.post_once(&runs, "draft", json!({ "firstMessage": "Raise" })).await.ok();
    let first = begin().await;
    ada.delete(&format!("/threads/{}", text(&first["rootSessionId"]))).await.ok();

    let again = begin().await;
    assert_eq!((&again["runId"], &again["title"]), (&first["runId"], &json!("Deleted chat")));
}

#[tokio::test]
async fn a_shared_chat_is_its_projects_record_and_leaves_the_list_with_access() {
    let app = TestApp::start().await;
    let (ada, bob) = (app.member("Ada").await, app.member("Bob").await);
    let project = ada.project(&[(&bob, "contributor")]).await;
    let chat =
        bob.run_in(&project, json!({ "firstMessage": "Plan", "visibility": "project" })).await;
    bob.delete(&format!("/threads/{}", chat.thread)).await.refused(403, "forbidden");
    assert_eq!(titles(&bob, "").await, ["Plan"]);
    ada.delete(&format!("/projects/{project}/members/{}", bob.id)).await.ok();
    assert!(titles(&bob, "").await.is_empty());
}
