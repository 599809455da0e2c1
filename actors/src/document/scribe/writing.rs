//! The one path by which Markdown is written into a document, whoever writes it.

use actix::Message;
use domain::{
    Refusal, Result, digest,
    document::{Change, Text, Version, Written},
    history::{Author, Contribution, Revision, RevisionKind},
    id::{CallId, RevisionId, TurnId},
    limits::{CRDT_STATE, Limits, within},
    once::Once,
    turn::Outcome,
};
use markdoc::Unwritten;
use schema::{calls, documents, log::Update, receipts, revisions, texts, turns};
use serde::{Deserialize, Serialize};

use super::{Effect, Scribe};
use crate::{document::damaged, playbook};

#[derive(Message, Serialize, Deserialize)]
#[rtype("Result<Written>")]
pub struct Write {
    pub change: Change,
    pub author: Author,
    /// A person chose this text, and so it may widen an agent's grants.
    pub consent: bool,
    pub once: Option<Once>,
    pub tool: Option<ToolWrite>,
}

/// The tool call that makes a write. Its result commits with the edit.
#[derive(Serialize, Deserialize)]
pub struct ToolWrite {
    pub turn: TurnId,
    pub call: CallId,
}

/// Refuses Markdown that is over a limit, unless it is no larger than what it replaces.
pub fn check_size(limits: &Limits, markdown: &str, replaces: &str) -> Result<()> {
    let header = |text| markdoc::split(text).header.map_or(0, str::len);
    if markdown.len() > replaces.len() {
        within("The document's Markdown", markdown.len(), limits.markdown)?;
    }
    if header(markdown) > header(replaces) {
        within("The frontmatter", header(markdown), limits.frontmatter)?;
    }
    Ok(())
}

/// Why `markdoc` would not take a text.
pub fn unwritable(cause: markdoc::Error, limits: &Limits) -> Refusal {
    match cause {
        markdoc::Error::TooLarge => {
            Refusal::TooLarge { what: CRDT_STATE, limit: limits.crdt_state }
        }
        cause => Refusal::invalid(cause),
    }
}

impl Scribe {
    pub fn write(
        &mut self,
        Write { change, author, consent, once, tool }: Write,
    ) -> Result<Written> {
        if let Some(first) = self.earlier_result(once.as_ref())? {
            return Ok(first);
        }
        let mut receipts_due = Vec::from_iter(once);
        // A `PUT` needs no key to be repeated safely, because its base and its text identify it.
        // Merged a second time, it would add again whatever others had since reworded.
        let mut sent = None;
        if let (Change::Replace { base, markdown }, None, []) = (&change, &tool, &receipts_due[..])
        {
            let (_, version) = sent.insert((markdown, Version::of(markdown)));
            let key = digest(format!("{} {base} {version}", self.id));
            let implicit = Once::new(author.user_id, &key, &())?;
            match self.earlier_result(Some(&implicit))? {
                Some(first) if *base != self.current.version => return Ok(first),
                Some(_) => {}
                None => receipts_due.push(implicit),
            }
        }
        let turn_id = match change {
            Change::Undo(turn) => Some(turn),
            _ => tool.as_ref().map(|tool| tool.turn),
        };
        let (kind, target) = self.resolve(&change, tool.is_some())?;
        check_size(&self.env.limits, &target, &self.current.markdown)?;
        if tool.is_some() && self.agent.is_some() {
            crate::agent::verify(Some(&self.current.markdown), &target)?;
        }
        let decided = if consent { self.decided_grants(&change, &target) } else { Vec::new() };
        let markdown = self.pinned(&target).unwrap_or(target);
        let target = match sent.filter(|(sent, _)| **sent == markdown) {
            Some((_, version)) => Text { markdown, version },
            None => Text::from(markdown),
        };
        // A model that has lost track reads again. A program would take the result for a safe base.
        let known = match self.known_after(change, &target) {
            Err(_) if tool.is_some() => None,
            known => known?,
        };
        let lent = known.clone().unwrap_or_else(|| target.clone());
        let written = Written { version: lent.version.clone() };

        // A document that is at or over the limit must still be able to shrink.
        let room = self.env.limits.crdt_state.max(2 * (self.snapshot_bytes + self.logged.bytes));
        let edit = self.replica.write(&mut self.markdown, &target.markdown, room);
        self.ahead |= !matches!(edit, Err(Unwritten::Text(_)));
        let edit = edit.map_err(|failure| match failure {
            Unwritten::Text(cause) => unwritable(cause, &self.env.limits),
            Unwritten::Failed(cause) => damaged(cause),
        })?;
        if target.markdown.len() > self.current.markdown.len() {
            self.check_state_size(edit.update.as_ref().map_or(0, Vec::len))?;
        }
        let update = edit.update.map(|it| Update::new(Some(author.user_id), it));
        let revision = (target.version != self.current.version).then(|| Revision {
            id: RevisionId::generate(),
            kind,
            version: target.version.clone(),
            parent: Some(self.current.version.clone()),
            turn_id,
            contributions: vec![Contribution::whole(author.clone())],
            created_at: domain::Timestamp::now(),
        });

        let (id, receipt, seen) = (self.id, written.clone(), known.map(|text| text.version));
        let outlines = self
            .is_playbook
            .then(|| [&self.current, &target].map(|it| playbook::outline(&it.markdown)));
        let by = author.user_id;
        let captured = (tool.is_some() && revision.is_some()).then(|| target.markdown.clone());
        self.commit(target, Vec::from_iter(update), decided, move |tx| {
            documents::get(tx, id)?;
            outlines
                .iter()
                .try_for_each(|[before, after]| playbook::follow(tx, id, before, after, by))?;
            texts::lend(tx, id, &lent)?;
            if let Some(tool) = tool {
                let revision = revision.as_ref().map(|it| it.id);
                calls::finish(tx, tool.call, Outcome::saved(id, seen, revision))?;
                captured.map_or(Ok(()), |text| turns::capture(tx, tool.turn, id, text))?;
            }
            revision.into_iter().try_for_each(|revision| revisions::record(tx, id, revision))?;
            receipts_due.iter().try_for_each(|once| receipts::keep(tx, once, &receipt))
        })?;

        self.effects.push(Effect::Revised);
        if let Some(cursor) = edit.cursor.filter(|_| author.agent_name.is_some()) {
            self.effects.push(Effect::AgentCursor(author, cursor));
        }
        Ok(written)
    }

