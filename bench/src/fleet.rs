//! Several servers that share their documents, with the broker and the database that this takes.

use std::path::absolute;
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use markdoc::wire::Dialect;
use tempfile::TempDir;
use tokio::process::{Child, Command};

use crate::Settings;
use crate::api::{Api, field};
use crate::client::{Room, in_time};
use crate::server::{HOST, cpu_seconds, free_port, launch};

pub struct Fleet {
    addresses: Vec<String>,
    api: Option<Api>,
    nodes: Vec<Child>,
    /// NATS and PostgreSQL, or Redis.
    support: Vec<Child>,
    folder: TempDir,
}

impl Fleet {
    fn new() -> Result<Self> {
        let (addresses, nodes, support) = Default::default();
        Ok(Self { addresses, api: None, nodes, support, folder: tempfile::tempdir()? })
    }

    pub async fn crewroom(count: usize, settings: &Settings) -> Result<Self> {
        let mut fleet = Self::new()?;
        let mut postgres =
            Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../scripts/postgres"));
        let (port, store) = (free_port()?, fleet.folder.path().join("postgres"));
        // Run as root, PostgreSQL becomes another user.
        let open = std::os::unix::fs::PermissionsExt::from_mode(0o755);
        std::fs::set_permissions(&fleet.folder, open)?;
        fleet.support.push(start(postgres.arg(store).arg(port.to_string()), port).await?);
        let database = format!("postgres://crewroom@{HOST}:{port}/postgres");
        let (mut nats, port) = (Command::new("nats-server"), free_port()?);
        nats.args(["--addr", HOST, "--port", &port.to_string()]);
        fleet.support.push(start(&mut nats, port).await?);

        let (binary, key) = (absolute(&settings.crewroom)?, rand::random::<[u8; 32]>());
        let crewroom = |node: usize| -> Result<Command> {
            let data = fleet.folder.path().join(node.to_string());
            std::fs::create_dir_all(&data)?;
            std::fs::write(data.join("secret.key"), key)?;
            let mut command = Command::new(&binary);
            command.env_clear().env("CREWROOM_RATE_LIMIT", "off").env("CREWROOM_DATA", data);
            command.env("CREWROOM_DATABASE_URL", &database);
            Ok(command)
        };
        // PostgreSQL listens a moment before it lets anyone in.
        tokio::time::sleep(std::time::Duration::from_millis(500)).await;
        let added = crewroom(0)?.args(["user", "add", "Bench"]).output().await?;
        ensure!(added.status.success(), "{}", String::from_utf8_lossy(&added.stderr));
        for node in 0..count {
            let (mut command, own) = (crewroom(node)?, free_port()?);
            let address = format!("{HOST}:{own}");
            command.args(["--listen", &address, "--nats-url", &format!("nats://{HOST}:{port}")]);
            fleet.nodes.push(start(&mut command, own).await?);
            fleet.addresses.push(address);
        }
        let token = field(str::from_utf8(&added.stdout)?, "token")?;
        fleet.api = Some(Api::new(&fleet.addresses[0], token));
        Ok(fleet)
    }

    pub async fn hocuspocus(count: usize, settings: &Settings) -> Result<Self> {
        let (mut fleet, port) = (Self::new()?, free_port()?);
        let mut redis = Command::new("redis-server");
        redis.args(["--bind", HOST, "--port", &port.to_string(), "--save", ""]);
        fleet.support.push(start(&mut redis, port).await?);
        for _ in 0..count {
            let (mut node, own) = (Command::new("node"), free_port()?);
            node.arg(absolute(settings.peers.join("hocuspocus-redis.mjs"))?)
                .current_dir(&fleet.folder);
            node.env("HOST", HOST).env("PORT", own.to_string()).env("REDIS_PORT", port.to_string());
            fleet.nodes.push(start(&mut node, own).await?);
            fleet.addresses.push(format!("{HOST}:{own}"));
        }
        Ok(fleet)
    }

    /// A new document, as it is joined on each node.
    pub fn new_rooms(&self, name: &str) -> Result<Vec<Room>> {
        let (name, path, token) = match &self.api {
            Some(api) => (api.create(name, "")?.id, "hocuspocus", api.token.as_str()),
            None => (name.to_owned(), "", ""),
        };
        let room = |address: &String| Room {
            url: format!("ws://{address}/{path}"),
            dialect: Dialect::Hocuspocus,
            name: name.clone(),
            token: token.into(),
        };
        Ok(self.addresses.iter().map(room).collect())
    }

    /// Of the nodes, and of what supports them.
    pub fn cpu_seconds(&self) -> Result<[f64; 2]> {
        let total = |processes: &[Child]| -> Result<f64> {
            let ids = processes.iter().map(|it| it.id().context("a server has ended"));
            ids.map(|id| with_children(id?)).sum()
        };
        Ok([total(&self.nodes)?, total(&self.support)?])
    }

    /// Nodes first, so that they do not complain of what they lose.
    pub async fn stop(mut self) -> Result<()> {
        for process in self.nodes.iter_mut().chain(&mut self.support) {
            let interrupt = format!("kill -INT {}", process.id().context("a server has ended")?);
            Command::new("sh").args(["-c", &interrupt]).status().await?;
            in_time(async { Ok(process.wait().await?) }).await?;
        }
        Ok(())
    }
}

async fn start(command: &mut Command, port: u16) -> Result<Child> {
    command.stdout(Stdio::null()).stderr(Stdio::null()).kill_on_drop(true);
    launch(command, &format!("{HOST}:{port}")).await
}

/// PostgreSQL does its work in child processes.
fn with_children(id: u32) -> Result<f64> {
    let children = std::process::Command::new("pgrep").args(["-P", &id.to_string()]).output()?;
    let children = str::from_utf8(&children.stdout)?.lines().filter_map(|it| it.parse().ok());
    Ok(cpu_seconds(id)? + children.filter_map(|child| cpu_seconds(child).ok()).sum::<f64>())
}
