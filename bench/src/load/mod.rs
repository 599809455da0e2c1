//! What one kind of client does to the others, and what time does to the server.

mod bystanders;
pub mod flood;
pub mod reconnects;
pub mod soak;
pub mod stalled_readers;

use std::time::Duration;

use anyhow::Result;
use markdoc::wire::Dialect;

use self::bystanders::Bystanders;
use crate::Settings;
use crate::client::in_time;
use crate::report::{Table, median, percentile};
use crate::server::{Contender, Server};

const TARGET_MS: f64 = 50.0;
const DIALECTS: [Dialect; 2] = [Dialect::YWebsocket, Dialect::Hocuspocus];

/// Makes `trouble` on a new server in each dialect. It has bystanders for as long as it lasts, and
/// returns their latencies with a figure of its own, which `heading` names.
async fn endure(
    settings: &Settings,
    title: &str,
    heading: &str,
    trouble: impl AsyncFn(&Server) -> Result<(Vec<f64>, f64)>,
) -> Result<Table> {
    let headings =
        ["Server", "Median, ms", "p99, ms", heading, "Peak memory, MiB", "p99 under 50 ms"];
    let mut table = Table::new(format!("Other clients' keystrokes, beside {title}"), &headings);
    for contender in DIALECTS.map(Contender::Crewroom) {
        let mut runs = Vec::new();
        for _ in 0..settings.runs {
            let server = Server::start(contender, settings).await?;
            let (latencies, figure) = trouble(&server).await?;
            let [typical, tail] = [0.5, 0.99].map(|share| percentile(latencies.clone(), share));
            runs.push([typical, tail, figure, server.peak_mib()?]);
        }
        let [typical, tail, figure, peak] =
            [0, 1, 2, 3].map(|column| median(runs.iter().map(|run| run[column])));
        table.row([
            contender.name().to_owned(),
            format!("{typical:.1}"),
            format!("{tail:.1}"),
            format!("{figure:.0}"),
            format!("{peak:.0}"),
            if tail < TARGET_MS { "met" } else { "missed" }.to_owned(),
        ]);
    }
    Ok(table)
}

/// Waits until the samples of a gauge in `/metrics` add up to `wanted`.
async fn until_gauge(server: &Server, name: &str, wanted: f64) -> Result<()> {
    in_time(async {
        while server.api()?.gauge(name)? != wanted {
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        Ok(())
    })
    .await
}
