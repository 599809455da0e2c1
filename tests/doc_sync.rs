use std::{fs, os::unix::fs::symlink};

use crate::support::*;

const PLAN: &str = "Meet on Monday at noon.\n";

async fn sync(shell: &Shell, flags: &[&str]) -> Ran {
    shell.run(&[&["doc", "sync", "dir", "user/notes", "--json"], flags].concat()).await
}

/// Ada's shell, in which `dir/plan.md` is in step with the document of this id.
async fn in_step(app: &TestApp, markdown: &str) -> (Shell, User, String) {
    let ada = app.member("Ada").await;
    let (shell, id) = (ada.shell(), ada.document("user/notes/plan.md", markdown).await);
    assert_eq!(sync(&shell, &[]).await.report(0), ["pulled plan.md"]);
    (shell, ada, id)
}

async fn paths(ada: &User, list: &str) -> Vec<String> {
    each(&ada.get(list).await.ok(), "path")
}

#[tokio::test]
async fn changes_go_both_ways_and_files_keep_their_line_endings() {
    let app = TestApp::start().await;
    let (shell, ada, id) = in_step(&app, "\u{feff}Meet on Monday\r\nat noon.\r\n").await;
    shell.write("dir/plan.md", shell.read("dir/plan.md").replace("Monday", "Friday"));
    shell.write("dir/deep/New.MD", "New\r\n");
    shell.write("dir/picture.png", "not Markdown");
    ada.edit(&id, "noon.", "nine,\nsharp.").await.ok();
    let brief = ada.document("user/Notes/brief", "Brief\n").await;
    ada.document("user/notes-2/other.md", "").await;

    let expected = ["pushed deep/New.MD", "pulled brief.md", "merged plan.md"];
    assert_eq!(sync(&shell, &[]).await.report(0), expected);
    let merged = "\u{feff}Meet on Friday\r\nat nine,\r\nsharp.\r\n";
    assert_eq!([shell.read("dir/plan.md"), ada.markdown(&id).await], [merged; 2]);
    assert_eq!(shell.ok(&["doc", "cat", "user/notes/deep/New.MD"]).await, "New\r\n");

    shell.write("dir/brief.md", "Briefer\n");
    assert_eq!(sync(&shell, &[]).await.report(0), ["pushed brief.md"]);
    assert_eq!(ada.markdown(&brief).await, "Briefer\n");
    assert!(sync(&shell, &[]).await.report(0).is_empty());
}

#[tokio::test]
async fn a_conflict_keeps_both_sides_until_a_person_settles_it() {
    let app = TestApp::start().await;
    let (shell, ada, id) = in_step(&app, PLAN).await;
    let [ours, theirs] = ["Friday", "Sunday"].map(|day| PLAN.replace("Monday", day));
    shell.write("dir/plan.md", &ours);
    ada.edit(&id, "Monday", "Sunday").await.ok();
    for _ in 0..2 {
        assert_eq!(sync(&shell, &["--delete"]).await.report(3), ["conflict plan.md"]);
        assert_eq!(shell.read("dir/plan.md"), ours);
        assert_eq!([shell.read("dir/plan.md.conflict"), ada.markdown(&id).await], [&*theirs; 2]);
    }
    fs::remove_file(shell.path("dir/plan.md.conflict")).unwrap();
    ada.edit(&id, "noon", "nine").await.ok();
    assert_eq!(sync(&shell, &[]).await.report(0), ["merged plan.md"]);
    assert_eq!(ada.markdown(&id).await, "Meet on Friday at nine.\n");
}

#[tokio::test]
async fn a_fresh_checkout_overwrites_the_server_only_when_told_to() {
    let app = TestApp::start().await;
    let (_, ada, id) = in_step(&app, PLAN).await;
    for (file, flags, status, line, on_server) in [
        ("Other\n", &[][..], 3, "conflict plan.md", PLAN),
        ("Other\n", &["--prefer-local"], 0, "pushed plan.md", "Other\n"),
        ("Other\r\n", &[], 0, "pushed plan.md", "Other\r\n"),
    ] {
        let checkout = ada.shell();
        checkout.write("dir/plan.md", file);
        assert_eq!(sync(&checkout, flags).await.report(status), [line]);
        assert_eq!([ada.markdown(&id).await, checkout.read("dir/plan.md")], [on_server, file]);
    }
}

