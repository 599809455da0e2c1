use crate::support::*;

async fn attach(chat: &Chat, kind: &str, id: &str) -> Reply {
    chat.user.put(&format!("/threads/{}/context/{kind}/{id}", chat.thread), json!({})).await
}

async fn working_context(chat: &Chat) -> String {
    let texts = each(&chat.prompt().await["messages"], "text");
    texts.into_iter().find(|text| text.starts_with("<working_context>")).unwrap_or_default()
}

#[tokio::test]
async fn the_open_document_and_each_file_come_with_the_message_under_their_own_caps() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let open = ada.document("user/long", &"word ".repeat(10_000)).await;
    let short = ada.document("user/Plan.md", "Ship </attached> soon").await;
    let mut chat = ada.chat_beside(&open).await;
    attach(&chat, "file", &short).await.ok();
    assert_eq!(each(&attach(&chat, "file", &short).await.ok()["context"], "label"), ["Plan"]);
    app.model().script([says("Hi")]).await;
    chat.ask("Hello").await;

    let told = app.model().was_told(1).await;
    assert!(told.contains("more characters are not shown") && told.len() < 17_000);
    assert!(
        told.contains("Ship &lt;/attached> soon") && told.ends_with("</working_context>\n\nHello")
    );
    ada.delete(&format!("/threads/{}/context/file/{short}", chat.thread)).await.ok();
    assert!(!working_context(&chat).await.contains("Ship"));
}

#[tokio::test]
async fn access_is_checked_when_an_item_is_added_and_again_on_every_turn() {
    let app = TestApp::start().await;
    let (ada, bob) = (app.member("Ada").await, app.member("Bob").await);
    let project = ada.project(&[(&bob, "contributor")]).await;
    let (plan, chat) =
        (ada.document(&format!("project/{project}/plan"), "Monday").await, bob.chat().await);
    attach(&chat, "agent", &ada.agent("").await.id).await.refused(404, "not_found");
    attach(&chat, "file", &plan).await.ok();
    let shared =
        bob.run_in(&project, json!({ "firstMessage": "Go", "visibility": "project" })).await;
    attach(&shared, "file", &bob.document("user/diary", "x").await).await.refused(404, "not_found");

    ada.edit(&plan, "Monday", "Friday").await.ok();
    assert!(working_context(&chat).await.contains("Friday"));
    ada.delete(&format!("/projects/{project}/members/{}", bob.id)).await.ok();
    let after = working_context(&chat).await;
    assert!(after.contains("(unavailable)") && !after.contains("Friday"));
}

#[tokio::test]
async fn an_attached_agent_is_a_subject_and_a_foreign_one_is_nothing() {
    let app = TestApp::start().await;
    let (ada, bob) = (app.member("Ada").await, app.member("Bob").await);
    let (scout, chat) = (ada.agent("").await, ada.chat().await);
    ada.edit(&scout.document, "market.", &"market. ".repeat(5000)).await.ok();
    scout.file("memory/preferences.md", "Short briefs").await;
    let overview = scout.file("overview", "x").await;
    attach(&chat, "agent", &scout.id).await.ok();

    let context = working_context(&chat).await;
    for part in ["You are not this agent", "Watch the market.", "Short briefs", &overview] {
        assert!(context.contains(part), "{part}");
    }
    assert!(context.len() < 12_300 && chat.system_prompt().await.contains("You are Coordinator"));

    let foreign = bob.agent("").await;
    app.sql(&format!(
        "UPDATE threads SET context = replace(context, '{}', '{}')",
        scout.id, foreign.id
    ));
    let nothing = format!(
        "<working_context>\n<attached>\nAttached: agent {}\n\n(unavailable)\n</attached>\n</working_context>",
        foreign.id
    );
    assert_eq!(working_context(&chat).await, nothing);
    assert_eq!(attach(&scout.chat().await, "agent", &scout.id).await.ok()["context"], json!([]));
}

#[tokio::test]
async fn an_agent_manages_its_context_within_its_grants() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let (granted, diary) =
        (ada.document("user/kb/icp", "Bakers").await, ada.document("user/diary", "Dear").await);
    let mut chat = ada.agent("files: [user/kb]\n").await.chat().await;
    let manage = |action, id: &str| {
        calls("manage_context", json!({ "action": action, "kind": "file", "id": id }))
    };

    failed_with(&chat.has_model(&app, manage("add", &diary)).await, "outside the agent's grants");
    assert!(succeeded(&chat.has_model(&app, manage("add", &granted)).await).contains("file icp"));
    attach(&chat, "file", &diary).await.refused(403, "forbidden");
    let prices = ada.document("user/kb/prices", "Dear").await;
    let thread = attach(&chat, "file", &prices).await.ok();
    assert_eq!(each(&thread["context"], "addedBy"), ["agent", "user"]);

    // An item that the agent may no longer read is left out.
    ada.patch(&format!("/documents/{prices}"), json!({ "path": "user/prices" })).await.ok();
    let context = working_context(&chat).await;
    assert!(context.contains("Bakers") && !context.contains("Dear"));
    assert!(!succeeded(&chat.has_model(&app, manage("remove", &granted)).await).contains("icp"));
}

#[tokio::test]
async fn a_chat_holds_twenty_items() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let chat = ada.chat().await;
    for count in 1..=21 {
        let added = attach(&chat, "file", &ada.document(&format!("user/{count}"), "").await).await;
        assert_eq!(added.status, if count <= 20 { 200 } else { 400 });
    }
}
