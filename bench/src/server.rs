//! The servers under test, each a child process on loopback that ends when it is dropped.

use std::fmt;
use std::net::TcpListener;
use std::path::{Path, absolute};
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::{ValueEnum, builder::PossibleValue};
use diesel::connection::SimpleConnection;
use diesel::{Connection, SqliteConnection};
use markdoc::wire::Dialect;
use tempfile::TempDir;
use tokio::net::TcpStream;
use tokio::process::{Child, Command};

use crate::Settings;
use crate::api::{Api, field};
use crate::client::{Room, in_time};

pub const HOST: &str = "127.0.0.1";
/// Linux reports CPU time in hundredths of a second, whatever the kernel's own tick.
const TICKS_PER_SECOND: f64 = 100.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Contender {
    Crewroom(Dialect),
    Hocuspocus,
    YWebsocket,
    YSweet,
}

impl Contender {
    pub const ALL: [Self; 5] = [
        Self::Crewroom(Dialect::YWebsocket),
        Self::Crewroom(Dialect::Hocuspocus),
        Self::Hocuspocus,
        Self::YWebsocket,
        Self::YSweet,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Crewroom(Dialect::YWebsocket) => "Crewroom, /sync",
            Self::Crewroom(Dialect::Hocuspocus) => "Crewroom, /hocuspocus",
            Self::Hocuspocus => "Hocuspocus, SQLite",
            Self::YWebsocket => "y-websocket",
            Self::YSweet => "y-sweet",
        }
    }

    pub fn is_crewroom(self) -> bool {
        matches!(self, Self::Crewroom(_))
    }

    pub fn stores(self) -> bool {
        self != Self::YWebsocket
    }
}

impl ValueEnum for Contender {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(match self {
            Self::Crewroom(Dialect::YWebsocket) => "crewroom",
            Self::Crewroom(Dialect::Hocuspocus) => "crewroom-hocuspocus",
            Self::Hocuspocus => "hocuspocus",
            peer => peer.name(),
        }))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Disk {
    Own,
    /// Every fsync takes 5 ms longer.
    Slow,
}

/// As the end of a title.
impl fmt::Display for Disk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Slow { ", with a 5 ms fsync" } else { "" })
    }
}

pub enum Stop {
    Gently,
    Kill,
}

pub struct Server {
    pub contender: Contender,
    pub address: String,
    command: Command,
    process: Child,
    api: Option<Api>,
    data: TempDir,
}

impl Server {
    pub async fn start(contender: Contender, settings: &Settings) -> Result<Self> {
        Self::start_on(Disk::Own, contender, settings).await
    }

    pub async fn start_on(disk: Disk, contender: Contender, settings: &Settings) -> Result<Self> {
        let data = tempfile::tempdir()?;
        let port = free_port()?;
        let address = format!("{HOST}:{port}");
        let node = |script: &str| -> Result<Command> {
            let mut node = Command::new("node");
            node.arg(absolute(settings.peers.join(script))?);
            node.env("HOST", HOST).env("PORT", port.to_string());
            Ok(node)
        };

        let mut api = None;
        let mut command = match contender {
            Contender::Crewroom(_) => {
                let added = add_member(settings, &data, "Bench").await?;
                api = Some(Api::new(&address, field(&added, "token")?));
                crewroom(settings, &data, &["--listen", &address])?
            }
            Contender::Hocuspocus => node("hocuspocus.mjs")?,
            Contender::YWebsocket => node("node_modules/@y/websocket-server/src/server.js")?,
            Contender::YSweet => {
                let mut y_sweet =
                    Command::new(absolute(settings.peers.join("y-sweet/bin/y-sweet"))?);
                y_sweet.args(["serve", "store", "--host", HOST, "--port", &port.to_string()]);
                y_sweet.env_clear();
                y_sweet
            }
        };
        if disk == Disk::Slow {
            command.env("LD_PRELOAD", absolute(settings.peers.join("disk.so"))?);
            command.env("DISK_SYNC_MS", "5");
        }
        command.current_dir(&data).stdout(Stdio::null()).kill_on_drop(true);
        let process = launch(&mut command, &address).await?;
        Ok(Self { contender, address, command, process, api, data })
    }

    /// Crewroom, on data that it has already. `token` is a member's there.
    pub async fn start_in(
        data: TempDir,
        token: String,
        flags: &[&str],
        settings: &Settings,
    ) -> Result<Self> {
        let address = format!("{HOST}:{}", free_port()?);
        let mut command = crewroom(settings, &data, &["--listen", &address])?;
        command.args(flags).stdout(Stdio::null()).kill_on_drop(true);
        let (process, api) = (launch(&mut command, &address).await?, Api::new(&address, token));
        let contender = Contender::Crewroom(Dialect::Hocuspocus);
        Ok(Self { contender, address, command, process, api: Some(api), data })
    }

    pub fn data(&self) -> &Path {
        self.data.path()
    }

    /// Crewroom's command line, as a client of this server.
    pub fn client(&self, settings: &Settings) -> Result<Command> {
        let mut client = Command::new(&settings.crewroom);
        client.env_clear().env("CREWROOM_URL", format!("http://{}", self.address));
        client.env("CREWROOM_TOKEN", &self.api()?.token);
        Ok(client)
    }

