//! A Priority is an outcome that one member cares about. Only they change it, each write names the
//! revision that it read, and edits are never merged.

mod brief;
mod link;
#[cfg(test)]
mod tests;

pub use brief::brief;
pub use link::{LinkAccess, Linked, Numbered, PriorityLink, Target, TargetKind};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    Refusal, Result, Timestamp,
    id::PriorityId,
    limits::{Limits, label, within},
    named_enum,
};

const LONGEST_NOTES: usize = 8 * 1024;

named_enum! {
    pub enum PriorityState { Active, Achieved, Dropped }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Priority {
    #[serde(rename = "priorityId")]
    pub id: PriorityId,
    /// Rises with each edit, and with each link that is added or removed.
    pub revision: i32,
    pub outcome: String,
    pub notes: String,
    pub state: PriorityState,
    pub checklist: Vec<ChecklistItem>,
    pub links: Vec<PriorityLink>,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct PriorityList {
    pub items: Vec<Priority>,
    /// Rises when a Priority is added, deleted or moved.
    pub order_revision: i32,
}

impl PriorityList {
    /// It can be over a megabyte. This crate is optimised for speed, and the server's own for size.
    pub fn to_json(&self) -> Vec<u8> {
        // It holds only strings and numbers, none of which can fail to serialise.
        serde_json::to_vec(self).unwrap_or_default()
    }
}

/// In a request, a bare string is an item that is not done.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(from = "WrittenItem")]
pub struct ChecklistItem {
    pub text: String,
    pub done: bool,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a checklist item is a string, or an object with text and done")]
enum WrittenItem {
    Text(String),
    Item { text: String, done: Option<bool> },
}

impl From<WrittenItem> for ChecklistItem {
    fn from(written: WrittenItem) -> Self {
        match written {
            WrittenItem::Text(text) => Self { text, done: false },
            WrittenItem::Item { text, done } => Self { text, done: done.unwrap_or_default() },
        }
    }
}

/// What is left out stays as it is. A checklist replaces the whole of the old one.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct PriorityEdit {
    pub expected_revision: i32,
    pub outcome: Option<String>,
    pub notes: Option<String>,
    pub state: Option<PriorityState>,
    pub checklist: Option<Vec<ChecklistItem>>,
}

impl Priority {
    /// What a new Priority is the first edit of.
    pub fn blank(id: PriorityId, now: Timestamp) -> Self {
        Self {
            id,
            revision: 0,
            outcome: String::new(),
            notes: String::new(),
            state: PriorityState::Active,
            checklist: Vec::new(),
            links: Vec::new(),
            created_at: now,
            updated_at: now,
        }
    }

    /// The next revision, for a writer who has read this one.
    pub fn revised(self, expected: i32, now: Timestamp) -> Result<Self> {
        if expected != self.revision {
            return Err(Refusal::PriorityRevisionConflict);
        }
        Ok(Self { revision: self.revision + 1, updated_at: now, ..self })
    }

    pub fn edited(self, edit: PriorityEdit, limits: &Limits, now: Timestamp) -> Result<Self> {
        let mut next = self.revised(edit.expected_revision, now)?;
        next.outcome = label("An outcome", &edit.outcome.unwrap_or(next.outcome))?;
        next.notes = edit.notes.unwrap_or(next.notes);
        within("A Priority's notes", next.notes.len(), LONGEST_NOTES)?;
        next.state = edit.state.unwrap_or(next.state);
        if let Some(items) = edit.checklist {
            // A list that is over a limit which was lowered can still be ticked and shortened.
            let limit = limits.checklist_items;
            if items.len() > limit.max(next.checklist.len()) {
                return Err(Refusal::PriorityLimitReached { what: "A checklist's items", limit });
            }
            let checked = |it: ChecklistItem| {
                Ok(ChecklistItem { text: label("A checklist item", &it.text)?, ..it })
            };
            next.checklist = items.into_iter().map(checked).collect::<Result<_>>()?;
        }
        Ok(next)
    }
}

/// Which Priorities a member has, and in what order.
#[derive(Clone, Debug, PartialEq)]
pub struct Order {
    pub ids: Vec<PriorityId>,
    pub revision: i32,
}

impl Order {
    pub fn with(mut self, id: PriorityId, limits: &Limits) -> Result<Self> {
        let limit = limits.priorities;
        if self.ids.len() >= limit {
            return Err(Refusal::PriorityLimitReached { what: "Your Priorities", limit });
        }
        self.ids.push(id);
        Ok(Self { revision: self.revision + 1, ..self })
    }

    pub fn without(mut self, id: PriorityId) -> Self {
        self.ids.retain(|it| *it != id);
        Self { revision: self.revision + 1, ..self }
    }

    /// Staleness is judged first: who missed a new Priority cannot have named it.
    pub fn rearranged(mut self, expected: i32, ids: Vec<PriorityId>) -> Result<Self> {
        if expected != self.revision {
            return Err(Refusal::PriorityOrderConflict);
        }
        let mut named = ids.clone();
        named.sort_unstable();
        self.ids.sort_unstable();
        if named != self.ids {
            return Err(Refusal::PriorityOrderInvalid);
        }
        Ok(Self { ids, revision: self.revision + 1 })
    }
}
