//! Reading and answering gates.

use domain::{
    Refusal, Result,
    access::{Caller, Permission},
    gate::{Answer, Gate, GateState, HeldChange, Verdict},
    id::GateId,
    limits::within,
    page::{Page, Paging},
    path::DocPath,
    run::{Command, Run},
};
use jiff::SignedDuration;
use schema::{Db, documents, gates};

use crate::{
    App,
    runs::{self, RunRef},
};

/// In seconds. Proxies cut a request that is silent for much longer.
const LONGEST_WAIT: u64 = 60;

pub async fn list(app: &App, caller: &Caller, at: RunRef, paging: Paging) -> Result<Page<Gate>> {
    let run = runs::get(app, caller, at, Permission::Read).await?;
    keep_lease(app, caller, &run, None).await?;
    let all = app.store.read(move |db| gates::of_run(db, at.run_id)).await?;
    paging.slice(all, |gate| gate.id.to_string())
}

/// The gate as soon as it is not pending, or as it is after `wait` seconds.
pub async fn get(
    app: &App,
    caller: &Caller,
    at: RunRef,
    id: GateId,
    wait: Option<u64>,
) -> Result<Gate> {
    let mut access = app.watchers.subscribe(caller.id());
    let run = runs::get(app, caller, at, Permission::Read).await?;
    let read = || app.store.read(move |db| gates::get(db, at.run_id, id));
    let gate = read().await?;
    let seconds =
        |wait: u64| if gate.state == GateState::Pending { wait.min(LONGEST_WAIT) } else { 0 };
    let wait = wait.map(|wait| SignedDuration::from_secs(seconds(wait).cast_signed()));
    let end = wait.filter(SignedDuration::is_positive).map(|wait| app.store.clock.now() + wait);
    keep_lease(app, caller, &run, wait).await?;
    if end.is_none() {
        return Ok(gate);
    }
    let actor = app.actors.runs.open(run.id).await?;
    tokio::select! {
        biased;
        // The caller may no longer be allowed the answer. They will find out by asking again.
        _ = access.changed() => Ok(gate),
        () = actor.closed(id) => read().await,
        () = app.store.clock.until(end) => Ok(gate),
    }
}

/// A read with the run's token, or one that names a `wait`, is the program's and shows that it is
/// alive. Any other may be a person's, looking at the run.
async fn keep_lease(
    app: &App,
    caller: &Caller,
    run: &Run,
    wait: Option<SignedDuration>,
) -> Result<()> {
    if (caller.only_run.is_some() || wait.is_some()) && caller.report(run).is_ok() {
        runs::external::renew(app, run.id, wait.unwrap_or_default()).await?;
    }
    Ok(())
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
    let approver = matches!(verdict, Verdict::Approve).then(|| caller.clone());
    let read = app.store.read(move |db| {
        let gate = gates::get(db, at.run_id, id)?;
        if let Some(approver) = approver {
            gate.ask.changes.iter().try_for_each(|change| may_make(db, &approver, change))?;
        }
        Ok(gate.thread_id)
    });
    let thread = read.await?;
    let command = Command::Answer { gate: id, verdict, answer, by: caller.me.name.clone() };
    let mut step = app.actors.runs.open(at.run_id).await?.execute(command).await?;
    app.wake(thread).await;
    step.closed.pop().ok_or(Refusal::GateStale)
}

/// Nobody approves a change that they could not make themselves.
fn may_make(db: &mut Db, approver: &Caller, change: &HeldChange) -> schema::Result<()> {
    let allowed = match (change.document_id, DocPath::parse(&change.path, approver.id())) {
        (Some(id), _) => match documents::get(db, id) {
            Ok(entry) => approver.document(&entry, Permission::Write).is_ok(),
            // It is gone, and the write will fail by itself.
            Err(schema::Error::Refused(_)) => true,
            Err(failure) => return Err(failure),
        },
        (None, Ok(path)) => approver.place(&path).is_ok(),
        // Not a document, but a Board.
        (None, Err(_)) => true,
    };
    let refusal =
        Refusal::Forbidden("You cannot make this change yourself, so you cannot approve it.");
    Ok(allowed.then_some(()).ok_or(refusal)?)
}
