use std::sync::{
    OnceLock,
    atomic::{AtomicUsize, Ordering},
};

use diesel::connection::{Instrumentation, InstrumentationEvent, set_default_instrumentation};

use crate::support::*;

fn numbered(kind: &str, project: &str, repository: &str) -> Value {
    json!({
        "kind": kind, "projectId": project, "provider": "github",
        "repositoryOwner": "acme", "repositoryName": repository, "number": 7,
    })
}

async fn conversation_link(user: &User, run: &Value) -> Value {
    let id = user.bookmark(run).await.ok()["conversationId"].clone();
    json!({ "kind": "conversation", "projectId": run["projectId"], "conversationId": id })
}

#[tokio::test]
async fn links_follow_their_run_and_editing_never_touches_it() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let deploy = ada.outside_run(&ada.personal_project().await, json!({})).await;
    let ship = ada.priority("Ship").await;
    ship.link(link_to(&deploy.run)).await.ok();
    let linked = ship.link(conversation_link(&ada, &deploy.run).await).await.ok();
    assert_eq!(each(&linked["links"], "kind"), ["run", "conversation"]);

    let mut inbox = ada.watch("inbox").await;
    let gate = deploy.ask("Deploy?").await;
    assert_eq!(inbox.until("priority.changed").await["priorityId"], ship.id);
    assert_eq!(each(&ship.read().await["links"], "state"), ["blocked", "blocked"]);
    assert_eq!(ship.read().await["revision"], linked["revision"]);

    let before = ada.get(&deploy.path).await.ok();
    ship.edit(json!({ "state": "dropped" })).await.ok();
    ship.unlink(&linked["links"][1]).await.ok();
    ship.edit(json!({ "state": "active" })).await.ok();
    assert_eq!(ada.get(&deploy.path).await.ok(), before);
    ada.decide(&gate, "approve", json!({})).await.ok();

    deploy.post("complete", json!({})).await.ok();
    let after = ship.read().await;
    assert_eq!(json!([after["state"], after["links"][0]["state"]]), json!(["active", "completed"]));
}

#[tokio::test]
async fn a_link_is_made_once_and_only_to_what_the_member_can_read() {
    let app = TestApp::with_flags(&["--max-priority-links", "1"]).await;
    let (ada, bob) = (app.member("Ada").await, app.member("Bob").await);
    let project = bob.project(&[(&ada, "viewer")]).await;
    let private = bob.outside_run(&project, json!({})).await.run;
    let shared = bob.outside_run(&project, json!({ "visibility": "project" })).await.run;
    let ship = ada.priority("Ship").await;
    for hidden in [
        link_to(&private),
        conversation_link(&bob, &shared).await,
        numbered("issue", &bob.personal_project().await, "web"),
        json!({ "kind": "run", "projectId": ada.personal_project().await, "runId": shared["runId"] }),
        json!({ "kind": "artifact", "projectId": project, "runId": private["runId"], "artifactId": uuid() }),
    ] {
        ship.link(hidden).await.refused(404, "not_found");
    }
    ship.link(numbered("issue", &project, "../web")).await.refused(400, "invalid_request");
    ship.link(json!({ "kind": "task", "projectId": project }))
        .await
        .refused(400, "invalid_request");

    let linked = ship.link(link_to(&shared)).await.ok();
    ship.link(link_to(&shared)).await.refused(409, "priority_link_exists");
    let another = bob.outside_run(&project, json!({ "visibility": "project" })).await.run;
    ship.link(link_to(&another)).await.refused(409, "priority_link_limit_reached");

    let (links, mut stale) = (format!("{}/links", ship.path), link_to(&another));
    stale["expectedRevision"] = json!(1);
    ada.post(&links, stale).await.refused(409, "priority_revision_conflict");
    let link = format!("{links}/{}?expectedRevision=1", text(&linked["links"][0]["linkId"]));
    ada.delete(&link).await.refused(409, "priority_revision_conflict");
    ship.unlink(&json!({ "linkId": uuid() })).await.refused(404, "not_found");
}

#[tokio::test]
async fn an_issue_is_known_by_its_repository_and_number_in_any_letter_case() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let (project, ship) = (ada.project(&[]).await, ada.priority("Ship").await);
    ship.link(numbered("issue", &project, "web")).await.ok();
    ship.link(numbered("issue", &project, "WEB")).await.refused(409, "priority_link_exists");
    ship.link(numbered("issue", &project, "api")).await.ok();
    let linked = ship.link(numbered("pull_request", &project, "web")).await.ok();
    assert_eq!(each(&linked["links"], "repositoryName"), ["web", "api", "web"]);
}

