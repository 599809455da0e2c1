use clap::Subcommand;
use serde_json::json;
use services::accounts::{self, links};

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
                println!(
                    "{}",
                    json!({ "id": member.id, "name": member.name, "token": token.token })
                );
            }
            Self::Link { name, data } => {
                println!("{}", links::for_password(&data.open()?, name).await?.url)
            }
        }
        Ok(())
    }
}
