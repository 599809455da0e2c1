//! What each parser and each limited thing costs at a usual size, and at ten times that.
//!
//! Every measurement has a new server, which first does the same with a tiny input, so that what
//! is counted is the input and not the server's warming up.

use std::time::Instant;

use anyhow::Result;
use markdoc::wire::{self, Dialect, Outbound, Presence};
use serde_json::{Value, json};

use crate::Settings;
use crate::api::field;
use crate::contest::verdict;
use crate::report::{Table, median};
use crate::server::{Contender, Server};
use crate::yjs::ms;
use crate::yjs::script::Script;

/// What ten times the input may cost, with room for caches that it no longer fits.
const LINEAR: f64 = 15.0;
/// Less can hide in what the allocator already holds.
const SMALLEST_MIB: f64 = 4.0;

#[derive(Clone, Copy)]
enum Input {
    Prose,
    List,
    Table,
    Merge,
    Nesting,
    Frontmatter,
    Playbook,
    Update(Dialect),
    Presence,
    Message,
    Capture,
    Priorities,
}

/// Each with its usual size.
const INPUTS: [(&str, Input, usize); 13] = [
    ("Importing paragraphs of 100 bytes", Input::Prose, 1000),
    ("Importing list items", Input::List, 3000),
    ("Importing table rows", Input::Table, 1000),
    ("Merging a write that rewords paragraphs", Input::Merge, 1000),
    ("Importing 100 quotes, levels deep", Input::Nesting, 9),
    ("An agent's frontmatter, keys", Input::Frontmatter, 300),
    ("A playbook, blocks", Input::Playbook, 100),
    ("An update on /sync, paragraphs", Input::Update(Dialect::YWebsocket), 2000),
    ("An update on /hocuspocus, paragraphs", Input::Update(Dialect::Hocuspocus), 2000),
    ("Presence, messages", Input::Presence, 2000),
    ("A chat message, bytes", Input::Message, 25_000),
    ("A file in a capture, bytes", Input::Capture, 1_500_000),
    ("Adding Priorities with 50 checklist items", Input::Priorities, 9),
];

pub async fn run(settings: &Settings) -> Result<Table> {
    let mut table = Table::new(
        "Growth, from a usual size to ten times that",
        &[
            "Input",
            "Size",
            "ms",
            "Ten times, ms",
            "Ratio",
            "Memory, MiB",
            "Ten times, MiB",
            "Linear",
        ],
    );
    for (name, input, usual) in INPUTS {
        let mut costs = Vec::new();
        for size in [usual, 10 * usual] {
            let mut runs = Vec::new();
            for _ in 0..settings.runs {
                let server =
                    Server::start(Contender::Crewroom(Dialect::Hocuspocus), settings).await?;
                input.take(&server, 1).await?;
                let before = server.peak_mib()?;
                runs.push([input.take(&server, size).await?, server.peak_mib()? - before]);
            }
            costs.push([0, 1].map(|column| median(runs.iter().map(|run| run[column]))));
        }
        let ([time, memory], [more_time, more_memory]) = (costs[0], costs[1]);
        let figures = [time, more_time, more_time / time, memory, more_memory];
        let is_linear =
            more_time <= LINEAR * time && more_memory <= LINEAR * memory.max(SMALLEST_MIB);
        let figures = figures.map(|figure| format!("{figure:.1}"));
        let row = [name.to_owned(), usual.to_string()].into_iter().chain(figures);
        table.row(Vec::from_iter(row.chain([verdict(more_time, is_linear).into()])));
    }
    Ok(table)
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

fn prose(paragraphs: usize, word: &str) -> String {
    let rest = "plan should name an **owner** for each step, and a [date](/calendar) for it.";
    lines(paragraphs, |number| format!("Part {number} of the {word} {rest}\n\n"))
}

async fn timed<T>(work: impl AsyncFnOnce() -> Result<T>) -> Result<f64> {
    let start = Instant::now();
    work().await.map(|_| ms(start.elapsed()))
}

impl Input {
    /// The milliseconds that the server needs for one of that size.
    async fn take(self, server: &Server, size: usize) -> Result<f64> {
        let (api, name) = (server.api()?, format!("size-{size}"));
        let import = async |markdown: String| timed(async || api.create(&name, &markdown)).await;
        let post = async |route: &str, body: Value| {
            let body = body.to_string();
            timed(async || api.call("POST", route, "application/json", &body)).await
        };
        let me = api.call("GET", "/me", "application/json", "")?;
        let runs = format!("/projects/{}/runs", field(&me, "personalProjectId")?);
        match self {
            Self::Prose => import(prose(size, "draft")).await,
            Self::List => import(lines(size, |it| format!("- Item {it}\n"))).await,
            Self::Table => {
                import(format!("a|b|c\n-|-|-\n{}", "one|two|three\n".repeat(size))).await
            }
            Self::Nesting => import(format!("{}Text\n\n", "> ".repeat(size)).repeat(100)).await,
            Self::Merge => {
                let mut document = api.create(&name, &prose(size, "draft"))?;
                let base = document.version.clone();
                api.replace(&mut document, "Part 0 ", "Section 0 ")?;
                document.version = base;
                let reworded = prose(size, "final");
                timed(async || api.write(&mut document, &reworded)).await
            }
            Self::Frontmatter => {
                let keys = lines(size, |it| format!("key_{it}: [a, b]\n"));
                post("/agents", json!({ "markdown": format!("---\nname: {name}\n{keys}---\n") }))
                    .await
            }
            Self::Playbook => {
                let agent = field(&api.post("/agents", &json!({ "name": name }))?, "documentId")?;
                let block =
                    |it| format!("## When: webhook hook-{it}\n\n[Agent](agent:{agent})\n\n");
                let (path, markdown) = (format!("playbooks/{name}/PLAYBOOK"), lines(size, block));
                timed(async || api.create(&path, &markdown)).await
            }
            Self::Update(dialect) => {
                let room = server.room_of(Contender::Crewroom(dialect), &api.create(&name, "")?.id);
                let (mut client, state) = (room.enter().await?.0, Script::new(1, size).state());
                timed(async || {
                    client.send(Outbound::Update(&state)).await?;
                    client.sync_again().await
                })
                .await
            }
            Self::Presence => {
                let room = server.new_room(&name)?;
                let mut client = room.enter().await?.0;
                timed(async || {
                    for clock in 1..=size as u32 {
                        let here =
                            wire::encode_presence(&[Presence { client: 1, clock, state: "{}" }]);
                        client.send(Outbound::Awareness(&here)).await?;
                    }
                    client.sync_again().await
                })
                .await
            }
            Self::Message => {
                post(&runs, json!({ "firstMessage": "word ".repeat(size.div_ceil(5)) })).await
            }
            Self::Capture => {
                let run =
                    api.post(&runs, &json!({ "firstMessage": "Go", "executor": "external" }))?;
                let files = json!({ "files": [{ "path": "build.log", "text": "x".repeat(size) }] });
                post(&format!("{runs}/{}/captures", field(&run, "runId")?), files).await
            }
            Self::Priorities => {
                let new = json!({ "outcome": "Ship", "checklist": vec!["Step"; 50] });
                let add = |_| api.post("/chief-of-staff/priorities", &new).map(drop);
                timed(async || (0..size).try_for_each(add)).await
            }
        }
    }
}
