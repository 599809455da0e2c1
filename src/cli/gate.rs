//! `crewroom gate ask`: blocks a script until a person decides.

use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use clap::{Args, Subcommand};
use domain::{
    gate::{Gate, GateState},
    id::ProjectId,
    run::Run,
};
use jiff::SignedDuration;
use reqwest::{Method, RequestBuilder};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::json;

use super::client::{self, Client, Remote};
use crate::server::stop_signal;

const YES: i32 = 0;
const NO: i32 = 1;
const ERROR: i32 = 2;
const INTERRUPTED: i32 = 130;

/// If this process is killed, its gate leaves the bell this long after its last wait has ended.
const LEASE_SECONDS: u32 = 120;
const LONGEST_OUTAGE: Duration = Duration::from_secs(15 * 60);
const RETRY: Duration = Duration::from_secs(1);
/// For cancelling the run, when whoever pressed Ctrl-C is waiting.
const FAREWELL: Duration = Duration::from_secs(5);

#[derive(Subcommand)]
pub enum Command {
    /// Ring the bell, and wait for a person's decision
    #[command(after_help = "Exit status: 0 approved or answered; 1 rejected, expired or \
        cancelled; 2 an error; 130 interrupted.")]
    Ask(Ask),
}

#[derive(Args)]
pub struct Ask {
    /// What to ask
    prompt: String,
    /// Ask for an answer in words, and print it
    #[arg(long)]
    question: bool,
    /// An answer to offer, which makes it a question; may be repeated
    #[arg(long = "option", value_name = "TEXT")]
    options: Vec<String>,
    /// The project's name or id [default: your personal one]
    #[arg(long)]
    project: Option<String>,
    /// Let the project see it, and any of its owners and contributors decide
    #[arg(long, requires = "project")]
    shared: bool,
    /// Give up after this long, such as 30s or 2h
    #[arg(long, value_name = "DURATION", value_parser = seconds)]
    timeout: Option<u32>,
    #[command(flatten)]
    remote: Remote,
}

impl Command {
    /// Returns the exit status.
    pub async fn run(self) -> i32 {
        let Self::Ask(ask) = self;
        ask.run().await.unwrap_or_else(|error| {
            eprintln!("Error: {error:#}");
            ERROR
        })
    }
}

impl Ask {
    async fn run(self) -> anyhow::Result<i32> {
        let client = self.remote.client()?;
        let mut stop = Box::pin(stop_signal()?);
        let run = tokio::select! {
            run = self.create_run(&client) => run?,
            () = &mut stop => return Ok(INTERRUPTED),
        };
        let run = format!("/projects/{}/runs/{}", run.project_id, run.id);
        let outcome = tokio::select! {
            outcome = self.decision(&client, &run) => outcome,
            () = stop => Ok(INTERRUPTED),
        };
        // If this fails, the run has ended already, or its lease will end it.
        let end = if matches!(outcome, Ok(YES | NO)) { "complete" } else { "cancel" };
        let ending = client.request(Method::POST, &format!("{run}/{end}")).timeout(FAREWELL);
        let _ = client::send(ending).await;
        outcome
    }

    async fn create_run(&self, client: &Client) -> anyhow::Result<Run> {
        let path = format!("/projects/{}/runs", self.project(client).await?);
        let new = json!({
            "firstMessage": self.prompt,
            "visibility": if self.shared { "project" } else { "private" },
            "executor": "external",
            "agentName": "crewroom gate ask",
            "leaseSeconds": LEASE_SECONDS,
        });
        persist(client.request(Method::POST, &path).json(&new)).await
    }

    /// The first request, which is not retried, so that a wrong address is an error at once.
    async fn project(&self, client: &Client) -> anyhow::Result<ProjectId> {
        #[derive(Deserialize)]
        struct Project {
            id: ProjectId,
            name: String,
            personal: bool,
        }
        let mut projects: Vec<Project> = client.list("/projects").await?;
        projects.retain(|it| match &self.project {
            Some(wanted) => *wanted == it.id.to_string() || wanted.eq_ignore_ascii_case(&it.name),
            None => it.personal,
        });
        let wanted = self.project.as_deref().unwrap_or_default();
        match &projects[..] {
            [only] => Ok(only.id),
            [] => bail!("you are in no project named {wanted}"),
            _ => bail!("several projects are named {wanted}; give an id"),
        }
    }

    async fn decision(&self, client: &Client, run: &str) -> anyhow::Result<i32> {
        let is_question = self.question || !self.options.is_empty();
        let new = json!({
            "kind": if is_question { "question" } else { "approval" },
            "prompt": self.prompt,
            "options": self.options,
            "expiresInSeconds": self.timeout,
        });
        let open = client.request(Method::POST, &format!("{run}/gates")).json(&new);
        let mut gate: Gate = persist(open).await?;
        eprintln!("Waiting for a decision at {}{run}?gate={}", client.origin, gate.id);
        let wait = format!("{run}/gates/{}?wait=30", gate.id);
        while gate.state == GateState::Pending {
            gate = persist(client.request(Method::GET, &wait)).await?;
        }
        eprintln!("{}", gate.outcome());
        if let Some(answer) = gate.answer.filter(|_| gate.state == GateState::Answered) {
            println!("{answer}");
        }
        Ok(if matches!(gate.state, GateState::Approved | GateState::Answered) { YES } else { NO })
    }
}

/// Sends the same request, with the same key, until the server is back.
async fn persist<T: DeserializeOwned>(request: RequestBuilder) -> anyhow::Result<T> {
    let mut failing_since = None;
    loop {
        match client::json(request.try_clone().context("the request is not valid")?).await {
            Err(failure) if failure.is_transient() => {
                let since = failing_since.get_or_insert_with(|| {
                    eprintln!("The server is not answering. Trying again until it does.");
                    Instant::now()
                });
                if since.elapsed() > LONGEST_OUTAGE {
                    return Err(failure.into());
                }
                tokio::time::sleep(RETRY).await;
            }
            answer => return Ok(answer?),
        }
    }
}

fn seconds(text: &str) -> anyhow::Result<u32> {
    text.parse().or_else(|_| Ok(text.parse::<SignedDuration>()?.as_secs().try_into()?))
}
