//! The scribe keeps a document's Markdown. Its methods block, and run off the actor's thread.
//!
//! It has its own Y.Doc, fed only from the log, with its own Yjs client id for the server's edits.
//! If a commit fails after that Y.Doc has changed, the scribe is thrown away and the next job loads
//! another: there is nothing to roll back, and nobody saw anything.

mod header;
mod typing;
mod writing;

use bytes::Bytes;
use domain::{
    Result,
    document::Text,
    grant::GrantKind,
    history::Author,
    id::{AgentId, DocumentId, UserId},
};
use markdoc::{Markdown, Replica};
use schema::{
    Tx, agents, documents,
    log::{self, Source},
    revisions, search, texts,
};
use serde_json::Value;
pub use writing::{ToolWrite, Write, check_size, unwritable};

use super::{content::is_sendable, damaged};
use crate::{agent::declared_grants, runtime::Env};

/// A log shorter than this is not worth compacting.
const SHORT_LOG: usize = 500;
/// A document of fewer bytes loads in a few milliseconds.
const SMALL: usize = 64 * 1024;

pub(super) struct Scribe {
    id: DocumentId,
    env: Env,
    /// As of the start of this job.
    agent: Option<AgentId>,
    is_playbook: bool,
    replica: Replica,
    markdown: Markdown,
    current: Text,
    /// The last log row that has been read.
    seen: i64,
    logged: Logged,
    snapshot_bytes: usize,
    /// Set while the Y.Doc holds something that storage does not know it to.
    ahead: bool,
    /// Whether anything has been committed since History was last thinned.
    untidy: bool,
    /// Whether its client id is in the document. Each successor's would be one more.
    has_edited: bool,
    /// Whether it has tidied, after which its next job may be long in coming.
    tidied: bool,
    effects: Vec<Effect>,
}

/// How much the log holds beyond the snapshot.
#[derive(Default)]
struct Logged {
    updates: usize,
    bytes: usize,
}

impl Logged {
    fn count(&mut self, rows: &[log::Row]) {
        for update in rows.iter().flat_map(|row| &row.updates) {
            self.updates += 1;
            self.bytes += update.bytes.len();
        }
    }
}

/// What the actor must do about something that has been committed.
pub(super) enum Effect {
    Edited(Bytes),
    Revised,
    AgentCursor(Author, Value),
    Recovered(UserId, String),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tidy {
    InUse,
    /// Everyone has left, and the next to come should be sent the stored bytes as they are.
    Closing,
}

impl Scribe {
    /// Loads the document as far as its stored Markdown reflects it.
    pub fn load(id: DocumentId, env: Env) -> Result<Self> {
        let (current, seen, snapshot, rows) = env.store.blocking_read(|db| {
            let (current, seen) = (texts::current(db, id)?, documents::settled(db, id)?);
            Ok((current, seen, log::snapshot(db, id)?, log::rendered(db, id, seen)?))
        })?;
        let updates = rows.iter().flat_map(|row| &row.updates).map(|update| &update.bytes[..]);
        let replica = Replica::load([&snapshot[..]].into_iter().chain(updates)).map_err(damaged)?;
        let mut logged = Logged::default();
        logged.count(&rows);
        Ok(Self {
            id,
            env,
            agent: None,
            is_playbook: false,
            replica,
            markdown: Markdown::new(&current.markdown),
            current,
            seen,
            logged,
            snapshot_bytes: snapshot.len(),
            ahead: false,
            untidy: false,
            has_edited: false,
            tidied: false,
            effects: Vec::new(),
        })
    }

    pub fn is_worth_keeping(&self) -> bool {
        let is_small = self.snapshot_bytes + self.logged.bytes < SMALL;
        !self.ahead && (self.has_edited || !self.tidied || !is_small)
    }

    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    pub fn read(&mut self) -> Result<Text> {
        let (id, text) = (self.id, self.current.clone());
        if !self.env.store.blocking_read(|db| texts::is_lent(db, id, &text.version))? {
            self.env.store.blocking_write(move |tx| texts::lend(tx, id, &text))?;
        }
        Ok(self.current.clone())
    }

    pub fn state(&mut self) -> Result<Vec<u8>> {
        Ok(self.replica.state())
    }

    /// Indexes the Markdown, thins History, and compacts the log once that pays.
    pub fn tidy(&mut self, how: Tidy) -> Result<()> {
        self.tidied = true;
        let (id, seen) = (self.id, self.seen);
        let Logged { updates, bytes } = self.logged;
        let pays = match how {
            Tidy::InUse => bytes > self.snapshot_bytes && (updates >= SHORT_LOG || bytes > 1 << 20),
            Tidy::Closing => !is_sendable(self.snapshot_bytes, updates, bytes),
        };
        let snapshot = pays.then(|| self.replica.state());
        let compacted = snapshot.as_ref().map(Vec::len);
        let indexed = self.env.store.blocking_read(|db| search::is_indexed(db, id))?;
        let untidy = std::mem::take(&mut self.untidy);
        if indexed && !untidy && snapshot.is_none() {
            return Ok(());
        }
        self.env.store.blocking_write(move |tx| {
            if !indexed {
                search::index(tx, &[id])?;
            }
            if untidy {
                revisions::thin(tx, id)?;
            }
            snapshot.map_or(Ok(()), |state| log::compact(tx, id, &state, seen))
        })?;
        if let Some(bytes) = compacted {
            (self.snapshot_bytes, self.logged) = (bytes, Logged::default());
        }
        Ok(())
    }

    /// Makes `text` the document's Markdown, in one transaction with `also`. An agent's grants in
    /// force follow it, and widen only in the kinds that a person has `decided`.
    fn commit(
        &mut self,
        text: Text,
        edits: Vec<log::Update>,
        decided: Vec<GrantKind>,
        also: impl FnOnce(&mut Tx) -> schema::Result<()> + Send + 'static,
    ) -> Result<()> {
        let (id, seen, before) = (self.id, self.seen, self.current.version.clone());
        let declared = self.agent.map(|_| declared_grants(&text.markdown));
        let (text, edits) = self.env.store.blocking_write(move |tx| {
            also(tx)?;
            if !edits.is_empty() {
                log::append(tx, id, Source::Server, &edits)?;
            }
            declared.iter().try_for_each(|it| agents::follow_header(tx, id, it, &decided))?;
            texts::renew(tx, id, &before)?;
            texts::keep(tx, id, &text)?;
            documents::settle(tx, id, &text.version, seen)?;
            Ok((text, edits))
        })?;
        self.has_edited |= !edits.is_empty();
        self.effects.extend(edits.into_iter().map(|edit| Effect::Edited(edit.bytes)));
        (self.current, self.ahead, self.untidy) = (text, false, true);
        Ok(())
    }
}
