use crate::support::*;

const SITE: &str = "Acme/Site";
const DAY: u32 = 24 * HOUR;

fn issues(count: u32) -> Value {
    (1..=count)
        .map(|number| json!({ "number": number, "title": format!("Bug {number}") }))
        .collect()
}

#[tokio::test]
async fn issues_are_read_page_by_page_without_the_pull_requests_among_them() {
    let app = TestApp::start().await;
    let mut github = app.github().await;
    github.set(json!({ "repository": SITE, "items": issues(205) })).await;
    let more = json!([
        { "number": 206, "title": "100% done", "state": "closed" },
        { "number": 207, "title": "Fix it", "pull": true, "state": "merged" },
        { "number": 208, "title": "Try it", "pull": true },
    ]);
    github.connect(SITE, more).await;
    assert_eq!(
        github.requests().await,
        ["Site 1: 200", "issues 1: 200", "issues 2: 200", "issues 3: 200", "pulls 1: 200"]
    );

    let (mut titles, mut query) = (Vec::new(), "issues?state=open".to_owned());
    loop {
        let page = github.get(&query).await;
        titles.extend(each(&page, "title"));
        let Some(cursor) = page["nextCursor"].as_str() else { break };
        query = format!("issues?state=open&cursor={cursor}");
    }
    assert_eq!(titles, Vec::from_iter(each(&issues(205), "title").into_iter().rev()));
    assert_eq!(each(&github.get("issues?search=0%25+DONE").await, "state"), ["closed"]);
    assert_eq!(each(&github.get("issues?search=%25").await, "title"), ["100% done"]);
    assert_eq!(each(&github.get("issues?search=site%23204").await, "title"), ["Bug 204"]);
    assert_eq!(each(&github.get("pull-requests").await, "state"), ["open", "merged"]);

    let found = github.get("pull-requests/acme/SITE/207").await;
    assert_eq!(found["url"], format!("{}/Acme/Site/pull/207", github.url));
    github.ada.get(&github.route("issues/acme/site/207")).await.refused(404, "not_found");
}

#[tokio::test]
async fn a_later_sync_asks_only_for_what_changed_and_none_follows_a_disconnection() {
    let mut app = TestApp::with_flags(&MOVABLE_CLOCK).await;
    let mut github = app.github().await;
    let repository = github.connect(SITE, issues(250)).await;
    github.requests().await;
    app.pass(5 * 60).await;
    github.changes(2).await;
    assert_eq!(github.requests().await, ["issues 1: 304", "pulls 1: 304"]);

    github.set(json!({ "repository": SITE, "items": [{ "number": 1, "state": "closed" }] })).await;
    app.crash_for(5 * 60).await;
    github.reconnect().await;
    github.changes(2).await;
    assert_eq!(github.requests().await, ["issues 1: 200", "pulls 1: 304"]);
    assert_eq!(each(&github.get("issues?state=closed").await, "title"), ["Bug 1"]);

    github.ada.delete(&repository).await.ok();
    github.changes(1).await;
    assert_eq!(github.get("issues").await["items"], json!([]));
    app.pass(DAY).await;
    assert_eq!(github.requests().await, [""; 0]);
    assert_eq!(app.number("SELECT count(*) FROM repository_syncs"), 0);
}

#[tokio::test]
async fn a_deleted_issue_is_dropped_and_a_renamed_repository_is_followed() {
    let mut app = TestApp::with_flags(&MOVABLE_CLOCK).await;
    let mut github = app.github().await;
    github.connect(SITE, issues(2)).await;
    github.set(json!({ "repository": SITE, "remove": [1], "renameTo": "acme/web" })).await;
    for left in [vec!["Bug 2", "Bug 1"], vec!["Bug 2"]] {
        app.pass(DAY).await;
        github.changes(2).await;
        assert_eq!(each(&github.get("issues").await, "title"), left);
    }
    let moved = github.get("issues/acme/site/2").await;
    assert_eq!(moved["url"], format!("{}/acme/web/issues/2", github.url));
}

#[tokio::test]
async fn a_spent_rate_limit_pauses_every_repository_of_the_token_until_its_reset() {
    let mut app = TestApp::with_flags(&MOVABLE_CLOCK).await;
    let mut github = app.github().await;
    let other = github.connect("acme/other", json!([])).await;
    let reset = jiff::Timestamp::now().as_second() + 1800;
    let limit = json!({ "repository": SITE, "items": issues(250), "remaining": 3, "reset": reset });
    github.set(limit).await;
    github.connect_as(&github.ada, SITE, GITHUB_TOKEN).await.ok();
    // The connection, and the end of the pull requests. The issues are left after their first page.
    github.changes(2).await;

    let due = github.ada.post(&format!("{other}/sync"), json!({})).await.ok();
    assert_eq!(
        text(&due["pausedUntil"]).parse::<jiff::Timestamp>().unwrap().as_second(),
        reset + 1
    );
    assert_eq!(github.get("issues").await["syncing"], true);
    app.pass(1500).await;
    let so_far = github.set(json!({ "remaining": 5000 })).await;
    assert_eq!(so_far, ["Site 1: 200", "issues 1: 200", "pulls 1: 200"]);

    app.crash_for(400).await;
    github.reconnect().await;
    github.changes(4).await;
    assert_eq!(
        github.requests().await,
        ["issues 1: 304", "issues 2: 200", "issues 3: 200", "pulls 1: 304", "pulls 1: 304"]
    );
    assert_eq!(github.get("issues/acme/site/1").await["title"], "Bug 1");
}

