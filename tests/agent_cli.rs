use crate::support::*;

#[tokio::test]
async fn the_command_line_creates_lists_and_shows_agents_and_sets_their_default_file() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let shell = ada.shell();
    let create = ["agent", "create", "Scout", "--folder=in-conversation", "--default-file=brief"];
    let created = shell.json(&create).await;
    let id = text(&created["agentId"]);
    assert_eq!([&created["folder"], &created["defaultFile"]], ["in-conversation", "brief"]);
    assert_eq!(shell.json(&["agent", "list"]).await, json!([created]));
    let heading = format!("{:36}  NAME   SCOPE  ENABLED  MODEL  LAST RUN", "ID");
    assert_eq!(shell.ok(&["agent", "list"]).await, format!("{heading}\n{id}  Scout  user   yes\n"));

    for (given, resolved) in
        [("config/x", json!("config/x")), ("none", Value::Null), ("reset", json!("overview"))]
    {
        shell.ok(&["agent", "default-file", &id, given]).await;
        assert_eq!(shell.json(&["agent", "get", "scout"]).await["defaultFile"], resolved);
    }
    assert!(!ada.markdown(&text(&created["documentId"])).await.contains("default_file"));
    let refused = shell.run(&["agent", "default-file", &id, "memory/x"]).await;
    refused.failed(2, "cannot be under `memory/`");
    shell.run(&["agent", "get", "Nobody"]).await.failed(4, "no agent named Nobody");

    let markdown = "---\nname: Clerk\nfiles: [user/in, user/out:write]\n---\n";
    ada.post("/agents", json!({ "markdown": markdown })).await.ok();
    assert!(shell.ok(&["agent", "get", "Clerk"]).await.contains("user/in:read, user/out:write"));
}

#[tokio::test]
async fn a_folder_is_imported_once_and_exported_byte_for_byte() {
    let app = TestApp::start().await;
    let shell = app.member("Ada").await.shell();
    let windows = "\u{feff}---\r\nname: Scout\r\n---\r\nLook.\r\n";
    shell.write("in/deep/Scout & co.MD", windows);
    shell.write("in/README.md", "# Our agents\n");
    shell.write("in/.git/x.md", windows);
    shell.write("in/latin.md", b"caf\xe9");

    let import = ["agent", "import", "in", "--json"];
    let first = shell.run(&import).await;
    let [scout, readme] = ["in/deep/Scout & co.MD", "skipped in/README.md"];
    assert_eq!(first.report(2), [&format!("imported {scout}"), readme, "failed in/latin.md"]);
    assert!(first.out.contains("not UTF-8"));
    assert_eq!(shell.run(&import).await.report(2)[..2], [readme, &format!("skipped {scout}")]);

    assert_eq!(shell.ok(&["agent", "export", "Scout"]).await, windows);
    let export = ["agent", "export", "--to", "out", "--json"];
    assert_eq!(shell.run(&export).await.report(0), ["exported Scout & co.md"]);
    assert_eq!(shell.read("out/Scout & co.md"), windows);
    shell.write("out/Scout & co.md", "mine");
    assert_eq!(shell.run(&export).await.report(3), ["conflict Scout & co.md"]);
    assert_eq!(shell.read("out/Scout & co.md"), "mine");
}

#[tokio::test]
async fn a_chat_takes_a_turn_for_each_line_and_can_be_carried_on() {
    let app = TestApp::with_model().await;
    let shell = app.member("Ada").await.shell();
    shell.ok(&["agent", "create", "Scout"]).await;
    app.model().script([says("Hello."), says("Two \u{1b}[2Jthings."), says("Still here.")]).await;

    let chat = shell.pipe("\u{feff}Hi\r\n\r\nAny news?\r\n", &["agent", "chat", "Scout"]).await;
    let thread = chat.err.split_whitespace().last().unwrap().to_owned();
    assert_eq!(chat.ok(), "Hello.\nTwo [2Jthings.\n");
    let more = shell.pipe("And now?", &["agent", "chat", "Scout", "--thread", &thread]).await;
    assert_eq!(more.ok(), "Still here.\n");
    let said = shell.user.get(&format!("/threads/{thread}/messages")).await.ok();
    let asked: Vec<_> = each(&said, "text").into_iter().step_by(2).collect();
    assert_eq!(asked, ["Hi", "Any news?", "And now?"]);
}

#[tokio::test]
async fn completions_know_the_commands_and_their_flags() {
    let shell = User::new("", String::new(), String::new()).shell();
    for name in ["bash", "zsh", "fish"] {
        let script = shell.ok(&["completions", name]).await;
        assert!(script.contains("default-file") && script.contains("prefer-local"), "{name}");
    }
}
