//! Flow has no store of its own: its columns are a project's runs, by state.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::RunState;
use crate::{Timestamp, id::RunId, named_enum};

named_enum! {
    pub enum FlowColumn { Open, Working, Done }
}

impl FlowColumn {
    pub const ALL: [Self; 3] = [Self::Open, Self::Working, Self::Done];

    pub fn states(self) -> &'static [RunState] {
        use RunState::*;
        match self {
            Self::Open => &[Idle],
            Self::Working => &[Active, Blocked],
            Self::Done => &[Completed, Failed, Cancelled, Indeterminate],
        }
    }
}

/// Where each column's second page starts, if it has one.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct FlowCursors {
    pub open: Option<String>,
    pub working: Option<String>,
    pub done: Option<String>,
}

/// A run's place in a list that has the most recently changed first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Recency {
    pub updated_at: Timestamp,
    pub id: RunId,
}

impl fmt::Display for Recency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}_{}", self.updated_at.as_millisecond(), self.id)
    }
}

impl FromStr for Recency {
    type Err = Box<dyn std::error::Error>;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (time, id) = text.split_once('_').ok_or("not a cursor")?;
        Ok(Self { updated_at: Timestamp::from_millisecond(time.parse()?)?, id: id.parse()? })
    }
}
