use futures_util::future::join_all;

use crate::support::*;

fn asks_approval() -> Value {
    calls("request_approval", json!({ "summary": "Send it?" }))
}

#[tokio::test]
async fn a_gate_rings_the_bell_outlives_a_crash_and_lets_the_run_go_on() {
    let mut app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let log = ada.document("user/log.md", "Start\n").await;
    let topic = format!("flow:{}", text(&ada.get("/me").await.ok()["personalProjectId"]));
    let (mut chat, mut bell, mut flow) =
        (ada.chat().await, ada.watch("inbox").await, ada.watch(&topic).await);
    let append = uses_document(json!({ "action": "append", "id": log, "markdown": "Once" }));
    app.model()
        .script([
            json!({ "calls": [append["calls"][0], asks_approval()["calls"][0]] }),
            says("Sent"),
        ])
        .await;
    chat.say("Go").await;

    let rung = bell.until("notification.added").await;
    assert_eq!(flow.until("gate.opened").await["requestId"], rung["requestId"]);
    let run = flow.until("run.changed").await;
    assert_eq!((&run["state"], &run["needsInputCount"]), (&json!("blocked"), &json!(1)));

    app.crash_and_restart().await;
    chat.reconnect().await;
    let (mut bell, mut flow) = (ada.watch("inbox").await, ada.resume(&topic, &flow.cursor).await);
    assert_eq!(each(&bell.opening["data"]["notifications"], "prompt"), ["Send it?"]);
    let answers = join_all((0..8).map(|_| ada.decide(&rung, "approve", json!({})))).await;
    let (won, lost): (Vec<_>, Vec<_>) = answers.iter().partition(|reply| reply.status == 200);
    assert_eq!(won.len(), 1);
    lost.iter().for_each(|reply| drop(reply.refused(409, "gate_stale")));

    assert_eq!(bell.until("notification.removed").await["id"], rung["id"]);
    assert_eq!(flow.until("gate.closed").await["answeredBy"], "Ada");
    chat.finishes().await;
    assert_eq!(app.model().was_told(2).await, "Ada approved.");
    assert_eq!(ada.markdown(&log).await, "Start\n\nOnce\n");
}

#[tokio::test]
async fn three_questions_answered_in_reverse_each_get_their_own_answer() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let mut chat = ada.chat().await;
    let questions =
        ["A", "B", "C"].map(|it| json!({ "name": "ask_user", "arguments": { "question": it } }));
    app.model().script([json!({ "calls": questions }), says("Thanks")]).await;
    chat.say("Ask").await;
    for _ in 0..3 {
        chat.gate().await;
    }

    for gate in ada.get("/notifications").await.ok()["items"].as_array().unwrap() {
        assert_eq!(chat.state().await, "blocked");
        ada.decide(gate, "approve", json!({})).await.refused(400, "invalid_request");
        ada.decide(gate, "answer", json!({ "text": text(&gate["prompt"]).to_lowercase() }))
            .await
            .ok();
    }
    chat.finishes().await;
    let results = each(&chat.messages().await[1]["tools"], "result");
    assert_eq!(results, ["Ada answered: a", "Ada answered: b", "Ada answered: c"]);
}

#[tokio::test]
async fn cancelling_takes_the_gate_away_and_leaves_the_thread_usable() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let mut chat = ada.chat().await;
    app.model().script([asks_approval(), says("Hello again")]).await;
    chat.say("Go").await;
    let gate = chat.gate().await;

    assert_eq!(
        ada.post(&format!("{}/cancel", chat.run), json!({})).await.ok()["state"],
        "cancelled"
    );
    assert_eq!(ada.get("/notifications").await.ok()["items"], json!([]));
    ada.decide(&gate, "approve", json!({})).await.refused(409, "gate_stale");
    chat.tab.until("turn.ended").await;
    chat.ask("Are you there?").await;
}

#[tokio::test]
async fn a_shared_gate_rings_those_who_can_answer_and_each_dismisses_their_own() {
    let app = TestApp::with_model().await;
    let (ada, bob, vi) = (app.member("Ada").await, app.member("Bob").await, app.member("Vi").await);
    let project = ada.project(&[(&bob, "contributor"), (&vi, "viewer")]).await;
    app.model().script([asks_approval()]).await;
    let gate = ada
        .run_in(&project, json!({ "firstMessage": "Go", "visibility": "project" }))
        .await
        .gate()
        .await;
    let count = async |user: &User, query: &str| {
        each(&user.get(&format!("/notifications{query}")).await.ok(), "id").len()
    };

    vi.decide(&gate, "approve", json!({})).await.refused(403, "forbidden");
    ada.post(&format!("/notifications/{}/dismiss", text(&gate["requestId"])), json!({})).await.ok();
    assert_eq!([count(&ada, "").await, count(&bob, "").await, count(&vi, "").await], [0, 1, 0]);
    assert_eq!(count(&ada, "?includeDismissed=true").await, 1);

    let mut bell = bob.watch("inbox").await;
    ada.delete(&format!("/projects/{project}/members/{}", bob.id)).await.ok();
    assert_eq!(bell.until("snapshot").await["notifications"], json!([]));
}

#[tokio::test]
async fn a_run_is_created_once_and_waits_to_be_started() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let runs = format!("/projects/{}/runs", ada.project(&[]).await);
    let create = async || {
        ada.post_once(&runs, "key", json!({ "firstMessage": "Plan the launch" })).await.ok()
    };
    let run = create().await;
    assert_eq!(create().await, run);
    assert_eq!(
        each(&ada.get(&format!("{runs}?state=idle")).await.ok(), "title"),
        ["Plan the launch"]
    );

    let mut tab = ada.watch(&format!("thread:{}", text(&run["rootSessionId"]))).await;
    assert_eq!(tab.opening["data"]["turn"], Value::Null);
    app.model().script([says("On it")]).await;
    let start = format!("{runs}/{}/start", text(&run["runId"]));
    ada.post(&start, json!({})).await.ok();
    tab.until("turn.ended").await;
    assert_eq!(ada.post(&start, json!({})).await.ok()["state"], "idle");
}
