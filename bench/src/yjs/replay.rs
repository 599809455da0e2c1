//! One typist sends a long history as fast as one watcher receives it.

use std::cell::Cell;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use markdoc::wire::Outbound;
use serde::Deserialize;
use tokio::sync::Notify;
use yrs::{Text, WriteTxn};

use super::SETTLING;
use super::joining::cold_join;
use super::script::Script;
use crate::Settings;
use crate::client::{Client, decoded, in_time, shown};
use crate::contest::{self, Figure, Target};
use crate::report::Table;
use crate::server::{Disk, Server, Stop};

/// y-sweet drops messages for a client that is more than 1,024 behind.
const IN_FLIGHT: usize = 400;
/// A server that has not got through a trace by then is judged on the part that it has.
const TRACE_TIME: Duration = Duration::from_secs(4);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Trace {
    end_content: String,
    txns: Vec<Transaction>,
}

#[derive(Deserialize)]
struct Transaction {
    /// Where, how much is deleted, and what is inserted.
    patches: Vec<(u32, u32, String)>,
}

pub async fn traces(settings: &Settings) -> Result<Table> {
    let Some(corpus) = &settings.corpus else {
        let mut table = Table::new("Recorded typing", &["Figure"]);
        table.note("Not run, since `CREWROOM_CORPUS` is not set.".into());
        return Ok(table);
    };
    let read = |name| recorded(&corpus.join(format!("traces/{name}.json.gz")));
    let scripts = [read("friendsforever_flat")?, read("seph-blog1")?];
    let total: usize = scripts.iter().map(|script| script.updates.len()).sum();
    let figures = [
        Figure { name: "Updates replayed", decimals: 0, target: Target::Open },
        Figure { name: "Updates per CPU-second", decimals: 0, target: Target::Open },
        Figure { name: "Updates per second", decimals: 0, target: Target::Open },
    ];
    let measure = async |server: &mut Server| {
        let (rooms, mut present) = (server.new_rooms(scripts.len())?, Vec::new());
        let (cpu_before, start) = (server.cpu_seconds()?, Instant::now());
        let mut replays = Vec::new();
        for (room, script) in rooms.iter().zip(&scripts) {
            let (mut typist, mut watcher) = (room.join().await?.0, room.join().await?.0);
            replays.push(replay(script, &mut typist, &mut watcher, TRACE_TIME).await?);
            present.push((typist, watcher));
        }
        let elapsed = start.elapsed().as_secs_f64();
        tokio::time::sleep(SETTLING).await;
        let cpu = server.cpu_seconds()? - cpu_before;
        let updates = replays.iter().map(|(sent, _)| sent).sum::<usize>() as f64;
        for ((room, script), (sent, received)) in rooms.iter().zip(&scripts).zip(replays) {
            let typed = shown(decoded(&script.updates[..sent])?)?;
            ensure!(shown(received)? == typed, "the watcher's text differs");
            ensure!(shown(room.join().await?.1)? == typed, "a newcomer's text differs");
        }
        Ok([updates, updates / cpu, updates / elapsed])
    };
    let title = format!("Recorded typing: {total} updates");
    contest::hold(settings, title, Disk::Own, figures, measure).await
}

/// Crewroom is killed before it can compact its log. The peers keep only a snapshot, so they are
/// sent the state in one piece and left to save it.
pub async fn cold_log(settings: &Settings) -> Result<Table> {
    let script = Script::scattered();
    let figures = [Figure { name: "The first join, ms", decimals: 0, target: Target::Open }];
    let measure = async |server: &mut Server| {
        let room = server.new_room("log")?;
        let (mut typist, mut watcher) = (room.join().await?.0, room.join().await?.0);
        if server.contender.is_crewroom() {
            replay(&script, &mut typist, &mut watcher, Duration::MAX).await?;
            tokio::time::sleep(Duration::from_millis(500)).await;
            server.restart(Stop::Kill).await?;
        } else {
            typist.send(Outbound::Update(&script.state())).await?;
            in_time(watcher.next_update()).await?;
            drop((typist, watcher));
            server.restart(Stop::Gently).await?;
        }
        Ok([cold_join(server, &room, &script).await?])
    };
    let title = "A restart after 100,000 single keystrokes";
    contest::hold(settings, title, Disk::Own, figures, measure).await
}

fn recorded(file: &Path) -> Result<Script> {
    let unpacked = Command::new("gzip").arg("-dc").arg(file).output()?;
    let trace: Trace = serde_json::from_slice(&unpacked.stdout)
        .with_context(|| format!("{} is not a trace", file.display()))?;
    let mut script = Script::new(3_000_000_000, 1);
    for Transaction { patches } in trace.txns {
        script.edit(|txn, lines| {
            for (at, deleted, inserted) in patches {
                // Even a removal of nothing walks the whole text to find its place.
                if deleted > 0 {
                    lines[0].remove_range(txn, at, deleted);
                }
                lines[0].insert(txn, at, &inserted);
            }
        });
    }
    ensure!(script.lines() == [trace.end_content], "{} was misread", file.display());
    // A deletion takes no clock, so only an insertion can show that all has arrived.
    script.edit(|txn, _| txn.get_or_insert_text("end").push(txn, "."));
    Ok(script)
}

/// Returns how many updates were sent in that time, and what the watcher received.
async fn replay(
    script: &Script,
    typist: &mut Client<'_>,
    watcher: &mut Client<'_>,
    time: Duration,
) -> Result<(usize, Vec<yrs::Update>)> {
    let (start, progress) = (Instant::now(), Notify::new());
    let (reached, end) = (Cell::new(0), Cell::new(script.updates.len()));
    let typing = async {
        let mut sent = 0;
        while sent < end.get() {
            while sent >= reached.get() + IN_FLIGHT {
                // Echoes and acknowledgements must be read, or they would pile up in the server.
                tokio::select! {
                    biased;
                    heard = typist.next() => drop(heard?),
                    () = progress.notified() => {}
                }
            }
            if start.elapsed() > time && script.is_seen_to_arrive(sent) {
                end.set(sent + 1);
            }
            typist.send(Outbound::Update(&script.updates[sent])).await?;
            sent += 1;
        }
        anyhow::Ok(sent)
    };
    let watching = async {
        let mut received = Vec::new();
        while reached.get() < end.get() {
            let update = watcher.next_update().await?;
            reached.update(|count| count.max(script.reached_by(&update)));
            received.push(update);
            progress.notify_one();
        }
        Ok(received)
    };
    in_time(async { tokio::try_join!(typing, watching) }).await
}
