use futures_util::future::join_all;

use crate::support::*;

#[tokio::test]
async fn a_program_reports_a_run_asks_and_finishes_with_no_model_connected() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let deploy = ada.outside_run(&ada.project(&[]).await, json!({ "agentName": "CI" })).await;
    assert_eq!(deploy.post("start", json!({})).await.ok()["state"], "active");
    deploy.post("messages", json!({ "text": "Tests pass" })).await.ok();
    deploy
        .post("messages", json!({ "text": "I approve", "role": "user" }))
        .await
        .refused(403, "forbidden");
    let thread = format!("/threads/{}/messages", deploy.thread());
    ada.post(&thread, json!({ "text": "Good" })).await.ok();

    let question = json!({ "kind": "question", "prompt": "Where?", "options": ["EU", "US"] });
    let gate = deploy.post("gates", question).await.ok();
    assert_eq!(deploy.state().await, "blocked");
    assert_eq!(each(&ada.bell().await, "prompt"), ["Where?"]);
    let (heard, _) =
        tokio::join!(deploy.wait(&gate), ada.decide(&gate, "answer", json!({ "text": "EU" })));
    assert_eq!([&heard.ok()["answer"], &heard.ok()["answeredBy"]], ["EU", "Ada"]);
    assert_eq!(deploy.state().await, "active");

    assert_eq!(deploy.post("complete", json!({})).await.ok()["state"], "completed");
    let messages = deploy.program.get(&thread).await.ok();
    assert_eq!(each(&messages, "role"), ["user", "assistant", "user"]);
    assert_eq!(each(&messages, "authorName"), ["Ada", "CI", "Ada"]);
    for (what, body) in [
        ("messages", json!({ "text": "More" })),
        ("gates", json!({ "kind": "approval", "prompt": "More?" })),
        ("heartbeat", json!({})),
        ("fail", json!({ "detail": "No" })),
    ] {
        deploy.post(what, body).await.refused(409, "run_ended");
    }
}

#[tokio::test]
async fn a_repeated_report_takes_effect_once_even_after_a_crash() {
    let mut app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let deploy = ada.outside_run(&ada.project(&[]).await, json!({})).await;
    let send = async |what: &str, body: Value| {
        deploy.program.post_once(&format!("{}/{what}", deploy.path), what, body).await
    };
    let approval = |prompt| json!({ "kind": "approval", "prompt": prompt });
    let gates = join_all((0..5).map(|_| send("gates", approval("Go?")))).await;
    let receipt = send("messages", json!({ "text": "Hi" })).await.ok();

    app.crash_and_restart().await;
    let again = send("gates", approval("Go?")).await.ok();
    assert!(gates.iter().all(|gate| gate.ok() == again));
    assert_eq!(send("messages", json!({ "text": "Hi" })).await.ok(), receipt);
    send("gates", approval("Stop?")).await.refused(409, "idempotency_conflict");
    assert_eq!(ada.get(&deploy.path).await.ok()["needsInputCount"], 1);
}

#[tokio::test]
async fn of_racing_verdicts_and_a_cancel_the_program_hears_the_one_that_won() {
    let app = TestApp::start().await;
    let (ada, bob) = (app.member("Ada").await, app.member("Bob").await);
    let project = ada.project(&[(&bob, "contributor")]).await;
    for round in 0..10 {
        let deploy = ada.outside_run(&project, json!({ "visibility": "project" })).await;
        let gate = deploy.ask("Go?").await;
        let mut verdicts = [(&ada, "approve"), (&bob, "reject"), (&bob, "approve")];
        verdicts.rotate_left(round % 3);
        let answers =
            join_all(verdicts.map(|(who, verdict)| who.decide(&gate, verdict, json!({}))));
        let cancel = async {
            if round % 2 == 1 {
                deploy.post("cancel", json!({})).await.ok();
            }
        };
        let (heard, answers, ()) = tokio::join!(deploy.wait(&gate), answers, cancel);

        let (won, lost): (Vec<_>, Vec<_>) = answers.iter().partition(|it| it.status == 200);
        lost.iter().for_each(|reply| drop(reply.refused(409, "gate_stale")));
        match won[..] {
            [only] => assert_eq!(only.ok(), heard.ok()),
            [] => assert_eq!((round % 2, &heard.ok()["state"]), (1, &json!("cancelled"))),
            _ => panic!("{} answers won", won.len()),
        }
    }
}

#[tokio::test]
async fn an_answer_to_another_version_changes_nothing() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let deploy = ada.outside_run(&ada.project(&[]).await, json!({})).await;
    let gate = deploy.ask("Go?").await;
    let mut stale = gate.clone();
    stale["stateVersion"] = json!(2);
    ada.decide(&stale, "approve", json!({})).await.refused(409, "gate_stale");
    assert_eq!(ada.get(&format!("{}/gates", deploy.path)).await.ok()["items"], json!([gate]));
}

#[tokio::test]
async fn only_its_creator_speaks_for_an_external_run_and_bad_reports_are_refused() {
    let app = TestApp::start().await;
    let (ada, bob) = (app.member("Ada").await, app.member("Bob").await);
    let project = ada.project(&[(&bob, "contributor")]).await;
    let deploy = ada.outside_run(&project, json!({ "visibility": "project" })).await;
    let runs = format!("/projects/{project}/runs");
    let builtin = ada.post(&runs, json!({ "firstMessage": "Hi" })).await.ok();
    for (what, body) in [
        ("gates", json!({ "kind": "approval", "prompt": "Go?" })),
        ("messages", json!({ "text": "Hi", "role": "assistant" })),
        ("fail", json!({ "detail": "No" })),
        ("heartbeat", json!({})),
    ] {
        bob.post(&format!("{}/{what}", deploy.path), body.clone()).await.refused(403, "forbidden");
        let elsewhere = format!("{runs}/{}/{what}", text(&builtin["runId"]));
        ada.post(&elsewhere, body).await.refused(400, "invalid_request");
    }

    for gate in [
        json!({ "kind": "approval", "prompt": " " }),
        json!({ "kind": "approval", "prompt": "Go?", "options": ["Yes"] }),
        json!({ "kind": "question", "prompt": "Go?", "options": [""] }),
        json!({ "kind": "question", "prompt": "Go?", "expiresInSeconds": 0 }),
    ] {
        deploy.post("gates", gate).await.refused(400, "invalid_request");
    }
    for run in [
        json!({ "firstMessage": "Hi", "leaseSeconds": 60 }),
        json!({ "firstMessage": "Hi", "executor": "external", "leaseSeconds": 1 }),
        json!({ "firstMessage": "Hi", "executor": "external", "agentId": uuid() }),
    ] {
        ada.post(&runs, run).await.refused(400, "invalid_request");
    }
    join_all((0..100).map(|_| deploy.ask("Go?"))).await;
    let one_more = json!({ "kind": "approval", "prompt": "Go?" });
    deploy.post("gates", one_more).await.refused(409, "limit_reached");
}