#[tokio::test]
async fn a_secondary_rate_limit_is_waited_out_for_as_long_as_it_says() {
    let mut app = TestApp::with_flags(&MOVABLE_CLOCK).await;
    let mut github = app.github().await;
    let repository = github.connect(SITE, issues(1)).await;
    github
        .set(json!({ "failures": [{ "status": 403, "headers": { "retry-after": "900" } }] }))
        .await;
    github.ada.post(&format!("{repository}/sync"), json!({})).await.ok();
    github.changes(1).await;
    assert!(text(&github.get("issues").await["problems"][0]).contains("rate limit"));

    app.pass(700).await;
    assert_eq!(github.set(json!({ "failures": [] })).await, ["issues 1: 403"]);
    app.pass(200).await;
    github.changes(2).await;
    assert_eq!(github.requests().await, ["issues 1: 304", "pulls 1: 304"]);
    assert_eq!(github.get("issues").await["problems"], json!([]));

    let bare = json!({ "status": 403, "message": "You have exceeded a secondary rate limit." });
    github.set(json!({ "failures": [bare] })).await;
    let sync = format!("{repository}/sync");
    assert!(github.ada.post(&sync, json!({})).await.ok()["pausedUntil"].is_null());
    github.changes(1).await;
    assert!(github.ada.post(&sync, json!({})).await.ok()["pausedUntil"].is_string());
}

#[tokio::test]
async fn a_list_that_fails_says_why_keeps_its_records_and_spares_the_other() {
    let app = TestApp::start().await;
    let mut github = app.github().await;
    let repository = github.connect(SITE, issues(1)).await;
    let elsewhere = json!({ "location": format!("{}/healthz", app.url) });
    for (status, headers, why) in [
        (401, json!({}), "does not accept the token"),
        (403, json!({}), "read access"),
        (404, json!({}), "no such repository"),
        (502, json!({}), "502"),
        (200, json!({}), "not one of GitHub's"),
        (301, elsewhere, "another host"),
    ] {
        let failure = json!({ "when": "/issues", "status": status, "headers": headers });
        github.set(json!({ "failures": [failure] })).await;
        github.sync(&repository).await;
        let list = github.get("issues").await;
        let problem = text(&list["problems"][0]);
        assert!(problem.starts_with("Acme/Site: ") && problem.contains(why), "{problem}");
        assert_eq!(each(&list, "title"), ["Bug 1"]);
        assert_eq!(github.get("pull-requests").await["problems"], json!([]));
    }

    github.set(json!({ "failures": [{ "when": "/issues", "status": 410 }] })).await;
    github.sync(&repository).await;
    assert_eq!(github.get("issues").await["problems"], json!([]), "issues may be turned off");
}

#[tokio::test]
async fn a_sync_stops_at_its_limit_and_stores_no_link_that_is_not_a_page() {
    let app = TestApp::with_flags(&["--max-repository-records", "100"]).await;
    let mut github = app.github().await;
    let repository = github.connect(SITE, issues(250)).await;
    assert_eq!(app.number("SELECT count(*) FROM records"), 100);

    let odd = json!([{ "number": 250, "html_url": "javascript:alert(1)" }]);
    github.set(json!({ "repository": SITE, "items": odd })).await;
    github.sync(&repository).await;
    let list = github.get("issues").await;
    assert!(
        text(&list["items"][0]["url"]).starts_with("http://") && list["problems"][0].is_string()
    );
}

#[tokio::test]
async fn a_linked_issue_outlasts_the_limit_but_not_its_deletion() {
    let flags = [&MOVABLE_CLOCK[..], &["--max-repository-records", "100"]].concat();
    let mut app = TestApp::with_flags(&flags).await;
    let mut github = app.github().await;
    github.connect(SITE, issues(2)).await;
    let link = json!({
        "kind": "issue", "projectId": github.project, "provider": "github",
        "repositoryOwner": "Acme", "repositoryName": "Site", "number": 1,
    });
    github.ada.priority("Ship").await.link(link).await.ok();

    let newer: Vec<u32> = (3..=102).collect();
    let items: Value = newer.iter().map(|it| json!({ "number": it, "title": "New" })).collect();
    let (add, remove) = (json!({ "repository": SITE, "items": items }), [newer, vec![1]].concat());
    for (change, linked) in [(add, 200), (json!({ "repository": SITE, "remove": remove }), 404)] {
        github.set(change).await;
        for _ in 0..2 {
            app.pass(DAY).await;
            github.changes(2).await;
        }
        assert_eq!(github.ada.get(&github.route("issues/acme/site/1")).await.status, linked);
        assert_eq!(app.number("SELECT count(*) FROM records"), if linked == 200 { 101 } else { 1 });
    }
}
