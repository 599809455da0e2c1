//! Turns what clients have logged into Markdown and History.

use std::collections::BTreeMap;

use domain::{
    Result,
    document::{Text, Version},
    history::{Contribution, Revision, RevisionKind},
    id::{RevisionId, UserId},
    path::DocumentType,
};
use markdoc::Applied;
use schema::{
    Tx, documents,
    log::{self, Source, Update},
    revisions, texts, users,
};

use super::{Effect, Scribe, damaged};

impl Scribe {
    /// Applies the log rows that are new, and records what they did. Every job starts with this.
    pub fn catch_up(&mut self) -> Result<()> {
        let (id, seen) = (self.id, self.seen);
        let (entry, rows) = self
            .env
            .store
            .blocking_read(|db| Ok((documents::get_any(db, id)?, log::after(db, id, seen)?)))?;
        self.agent = entry.agent_id;
        self.is_playbook = entry.path.document_type() == DocumentType::Playbook;
        self.logged.count(&rows);
        self.seen = rows.last().map_or(seen, |row| row.id);
        let typed = rows.iter().filter(|row| row.source == Source::Clients);
        let typed: Vec<&Update> = typed.flat_map(|row| &row.updates).collect();
        if typed.is_empty() {
            return Ok(());
        }

        self.ahead = true;
        let lost = self.apply(&typed)?;
        let mut repairs = Vec::from_iter(markdoc::repair(self.replica.doc()));
        let mut markdown = self.markdown.read(self.replica.doc());
        if let Some(pinned) = self.pinned(&markdown)
            && let Ok(edit) = self.markdown.write(self.replica.doc(), &pinned)
        {
            repairs.extend(edit.update);
            markdown = pinned;
        }
        let text = Text::from(markdown);
        let (parent, version) = (self.current.version.clone(), text.version.clone());
        let typists = if parent == version { Vec::new() } else { typists(&typed) };
        let recovered = lost.clone();
        let repairs = repairs.into_iter().map(|bytes| Update::new(None, bytes));
        self.commit(text, repairs.collect(), Vec::new(), move |tx| {
            if !typists.is_empty() {
                let typing = revision(tx, RevisionKind::Typed, version, typists)?;
                revisions::record(tx, id, Revision { parent: Some(parent), ..typing })?;
            }
            for (typist, words) in recovered {
                let words = Text::from(words);
                texts::keep(tx, id, &words)?;
                let kept =
                    revision(tx, RevisionKind::Recovered, words.version, vec![(typist, None)])?;
                revisions::record(tx, id, kept)?;
                let entry = documents::get_any(tx, id)?;
                documents::announce(tx, &entry)?;
            }
            Ok(())
        })?;
        self.effects
            .extend(lost.into_iter().map(|(typist, words)| Effect::Recovered(typist, words)));
        Ok(())
    }

    /// Returns, by typist, the text that arrived inside deleted nodes. That is judged here and not
    /// on the hot path, because a server edit reaches this copy first: typing that raced it is
    /// only seen to be lost in this order.
    fn apply(&mut self, typed: &[&Update]) -> Result<BTreeMap<UserId, String>> {
        let mut lost = BTreeMap::<UserId, String>::new();
        for Update { author, bytes, lost_text: trimmed_away } in typed {
            let found = match self.replica.replay(bytes).map_err(damaged)? {
                Applied::Changed { lost_text, .. } => lost_text,
                Applied::Nothing => None,
            };
            let texts = trimmed_away.as_deref().into_iter().chain(found.as_deref());
            for (typist, text) in texts.filter_map(|text| author.zip(Some(text))) {
                lost.entry(typist).or_default().push_str(text);
            }
        }
        Ok(lost)
    }
}

/// Who typed and, if several did, what each of them typed.
fn typists(typed: &[&Update]) -> Vec<(UserId, Option<String>)> {
    let mut by_author = BTreeMap::<UserId, Vec<&[u8]>>::new();
    for update in typed {
        if let Some(author) = update.author {
            by_author.entry(author).or_default().push(&update.bytes);
        }
    }
    let shared = by_author.len() > 1;
    let credit = |(author, updates)| (author, shared.then(|| markdoc::typed_text(updates)));
    by_author.into_iter().map(credit).collect()
}

fn revision(
    tx: &mut Tx,
    kind: RevisionKind,
    version: Version,
    typists: Vec<(UserId, Option<String>)>,
) -> schema::Result<Revision> {
    let mut contributions = Vec::new();
    for (typist, typed) in typists {
        let mut contribution = Contribution::whole((&users::get(tx, typist)?).into());
        typed.iter().for_each(|typed| contribution.add_typing(typed));
        contributions.push(contribution);
    }
    let (id, created_at) = (RevisionId::generate(), tx.now);
    Ok(Revision { id, kind, version, parent: None, turn_id: None, contributions, created_at })
}
