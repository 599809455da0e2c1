//! Moving documents and folders, and the trash.
//!
//! A move within a scope changes only the path. A move to another scope creates a new document
//! from the text and leaves the old one in the trash, because a CRDT and its History hold words
//! that were deleted, which the new audience was never meant to read.

use actors::document::Write;
use domain::{
    Refusal, Result,
    access::{Caller, Permission},
    document::{Change, Document, Entry},
    grant::Grants,
    history::Author,
    id::DocumentId,
    page::{Page, Paging},
    path::{DocPath, Scope},
};
use schema::{Tx, agents, deals, documents, filing};

use super::{Seed, agent_id_at, entry};
use crate::App;

pub async fn set_agents_must_ask(
    app: &App,
    caller: &Caller,
    id: DocumentId,
    ask: bool,
) -> Result<Document> {
    entry(app, caller, id, Permission::Write).await?;
    let changed = app.store.write(move |tx| amend(tx, id, |entry| entry.agents_must_ask = ask));
    Ok(changed.await?.shown_to(Some(caller)))
}

pub async fn relocate(app: &App, caller: &Caller, id: DocumentId, to: &str) -> Result<Document> {
    let from = entry(app, caller, id, Permission::Write).await?;
    let moved = move_all(app, caller, vec![(from, DocPath::parse(to, caller.id())?)]).await?;
    Ok(moved.first().ok_or(Refusal::NotFound("document"))?.shown_to(Some(caller)))
}

/// Moves all of a folder, or none of it. Returns how many documents moved.
pub async fn relocate_folder(app: &App, caller: &Caller, from: &str, to: &str) -> Result<usize> {
    let (from, mut entries) = folder(app, caller, from).await?;
    // In a move upwards, a deep document may take the path that a shallower one leaves.
    entries.sort_by_key(|entry| entry.path.name().len());
    let to = DocPath::parse(to.trim_end_matches('/'), caller.id())?;
    if to.key().starts_with(&format!("{}/", from.key())) {
        return Err(Refusal::InvalidPath("A folder cannot move into itself.".into()));
    }
    let plan = |entry: Entry| entry.path.rebase(&from, &to).map(|path| (entry, path));
    Ok(move_all(app, caller, entries.into_iter().map(plan).collect::<Result<_>>()?).await?.len())
}

pub async fn trash(app: &App, caller: &Caller, id: DocumentId) -> Result<()> {
    trash_all(app, vec![entry(app, caller, id, Permission::Write).await?.id]).await.map(drop)
}

pub async fn trash_folder(app: &App, caller: &Caller, path: &str) -> Result<usize> {
    let (_, entries) = folder(app, caller, path).await?;
    trash_all(app, entries.iter().map(|entry| entry.id).collect()).await
}

pub async fn list_trash(app: &App, caller: &Caller, paging: Paging) -> Result<Page<Document>> {
    let (scopes, window) = (caller.scopes(), paging.window()?);
    let page = app.store.read(move |db| documents::trash(db, &scopes, &window)).await?;
    Ok(page.map(|entry| entry.shown_to(Some(caller))))
}

/// Brings a document back, to where it was or to another path in the same scope.
pub async fn restore(
    app: &App,
    caller: &Caller,
    id: DocumentId,
    path: Option<&str>,
) -> Result<Document> {
    let (path, by) =
        (path.map(|path| DocPath::parse(path, caller.id())).transpose()?, caller.clone());
    let restored = app.store.write(move |tx| {
        let before = in_trash(tx, &by, id)?;
        let path = path.unwrap_or_else(|| before.path.clone());
        if path.scope() != before.path.scope() {
            return Err(
                Refusal::InvalidPath("Restore it in its own scope, then move it.".into()).into()
            );
        }
        let path = match path.scope() {
            // Its project has the same audience as a deal that is gone.
            Scope::Deal(deal) if !deals::exists(tx, deal)? => {
                DocPath::new(Scope::Project(deal.project()), path.name())?
            }
            _ => path,
        };
        by.place(&path)?;
        let agent_id = agent_id_at(&path, before.agent_id);
        let after = Entry { path, agent_id, deleted_at: None, ..before.clone() };
        filing::update(tx, &before, &after)?;
        Ok(after)
    });
    let restored = restored.await?;
    tell_sockets(app, id, false, false).await?;
    Ok(restored.shown_to(Some(caller)))
}

pub async fn purge(app: &App, caller: &Caller, id: DocumentId) -> Result<()> {
    let by = caller.clone();
    app.store
        .write(move |tx| {
            let entry = in_trash(tx, &by, id)?;
            by.purge(&entry)?;
            documents::purge(tx, &entry)
        })
        .await
}

