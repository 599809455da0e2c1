//! Joining a large document. A join runs from connecting until the whole state has been read.

use std::time::Instant;

use anyhow::{Result, ensure};
use futures_util::future::try_join_all;
use markdoc::wire::Outbound;

use super::script::{Script, check, check_newcomer};
use super::{SETTLING, ms};
use crate::Settings;
use crate::client::{Room, decoded, in_time};
use crate::contest::{self, Figure, NONE, Target};
use crate::report::{Table, median};
use crate::server::{Disk, Server, Stop};

const WARM_JOINS: usize = 9;
const AT_ONCE: usize = 100;

pub async fn run(settings: &Settings) -> Result<Table> {
    let script = Script::scattered();
    let megabytes = script.state().len() as f64 / 1e6;
    let figures = [
        Figure { name: "The first join after an edit, ms", decimals: 1, target: Target::Open },
        Figure { name: "One warm join, ms", decimals: 1, target: Target::AtMost(0.5) },
        Figure { name: "100 at once, CPU-seconds", decimals: 2, target: Target::AtMost(0.25) },
        Figure { name: "A join after a restart, ms", decimals: 1, target: Target::AtMost(0.5) },
    ];
    let title = format!("Joining a {megabytes:.1} MB document of 100,000 keystrokes");
    let measure = async |server: &mut Server| measure(server, &script).await;
    contest::hold(settings, title, Disk::Own, figures, measure).await
}

async fn measure(server: &mut Server, script: &Script) -> Result<[f64; 4]> {
    let room = server.new_room("large")?;
    let (mut author, _) = room.join().await?;
    let (mut watcher, _) = room.join().await?;
    author.send(Outbound::Update(&script.state())).await?;
    in_time(watcher.next_update()).await?;
    tokio::time::sleep(SETTLING).await;

    let mut latencies = Vec::new();
    for _ in 0..=WARM_JOINS {
        let start = Instant::now();
        let _joined = room.enter().await?;
        latencies.push(ms(start.elapsed()));
    }
    let cpu_before = server.cpu_seconds()?;
    let joined = try_join_all((0..AT_ONCE).map(|_| room.enter())).await?;
    let cpu = server.cpu_seconds()? - cpu_before;
    ensure!(joined.iter().all(|(_, state)| *state == joined[0].1), "joiners got different states");
    check_newcomer(&room, [script]).await?;
    drop((joined, author, watcher));

    server.restart(Stop::Gently).await?;
    let cold = cold_join(server, &room, script).await?;
    Ok([latencies.remove(0), median(latencies), cpu, cold])
}

/// In milliseconds, for a server that has just started.
pub async fn cold_join(server: &Server, room: &Room, script: &Script) -> Result<f64> {
    if !server.contender.stores() {
        return Ok(NONE);
    }
    let start = Instant::now();
    let (_, state) = room.enter().await?;
    let elapsed = start.elapsed();
    check(decoded(&state)?, [script])?;
    Ok(ms(elapsed))
}
