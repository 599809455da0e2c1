//! The tools that an agent gets, and the running of one reply's calls.
//!
//! A call is finished exactly once, in the transaction of its effect. A refusal is a result too:
//! the model reads it and can try again.

mod asking;
mod context;
mod deal;
mod delegating;
mod document;
mod held;
mod memory;
pub mod outside;
mod priorities;
mod review;
mod skills;
mod tasks;
mod triggers;

use std::{cell::Cell, ops::Range, sync::Arc};

use domain::{
    Refusal, Result,
    access::Caller,
    agent::Agent,
    gate::{Ask, GateState},
    history::Author,
    id::{CallId, GateId, ThreadId, TurnId},
    mcp::server_of,
    run::{Command, Executor, Run},
    turn::{Outcome, ToolCall},
};
use outbound::model::Tool;
use schema::{calls, gates};
use serde::de::DeserializeOwned;

use crate::App;

/// An agent at work for a member, in one turn.
pub struct Acting {
    pub app: App,
    /// The member's access, cut down to the run's audience and the agent's grants.
    pub caller: Caller,
    /// `None` for the coordinator.
    pub agent: Option<Arc<Agent>>,
    pub run: Run,
    pub thread: ThreadId,
    pub turn: TurnId,
    /// How many more bytes of documents the results of this reply's calls may hold.
    pub room: Cell<usize>,
    /// What the thread has read, this agent has. Clients of `/mcp` that look alike share a thread.
    pub is_sole_reader: bool,
}

pub enum Step {
    Finished,
    Waiting,
}

/// What a call turns out to be, once its arguments are read.
enum Intent {
    Answered(Outcome),
    /// It has committed its effect and its result.
    Done,
    Ask(Ask),
    Write(Box<document::Writing>),
}

pub fn definitions(caller: &Caller, agent: Option<&Agent>) -> Vec<Tool> {
    let mut tools = vec![
        document::definition(),
        asking::ask_user(),
        asking::request_approval(),
        context::definition(),
        skills::definition(),
        tasks::definition(),
        deal::definition(agent),
        delegating::definition(),
    ];
    tools.extend(agent.is_some_and(Agent::remembers).then(memory::definition));
    tools.extend(caller.own_lists().is_ok().then(priorities::definition));
    tools
}

/// Those that a client of `/mcp` gets too.
pub fn for_clients() -> Vec<Tool> {
    vec![
        document::for_clients(),
        priorities::definition(),
        asking::ask_user(),
        asking::request_approval(),
    ]
}

/// Runs what can run, in order, and opens gates for the rest. `stopped` waits for a person's Stop.
pub async fn run_all<F: Future>(
    acting: &Acting,
    open: Vec<ToolCall>,
    stopped: impl Fn() -> F,
) -> Result<Step> {
    let (mut step, mut review) = (Step::Finished, review::Review::default());
    for call in open {
        let ran = match call.gate_id {
            _ if call.name == deal::NAME => deal::run(acting, &call).await,
            _ if call.name == tasks::NAME => tasks::run(acting, &call).await,
            _ if call.name == delegating::NAME => delegating::run(acting, &call).await,
            _ if server_of(&call.name).is_some() => outside::run(acting, &call, stopped()).await,
            Some(gate) => resume(acting, &call, gate).await,
            None => start(acting, &call, &mut review).await,
        };
        match ran {
            Ok(Step::Finished) => {}
            Ok(Step::Waiting) => step = Step::Waiting,
            Err(fatal @ (Refusal::Unavailable | Refusal::TurnEnded)) => return Err(fatal),
            Err(refusal) => {
                acting.finish(call.id, Outcome::failed(refusal)).await?;
            }
        }
    }
    if let Some((calls, ask)) = review.into_ask(acting).await? {
        acting.open_gate(calls, ask).await?;
    }
    Ok(step)
}

