use crate::support::*;

async fn rearrange(user: &User, revision: &Value, order: &[&Priority]) -> Reply {
    let ids: Vec<_> = order.iter().map(|it| &it.id).collect();
    let body = json!({ "expectedOrderRevision": revision, "priorityIds": ids });
    user.put(&format!("{PRIORITIES}/order"), body).await
}

#[tokio::test]
async fn a_priority_is_created_once_edited_in_parts_and_kept() {
    let mut app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let checklist = json!(["Test", { "text": " Tag ", "done": true }]);
    let new = json!({ "outcome": " Ship 1.4 ", "notes": "By Friday", "checklist": checklist });
    let created = ada.post_once(PRIORITIES, "once", new.clone()).await.ok();
    assert_eq!(ada.post_once(PRIORITIES, "once", new).await.ok(), created);
    let other = json!({ "outcome": "Other" });
    ada.post_once(PRIORITIES, "once", other).await.refused(409, "idempotency_conflict");

    let path = format!("{PRIORITIES}/{}", text(&created["priorityId"]));
    let edit = json!({ "expectedRevision": created["revision"], "state": "achieved" });
    let edited = ada.patch(&path, edit).await.ok();
    assert_eq!(
        json!(["revision", "outcome", "notes", "state", "checklist"].map(|it| &edited[it])),
        json!([2, "Ship 1.4", "By Friday", "achieved", [
            { "text": "Test", "done": false }, { "text": "Tag", "done": true }
        ]])
    );
    app.crash_and_restart().await;
    assert_eq!(ada.get(PRIORITIES).await.ok()["items"], json!([edited]));
}

#[tokio::test]
async fn of_two_edits_from_one_revision_one_wins_whole() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let ship = ada.priority("Ship").await;
    let mut other_tab = ada.watch("inbox").await;
    let (a, b) = tokio::join!(
        ada.patch(&ship.path, json!({ "expectedRevision": 1, "outcome": "Ship today" })),
        ada.patch(&ship.path, json!({ "expectedRevision": 1, "notes": "Quietly" })),
    );
    let (won, lost) = if a.status == 200 { (a, b) } else { (b, a) };
    lost.refused(409, "priority_revision_conflict");
    assert_eq!(ship.read().await, won.ok());
    assert_eq!(other_tab.until("priority.changed").await["priorityId"], ship.id);

    let at = |revision: i32| format!("{}?expectedRevision={revision}", ship.path);
    ada.delete(&at(1)).await.refused(409, "priority_revision_conflict");
    ada.delete(&at(2)).await.ok();
    assert_eq!(other_tab.until("priority.changed").await["removed"], true);
}

#[tokio::test]
async fn an_order_names_each_priority_once_and_the_revision_that_it_read() {
    let app = TestApp::start().await;
    let (ada, bob) = (app.member("Ada").await, app.member("Bob").await);
    let (a, b) = (ada.priority("A").await, ada.priority("B").await);
    let before_c = ada.get(PRIORITIES).await.ok()["orderRevision"].clone();
    let (c, bobs) = (ada.priority("C").await, bob.priority("Bob's").await);
    rearrange(&ada, &before_c, &[&b, &a]).await.refused(409, "priority_order_conflict");

    let read = ada.get(PRIORITIES).await.ok()["orderRevision"].clone();
    for wrong in [&[&b, &a][..], &[&a, &a, &b], &[&a, &b, &c, &c], &[&a, &b, &bobs]] {
        rearrange(&ada, &read, wrong).await.refused(400, "priority_order_invalid");
    }
    b.edit(json!({ "notes": "An edit leaves the order alone" })).await.ok();
    let mut other_tab = ada.watch("inbox").await;
    let list = rearrange(&ada, &read, &[&c, &a, &b]).await.ok();
    assert_eq!(each(&list, "outcome"), ["C", "A", "B"]);
    assert_eq!(other_tab.until("priority.changed").await["priorityId"], Value::Null);
    rearrange(&ada, &read, &[&a, &b, &c]).await.refused(409, "priority_order_conflict");

    ada.delete(&format!("{}?expectedRevision=1", a.path)).await.ok();
    ada.priority("D").await;
    assert_eq!(each(&ada.get(PRIORITIES).await.ok(), "outcome"), ["C", "B", "D"]);
}

#[tokio::test]
async fn priorities_are_their_members_alone() {
    let app = TestApp::start().await;
    let (ada, bob) = (app.member("Ada").await, app.admin("Bob").await);
    let ship = ada.priority("Ship").await;
    assert_eq!(bob.get(PRIORITIES).await.ok(), json!({ "items": [], "orderRevision": 0 }));
    bob.get(&ship.path).await.refused(404, "not_found");
    bob.patch(&ship.path, json!({ "expectedRevision": 1 })).await.refused(404, "not_found");
    bob.delete(&format!("{}?expectedRevision=1", ship.path)).await.refused(404, "not_found");
    let run = ada.outside_run(&ada.personal_project().await, json!({})).await;
    run.program.get(PRIORITIES).await.refused(403, "forbidden");
}

#[tokio::test]
async fn limits_and_bad_input_are_refused_by_name() {
    let app = TestApp::with_flags(&["--max-priorities", "1", "--max-checklist-items", "2"]).await;
    let ada = app.member("Ada").await;
    let ship = ada.priority("Ship").await;
    ada.post(PRIORITIES, json!({ "outcome": "More" })).await.refused(409, "priority_limit_reached");
    ship.edit(json!({ "checklist": ["a", "b", "c"] })).await.refused(409, "priority_limit_reached");
    ship.edit(json!({ "notes": "x".repeat(9000) })).await.refused(413, "too_large");
    let wrong =
        json!([{ "outcome": " " }, { "state": "done" }, { "checklist": [""] }, { "note": "" }]);
    for edit in wrong.as_array().unwrap() {
        ship.edit(edit.clone()).await.refused(400, "invalid_request");
    }
    ada.patch(&ship.path, json!({ "notes": "No revision" })).await.refused(400, "invalid_request");
    assert_eq!(ship.read().await["revision"], 1);
}
