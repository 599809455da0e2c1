use std::{io, process::Stdio};

use tempfile::TempDir;
use tokio::process::Command;

use crate::support::*;

/// Runs a command as `2>&1 | head -0` would.
async fn unread(data: &TempDir, args: &[&str]) -> Option<i32> {
    let (reader, writer) = io::pipe().unwrap();
    drop(reader);
    let mut command = Command::new(env!("CARGO_BIN_EXE_crewroom"));
    command.env_clear().env("CREWROOM_DATA", data.path()).current_dir(data).args(args);
    command.stdin(Stdio::null()).stdout(writer.try_clone().unwrap()).stderr(writer);
    eventually("the command", command.status()).await.unwrap().code()
}

#[tokio::test]
async fn a_command_whose_reader_has_gone_does_its_work_and_ends_as_usual() {
    let data = TempDir::new().unwrap();
    for args in [
        &["openapi"][..],
        &["completions", "bash"],
        &["migrate", "versions"],
        &["user", "add", "Ada"],
        &["user", "link", "Ada"],
        &["backup", "copy.db"],
        &["restore", "copy.db"],
    ] {
        assert_eq!(unread(&data, args).await, Some(0), "{args:?}");
    }
    assert_eq!(unread(&data, &["user", "add", "Ada"]).await, Some(2), "the name is taken");
}
