//! A proxy restarts, and thousands of clients lose their sockets and all come back at once, each
//! with its copy of a document.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use bytes::Bytes;
use futures_util::future::try_join_all;
use markdoc::wire::Outbound;

use super::{Bystanders, endure, until_gauge};
use crate::Settings;
use crate::client::{Client, Room, decoded, in_time};
use crate::report::Table;
use crate::server::Server;
use crate::yjs::ms;
use crate::yjs::script::Script;

const DOCUMENTS: usize = 500;
const CLIENTS: usize = 5000;
const RETRY: Duration = Duration::from_millis(100);

pub async fn run(settings: &Settings) -> Result<Table> {
    let state = Script::typist(0, 1000).state();
    let copy = markdoc::state_vector_of([&state[..]].into_iter())?;
    let trouble = async |server: &Server| {
        let (rooms, mut clients) = (server.new_rooms(DOCUMENTS)?, Vec::new());
        for room in &rooms {
            let mut joined = try_join_all((0..CLIENTS / DOCUMENTS).map(|_| room.enter())).await?;
            joined[0].0.send(Outbound::Update(&state)).await?;
            in_time(joined[1].0.next_update()).await?;
            clients.push(joined);
        }
        let bystanders = Bystanders::start(server).await?;
        let start = Instant::now();
        drop(clients);
        let returning = rooms.iter().cycle().take(CLIENTS).map(|room| come_back(room, &copy));
        let returned = try_join_all(returning).await?;
        let (took, latencies) = (ms(start.elapsed()), bystanders.stop()?);
        for (_, missed) in &returned {
            ensure!(decoded(missed)?.iter().all(yrs::Update::is_empty), "a copy was sent again");
        }
        until_gauge(server, "sockets", CLIENTS as f64).await?;
        Ok((latencies, took))
    };
    endure(settings, &format!("{CLIENTS} reconnects at once"), "All are back, ms", trouble).await
}

/// A provider tries again, as it must if it was too slow to follow its connection with a request.
async fn come_back<'a>(room: &'a Room, copy: &[u8]) -> Result<(Client<'a>, Vec<Bytes>)> {
    in_time(async {
        loop {
            if let Ok(back) = room.enter_with(copy).await {
                return Ok(back);
            }
            tokio::time::sleep(RETRY).await;
        }
    })
    .await
}
