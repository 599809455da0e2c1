use futures_util::future::join_all;
use tokio_tungstenite::tungstenite::{
    Message,
    protocol::frame::{
        Frame,
        coding::{Data, OpCode},
    },
};

use crate::support::*;

#[tokio::test]
async fn twenty_clients_that_open_a_new_path_at_once_share_one_document() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    join_all((0..20).map(|_| ada.open("user/New.md"))).await;
    ada.open("user/new.md").await;
    assert_eq!(each(&ada.get("/documents").await.ok(), "path"), ["user/New.md"]);
}

#[tokio::test]
async fn a_stalled_reader_is_cut_off_and_later_converges() {
    let app = TestApp::with_flags(&["--max-outbox", "65536"]).await;
    let ada = app.member("Ada").await;
    let id = ada.document("user/plan.md", "Text\n").await;
    let (mut typist, mut stalled) = (ada.open(&id).await, ada.open(&id).await);

    // More than the kernel's buffers and the outbox hold together.
    for _ in 0..48 {
        typist.types(0, &"x".repeat(256 << 10)).await;
    }
    typist.types(0, " end").await;
    assert_eq!(stalled.socket.closed().await, 1006);
    assert_eq!(stalled.reconnect(&ada).await.xml().len(), typist.xml().len());
}

#[tokio::test]
async fn a_newcomer_to_a_large_document_gets_every_edit_however_long_its_log_is() {
    let mut app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let id = ada.document("user/plan.md", &format!("Text\n\n{}\n", "x".repeat(100_000))).await;
    let mut typist = ada.open(&id).await;

    for keystrokes in [1, 3, 40] {
        for _ in 0..keystrokes {
            typist.keystroke(0, "!").await;
        }
        typist.saved().await;
        assert_eq!(ada.open(&id).await.xml(), typist.xml());
        app.crash_and_restart().await;
        assert_eq!(ada.open(&id).await.xml(), typist.xml());
        typist = typist.reconnect(&ada).await;
    }
}

#[tokio::test]
async fn a_tab_that_has_only_read_gets_a_write_and_can_type_after_it() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let id = ada.document("user/plan.md", "One\n").await;
    let mut reader = ada.open(&id).await;

    ada.edit(&id, "One", "One two").await.ok();
    assert!(ada.open(&id).await.xml().contains("One two"));
    reader.sees("One two").await;
    reader.types(0, " three").await;
    assert_eq!(ada.markdown(&id).await, "One two three\n");
}

#[tokio::test]
async fn a_message_may_come_in_several_frames() {
    let app = TestApp::start().await;
    let mut socket = app.member("Ada").await.socket("/live").await.unwrap();
    let parts = [
        (r#"{"op":"subscribe","#, Data::Text, false),
        (r#""topic":"inbox"}"#, Data::Continue, true),
    ];
    for (part, kind, last) in parts {
        socket.send(Message::Frame(Frame::message(part, OpCode::Data(kind), last))).await;
    }
    let frame: Value = serde_json::from_slice(&socket.next().await.unwrap()).unwrap();
    assert_eq!(each(&frame, "type"), ["snapshot"]);
}

#[tokio::test]
async fn a_tab_that_reconnects_gets_exactly_what_it_missed() {
    let mut app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let mut tab = ada.watch("files:user").await;
    ada.document("user/seen.md", "").await;
    tab.until("file.changed").await;
    ada.document("user/missed.md", "").await;
    app.crash_and_restart().await;

    let mut back = ada.resume("files:user", &tab.cursor).await;
    ada.document("user/live.md", "").await;
    assert_eq!(back.opening["type"], "resumed");
    assert_eq!(back.next().await["data"]["document"]["path"], "user/missed.md");
    assert_eq!(back.next().await["data"]["document"]["path"], "user/live.md");

    app.sql("DELETE FROM events");
    assert_eq!(ada.resume("files:user", &tab.cursor).await.opening["type"], "snapshot");
    assert_eq!(ada.resume("files:user", &json!("999")).await.opening["type"], "snapshot");
}