/// The folder's documents, if the caller may change every one.
async fn folder(app: &App, caller: &Caller, path: &str) -> Result<(DocPath, Vec<Entry>)> {
    let path = DocPath::parse(path.trim_end_matches('/'), caller.id())?;
    caller.scope(path.scope(), Permission::Write)?;
    let prefix = format!("{}/", path.key());
    let entries = app.store.read(move |db| documents::under(db, &prefix)).await?;
    if entries.is_empty() {
        return Err(Refusal::NotFound("folder"));
    }
    entries.iter().try_for_each(|entry| caller.document(entry, Permission::Write).map(drop))?;
    Ok((path, entries))
}

async fn move_all(app: &App, caller: &Caller, moves: Vec<(Entry, DocPath)>) -> Result<Vec<Entry>> {
    let mut planned = Vec::new();
    for (from, to) in &moves {
        caller.relocate(from, to)?;
        let copy = match to.scope() == from.path.scope() {
            true => None,
            false => Some(Seed::new(app, super::read(app, caller, from.id).await?.markdown).await?),
        };
        planned.push((from.id, to.clone(), copy));
    }
    let author = Author::from(&caller.me);
    let committed = app.store.write(move |tx| {
        let each = |(id, to, copy): (_, DocPath, Option<Seed>)| match copy {
            Some(copy) => transplant(tx, id, to, copy, author.clone()),
            None => {
                amend(tx, id, |it| (it.agent_id, it.path) = (agent_id_at(&to, it.agent_id), to))
            }
        };
        planned.into_iter().map(each).collect::<schema::Result<Vec<_>>>()
    });
    let moved = committed.await?;

    for ((from, _), to) in moves.iter().zip(&moved) {
        let type_changed = from.path.document_type() != to.path.document_type();
        tell_sockets(app, from.id, from.id != to.id, type_changed).await?;
        if from.id != to.id {
            // People could type until just now.
            let last = super::current_text(app, from.id).await?;
            if last.version != to.version {
                let change = Change::Replace { base: to.version.clone(), markdown: last.markdown };
                let late = Write {
                    change,
                    author: Author::from(&caller.me),
                    consent: false,
                    once: None,
                    tool: None,
                };
                super::submit(app, caller, to.id, late).await?;
            }
        }
    }
    Ok(moved)
}

/// Creates the copy in another scope, which takes over the old document's agent and settings.
fn transplant(
    tx: &mut Tx,
    id: DocumentId,
    to: DocPath,
    copy: Seed,
    by: Author,
) -> schema::Result<Entry> {
    let (old, now) = (documents::get(tx, id)?, tx.now);
    let grants = if old.agent_id.is_some() { agents::grants(tx, id)? } else { Grants::NOTHING };
    if old.agent_id.is_some() {
        tx.everyones_access_changed();
    }
    amend(tx, id, |entry| (entry.deleted_at, entry.agent_id) = (Some(now), None))?;
    let (new, _) =
        copy.copy_of(id).with_agent_id(old.agent_id).within(grants).plant(tx, to, by, None)?;
    amend(tx, new.id, |entry| entry.agents_must_ask = old.agents_must_ask)
}

pub(crate) async fn trash_all(app: &App, ids: Vec<DocumentId>) -> Result<usize> {
    let doomed = ids.clone();
    let trashed = app.store.write(move |tx| {
        let now = Some(tx.now);
        doomed
            .into_iter()
            .try_for_each(|id| amend(tx, id, |entry| entry.deleted_at = now).map(drop))
    });
    trashed.await?;
    for id in &ids {
        tell_sockets(app, *id, true, false).await?;
    }
    Ok(ids.len())
}

fn amend(tx: &mut Tx, id: DocumentId, change: impl FnOnce(&mut Entry)) -> schema::Result<Entry> {
    let before = documents::get(tx, id)?;
    let mut after = before.clone();
    change(&mut after);
    filing::update(tx, &before, &after)?;
    Ok(after)
}

fn in_trash(tx: &mut Tx, caller: &Caller, id: DocumentId) -> schema::Result<Entry> {
    let entry = documents::get_any(tx, id)?;
    caller.document(&entry, Permission::Write)?;
    entry.deleted_at.ok_or_else(|| Refusal::invalid("This document is not in the trash."))?;
    Ok(entry)
}

async fn tell_sockets(app: &App, id: DocumentId, trashed: bool, type_changed: bool) -> Result<()> {
    match app.actors.documents.if_live(id).await {
        Some(document) => document.relocated(trashed, type_changed).await,
        None => Ok(()),
    }
}
