//! The group-commit writer: one thread, with its own connection.
//!
//! It takes whatever is queued, runs each change in a savepoint, and commits them all with one
//! fsync. A refused change costs the others nothing. Only after the commit is their news published
//! and callers answered, so nothing that anyone has seen can be lost.
//!
//! Typing is never refused, so it goes first and has no savepoint, which would copy every page that
//! it touches.

mod checkpoints;
#[cfg(feature = "cluster")]
mod shared;

use std::{
    iter,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::mpsc,
};

use checkpoints::Checkpoints;
use diesel::connection::SimpleConnection;
use domain::Refusal;
use tokio::sync::oneshot;

#[cfg(feature = "cluster")]
use crate::cluster::Member;
use crate::{
    Clock, Connection, Database, Db, Error, Meter, News, Result, Tx, dialect::Mode, log::Typing,
    news::Publish,
};

const LARGEST_GROUP: usize = 1024;
/// PostgreSQL answers the COMMIT of a failed transaction by rolling back, with no error. It does
/// refuse the RELEASE.
const COMMIT: &str = "RELEASE job; COMMIT";

type Change = Box<dyn FnOnce(&mut Tx) -> Done + Send>;

pub(crate) enum Job {
    Change(Change),
    Typing(Typing),
}

pub struct Done {
    succeeded: bool,
    /// Dropping this uncalled tells the caller that storage failed.
    answer: Box<dyn FnOnce()>,
}

impl Job {
    pub fn new<T: Send + 'static>(
        change: impl FnOnce(&mut Tx) -> Result<T> + Send + 'static,
    ) -> (Self, Outcome<T>) {
        let (reply, outcome) = oneshot::channel();
        let span = tracing::Span::current();
        let job = Self::Change(Box::new(move |tx| {
            let result = span.in_scope(|| change(tx).map_err(Refusal::from));
            Done { succeeded: result.is_ok(), answer: Box::new(|| drop(reply.send(result))) }
        }));
        (job, outcome)
    }
}

pub struct Writer {
    database: Database,
    conn: Connection,
    checkpoints: Checkpoints,
    clock: Clock,
    meter: Meter,
    publish: Publish,
    /// A server on PostgreSQL publishes through the journal.
    #[cfg(feature = "cluster")]
    pub member: Option<std::sync::Arc<Member>>,
}

impl Writer {
    pub fn connect(
        database: Database,
        clock: Clock,
        meter: Meter,
        publish: Publish,
    ) -> Result<Self> {
        let writer = Self {
            conn: database.connect(Mode::Write)?,
            checkpoints: Checkpoints::start(database.clone())?,
            database,
            clock,
            meter,
            publish,
            #[cfg(feature = "cluster")]
            member: None,
        };
        #[cfg(feature = "cluster")]
        let writer = writer.join()?;
        Ok(writer)
    }

    pub(crate) fn run(mut self, queue: mpsc::Receiver<Job>) {
        let meter = self.meter.clone();
        while let Ok(first) = queue.recv() {
            let group: Vec<_> =
                iter::once(first).chain(queue.try_iter().take(LARGEST_GROUP)).collect();
            match meter.measure(group.len(), || self.commit(group)) {
                Ok(done) => done.into_iter().for_each(|done| (done.answer)()),
                // It has left, or is about to start again.
                Err(Error::Ousted) => self.roll_back(),
                Err(failure) => {
                    tracing::error!(%failure, "a commit failed");
                    self.roll_back();
                }
            }
        }
    }

    fn roll_back(&mut self) {
        // SQLite has already rolled back after some errors, and then refuses this.
        let _ = self.conn.batch_execute("ROLLBACK");
    }

    /// Connects again if the database has restarted.
    fn connected(&mut self, act: impl Fn(&mut Connection) -> Result<()>) -> Result<()> {
        let acted = act(&mut self.conn);
        if acted.is_err() && self.conn.batch_execute("SELECT 1").is_err() {
            self.conn = self.database.connect(Mode::Write)?;
            return act(&mut self.conn);
        }
        acted
    }

    fn begin(&mut self) -> Result<()> {
        let begin = self.database.begin(Mode::Write);
        self.connected(|conn| Ok(conn.batch_execute(begin)?))
    }

    /// The transaction is driven by hand because Diesel's manager gives up on a connection for good
    /// when SQLite ends a transaction by itself, as it does on a full disk.
    fn commit(&mut self, group: Vec<Job>) -> Result<Vec<Done>> {
        let (mut typed, mut changes) = (Vec::new(), Vec::new());
        for job in group {
            match job {
                Job::Typing(row) => typed.push(row),
                Job::Change(change) => changes.push(change),
            }
        }
        #[cfg(feature = "cluster")]
        if let Some(member) = self.member.clone() {
            return self.commit_as(&member, typed, changes);
        }
        self.begin()?;
        typed.iter().try_for_each(|row| row.append(&mut Db { conn: &mut self.conn }))?;
        let (news, done) = self.make_changes(changes)?;
        self.conn.batch_execute(COMMIT)?;
        if !done.is_empty() {
            self.checkpoints.count_commit();
        }
        typed.into_iter().for_each(Typing::confirm);
        news.into_iter().for_each(&*self.publish);
        Ok(done)
    }

    fn make_changes(&mut self, changes: Vec<Change>) -> Result<(Vec<News>, Vec<Done>)> {
        self.conn.batch_execute("SAVEPOINT job")?;
        let mut tx =
            Tx { db: Db { conn: &mut self.conn }, now: self.clock.now(), news: Vec::new() };
        let mut finished = Vec::with_capacity(changes.len());
        for (place, change) in changes.into_iter().enumerate() {
            if place > 0 {
                tx.conn.batch_execute("RELEASE job; SAVEPOINT job")?;
            }
            let news_before = tx.news.len();
            let done = catch_unwind(AssertUnwindSafe(|| change(&mut tx))).ok();
            if !done.as_ref().is_some_and(|done| done.succeeded) {
                tx.conn.batch_execute("ROLLBACK TO job")?;
                tx.news.truncate(news_before);
            }
            finished.extend(done);
        }
        // A socket asks actors what it may still see, so they must have had their events by then.
        tx.news.sort_by_key(|news| matches!(news, News::Access(_)));
        Ok((tx.news, finished))
    }
}

pub(crate) type Outcome<T> = oneshot::Receiver<Result<T, Refusal>>;

#[cfg(test)]
mod tests {
    use domain::{
        event::{Event, Topic},
        id::UserId,
    };

    use super::*;
    use crate::Store;

    #[tokio::test]
    async fn a_change_of_access_is_published_after_the_events_of_its_commit() {
        let folder = tempfile::tempdir().unwrap();
        let database = Database::Sqlite(folder.path().join("crewroom.db"));
        database.migrate().unwrap();
        let (publish, published) = mpsc::channel();
        let store = Store::open(database, move |news| publish.send(news).unwrap()).unwrap();

        let change = |tx: &mut Tx| {
            tx.access_changed(UserId::generate());
            tx.emit(Topic::Members, Event::MembersChanged {})
        };
        store.write(change).await.unwrap();
        let published: Vec<_> = published.try_iter().collect();
        assert!(matches!(published[..], [News::Event(_), News::Access(_)]));
    }
}
