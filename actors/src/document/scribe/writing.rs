//! The one path by which Markdown is written into a document, whoever writes it.

use actix::Message;
use domain::{
    Refusal, Result,
    document::{Change, Text, Version, Written},
    history::{Author, Contribution, Revision, RevisionKind},
    id::{CallId, RevisionId, TurnId},
    limits::{Limits, within},
    once::Once,
    turn::Outcome,
};
use schema::{calls, documents, log::Update, receipts, revisions, texts};

use super::{Effect, Scribe};

#[derive(Message)]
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
pub struct ToolWrite {
    pub turn: TurnId,
    pub call: CallId,
    /// The text as the model knew it before this call.
    pub seen: Option<Version>,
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

impl Scribe {
    pub fn write(
        &mut self,
        Write { change, author, consent, once, tool }: Write,
    ) -> Result<Written> {
        if let Some(once) = &once
            && let Some(first) = self.env.store.blocking_read(|db| receipts::find(db, once))?
        {
            return Ok(first);
        }
        let (kind, target) = self.resolve(&change, tool.is_some())?;
        check_size(&self.env.limits, &target, &self.current.markdown)?;
        if tool.is_some() && self.agent.is_some() {
            crate::agent::verify(Some(&self.current.markdown), &target)?;
        }
        let decided = if consent { self.decided_grants(&change, &target) } else { Vec::new() };
        let target = Text::from(self.pinned(&target).unwrap_or(target));
        let (sent, known) = self.texts_known_after(change, tool.as_ref(), &target);
        let written = Written { version: sent.as_ref().unwrap_or(&target).version.clone() };

        let edit =
            self.markdown.write(self.replica.doc(), &target.markdown).map_err(Refusal::invalid)?;
        self.ahead = true;
        let update =
            edit.update.map(|it| Update { author: Some(author.user_id), bytes: it.into() });
        let revision = (target.version != self.current.version).then(|| Revision {
            id: RevisionId::generate(),
            kind,
            version: target.version.clone(),
            parent: Some(self.current.version.clone()),
            turn_id: tool.as_ref().map(|tool| tool.turn),
            contributions: vec![Contribution::whole(author.clone())],
            created_at: domain::Timestamp::now(),
        });

        let (id, receipt, lent) =
            (self.id, written.clone(), sent.unwrap_or_else(|| target.clone()));
        self.commit(target, Vec::from_iter(update), decided, move |tx| {
            documents::get(tx, id)?;
            texts::lend(tx, id, &lent)?;
            if let Some(tool) = tool {
                known.iter().try_for_each(|text| texts::keep(tx, id, text))?;
                let (seen, revision) =
                    (known.map(|it| it.version), revision.as_ref().map(|it| it.id));
                calls::finish(tx, tool.call, Outcome::saved(id, seen, revision))?;
            }
            revision.into_iter().try_for_each(|revision| revisions::record(tx, id, revision))?;
            once.iter().try_for_each(|once| receipts::keep(tx, once, &receipt))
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
            Change::Patch(patch) => {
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
            let Some(parent) = &revision.parent else { continue };
            match markdoc::merge(&self.text(&revision.version)?, &text, &self.text(parent)?) {
                Ok(undone) => text = undone,
                Err(_) => return Ok(None),
            }
        }
        Ok(Some(text))
    }

    /// The text that was sent whole, if one was, and the text that a model now believes in.
    ///
    /// After a patch, that belief is its last read with the patch applied, and not `target`: a
    /// later write from `target` would erase typing that the model has never seen.
    fn texts_known_after(
        &self,
        change: Change,
        tool: Option<&ToolWrite>,
        target: &Text,
    ) -> (Option<Text>, Option<Text>) {
        match change {
            Change::Replace { markdown, .. } => {
                let sent =
                    if markdown == target.markdown { target.clone() } else { markdown.into() };
                (Some(sent.clone()), tool.map(|_| sent))
            }
            Change::Patch(patch) => {
                let read = tool.and_then(|tool| self.text(tool.seen.as_ref()?).ok());
                (None, read.and_then(|read| patch.apply(&read).ok()).map(Text::from))
            }
            Change::Header(_) | Change::Restore(_) | Change::Undo(_) => (None, None),
        }
    }

    fn text(&self, version: &Version) -> Result<String> {
        if *version == self.current.version {
            return Ok(self.current.markdown.clone());
        }
        self.env.store.blocking_read(|db| texts::get(db, self.id, version))
    }
}
