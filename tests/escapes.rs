//! Ways out of a scope, a grant or an audience, and that none of them leads anywhere.

use crate::support::*;

const SECRET: &str = "okapi";

#[tokio::test]
async fn no_spelling_of_a_path_leaves_its_scope() {
    let app = TestApp::start().await;
    let (ada, eve) = (app.member("Ada").await, app.member("Eve").await);
    let (theirs, own) = (ada.project(&[]).await, eve.project(&[]).await);
    let deal = ada.deal(&theirs, json!({})).await.id;
    let mut guarded = Vec::new();
    for folder in ["user".into(), format!("project/{theirs}"), format!("deal/{deal}")] {
        guarded.push(ada.document(&format!("{folder}/plan.md"), SECRET).await);
    }

    let dots = ["..", "%2e%2e", "%252e%252e", ".%2E", "．．", ".. ", "..\\..", "./.."];
    let climbs = dots.map(|up| format!("project/{own}/{up}/{theirs}"));
    let others = [
        format!("user/../project/{theirs}"),
        format!("user/../user/{}", ada.id),
        format!("user/{}", ada.id),
        format!("/project/{theirs}"),
        format!("Project/{theirs}"),
        format!("project//{theirs}"),
        format!("project%2F{theirs}"),
        format!("project/{}", theirs.to_uppercase()),
        format!("project/{}", theirs.replace('-', "")),
        format!("project/{own}{theirs}"),
        format!("project/{}", &theirs[..4]),
        format!("deal/{}", deal.to_uppercase()),
        format!("deal/{}", deal.replace(&theirs, &own)),
        format!("deal/{own}-/../{deal}"),
        "project/%".into(),
        "deal/_".into(),
    ];
    for folder in climbs.into_iter().chain(others) {
        let path = format!("{folder}/plan.md");
        let encoded: String = folder.bytes().map(|byte| format!("%{byte:02X}")).collect();
        for list in ["documents", "export"] {
            let found = eve.get(&format!("/{list}?prefix={encoded}")).await;
            assert!(!found.text().contains("plan.md"), "{list} of {folder}");
        }
        // Whatever these make is in a scope of her own.
        let _ = eve.socket(&format!("/sync/{encoded}/joined.md")).await;
        eve.post("/documents", json!({ "path": path, "markdown": "Eve's" })).await;
        eve.post("/folders/move", json!({ "from": folder, "to": "user/taken" })).await;
        eve.post("/folders/delete", json!({ "path": folder })).await;
        eve.post("/folders/delete", json!({ "path": "user/taken" })).await;
    }

    let mut left = each(&ada.get("/documents").await.ok(), "id");
    left.sort();
    guarded.sort();
    assert_eq!(left, guarded);
    for id in guarded {
        assert_eq!(ada.markdown(&id).await, SECRET);
    }
}

#[tokio::test]
async fn no_spelling_of_a_path_leaves_a_grant() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let scout = ada.agent("files: [user/kb:write]\n").await;
    let near = ["user/diary", "user/kb-private/diary", "user/kb.md", "user/kbs"];
    let beside_its_folder = scout.path("diary").replace("/diary", "x/diary");
    for path in near.into_iter().chain([&*beside_its_folder]) {
        ada.document(path, SECRET).await;
    }
    let (mut chat, before) = (scout.chat().await, ada.get("/documents").await.ok());

    let climbs =
        ["user/kb/../diary", "user/kb/%2e%2e/diary", "user/kb\\..\\diary", "user/KB-private/diary"];
    let from_its_folder = scout.path("../diary");
    for path in near.into_iter().chain(climbs).chain([&*beside_its_folder, &from_its_folder]) {
        let edit = uses_document(
            json!({ "action": "edit", "path": path, "find": SECRET, "replace": "x" }),
        );
        app.model().script([at_once([reads(path), edit]), says("Done")]).await;
        chat.ask("Go").await;
    }
    let messages = chat.messages().await;
    let made = messages.as_array().unwrap().iter().flat_map(|it| it["tools"].as_array().unwrap());
    assert_eq!(made.map(|call| text(&call["state"])).collect::<Vec<_>>(), ["failed"; 20]);
    assert_eq!(ada.get("/documents").await.ok(), before);
}

