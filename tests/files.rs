use std::io::{Cursor, Read};

use crate::support::*;

const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR";

async fn paths(user: &User, query: &str) -> Vec<String> {
    each(&user.get(&format!("/documents{query}")).await.ok(), "path")
}

#[tokio::test]
async fn lists_page_across_scopes() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    for path in ["user/b/c.md", "user/A.md", "organisation/z.md"] {
        ada.document(path, "").await;
    }
    let first = ada.get("/documents?pageSize=2").await.ok();
    assert_eq!(each(&first, "path"), ["organisation/z.md", "user/A.md"]);
    assert_eq!(
        paths(&ada, &format!("?cursor={}", text(&first["nextCursor"]))).await,
        ["user/b/c.md"]
    );
    assert_eq!(paths(&ada, "?prefix=user/B/").await, ["user/b/c.md"]);
}

#[tokio::test]
async fn a_renamed_document_keeps_its_editors_and_its_old_path_refuses_joins() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let id = ada.document("user/old.md", "Text\n").await;
    let mut editor = ada.open(&id).await;
    ada.patch(&format!("/documents/{id}"), json!({ "path": "user/deep/down/new.md" })).await.ok();
    editor.types(0, " more").await;

    assert_eq!(ada.socket("/sync/user/old.md").await.err(), Some(404));
    ada.document("user/old.md", "Again\n").await;
    ada.open("user/old.md").await.sees("Again").await;
    assert_eq!(each(&ada.get("/search?q=down").await.ok(), "document/id"), [id]);
}

#[tokio::test]
async fn a_folder_moves_whole_or_not_at_all() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    for path in ["user/a/1.md", "user/a/x/2.md", "user/ab.md", "user/b/x/2.md"] {
        ada.document(path, "").await;
    }
    let move_to =
        async |to: &str| ada.post("/folders/move", json!({ "from": "user/a", "to": to })).await;
    move_to("user/b").await.refused(409, "path_taken");
    move_to("user/a/x").await.refused(400, "invalid_path");
    assert_eq!(move_to("user/c/d").await.ok()["count"], 2);
    ada.post("/folders/delete", json!({ "path": "user/b/" })).await.ok();
    assert_eq!(paths(&ada, "").await, ["user/ab.md", "user/c/d/1.md", "user/c/d/x/2.md"]);
}

#[tokio::test]
async fn a_document_reaches_a_wider_scope_without_its_history() {
    let app = TestApp::start().await;
    let (ada, bob) = (app.member("Ada").await, app.member("Bob").await);
    let id = ada.document("user/plan.md", "A secret plan\n").await;
    let upload =
        async || text(&ada.upload(&format!("/documents/{id}/images"), PNG).await.ok()["url"]);
    let (shown, unused) = (upload().await, upload().await);
    ada.edit(&id, "secret", &format!("![]({shown})")).await.ok();
    let mut editor = ada.open(&id).await;

    let moved = ada
        .patch(&format!("/documents/{id}"), json!({ "path": "organisation/plan.md" }))
        .await
        .ok();
    let new = text(&moved["id"]);
    assert_eq!(editor.socket.closed().await, 4404);
    assert_eq!(bob.markdown(&new).await, format!("A ![]({shown}) plan\n"));
    assert_eq!(each(&bob.history(&new).await, "kind"), ["created"]);
    assert_eq!(bob.get(shown.trim_start_matches("/api/v1")).await.bytes, PNG);
    bob.get(unused.trim_start_matches("/api/v1")).await.refused(404, "not_found");
    assert_eq!(bob.get("/trash").await.ok()["items"], json!([]));
}

#[tokio::test]
async fn the_trash_keeps_a_document_until_it_is_restored_or_purged() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let id = ada.document("user/plan.md", "Findable\n").await;
    let (document, trashed) = (format!("/documents/{id}"), format!("/trash/{id}"));
    let mut editor = ada.open(&id).await;
    editor.types(0, " text").await;
    ada.delete(&trashed).await.refused(400, "invalid_request");

    ada.delete(&document).await.ok();
    assert_eq!(editor.socket.closed().await, 4404);
    assert_eq!(ada.get("/search?q=findable").await.ok()["items"], json!([]));
    assert_eq!(each(&ada.get("/trash").await.ok(), "id"), [id.as_str()]);

    ada.document("user/plan.md", "").await;
    ada.post(&format!("{trashed}/restore"), json!({})).await.refused(409, "path_taken");
    ada.post(&format!("{trashed}/restore"), json!({ "path": "user/plan 2.md" })).await.ok();
    ada.open(&id).await.sees("Findable text").await;

    ada.delete(&document).await.ok();
    ada.delete(&trashed).await.ok();
    assert_eq!(
        app.number(&format!("SELECT count(*) FROM document_texts WHERE document_id = '{id}'")),
        0
    );
}

