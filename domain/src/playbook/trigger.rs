//! What follows `When:` in a block's heading.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Schedule;
use crate::{
    Refusal, Timestamp,
    deal::activity::ActivityKind,
    id::UserId,
    path::{Scope, fold},
};

const KINDS: &str = "cron, before-meeting, webhook, document, activity, field and enter";
const ACTIVITIES: &str = "note, email, slack, linkedin, whatsapp and meeting";
const EARLIEST_REMINDER: u32 = 7 * 24 * 60;
const LONGEST: usize = 1200;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Trigger {
    Cron {
        schedule: String,
        timezone: String,
    },
    BeforeMeeting {
        minutes: u32,
    },
    Webhook {
        name: String,
    },
    Document {
        path: String,
    },
    Activity {
        kind: ActivityKind,
    },
    /// With no value, any change of the field.
    Field {
        name: String,
        value: Option<String>,
    },
    Enter,
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct TriggerPreview {
    /// The heading's text.
    pub heading: String,
    pub reading: String,
    pub next_times: Vec<Timestamp>,
}

impl FromStr for Trigger {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.len() > LONGEST {
            return Err("This heading is too long to be a trigger.".into());
        }
        // An editor escapes the stars of a schedule that was typed without backticks.
        let text = text.replace(['`', '\\'], "");
        let (kind, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
        let given = |what: &str| match rest.trim() {
            "" => Err(format!("Say {what} after `{}`.", fold(kind))),
            rest => Ok(rest.to_owned()),
        };
        match &*fold(kind).replace('_', "-") {
            "cron" => cron(&given("the schedule and its time zone")?),
            "before-meeting" => before_meeting(&given("how many minutes")?),
            "webhook" => Ok(Self::Webhook { name: given("the webhook's name")? }),
            "document" => document(given("the path to watch")?),
            "activity" => match fold(&given("the kind of activity")?).parse::<ActivityKind>() {
                Ok(kind) if !kind.is_record() => Ok(Self::Activity { kind }),
                _ => Err(format!("{} is not one of {ACTIVITIES}.", rest.trim())),
            },
            "field" => field(&given("NAME = VALUE")?),
            "enter" if rest.trim().is_empty() => Ok(Self::Enter),
            "enter" => Err("`enter` stands alone. Put the block under its stage.".into()),
            "" => Err(format!("Say when. The triggers are {KINDS}.")),
            _ => Err(format!("{kind} is not a trigger. The triggers are {KINDS}.")),
        }
    }
}

fn cron(text: &str) -> Result<Trigger, String> {
    let mut words: Vec<_> = text.split_whitespace().collect();
    let fields = if text.starts_with('@') { 1 } else { 5 };
    let is_zone = |word: &&str| word.starts_with(char::is_alphabetic);
    let has_zone = words.len() > fields && words.last().is_some_and(is_zone)
        || words.last().is_some_and(|word| is_zone(word) && word.contains('/'));
    let zone = words.pop_if(|_| has_zone).unwrap_or("UTC");
    let schedule = words.join(" ");
    let parsed = Schedule::new(&schedule, zone)?;
    if !parsed.ever_comes() {
        return Err(format!("`{schedule}` names a day that never comes."));
    }
    Ok(Trigger::Cron { timezone: parsed.zone().into(), schedule })
}

fn before_meeting(text: &str) -> Result<Trigger, String> {
    let folded = fold(text);
    let unit = ["minutes", "minute", "min", "m"].iter().find_map(|it| folded.strip_suffix(it));
    let minutes = unit.unwrap_or(&folded).trim().parse().ok();
    let minutes = minutes.filter(|minutes| *minutes <= EARLIEST_REMINDER);
    let wrong = || format!("{text} is not a number of minutes from 0 to {EARLIEST_REMINDER}.");
    Ok(Trigger::BeforeMeeting { minutes: minutes.ok_or_else(wrong)? })
}

fn document(path: String) -> Result<Trigger, String> {
    watched(&path, UserId::NOBODY).map_err(|refusal| refusal.to_string())?;
    Ok(Trigger::Document { path })
}

fn watched(path: &str, member: UserId) -> crate::Result<(Scope, String)> {
    let path = fold(path);
    let (scope, inside) = Scope::split(path.trim_end_matches(['/', '*']), member)?;
    Ok((scope, format!("{scope}/{inside}").trim_end_matches('/').to_owned()))
}

fn field(text: &str) -> Result<Trigger, String> {
    let (name, value) = text.split_once('=').map_or((text, None), |(name, it)| (name, Some(it)));
    let is_padding = |c: char| c == '"' || c.is_whitespace();
    let value = value.map(|it| it.trim_matches(is_padding).to_owned());
    if name.trim().is_empty() || value.as_deref() == Some("") {
        return Err("Write `field NAME = VALUE`, or `field NAME` for any change.".into());
    }
    Ok(Trigger::Field { name: name.trim().into(), value })
}

impl fmt::Display for Trigger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cron { schedule, timezone } => write!(f, "cron `{schedule}` {timezone}"),
            Self::BeforeMeeting { minutes } => write!(f, "before-meeting {minutes}"),
            Self::Webhook { name } => write!(f, "webhook `{name}`"),
            Self::Document { path } => write!(f, "document `{path}`"),
            Self::Activity { kind } => write!(f, "activity {kind}"),
            Self::Field { name, value: None } => write!(f, "field `{name}`"),
            Self::Field { name, value: Some(value) } => write!(f, "field `{name}` = `{value}`"),
            Self::Enter => f.write_str("enter"),
        }
    }
}

