use crate::support::*;

#[tokio::test]
async fn a_deals_files_are_found_by_its_project_alone() {
    let app = TestApp::start().await;
    let (ada, vic, eve) =
        (app.member("Ada").await, app.member("Vic").await, app.member("Eve").await);
    let deal = ada.deal(&ada.project(&[(&vic, "viewer")]).await, json!({})).await;
    let (kept, binned) = (deal.path("Pricing.md"), deal.path("old.md"));
    let id = ada.document(&kept, "Ten percent\n").await;
    ada.open(&id).await.types(0, " discount").await;
    ada.delete(&format!("/documents/{}", ada.document(&binned, "").await)).await.ok();

    for (member, count) in [(&vic, 1), (&eve, 0)] {
        for prefix in ["", "deal/", &deal.path("pri")] {
            let listed = member.get(&format!("/documents?prefix={prefix}")).await.ok();
            assert_eq!(each(&listed, "path"), [kept.as_str()].repeat(count), "{prefix}");
        }
        let hits = member.get("/search?q=discount").await.ok();
        assert_eq!(each(&hits, "document/path"), [kept.as_str()].repeat(count));
        assert_eq!(each(&member.get("/trash").await.ok(), "path"), [binned.as_str()].repeat(count));
        assert_eq!(member.get("/export").await.text().contains(&kept), count == 1);
    }
    vic.edit(&id, "Ten", "Two").await.refused(403, "forbidden");
    eve.get(&format!("/documents/{id}")).await.refused(404, "not_found");
}

#[tokio::test]
async fn leaving_the_project_ends_a_deals_sockets_and_topics() {
    let app = TestApp::start().await;
    let (ada, bob) = (app.member("Ada").await, app.member("Bob").await);
    let project = ada.project(&[(&bob, "contributor")]).await;
    let mut deals = bob.watch(&format!("deals:{project}")).await;
    let deal = ada.deal(&project, json!({})).await;
    let mut files = bob.watch(&format!("files:deal/{}", deal.id)).await;
    let id = ada.document(&deal.path("notes"), "Notes\n").await;
    assert_eq!(files.until("file.changed").await["document"]["id"], id);
    let mut editor = bob.open(&id).await;

    ada.delete(&format!("/projects/{project}/members/{}", bob.id)).await.ok();
    assert_eq!(editor.socket.closed().await, 4403);
    files.until("denied").await;
    deals.until("denied").await;
}

#[tokio::test]
async fn a_deleted_deal_leaves_its_files_in_the_trash_and_takes_no_more() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let deal = ada.own_deal().await;
    let id = ada.document(&deal.path("notes"), "Keep me\n").await;
    ada.delete(&deal.route("")).await.ok();

    let late = json!({ "path": deal.path("late"), "markdown": "" });
    ada.post("/documents", late).await.refused(404, "not_found");
    let restored = ada.post(&format!("/trash/{id}/restore"), json!({})).await.ok();
    assert!(text(&restored["path"]).starts_with(&format!("project/{}/", deal.project)));
    assert_eq!(ada.markdown(&id).await, "Keep me\n");
}

#[tokio::test]
async fn files_are_grouped_by_agent_and_each_group_opens_its_default_file() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let (deal, agent) = (ada.own_deal().await, ada.agent("default_file: wiki\n").await);
    let inside = |name| deal.path(&format!("agent-{}/{name}", agent.id));
    ada.document(&inside("outputs/reps/jo/weekly/w35"), "").await;
    let wiki = ada.document(&inside("wiki.md"), "").await;
    ada.document(&deal.path("contract"), "").await;

    let files = deal.get("/files").await;
    assert_eq!(each(&files["others"], "path"), [deal.path("contract")]);
    assert_eq!(each(&files["agents"], "name"), ["Scout"]);
    assert_eq!(
        each(&files["agents"][0]["files"], "displayPath"),
        ["reps/jo/weekly/w35", "wiki.md"]
    );
    assert_eq!(files["agents"][0]["defaultDocumentId"], wiki);
    let outputs = agent.get("/outputs").await;
    assert_eq!((&outputs["inConversations"]["count"], &outputs["owned"]), (&json!(2), &json!([])));
}

#[tokio::test]
async fn an_agent_on_a_deal_keeps_its_memory_and_outputs_there_and_still_has_its_config() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let (deal, agent) = (ada.own_deal().await, ada.agent("files: []\n").await);
    let template = agent.file("config/template", "").await;
    let general = agent.file("overview", "").await;
    let folder = deal.path(&format!("agent-{}", agent.id));
    let mut chat = deal.chat(Some(&agent)).await;

    let fact = calls("remember", json!({ "kind": "note", "text": "They buy in May" }));
    succeeded(&chat.has_model(&app, fact).await);
    succeeded(&chat.has_model(&app, writes(&format!("{folder}/overview"), "Going well\n")).await);
    let files = deal.get("/files").await["agents"][0]["files"].clone();
    assert_eq!(each(&files, "relativePath"), ["memory/notes.md", "overview"]);
    let prompt = chat.system_prompt().await;
    assert!(prompt.contains(&format!("what you have produced, in {folder}/ (1)")), "{prompt}");
    assert!(prompt.contains(&template) && !prompt.contains(&general), "{prompt}");
    failed_with(&chat.has_model(&app, writes(&deal.path("other"), "")).await, "grants");
}

#[tokio::test]
async fn a_private_run_keeps_out_of_a_shared_deal_until_a_person_agrees() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let (deal, agent) = (ada.deal(&ada.project(&[]).await, json!({})).await, ada.agent("").await);
    let mut chat = deal.chat(Some(&agent)).await;
    chat.has_model(&app, calls("remember", json!({ "kind": "note", "text": "Private" }))).await;
    assert_eq!(
        each(&agent.get("/outputs").await["owned"], "path"),
        [agent.path("memory/notes.md")]
    );

    let overview = deal.path(&format!("agent-{}/overview", agent.id));
    app.model().script([writes(&overview, "For all\n"), says("Done")]).await;
    chat.say("Share it").await;
    let gate = chat.gate().await;
    assert_eq!(deal.get("/files").await["agents"], json!([]));
    ada.decide(&gate, "approve", json!({})).await.ok();
    chat.finishes().await;
    assert_eq!(each(&deal.get("/files").await["agents"][0]["files"], "path"), [overview]);
}

#[tokio::test]
async fn a_shared_run_reaches_its_own_projects_deals_and_no_others() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let (ours, private) =
        (ada.deal(&ada.project(&[]).await, json!({})).await, ada.own_deal().await);
    ada.document(&private.path("notes"), "Secret\n").await;
    app.model().script([says("Ready")]).await;
    let mut chat =
        ada.run_in(&ours.project, json!({ "firstMessage": "Hi", "visibility": "project" })).await;
    chat.finishes().await;

    succeeded(&chat.has_model(&app, writes(&ours.path("plan"), "Plan\n")).await);
    failed_with(&chat.has_model(&app, reads(&private.path("notes"))).await, "no such");
    let read = calls("deal", json!({ "action": "read", "id": private.id }));
    failed_with(&chat.has_model(&app, read).await, "no such deal");
    let listed = succeeded(&chat.has_model(&app, calls("deal", json!({ "action": "list" }))).await);
    assert!(listed.contains(&ours.id) && !listed.contains(&private.id), "{listed}");
    let attach = format!("/threads/{}/context/deal/{}", chat.thread, private.id);
    ada.put(&attach, json!({})).await.refused(404, "not_found");
}
