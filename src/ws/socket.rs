//! The socket actor owns one connection's framing and heartbeat. It writes all that is waiting in
//! its outbox at once, and stops when either side closes or the peer falls silent.
//!
//! What a socket means is a separate task, because this actor is not polled while its peer is
//! not reading, and losing access must not wait for that.

use std::{
    any::Any,
    net::Shutdown,
    sync::{Arc, Weak},
    time::{Duration, Instant},
};

use actix::{Actor, ActorContext, AsyncContext, StreamHandler, WrapFuture};
use actix_http::ws::Item;
use actix_web::{HttpRequest, HttpResponse, dev::Extensions, rt::net::TcpStream, web::Payload};
use actix_web_actors::ws::{self, CloseReason, Message, ProtocolError, WebsocketContext};
use actors::runtime::{Close, Mail, Outbox};
use bytes::{Bytes, BytesMut};
use domain::Refusal;
use futures_util::stream;
use socket2::SockRef;
use tokio::sync::mpsc::{self, error::TrySendError};

use crate::http::ApiResult;

const HEARTBEAT: Duration = Duration::from_secs(20);
const SILENCE: Duration = Duration::from_secs(60);
/// How long a peer has to read its close frame.
const GRACE: Duration = Duration::from_secs(5);
/// A close frame has room for this many bytes of reason.
const LONGEST_REASON: usize = 123;

pub type Frames = mpsc::Receiver<Bytes>;

pub fn frames() -> (mpsc::Sender<Bytes>, Frames) {
    mpsc::channel(16)
}

#[derive(Clone, Copy)]
pub enum Framing {
    Binary,
    /// The outbox holds JSON values, and all that are waiting go out as one array.
    JsonArray,
}

pub struct Settings {
    pub framing: Framing,
    pub largest_message: usize,
    pub outbox: usize,
}

/// A second descriptor for a connection: the only way to cut one whose peer has stopped reading.
struct Connection(Arc<socket2::Socket>);

pub fn remember_connection(connection: &dyn Any, data: &mut Extensions) {
    if let Some(stream) = connection.downcast_ref::<TcpStream>() {
        let _ = stream.set_nodelay(true);
        if let Ok(copy) = SockRef::from(stream).try_clone() {
            data.insert(Connection(Arc::new(copy)));
        }
    }
}

pub fn check_handshake(request: &HttpRequest) -> Result<(), Refusal> {
    ws::handshake(request).map(drop).map_err(not_a_socket)
}

fn not_a_socket(cause: impl std::fmt::Display) -> Refusal {
    Refusal::invalid(format!("This is a WebSocket endpoint: {cause}."))
}

/// Upgrades the request, and runs `session` until it ends or the socket does.
pub fn upgrade<F: Future<Output = Result<(), Close>> + 'static>(
    request: &HttpRequest,
    payload: Payload,
    Settings { framing, largest_message, outbox }: Settings,
    session: impl FnOnce(Frames, Outbox) -> F,
) -> ApiResult<HttpResponse> {
    let connection =
        request.conn_data::<Connection>().map_or_else(Weak::new, |it| Arc::downgrade(&it.0));
    let outbox = Outbox::new(outbox, move || {
        drop(connection.upgrade().map(|it| it.shutdown(Shutdown::Both)))
    });
    let (incoming, frames) = frames();
    let socket = Socket {
        framing,
        largest_message,
        outbox: outbox.clone(),
        incoming,
        partial: None,
        heard: Instant::now(),
    };
    let response =
        ws::WsResponseBuilder::new(socket, request, payload).frame_size(largest_message).start();
    let response = response.map_err(not_a_socket)?;

    let session = session(frames, outbox.clone());
    actix::spawn(async move {
        outbox.close(session.await.err().unwrap_or(Close { code: 1000, reason: String::new() }));
        tokio::time::sleep(GRACE).await;
        outbox.abandon();
    });
    Ok(response)
}

struct Socket {
    framing: Framing,
    largest_message: usize,
    outbox: Outbox,
    incoming: mpsc::Sender<Bytes>,
    /// The message so far, when it comes in several frames, as browsers send large ones.
    partial: Option<BytesMut>,
    heard: Instant,
}

impl Actor for Socket {
    type Context = WebsocketContext<Self>;

    fn started(&mut self, ctx: &mut Self::Context) {
        let outbox = self.outbox.clone();
        ctx.add_stream(stream::poll_fn(move |cx| outbox.poll_mail(cx).map(Some)));
        ctx.run_interval(HEARTBEAT, |socket, ctx| match socket.heard.elapsed() > SILENCE {
            true => socket.outbox.abandon(),
            false => ctx.ping(b""),
        });
    }
}

impl StreamHandler<Mail> for Socket {
    fn handle(&mut self, mail: Mail, ctx: &mut Self::Context) {
        match (mail, self.framing) {
            (Mail::Closed(close), _) => say_goodbye(close, ctx),
            (Mail::Frames(frames), Framing::Binary) => {
                frames.into_iter().for_each(|frame| ctx.binary(frame))
            }
            (Mail::Frames(values), Framing::JsonArray) => {
                ctx.text(format!("[{}]", String::from_utf8_lossy(&values.join(&b","[..]))));
            }
        }
    }
}

impl StreamHandler<Result<Message, ProtocolError>> for Socket {
    fn handle(&mut self, message: Result<Message, ProtocolError>, ctx: &mut Self::Context) {
        self.heard = Instant::now();
        match self.assemble(message, ctx) {
            Ok(None) => {}
            Ok(Some(frame)) => {
                if let Err(TrySendError::Full(frame)) = self.incoming.try_send(frame) {
                    // Reading stops until the session has caught up.
                    let incoming = self.incoming.clone();
                    ctx.wait(async move { drop(incoming.send(frame).await) }.into_actor(self));
                }
            }
            Err(close) => say_goodbye(close, ctx),
        }
    }
}

impl Socket {
    /// The whole message, once its last frame is here.
    fn assemble(
        &mut self,
        message: Result<Message, ProtocolError>,
        ctx: &mut WebsocketContext<Self>,
    ) -> Result<Option<Bytes>, Close> {
        let too_large = Refusal::TooLarge { what: "A socket message", limit: self.largest_message };
        match message {
            Ok(Message::Binary(bytes)) => return Ok(Some(bytes)),
            Ok(Message::Text(text)) => return Ok(Some(text.into_bytes())),
            Ok(Message::Continuation(item)) => {
                let (Item::FirstText(part)
                | Item::FirstBinary(part)
                | Item::Continue(part)
                | Item::Last(part)) = &item;
                let so_far = self.partial.get_or_insert_default();
                if so_far.len() + part.len() > self.largest_message {
                    return Err(too_large.into());
                }
                so_far.extend_from_slice(part);
                return Ok(self
                    .partial
                    .take_if(|_| matches!(item, Item::Last(_)))
                    .map(BytesMut::freeze));
            }
            Ok(Message::Ping(data)) => ctx.pong(&data),
            Ok(Message::Pong(_) | Message::Nop) => {}
            Ok(Message::Close(reason)) => {
                ctx.close(reason);
                ctx.stop();
            }
            Err(ProtocolError::Overflow) => return Err(too_large.into()),
            Err(cause) => return Err(Close::malformed(cause)),
        }
        Ok(None)
    }
}

fn say_goodbye(Close { code, mut reason }: Close, ctx: &mut WebsocketContext<Socket>) {
    reason.truncate(reason.floor_char_boundary(LONGEST_REASON));
    ctx.close(Some(CloseReason { code: code.into(), description: Some(reason) }));
    ctx.terminate();
}
