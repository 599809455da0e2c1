//! Reads the upcoming events of an iCalendar file. `calcard` parses it, resolves its zones and
//! expands its rules.
//!
//! It is given one series at a time, because it has no window of time and pairs an exception with
//! its series by `SEQUENCE`, which calendars raise on the exception alone.

use std::collections::{BTreeMap, HashMap};

use calcard::{
    Entry, Parser,
    common::{PartialDateTime, timezone::Tz},
    icalendar::{
        ICalendar, ICalendarComponent as Component, ICalendarComponentType,
        ICalendarFrequency as Frequency, ICalendarProperty as Property, ICalendarValue,
        timezone::TzResolver,
    },
};

use super::meeting::{HORIZON, MeetingDetails, Occurrence};
use crate::{Refusal, Result, Timestamp, path::fold};

const DAY: i64 = 24 * 60 * 60;
/// Past occurrences count, since a rule is followed from its start. This is 50 years of days.
const MOST_IN_SERIES: usize = 20_000;
const MOST_FOLLOWED: usize = 1_000_000;
/// Any rule counts as this many occurrences.
const LEAST_FOR_RULE: usize = 200;
/// A rule that never occurs is searched far past its end, so it counts as this many.
const FOR_BARREN_RULE: usize = 10_000;
const MOST_RULES_IN_SERIES: usize = 50;
const MOST_UPCOMING: usize = 5_000;
const MOST_ATTENDEES: usize = 100;
const LONGEST_TEXT: usize = 300;

#[derive(Debug, Default)]
pub struct Reading {
    /// Those that have not ended and that start within the horizon, soonest first.
    pub occurrences: Vec<Occurrence>,
    /// Events with no start, an unknown zone, or a rule that cannot be followed.
    pub skipped: usize,
}

/// With LF endings, and no spaces at the end of a line unless it is folded there.
fn tidied(text: &str) -> String {
    let mut tidy = String::with_capacity(text.len());
    for line in text.split(['\r', '\n']).filter(|line| !line.is_empty()) {
        if !line.starts_with([' ', '\t']) {
            tidy.truncate(tidy.trim_ascii_end().len());
        }
        if !tidy.is_empty() {
            tidy.push('\n');
        }
        tidy.push_str(line);
    }
    tidy.trim_ascii_end().to_owned() + "\n"
}

/// A time that names no zone is in the calendar's own, or else in `zone`, or else in UTC.
pub fn read(text: &str, zone: Option<&str>, now: Timestamp) -> Result<Reading> {
    let unknown = |name| Refusal::invalid(format!("{name} is not the name of a time zone."));
    let zone = zone.map_or(Ok(Tz::UTC), |name| name.parse().map_err(|_| unknown(name)))?;
    let (mut reading, mut followed) = (Reading::default(), 0);
    for calendar in parse(&tidied(text))? {
        let zones = Zones::of(&calendar, zone);
        for series in by_series(&calendar).into_values() {
            followed += reading.add(&series, &zones, now);
            if followed > MOST_FOLLOWED || reading.occurrences.len() > MOST_UPCOMING {
                return Err(Refusal::invalid(format!(
                    "This calendar is too full: at most {MOST_UPCOMING} events can be upcoming, \
                     and its rules can repeat {MOST_FOLLOWED} times in all."
                )));
            }
        }
    }
    reading.occurrences.sort_by_key(|it| it.details.starts_at);
    Ok(reading)
}

/// A download that was cut short is refused, or its missing events would count as cancelled.
fn parse(text: &str) -> Result<Vec<ICalendar>> {
    let (mut parser, mut calendars) = (Parser::new(text), Vec::new());
    let is_whole = text.trim_end().lines().last().is_some_and(|it| fold(it) == "end:vcalendar");
    loop {
        match parser.entry() {
            Entry::ICalendar(calendar) if is_whole => calendars.push(calendar),
            Entry::Eof if !calendars.is_empty() => return Ok(calendars),
            _ => {
                return Err(Refusal::invalid(
                    "This is not a whole iCalendar file, from BEGIN:VCALENDAR to END:VCALENDAR.",
                ));
            }
        }
    }
}

/// Each event with its exceptions.
fn by_series(calendar: &ICalendar) -> BTreeMap<(&str, usize), Vec<&Component>> {
    let mut series = BTreeMap::<_, Vec<_>>::new();
    for (index, event) in calendar.components.iter().enumerate() {
        if event.component_type == ICalendarComponentType::VEvent {
            series.entry(event.uid().map_or(("", index), |uid| (uid, 0))).or_default().push(event);
        }
    }
    series
}

struct Zones<'a> {
    resolver: TzResolver<&'a str>,
    defined: HashMap<&'a str, &'a Component>,
    default: Tz,
}

impl<'a> Zones<'a> {
    fn of(calendar: &'a ICalendar, fallback: Tz) -> Self {
        let named = Property::Other("X-WR-TIMEZONE".into());
        let own = calendar.components.first().and_then(|it| text(it, &named)?.parse().ok());
        let defined = calendar.timezones().filter_map(|zone| Some((zone.timezone()?.0, zone)));
        Self {
            resolver: calendar.build_tz_resolver(),
            defined: defined.collect(),
            default: own.unwrap_or(fallback),
        }
    }
}

