//! A run is one piece of agent work: a root thread and its child threads.

mod days;
mod flow;
mod progress;
#[cfg(test)]
mod tests;

pub use days::{Period, RunDay, RunDays};
pub use flow::{FlowColumn, FlowCursors, Recency};
pub use progress::{Command, Progress, Step, TurnChange};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    Refusal, Result, Timestamp,
    id::{AgentId, ProjectId, RunId, TaskId, ThreadId, UserId},
    named_enum,
    repository::Record,
    thread::{COORDINATOR, Thread, Usage},
    turn::Failure,
};

const USUAL_LEASE: u32 = 15 * 60;
const LEASES: std::ops::RangeInclusive<u32> = 10..=7 * 24 * 3600;

named_enum! {
    pub enum RunState { Idle, Active, Blocked, Completed, Failed, Cancelled, Indeterminate }
}

named_enum! {
    #[derive(Default)]
    pub enum Visibility { #[default] Private, Project }
}

named_enum! {
    /// Who does a run's work: this server, or a program elsewhere that reports on it.
    #[derive(Default)]
    pub enum Executor { #[default] Builtin, External }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Run {
    #[serde(rename = "runId")]
    pub id: RunId,
    pub project_id: ProjectId,
    #[serde(rename = "rootSessionId")]
    pub root_thread: ThreadId,
    pub title: String,
    /// Its member deleted its chat, so it has no messages and cannot be linked to.
    #[serde(default)]
    #[schema(required = true)]
    pub chat_deleted: bool,
    pub state: RunState,
    /// A run that was created but not started holds its first message back.
    pub started: bool,
    pub needs_input_count: i32,
    /// Why the run is failed or indeterminate.
    pub failure: Option<Failure>,
    pub visibility: Visibility,
    pub executor: Executor,
    /// How long an external run's program may stay silent.
    pub lease_seconds: Option<u32>,
    /// Nobody is chatting with it, so it ends by itself, and rings the bell if it goes wrong.
    pub unattended: bool,
    /// The task that it was handed.
    pub task_id: Option<TaskId>,
    /// The last one that it opened, as it reported it.
    pub pull_request: Option<Box<Record>>,
    pub agent_id: Option<AgentId>,
    pub agent_name: Option<String>,
    pub created_by: UserId,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
}

impl Run {
    /// A private run of `thread`, not yet started, and titled by the start of `about`.
    pub fn new(
        id: RunId,
        project: ProjectId,
        thread: &Thread,
        about: &str,
        now: Timestamp,
    ) -> Self {
        let line = about.trim().lines().next().unwrap_or_default().trim_end();
        let title = match line.char_indices().nth(80) {
            Some((cut, _)) => format!("{}…", line[..cut].trim_end()),
            None => line.to_owned(),
        };
        Self {
            id,
            project_id: project,
            root_thread: thread.id,
            title,
            chat_deleted: false,
            state: RunState::Idle,
            started: false,
            needs_input_count: 0,
            failure: None,
            visibility: Visibility::Private,
            executor: Executor::Builtin,
            lease_seconds: None,
            unattended: false,
            task_id: None,
            pull_request: None,
            agent_id: thread.agent_id,
            agent_name: thread.agent_name.clone(),
            created_by: thread.owner_id,
            created_at: now,
            updated_at: now,
        }
    }

    /// `thread` as this run's, with the run's title unless it has its own.
    pub fn adopt(&self, thread: Thread) -> Thread {
        let title = thread.title.or_else(|| Some(self.title.clone()));
        Thread { title, project_id: Some(self.project_id), run_id: Some(self.id), ..thread }
    }

    pub fn external(self, lease_seconds: Option<u32>) -> Result<Self> {
        let lease = lease_seconds.unwrap_or(USUAL_LEASE);
        if !LEASES.contains(&lease) {
            let (least, most) = LEASES.into_inner();
            return Err(Refusal::invalid(format!("leaseSeconds must be from {least} to {most}.")));
        }
        let lease_seconds = Some(lease);
        Ok(Self { executor: Executor::External, lease_seconds, unattended: true, ..self })
    }

    /// What to call whoever does the work.
    pub fn worker(&self) -> &str {
        self.agent_name.as_deref().unwrap_or(match self.executor {
            Executor::Builtin => COORDINATOR,
            Executor::External => "Outside agent",
        })
    }

    /// A message reopens a run that has ended, unless its agent is elsewhere and has gone.
    pub fn takes_messages(&self) -> Result<()> {
        let gone = self.executor == Executor::External && self.has_ended();
        if gone { Err(Refusal::RunEnded) } else { Ok(()) }
    }

    /// The one member who may see the run, or `None` if its whole project may.
    pub fn audience(&self) -> Option<UserId> {
        (self.visibility == Visibility::Private).then_some(self.created_by)
    }

    pub fn has_ended(&self) -> bool {
        !matches!(self.state, RunState::Idle | RunState::Active | RunState::Blocked)
    }
}

/// As much of a run as a list of links to it shows.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct RunStatus {
    pub project_id: ProjectId,
    pub run_id: RunId,
    pub title: String,
    pub state: RunState,
    pub started: bool,
    pub needs_input_count: i32,
}

/// A run's threads, the root first, and what they used together.
#[derive(Debug, Serialize, ToSchema)]
pub struct RunTree {
    pub threads: Vec<RunThread>,
    pub usage: Usage,
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct RunThread {
    pub id: ThreadId,
    /// Absent for the root.
    pub parent_id: Option<ThreadId>,
    pub title: Option<String>,
    pub agent_id: Option<AgentId>,
    pub agent_name: Option<String>,
    pub usage: Usage,
}
