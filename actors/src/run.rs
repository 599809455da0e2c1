//! A run actor owns the state, the gates and the turns' states of one live run.
//!
//! It takes one command at a time, so of many racing answers exactly one wins, and a gate commits
//! together with the state that it causes and the bells that it rings. It stops when unused, also
//! while its run waits at a gate.

use actix::{Actor, Addr, AtomicResponse, Context, Handler, Message};
use domain::{
    Result,
    gate::GateState,
    id::RunId,
    run::{Command, Progress, Step, TurnChange},
};
use schema::{Store, Tx, calls, gates, notifications, runs, turns};

use crate::runtime::{Env, Handle, Resident, then_apply};

pub struct RunActor {
    store: Store,
    progress: Progress,
}

impl Actor for RunActor {
    type Context = Context<Self>;
}

impl Resident for RunActor {
    type Id = RunId;

    async fn load(id: RunId, Env { store, .. }: Env, _: Addr<Self>) -> Result<Self> {
        let read = store.read(move |db| {
            let mut pending = gates::of_run(db, id)?;
            pending.retain(|gate| gate.state == GateState::Pending);
            Ok(Progress { run: runs::get(db, id)?, pending })
        });
        Ok(Self { progress: read.await?, store })
    }
}

#[derive(Message)]
#[rtype("Result<Step>")]
struct Execute(Command);

impl Handle<RunActor> {
    pub async fn execute(&self, command: Command) -> Result<Step> {
        self.ask(Execute(command)).await
    }
}

impl Handler<Execute> for RunActor {
    type Result = AtomicResponse<Self, Result<Step>>;

    fn handle(&mut self, Execute(command): Execute, _: &mut Context<Self>) -> Self::Result {
        let before = self.progress.clone();
        let committed = self.store.write(move |tx| {
            let step = before.decide(command, tx.now)?;
            commit(tx, &before, &step)?;
            Ok(step)
        });
        then_apply(committed, |actor: &mut Self, step: Step| {
            actor.progress = step.after.clone();
            step
        })
    }
}

fn commit(tx: &mut Tx, before: &Progress, step: &Step) -> schema::Result<()> {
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
        TurnChange::StopAll => turns::stop_all(tx, run.root_thread)?,
    }
    if *run != before.run {
        runs::save(tx, run)?;
    }
    Ok(())
}
