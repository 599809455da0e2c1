//! The socket actor owns one connection's incoming messages, its heartbeat and its closing. It
//! stops when either side closes or the peer falls silent.
//!
//! Two tasks work beside it. One writes the outbox. The other is what the socket means, because
//! losing access must not wait for a peer that is not reading.

use std::{
    io,
    rc::Rc,
    time::{Duration, Instant},
};

use actix::{
    Actor, ActorContext, ActorFutureExt, Arbiter, AsyncContext, StreamHandler, WrapFuture,
};
use actix_http::ws::Item;
use actix_web::{HttpRequest, HttpResponse, rt::net::TcpStream};
use actix_web_actors::ws::{self, CloseReason, Message, ProtocolError, WebsocketContext};
use actors::runtime::{Close, Outbox};
use bytes::{Bytes, BytesMut};
use domain::Refusal;
use futures_channel::mpsc;
use futures_util::{
    FutureExt, SinkExt, StreamExt,
    future::{AbortHandle, Abortable},
    stream,
};
use tokio::{io::AsyncWriteExt, sync::Mutex};

use super::{
    Connection, door,
    transport::{self, Framing},
};
use crate::http::ApiResult;

const HEARTBEAT: Duration = Duration::from_secs(20);
const SILENCE: Duration = Duration::from_secs(60);
/// How long a peer has to read its close frame.
const GRACE: Duration = Duration::from_secs(5);
/// A close frame has room for this many bytes of reason.
const LONGEST_REASON: usize = 123;

/// Tokio's channel would take several times the memory while it is empty, as most are.
pub type Frames = mpsc::Receiver<Bytes>;

pub fn frames() -> (mpsc::Sender<Bytes>, Frames) {
    mpsc::channel(16)
}

pub struct Settings {
    pub framing: Framing,
    pub largest_message: usize,
    pub outbox: usize,
    /// Picks one of the documents' [`Threads`](super::Threads). Without it, the socket stays where it is.
    pub thread: Option<u64>,
}

/// The answer that accepts the request, if it is a WebSocket handshake.
pub fn handshake(request: &HttpRequest) -> Result<HttpResponse, Refusal> {
    let refuse = |cause| Refusal::invalid(format!("This is a WebSocket endpoint: {cause}."));
    Ok(ws::handshake(request).map_err(refuse)?.finish())
}

/// Upgrades the request, and runs `session` until it ends or the socket does. The answer that this
/// returns is for middleware to see: by then HTTP no longer has the connection.
pub fn upgrade<F: Future<Output = Result<(), Close>> + 'static>(
    request: &HttpRequest,
    settings: Settings,
    session: impl FnOnce(Frames, Outbox) -> F + Send + 'static,
) -> ApiResult<HttpResponse> {
    let response = handshake(request)?;
    let mut head = Vec::from("HTTP/1.1 101 Switching Protocols\r\nconnection: upgrade\r\n");
    for (name, value) in response.headers() {
        head.extend([name.as_str().as_bytes(), b": ", value.as_bytes(), b"\r\n"].concat());
    }
    head.extend(b"\r\n");

    let connection = request.conn_data::<Connection>().ok_or(Refusal::Unavailable)?;
    let stream = connection.take().ok_or(Refusal::Unavailable)?;
    let thread =
        settings.thread.map_or_else(Arbiter::current, |key| connection.threads.choose(key));
    thread.spawn_fn(move || drop(actix::spawn(start(stream, head, settings, session))));
    Ok(response)
}

/// Ends once the socket's tasks have begun, so that none of them holds room for what starts it.
async fn start<F: Future<Output = Result<(), Close>> + 'static>(
    stream: std::net::TcpStream,
    head: Vec<u8>,
    Settings { framing, largest_message, outbox, .. }: Settings,
    session: impl FnOnce(Frames, Outbox) -> F,
) -> io::Result<()> {
    door::pass().await;
    let (reader, mut writer) = TcpStream::from_std(stream)?.into_split();
    writer.write_all(&{ head }).await?;
    let writer = Rc::new(Mutex::new(writer));
    let (cut, when_cut) = AbortHandle::new_pair();
    let outbox = Outbox::new(outbox, move || cut.abort());
    let (incoming, frames) = frames();

    let ending = outbox.clone();
    let session = Box::pin(session(frames, outbox.clone()));
    actix::spawn(async move {
        ending.close(session.await.err().unwrap_or(Close { code: 1000, reason: String::new() }));
        Box::pin(tokio::time::sleep(GRACE)).await;
        ending.abandon();
    });
    let sending = actix::spawn(transport::send(outbox.clone(), framing, writer.clone()));
    let sender = sending.abort_handle();

    // The context's own decoder is left idle: it reads without bound, and never shrinks its buffer.
    let mut replies = Box::pin(WebsocketContext::with_factory(stream::pending(), move |ctx| {
        let socket =
            Socket { largest_message, outbox, incoming, partial: None, heard: Instant::now() };
        ctx.add_stream(transport::receive(reader, largest_message));
        ctx.spawn(sending.into_actor(&socket).map(|sent, _, ctx| {
            if let Ok(Ok(close)) = sent {
                say_goodbye(close, ctx);
            }
        }));
        socket
    }));
    let talk = async move {
        while let Some(Ok(reply)) = replies.next().await {
            writer.lock().await.write_all(&reply).await?;
        }
        drop(replies);
        transport::finish(&writer).await
    };
    actix::spawn(Abortable::new(talk, when_cut).map(move |_| sender.abort()));
    Ok(())
}

struct Socket {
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
        ctx.run_interval(HEARTBEAT, |socket, ctx| match socket.heard.elapsed() > SILENCE {
            true => socket.outbox.abandon(),
            false => ctx.ping(b""),
        });
    }
}

impl StreamHandler<Result<Message, ProtocolError>> for Socket {
    fn handle(&mut self, message: Result<Message, ProtocolError>, ctx: &mut Self::Context) {
        self.heard = Instant::now();
        match self.assemble(message, ctx) {
            Ok(None) => {}
            // The close may be stuck behind what the peer is not reading, but it holds already.
            Ok(Some(_)) if self.outbox.is_closed() => {}
            Ok(Some(frame)) => {
                if let Err(refused) = self.incoming.try_send(frame) {
                    // Reading stops until the session has caught up.
                    let (mut incoming, frame) = (self.incoming.clone(), refused.into_inner());
                    ctx.wait(async move { drop(incoming.send(frame).await) }.into_actor(self));
                }
            }
            Err(close) => say_goodbye(close, ctx),
        }
    }

    fn finished(&mut self, ctx: &mut Self::Context) {
        ctx.wait(door::pass().into_actor(self).map(|(), _, ctx| ctx.stop()));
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
