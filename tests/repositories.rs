use crate::support::*;

fn pull_request(number: u32, title: &str) -> Value {
    json!({ "repositoryOwner": "acme", "repositoryName": "site", "number": number, "title": title })
}

#[tokio::test]
async fn only_an_owner_connects_a_repository_and_its_token_is_never_seen_again() {
    let app = TestApp::with_flags(&["--max-repositories", "1"]).await;
    let mut github = app.github().await;
    let (ada, grace, eve) =
        (github.ada.clone(), app.member("Grace").await, app.member("Eve").await);
    let membership = github.route(&format!("members/{}", grace.id));
    ada.put(&membership, json!({ "role": "contributor" })).await.ok();
    let repository = github.connect("acme/site", json!([{ "number": 1, "title": "Bug" }])).await;

    github.connect_as(&grace, "acme/site", GITHUB_TOKEN).await.refused(403, "forbidden");
    grace.delete(&repository).await.refused(403, "forbidden");
    for route in ["repositories", "issues", "issues/acme/site/1", "pull-requests"] {
        let read = grace.get(&github.route(route)).await;
        assert!(read.status == 200 && !read.text().contains(GITHUB_TOKEN));
        eve.get(&github.route(route)).await.refused(404, "not_found");
    }
    assert_eq!(
        eve.watch(&format!("repositories:{}", github.project)).await.opening["type"],
        "denied"
    );
    for file in std::fs::read_dir(app.data.path()).unwrap() {
        let bytes = std::fs::read(file.unwrap().path()).unwrap_or_default();
        assert!(!String::from_utf8_lossy(&bytes).contains(GITHUB_TOKEN));
    }

    github.set(json!({ "repository": "acme/docs" })).await;
    github.connect_as(&ada, "acme/docs", GITHUB_TOKEN).await.refused(409, "limit_reached");
    let again =
        github.connect_as(&ada, "ACME/site.git", &format!(" {GITHUB_TOKEN}\r\n")).await.ok();
    assert!(repository.ends_with(&text(&again["id"])));
}

#[tokio::test]
async fn a_wrong_token_repository_or_host_is_named_and_nothing_is_stored() {
    let app = TestApp::start().await;
    let github = app.github().await;
    github.set(json!({ "repository": "acme/site" })).await;
    for (repository, token, why) in [
        ("acme/site", "expired", "does not accept the token"),
        ("acme/site", "two\nlines", "not a GitHub token"),
        ("acme/missing", GITHUB_TOKEN, "no such repository"),
        ("acme/a%2Fb", GITHUB_TOKEN, "letters, digits"),
        ("acme", GITHUB_TOKEN, "owner/name"),
    ] {
        let refused = github.connect_as(&github.ada, repository, token).await;
        assert!(text(&refused.refused(400, "invalid_request")["detail"]).contains(why), "{why}");
    }
    github.ada.put("/allowed-hosts", json!({ "hosts": [] })).await.ok();
    github
        .connect_as(&github.ada, "acme/site", GITHUB_TOKEN)
        .await
        .refused(400, "host_not_allowed");
    assert_eq!(github.requests().await, ["missing 1: 404", "site 1: 401"]);
    assert_eq!(github.get("repositories").await["items"], json!([]));
}

#[tokio::test]
async fn a_token_rests_once_its_host_is_not_allowed_or_its_member_is_no_owner() {
    let app = TestApp::start().await;
    let (mut github, grace) = (app.github().await, app.member("Grace").await);
    let membership = github.route(&format!("members/{}", grace.id));
    github.ada.put(&membership, json!({ "role": "owner" })).await.ok();
    let repository = github.connect("acme/site", json!([])).await;
    github.connect_as(&grace, "acme/site", GITHUB_TOKEN).await.ok();
    github.changes(3).await;
    github.requests().await;

    github.ada.put("/allowed-hosts", json!({ "hosts": [] })).await.ok();
    github.sync(&repository).await;
    assert!(text(&github.get("issues").await["problems"][0]).contains("not an allowed host"));
    github.ada.delete(&membership).await.ok();
    github.sync(&repository).await;
    assert!(text(&github.get("issues").await["problems"][0]).contains("no longer an owner"));
    assert_eq!(github.requests().await, [""; 0]);
}

