//! One thing goes wrong, and the story goes on.

use std::time::Instant;

use crate::support::*;

#[tokio::test]
async fn a_paused_owner_loses_its_document_and_its_turn_and_wakes_unable_to_write() {
    let cluster = Cluster::of(2).await;
    let [ada, elsewhere] = cluster.member("Ada").await;
    let id = ada.document("user/plan.md", "Start\n").await;
    let (mut stranded, mut visitor) = (ada.open(&id).await, elsewhere.open(&id).await);
    visitor.types(0, " kept").await;
    stranded.sees("kept").await;
    let mut chat = ada.chat().await;
    cluster
        .model
        .script([json!({ "text": ["Half", " stale"], "holdAfter": 1 }), says("Whole")])
        .await;
    chat.say("Go").await;
    chat.tab.until("turn.delta").await;
    let mut watcher = elsewhere.chat_in(&json!(chat.thread), String::new()).await;

    cluster.signal(0, "-STOP").await;
    let paused = Instant::now();
    stranded.keystroke(0, " unconfirmed").await;
    cluster.model.release().await;
    elsewhere.edit(&id, "Start", "Moved").await.ok();
    println!("the document moved after {:?}", paused.elapsed());
    assert_eq!(visitor.socket.closed().await, 1012);
    watcher.finishes().await;

    cluster.signal(0, "-CONT").await;
    while stranded.try_receive().await.is_some() {}
    assert_eq!(stranded.unacknowledged, 1);
    cluster.whole().await;
    assert_eq!(ada.markdown(&id).await, "Moved kept\n");
    assert_eq!(each(&chat.messages().await, "text"), ["Go", "Whole"]);
    stranded.reconnect(&ada).await.saved().await;
    assert_eq!(elsewhere.markdown(&id).await, "Moved kept unconfirmed\n");
}

#[tokio::test]
async fn a_node_that_is_not_on_the_roster_can_write_nothing() {
    let cluster = Cluster::of(1).await;
    let [ada] = cluster.member("Ada").await;
    let id = ada.document("user/plan.md", "Start\n").await;
    let mut editor = ada.open(&id).await;
    // The node's writes are on their way while it is ousted, so it has no time to notice.
    let mut ousting = cluster.database();
    ousting.sql("BEGIN; SELECT pg_advisory_xact_lock(hashtext(current_schema()), 1)");
    ousting.sql("DELETE FROM cluster_nodes");
    editor.keystroke(0, " late").await;
    let waits = "pg_stat_activity WHERE wait_event_type = 'Lock' AND query LIKE 'WITH fence%'";
    cluster.counts(&format!("(SELECT DISTINCT 1 FROM {waits}) AS waiting"), 1).await;
    ousting.sql("COMMIT");

    while editor.try_receive().await.is_some() {}
    cluster.whole().await;
    assert_eq!((editor.unacknowledged, ada.markdown(&id).await), (1, "Start\n".into()));
}

#[tokio::test]
async fn a_gate_outlives_the_node_that_opened_it_and_its_tab_resumes_elsewhere() {
    let mut cluster = Cluster::of(2).await;
    let [ada, elsewhere] = cluster.member("Ada").await;
    let mut chat = ada.chat().await;
    cluster
        .model
        .script([calls("request_approval", json!({ "summary": "Go?" })), says("Done")])
        .await;
    chat.say("Ask").await;
    let gate = chat.gate().await;

    cluster.nodes[0].kill().await;
    chat.user = elsewhere.clone();
    elsewhere.decide(&gate, "approve", json!({})).await.ok();
    chat.reconnect().await;
    assert_eq!(chat.tab.opening["type"], "resumed");
    chat.finishes().await;
}

#[tokio::test]
async fn without_nats_events_and_revocations_still_arrive_and_the_nodes_documents_move() {
    let cluster = Cluster::of(2).await;
    let ([ada, _], [_, bob]) = (cluster.member("Ada").await, cluster.member("Bob").await);
    let project = ada.project(&[(&bob, "contributor")]).await;
    let id = ada.document(&format!("project/{project}/plan.md"), "Start\n").await;
    let own = bob.document("user/own.md", "Start\n").await;
    let (mut editor, mut files) =
        (bob.open(&id).await, bob.watch(&format!("files:project/{project}")).await);
    let _open_there = bob.open(&own).await;

    cluster.cut(1, Way::Nats);
    let cut = Instant::now();
    let new = ada.document(&format!("project/{project}/new.md"), "").await;
    while files.until("file.changed").await["document"]["id"] != new.as_str() {}
    ada.delete(&format!("/projects/{project}/members/{}", bob.id)).await.ok();
    let revoked = Instant::now();
    assert_eq!(editor.socket.closed().await, 4403);
    println!("the revocation arrived after {:?}", revoked.elapsed());

    ada.with_token(&bob.token).edit(&own, "Start", "Moved").await.ok();
    println!("the document moved after {:?}", cut.elapsed());
    cluster.mend(1, Way::Nats);
    cluster.whole().await;
    assert_eq!(bob.markdown(&own).await, "Moved\n");
}

