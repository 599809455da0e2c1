//! One model call of a turn: its request, its stream, and the message that it leaves.

use std::time::Duration;

use actors::thread::pace;
use domain::{
    Refusal, Result,
    id::{MessageId, TurnId},
    prompt::compaction::{self, Summary},
    thread::{Message, Speaker, Usage},
    turn::ToolCall,
};
use outbound::model::{self, Call, Reply, Request};
use schema::{messages, summaries, turns};
use tokio::sync::mpsc;

use super::{
    Driver,
    plan::{Material, Position},
};
use crate::{connection::Connection, models, prompts::Briefing, tools::Acting};

const ATTEMPTS: u32 = 4;
const FIRST_BACKOFF: Duration = Duration::from_millis(500);
const LONGEST_BACKOFF: Duration = Duration::from_secs(60);

/// Whether tabs see a reply as it streams.
#[derive(Clone, Copy, PartialEq)]
enum Voice {
    Aloud,
    Silent,
}

impl Driver {
    pub(super) async fn reply(
        &mut self,
        at: &Position,
        acting: &Acting,
        Material { model, briefing, mut summary, mut history }: Material,
    ) -> Result<()> {
        let due =
            compaction::due(&history, briefing.tokens(summary.as_ref()), model.context_window()?);
        let recent = history.split_off(due);
        while !history.is_empty() {
            summary = Some(self.summarise(at, &model, summary, &mut history).await?);
        }

        let messages = briefing.transcript(summary.as_ref(), recent);
        let Briefing { system, tools, .. } = briefing;
        let request = Request { model: model.name.clone(), system, messages, tools };
        record(acting, self.ask(at, &model, &request, Voice::Aloud).await?).await
    }

    /// Takes as many of `older` as the model can read at once, and folds them into the summary.
    async fn summarise(
        &mut self,
        at: &Position,
        model: &Connection,
        earlier: Option<Summary>,
        older: &mut Vec<Message>,
    ) -> Result<Summary> {
        let (text, taken) = compaction::request(earlier.as_ref(), older, model.context_window()?);
        let request = Request {
            model: model.name.clone(),
            system: compaction::INSTRUCTIONS.into(),
            messages: vec![model::Message::User(text)],
            tools: Vec::new(),
        };
        let Reply { text, usage, .. } = self.ask(at, model, &request, Voice::Silent).await?;
        let usage = earlier.map(|it| it.usage).into_iter().chain([counted(usage)]).sum();
        let (summary, turn) = (Summary { until: older[taken - 1].id, text, usage }, at.turn.id);
        older.drain(..taken);
        self.app
            .store
            .write(move |tx| {
                let thread = turns::ensure_open(tx, turn)?;
                summaries::save(tx, thread, &summary).map(|()| summary)
            })
            .await
    }

    /// Calls the model, and tries again for as long as that may help.
    async fn ask(
        &mut self,
        at: &Position,
        model: &Connection,
        request: &Request,
        voice: Voice,
    ) -> Result<Reply> {
        let (endpoint, turn) = (model.endpoint.checked()?, at.turn.id);
        let mut attempt = 1;
        loop {
            if attempt > 1 || self.announced != Some(turn) {
                self.announce(at).await?;
            }
            let mut said = String::new();
            let streamed = tokio::select! {
                biased;
                () = self.permit.interrupted(turn) => None,
                streamed = self.stream(turn, &endpoint, request, voice, &mut said) => Some(streamed),
            };
            let pause = match streamed {
                Some(Ok(reply)) if reply.text.trim().is_empty() && reply.calls.is_empty() => {
                    return Err(Refusal::ModelFailed("The model's reply was empty.".into()));
                }
                Some(Ok(reply)) => return Ok(reply),
                Some(Err(error)) if error.is_transient() && attempt < ATTEMPTS => {
                    error.retry_after().unwrap_or(FIRST_BACKOFF * 2_u32.pow(attempt - 1))
                }
                Some(Err(error)) => return Err(models::failed(error)),
                // What was said before a Stop stays in the chat.
                None if said.trim().is_empty() => return Err(Refusal::TurnEnded),
                None => {
                    return Ok(Reply { text: said, calls: Vec::new(), usage: Default::default() });
                }
            };
            let _ = tokio::time::timeout(pause.min(LONGEST_BACKOFF), self.permit.interrupted(turn))
                .await;
            attempt += 1;
        }
    }

    /// One attempt. `said` keeps what was spoken aloud, for when this is dropped.
    async fn stream(
        &self,
        turn: TurnId,
        endpoint: &model::Endpoint,
        request: &Request,
        voice: Voice,
        said: &mut String,
    ) -> Result<Reply, model::Error> {
        let (metrics, (spoken, words)) = (&self.app.metrics, mpsc::unbounded_channel());
        let call = self.app.model_client.reply(endpoint, request, move |text| {
            if voice == Voice::Aloud {
                said.push_str(text);
                let _ = spoken.send(text.to_owned());
            }
        });
        let streams = || metrics.model_calls_going.get().unsigned_abs();
        pace::relay(metrics.model_call(call), words, streams, |text| self.permit.say(turn, text))
            .await
    }
}

async fn record(acting: &Acting, Reply { text, calls, usage }: Reply) -> Result<()> {
    let usage = Some(counted(usage));
    let (id, thread, turn_id) = (MessageId::generate(), acting.thread, acting.turn);
    let pending = |call: Call| ToolCall::new(id, call.id, call.name, call.arguments);
    let (tools, author_name): (Vec<_>, _) =
        (calls.into_iter().map(pending).collect(), acting.author().agent_name);
    let stored = acting.app.store.write(move |tx| {
        if !tools.is_empty() {
            turns::ensure_open(tx, turn_id)?;
        }
        let role = Speaker::Assistant;
        let message =
            Message { id, role, text, author_name, turn_id, created_at: tx.now, tools, usage };
        messages::add(tx, thread, message)
    });
    stored.await
}

fn counted(model::Usage { input_tokens, output_tokens }: model::Usage) -> Usage {
    Usage { input_tokens: input_tokens.into(), output_tokens: output_tokens.into() }
}
