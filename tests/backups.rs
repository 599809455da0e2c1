use std::fs;

use tempfile::TempDir;

use crate::support::*;

const DAY: u32 = 24 * HOUR;

/// A backup, in a folder whose name a careless URI would misread.
struct Backup(TempDir);

impl Backup {
    async fn of(app: &TestApp) -> Self {
        let backup = Self(TempDir::with_prefix("50% off? #1 ").unwrap());
        app.run(&["backup", &backup.path()]).await;
        backup
    }

    fn path(&self) -> String {
        self.0.path().join("crewroom.backup").display().to_string()
    }

    /// Returns what the command printed.
    async fn restore_on(&self, app: &mut TestApp) -> String {
        app.kill().await;
        let printed = app.run(&["restore", &self.path()]).await;
        app.relaunch().await;
        printed
    }
}

#[tokio::test]
async fn a_backup_brings_everything_back_on_another_machine_and_says_how_to_bring_the_key() {
    let original = TestApp::on_sqlite().await;
    let (_, inventory) = furnish(&original).await;
    let backup = Backup::of(&original).await;
    assert_eq!(fs::read_dir(backup.0.path()).unwrap().count(), 1);

    let mut other = TestApp::on_sqlite().await;
    other.empty_its_folder().await;
    let printed = other.run(&["restore", &backup.path()]).await;
    assert!(printed.contains(&format!("data folder to {}", other.file("secret.key").display())));
    other.relaunch().await;
    let ada = other.log_in("Ada").await;
    ada.is_told(&inventory.lasting).await;
    assert_eq!(ada.open(&inventory.typed.0).await.xml(), inventory.typed.1);
    assert!(!ada.can_unseal(&inventory).await);

    fs::copy(original.file("secret.key"), other.file("secret.key")).unwrap();
    other.crash_and_restart().await;
    assert!(ada.can_unseal(&inventory).await);
    ada.is_told(&inventory.sealed).await;
}

#[tokio::test]
async fn a_backup_during_typing_holds_all_that_was_confirmed_before_it() {
    let mut app = TestApp::on(None, &[]).await;
    let ada = app.member("Ada").await;
    let id = ada.document("user/plan.md", "Text\n").await;
    let mut editor = ada.open(&id).await;
    editor.types(0, " before").await;
    let typing = async {
        loop {
            editor.types(0, ".").await;
        }
    };
    let backup = tokio::select! { backup = Backup::of(&app) => backup, never = typing => never };
    ada.edit(&id, "Text", "After").await.ok();

    let printed = backup.restore_on(&mut app).await;
    assert!(!printed.contains("secret.key"), "the right key is already there: {printed}");
    let restored = app.log_in("Ada").await.markdown(&id).await;
    assert_eq!(restored.replace('.', ""), "Text before\n");

    // What a restore replaces is kept, so restoring the wrong file loses nothing.
    let replaced = app.file(&format!("backups/{}", app.backups()[0]));
    app.kill().await;
    app.run(&["restore", replaced.to_str().unwrap()]).await;
    app.relaunch().await;
    assert!(app.log_in("Ada").await.markdown(&id).await.starts_with("After before"));
}

