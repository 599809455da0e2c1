//! Upcoming meetings, the calendars that they come from, and which deal each belongs to.

use std::collections::{BTreeMap, HashMap};

use jiff::SignedDuration;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Deal;
use crate::{
    Timestamp, digest,
    id::{CalendarId, DealId, MeetingId, ProjectId},
    path::fold,
};

pub const MOST_CALENDARS: usize = 100;
pub const LARGEST_CALENDAR: usize = 8 * 1024 * 1024;
/// How far ahead meetings are known.
pub const HORIZON: SignedDuration = SignedDuration::from_hours(60 * 24);
/// A longer name is looked for by its first words.
const NAME_WORDS: usize = 8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Calendar {
    pub id: CalendarId,
    pub project_id: ProjectId,
    /// Set if all its events are one deal's.
    pub deal_id: Option<DealId>,
    pub name: String,
    /// The scheme and host of its URL, the rest of which is a secret. Null for a file.
    pub origin: Option<String>,
    pub added_by: String,
    /// When it was last read without a problem.
    pub read_at: Timestamp,
    pub upcoming: usize,
    /// Events that could not be understood.
    pub skipped: usize,
    /// Why the last refresh failed.
    pub problem: Option<String>,
}

impl Calendar {
    /// A file does not change, but more of it comes into view.
    pub fn refresh_interval(&self) -> SignedDuration {
        SignedDuration::from_mins(if self.origin.is_some() { 15 } else { 24 * 60 })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Meeting {
    /// It lasts through refreshes. A meeting that moves is a new one.
    pub id: MeetingId,
    pub deal_id: DealId,
    #[serde(flatten)]
    pub details: MeetingDetails,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct MeetingDetails {
    pub title: String,
    pub starts_at: Timestamp,
    pub ends_at: Timestamp,
    pub all_day: bool,
    pub location: Option<String>,
    /// Email addresses, the organiser's among them.
    pub attendees: Vec<String>,
}

/// One time at which a calendar's event takes place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Occurrence {
    pub uid: String,
    pub details: MeetingDetails,
}

impl Occurrence {
    /// The same in the calendar of everyone who is invited.
    pub fn key(&self) -> String {
        digest(format!("{} {}", self.details.starts_at, self.uid))
    }

    /// All that a deal could be recognised by: addresses, domains, and runs of the title's words.
    fn marks(&self) -> Vec<String> {
        let (words, addresses) = (words(&self.details.title), &self.details.attendees);
        let runs = (1..=NAME_WORDS).flat_map(|length| words.windows(length).map(|it| it.join(" ")));
        let domains = addresses.iter().filter_map(|it| Some(it.rsplit_once('@')?.1.to_owned()));
        runs.chain(domains).chain(addresses.iter().cloned()).collect()
    }
}

/// The occurrences of one calendar, and the deal that it was added for, if any.
pub type Agenda = (Option<DealId>, Vec<Occurrence>);

/// The meetings of `deals` that have not ended, by deal and [`Occurrence::key`].
pub fn matching<'a>(
    deals: &[Deal],
    agendas: &'a [Agenda],
    now: Timestamp,
) -> BTreeMap<(DealId, String), &'a MeetingDetails> {
    let mut by_mark: HashMap<String, Vec<DealId>> = HashMap::new();
    for deal in deals {
        let name = words(&deal.name).into_iter().take(NAME_WORDS).collect::<Vec<_>>().join(" ");
        for mark in deal.contacts.iter().cloned().chain([name]) {
            by_mark.entry(mark).or_default().push(deal.id);
        }
    }
    let mut found = BTreeMap::new();
    for (only, occurrences) in agendas {
        let only = only.map(|id| deals.iter().find(|deal| deal.id == id));
        for occurrence in occurrences.iter().filter(|it| it.details.ends_at > now) {
            let owners: Vec<DealId> = match only {
                Some(deal) => deal.iter().map(|deal| deal.id).collect(),
                None => {
                    let marks = occurrence.marks();
                    marks.iter().filter_map(|mark| by_mark.get(mark)).flatten().copied().collect()
                }
            };
            found
                .extend(owners.into_iter().map(|id| ((id, occurrence.key()), &occurrence.details)));
        }
    }
    found
}

fn words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(fold).collect()
}
