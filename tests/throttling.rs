use crate::support::*;

/// Asks until the answer is a 429, and returns that.
async fn flood(ask: impl AsyncFn() -> Reply) -> Reply {
    for _ in 0..2000 {
        let reply = ask().await;
        if reply.status == 429 {
            reply.refused(429, "rate_limited");
            return reply;
        }
    }
    panic!("it was never refused");
}

async fn begin_sign_on(app: &TestApp, client: &reqwest::Client, forwarded_for: &str) -> Reply {
    let request = client.post(format!("{}/api/v1/sso/attempts", app.url));
    Reply::to(request.header("x-forwarded-for", forwarded_for).json(&json!({}))).await
}

#[tokio::test]
async fn a_token_that_is_spent_is_refused_at_every_door_and_no_other_is() {
    let mut app = TestApp::with_flags(&["--max-requests", "1"]).await;
    let ada = app.member("Ada").await;
    let other = text(&ada.post("/tokens", json!({ "name": "CI" })).await.ok()["token"]);

    let refusal = flood(async || ada.get("/me").await).await;
    assert!((1..=60).contains(&refusal.header("retry-after").parse().unwrap_or(0)));
    let post = async |path: &str| {
        Reply::to(ada.client.post(format!("{}{path}", app.url)).bearer_auth(&ada.token)).await
    };
    flood(async || post("/mcp").await).await;
    flood(async || post("/hooks/unknown").await).await;
    comes_true("a refused socket", async || ada.socket("/live").await.err() == Some(429)).await;
    let is_turned_away = async || Editor::try_join(&ada, "user/plan.md").await.is_none();
    comes_true("a refused join", is_turned_away).await;
    ada.with_token(&other).get("/me").await.ok();

    app.flags.extend(UNTHROTTLED.map(String::from));
    app.crash_and_restart().await;
    for _ in 0..3 {
        ada.get("/me").await.ok();
    }
}

#[tokio::test]
async fn the_command_line_waits_for_as_long_as_it_is_told() {
    let app = TestApp::with_flags(&["--max-requests", "60"]).await;
    let ada = app.member("Ada").await;
    let shell = ada.shell();
    flood(async || ada.get("/me").await).await;
    shell.pipe("Ship\n", &["doc", "put", "user/plan.md"]).await.ok();
    assert_eq!(shell.ok(&["doc", "cat", "user/plan.md"]).await, "Ship\n");
}

#[tokio::test]
async fn a_flood_of_single_sign_on_is_throttled_whatever_address_it_claims() {
    let (app, client) = (TestApp::start().await, http());
    flood(async || {
        begin_sign_on(&app, &client, &format!("192.0.2.{}", rand::random::<u8>())).await
    })
    .await;
}

#[tokio::test]
async fn behind_a_trusted_proxy_a_flood_of_single_sign_on_stops_only_its_sender() {
    let (app, client) = (TestApp::with_flags(&["--trusted-proxy", "127.0.0.1"]).await, http());
    let claimed =
        || format!("192.0.2.{}, 2001:db8::{:x}", rand::random::<u8>(), rand::random::<u16>());
    flood(async || begin_sign_on(&app, &client, &claimed()).await).await;
    for _ in 0..50 {
        begin_sign_on(&app, &client, "192.0.2.1").await.refused(404, "not_found");
    }
}
