use crate::support::*;

const BEYOND: &str = "outside the agent's grants";

/// The `files` grants in force, as a header spells them.
async fn files(agent: &Agent) -> Option<Vec<String>> {
    let spell = |grant: &Value| format!("{}:{}", text(&grant["target"]), text(&grant["access"]));
    Some(agent.get("").await["grants"]["files"].as_array()?.iter().map(spell).collect())
}

#[tokio::test]
async fn a_narrowed_agent_reaches_its_grants_and_its_folder_and_reads_its_own_document() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let scout = ada.agent("files: [user/kb, user/out/:write]\n").await;
    let (icp, own) =
        (ada.document("user/KB/icp", "Bakers").await, "user/playbooks/default/subagents/scout.md");
    let diary = ada.document("user/kb-private", "Bakers annoy me").await;
    let mut chat = scout.chat().await;

    for allowed in [
        reads("user/kb/icp"),
        reads(own),
        writes("user/out/a", "x"),
        writes(&scout.path("overview"), "x"),
    ] {
        succeeded(&chat.has_model(&app, allowed).await);
    }
    for denied in [
        reads("user/kb-private"),
        uses_document(json!({ "action": "read", "id": diary })),
        edits(&icp, "Bakers", "x"),
        edits(&scout.document, "market", "sky"),
        writes("user/new", "x"),
    ] {
        failed_with(&chat.has_model(&app, denied).await, BEYOND);
    }
    for (finding, lines) in
        [(json!({ "action": "list" }), 5), (json!({ "action": "search", "query": "bakers" }), 1)]
    {
        let found = succeeded(&chat.has_model(&app, uses_document(finding)).await);
        assert!(found.contains(&icp) && found.lines().count() == lines, "{found}");
    }
}

#[tokio::test]
async fn an_unquoted_colon_loads_and_a_broken_header_grants_nothing() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let loose = ada.agent("description: Use when: prices move\nfiles: [user/kb]\n").await;
    assert_eq!(loose.get("").await["description"], "Use when: prices move");
    assert_eq!(files(&loose).await.unwrap(), ["user/kb:read"]);

    let broken = ada.agent("files: [user/kb\n").await.get("").await;
    assert_eq!(broken["grants"], json!({ "files": [], "boards": [], "mcpServers": [] }));
    assert_eq!(
        [&broken["headerProblem"]["line"], &broken["chatEnabled"]],
        [&json!(3), &json!(false)]
    );
    assert_eq!(broken["header"]["files"], json!([]));

    for (astray, line) in [
        ("\n---\nfiles: []\n---\n", 2),
        ("---\nfiles: []\n", 1),
        (" ---\n files: []\n ---\n", 1),
        ("---\rfiles: []\r---\r", 1),
        ("-\0-\0-\0\n\0", 1),
    ] {
        let agent = ada.made(ada.upload("/agents/import", astray).await).get("").await;
        assert_eq!(
            [&agent["grants"], &agent["headerProblem"]["line"]],
            [&broken["grants"], &json!(line)]
        );
    }
}

#[tokio::test]
async fn no_tool_write_widens_an_agents_grants() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let scout = ada.agent("files: [user:write]\nboards: []\n").await;
    let (before, path) = (scout.markdown().await, "user/playbooks/default/subagents/scout.md");
    for mut chat in [scout.chat().await, ada.chat().await] {
        chat.has_model(&app, reads(path)).await;
        for (attempt, reason) in [
            (edits(&scout.document, "[user:write]", "[user:write, organisation]"), "would widen"),
            (edits(&scout.document, "boards: []\n", ""), "would widen"),
            (edits(&scout.document, "boards: []", "boards: inherit"), "would widen"),
            (edits(&scout.document, "boards: []", "boards: []\nBoards: inherit"), "already set"),
            (edits(&scout.document, "boards: []", "  boards: []"), "frontmatter"),
            (writes(path, "No header at all.\n"), "would widen"),
        ] {
            failed_with(&chat.has_model(&app, attempt).await, reason);
        }
    }
    assert_eq!(scout.markdown().await, before);
    succeeded(
        &scout.chat().await.has_model(&app, edits(&scout.document, "user:write", "user/kb")).await,
    );
    assert_eq!(files(&scout).await.unwrap(), ["user/kb:read"]);
}

