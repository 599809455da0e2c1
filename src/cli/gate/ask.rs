//! `crewroom gate ask`: blocks a script until a person decides.

use clap::Args;
use domain::{
    gate::{Gate, GateState},
    run::Run,
};
use jiff::SignedDuration;
use reqwest::Method;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use uuid::Uuid;

use crate::{
    cli::{
        client::{self, Client, Failure, persist},
        exit::{Exit, interruptible},
        lookup::run_path,
        output::{self, Output, inert},
        place::Place,
    },
    console::note,
};

/// If this process is killed, its gate leaves the bell this long after its last wait has ended.
const LEASE_SECONDS: u32 = 120;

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
    #[command(flatten)]
    place: Place,
    /// Give up after this long, such as 30s or 2h
    #[arg(long, value_name = "DURATION", value_parser = seconds)]
    timeout: Option<u32>,
}

impl Ask {
    pub async fn run(self, server: &Client, output: Output) -> anyhow::Result<()> {
        let mut opened = None;
        let decision = interruptible(async {
            let run = self.create_run(server).await?;
            self.decision(server, opened.insert(run_path(run.project_id, run.id))).await
        });
        let decision = decision.await;
        if let Some(run) = opened {
            let end = if decision.is_ok() { "complete" } else { "cancel" };
            server.farewell(&format!("{run}/{end}")).await;
        }

        let gate = decision?;
        note!("{}", inert(&gate.outcome()));
        // Not with `?`: a reader that has gone must not turn a no into the status of a yes.
        let printed = match (&gate.answer, gate.state) {
            _ if output.json => output.one(&gate, &[]),
            (Some(answer), GateState::Answered) => output::line(answer),
            _ => Ok(()),
        };
        match gate.state {
            GateState::Approved | GateState::Answered => printed,
            _ => Err(Exit::No.into()),
        }
    }

    /// Its first request is not retried, so that a wrong address is an error at once.
    async fn create_run(&self, server: &Client) -> anyhow::Result<Run> {
        let (runs, visibility) = self.place.resolve(server).await?;
        let new = json!({
            "firstMessage": self.prompt,
            "visibility": visibility,
            "executor": "external",
            "agentName": "crewroom gate ask",
            "leaseSeconds": LEASE_SECONDS,
        });
        Ok(post_once(server, &runs, new).await?)
    }

    async fn decision(&self, server: &Client, run: &str) -> anyhow::Result<Gate> {
        let is_question = self.question || !self.options.is_empty();
        let new = json!({
            "kind": if is_question { "question" } else { "approval" },
            "prompt": self.prompt,
            "options": self.options,
            "expiresInSeconds": self.timeout,
        });
        let mut gate: Gate = post_once(server, &format!("{run}/gates"), new).await?;
        note!("Waiting for a decision at {}", super::link(server, &gate));
        let wait = format!("{run}/gates/{}?wait=30", gate.id);
        while gate.state == GateState::Pending {
            gate = persist(async || server.get(&wait).await).await?;
        }
        Ok(gate)
    }
}

/// Sends the same request, with the same key, until the server is back.
async fn post_once<T: DeserializeOwned>(
    server: &Client,
    path: &str,
    body: Value,
) -> Result<T, Failure> {
    let key = Uuid::new_v4().to_string();
    persist(async || client::json(server.request_once(Method::POST, path, &key).json(&body)).await)
        .await
}

fn seconds(text: &str) -> anyhow::Result<u32> {
    text.parse().or_else(|_| Ok(text.parse::<SignedDuration>()?.as_secs().try_into()?))
}
