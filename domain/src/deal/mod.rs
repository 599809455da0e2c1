//! A deal is anything in a project that moves through stages and collects activities.

pub mod activity;
pub mod brief;
pub mod ics;
pub mod meeting;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    Refusal, Result, Timestamp,
    account::Me,
    agent::Agent,
    header::{Header, form::present},
    id::{AgentId, DealId, DocumentId, ProjectId, RunId},
    limits::{label, within},
    path::fold,
};

pub const MOST_PER_PROJECT: usize = 5_000;
const MOST_FIELDS: usize = 100;
const MOST_CONTACTS: usize = 100;
const LONGEST_VALUE: usize = 4 * 1024;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Deal {
    pub id: DealId,
    pub project_id: ProjectId,
    pub name: String,
    /// The `PLAYBOOK.md` whose stages and triggers it follows.
    pub playbook_id: Option<DocumentId>,
    pub stage: Option<String>,
    /// Email addresses and domains, by which its meetings are found.
    pub contacts: Vec<String>,
    pub fields: Vec<DealField>,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct DealField {
    pub name: String,
    pub value: String,
    /// A member's or an agent's name.
    pub updated_by: String,
    /// Set if an agent wrote it last.
    pub agent_id: Option<AgentId>,
    pub updated_at: Timestamp,
}

/// What is left out stays as it is, and `null` removes.
#[derive(Clone, Debug, Default, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct DealChanges {
    pub name: Option<String>,
    #[serde(default, deserialize_with = "present")]
    pub playbook_id: Option<Option<DocumentId>>,
    #[serde(default, deserialize_with = "present")]
    pub stage: Option<Option<String>>,
    pub contacts: Option<Vec<String>>,
    pub fields: Option<BTreeMap<String, Option<String>>>,
}

/// Who changes a deal.
#[derive(Clone, Debug)]
pub struct Editor {
    pub name: String,
    pub agent: Option<AgentId>,
    pub run: Option<RunId>,
}

impl From<&Me> for Editor {
    fn from(member: &Me) -> Self {
        Self { name: member.name.clone(), agent: None, run: None }
    }
}

/// A change that goes on the timeline, and that triggers can wait for. Empty text is no value.
#[derive(Clone, Debug, PartialEq)]
pub struct Shift {
    /// `None` for the stage.
    pub field: Option<String>,
    pub from: String,
    pub to: String,
}

impl Deal {
    /// What a new deal's first changes apply to.
    pub fn blank(id: DealId, now: Timestamp) -> Self {
        Self {
            id,
            project_id: id.project(),
            name: String::new(),
            playbook_id: None,
            stage: None,
            contacts: Vec::new(),
            fields: Vec::new(),
            created_at: now,
            updated_at: now,
        }
    }

    /// `stages` are those of the playbook that it follows after the change.
    pub fn changed(
        mut self,
        changes: DealChanges,
        stages: &[String],
        by: &Editor,
        now: Timestamp,
    ) -> Result<(Self, Vec<Shift>)> {
        let DealChanges { name, playbook_id, stage, contacts, fields } = changes;
        if let Some(name) = name {
            self.name = label("A deal's name", &name)?;
        }
        if let Some(contacts) = contacts {
            self.contacts = checked_contacts(&contacts)?;
        }
        let is_new_playbook = playbook_id.is_some_and(|new| new != self.playbook_id);
        self.playbook_id = playbook_id.unwrap_or(self.playbook_id);
        let stage = match stage {
            Some(stage) => stage.map(|stage| choose_stage(&stage, stages)).transpose()?,
            None if is_new_playbook && !stages.is_empty() => {
                let kept = self.stage.as_ref().and_then(|stage| choose_stage(stage, stages).ok());
                kept.or(stages.first().cloned())
            }
            None => self.stage.clone(),
        };
        let from = std::mem::replace(&mut self.stage, stage.clone()).unwrap_or_default();
        let mut shifts = vec![Shift { field: None, from, to: stage.unwrap_or_default() }];
        for (name, value) in fields.unwrap_or_default() {
            shifts.push(self.set_field(&name, value.as_deref(), by, now)?);
        }
        shifts.retain(|shift| shift.from != shift.to);
        Ok((self, shifts))
    }