#[tokio::test]
async fn nothing_is_deleted_unless_it_is_asked_for_and_unchanged() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let (shell, mut ids) = (ada.shell(), Vec::new());
    for name in ["a", "b", "c", "d"] {
        ids.push(ada.document(&format!("user/notes/{name}.md"), name).await);
    }
    sync(&shell, &[]).await.ok();
    for file in ["dir/a.md", "dir/b.md"] {
        fs::remove_file(shell.path(file)).unwrap();
    }
    for id in &ids[2..] {
        ada.delete(&format!("/documents/{id}")).await.ok();
    }
    ada.edit(&ids[1], "b", "changed there").await.ok();
    shell.write("dir/d.md", "changed here");

    let lines = sync(&shell, &[]).await.report(0);
    assert_eq!(lines, ["pushed d.md", "pulled b.md", "kept a.md", "kept c.md"]);
    assert_eq!([ada.markdown(&ids[0]).await, shell.read("dir/c.md")], ["a", "c"]);
    assert_eq!(sync(&shell, &["--delete"]).await.report(0), ["deleted a.md", "deleted c.md"]);
    assert!(!shell.path("dir/c.md").exists());
    assert!(paths(&ada, "/trash").await.contains(&"user/notes/a.md".into()));
}

#[tokio::test]
async fn what_cannot_be_read_is_not_taken_for_deleted() {
    let app = TestApp::start().await;
    let (shell, ada, id) = in_step(&app, PLAN).await;
    shell.write("dir/plan.md", b"caf\xe9");
    assert_eq!(sync(&shell, &["--delete"]).await.report(2), ["failed plan.md"]);
    assert_eq!(ada.markdown(&id).await, PLAN);
    let elsewhere = shell.run(&["doc", "sync", "dir", "user/other", "--delete"]).await;
    elsewhere.failed(2, "is synced with user/notes/");

    let bob = app.member("Bob").await;
    let (bobs, project) = (bob.shell(), ada.project(&[(&bob, "contributor")]).await);
    let args = ["doc", "sync", ".", &format!("project/{project}"), "--delete"];
    bobs.write("plan.md", PLAN);
    bobs.ok(&args).await;
    ada.delete(&format!("/projects/{project}/members/{}", bob.id)).await.ok();
    bobs.run(&args).await.failed(4, "no access");
    assert_eq!(bobs.read("plan.md"), PLAN);
}

#[tokio::test]
async fn an_agent_keeps_its_id_through_a_rename_on_either_side() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let (shell, args) =
        (ada.shell(), ["doc", "sync", ".", "user/playbooks/a/subagents/", "--json"]);
    shell.write("scout.md", "---\nname: Scout\n---\nLook.\n");
    shell.ok(&args).await;
    let before = shell.json(&["agent", "get", "Scout"]).await;

    fs::rename(shell.path("scout.md"), shell.path("ranger.md")).unwrap();
    assert_eq!(shell.run(&args).await.report(0), ["renamed ranger.md"]);
    assert_eq!(shell.json(&["agent", "get", "ranger"]).await["agentId"], before["agentId"]);

    let moved = json!({ "path": "user/playbooks/a/subagents/guide.md" });
    ada.patch(&format!("/documents/{}", text(&before["documentId"])), moved).await.ok();
    assert_eq!(shell.run(&args).await.report(0), ["renamed guide.md"]);
    assert!(shell.read("guide.md").contains("Look.") && !shell.path("ranger.md").exists());
}

#[tokio::test]
async fn the_server_cannot_write_outside_the_folder_or_into_what_is_hidden() {
    let app = TestApp::start().await;
    let (shell, ada, _) = in_step(&app, PLAN).await;
    shell.write("outside/secret.md", "private");
    symlink("../outside", shell.path("dir/link")).unwrap();
    symlink("../outside/secret.md", shell.path("dir/alias.md")).unwrap();
    for name in ["link/new.md", "link/secret.md", "alias.md", ".git/x.md", ".crewroom/partner"] {
        ada.document(&format!("user/notes/{name}"), "from the server").await;
    }
    let expected = [
        "skipped .crewroom/partner",
        "skipped .git/x.md",
        "failed alias.md",
        "failed link/new.md",
        "failed link/secret.md",
    ];
    assert_eq!(sync(&shell, &[]).await.report(2), expected);
    assert_eq!(fs::read_dir(shell.path("outside")).unwrap().count(), 1);
    assert_eq!(shell.read("outside/secret.md"), "private");
    assert!(!shell.path("dir/.git").exists());
}

