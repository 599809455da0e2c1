//! The memory of sockets that do nothing, and then of documents that have just been edited.

use std::time::Duration;

use anyhow::Result;
use futures_util::future::try_join_all;
use markdoc::wire::Outbound;
use yrs::Text;

use super::SETTLING;
use super::script::{Script, check};
use crate::Settings;
use crate::client::{Client, Room, in_time};
use crate::contest::{self, Figure, Target};
use crate::report::Table;
use crate::server::{Disk, Server};

const DOCUMENTS: usize = 1000;
const SOCKETS_EACH: usize = 5;
const DOCUMENTS_AT_ONCE: usize = 10;

pub async fn run(settings: &Settings) -> Result<Table> {
    let mut pasted = Script::new(3_000_000_000, 100);
    pasted.edit(|txn, lines| lines.iter().for_each(|it| it.push(txn, &"Ten bytes ".repeat(10))));
    let figures = [
        Figure { name: "Resident memory, MiB", decimals: 0, target: Target::AtMost(1.0) },
        Figure { name: "Just after 10 KB is pasted into each", decimals: 0, target: Target::Open },
    ];
    let title = format!("{} idle sockets on {DOCUMENTS} documents", DOCUMENTS * SOCKETS_EACH);
    let measure = async |server: &mut Server| measure(server, &pasted).await;
    contest::hold(settings, title, Disk::Own, figures, measure).await
}

/// One by one: when first joins came at once, y-sweet did not relay between them.
async fn fill(room: &Room) -> Result<Vec<Client<'_>>> {
    let mut clients = Vec::new();
    for _ in 0..SOCKETS_EACH {
        clients.push(room.enter().await?.0);
    }
    Ok(clients)
}

async fn measure(server: &Server, pasted: &Script) -> Result<[f64; 2]> {
    let (rooms, mut clients) = (server.new_rooms(DOCUMENTS)?, Vec::new());
    for rooms in rooms.chunks(DOCUMENTS_AT_ONCE) {
        clients.extend(try_join_all(rooms.iter().map(fill)).await?.into_iter().flatten());
    }
    tokio::time::sleep(Duration::from_secs(1)).await;
    let idle = server.resident_mib()?;

    let state = pasted.state();
    for clients in clients.chunks_mut(SOCKETS_EACH) {
        clients[0].send(Outbound::Update(&state)).await?;
    }
    for clients in clients.chunks_mut(SOCKETS_EACH) {
        check(vec![in_time(clients[1].next_update()).await?], [pasted])?;
    }
    tokio::time::sleep(SETTLING).await;
    Ok([idle, server.resident_mib()?])
}
