//! `/hocuspocus`: the Hocuspocus protocol, in which many documents share a socket and each brings
//! its own token. This sorts frames by room, and each room is attended like a `/sync` socket.

use std::{
    collections::HashMap,
    sync::atomic::{AtomicU64, Ordering},
    time::Duration,
};

use actix_web::{
    HttpRequest, HttpResponse, get,
    web::{Data, Query},
};
use actors::{
    document::Voice,
    runtime::{Close, Outbox},
};
use bytes::Bytes;
use domain::Refusal;
use futures_channel::mpsc;
use futures_util::{SinkExt, StreamExt};
use markdoc::wire::{self, Dialect::Hocuspocus, Inbound, Outbound};
use services::{App, accounts::Watch};
use tokio::time::{Instant, interval_at};

use super::{
    Params,
    door::in_turn,
    room::{self, Visit},
    socket::{self, Frames},
};
use crate::http::{ApiResult, Site, Throttle};

const MOST_ROOMS: usize = 1000;
const LONGEST_ROOM: usize = 2048;
/// How often a socket that is in no document is looked at, and closed.
const PATIENCE: Duration = Duration::from_secs(30);

#[get("/hocuspocus")]
pub async fn connect(
    app: Data<App>,
    site: Data<Site>,
    throttle: Option<Data<Throttle>>,
    params: Query<Params>,
    request: HttpRequest,
) -> ApiResult<HttpResponse> {
    let (fallback, schema) = (params.secret(&site, &request), params.schema);
    static OPENED: AtomicU64 = AtomicU64::new(0);
    let settings = room::settings(&app.limits, OPENED.fetch_add(1, Ordering::Relaxed));
    socket::upgrade(&request, settings, move |frames, outbox| async move {
        let _open = app.metrics.socket("hocuspocus");
        // After the upgrade, because a browser is not told why one was refused.
        Box::pin(params.check_epoch(&app)).await?;
        let (app, rooms) = (App::clone(&app), HashMap::new());
        Session { app, throttle, outbox, fallback, schema, rooms }.run(frames).await
    })
}

struct Session {
    app: App,
    throttle: Option<Data<Throttle>>,
    outbox: Outbox,
    /// What the upgrade request signed in with, for a room whose token is empty.
    fallback: ApiResult<String>,
    schema: Option<u32>,
    rooms: HashMap<String, Room>,
}

struct Room {
    token: String,
    /// Closed once the room has been refused.
    frames: mpsc::Sender<Bytes>,
}

impl Session {
    async fn run(mut self, mut frames: Frames) -> Result<(), Close> {
        let mut patience = interval_at(Instant::now() + PATIENCE, PATIENCE);
        loop {
            tokio::select! {
                frame = frames.next() => match frame {
                    Some(frame) => self.sort(frame).await?,
                    None => return Ok(()),
                },
                _ = patience.tick() => if self.rooms.values().all(|room| room.frames.is_closed()) {
                    return Err(Close::reconnect("This socket is in no document."));
                },
            }
        }
    }

    async fn sort(&mut self, frame: Bytes) -> Result<(), Close> {
        let (name, message) = wire::decode(Hocuspocus, &frame).map_err(Close::malformed)?;
        match (message, self.rooms.get_mut(name).filter(|room| !room.frames.is_closed())) {
            (Inbound::Token(token), None) => self.enter(name, token)?,
            (Inbound::Token(token), Some(room)) if room.token != token => {
                return Err(Close::reconnect("The token has changed."));
            }
            (Inbound::Close, _) => drop(self.rooms.remove(name)),
            (Inbound::Ping, _) => say(&self.outbox, &voice(name), Outbound::Pong),
            (_, Some(room)) => drop(room.frames.feed(frame.clone()).await),
            // Whatever a provider sends ahead of its token, it sends again when it syncs.
            (_, None) => {}
        }
        Ok(())
    }

    fn enter(&mut self, name: &str, token: &str) -> Result<(), Close> {
        self.rooms.retain(|_, room| !room.frames.is_closed());
        domain::limits::within("A room's name", name.len(), LONGEST_ROOM)?;
        if self.rooms.len() >= MOST_ROOMS {
            return Err(Close::malformed(format!(
                "A socket can be in at most {MOST_ROOMS} documents."
            )));
        }
        let secret = if token.is_empty() { self.fallback.clone() } else { Ok(token.into()) };
        if let (Some(throttle), Ok(secret)) = (&self.throttle, &secret) {
            throttle.count(secret).map_err(Close::later)?;
        }
        let (sender, frames) = socket::frames();
        self.rooms.insert(name.into(), Room { token: token.into(), frames: sender });

        let (app, outbox, voice, schema) =
            (self.app.clone(), self.outbox.clone(), voice(name), self.schema);
        actix::spawn(async move {
            let secret = match secret {
                Ok(secret) => secret,
                Err(problem) => {
                    return say(&outbox, &voice, Outbound::Denied(&problem.to_string()));
                }
            };
            let room = wire::document_name(&voice.room);
            let visit = async {
                let watch = in_turn(Watch::open(&app, secret)).await?;
                Visit::admit(&app, watch, room, schema).await
            };
            let ended = match Box::pin(visit).await {
                Ok(visit) => visit.attend(voice, frames, outbox.clone()).await,
                // A provider gives up after a denial, and this one would be worth retrying.
                Err(Refusal::Unavailable) => Err(Refusal::Unavailable.into()),
                Err(refusal) => {
                    return say(&outbox, &voice, Outbound::Denied(&refusal.to_string()));
                }
            };
            if let Err(close) = ended {
                outbox.close(close);
            }
        });
        Ok(())
    }
}

fn voice(room: &str) -> Voice {
    Voice { dialect: Hocuspocus, room: room.into() }
}

fn say(outbox: &Outbox, voice: &Voice, message: Outbound<'_>) {
    if let Some(frame) = voice.say(message) {
        outbox.push(frame);
    }
}
