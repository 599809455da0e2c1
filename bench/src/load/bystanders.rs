//! People who type in documents of their own, each with a reader. They have a thread to
//! themselves, so that making the trouble does not delay them.
//!
//! A sample runs from when a keystroke was due until its reader has it. So a pause of the server's
//! counts against every keystroke that it holds up, and not only the first.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Result, anyhow};
use futures_util::future::try_join_all;
use markdoc::wire::Outbound;
use tokio::sync::oneshot;
use tokio::time::{Instant, interval_at};
use yrs::Text;

use crate::client::{Client, Room, in_time};
use crate::server::Server;
use crate::yjs::ms;
use crate::yjs::script::{Script, check_newcomer};

const DOCUMENTS: u32 = 10;
const PACE: Duration = Duration::from_millis(20);

pub struct Bystanders {
    stopping: Arc<AtomicBool>,
    thread: JoinHandle<Result<Vec<f64>>>,
}

impl Bystanders {
    /// Returns once they have all joined.
    pub async fn start(server: &Server) -> Result<Self> {
        let rooms = (0..DOCUMENTS).map(|number| server.new_room(&format!("bystander-{number}")));
        let rooms = rooms.collect::<Result<Vec<_>>>()?;
        let (stopping, (joined, all_joined)) = (Arc::<AtomicBool>::default(), oneshot::channel());
        let stop = stopping.clone();
        let thread = thread::spawn(move || {
            tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
                let mut pairs = Vec::new();
                for room in &rooms {
                    pairs.push((room, [room.enter().await?.0, room.enter().await?.0]));
                }
                let _ = joined.send(());
                let typing =
                    (0..).zip(pairs).map(|(seat, (room, pair))| types(seat, room, pair, &stop));
                anyhow::Ok(try_join_all(typing).await?.concat())
            })
        });
        // If they could not join, `stop` says why.
        let _ = all_joined.await;
        Ok(Self { stopping, thread })
    }

    /// The milliseconds that each keystroke took.
    pub fn stop(self) -> Result<Vec<f64>> {
        self.stopping.store(true, Ordering::Relaxed);
        self.thread.join().map_err(|_| anyhow!("a bystander panicked"))?
    }
}

async fn types(
    seat: u32,
    room: &Room,
    [mut typist, mut reader]: [Client<'_>; 2],
    stop: &AtomicBool,
) -> Result<Vec<f64>> {
    let (mut script, mut due, mut latencies) =
        (Script::typist(0, 0), Vec::<Instant>::new(), Vec::new());
    let mut beats = interval_at(Instant::now() + PACE * seat / DOCUMENTS, PACE);
    let mut typing = true;
    while typing || latencies.len() < due.len() {
        tokio::select! {
            biased;
            update = in_time(reader.next_update()) => {
                let heard = &due[latencies.len()..script.reached_by(&update?)];
                latencies.extend(heard.iter().map(|due| ms(due.elapsed())));
            }
            beat = beats.tick(), if typing => {
                typist.send(Outbound::Update(&script.updates[due.len()])).await?;
                due.push(beat);
                typing = !stop.load(Ordering::Relaxed);
                if typing {
                    script.edit(|txn, lines| lines[0].push(txn, "x"));
                }
            }
        }
    }
    check_newcomer(room, [&script]).await.map(|()| latencies)
}
