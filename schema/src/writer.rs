//! The group-commit writer: one thread, with its own connection.
//!
//! It takes whatever is queued, runs each change in a savepoint, and commits them all with one
//! fsync. A refused change costs the others nothing. Only after the commit are events published
//! and callers answered, so nothing that anyone has seen can be lost.

use std::{
    iter,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::mpsc,
};

use diesel::connection::SimpleConnection;
use domain::{Refusal, event::Stored};
use tokio::sync::oneshot;

use crate::{Clock, Connection, Database, Db, Meter, Result, Tx, dialect::Mode};

const LARGEST_GROUP: usize = 1024;

pub type Job = Box<dyn FnOnce(&mut Tx) -> Done + Send>;

pub struct Done {
    succeeded: bool,
    /// Dropping this uncalled tells the caller that storage failed.
    answer: Box<dyn FnOnce()>,
}

pub fn submit<T: Send + 'static>(
    queue: &mpsc::Sender<Job>,
    meter: &Meter,
    change: impl FnOnce(&mut Tx) -> Result<T> + Send + 'static,
) -> oneshot::Receiver<Result<T, Refusal>> {
    let (reply, outcome) = oneshot::channel();
    let span = tracing::Span::current();
    meter.queued.inc();
    let _ = queue.send(Box::new(move |tx| {
        let result = span.in_scope(|| change(tx).map_err(Refusal::from));
        Done { succeeded: result.is_ok(), answer: Box::new(|| drop(reply.send(result))) }
    }));
    outcome
}

pub struct Writer {
    database: Database,
    conn: Connection,
    clock: Clock,
}

impl Writer {
    pub fn connect(database: Database, clock: Clock) -> Result<Self> {
        Ok(Self { conn: database.connect(Mode::Write)?, database, clock })
    }

    pub fn run(mut self, queue: mpsc::Receiver<Job>, meter: Meter, publish: impl Fn(Stored)) {
        while let Ok(first) = queue.recv() {
            let group: Vec<_> =
                iter::once(first).chain(queue.try_iter().take(LARGEST_GROUP)).collect();
            match meter.measure(group.len(), || self.commit(group)) {
                Ok((events, done)) => {
                    events.into_iter().for_each(&publish);
                    done.into_iter().for_each(|done| (done.answer)());
                }
                Err(failure) => {
                    tracing::error!(%failure, "a commit failed");
                    // SQLite has already rolled back after some errors, and then refuses this.
                    let _ = self.conn.batch_execute("ROLLBACK");
                }
            }
        }
    }

    /// Connects again if the database has restarted.
    fn begin(&mut self) -> Result<()> {
        let begin = self.database.begin(Mode::Write);
        let begun = self.conn.batch_execute(begin);
        if begun.is_err() && self.conn.batch_execute("SELECT 1").is_err() {
            self.conn = self.database.connect(Mode::Write)?;
            return Ok(self.conn.batch_execute(begin)?);
        }
        Ok(begun?)
    }

    /// The transaction is driven by hand because Diesel's manager gives up on a connection for good
    /// when SQLite ends a transaction by itself, as it does on a full disk.
    fn commit(&mut self, group: Vec<Job>) -> Result<(Vec<Stored>, Vec<Done>)> {
        self.begin()?;
        let (db, now) = (Db { conn: &mut self.conn }, self.clock.now());
        let mut tx = Tx { db, now, events: Vec::new(), alarms: Vec::new() };
        let mut finished = Vec::with_capacity(group.len());
        for (place, job) in group.into_iter().enumerate() {
            let events_before = tx.events.len();
            let next = if place == 0 { "SAVEPOINT job" } else { "RELEASE job; SAVEPOINT job" };
            tx.conn.batch_execute(next)?;
            let done = catch_unwind(AssertUnwindSafe(|| job(&mut tx))).ok();
            if !done.as_ref().is_some_and(|done| done.succeeded) {
                tx.conn.batch_execute("ROLLBACK TO job")?;
                tx.events.truncate(events_before);
            }
            finished.extend(done);
        }
        // PostgreSQL answers the COMMIT of a failed transaction by rolling back, with no error.
        // It does refuse the RELEASE.
        tx.conn.batch_execute("RELEASE job; COMMIT")?;
        tx.alarms.into_iter().for_each(|(chore, time)| self.clock.set_alarm(chore, time));
        Ok((tx.events, finished))
    }
}
