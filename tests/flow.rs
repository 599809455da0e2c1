use crate::support::*;

/// Follows a list of runs from `cursor` to its end.
async fn rest(user: &User, list: &str, mut cursor: Value) -> Vec<String> {
    let mut ids = Vec::new();
    while let Some(after) = cursor.as_str() {
        let page = user.get(&format!("{list}&pageSize=37&cursor={after}")).await.ok();
        ids.extend(each(&page, "runId"));
        cursor = page["nextCursor"].clone();
    }
    ids
}

fn id(number: usize) -> String {
    format!("00000000-0000-7000-8000-{number:012}")
}

#[tokio::test]
async fn each_column_pages_through_what_its_reader_may_see_most_recent_first() {
    let app = TestApp::start().await;
    let (ada, bob) = (app.member("Ada").await, app.member("Bob").await);
    let project = ada.project(&[(&bob, "contributor")]).await;
    let states = ["idle", "active", "blocked", "completed", "failed", "cancelled", "indeterminate"];
    let audiences =
        [("project", &project, &bob), ("private", &ada.id, &ada), ("private", &bob.id, &bob)];
    // Fifty runs share each time, so that pages end in the middle of a tie.
    let row = |number: usize| {
        let (id, state, (visibility, audience, by)) =
            (id(number), states[number % 7], audiences[number % 3]);
        let (by, time) = (&by.id, number / 50);
        format!(
            "('{id}','{project}','{id}','Run','{state}',TRUE,0,'{visibility}','{audience}','builtin',FALSE,'{by}',0,{time})"
        )
    };
    app.sql(&format!(
        "INSERT INTO runs (id, project_id, root_thread, title, state, started, needs_input_count,
           visibility, audience, executor, unattended, created_by, created_at, updated_at) VALUES {}",
        (0..1400).map(row).collect::<Vec<_>>().join(",")
    ));

    let snapshot = ada.watch(&format!("flow:{project}")).await.opening["data"].clone();
    let first_pages = each(&snapshot["runs"], "runId");
    let columns = [("open", 0..1), ("working", 1..3), ("done", 3..7)];
    for ((column, wanted), first) in columns.into_iter().zip(first_pages.chunks(100)) {
        let list = format!("/projects/{project}/runs?column={column}");
        let later = rest(&ada, &list, snapshot["nextCursors"][column].clone()).await;
        let visible = (0..1400).rev().filter(|it| it % 3 != 2 && wanted.contains(&(it % 7)));
        assert_eq!([first, &later].concat(), visible.map(id).collect::<Vec<_>>(), "{column}");
    }
    assert_eq!(first_pages.len(), 300);
    for query in ["state=idle&column=open", "cursor=1", "column=late"] {
        ada.get(&format!("/projects/{project}/runs?{query}")).await.refused(400, "invalid_request");
    }
}

#[tokio::test]
async fn every_schema_that_the_api_description_names_is_in_it() {
    let app = TestApp::start().await;
    let api = app.member("Ada").await.get("/openapi.json").await.ok();
    for rest in api.to_string().split("\"$ref\":\"#").skip(1) {
        let target = rest.split('"').next().unwrap();
        assert!(api.pointer(target).is_some(), "{target}");
    }
}
