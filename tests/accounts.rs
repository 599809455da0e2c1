use reqwest::Method;

use crate::support::*;

async fn browser(app: &TestApp, method: Method, path: &str, cookie: &str, body: Value) -> Reply {
    let request = http().request(method, format!("{}/api/v1{path}", app.url));
    Reply::to(request.header("origin", &app.url).header("cookie", cookie).json(&body)).await
}

async fn redeem(app: &TestApp, link: &str, name: &str, password: &str) -> Reply {
    let body =
        json!({ "secret": link.split_once('#').unwrap().1, "name": name, "password": password });
    browser(app, Method::POST, "/links/redeem", "", body).await
}

async fn sign_in(app: &TestApp, name: &str, password: &str) -> Reply {
    browser(app, Method::POST, "/logins", "", json!({ "name": name, "password": password })).await
}

fn cookie(reply: &Reply) -> String {
    reply.header("set-cookie").split(';').next().unwrap().into()
}

#[tokio::test]
async fn each_start_prints_a_setup_link_until_there_is_an_admin() {
    let mut app = TestApp::start().await;
    let first = app.printed().await;
    app.crash_and_restart().await;
    let second = app.printed().await;

    redeem(&app, &second, "Ada", "short").await.refused(400, "invalid_request");
    let joined = redeem(&app, &second, "Ada", "correct horse").await;
    assert_eq!(joined.ok()["admin"], true);
    assert!(joined.header("set-cookie").contains("HttpOnly; SameSite=Lax"));
    for link in [first, second] {
        redeem(&app, &link, "Eve", "correct horse").await.refused(404, "not_found");
    }
}

#[tokio::test]
async fn an_invitation_admits_one_member() {
    let app = TestApp::start().await;
    let (ada, bob) = (app.admin("Ada").await, app.member("Bob").await);
    bob.post("/invitations", json!({})).await.refused(403, "forbidden");
    let link = text(&ada.post("/invitations", json!({})).await.ok()["url"]);

    redeem(&app, &link, "BOB", "correct horse").await.refused(409, "name_taken");
    assert_eq!(redeem(&app, &link, "Cy", "correct horse").await.ok()["admin"], false);
    redeem(&app, &link, "Di", "correct horse").await.refused(404, "not_found");
    assert_eq!(each(&bob.get("/members").await.ok(), "name"), ["Ada", "Bob", "Cy"]);
}

#[tokio::test]
async fn a_password_signs_in_until_signing_out_or_a_new_password() {
    let app = TestApp::start().await;
    app.member("Ada").await;
    sign_in(&app, "Ada", "correct horse").await.refused(401, "wrong_password");
    let first = redeem(&app, &app.run(&["user", "link", "ada"]).await, "", "correct horse").await;
    sign_in(&app, "Ada", "wrong horse").await.refused(401, "wrong_password");
    sign_in(&app, "Nobody", "correct horse").await.refused(401, "wrong_password");

    let login = cookie(&sign_in(&app, " ada ", "correct horse").await);
    let mut socket =
        Socket::connect(&format!("{}/live", app.url), &[("cookie", &login)]).await.unwrap();
    browser(&app, Method::DELETE, "/logins/current", &login, json!({})).await.ok();
    assert_eq!(socket.closed().await, 4401);
    browser(&app, Method::GET, "/me", &login, json!({})).await.refused(401, "unauthenticated");

    browser(&app, Method::GET, "/me", &cookie(&first), json!({})).await.ok();
    redeem(&app, &app.run(&["user", "link", "Ada"]).await, "", "battery staple").await.ok();
    browser(&app, Method::GET, "/me", &cookie(&first), json!({}))
        .await
        .refused(401, "unauthenticated");
}

