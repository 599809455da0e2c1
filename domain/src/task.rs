//! The Board: a project's tasks in columns, each with one level of subtasks.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    Refusal, Result, Timestamp,
    id::{ProjectId, RunId, TaskId},
    limits::{label, within},
    named_enum,
};

/// Between neighbours' positions, so that a move usually changes one task.
const GAP: i64 = 1 << 20;
const LONGEST_NOTES: usize = 8 * 1024;

named_enum! {
    #[derive(Default)]
    pub enum TaskColumn { #[default] Todo, Doing, Review, Done }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    pub id: TaskId,
    pub project_id: ProjectId,
    pub parent_id: Option<TaskId>,
    pub title: String,
    pub notes: String,
    pub column: TaskColumn,
    /// Orders the tasks of a column, or the subtasks of a task.
    pub position: i64,
    pub added_by: String,
    /// The run that it was last handed to, if everyone who sees the Board may see that run.
    pub run_id: Option<RunId>,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
}

/// A task as a person or an agent words it.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct TaskDraft {
    pub title: String,
    pub notes: Option<String>,
    /// Their titles.
    pub subtasks: Option<Vec<String>>,
}

impl TaskDraft {
    pub fn checked(self) -> Result<Self> {
        let subtasks = self.subtasks().iter().map(|it| title(it)).collect::<Result<_>>()?;
        let notes = self.notes.map(notes).transpose()?;
        Ok(Self { title: title(&self.title)?, notes, subtasks: Some(subtasks) })
    }

    pub fn subtasks(&self) -> &[String] {
        self.subtasks.as_deref().unwrap_or_default()
    }

    /// The task as a person who must approve it, or a model, reads it.
    pub fn outline(&self) -> String {
        let notes = self.notes.iter().flat_map(|it| it.lines()).map(|it| format!("  {it}\n"));
        let subtasks = self.subtasks().iter().map(|it| format!("  - {it}\n"));
        format!("- {}\n", self.title) + &notes.chain(subtasks).collect::<String>()
    }
}

pub fn title(text: &str) -> Result<String> {
    label("A task's title", text)
}

pub fn notes(text: String) -> Result<String> {
    within("A task's notes", text.len(), LONGEST_NOTES).map(|()| text)
}

/// The position that follows the `last` one.
pub fn position_after(last: Option<i64>) -> i64 {
    last.unwrap_or(0) + GAP
}

/// Puts `task` among its `siblings`, which are in order, just before one of them or else last.
/// Returns the tasks whose positions this sets.
pub fn place(mut task: Task, mut siblings: Vec<Task>, before: Option<TaskId>) -> Result<Vec<Task>> {
    siblings.retain(|it| it.id != task.id);
    let Some(before) = before else {
        task.position = position_after(siblings.last().map(|it| it.position));
        return Ok(vec![task]);
    };
    let at = siblings.iter().position(|it| it.id == before).ok_or(Refusal::BoardChanged)?;
    let high = siblings[at].position;
    let low = siblings[..at].last().map_or(high - 2 * GAP, |it| it.position);
    if high - low > 1 {
        task.position = low.midpoint(high);
        return Ok(vec![task]);
    }
    siblings.insert(at, task);
    let spaced = |(task, index): (Task, i64)| Task { position: index * GAP, ..task };
    Ok(siblings.into_iter().zip(1..).map(spaced).collect())
}
