//! `crewroom agent`.

mod chat;
mod transfer;

use std::path::PathBuf;

use clap::{Args, Subcommand};
use domain::{header::Folder, id::ThreadId};
use reqwest::Method;
use serde_json::{Value, json};

use super::{client, output::Field, remote::Remote, run::Start};

const COLUMNS: &[Field] = &[
    ("Id", "/agentId"),
    ("Name", "/name"),
    ("Scope", "/scope"),
    ("Enabled", "/enabled"),
    ("Model", "/model"),
    ("Last run", "/lastRunAt"),
];

const FIELDS: &[Field] = &[
    ("Id", "/agentId"),
    ("Name", "/name"),
    ("Description", "/description"),
    ("Document", "/documentPath"),
    ("Header problem", "/headerProblem/message"),
    ("Enabled", "/enabled"),
    ("Model", "/model"),
    ("Folder", "/folderPath"),
    ("Default file", "/defaultFile"),
    ("Memory, in characters", "/memoryChars"),
    ("File grants", "/grants/files"),
    ("Board grants", "/grants/boards"),
    ("MCP grants", "/grants/mcpServers"),
    ("Runs in 7 days", "/runCount7d"),
    ("Last run", "/lastRunAt"),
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
    /// List the organisation's agents and your own
    #[command(alias = "ls")]
    List,
    /// Show an agent, with its grants, default file and the size of its memory
    Get {
        /// Its id or name
        agent: String,
    },
    /// Create an agent of your own
    Create {
        name: String,
        /// What it is for
        #[arg(long)]
        description: Option<String>,
        /// A model's name or alias
        #[arg(long)]
        model: Option<String>,
        /// Its group in the grid: core, background or in-conversation
        #[arg(long)]
        folder: Option<Folder>,
        /// The file that opens with it, relative to its folder, or none [default: overview]
        #[arg(long, value_name = "PATH")]
        default_file: Option<String>,
    },
    /// Choose the file that opens with an agent
    DefaultFile {
        /// Its id or name
        agent: String,
        /// A path inside its folder, none to open nothing, or reset for overview
        #[arg(value_name = "PATH|none|reset")]
        path: String,
    },
    /// Make agents of Markdown files, which are kept byte for byte
    Import {
        /// Files, or folders to search for files that have frontmatter
        #[arg(required = true)]
        files: Vec<PathBuf>,
    },
    /// Print an agent's file, or write agents' files to a folder
    Export(transfer::Export),
    /// Give an agent a task, and print its reply
    Run {
        /// Its id or name
        agent: String,
        #[command(flatten)]
        start: Start,
    },
    /// Talk with an agent, a line of standard input at a time
    Chat {
        /// Its id or name
        agent: String,
        /// Carry on an earlier chat
        #[arg(long, value_name = "ID")]
        thread: Option<ThreadId>,
    },
}

impl Command {
    pub async fn run(self) -> anyhow::Result<()> {
        let (server, output) = self.remote.connect()?;
        match self.action {
            Action::List => output.list(&server.list::<Value>("/agents").await?, COLUMNS),
            Action::Get { agent } => {
                let id = server.agent(&agent).await?.agent_id;
                output.one(&server.get::<Value>(&format!("/agents/{id}")).await?, FIELDS)
            }
            Action::Create { name, description, model, folder, default_file } => {
                let new = json!({
                    "name": name,
                    "description": description,
                    "model": model,
                    "folder": folder,
                    "defaultFile": default_file,
                });
                output.one(&server.post::<Value>("/agents", &new).await?, FIELDS)
            }
            Action::DefaultFile { agent, path } => {
                let id = server.agent(&agent).await?.agent_id;
                let chosen = json!({ "defaultFile": (path != "reset").then_some(path) });
                let request = server.request(Method::PUT, &format!("/agents/{id}/default-file"));
                let answer: Value = client::json(request.json(&chosen)).await?;
                output.one(&answer, &[("Default file", "/defaultFile"), ("Exists", "/exists")])
            }
            Action::Import { files } => transfer::import(&server, files).await?.conclude(output),
            Action::Export(export) => export.run(&server, output).await,
            Action::Run { agent, start } => {
                start.run(&server, output, Some(server.agent(&agent).await?.agent_id)).await
            }
            Action::Chat { agent, thread } => {
                chat::run(&server, output, server.agent(&agent).await?, thread).await
            }
        }
    }
}
