//! Letting a socket into a document.

use actors::{
    Seat,
    document::{Guest, Voice},
    runtime::Outbox,
};
use domain::{
    Refusal, Result,
    access::{Caller, Permission},
    document::Entry,
    history::Author,
    id::DocumentId,
    path::DocPath,
};
use schema::documents;

use crate::{
    App,
    documents::{Seed, entry},
};

/// What a caller was allowed when they joined.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ticket {
    pub document: DocumentId,
    permission: Permission,
}

/// Finds the document that `room` names, by id or by path. A path that has never held a document
/// gets an empty one, if the caller may write there.
pub async fn admit(app: &App, caller: &Caller, room: &str) -> Result<Ticket> {
    let entry = match room.parse() {
        Ok(id) => entry(app, caller, id, Permission::Read).await?,
        Err(_) => at_path(app, caller, DocPath::parse(room, caller.id())?).await?,
    };
    Ok(Ticket { document: entry.id, permission: caller.document(&entry, Permission::Read)? })
}

/// Whether the ticket still says what the caller may do. `Ok(false)` if they may now do more.
pub async fn recheck(app: &App, caller: &Caller, ticket: Ticket) -> Result<bool> {
    let entry = app.store.read(move |db| documents::get(db, ticket.document)).await?;
    match caller.document(&entry, ticket.permission) {
        Ok(permission) => Ok(permission == ticket.permission),
        Err(_) => Err(Refusal::Forbidden("Your access to this document was removed or lowered.")),
    }
}

/// `schema` is the editor schema that the client declared, if it did.
pub async fn join(
    app: &App,
    caller: &Caller,
    ticket: Ticket,
    schema: Option<u32>,
    voice: Voice,
    outbox: Outbox,
) -> Result<Seat> {
    let guest = Guest {
        user: caller.id(),
        name: caller.me.name.clone(),
        permission: ticket.permission,
        outdated: schema.is_some_and(|declared| declared != markdoc::SCHEMA_VERSION),
        voice,
        outbox,
    };
    app.actors.documents.open(ticket.document).await?.join(guest).await
}

async fn at_path(app: &App, caller: &Caller, path: DocPath) -> Result<Entry> {
    let may = caller.path(&path, Permission::Read)?;
    let wanted = path.clone();
    if let Some(entry) = app.store.read(move |db| documents::at(db, &wanted)).await? {
        return Ok(entry);
    }
    let (empty, author) = (Seed::new(app, String::new()).await?, Author::from(&caller.me));
    app.store
        .write(move |tx| match documents::at(tx, &path)? {
            Some(entry) => Ok(entry),
            None if may < Permission::Write || documents::was_vacated(tx, &path)? => {
                Err(Refusal::NotFound("document").into())
            }
            None => Ok(empty.plant(tx, path, author, None)?.0),
        })
        .await
}
