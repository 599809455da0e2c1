//! All that a step reads before it acts.

use domain::{
    Result,
    id::ThreadId,
    prompt::compaction::{self, Summary},
    run::Run,
    step::{self, Next},
    thread::{Message, Thread},
    turn::ToolCall,
};
use schema::{
    calls, messages, runs, summaries, threads,
    turns::{self, Current},
    users,
};

use crate::{App, agents, caps, connection::Connection, models, prompts::Briefing, tools::Acting};

/// What a step starts from.
pub(super) struct Position {
    pub turn: Current,
    thread: Thread,
    pub run: Run,
    /// The run's token began this turn, or the one that it works for.
    confined: bool,
    /// An outside tool that was called, by a process that stopped before it had the result.
    pub unanswered: Option<String>,
}

impl Position {
    /// `None` if the thread has no turn to run.
    pub async fn read(app: &App, id: ThreadId) -> Result<Option<Self>> {
        let read = app.store.read(move |db| {
            let thread = threads::get(db, id)?;
            let Some((turn, run)) = turns::current(db, id)?.zip(thread.run_id) else {
                return Ok(None);
            };
            let run = runs::get(db, run)?;
            let (confined, unanswered) =
                (turns::is_confined(db, &run)?, calls::unanswered(db, id)?);
            Ok(Some(Self { turn, thread, run, confined, unanswered }))
        });
        Ok(read.await?.filter(|at| at.run.started))
    }
}

pub(super) enum Plan {
    Finish,
    RunTools(Acting, Vec<ToolCall>),
    CallModel(Acting, Box<Material>),
}

/// What a request to the model is made of.
pub(super) struct Material {
    pub model: Connection,
    pub briefing: Briefing,
    pub summary: Option<Summary>,
    /// What comes after the summary.
    pub history: Vec<Message>,
}

impl Plan {
    pub async fn make(app: &App, at: &Position) -> Result<Self> {
        let Current { id, user, .. } = at.turn;
        let read =
            app.store.read(move |db| Ok((users::caller(db, user)?, messages::of_turn(db, id)?)));
        let (member, own) = read.await?;
        let open_calls = match step::next(&own, app.limits.turn_steps)? {
            Next::Finish => return Ok(Self::Finish),
            Next::RunTools(calls) => Some(calls),
            Next::CallModel => None,
        };

        let member = member.acting_in(&at.run)?.about(at.thread.deal_id);
        let (caller, agent) = agents::acting(app, member, &at.thread).await?;
        let wanted = agent.as_ref().and_then(|agent| agent.shown_header().model);
        let model = models::choose(app, wanted.as_deref()).await?;
        let acting = Acting {
            room: compaction::room_for_results(model.context_window()?).into(),
            app: app.clone(),
            caller: if at.confined { caller.confined_to(&at.run) } else { caller },
            agent,
            run: at.run.clone(),
            thread: at.thread.id,
            turn: id,
            is_sole_reader: true,
        };
        if let Some(calls) = open_calls {
            return Ok(Self::RunTools(acting, calls));
        }
        let material = Material::gather(at, &acting, model).await?;
        Ok(Self::CallModel(acting, material.into()))
    }
}

impl Material {
    async fn gather(at: &Position, acting: &Acting, model: Connection) -> Result<Self> {
        let (Acting { app, caller, agent, .. }, thread, turn) = (acting, at.thread.id, at.turn.id);
        if let Some(agent) = agent {
            let is_child = at.run.root_thread != thread;
            if is_child { agent.header_to_run() } else { agent.header_for(&at.run) }?;
        }
        if at.run.unattended {
            let (limits, run, now) = (app.limits, at.run.id, app.store.clock.now());
            app.store.read(move |db| caps::check_tokens(db, &limits, run, now)).await?;
        }
        let said = app.store.read(move |db| {
            Ok((summaries::find(db, thread)?, messages::unsummarised(db, thread, turn)?))
        });
        let (said, briefing) =
            tokio::join!(said, Briefing::new(app, caller, agent.as_deref(), &at.thread));
        let (summary, mut history) = said?;
        history.drain(..summary.as_ref().map_or(0, |summary| summary.covers(&history)));
        Ok(Self { model, briefing, summary, history })
    }
}