#[tokio::test]
async fn a_member_changes_their_password_and_only_that_login_goes_on() {
    let app = TestApp::start().await;
    let script = app.member("Ada").await;
    let ada = app.log_in("Ada").await;
    let elsewhere = cookie(&sign_in(&app, "Ada", "correct horse").await);
    let link = app.run(&["user", "link", "Ada"]).await;
    let change = async |current: &str, new: &str| {
        ada.put("/me/password", json!({ "currentPassword": current, "newPassword": new })).await
    };

    change("wrong horse", "battery staple").await.refused(403, "forbidden");
    change("correct horse", "short").await.refused(400, "invalid_request");
    browser(&app, Method::GET, "/me", &elsewhere, json!({})).await.ok();
    change("correct horse", "battery staple").await.ok();

    browser(&app, Method::GET, "/me", &elsewhere, json!({})).await.refused(401, "unauthenticated");
    redeem(&app, &link, "", "another one").await.refused(404, "not_found");
    sign_in(&app, "Ada", "correct horse").await.refused(401, "wrong_password");
    sign_in(&app, "Ada", "battery staple").await.ok();
    script.get("/me").await.ok();
    let guesses =
        futures_util::future::join_all((0..20).map(|_| change("guess", "mine now!"))).await;
    guesses.iter().find(|reply| reply.status != 403).unwrap().refused(429, "rate_limited");
}

#[tokio::test]
async fn only_a_login_links_an_account_at_the_provider() {
    let app = TestApp::start().await;
    let (script, link) = (app.member("Ada").await, json!({ "link": true }));
    script.post("/sso/attempts", link.clone()).await.refused(403, "forbidden");
    let no_provider = app.log_in("Ada").await.post("/sso/attempts", link).await;
    no_provider.refused(404, "not_found");
}

#[tokio::test]
async fn guessing_one_members_password_is_throttled() {
    let app = TestApp::start().await;
    let guesses =
        futures_util::future::join_all((0..20).map(|_| sign_in(&app, "Ada", "guess"))).await;
    guesses.iter().find(|reply| reply.status != 401).unwrap().refused(429, "rate_limited");
    sign_in(&app, "Bob", "guess").await.refused(401, "wrong_password");
}

#[tokio::test]
async fn a_token_is_stored_hashed_and_revoking_it_closes_its_sockets() {
    let app = TestApp::start().await;
    let (ada, bob) = (app.member("Ada").await, app.member("Bob").await);
    let made = ada.post("/tokens", json!({ "name": "CI" })).await.ok();
    let (script, path) =
        (ada.with_token(&text(&made["token"])), format!("/tokens/{}", text(&made["id"])));
    let mut editor = script.open("user/notes").await;
    assert_eq!(
        app.number(&format!("SELECT count(*) FROM tokens WHERE secret_hash = '{}'", script.token)),
        0
    );

    bob.delete(&path).await.refused(404, "not_found");
    ada.delete(&path).await.ok();
    assert_eq!(editor.socket.closed().await, 4401);
    script.get("/me").await.refused(401, "unauthenticated");
    assert_eq!(script.socket("/sync/user/notes").await.err(), Some(401));
}

#[tokio::test]
async fn another_sites_page_cannot_use_the_cookie_or_rebind_a_name() {
    let app = TestApp::start().await;
    let login = format!("crewroom_login={}", app.member("Ada").await.token);
    let me = || http().get(format!("{}/api/v1/me", app.url)).header("cookie", &login);
    Reply::to(me()).await.ok();

    let origin = Reply::to(me().header("origin", "http://other.test"))
        .await
        .refused(403, "origin_not_allowed");
    let host = Reply::to(me().header("host", "other.test")).await.refused(403, "host_not_allowed");
    assert!([origin, host].iter().all(|problem| text(&problem["detail"]).contains("--public-url")));
    let headers = [("cookie", login.as_str()), ("origin", "http://other.test")];
    assert_eq!(Socket::connect(&format!("{}/live", app.url), &headers).await.err(), Some(403));
}

#[tokio::test]
async fn the_apps_pages_can_run_and_fetch_only_what_is_the_servers_own() {
    let app = TestApp::start().await;
    let page = app.probe("/documents/any").await;
    let policy = page.header("content-security-policy");
    assert!(policy.starts_with("default-src 'self';") && policy.contains("frame-ancestors 'none'"));
    for opening in ["script-src", "http", "*"] {
        assert!(!policy.contains(opening), "{policy}");
    }
}
