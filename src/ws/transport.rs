//! A socket's bytes, in both directions. Neither keeps a buffer while it has nothing to do.

use std::{
    future::poll_fn,
    io,
    mem::MaybeUninit,
    pin::Pin,
    rc::Rc,
    task::{Poll, ready},
};

use actix_http::ws::{Codec, Frame, Message, OpCode, Parser, ProtocolError};
use actors::runtime::{Close, Outbox};
use bytes::{Buf, BufMut, Bytes, BytesMut};
use futures_util::{Stream, stream};
use tokio::{
    io::{AsyncRead, AsyncWriteExt, ReadBuf},
    net::tcp::{OwnedReadHalf, OwnedWriteHalf},
    sync::Mutex,
    task::yield_now,
};
use tokio_util::codec::Decoder;

const LARGEST_READ: usize = 16 * 1024;
/// Copying stops here until the peer has read, so that one who has stalled costs little.
const LARGEST_JOIN: usize = 32 * 1024;
/// Starts a whole binary message whose length follows in 64 bits.
const LARGE_BINARY: [u8; 2] = [0x82, 127];

#[derive(Clone, Copy)]
pub enum Framing {
    Binary,
    /// The outbox holds JSON values, and all that are waiting go out as one array.
    JsonArray,
}

/// Locked for whole messages, so that a ping cannot land inside one.
pub type Writer = Rc<Mutex<OwnedWriteHalf>>;

/// Reads only when no whole message is left, so a client cannot send faster than it is served.
/// Text is passed on as bytes.
pub fn receive(
    mut reader: OwnedReadHalf,
    largest_message: usize,
) -> impl Stream<Item = Result<Message, ProtocolError>> {
    let (mut codec, mut unread) = (Codec::new().max_size(largest_message), BytesMut::new());
    stream::poll_fn(move |cx| {
        loop {
            if unread.is_empty() {
                unread = BytesMut::new();
            } else if let Some(frame) = codec.decode(&mut unread).transpose() {
                return Poll::Ready(Some(frame.map(message)));
            }
            let mut space = [MaybeUninit::uninit(); LARGEST_READ];
            let mut read = ReadBuf::uninit(&mut space);
            let outcome = ready!(Pin::new(&mut reader).poll_read(cx, &mut read));
            if outcome.is_err() || read.filled().is_empty() {
                return Poll::Ready(None);
            }
            unread.extend_from_slice(read.filled());
        }
    })
}

fn message(frame: Frame) -> Message {
    match frame {
        Frame::Text(bytes) | Frame::Binary(bytes) => Message::Binary(bytes),
        Frame::Continuation(item) => Message::Continuation(item),
        Frame::Ping(bytes) => Message::Ping(bytes),
        Frame::Pong(bytes) => Message::Pong(bytes),
        Frame::Close(reason) => Message::Close(reason),
    }
}

/// Writes all that is waiting in the outbox at once, until that closes.
pub async fn send(outbox: Outbox, framing: Framing, writer: Writer) -> io::Result<Close> {
    loop {
        poll_fn(|cx| outbox.poll_mail(cx)).await;
        if let Framing::JsonArray = framing {
            // One commit's events come by way of several actors, and can then share a write.
            yield_now().await;
        }
        let frames = match outbox.take() {
            Ok(frames) => frames,
            Err(close) => return Ok(close),
        };
        let mut writer = writer.lock().await;
        match framing {
            Framing::Binary => write_each(frames, &mut writer).await?,
            Framing::JsonArray => {
                let array = [b"[", &frames.join(&b","[..])[..], b"]"].concat();
                let mut message = BytesMut::new();
                Parser::write_message(&mut message, array, OpCode::Text, true, false);
                writer.write_all(&message).await?;
            }
        }
    }
}

/// Small messages are joined into one write. A large one is written from the bytes that all of its
/// readers share.
async fn write_each(frames: Vec<Bytes>, writer: &mut OwnedWriteHalf) -> io::Result<()> {
    let mut joined = BytesMut::with_capacity(256);
    for frame in frames {
        if frame.len() <= usize::from(u16::MAX) {
            Parser::write_message(&mut joined, frame, OpCode::Binary, true, false);
            if joined.len() >= LARGEST_JOIN {
                writer.write_all_buf(&mut joined).await?;
            }
        } else {
            joined.put_slice(&LARGE_BINARY);
            joined.put_u64(frame.len() as u64);
            writer.write_all_buf(&mut joined.split().chain(frame)).await?;
        }
    }
    writer.write_all(&joined).await
}

/// Ends our side, and reads on until the peer ends theirs. Closing with bytes unread would reset
/// the connection, and the peer might never see why it was closed.
pub async fn finish(writer: &Writer) -> io::Result<()> {
    let mut writer = writer.lock().await;
    writer.shutdown().await?;
    let (stream, mut discarded) = (writer.as_ref(), vec![0; LARGEST_READ]);
    loop {
        stream.readable().await?;
        match stream.try_read(&mut discarded) {
            Ok(0) => return Ok(()),
            Err(error) if error.kind() != io::ErrorKind::WouldBlock => return Err(error),
            _ => tokio::task::coop::consume_budget().await,
        }
    }
}