#[tokio::test]
async fn a_node_that_cannot_reach_postgres_closes_its_sockets() {
    let cluster = Cluster::of(2).await;
    let [ada, elsewhere] = cluster.member("Ada").await;
    let id = ada.document("user/plan.md", "Start\n").await;
    let (mut editor, mut bell) = (ada.open(&id).await, ada.watch("inbox").await);

    cluster.cut(0, Way::Postgres);
    let cut = Instant::now();
    assert_eq!((editor.socket.closed().await, bell.socket.closed().await), (1013, 1013));
    println!("the sockets closed after {:?}", cut.elapsed());
    ada.get("/me").await.refused(503, "unavailable");
    editor.reconnect(&elsewhere).await.types(0, " moved").await;
    println!("the document moved after {:?}", cut.elapsed());

    cluster.mend(0, Way::Postgres);
    cluster.whole().await;
    assert_eq!(ada.markdown(&id).await, "Start moved\n");
}

#[tokio::test]
async fn a_commit_whose_answer_is_lost_is_confirmed_and_published_once() {
    let cluster = Cluster::of(1).await;
    let [ada] = cluster.member("Ada").await;
    let mut files = ada.watch("files:user").await;
    cluster.lose_the_answer_to_a_commit(0);
    let ids = [ada.document("user/a.md", "").await, ada.document("user/b.md", "").await];
    let mut told = Vec::new();
    while told.last() != Some(&ids[1]) {
        told.push(text(&files.until("file.changed").await["document"]["id"]));
    }
    assert_eq!(told, ids);
}

#[tokio::test]
async fn a_node_that_stops_hands_over_before_it_exits() {
    let mut cluster = Cluster::of(2).await;
    let [ada, elsewhere] = cluster.member("Ada").await;
    let id = ada.document("user/plan.md", "Start\n").await;
    let (mut editor, mut visitor) = (ada.open(&id).await, elsewhere.open(&id).await);
    editor.keystroke(0, " typed").await;
    visitor.sees("typed").await;

    assert!(cluster.nodes[0].stop().await.success());
    assert_eq!(cluster.database().number("SELECT count(*) FROM cluster_nodes"), 1);
    assert_eq!(visitor.socket.closed().await, 1012);
    assert_eq!(elsewhere.markdown(&id).await, "Start typed\n");
}

#[tokio::test]
async fn a_node_that_leaves_does_not_cancel_an_mcp_call_on_another() {
    let mut cluster = Cluster::of(3).await;
    let [ada, on_paused_node, _] = cluster.member("Ada").await;
    let id = ada.document("user/plan.md", "Start\n").await;
    let _open_there = on_paused_node.open(&id).await;
    cluster.signal(1, "-STOP").await;

    let arguments = json!({ "action": "edit", "id": id, "find": "Start", "replace": "Moved" });
    let params = json!({ "name": "document", "arguments": arguments });
    let call = http()
        .post(format!("{}/mcp", ada.url))
        .bearer_auth(&ada.token)
        .header("accept", "application/json, text/event-stream")
        .json(&json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params }));
    let (reply, _) = tokio::join!(Reply::to(call), async {
        cluster.counts("turns", 1).await;
        cluster.nodes[2].stop().await
    });
    assert_eq!(ada.markdown(&id).await, "Moved\n", "{}", reply.text());
}

#[tokio::test]
async fn a_document_closes_even_if_the_node_that_trashed_it_cannot_say_so() {
    let cluster = Cluster::of(2).await;
    let [ada, elsewhere] = cluster.member("Ada").await;
    let id = ada.document("user/plan.md", "Start\n").await;
    let (mut editor, path) = (ada.open(&id).await, format!("/documents/{id}"));

    cluster.cut(1, Way::Nats);
    let _trashing = tokio::spawn(elsewhere.request(reqwest::Method::DELETE, &path).send());
    assert_eq!(editor.socket.closed().await, 4404);
}
