//! Each limit at its default, on a server that the kernel kills if a refusal costs too much.

use rlimit::{Resource, prlimit};

use crate::support::*;

const MIB: usize = 1 << 20;
const CPU_SECONDS: u64 = 30;
const MEBIBYTES: usize = 384;

/// The allocator reserves more than it touches, so the kernel's cap on memory is only a backstop,
/// and [`stayed_small`] is the check.
async fn capped() -> (TestApp, User) {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let data = (app.mebibytes("VmData:") + 4 * MEBIBYTES) * MIB;
    for (resource, cap) in [(Resource::CPU, CPU_SECONDS), (Resource::DATA, data as u64)] {
        prlimit(app.pid() as i32, resource, Some((cap, cap)), None).unwrap();
    }
    (app, ada)
}

#[track_caller]
fn stayed_small(app: &TestApp) {
    let peak = app.mebibytes("VmHWM:");
    println!("the server peaked at {peak} MiB");
    assert!(peak < MEBIBYTES, "{peak} MiB");
}

#[track_caller]
fn names(reply: Reply, status: u16, cause: &str) {
    assert!(reply.status == status && reply.text().contains(cause), "{}", reply.text());
}

#[tokio::test]
async fn markdown_that_would_be_too_large_a_crdt_is_refused_before_it_is_built() {
    let (app, ada) = capped().await;
    let import = async |text: String| ada.upload("/documents/import?path=user/a", text).await;
    names(import("- a\n".repeat(500_000)).await, 413, "CRDT state");

    let link = format!("[{}](/{})", "a *b* ".repeat(10_000), "x".repeat(100_000));
    let id = ada.document("user/link.md", &format!("```\n{link}\n")).await;
    names(ada.edit(&id, "```", "").await, 413, "CRDT state");

    let table = format!("{}\n{}\n{}\n", "|a".repeat(500), "|-".repeat(500), "b\n".repeat(500));
    names(import(table.repeat(1000)).await, 400, "500000 cells");
    stayed_small(&app);
}

#[tokio::test]
async fn an_update_of_tiny_blocks_is_refused_before_it_is_decoded() {
    let (app, ada) = capped().await;
    // An array, and three million more that each name it as their neighbour.
    let first = b"\x01\x81\x80\xc0\x01\x09\0\x07\x01\x01r\0";
    let update = [first, &*b"\x47\x09\0\0".repeat(3 * MIB), &[0]].concat();
    ada.document("user/old.md", "Text\n").await;
    for path in ["user/new.md", "user/old.md"] {
        let reply = ada.upload(&format!("/import/yjs?path={path}"), update.clone()).await;
        names(reply, 413, "CRDT state");
    }
    stayed_small(&app);
}

#[tokio::test]
async fn what_is_too_long_is_refused() {
    let (app, ada) = capped().await;
    let import = async |text: String| ada.upload("/documents/import?path=user/a", text).await;
    names(import("- a\n".repeat(MIB + 1)).await, 413, "4194304");
    names(import(format!("---\n{}---\n", "a: b\n".repeat(14_000))).await, 413, "65536");
    names(ada.upload("/documents", vec![b'['; 8 * MIB + 1]).await, 413, "8388608");
    names(ada.upload("/import/yjs?path=user/a", vec![0; 32 * MIB + 1]).await, 413, "33554432");

    let messages = format!("/threads/{}/messages", ada.chat().await.thread);
    names(ada.post(&messages, json!({ "text": "x".repeat(MIB / 4 + 1) })).await, 413, "262144");

    let run = ada.outside_run(&ada.personal_project().await, json!({})).await;
    let file = format!(r#"{{"files":[{{"path":"a","text":"{}"}}]}}"#, "x".repeat(16 * MIB + 1));
    let upload = run.program.request(reqwest::Method::POST, &format!("{}/captures", run.path));
    names(Reply::to(upload.header("idempotency-key", "1").body(file)).await, 413, "16777216");

    let mut editor = ada.open(&ada.document("user/plan.md", "Text\n").await).await;
    editor.socket.send(vec![0; 32 * MIB + 1]).await;
    assert_eq!(editor.socket.closed().await, 4413);
    stayed_small(&app);
}

#[tokio::test]
async fn what_is_too_deep_is_refused() {
    let (app, ada) = capped().await;
    for opening in ["> ", "- "] {
        let deep = opening.repeat(100_000) + "x";
        names(ada.upload("/documents/import?path=user/a", deep).await, 400, "100 levels");
    }
    let arrays = [b"\x01\x01\x09\0\x08\x01\x01r\x01", &*[117, 1].repeat(MIB), &[126, 0]].concat();
    names(ada.upload("/import/yjs?path=user/a", arrays).await, 400, "100 levels");

    let markdown = format!("---\nfiles: {}{}\n---\n", "[".repeat(30_000), "]".repeat(30_000));
    let agent = ada.named_agent("Deep", "").await;
    ada.write(&agent.document, &ada.read(&agent.document).await.1, &markdown).await.ok();
    names(ada.get(&agent.route("")).await, 200, r#""line":2"#);
    stayed_small(&app);
}

#[tokio::test]
async fn what_is_too_many_is_refused() {
    let (app, ada) = capped().await;
    let priority = ada.priority("Ship").await;
    names(priority.edit(json!({ "checklist": vec!["a"; 51] })).await, 409, "limit of 50");
    for _ in 1..100 {
        ada.priority("More").await;
    }
    names(ada.post(PRIORITIES, json!({ "outcome": "More" })).await, 409, "limit of 100");

    let runs = format!("/projects/{}/runs", ada.personal_project().await);
    let link = async || {
        let run = ada.post(&runs, json!({ "firstMessage": "Go" })).await.ok();
        priority.link(link_to(&run)).await
    };
    for _ in 0..50 {
        link().await.ok();
    }
    names(link().await, 409, "limit of 50");

    let mut chat = ada.chat().await;
    app.model().script([(); 50].map(|()| calls("no_such_tool", json!({})))).await;
    chat.say("Go").await;
    assert_eq!(chat.tab.until("turn.ended").await["failure"]["code"], "too_many_steps");

    for name in ["A", "B", "C", "D", "E"] {
        ada.named_agent(name, "").await;
    }
    app.model().script(["A", "B", "C", "D", "E"].map(runs_agent)).await;
    app.model().script(["D", "C", "B", "A", "Done"].map(says)).await;
    ada.chat().await.ask("Go").await;
    assert!(app.model().was_told(56).await.contains("limit of 4"));
    stayed_small(&app);
}
