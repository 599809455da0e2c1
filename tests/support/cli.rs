use std::{fs, path::PathBuf, process::Stdio};

use tempfile::TempDir;
use tokio::{
    io::AsyncWriteExt,
    process::{Child, Command},
};

use super::{User, Value, eventually};

/// A member at the command line, in an empty folder.
pub struct Shell {
    pub user: User,
    folder: TempDir,
}

/// How a command ended, and what it printed for a script and for a person.
#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl User {
    pub fn shell(&self) -> Shell {
        Shell { user: self.clone(), folder: TempDir::new().unwrap() }
    }
}

impl Shell {
    pub fn spawn(&self, args: &[&str]) -> Child {
        Command::new(env!("CARGO_BIN_EXE_crewroom"))
            .env_clear()
            .envs([("CREWROOM_URL", &self.user.url), ("CREWROOM_TOKEN", &self.user.token)])
            .env("TMPDIR", self.folder.path())
            .current_dir(&self.folder)
            .args(args)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true)
            .spawn()
            .unwrap()
    }

    pub async fn run(&self, args: &[&str]) -> Ran {
        Ran::of(self.spawn(args)).await
    }

    pub async fn pipe(&self, input: &str, args: &[&str]) -> Ran {
        let mut command = self.spawn(args);
        command.stdin.take().unwrap().write_all(input.as_bytes()).await.unwrap();
        Ran::of(command).await
    }

    pub async fn ok(&self, args: &[&str]) -> String {
        self.run(args).await.ok()
    }

    pub async fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.ok(&[args, &["--json"]].concat()).await).unwrap()
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join(file)
    }

    pub fn write(&self, file: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), contents).unwrap();
    }

    #[track_caller]
    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }
}

impl Ran {
    pub async fn of(command: Child) -> Self {
        let output = eventually("the command", command.wait_with_output()).await.unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Self { status: output.status.code().unwrap(), out, err }
    }

    /// Presses Ctrl-C.
    pub async fn interrupted(command: Child) -> Self {
        let id = command.id().unwrap().to_string();
        Command::new("kill").args(["-INT", &id]).status().await.unwrap();
        Self::of(command).await
    }

    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.status, 0, "{self:?}");
        self.out
    }

    #[track_caller]
    pub fn failed(&self, status: i32, cause: &str) {
        assert!(self.status == status && self.err.contains(cause), "{self:?}");
    }

    /// The report of a command on many files that ran with `--json`, as "outcome file".
    #[track_caller]
    pub fn report(&self, status: i32) -> Vec<String> {
        assert_eq!(self.status, status, "{self:?}");
        let lines: Vec<Value> = serde_json::from_str(&self.out).unwrap();
        lines.iter().map(Self::line).collect()
    }

    pub fn line(line: &Value) -> String {
        format!("{} {}", super::text(&line["outcome"]), super::text(&line["file"]))
    }
}