async fn start(acting: &Acting, call: &ToolCall, review: &mut review::Review) -> Result<Step> {
    match intent(acting, call).await? {
        Intent::Answered(outcome) => acting.finish(call.id, outcome).await,
        Intent::Done => Ok(Step::Finished),
        Intent::Ask(ask) => acting.open_gate(vec![call.id], ask).await,
        Intent::Write(write) if review::is_needed(acting, &write).await? => {
            review.hold(acting, *write).await
        }
        Intent::Write(write) => write.perform(acting).await,
    }
}

async fn resume(acting: &Acting, call: &ToolCall, gate: GateId) -> Result<Step> {
    let (run, id) = (acting.run.id, call.id);
    let read =
        acting.app.store.read(move |db| Ok((gates::get(db, run, gate)?, calls::held(db, id)?)));
    let (gate, held) = read.await?;
    match gate.state {
        GateState::Pending => Ok(Step::Waiting),
        _ if gate.ask.changes.is_empty() => {
            acting.finish(call.id, Outcome::done(gate.outcome())).await
        }
        GateState::Approved => review::apply(acting, id, held.ok_or(Refusal::GateStale)?).await,
        _ => {
            acting
                .finish(
                    call.id,
                    Outcome::failed(format!("Nothing was written. {}", gate.outcome())),
                )
                .await
        }
    }
}

async fn intent(acting: &Acting, call: &ToolCall) -> Result<Intent> {
    match call.name.as_str() {
        document::NAME => document::intent(acting, call).await,
        context::NAME => context::intent(acting, call).await,
        memory::NAME => memory::intent(acting, call).await,
        priorities::NAME => priorities::intent(acting, call).await,
        skills::NAME => skills::intent(acting, call).await,
        asking::ASK_USER => asking::question(arguments(call)?).map(Intent::Ask),
        asking::REQUEST_APPROVAL => asking::approval(arguments(call)?).map(Intent::Ask),
        other => Err(Refusal::invalid(format!("There is no tool named {other}."))),
    }
}

fn arguments<T: DeserializeOwned>(call: &ToolCall) -> Result<T> {
    parse(&call.arguments)
}

pub fn parse<T: DeserializeOwned>(arguments: &serde_json::Value) -> Result<T> {
    T::deserialize(arguments)
        .map_err(|error| Refusal::invalid(format!("The arguments are wrong: {error}.")))
}

impl Acting {
    pub fn author(&self) -> Author {
        Author {
            agent_id: self.agent.as_ref().map(|agent| agent.id),
            agent_name: Some(self.agent_name()),
            run_id: Some(self.run.id),
            project_id: Some(self.run.project_id),
            ..Author::from(&self.caller.me)
        }
    }

    fn agent_name(&self) -> String {
        self.agent.as_ref().map_or(self.run.worker().into(), |agent| agent.name())
    }

    /// Whether this is a client of `/mcp`, whose prompts are not ours.
    fn is_client(&self) -> bool {
        self.run.executor == Executor::External
    }

    /// The part of `text`, from the byte `from` on, that this reply's results have room for.
    fn fitting(&self, text: &str, from: usize) -> Range<usize> {
        let from = text.floor_char_boundary(from);
        let until = text.floor_char_boundary(from + self.room.get());
        self.room.update(|room| room - (until - from));
        from..until
    }

    async fn finish(&self, call: CallId, outcome: Outcome) -> Result<Step> {
        self.app.store.write(move |tx| calls::finish(tx, call, outcome)).await?;
        Ok(Step::Finished)
    }

    async fn open_gate(&self, calls: Vec<CallId>, ask: Ask) -> Result<Step> {
        let (id, thread, turn) = (GateId::generate(), self.thread, self.turn);
        let run = self.app.actors.runs.open(self.run.id).await?;
        run.execute(Command::OpenGate { id, thread, turn, calls, ask }).await?;
        Ok(Step::Waiting)
    }
}
