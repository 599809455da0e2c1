use base64::{Engine, prelude::BASE64_STANDARD};

use crate::support::*;

/// The routes of a run's captures, newest first.
async fn captures(user: &User, run: &str) -> Vec<String> {
    let ids = each(&user.get(&format!("{run}/captures")).await.ok(), "id");
    ids.iter().map(|id| format!("{run}/captures/{id}")).collect()
}

fn one_file(path: &str, text: &str) -> Value {
    json!({ "files": [{ "path": path, "text": text }] })
}

#[tokio::test]
async fn a_turn_that_wrote_documents_saves_them_as_it_left_them() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let plan = ada.document("user/Plan", "Monday at noon\n").await;
    let mut chat = ada.chat().await;
    succeeded(&chat.has_model(&app, reads("user/Plan")).await);
    assert_eq!(captures(&ada, &chat.run).await, [""; 0]);

    let (first, second) = (edits(&plan, "Monday", "Friday"), edits(&plan, "noon", "ten"));
    app.model().script([first, second, writes("user/new.md", "abc"), says("Done")]).await;
    chat.ask("Move it").await;
    ada.edit(&plan, "Friday", "Sunday").await.ok();
    succeeded(&chat.has_model(&app, edits(&plan, "ten", "six")).await);

    let [later, earlier] = &captures(&ada, &chat.run).await[..] else { panic!("not two") };
    let manifest = ada.get(earlier).await.ok();
    assert_eq!((&manifest["fileCount"], &manifest["sessionId"]), (&json!(2), &json!(chat.thread)));
    let sha256 = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    let created =
        json!({ "path": "user/new.md", "format": "markdown", "size": 3, "sha256": sha256 });
    assert!(manifest["files"].as_array().unwrap().contains(&created), "{manifest}");
    assert_eq!(ada.get(&format!("{earlier}/files/user/Plan")).await.text(), "Friday at ten\n");
    assert_eq!(ada.get(&format!("{later}/files/user/Plan")).await.text(), "Sunday at six\n");

    ada.delete(&format!("/threads/{}", chat.thread)).await.ok();
    ada.get(earlier).await.refused(404, "not_found");
    assert_eq!(app.number("SELECT count(*) FROM capture_files"), 0);
}

#[tokio::test]
async fn a_capture_outlives_a_crash_and_takes_in_nothing_from_after_the_write() {
    let mut app = TestApp::with_model().await;
    let (ada, grace) = (app.member("Ada").await, app.member("Grace").await);
    let project = ada.project(&[(&grace, "viewer")]).await;
    let path = format!("project/{project}/plan.md");
    let plan = ada.document(&path, "Monday\n").await;
    let asks = calls("request_approval", json!({ "summary": "Go on?" }));
    app.model().script([edits(&plan, "Monday", "Friday"), asks]).await;
    let shared = json!({ "firstMessage": "Move it", "visibility": "project" });
    let mut chat = ada.run_in(&project, shared).await;
    chat.gate().await;
    assert_eq!(captures(&grace, &chat.run).await, [""; 0]);

    ada.edit(&plan, "Friday", "I resign").await.ok();
    ada.patch(&format!("/documents/{plan}"), json!({ "path": "user/secret.md" })).await.ok();
    app.crash_and_restart().await;
    let mut flow = grace.watch(&format!("flow:{project}")).await;
    ada.post(&format!("{}/cancel", chat.run), json!({})).await.ok();

    let capture =
        format!("{}/captures/{}", chat.run, text(&flow.until("capture.saved").await["id"]));
    assert_eq!(each(&grace.get(&capture).await.ok()["files"], "path"), [&*path]);
    assert_eq!(grace.get(&format!("{capture}/files/{path}")).await.text(), "Friday\n");
}

