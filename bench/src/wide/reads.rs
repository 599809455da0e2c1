//! Every list, read and search, at full size and at a tenth of it.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::installation::Installation;
use super::model::Model;
use super::names::Size;
use super::probe::Probe;
use super::prose::word;
use crate::Settings;
use crate::contest::verdict;
use crate::report::{Table, median, percentile};

const SLOWEST_MS: f64 = 30.0;
const MOST_GROWTH: f64 = 2.0;
const MOST_SAMPLES: usize = 100;
const FEWEST_SAMPLES: usize = 10;
const TIME_FOR_EACH: Duration = Duration::from_secs(1);
const ROWS_SHOWN: usize = 10;

struct Figures {
    p99: f64,
    median: f64,
    median_at_a_tenth: f64,
}

impl Figures {
    fn growth(&self) -> f64 {
        self.median / self.median_at_a_tenth
    }

    fn is_quick(&self) -> bool {
        self.p99 < SLOWEST_MS
    }

    fn is_flat(&self) -> bool {
        self.growth() <= MOST_GROWTH
    }
}

pub async fn run(settings: &Settings) -> Result<Table> {
    let model = Model::start().await?;
    let tenth = Installation::start(settings, Size::TENTH, &model).await?;
    let full = Installation::start(settings, Size::FULL, &model).await?;
    let mut table = Table::new(
        "Lists, reads and searches, worst first",
        &["Read", "p99, ms", "Under 30", "Median, ms", "At a tenth", "Growth", "At most 2x"],
    );
    let mut rows = Vec::new();
    for probe in described(&full)?.into_iter().chain(harder()).chain(other_interfaces()) {
        match measure(&probe, [&tenth, &full], settings).await {
            Ok(figures) => rows.push((probe, figures)),
            Err(failure) => table.note(format!("**Failed:** {probe}: {failure:#}")),
        }
    }
    let meets_both = |it: &Figures| it.is_quick() && it.is_flat();
    rows.sort_by(|(_, a), (_, b)| meets_both(a).cmp(&meets_both(b)).then(b.p99.total_cmp(&a.p99)));

    let rest =
        rows.split_off(if settings.every_row { rows.len() } else { ROWS_SHOWN.min(rows.len()) });
    for (probe, it) in rows {
        table.row([
            probe.to_string(),
            format!("{:.1}", it.p99),
            verdict(it.p99, it.is_quick()).into(),
            format!("{:.1}", it.median),
            format!("{:.1}", it.median_at_a_tenth),
            format!("{:.1}x", it.growth()),
            verdict(it.growth(), it.is_flat()).into(),
        ]);
    }
    if !rest.is_empty() {
        let count = |holds: fn(&Figures) -> bool| rest.iter().filter(|(_, it)| holds(it)).count();
        let (all, quick, flat) = (rest.len(), count(Figures::is_quick), count(Figures::is_flat));
        table.note(format!(
            "Of the other {all}, {quick} are under 30 ms and {flat} grow at most 2x."
        ));
    }
    Ok(table)
}

/// The two sizes take turns, so that whatever else the machine does slows both.
async fn measure(probe: &Probe, both: [&Installation; 2], settings: &Settings) -> Result<Figures> {
    let (start, mut tenth, mut full) = (Instant::now(), Vec::new(), Vec::new());
    while full.len() < FEWEST_SAMPLES
        || full.len() < MOST_SAMPLES && start.elapsed() < TIME_FOR_EACH
    {
        tenth.push(probe.time(both[0], settings).await?);
        full.push(probe.time(both[1], settings).await?);
    }
    let (median_at_a_tenth, p99) = (median(tenth), percentile(full.clone(), 0.99));
    Ok(Figures { p99, median: median(full), median_at_a_tenth })
}

/// Each `GET` of the server's own description, so that a new route is measured too.
fn described(on: &Installation) -> Result<Vec<Probe>> {
    let description = on.server.api()?.call("GET", "/openapi.json", "application/json", "")?;
    let description: Value = serde_json::from_str(&description)?;
    let paths = description["paths"].as_object().context("the description has no paths")?;
    // Those with servers of their own are outside the API, such as the sockets.
    let is_read = |get: &Value| get.is_object() && get["servers"].is_null();
    let reads = paths.iter().filter(|(_, methods)| is_read(&methods["get"]));
    let probe = |path: &str| {
        Probe::Get(match path {
            "/search" => format!("/search?q={}", word(5000)),
            "/runs" => "/runs?q=plan".into(),
            "/export" => "/export?prefix=organisation/notes/7/".into(),
            "/documents/{id}/editors" => "/documents/{documentId}/editors".into(),
            _ => (path.replace("documents/{id}", "documents/{document}"))
                .replace("threads/{id}", "threads/{thread}")
                .replace("images/{id}", "images/{image}")
                .replace("{revisionId}", "{documentRevision}"),
        })
    };
    Ok(reads.map(|(path, _)| probe(path)).collect())
}

/// Some of those routes again, with inputs that are larger, commoner or further in.
fn harder() -> impl Iterator<Item = Probe> {
    let searches = ["the", "plan", "revi", "t", "review+team", &word(100), "absent"]
        .map(|words| [format!("/search?q={words}"), format!("/threads?q={words}")]);
    let paths = [
        "/documents?prefix=project/{projectId}/&cursor=project/{projectId}/notes/8",
        "/documents/{largeDocument}/markdown",
        "/documents/{largeDocument}/yjs",
        "/documents/{largeDocument}/history/{largeDocumentRevision}",
        "/threads?agentId={agentId}",
        "/threads/{shortThread}/messages",
        "/threads/{heavyThread}/messages",
        "/projects/{projectId}/runs/{longRun}/tree",
        "/projects/{projectId}/runs?column=done",
        "/projects/{projectId}/issues?search=absent",
    ];
    let newcomers = ["/search?q=plan", "/threads?q=plan", "/documents", "/trash"];
    let paths = searches.into_iter().flatten().chain(paths.map(String::from));
    paths.map(Probe::Get).chain(newcomers.map(Probe::GetAsNewcomer))
}

fn other_interfaces() -> impl Iterator<Item = Probe> {
    let topics = [
        "inbox",
        "flow:{projectId}",
        "board:{projectId}",
        "deals:{projectId}",
        "repositories:{projectId}",
        "files:organisation",
        "agent:{agentId}",
        "thread:{shortThread}",
        "thread:{thread}",
        "thread:{heavyThread}",
    ];
    let tools = [
        ("document", json!({ "action": "list" })),
        ("document", json!({ "action": "search", "query": "plan" })),
        ("document", json!({ "action": "read", "id": "{document}" })),
        ("document", json!({ "action": "read", "id": "{largeDocument}" })),
        ("priorities", json!({ "action": "list" })),
    ];
    let commands = [
        "agent list",
        "agent get Reporter",
        "agent export {agentId}",
        "doc ls organisation/notes/7/",
        "doc cat user/document.md",
        "doc cat {largeDocument}",
        "doc search plan",
        "doc history {largeDocument}",
        "run list",
        "run get {runId}",
        "run log {runId}",
        "run log {longRun}",
        "gate list",
    ];
    let tools = tools.map(|(name, arguments)| Probe::Tool(name, arguments));
    topics.map(Probe::Snapshot).into_iter().chain(tools).chain(commands.map(Probe::Command))
}
