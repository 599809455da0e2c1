//! Puts together what a model is sent. A turn and the debug view both come here, so the view
//! cannot drift from the truth.

use std::collections::HashSet;

use domain::{
    Result,
    access::{Caller, Permission},
    agent::Agent,
    id::ThreadId,
    path::fold,
    prompt::{self, compaction::Summary},
    thread::{Message, Speaker, Thread, Usage},
    turn::{CallState, ToolCall},
};
use outbound::model::{self, Call, Tool};
use schema::{
    deals, documents,
    firings::{self, Fired},
    messages, playbooks, summaries, texts, turns,
};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{App, agents, connection, context, models, threads, tools};

/// All of a request but the thread's messages.
pub(crate) struct Briefing {
    pub system: String,
    pub tools: Vec<Tool>,
    context: Option<String>,
}

impl Briefing {
    pub async fn new(app: &App, reader: &Caller, agent: Option<&Agent>, thread: &Thread) -> Self {
        let portrait = match agent {
            Some(agent) => Some(agents::files::portrait(app, reader, agent).await),
            None => None,
        };
        let beside_itself = agent.is_some_and(|it| Some(it.document.id) == thread.document_id);
        let attached =
            prompt::working_context(&context::hydrate(app, reader, thread, beside_itself).await);
        let fired = firing(app, agent, thread).await.ok().flatten();
        let outside = tools::outside::definitions(app, reader).await;
        Self {
            system: prompt::system(reader, portrait.as_ref(), &app.limits),
            tools: [tools::definitions(reader, agent), outside].concat(),
            context: attached.into_iter().chain(fired).reduce(|all, more| all + "\n\n" + &more),
        }
    }

    /// Roughly what it and a summary take up.
    pub fn tokens(&self, summary: Option<&Summary>) -> usize {
        let tools = self.tools.iter().map(|it| it.description.clone() + &it.parameters.to_string());
        let others = tools.chain(summary.map(Summary::render)).chain(self.context.clone());
        prompt::tokens(&self.system) + others.map(|text| prompt::tokens(&text)).sum::<usize>()
    }

    /// The thread as a provider wants it: each call followed by its result, under an id of its own.
    /// The context goes before the last thing that a person said, so all before that can be cached.
    pub fn transcript(
        &self,
        summary: Option<&Summary>,
        recent: Vec<Message>,
    ) -> Vec<model::Message> {
        let mut transcript = Vec::from_iter(summary.map(|it| model::Message::User(it.render())));
        let (mut last_said, mut used) = (transcript.len(), HashSet::new());
        for Message { role, text, tools, .. } in recent {
            if role == Speaker::User {
                last_said = transcript.len();
                transcript.push(model::Message::User(text));
                continue;
            }
            let pair = |call: ToolCall| {
                // Some servers number each reply's calls from zero again.
                let unique = used.insert(call.model_call_id.clone());
                let id = if unique { call.model_call_id } else { call.id.to_string() };
                let (text, failed) = (
                    prompt::inert(&call.result.unwrap_or_default()),
                    call.state != CallState::Done,
                );
                let result = model::Message::ToolResult { call_id: id.clone(), text, failed };
                (Call { id, name: call.name, arguments: call.arguments }, result)
            };
            let (calls, results): (_, Vec<_>) = tools.into_iter().map(pair).unzip();
            transcript.push(model::Message::Assistant { text, calls });
            transcript.extend(results);
        }
        transcript.splice(last_said..last_said, self.context.clone().map(model::Message::User));
        transcript
    }
}