#[tokio::test]
async fn a_captured_document_is_read_only_by_who_may_read_where_it_was() {
    let app = TestApp::with_model().await;
    let (ada, grace) = (app.member("Ada").await, app.member("Grace").await);
    let project = grace.project(&[(&ada, "contributor")]).await;
    let path = format!("project/{project}/plan.md");
    let plan = grace.document(&path, "Monday, for a million\n").await;
    app.model().script([edits(&plan, "Monday", "Friday"), says("Done")]).await;
    let mut chat = ada.chat().await;
    chat.say("Move it").await;
    ada.decide(&chat.gate().await, "approve", json!({})).await.ok();
    chat.finishes().await;

    let file = format!("{}/files/{path}", captures(&ada, &chat.run).await[0]);
    assert_eq!(ada.get(&file).await.text(), "Friday, for a million\n");
    grace.get(&file).await.refused(404, "not_found");
    let token = ada.post(&format!("{}/token", chat.run), json!({})).await.ok();
    ada.with_token(&text(&token["token"])).get(&file).await.refused(403, "forbidden");
    grace.delete(&format!("/projects/{project}/members/{}", ada.id)).await.ok();
    ada.get(&file).await.refused(404, "not_found");
}

#[tokio::test]
async fn an_outside_agent_uploads_a_capture_once_and_no_file_of_it_is_a_page() {
    let app = TestApp::start().await;
    let (ada, grace) = (app.member("Ada").await, app.member("Grace").await);
    let project = ada.project(&[(&grace, "contributor")]).await;
    let run = ada.outside_run(&project, json!({ "visibility": "project" })).await;
    let (route, logo) = (format!("{}/captures", run.path), Vec::from_iter(0..=255u8));
    let upload = json!({ "branch": "fix/footer", "files": [
        { "path": "100% ü/a#b.html", "text": "<script>alert(1)</script>" },
        { "path": "logo.png", "base64": BASE64_STANDARD.encode(&logo) + "\r\n" },
    ] });
    let saved = run.program.post_once(&route, "key", upload.clone()).await.ok();
    assert_eq!((&saved["branch"], &saved["fileCount"]), (&json!("fix/footer"), &json!(2)));
    assert_eq!(run.program.post_once(&route, "key", upload.clone()).await.ok(), saved);
    let other = run.program.post_once(&route, "key", one_file("a", "b")).await;
    other.refused(409, "idempotency_conflict");
    grace.post(&route, upload.clone()).await.refused(403, "forbidden");

    let capture = format!("{route}/{}", text(&saved["id"]));
    assert_eq!(each(&grace.get(&capture).await.ok()["files"], "format"), ["text", "binary"]);
    assert_eq!(run.program.get(&format!("{capture}/files/logo.png")).await.bytes, logo);
    let page = grace.get(&format!("{capture}/files/100%25%20%C3%BC%2Fa%23b.html")).await;
    assert_eq!(page.text(), "<script>alert(1)</script>");
    assert_eq!(
        ["content-type", "content-disposition", "x-content-type-options"].map(|it| page.header(it)),
        ["application/octet-stream", "attachment", "nosniff"]
    );
    assert!(page.header("content-security-policy").contains("sandbox"));

    let own = grace.outside_run(&project, json!({})).await;
    let astray = format!("{}/captures/{}/files/logo.png", own.path, text(&saved["id"]));
    grace.get(&astray).await.refused(404, "not_found");
    run.post("complete", json!({})).await.ok();
    run.post("captures", upload).await.refused(409, "run_ended");
    ada.delete(&format!("/projects/{project}/members/{}", grace.id)).await.ok();
    for route in [route, format!("{capture}/files/logo.png"), capture] {
        grace.get(&route).await.refused(404, "not_found");
    }
}

#[tokio::test]
async fn captures_are_listed_by_thread_newest_first_a_page_at_a_time() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let run = ada.outside_run(&ada.personal_project().await, json!({})).await;
    for branch in ["one", "two", "three"] {
        let upload = json!({ "branch": branch, "files": [{ "path": "a", "text": "" }] });
        run.post("captures", upload).await.ok();
    }
    let list = format!("{}/captures?pageSize=2&sessionId=", run.path);
    let first = ada.get(&format!("{list}{}", run.thread())).await.ok();
    assert_eq!(each(&first, "branch"), ["three", "two"]);
    let rest = format!("{list}{}&cursor={}", run.thread(), text(&first["nextCursor"]));
    assert_eq!(each(&ada.get(&rest).await.ok(), "branch"), ["one"]);
    assert_eq!(ada.get(&format!("{list}{}", uuid())).await.ok()["items"], json!([]));
}

