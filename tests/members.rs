use crate::support::*;

async fn redeem(app: &TestApp, link: &Value, name: &str) -> Reply {
    let url = text(&link["url"]);
    let body = json!({ "secret": url.split_once('#').unwrap().1, "name": name, "password": "correct horse" });
    Reply::to(http().post(format!("{}/api/v1/links/redeem", app.url)).json(&body)).await
}

async fn sign_in(app: &TestApp, name: &str) -> Reply {
    let body = json!({ "name": name, "password": "correct horse" });
    Reply::to(http().post(format!("{}/api/v1/logins", app.url)).json(&body)).await
}

impl User {
    async fn change(&self, member: &User, change: Value) -> Reply {
        self.patch(&format!("/members/{}", member.id), change).await
    }

    async fn password_link(&self, member: &User) -> Reply {
        self.post(&format!("/members/{}/password-link", member.id), json!({})).await
    }
}

#[tokio::test]
async fn only_an_admin_manages_members_invitations_and_the_provider() {
    let app = TestApp::start().await;
    let (ada, bob) = (app.admin("Ada").await, app.member("Bob").await);
    let provider = json!({ "name": "Acme", "issuer": app.url, "clientId": "crewroom" });
    for reply in [
        bob.change(&bob, json!({ "admin": true })).await,
        bob.password_link(&ada).await,
        bob.delete(&format!("/members/{}/identity", ada.id)).await,
        bob.get("/invitations").await,
        bob.delete("/invitations/any").await,
        bob.get("/sso").await,
        bob.put("/sso", provider).await,
        bob.delete("/sso").await,
    ] {
        reply.refused(403, "forbidden");
    }
}

#[tokio::test]
async fn the_last_admin_stays_and_a_former_admins_links_stop_working() {
    let app = TestApp::start().await;
    let (ada, bob) = (app.admin("Ada").await, app.member("Bob").await);
    for change in [json!({ "admin": false }), json!({ "active": false })] {
        ada.change(&ada, change).await.refused(409, "last_admin");
    }
    ada.change(&bob, json!({ "admin": true })).await.ok();
    let invitation = bob.post("/invitations", json!({ "admin": true })).await.ok();
    let reset = bob.password_link(&ada).await.ok();

    ada.change(&bob, json!({ "admin": false })).await.ok();
    bob.get("/invitations").await.refused(403, "forbidden");
    for kept in [invitation, reset] {
        redeem(&app, &kept, "Eve").await.refused(404, "not_found");
    }
    ada.change(&bob, json!({ "admin": true, "active": false })).await.ok();
    ada.change(&ada, json!({ "admin": false })).await.refused(409, "last_admin");
}

#[tokio::test]
async fn an_invitation_is_listed_until_it_is_used_or_revoked() {
    let app = TestApp::start().await;
    let ada = app.admin("Ada").await;
    let for_cy = ada.post("/invitations", json!({ "note": "Cy" })).await.ok();
    let for_di = ada.post("/invitations", json!({ "note": "Di" })).await.ok();
    redeem(&app, &for_cy, "Cy").await.ok();
    let pending = ada.get("/invitations").await.ok();
    assert_eq!(each(&pending, "note"), ["Di"]);

    let id = text(&pending["items"][0]["id"]);
    redeem(&app, &json!({ "url": format!("#{id}") }), "Di").await.refused(404, "not_found");
    ada.delete(&format!("/invitations/{id}")).await.ok();
    redeem(&app, &for_di, "Di").await.refused(404, "not_found");
}

#[tokio::test]
async fn deactivation_ends_every_way_in_and_reactivation_brings_back_only_the_password() {
    let app = TestApp::start().await;
    let (ada, bob) = (app.admin("Ada").await, app.member("Bob").await);
    let replaced = ada.password_link(&bob).await.ok();
    let joined = redeem(&app, &ada.password_link(&bob).await.ok(), "").await;
    redeem(&app, &replaced, "").await.refused(404, "not_found");
    let login = joined.header("set-cookie").split(';').next().unwrap();
    let mut tab =
        Socket::connect(&format!("{}/live", app.url), &[("cookie", login)]).await.unwrap();
    let mut editor = bob.open("organisation/notes").await;
    let run = bob.outside_run(&bob.personal_project().await, json!({})).await;
    let unused = ada.password_link(&bob).await.ok();
    ada.put("/allowed-hosts", json!({ "hosts": [app.url.trim_start_matches("http://")] }))
        .await
        .ok();
    bob.post("/webhooks", json!({ "url": app.url })).await.ok();

    assert_eq!(ada.change(&bob, json!({ "active": false })).await.ok()["active"], false);
    assert_eq!([tab.closed().await, editor.socket.closed().await], [4401; 2]);
    run.program.get(&run.path).await.refused(401, "unauthenticated");
    sign_in(&app, "Bob").await.refused(403, "deactivated");
    ada.password_link(&bob).await.refused(403, "deactivated");
    assert_eq!(app.number("SELECT count(*) FROM webhooks"), 0);

    ada.change(&bob, json!({ "active": true })).await.ok();
    bob.get("/me").await.refused(401, "unauthenticated");
    redeem(&app, &unused, "").await.refused(404, "not_found");
    sign_in(&app, "Bob").await.ok();
}

