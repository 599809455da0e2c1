//! Many small documents on one, two and three nodes, with each document's typists dealt out among
//! them. Keystrokes are due at fixed times. A sample runs from the sending of one until a typist on
//! another node has read it, or with one node any other typist.

use std::cell::RefCell;
use std::time::Duration;

use anyhow::Result;
use futures_util::future::try_join_all;
use markdoc::wire::Outbound;
use tokio::time::{Instant, sleep, sleep_until};

use super::script::{Script, check_newcomer};
use super::{SETTLING, ms};
use crate::Settings;
use crate::client::{Client, in_time};
use crate::contest::verdict;
use crate::fleet::Fleet;
use crate::report::{Table, median, percentile};

const DOCUMENTS: usize = 50;
const TYPISTS: usize = 3;
const PACE: Duration = Duration::from_millis(100);
/// Beats before the measured ones, for Node's compiler.
const WARM_UP: usize = 15;
const BEATS: usize = WARM_UP + 50;

pub async fn run(settings: &Settings) -> Result<Table> {
    let mut table = Table::new(
        format!("Several nodes: {DOCUMENTS} documents, {TYPISTS} typists each at 10 Hz"),
        &["Server", "Nodes", "Median, ms", "p99, ms", "CPU µs an update", "With the rest"],
    );
    table.note("The rest is NATS and PostgreSQL, or Redis.".into());
    let scripts = std::array::from_fn(|typist| Script::typist(typist, BEATS - 1));
    for nodes in 1..=3 {
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        for _ in 0..settings.runs {
            ours.push(trial(Fleet::crewroom(nodes, settings).await?, nodes, &scripts).await?);
            theirs.push(trial(Fleet::hocuspocus(nodes, settings).await?, nodes, &scripts).await?);
        }
        let [ours, theirs] = [ours, theirs]
            .map(|runs| [0, 1, 2, 3].map(|at| median(runs.iter().map(|figures| figures[at]))));
        for (name, figures) in [("Crewroom", ours), ("Hocuspocus, Redis", theirs)] {
            let figures = figures.map(|figure| format!("{figure:.1}"));
            table.row([&[name.to_owned(), nodes.to_string()][..], &figures].concat());
        }
        let (tail, share) = (ours[1], ours[3] / theirs[3]);
        table.note(format!(
            "On {nodes}: p99 under 10 ms: {}. CPU with the rest is {share:.2}x Hocuspocus's, at most 0.5x: {}.",
            verdict(tail, tail < 10.0),
            verdict(share, share <= 0.5),
        ));
    }
    Ok(table)
}

async fn trial(fleet: Fleet, nodes: usize, scripts: &[Script; TYPISTS]) -> Result<[f64; 4]> {
    let figures = measure(&fleet, nodes, scripts).await;
    fleet.stop().await?;
    figures
}

async fn measure(fleet: &Fleet, nodes: usize, scripts: &[Script; TYPISTS]) -> Result<[f64; 4]> {
    let documents = (0..DOCUMENTS).map(|number| fleet.new_rooms(&format!("room-{number}")));
    let documents = documents.collect::<Result<Vec<_>>>()?;
    let mut clients = Vec::new();
    for (number, rooms) in documents.iter().enumerate() {
        for typist in 0..TYPISTS {
            clients.push(rooms[(number + typist) % nodes].join().await?.0);
        }
    }
    let sent = clients.iter().map(|_| RefCell::default()).collect();
    let stage = Stage { scripts, nodes, start: Instant::now(), sent };
    let parts = clients.iter_mut().enumerate().map(|(seat, client)| stage.play(seat, client));
    let warm = async {
        sleep_until(stage.start + PACE * WARM_UP as u32).await;
        fleet.cpu_seconds()
    };
    let (latencies, before) = tokio::try_join!(in_time(try_join_all(parts)), warm)?;
    sleep(SETTLING).await;
    let after = fleet.cpu_seconds()?;

    for room in documents.iter().flatten() {
        check_newcomer(room, scripts).await?;
    }
    let updates = (DOCUMENTS * TYPISTS * (BEATS - WARM_UP)) as f64;
    let [own, rest] = [0, 1].map(|at| (after[at] - before[at]) * 1e6 / updates);
    let latencies = latencies.concat();
    Ok([percentile(latencies.clone(), 0.5), percentile(latencies, 0.99), own, own + rest])
}

struct Stage<'a> {
    scripts: &'a [Script; TYPISTS],
    nodes: usize,
    start: Instant,
    /// When each client sent each update.
    sent: Vec<RefCell<Vec<Instant>>>,
}

impl Stage<'_> {
    /// Returns the client's samples, once it has sent and heard everything.
    async fn play(&self, seat: usize, client: &mut Client<'_>) -> Result<Vec<f64>> {
        let (own, first_seat) = (seat % TYPISTS, seat - seat % TYPISTS);
        // A document's typists take turns, and all clients are spread evenly over a beat.
        let place = own * DOCUMENTS + seat / TYPISTS;
        let first = self.start + PACE * place as u32 / self.sent.len() as u32;
        let (mut heard, mut samples) = ([0; TYPISTS], Vec::new());
        while heard != [BEATS; TYPISTS] {
            tokio::select! {
                () = sleep_until(first + PACE * heard[own] as u32), if heard[own] < BEATS => {
                    self.sent[seat].borrow_mut().push(Instant::now());
                    client.send(Outbound::Update(&self.scripts[own].updates[heard[own]])).await?;
                    heard[own] += 1;
                }
                update = client.next_update() => {
                    let (update, now) = (update?, Instant::now());
                    for typist in (0..TYPISTS).filter(|typist| *typist != own) {
                        let reached = self.scripts[typist].reached_by(&update).max(heard[typist]);
                        if self.nodes == 1 || typist % self.nodes != own % self.nodes {
                            let sent = self.sent[first_seat + typist].borrow();
                            // The first measured beat is held up by the reading of CPU times.
                            let beats = heard[typist].max(WARM_UP + 2)..reached;
                            samples.extend(beats.map(|beat| ms(now - sent[beat])));
                        }
                        heard[typist] = reached;
                    }
                }
            }
        }
        Ok(samples)
    }
}
