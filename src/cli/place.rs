//! The flags of every command that starts a run.

use clap::Args;

use super::client::Client;

/// Where a new run goes.
#[derive(Args)]
pub struct Place {
    /// The project's name or id [default: your personal one]
    #[arg(long)]
    project: Option<String>,
    /// Let the project see it, and any of its owners and contributors answer its gates
    #[arg(long, requires = "project")]
    shared: bool,
}

impl Place {
    /// Where to post a new run, and its visibility.
    pub async fn resolve(&self, server: &Client) -> anyhow::Result<(String, &'static str)> {
        let project = server.project(self.project.as_deref()).await?.id;
        Ok((format!("/projects/{project}/runs"), if self.shared { "project" } else { "private" }))
    }
}