    /// What the whole Markdown should become.
    fn resolve(&mut self, change: &Change, by_model: bool) -> Result<(RevisionKind, String)> {
        let merged = match change {
            Change::Patch { patch, .. } => {
                return Ok((RevisionKind::Written, patch.apply(&self.current.markdown)?));
            }
            Change::Header(changes) => {
                return Ok((RevisionKind::Written, self.with_header_changes(changes)));
            }
            Change::Restore(version) => return Ok((RevisionKind::Restored, self.text(version)?)),
            // A merge keeps the document's line endings, which suits a model. A person gets theirs.
            Change::Replace { base, markdown } if *base == self.current.version && !by_model => {
                return Ok((RevisionKind::Written, markdown.clone()));
            }
            Change::Replace { base, markdown } => {
                check_size(&self.env.limits, markdown, &self.current.markdown)?;
                let merged = markdoc::merge(&self.text(base)?, &self.current.markdown, markdown);
                merged.ok().map(|merged| (RevisionKind::Written, merged))
            }
            Change::Merge { before, after } => {
                let merged = markdoc::merge(before, &self.current.markdown, after);
                merged.ok().map(|merged| (RevisionKind::Written, merged))
            }
            Change::Undo(turn) => self.without(*turn)?.map(|undone| (RevisionKind::Undone, undone)),
        };
        merged.map_or_else(
            || {
                let Text { version, markdown } = self.read()?;
                Err(Refusal::MergeConflict { current: markdown, version })
            },
            Ok,
        )
    }

    /// The current text with a turn's revisions taken back, newest first. `None` on an overlap.
    fn without(&self, turn: TurnId) -> Result<Option<String>> {
        let all = self.env.store.blocking_read(|db| revisions::all(db, self.id))?;
        let mut text = self.current.markdown.clone();
        for revision in all.iter().rev().filter(|it| it.turn_id == Some(turn)) {
            if revision.kind == RevisionKind::Undone {
                return Err(Refusal::invalid("This change has already been undone."));
            }
            let Some(parent) = &revision.parent else { continue };
            match markdoc::merge(&self.text(&revision.version)?, &text, &self.text(parent)?) {
                Ok(undone) => text = undone,
                Err(_) => return Ok(None),
            }
        }
        Ok(Some(text))
    }

    /// The text that the sender now believes in, if that can be told.
    ///
    /// After a patch, that is the text that they held with the patch applied, and not `target`: a
    /// later write from `target` would erase typing that they have never seen.
    fn known_after(&self, change: Change, target: &Text) -> Result<Option<Text>> {
        let known = match change {
            Change::Replace { markdown, .. } => markdown,
            Change::Patch { patch, known: Some(known) } => patch.apply(&self.text(&known)?)?,
            _ => return Ok(None),
        };
        Ok(Some(if known == target.markdown { target.clone() } else { known.into() }))
    }

    fn earlier_result(&self, once: Option<&Once>) -> Result<Option<Written>> {
        once.map_or(Ok(None), |once| self.env.store.blocking_read(|db| receipts::find(db, once)))
    }

    /// Encodes the state only when the sum of its parts says that it could be too large.
    fn check_state_size(&self, added: usize) -> Result<()> {
        let limit = self.env.limits.crdt_state;
        if self.snapshot_bytes + self.logged.bytes + added <= limit {
            return Ok(());
        }
        within(CRDT_STATE, self.replica.state().len(), limit)
    }

    fn text(&self, version: &Version) -> Result<String> {
        if *version == self.current.version {
            return Ok(self.current.markdown.clone());
        }
        self.env.store.blocking_read(|db| texts::get(db, self.id, version))
    }
}
