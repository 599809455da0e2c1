use std::{
    sync::{Arc, mpsc},
    thread,
    time::Duration,
};

use diesel::connection::SimpleConnection;
use domain::{Refusal, id::DocumentId};
use r2d2::{ManageConnection, Pool};
use tokio::{
    runtime::Handle,
    sync::{Semaphore, oneshot},
    time::timeout,
};

use crate::{
    Clock, Connection, Database, Db, Error, Meter, News, Result, Tx,
    dialect::Mode,
    log::{Typing, Update},
    writer::{Job, Outcome, Writer},
};

const READERS: u32 = 8;
/// How long a read waits for a connection.
const PATIENCE: Duration = Duration::from_secs(10);

/// The database: a pool of readers, and the queue of the one writer.
#[derive(Clone)]
pub struct Store {
    pub clock: Clock,
    pub meter: Meter,
    /// Set in a server on PostgreSQL.
    #[cfg(feature = "cluster")]
    pub member: Option<Arc<crate::cluster::Member>>,
    database: Arc<Database>,
    readers: Pool<Database>,
    /// Reads wait here for a connection. Waiting in the pool would take a thread each.
    turns: Arc<Semaphore>,
    /// Lends its blocking threads to every read. Each worker's own would come to many times more.
    runtime: Handle,
    writer: mpsc::Sender<Job>,
}

impl Store {
    /// Opens a database that has been migrated. `publish` gets all news, in order, after its commit
    /// and before the write that made it returns.
    pub fn open(
        database: Database,
        publish: impl Fn(News) + Send + Sync + 'static,
    ) -> Result<Self> {
        let (clock, meter) = (Clock::default(), Meter::new());
        let alarms = clock.clone();
        let publish = Arc::new(move |news| match news {
            News::Alarm(chore, time) => alarms.set_alarm(chore, time),
            other => publish(other),
        });
        let writing = Writer::connect(database.clone(), clock.clone(), meter.clone(), publish)?;
        let (writer, jobs) = mpsc::channel();

        let readers = Pool::builder()
            .max_size(READERS)
            .min_idle(Some(1))
            .test_on_check_out(false)
            .connection_timeout(PATIENCE)
            .build(database.clone())?;
        let store = Self {
            clock,
            meter,
            #[cfg(feature = "cluster")]
            member: writing.member.clone(),
            database: database.clone().into(),
            readers,
            runtime: Handle::current(),
            turns: Arc::new(Semaphore::new(READERS as usize)),
            writer,
        };
        thread::Builder::new().name("writer".into()).spawn(|| writing.run(jobs))?;
        #[cfg(feature = "cluster")]
        if let Some(member) = &store.member {
            let queue = store.clone();
            member.start_pulse(database, Box::new(move |change| queue.submit(change)))?;
        }
        Ok(store)
    }

