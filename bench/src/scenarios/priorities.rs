//! One member lists the most Priorities that they may have, each with the most links.

use std::time::Instant;

use anyhow::{Result, ensure};
use markdoc::wire::Dialect;
use serde_json::{Value, json};

use crate::Settings;
use crate::api::{Api, field};
use crate::contest::verdict;
use crate::report::{Table, median, percentile};
use crate::server::{Contender, Server};

const LIST: &str = "/chief-of-staff/priorities";
const PRIORITIES: usize = 100;
const LINKS: usize = 50;
const SAMPLES: usize = 100;

pub async fn run(settings: &Settings) -> Result<Table> {
    let mut runs = Vec::new();
    for _ in 0..settings.runs {
        let server = Server::start(Contender::Crewroom(Dialect::Hocuspocus), settings).await?;
        let api = server.api()?;
        seed(api)?;
        runs.push((0..SAMPLES).map(|_| list(api)).collect::<Result<Vec<_>>>()?);
    }
    let mut table = Table::new(
        "Listing 100 Priorities with 50 links each",
        &["Median, ms", "Under 30", "p99, ms", "Under 30"],
    );
    let figure = |share| median(runs.iter().map(|run| percentile(run.clone(), share)));
    let cells = |ms: f64| [format!("{ms:.1}"), verdict(ms, ms < 30.0).into()];
    table.row([0.5, 0.99].map(figure).map(cells).concat());
    Ok(table)
}

/// Every link is to a run of its own, which is the most that a list has to look up.
fn seed(api: &Api) -> Result<()> {
    let project = field(&api.post("/projects", &json!({ "name": "Bench" }))?, "id")?;
    for number in 0..PRIORITIES {
        let new = json!({ "outcome": format!("Outcome {number}"), "checklist": ["Plan", "Do"] });
        let id = field(&api.post(LIST, &new)?, "priorityId")?;
        for revision in 1..=LINKS {
            let run = json!({ "firstMessage": format!("Step {revision} of outcome {number}") });
            let run = field(&api.post(&format!("/projects/{project}/runs"), &run)?, "runId")?;
            let link = json!({
                "expectedRevision": revision, "kind": "run", "projectId": project, "runId": run,
            });
            api.post(&format!("{LIST}/{id}/links"), &link)?;
        }
    }
    Ok(())
}

/// Milliseconds until the whole answer has been read.
fn list(api: &Api) -> Result<f64> {
    let start = Instant::now();
    let answer = api.call("GET", LIST, "application/json", "")?;
    let took = start.elapsed().as_secs_f64() * 1000.0;
    let list: Value = serde_json::from_str(&answer)?;
    let priorities = list["items"].as_array().into_iter().flatten();
    let links = priorities.filter_map(|it| it["links"].as_array()).flatten();
    let shown = links.filter(|link| link["state"] == "idle").count();
    ensure!(shown == PRIORITIES * LINKS, "only {shown} links show their run's state");
    Ok(took)
}
