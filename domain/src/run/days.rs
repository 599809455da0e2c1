//! Runs counted by the day on which they were created, for charts.

use jiff::{ToSpan, civil::Date, tz::TimeZone};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::RunState;
use crate::{Refusal, Result, Timestamp};

const USUAL_DAYS: u16 = 30;
const MOST_DAYS: u16 = 366;

#[derive(Debug, Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
pub struct Period {
    /// How many days, of which today is the last. 30 by default.
    #[param(minimum = 1, maximum = 366)]
    pub days: Option<u16>,
    /// Whose midnights divide them, such as `Europe/Paris`. UTC by default.
    pub time_zone: Option<String>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct RunDays {
    /// Oldest first, with no day left out.
    pub days: Vec<RunDay>,
}

/// The runs that were created on one day, by how they stand now.
#[derive(Debug, Default, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct RunDay {
    #[schema(value_type = String, format = Date)]
    pub date: Date,
    pub starts_at: Timestamp,
    /// Those that have not ended.
    pub open: u32,
    pub completed: u32,
    pub failed: u32,
    pub cancelled: u32,
    pub indeterminate: u32,
    /// The input and output tokens that they have used, on whatever day.
    pub tokens: i64,
}

impl RunDays {
    /// The days of `period`, with nothing counted yet.
    pub fn of(period: &Period, now: Timestamp) -> Result<Self> {
        let count = period.days.unwrap_or(USUAL_DAYS);
        if !(1..=MOST_DAYS).contains(&count) {
            return Err(Refusal::invalid(format!("days must be from 1 to {MOST_DAYS}.")));
        }
        let unknown =
            |_: jiff::Error| Refusal::invalid("timeZone must be a name such as Europe/Paris.");
        let zone = TimeZone::get(period.time_zone.as_deref().unwrap_or("UTC")).map_err(unknown)?;
        let today = now.to_zoned_datetime(zone.clone()).date();
        let day = |back: u16| -> Result<RunDay> {
            let date = today.saturating_sub(i32::from(back).days());
            let starts_at = date.to_zoned_datetime(zone.clone()).map_err(unknown)?.timestamp();
            Ok(RunDay { date, starts_at, ..RunDay::default() })
        };
        Ok(Self { days: (0..count).rev().map(day).collect::<Result<_>>()? })
    }

    pub fn since(&self) -> Timestamp {
        self.days.first().map_or(Timestamp::MAX, |day| day.starts_at)
    }

    pub fn count(&mut self, created_at: Timestamp, state: RunState, tokens: i64) {
        let begun = self.days.partition_point(|day| day.starts_at <= created_at);
        let Some(day) = self.days[..begun].last_mut() else { return };
        let runs = match state {
            RunState::Idle | RunState::Active | RunState::Blocked => &mut day.open,
            RunState::Completed => &mut day.completed,
            RunState::Failed => &mut day.failed,
            RunState::Cancelled => &mut day.cancelled,
            RunState::Indeterminate => &mut day.indeterminate,
        };
        *runs += 1;
        day.tokens += tokens;
    }
}
