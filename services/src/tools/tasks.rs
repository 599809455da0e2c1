//! `create_tasks`. Adding to a Board that has a wider audience than the run waits at a gate.

use domain::{
    Refusal, Result,
    access::Permission,
    account::Project,
    diff,
    gate::HeldChange,
    path::{Scope, fold},
    task::{TaskColumn, TaskDraft},
    turn::{Outcome, ToolCall},
};
use outbound::model::Tool;
use schema::{
    calls, projects,
    tasks::{self, Addition},
};
use serde::Deserialize;
use serde_json::json;

use super::{Acting, Step, arguments, held};

pub const NAME: &str = "create_tasks";
/// Tasks and subtasks in one call, which a person may have to read through.
const MOST: usize = 200;

pub fn definition() -> Tool {
    Tool {
        name: NAME.into(),
        description: "Add tasks to a project's Board.".into(),
        parameters: json!({
            "type": "object",
            "properties": {
                "tasks": {
                    "type": "array",
                    "items": {
                        "type": "object",
                        "properties": {
                            "title": { "type": "string" },
                            "notes": { "type": "string" },
                            "subtasks": { "type": "array", "items": { "type": "string" } },
                        },
                        "required": ["title"],
                    },
                },
                "project": { "type": "string", "description": "Its name or id. By default, this run's project." },
            },
            "required": ["tasks"],
        }),
    }
}

#[derive(Deserialize)]
struct Arguments {
    tasks: Vec<TaskDraft>,
    project: Option<String>,
}

/// Runs the call, also when it has waited at a gate: the grant may have gone since.
pub async fn run(acting: &Acting, call: &ToolCall) -> Result<Step> {
    let Arguments { tasks, project } = arguments(call)?;
    if !(1..=MOST).contains(&tasks.iter().map(|it| 1 + it.subtasks().len()).sum()) {
        return Err(Refusal::invalid(format!("Add 1 to {MOST} tasks and subtasks in a call.")));
    }
    let drafts: Vec<_> = tasks.into_iter().map(TaskDraft::checked).collect::<Result<_>>()?;
    let project = find_project(acting, project).await?;
    acting.caller.board(project.id, Permission::Write)?;

    let (prompt, change) = shown(acting, &project, &drafts);
    if !held::is_cleared(acting, call, Scope::Project(project.id), prompt, change).await? {
        return Ok(Step::Waiting);
    }

    let (call, addition) = (call.id, addition(acting, &project));
    let added = acting.app.store.write(move |tx| {
        let mut result = format!("Added to the Board of {}:", project.name);
        for draft in &drafts {
            let task = tasks::add(tx, &addition, draft)?;
            result += &format!("\n{} (id {})", task.title, task.id);
        }
        calls::finish(tx, call, Outcome::done(result))
    });
    added.await.map(|()| Step::Finished)
}

async fn find_project(acting: &Acting, wanted: Option<String>) -> Result<Project> {
    let user = acting.caller.id();
    let mut found = acting.app.store.read(move |db| projects::of_member(db, user)).await?;
    let wanted = wanted.filter(|it| !it.trim().is_empty());
    let wanted = wanted.map_or(acting.run.project_id.to_string(), |it| fold(it.trim()));
    found.retain(|it| {
        acting.caller.project(it.id, Permission::Read).is_ok()
            && (it.id.to_string() == wanted || fold(&it.name) == wanted)
    });
    if found.len() > 1 {
        let ids: Vec<_> = found.iter().map(|it| it.id.to_string()).collect();
        let several = format!("Several projects have that name. Give an id: {}.", ids.join(", "));
        return Err(Refusal::invalid(several));
    }
    found.pop().ok_or(Refusal::NotFound("project"))
}

/// What its gate says and shows.
fn shown(acting: &Acting, project: &Project, drafts: &[TaskDraft]) -> (String, HeldChange) {
    let path = format!("board/{}/Board of {}", project.id, project.name.replace('/', " "));
    let what = if drafts.len() == 1 { "a task".into() } else { format!("{} tasks", drafts.len()) };
    let prompt =
        format!("{} wants to add {what} to the Board of {}.", acting.agent_name(), project.name);
    let diff = diff::between("", &drafts.iter().map(TaskDraft::outline).collect::<String>());
    (prompt, HeldChange { path, document_id: None, diff })
}

fn addition(acting: &Acting, project: &Project) -> Addition {
    Addition {
        project: project.id,
        parent: None,
        column: TaskColumn::Todo,
        added_by: acting.agent_name(),
        typed_by: None,
        most_on_board: acting.app.limits.board_tasks,
    }
}
