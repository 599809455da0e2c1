//! How a deal and its activities read to a model. What was said is quoted line by line, so that
//! none of it can pass for a field, a heading or another activity.

use std::fmt::Write;

use super::{Deal, activity::Activity, meeting::Meeting};

/// How many of the latest activities and the next meetings a brief shows.
const RECENT: usize = 15;
const UPCOMING: usize = 5;

pub fn line(Deal { id, name, stage, .. }: &Deal) -> String {
    format!("{name} (id {id}), stage: {}", stage.as_deref().unwrap_or("none"))
}

/// `timeline` is latest first.
pub fn deal(deal: &Deal, meetings: &[Meeting], timeline: &[Activity]) -> String {
    let mut text = format!("{}\nIts files are under deal/{}/.\n", line(deal), deal.id);
    if !deal.contacts.is_empty() {
        let _ = writeln!(text, "Contacts: {}", deal.contacts.join(", "));
    }
    let _ = write!(text, "\nFields:\n{}\nUpcoming meetings ({}):\n", fields(deal), meetings.len());
    for Meeting { id, details, .. } in meetings.iter().take(UPCOMING) {
        let (title, start, with) = (&details.title, details.starts_at, &details.attendees);
        let _ = writeln!(text, "- {start} {title:?} (id {id}), with: {}", with.join(", "));
    }
    text += "\nThe latest activities, latest first:\n";
    text.extend(timeline.iter().take(RECENT).map(activity));
    text
}

pub fn fields(deal: &Deal) -> String {
    let lines =
        deal.fields.iter().map(|it| format!("- {}: {}\n", it.name, it.value.replace('\n', "\n  ")));
    lines.collect()
}

pub fn activity(activity: &Activity) -> String {
    let Activity { id, kind, participants, occurred_at, added_by, .. } = activity;
    let title = activity.title.as_deref().unwrap_or("untitled");
    let mut text = format!("- {occurred_at:.0} {kind}: {title} (id {id}), added by {added_by}");
    if !participants.is_empty() {
        let _ = write!(text, ", with: {}", participants.join(", "));
    }
    text.extend(activity.text.lines().map(|line| format!("\n  > {line}")));
    if activity.truncated {
        text += "\n  (There is more: read this activity with the deal tool.)";
    }
    text + "\n"
}
