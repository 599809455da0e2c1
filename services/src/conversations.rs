//! A member's private list of the chats that they started.

use domain::{
    Refusal, Result,
    access::{Caller, Permission},
    conversation::Conversation,
    id::ConversationId,
    page::{Page, Paging},
    run::Run,
};
use schema::{Db, conversations, receipts, threads};

use crate::{App, runs::RunRef};

/// Newest first.
pub async fn list(app: &App, caller: &Caller, paging: Paging) -> Result<Page<Conversation>> {
    caller.own_lists()?;
    let (owner, window) = (caller.clone(), paging.window()?);
    app.store.read(move |db| conversations::list(db, &owner, &window)).await
}

pub async fn get(app: &App, caller: &Caller, id: ConversationId) -> Result<Conversation> {
    caller.own_lists()?;
    let owner = caller.clone();
    app.store.read(move |db| conversations::get(db, &owner, id)).await
}

/// Repeating this returns the same entry.
pub async fn bind(app: &App, caller: &Caller, at: RunRef) -> Result<Conversation> {
    caller.own_lists()?;
    let owner = caller.clone();
    let bound = app.store.write(move |tx| {
        let run = standing_run(tx, &owner, at)?;
        owner.bookmark(&run)?;
        conversations::bind(tx, &owner, &run)
    });
    bound.await
}

/// The run that the caller created with this Idempotency-Key, for a client that has lost both the
/// answer and the draft.
pub async fn run_of_draft(app: &App, caller: &Caller, key: String) -> Result<Run> {
    let user = caller.id();
    let created: Option<Run> = app.store.read(move |db| receipts::result(db, user, &key)).await?;
    let Run { project_id, id: run_id, .. } = created.ok_or(Refusal::NotFound("run"))?;
    crate::runs::get(app, caller, RunRef { project_id, run_id }, Permission::Read).await
}

/// A run that the caller may read, and whose chat has not been deleted.
pub(crate) fn standing_run(db: &mut Db, caller: &Caller, at: RunRef) -> schema::Result<Run> {
    let run = schema::runs::get(db, at.run_id)?;
    caller.run(&run, Permission::Read)?;
    if run.project_id != at.project_id || threads::find(db, run.root_thread)?.is_none() {
        return Err(Refusal::NotFound("run").into());
    }
    Ok(run)
}
