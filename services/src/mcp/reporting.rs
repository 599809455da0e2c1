//! `report_run`: an external run, reported through a tool. It is private, because a shared one
//! would let a client write to its project with nobody asked.

use domain::{
    Result,
    access::{Caller, Permission},
    id::{CallId, ProjectId, RunId},
    run::{Command, Executor, Run},
    thread::Speaker,
};
use outbound::model::Tool;
use serde::Deserialize;
use serde_json::json;

use crate::{
    App,
    runs::{self, NewRun, RunRef, external},
};

pub const NAME: &str = "report_run";

pub fn definition() -> Tool {
    let text = |description| json!({ "type": "string", "description": description });
    Tool {
        name: NAME.into(),
        description: "Show a piece of your work on the member's Flow. `start` returns a `run_id`. \
            `update` posts progress, and `complete` or `fail` ends the run. One that stays silent \
            for longer than its lease is shown as \"outcome unknown\"."
            .into(),
        parameters: json!({
            "type": "object",
            "properties": {
                "action": { "type": "string", "enum": ["start", "update", "complete", "fail"] },
                "run_id": text("From `start`."),
                "text": text("What the work is, its progress, its result, or why it failed. In Markdown."),
                "project_id": text("For `start`. By default, the member's personal project."),
                "lease_seconds": { "type": "integer", "description": "For `start`. By default, 900." },
            },
            "required": ["action"],
        }),
    }
}

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "lowercase")]
pub enum Report {
    Start { text: String, project_id: Option<ProjectId>, lease_seconds: Option<u32> },
    Update { run_id: RunId, text: String },
    Complete { run_id: RunId, text: Option<String> },
    Fail { run_id: RunId, text: String },
}

pub async fn report(app: &App, caller: &Caller, client: &str, report: Report) -> Result<Run> {
    // MCP gives a request no key by which a repeat could be told.
    let key = CallId::generate().to_string();
    let say =
        async |at, text| runs::post(app, caller, at, text, Some(Speaker::Assistant), &key).await;
    match report {
        Report::Start { text, project_id, lease_seconds } => {
            let new = NewRun {
                first_message: text,
                executor: Some(Executor::External),
                agent_name: Some(client.into()),
                lease_seconds,
                ..NewRun::default()
            };
            let project = project_id.unwrap_or(caller.me.personal_project_id);
            runs::create(app, caller, project, new, &key).await
        }
        Report::Update { run_id, text } => {
            let at = own(app, caller, run_id).await?;
            say(at, text).await?;
            runs::get(app, caller, at, Permission::Read).await
        }
        Report::Complete { run_id, text } => {
            let at = own(app, caller, run_id).await?;
            if let Some(text) = text.filter(|text| !text.trim().is_empty()) {
                say(at, text).await?;
            }
            runs::command(app, caller, at, Command::Complete).await
        }
        Report::Fail { run_id, text } => {
            external::fail(app, caller, own(app, caller, run_id).await?, text).await
        }
    }
}

/// An external run that the caller created.
pub async fn own(app: &App, caller: &Caller, run_id: RunId) -> Result<RunRef> {
    let run = app.store.read(move |db| schema::runs::get(db, run_id)).await?;
    caller.report(&run).map(|()| RunRef { project_id: run.project_id, run_id })
}
