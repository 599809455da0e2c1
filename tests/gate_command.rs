use tokio::process::Child;

use crate::support::*;

fn ask(user: &User, flags: &[&str]) -> Child {
    user.shell().spawn(&[&["gate", "ask", "Deploy?"], flags].concat())
}

async fn run_states(user: &User) -> Vec<String> {
    each(
        &user.get(&format!("/projects/{}/runs", user.personal_project().await)).await.ok(),
        "state",
    )
}

#[tokio::test]
async fn it_blocks_through_a_restart_and_exits_with_the_verdict() {
    let mut app = TestApp::start().await;
    let ada = app.member("Ada").await;
    for (verdict, status) in [("approve", 0), ("reject", 1)] {
        let mut bell = ada.watch("inbox").await;
        let mut script = ask(&ada, &[]);
        let gate = bell.until("notification.added").await;
        app.crash_and_restart().await;
        assert!(script.try_wait().unwrap().is_none());
        ada.decide(&gate, verdict, json!({})).await.ok();
        assert_eq!(Ran::of(script).await.status, status);
    }
    assert_eq!(run_states(&ada).await, ["completed", "completed"]);
}

#[tokio::test]
async fn a_question_to_a_project_prints_whoever_answers() {
    let app = TestApp::start().await;
    let (ada, bob) = (app.member("Ada").await, app.member("Bob").await);
    ada.project(&[(&bob, "contributor")]).await;
    let mut bell = bob.watch("inbox").await;
    let script = ask(&ada, &["--project", "launch", "--shared", "--option", "EU"]);
    bob.decide(&bell.until("notification.added").await, "answer", json!({ "text": "EU" }))
        .await
        .ok();
    let Ran { status, out, err } = Ran::of(script).await;
    assert_eq!((status, out.as_str()), (0, "EU\n"));
    assert!(err.contains("Bob answered"), "{err}");
}

#[tokio::test]
async fn no_answer_in_time_is_a_no_and_an_error_is_neither() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    assert_eq!(Ran::of(ask(&ada, &["--timeout", "1s"])).await.status, 1);
    for (user, flags, status, cause) in [
        (ada.with_token("wrong"), &[][..], 5, "valid token"),
        (ada.clone(), &["--project", "Nowhere"], 4, "no project named Nowhere"),
        (ada.clone(), &["--timeout", "0"], 2, "1 second to 30 days"),
    ] {
        Ran::of(ask(&user, flags)).await.failed(status, cause);
    }
    assert_eq!(run_states(&ada).await, ["cancelled", "completed"]);
}

#[tokio::test]
async fn an_interrupt_cancels_its_run() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let mut bell = ada.watch("inbox").await;
    let script = ask(&ada, &[]);
    bell.until("notification.added").await;
    assert_eq!(Ran::interrupted(script).await.status, 130);
    assert_eq!((run_states(&ada).await, ada.bell().await), (vec!["cancelled".into()], json!([])));
}

#[tokio::test]
async fn one_command_lists_shows_and_decides_what_another_asks() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let shell = ada.shell();
    for (flags, verdict, status, printed) in [
        (&[][..], "approve", 0, ""),
        (&[], "reject", 1, ""),
        (&["--option", "EU"], "answer", 0, "Go\n"),
    ] {
        let mut bell = ada.watch("inbox").await;
        let script = ask(&ada, flags);
        let id = text(&bell.until("notification.added").await["requestId"]);
        assert_eq!(each(&shell.json(&["gate", "list"]).await, "requestId"), [id.as_str()]);
        assert!(shell.ok(&["gate", "get", &id]).await.starts_with("Deploy?\n"));
        shell.ok(&["gate", verdict, &id, "Go"]).await;
        let ran = Ran::of(script).await;
        assert_eq!((ran.status, ran.out.as_str()), (status, printed));
        shell.run(&["gate", "approve", &id]).await.failed(4, "waits for you");
    }
}
