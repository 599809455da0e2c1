//! The turn loop: prompt, streamed reply, tool calls, results, and again.
//!
//! One task per thread runs its turns, holding the thread actor's permit. Each step is decided
//! from stored state and ends in a commit, and at a gate the task simply ends. So the answer to a
//! gate, a retry and the sweep after a crash all do the same thing: [wake](App::wake) the thread.

mod plan;
mod reply;

use std::time::Duration;

use actors::thread::Permit;
use domain::{
    Refusal, Result,
    id::{ThreadId, TurnId},
    run::{Command, Executor, Run},
    turn::TurnState,
};
use plan::{Plan, Position};
use schema::{children, turns};
use tokio::sync::oneshot;

use crate::{App, mcp, tools};

const STORAGE_RETRY: Duration = Duration::from_secs(1);

/// The task behind [`App::wake`]. What it returns is closed once a queued turn has begun.
pub fn spawn(app: App, thread: ThreadId) -> oneshot::Receiver<()> {
    let (begun, has_begun) = oneshot::channel();
    actix::spawn(async move {
        let mut begun = Some(begun);
        let driver = loop {
            match Driver::claim(&app, thread).await {
                Ok(Some(driver)) => break driver,
                Err(Refusal::Unavailable) => begun = None,
                _ => return,
            }
            tokio::time::sleep(STORAGE_RETRY).await;
        };
        driver.run(begun).await;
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

enum Then {
    Continue,
    Rest,
}

impl Driver {
    async fn claim(app: &App, thread: ThreadId) -> Result<Option<Self>> {
        let permit = app.actors.threads.open(thread).await?.claim().await?;
        Ok(permit.map(|permit| Self { app: app.clone(), thread, permit, announced: None }))
    }

    async fn run(mut self, mut begun: Option<oneshot::Sender<()>>) {
        loop {
            match self.step(begun.take()).await {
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

    async fn step(&mut self, begun: Option<oneshot::Sender<()>>) -> Result<Then> {
        let Some(at) = Position::read(&self.app, self.thread).await? else { return Ok(Then::Rest) };
        if at.run.executor == Executor::External {
            drop(begun);
            return mcp::clients::resume(&self.app, self.thread).await.map(|()| Then::Rest);
        }
        if let Some(tool) = &at.unanswered {
            return self.lose(&at.run, tool).await;
        }
        match self.advance(&at, begun).await {
            Err(refusal) if !matches!(refusal, Refusal::Unavailable | Refusal::TurnEnded) => {
                self.end(&at, Some(refusal)).await
            }
            other => other,
        }
    }

    async fn advance(&mut self, at: &Position, begun: Option<oneshot::Sender<()>>) -> Result<Then> {
        let app = self.app.clone();
        let begin = async {
            let _begun = begun;
            if at.turn.state != TurnState::Running {
                self.announced = None;
            }
            if at.turn.state == TurnState::Queued { self.announce(at).await } else { Ok(()) }
        };
        // Planning only reads, so it need not wait for the commit.
        let (began, plan) = tokio::join!(begin, Plan::make(&app, at));
        match began.and(plan)? {
            Plan::Finish => self.end(at, None).await,
            Plan::RunTools(acting, calls) => {
                let stopped = || self.permit.interrupted(at.turn.id);
                Ok(match tools::run_all(&acting, calls, stopped).await? {
                    tools::Step::Waiting => Then::Rest,
                    tools::Step::Finished => Then::Continue,
                })
            }
            Plan::CallModel(acting, material) => {
                self.reply(at, &acting, *material).await.map(|()| Then::Continue)
            }
        }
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
