//! Sockets that lose their right to be there, or come back in crowds.

use futures_util::{StreamExt, stream};

use crate::support::*;

#[tokio::test]
async fn removal_a_lower_role_and_an_expired_login_each_stop_writes_pushes_and_replay() {
    let mut app = TestApp::with_flags(&MOVABLE_CLOCK).await;
    let ada = app.member("Ada").await;
    for loss in ["removed", "viewer", "expired"] {
        app.member(loss).await;
        let bob = app.log_in(loss).await;
        let project = ada.project(&[(&bob, "contributor")]).await;
        let (folder, topic) = (format!("project/{project}"), format!("files:project/{project}"));
        let plan = ada.document(&format!("{folder}/plan.md"), "Ship\n").await;
        let (mut editor, mut files) = (bob.open(&plan).await, bob.watch(&topic).await);
        let (cursor, membership) =
            (files.cursor.clone(), format!("/projects/{project}/members/{}", bob.id));

        match loss {
            "removed" => drop(ada.delete(&membership).await.ok()),
            "viewer" => drop(ada.put(&membership, json!({ "role": "viewer" })).await.ok()),
            _ => app.pass(31 * 24 * HOUR).await,
        }
        let code = editor.socket.closed().await;
        assert_eq!(code, if loss == "expired" { 4401 } else { 4403 });
        editor.try_send_update(&editor.type_offline(0, " never")).await;
        match loss {
            "removed" => {
                files.until("denied").await;
                assert_eq!(bob.resume(&topic, &cursor).await.opening["type"], "denied");
                assert_eq!(bob.socket(&format!("/sync/{plan}")).await.err(), Some(404));
            }
            "viewer" => assert_eq!(editor.reconnect(&bob).await.notice().await, "not saved"),
            _ => {
                assert_eq!(files.socket.closed().await, 4401);
                assert_eq!(bob.socket("/live").await.err(), Some(401));
                assert_eq!(bob.socket(&format!("/sync/{plan}")).await.err(), Some(401));
            }
        }
        assert_eq!(ada.markdown(&plan).await, "Ship\n");
    }
}

#[tokio::test]
async fn a_thousand_reconnects_load_a_document_once() {
    let mut app = TestApp::with_flags(&UNTHROTTLED).await;
    let ada = app.admin("Ada").await;
    let room = format!("/sync/{}", ada.document("user/plan.md", "Text\n").await);
    app.crash_and_restart().await;

    let visit = |_: u32| async { drop(ada.socket(&room).await.unwrap().next().await.unwrap()) };
    stream::iter(0..1000).for_each_concurrent(100, visit).await;
    assert_eq!(ada.metric(r#"actor_loads_total{kind="document"}"#).await, 1.0);
}
