//! The seeded installation starts, idles, takes turns and imports agents.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde_json::Value;

use super::installation::Installation;
use super::model::Model;
use super::names::Size;
use super::prose::Prose;
use super::seeding::agent_file;
use super::turns::{self, Chat};
use crate::Settings;
use crate::contest::verdict;
use crate::report::{Table, median, percentile};
use crate::server::Server;

/// Long enough for the sweep at start, and for the actors that it loaded to stop.
const SETTLING: Duration = Duration::from_secs(5);
const IDLING: Duration = Duration::from_secs(10);
const AGENT_FILES: usize = 1000;

pub async fn run(settings: &Settings) -> Result<Table> {
    let model = Model::start().await?;
    let Installation { server, names, start_ms } =
        Installation::start(settings, Size::FULL, &model).await?;
    let mut table = Table::new("Work on the seeded installation", &["Work", "Figure", "Target"]);
    let mut row = |work: &str, figure: f64, under: f64| {
        let target = format!("under {under}: {}", verdict(figure, figure < under));
        table.row([work.into(), format!("{figure:.2}"), target]);
    };
    row("Start to ready, s", start_ms / 1000.0, 0.5);
    tokio::time::sleep(SETTLING).await;
    let starting = server.cpu_seconds()?;
    tokio::time::sleep(IDLING).await;
    row("Idle, MiB", server.resident_mib()?, 40.0);
    row(
        "Idle for 10 s, CPU-seconds",
        ((server.cpu_seconds()? - starting) * 100.0).round() / 100.0,
        0.01,
    );

    let api = server.api()?;
    let (agent, long) = (Some(names.fill("{agentDocument}")), names.fill("{thread}"));
    let (mut tokens, mut medians) = (Vec::new(), Vec::new());
    for (place, chat) in [
        ("a new chat", Chat::begin(&server, api, None).await?),
        ("an agent with 2,000 files", Chat::begin(&server, api, agent).await?),
        ("10,000 messages", Chat::open(&server, &api.token, long).await?),
    ] {
        let (requests, more) = chat.converse(api, &model).await?;
        medians.push(format!("{:.1} ms with {place}", median(requests.clone())));
        row(&format!("Message to model, {place}: p99, ms"), percentile(requests, 0.99), 10.0);
        tokens.extend(more);
    }
    row("Token to 2 tabs: p99, ms", percentile(tokens, 0.99), 10.0);

    let before = server.cpu_seconds()?;
    row("Importing 1,000 agent files, s", import(&server, settings).await?, 5.0);
    let importing = server.cpu_seconds()? - before;
    let (cores, delays) = turns::stream_many(&server, &model).await?;
    row("1,000 turns streaming, cores", cores, 1.0);
    table.note(format!("The median from a message to the model: {}.", medians.join(", ")));
    table.note(format!(
        "Starting, with its sweep, took {starting:.2} CPU-seconds, and the import {importing:.2}. \
         With 1,000 turns streaming, p99 from a token to a tab was {:.0} ms.",
        percentile(delays, 0.99)
    ));
    Ok(table)
}

/// Seconds that the command takes.
async fn import(server: &Server, settings: &Settings) -> Result<f64> {
    let (folder, mut prose) = (tempfile::tempdir()?, Prose::new());
    for number in 0..AGENT_FILES {
        let file = folder.path().join(format!("imported-{number}.md"));
        std::fs::write(file, agent_file(number, &mut prose))?;
    }
    let mut command = server.client(settings)?;
    let start = Instant::now();
    let output = command.args(["agent", "import", "--json"]).arg(folder.path()).output().await?;
    let took = start.elapsed().as_secs_f64();
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let lines: Vec<Value> = serde_json::from_slice(&output.stdout)?;
    let imported = lines.iter().filter(|line| line["outcome"] == "imported").count();
    ensure!(imported == AGENT_FILES, "only {imported} files were imported");
    Ok(took)
}
