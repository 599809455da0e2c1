use crate::support::*;

#[tokio::test]
async fn a_folder_falls_into_namespaces_at_any_depth_and_follows_its_files() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let scout = ada.agent("").await;
    let mut tab = ada.watch(&format!("agent:{}", scout.id)).await;
    assert_eq!(scout.get("/outputs").await["owned"], json!([]));
    let mut ids = Vec::new();
    for path in [
        "archives/2026-08-31",
        "config/brief",
        "memory/notes.md",
        "outputs/reps/jo/weekly/35",
        "overview",
    ] {
        ids.push(scout.file(path, "x").await);
        assert_eq!(tab.until("file.changed").await["document"]["path"], scout.path(path));
    }

    let outputs = scout.get("/outputs").await;
    let shown = |namespace: &str| each(&outputs["byNamespace"][namespace], "displayPath");
    assert_eq!(each(&outputs["owned"], "documentId"), ids);
    assert_eq!([shown("config"), shown("memory")], [["brief"], ["notes.md"]]);
    assert_eq!(shown("outputs"), ["archives/2026-08-31", "reps/jo/weekly/35", "overview"]);

    ada.patch(&format!("/documents/{}", ids[0]), json!({ "path": "user/kept" })).await.ok();
    assert_eq!(tab.until("file.changed").await["removed"], true);
    ada.patch(&format!("/documents/{}", ids[3]), json!({ "path": scout.path("config/35") }))
        .await
        .ok();
    ada.delete(&format!("/documents/{}", ids[4])).await.ok();
    assert_eq!(
        each(&scout.get("/outputs").await["owned"], "relativePath"),
        ["config/35", "config/brief", "memory/notes.md"]
    );
}

#[tokio::test]
async fn touched_is_what_the_agent_edited_elsewhere_and_never_anyones_memory() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let (scout, other) = (ada.agent("").await, ada.agent("").await);
    ada.document("user/kb/untouched", "x").await;
    let mut chat = scout.chat().await;
    for path in ["user/kb/icp", &scout.path("overview"), &other.path("memory/notes.md")] {
        succeeded(&chat.has_model(&app, writes(path, "x")).await);
    }
    assert_eq!(each(&scout.get("/outputs").await["touched"], "path"), ["user/kb/icp"]);
    assert!(chat.system_prompt().await.contains("edited elsewhere (1):\n- user/kb/icp (id "));
}

#[tokio::test]
async fn each_member_sees_only_their_own_files_and_runs_of_an_organisation_agent() {
    let app = TestApp::with_model().await;
    let (ada, bob) = (app.member("Ada").await, app.member("Bob").await);
    let scout = ada.agent("").await.publish(json!({})).await;
    let (for_bob, topic) = (scout.for_member(&bob), format!("agent:{}", scout.id));
    let (mut adas_tab, mut bobs_tab) = (ada.watch(&topic).await, bob.watch(&topic).await);
    for_bob.get("/outputs").await;

    scout.chat().await.has_model(&app, writes(&scout.path("overview"), "Private")).await;
    assert_eq!(adas_tab.until("run.changed").await["agentId"], scout.id);
    let closed = ada.project(&[]).await;
    ada.document(&format!("project/{closed}/agent-{}/brief", scout.id), "x").await;
    ada.post(
        &format!("/projects/{closed}/runs"),
        json!({ "firstMessage": "Go", "agentId": scout.id, "visibility": "project" }),
    )
    .await
    .ok();
    scout.save(json!({ "description": "Seen by all" })).await.ok();
    assert_eq!(bobs_tab.next().await["type"], "agent.changed");

    for (agent, files, runs) in [(&scout, 1, 2), (&for_bob, 0, 0)] {
        let (outputs, summary) = (agent.get("/outputs").await, agent.get("").await);
        assert_eq!(each(&outputs["owned"], "path").len(), files);
        assert_eq!(outputs["inConversations"]["count"], files);
        assert_eq!([&summary["runCount7d"], &summary["runCount30d"]], [runs; 2]);
        assert_eq!(summary["lastRunAt"].is_string(), runs > 0);
        assert_eq!(each(&agent.get("/runs").await, "runId").len(), runs);
    }
    app.sql("UPDATE runs SET created_at = created_at - 8 * 86400000 WHERE visibility = 'private'");
    let summary = scout.get("").await;
    assert_eq!([&summary["runCount7d"], &summary["runCount30d"]], [1, 2]);
}

#[tokio::test]
async fn the_default_file_is_set_cleared_and_reset_and_need_not_exist() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let scout = ada.agent("").await;
    let (route, untouched) = (scout.route("/default-file"), scout.markdown().await);
    let set = async |value: Value| ada.put(&route, json!({ "defaultFile": value })).await;
    let answer =
        |file: Value, exists| json!({ "agentId": scout.id, "defaultFile": file, "exists": exists });

    assert_eq!(set(json!("./outputs//brief")).await.ok(), answer(json!("outputs/brief"), false));
    let (brief, overview) =
        (scout.file("outputs/brief", "x").await, scout.file("Overview.md", "x").await);
    assert_eq!(scout.get("/outputs").await["defaultDocumentId"], brief);
    assert_eq!(set(json!("none")).await.ok(), answer(Value::Null, false));
    assert_eq!(set(Value::Null).await.ok(), answer(json!("overview"), true));
    assert_eq!(scout.get("/outputs").await["defaultDocumentId"], overview);

    for invalid in ["../x", "/x", "memory/notes", "a,b", ""] {
        set(json!(invalid)).await.refused(400, "invalid_request");
    }
    assert_eq!(scout.markdown().await, untouched);
    app.member("Bob")
        .await
        .put(&route, json!({ "defaultFile": "x" }))
        .await
        .refused(404, "not_found");
    assert_eq!(ada.agent("default_file: ../x\n").await.get("").await["defaultFile"], "overview");
}

#[tokio::test]
async fn outputs_go_to_the_organisation_only_with_its_namespace() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let scout = ada.agent("namespace: org\n").await;
    let shared = format!("organisation/agent-{}", scout.id);
    scout.file("overview", "x").await;
    let overview = ada.document(&format!("{shared}/overview"), "x").await;
    let summary = scout.get("").await;
    assert_eq!([&summary["folderPath"], &summary["memoryPath"]], [&shared, &scout.path("memory")]);
    assert_eq!(scout.get("/outputs").await["defaultDocumentId"], overview);
}
