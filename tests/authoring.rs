use crate::support::*;

#[tokio::test]
async fn a_new_agent_writes_its_own_instructions_while_a_tab_watches() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let agent = ada.made(ada.post("/agents", json!({ "name": "Digest" })).await);
    let (mut chat, mut editor) =
        (ada.chat_beside(&agent.document).await, ada.open(&agent.document).await);
    assert!(chat.system_prompt().await.contains("You have no instructions yet"));

    let path = text(&agent.get("").await["documentPath"]);
    let rewritten = "---\nname: Digest\ndefault_file: digest\n---\nSummarise the week.\n";
    app.model().script([reads(&path), writes(&path, rewritten), says("Done")]).await;
    chat.ask("Summarise my week").await;
    editor.sees("Summarise the week.").await;
    assert_eq!(agent.get("").await["defaultFile"], "digest");
    assert!(chat.system_prompt().await.ends_with("Summarise the week.\n</your_instructions>"));
}

#[tokio::test]
async fn a_malformed_agent_is_refused_with_the_reason_before_anyone_sees_it() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let (scout, shared) = (ada.agent("").await, ada.agent("").await.publish(json!({})).await);
    let mut chat = scout.chat().await;
    for (find, replace, reason) in [
        ("Scout", "Scout\nenabled: perhaps", "Line 3 of the agent's frontmatter"),
        ("Scout", "Scout\nname: Twice", "already set on line 2"),
        ("Scout", "Scout\nagent_id: mine", "The server sets `agent_id`"),
        ("Scout", "Scout\ndefault_file: ../x", "inside the agent's folder"),
        ("Scout\n---", "Scout", "end with another `---`"),
    ] {
        // The organisation's agent would wait at a gate, if the write were worth showing.
        for target in [&scout, &shared] {
            failed_with(
                &chat.has_model(&app, edits(&target.document, find, replace)).await,
                reason,
            );
        }
    }
    assert_eq!(each(&ada.history(&scout.document).await, "kind"), ["created"]);
    let create = writes("user/playbooks/default/subagents/new.md", "---\nfiles: [open\n---\n");
    failed_with(&chat.has_model(&app, create).await, "`files` must be a list");
}

#[tokio::test]
async fn skills_are_documents_and_a_members_own_comes_first() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    ada.document("organisation/skills/tone.md", "Formal").await;
    ada.document("user/skills/Tone/SKILL.md", "Warm").await;
    app.member("Bob").await.document("user/skills/secret.md", "Hidden").await;
    let load = |name: &str| calls("load_skill", json!({ "name": name }));

    let mut chat = ada.chat().await;
    assert_eq!(succeeded(&chat.has_model(&app, load("TONE")).await), "Warm");
    failed_with(
        &chat.has_model(&app, load("secret")).await,
        "The skills are: playbook-authoring, tone.",
    );
    assert!(
        succeeded(&chat.has_model(&app, load("playbook-authoring")).await)
            .contains("?tab=config#instructions")
    );
    let mut narrow = ada.agent("files: [organisation]\n").await.chat().await;
    assert_eq!(succeeded(&narrow.has_model(&app, load("tone")).await), "Formal");
}