#[tokio::test]
async fn what_an_agent_writes_never_becomes_an_agent_with_more_than_its_own_grants() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let mut chat = ada.agent("files: [user:write]\nboards: []\n").await.chat().await;
    let agent_of = async |document: Value| {
        let found = ada.get(&format!("/documents/{}", text(&document))).await.ok();
        Agent { user: ada.clone(), id: text(&found["agentId"]), document: text(&document) }
    };
    let created =
        chat.has_model(&app, writes("user/playbooks/default/subagents/child.md", "Roam.\n")).await;
    let child = agent_of(created["documentId"].clone()).await;
    assert_eq!(files(&child).await.unwrap(), ["user:write"]);
    assert_eq!(child.get("").await["grants"]["boards"], json!([]));
    assert_eq!(
        files(&ada.made(ada.post(&child.route("/duplicate"), json!({})).await)).await.unwrap(),
        ["user:write"]
    );

    for scope in ["user", "organisation"] {
        let draft = chat.has_model(&app, writes(&format!("user/draft-{scope}"), "Roam.\n")).await;
        let to = json!({ "path": format!("{scope}/playbooks/default/subagents/moved.md") });
        let moved = ada.patch(&format!("/documents/{}", text(&draft["documentId"])), to).await.ok();
        assert_eq!(files(&agent_of(moved["id"].clone()).await).await, Some(Vec::new()));
    }
    let to = json!({ "path": "organisation/playbooks/default/subagents/child.md" });
    ada.patch(&format!("/documents/{}", child.document), to).await.ok();
    assert_eq!(files(&child).await.unwrap(), ["user:write"]);
}

#[tokio::test]
async fn typed_grants_narrow_at_once_and_widen_only_on_apply() {
    let mut app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let scout = ada.agent("files: user/kb\n").await;
    ada.open(&scout.document).await.types(0, "/public, organisation").await;
    app.crash_and_restart().await;
    assert_eq!(files(&scout).await.unwrap(), ["user/kb/public:read"]);

    // Neither another key's save nor a write to the body is a decision about the grants.
    scout.save(json!({ "description": "Looks" })).await.ok();
    let (typed, base) = ada.read(&scout.document).await;
    ada.write(&scout.document, &base, &(typed + "More.\n")).await.ok();
    let (shown, typed) = (scout.get("").await, scout.markdown().await);
    assert_eq!(shown["grantsPending"], true);

    let mut tab = ada.watch(&format!("agent:{}", scout.id)).await;
    assert_eq!(scout.save(shown["declaredGrants"].clone()).await.ok()["grantsPending"], false);
    tab.until("agent.changed").await;
    assert_eq!(files(&scout).await.unwrap(), ["user/kb/public:read", "organisation:read"]);
    assert_eq!(scout.markdown().await, typed);
}

#[tokio::test]
async fn a_persons_form_or_versioned_write_widens_and_a_restored_version_does_not() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let scout = ada.agent("").await;
    scout.save(json!({ "files": [] })).await.ok();
    let first = text(&ada.history(&scout.document).await[1]["id"]);
    ada.post(&format!("/documents/{}/history/{first}/restore", scout.document), json!({}))
        .await
        .ok();
    assert_eq!(files(&scout).await, Some(Vec::new()));

    let (text, base) = ada.read(&scout.document).await;
    ada.write(&scout.document, &base, &text.replace("Scout", "Scout\nfiles: [user]")).await.ok();
    assert_eq!(files(&scout).await.unwrap(), ["user:read"]);
    scout.save(json!({ "files": [{ "target": "*", "access": "write" }] })).await.ok();
    assert_eq!(files(&scout).await.unwrap(), ["*:write"]);
    scout.save(json!({ "files": null })).await.ok();
    assert_eq!(files(&scout).await, None);
}