#[tokio::test]
async fn a_restore_ends_credentials_and_turns_away_sockets_of_the_old_epoch() {
    let mut app = TestApp::on(None, &[]).await;
    let (token, login) = (app.admin("Ada").await, app.log_in("Ada").await);
    let id = token.document("user/plan.md", "Text\n").await;
    let invitation = text(&token.post("/invitations", json!({})).await.ok()["url"]);
    let program = token.outside_run(&token.personal_project().await, json!({})).await;
    let backup = Backup::of(&app).await;

    let mut epochs = vec![text(&token.get("/status").await.ok()["epoch"])];
    for _ in 0..2 {
        backup.restore_on(&mut app).await;
        epochs.push(text(&token.get("/status").await.ok()["epoch"]));
    }
    for ended in [&token, &login, &program.program] {
        ended.get(&program.path).await.refused(401, "unauthenticated");
    }
    let secret = json!({ "secret": invitation.split_once('#').unwrap().1 });
    token.post("/links/inspect", secret).await.refused(404, "not_found");

    let ada = app.log_in("Ada").await;
    let join = async |path: &str, epoch: &str| {
        Socket::connect(&format!("{}{path}?token={}&epoch={epoch}", app.url, ada.token), &[]).await
    };
    let room = format!("/sync/{id}");
    for old in &epochs[..2] {
        assert_eq!(join(&room, old).await.err(), Some(409));
        assert_eq!(join("/hocuspocus", old).await.unwrap().closed().await, 4409);
    }
    join(&room, &epochs[2]).await.unwrap().next().await.unwrap();
}

#[tokio::test]
async fn a_restore_leaves_unfinished_runs_indeterminate_and_does_none_of_their_work_again() {
    let mut app = TestApp::on_sqlite().await;
    let ada = app.member("Ada").await;
    let project = ada.personal_project().await;
    let (mut idle, mut blocked, mut active) =
        (ada.chat().await, ada.chat().await, ada.chat().await);
    app.model()
        .script([says("Hello"), calls("request_approval", json!({ "summary": "Go?" }))])
        .await;
    idle.ask("Hi").await;
    blocked.say("Ask").await;
    let gate = blocked.gate().await;
    active.say("Work").await;
    app.model().request(3).await;
    let outside = ada.outside_run(&project, json!({})).await.path;

    assert!(Backup::of(&app).await.restore_on(&mut app).await.contains("indeterminate: 3"));
    let ada = app.log_in("Ada").await;
    for run in [&blocked.run, &active.run, &outside] {
        let run = ada.get(run).await.ok();
        assert_eq!(
            (text(&run["state"]), &run["failure"]["code"]),
            ("indeterminate".into(), &json!("restored"))
        );
    }
    assert_eq!(ada.get(&idle.run).await.ok()["state"], "idle");
    ada.decide(&gate, "approve", json!({})).await.refused(409, "gate_stale");

    let mut resumed = ada.chat_in(&json!(blocked.thread), blocked.run).await;
    app.model().script([says("Yes")]).await;
    resumed.ask("Still there?").await;
    assert!(app.model().was_told(4).await.contains("Still there?"));
}

#[tokio::test]
async fn after_a_restore_schedules_resume_from_now_and_what_was_queued_is_skipped() {
    let mut app = TestApp::in_2063().await;
    let scout = app.member("Ada").await.agent("").await;
    scout.user.playbook(&scout.when("cron 30 * * * *")).await;
    scout.run_now().await;
    scout.run_now().await;
    let backup = Backup::of(&app).await;

    // Put in place by hand, because only a server has a clock that a test can move.
    app.empty_its_folder().await;
    fs::copy(backup.path(), app.file("crewroom.db")).unwrap();
    app.start_later_by(5 * HOUR);
    app.relaunch().await;
    let scout = scout.for_member(&app.log_in("Ada").await);
    let mut flow = scout.user.own_flow().await;
    app.pass(HOUR).await;
    flow.run_that_is("active").await;
    let firings = scout.firings().await;
    assert_eq!(each(&firings, "state"), ["ended", "skipped", "working"]);
    assert_eq!(firings[2]["dueAt"], "2063-01-01T05:30:00Z");
}

#[tokio::test]
async fn a_backup_that_is_copied_into_place_by_hand_begins_its_epoch_too() {
    let app = TestApp::on(None, &[]).await;
    let ada = app.member("Ada").await;
    let backup = Backup::of(&app).await;

    let mut other = TestApp::on(None, &[]).await;
    other.empty_its_folder().await;
    fs::copy(backup.path(), other.file("crewroom.db")).unwrap();
    other.relaunch().await;
    User::new(&other.url, ada.id, ada.token).get("/me").await.refused(401, "unauthenticated");
    let ada = other.log_in("Ada").await;
    other.crash_and_restart().await;
    ada.get("/me").await.ok();
}

