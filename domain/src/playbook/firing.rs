//! A firing is one agent's turn to run because of one trigger. It waits in that agent's queue, and
//! then becomes a run or is skipped with a reason.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Block, Trigger};
use crate::{
    Timestamp,
    account::Me,
    deal::{Deal, Shift, activity::Activity, brief},
    id::{AgentId, DealId, DocumentId, FiringId, ProjectId, RunId, TriggerId, UserId},
    named_enum,
    path::fold,
    run::{Run, RunState, Visibility},
};

/// How many triggers may fire one from another's run.
pub const LONGEST_CHAIN: usize = 4;

named_enum! {
    /// Only `Working` holds its agent's queue. `Waiting` is for a person.
    pub enum FiringState { Queued, Working, Waiting, Ended, Skipped }
}

impl FiringState {
    pub fn of(run: &Run) -> Self {
        match run.state {
            RunState::Active => Self::Working,
            _ if run.has_ended() => Self::Ended,
            _ => Self::Waiting,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Firing {
    pub id: FiringId,
    pub trigger_id: Option<TriggerId>,
    pub agent_id: AgentId,
    pub reason: String,
    pub state: FiringState,
    /// Why no run was started.
    pub skipped: Option<String>,
    pub project_id: ProjectId,
    pub run_id: Option<RunId>,
    pub due_at: Timestamp,
    pub fired_at: Timestamp,
}

/// What takes turns and shares the daily caps: an agent's shared runs, or one member's private runs
/// of it. So nobody's private runs hold up or use up anyone else's.
#[derive(Clone, Copy, Debug)]
pub struct Queue {
    pub agent: AgentId,
    pub audience: Option<UserId>,
}

impl fmt::Display for Queue {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.agent)?;
        self.audience.map_or(Ok(()), |member| write!(out, "{member}"))
    }
}

/// All that a fired run is started with.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Brief {
    pub playbook: Option<DocumentId>,
    pub member: UserId,
    pub project: ProjectId,
    pub visibility: Visibility,
    pub reason: String,
    pub prose: String,
    /// What happened. Anyone may have written it.
    pub data: String,
    /// The document that changed.
    pub document: Option<DocumentId>,
    pub deal: Option<DealId>,
    /// When the meeting that it is for ends.
    pub until: Option<Timestamp>,
    /// The block's agents that are still to run.
    pub agents: Vec<DocumentId>,
    /// The triggers whose runs led to this one, and last its own.
    pub chain: Vec<TriggerId>,
}

impl Brief {
    /// A private run that a member asks for, with no block behind it.
    pub fn by_hand(member: &Me, data: String) -> Self {
        Self {
            playbook: None,
            member: member.id,
            project: member.personal_project_id,
            visibility: Visibility::Private,
            reason: "Run now".into(),
            prose: String::new(),
            data,
            document: None,
            deal: None,
            until: None,
            agents: Vec::new(),
            chain: Vec::new(),
        }
    }

    pub fn about(self, deal: &Deal) -> Self {
        let reason = format!("{}: {}", deal.name, self.reason);
        Self { project: deal.project_id, deal: Some(deal.id), reason, ..self }
    }

    /// The member of a private run.
    pub fn audience(&self) -> Option<UserId> {
        (self.visibility == Visibility::Private).then_some(self.member)
    }

    /// Why this firing would be a loop, if it would.
    pub fn looping(&self) -> Option<String> {
        let (own, earlier) = self.chain.split_last()?;
        if earlier.contains(own) {
            return Some("A loop was cut: this trigger's own run led to it.".into());
        }
        (earlier.len() >= LONGEST_CHAIN)
            .then(|| format!("A loop was cut: {LONGEST_CHAIN} triggers in a row led to it."))
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Happening<'a> {
    Shift(&'a Shift),
    Activity(&'a Activity),
}

impl Happening<'_> {
    pub fn data(&self) -> String {
        match self {
            Self::Shift(Shift { field, from, to }) => {
                format!("Its {} went from {from:?} to {to:?}.", field.as_deref().unwrap_or("stage"))
            }
            Self::Activity(activity) => {
                format!("It has a new activity:\n{}", brief::activity(activity))
            }
        }
    }
}

impl Block {
    /// Whether its runs are in a deal's project, and not in the playbook's.
    pub fn is_about_deals(&self) -> bool {
        self.stage.is_some() || self.trigger.is_about_deals()
    }

    pub fn covers(&self, deal: &Deal) -> bool {
        self.stage.is_none() || self.stage.as_deref().map(fold) == deal.stage.as_deref().map(fold)
    }

    pub fn answers(&self, deal: &Deal, happening: Happening) -> bool {
        let same = |one: &str, other: &str| fold(one.trim()) == fold(other.trim());
        let matches = match (&self.trigger, happening) {
            (Trigger::Enter, Happening::Shift(Shift { field: None, to, .. })) => !to.is_empty(),
            (Trigger::Activity { kind }, Happening::Activity(new)) => *kind == new.kind,
            (
                Trigger::Field { name, value },
                Happening::Shift(Shift { field: Some(field), to, .. }),
            ) => same(name, field) && value.as_ref().is_none_or(|value| same(value, to)),
            _ => false,
        };
        matches && self.covers(deal)
    }
}