#[tokio::test]
async fn a_deactivated_members_playbooks_pause_until_they_are_back() {
    let mut app = TestApp::with_model_and(&MOVABLE_CLOCK).await;
    let (ada, bob) = (app.admin("Ada").await, app.member("Bob").await);
    let project = ada.project(&[(&bob, "owner")]).await;
    let scout = ada.agent("").await.publish(json!({ "retire": true })).await;
    let blocks = scout.when("cron `0 7 * * *` UTC");
    let markdown = format!("---\nruns_as: Bob\nproject: {project}\n---\n{blocks}");
    let id = ada.document("organisation/playbooks/ops/PLAYBOOK.md", &markdown).await;

    ada.change(&bob, json!({ "active": false })).await.ok();
    assert!(text(&ada.status(&id).await["paused"]).contains("Bob, who is deactivated"));
    let leave = format!("/projects/{project}/members/{}", ada.id);
    ada.delete(&leave).await.refused(409, "last_owner");
    let told = text(&ada.bell().await[0]["id"]);
    ada.post(&format!("/notifications/{told}/dismiss"), json!({})).await.ok();
    let mut inbox = ada.watch("inbox").await;
    app.pass(24 * HOUR).await;
    inbox.until("notification.added").await;
    assert_eq!(each(&scout.firings().await, "state"), ["skipped"]);

    ada.change(&bob, json!({ "active": true })).await.ok();
    let mut flow = ada.watch(&format!("flow:{project}")).await;
    app.model().script([says("Done")]).await;
    app.pass(24 * HOUR).await;
    assert_eq!(flow.run_that_is("completed").await["createdBy"], bob.id);
}

#[tokio::test]
async fn contributors_take_over_from_a_deactivated_last_owner_and_viewers_can_still_leave() {
    let app = TestApp::start().await;
    let (ada, bob) = (app.admin("Ada").await, app.member("Bob").await);
    let (cy, di) = (app.member("Cy").await, app.member("Di").await);
    let shared = bob.project(&[(&cy, "contributor"), (&di, "viewer")]).await;
    let watched = bob.project(&[(&di, "viewer")]).await;
    ada.change(&bob, json!({ "active": false })).await.ok();

    let members = format!("/projects/{shared}/members");
    assert_eq!(each(&cy.get(&members).await.ok(), "role"), ["owner", "owner", "viewer"]);
    cy.delete(&format!("{members}/{}", bob.id)).await.ok();
    ada.get(&members).await.refused(404, "not_found");
    di.delete(&format!("/projects/{watched}/members/{}", di.id)).await.ok();
}

#[tokio::test]
async fn a_deactivated_members_agent_does_no_more() {
    let app = TestApp::with_model().await;
    let (ada, bob) = (app.admin("Ada").await, app.member("Bob").await);
    let project = ada.project(&[(&bob, "contributor")]).await;
    let (mut bell, mut flow) =
        (ada.watch("inbox").await, ada.watch(&format!("flow:{project}")).await);
    app.model()
        .script([calls("request_approval", json!({ "summary": "Go?" })), says("Done")])
        .await;
    let new = json!({ "firstMessage": "Go", "visibility": "project" });
    let run = text(&bob.post(&format!("/projects/{project}/runs"), new).await.ok()["runId"]);
    bob.post(&format!("/projects/{project}/runs/{run}/start"), json!({})).await.ok();
    let gate = bell.until("notification.added").await;

    ada.change(&bob, json!({ "active": false })).await.ok();
    ada.decide(&gate, "approve", json!({})).await.ok();
    assert_eq!(flow.run_that_is("failed").await["runId"], run);
}

#[tokio::test]
async fn members_are_told_when_one_joins_or_is_changed() {
    let app = TestApp::start().await;
    let (ada, bob) = (app.admin("Ada").await, app.member("Bob").await);
    let mut tab = bob.watch("members").await;

    let link = text(&ada.post("/invitations", json!({})).await.ok()["url"]);
    let secret = link.split_once('#').unwrap().1;
    let joining = json!({ "secret": secret, "name": "Cy", "password": "correct horse" });
    Reply::to(http().post(format!("{}/api/v1/links/redeem", app.url)).json(&joining)).await.ok();
    tab.until("members.changed").await;
    assert_eq!(each(&bob.get("/members").await.ok(), "name"), ["Ada", "Bob", "Cy"]);

    let mut tab = bob.watch("members").await;
    ada.change(&bob, json!({ "admin": true })).await.ok();
    tab.until("members.changed").await;
}