#[tokio::test]
async fn a_priority_links_only_to_a_capture_that_its_member_can_read() {
    let app = TestApp::start().await;
    let (ada, grace) = (app.member("Ada").await, app.member("Grace").await);
    let project = ada.project(&[(&grace, "contributor")]).await;
    let (hers, own) =
        (ada.outside_run(&project, json!({})).await, grace.outside_run(&project, json!({})).await);
    let secret = hers.post("captures", one_file("a", "b")).await.ok()["id"].clone();
    let saved = own.post("captures", one_file("a", "b")).await.ok()["id"].clone();
    let link = |run: &Outside, id: &Value| {
        let run = &run.run["runId"];
        json!({ "kind": "artifact", "projectId": project, "runId": run, "artifactId": id })
    };
    let ship = grace.priority("Ship").await;
    for hidden in [link(&hers, &secret), link(&own, &secret), link(&own, &json!(uuid()))] {
        ship.link(hidden).await.refused(404, "not_found");
    }
    assert_eq!(ship.link(link(&own, &saved)).await.ok()["links"][0]["artifactId"], saved);
    grace.delete(&format!("/threads/{}", own.thread())).await.ok();
    assert_eq!(each(&ship.read().await["links"], "access"), ["not_found"]);
}

#[tokio::test]
async fn a_wrong_upload_is_refused_by_name_and_saves_nothing() {
    let limits = ["--max-capture-file", "400", "--max-capture", "600", "--max-capture-files", "2"];
    let app = TestApp::with_flags(&limits).await;
    let ada = app.member("Ada").await;
    let run = ada.outside_run(&ada.personal_project().await, json!({})).await;
    let file = |path: &str, size| json!({ "path": path, "text": "x".repeat(size) });
    for (files, status, code, why) in [
        (json!([]), 400, "invalid_request", "at least one"),
        (json!([{ "path": "a" }]), 400, "invalid_request", "either"),
        (json!([{ "path": "a", "base64": "!" }]), 400, "invalid_request", "a: Its `base64`"),
        (json!([file("../a", 1)]), 400, "invalid_path", "../a"),
        (json!([file("/etc/a", 1)]), 400, "invalid_path", "/etc/a"),
        (json!([file("a", 1), file("a", 2)]), 400, "invalid_path", "Two files"),
        (json!([file("a/b", 1), file("a", 2)]), 400, "invalid_path", "a file and a folder"),
        (json!([file("a", 1), file("b", 1), file("c", 1)]), 409, "limit_reached", "of 2"),
        (json!([file("a/b/c/d/e/f/g/h/i/j", 1)]), 409, "limit_reached", "folders"),
        (json!([file("a", 401)]), 413, "too_large", "A file"),
        (json!([file("a", 400), file("b", 201)]), 413, "too_large", "The capture"),
        (json!([file("a", 1200)]), 413, "too_large", "The body"),
    ] {
        let problem = run.post("captures", json!({ "files": files })).await.refused(status, code);
        assert!(text(&problem["detail"]).contains(why), "{problem}");
    }
    assert_eq!(captures(&ada, &run.path).await, [""; 0]);
}

#[tokio::test]
async fn a_run_uploads_only_so_many_captures_and_so_many_bytes() {
    let app = TestApp::with_flags(&["--max-run-captures=2", "--max-run-capture-bytes=10"]).await;
    let ada = app.member("Ada").await;
    let project = ada.personal_project().await;
    for _ in 0..2 {
        let run = ada.outside_run(&project, json!({})).await;
        run.post("captures", one_file("a", "123456")).await.ok();
        run.post("captures", one_file("a", "12345")).await.refused(413, "too_large");
        run.post("captures", one_file("a", "1234")).await.ok();
        run.post("captures", one_file("a", "")).await.refused(409, "limit_reached");
        assert_eq!(captures(&ada, &run.path).await.len(), 2);
    }
}

#[tokio::test]
async fn a_file_may_be_larger_than_other_json_bodies() {
    let app = TestApp::with_flags(&["--max-json-body", "1000"]).await;
    let ada = app.member("Ada").await;
    let run = ada.outside_run(&ada.personal_project().await, json!({})).await;
    let log = "\u{feff}line\r\n".repeat(1000);
    run.post("captures", one_file("build.log", &log)).await.ok();
    let file = format!("{}/files/build.log", captures(&ada, &run.path).await[0]);
    assert_eq!(ada.get(&file).await.text(), log);
}
