//! Runs whose agent works elsewhere, and reports here. Every report renews the run's lease.

use domain::{
    Refusal, Result,
    access::{Caller, Permission},
    gate::{Ask, Gate, GateKind},
    id::{MessageId, RunId, TurnId},
    limits::within,
    once::Once,
    run::{Command, Run},
    thread::{Message, Receipt, Speaker},
    turn::Failure,
};
use jiff::SignedDuration;
use schema::{gates, messages, receipts, runs, turns};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{RunRef, execute, get};
use crate::{App, threads};

const LONGEST_DETAIL: usize = 4096;

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct NewGate {
    pub kind: GateKind,
    pub prompt: String,
    /// Answers to offer to a question.
    pub options: Option<Vec<String>>,
    pub expires_in_seconds: Option<u32>,
}

pub async fn heartbeat(app: &App, caller: &Caller, at: RunRef) -> Result<Run> {
    let run = own(app, caller, at).await?;
    execute(app, run.id, Command::Renew(SignedDuration::ZERO)).await
}

pub async fn fail(app: &App, caller: &Caller, at: RunRef, detail: String) -> Result<Run> {
    let run = own(app, caller, at).await?;
    within("The detail", detail.len(), LONGEST_DETAIL)?;
    if detail.trim().is_empty() {
        return Err(Refusal::invalid("Say in `detail` why the run failed."));
    }
    execute(app, run.id, Command::Fail(Failure { code: "agent_failed".into(), detail })).await
}

pub async fn open_gate(
    app: &App,
    caller: &Caller,
    at: RunRef,
    new: NewGate,
    key: &str,
) -> Result<Gate> {
    let run = own(app, caller, at).await?.id;
    let once = Once::new(caller.id(), key, &("gate", run, &new))?;
    let ask = match (new.kind, new.options.unwrap_or_default()) {
        (GateKind::Question, options) => Ask::question(new.prompt, options),
        (GateKind::Approval, none) if none.is_empty() => Ask::approval(new.prompt, Vec::new()),
        _ => return Err(Refusal::invalid("Only a question has options.")),
    };
    let ask = ask.checked()?.expiring(new.expires_in_seconds)?;
    let gate = app.actors.runs.open(run).await?.open_gate(ask, once).await?;
    app.store.read(move |db| gates::get(db, run, gate)).await
}

/// Adds a message in the agent's name.
pub(super) async fn say(
    app: &App,
    caller: &Caller,
    run: Run,
    text: String,
    key: &str,
) -> Result<Receipt> {
    caller.report(&run)?;
    threads::check_message(app, &text)?;
    let (by, once) = (caller.id(), Once::new(caller.id(), key, &("reply", run.id, &text))?);
    renew(app, run.id, SignedDuration::ZERO).await?;
    let said = app.store.write(move |tx| {
        receipts::once(tx, &once, |tx| {
            runs::get(tx, run.id)?.takes_messages()?;
            let (id, turn_id) = (MessageId::generate(), TurnId::generate());
            let message = Message {
                id,
                role: Speaker::Assistant,
                text,
                author_name: Some(run.worker().into()),
                turn_id,
                created_at: tx.now,
                tools: Vec::new(),
                usage: None,
            };
            turns::queue(tx, run.root_thread, turn_id, by)?;
            messages::add(tx, run.root_thread, message)?;
            turns::leave_to_executor(tx, &run, turn_id)?;
            Ok(Receipt { message_id: id, project_id: run.project_id, run_id: run.id })
        })
    });
    said.await
}

/// Renews the lease, counting from `longer` from now, unless the run has ended.
pub(crate) async fn renew(app: &App, run: RunId, longer: SignedDuration) -> Result<()> {
    match execute(app, run, Command::Renew(longer)).await {
        Ok(_) | Err(Refusal::RunEnded) => Ok(()),
        Err(refusal) => Err(refusal),
    }
}

pub(crate) async fn own(app: &App, caller: &Caller, at: RunRef) -> Result<Run> {
    let run = get(app, caller, at, Permission::Write).await?;
    caller.report(&run).map(|()| run)
}
