use crate::support::*;

async fn open(agent: &Agent, showing: Option<&str>) -> Reply {
    agent.user.post(&agent.route("/chat"), json!({ "threadId": showing })).await
}

#[tokio::test]
async fn an_empty_chat_binds_a_used_one_forks_and_a_bound_one_stays() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let (scout, other, mut chat) = (ada.agent("").await, ada.agent("").await, ada.chat().await);

    let bound = open(&scout, Some(&chat.thread)).await.ok();
    assert_eq!([&bound["outcome"], &bound["thread"]["id"]], ["bound", &chat.thread]);
    assert_eq!(chat.tab.until("thread.changed").await["agentId"], scout.id);
    app.model().script([says("Hi")]).await;
    chat.ask("Hello").await;
    for showing in [Some(&*chat.thread), None] {
        let again = open(&scout, showing).await.ok();
        assert_eq!([&again["outcome"], &again["thread"]["id"]], ["stayed", &chat.thread]);
    }

    let (one, two) =
        tokio::join!(open(&other, Some(&chat.thread)), open(&other, Some(&chat.thread)));
    let (one, two) = (one.ok(), two.ok());
    assert_eq!([&one["outcome"], &one["thread"]["agentId"]], ["forked", &other.id]);
    assert_eq!(one["thread"]["id"], two["thread"]["id"]);
    assert_eq!(ada.get(&format!("/threads/{}", chat.thread)).await.ok()["agentId"], scout.id);
}

#[tokio::test]
async fn a_refusal_leaves_the_chat_general() {
    let app = TestApp::start().await;
    let (ada, bob) = (app.member("Ada").await, app.member("Bob").await);
    let chat = ada.chat().await;
    let route = format!("/threads/{}/agent", chat.thread);
    for (agent, status, code) in [
        (ada.agent("chat_enabled: false\n").await, 403, "forbidden"),
        (ada.agent("files: [open\n").await, 409, "broken_header"),
        (bob.agent("").await.for_member(&ada), 404, "not_found"),
    ] {
        open(&agent, Some(&chat.thread)).await.refused(status, code);
        ada.put(&route, json!({ "agentId": agent.id })).await.refused(status, code);
    }
    open(&bob.agent("").await, Some(&chat.thread)).await.refused(404, "not_found");
    assert_eq!(ada.get(&format!("/threads/{}", chat.thread)).await.ok()["agentId"], Value::Null);
}

#[tokio::test]
async fn a_binding_that_races_the_first_message_either_wins_whole_or_is_refused() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let (first, second) = (ada.agent("").await, ada.agent("").await);
    for _ in 0..10 {
        let thread = format!("/threads/{}", uuid());
        let bind = async |agent: &Agent| {
            ada.put(&format!("{thread}/agent"), json!({ "agentId": agent.id })).await
        };
        let created = bind(&first).await.ok();
        assert_eq!(
            [&created["created"], &created["name"]],
            [&json!(true), &json!("Chat with Scout")]
        );

        let messages = format!("{thread}/messages");
        let (rebound, sent) =
            tokio::join!(bind(&second), ada.post(&messages, json!({ "text": "Hi" })));
        let (winner, loser) =
            if rebound.status == 200 { (&second, &first) } else { (&first, &second) };
        let sent = sent.ok();
        let run = format!("/projects/{}/runs/{}", text(&sent["projectId"]), text(&sent["runId"]));
        assert_eq!(ada.get(&run).await.ok()["agentId"], winner.id);
        assert_eq!(bind(winner).await.ok()["created"], false);
        bind(loser).await.refused(400, "thread_already_bound");
    }
}
