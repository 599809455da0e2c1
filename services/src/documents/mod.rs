//! Creating, finding, reading and writing documents.

pub mod editors;
pub mod export;
pub mod files;
pub mod history;
pub mod images;
pub mod yjs;

use actors::{
    agent::declared_grants,
    document::{Write, check_size, unwritable},
    playbook,
};
use domain::{
    Result,
    access::{Caller, Permission},
    document::{Change, Document, Entry, SearchHit, Text, Written},
    grant::Grants,
    history::{Author, Contribution, Revision, RevisionKind},
    id::{AgentId, DocumentId, RevisionId, TurnId},
    limits::{CRDT_STATE, search_words, within},
    once::Once,
    page::{Page, Paging},
    path::{DocPath, DocumentType},
    snippet::snippet,
};
use markdoc::{Markdown, Replica};
use schema::{Tx, agents, documents, filing, log, revisions, search, texts};

use crate::{App, blocking};

/// A new document's content. Only the server makes one, and once, so text never doubles.
pub(crate) struct Seed {
    pub text: Text,
    state: Vec<u8>,
    /// The document whose images it may use.
    original: Option<DocumentId>,
    agent: Option<AgentId>,
    most_grants: Grants,
}

impl Seed {
    pub async fn new(app: &App, markdown: String) -> Result<Self> {
        check_size(&app.limits, &markdown, "")?;
        let limits = app.limits;
        blocking(move || {
            let replica = Replica::new();
            let written =
                Markdown::new("").write_within(replica.doc(), &markdown, limits.crdt_state);
            written.map_err(|cause| unwritable(cause, &limits))?;
            let state = replica.into_seed();
            within(CRDT_STATE, state.len(), limits.crdt_state)?;
            Ok(Self {
                text: markdown.into(),
                state,
                original: None,
                agent: None,
                most_grants: Grants::INHERIT,
            })
        })
        .await
    }

    pub fn copy_of(self, original: DocumentId) -> Self {
        Self { original: Some(original), ..self }
    }

    /// The id that it gets if it is an agent, in place of a new one.
    pub fn with_agent_id(self, agent: Option<AgentId>) -> Self {
        Self { agent, ..self }
    }

    /// If it is an agent, it starts with what its header declares, but with these grants at most.
    pub fn within(self, most_grants: Grants) -> Self {
        Self { most_grants, ..self }
    }

    /// Stores it as a new document, and returns that with its first revision.
    pub fn plant(
        &self,
        tx: &mut Tx,
        path: DocPath,
        author: Author,
        turn_id: Option<TurnId>,
    ) -> schema::Result<(Entry, RevisionId)> {
        if path.steers_everyone() {
            schema::users::caller(tx, author.user_id)?.place(&path)?;
        }
        let entry = Entry {
            id: DocumentId::generate(),
            agent_id: agent_id_at(&path, self.agent),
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
        filing::add(tx, &entry)?;
        log::compact(tx, entry.id, &self.state, 0)?;
        texts::lend(tx, entry.id, &self.text)?;
        revisions::record(tx, entry.id, revision)?;
        search::index_soon(tx);
        if entry.agent_id.is_some() {
            let grants = self.most_grants.following(&declared_grants(&self.text.markdown), &[]);
            agents::set_grants(tx, entry.id, &grants)?;
        }
        if entry.path.document_type() == DocumentType::Playbook {
            let (blank, text) = (playbook::outline(""), playbook::outline(&self.text.markdown));
            playbook::follow(tx, entry.id, &blank, &text, entry.created_by)?;
        }
        if let Some(original) = self.original {
            schema::images::copy(tx, original, entry.id, &self.text.markdown)?;
        }
        Ok((entry, first))
    }
}

/// A document is an agent for as long as its path says so.
fn agent_id_at(path: &DocPath, had: Option<AgentId>) -> Option<AgentId> {
    (path.document_type() == DocumentType::Agent).then(|| had.unwrap_or_else(AgentId::generate))
}

pub async fn create(app: &App, caller: &Caller, path: &str, markdown: String) -> Result<Document> {
    let path = DocPath::parse(path, caller.id())?;
    caller.path(&path, Permission::Write)?;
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
    let (prefixes, window) = (caller.key_prefixes(prefix), paging.window()?);
    let mut page = app.store.read(move |db| documents::list(db, &prefixes, &window)).await?;
    page.items.retain(|entry| caller.document(entry, Permission::Read).is_ok());
    Ok(page.map(|entry| entry.shown_to(Some(caller))))
}

pub async fn search(
    app: &App,
    caller: &Caller,
    query: String,
    paging: Paging,
) -> Result<Page<SearchHit>> {
    search_words(&query)?;
    let (scopes, prefixes, window) = (caller.scopes(), caller.key_prefixes(""), paging.window()?);
    // Indexing waits for a pause in the writes, but a search must find what has been written.
    let behind = app.store.read(move |db| search::unindexed(db, &scopes)).await?;
    if !behind.is_empty() {
        app.store.write(move |tx| search::index(tx, &behind)).await?;
    }
    let reader = caller.clone();
    let found = app.store.read(move |db| {
        let Page { items: ids, next_cursor } = search::find(db, &prefixes, &query, &window)?;
        let mut items = Vec::new();
        for id in ids {
            let entry = documents::get(db, id)?;
            if reader.document(&entry, Permission::Read).is_ok() {
                let snippet = snippet(&texts::get(db, id, &entry.version)?, &query, markdoc::prose);
                items.push(SearchHit { document: entry.shown_to(Some(&reader)), snippet });
            }
        }
        Ok(Page { items, next_cursor })
    });
    found.await
}

pub async fn read(app: &App, caller: &Caller, id: DocumentId) -> Result<Text> {
    entry(app, caller, id, Permission::Read).await?;
    current_text(app, id).await
}

/// A closed document whose text has been read before is answered from storage, with no CRDT loaded.
pub(crate) async fn current_text(app: &App, id: DocumentId) -> Result<Text> {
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

/// A member's own write. It can widen an agent's grants if it is a form's, or a whole text's.
pub async fn write(
    app: &App,
    caller: &Caller,
    id: DocumentId,
    change: Change,
    once: Option<Once>,
) -> Result<Written> {
    let consent = matches!(change, Change::Header(_) | Change::Replace { .. });
    submit(
        app,
        caller,
        id,
        Write { change, author: Author::from(&caller.me), consent, once, tool: None },
    )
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
