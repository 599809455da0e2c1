//! A cron pattern in a time zone.
//!
//! Times of day stay local when the clocks change. One that the change skips falls due as the gap
//! ends, and one that it repeats falls due the first time only.

use croner::{
    Cron,
    parser::{CronParser, FixedTimeRule},
};
use jiff::tz::TimeZone;

use crate::Timestamp;

pub struct Schedule {
    cron: Cron,
    zone: TimeZone,
}

impl Schedule {
    pub fn new(pattern: &str, zone: &str) -> Result<Self, String> {
        if pattern.split_whitespace().count() > 5 {
            return Err(format!(
                "`{pattern}` has more than five fields. Leave out seconds and years."
            ));
        }
        let parser = CronParser::builder().fixed_time_rule(FixedTimeRule::NoWildcard).build();
        let cron = parser.parse(pattern).map_err(|cause| {
            format!(
                "`{pattern}` is not a schedule. Give the minute, hour, day, month and weekday, as \
                 in `0 7 * * 1-5`. {cause}"
            )
        })?;
        let zone = TimeZone::get(zone)
            .map_err(|_| format!("{zone} is not a time zone. Use a name such as Europe/Paris."))?;
        Ok(Self { cron, zone })
    }

    /// The zone's name, in its usual letter case.
    pub fn zone(&self) -> &str {
        self.zone.iana_name().unwrap_or("UTC")
    }

    pub fn reading(&self) -> String {
        format!("{} ({})", self.cron.describe().trim_end_matches('.'), self.zone())
    }

    /// The time as a clock in the zone shows it.
    pub fn local(&self, time: Timestamp) -> String {
        time.to_zoned_datetime(self.zone.clone()).strftime("%H:%M on %A %Y-%m-%d in %Q").to_string()
    }

    pub fn after(&self, time: Timestamp) -> Option<Timestamp> {
        let whole =
            Timestamp::from_second(time.as_second()).ok()?.to_zoned_datetime(self.zone.clone());
        Some(self.cron.find_next_occurrence(&whole, false).ok()?.timestamp())
    }

    /// A search that finds nothing runs on to the year 5000. So this one starts in 4960, which
    /// leaves enough years for every date to fall on every weekday.
    pub fn ever_comes(&self) -> bool {
        const YEAR_4960: i64 = 94_355_000_000;
        Timestamp::from_second(YEAR_4960).is_ok_and(|late| self.after(late).is_some())
    }

    pub fn times(&self, after: Timestamp) -> impl Iterator<Item = Timestamp> {
        std::iter::successors(self.after(after), |time| self.after(*time))
    }
}