#[tokio::test]
async fn a_database_that_was_put_back_by_other_means_begins_its_epoch_on_request() {
    let mut app = TestApp::start().await;
    let ada = app.member("Ada").await;
    app.kill().await;
    app.run(&["restore", "--in-place"]).await;
    app.relaunch().await;
    ada.get("/me").await.refused(401, "unauthenticated");
}

#[tokio::test]
async fn what_cannot_be_backed_up_or_restored_is_refused_and_changes_nothing() {
    let mut app = TestApp::on(None, &[]).await;
    let ada = app.member("Ada").await;
    let backup = Backup::of(&app).await;
    let key = app.file("secret.key").display().to_string();
    assert!(app.refuses(&["backup", &key]).await.contains("exists already"));
    assert!(app.refuses(&["restore", &backup.path()]).await.contains("stop the server"));

    app.kill().await;
    let whole = fs::read(backup.path()).unwrap();
    for bytes in [&b""[..], b"Some notes, and no database.", &whole[..whole.len() / 2]] {
        fs::write(backup.path(), bytes).unwrap();
        assert!(app.refuses(&["restore", &backup.path()]).await.contains("nothing changed"));
    }
    fs::remove_file(backup.path()).unwrap();
    assert!(app.refuses(&["restore", &backup.path()]).await.contains("no such file"));
    app.relaunch().await;
    ada.get("/me").await.ok();
}

#[tokio::test]
async fn a_restore_that_was_cut_short_must_be_run_again_and_leaves_no_empty_installation() {
    let mut app = TestApp::on(None, &[]).await;
    app.member("Ada").await.document("user/plan.md", "Kept\n").await;
    let backup = Backup::of(&app).await;
    app.kill().await;
    fs::copy(backup.path(), app.file("incoming.db")).unwrap();
    fs::remove_file(app.file("crewroom.db")).unwrap();

    for start in [&["--listen", "127.0.0.1:0"][..], &["user", "add", "Bob"], &["migrate", "apply"]]
    {
        assert!(app.refuses(start).await.contains("Run `crewroom restore` again"), "{start:?}");
    }
    backup.restore_on(&mut app).await;
    let documents = app.log_in("Ada").await.get("/documents").await.ok();
    assert_eq!(each(&documents, "path"), ["user/plan.md"]);
}

#[tokio::test]
async fn each_night_has_a_backup_and_seven_are_kept() {
    let mut app = TestApp::in_2063().await;
    let root = app.admin("Root").await;
    fs::create_dir(app.file("backups")).unwrap();
    fs::write(app.file("backups/mine.db"), "").unwrap();
    fs::write(app.file("backups/nightly-2062-12-30.db.partial"), "").unwrap();
    let mut night: jiff::Timestamp = "2063-01-01T03:00Z".parse().unwrap();
    app.pass(4 * HOUR).await;
    for day in 1..=9 {
        let due = night.as_second() as f64;
        comes_true("a backup", async || root.metric("backup_timestamp_seconds").await == due).await;
        night += jiff::SignedDuration::from_hours(24);
        match day {
            4 => {
                app.crash_for(DAY - HOUR / 2).await;
                app.pass(HOUR / 2).await;
            }
            9 => {}
            _ => app.pass(DAY).await,
        }
    }
    let kept = (3..=9).map(|day| format!("nightly-2063-01-0{day}.db"));
    assert_eq!(app.backups(), Vec::from_iter(["mine.db".into()].into_iter().chain(kept)));
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        let file = fs::metadata(app.file("backups/nightly-2063-01-09.db")).unwrap();
        assert_eq!(file.mode() & 0o077, 0);
    }
}
