//! `--watch`: a pass after each change to the folder or to the path.

use std::{collections::HashSet, path::Path, sync::Arc, time::Duration};

use domain::{event::Event, path::fold};
use notify::{EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use tokio::{
    sync::Notify,
    time::{sleep, timeout},
};

use super::Pair;
use crate::{
    cli::{
        batch::{Line, Outcome},
        client,
        exit::Exit,
        live::Live,
        output::{self, Output},
    },
    console::note,
};

/// An editor saves in several steps, and git changes many files, so a pass waits for a pause.
const PAUSE: Duration = Duration::from_millis(200);
const LONGEST_WAIT: Duration = Duration::from_secs(5);

pub async fn run(pair: &Pair<'_>, output: Output) -> anyhow::Result<()> {
    let changed = Arc::new(Notify::new());
    let _watcher = watch_folder(&pair.folder.root, changed.clone())?;
    let live = Live::open(pair.server, &[format!("files:{}", pair.scope.spelling())]).await?;
    note!("Keeping {} and {} in step.", pair.folder.root.display(), pair.prefix);
    tokio::select! {
        ended = watch_server(pair, live, &changed) => ended,
        ended = passes(pair, output, &changed) => ended,
    }
}

fn watch_folder(root: &Path, changed: Arc<Notify>) -> notify::Result<RecommendedWatcher> {
    let depth = root.iter().count();
    let hidden = move |path: &Path| {
        path.iter().skip(depth).any(|part| part.as_encoded_bytes().starts_with(b"."))
    };
    // An error, or an event with no path, means that changes may have been missed.
    let on_event = move |event: notify::Result<notify::Event>| {
        let paths = event.map(|event| event.paths).unwrap_or_default();
        if paths.is_empty() || !paths.iter().all(|path| hidden(path)) {
            changed.notify_one();
        }
    };
    let config = notify::Config::default().with_event_kinds(EventKindMask::CORE);
    let mut watcher = RecommendedWatcher::new(on_event, config.with_follow_symlinks(false))?;
    watcher.watch(root, RecursiveMode::Recursive)?;
    Ok(watcher)
}

/// The subscription's own opening sets off the first pass, and one after each outage.
async fn watch_server(pair: &Pair<'_>, mut live: Live<'_>, changed: &Notify) -> anyhow::Result<()> {
    let prefix = fold(&pair.prefix);
    loop {
        match live.next().await {
            Ok(Event::FileChanged { document, .. })
                if !fold(&document.path).starts_with(&prefix)
                    && !pair.listed.borrow().contains(&document.id) => {}
            Ok(_) => changed.notify_one(),
            Err(error) if Exit::of(&error) == Exit::Unreachable => {}
            Err(error) => return Err(error),
        }
    }
}

async fn passes(pair: &Pair<'_>, output: Output, changed: &Notify) -> anyhow::Result<()> {
    let mut standing = HashSet::new();
    loop {
        changed.notified().await;
        let pause = async { while timeout(PAUSE, changed.notified()).await.is_ok() {} };
        let _ = timeout(LONGEST_WAIT, pause).await;

        let stopped = match pair.pass().await {
            Err(error) => Some(error),
            Ok(report) => {
                let mut news = report.lines.iter().filter(|line| !standing.contains(*line));
                news.try_for_each(|line| print(output, line))?;
                standing = report.lines.into_iter().filter(stands).collect();
                report.stopped
            }
        };
        match stopped {
            None => {}
            Some(error) if Exit::of(&error) == Exit::Unreachable || lost_a_race(&error) => {
                sleep(client::RETRY).await;
                changed.notify_one();
            }
            Some(error) => return Err(error),
        }
    }
}

/// Whether every pass would say it again.
fn stands(line: &Line) -> bool {
    matches!(line.outcome, Outcome::Kept | Outcome::Skipped | Outcome::Conflict | Outcome::Failed)
}

/// Whether a subfolder was removed while the pass was listing it.
fn lost_a_race(error: &anyhow::Error) -> bool {
    error.downcast_ref::<walkdir::Error>().is_some_and(|error| {
        error.depth() > 0 && error.path().is_some_and(|path| matches!(path.try_exists(), Ok(false)))
    })
}

fn print(output: Output, line: &Line) -> anyhow::Result<()> {
    let Line { file, outcome, detail } = line;
    match output.json {
        true => output::line(&serde_json::to_string(line)?),
        false => output::line(output::inert(&format!("{outcome:8}  {file}  {detail}")).trim_end()),
    }
}
