//! A run actor owns the state, the gates, the deadlines and the turns' states of one live run.
//!
//! It takes one command at a time, so of many racing answers exactly one wins, and a gate commits
//! together with the state that it causes and the bells that it rings. It stops when unused, also
//! while its run waits at a gate.
//!
//! Among several nodes, each command starts from storage, where commits take turns.

use actix::{Actor, Addr, AsyncContext, AtomicResponse, Context, Handler, Message};
use domain::{
    Result,
    event::{Event, Topic},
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

use crate::runtime::{Bus, Env, Handle, Listening, Published, Resident, then_apply};

pub struct RunActor {
    store: Store,
    bus: Bus,
    progress: watch::Sender<Progress>,
    /// Tells of gates that other nodes close, once someone is waiting for one.
    listening: Option<Listening>,
}

impl Actor for RunActor {
    type Context = Context<Self>;
}

impl Resident for RunActor {
    type Id = RunId;

    async fn load(id: RunId, Env { store, bus, .. }: Env, _: Addr<Self>) -> Result<Self> {
        let progress = store.read(move |db| read(db, id)).await?;
        Ok(Self { progress: watch::Sender::new(progress), store, bus, listening: None })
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

impl RunActor {
    fn current(&self) -> impl FnOnce(&mut Db) -> schema::Result<Progress> + Send + use<> {
        let (known, is_shared) = (self.progress.borrow().clone(), self.store.is_shared());
        move |db: &mut Db| if is_shared { read(db, known.run.id) } else { Ok(known) }
    }
}

impl Handler<Execute> for RunActor {
    type Result = AtomicResponse<Self, Result<Step>>;

    fn handle(&mut self, Execute(command): Execute, _: &mut Context<Self>) -> Self::Result {
        let current = self.current();
        let committed =
            self.store.write(move |tx| current(tx).and_then(|it| commit(tx, &it, command)));
        then_apply(committed, |actor: &mut Self, step: Step| {
            actor.progress.send_replace(step.after.clone());
            step
        })
    }
}

impl Handler<OpenOnce> for RunActor {
    type Result = AtomicResponse<Self, Result<GateId>>;

    fn handle(&mut self, OpenOnce(ask, once): OpenOnce, _: &mut Context<Self>) -> Self::Result {
        let current = self.current();
        let committed = self.store.write(move |tx| {
            let mut progress = current(tx)?;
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
    type Result = AtomicResponse<Self, Result<watch::Receiver<Progress>>>;

    fn handle(&mut self, _: Follow, ctx: &mut Context<Self>) -> Self::Result {
        let (store, known) = (self.store.clone(), self.progress.borrow().clone());
        if store.is_shared() && self.listening.is_none() {
            let flow = Topic::Flow(known.run.project_id);
            self.listening = Some(self.bus.listen(flow, ctx.address().recipient()));
        }
        let current = async move {
            let id = known.run.id;
            if store.is_shared() { store.read(move |db| read(db, id)).await } else { Ok(known) }
        };
        then_apply(current, |actor: &mut Self, progress| {
            actor.progress.send_replace(progress);
            actor.progress.subscribe()
        })
    }
}

impl Handler<Published> for RunActor {
    type Result = ();

    fn handle(&mut self, Published(stored): Published, _: &mut Context<Self>) {
        if let Event::GateClosed(closed) = &stored.event {
            self.progress.send_if_modified(|now| {
                now.pending.extract_if(.., |gate| gate.id == closed.id).count() > 0
            });
        }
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
