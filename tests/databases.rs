//! What SQLite and PostgreSQL must do alike. The whole suite runs on each.

use crate::support::*;

#[tokio::test]
async fn text_with_nul_comes_back_as_it_went_in() {
    let app = TestApp::with_model().await;
    let ada = app.member("Ada").await;
    let (chat, odd) = (ada.chat().await.thread, "a\0b\u{1}\u{1}c\u{1}\u{2} needle");
    app.model().script([says("Noted")]).await;
    ada.post_once(&format!("/threads/{chat}/messages"), &uuid(), json!({ "text": odd })).await.ok();
    assert_eq!(ada.get(&format!("/threads/{chat}/messages")).await.ok()["items"][0]["text"], odd);
    assert_eq!(each(&ada.get("/threads?q=needle").await.ok(), "thread/id"), [chat]);
    assert_eq!(ada.get("/search?q=%00x").await.ok()["items"], json!([]));
}

#[tokio::test]
async fn paths_are_listed_in_the_order_of_their_bytes() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let paths =
        ["user/a b.md", "user/a-c.md", "user/a/z.md", "user/ab.md", "user/z.md", "user/é.md"];
    for path in paths.iter().rev() {
        ada.document(path, "Text\n").await;
    }
    assert_eq!(each(&ada.get("/documents?prefix=user/").await.ok(), "path"), paths);
    assert_eq!(each(&ada.get("/documents?prefix=user/a/").await.ok(), "path"), ["user/a/z.md"]);
}

#[tokio::test]
async fn search_finds_words_inside_addresses_and_tags_and_far_into_a_long_document() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let text = "Ask ada@example.com about <rubric> ПРИВЕТ snake_case\n";
    let short = ada.document("user/short.md", text).await;
    let long = ada.document("user/long.md", &format!("{}needle\n", "hay ".repeat(40_000))).await;
    let named = ada.document("user/needle.md", "Other words\n").await;
    for words in
        ["example", "rubric", "привет", "case+snake", "ada@example.com", "'ask'+%26+!about"]
    {
        let hits = ada.get(&format!("/search?q={words}")).await.ok();
        assert_eq!(each(&hits, "document/id"), [short.as_str()], "{words}");
    }
    assert_eq!(each(&ada.get("/search?q=needle").await.ok(), "document/id"), [named, long]);
}

#[cfg(feature = "cluster")]
mod postgres {
    use diesel::{RunQueryDsl, dsl::sql, sql_types::Text};

    use crate::support::*;

    /// Each column with its type and whether it may be null, and each named index.
    const SQLITE: &str = "(SELECT group_concat(it, char(10)) FROM (
        SELECT t.name || '.' || c.name || ' ' || c.type || iif(c.\"notnull\" OR c.pk, '', '?') AS it
        FROM pragma_table_list t, pragma_table_info(t.name) c
        WHERE t.type = 'table' AND t.name NOT GLOB 'sqlite_*' AND t.name NOT GLOB '__*'
        UNION SELECT name FROM sqlite_schema WHERE type = 'index' AND sql IS NOT NULL ORDER BY 1))";

    const POSTGRES: &str = "(SELECT string_agg(it, chr(10) ORDER BY it COLLATE \"C\") FROM (
        SELECT table_name || '.' || column_name || ' ' || CASE
            WHEN domain_name = 'string' THEN 'TEXT' WHEN data_type = 'bytea' THEN 'BLOB'
            WHEN data_type IN ('bigint', 'boolean') THEN 'INTEGER' ELSE data_type
          END || CASE is_nullable WHEN 'YES' THEN '?' ELSE '' END AS it
        FROM information_schema.columns
        WHERE table_schema = current_schema() AND table_name !~ '^__|^cluster_|_search$'
        UNION SELECT indexname FROM pg_indexes
        WHERE schemaname = current_schema() AND indexname !~ '_words$' AND tablename !~ '^cluster_'
          AND indexname NOT IN (SELECT conname FROM pg_constraint)) AS parts)";

    #[tokio::test]
    async fn both_sets_of_migrations_make_the_same_tables_columns_and_indexes() {
        let Some(server) = test_postgres() else { return };
        let on_sqlite = TestApp::on(None, &[]).await;
        let on_postgres = TestApp::on(Some(new_schema(&server)), &[]).await;
        let (Database::Sqlite(mut sqlite), Database::Postgres(mut postgres)) =
            (on_sqlite.database(), on_postgres.database())
        else {
            unreachable!()
        };
        let wanted: String = diesel::select(sql::<Text>(SQLITE)).get_result(&mut sqlite).unwrap();
        let made: String = diesel::select(sql::<Text>(POSTGRES)).get_result(&mut postgres).unwrap();
        let [wanted, made] = [&wanted, &made].map(|it| it.lines().collect::<Vec<_>>());
        let only = |a: &[&str], b: &[&str]| -> Vec<String> {
            a.iter().filter(|it| !b.contains(it)).map(|it| it.to_string()).collect()
        };
        assert!(wanted.contains(&"documents.key TEXT"));
        assert_eq!(only(&wanted, &made), only(&made, &wanted));
    }

    #[tokio::test]
    async fn a_second_server_without_nats_refuses_to_start() {
        let Some(server) = test_postgres() else { return };
        let first = TestApp::on(Some(new_schema(&server)), &[]).await;
        let elsewhere = tempfile::TempDir::new().unwrap();
        let mut second = first.command();
        second.env("CREWROOM_DATA", elsewhere.path()).args(["--listen", "127.0.0.1:0"]);
        let output = eventually("a refusal", second.output()).await.unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains("only if each has --nats-url"));
    }
}
