//! A run actor owns the state, the gates, the deadlines and the turns' states of one live run.
//!
//! It takes one command at a time, so of many racing answers exactly one wins, and a gate commits
//! together with the state that it causes and the bells that it rings. It stops when unused, also
//! while its run waits at a gate.

use actix::{Actor, Addr, AtomicResponse, Context, Handler, Message};
use domain::{
    Result,
    gate::{Ask, GateState},
    id::{GateId, RunId},
    once::Once,
    run::{Command, Progress, Run, Step, TurnChange},
    turn::Failure,
};
use schema::{
    Db, Store, Tx, calls, deadlines, gates, notifications, receipts, records, runs, tasks,
    troubles, turns,
};
use tokio::sync::watch;

use crate::runtime::{Env, Handle, Resident, then_apply};

pub struct RunActor {
    store: Store,
    progress: watch::Sender<Progress>,
}

impl Actor for RunActor {
    type Context = Context<Self>;
}

impl Resident for RunActor {
    type Id = RunId;

    async fn load(id: RunId, Env { store, .. }: Env, _: Addr<Self>) -> Result<Self> {
        let progress = store.read(move |db| read(db, id)).await?;
        Ok(Self { progress: watch::Sender::new(progress), store })
    }
}

fn read(db: &mut Db, id: RunId) -> schema::Result<Progress> {
    let mut pending = gates::of_run(db, id)?;
    pending.retain(|gate| gate.state == GateState::Pending);
    Ok(Progress { run: runs::get(db, id)?, pending, lease_ends_at: deadlines::lease_end(db, id)? })
}

#[derive(Message)]
#[rtype("Result<Step>")]
struct Execute(Command);

#[derive(Message)]
#[rtype("Result<GateId>")]
struct OpenOnce(Ask, Once);

#[derive(Message)]
#[rtype("Result<watch::Receiver<Progress>>")]
struct Follow;

impl Handle<RunActor> {
    pub async fn execute(&self, command: Command) -> Result<Step> {
        self.ask(Execute(command)).await
    }

    /// Opens a gate for an external run's program, unless this request has opened one before.
    pub async fn open_gate(&self, ask: Ask, once: Once) -> Result<GateId> {
        self.ask(OpenOnce(ask, once)).await
    }

    /// Resolves once the gate is not pending.
    pub async fn closed(&self, gate: GateId) {
        if let Ok(mut progress) = self.ask(Follow).await {
            let _ = progress.wait_for(|now| now.pending.iter().all(|it| it.id != gate)).await;
        }
    }
}

impl Handler<Execute> for RunActor {
    type Result = AtomicResponse<Self, Result<Step>>;

    fn handle(&mut self, Execute(command): Execute, _: &mut Context<Self>) -> Self::Result {
        let before = self.progress.borrow().clone();
        let committed = self.store.write(move |tx| commit(tx, &before, command));
        then_apply(committed, |actor: &mut Self, step: Step| {
            actor.progress.send_replace(step.after.clone());
            step
        })
    }
}

impl Handler<OpenOnce> for RunActor {
    type Result = AtomicResponse<Self, Result<GateId>>;

    fn handle(&mut self, OpenOnce(ask, once): OpenOnce, _: &mut Context<Self>) -> Self::Result {
        let mut progress = self.progress.borrow().clone();
        let committed = self.store.write(move |tx| {
            let gate = receipts::once(tx, &once, |tx| {
                let id = GateId::generate();
                progress = commit(tx, &progress, Command::Ask(id, ask))?.after;
                Ok(id)
            })?;
            Ok((gate, progress))
        });
        then_apply(committed, |actor: &mut Self, (gate, progress)| {
            actor.progress.send_replace(progress);
            gate
        })
    }
}

impl Handler<Follow> for RunActor {
    type Result = Result<watch::Receiver<Progress>>;

    fn handle(&mut self, _: Follow, _: &mut Context<Self>) -> Self::Result {
        Ok(self.progress.subscribe())
    }
}

/// Starts a run in the transaction that creates it, when no actor can have loaded it yet.
pub fn start_new(tx: &mut Tx, run: Run) -> schema::Result<Run> {
    Ok(commit(tx, &Progress::new(run), Command::Start)?.after.run)
}

/// Gives a run up after a restore, before any actor has been loaded.
pub fn abandon(tx: &mut Tx, run: RunId, why: Failure) -> schema::Result<()> {
    let before = read(tx, run)?;
    commit(tx, &before, Command::Abandon(why)).map(drop)
}

fn commit(tx: &mut Tx, before: &Progress, command: Command) -> schema::Result<Step> {
    let step = before.decide(command, tx.now)?;
    let run = &step.after.run;
    for gate in step.closed.iter().chain(step.opened.iter().map(|(gate, _)| gate)) {
        gates::save(tx, run, gate)?;
        notifications::ring(tx, run, gate)?;
    }
    if let Some((gate, held)) = &step.opened {
        held.iter().try_for_each(|call| calls::hold(tx, *call, gate.id))?;
    }
    match &step.turns {
        TurnChange::None => {}
        TurnChange::One(turn) => turns::advance(tx, turn.clone())?,
        TurnChange::StopAll => turns::stop_run(tx, run, None)?,
    }
    if run.failure.is_some() {
        turns::stop_run(tx, run, Some(run.root_thread))?;
    }
    if *run != before.run {
        runs::save(tx, run)?;
    }
    if let Some(record) = &run.pull_request
        && run.pull_request != before.run.pull_request
    {
        records::keep_reported(tx, run, record)?;
    }
    if run.title != before.run.title {
        notifications::retitle(tx, run, &step.after.pending)?;
    }
    if run.unattended && (run.state, &run.failure) != (before.run.state, &before.run.failure) {
        troubles::follow(tx, run)?;
        tasks::follow(tx, run)?;
        schema::firings::follow(tx, run)?;
    }
    deadlines::set(tx, &step.after)?;
    Ok(step)
}
