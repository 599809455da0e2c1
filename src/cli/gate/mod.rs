//! `crewroom gate`.

mod ask;

use clap::{Args, Subcommand};
use domain::{
    diff::SpanKind,
    gate::{Gate, GateKind, Remember},
    id::GateId,
};
use serde_json::{Value, json};

use super::{
    client::{Client, Failure},
    exit::Exit,
    lookup::run_path,
    output::{self, inert},
    remote::Remote,
};
use crate::console::note;

#[derive(Args)]
pub struct Command {
    #[command(flatten)]
    remote: Remote,
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Ring the bell, and wait for a person's decision
    #[command(after_help = "Exit status: 0 approved or answered; 1 rejected, expired or \
        cancelled; 2 to 6 an error; 130 interrupted.")]
    Ask(ask::Ask),
    /// List the gates that wait for you
    #[command(alias = "ls")]
    List,
    /// Show what a gate asks, with the changes that approval would make
    #[command(alias = "show")]
    Get { id: GateId },
    /// Approve a request
    Approve {
        id: GateId,
        /// Words for the agent
        text: Option<String>,
        /// How far an approval of writes reaches: once, chat or always
        #[arg(long, value_name = "HOW", default_value = "once")]
        remember: Remember,
    },
    /// Reject a request, or decline a question
    Reject {
        id: GateId,
        /// Words for the agent
        text: Option<String>,
    },
    /// Answer a question
    Answer { id: GateId, text: String },
}

impl Command {
    pub async fn run(self) -> anyhow::Result<()> {
        let (server, output) = self.remote.connect()?;
        let (id, verdict, text, remember) = match self.action {
            Action::Ask(ask) => return ask.run(&server, output).await,
            Action::List => {
                let columns = [
                    ("Id", "/requestId"),
                    ("Kind", "/kind"),
                    ("Asked", "/createdAt"),
                    ("Run", "/runTitle"),
                    ("Prompt", "/prompt"),
                ];
                return output.list(&waiting(&server).await?, &columns);
            }
            Action::Get { id } if output.json => return output.one(&find(&server, id).await?, &[]),
            Action::Get { id } => return output::line(&describe(&find(&server, id).await?)),
            Action::Approve { id, text, remember } => (id, "approve", text, remember),
            Action::Reject { id, text } => (id, "reject", text, Remember::Once),
            Action::Answer { id, text } => (id, "answer", Some(text), Remember::Once),
        };
        let gate = decide(&server, &find(&server, id).await?, verdict, text, remember).await?;
        output.one(&gate, &[("Prompt", "/prompt"), ("State", "/state"), ("Answer", "/answer")])
    }
}

/// The bell's items that are gates. One that was dismissed still waits.
async fn waiting(server: &Client) -> Result<Vec<Value>, Failure> {
    let mut bell: Vec<Value> = server.list("/notifications?includeDismissed=true").await?;
    bell.retain(|item| item["requestId"].is_string());
    Ok(bell)
}

async fn find(server: &Client, id: GateId) -> anyhow::Result<Gate> {
    let item = waiting(server).await?.into_iter().find(|item| item["requestId"] == json!(id));
    let item = item.ok_or_else(|| Exit::NotFound.because(format!("no gate {id} waits for you")))?;
    let (project, run) = serde_json::from_value(json!([item["projectId"], item["runId"]]))?;
    Ok(server.get(&format!("{}/gates/{id}", run_path(project, run))).await?)
}

async fn decide(
    server: &Client,
    gate: &Gate,
    verdict: &str,
    text: Option<String>,
    remember: Remember,
) -> Result<Gate, Failure> {
    let path = format!("{}/gates/{}/{verdict}", run_path(gate.project_id, gate.run_id), gate.id);
    let answer =
        json!({ "expectedStateVersion": gate.state_version, "text": text, "remember": remember });
    server.post(&path, &answer).await
}

fn link(server: &Client, gate: &Gate) -> String {
    format!("{}{}?gate={}", server.origin, run_path(gate.project_id, gate.run_id), gate.id)
}

/// All that a person must see before they decide. Changes are marked as `git diff --word-diff` does.
fn describe(gate: &Gate) -> String {
    let mut lines = vec![gate.ask.prompt.clone()];
    lines.extend(gate.ask.options.iter().map(|option| format!("  - {option}")));
    for change in &gate.ask.changes {
        for hunk in &change.diff {
            let marked = hunk.spans.iter().map(|span| match span.kind {
                SpanKind::Same => span.text.clone(),
                SpanKind::Added => format!("{{+{}+}}", span.text),
                SpanKind::Removed => format!("[-{}-]", span.text),
            });
            lines.push(format!("@@ {}:{}\n{}", change.path, hunk.line, marked.collect::<String>()));
        }
    }
    lines.extend(gate.ask.standing.iter().map(|write| {
        format!("Agent {} could then write in {} without asking.", write.agent_id, write.folder)
    }));
    inert(&lines.join("\n"))
}

/// Tells whoever follows a run that it has stopped at `gate`.
pub fn announce(server: &Client, gate: &Gate, can_answer: bool) {
    note!("{}\nWaiting for a decision at {}", describe(gate), link(server, gate));
    if can_answer {
        eprint!("{}", prompt(gate));
    }
}

pub async fn answer_typed(server: &Client, gate: &Gate, line: &str) {
    let (verdict, text) = match (gate.ask.kind, line.trim().to_lowercase().as_str()) {
        (GateKind::Approval, "y" | "yes") => ("approve", None),
        (GateKind::Approval, "n" | "no") => ("reject", None),
        (GateKind::Approval, _) | (_, "") => return eprint!("{}", prompt(gate)),
        (GateKind::Question, _) => ("answer", Some(line.to_owned())),
    };
    if let Err(failure) = decide(server, gate, verdict, text, Remember::Once).await {
        note!("That was not taken: {failure}");
    }
}

fn prompt(gate: &Gate) -> &'static str {
    match gate.ask.kind {
        GateKind::Approval => "Approve? [y/n] ",
        GateKind::Question => "Your answer: ",
    }
}
