//! `deal`: reading deals, and filling the fields that the agent owns.

use std::collections::BTreeMap;

use domain::{
    Refusal, Result,
    access::Permission,
    agent::Agent,
    deal::{Deal, DealChanges, Editor, brief},
    diff,
    gate::HeldChange,
    id::{ActivityId, DealId, ProjectId},
    path::{Scope, fold},
    turn::{Outcome, ToolCall},
};
use outbound::model::Tool;
use schema::{Db, Tx, activities, calls};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Acting, Step, arguments, held};
use crate::deals;

pub const NAME: &str = "deal";
const MOST_LISTED: usize = 100;
/// How much of a long transcript one call returns.
const PAGE_CHARS: usize = 24_000;

pub fn definition(agent: Option<&Agent>) -> Tool {
    let mut description = "List deals, read one with its fields, meetings and latest activities, \
        or read the whole of one activity."
        .to_owned();
    let owned = agent.map(Agent::owned_fields).unwrap_or_default();
    if !owned.is_empty() {
        description += " You own these fields of a deal, and keep them up to date with `update`:";
        description.extend(owned.iter().map(|(name, how)| format!("\n- {name}: {how}")));
    }
    let actions = ["list", "read", "activity"].into_iter().chain(owned.first().map(|_| "update"));
    Tool {
        name: NAME.into(),
        description,
        parameters: json!({
            "type": "object",
            "properties": {
                "action": { "type": "string", "enum": actions.collect::<Vec<_>>() },
                "id": { "type": "string", "description": "The deal's id, by default the one that this chat is about. For `activity`, the activity's id." },
                "query": { "type": "string", "description": "For `list`: a part of the name or the stage." },
                "offset": { "type": "integer", "description": "For `activity`: the character to go on from." },
                "fields": { "type": "object", "additionalProperties": { "type": "string" }, "description": "For `update`: the new values, by name." },
            },
            "required": ["action"],
        }),
    }
}

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "lowercase")]
enum Action {
    List { query: Option<String> },
    Read { id: Option<String> },
    Activity { id: ActivityId, offset: Option<usize> },
    Update { id: Option<String>, fields: BTreeMap<String, Value> },
}

/// Runs the call, also when it has waited at a gate: access may have gone since.
pub async fn run(acting: &Acting, call: &ToolCall) -> Result<Step> {
    let text = match arguments(call)? {
        Action::List { query } => list(acting, &query.unwrap_or_default()).await?,
        Action::Read { id } => {
            deals::brief(&acting.app, &acting.caller, which(acting, id)?).await?.1
        }
        Action::Activity { id, offset } => activity(acting, id, offset.unwrap_or(0)).await?,
        Action::Update { id, fields } => {
            return update(acting, call, which(acting, id)?, fields).await;
        }
    };
    acting.finish(call.id, Outcome::done(text)).await
}

fn which(acting: &Acting, id: Option<String>) -> Result<DealId> {
    let unnamed = || Refusal::invalid("This chat is about no deal. Give an id, from `list`.");
    match id.as_deref().map(str::trim).filter(|id| !id.is_empty()) {
        Some(id) => id.parse(),
        None => acting.caller.on_deal.ok_or_else(unnamed),
    }
}

async fn list(acting: &Acting, query: &str) -> Result<String> {
    let projects: Vec<ProjectId> = acting.caller.projects().collect();
    let read = move |db: &mut Db| {
        projects.iter().map(|it| schema::deals::of_project(db, *it)).collect::<Result<Vec<_>, _>>()
    };
    let (mut deals, query) = (acting.app.store.read(read).await?.concat(), fold(query.trim()));
    deals.retain(|deal| {
        acting.caller.deal(deal.id, Permission::Read).is_ok()
            && [&deal.name].into_iter().chain(&deal.stage).any(|it| fold(it).contains(&query))
    });
    deals.sort_by_key(|deal| std::cmp::Reverse(deal.updated_at));
    let heading =
        format!("Deals ({}), the last changed first, at most {MOST_LISTED}:", deals.len());
    Ok(deals.iter().take(MOST_LISTED).fold(heading, |text, it| text + "\n- " + &brief::line(it)))
}

async fn activity(acting: &Acting, id: ActivityId, offset: usize) -> Result<String> {
    let mut found = acting.app.store.read(move |db| activities::get(db, id)).await?;
    acting.caller.deal(found.deal_id, Permission::Read)?;
    let (length, end) = (found.text.chars().count(), offset.saturating_add(PAGE_CHARS));
    found.text = found.text.chars().skip(offset).take(PAGE_CHARS).collect();
    let more =
        (end < length).then(|| format!("It has {length} characters. Go on from offset {end}."));
    Ok(brief::activity(&found) + &more.unwrap_or_default())
}

async fn update(
    acting: &Acting,
    call: &ToolCall,
    id: DealId,
    values: BTreeMap<String, Value>,
) -> Result<Step> {
    let Acting { app, caller, agent, .. } = acting;
    caller.deal(id, Permission::Write)?;
    let changes = DealChanges { fields: Some(owned(acting, values)?), ..DealChanges::default() };
    let by = Editor {
        name: acting.agent_name(),
        agent: agent.as_ref().map(|agent| agent.id),
        run: Some(acting.run.id),
    };

    let before = deals::get(app, caller, id).await?;
    let (after, shifts) = before.clone().changed(changes.clone(), &[], &by, before.updated_at)?;
    if shifts.is_empty() {
        return acting.finish(call.id, Outcome::done("The fields already say that.")).await;
    }
    let prompt = format!("{} wants to update the deal {}.", by.name, before.name);
    let change = HeldChange {
        path: format!("deals/{}/Fields of {}", id.project(), before.name.replace('/', " ")),
        document_id: None,
        diff: diff::between(&brief::fields(&before), &brief::fields(&after)),
    };
    if !held::is_cleared(acting, call, Scope::Deal(id), prompt, change).await? {
        return Ok(Step::Waiting);
    }
    let call = call.id;
    let fill = move |tx: &mut Tx, deal: Deal| {
        let deal = schema::deal_changes::change(tx, deal, changes, &by)?;
        let result = format!("The fields of {} are now:\n{}", deal.name, brief::fields(&deal));
        calls::finish(tx, call, Outcome::done(result))
    };
    deals::change(app, caller, id, fill).await.map(|()| Step::Finished)
}

/// The values as text, under the names that the agent's header gives them.
fn owned(
    acting: &Acting,
    values: BTreeMap<String, Value>,
) -> Result<BTreeMap<String, Option<String>>> {
    let fields = acting.agent.as_deref().map(Agent::owned_fields).unwrap_or_default();
    let names: Vec<_> = fields.into_iter().map(|(name, _)| name).collect();
    let each = |(wanted, value): (String, Value)| {
        let name =
            names.iter().find(|name| fold(name) == fold(wanted.trim())).ok_or_else(|| {
                let own = if names.is_empty() { "none".into() } else { names.join(", ") };
                Refusal::invalid(format!(
                    "Nothing was changed: {wanted} is not yours. You own: {own}."
                ))
            })?;
        let text = match value {
            Value::Null => None,
            Value::String(text) => Some(text),
            other => Some(other.to_string()),
        };
        Ok((name.clone(), text))
    };
    values.into_iter().map(each).collect()
}