#[tokio::test]
async fn links_to_a_deleted_chat_are_not_found() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let deploy = ada.outside_run(&ada.personal_project().await, json!({})).await;
    let ship = ada.priority("Ship").await;
    ship.link(link_to(&deploy.run)).await.ok();
    ship.link(conversation_link(&ada, &deploy.run).await).await.ok();
    ada.delete(&format!("/threads/{}", deploy.thread())).await.ok();
    assert_eq!(each(&ship.read().await["links"], "access"), ["not_found", "not_found"]);
    ada.priority("Other").await.link(link_to(&deploy.run)).await.refused(404, "not_found");
}

#[tokio::test]
async fn a_link_into_a_lost_project_is_only_its_id_and_kind_and_can_be_removed() {
    let app = TestApp::start().await;
    let (ada, bob) = (app.member("Ada").await, app.member("Bob").await);
    let project = ada.project(&[(&bob, "contributor")]).await;
    let deploy = bob.outside_run(&project, json!({ "visibility": "project" })).await;
    let ship = bob.priority("Ship").await;
    ship.edit(json!({ "notes": "Mine", "checklist": ["Ask Ada"] })).await.ok();
    ship.link(link_to(&deploy.run)).await.ok();
    let mut expected = ship.link(conversation_link(&bob, &deploy.run).await).await.ok();
    let mut inbox = bob.watch("inbox").await;

    ada.delete(&format!("/projects/{project}/members/{}", bob.id)).await.ok();
    assert_eq!(inbox.until("priority.changed").await["priorityId"], ship.id);
    for link in expected["links"].as_array_mut().unwrap() {
        *link = json!({ "linkId": link["linkId"], "kind": link["kind"], "access": "unavailable" });
    }
    assert_eq!(bob.get(PRIORITIES).await.ok()["items"], json!([expected]));

    // The run's end is no longer his news, so the next event is of his own new Priority.
    ada.post(&format!("{}/cancel", deploy.path), json!({})).await.ok();
    let next = bob.priority("Next").await;
    assert_eq!(inbox.until("priority.changed").await["priorityId"], next.id);
    assert_eq!(
        each(&ship.unlink(&expected["links"][0]).await.ok()["links"], "kind"),
        ["conversation"]
    );
}

static WATCHED: OnceLock<String> = OnceLock::new();
static QUERIES: AtomicUsize = AtomicUsize::new(0);

/// Counts the reads of this process's connections to one database, and so of no other test.
fn counter() -> Option<Box<dyn Instrumentation>> {
    let mut watched = false;
    Some(Box::new(move |event: InstrumentationEvent<'_>| match event {
        InstrumentationEvent::StartEstablishConnection { url, .. } => {
            watched = WATCHED.get().is_some_and(|folder| url.contains(folder));
        }
        InstrumentationEvent::StartQuery { query, .. }
            if watched && query.to_string().starts_with("SELECT") =>
        {
            QUERIES.fetch_add(1, Ordering::SeqCst);
        }
        _ => {}
    }))
}

#[tokio::test]
async fn listing_takes_three_queries_however_many_links_there_are() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let project = ada.personal_project().await;
    let schema = app.postgres.as_ref().and_then(|url| Some(url.rsplit_once("%3D")?.1.to_owned()));
    WATCHED.set(schema.unwrap_or(app.data.path().display().to_string())).unwrap();
    set_default_instrumentation(counter).unwrap();
    let beside = app.open_beside();
    let caller = services::accounts::authenticate(&beside, &ada.token).await.unwrap();

    for count in 1..=4 {
        let priority = ada.priority("Ship").await;
        for _ in 0..count {
            let run = ada.outside_run(&project, json!({})).await.run;
            priority.link(link_to(&run)).await.ok();
            priority.link(conversation_link(&ada, &run).await).await.ok();
        }
        QUERIES.store(0, Ordering::SeqCst);
        let list = services::priorities::list(&beside, &caller).await.unwrap();
        assert_eq!(list.items[count - 1].links.len(), 2 * count);
        assert_eq!(QUERIES.load(Ordering::SeqCst), 3);
    }
}
