//! Work on many files: several at a time, under a progress bar, with a line of report for each.

use std::collections::BTreeMap;

use futures_util::{StreamExt, stream};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

use super::{client::Failure, exit::Exit, output::Output};
use crate::console::note;

/// The server commits all that is waiting with one fsync, so a batch costs about what one file does.
const AT_ONCE: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Outcome {
    Imported,
    Exported,
    Pushed,
    Pulled,
    Merged,
    Renamed,
    Deleted,
    Kept,
    Skipped,
    Conflict,
    Failed,
}

/// What became of a file, if that is worth a line.
pub type Done = anyhow::Result<Option<(Outcome, String)>>;

impl Outcome {
    pub fn with(self, detail: impl ToString) -> Done {
        Ok(Some((self, detail.to_string())))
    }
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Line {
    pub file: String,
    pub outcome: Outcome,
    pub detail: String,
}

#[derive(Default)]
pub struct Report {
    pub lines: Vec<Line>,
    /// What ended the work early, since it would have failed every other file too.
    pub stopped: Option<anyhow::Error>,
}

impl Report {
    /// Does `work` for each named item. One that fails does not stop the others.
    pub async fn each<T>(
        &mut self,
        doing: &'static str,
        items: Vec<(String, T)>,
        work: impl AsyncFn(T) -> Done,
    ) {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}");
        let bar = ProgressBar::new(items.len() as u64)
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
            .with_message(doing)
            .with_finish(ProgressFinish::AndClear);
        let work = &work;
        let mut results = stream::iter(items)
            .map(|(file, item)| async move { (file, work(item).await) })
            .buffer_unordered(AT_ONCE);
        while self.stopped.is_none()
            && let Some((file, done)) = results.next().await
        {
            self.add(file, done);
            bar.inc(1);
        }
        self.lines.sort_by(|a, b| (a.outcome, &a.file).cmp(&(b.outcome, &b.file)));
    }

    fn add(&mut self, file: String, done: Done) {
        let is_general = |failure: &Failure| match failure {
            // A server also hangs up on one file that is far too large.
            Failure::Unreachable(error) => error.is_connect() || error.is_timeout(),
            _ => failure.is_transient() || failure.is("unauthenticated"),
        };
        let (outcome, detail) = match done {
            Ok(None) => return,
            Ok(Some(said)) => said,
            Err(error) if error.downcast_ref().is_some_and(is_general) => {
                return self.stopped = Some(error);
            }
            Err(error) => (Outcome::Failed, format!("{error:#}")),
        };
        self.lines.push(Line { file, outcome, detail });
    }

    /// Prints the lines, and ends the command as the worst of them deserves.
    pub fn conclude(self, output: Output) -> anyhow::Result<()> {
        if output.json || !self.lines.is_empty() {
            let columns = [("Outcome", "/outcome"), ("File", "/file"), ("Detail", "/detail")];
            output.list(&self.lines, &columns)?;
        }
        let mut counts = BTreeMap::<Outcome, usize>::new();
        self.lines.iter().for_each(|line| *counts.entry(line.outcome).or_default() += 1);
        let summary: Vec<_> =
            counts.iter().map(|(what, count)| format!("{count} {what}")).collect();
        match (self.stopped, counts.into_keys().max()) {
            (Some(error), _) => Err(error),
            (None, None) => {
                note!("There was nothing to do.");
                Ok(())
            }
            (None, Some(worst)) => {
                note!("{}", summary.join(", "));
                match worst {
                    Outcome::Failed => Err(Exit::Error.into()),
                    Outcome::Conflict => Err(Exit::Conflict.into()),
                    _ => Ok(()),
                }
            }
        }
    }
}
