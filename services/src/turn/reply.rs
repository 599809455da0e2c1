//! One model call of a turn: its request, its stream, and the message that it leaves.

use std::{collections::HashSet, time::Duration};

use domain::{
    Refusal, Result,
    access::Permission,
    id::{CallId, MessageId},
    prompt,
    thread::{Message, Speaker, Usage},
    turn::{CallState, ToolCall, TurnState},
};
use outbound::model::{self, Call, Reply, Request};
use schema::{messages, turns};

use super::{Driver, Position};
use crate::{
    documents, models,
    tools::{self, Acting},
};

const ATTEMPTS: u32 = 4;
const FIRST_BACKOFF: Duration = Duration::from_millis(500);
const LONGEST_BACKOFF: Duration = Duration::from_secs(60);

impl Driver {
    pub(super) async fn reply(
        &mut self,
        at: &Position,
        acting: &Acting,
        history: Vec<Message>,
    ) -> Result<()> {
        let (app, turn) = (&acting.app, acting.turn);
        let header = acting.agent.as_ref().map(|agent| agent.header_for_chat()).transpose()?;
        let connection = models::choose(app, header.and_then(|it| it.model.as_deref())).await?;
        let endpoint = connection.endpoint.checked()?;
        let open = match at.thread.document_id {
            Some(id) => documents::entry(app, &acting.caller, id, Permission::Read).await.ok(),
            None => None,
        };
        let request = Request {
            model: connection.name,
            system: prompt::system(&acting.caller, acting.agent.as_deref(), open.as_ref()),
            messages: transcript(history),
            tools: tools::definitions(),
        };

        let mut attempt = 1;
        loop {
            if attempt > 1 || at.turn.state != TurnState::Running || self.announced != Some(turn) {
                self.announce(at).await?;
            }
            let mut said = String::new();
            let streamed = app.model_client.reply(&endpoint, &request, |text| {
                said.push_str(text);
                self.permit.say(turn, text);
            });
            let streamed = tokio::select! {
                biased;
                () = self.permit.interrupted(turn) => None,
                streamed = streamed => Some(streamed),
            };
            let pause = match streamed {
                Some(Ok(reply)) if reply.text.trim().is_empty() && reply.calls.is_empty() => {
                    return Err(Refusal::ModelFailed("The model's reply was empty.".into()));
                }
                Some(Ok(reply)) => return record(acting, reply).await,
                Some(Err(error)) if error.is_transient() && attempt < ATTEMPTS => {
                    error.retry_after().unwrap_or(FIRST_BACKOFF * 2_u32.pow(attempt - 1))
                }
                Some(Err(error)) => return Err(models::failed(error)),
                // What was said before a Stop stays in the chat.
                None if said.trim().is_empty() => return Ok(()),
                None => {
                    return record(
                        acting,
                        Reply { text: said, calls: Vec::new(), usage: Default::default() },
                    )
                    .await;
                }
            };
            let _ = tokio::time::timeout(pause.min(LONGEST_BACKOFF), self.permit.interrupted(turn))
                .await;
            attempt += 1;
        }
    }
}

async fn record(acting: &Acting, Reply { text, calls, usage }: Reply) -> Result<()> {
    let usage = Some(Usage {
        input_tokens: usage.input_tokens.into(),
        output_tokens: usage.output_tokens.into(),
    });
    let (id, thread, turn_id) = (MessageId::generate(), acting.thread, acting.turn);
    let pending = |call: Call| ToolCall {
        id: CallId::generate(),
        message_id: id,
        model_call_id: call.id,
        name: call.name,
        arguments: call.arguments,
        state: CallState::Pending,
        result: None,
        gate_id: None,
        document_id: None,
        revision_id: None,
    };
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

/// The thread as a provider wants it: each call followed by its result, under an id of its own.
fn transcript(history: Vec<Message>) -> Vec<model::Message> {
    let (mut transcript, mut used) = (Vec::new(), HashSet::new());
    for Message { role, text, tools, .. } in history {
        if role == Speaker::User {
            transcript.push(model::Message::User(text));
            continue;
        }
        let pair = |call: ToolCall| {
            // Some servers number each reply's calls from zero again.
            let unique = used.insert(call.model_call_id.clone());
            let id = if unique { call.model_call_id } else { call.id.to_string() };
            let (text, failed) = (call.result.unwrap_or_default(), call.state != CallState::Done);
            let result = model::Message::ToolResult { call_id: id.clone(), text, failed };
            (Call { id, name: call.name, arguments: call.arguments }, result)
        };
        let (calls, results): (_, Vec<_>) = tools.into_iter().map(pair).unzip();
        transcript.push(model::Message::Assistant { text, calls });
        transcript.extend(results);
    }
    transcript
}
