//! Creating, finding, reading and writing documents.

pub mod export;
pub mod files;
pub mod history;
pub mod images;

use actors::document::{Write, check_size};
use domain::{
    Refusal, Result,
    access::{Caller, Permission},
    document::{Change, Document, Entry, SearchHit, Text, Written},
    history::{Author, Contribution, Revision, RevisionKind},
    id::{AgentId, DocumentId, RevisionId, TurnId},
    once::Once,
    page::{Page, Paging},
    path::{DocPath, DocumentType, key_prefixes},
};
use markdoc::{Markdown, Replica};
use schema::{
    Tx,
    documents::{self, Listing},
    log, revisions, search, texts,
};

use crate::{App, blocking};

/// A new document's content. Only the server makes one, and once, so text never doubles.
pub(crate) struct Seed {
    pub text: Text,
    state: Vec<u8>,
}

impl Seed {
    pub async fn new(app: &App, markdown: String) -> Result<Self> {
        check_size(&app.limits, &markdown, "")?;
        blocking(|| {
            let replica = Replica::new();
            Markdown::new("").write(replica.doc(), &markdown).map_err(Refusal::invalid)?;
            Ok(Self { text: markdown.into(), state: replica.state() })
        })
        .await
    }

    /// Stores it as a new document, and returns that with its first revision.
    pub fn plant(
        &self,
        tx: &mut Tx,
        path: DocPath,
        author: Author,
        turn_id: Option<TurnId>,
    ) -> schema::Result<(Entry, RevisionId)> {
        let entry = Entry {
            id: DocumentId::generate(),
            agent_id: agent_id_at(&path, None),
            path,
            version: self.text.version.clone(),
            agents_must_ask: false,
            created_by: author.user_id,
            updated_at: tx.now,
            deleted_at: None,
        };
        let revision = Revision {
            id: RevisionId::generate(),
            kind: RevisionKind::Created,
            version: entry.version.clone(),
            parent: None,
            turn_id,
            contributions: vec![Contribution::whole(author)],
            created_at: tx.now,
        };
        let first = revision.id;
        documents::add(tx, &entry)?;
        log::compact(tx, entry.id, &self.state, 0)?;
        texts::lend(tx, entry.id, &self.text)?;
        revisions::record(tx, entry.id, revision)?;
        search::index(tx, entry.id)?;
        Ok((entry, first))
    }
}

/// A document is an agent for as long as its path says so.
fn agent_id_at(path: &DocPath, had: Option<AgentId>) -> Option<AgentId> {
    (path.document_type() == DocumentType::Agent).then(|| had.unwrap_or_else(AgentId::generate))
}

pub async fn create(app: &App, caller: &Caller, path: &str, markdown: String) -> Result<Document> {
    let path = DocPath::parse(path, caller.id())?;
    caller.scope(path.scope(), Permission::Write)?;
    let (seed, author) = (Seed::new(app, markdown).await?, Author::from(&caller.me));
    let (entry, _) = app.store.write(move |tx| seed.plant(tx, path, author, None)).await?;
    Ok(entry.shown_to(Some(caller)))
}

/// The document's entry, if the caller may do `need` with it.
pub(crate) async fn entry(
    app: &App,
    caller: &Caller,
    id: DocumentId,
    need: Permission,
) -> Result<Entry> {
    let entry = app.store.read(move |db| documents::get(db, id)).await?;
    caller.document(&entry, need)?;
    Ok(entry)
}

pub async fn get(app: &App, caller: &Caller, id: DocumentId) -> Result<Document> {
    Ok(entry(app, caller, id, Permission::Read).await?.shown_to(Some(caller)))
}

pub async fn list(
    app: &App,
    caller: &Caller,
    prefix: &str,
    paging: Paging,
) -> Result<Page<Document>> {
    let (prefixes, window) = (key_prefixes(&caller.scopes(), prefix), paging.window()?);
    let page =
        app.store.read(move |db| documents::list(db, &prefixes, Listing::All, &window)).await?;
    Ok(page.map(|entry| entry.shown_to(Some(caller))))
}

pub async fn search(
    app: &App,
    caller: &Caller,
    query: String,
    paging: Paging,
) -> Result<Page<SearchHit>> {
    domain::limits::within("A search", query.len(), 1024)?;
    let (scopes, window) = (caller.scopes(), paging.window()?);
    // Indexing waits for a pause in the writes, but a search must find what has been written.
    let readable = scopes.clone();
    let behind = app.store.read(move |db| search::unindexed(db, &readable)).await?;
    if !behind.is_empty() {
        app.store.write(|tx| behind.into_iter().try_for_each(|id| search::index(tx, id))).await?;
    }
    let page = app.store.read(move |db| search::find(db, &scopes, &query, &window)).await?;
    Ok(page.map(|(entry, snippet)| SearchHit { document: entry.shown_to(Some(caller)), snippet }))
}

pub async fn read(app: &App, caller: &Caller, id: DocumentId) -> Result<Text> {
    entry(app, caller, id, Permission::Read).await?;
    current_text(app, id).await
}

/// A closed document whose text has been read before is answered from storage, with no CRDT loaded.
async fn current_text(app: &App, id: DocumentId) -> Result<Text> {
    if app.actors.documents.if_live(id).await.is_none() {
        let stored = app.store.read(move |db| {
            let text = texts::current(db, id)?;
            let ready = log::is_settled(db, id)? && texts::is_lent(db, id, &text.version)?;
            Ok(ready.then_some(text))
        });
        if let Some(text) = stored.await? {
            return Ok(text);
        }
    }
    app.actors.documents.open(id).await?.read().await
}

/// A member's own write.
pub async fn write(
    app: &App,
    caller: &Caller,
    id: DocumentId,
    change: Change,
    once: Option<Once>,
) -> Result<Written> {
    submit(app, caller, id, Write { change, author: Author::from(&caller.me), once, tool: None })
        .await
}

pub(crate) async fn submit(
    app: &App,
    caller: &Caller,
    id: DocumentId,
    write: Write,
) -> Result<Written> {
    entry(app, caller, id, Permission::Write).await?;
    app.actors.documents.open(id).await?.write(write).await
}

/// Brings what is stored of a document up to date with any typing in it.
pub(crate) async fn settle_if_open(app: &App, id: DocumentId) -> Result<()> {
    match app.actors.documents.if_live(id).await {
        Some(document) => document.settle().await,
        None => Ok(()),
    }
}