    /// Runs `query` on a blocking thread, against one snapshot.
    pub async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(&mut Db) -> Result<T> + Send + 'static,
    ) -> Result<T, Refusal> {
        let (store, span) = (self.clone(), tracing::Span::current());
        let read = async {
            let turn = timeout(PATIENCE, self.turns.clone().acquire_owned()).await;
            let turn = turn.map_err(|_| Refusal::Unavailable)?;
            let read = move || {
                let _turn = turn;
                span.in_scope(|| store.blocking_read(query))
            };
            self.runtime.spawn_blocking(read).await.unwrap_or(Err(Refusal::Unavailable))
        };
        #[cfg(feature = "cluster")]
        if let Some(node) = self.node() {
            return tokio::select! {
                biased;
                () = node.cut_off() => Err(Refusal::Unavailable),
                found = read => found,
            };
        }
        read.await
    }

    /// This server, if it is one of several.
    #[cfg(feature = "cluster")]
    pub fn node(&self) -> Option<&Arc<crate::cluster::Member>> {
        self.member.as_ref().filter(|member| member.has_peers)
    }

    /// Whether other servers may be writing too.
    pub fn is_shared(&self) -> bool {
        #[cfg(feature = "cluster")]
        if self.node().is_some() {
            return true;
        }
        false
    }

    /// Resolves once all that any server has committed so far has been published here.
    pub async fn catch_up(&self) -> Result<(), Refusal> {
        #[cfg(feature = "cluster")]
        if let Some(node) = self.node().cloned() {
            return self.read(move |db| node.catch_up(db.conn)).await;
        }
        Ok(())
    }

    pub fn blocking_read<T>(&self, query: impl FnOnce(&mut Db) -> Result<T>) -> Result<T, Refusal> {
        let mut reader = self.begin_reading()?;
        let found = query(&mut Db { conn: &mut reader.conn });
        reader.is_usable = reader.conn.batch_execute("ROLLBACK").is_ok();
        Ok(found?)
    }

    /// After the database has restarted, every pooled connection fails once and is replaced.
    fn begin_reading(&self) -> Result<r2d2::PooledConnection<Database>> {
        let mut spare = READERS;
        loop {
            let mut reader = self.readers.get()?;
            reader.is_usable = false;
            match reader.conn.batch_execute(self.database.begin(Mode::Read)) {
                Err(_) if spare > 0 => spare -= 1,
                begun => return Ok(begun.map(|()| reader)?),
            }
        }
    }

    /// Queues `change` at once, and resolves when it is on disk. If it fails, none of it is kept.
    pub fn write<T, F>(&self, change: F) -> impl Future<Output = Result<T, Refusal>> + use<T, F>
    where
        T: Send + 'static,
        F: FnOnce(&mut Tx) -> Result<T> + Send + 'static,
    {
        outcome(self.submit(change))
    }

    pub fn blocking_write<T: Send + 'static>(
        &self,
        change: impl FnOnce(&mut Tx) -> Result<T> + Send + 'static,
    ) -> Result<T, Refusal> {
        self.submit(change).blocking_recv().unwrap_or(Err(Refusal::Unavailable))
    }

    /// Logs what clients have sent, and resolves when it is on disk.
    pub fn save_typing(
        &self,
        document: DocumentId,
        updates: Arc<[Update]>,
    ) -> impl Future<Output = domain::Result<()>> + use<> {
        let (saved, queued) = oneshot::channel();
        self.queue(Job::Typing(Typing { document, updates, saved }));
        outcome(queued)
    }

    /// For a server that is stopping. If this fails, the next start reads the log, as after a crash.
    pub async fn fold_log(&self) {
        let (database, (folded, done)) = (self.database.clone(), oneshot::channel());
        // Not one of the runtime's threads, which a disk that hangs would keep from stopping.
        thread::spawn(move || folded.send(database.fold_log()).is_ok());
        if let Ok(Err(failure)) = done.await {
            tracing::warn!(%failure, "the database's log was left beside it");
        }
    }

    fn submit<T: Send + 'static>(
        &self,
        change: impl FnOnce(&mut Tx) -> Result<T> + Send + 'static,
    ) -> Outcome<T> {
        let (job, outcome) = Job::new(change);
        self.queue(job);
        outcome
    }

    fn queue(&self, job: Job) {
        self.meter.queued.inc();
        let _ = self.writer.send(job);
    }
}

async fn outcome<T>(queued: Outcome<T>) -> Result<T, Refusal> {
    queued.await.unwrap_or(Err(Refusal::Unavailable))
}

pub struct Reader {
    conn: Connection,
    /// False from the start of a read to its clean end, so a panic or a failure discards it.
    is_usable: bool,
}

impl ManageConnection for Database {
    type Connection = Reader;
    type Error = Error;

    fn connect(&self) -> Result<Reader> {
        Ok(Reader { conn: self.connect(Mode::Read)?, is_usable: true })
    }

    fn is_valid(&self, _: &mut Reader) -> Result<()> {
        Ok(())
    }

    fn has_broken(&self, reader: &mut Reader) -> bool {
        !reader.is_usable
    }
}
