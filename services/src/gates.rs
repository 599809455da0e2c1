//! Reading and answering gates.

use domain::{
    Refusal, Result,
    access::{Caller, Permission},
    gate::{Answer, Gate, GateState, Verdict},
    id::GateId,
    limits::within,
    page::{Page, Paging},
    run::Command,
};
use jiff::SignedDuration;
use schema::gates;

use crate::{
    App,
    runs::{self, RunRef},
    turn,
};

/// In seconds. Proxies cut a request that is silent for much longer.
const LONGEST_WAIT: u64 = 60;

pub async fn list(app: &App, caller: &Caller, at: RunRef, paging: Paging) -> Result<Page<Gate>> {
    runs::get(app, caller, at, Permission::Read).await?;
    let all = app.store.read(move |db| gates::of_run(db, at.run_id)).await?;
    paging.slice(all, |gate| gate.id.to_string())
}

/// The gate as soon as it is not pending, or as it is after `wait` seconds.
pub async fn get(app: &App, caller: &Caller, at: RunRef, id: GateId, wait: u64) -> Result<Gate> {
    let mut access = app.watchers.subscribe(caller.id());
    let run = runs::get(app, caller, at, Permission::Read).await?;
    let read = || app.store.read(move |db| gates::get(db, at.run_id, id));
    let gate = read().await?;
    if wait == 0 || gate.state != GateState::Pending {
        return Ok(gate);
    }
    let wait = SignedDuration::from_secs(wait.min(LONGEST_WAIT).cast_signed());
    let end = app.store.clock.now() + wait;
    if caller.report(&run).is_ok() {
        runs::external::renew(app, run.id, wait).await?;
    }
    let actor = app.actors.runs.open(run.id).await?;
    tokio::select! {
        biased;
        // The caller may no longer be allowed the answer. They will find out by asking again.
        _ = access.changed() => Ok(gate),
        () = actor.closed(id) => read().await,
        () = app.store.clock.until(Some(end)) => Ok(gate),
    }
}

/// Closes the gate, and starts its turn again from stored state.
pub async fn decide(
    app: &App,
    caller: &Caller,
    at: RunRef,
    id: GateId,
    verdict: Verdict,
    answer: Answer,
) -> Result<Gate> {
    caller.in_person()?;
    runs::get(app, caller, at, Permission::Write).await?;
    within("The answer", answer.text.as_ref().map_or(0, String::len), app.limits.chat_message)?;
    let thread = app.store.read(move |db| gates::get(db, at.run_id, id)).await?.thread_id;
    let command = Command::Answer { gate: id, verdict, answer, by: caller.me.name.clone() };
    let mut step = app.actors.runs.open(at.run_id).await?.execute(command).await?;
    turn::wake(app, thread).await;
    step.closed.pop().ok_or(Refusal::GateStale)
}
