use crate::support::*;

fn appends(markdown: &str) -> Value {
    uses_document(json!({ "action": "append", "path": PLAYBOOK, "markdown": markdown }))
}

#[tokio::test]
async fn a_trigger_that_an_agent_adds_waits_and_asks_once_for_its_writes() {
    let mut app = TestApp::with_model_and(&MOVABLE_CLOCK).await;
    let ada = app.member("Ada").await;
    let scout = ada.agent("namespace: org\n").await;
    let (mut chat, folder) = (scout.chat().await, format!("organisation/agent-{}/", scout.id));
    succeeded(&chat.has_model(&app, appends("Be brief.")).await);
    failed_with(&chat.has_model(&app, appends(&scout.when("cron daily"))).await, "Line 7");

    app.model().script([appends(&scout.when("cron 0 7 * * * UTC")), says("Set up")]).await;
    chat.say("Every morning").await;
    let gate = chat.gate().await;
    let asked =
        format!("At 07:00 (UTC): Scout runs. It may then write in {folder} without asking.");
    assert!(text(&gate["prompt"]).contains(&asked), "{gate}");
    assert_eq!(scout.get("/sources").await["sources"], json!([]));
    ada.decide(&gate, "approve", json!({ "remember": "always" })).await.ok();
    chat.finishes().await;
    assert_eq!(scout.get("/sources").await["unapprovedWrites"], json!([]));

    let mut flow = ada.own_flow().await;
    let [archive, overview] =
        ["archives/1", "overview"].map(|it| writes(&(folder.clone() + it), "News"));
    app.model().script([archive, overview, says("Done")]).await;
    app.pass(24 * HOUR).await;
    flow.run_that_is("completed").await;
    assert_eq!(scout.get("/outputs").await["owned"].as_array().unwrap().len(), 2);

    // "Always" does not reach triggers.
    let id = text(&scout.get("/sources").await["sources"][0]["playbookId"]);
    app.model().script([edits(&id, "0 7", "* *"), says("Left alone")]).await;
    chat.say("More often").await;
    ada.decide(&chat.gate().await, "reject", json!({})).await.ok();
    chat.finishes().await;
    assert_eq!(each(&ada.status(&id).await["sources"], "reading"), ["At 07:00 (UTC)"]);
}

#[tokio::test]
async fn the_form_can_approve_the_writes_too() {
    let app = TestApp::start().await;
    let scout =
        app.member("Ada").await.agent("files: [organisation/briefs:write, user/a:write]\n").await;
    let trigger = json!({ "type": "enter" });
    scout.add_trigger(json!({ "trigger": trigger })).await;
    assert_eq!(scout.get("/sources").await["unapprovedWrites"], json!(["organisation/briefs/"]));
    scout.add_trigger(json!({ "trigger": trigger, "approveWrites": true })).await;
    assert_eq!(each(&scout.get("/approvals").await, "folder"), ["organisation/briefs/"]);
}

#[tokio::test]
async fn a_wider_write_waits_at_a_gate_from_every_entry_point() {
    let mut app = TestApp::with_model_and(&MOVABLE_CLOCK).await;
    let ada = app.member("Ada").await;
    let scout = ada.agent("").await;
    ada.playbook(&(scout.when("cron @yearly") + &scout.when("document user/inbox"))).await;
    let url = text(&scout.webhook(false).await["url"]);

    for entry in ["chat", "schedule", "webhook", "document", "hand", "child"] {
        let (path, mut flow) = (format!("organisation/{entry}"), ada.own_flow().await);
        if entry == "child" {
            app.model().script([runs_agent("Scout")]).await;
        }
        app.model().script([writes(&path, "News")]).await;
        match entry {
            "chat" => scout.chat().await.say("Go").await,
            "schedule" => app.pass(366 * 24 * HOUR).await,
            "webhook" => drop(Reply::to(http().post(&url)).await.ok()),
            "document" => drop(ada.document("user/inbox/a", "New").await),
            "hand" => drop(scout.run_now().await),
            _ => ada.chat().await.say("Go").await,
        }
        let gate = flow.until("gate.opened").await;
        assert_eq!(each(&gate["changes"], "path"), [path]);
        assert_eq!(ada.get("/documents?prefix=organisation/").await.ok()["items"], json!([]));
        if entry == "child" {
            app.model().script([says("Written"), says("Done")]).await;
            ada.decide(&gate, "approve", json!({})).await.ok();
            flow.run_that_is("idle").await;
        }
    }
    let written = ada.get("/documents?prefix=organisation/").await.ok();
    assert_eq!(each(&written, "path"), ["organisation/child"]);
}

/// Rejects the gate that the call must wait at, and returns what it asked.
async fn rejected(app: &TestApp, agent: &Agent, call: Value) -> String {
    let mut chat = agent.chat().await;
    app.model().script([call, says("Left alone")]).await;
    chat.say("Go").await;
    let gate = chat.gate().await;
    agent.user.decide(&gate, "reject", json!({})).await.ok();
    chat.finishes().await;
    text(&gate["prompt"])
}

#[tokio::test]
async fn enabling_an_agent_waits_only_if_a_trigger_names_it() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let scout = ada.agent("").await;
    let named = ada.named_agent("Named", "enabled: false\n").await;
    let idle = ada.named_agent("Idle", "enabled: false\n").await;
    ada.playbook(&named.when("cron @yearly")).await;
    let enables = |agent: &Agent| edits(&agent.document, "enabled: false", "enabled: true");

    succeeded(&scout.chat().await.has_model(&app, enables(&idle)).await);
    let asked = rejected(&app, &scout, enables(&named)).await;
    assert!(asked.ends_with("Named then runs when its triggers fire."), "{asked}");
    assert!(named.markdown().await.contains("enabled: false"));
}

#[tokio::test]
async fn giving_an_agent_a_deal_field_waits() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let scout = ada.agent("fill_instructions: 'Risk: low or high'\n").await;
    let prose = ada.named_agent("Mood", "fill_instructions: One word\n").await;
    let new = "---\nfill_instructions: 'Price: in euros'\n---\nFill it.\n";

    succeeded(&scout.chat().await.has_model(&app, edits(&scout.document, "low", "none")).await);
    for call in [
        edits(&scout.document, "Risk", "Price"),
        edits(&prose.document, "name: Mood", "name: Price"),
        writes("user/playbooks/default/subagents/new.md", new),
    ] {
        let asked = rejected(&app, &scout, call).await;
        assert!(asked.ends_with("may then fill the deal field Price."), "{asked}");
    }
    assert!(scout.markdown().await.contains("Risk: none or high"));
}

#[tokio::test]
async fn removing_a_block_that_is_in_force_despite_a_mistake_waits() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let scout = ada.agent("").await;
    ada.playbook(&format!("Be brief.\n\n{}", scout.when("cron @yearly"))).await;
    let broken = scout.when("cron yearly");
    let id = ada.playbook(&format!("Be brief.\n\n{broken}")).await;

    succeeded(&scout.chat().await.has_model(&app, edits(&id, "brief", "kind")).await);
    rejected(&app, &scout, edits(&id, broken.trim(), "")).await;
    assert_eq!(each(&ada.status(&id).await["sources"], "reading").len(), 1);
}
