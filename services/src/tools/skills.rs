//! `load_skill`: reads a skill by its name.

use std::collections::BTreeMap;

use domain::{
    Refusal, Result,
    access::Permission,
    document::Entry,
    path::fold,
    skill,
    turn::{Outcome, ToolCall},
};
use outbound::model::Tool;
use serde::Deserialize;
use serde_json::json;

use super::{Acting, Intent, arguments, document};
use crate::documents;

pub const NAME: &str = "load_skill";

pub fn definition() -> Tool {
    Tool {
        name: NAME.into(),
        description:
            "Read a skill: the team's instructions for one kind of job. With no name, list the \
            skills that there are."
                .into(),
        parameters: json!({ "type": "object", "properties": { "name": { "type": "string" } } }),
    }
}

#[derive(Deserialize)]
struct Wanted {
    name: Option<String>,
}

pub async fn intent(acting: &Acting, call: &ToolCall) -> Result<Intent> {
    let wanted = fold(arguments::<Wanted>(call)?.name.unwrap_or_default().trim());
    if wanted == skill::AUTHORING {
        return Ok(Intent::Answered(Outcome::done(skill::AUTHORING_TEXT)));
    }
    let skills = readable(acting).await?;
    if let Some(entry) = skills.get(&wanted) {
        let text = documents::read(&acting.app, &acting.caller, entry.id).await?;
        return Ok(Intent::Answered(document::shown(acting, entry.id, text, 0)));
    }
    let names: Vec<_> =
        [skill::AUTHORING].into_iter().chain(skills.keys().map(|it| &**it)).collect();
    let listing = format!("The skills are: {}.", names.join(", "));
    match wanted.is_empty() {
        true => Ok(Intent::Answered(Outcome::done(listing))),
        false => Err(Refusal::invalid(format!("There is no skill named {wanted}. {listing}"))),
    }
}

/// Of two skills with one name, that in the run's own scope wins, and then the organisation's.
async fn readable(Acting { app, caller, .. }: &Acting) -> Result<BTreeMap<String, Entry>> {
    let mut scopes = caller.scopes();
    scopes.sort_by_key(|scope| *scope != caller.home());
    let mut skills = BTreeMap::new();
    for scope in scopes {
        let read =
            move |db: &mut schema::Db| schema::documents::under(db, &format!("{scope}/skills/"));
        for entry in app.store.read(read).await? {
            if let Some(name) = skill::name_of(&entry.path)
                && caller.document(&entry, Permission::Read).is_ok()
            {
                skills.entry(name).or_insert(entry);
            }
        }
    }
    Ok(skills)
}
