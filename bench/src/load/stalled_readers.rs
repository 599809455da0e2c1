//! Clients stop reading a document in which someone keeps pasting and deleting. The server must
//! cut each of them off.

use std::time::Duration;

use anyhow::{Context, Result};
use markdoc::wire::Outbound;
use yrs::Text;

use super::{Bystanders, endure, until_gauge};
use crate::Settings;
use crate::report::Table;
use crate::server::Server;
use crate::yjs::script::{Script, check};

const READERS: usize = 100;
const PASTE: usize = 32 * 1024;
/// More than the kernel's buffers, a write in flight and an outbox hold together.
const PASTES: usize = 500;
/// A read waits for the disk, and so keeps the pastes from outrunning a slow one.
const PASTES_PER_READ: usize = 50;
const PACE: Duration = Duration::from_millis(10);

pub async fn run(settings: &Settings) -> Result<Table> {
    let (mut script, paste) = (Script::new(3_000_000_000, 1), "x".repeat(PASTE));
    for _ in 0..PASTES {
        script.edit(|txn, lines| {
            let old = lines[0].len(txn);
            lines[0].remove_range(txn, 0, old);
            lines[0].push(txn, &paste);
        });
    }
    let trouble = async |server: &Server| {
        let (room, mut stalled) = (server.new_room("stalled")?, Vec::new());
        for _ in 0..READERS {
            stalled.push(room.enter().await?.0);
        }
        let markdown = format!("/documents/{}/markdown", room.name);
        let mut paster = room.enter().await?.0;
        let bystanders = Bystanders::start(server).await?;
        let mut pace = tokio::time::interval(PACE);
        for pastes in script.updates.chunks(PASTES_PER_READ) {
            for update in pastes {
                pace.tick().await;
                paster.send(Outbound::Update(update)).await?;
            }
            server.api()?.call("GET", &markdown, "text/markdown", "")?;
        }
        let latencies = bystanders.stop()?;
        check(paster.sync_again().await?, [&script])?;
        let cut = until_gauge(server, "sockets", 1.0).await;
        cut.context("a stalled reader was not cut off")?;
        Ok((latencies, (PASTES * PASTE) as f64 / f64::from(1 << 20)))
    };
    endure(settings, &format!("{READERS} stalled readers"), "MiB sent to each", trouble).await
}
