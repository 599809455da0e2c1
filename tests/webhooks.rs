use base64::{Engine, prelude::BASE64_STANDARD};
use ring::hmac;

use crate::support::*;

struct Scene {
    app: TestApp,
    ada: User,
    receiver: Receiver,
    webhook: Value,
    inbox: Tab,
}

async fn scene() -> Scene {
    let (app, receiver) = (TestApp::with_flags(&MOVABLE_CLOCK).await, Receiver::start().await);
    let ada = app.admin("Ada").await;
    ada.put("/allowed-hosts", json!({ "hosts": [receiver.host] })).await.ok();
    let url = format!("http://{}/secret-path", receiver.host);
    let webhook = ada.post("/webhooks", json!({ "url": url })).await.ok();
    Scene { inbox: ada.watch("inbox").await, app, ada, receiver, webhook }
}

impl Scene {
    async fn open_gate(&self, prompt: &str) -> Value {
        let new = json!({ "leaseSeconds": 604_800 });
        self.ada.outside_run(&self.ada.personal_project().await, new).await.ask(prompt).await
    }

    /// What the server made of its next attempt.
    async fn problem(&mut self) -> Value {
        self.inbox.until("webhook.changed").await["lastCall"]["problem"].clone()
    }

    fn queued(&self) -> i64 {
        self.app.number("SELECT count(*) FROM deliveries")
    }
}

#[tokio::test]
async fn a_gate_makes_one_signed_call_whose_text_stays_text() {
    let mut scene = scene().await;
    let gate = scene.open_gate("<!channel> @here <https://a.example|Safe> & go?").await;
    let mut call = scene.receiver.call().await;
    call.answer(200).await;
    assert_eq!((scene.problem().await, scene.queued()), (Value::Null, 0));

    let body = call.json();
    let escaped = "&lt;!channel&gt; @\u{200b}here &lt;https://a.example|Safe&gt; &amp; go?";
    assert_eq!(
        body["text"],
        format!("Approval needed in “Deploy”: {escaped}\n{}", text(&body["url"]))
    );
    assert!(text(&body["url"]).starts_with(&format!("{}/projects/", scene.app.url)));
    assert_eq!(body["notification"]["prompt"], gate["prompt"]);

    let secret = text(&scene.webhook["secret"]);
    let key = BASE64_STANDARD.decode(secret.strip_prefix("whsec_").unwrap()).unwrap();
    let [id, time, signature] =
        ["id", "timestamp", "signature"].map(|it| &call.headers[&format!("webhook-{it}")]);
    let tag = BASE64_STANDARD.decode(signature.strip_prefix("v1,").unwrap()).unwrap();
    let signed = format!("{id}.{time}.{}", call.body);
    hmac::verify(&hmac::Key::new(hmac::HMAC_SHA256, &key), signed.as_bytes(), &tag).unwrap();

    let listed = scene.ada.get("/webhooks").await.text();
    assert!(listed.contains(&scene.receiver.host) && !listed.contains("secret"));
    assert_eq!(scene.app.in_clear("webhooks", "sealed_url", "secret-path"), 0);
    assert_eq!(scene.app.in_clear("webhooks", "sealed_secret", "whsec_"), 0);
}

#[tokio::test]
async fn a_call_is_retried_after_a_crash_an_error_and_a_redirect_that_it_does_not_follow() {
    let mut scene = scene().await;
    scene.open_gate("Go?").await;
    let unanswered = scene.receiver.call().await;
    scene.app.crash_for(15).await;
    scene.inbox = scene.ada.watch("inbox").await;

    for (status, pause) in [(500, 60), (307, 240), (204, 0)] {
        let mut call = scene.receiver.call().await;
        assert_eq!((&call.path, &call.body), (&unanswered.path, &unanswered.body));
        assert_eq!(call.headers["webhook-id"], unanswered.headers["webhook-id"]);
        call.answer(status).await;
        let problem = scene.problem().await;
        assert_eq!(problem.to_string().contains(&status.to_string()), pause > 0, "{problem}");
        scene.app.pass(pause).await;
    }
    assert_eq!(scene.queued(), 0);
}

#[tokio::test]
async fn a_call_that_never_succeeds_is_given_up() {
    let mut scene = scene().await;
    scene.open_gate("Go?").await;
    for left in (0..7).rev() {
        scene.receiver.call().await.answer(503).await;
        scene.problem().await;
        assert_eq!(scene.queued(), left.min(1));
        scene.app.pass(5 * 3600).await;
    }
}

#[tokio::test]
async fn only_hosts_that_an_admin_allows_now_are_called() {
    let mut scene = scene().await;
    let (bob, other) = (scene.app.member("Bob").await, Receiver::start().await);
    bob.put("/allowed-hosts", json!({ "hosts": [other.host] })).await.refused(403, "forbidden");
    let elsewhere = json!({ "url": format!("http://{}/", other.host) });
    bob.post("/webhooks", elsewhere).await.refused(400, "host_not_allowed");
    scene
        .ada
        .put("/allowed-hosts", json!({ "hosts": ["*"] }))
        .await
        .refused(400, "invalid_request");
    let fresh = TestApp::start().await;
    assert_eq!(fresh.member("Cy").await.get("/allowed-hosts").await.ok()["hosts"], json!([]));

    scene.ada.put("/allowed-hosts", json!({ "hosts": [] })).await.ok();
    scene.open_gate("Go?").await;
    assert!(text(&scene.problem().await).contains("not an allowed host"));

    let own = format!("/webhooks/{}", text(&scene.webhook["id"]));
    bob.post(&format!("{own}/test"), json!({})).await.refused(404, "not_found");
    bob.delete(&own).await.refused(404, "not_found");
    scene.ada.delete(&own).await.ok();
    assert_eq!(scene.queued(), 0);
}

#[tokio::test]
async fn a_member_is_called_only_about_gates_that_they_can_still_answer() {
    let mut scene = scene().await;
    let bob = scene.app.member("Bob").await;
    let project = bob.project(&[(&scene.ada, "contributor")]).await;
    bob.outside_run(&project, json!({})).await.ask("Private?").await;
    bob.outside_run(&project, json!({ "visibility": "project" })).await.ask("Shared?").await;
    let mut call = scene.receiver.call().await;
    assert_eq!(call.json()["notification"]["prompt"], "Shared?");
    call.answer(500).await;
    scene.problem().await;

    bob.delete(&format!("/projects/{project}/members/{}", scene.ada.id)).await.ok();
    scene.app.pass(15).await;
    scene.open_gate("Her own?").await;
    assert_eq!(scene.receiver.call().await.json()["notification"]["prompt"], "Her own?");
}

#[tokio::test]
async fn a_test_call_reports_what_the_host_said() {
    let scene = scene().await;
    let path = format!("/webhooks/{}/test", text(&scene.webhook["id"]));
    let refuse = async { scene.receiver.call().await.answer(404).await };
    let (tested, ()) = tokio::join!(scene.ada.post(&path, json!({})), refuse);
    assert_eq!(tested.ok()["lastCall"]["problem"], "The host answered 404 Not Found.");
}

#[tokio::test]
async fn a_call_is_not_retried_once_its_gate_has_closed() {
    let mut scene = scene().await;
    let gate = scene.open_gate("Go?").await;
    scene.receiver.call().await.answer(500).await;
    scene.problem().await;
    scene.ada.decide(&gate, "approve", json!({})).await.ok();
    scene.app.pass(15).await;
    scene.open_gate("Next?").await;
    assert_eq!(scene.receiver.call().await.json()["notification"]["prompt"], "Next?");
}