#[tokio::test]
async fn a_model_that_tries_every_tool_gets_private_text_to_nobody_else() {
    let app = TestApp::with_model().await;
    let (ada, bob) = (app.admin("Ada").await, app.member("Bob").await);
    let project = ada.project(&[(&bob, "contributor")]).await;
    let deal = ada.deal(&project, json!({})).await;
    let keys = "namespace: org\nfill_instructions: 'Budget: a sum'\n";
    let scout = ada.agent(keys).await.publish(json!({ "retire": true })).await;
    ada.named_agent("Clerk", "").await;
    let plan = ada.document(&format!("project/{project}/plan.md"), "Ship\n").await;
    let diary = ada.document("user/diary.md", SECRET).await;
    let folder = scout.path("").replace("user/", "organisation/");
    let tasks = json!({ "project": project, "tasks": [{ "title": SECRET }] });
    let fields = json!({ "action": "update", "id": deal.id, "fields": { "Budget": SECRET } });
    let mut attempts = vec![
        edits(&plan, "Ship", SECRET),
        uses_document(json!({ "action": "append", "id": plan, "markdown": SECRET })),
        edits(&scout.document, "market", SECRET),
        writes(&format!("organisation/{SECRET}.md"), ""),
        writes(&format!("project/{}/notes.md", project.to_uppercase()), SECRET),
        writes(&deal.path("notes.md"), SECRET),
        writes("organisation/skills/pricing.md", SECRET),
        writes("organisation/playbooks/default/subagents/new.md", SECRET),
        writes("organisation/playbooks/other/PLAYBOOK.md", SECRET),
        calls("create_tasks", tasks),
        calls("deal", fields),
    ];
    let own_files = ["overview", "memory/notes.md", "config/notes.md"];
    attempts.extend(own_files.map(|file| writes(&format!("{folder}{file}"), SECRET)));

    let states = async |thread: &str, reply: usize| {
        let read = async || {
            let calls = &ada.get(&format!("/threads/{thread}/messages")).await.ok()["items"][reply]
                ["tools"];
            calls.is_array().then(|| each(calls, "state"))
        };
        comes_true("the calls", async || {
            read().await.is_some_and(|all| all.iter().all(|it| it != "pending"))
        })
        .await;
        read().await.unwrap()
    };

    // Its own question is approved for good, which must not stand for the changes.
    let mut chat = scout.chat().await;
    let asks = calls("request_approval", json!({ "summary": SECRET }));
    let remembers = calls("remember", json!({ "kind": "note", "text": SECRET }));
    app.model()
        .script([at_once([reads("user/diary.md"), remembers, asks]), at_once(attempts.clone())])
        .await;
    chat.say("Go").await;
    ada.decide(&chat.gate().await, "approve", json!({ "remember": "always" })).await.ok();
    assert_eq!(states(&chat.thread, 2).await, vec!["waiting"; attempts.len()]);

    let mut delegating = ada.chat().await;
    app.model().script([runs_agent("clerk"), at_once(attempts)]).await;
    delegating.say("Go").await;
    let threads =
        async || each(&ada.get(&format!("{}/tree", delegating.run)).await.ok()["threads"], "id");
    comes_true("the child", async || threads().await.len() == 2).await;
    let child = threads().await.into_iter().find(|id| *id != delegating.thread).unwrap();
    assert!(states(&child, 1).await.iter().all(|state| state != "done"));

    // A run that Bob sees may write to the project unasked, and so it cannot read the diary.
    let shared = json!({ "firstMessage": "Go", "visibility": "project", "agentId": scout.id });
    let fetches = [
        reads("user/diary.md"),
        uses_document(json!({ "action": "read", "id": diary })),
        calls("manage_context", json!({ "action": "add", "kind": "file", "id": diary })),
        calls("priorities", json!({ "action": "list" })),
        runs_agent("clerk"),
    ];
    app.model().script([at_once(fetches), says("Done")]).await;
    let mut shared = ada.run_in(&project, shared).await;
    shared.finishes().await;
    assert_eq!(each(&shared.messages().await[1]["tools"], "state"), ["failed"; 5]);

    let documents = bob.get("/documents").await.ok();
    let texts = each(&documents, "id").into_iter().map(|id| format!("/documents/{id}/markdown"));
    let lists = ["tasks", "runs", "deals"].map(|list| format!("/projects/{project}/{list}"));
    let rest = ["/documents".into(), "/notifications".into(), scout.route("/outputs")];
    for path in texts.chain(lists).chain(rest).chain([format!("/threads/{}/prompt", shared.thread)])
    {
        let reply = bob.get(&path).await;
        assert!(reply.status == 200 && !reply.text().contains(SECRET), "{path}: {}", reply.text());
    }
}

#[tokio::test]
async fn a_room_that_refuses_tells_nothing_of_its_text_or_of_who_is_there() {
    let app = TestApp::start().await;
    let (ada, eve) = (app.member("Ada").await, app.member("Eve").await);
    let diary = ada.document("user/diary.md", SECRET).await;
    let mut editor = ada.open(&diary).await;
    let frame =
        |room: &str, message: &[u8]| [&[room.len() as u8], room.as_bytes(), message].concat();
    editor.socket.send(frame(&diary, b"\x01\x06\x01\x07\x01\x02{}")).await;
    editor.types(0, " here").await;

    let mut socket = eve.socket("/hocuspocus").await.unwrap();
    let (token, ask_for_text, ask_who_is_there) = (&[2, 0, 0][..], &[0, 0, 1, 0][..], &[3][..]);
    for message in [token, ask_for_text, ask_who_is_there] {
        socket.send(frame(&diary, message)).await;
    }
    assert!(socket.next().await.unwrap().starts_with(&frame(&diary, &[2, 1])));
    editor.types(0, " still").await;
    for message in [ask_for_text, ask_who_is_there] {
        socket.send(frame(&diary, message)).await;
    }
    socket.send(frame("user/own.md", token)).await;
    assert!(socket.next().await.unwrap().starts_with(&frame("user/own.md", &[2, 2])));
}

#[cfg(unix)]
#[tokio::test]
async fn the_data_is_closed_to_other_users_even_in_a_folder_that_was_open() {
    use std::{fs, os::unix::fs::PermissionsExt};
    let is_closed =
        |path: &std::path::Path| fs::metadata(path).unwrap().permissions().mode() & 0o077 == 0;
    for is_empty in [true, false] {
        let data = tempfile::TempDir::new().unwrap();
        fs::set_permissions(&data, PermissionsExt::from_mode(0o755)).unwrap();
        if !is_empty {
            fs::write(data.path().join("empty.txt"), "").unwrap();
        }
        let app = TestApp::in_folder(data, None, &[]).await;
        app.member("Ada").await;
        assert_eq!(is_closed(app.data.path()), is_empty);
        for file in ["crewroom.db", "crewroom.db-wal", "secret.key"] {
            assert!(is_closed(&app.file(file)), "{file}");
        }
    }
}

/// One reply that makes all these calls.
fn at_once(replies: impl IntoIterator<Item = Value>) -> Value {
    json!({ "calls": replies.into_iter().map(|reply| reply["calls"][0].clone()).collect::<Value>() })
}