#[tokio::test]
async fn a_run_records_its_pull_request_which_a_sync_then_keeps_current() {
    let app = TestApp::start().await;
    let mut github = app.github().await;
    let (ada, project) = (github.ada.clone(), github.project.clone());
    assert_eq!(github.get("pull-requests").await["coverageStart"], Value::Null);
    let run = ada.outside_run(&project, json!({ "visibility": "project" })).await;
    let mut flow = ada.watch(&format!("flow:{project}")).await;

    run.post("pull-requests", pull_request(7, "Draft")).await.ok();
    let shown = flow.until("run.changed").await;
    assert_eq!(shown["pullRequest"]["url"], "https://github.com/acme/site/pull/7");
    run.post("pull-requests", pull_request(7, "Fix the\nfooter")).await.ok();
    run.post("complete", json!({})).await.ok();
    assert_eq!(ada.get(&run.path).await.ok()["pullRequest"]["title"], "Fix the footer");
    let list = github.get("pull-requests").await;
    assert!(each(&list, "title") == ["Fix the footer"] && list["coverageStart"].is_string());

    github.changes(2).await;
    let merged = json!([{ "number": 7, "title": "Footer", "pull": true, "state": "merged" }]);
    github.connect("Acme/Site", merged).await;
    let reported = run.post("pull-requests", pull_request(7, "Stale")).await.ok();
    assert_eq!(reported["pullRequest"]["url"], format!("{}/Acme/Site/pull/7", github.url));
    assert_eq!(each(&github.get("pull-requests").await, "state"), ["merged"]);

    for (field, value) in [
        ("url", json!("javascript:alert(1)")),
        ("repositoryName", json!("../x")),
        ("number", json!(0)),
    ] {
        let mut wrong = pull_request(8, "Odd");
        wrong[field] = value;
        run.post("pull-requests", wrong).await.refused(400, "invalid_request");
    }
}

#[tokio::test]
async fn a_private_runs_pull_request_is_its_members_alone() {
    let app = TestApp::start().await;
    let (ada, grace) = (app.member("Ada").await, app.member("Grace").await);
    let project = ada.project(&[(&grace, "contributor")]).await;
    let list = format!("/projects/{project}/pull-requests");
    let mut tab = grace.watch(&format!("repositories:{project}")).await;
    let private = ada.outside_run(&project, json!({})).await;
    private.post("pull-requests", pull_request(7, "Secret")).await.ok();

    assert_eq!(each(&ada.get(&list).await.ok(), "title"), ["Secret"]);
    let seen = grace.get(&list).await.ok();
    assert_eq!((&seen["items"], &seen["coverageStart"]), (&json!([]), &Value::Null));
    grace.get(&format!("{list}/acme/site/7")).await.refused(404, "not_found");

    let shared = ada.outside_run(&project, json!({ "visibility": "project" })).await;
    let route = format!("{}/pull-requests", shared.path);
    grace.post(&route, pull_request(7, "Mine")).await.refused(403, "forbidden");
    shared.post("pull-requests", pull_request(7, "Public")).await.ok();
    tab.until("records.changed").await;
    private.post("pull-requests", pull_request(7, "Secret")).await.ok();
    let rival = grace.outside_run(&project, json!({ "visibility": "project" })).await;
    for title in ["Mine", "Mine again"] {
        rival.post("pull-requests", pull_request(7, title)).await.ok();
    }
    for member in [ada, grace] {
        assert_eq!(each(&member.get(&list).await.ok(), "title"), ["Public"]);
    }
}

#[tokio::test]
async fn a_run_records_a_hundred_pull_requests_which_go_with_its_chat() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let project = ada.personal_project().await;
    let run = ada.outside_run(&project, json!({})).await;
    for number in 1..=100 {
        run.post("pull-requests", pull_request(number, "Step")).await.ok();
    }
    run.post("pull-requests", pull_request(101, "Step")).await.refused(409, "limit_reached");
    run.post("pull-requests", pull_request(100, "Last step")).await.ok();

    let thread = text(&ada.get(&run.path).await.ok()["rootSessionId"]);
    ada.delete(&format!("/threads/{thread}")).await.ok();
    let list = ada.get(&format!("/projects/{project}/pull-requests")).await.ok();
    assert_eq!(list["items"], json!([]));
}
