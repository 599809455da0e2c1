//! A gate opens in a shared run, and reaches the bell and Flow of every tab of its project.

use std::time::Instant;

use anyhow::{Result, ensure};
use futures_util::future::try_join_all;
use markdoc::wire::Dialect;
use serde_json::json;

use crate::Settings;
use crate::api::{Api, field};
use crate::client::in_time;
use crate::contest::verdict;
use crate::report::{Table, median};
use crate::server::{Contender, Server};
use crate::tab::Tab;

const MEMBERS: usize = 100;
const TABS_EACH: usize = 10;
const WARM_UP: usize = 3;
const GATES: usize = 30;

pub async fn run(settings: &Settings) -> Result<Table> {
    let mut runs = Vec::new();
    for _ in 0..settings.runs {
        let server = Server::start(Contender::Crewroom(Dialect::Hocuspocus), settings).await?;
        runs.push(measure(&server, settings).await?);
    }
    let percentile = |percent: usize| {
        let each = runs.iter().map(|sorted| sorted[(sorted.len() * percent).div_ceil(100) - 1]);
        median(each)
    };
    let mut table = Table::new(
        "A gate reaches 1,000 subscribed tabs, from the request",
        &["Median, ms", "p99, ms", "Slowest, ms", "Target"],
    );
    let [typical, p99, slowest] = [50, 99, 100].map(percentile);
    let target = format!("p99 under 50: {}", verdict(p99, p99 < 50.0));
    table.row([format!("{typical:.1}"), format!("{p99:.1}"), format!("{slowest:.1}"), target]);
    Ok(table)
}

/// Milliseconds for each gate to reach each tab, sorted.
async fn measure(server: &Server, settings: &Settings) -> Result<Vec<f64>> {
    let api = server.api()?;
    let project = field(&api.post("/projects", &json!({ "name": "Bench" }))?, "id")?;
    let mut tabs = Vec::new();
    for member in 0..MEMBERS {
        let added = server.add_member(settings, &format!("Member {member}")).await?;
        let path = format!("/projects/{project}/members/{}", field(&added, "id")?);
        api.call("PUT", &path, "application/json", r#"{"role":"contributor"}"#)?;
        for _ in 0..TABS_EACH {
            let mut tab = Tab::open(server, &field(&added, "token")?).await?;
            tab.subscribe("inbox").await?;
            tab.subscribe(&format!("flow:{project}")).await?;
            tabs.push(tab);
        }
    }
    let new = json!({ "firstMessage": "Deploy", "executor": "external", "visibility": "project" });
    let runs = format!("/projects/{project}/runs");
    let gates = format!("{runs}/{}/gates", field(&api.post(&runs, &new)?, "runId")?);

    let mut latencies = Vec::new();
    for round in 0..WARM_UP + GATES {
        let (gate, reached) = open_gate(api, &gates, &mut tabs).await?;
        latencies.extend(reached.into_iter().filter(|_| round >= WARM_UP));
        api.post(&format!("{gates}/{gate}/approve"), &json!({ "expectedStateVersion": 1 }))?;
        let closed =
            tabs.iter_mut().map(|tab| tab.receives(["gate.closed", "notification.removed"]));
        in_time(try_join_all(closed)).await?;
    }
    latencies.sort_by(f64::total_cmp);
    Ok(latencies)
}

/// The request blocks, so tabs that are reached before its answer count as reached after it.
async fn open_gate(api: &Api, gates: &str, tabs: &mut [Tab]) -> Result<(String, Vec<f64>)> {
    let start = Instant::now();
    let opened =
        api.post(gates, &json!({ "kind": "approval", "prompt": "Deploy to production?" }))?;
    let gate = field(&opened, "requestId")?;
    let reached = tabs.iter_mut().map(async |tab| {
        let text = tab.receives(["gate.opened", "notification.added"]).await?;
        ensure!(text.contains(&gate), "a tab was told of another gate");
        Ok(start.elapsed().as_secs_f64() * 1000.0)
    });
    let reached = in_time(try_join_all(reached)).await?;
    Ok((gate, reached))
}
