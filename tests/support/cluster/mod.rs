//! Several nodes, with a PostgreSQL and a NATS server of their own that a test can take away.

mod wire;

use std::{net::TcpListener, process::Stdio, time::Duration};

use diesel::{Connection, PgConnection};
use tempfile::TempDir;
use tokio::{
    net::TcpStream,
    process::{Child, Command},
};
use wire::Wire;

use super::{Database, TestApp, User, eventually, http, model::ScriptedModel, new_schema};

pub struct Cluster {
    pub nodes: Vec<TestApp>,
    pub model: ScriptedModel,
    /// By node, and then by [`Way`].
    wires: Vec<[Wire; 2]>,
    database: String,
    nats: Daemon,
    /// Unless the cluster uses the suite's.
    postgres: Option<(Daemon, TempDir)>,
}

#[derive(Clone, Copy, Debug)]
pub enum Way {
    Postgres,
    Nats,
}

impl Cluster {
    pub async fn of(count: usize) -> Self {
        Self::start(count, super::test_postgres(), "scripted", &[]).await
    }

    /// Without `shared`, it starts a PostgreSQL server.
    pub async fn start(count: usize, shared: Option<String>, model: &str, flags: &[&str]) -> Self {
        let (server, postgres) = match shared {
            Some(server) => (server, None),
            None => own_postgres().await,
        };
        let (database, nats) = (new_schema(&server), nats().await);
        let address = server.split(['@', '/']).nth(3).expect("a URL with a user");
        let (key, scripted) = (rand::random::<[u8; 32]>(), ScriptedModel::start().await);
        let (mut nodes, mut wires) = (Vec::new(), Vec::new());
        for _ in 0..count {
            let own = [Wire::to(address), Wire::to(&nats.address)];
            let data = TempDir::new().unwrap();
            std::fs::write(data.path().join("secret.key"), key).unwrap();
            let nats = format!("nats://{}", own[1].address);
            let more = ["--nats-url", &nats, "--model-url", &scripted.url, "--model", model];
            let url = database.replace(address, &own[0].address);
            let mut node = TestApp::in_folder(data, Some(url), &[&more, flags].concat()).await;
            // A node that starts again by itself must come back to the same port.
            node.stop_and_restart().await;
            nodes.push(node);
            wires.push(own);
        }
        Self { nodes, model: scripted, wires, database, nats, postgres }
    }

    /// A new member, as they are on each node.
    pub async fn member<const N: usize>(&self, name: &str) -> [User; N] {
        let user = self.nodes[0].member(name).await;
        let on = |node: &TestApp| User::new(&node.url, user.id.clone(), user.token.clone());
        std::array::from_fn(|node| on(&self.nodes[node]))
    }

    pub fn database(&self) -> Database {
        Database::server(&self.database)
    }

    /// Nothing passes between the node and that server, and neither is told.
    pub fn cut(&self, node: usize, way: Way) {
        self.wires[node][way as usize].cut();
    }

    pub fn mend(&self, node: usize, way: Way) {
        self.wires[node][way as usize].mend();
    }

    /// PostgreSQL carries out the node's next COMMIT, and the connection ends before it can say so.
    pub fn lose_the_answer_to_a_commit(&self, node: usize) {
        self.wires[node][Way::Postgres as usize].break_after(b"; COMMIT");
    }

    pub async fn signal(&self, node: usize, name: &str) {
        signal(self.nodes[node].pid(), name).await;
    }

    /// Ends the server at once, and starts it again after `away`.
    pub async fn restart(&mut self, way: Way, away: impl Future<Output = ()>) {
        let daemon = match way {
            Way::Postgres => &mut self.postgres.as_mut().expect("a server of its own").0,
            Way::Nats => &mut self.nats,
        };
        signal(daemon.process.id().unwrap(), daemon.fatal).await;
        daemon.process.wait().await.unwrap();
        away.await;
        daemon.process = daemon.command.spawn().unwrap();
    }

    /// Waits until every node is ready, and no other is on the roster.
    pub async fn whole(&self) {
        for node in &self.nodes {
            let ready = || http().get(format!("{}/readyz", node.url)).send();
            until("a node", async || ready().await.is_ok_and(|it| it.status() == 200)).await;
        }
        self.counts("cluster_nodes", self.nodes.len() as i64).await;
    }

    /// Waits until there are this many rows.
    pub async fn counts(&self, rows: &str, wanted: i64) {
        let (mut database, count) = (self.database(), format!("SELECT count(*) FROM {rows}"));
        until(rows, async || database.number(&count) == wanted).await;
    }
}

struct Daemon {
    address: String,
    command: Command,
    process: Child,
    /// The signal that ends it and its children with no orderly shutdown.
    fatal: &'static str,
}

impl Daemon {
    fn start(fatal: &'static str, command: impl FnOnce(String) -> Command) -> Self {
        // Below the ports that outgoing connections get, so that it is still free after a restart.
        let free = |port: &u16| TcpListener::bind(("127.0.0.1", *port)).is_ok();
        let port =
            std::iter::repeat_with(|| rand::random_range(10_000..32_000)).find(free).unwrap();
        let mut command = command(port.to_string());
        let process = command.stderr(Stdio::null()).spawn().expect("run scripts/prepare first");
        Self { address: format!("127.0.0.1:{port}"), command, process, fatal }
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        if let Some(pid) = self.process.id() {
            let kill =
                std::process::Command::new("kill").args([self.fatal, &pid.to_string()]).status();
            drop(kill);
        }
    }
}

async fn nats() -> Daemon {
    let nats = Daemon::start("-KILL", |port| {
        let mut command = Command::new("nats-server");
        // Debian puts it in a folder that only root has on PATH.
        command.env("PATH", std::env::var("PATH").unwrap() + ":/usr/sbin");
        command.args(["--addr", "127.0.0.1", "--port", &port]);
        command
    });
    until("NATS", async || TcpStream::connect(&nats.address).await.is_ok()).await;
    nats
}

async fn own_postgres() -> (String, Option<(Daemon, TempDir)>) {
    let folder = TempDir::new().unwrap();
    let postgres = Daemon::start("-QUIT", |port| {
        let mut command = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/postgres"));
        command.arg(folder.path()).args([&port, "-c", "fsync=off"]);
        command
    });
    let url = format!("postgres://crewroom@{}/postgres", postgres.address);
    until("PostgreSQL", async || PgConnection::establish(&url).is_ok()).await;
    (url, Some((postgres, folder)))
}

async fn signal(pid: u32, name: &str) {
    assert!(Command::new("kill").args([name, &pid.to_string()]).status().await.unwrap().success());
}

async fn until(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    let polling = async {
        while !holds().await {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    };
    eventually(what, polling).await;
}
