use reqwest::Method;

use crate::support::*;

/// All that a run's token may call. A new route is closed to it until it is added here.
const OPEN: [&str; 15] = [
    "get …",
    "get …/gates",
    "get …/gates/{requestId}",
    "get …/tree",
    "get /threads/{id}",
    "get /threads/{id}/messages",
    "get /threads/{id}/messages/{messageId}",
    "get /threads/{id}/messages/{messageId}/earlier",
    "post …/cancel",
    "post …/complete",
    "post …/fail",
    "post …/gates",
    "post …/heartbeat",
    "post …/messages",
    "post …/start",
];

#[tokio::test]
async fn a_runs_token_is_refused_on_every_route_but_those_of_its_own_run() {
    let app = TestApp::start().await;
    let ada = app.admin("Ada").await;
    let project = ada.project(&[]).await;
    let own = ada.outside_run(&project, json!({})).await;
    let other = ada.outside_run(&project, json!({})).await;
    let (gate, said) = (other.ask("Go?").await, json!({ "text": "Hi" }));
    let message = other.post("messages", said.clone()).await.ok();

    let (api, mut open) = (ada.get("/openapi.json").await.ok(), Vec::new());
    for (pattern, operations) in api["paths"].as_object().unwrap() {
        let fill = |part: &str| match part {
            "{projectId}" => project.clone(),
            "{runId}" => text(&other.run["runId"]),
            "{requestId}" => text(&gate["requestId"]),
            "{messageId}" => text(&message["messageId"]),
            _ if part.starts_with('{') => other.thread(),
            _ => part.to_owned(),
        };
        let path = pattern.split('/').map(fill).collect::<Vec<_>>().join("/");
        for verb in operations.as_object().unwrap().keys() {
            let name =
                format!("{verb} {pattern}").replace("/projects/{projectId}/runs/{runId}", "…");
            let body = match pattern.ends_with("/gates") {
                true => json!({ "kind": "approval", "prompt": "Go?" }),
                false => json!({ "text": "Hi", "detail": "No" }),
            };
            let status = async |user: &User| {
                let request = user
                    .request(Method::from_bytes(verb.to_uppercase().as_bytes()).unwrap(), &path);
                Reply::to(request.header("idempotency-key", uuid()).json(&body)).await.status
            };
            let needs_login = status(&ada.with_token("wrong")).await == 401;
            match status(&own.program).await {
                404 if needs_login => open.push(name),
                status => assert!(status == 403 || !needs_login, "{name}: {status}"),
            }
        }
    }
    assert!(
        open.len() == OPEN.len() && OPEN.iter().all(|it| open.iter().any(|o| o == it)),
        "{open:?}"
    );
    assert_eq!(other.state().await, "blocked");
}

#[tokio::test]
async fn a_runs_token_cannot_answer_its_own_gate_or_follow_anything_but_its_thread() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let project = ada.project(&[]).await;
    let own = ada.outside_run(&project, json!({})).await;
    let (program, gate) = (&own.program, own.ask("Go?").await);
    program.decide(&gate, "approve", json!({})).await.refused(403, "forbidden");
    program.get("/notifications").await.refused(403, "forbidden");

    let watched = program.watch(&format!("thread:{}", own.thread())).await;
    assert_eq!(watched.opening["type"], "snapshot");
    for topic in [
        "inbox".into(),
        "files:user".into(),
        format!("flow:{project}"),
        format!("board:{project}"),
        format!("agent:{}", ada.agent("").await.id),
        format!("thread:{}", ada.chat().await.thread),
        format!("thread:{}", ada.outside_run(&project, json!({})).await.thread()),
    ] {
        assert_eq!(program.watch(&topic).await.opening["type"], "denied", "{topic}");
    }
    let document = ada.document("user/plan.md", "Secret\n").await;
    for room in [&document, "user/new.md"] {
        assert_eq!(program.socket(&format!("/sync/{room}")).await.err(), Some(403));
    }
}

#[tokio::test]
async fn a_runs_token_ends_when_it_is_revoked_or_its_member_leaves() {
    let app = TestApp::start().await;
    let (ada, bob) = (app.member("Ada").await, app.member("Bob").await);
    let project = ada.project(&[(&bob, "contributor")]).await;
    let own = bob.outside_run(&project, json!({})).await;
    let second = bob.post(&format!("{}/token", own.path), json!({})).await.ok();
    let (revoked, topic) =
        (bob.with_token(&text(&second["token"])), format!("thread:{}", own.thread()));
    let (mut revoked_tab, mut tab) = (revoked.watch(&topic).await, own.program.watch(&topic).await);

    bob.delete(&format!("/tokens/{}", text(&second["id"]))).await.ok();
    assert_eq!(revoked_tab.socket.closed().await, 4401);
    ada.delete(&format!("/projects/{project}/members/{}", bob.id)).await.ok();
    assert_eq!(tab.until("denied").await["code"], "not_found");
    own.post("heartbeat", json!({})).await.refused(404, "not_found");
}
