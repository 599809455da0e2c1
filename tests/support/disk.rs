//! A server whose disk a test can fill, break or stall. `disk.c` does that from outside it.

use std::{fs, path::PathBuf, process::Command};

use tempfile::TempDir;

use super::TestApp;

pub struct Disk(TempDir);

impl TestApp {
    /// Starts again on SQLite and a test disk. Call it before anything is stored.
    pub async fn move_to_a_test_disk(&mut self) -> Disk {
        let disk = Disk(TempDir::new().unwrap());
        let library = disk.0.path().join("disk.so");
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/support/disk.c");
        let mut compiler = Command::new("cc");
        compiler.args(["-shared", "-fPIC", source, "-ldl", "-o"]).arg(&library);
        assert!(compiler.status().unwrap().success());

        self.postgres = None;
        self.environment = vec![("LD_PRELOAD", library), ("DISK_STATE", disk.state())];
        self.crash_and_restart().await;
        disk
    }

    pub fn resident_mebibytes(&self) -> usize {
        self.mebibytes("VmRSS:")
    }

    /// A line of the server's status in `/proc`.
    pub fn mebibytes(&self, label: &str) -> usize {
        let status = fs::read_to_string(format!("/proc/{}/status", self.pid())).unwrap();
        let kibibytes = status.split_whitespace().skip_while(|word| *word != label).nth(1);
        kibibytes.unwrap().parse::<usize>().unwrap() >> 10
    }
}

impl Disk {
    /// `full`, `failing`, `stalled` or `well`.
    pub fn becomes(&self, state: &str) {
        fs::write(self.state(), state).unwrap();
    }

    fn state(&self) -> PathBuf {
        self.0.path().join("state")
    }
}