#[tokio::test]
async fn typing_becomes_searchable_by_itself() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let id = ada.document("user/plan.md", "Meet at the\n").await;
    let (mut editor, mut tree) = (ada.open(&id).await, ada.watch("files:user").await);
    editor.types(0, " Café").await;
    tree.until("file.changed").await;

    let hits = ada.get("/search?q=cafe+MEE").await.ok();
    assert_eq!(hits["items"][0]["snippet"][2], json!({ "text": "Café", "matched": true }));

    ada.edit(&id, "Café", "library").await.ok();
    assert_eq!(each(&ada.get("/search?q=library").await.ok(), "document/id"), [id]);
}

#[tokio::test]
async fn an_export_holds_the_readable_documents_and_their_images() {
    let app = TestApp::start().await;
    let (ada, bob) = (app.member("Ada").await, app.member("Bob").await);
    bob.document("user/private.md", "No\n").await;
    let id = ada.document("user/deep/plan", "Text\r\n\r\nLogo\r\n").await;
    let images = format!("/documents/{id}/images");
    ada.upload(&images, "<svg onload='x()'/>").await.refused(400, "invalid_request");
    let image = text(&ada.upload(&images, PNG).await.ok()["url"]);
    ada.edit(&id, "Logo", &format!("![]({image})")).await.ok();
    let mut editor = ada.open(&id).await;
    editor.types(0, " typed").await;

    let mut zip = zip::ZipArchive::new(Cursor::new(ada.get("/export").await.bytes)).unwrap();
    let mut markdown = String::new();
    zip.by_name("user/deep/plan.md").unwrap().read_to_string(&mut markdown).unwrap();
    assert_eq!(markdown, format!("Text typed\r\n\r\n![]({image})\r\n"));
    assert_eq!(zip.by_name(&image[1..]).unwrap().size(), PNG.len() as u64);
    assert_eq!(zip.len(), 2);
}

#[tokio::test]
async fn an_exported_file_is_dated_by_its_last_change() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let id = ada.document("user/plan.md", "Text\n").await;
    let changed = text(&ada.get(&format!("/documents/{id}")).await.ok()["updatedAt"]);

    let mut zip = zip::ZipArchive::new(Cursor::new(ada.get("/export").await.bytes)).unwrap();
    let date = zip.by_name("user/plan.md").unwrap().last_modified().unwrap();
    assert_eq!(format!("{date}")[..16], changed[..16].replace('T', " "));
}

#[tokio::test]
async fn a_folder_can_move_up_onto_paths_that_it_leaves() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    for path in ["user/a/b/b/x", "user/a/b/x"] {
        ada.document(path, "").await;
    }
    ada.post("/folders/move", json!({ "from": "user/a/b", "to": "user/a" })).await.ok();
    assert_eq!(paths(&ada, "").await, ["user/a/b/x", "user/a/x"]);
}

#[tokio::test]
async fn two_spellings_of_an_accent_are_one_path() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    ada.document("user/caf\u{e9}.md", "").await;
    ada.post("/documents", json!({ "path": "user/cafe\u{301}.md" }))
        .await
        .refused(409, "path_taken");
}

#[tokio::test]
async fn a_snippet_has_no_markup_unless_that_is_what_matched() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let markdown = "# Launch\n\n- [ ] Ask **Bob** for [dates](/calendar)\n  - By `Friday`\n";
    ada.document("user/plan.md", markdown).await;
    let snippet = async |word: &str| {
        let hits = ada.get(&format!("/search?q={word}")).await.ok();
        let parts = hits["items"][0]["snippet"].as_array().unwrap().iter();
        parts.map(|part| text(&part["text"])).collect::<String>()
    };
    assert_eq!(snippet("bob").await, "Launch\nAsk Bob for dates\nBy Friday\n");
    assert_eq!(snippet("calendar").await, markdown);
}
