//! `crewroom run`.

use std::cmp::Reverse;

use clap::{Args, Subcommand};
use domain::{
    id::{AgentId, RunId},
    run::{Run, RunState},
    thread::Message,
};
use futures_util::{StreamExt, TryStreamExt, stream};
use serde_json::json;

use super::{
    client::Client,
    exit::{interruptible, was_interrupted},
    files,
    follow::{Follower, Until},
    input::Input,
    lookup::run_path,
    output::{self, Field, Output, inert},
    place::Place,
    remote::Remote,
};
use crate::console::note;

const PROJECTS_AT_ONCE: usize = 8;

const FIELDS: &[Field] = &[
    ("Id", "/runId"),
    ("Title", "/title"),
    ("State", "/state"),
    ("Failure", "/failure/detail"),
    ("Agent", "/agentName"),
    ("Visibility", "/visibility"),
    ("Open gates", "/needsInputCount"),
    ("Created", "/createdAt"),
    ("Changed", "/updatedAt"),
];

#[derive(Args)]
pub struct Command {
    #[command(flatten)]
    remote: Remote,
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// List runs, the most recently changed first
    #[command(alias = "ls")]
    List(List),
    /// Show a run
    Get { id: RunId },
    /// Give the coordinator a task, and print its reply
    Start(Start),
    /// Print a run's replies as they come, until it has nothing more to do
    Watch { id: RunId },
    /// Print a run's messages so far
    Log { id: RunId },
    /// Cancel a run, with its turns and gates
    Cancel { id: RunId },
    /// Mark a run as done
    Complete { id: RunId },
}

#[derive(Args)]
struct List {
    /// A project's name or id [default: all of yours]
    #[arg(long)]
    project: Option<String>,
    /// idle, active, blocked, completed, failed, cancelled or indeterminate
    #[arg(long)]
    state: Option<RunState>,
    /// The most to show
    #[arg(long, value_name = "N", default_value_t = 50)]
    limit: usize,
}

#[derive(Args)]
pub struct Start {
    /// What to do; - reads it from standard input
    message: String,
    #[command(flatten)]
    place: Place,
    /// Print the run's id, and leave it running
    #[arg(long, short)]
    detach: bool,
}

impl Command {
    pub async fn run(self) -> anyhow::Result<()> {
        let (server, output) = self.remote.connect()?;
        let end = async |id, how| {
            let path = run_path(server.run(id).await?.project_id, id);
            output.one(&server.post::<Run>(&format!("{path}/{how}"), &json!({})).await?, FIELDS)
        };
        match self.action {
            Action::List(list) => list.run(&server, output).await,
            Action::Get { id } => output.one(&server.run(id).await?, FIELDS),
            Action::Start(start) => start.run(&server, output, None).await,
            Action::Watch { id } => watch(&server, output, server.run(id).await?).await.map(drop),
            Action::Log { id } => log(&server, output, server.run(id).await?).await,
            Action::Cancel { id } => end(id, "cancel").await,
            Action::Complete { id } => end(id, "complete").await,
        }
    }
}

async fn watch(server: &Client, output: Output, run: Run) -> anyhow::Result<Run> {
    let thread = run.root_thread;
    Follower::new(server, output, run, thread).follow(Until::Rest, &mut Input::default()).await
}

async fn log(server: &Client, output: Output, run: Run) -> anyhow::Result<()> {
    let messages: Vec<Message> =
        server.list(&format!("/threads/{}/messages", run.root_thread)).await?;
    if output.json {
        return output.list(&messages, &[]);
    }
    let line = |Message { author_name, text, tools, .. }: &Message| {
        let author = author_name.as_deref().unwrap_or(run.worker());
        let tools: String =
            tools.iter().map(|it| format!(" [{}: {}]", it.name, it.state)).collect();
        inert(&format!("{author}: {text}{tools}\n"))
    };
    output::text(&messages.iter().map(line).collect::<String>())
}

impl List {
    async fn run(self, server: &Client, output: Output) -> anyhow::Result<()> {
        let projects = match &self.project {
            Some(name) => vec![server.project(Some(name)).await?],
            None => server.projects().await?,
        };
        let filter = self.state.map(|state| format!("?state={state}")).unwrap_or_default();
        let paths: Vec<_> =
            projects.iter().map(|it| format!("/projects/{}/runs{filter}", it.id)).collect();
        let pages = stream::iter(&paths).map(|path| server.first::<Run>(self.limit, path));
        let mut runs: Vec<Run> = pages.buffered(PROJECTS_AT_ONCE).try_concat().await?;
        runs.sort_by_key(|run| Reverse(run.updated_at));
        runs.truncate(self.limit);
        let row = |run: &Run| {
            let project = projects.iter().find(|it| it.id == run.project_id);
            json!({ "run": run, "agent": run.worker(), "project": project.map(|it| &it.name) })
        };
        let columns = [
            ("Id", "/run/runId"),
            ("State", "/run/state"),
            ("Project", "/project"),
            ("Agent", "/agent"),
            ("Changed", "/run/updatedAt"),
            ("Title", "/run/title"),
        ];
        output.table(&runs, &runs.iter().map(row).collect(), &columns)
    }
}

impl Start {
    /// A run that is followed is completed when its reply ends, and cancelled by Ctrl-C.
    pub async fn run(
        self,
        server: &Client,
        output: Output,
        agent: Option<AgentId>,
    ) -> anyhow::Result<()> {
        let message = match self.message.as_str() {
            "-" => files::read("-".as_ref())?.markdown,
            _ => self.message,
        };
        let (runs, visibility) = self.place.resolve(server).await?;
        let new = json!({ "firstMessage": message, "agentId": agent, "visibility": visibility });
        let run: Run = server.post(&runs, &new).await?;
        let path = run_path(run.project_id, run.id);
        let run: Run = server.post(&format!("{path}/start"), &json!({})).await?;
        if self.detach {
            return if output.json {
                output.one(&run, &[])
            } else {
                output::line(&run.id.to_string())
            };
        }
        note!("Running at {}{path}", server.origin);
        let outcome = interruptible(watch(server, output, run)).await;
        if outcome.is_ok() {
            server.farewell(&format!("{path}/complete")).await;
        } else if was_interrupted(&outcome) {
            server.farewell(&format!("{path}/cancel")).await;
        }
        outcome.map(drop)
    }
}
