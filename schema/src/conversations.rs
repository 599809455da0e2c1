//! Conversations. Each is read together with its run's state, as its owner may see it.

use diesel::prelude::*;
use domain::{
    Refusal,
    access::Caller,
    conversation::{Conversation, ConversationAccess},
    event::{Event, Topic},
    id::{ConversationId, ProjectId, RunId, UserId},
    page::{Page, Window},
    run::Run,
};

use crate::{
    Db, Result, Tx,
    column::{At, Str, all, some},
    run_status::StatusRow,
    tables::{conversations, runs},
    users,
};

/// Newest first.
pub fn list(
    db: &mut Db,
    owner: &Caller,
    window: &Window<ConversationId>,
) -> Result<Page<Conversation>> {
    // Every id sorts before this letter.
    let before = window.after.map_or("g".into(), |id| id.to_string());
    let rows = conversations::table
        .inner_join(runs::table)
        .filter(conversations::user_id.eq(Str(owner.id())))
        .filter(conversations::id.lt(before))
        .order(conversations::id.desc())
        .limit(window.limit())
        .select((conversations::id, conversations::created_at, StatusRow::as_select()))
        .load(db.conn)?;
    Ok(window.page(rows.into_iter().map(|row| seen_by(owner, row)).collect(), |it| it.id))
}

pub fn get(db: &mut Db, owner: &Caller, id: ConversationId) -> Result<Conversation> {
    let row = conversations::table
        .inner_join(runs::table)
        .filter(conversations::user_id.eq(Str(owner.id())))
        .filter(conversations::id.eq(Str(id)))
        .select((conversations::id, conversations::created_at, StatusRow::as_select()))
        .first(db.conn)
        .optional()?;
    Ok(seen_by(owner, row.ok_or(Refusal::NotFound("conversation"))?))
}

fn seen_by(owner: &Caller, (id, at, run): (Str<ConversationId>, At, StatusRow)) -> Conversation {
    Conversation::seen_by(owner, id.0, at.0, run.into())
}

fn of_run(db: &mut Db, run: RunId) -> Result<Option<ConversationId>> {
    let own = conversations::table.filter(conversations::run_id.eq(Str(run)));
    Ok(some(own.select(conversations::id).first(db.conn).optional()?))
}

/// The run's conversation, which is made if it has none.
pub fn bind(tx: &mut Tx, owner: &Caller, run: &Run) -> Result<Conversation> {
    if let Some(id) = of_run(tx, run.id)? {
        return get(tx, owner, id);
    }
    let id = ConversationId::generate();
    diesel::insert_into(conversations::table)
        .values((
            conversations::id.eq(Str(id)),
            conversations::user_id.eq(Str(owner.id())),
            conversations::project_id.eq(Str(run.project_id)),
            conversations::run_id.eq(Str(run.id)),
            conversations::created_at.eq(At(tx.now)),
        ))
        .execute(tx.conn)?;
    let conversation = get(tx, owner, id)?;
    tell(tx, owner.id(), conversation.clone(), false)?;
    Ok(conversation)
}

/// Tells the owner of a run's new state, unless they have lost its project.
pub(crate) fn follow_run(tx: &mut Tx, run: &Run) -> Result<()> {
    let Some(id) = of_run(tx, run.id)? else { return Ok(()) };
    let owner = users::caller(tx, run.created_by)?;
    let conversation = get(tx, &owner, id)?;
    match conversation.access {
        ConversationAccess::Available(_) => tell(tx, owner.id(), conversation, false),
        ConversationAccess::Unavailable => Ok(()),
    }
}

pub(crate) fn follow_access(tx: &mut Tx, user: UserId, project: ProjectId) -> Result<()> {
    let ids = conversations::table
        .filter(conversations::user_id.eq(Str(user)))
        .filter(conversations::project_id.eq(Str(project)))
        .select(conversations::id)
        .load(tx.conn)?;
    if ids.is_empty() {
        return Ok(());
    }
    let owner = users::caller(tx, user)?;
    all(ids).into_iter().try_for_each(|id| {
        let conversation = get(tx, &owner, id)?;
        tell(tx, user, conversation, false)
    })
}

/// The run's chat was deleted.
pub(crate) fn forget(tx: &mut Tx, user: UserId, run: RunId) -> Result<()> {
    let Some(id) = of_run(tx, run)? else { return Ok(()) };
    let owner = users::caller(tx, user)?;
    let conversation = get(tx, &owner, id)?;
    diesel::delete(conversations::table.find(Str(id))).execute(tx.conn)?;
    tell(tx, user, conversation, true)
}

fn tell(tx: &mut Tx, owner: UserId, conversation: Conversation, removed: bool) -> Result<()> {
    tx.emit(Topic::Inbox(owner), Event::ConversationChanged { conversation, removed })
}
