use clap::{Args, Subcommand};
use domain::{header::Folder, id::AgentId};
use reqwest::Method;
use serde_json::{Value, json};

use super::client::{self, Remote};

#[derive(Args)]
pub struct Command {
    #[command(flatten)]
    remote: Remote,
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Create an agent of your own
    Create {
        name: String,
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
    /// List the organisation's agents and your own
    List,
    /// Show an agent, with its header, grants, default file and the size of its memory
    Get { id: AgentId },
    /// Choose the file that opens with an agent
    DefaultFile {
        id: AgentId,
        /// A path inside its folder, none to open nothing, or reset for overview
        #[arg(value_name = "PATH|none|reset")]
        path: String,
    },
}

impl Command {
    pub async fn run(self) -> anyhow::Result<()> {
        let server = self.remote.client()?;
        let answer: Value = match self.action {
            Action::Create { name, description, model, folder, default_file } => {
                let new = json!({
                    "name": name,
                    "description": description,
                    "model": model,
                    "folder": folder,
                    "defaultFile": default_file,
                });
                client::json(server.request(Method::POST, "/agents").json(&new)).await?
            }
            Action::List => Value::Array(server.list("/agents").await?),
            Action::Get { id } => server.get(&format!("/agents/{id}")).await?,
            Action::DefaultFile { id, path } => {
                let chosen = json!({ "defaultFile": (path != "reset").then_some(path) });
                let request = server.request(Method::PUT, &format!("/agents/{id}/default-file"));
                client::json(request.json(&chosen)).await?
            }
        };
        println!("{answer:#}");
        Ok(())
    }
}
