//! 10,000 schedules: what they cost while none is due, and how late they fire when all are at once.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use domain::Timestamp;
use markdoc::wire::Dialect;
use serde_json::{Value, json};

use crate::Settings;
use crate::api::{Api, field};
use crate::report::{Table, median};
use crate::server::{Contender, Server};

const PLAYBOOKS: usize = 100;
const BLOCKS_EACH: usize = 100;
/// Time enough to store the playbooks, settle and idle before they fall due.
const LEAD: i64 = 60;
const SETTLING: Duration = Duration::from_secs(15);
const IDLING: Duration = Duration::from_secs(30);

pub async fn run(settings: &Settings) -> Result<Table> {
    let mut runs = Vec::new();
    for _ in 0..settings.runs {
        let server = Server::start(Contender::Crewroom(Dialect::Hocuspocus), settings).await?;
        runs.push(measure(&server).await?);
    }
    let mut table = Table::new(
        "10,000 schedules, all due in the same second",
        &["Idle CPU in 30 s, ms", "Until the last firing is on disk, ms"],
    );
    table.row([0, 1].map(|column| format!("{:.0}", median(runs.iter().map(|run| run[column])))));
    Ok(table)
}

async fn measure(server: &Server) -> Result<[f64; 2]> {
    let api = server.api()?;
    let due = Timestamp::from_second((Timestamp::now().as_second() + LEAD) / 60 * 60 + 60)?;
    let schedule = due.strftime("%M %H * * *").to_string();
    let agents = (0..PLAYBOOKS).map(|number| add_playbook(api, number, &schedule));
    let agents = agents.collect::<Result<Vec<_>>>()?;

    tokio::time::sleep(SETTLING).await;
    let before = server.cpu_seconds()?;
    tokio::time::sleep(IDLING).await;
    let idle = server.cpu_seconds()? - before;

    let left = Duration::try_from(due.duration_since(Timestamp::now()));
    tokio::time::sleep(left.context("the playbooks took too long to store")?).await;
    // Schedules that are due together fire in the order in which they were stored.
    while firings(api, &agents[PLAYBOOKS - 1])? < BLOCKS_EACH {
        ensure!(Timestamp::now().as_second() < due.as_second() + LEAD, "they did not all fire");
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    let late = Timestamp::now().duration_since(due).as_secs_f64();
    for agent in &agents {
        ensure!(firings(api, agent)? == BLOCKS_EACH, "a schedule fired out of turn, or not at all");
    }
    Ok([idle * 1000.0, late * 1000.0])
}

/// Returns the id of the agent that its blocks fire.
fn add_playbook(api: &Api, number: usize, schedule: &str) -> Result<String> {
    let agent = api.post("/agents", &json!({ "name": format!("Agent {number}") }))?;
    let document = field(&agent, "documentId")?;
    let block = format!("## When: cron `{schedule}` UTC\n\n[agent](agent:{document})\n\n");
    api.create(&format!("playbooks/{number}/PLAYBOOK"), &block.repeat(BLOCKS_EACH))?;
    field(&agent, "agentId")
}

fn firings(api: &Api, agent: &str) -> Result<usize> {
    let page = api.call("GET", &format!("/agents/{agent}/firings"), "application/json", "")?;
    Ok(serde_json::from_str::<Value>(&page)?["items"].as_array().map_or(0, Vec::len))
}
