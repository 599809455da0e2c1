//! A document's Yjs state as bytes, for moving it between servers with every root and id kept.

use actors::document::unimportable;
use domain::{
    Result,
    access::{Caller, Permission},
    document::Document,
    id::DocumentId,
    limits::{CRDT_STATE, within},
    path::DocPath,
};
use markdoc::Replica;
use schema::documents;

use super::{create, entry, get};
use crate::{App, blocking};

pub async fn export(app: &App, caller: &Caller, id: DocumentId) -> Result<Vec<u8>> {
    entry(app, caller, id, Permission::Read).await?;
    app.actors.documents.open(id).await?.export().await
}

/// The update counts as the caller's typing, so it widens no grant, and repeating it does nothing.
pub async fn import(app: &App, caller: &Caller, path: &str, update: Vec<u8>) -> Result<Document> {
    let place = DocPath::parse(path, caller.id())?;
    caller.path(&place, Permission::Read)?;
    let (id, update) = match app.store.read(move |db| documents::at(db, &place)).await? {
        Some(found) => (entry(app, caller, found.id, Permission::Write).await?.id, update),
        None => {
            within(CRDT_STATE, markdoc::weight_of(&update), app.limits.crdt_state)?;
            // Tried first, so that a refusal leaves no empty document behind.
            let try_out =
                move || Replica::new().apply(&update).map_err(unimportable).and(Ok(update));
            let update = blocking(try_out).await?;
            (create(app, caller, path, String::new()).await?.id, update)
        }
    };
    app.actors.documents.open(id).await?.import(caller.id(), update.into()).await?;
    get(app, caller, id).await
}
