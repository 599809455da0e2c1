//! Which server a command talks to, and as whom.

use std::{fs, path::PathBuf, time::Duration};

use anyhow::Context;
use clap::Args;
use url::Url;

use super::{client::Client, exit::Exit, output::Output};

#[derive(Args)]
#[command(next_help_heading = "Server")]
pub struct Remote {
    /// The server's address. The API token is read from CREWROOM_TOKEN
    #[arg(long, env = "CREWROOM_URL", default_value = "http://127.0.0.1:7420", global = true)]
    url: Url,
    /// A PEM file of certificate authorities to trust, besides the public ones
    #[arg(long, env = "CREWROOM_CA_FILE", value_name = "FILE", global = true)]
    ca_file: Option<PathBuf>,
    /// Print JSON, for scripts
    #[arg(long, env = "CREWROOM_JSON", global = true)]
    #[arg(value_parser = clap::builder::FalseyValueParser::new())]
    json: bool,
}

impl Remote {
    pub fn connect(&self) -> anyhow::Result<(Client, Output)> {
        // A token in a flag would show in the process list.
        let token = std::env::var("CREWROOM_TOKEN").map_err(|_| {
            Exit::Denied.because("set CREWROOM_TOKEN to an API token, which Settings can make")
        })?;
        let authorities = self.ca_file.as_ref().map(fs::read).transpose();
        let authorities = authorities.context("cannot read --ca-file")?.unwrap_or_default();
        let http = outbound::http::client_trusting(&authorities).context("--ca-file is wrong")?;
        let client = Client {
            http: http.timeout(TIMEOUT).build()?,
            origin: self.url.origin().ascii_serialization(),
            token: token.trim().to_owned(),
        };
        Ok((client, Output { json: self.json }))
    }
}

/// Longer than the server holds any request.
const TIMEOUT: Duration = Duration::from_secs(90);
