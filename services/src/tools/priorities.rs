//! `priorities`, for the coordinator in a private run. It changes nothing: a suggestion is only this
//! call's result, which the chat shows with a button that sends the member's own request.

use domain::{
    Refusal, Result,
    id::PriorityId,
    priority::{ChecklistItem, Priority, PriorityEdit, PriorityState},
    turn::{Outcome, ToolCall},
};
use outbound::model::Tool;
use serde::Deserialize;
use serde_json::json;

use super::{Acting, Intent, arguments};
use crate::priorities;

pub const NAME: &str = "priorities";

pub fn definition() -> Tool {
    Tool {
        name: NAME.into(),
        description: "`list` the member's Priorities, the live state of their links, and what waits \
            for the member: use it when asked what needs them. `suggest` a new Priority or a change \
            to one. Only the member can apply a suggestion."
            .into(),
        parameters: json!({
            "type": "object",
            "properties": {
                "action": { "type": "string", "enum": ["list", "suggest"] },
                "cursor": { "type": "integer", "description": "Where a long list goes on." },
                "priorityId": { "type": "string", "description": "Leave it out to suggest a new one." },
                "outcome": { "type": "string" },
                "notes": { "type": "string" },
                "state": { "type": "string", "enum": ["active", "achieved", "dropped"] },
                "checklist": {
                    "type": "array",
                    "description": "The whole checklist, with the items that stay.",
                    "items": {
                        "type": "object",
                        "properties": { "text": { "type": "string" }, "done": { "type": "boolean" } },
                        "required": ["text"],
                    },
                },
            },
            "required": ["action"],
        }),
    }
}

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "lowercase")]
enum Action {
    List { cursor: Option<usize> },
    Suggest(Suggestion),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Suggestion {
    priority_id: Option<PriorityId>,
    outcome: Option<String>,
    notes: Option<String>,
    state: Option<PriorityState>,
    checklist: Option<Vec<ChecklistItem>>,
}

pub async fn intent(acting: &Acting, call: &ToolCall) -> Result<Intent> {
    acting.caller.own_lists()?;
    let result = match arguments(call)? {
        Action::List { cursor } => list(acting, cursor.unwrap_or(0)).await?,
        Action::Suggest(suggestion) => suggest(acting, suggestion).await?,
    };
    Ok(Intent::Answered(Outcome::done(result)))
}

async fn list(acting: &Acting, from: usize) -> Result<String> {
    let brief = priorities::brief(&acting.app, &acting.caller).await?;
    let shown = acting.fitting(&brief, from);
    let more = format!("\n[There is more: `list` with the cursor {}.]", shown.end);
    let more = if shown.end < brief.len() { more.as_str() } else { "" };
    Ok(brief[shown].to_owned() + more)
}

/// Checks that the change could be made, and says which fields would then differ.
async fn suggest(acting: &Acting, suggestion: Suggestion) -> Result<String> {
    let Acting { app, caller, .. } = acting;
    let Suggestion { priority_id, outcome, notes, state, checklist } = suggestion;
    let now = app.store.clock.now();
    let (before, state) = match priority_id {
        Some(id) => (priorities::get(app, caller, id).await?, state),
        None => (Priority::blank(PriorityId::generate(), now), None),
    };
    let expected_revision = before.revision;
    let edit = PriorityEdit { expected_revision, outcome, notes, state, checklist };
    let after = before.clone().edited(edit, &app.limits, now)?;
    let (old, new) = (json!(before), json!(after));
    let changed = ["outcome", "notes", "state", "checklist"].into_iter();
    let changed = changed.filter(|field| old[field] != new[field]);
    let changes: serde_json::Map<_, _> = changed.map(|it| (it.into(), new[it].clone())).collect();
    if changes.is_empty() {
        return Err(Refusal::invalid("The Priority is like that already."));
    }
    let status = "Nothing has changed. The member sees this suggestion, with a button to apply it.";
    Ok(json!({ "status": status, "priorityId": priority_id, "changes": changes }).to_string())
}
