use std::fs;

use crate::support::*;

/// Each migration's version and SQL, oldest first.
fn migrations() -> Vec<(String, String)> {
    let folders = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/migrations/sqlite")).unwrap();
    let read = |folder: fs::DirEntry| {
        let version = folder.file_name().to_str().unwrap()[..4].to_owned();
        (version, fs::read_to_string(folder.path().join("up.sql")).unwrap())
    };
    let mut all: Vec<_> = folders.map(|folder| read(folder.unwrap())).collect();
    all.sort();
    all
}

/// A stopped server whose database lacks the last migration. Returns the last two versions.
async fn one_behind(flags: &[&str]) -> (TestApp, [String; 2]) {
    let mut app = TestApp::on(None, flags).await;
    app.empty_its_folder().await;
    let mut earlier = migrations();
    let (latest, _) = earlier.pop().unwrap();
    app.sql("CREATE TABLE __diesel_schema_migrations (version TEXT PRIMARY KEY, run_on TEXT)");
    for (version, sql) in &earlier {
        app.sql(&format!("{sql}; INSERT INTO __diesel_schema_migrations VALUES ('{version}', '')"));
    }
    app.sql(
        "INSERT INTO projects (id, name, personal) VALUES ('00000000-0000-0000-0000-000000000001', 'Ada', 1);
         INSERT INTO users (id, name, folded_name, admin, personal_project_id)
         SELECT id, 'Ada', 'ada', 1, id FROM projects",
    );
    (app, [earlier.pop().unwrap().0, latest])
}

async fn migrate(app: &TestApp, verb: &str) -> Value {
    serde_json::from_str(&app.run(&["migrate", verb]).await).unwrap()
}

#[tokio::test]
async fn a_start_backs_up_and_then_migrates_and_that_backup_can_be_restored() {
    let (mut app, [previous, latest]) = one_behind(&[]).await;
    assert_eq!(migrate(&app, "plan").await, json!({ "current": previous, "pending": [latest] }));
    assert!(app.refuses(&["user", "add", "Bob"]).await.contains("crewroom migrate apply"));

    app.relaunch().await;
    assert_eq!(app.log_in("Ada").await.get("/me").await.ok()["name"], "Ada");
    assert_eq!(migrate(&app, "plan").await, json!({ "current": latest, "pending": [] }));
    assert_eq!(migrate(&app, "apply").await["applied"], json!([]));
    app.member("Bob").await;
    app.crash_and_restart().await;
    let [backup] = &app.backups()[..] else { panic!("{:?}", app.backups()) };
    assert!(backup.starts_with(&format!("schema-{previous}-")));

    app.kill().await;
    let (todays, older) = (app.file(&format!("backups/{backup}")), app.file("older.db"));
    fs::rename(&todays, &older).unwrap();
    fs::write(&todays, "a later state").unwrap();
    app.run(&["restore", older.to_str().unwrap()]).await;
    assert!(fs::read(&todays).unwrap() == b"a later state");
    app.relaunch().await;
    assert_eq!(each(&app.log_in("Ada").await.get("/members").await.ok(), "name"), ["Ada"]);
}

#[tokio::test]
async fn with_automatic_migration_off_the_server_says_so_until_someone_applies_it() {
    let (mut app, [_, latest]) = one_behind(&["--auto-migrate", "off"]).await;
    app.relaunch().await;
    assert!(app.stop().await.success());
    app.relaunch().await;
    app.probe("/healthz").await.ok();
    for path in ["/readyz", "/api/v1/me"] {
        app.probe(path).await.refused(503, "database_update_pending");
    }
    let page = http().get(format!("{}/overview", app.url)).header("accept", "text/html");
    let page = page.send().await.unwrap();
    assert_eq!(page.status(), 503);
    assert!(page.headers().contains_key("content-security-policy"));
    let page = page.text().await.unwrap();
    let script = page.split('"').find(|it| it.starts_with("/assets/")).unwrap();
    assert_eq!(http().get(format!("{}{script}", app.url)).send().await.unwrap().status(), 200);

    let applied = migrate(&app, "apply").await;
    assert_eq!(applied["applied"], json!([latest]));
    assert!(fs::exists(text(&applied["backup"])).unwrap());
    app.becomes_ready().await;
    app.log_in("Ada").await.get("/me").await.ok();
}

#[tokio::test]
async fn nothing_is_migrated_under_a_running_server_without_a_backup_or_by_half() {
    let (app, [previous, _]) = one_behind(&[]).await;
    let older_server = fs::File::create(app.file("server.lock")).unwrap();
    older_server.lock().unwrap();
    for command in [&["migrate", "apply"], &["--listen", "127.0.0.1:0"]] {
        assert!(app.refuses(command).await.contains("another server is using"));
    }
    older_server.unlock().unwrap();

    fs::write(app.file("backups"), "in the way").unwrap();
    assert!(app.refuses(&["migrate", "apply"]).await.contains("its backup failed"));
    fs::remove_file(app.file("backups")).unwrap();

    app.fill_disk_under("__diesel_schema_migrations");
    let objects = || app.number("SELECT sum(length(sql)) FROM sqlite_schema");
    let before = objects();
    app.refuses(&["migrate", "apply"]).await;
    assert_eq!((objects(), &migrate(&app, "plan").await["current"]), (before, &json!(previous)));
}

#[tokio::test]
async fn a_database_from_a_newer_release_is_refused_untouched() {
    let mut app = TestApp::on(None, &[]).await;
    app.sql("INSERT INTO __diesel_schema_migrations (version) VALUES ('9999')");
    app.kill().await;
    let files = || ["crewroom.db", "crewroom.db-wal"].map(|it| fs::read(app.file(it)).unwrap());
    let (before, itself) = (files(), app.file("crewroom.db"));
    let commands: [&[&str]; 5] = [
        &["--listen", "127.0.0.1:0"],
        &["--listen", "127.0.0.1:0", "--auto-migrate", "off"],
        &["migrate", "apply"],
        &["user", "add", "Ada"],
        &["restore", itself.to_str().unwrap()],
    ];
    for command in commands {
        assert!(app.refuses(command).await.contains("schema version 9999"));
    }
    assert!(files() == before);
}

#[tokio::test]
async fn the_program_lists_the_schema_versions_that_it_accepts() {
    let versions: Vec<_> = migrations().into_iter().map(|(version, _)| version).collect();
    let listed = migrate(&TestApp::on(None, &[]).await, "versions").await;
    assert_eq!(listed, json!({ "serves": versions.last(), "accepts": versions }));
}
