//! The turn loop: prompt, streamed reply, tool calls, results, and again.
//!
//! One task per thread runs its turns, holding the thread actor's permit. Each step is decided
//! from stored state and ends in a commit, and at a gate the task simply ends. So the answer to a
//! gate, a retry and the sweep after a crash all do the same thing: [wake](App::wake) the thread.

mod reply;

use std::time::Duration;

use actors::thread::Permit;
use domain::{
    Refusal, Result,
    id::{ThreadId, TurnId},
    prompt::compaction,
    run::{Command, Executor, Run},
    step::{self, Next},
    thread::Thread,
    turn::TurnState,
};
use schema::{
    calls, children, messages, runs, threads,
    turns::{self, Current},
    users,
};
use tokio::sync::oneshot;

use crate::{App, agents, mcp, models, tools};

const STORAGE_RETRY: Duration = Duration::from_secs(1);

/// The task behind [`App::wake`]. What it returns is closed once a queued turn has begun.
pub fn spawn(app: App, thread: ThreadId) -> oneshot::Receiver<()> {
    let (begun, has_begun) = oneshot::channel();
    actix::spawn(async move {
        let mut begun = Some(begun);
        let mut driver = loop {
            match Driver::claim(&app, thread).await {
                Ok(Some(driver)) => break driver,
                Err(Refusal::Unavailable) => begun = None,
                _ => return,
            }
            tokio::time::sleep(STORAGE_RETRY).await;
        };
        // If this fails, the loop below meets the same failure and deals with it.
        let _ = driver.begin_if_queued().await;
        drop(begun);
        driver.run().await;
    });
    has_begun
}

struct Driver {
    app: App,
    thread: ThreadId,
    permit: Permit,
    /// The turn whose start tabs have been told of, by this task, since it last waited.
    announced: Option<TurnId>,
}

/// What a step starts from.
struct Position {
    turn: Current,
    thread: Thread,
    run: Run,
    /// The run's token began this turn, or the one that it works for.
    confined: bool,
    /// An outside tool that was called, by a process that stopped before it had the result.
    unanswered: Option<String>,
}

enum Then {
    Continue,
    Rest,
}

impl Driver {
    async fn claim(app: &App, thread: ThreadId) -> Result<Option<Self>> {
        let permit = app.actors.threads.open(thread).await?.claim().await?;
        Ok(permit.map(|permit| Self { app: app.clone(), thread, permit, announced: None }))
    }

    async fn run(mut self) {
        loop {
            match self.step().await {
                // A Stop overtook the step, and its commit was refused.
                Ok(Then::Continue) | Err(Refusal::TurnEnded) => {}
                Err(Refusal::Unavailable) => {
                    self.announced = None;
                    tokio::time::sleep(STORAGE_RETRY).await;
                }
                Ok(Then::Rest) | Err(_) => match self.permit.release().await {
                    Some(permit) => self = Self { permit, announced: None, ..self },
                    None => return,
                },
            }
        }
    }

    async fn begin_if_queued(&mut self) -> Result<()> {
        match self.position().await? {
            Some(at) if at.run.executor == Executor::External => Ok(()),
            Some(at) if at.turn.state == TurnState::Queued => self.announce(&at).await,
            _ => Ok(()),
        }
    }

    async fn step(&mut self) -> Result<Then> {
        let Some(at) = self.position().await? else { return Ok(Then::Rest) };
        if at.run.executor == Executor::External {
            return mcp::clients::resume(&self.app, self.thread).await.map(|()| Then::Rest);
        }
        if let Some(tool) = &at.unanswered {
            return self.lose(&at.run, tool).await;
        }
        match self.advance(&at).await {
            Err(refusal) if !matches!(refusal, Refusal::Unavailable | Refusal::TurnEnded) => {
                self.end(&at, Some(refusal)).await
            }
            other => other,
        }
    }

    async fn advance(&mut self, at: &Position) -> Result<Then> {
        let (thread, Current { id, user, .. }) = (self.thread, at.turn);
        let read = move |db: &mut schema::Db| {
            Ok((users::caller(db, user)?, messages::unsummarised(db, thread, id)?))
        };
        let (member, history) = self.app.store.read(read).await?;
        let open_calls = match step::next(id, &history, self.app.limits.turn_steps)? {
            Next::Finish => return self.end(at, None).await,
            Next::RunTools(calls) => Some(calls),
            Next::CallModel => None,
        };

        let (caller, agent) = agents::acting(
            &self.app,
            member.acting_in(&at.run)?.about(at.thread.deal_id),
            &at.thread,
        )
        .await?;
        let wanted = agent.as_ref().and_then(|agent| agent.shown_header().model);
        let model = models::choose(&self.app, wanted.as_deref()).await?;
        let acting = tools::Acting {
            room: compaction::room_for_results(model.context_window()?).into(),
            app: self.app.clone(),
            caller: if at.confined { caller.confined_to(&at.run) } else { caller },
            agent,
            run: at.run.clone(),
            thread,
            turn: id,
            is_sole_reader: true,
        };
        let stopped = || self.permit.interrupted(id);
        match open_calls {
            Some(calls) => Ok(match tools::run_all(&acting, calls, stopped).await? {
                tools::Step::Waiting => Then::Rest,
                tools::Step::Finished => Then::Continue,
            }),
            None => self.reply(at, &acting, model, history).await.map(|()| Then::Continue),
        }
    }

    async fn position(&self) -> Result<Option<Position>> {
        let id = self.thread;
        let read = self.app.store.read(move |db| {
            let thread = threads::get(db, id)?;
            let Some((turn, run)) = turns::current(db, id)?.zip(thread.run_id) else {
                return Ok(None);
            };
            let run = runs::get(db, run)?;
            let (confined, unanswered) =
                (turns::is_confined(db, &run)?, calls::unanswered(db, id)?);
            Ok(Some(Position { turn, thread, run, confined, unanswered }))
        });
        Ok(read.await?.filter(|at| at.run.started))
    }

    /// Marks the turn as running, which also clears any half of a reply that tabs still show.
    async fn announce(&mut self, at: &Position) -> Result<()> {
        self.app.actors.runs.open(at.run.id).await?.execute(Command::BeginTurn(at.turn.id)).await?;
        self.announced = Some(at.turn.id);
        Ok(())
    }

    /// Ends the root thread's turn, and with it all others: no agent goes on as if it knew.
    async fn lose(&self, run: &Run, tool: &str) -> Result<Then> {
        let root = run.root_thread;
        let turn = self.app.store.read(move |db| turns::current(db, root)).await?;
        let why = Refusal::OutcomeUnknown(tool.into()).into();
        let command = Command::EndTurn(turn.ok_or(Refusal::RunEnded)?.id, Some(why));
        self.app.actors.runs.open(run.id).await?.execute(command).await?;
        Ok(Then::Continue)
    }

    async fn end(&self, at: &Position, failure: Option<Refusal>) -> Result<Then> {
        let thread = self.thread;
        let parent = self.app.store.read(move |db| children::parent(db, thread)).await?;
        let end = if parent.is_some() { Command::EndChildTurn } else { Command::EndTurn };
        let command = end(at.turn.id, failure.map(Into::into));
        self.app.actors.runs.open(at.run.id).await?.execute(command).await?;
        if let Some(parent) = parent {
            self.app.wake(parent).await;
        }
        Ok(Then::Continue)
    }
}
