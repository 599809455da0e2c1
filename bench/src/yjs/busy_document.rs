//! One document with many clients, of whom 20 type at a person's pace.
//!
//! Keystrokes are due at fixed times, whether or not the server keeps up. A sample runs from the
//! sending of one until one other client has read it.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use anyhow::{Result, ensure};
use futures_util::future::try_join_all;
use markdoc::wire::{self, Outbound, Presence};
use serde_json::json;
use tokio::time::{Instant, sleep_until};

use super::script::{Script, check_newcomer};
use super::{SETTLING, ms};
use crate::Settings;
use crate::client::{Client, Heard, in_time, within};
use crate::contest::{self, Figure, Target};
use crate::report::{Table, percentile};
use crate::server::{Disk, Server};

const TYPISTS: usize = 20;
const PACE: Duration = Duration::from_millis(100);
/// Beats before the measured ones, for Node's compiler.
const WARM_UP: usize = 5;
const BEATS: usize = WARM_UP + 40;
/// A server that needs this long is far behind.
const LONGEST: Duration = Duration::from_secs(15);
/// With presence, every client moves its cursor on each of this many beats.
const BEATS_PER_MOVE: usize = 5;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Crowded,
    WithPresence,
    Large,
}

pub async fn run(settings: &Settings, kind: Kind) -> Result<Table> {
    let (title, clients, [tail, cores]) = match kind {
        Kind::Crowded => ("1 document", 200, [Target::AtMostOfBest(0.5), Target::AtMost(1.0)]),
        Kind::WithPresence => ("1 document with presence from all", 200, [Target::Open; 2]),
        Kind::Large => ("1 large document", TYPISTS, [Target::Open; 2]),
    };
    let scripts = Vec::from_iter((0..TYPISTS).map(|typist| Script::typist(typist, BEATS - 1)));
    let earlier = (kind == Kind::Large).then(Script::scattered);
    let figures = [
        Figure { name: "Median, ms", decimals: 2, target: Target::Open },
        Figure { name: "p99, ms", decimals: 2, target: tail },
        Figure { name: "Server cores", decimals: 3, target: cores },
    ];
    let title = format!("{title}, {clients} clients, {TYPISTS} typing at 10 Hz");
    let measure = async |server: &mut Server| {
        measure(server, &scripts, earlier.as_ref(), clients, kind == Kind::WithPresence).await
    };
    contest::hold(settings, title, Disk::Own, figures, measure).await
}

async fn measure(
    server: &Server,
    scripts: &[Script],
    earlier: Option<&Script>,
    clients: usize,
    presence: bool,
) -> Result<[f64; 3]> {
    let room = server.new_room("busy")?;
    let mut joined = Vec::new();
    for _ in 0..clients {
        joined.push(room.join().await?.0);
    }
    if let Some(earlier) = earlier {
        joined[0].send(Outbound::Update(&earlier.state())).await?;
        for client in &mut joined[1..] {
            in_time(client.next_update()).await?;
        }
        tokio::time::sleep(SETTLING).await;
    }

    let stage = Stage {
        scripts,
        clients,
        presence,
        start: Instant::now(),
        sent: scripts.iter().map(|_| Vec::new().into()).collect(),
        latencies: RefCell::default(),
        unfinished: Cell::new(clients),
    };
    let parts = joined.iter_mut().enumerate().map(|(seat, client)| stage.play(seat, client));
    let played = async {
        tokio::select! {
            failed = try_join_all(parts) => failed.map(drop),
            () = stage.ended() => Ok(()),
        }
    };
    let warm = async {
        sleep_until(stage.start + PACE * WARM_UP as u32).await;
        server.cpu_seconds()
    };
    let ((), cpu_before) = tokio::try_join!(within(LONGEST, played), warm)?;
    tokio::time::sleep(SETTLING).await;
    let cpu = server.cpu_seconds()? - cpu_before;

    check_newcomer(&room, scripts.iter().chain(earlier)).await?;
    let latencies = stage.latencies.take();
    ensure!(latencies.len() == TYPISTS * (BEATS - WARM_UP) * (clients - 1), "samples are missing");
    let cores = cpu / (PACE * (BEATS - WARM_UP) as u32).as_secs_f64();
    Ok([percentile(latencies.clone(), 0.5), percentile(latencies, 0.99), cores])
}