/// What fired the thread's run, if the thread is the root of a fired one.
async fn firing(app: &App, agent: Option<&Agent>, thread: &Thread) -> Result<Option<String>> {
    let Some((agent, run)) = agent.zip(thread.run_id) else { return Ok(None) };
    let (id, own) = (agent.id, agent.playbook_path()?);
    let read = app.store.read(move |db| {
        let fired = firings::of_run(db, run)?.filter(|it| it.firing.agent_id == id);
        let Some(Fired { firing, brief, .. }) = fired else { return Ok(None) };
        let own = documents::at(db, &own)?.map(|entry| entry.id);
        let other = brief.playbook.filter(|it| Some(*it) != own);
        let other = other.and_then(|playbook| texts::current(db, playbook).ok());
        let rules = other.map(|text| actors::playbook::outline(&text.markdown).standing_rules);
        let deal = brief.deal.and_then(|deal| deals::get(db, deal).ok());
        let stages = brief.playbook.map(|it| playbooks::stages(db, it)).transpose()?;
        let now_in = deal.and_then(|deal| deal.stage).map(|name| fold(&name));
        let stage = stages.iter().flatten().find(|it| Some(fold(&it.name)) == now_in);
        Ok(Some(prompt::fired(&brief, firing.fired_at, rules.as_deref(), stage)))
    });
    read.await
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct PromptView {
    /// Null if no model is connected.
    pub model: Option<String>,
    pub system: String,
    pub messages: Vec<PromptMessage>,
    pub tools: Vec<String>,
    pub estimated_tokens: usize,
    /// The model's window.
    pub context_tokens: Option<usize>,
    /// How many of the first messages a summary stands for.
    pub compacted_messages: usize,
    pub last_usage: Option<Usage>,
    pub total_usage: Usage,
}

#[derive(Serialize, ToSchema)]
pub struct PromptMessage {
    /// `user`, `assistant` or `tool`.
    pub role: &'static str,
    pub text: String,
}

impl From<model::Message> for PromptMessage {
    fn from(message: model::Message) -> Self {
        let with_call = |text, Call { name, arguments, .. }| format!("{text}\n{name}({arguments})");
        let (role, text) = match message {
            model::Message::User(text) => ("user", text),
            model::Message::Assistant { text, calls } => {
                ("assistant", calls.into_iter().fold(text, with_call))
            }
            model::Message::ToolResult { text, .. } => ("tool", text),
        };
        Self { role, text }
    }
}

/// What the model would be sent now, in a turn of the caller's.
pub async fn view(app: &App, caller: &Caller, id: ThreadId) -> Result<PromptView> {
    let opened = threads::open(app, caller, id, Permission::Write).await?;
    let (reader, agent) = agents::acting(app, opened.acting(caller)?, &opened.thread).await?;
    let briefing = Briefing::new(app, &reader, agent.as_deref(), &opened.thread).await;
    let wanted = agent.and_then(|agent| agent.shown_header().model);
    let model = models::choose(app, wanted.as_deref()).await.ok();

    let read = app.store.read(move |db| {
        let last = turns::latest_begun(db, id)?;
        let history = last.map(|turn| messages::unsummarised(db, id, turn.id)).transpose()?;
        let (summary, left_out) = (summaries::find(db, id)?, messages::count_summarised(db, id)?);
        Ok((history.unwrap_or_default(), summary, left_out, messages::usage(db, id)?))
    });
    let (mut history, summary, left_out, total_usage) = read.await?;
    let last_usage = history.iter().rev().find_map(|message| message.usage);
    let covered = summary.as_ref().map_or(0, |summary| summary.covers(&history));
    let transcript = briefing.transcript(summary.as_ref(), history.split_off(covered));
    let messages: Vec<PromptMessage> = transcript.into_iter().map(Into::into).collect();
    let said: usize = messages.iter().map(|message| prompt::tokens(&message.text)).sum();
    let briefing = Briefing { context: None, ..briefing };
    Ok(PromptView {
        context_tokens: model.as_ref().map(connection::Connection::context_window).transpose()?,
        model: model.map(|model| model.name),
        estimated_tokens: briefing.tokens(None) + said,
        system: briefing.system,
        tools: briefing.tools.into_iter().map(|tool| tool.name).collect(),
        messages,
        compacted_messages: left_out + covered,
        last_usage,
        total_usage,
    })
}
