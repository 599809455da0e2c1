//! One member opens and pages Flow, in a project whose runs are mostly another's private ones.

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use markdoc::wire::Dialect;
use serde_json::{Value, json};

use crate::Settings;
use crate::api::field;
use crate::report::{Table, median};
use crate::server::{Contender, Server};
use crate::tab::Tab;

const SIZES: [usize; 2] = [10_000, 100_000];
const COLUMNS: [&str; 3] = ["open", "working", "done"];
const SAMPLES: usize = 30;
const HIDDEN: &str = "Private";

pub async fn run(settings: &Settings) -> Result<Table> {
    let mut table = Table::new(
        "Flow's snapshot, and the last full page of each column",
        &["Runs", "Snapshot, ms", "Open, ms", "Working, ms", "Done, ms"],
    );
    for size in SIZES {
        let mut runs = Vec::new();
        for _ in 0..settings.runs {
            let server = Server::start(Contender::Crewroom(Dialect::Hocuspocus), settings).await?;
            runs.push(measure(&server, &seed(&server, settings, size).await?).await?);
        }
        let figure = |at: usize| format!("{:.1}", median(runs.iter().map(|run| run[at])));
        table.row([size.to_string(), figure(0), figure(1), figure(2), figure(3)]);
    }
    Ok(table)
}

/// A project with `size` runs, spread over all states. Only the oldest tenth are shared.
async fn seed(server: &Server, settings: &Settings, size: usize) -> Result<String> {
    let project = field(&server.api()?.post("/projects", &json!({ "name": "Bench" }))?, "id")?;
    let other = field(&server.add_member(settings, "Other").await?, "id")?;
    let states = r#"["idle","active","blocked","completed","failed","cancelled","indeterminate"]"#;
    server.seed(&format!(
        "WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < {size})
         INSERT INTO runs (id, project_id, root_thread, title, state, started, needs_input_count,
                           visibility, audience, executor, unattended, created_by, created_at, updated_at)
         SELECT id, '{project}', id, iif(shared, 'Shared', '{HIDDEN}'), '{states}' ->> (n % 7), 1, 0,
                iif(shared, 'project', 'private'), iif(shared, '{project}', '{other}'), 'builtin', 0,
                '{other}', n, n
         FROM (SELECT n, n <= {size} / 10 AS shared, printf('00000000-0000-7000-8000-%012d', n) AS id
               FROM numbers)"
    ))?;
    Ok(project)
}

/// Median milliseconds for the snapshot, and then for each column.
async fn measure(server: &Server, project: &str) -> Result<Vec<f64>> {
    let api = server.api()?;
    let mut snapshots = Vec::new();
    for _ in 0..SAMPLES {
        let mut tab = Tab::open(server, &api.token).await?;
        let start = Instant::now();
        snapshots.push(checked(tab.subscribe(&format!("flow:{project}")).await?, start)?.0);
    }
    let mut figures = vec![median(snapshots)];
    for column in COLUMNS {
        let first = format!("/projects/{project}/runs?column={column}");
        let get = |path: &str| {
            let start = Instant::now();
            checked(api.call("GET", path, "application/json", "")?, start)
        };
        let (mut path, mut last_full) = (first.clone(), None);
        while let Some(cursor) = get(&path)?.1["nextCursor"].as_str() {
            last_full = Some(std::mem::replace(&mut path, format!("{first}&cursor={cursor}")));
        }
        let path = last_full.context("a column has only one page")?;
        figures.push(median((0..SAMPLES).map(|_| Ok(get(&path)?.0)).collect::<Result<Vec<_>>>()?));
    }
    Ok(figures)
}

fn checked(answer: String, start: Instant) -> Result<(f64, Value)> {
    let took = start.elapsed().as_secs_f64() * 1000.0;
    ensure!(answer.contains("Shared") && !answer.contains(HIDDEN), "Flow shows the wrong runs");
    Ok((took, serde_json::from_str(&answer)?))
}
