//! Copies SQLite's write-ahead log into its file, beside the writer.
//!
//! SQLite does that inside the commit that fills the log, whose callers then wait for all of it.
//! With this going ahead, that commit finds little left. Typing does not count: nobody waits for
//! it, and it writes the same pages so often that copying them early would be wasted.

use std::{sync::mpsc, thread};

use diesel::connection::SimpleConnection;

use crate::{Database, Result, dialect::Mode};

const COMMITS_BETWEEN: u32 = 32;

pub(super) struct Checkpoints {
    commits: u32,
    due: mpsc::SyncSender<()>,
}

impl Checkpoints {
    pub fn start(database: Database) -> Result<Self> {
        let (due, requests) = mpsc::sync_channel(1);
        if database.file().is_some() {
            thread::Builder::new().name("checkpoints".into()).spawn(|| run(database, requests))?;
        }
        Ok(Self { commits: 0, due })
    }

    pub fn count_commit(&mut self) {
        self.commits = (self.commits + 1) % COMMITS_BETWEEN;
        if self.commits == 0 {
            let _ = self.due.try_send(());
        }
    }
}

/// A failure needs no report, because the writer then does the work, and meets it too.
fn run(database: Database, requests: mpsc::Receiver<()>) {
    let mut conn = None;
    for () in requests {
        conn = conn.or_else(|| database.connect(Mode::Read).ok());
        if let Some(conn) = &mut conn {
            let _ = conn.batch_execute("PRAGMA wal_checkpoint(PASSIVE)");
        }
    }
}
