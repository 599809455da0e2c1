use crate::support::*;

/// One field of each day, oldest first.
async fn daily(user: &User, route: &str, field: &str) -> Vec<Value> {
    let answer = user.get(route).await.ok();
    answer["days"].as_array().unwrap().iter().map(|day| day[field].clone()).collect()
}

#[tokio::test]
async fn runs_count_on_their_day_in_the_readers_zone_and_private_ones_only_for_their_member() {
    let mut app = TestApp::with_flags(&MOVABLE_CLOCK).await;
    app.crash_for(app.seconds_until("2063-01-01T20:00Z")).await;
    let (ada, bob) = (app.member("Ada").await, app.member("Bob").await);
    let project = ada.project(&[(&bob, "viewer")]).await;
    let shared = ada.outside_run(&project, json!({ "visibility": "project" })).await;
    shared.post("complete", json!({})).await.ok();
    app.pass(6 * 3600).await;
    let private = ada.outside_run(&project, json!({})).await;
    private.post("fail", json!({ "detail": "No disk" })).await.ok();

    let utc = format!("/projects/{project}/run-days?days=3");
    assert_eq!(daily(&ada, &utc, "date").await, ["2062-12-31", "2063-01-01", "2063-01-02"]);
    assert_eq!(daily(&ada, &utc, "completed").await, [0, 1, 0]);
    assert_eq!(daily(&ada, &utc, "failed").await, [0, 0, 1]);
    assert_eq!(daily(&bob, &utc, "completed").await, [0, 1, 0]);
    assert_eq!(daily(&bob, &utc, "failed").await, [0, 0, 0]);
    let tokyo = format!("{utc}&timeZone=Asia/Tokyo");
    assert_eq!(daily(&ada, &tokyo, "completed").await, [0, 0, 1]);

    app.member("Eve").await.get(&utc).await.refused(404, "not_found");
    for wrong in ["days=0", "days=367", "timeZone=Mars"] {
        let route = format!("/projects/{project}/run-days?{wrong}");
        ada.get(&route).await.refused(400, "invalid_request");
    }
}

#[tokio::test]
async fn an_agents_days_hold_the_tokens_of_its_own_runs() {
    let app = TestApp::with_model().await;
    let (ada, bob) = (app.admin("Ada").await, app.member("Bob").await);
    let scout = ada.agent("").await.publish(json!({})).await;
    let lists = || uses_document(json!({ "action": "list" }));
    scout.chat().await.has_model(&app, lists()).await;
    ada.chat().await.has_model(&app, lists()).await;

    let route = scout.route("/run-days");
    for (member, field, total) in [(&ada, "open", 1), (&ada, "tokens", 38), (&bob, "tokens", 0)] {
        let days = daily(member, &route, field).await;
        assert_eq!((days.len(), days.iter().filter_map(Value::as_i64).sum::<i64>()), (30, total));
    }
}
