//! The thread that renews a node's row, reads the journal, and ousts the nodes that have gone silent.
//!
//! It has a connection of its own and holds no lock, so a busy writer cannot cost a node its leases.

use std::{
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use diesel::{
    connection::SimpleConnection,
    prelude::*,
    sql_query,
    sql_types::{BigInt, Bool},
};
use tokio::sync::oneshot::{self, error::TryRecvError};

use super::{LEASE, Member, cluster_nodes, is_silent, roster};
use crate::{Connection, Database, Result, Tx, dialect::Mode};

const BEAT: Duration = Duration::from_millis(200);
/// A node is not well if its last beat, or the last message that reached it, is older than this.
const LAPSE: Duration = Duration::from_secs(2);

type Change = Box<dyn FnOnce(&mut Tx) -> Result<()> + Send>;
type Outcome = oneshot::Receiver<domain::Result<()>>;
/// Queues a change for the writer.
type Submit = Box<dyn Fn(Change) -> Outcome + Send>;

impl Member {
    pub(crate) fn start_pulse(self: &Arc<Self>, database: Database, submit: Submit) -> Result<()> {
        let well = (Instant::now(), Instant::now());
        let pulse = Pulse { member: self.clone(), database, submit, well, ousting: None };
        let thread = thread::Builder::new().name("pulse".into()).spawn(|| pulse.run())?;
        self.journal.repair_on(thread.thread().clone());
        Ok(())
    }
}

struct Pulse {
    member: Arc<Member>,
    database: Database,
    submit: Submit,
    /// Since when this node has been well without a lapse, and when it last was.
    well: (Instant, Instant),
    ousting: Option<Outcome>,
}

impl Pulse {
    fn run(mut self) {
        while let Err(failure) = self.beat_while_connected() {
            tracing::debug!(%failure, "the database cannot be reached");
            thread::sleep(BEAT);
        }
    }

    fn beat_while_connected(&mut self) -> Result<()> {
        let mut conn = self.database.connect(Mode::Read)?;
        // A beat that a crash loses does no harm, and a slow disk must not hold one up.
        conn.batch_execute("SET synchronous_commit = off")?;
        while !self.member.is_ousted() {
            let (began, member) = (Instant::now(), self.member.clone());
            self.renew(&mut conn)?;
            member.journal.read(&mut conn)?;
            // After the journal, which is kept for this node only while it is on the roster.
            let nodes = roster(&mut conn)?;
            member.roster.send_if_modified(|old| std::mem::replace(old, nodes.clone()) != nodes);
            if !member.is_ousted() {
                *member.informed_at.lock() = began;
            }
            self.oust_the_silent(&mut conn)?;
            thread::park_timeout(BEAT);
        }
        Ok(())
    }

    fn renew(&mut self, conn: &mut Connection) -> Result<()> {
        let member = &self.member;
        let is_reachable = !member.has_peers || member.reachable_at.lock().elapsed() < LAPSE;
        sql_query(
            "WITH read AS (DELETE FROM cluster_journal WHERE number IN (
                SELECT number FROM cluster_journal
                WHERE number < (SELECT min(seen) FROM cluster_nodes) FOR UPDATE SKIP LOCKED))
             UPDATE cluster_nodes
             SET seen = $1, heard_at = CASE WHEN $2 THEN clock_timestamp() ELSE heard_at END
             WHERE id = $3",
        )
        .bind::<BigInt, _>(member.journal.seen())
        .bind::<Bool, _>(is_reachable)
        .bind::<BigInt, _>(member.id.0)
        .execute(conn)?;
        let (since, last) = self.well;
        let goes_on = is_reachable && last.elapsed() < LAPSE;
        self.well = (if goes_on { since } else { Instant::now() }, Instant::now());
        Ok(())
    }

    /// Only a node that has itself been well for a whole lease may judge. After PostgreSQL or NATS
    /// has been away, everyone looks silent, and nobody is to blame.
    fn oust_the_silent(&mut self, conn: &mut Connection) -> Result<()> {
        let is_underway =
            self.ousting.as_mut().is_some_and(|it| it.try_recv() == Err(TryRecvError::Empty));
        let (since, last) = self.well;
        let silent = || cluster_nodes::table.filter(is_silent());
        if is_underway || last - since < LEASE || silent().count().get_result::<i64>(conn)? == 0 {
            return Ok(());
        }
        self.ousting = Some((self.submit)(Box::new(move |tx| {
            // The wait for the lock may have been the very outage that silenced them.
            if last.elapsed() < LAPSE {
                let ousted = diesel::delete(silent()).returning(cluster_nodes::id);
                for node in ousted.load::<i64>(tx.conn)? {
                    tracing::warn!(node, "a node has gone silent, and its objects are free");
                }
            }
            Ok(())
        })));
        Ok(())
    }
}
