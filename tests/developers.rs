use reqwest::Method;

use crate::support::*;

#[tokio::test]
async fn an_allowed_origin_calls_the_api_with_a_token_and_never_with_the_cookie() {
    let app = TestApp::with_flags(&["--allow-origin", "http://a.test,http://B.test:80/"]).await;
    let ada = app.member("Ada").await;
    let from = |origin, method| ada.request(method, "/me").header("origin", origin);
    let preflight =
        |origin| from(origin, Method::OPTIONS).header("access-control-request-method", "PUT");
    for request in [preflight("http://b.test"), from("http://b.test", Method::GET)] {
        let reply = Reply::to(request).await;
        assert_eq!(reply.header("access-control-allow-origin"), "http://b.test");
        assert!(!reply.headers.contains_key("access-control-allow-credentials"));
    }
    for request in [preflight("http://c.test"), from("http://c.test", Method::GET)] {
        assert!(!Reply::to(request).await.headers.contains_key("access-control-allow-origin"));
    }
    let with_cookie = http()
        .get(format!("{}/api/v1/me", app.url))
        .header("origin", "http://a.test")
        .header("cookie", format!("crewroom_login={}", ada.token));
    Reply::to(with_cookie).await.refused(403, "origin_not_allowed");
}

#[tokio::test]
async fn a_wrong_method_is_told_the_right_ones() {
    let app = TestApp::start().await;
    let reply = app.member("Ada").await.delete("/documents").await;
    reply.refused(405, "method_not_allowed");
    assert_eq!(reply.header("allow"), "GET, POST");
    let hook = Reply::to(http().get(format!("{}/hooks/any", app.url))).await;
    assert_eq!((hook.status, hook.header("allow")), (405, "POST"));
}

#[tokio::test]
async fn a_list_is_no_json_body_but_may_begin_a_document() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    ada.upload("/documents", r#" ["user/a", ""]"#).await.refused(400, "invalid_request");
    ada.upload("/documents/import?path=user/a", "[a](b)").await.ok();
}

#[tokio::test]
async fn every_operation_is_described() {
    let app = TestApp::start().await;
    let api = Reply::to(http().get(format!("{}/api/v1/openapi.json", app.url))).await.ok();
    let mut names = std::collections::HashSet::new();
    for (path, item) in api["paths"].as_object().unwrap() {
        for (_, operation) in item.as_object().unwrap() {
            assert!(operation["summary"].is_string() && operation["tags"][0].is_string(), "{path}");
            assert!(names.insert(text(&operation["operationId"])), "{path} repeats a name");
            let responses = operation["responses"].as_object().unwrap();
            assert!(responses.len() > 1, "{path} has no successful answer");
            assert!(responses.values().all(|it| it["description"].is_string()), "{path}");
        }
    }
}

#[tokio::test]
async fn exported_yjs_state_moves_to_another_server_and_later_edits_merge() {
    let (old, mut new) = (TestApp::start().await, TestApp::start().await);
    let (before, after) = (old.member("Ada").await, new.member("Ada").await);
    let original = before.document("user/plan.md", "One\n\nTwo\n").await;
    let carry_over = async || {
        let state = before.get(&format!("/documents/{original}/yjs")).await.bytes;
        text(&after.upload("/import/yjs?path=user/plan.md", state).await.ok()["id"])
    };
    let copy = carry_over().await;
    let mut editor = after.open(&copy).await;
    editor.types(0, " here").await;

    before.edit(&original, "Two", "Two there").await.ok();
    assert_eq!([carry_over().await, carry_over().await], [copy.as_str(); 2]);
    editor.sees("there").await;
    new.crash_and_restart().await;
    assert_eq!(after.markdown(&copy).await, "One here\n\nTwo there\n");
}

#[tokio::test]
async fn an_import_that_is_refused_changes_nothing() {
    let app = TestApp::with_flags(&["--max-crdt-state", "4000"]).await;
    let (ada, bob) = (app.member("Ada").await, app.member("Bob").await);
    let folder = format!("project/{}", ada.project(&[(&bob, "viewer")]).await);
    let id = ada.document(&format!("{folder}/plan.md"), "Text\n").await;
    let other = ada.document("user/other.md", "Other\n").await;
    let state = ada.get(&format!("/documents/{other}/yjs")).await.bytes;
    let without_its_base = ada.open(&other).await.type_offline(0, " more");
    bob.get(&format!("/documents/{other}/yjs")).await.refused(404, "not_found");

    for name in ["plan.md", "new.md"] {
        let route = format!("/import/yjs?path={folder}/{name}");
        bob.upload(&route, state.clone()).await.refused(403, "forbidden");
        ada.upload(&route, [0; 5000]).await.refused(413, "too_large");
        for bad in [&b""[..], b"# Markdown", &state[..state.len() / 2], &without_its_base] {
            ada.upload(&route, bad).await.refused(400, "invalid_request");
        }
    }
    assert_eq!(each(&bob.get("/documents").await.ok(), "id"), [id.as_str()]);
    assert_eq!(ada.markdown(&id).await, "Text\n");
}

/// The description keeps one schema of each name, and says nothing of the other.
#[test]
fn no_two_types_have_one_name_in_the_api_description() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let crates = ["src", "services", "actors", "domain", "outbound"];
    let files = crates.iter().flat_map(|folder| walkdir::WalkDir::new(root.join(folder)));
    let mut names = std::collections::HashSet::new();
    for source in files.filter_map(|file| std::fs::read_to_string(file.unwrap().path()).ok()) {
        let mut is_described = false;
        for line in source.lines().map(str::trim).filter(|line| !line.starts_with("//")) {
            is_described |= line.starts_with("#[derive(") && line.contains("ToSchema")
                || line.starts_with("named_enum!");
            let named =
                ["#[schema(as = ", "struct ", "enum "].iter().find_map(|it| line.split_once(it));
            if let Some((_, rest)) = named
                && std::mem::take(&mut is_described)
            {
                let name = rest.split(|c: char| !c.is_alphanumeric()).next().unwrap();
                // One with no name is in a macro.
                let is_new = name.is_empty() || names.insert(name.to_owned());
                assert!(is_new, "give one {name} another name, with #[schema(as = …)]");
            }
        }
    }
    assert!(names.contains("Activity") && names.contains("AgentActivity"));
}