    /// Starts it again with the same address and data.
    pub async fn restart(&mut self, how: Stop) -> Result<()> {
        match how {
            Stop::Kill => self.process.start_kill()?,
            Stop::Gently => {
                // For the saves that begin when a document's last client has left.
                tokio::time::sleep(Duration::from_millis(500)).await;
                let interrupt = format!("kill -INT {}", self.id()?);
                Command::new("sh").args(["-c", &interrupt]).status().await?;
            }
        }
        in_time(async { Ok(self.process.wait().await?) }).await?;
        self.process = launch(&mut self.command, &self.address).await?;
        Ok(())
    }

    pub fn api(&self) -> Result<&Api> {
        self.api.as_ref().context("only Crewroom has an HTTP API")
    }

    /// Their id and token, as JSON.
    pub async fn add_member(&self, settings: &Settings, name: &str) -> Result<String> {
        add_member(settings, &self.data, name).await
    }

    /// Runs SQL in Crewroom's database, to store more rows than the API could in good time.
    pub fn seed(&self, sql: &str) -> Result<()> {
        let file = self.data.path().join("crewroom.db");
        let mut database = SqliteConnection::establish(&file.to_string_lossy())?;
        Ok(database.batch_execute(&format!("PRAGMA busy_timeout = 10000; {sql}"))?)
    }

    /// An empty document. The peers make one when it is first joined.
    pub fn new_room(&self, name: &str) -> Result<Room> {
        Ok(match &self.api {
            Some(api) => self.room(&api.create(name, "")?.id),
            None => self.room(name),
        })
    }

    pub fn new_rooms(&self, count: usize) -> Result<Vec<Room>> {
        (0..count).map(|number| self.new_room(&format!("room-{number}"))).collect()
    }

    pub fn room(&self, name: &str) -> Room {
        self.room_of(self.contender, name)
    }

    /// For Crewroom's other dialect.
    pub fn room_of(&self, contender: Contender, name: &str) -> Room {
        let token = self.api.as_ref().map_or("", |api| &api.token).to_owned();
        let (dialect, path) = match contender {
            Contender::Crewroom(dialect @ Dialect::YWebsocket) => {
                (dialect, format!("sync/{name}?token={token}"))
            }
            Contender::Crewroom(dialect @ Dialect::Hocuspocus) => (dialect, "hocuspocus".into()),
            Contender::Hocuspocus => (Dialect::Hocuspocus, String::new()),
            Contender::YWebsocket => (Dialect::YWebsocket, name.into()),
            Contender::YSweet => (Dialect::YWebsocket, format!("d/{name}/ws/{name}")),
        };
        Room { url: format!("ws://{}/{path}", self.address), dialect, name: name.into(), token }
    }

    /// User and system time, over all of the server's threads.
    pub fn cpu_seconds(&self) -> Result<f64> {
        cpu_seconds(self.id()?)
    }

    pub fn resident_mib(&self) -> Result<f64> {
        self.mib("VmRSS:")
    }

    pub fn peak_mib(&self) -> Result<f64> {
        self.mib("VmHWM:")
    }

    fn mib(&self, label: &str) -> Result<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.id()?))?;
        let kib = status.split_whitespace().skip_while(|word| *word != label).nth(1);
        Ok(kib.context("/proc has an unknown format")?.parse::<f64>()? / 1024.0)
    }

    fn id(&self) -> Result<u32> {
        self.process.id().context("the server has ended")
    }
}

pub fn cpu_seconds(process: u32) -> Result<f64> {
    let stat = std::fs::read_to_string(format!("/proc/{process}/stat"))?;
    let (_, after_name) = stat.rsplit_once(") ").context("/proc has an unknown format")?;
    let times = after_name.split(' ').skip(11).take(2).map(str::parse::<f64>);
    Ok(times.sum::<Result<f64, _>>()? / TICKS_PER_SECOND)
}

pub async fn launch(command: &mut Command, address: &str) -> Result<Child> {
    let program = command.as_std().get_program().display().to_string();
    let mut process = command.spawn().with_context(|| format!("{program} cannot be run"))?;
    while TcpStream::connect(address).await.is_err() {
        if let Some(status) = process.try_wait()? {
            bail!("{program} ended as it started: {status}");
        }
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    Ok(process)
}

fn crewroom(settings: &Settings, data: &TempDir, arguments: &[&str]) -> Result<Command> {
    let mut crewroom = Command::new(absolute(&settings.crewroom)?);
    crewroom.args(arguments).arg("--data").arg(data.path());
    crewroom.env_clear().env("CREWROOM_RATE_LIMIT", "off");
    Ok(crewroom)
}

async fn add_member(settings: &Settings, data: &TempDir, name: &str) -> Result<String> {
    let added = crewroom(settings, data, &["user", "add", name, "--admin"])?.output().await;
    let added = added.context("Crewroom's binary cannot be run")?;
    ensure!(added.status.success(), "{}", String::from_utf8_lossy(&added.stderr));
    Ok(String::from_utf8(added.stdout)?)
}

/// Below the range that outgoing connections draw from, where thousands of ours could take it.
pub fn free_port() -> Result<u16> {
    (21000..32768).find(|port| TcpListener::bind((HOST, *port)).is_ok()).context("no free port")
}
