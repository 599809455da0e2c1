//! Nodes that are all well behave as one server.

use futures_util::future::join_all;

use crate::support::*;

#[tokio::test]
async fn two_tabs_on_two_nodes_see_an_agent_write_and_one_bell() {
    let cluster = Cluster::of(3).await;
    let [ada, in_second_tab, on_third_node] = cluster.member("Ada").await;
    let agent = ada.made(ada.post("/agents", json!({ "name": "Digest" })).await);
    let (mut first, mut second) =
        (ada.open(&agent.document).await, in_second_tab.open(&agent.document).await);
    let mut chat = in_second_tab.chat_beside(&agent.document).await;
    let mut other_chat = ada.chat_in(&json!(chat.thread), String::new()).await;
    let mut bell = ada.watch("inbox").await;

    let append =
        json!({ "action": "append", "id": agent.document, "markdown": "Summarise the week." });
    let asks = calls("request_approval", json!({ "summary": "Send it?" }));
    let words = json!({ "text": ["Hé", "llo ", "👩‍🚀"], "holdAfter": 2 });
    cluster.model.script([uses_document(append), asks, words]).await;
    chat.say("Write your instructions").await;
    first.sees("Summarise the week.").await;
    second.sees("Summarise the week.").await;
    let last = second.xml().split("Summarise").next().unwrap().matches("</").count() as u32;
    second.types(last, " Briefly.").await;
    first.sees("Briefly.").await;
    assert!(on_third_node.markdown(&agent.document).await.ends_with("week. Briefly.\n"));

    let rung = bell.until("notification.added").await;
    let nodes = [&ada, &in_second_tab, &on_third_node];
    let answers = join_all(nodes.map(|node| node.decide(&rung, "approve", json!({})))).await;
    assert_eq!(answers.iter().filter(|reply| reply.status == 200).count(), 1);
    bell.until("notification.removed").await;

    // Whichever node runs the turn, two of these tabs are elsewhere, and one of them comes late.
    for tab in [&mut chat.tab, &mut other_chat.tab] {
        reply_reaches(tab, String::new(), "Héllo ").await;
    }
    let mut late = on_third_node.watch(&format!("thread:{}", chat.thread)).await;
    let so_far = late.opening["data"]["turn"]["text"].as_str().unwrap_or_default().to_owned();
    reply_reaches(&mut late, so_far, "Héllo ").await;
    cluster.model.release().await;
    other_chat.finishes().await;
    assert_eq!(each(&other_chat.messages().await, "text").last().unwrap(), "Héllo 👩‍🚀");
}

async fn reply_reaches(tab: &mut Tab, mut reply: String, wanted: &str) {
    while reply != wanted {
        reply += &text(&tab.until("turn.delta").await["text"]);
        assert!(wanted.starts_with(&reply), "{reply}");
    }
}

#[tokio::test]
async fn a_document_far_larger_than_a_nats_message_syncs_both_ways() {
    let cluster = Cluster::of(2).await;
    let [ada, elsewhere] = cluster.member("Ada").await;
    let id = ada.document("user/large.md", "Start\n").await;
    let mut owner = ada.open(&id).await;
    elsewhere.open(&id).await.types(0, &format!(" {} end", "x".repeat(3 << 20))).await;
    owner.sees("x end").await;
    assert_eq!(elsewhere.open(&id).await.xml(), owner.xml());
}

#[tokio::test]
async fn a_refusal_crosses_nodes_whole() {
    let cluster = Cluster::of(2).await;
    let [ada, elsewhere] = cluster.member("Ada").await;
    let id = ada.document("user/plan.md", "One two\n").await;
    let (mut editor, (_, base)) = (ada.open(&id).await, elsewhere.read(&id).await);
    elsewhere.edit(&id, "three", "four").await.refused(409, "text_not_found");
    elsewhere.edit(&id, "two", "three").await.ok();
    editor.sees("three").await;
    let conflict = elsewhere.write(&id, &base, "One four\n").await.refused(409, "merge_conflict");
    assert!(conflict.to_string().contains("One three"));
    elsewhere.write(&id, &base, &"x".repeat(5 << 20)).await.refused(413, "too_large");

    let mut visitor = elsewhere.open(&id).await;
    elsewhere.delete(&format!("/documents/{id}")).await.ok();
    assert_eq!((editor.socket.closed().await, visitor.socket.closed().await), (4404, 4404));
}

#[tokio::test]
async fn an_agent_is_current_and_a_wait_for_a_gate_ends_on_any_node() {
    let cluster = Cluster::of(2).await;
    let [ada, elsewhere] = cluster.member("Ada").await;
    let scout = ada.agent("").await;
    let seen_elsewhere = scout.for_member(&elsewhere);
    for (writer, reader, name) in
        [(&scout, &seen_elsewhere, "One"), (&seen_elsewhere, &scout, "Two")]
    {
        reader.get("").await;
        writer.save(json!({ "name": name })).await.ok();
        assert_eq!(reader.get("").await["name"], name);
    }

    let outside = ada.outside_run(&ada.personal_project().await, json!({})).await;
    let gate = outside.ask("Deploy?").await;
    let pending = elsewhere.get("/notifications").await.ok()["items"][0].clone();
    let (waited, _) =
        tokio::join!(outside.wait(&gate), elsewhere.decide(&pending, "approve", json!({})));
    assert_eq!(waited.ok()["state"], "approved");
}

#[tokio::test]
async fn a_node_with_another_key_refuses_to_start() {
    let cluster = Cluster::of(1).await;
    let (node, elsewhere) = (&cluster.nodes[0], tempfile::TempDir::new().unwrap());
    let mut stranger = node.command();
    stranger.env("CREWROOM_DATA", elsewhere.path()).args(["--listen", "127.0.0.1:0"]);
    let output = eventually("a refusal", stranger.args(&node.flags).output()).await.unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("another secret.key"));
}

#[tokio::test]
async fn nothing_is_restored_or_migrated_under_a_running_node() {
    let mut cluster = Cluster::of(1).await;
    let [ada] = cluster.member("Ada").await;
    let (node, elsewhere) = (&cluster.nodes[0], tempfile::TempDir::new().unwrap());
    let data = ["--data", elsewhere.path().to_str().unwrap()];
    let [restore, migrate, serve] =
        [["restore", "--in-place"], ["migrate", "apply"], ["--listen", "127.0.0.1:0"]]
            .map(|command| [command, data].concat());
    assert!(node.refuses(&restore).await.contains("Stop that first"));

    cluster.database().sql("DELETE FROM __diesel_schema_migrations WHERE version = '0013'");
    for command in [&restore, &migrate, &serve] {
        assert!(node.refuses(command).await.contains("Stop every node first"));
    }
    ada.document("user/plan.md", "Still here\n").await;

    cluster.nodes[0].stop().await;
    cluster.database().sql("DROP TABLE cluster_leases, cluster_journal, cluster_nodes");
    assert!(cluster.nodes[0].run(&migrate).await.contains("0013"));
}
