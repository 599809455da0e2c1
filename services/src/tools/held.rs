//! The gate before a write that is not to a document, but that would reach a wider audience than
//! the run's own.

use domain::{
    Refusal, Result,
    gate::{Ask, GateState, HeldChange},
    path::Scope,
    turn::ToolCall,
};
use schema::gates;

use super::{Acting, review};

/// Whether the write may go ahead. If not, its call now waits at a gate that shows `change`, whose
/// folder is what an approval "for always" is kept under.
pub async fn is_cleared(
    acting: &Acting,
    call: &ToolCall,
    scope: Scope,
    prompt: String,
    change: HeldChange,
) -> Result<bool> {
    passes(acting, call, !acting.caller.widens_audience(scope), prompt, change).await
}

pub async fn is_waiting(acting: &Acting, call: &ToolCall) -> Result<bool> {
    let (run, Some(gate)) = (acting.run.id, call.gate_id) else { return Ok(false) };
    Ok(!acting.app.store.read(move |db| gates::get(db, run, gate)).await?.state.is_closed())
}

/// The same for any effect, which needs no approval if it `is_free`.
pub async fn passes(
    acting: &Acting,
    call: &ToolCall,
    is_free: bool,
    prompt: String,
    change: HeldChange,
) -> Result<bool> {
    let Some(gate) = call.gate_id else {
        let is_cleared = is_free || review::is_approved(acting, change.path.clone(), false).await?;
        if !is_cleared {
            acting.open_gate(vec![call.id], Ask::approval(prompt, vec![change])).await?;
        }
        return Ok(is_cleared);
    };
    let run = acting.run.id;
    let gate = acting.app.store.read(move |db| gates::get(db, run, gate)).await?;
    match gate.state {
        GateState::Pending => Ok(false),
        GateState::Approved if gate.ask.changes.iter().any(|it| it.path == change.path) => Ok(true),
        GateState::Approved => Err(Refusal::GateStale),
        _ => Err(Refusal::invalid(format!("Nothing was added or changed. {}", gate.outcome()))),
    }
}
