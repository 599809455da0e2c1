use crate::support::*;

#[tokio::test]
async fn absent_keys_read_as_the_runtime_takes_them_and_unknown_ones_are_kept_in_order() {
    let app = TestApp::start().await;
    let scout =
        app.member("Ada").await.agent("zeta: 1\ntools:\n  - Read\n  - Grep\nboards: []\n").await;
    let agent = scout.get("").await;
    let header = &agent["header"];
    assert_eq!(
        header["custom"],
        json!([{ "key": "zeta", "value": "1" }, { "key": "tools", "value": "Read, Grep" }])
    );
    assert_eq!(
        [&agent["folder"], &agent["namespace"], &agent["defaultFile"]],
        ["core", "user", "overview"]
    );
    assert_eq!([&header["enabled"], &header["chatEnabled"], &header["memoryInject"]], [true; 3]);
    assert_eq!(agent["grants"], json!({ "files": null, "boards": [], "mcpServers": null }));
}

#[tokio::test]
async fn the_form_sets_adds_and_removes_keys_and_leaves_every_other_byte() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let file = |keys: &str| {
        format!("\u{feff}---\r\n# mine\r\nName:   Scout\r\n\r\n{keys}---\r\n*  Look\r\n")
    };
    let scout = ada
        .made(ada.upload("/agents/import", file("model: opus # best\r\n\r\navatar: x\r\n")).await);

    let changes = json!({ "model": "haiku", "avatar": null, "whenToUse": "a: b\n---\nfiles: x", "description": null });
    let saved = scout.save(changes).await.ok();
    assert_eq!(saved["header"]["whenToUse"], "a: b\n---\nfiles: x");
    assert_eq!(
        scout.markdown().await,
        file("model: haiku # best\r\n\r\nwhen_to_use: \"a: b\\n---\\nfiles: x\"\r\n")
    );
    scout.save(json!({ "agentId": uuid() })).await.refused(400, "invalid_request");
    scout.for_member(&app.member("Bob").await).save(json!({})).await.refused(404, "not_found");
}

#[tokio::test]
async fn a_form_save_merges_with_typing_in_the_header_and_the_body() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let scout = ada.agent("memory_inject: true\ndescription: One\n").await;
    let mut editor = ada.open(&scout.document).await;
    let in_flight = [editor.type_offline(0, " Two"), editor.type_offline(1, " Daily.")];

    scout.save(json!({ "memoryInject": false })).await.ok();
    for update in in_flight {
        editor.send_update(&update).await;
    }
    editor.saved().await;
    editor.sees("memory_inject: false").await;
    assert_eq!(
        scout.markdown().await,
        "---\nname: Scout\nmemory_inject: false\ndescription: One Two\n---\nWatch the market. Daily.\n"
    );
}

#[tokio::test]
async fn no_write_changes_or_duplicates_the_agent_id() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let (scout, other) = (ada.agent("").await, ada.agent("").await);
    let pinned = format!("---\nname: Scout\nagent_id: {}\n---\nWatch the market.\n", scout.id);

    let (text, base) = ada.read(&scout.document).await;
    let stolen = text.replace("Scout\n", &format!("Scout\nagent_id: {}\n", other.id));
    ada.write(&scout.document, &base, &stolen).await.ok();
    assert_eq!(scout.markdown().await, pinned);

    let mut editor = ada.open(&scout.document).await;
    for typed in ["0", "\nagentId: second"] {
        editor.types(0, typed).await;
        assert_eq!(scout.markdown().await, pinned);
    }
    editor.types(1, " Still here.").await;
    assert_eq!(ada.open(&scout.document).await.xml(), editor.xml());
    assert_eq!(other.get("").await["documentId"], other.document);
}

#[tokio::test]
async fn an_imported_id_stays_in_the_text_and_means_nothing() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let first = ada.agent("").await;
    let key = format!("agent_id: {}\n", first.id);
    let second = ada.agent(&key).await;
    ada.edit(&second.document, "market", "sky").await.ok();
    assert!(second.markdown().await.contains(&key));
    assert_ne!(second.get("").await["header"]["agentId"], first.id);
    assert_eq!(first.get("").await["documentId"], first.document);
}

#[tokio::test]
async fn a_model_is_found_by_alias_then_by_name_and_else_is_the_default() {
    let app = TestApp::with_model().await;
    let (root, ada) = (app.admin("Root").await, app.member("Ada").await);
    let big = json!({ "api": "openai", "url": app.model().url, "name": "big" });
    let target = json!({ "modelId": root.post("/models", big).await.ok()["id"] });
    ada.put("/model-aliases/sonnet", target.clone()).await.refused(403, "forbidden");
    root.put("/model-aliases/Sonnet", target).await.ok();
    assert_eq!(each(&ada.get("/model-aliases").await.ok(), "modelName"), ["big"]);

    let scout = ada.agent("").await;
    for (written, used) in [
        ("inherit", ["scripted", "default"]),
        ("unheard-of", ["scripted", "default"]),
        ("BIG", ["big", "name"]),
        ("sonnet", ["big", "alias"]),
    ] {
        let model = &scout.save(json!({ "model": written })).await.ok()["modelInUse"];
        assert_eq!([&model["name"], &model["chosenBy"]], used);
    }
    app.model().script([says("Hi")]).await;
    scout.chat().await.ask("Hello").await;
    assert_eq!(app.model().request(1).await["model"], "big");

    root.delete("/model-aliases/sonnet").await.ok();
    assert_eq!(scout.get("").await["modelInUse"]["name"], "scripted");
}
