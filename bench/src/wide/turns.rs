//! Turns: how soon one reaches the model and its tabs, and what a thousand at once cost.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use futures_util::future::try_join_all;
use serde_json::json;

use super::model::{MARK, Model, Reply};
use super::ms_since;
use super::seeding::{MEMBERS, token_of};
use crate::api::{Api, field};
use crate::client::in_time;
use crate::server::Server;
use crate::tab::Tab;

const TURNS: usize = 100;
const TOKENS_IN_A_TURN: usize = 10;

const STREAMS: usize = 1000;
const TOKENS_IN_A_STREAM: u32 = 250;
const MS_BETWEEN_TOKENS: u32 = 20;

/// A thread that is open in two tabs.
pub struct Chat {
    thread: String,
    token: String,
    tabs: [Tab; 2],
}

impl Chat {
    pub async fn open(server: &Server, token: &str, thread: String) -> Result<Self> {
        let mut tabs = [Tab::open(server, token).await?, Tab::open(server, token).await?];
        for tab in &mut tabs {
            tab.subscribe(&format!("thread:{thread}")).await?;
        }
        Ok(Self { thread, token: token.into(), tabs })
    }

    pub async fn begin(server: &Server, api: &Api, beside: Option<String>) -> Result<Self> {
        let thread = field(&api.post("/threads", &json!({ "documentId": beside }))?, "id")?;
        Self::open(server, &api.token, thread).await
    }

    /// With the milliseconds from sending the message until the model has read its request.
    async fn ask(&self, api: &Api, model: &Model) -> Result<(Reply, f64)> {
        let api = api.with_token(self.token.clone());
        let path = format!("/threads/{}/messages", self.thread);
        // On another thread, since the model may be asked before the message is answered.
        let posted = tokio::task::spawn_blocking(move || {
            let start = Instant::now();
            api.post(&path, &json!({ "text": "What is next?" })).map(|_| start)
        });
        let asked = in_time(async { Ok((model.asked().await?, Instant::now())) });
        let (start, (reply, at)) = tokio::try_join!(async { posted.await? }, asked)?;
        Ok((reply, (at - start).as_secs_f64() * 1000.0))
    }

    async fn both_receive(&mut self, event: &str) -> Result<()> {
        in_time(try_join_all(self.tabs.iter_mut().map(|tab| tab.receives([event])))).await.map(drop)
    }

    /// Milliseconds for each message to reach the model, and for each token to reach both tabs.
    pub async fn converse(mut self, api: &Api, model: &Model) -> Result<(Vec<f64>, Vec<f64>)> {
        let (mut requests, mut tokens) = (Vec::new(), Vec::new());
        for _ in 0..TURNS {
            let (mut reply, took) = self.ask(api, model).await?;
            requests.push(took);
            for _ in 0..TOKENS_IN_A_TURN {
                let start = Instant::now();
                reply.say_token().await?;
                self.both_receive("turn.delta").await?;
                tokens.push(ms_since(start));
            }
            reply.finish().await?;
            self.both_receive("turn.ended").await?;
        }
        Ok((requests, tokens))
    }
}

/// The server's CPU time over the time that the tokens should take, and how many milliseconds
/// after it was due each one reached each tab.
pub async fn stream_many(server: &Server, model: &Model) -> Result<(f64, Vec<f64>)> {
    let (mut replies, mut chats) = (Vec::new(), Vec::new());
    for number in 0..STREAMS {
        let api = server.api()?.with_token(token_of(1 + number % (MEMBERS - 1)));
        let chat = Chat::begin(server, &api, None).await?;
        replies.push(chat.ask(&api, model).await?.0);
        chats.push(chat);
    }

    // The streams take turns, so that the same number are due in every millisecond.
    let start = Instant::now() + Duration::from_millis(500);
    let due = move |tick: u32| start + Duration::from_millis(tick.into());
    let in_a_tick = STREAMS / MS_BETWEEN_TOKENS as usize;
    let mut readers = Vec::new();
    for (number, chat) in chats.into_iter().enumerate() {
        let phase = (number / in_a_tick) as u32;
        let due = move |token: u32| due(phase + token * MS_BETWEEN_TOKENS);
        readers.extend(chat.tabs.map(|tab| tokio::spawn(read_stream(tab, due))));
    }
    tokio::time::sleep_until(start.into()).await;
    let (ticks, before) = (TOKENS_IN_A_STREAM * MS_BETWEEN_TOKENS, server.cpu_seconds()?);
    for tick in 0..ticks {
        tokio::time::sleep_until(due(tick).into()).await;
        let first = (tick % MS_BETWEEN_TOKENS) as usize * in_a_tick;
        for reply in &mut replies[first..first + in_a_tick] {
            reply.say_token().await?;
        }
    }
    let read = in_time(async { Ok(try_join_all(readers).await?) }).await?;
    let cores = (server.cpu_seconds()? - before) / (f64::from(ticks) / 1000.0);
    let read = read.into_iter().collect::<Result<Vec<_>>>()?;
    Ok((cores, read.into_iter().flat_map(|(_, delays)| delays).collect()))
}

/// Gives the tab back, so that no socket closes while others are being measured.
async fn read_stream(mut tab: Tab, due: impl Fn(u32) -> Instant) -> Result<(Tab, Vec<f64>)> {
    let (mut delays, mut next) = (Vec::new(), 0);
    while next < TOKENS_IN_A_STREAM {
        for _ in tab.receives(["turn.delta"]).await?.matches(MARK) {
            delays.push(ms_since(due(next)));
            next += 1;
        }
    }
    ensure!(next == TOKENS_IN_A_STREAM, "a tab was sent a token twice");
    Ok((tab, delays))
}
