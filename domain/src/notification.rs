//! What a member's bell shows: pending gates, new tasks, and unattended runs that went wrong.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    Timestamp, digest,
    gate::{Gate, GateKind},
    id::{AgentId, DocumentId, GateId, NotificationId, ProjectId, RunId, TaskId, ThreadId},
    run::{Executor, Run, RunState},
    task::Task,
    turn::Failure,
};

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Notification {
    pub id: NotificationId,
    pub project_id: ProjectId,
    /// The line to show: a gate's prompt, a task's title, or the cause of a failure.
    pub prompt: String,
    #[serde(flatten)]
    pub subject: Subject,
    pub created_at: Timestamp,
    pub dismissed: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Subject {
    Approval(WaitingGate),
    Question(WaitingGate),
    Task(AddedTask),
    Failed(TroubledRun),
    Indeterminate(TroubledRun),
    /// A playbook whose member has lost access.
    #[serde(rename_all = "camelCase")]
    Paused {
        document_id: DocumentId,
    },
    /// A playbook that did not run for a deal, as its member cannot work in the deal's project.
    #[serde(rename_all = "camelCase")]
    Skipped {
        document_id: DocumentId,
    },
    /// An agent whose fired runs have met a cap.
    #[serde(rename_all = "camelCase")]
    Limit {
        agent_id: AgentId,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct WaitingGate {
    pub run_id: RunId,
    pub session_id: ThreadId,
    pub request_id: GateId,
    pub state_version: i32,
    pub run_title: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct AddedTask {
    pub task_id: TaskId,
    pub subtask_count: usize,
    pub added_by: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct TroubledRun {
    pub run_id: RunId,
    pub session_id: ThreadId,
    pub run_title: String,
    pub agent_name: String,
    /// How many of the agent's runs this item stands for. It names the last.
    pub count: u32,
    pub can_retry: bool,
}

impl Notification {
    pub fn of_gate(gate: &Gate, run_title: String) -> Self {
        let waiting = WaitingGate {
            run_id: gate.run_id,
            session_id: gate.thread_id,
            request_id: gate.id,
            state_version: gate.state_version,
            run_title,
        };
        Self {
            id: gate.id.into(),
            project_id: gate.project_id,
            prompt: gate.ask.prompt.clone(),
            subject: match gate.ask.kind {
                GateKind::Approval => Subject::Approval(waiting),
                GateKind::Question => Subject::Question(waiting),
            },
            created_at: gate.created_at,
            dismissed: false,
        }
    }

    pub fn of_task(id: NotificationId, task: &Task, subtask_count: usize) -> Self {
        let added_by = task.added_by.clone();
        Self {
            id,
            project_id: task.project_id,
            prompt: task.title.clone(),
            subject: Subject::Task(AddedTask { task_id: task.id, subtask_count, added_by }),
            created_at: task.created_at,
            dismissed: false,
        }
    }

    /// The item for the `count` runs of an agent that went wrong, of which `run` is the latest.
    pub fn of_trouble(id: NotificationId, run: &Run, count: u32) -> Self {
        let troubled = TroubledRun {
            run_id: run.id,
            session_id: run.root_thread,
            run_title: run.title.clone(),
            agent_name: run.worker().to_owned(),
            count,
            can_retry: run.executor == Executor::Builtin
                && run.failure.as_ref().is_some_and(Failure::can_retry),
        };
        Self {
            id,
            project_id: run.project_id,
            prompt: run.failure.as_ref().map(|it| it.detail.clone()).unwrap_or_default(),
            subject: match run.state {
                RunState::Indeterminate => Subject::Indeterminate(troubled),
                _ => Subject::Failed(troubled),
            },
            created_at: run.updated_at,
            dismissed: false,
        }
    }
}

/// The same for all the runs of one agent in one project. An agent elsewhere has no id, so its name
/// stands in, or else its member and what they called the run.
pub fn agent_key(run: &Run) -> String {
    let agent = match (run.agent_id, run.executor, &run.agent_name) {
        (Some(id), ..) => id.to_string(),
        (None, Executor::External, None) => format!("{} {}", run.created_by, run.title),
        (None, executor, _) => format!("{executor} {}", run.worker()),
    };
    digest(format!("{} {agent}", run.project_id))
}