#[tokio::test]
async fn a_push_whose_answer_was_lost_is_not_merged_twice() {
    let app = TestApp::start().await;
    let (shell, ada, id) = in_step(&app, PLAN).await;
    let records = fs::read_dir(shell.path("dir/.crewroom")).unwrap().map(|it| it.unwrap().path());
    let records: Vec<_> = records.map(|file| (fs::read(&file).unwrap(), file)).collect();
    shell.write("dir/plan.md", format!("{PLAN}\nBring cake.\n"));
    sync(&shell, &[]).await.ok();
    records.iter().for_each(|(before, file)| fs::write(file, before).unwrap());

    ada.edit(&id, "Bring cake", "Fetch pie").await.ok();
    sync(&shell, &[]).await.ok();
    assert_eq!(shell.read("dir/plan.md"), format!("{PLAN}\nFetch pie.\n"));
}

#[tokio::test]
async fn the_same_change_made_again_is_not_taken_for_a_repeat() {
    let app = TestApp::start().await;
    let (shell, ada, id) = in_step(&app, PLAN).await;
    let branch = PLAN.replace("Monday", "Friday");
    for checked_out in [&branch, PLAN] {
        shell.write("dir/plan.md", checked_out);
        sync(&shell, &[]).await.ok();
    }
    ada.edit(&id, "noon", "nine").await.ok();
    shell.write("dir/plan.md", &branch);
    sync(&shell, &[]).await.ok();
    assert_eq!(shell.read("dir/plan.md"), "Meet on Friday at nine.\n");
}

#[tokio::test]
async fn a_base_that_the_server_does_not_have_still_merges() {
    let app = TestApp::start().await;
    let (shell, ada, id) = in_step(&app, PLAN).await;
    ada.delete(&format!("/documents/{id}")).await.ok();
    let id = ada.document("user/notes/plan.md", &PLAN.replace("noon", "nine")).await;
    shell.write("dir/plan.md", PLAN.replace("Monday", "Friday"));
    assert_eq!(sync(&shell, &[]).await.report(0), ["merged plan.md"]);
    assert_eq!(ada.markdown(&id).await, "Meet on Friday at nine.\n");
}

#[tokio::test]
async fn a_server_that_was_restored_takes_no_newer_file_back() {
    let mut app = TestApp::on(None, &[]).await;
    let (mut shell, _, _) = in_step(&app, PLAN).await;
    let backup = shell.path("crewroom.backup").display().to_string();
    app.run(&["backup", &backup]).await;
    let newer = PLAN.replace("Monday", "Friday");
    shell.write("dir/plan.md", &newer);
    shell.write("dir/new.md", "New\n");
    sync(&shell, &[]).await.ok();

    app.kill().await;
    app.run(&["restore", &backup]).await;
    app.relaunch().await;
    shell.user = app.log_in("Ada").await;
    assert_eq!(sync(&shell, &["--delete"]).await.report(3), ["pushed new.md", "conflict plan.md"]);
    assert_eq!(shell.read("dir/plan.md"), newer);
    assert_eq!(shell.read("dir/plan.md.conflict"), PLAN);
}

#[tokio::test]
async fn a_sync_that_is_killed_is_finished_by_the_next() {
    let app = TestApp::start().await;
    let ada = app.member("Ada").await;
    let (shell, mut tree) = (ada.shell(), ada.watch("files:user").await);
    (0..120).for_each(|n| shell.write(&format!("dir/{n}.md"), format!("Note {n}\n")));
    let mut first = shell.spawn(&["doc", "sync", "dir", "user/notes"]);
    tree.until("file.changed").await;
    first.kill().await.unwrap();

    sync(&shell, &["--delete"]).await.ok();
    let copy = ada.shell();
    assert_eq!(sync(&copy, &[]).await.report(0).len(), 120);
    (0..120).for_each(|n| assert_eq!(copy.read(&format!("dir/{n}.md")), format!("Note {n}\n")));
}
