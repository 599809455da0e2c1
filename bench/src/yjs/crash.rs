//! A typist is interrupted by SIGKILL, and a newcomer then counts what is left.

use std::time::Duration;

use anyhow::Result;
use markdoc::wire::{Dialect, Outbound};
use tokio::time::{Instant, interval};

use super::ms;
use super::script::Script;
use crate::Settings;
use crate::client::Heard;
use crate::contest::{self, Figure, NONE, Target};
use crate::report::{Table, median};
use crate::server::{Disk, Server, Stop};

const KEYSTROKES: usize = 600;
const PACE: Duration = Duration::from_millis(5);

pub async fn run(settings: &Settings, disk: Disk) -> Result<Table> {
    let script = Script::typist(0, KEYSTROKES - 1);
    let figures = [
        Figure { name: "Edits lost, of 600", decimals: 0, target: Target::Open },
        Figure { name: "Acknowledged", decimals: 0, target: Target::Open },
        Figure { name: "Acknowledged and lost", decimals: 0, target: Target::Zero },
        Figure { name: "Median wait for that, ms", decimals: 1, target: Target::Open },
    ];
    let measure = async |server: &mut Server| measure(server, &script).await;
    let title = format!("SIGKILL after 3 seconds of typing{disk}");
    contest::hold(settings, title, disk, figures, measure).await
}

async fn measure(server: &mut Server, script: &Script) -> Result<[f64; 4]> {
    let room = server.new_room("crash")?;
    let (mut typist, _) = room.join().await?;
    let acknowledges = room.dialect == Dialect::Hocuspocus;
    // The first acknowledgement is for the client's half of the sync.
    while acknowledges && typist.acknowledged == 0 {
        typist.next().await?;
    }
    let (mut sent, mut waits, mut beat) = (Vec::new(), Vec::new(), interval(PACE));
    while sent.len() < KEYSTROKES {
        tokio::select! {
            _ = beat.tick() => {
                typist.send(Outbound::Update(&script.updates[sent.len()])).await?;
                sent.push(Instant::now());
            }
            heard = typist.next() => if let Heard::Acknowledgement = heard? {
                waits.extend(sent.get(waits.len()).map(|sent| ms(sent.elapsed())));
            },
        }
    }
    server.restart(Stop::Kill).await?;
    while typist.next().await.is_ok() {}

    let state = room.join().await?.1;
    let kept = state.iter().map(|update| script.reached_by(update)).max().unwrap_or_default();
    let lost = (KEYSTROKES - kept) as f64;
    if !acknowledges {
        return Ok([lost, NONE, NONE, NONE]);
    }
    let acknowledged = typist.acknowledged - 1;
    Ok([lost, acknowledged as f64, acknowledged.saturating_sub(kept) as f64, median(waits)])
}
