use domain::{
    Refusal, Result,
    access::{Caller, Permission},
    diff,
    document::{Change, Written},
    history::{Revision, RevisionDetail, RevisionKind},
    id::{DocumentId, RevisionId},
    page::{Page, Paging},
};
use schema::{revisions, texts};

use super::{entry, settle_if_open, write};
use crate::App;

/// Newest first.
pub async fn list(
    app: &App,
    caller: &Caller,
    id: DocumentId,
    paging: Paging,
) -> Result<Page<Revision>> {
    entry(app, caller, id, Permission::Read).await?;
    let window = paging.window()?;
    settle_if_open(app, id).await?;
    app.store.read(move |db| revisions::list(db, id, &window)).await
}

pub async fn get(
    app: &App,
    caller: &Caller,
    id: DocumentId,
    revision: RevisionId,
) -> Result<RevisionDetail> {
    entry(app, caller, id, Permission::Read).await?;
    app.store
        .read(move |db| {
            let revision = revisions::get(db, id, revision)?;
            let markdown = texts::get(db, id, &revision.version)?;
            let before =
                revision.parent.as_ref().map(|parent| texts::get(db, id, parent)).transpose()?;
            let diff = diff::between(&before.unwrap_or_default(), &markdown);
            Ok(RevisionDetail { revision, markdown, diff })
        })
        .await
}

pub async fn restore(
    app: &App,
    caller: &Caller,
    id: DocumentId,
    revision: RevisionId,
) -> Result<Written> {
    let revision = for_change(app, caller, id, revision).await?;
    if revision.kind == RevisionKind::Recovered {
        return Err(Refusal::invalid(
            "Recovered text is not a version. Copy it into the document.",
        ));
    }
    write(app, caller, id, Change::Restore(revision.version), None).await
}

/// Takes back every change that the revision's agent turn made to this document.
pub async fn undo(
    app: &App,
    caller: &Caller,
    id: DocumentId,
    revision: RevisionId,
) -> Result<Written> {
    let revision = for_change(app, caller, id, revision).await?;
    let turn = revision.turn_id.filter(|_| revision.parent.is_some()).ok_or_else(|| {
        Refusal::invalid("Only an agent's change to an existing document can be undone.")
    })?;
    write(app, caller, id, Change::Undo(turn), None).await
}

async fn for_change(
    app: &App,
    caller: &Caller,
    id: DocumentId,
    revision: RevisionId,
) -> Result<Revision> {
    entry(app, caller, id, Permission::Write).await?;
    app.store.read(move |db| revisions::get(db, id, revision)).await
}
