use clap::Subcommand;
use serde_json::json;
use services::accounts::{self, links};

use super::output;
use crate::config::Data;

#[derive(Subcommand)]
pub enum Command {
    /// Add a member, and print their id, name and API token as JSON
    Add {
        name: String,
        /// Make them an admin
        #[arg(long)]
        admin: bool,
        #[command(flatten)]
        data: Data,
    },
    /// Print a one-time link at which a member sets their password
    Link {
        name: String,
        #[command(flatten)]
        data: Data,
    },
}

impl Command {
    pub async fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Add { name, admin, data } => {
                let (member, token) = accounts::add(&data.open()?, &name, admin).await?;
                output::line(
                    &json!({ "id": member.id, "name": member.name, "token": token.token })
                        .to_string(),
                )
            }
            Self::Link { name, data } => {
                output::line(&links::for_password(&data.open()?, name).await?.url)
            }
        }
    }
}