struct Stage<'a> {
    scripts: &'a [Script],
    clients: usize,
    presence: bool,
    start: Instant,
    /// When each typist sent each update.
    sent: Vec<RefCell<Vec<Instant>>>,
    latencies: RefCell<Vec<f64>>,
    /// Clients that still lack a keystroke or the last cursor.
    unfinished: Cell<usize>,
}

impl Stage<'_> {
    async fn ended(&self) {
        while self.unfinished.get() > 0 {
            tokio::time::sleep(PACE).await;
        }
    }

    /// Returns only if it fails, since a client must go on reading for as long as others send.
    async fn play(&self, seat: usize, client: &mut Client<'_>) -> Result<()> {
        let script = self.scripts.get(seat);
        // Typists are spread evenly over a beat, and so are the others.
        let spread = if script.is_some() { TYPISTS } else { self.clients };
        let first = self.start + PACE * seat as u32 / spread as u32;
        let beats = if script.is_some() || self.presence { BEATS } else { 0 };
        let mut heard = Vec::from_iter((0..TYPISTS).map(|it| if it == seat { BEATS } else { 0 }));
        let last_seat = self.clients - 1;
        let (mut beat, mut finished) = (0, false);
        let mut has_last_cursor = !self.presence || seat == last_seat;
        let mut due = std::pin::pin!(sleep_until(first));
        loop {
            tokio::select! {
                () = &mut due, if beat < beats => {
                    if let Some(script) = script {
                        self.sent[seat].borrow_mut().push(Instant::now());
                        client.send(Outbound::Update(&script.updates[beat])).await?;
                    }
                    if self.presence && beat % BEATS_PER_MOVE == seat % BEATS_PER_MOVE {
                        client.send(Outbound::Awareness(&cursor(seat, beat))).await?;
                    }
                    beat += 1;
                    due.as_mut().reset(first + PACE * beat as u32);
                }
                message = client.next() => match message? {
                    Heard::Update(update) => self.sample(&update, &mut heard)?,
                    Heard::Presence(states) if !has_last_cursor && beat + 2 >= BEATS => {
                        let last = |it: &Presence| (it.client, it.clock) == ids(last_seat, BEATS - 1);
                        has_last_cursor = wire::decode_presence(&states)?.iter().any(last);
                    }
                    _ => {}
                },
            }
            if !finished && beat == beats && has_last_cursor && heard.iter().all(|it| *it == BEATS)
            {
                finished = true;
                self.unfinished.update(|clients| clients - 1);
            }
        }
    }

    fn sample(&self, update: &[u8], heard: &mut [usize]) -> Result<()> {
        let now = Instant::now();
        let update: yrs::Update = yrs::updates::decoder::Decode::decode_v1(update)?;
        for client in update.insertions(true).iter().map(|(client, _)| *client) {
            let Some(typist) = self.scripts.iter().position(|it| it.client() == client) else {
                continue;
            };
            let reached = self.scripts[typist].reached_by(&update);
            for beat in heard[typist].max(WARM_UP)..reached {
                self.latencies.borrow_mut().push(ms(now - self.sent[typist].borrow()[beat]));
            }
            heard[typist] = heard[typist].max(reached);
        }
        Ok(())
    }
}

/// The client and the clock of a cursor.
fn ids(seat: usize, beat: usize) -> (u64, u32) {
    (3_000_000_000 + seat as u64, beat as u32 + 1)
}

/// As Tiptap sends it.
fn cursor(seat: usize, beat: usize) -> Vec<u8> {
    let (client, clock) = ids(seat, beat);
    let at = json!({ "item": { "client": client, "clock": clock }, "assoc": 0 });
    let user = json!({ "name": format!("Member {seat}"), "color": "#30bced" });
    let state = json!({ "user": user, "cursor": { "anchor": at, "head": at } }).to_string();
    wire::encode_presence(&[Presence { client, clock, state: &state }])
}
