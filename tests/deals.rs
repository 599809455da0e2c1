use crate::support::*;

#[tokio::test]
async fn a_deal_moves_in_every_tab_and_its_timeline_says_how() {
    let mut app = TestApp::start().await;
    let (ada, bob) = (app.member("Ada").await, app.member("Bob").await);
    let project = ada.project(&[(&bob, "contributor")]).await;
    let mut tab = bob.watch(&format!("deals:{project}")).await;
    let deal =
        ada.deal(&project, json!({ "stage": "Discovery", "fields": { "Budget": "5" } })).await;
    assert_eq!(tab.until("deal.changed").await["deal"]["name"], "Acme");

    let changes = json!({ "stage": "Proposal", "fields": { "budget": "8" } });
    deal.for_member(&bob).change(changes).await.ok();
    let moved = tab.until("deal.changed").await["deal"].clone();
    assert_eq!(moved["stage"], "Proposal");
    assert_eq!(each(&moved["fields"], "updatedBy"), ["Bob"]);

    app.crash_and_restart().await;
    assert_eq!(deal.get("").await, moved);
    let timeline = each(&deal.get("/activities").await, "text");
    assert_eq!(timeline, ["5 → 8", "Discovery → Proposal", "5", "Discovery"]);
}

#[tokio::test]
async fn a_deal_has_its_projects_access() {
    let app = TestApp::start().await;
    let (ada, vic, eve) =
        (app.member("Ada").await, app.member("Vic").await, app.member("Eve").await);
    let project = ada.project(&[(&vic, "viewer")]).await;
    let deal = ada.deal(&project, json!({})).await;
    let note = json!({ "kind": "note", "text": "Hello" });
    let said = text(&deal.add(note.clone()).await.ok()["id"]);

    for rest in ["", "/activities", &format!("/activities/{said}"), "/meetings", "/files"] {
        vic.get(&deal.route(rest)).await.ok();
        eve.get(&deal.route(rest)).await.refused(404, "not_found");
    }
    eve.get(&eve.own_deal().await.route(&format!("/activities/{said}")))
        .await
        .refused(404, "not_found");
    assert_eq!(eve.watch(&format!("deals:{project}")).await.opening["type"], "denied");
    deal.for_member(&vic).change(json!({ "stage": "Won" })).await.refused(403, "forbidden");
    deal.for_member(&vic).add(note).await.refused(403, "forbidden");
    vic.upload(&deal.calendars("/import"), ics(&[])).await.refused(403, "forbidden");
    vic.delete(&deal.route("")).await.refused(403, "forbidden");

    let private = eve.document("user/playbooks/a/PLAYBOOK.md", "").await;
    deal.change(json!({ "playbookId": private })).await.refused(404, "not_found");
}

#[tokio::test]
async fn an_activity_that_is_sent_again_is_added_once() {
    let app = TestApp::start().await;
    let deal = app.member("Ada").await.own_deal().await;
    let (route, note) = (deal.route("/activities"), json!({ "kind": "note", "text": "Call" }));
    let first = deal.user.post_once(&route, "key", note.clone()).await.ok();
    assert_eq!(deal.user.post_once(&route, "key", note).await.ok(), first);
    let other = json!({ "kind": "note", "text": "Other" });
    deal.user.post_once(&route, "key", other).await.refused(409, "idempotency_conflict");

    let email = json!({ "kind": "email", "text": "Hi", "externalId": "<1@acme.example>" });
    assert_eq!(deal.add(email.clone()).await.ok(), deal.add(email).await.ok());
    assert_eq!(each(&deal.get("/activities").await, "text"), ["Hi", "Call"]);
    for wrong in [json!({ "kind": "stage", "text": "Won" }), json!({ "kind": "note", "text": " " })]
    {
        deal.add(wrong).await.refused(400, "invalid_request");
    }
}

#[tokio::test]
async fn the_timeline_pages_by_when_things_happened_and_shows_the_start_of_a_transcript() {
    let app = TestApp::start().await;
    let deal = app.member("Ada").await.own_deal().await;
    let transcript = "é".repeat(5000);
    for (title, year) in [("b", 2021), ("a", 2020), ("c", 2021), ("d", 2022)] {
        let when = format!("{year}-01-01T00:00:00Z");
        let new =
            json!({ "kind": "meeting", "title": title, "text": transcript, "occurredAt": when });
        deal.add(new).await.ok();
    }
    let first = deal.get("/activities?pageSize=2").await;
    let rest = deal.get(&format!("/activities?cursor={}", text(&first["nextCursor"]))).await;
    assert_eq!([each(&first, "title"), each(&rest, "title")].concat(), ["d", "c", "b", "a"]);

    let listed = &first["items"][0];
    assert_eq!((text(&listed["text"]), &listed["truncated"]), ("é".repeat(600), &json!(true)));
    let one = format!("/activities/{}", text(&listed["id"]));
    assert_eq!(deal.get(&one).await["text"], transcript);
    deal.user.delete(&deal.route(&one)).await.ok();
    assert_eq!(each(&deal.get("/activities").await, "title"), ["c", "b", "a"]);
}
