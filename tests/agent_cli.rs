use crate::support::*;

/// What `crewroom agent …` printed: its JSON, or its error.
async fn agent(app: &TestApp, user: &User, args: &[&str]) -> Result<Value, String> {
    let mut command = app.command();
    command.env("CREWROOM_URL", &app.url).env("CREWROOM_TOKEN", &user.token);
    let output = command.arg("agent").args(args).output().await.unwrap();
    match output.status.success() {
        true => Ok(serde_json::from_slice(&output.stdout).unwrap()),
        false => Err(String::from_utf8(output.stderr).unwrap()),
    }
}

#[tokio::test]
async fn the_command_line_creates_lists_and_shows_agents_and_sets_their_default_file() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let create = ["create", "Scout", "--folder", "in-conversation", "--default-file", "brief"];
    let created = agent(&app, &ada, &create).await.unwrap();
    let id = text(&created["agentId"]);
    assert_eq!([&created["folder"], &created["defaultFile"]], ["in-conversation", "brief"]);
    assert_eq!(agent(&app, &ada, &["list"]).await.unwrap(), json!([created]));

    for (given, resolved) in
        [("config/x", json!("config/x")), ("none", Value::Null), ("reset", json!("overview"))]
    {
        agent(&app, &ada, &["default-file", &id, given]).await.unwrap();
        assert_eq!(agent(&app, &ada, &["get", &id]).await.unwrap()["defaultFile"], resolved);
    }
    assert!(!ada.markdown(&text(&created["documentId"])).await.contains("default_file"));
    let refused = agent(&app, &ada, &["default-file", &id, "memory/x"]).await.unwrap_err();
    assert!(refused.contains("cannot be under `memory/`"), "{refused}");
}
