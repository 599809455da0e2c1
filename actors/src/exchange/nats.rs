//! Carries every link's packets. Each node reads one subject, so a peer's commits, replies and frames
//! reach it in the order that they were sent.

use std::{
    sync::{Arc, mpsc},
    time::{Duration, Instant},
};

use actix::{Arbiter, ArbiterHandle};
use async_nats::{Client, ConnectOptions, ServerAddr, connection::State};
use bytes::{Buf, Bytes};
use futures_util::StreamExt;
use schema::cluster::NodeId;
use tokio::time::{sleep, timeout};

use super::{
    Exchange,
    hosting::host,
    letter::Letter,
    link::{HEADER, HEARTBEAT},
    peer::Peer,
};
use crate::{
    Actors,
    document::DocumentActor,
    runtime::{Outbox, Registry, cluster::RETRY},
    thread::ThreadActor,
};

const LARGEST_PACKET: usize = 256 * 1024;
/// A letter leaves at once if none has just left. Under load, many then share a packet.
const PACE: Duration = Duration::from_millis(1);

pub struct Nats {
    pub(super) thread: ArbiterHandle,
    client: Client,
}

impl Nats {
    /// Blocks until one of the servers in `urls`, which commas separate, has answered.
    pub fn connect(urls: &str) -> std::io::Result<Self> {
        let servers: Vec<ServerAddr> =
            urls.split(',').map(|url| url.trim().parse()).collect::<Result<_, _>>()?;
        let (thread, (connected, client)) = (Arbiter::new().handle(), mpsc::channel());
        thread.spawn(async move {
            loop {
                match options(&servers[0]).connect(&servers[..]).await {
                    Ok(client) => return drop(connected.send(client)),
                    Err(cause) => tracing::warn!(%cause, "waiting for NATS"),
                }
                sleep(Duration::from_secs(1)).await;
            }
        });
        Ok(Self { thread, client: client.recv().map_err(std::io::Error::other)? })
    }

    pub(super) fn serve(self, exchange: Arc<Exchange>, actors: &Actors) {
        let (documents, threads) = (actors.documents.here.clone(), actors.threads.clone());
        let office = Office { exchange: exchange.clone(), documents, threads };
        self.thread.spawn(office.receive(self.client.clone()));
        self.thread.spawn(send(exchange, self.client));
    }
}

fn options(server: &ServerAddr) -> ConnectOptions {
    let options = match (server.username(), server.password()) {
        (Some(user), Some(password)) => {
            ConnectOptions::with_user_and_password(user.into(), password.into())
        }
        (Some(token), None) => ConnectOptions::with_token(token.into()),
        _ => ConnectOptions::new(),
    };
    options
        .name("crewroom")
        .ping_interval(Duration::from_secs(2))
        .reconnect_delay_callback(|attempts| if attempts > 1 { RETRY } else { Duration::ZERO })
}

fn subject(node: NodeId) -> String {
    format!("crewroom.{}", node.0)
}

async fn send(exchange: Arc<Exchange>, client: Client) {
    let (mut roster, own) =
        (exchange.cluster.member.roster(), exchange.cluster.member.id.0.to_be_bytes());
    roster.mark_changed();
    loop {
        let room = client.max_payload().min(LARGEST_PACKET).saturating_sub(own.len() + HEADER);
        let (now, mut packets) = (Instant::now(), Vec::new());
        {
            let mut peers = exchange.peers.lock();
            if roster.has_changed().unwrap_or(false) {
                let nodes = roster.borrow_and_update();
                peers.retain(|node, _| nodes.contains(node));
                nodes.iter().for_each(|node| _ = peers.entry(*node).or_default());
            }
            for (node, peer) in peers.iter_mut() {
                let health = peer.link.check(now);
                peer.note(health);
                peer.seal();
                let mut packet = own.to_vec();
                while peer.link.next_packet(now, room, &mut packet) {
                    packets.push((*node, std::mem::replace(&mut packet, own.to_vec())));
                }
            }
        }
        // What cannot be sent now is lost like any other packet, and its link finds out.
        if client.connection_state() == State::Connected {
            let publish = async {
                for (node, packet) in packets {
                    let _ = client.publish(subject(node), packet.into()).await;
                }
            };
            let _ = timeout(HEARTBEAT, publish).await;
        }
        sleep(PACE).await;
        let _ = timeout(HEARTBEAT / 2, exchange.has_mail.notified()).await;
    }
}

/// Hands each letter to whom it concerns, and waits for none of them.
struct Office {
    exchange: Arc<Exchange>,
    documents: Registry<DocumentActor>,
    threads: Registry<ThreadActor>,
}

impl Office {
    async fn receive(self, client: Client) {
        let Ok(mut packets) = client.subscribe(subject(self.exchange.cluster.member.id)).await
        else {
            return tracing::error!("cannot subscribe to NATS");
        };
        while let Some(packet) = packets.next().await {
            self.open(packet.payload);
        }
    }

    fn open(&self, mut packet: Bytes) {
        let Ok(from) = packet.try_get_i64().map(NodeId) else { return };
        if from == self.exchange.cluster.member.id {
            return self.exchange.cluster.member.note_reachable();
        }
        let mut peers = self.exchange.peers.lock();
        // A node that has been ousted is not listened to.
        let Some(peer) = peers.get_mut(&from) else { return };
        let health = peer.link.receive(Instant::now(), packet);
        peer.note(health);
        while let Some(letter) = peer.next_letter() {
            self.deliver(peer, from, letter);
        }
        if peer.link.is_pressed() {
            self.exchange.has_mail.notify_one();
        }
    }

    fn deliver(&self, peer: &mut Peer, from: NodeId, letter: Letter) {
        match letter {
            Letter::Commit(entry) => self.exchange.cluster.member.hear(&entry),
            Letter::Request(ticket, id, command) => {
                host(self.exchange.clone(), self.documents.running(id), peer, from, ticket, command)
            }
            Letter::Reply(ticket, reply) => {
                let _ = peer.requests.remove(&ticket).map(|asker| asker.send(reply));
            }
            Letter::Sent(seat, bytes) => {
                if let Some(Some(seat)) = peer.guests.get(&seat) {
                    seat.force(bytes);
                }
            }
            Letter::Left(seat) => drop(peer.guests.remove(&seat)),
            Letter::Frame { seats, bytes, is_opening } => {
                let push = if is_opening { Outbox::push_opening } else { Outbox::push };
                let outboxes = seats.iter().filter_map(|seat| peer.visitors.0.get(seat));
                outboxes.for_each(|outbox| push(outbox, bytes.clone()));
            }
            Letter::Closed(seat, close) => {
                if let Some(outbox) = peer.visitors.0.remove(&seat) {
                    outbox.close(close);
                }
            }
            Letter::Echo(id, echo) => {
                if let Some(thread) = self.threads.running(id) {
                    thread.address.do_send(echo);
                }
            }
        }
    }
}
