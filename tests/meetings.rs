use crate::support::*;

/// Allows the receiver's host, and subscribes to a calendar of `events` there.
async fn subscribe(app: &TestApp, deal: &Deal, host: &Receiver, events: &[String]) -> Value {
    let allowed = json!({ "hosts": [host.host] });
    app.admin("Root").await.put("/allowed-hosts", allowed).await.ok();
    let (route, url) = (deal.calendars(""), format!("http://{}/secret.ics", host.host));
    let serve = async { host.call().await.answer_with(200, &ics(events)).await };
    tokio::join!(deal.user.post(&route, json!({ "url": url })), serve).0.ok()
}

#[tokio::test]
async fn a_files_events_go_to_their_deals_and_the_rest_to_nobody() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let acme = ada.own_deal().await;
    let weekly = event("Acme weekly", 60, "RRULE:FREQ=WEEKLY;COUNT=2");
    let events =
        [weekly, event("Intro", 90, "ATTENDEE:mailto:jo@zed.example"), event("Dentist", 5, "")];
    assert_eq!(acme.import(&events).await["upcoming"], 4);
    let before = acme.get("/meetings").await;
    assert_eq!(each(&before, "title"), ["Acme weekly", "Acme weekly"]);

    let zed = ada.deal(&acme.project, json!({ "name": "Zed", "contacts": ["zed.example"] })).await;
    let all = ada.get(&format!("/projects/{}/meetings", acme.project)).await.ok();
    assert_eq!(each(&all, "title"), ["Acme weekly", "Intro", "Acme weekly"]);

    acme.import(&events[..1]).await;
    assert_eq!(each(&ada.get(&acme.calendars("")).await.ok(), "name"), ["work.ics"]);
    assert_eq!(acme.get("/meetings").await, before);
    assert_eq!(zed.get("/meetings").await["items"], json!([]));

    ada.upload(&zed.calendars(&format!("/import?dealId={}", zed.id)), ics(&events[2..])).await.ok();
    assert_eq!(each(&zed.get("/meetings").await, "title"), ["Dentist"]);
    ada.upload(&acme.calendars("/import"), "Subject,Start\n").await.refused(400, "invalid_request");
}

#[tokio::test]
async fn a_url_is_read_every_quarter_of_an_hour_and_a_failure_loses_nothing() {
    let mut app = TestApp::with_flags(&MOVABLE_CLOCK).await;
    let (deal, host) = (app.member("Ada").await.own_deal().await, Receiver::start().await);
    let calendar = subscribe(&app, &deal, &host, &[event("Acme demo", 600, "")]).await;
    assert!(!calendar.to_string().contains("secret"));
    app.crash_and_restart().await;
    let mut tab = deal.user.watch(&format!("deals:{}", deal.project)).await;

    app.pass(15 * 60).await;
    host.call().await.answer(503).await;
    assert!(text(&tab.until("calendar.changed").await["calendar"]["problem"]).contains("503"));
    assert_eq!(each(&deal.get("/meetings").await, "title"), ["Acme demo"]);

    app.pass(15 * 60).await;
    host.call().await.answer_with(200, &ics(&[event("Acme signing", 900, "")])).await;
    assert_eq!(tab.until("meetings.changed").await["dealId"], deal.id);
    assert_eq!(tab.until("calendar.changed").await["calendar"]["problem"], Value::Null);
    assert_eq!(each(&deal.get("/meetings").await, "title"), ["Acme signing"]);
}

#[tokio::test]
async fn a_calendar_is_read_only_while_its_host_is_allowed_and_its_member_stays() {
    let app = TestApp::start().await;
    let (ada, bob, host) =
        (app.admin("Ada").await, app.member("Bob").await, Receiver::start().await);
    let deal = ada.deal(&ada.project(&[(&bob, "contributor")]).await, json!({})).await;
    let url = json!({ "url": format!("http://{}/a.ics", host.host) });
    bob.post(&deal.calendars(""), url).await.refused(400, "host_not_allowed");
    let added = subscribe(&app, &deal.for_member(&bob), &host, &[event("Acme", 60, "")]).await;
    let refresh = deal.calendars(&format!("/{}/refresh", text(&added["id"])));

    ada.put("/allowed-hosts", json!({ "hosts": [] })).await.ok();
    assert!(text(&ada.post(&refresh, json!({})).await.ok()["problem"]).contains("allow"));
    ada.delete(&format!("/projects/{}/members/{}", deal.project, bob.id)).await.ok();
    assert_eq!(ada.post(&refresh, json!({})).await.ok()["upcoming"], 0);
    assert_eq!(deal.get("/meetings").await["items"], json!([]));
}

#[tokio::test]
async fn a_files_series_comes_into_view_as_time_passes() {
    let mut app = TestApp::with_flags(&MOVABLE_CLOCK).await;
    let deal = app.member("Ada").await.own_deal().await;
    deal.import(&[event("Acme renewal", 60, "RRULE:FREQ=DAILY;INTERVAL=70")]).await;
    let first = each(&deal.get("/meetings").await, "startsAt");
    let mut tab = deal.user.watch(&format!("deals:{}", deal.project)).await;

    app.pass(20 * 24 * 3600).await;
    tab.until("meetings.changed").await;
    let next = each(&deal.get("/meetings").await, "startsAt");
    assert!((first.len(), next.len()) == (1, 1) && next > first, "{first:?} {next:?}");
}
