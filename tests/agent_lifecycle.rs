use crate::support::*;

#[tokio::test]
async fn a_new_agent_has_only_the_keys_it_was_given_and_the_first_brings_a_playbook() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let plain = ada.made(ada.post("/agents", json!({ "name": "Renewal Watch" })).await);
    assert_eq!(plain.markdown().await, "---\nname: Renewal Watch\n---\n");
    let playbook = plain.get("").await["playbook"].clone();
    assert_eq!(playbook["path"], "user/playbooks/default/PLAYBOOK.md");

    let fuller = json!({ "name": "Renewal Watch", "folder": "background", "defaultFile": "brief" });
    let second = ada.made(ada.post("/agents", fuller).await).get("").await;
    assert_eq!([&second["folder"], &second["defaultFile"]], ["background", "brief"]);
    assert_eq!(second["playbook"], playbook);
    ada.post("/agents", json!({ "name": "X", "defaultFile": "../x" }))
        .await
        .refused(400, "invalid_request");
}

#[tokio::test]
async fn a_duplicate_has_its_own_id_and_config_but_no_memory() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let scout = ada.agent("files: []\nagent_id: old\n").await;
    ada.edit(&scout.document, "the market", &scout.path("config/list")).await.ok();
    for path in ["config/list", "memory/notes.md", "overview"] {
        scout.file(path, "x").await;
    }
    let copy = ada.made(ada.post(&scout.route("/duplicate"), json!({})).await);
    assert_eq!(
        copy.markdown().await,
        format!("---\nname: Scout copy\nfiles: []\n---\nWatch {}.\n", copy.path("config/list"))
    );
    assert_eq!(each(&copy.get("/outputs").await["owned"], "relativePath"), ["config/list"]);
    assert_eq!(copy.get("").await["grants"]["files"], json!([]));
}

#[tokio::test]
async fn publishing_leaves_memory_and_history_behind_and_the_own_agent_shadows_it() {
    let app = TestApp::start().await;
    let (ada, bob) = (app.member("Ada").await, app.member("Bob").await);
    let own = ada.agent("").await;
    ada.edit(&own.document, "market", "sky").await.ok();
    for path in ["config/list", "memory/notes.md", "overview"] {
        own.file(path, "x").await;
    }
    let shared = own.publish(json!({})).await;
    let owned = &shared.for_member(&bob).get("/outputs").await["owned"];
    assert_eq!(each(owned, "path"), [format!("organisation/agent-{}/config/list", shared.id)]);
    assert_eq!(each(&bob.history(&shared.document).await, "kind"), ["created"]);

    let listed = async |user: &User, query: &str| {
        each(&user.get(&format!("/agents{query}")).await.ok(), "agentId")
    };
    assert_eq!(listed(&bob, "").await, [&*shared.id]);
    assert_eq!(listed(&ada, "").await, [&*own.id]);
    assert_eq!(listed(&ada, "?includeShadowed=true").await.len(), 2);
    assert_eq!(shared.get("").await["shadowedBy"], own.id);
    ada.post(&own.route("/publish"), json!({ "retire": true })).await.refused(409, "path_taken");

    ada.delete(&own.route("?withFiles=true")).await.ok();
    assert_eq!(listed(&ada, "").await, [&*shared.id]);
    assert_eq!(each(&ada.get("/trash").await.ok(), "id").len(), 4);
    ada.post(&format!("/trash/{}/restore", own.document), json!({})).await.ok();
    assert_eq!(listed(&ada, "").await, [&*own.id]);
}

#[tokio::test]
async fn an_organisation_agent_and_its_config_are_changed_only_by_those_named() {
    let app = TestApp::start().await;
    let (root, ada) = (app.admin("Root").await, app.member("Ada").await);
    let (bob, cat) = (app.member("Bob").await, app.member("Cat").await);
    let own = ada.agent("").await;
    let scout = own.publish(json!({ "editors": [bob.id], "retire": true })).await;
    ada.get(&own.route("")).await.refused(404, "not_found");

    let config = |name: &str| format!("organisation/agent-{}/config/{name}", scout.id);
    for user in [&root, &ada, &bob] {
        scout.for_member(user).save(json!({ "description": user.id })).await.ok();
        user.document(&config(&user.id), "x").await;
    }
    let (rubric, cats) =
        (ada.document(&config("rubric"), "x").await, cat.document("organisation/mine", "x").await);
    for refused in [
        scout.for_member(&cat).save(json!({ "description": "Mine" })).await,
        cat.delete(&scout.route("")).await,
        cat.edit(&rubric, "x", "y").await,
        cat.post(
            "/documents",
            json!({ "path": config("new").to_uppercase().replace("ORGANISATION", "organisation") }),
        )
        .await,
        cat.patch(&format!("/documents/{cats}"), json!({ "path": config("moved") })).await,
    ] {
        refused.refused(403, "forbidden");
    }

    let editors = format!("/documents/{}/editors", scout.document);
    let mut bobs_editor = bob.open(&rubric).await;
    bob.put(&editors, json!({ "editors": [cat.id] })).await.refused(403, "forbidden");
    let named = ada.put(&editors, json!({ "editors": [cat.id] })).await.ok();
    assert_eq!(
        (text(&named["publisher"]["name"]), each(&named["editors"], "name")),
        ("Ada".into(), vec!["Cat".into()])
    );
    assert_eq!(bobs_editor.socket.closed().await, 4403);
    cat.edit(&rubric, "x", "y").await.ok();
}

#[tokio::test]
async fn a_chat_refuses_messages_while_its_agent_is_deleted_or_retired() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let scout = ada.agent("").await;
    let mut chat = scout.chat().await;
    let thread = format!("/threads/{}", chat.thread);
    let post =
        async |what: &str| ada.post(&format!("{thread}/{what}"), json!({ "text": "Hi" })).await;
    ada.delete(&scout.route("")).await.ok();
    post("messages").await.refused(409, "agent_gone");

    ada.post(&format!("/trash/{}/restore", scout.document), json!({})).await.ok();
    app.model().script([says("Hello")]).await;
    chat.ask("Back?").await;
    scout.publish(json!({ "retire": true })).await;
    post("messages").await.refused(409, "agent_gone");
    post("retry").await.refused(409, "agent_gone");
    assert_eq!(each(&chat.messages().await, "text"), ["Back?", "Hello"]);
}

#[tokio::test]
async fn a_new_agent_goes_under_the_playbook_that_is_named() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let new = |playbook: &str| json!({ "name": "Scout", "playbook": playbook });
    let scout = ada.post("/agents", new("sales")).await.ok();
    assert_eq!(scout["documentPath"], "user/playbooks/sales/subagents/scout.md");
    let detail = ada.get(&format!("/agents/{}", text(&scout["agentId"]))).await.ok();
    assert_eq!(detail["playbook"]["path"], "user/playbooks/sales/PLAYBOOK.md");
    for wrong in ["", "..", "sales/east"] {
        ada.post("/agents", new(wrong)).await.refused(400, "invalid_path");
    }
}
