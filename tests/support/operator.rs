//! What whoever runs a server does with it.

use std::{path::PathBuf, time::Duration};

use tempfile::NamedTempFile;

use super::{Reply, TestApp, User, eventually, http, json};

/// Waits for something that has no event, such as a file or a probe's answer.
pub async fn comes_true(what: &str, check: impl AsyncFn() -> bool) {
    let checking = async {
        while !check().await {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    };
    eventually(what, checking).await;
}

impl TestApp {
    pub async fn probe(&self, path: &str) -> Reply {
        Reply::to(http().get(format!("{}{path}", self.url))).await
    }

    pub async fn becomes_ready(&self) {
        let ready = async || http().get(format!("{}/readyz", self.url)).send().await;
        comes_true("/readyz", async || ready().await.is_ok_and(|it| it.status() == 200)).await;
    }

    /// Runs a command that must fail, and returns its complaint.
    pub async fn refuses(&self, args: &[&str]) -> String {
        let output = eventually("a refusal", self.command().args(args).output()).await.unwrap();
        assert!(!output.status.success());
        String::from_utf8(output.stderr).unwrap()
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.data.path().join(name)
    }

    /// The names in the data folder's `backups`, in order.
    pub fn backups(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.file("backups")).into_iter().flatten();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Kills the server, and leaves it with no data.
    pub async fn empty_its_folder(&mut self) {
        self.kill().await;
        std::fs::remove_dir_all(self.data.path()).unwrap();
        std::fs::create_dir(self.data.path()).unwrap();
    }

    /// Starts the server again, with its standard error in a file.
    pub async fn log_to_a_file(&mut self) -> Log {
        let log = Log(NamedTempFile::new().unwrap());
        self.log = Some(log.0.reopen().unwrap());
        self.crash_and_restart().await;
        log
    }

    /// The member with a browser's login, got by setting their password.
    pub async fn log_in(&self, name: &str) -> User {
        let link = self.run(&["user", "link", name]).await;
        // A command's clock is never ahead, so its link would be years old.
        self.sql("UPDATE links SET expires_at = 4000000000000 WHERE kind = 'password'");
        let body =
            json!({ "secret": link.split_once('#').unwrap().1, "password": "correct horse" });
        let reply =
            Reply::to(http().post(format!("{}/api/v1/links/redeem", self.url)).json(&body)).await;
        let id = super::text(&reply.ok()["id"]);
        let login = reply.header("set-cookie").split(['=', ';']).nth(1).unwrap();
        User::new(&self.url, id, login.into())
    }
}

pub struct Log(NamedTempFile);

impl Log {
    pub fn text(&self) -> String {
        std::fs::read_to_string(&self.0).unwrap()
    }
}

impl User {
    pub async fn metrics(&self) -> Reply {
        Reply::to(http().get(format!("{}/metrics", self.url)).bearer_auth(&self.token)).await
    }

    /// One sample of `/metrics`, named without its prefix and with its labels.
    pub async fn metric(&self, name: &str) -> f64 {
        let (report, name) = (self.metrics().await.text(), format!("crewroom_{name} "));
        let value = report.lines().find_map(|line| line.strip_prefix(&name));
        value.unwrap_or_else(|| panic!("no {name}in {report}")).parse().unwrap()
    }
}
