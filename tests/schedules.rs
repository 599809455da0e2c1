use crate::support::*;

#[tokio::test]
async fn a_schedule_fires_a_private_run_that_ends_by_itself() {
    let mut app = TestApp::with_model_and(&MOVABLE_CLOCK).await;
    app.pass(app.seconds_until("2063-01-01T00:00Z")).await;
    let ada = app.member("Ada").await;
    let scout = ada.agent("chat_enabled: false\n").await;
    let trigger = json!({ "type": "cron", "schedule": "0 7 * * *", "timezone": "europe/paris" });
    let source = scout.add_trigger(json!({ "trigger": trigger })).await;
    assert_eq!(source["reading"], "At 07:00 (Europe/Paris)");
    assert_eq!(source["nextTimes"][0], "2063-01-01T06:00:00Z");

    let (mut flow, archive) = (ada.own_flow().await, scout.path("archives/2063-01-01"));
    app.model().script([writes(&archive, "Last week"), says("Done")]).await;
    app.pass(7 * HOUR).await;
    let run = flow.run_that_is("completed").await;
    assert_eq!((&run["visibility"], &run["agentId"]), (&json!("private"), &json!(scout.id)));
    assert!(said_in(&app.model().request(1).await).contains("copy it to archives/2063-01-01"));
    assert_eq!(scout.get("/outputs").await["owned"][0]["run"]["runId"], run["runId"]);
    assert_eq!(ada.get("/threads").await.ok()["items"], json!([]), "it is not one of her chats");
    let search = format!("/runs?q={}", text(&run["title"]));
    assert_eq!(ada.get(&search).await.ok()["items"][0]["runId"], run["runId"]);
}

#[tokio::test]
async fn times_missed_while_the_server_was_down_make_one_late_run() {
    let mut app = TestApp::with_model_and(&MOVABLE_CLOCK).await;
    app.pass(app.seconds_until("2063-01-01T00:10Z")).await;
    let scout = app.member("Ada").await.agent("").await;
    scout.user.playbook(&scout.when("cron 0 * * * *")).await;

    app.crash_for(5 * HOUR).await;
    app.model().request(1).await;
    let mut flow = scout.user.own_flow().await;
    app.model().script([says("Late"), says("On time")]).await;
    flow.run_that_is("completed").await;
    app.pass(HOUR).await;
    flow.run_that_is("completed").await;
    assert_eq!(
        each(&scout.firings().await, "dueAt"),
        ["2063-01-01T01:00:00Z", "2063-01-01T06:00:00Z"]
    );
}

#[tokio::test]
async fn each_time_of_day_fires_once_across_a_clock_change_and_restarts() {
    // 01:30, 02:30 and 07:00 in New York, and then 01:30 the next day.
    let spring = ["03-11T06:30", "03-11T07:00", "03-11T11:00", "03-12T05:30"];
    let autumn = ["11-04T05:30", "11-04T07:30", "11-04T12:00", "11-05T06:30"];
    for times in [spring, autumn] {
        let times = times.map(|time| format!("2063-{time}:00Z"));
        let mut app = TestApp::with_model_and(&MOVABLE_CLOCK).await;
        app.pass(app.seconds_until(&times[0]) - HOUR).await;
        let scout = app.member("Ada").await.agent("").await;
        let block = |time| scout.when(&format!("cron `{time} * * *` America/New_York"));
        scout.user.playbook(&["30 1", "30 2", "0 7"].map(block).concat()).await;

        for time in &times {
            let mut flow = scout.user.own_flow().await;
            app.model().script([says("Done")]).await;
            app.pass(app.seconds_until(time)).await;
            flow.run_that_is("completed").await;
            app.crash_for(20 * 60).await;
        }
        assert_eq!(each(&scout.firings().await, "dueAt"), times);
    }
}

#[tokio::test]
async fn a_disabled_agent_is_skipped_and_the_blocks_next_agent_runs() {
    let mut app = TestApp::with_model_and(&MOVABLE_CLOCK).await;
    let ada = app.member("Ada").await;
    let (off, on) = (ada.named_agent("Off", "enabled: false\n").await, ada.agent("").await);
    ada.playbook(&format!("## When: cron @daily\n{} then {}\n", off.reference(), on.reference()))
        .await;

    let mut flow = ada.own_flow().await;
    app.pass(24 * HOUR).await;
    assert_eq!(flow.run_that_is("active").await["agentId"], on.id);
    assert_eq!(off.firings().await[0]["skipped"], "This agent has `enabled: false`.");
    ada.post(&off.route("/run"), json!({})).await.refused(403, "forbidden");
}
