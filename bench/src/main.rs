//! Crewroom's load generator. `docs/performance.md` describes the method.
//!
//! Every run gets a new server process and data folder. The generator keeps to one thread, and
//! a scenario fails, rather than report a figure, if its clients do not end with the right text.

mod api;
mod client;
mod contest;
mod fleet;
mod load;
mod report;
mod scenarios;
mod server;
mod tab;
mod wide;
mod yjs;

use std::path::PathBuf;

use clap::{Parser, ValueEnum};

use crate::scenarios::Scenario;
use crate::server::Contender;

/// Measures Crewroom beside other Yjs servers.
#[derive(Parser)]
struct Settings {
    /// The scenarios to run [default: all but the soak]
    scenarios: Vec<Scenario>,
    /// One run of the six scenarios that hold the main targets against other servers
    #[arg(long, conflicts_with_all = ["scenarios", "runs"])]
    quick: bool,
    /// The servers to measure [default: all]
    #[arg(long, value_delimiter = ',')]
    servers: Vec<Contender>,
    /// Runs of each measurement, of which the median is shown
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Measured keystrokes for each typist
    #[arg(long, default_value_t = 300, value_parser = clap::value_parser!(u32).range(1..))]
    keystrokes: u32,
    /// How long the soak lasts
    #[arg(long, default_value_t = 1200)]
    soak_seconds: u64,
    /// Show every read of `wide-reads`, and not only the worst
    #[arg(long)]
    every_row: bool,
    /// Crewroom's binary
    #[arg(long, env = "CREWROOM_BIN")]
    crewroom: PathBuf,
    /// The folder that bench/peers/install has filled
    #[arg(long, env = "CREWROOM_BENCH_PEERS")]
    peers: PathBuf,
    /// A folder with recorded typing in traces/
    #[arg(long, env = "CREWROOM_CORPUS")]
    corpus: Option<PathBuf>,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<()> {
    let mut settings = Settings::parse();
    if settings.quick {
        (settings.scenarios, settings.runs) = (Scenario::QUICK.into(), 1);
    }
    rlimit::increase_nofile_limit(u64::MAX)?;
    let mut failures = Vec::new();
    for scenario in Scenario::value_variants() {
        let by_default = settings.scenarios.is_empty() && *scenario != Scenario::Soak;
        if by_default || settings.scenarios.contains(scenario) {
            match scenario.run(&settings).await {
                Ok(table) => println!("{table}"),
                Err(failure) => failures.push(format!("{scenario:?}: {failure:#}")),
            }
        }
    }
    anyhow::ensure!(failures.is_empty(), "{}", failures.join("\n"));
    Ok(())
}
