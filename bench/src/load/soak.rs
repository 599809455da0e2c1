//! Visits that each make new objects of every kind that has an actor, use them and leave without a
//! goodbye. Memory must stop growing, and once they end no actor or socket may be left.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use markdoc::wire::{Dialect, Outbound};
use serde_json::json;
use tokio::time::MissedTickBehavior;

use super::{DIALECTS, until_gauge};
use crate::Settings;
use crate::api::field;
use crate::client::in_time;
use crate::report::{Table, median};
use crate::server::{Contender, Server};
use crate::tab::Tab;
use crate::yjs::script::Script;

const PACE: Duration = Duration::from_millis(250);
/// How much more memory the last quarter may take than the second. The first fills the caches.
const FLAT: f64 = 1.1;

pub async fn run(settings: &Settings) -> Result<Table> {
    let server = Server::start(Contender::Crewroom(Dialect::Hocuspocus), settings).await?;
    let (script, start) = (Script::typist(0, 30), Instant::now());
    let (mut resident, mut most_actors) = (Vec::new(), 0.0_f64);
    let mut pace = tokio::time::interval(PACE);
    pace.set_missed_tick_behavior(MissedTickBehavior::Delay);
    while start.elapsed().as_secs() < settings.soak_seconds {
        pace.tick().await;
        let number = resident.len();
        in_time(edits(&server, number, &script)).await?;
        in_time(works(&server, number)).await?;
        resident.push(server.resident_mib()?);
        most_actors = most_actors.max(server.api()?.gauge("actors")?);
    }
    let cores = server.cpu_seconds()? / start.elapsed().as_secs_f64();
    until_gauge(&server, "sockets", 0.0).await.context("sockets were left over")?;
    until_gauge(&server, "actors", 0.0).await.context("actors were left over")?;

    ensure!(resident.len() >= 4, "the soak was too short");
    let quarters = resident.chunks_exact(resident.len() / 4).take(4);
    let quarters = Vec::from_iter(quarters.map(|samples| median(samples.iter().copied())));
    let mut table = Table::new(
        format!("A soak of {} seconds, which left no actor or socket", settings.soak_seconds),
        &["Visits", "Most actors", "Server cores", "Resident MiB, by quarter", "Flat"],
    );
    table.row([
        resident.len().to_string(),
        most_actors.to_string(),
        format!("{cores:.2}"),
        format!("{quarters:.1?}"),
        if quarters[3] <= quarters[1] * FLAT { "met" } else { "missed" }.to_owned(),
    ]);
    Ok(table)
}

/// Typing and a write in a new document, which every other visit then deletes.
async fn edits(server: &Server, number: usize, script: &Script) -> Result<()> {
    let api = server.api()?;
    let mut document = api.create(&format!("soak/{number}"), &"A line of notes.\n\n".repeat(50))?;
    let rooms = DIALECTS.map(|dialect| server.room_of(Contender::Crewroom(dialect), &document.id));
    let mut typist = rooms[number % 2].enter().await?.0;
    let mut reader = rooms[(number + 1) % 2].enter().await?.0;
    for update in &script.updates {
        typist.send(Outbound::Update(update)).await?;
        reader.next_update().await?;
    }
    api.replace(&mut document, "Typist 0", "Visitor")?;
    reader.next_update().await?;
    if number % 4 < 2 {
        api.call("DELETE", &format!("/documents/{}", document.id), "application/json", "")?;
    }
    Ok(())
}

/// A tab watches a new agent, and a run whose gate is opened and approved.
async fn works(server: &Server, number: usize) -> Result<()> {
    let api = server.api()?;
    let project = field(&api.call("GET", "/me", "application/json", "")?, "personalProjectId")?;
    let agent = api.post("/agents", &json!({ "name": format!("Agent {number}") }))?;
    let agent = field(&agent, "agentId")?;
    let runs = format!("/projects/{project}/runs");
    let run = api.post(&runs, &json!({ "firstMessage": "Deploy", "executor": "external" }))?;
    let mut tab = Tab::open(server, &api.token).await?;
    let thread = format!("thread:{}", field(&run, "rootSessionId")?);
    for topic in ["inbox", &format!("flow:{project}"), &format!("agent:{agent}"), &thread] {
        tab.subscribe(topic).await?;
    }
    let run = format!("{runs}/{}", field(&run, "runId")?);
    let gate =
        api.post(&format!("{run}/gates"), &json!({ "kind": "approval", "prompt": "Go?" }))?;
    let approve = format!("{run}/gates/{}/approve", field(&gate, "requestId")?);
    api.post(&approve, &json!({ "expectedStateVersion": 1 }))?;
    tab.receives(["gate.closed"]).await?;
    api.post(&format!("{run}/complete"), &json!({}))?;
    api.call("DELETE", &format!("/agents/{agent}"), "application/json", "").map(drop)
}