impl Reading {
    /// Returns what it cost, in occurrences followed.
    fn add(&mut self, series: &[&Component], zones: &Zones, now: Timestamp) -> usize {
        let horizon = now + HORIZON;
        let timings = series.iter().map(|event| timing(event, zones, horizon));
        let values = series.iter().flat_map(|event| &event.entries).flat_map(|it| &it.values);
        let rules = values.filter(|it| matches!(it, ICalendarValue::RecurrenceRule(_))).count();
        let timings = timings.collect::<Option<Vec<_>>>().filter(|_| rules <= MOST_RULES_IN_SERIES);
        let Some(mut components) = timings else {
            self.skipped += 1;
            return 0;
        };
        let used = series.iter().flat_map(|event| &event.entries).filter_map(|it| it.tz_id());
        let used: HashMap<_, _> = used.filter_map(|id| zones.defined.get_key_value(id)).collect();
        components.extend(used.into_values().copied().cloned());

        // A rule that starts in UTC would otherwise be followed in the default zone.
        let first = series.iter().find(|it| it.has_property(&Property::Rrule));
        let offset = first.and_then(|it| written_start(it)?.to_date_time()?.tz());
        let zone = offset.unwrap_or(zones.default);
        let expanded = ICalendar { components }.expand_dates(zone, MOST_IN_SERIES);
        let each_rule = if expanded.events.is_empty() { FOR_BARREN_RULE } else { LEAST_FOR_RULE };
        let cost = expanded.events.len().max(rules * each_rule);
        if !expanded.errors.is_empty() || expanded.events.len() >= MOST_IN_SERIES {
            self.skipped += 1;
            return cost;
        }
        // An exception need not repeat its series' class, so one private part hides them all.
        let is_private =
            series.iter().any(|it| is(it, Property::Class, &["private", "confidential"]));
        let upcoming = expanded.events.iter().filter_map(|found| {
            let (event, (start, end)) = (series.get(found.comp_id as usize)?, found.timestamps());
            let (start, end) = (Timestamp::from_second(start), Timestamp::from_second(end));
            let (start, end) = (start.ok()?, end.ok()?);
            let is_shown = !is_private && !is(event, Property::Status, &["cancelled"]);
            (is_shown && end > now && start <= horizon).then(|| occurrence(event, start, end))
        });
        self.occurrences.extend(upcoming);
        cost
    }
}

/// The event as it is expanded: with no `SEQUENCE`, and a rule that stops at the horizon.
fn timing(event: &Component, zones: &Zones, horizon: Timestamp) -> Option<Component> {
    let resolve =
        |id: Option<&str>| id.map_or(Some(zones.default), |id| zones.resolver.resolve(id));
    let start = event.property(&Property::Dtstart).or(event.property(&Property::RecurrenceId))?;
    let written = start.values.first()?.as_partial_date_time()?.to_date_time()?;
    let zone = written.tz().or(resolve(start.tz_id()))?;
    let first = written.date_time.and_utc().timestamp();

    let mut timing = event.clone();
    timing.entries.retain(|entry| entry.name != Property::Sequence);
    for value in timing.entries.iter_mut().flat_map(|entry| &mut entry.values) {
        if let ICalendarValue::RecurrenceRule(rule) = value {
            if matches!(rule.freq, Frequency::Secondly | Frequency::Minutely) {
                return None;
            }
            // Rules are followed in wall-clock time, while `UNTIL` is written in UTC.
            let until = rule.until.as_ref().and_then(|until| {
                let local = until.to_date_time_with_tz(zone)?.with_timezone(&zone).naive_local();
                Some(local.and_utc().timestamp() + if until.has_time() { 0 } else { DAY - 1 })
            });
            let last = until.unwrap_or(i64::MAX).min(horizon.as_second() + DAY).max(first);
            rule.until = Some(PartialDateTime::from_naive_timestamp(last));
        }
    }
    Some(timing)
}

fn occurrence(event: &Component, starts_at: Timestamp, ends_at: Timestamp) -> Occurrence {
    let short = |text: &str| text.trim().chars().take(LONGEST_TEXT).collect::<String>();
    let line = |name| text(event, &name).map(short).filter(|text| !text.is_empty());
    let people =
        event.properties(&Property::Organizer).chain(event.properties(&Property::Attendee));
    let addresses = people.filter_map(|it| it.calendar_address()).filter(|it| it.contains('@'));
    let mut attendees: Vec<_> = addresses.take(MOST_ATTENDEES).map(|it| fold(&short(it))).collect();
    attendees.sort();
    attendees.dedup();
    let all_day = written_start(event).is_some_and(|start| !start.has_time());
    let (title, location) = (line(Property::Summary), line(Property::Location));
    let title = title.unwrap_or("Untitled meeting".into());
    Occurrence {
        uid: event.uid().map_or(title.clone(), crate::digest),
        details: MeetingDetails { title, starts_at, ends_at, all_day, location, attendees },
    }
}

fn written_start(event: &Component) -> Option<&PartialDateTime> {
    event.property(&Property::Dtstart)?.values.first()?.as_partial_date_time()
}

fn text<'a>(component: &'a Component, name: &Property) -> Option<&'a str> {
    component.property(name)?.values.first()?.as_text()
}

fn is(event: &Component, name: Property, values: &[&str]) -> bool {
    text(event, &name).is_some_and(|value| values.contains(&fold(value).as_str()))
}
