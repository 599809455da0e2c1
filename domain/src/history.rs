//! A document's revisions: who changed it, when, and which of them are kept.
//!
//! Every write through the API or a tool is a revision of its own. Typing is gathered into one
//! revision for as long as the same people keep at it.

use jiff::SignedDuration;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    Timestamp,
    account::Me,
    diff::Hunk,
    document::Version,
    id::{AgentId, ProjectId, RevisionId, RunId, TurnId, UserId},
    named_enum,
};

const SITTING: SignedDuration = SignedDuration::from_mins(10);
const DAY: SignedDuration = SignedDuration::from_hours(24);
const UNDOABLE: SignedDuration = SignedDuration::from_hours(30 * 24);
/// This long after its last edit, [`thin`] has nothing left to do to a document.
pub const STILL_THINNING: SignedDuration = SignedDuration::from_hours(40 * 24);
/// How long a version that was handed out stays good as a base, if nothing else keeps it.
pub const BASE_LIFETIME: SignedDuration = SignedDuration::from_hours(7 * 24);
const LONGEST_EXCERPT: usize = 2000;

/// A member, or an agent working for that member.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Author {
    pub user_id: UserId,
    pub name: String,
    /// Absent for the built-in coordinator, which still has an `agentName`.
    pub agent_id: Option<AgentId>,
    pub agent_name: Option<String>,
    pub run_id: Option<RunId>,
    pub project_id: Option<ProjectId>,
}

impl From<&Me> for Author {
    fn from(me: &Me) -> Self {
        let (user_id, name) = (me.id, me.name.clone());
        Self { user_id, name, agent_id: None, agent_name: None, run_id: None, project_id: None }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Contribution {
    pub author: Author,
    /// The start of what this author typed, when several share the revision.
    pub typed: Option<String>,
}

impl Contribution {
    pub fn whole(author: Author) -> Self {
        Self { author, typed: None }
    }

    pub fn add_typing(&mut self, more: &str) {
        let typed = self.typed.get_or_insert_default();
        if !typed.is_empty() && !more.is_empty() {
            typed.push('\n');
        }
        typed.push_str(more);
        typed.truncate(typed.floor_char_boundary(LONGEST_EXCERPT));
    }
}

named_enum! {
    /// `Recovered` is not a state of the document: it holds typing that arrived in a deleted node.
    pub enum RevisionKind { Created, Typed, Written, Restored, Undone, Recovered }
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Revision {
    pub id: RevisionId,
    pub kind: RevisionKind,
    pub version: Version,
    /// The text that this revision changed.
    pub parent: Option<Version>,
    pub turn_id: Option<TurnId>,
    pub contributions: Vec<Contribution>,
    pub created_at: Timestamp,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct RevisionDetail {
    pub revision: Revision,
    pub markdown: String,
    pub diff: Vec<Hunk>,
}

impl Revision {
    /// Whether this is more of the same people's typing as `earlier`.
    pub fn continues(&self, earlier: &Self) -> bool {
        let typed_earlier = |it: &Contribution| earlier.contribution(&it.author).is_some();
        [self.kind, earlier.kind] == [RevisionKind::Typed; 2]
            && self.created_at.duration_since(earlier.created_at) < SITTING
            && self.contributions.len() == earlier.contributions.len()
            && self.contributions.iter().all(typed_earlier)
    }

    /// Takes over the change and the authors of the revision just before this one.
    pub fn absorb(&mut self, earlier: Self) {
        self.parent = earlier.parent;
        for later in std::mem::replace(&mut self.contributions, earlier.contributions) {
            match (self.contribution(&later.author), &later.typed) {
                (Some(known), Some(typed)) => self.contributions[known].add_typing(typed),
                (Some(_), None) => {}
                (None, _) => self.contributions.push(later),
            }
        }
    }

    fn contribution(&self, author: &Author) -> Option<usize> {
        self.contributions.iter().position(|it| it.author == *author)
    }

    /// The hour or the day that this revision may share with others, if it is old enough.
    fn period(&self, now: Timestamp) -> Option<(SignedDuration, i64)> {
        let age = now.duration_since(self.created_at);
        let length = match self.kind {
            RevisionKind::Created | RevisionKind::Recovered => return None,
            _ if age > UNDOABLE => DAY,
            _ if age > DAY && self.turn_id.is_none() => SignedDuration::from_hours(1),
            _ => return None,
        };
        Some((length, self.created_at.as_second() / length.as_secs()))
    }
}

/// Thins revisions, given oldest first: one an hour after a day, and one a day after 30 days.
/// An agent's are left alone for those 30 days, so that its turns can be undone.
pub fn thin(revisions: Vec<Revision>, now: Timestamp) -> Vec<Revision> {
    let mut kept: Vec<Revision> = Vec::new();
    for mut revision in revisions {
        let period = revision.period(now);
        if let Some(earlier) = kept.pop_if(|last| period.is_some() && last.period(now) == period) {
            revision.absorb(earlier);
            revision.turn_id = None;
        }
        kept.push(revision);
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    fn revision(minute: i64, by_agent: bool) -> Revision {
        let (id, personal_project_id) = (UserId::generate(), ProjectId::generate());
        let me = Me { id, name: format!("{minute}"), admin: false, personal_project_id };
        Revision {
            id: RevisionId::generate(),
            kind: RevisionKind::Written,
            version: Version::of(&format!("after {minute}")),
            parent: Some(Version::of(&format!("before {minute}"))),
            turn_id: by_agent.then(TurnId::generate),
            contributions: vec![Contribution::whole((&me).into())],
            created_at: Timestamp::UNIX_EPOCH + SignedDuration::from_mins(minute),
        }
    }

    #[test]
    fn thinning_keeps_every_author_and_every_undoable_turn() {
        let all =
            vec![revision(1, false), revision(2, false), revision(3, true), revision(4, false)];
        assert_eq!(thin(all.clone(), Timestamp::UNIX_EPOCH + DAY), all);

        let after_two_days = thin(all.clone(), Timestamp::UNIX_EPOCH + DAY * 2);
        assert_eq!(after_two_days[0].parent, all[0].parent);
        assert_eq!(after_two_days[0].version, all[1].version);
        assert_eq!(after_two_days[1..], all[2..]);

        let after_two_months = thin(all, Timestamp::UNIX_EPOCH + DAY * 60);
        assert_eq!(after_two_months.len(), 1);
        assert_eq!(after_two_months[0].contributions.len(), 4);
    }
}
