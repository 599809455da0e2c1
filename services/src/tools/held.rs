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
    let Some(gate) = call.gate_id else {
        let is_cleared = !acting.caller.widens_audience(scope)
            || review::is_approved(acting, change.path.clone(), false).await?;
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
