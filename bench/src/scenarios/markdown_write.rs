//! One word at a time, written over HTTP into a large document that a tab has open. The peers have
//! nothing like it, so the ratio is between sizes.

use std::time::Instant;

use anyhow::{Result, ensure};
use markdoc::wire::Dialect;

use crate::Settings;
use crate::client::{in_time, shown};
use crate::report::{Table, median};
use crate::server::{Contender, Server};

const SIZES: [(&str, usize); 2] = [("100 KB", 100_000), ("1 MB", 1_000_000)];
const WRITES: usize = 20;

#[derive(Clone, Copy)]
enum Route {
    Markdown,
    Edits,
}

struct Cost {
    median_ms: f64,
    slowest_ms: f64,
    bytes_to_tab: f64,
}

pub async fn run(settings: &Settings) -> Result<Table> {
    let mut table = Table::new(
        "A one-word write, with a tab joined",
        &["Route", "Document", "Median, ms", "Against 100 KB", "Slowest, ms", "Bytes to the tab"],
    );
    for (name, route) in [("PUT markdown", Route::Markdown), ("POST edits", Route::Edits)] {
        let mut smallest = None;
        for (size_name, size) in SIZES {
            let mut costs = Vec::new();
            for _ in 0..settings.runs {
                let crewroom = Contender::Crewroom(Dialect::Hocuspocus);
                costs.push(measure(&Server::start(crewroom, settings).await?, route, size).await?);
            }
            let typical = median(costs.iter().map(|cost| cost.median_ms));
            table.row([
                name.to_owned(),
                size_name.to_owned(),
                format!("{typical:.1}"),
                format!("{:.1}x", typical / *smallest.get_or_insert(typical)),
                format!("{:.1}", median(costs.iter().map(|cost| cost.slowest_ms))),
                format!("{:.0}", median(costs.iter().map(|cost| cost.bytes_to_tab))),
            ]);
        }
    }
    Ok(table)
}

async fn measure(server: &Server, route: Route, size: usize) -> Result<Cost> {
    let sections = size.div_ceil(section(0).len());
    let mut markdown: String = (0..sections).map(section).collect();
    let api = server.api()?;
    let mut document = api.create("large", &markdown)?;
    let room = server.room(&document.id);
    let (mut tab, state) = room.join().await?;
    let received_at_join = tab.received;

    let (mut updates, mut latencies) = (state, Vec::new());
    let places = (0..WRITES).map(|write| write * sections / WRITES);
    for place in places.clone() {
        let (find, replace) = (word("draft", place), word("final", place));
        markdown = markdown.replacen(&find, &replace, 1);
        let start = Instant::now();
        match route {
            Route::Markdown => api.write(&mut document, &markdown)?,
            Route::Edits => api.replace(&mut document, &find, &replace)?,
        }
        latencies.push(start.elapsed().as_secs_f64() * 1000.0);
        updates.push(in_time(tab.next_update()).await?);
    }

    ensure!(api.read(&document)? == markdown, "the document is not what was written");
    let in_tab = shown(updates)?;
    for place in places {
        ensure!(in_tab.contains(&word("final", place)), "the tab missed a write");
    }
    Ok(Cost {
        slowest_ms: latencies.iter().copied().fold(0.0, f64::max),
        median_ms: median(latencies),
        bytes_to_tab: (tab.received - received_at_join) as f64 / WRITES as f64,
    })
}

fn word(stem: &str, section: usize) -> String {
    format!("{stem}{section:05}")
}

fn section(number: usize) -> String {
    let word = word("draft", number);
    format!(
        "## Part {number:05}\n\n\
         The team met to go over the **open questions** and agreed that the {word} plan should \
         name an owner for each step. Anything that is still unclear by Friday goes back to the \
         [tracker](https://example.com/{number:05}) with a short note on what is missing.\n\n\
         - Check the figures against `report-{number:05}.csv` before they are shared\n\
         - Ask for a second reading of the *summary*\n\n\
         Nothing else changes in this part, and the dates that were set last month still hold.\n\n"
    )
}
