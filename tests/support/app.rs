use std::{
    fs::File,
    path::PathBuf,
    process::{ExitStatus, Stdio},
};

use tempfile::TempDir;
use tokio::{
    io::{AsyncBufReadExt, BufReader, Lines},
    process::{Child, ChildStdout, Command},
};

use super::{User, Value, eventually, model::ScriptedModel, new_schema, test_postgres, text};

pub const UNTHROTTLED: [&str; 2] = ["--rate-limit", "off"];

/// A server process with a data folder of its own.
pub struct TestApp {
    pub url: String,
    pub data: TempDir,
    /// The URL of its database, unless that is SQLite.
    pub postgres: Option<String>,
    pub flags: Vec<String>,
    /// Variables for the server's next start.
    pub(super) environment: Vec<(&'static str, PathBuf)>,
    /// Where its next start logs to, in place of the test's standard error.
    pub log: Option<File>,
    process: Child,
    stdout: Lines<BufReader<ChildStdout>>,
    model: Option<ScriptedModel>,
}

impl TestApp {
    pub async fn start() -> Self {
        Self::with_flags(&[]).await
    }

    pub async fn with_flags(flags: &[&str]) -> Self {
        Self::on(test_postgres().as_deref().map(new_schema), flags).await
    }

    pub async fn on(postgres: Option<String>, flags: &[&str]) -> Self {
        Self::in_folder(TempDir::new().unwrap(), postgres, flags).await
    }

    pub async fn in_folder(data: TempDir, postgres: Option<String>, flags: &[&str]) -> Self {
        let flags: Vec<String> = flags.iter().map(|flag| flag.to_string()).collect();
        // Each server has a loopback address to itself, so its port is still free after a restart.
        let [a, b, c, ..] = uuid::Uuid::new_v4().into_bytes();
        let address = if cfg!(target_os = "linux") {
            format!("127.{a}.{b}.{}", c % 250 + 2)
        } else {
            "127.0.0.1".into()
        };
        let (process, stdout, url) =
            launch(command(&data, &postgres), &format!("{address}:0"), &flags).await;
        Self {
            url,
            data,
            postgres,
            flags,
            environment: Vec::new(),
            log: None,
            process,
            stdout,
            model: None,
        }
    }

    /// Connected to a scripted model through the OpenAI API.
    pub async fn with_model() -> Self {
        Self::with_model_and(&[]).await
    }

    pub async fn with_model_and(flags: &[&str]) -> Self {
        Self::with_model_named("scripted", flags).await
    }

    pub async fn with_model_named(name: &str, flags: &[&str]) -> Self {
        let model = ScriptedModel::start().await;
        let flags = [&["--model-url", &model.url, "--model", name], flags].concat();
        let app = Self::with_flags(&flags).await;
        Self { model: Some(model), ..app }
    }

    /// With a scripted model that runs, but is not connected.
    pub async fn beside_a_model() -> Self {
        Self { model: Some(ScriptedModel::start().await), ..Self::start().await }
    }

    pub fn model(&self) -> &ScriptedModel {
        self.model.as_ref().expect("start the app with a model")
    }

    /// The binary, set to this app's data folder.
    pub fn command(&self) -> Command {
        command(&self.data, &self.postgres)
    }

    pub async fn run(&self, args: &[&str]) -> String {
        let output = self.command().args(args).output().await.unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    pub async fn member(&self, name: &str) -> User {
        self.add(&["user", "add", name]).await
    }

    pub async fn admin(&self, name: &str) -> User {
        self.add(&["user", "add", name, "--admin"]).await
    }

    async fn add(&self, args: &[&str]) -> User {
        let added: Value = serde_json::from_str(&self.run(args).await).unwrap();
        User::new(&self.url, text(&added["id"]), text(&added["token"]))
    }

    /// The next line that the server printed.
    pub async fn printed(&mut self) -> String {
        eventually("a line", self.stdout.next_line()).await.unwrap().unwrap()
    }

    /// Kills the server with SIGKILL, and starts it again at the same address.
    pub async fn crash_and_restart(&mut self) {
        self.kill().await;
        self.relaunch().await;
    }

    /// Asks the server to stop with SIGTERM, and starts it again at the same address.
    pub async fn stop_and_restart(&mut self) {
        assert!(self.stop().await.success());
        self.relaunch().await;
    }

    pub async fn kill(&mut self) {
        self.process.kill().await.unwrap();
    }

    pub async fn stop(&mut self) -> ExitStatus {
        Command::new("kill").args(["-TERM", &self.pid().to_string()]).status().await.unwrap();
        eventually("the server's exit", self.process.wait()).await.unwrap()
    }

    pub fn pid(&self) -> u32 {
        self.process.id().unwrap()
    }

    /// Starts a server that was killed or stopped, at the same address.
    pub async fn relaunch(&mut self) {
        let (mut command, address) = (self.command(), self.url.trim_start_matches("http://"));
        command.envs(self.environment.clone());
        command.stderr(self.log.take().map_or_else(Stdio::inherit, Stdio::from));
        (self.process, self.stdout, _) = launch(command, address, &self.flags).await;
    }

    /// The installation, opened in the test's own process as a command opens it.
    pub fn open_beside(&self) -> services::App {
        let options = services::Options {
            data: self.data.path().into(),
            #[cfg(feature = "cluster")]
            postgres: self
                .postgres
                .as_ref()
                .map(|url| services::Postgres::new(url, services::Seat::Guest)),
            #[cfg(feature = "cluster")]
            nats: None,
            limits: domain::limits::Limits::DEFAULT,
            model: None,
            mcp_programs: Default::default(),
        };
        services::App::open(options).unwrap()
    }
}

fn command(data: &TempDir, postgres: &Option<String>) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_crewroom"));
    command
        .env_clear()
        .env("CREWROOM_DATA", data.path())
        .envs(postgres.iter().map(|url| ("CREWROOM_DATABASE_URL", url)))
        .env("CREWROOM_LOG", "warn")
        .kill_on_drop(true);
    command
}

async fn launch(
    mut command: Command,
    address: &str,
    flags: &[String],
) -> (Child, Lines<BufReader<ChildStdout>>, String) {
    let mut process =
        command.args(["--listen", address]).args(flags).stdout(Stdio::piped()).spawn().unwrap();
    let mut stdout = BufReader::new(process.stdout.take().unwrap()).lines();
    let line =
        eventually("the server", stdout.next_line()).await.unwrap().expect("the server exited");
    (process, stdout, line.trim_start_matches("Crewroom is at ").to_owned())
}