    fn set_field(
        &mut self,
        name: &str,
        value: Option<&str>,
        by: &Editor,
        now: Timestamp,
    ) -> Result<Shift> {
        let (name, to) = (label("A field's name", name)?, value.unwrap_or_default().trim());
        within("A field's value", to.len(), LONGEST_VALUE)?;
        let at = self.fields.iter().position(|field| fold(&field.name) == fold(&name));
        let (name, from) = match at.map(|at| &self.fields[at]) {
            Some(known) => (known.name.clone(), known.value.clone()),
            None => (name, String::new()),
        };
        let field = value.map(|_| DealField {
            name: name.clone(),
            value: to.into(),
            updated_by: by.name.clone(),
            agent_id: by.agent,
            updated_at: now,
        });
        match (at, field) {
            (Some(at), None) => drop(self.fields.remove(at)),
            (Some(at), Some(field)) if from != to => self.fields[at] = field,
            (None, Some(_)) if self.fields.len() >= MOST_FIELDS => {
                return Err(Refusal::LimitReached { what: "A deal's fields", limit: MOST_FIELDS });
            }
            (None, Some(field)) => self.fields.push(field),
            _ => {}
        }
        Ok(Shift { field: Some(name), from, to: to.into() })
    }
}

/// The playbook's own spelling. One with no stages allows any.
fn choose_stage(wanted: &str, stages: &[String]) -> Result<String> {
    let wanted = label("A stage", wanted)?;
    match stages.iter().find(|stage| fold(stage) == fold(&wanted)) {
        Some(stage) => Ok(stage.clone()),
        None if stages.is_empty() => Ok(wanted),
        None => Err(Refusal::invalid(format!(
            "The playbook has no stage named {wanted}. Its stages are: {}.",
            stages.join(", ")
        ))),
    }
}

/// Takes `Ada <ada@acme.com>` and `@acme.com` too, as people paste them.
fn checked_contacts(typed: &[String]) -> Result<Vec<String>> {
    if typed.len() > MOST_CONTACTS {
        return Err(Refusal::LimitReached { what: "A deal's contacts", limit: MOST_CONTACTS });
    }
    let mut contacts = Vec::new();
    for typed in typed {
        let typed = label("A contact", typed)?;
        let bare = typed.rsplit('<').next().unwrap_or_default().trim_matches(['>', '@', ' ']);
        if !bare.contains('.') || bare.contains([' ', ',', ';', '/']) {
            return Err(Refusal::invalid(format!("{typed} is not an email address or a domain.")));
        }
        if !contacts.contains(&fold(bare)) {
            contacts.push(fold(bare));
        }
    }
    Ok(contacts)
}

impl Agent {
    pub fn owned_fields(&self) -> Vec<(String, String)> {
        let stem = self.document.path.stem();
        self.header.as_ref().map(|header| header.owned_fields(stem)).unwrap_or_default()
    }
}

impl Header {
    /// The fields that it may fill, each with how. `fill_instructions` lists them, one a line, as
    /// `Name: how`. If it is only prose, it is about the one field that has the agent's name.
    pub fn owned_fields(&self, file_stem: &str) -> Vec<(String, String)> {
        let name = self.name.as_deref().unwrap_or(file_stem);
        let instructions = self.fill_instructions.as_deref();
        instructions.map(|text| listed_fields(text, name.into())).unwrap_or_default()
    }
}

fn listed_fields(instructions: &str, agent_name: String) -> Vec<(String, String)> {
    let mut fields: Vec<(String, String)> = Vec::new();
    for line in instructions.lines() {
        let named = line.split_once(": ").map(|(name, how)| {
            (name.trim_matches(|c: char| c.is_whitespace() || "-*`".contains(c)), how.trim())
        });
        // A longer lead-in is a sentence that happens to have a colon.
        match (named.filter(|it| (1..=4).contains(&it.0.split_whitespace().count())), &mut *fields)
        {
            (Some((name, how)), _) => fields.push((name.into(), how.into())),
            (None, [.., (_, how)]) => *how = format!("{how} {}", line.trim()).trim().into(),
            (None, []) => {}
        }
    }
    if fields.is_empty() { vec![(agent_name, instructions.trim().into())] } else { fields }
}
