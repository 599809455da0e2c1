//! What answers hold when there is more than fits in one.

use futures_util::future::join_all;

use crate::support::*;

/// Each page of a list whose path has a query.
async fn pages(user: &User, path: &str) -> Vec<Value> {
    let mut pages = vec![user.get(path).await.ok()];
    while let Some(cursor) = pages.last().unwrap()["nextCursor"].as_str().map(str::to_owned) {
        pages.push(user.get(&format!("{path}&cursor={cursor}")).await.ok());
    }
    pages
}

#[tokio::test]
async fn a_search_with_too_many_matches_to_rank_starts_with_names_and_leaves_none_out() {
    let app = TestApp::start().await;
    let (ada, bob) = (app.member("Ada").await, app.member("Bob").await);
    let named = ada.document("user/plan.md", "Ship\n").await;
    let longer_word = ada.document("user/oldest.md", "Planning\n").await;
    let mut all = vec![named.clone(), longer_word.clone()];
    for batch in 0..26 {
        let paths: Vec<_> = (0..20).map(|number| format!("user/{batch}/{number}.md")).collect();
        all.extend(
            join_all(paths.iter().map(|path| ada.document(path, "A plan, in short\n"))).await,
        );
    }
    bob.document("user/plan.md", "A plan\n").await;

    let pages = pages(&ada, "/search?q=plan").await;
    let mut found: Vec<_> = pages.iter().flat_map(|page| each(page, "document/id")).collect();
    assert_eq!((found.first(), found.last()), (Some(&named), Some(&longer_word)));
    found.sort();
    all.sort();
    assert_eq!(found, all);
}

#[tokio::test]
async fn a_snapshot_has_the_start_of_a_long_call_and_pages_of_whole_messages_end_early() {
    let app = TestApp::with_model_and(&["--model-context", "10000000"]).await;
    let ada = app.member("Ada").await;
    let long = "Wörd ".repeat(100_000) + "end\n";
    let mut chat = ada.chat().await;
    let reads = uses_document(json!({ "action": "read", "path": "user/long.md" }));
    app.model().script([writes("user/long.md", &long), reads, says("Done")]).await;
    chat.ask("Write it, and read it").await;

    let topic = format!("thread:{}", chat.thread);
    let shown = ada.watch(&topic).await.opening["data"]["messages"].clone();
    assert!(shown.to_string().len() < 10_000);
    let [wrote, read] = [1, 2].map(|at| &shown[at]["tools"][0]);
    assert_eq!([&wrote["truncated"], &read["truncated"]], [true, true]);
    assert!(long.starts_with(&text(&wrote["arguments"]["markdown"])));

    let messages = format!("/threads/{}/messages", chat.thread);
    let earlier = ada.get(&format!("{messages}/{}/earlier", text(&shown[3]["id"]))).await.ok();
    assert_eq!(earlier["items"][2], shown[2]);
    let whole = ada.get(&format!("{messages}/{}", text(&shown[2]["id"]))).await.ok();
    assert!(text(&whole["tools"][0]["result"]).contains(&long));

    let pages = pages(&ada, &format!("{messages}?pageSize=100")).await;
    assert_eq!(pages.iter().map(|page| each(page, "id").len()).collect::<Vec<_>>(), [3, 1]);
    assert_eq!(pages[0]["items"][2], whole);
}