impl Trigger {
    /// A trigger from a form, as its heading would be read.
    pub fn checked(&self) -> crate::Result<Self> {
        if let Self::Cron { schedule, timezone } = self {
            Schedule::new(schedule, timezone).map_err(Refusal::invalid)?;
        }
        match self.to_string() {
            text if text.contains(char::is_control) => {
                Err(Refusal::invalid("A trigger must be one line."))
            }
            text => text.parse().map_err(Refusal::invalid),
        }
    }

    /// Whether only a deal can fire it.
    pub fn is_about_deals(&self) -> bool {
        !matches!(self, Self::Cron { .. } | Self::Webhook { .. } | Self::Document { .. })
    }

    pub fn schedule(&self) -> Option<Schedule> {
        let Self::Cron { schedule, timezone } = self else { return None };
        Schedule::new(schedule, timezone).ok()
    }

    /// The scope and the key of the document or folder that it watches for `member`.
    pub fn watched(&self, member: UserId) -> Option<(Scope, String)> {
        let Self::Document { path } = self else { return None };
        watched(path, member).ok()
    }

    pub fn reading(&self) -> String {
        match self {
            Self::Cron { .. } => self.schedule().map_or(self.to_string(), |it| it.reading()),
            Self::BeforeMeeting { minutes: 1 } => "A minute before a meeting".into(),
            Self::BeforeMeeting { minutes } => format!("{minutes} minutes before a meeting"),
            Self::Webhook { name } => format!("When the webhook {name} is called"),
            Self::Document { path } => format!("When a document changes at {path}"),
            Self::Activity { kind } => format!("When a deal gets a new {kind} activity"),
            Self::Field { name, value: None } => format!("When a deal's {name} changes"),
            Self::Field { name, value: Some(it) } => format!("When a deal's {name} becomes {it}"),
            Self::Enter => "When a deal enters a stage".into(),
        }
    }

    pub fn preview(&self, now: Timestamp) -> TriggerPreview {
        let next_times = self.schedule().map(|it| it.times(now).take(3).collect());
        TriggerPreview {
            heading: format!("When: {self}"),
            reading: self.reading(),
            next_times: next_times.unwrap_or_default(),
        }
    }
}
