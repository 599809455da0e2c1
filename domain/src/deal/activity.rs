//! A deal's timeline: what was said around it, and how it changed.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Shift;
use crate::{
    Refusal, Result, Timestamp,
    context::ContextKind,
    id::{ActivityId, DealId},
    limits::{label, within},
    named_enum,
};

/// How much of its text an activity carries in lists and events.
pub const PREVIEW_CHARS: usize = 600;
const LONGEST_TEXT: usize = 1024 * 1024;
const MOST_PARTICIPANTS: usize = 200;

named_enum! {
    /// `stage` and `field` record a change to the deal, and only the server writes them.
    pub enum ActivityKind { Note, Email, Slack, Linkedin, Whatsapp, Meeting, Stage, Field }
}

impl ActivityKind {
    pub fn is_record(self) -> bool {
        matches!(self, Self::Stage | Self::Field)
    }

    /// What a thread of such activities is attached to a chat as.
    pub fn context_kind(self) -> Option<ContextKind> {
        match self {
            Self::Email => Some(ContextKind::EmailThread),
            Self::Slack => Some(ContextKind::SlackThread),
            Self::Linkedin => Some(ContextKind::LinkedinChat),
            Self::Whatsapp => Some(ContextKind::WhatsappChat),
            Self::Meeting => Some(ContextKind::Meeting),
            Self::Note | Self::Stage | Self::Field => None,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Activity {
    pub id: ActivityId,
    pub deal_id: DealId,
    pub kind: ActivityKind,
    pub title: Option<String>,
    /// Plain text.
    pub text: String,
    /// Whether `text` is only the start.
    pub truncated: bool,
    pub participants: Vec<String>,
    /// The id of the first activity of its channel thread.
    pub thread_id: ActivityId,
    pub occurred_at: Timestamp,
    pub added_by: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct NewActivity {
    pub kind: ActivityKind,
    /// For a meeting, its transcript.
    pub text: String,
    pub title: Option<String>,
    pub participants: Option<Vec<String>>,
    /// By default, now.
    pub occurred_at: Option<Timestamp>,
    /// The channel's own id of the thread. Messages that share it are one thread.
    pub thread: Option<String>,
    /// The channel's own id of the message. Sending it again returns the first.
    pub external_id: Option<String>,
}

impl NewActivity {
    pub fn checked(self) -> Result<Self> {
        if self.kind.is_record() {
            return Err(Refusal::invalid("To change a stage or a field, change the deal."));
        }
        if self.text.trim().is_empty() {
            return Err(Refusal::invalid("An activity's text must not be empty."));
        }
        within("An activity's text", self.text.len(), LONGEST_TEXT)?;
        let (participants, limit) = (self.participants.unwrap_or_default(), MOST_PARTICIPANTS);
        if participants.len() > limit {
            return Err(Refusal::LimitReached { what: "An activity's participants", limit });
        }
        let optional = |what, text: Option<String>| {
            text.filter(|it| !it.trim().is_empty()).map(|it| label(what, &it)).transpose()
        };
        let participants = participants.iter().map(|name| label("A participant", name));
        Ok(Self {
            title: optional("A title", self.title)?,
            participants: Some(participants.collect::<Result<_>>()?),
            thread: optional("A thread's id", self.thread)?,
            external_id: optional("An external id", self.external_id)?,
            ..self
        })
    }
}

impl From<&Shift> for NewActivity {
    fn from(Shift { field, from, to }: &Shift) -> Self {
        Self {
            kind: if field.is_some() { ActivityKind::Field } else { ActivityKind::Stage },
            text: match (from.as_str(), to.as_str()) {
                ("", to) => to.into(),
                (from, "") => format!("{from} → (none)"),
                (from, to) => format!("{from} → {to}"),
            },
            title: Some(field.clone().unwrap_or("Stage".into())),
            participants: None,
            occurred_at: None,
            thread: None,
            external_id: None,
        }
    }
}

impl Activity {
    pub fn clipped(mut self, chars: usize) -> Self {
        if let Some((end, _)) = self.text.char_indices().nth(chars) {
            self.text.truncate(end);
            self.truncated = true;
        }
        self
    }

    /// Its title, or else its first words.
    pub fn label(&self) -> String {
        let first_words = || self.text.split_whitespace().take(6).collect::<Vec<_>>().join(" ");
        self.title.clone().unwrap_or_else(|| first_words().chars().take(60).collect())
    }
}

/// A place on a timeline, as a page's cursor.
#[derive(Clone, Copy, Debug)]
pub struct Place(pub Timestamp, pub ActivityId);

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}_{}", self.0, self.1)
    }
}

impl FromStr for Place {
    type Err = Box<dyn std::error::Error>;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (time, id) = text.split_once('_').unwrap_or_default();
        Ok(Self(time.parse()?, id.parse()?))
    }
}
