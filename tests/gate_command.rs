use std::process::Stdio;

use tokio::process::{Child, Command};

use crate::support::*;

fn ask(app: &TestApp, user: &User, flags: &[&str]) -> Child {
    let mut command = app.command();
    command.env("CREWROOM_URL", &app.url).env("CREWROOM_TOKEN", &user.token);
    command.args(["gate", "ask", "Deploy?"]).args(flags);
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// The exit status, and what was printed for a script and for a person.
async fn ended(script: Child) -> (i32, String, String) {
    let output = eventually("the command", script.wait_with_output()).await.unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    (output.status.code().unwrap(), out, err)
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
        let mut script = ask(&app, &ada, &[]);
        let gate = bell.until("notification.added").await;
        app.crash_and_restart().await;
        assert!(script.try_wait().unwrap().is_none());
        ada.decide(&gate, verdict, json!({})).await.ok();
        assert_eq!(ended(script).await.0, status);
    }
    assert_eq!(run_states(&ada).await, ["completed", "completed"]);
}

#[tokio::test]
async fn a_question_to_a_project_prints_whoever_answers() {
    let app = TestApp::start().await;
    let (ada, bob) = (app.member("Ada").await, app.member("Bob").await);
    ada.project(&[(&bob, "contributor")]).await;
    let mut bell = bob.watch("inbox").await;
    let script = ask(&app, &ada, &["--project", "launch", "--shared", "--option", "EU"]);
    bob.decide(&bell.until("notification.added").await, "answer", json!({ "text": "EU" }))
        .await
        .ok();
    let (status, out, err) = ended(script).await;
    assert_eq!((status, out.as_str()), (0, "EU\n"));
    assert!(err.contains("Bob answered"), "{err}");
}

#[tokio::test]
async fn no_answer_in_time_is_a_no_and_an_error_is_neither() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    assert_eq!(ended(ask(&app, &ada, &["--timeout", "1s"])).await.0, 1);
    for (user, flags, cause) in [
        (ada.with_token("wrong"), &[][..], "valid token"),
        (ada.clone(), &["--project", "Nowhere"], "no project named Nowhere"),
        (ada.clone(), &["--timeout", "0"], "1 second to 30 days"),
    ] {
        let (status, _, err) = ended(ask(&app, &user, flags)).await;
        assert!(status == 2 && err.contains(cause), "{status}: {err}");
    }
    assert_eq!(run_states(&ada).await, ["cancelled", "completed"]);
}

#[tokio::test]
async fn an_interrupt_cancels_its_run() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let mut bell = ada.watch("inbox").await;
    let script = ask(&app, &ada, &[]);
    bell.until("notification.added").await;
    Command::new("kill").args(["-INT", &script.id().unwrap().to_string()]).status().await.unwrap();
    assert_eq!(ended(script).await.0, 130);
    assert_eq!((run_states(&ada).await, ada.bell().await), (vec!["cancelled".into()], json!([])));
}
