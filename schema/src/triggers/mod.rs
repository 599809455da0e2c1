//! The blocks in force, as rows that a time, a path, a secret or an agent finds by index.

mod firing;

use std::collections::HashMap;

use diesel::prelude::*;
use domain::{
    Refusal, Timestamp,
    id::{DocumentId, TriggerId, UserId},
    path::Scope,
    playbook::{Block, Seat, Trigger, WebhookSetup},
};
pub use firing::{Cause, fire_due, is_new_occasion};
pub(crate) use firing::{meetings_changed, on_deal, on_document, resume_from_now};

use crate::{
    Backend, Chore, Db, Result, Tx,
    column::{At, Json, Str, some},
    firings,
    tables::{documents, playbooks, trigger_agents, triggers},
};

/// A block in force, with what it takes to fire it.
pub struct Armed {
    pub id: TriggerId,
    pub block: Block,
    pub playbook: DocumentId,
    pub scope: Scope,
    pub seat: Seat,
    pub webhook: Option<WebhookSetup>,
    pub sealed_secret: Option<Vec<u8>>,
    /// A playbook in the trash keeps its triggers, and they fire nothing.
    is_trashed: bool,
    due_at: Option<Timestamp>,
}

#[derive(Queryable, Selectable)]
#[diesel(table_name = triggers)]
struct Row {
    id: Str<TriggerId>,
    playbook_id: Str<DocumentId>,
    block: Json<Block>,
    due_at: Option<At>,
    hook_digest: Option<String>,
    sealed_secret: Option<Vec<u8>>,
}

type Query = triggers::BoxedQuery<'static, Backend>;

fn load(db: &mut Db, query: Query) -> Result<Vec<Armed>> {
    let (mut armed, mut known) = (Vec::new(), HashMap::new());
    for row in query.select(Row::as_select()).load(db.conn)? {
        let playbook = row.playbook_id.0;
        let (scope, seat, is_trashed) = match known.get(&playbook) {
            Some(found) => *found,
            None => *known.entry(playbook).or_insert(seating(db, playbook)?),
        };
        armed.push(Armed {
            id: row.id.0,
            block: row.block.0,
            playbook,
            scope,
            seat,
            webhook: row.hook_digest.map(|_| WebhookSetup { signed: row.sealed_secret.is_some() }),
            sealed_secret: row.sealed_secret,
            is_trashed,
            due_at: row.due_at.map(|at| at.0),
        });
    }
    Ok(armed)
}

fn seating(db: &mut Db, playbook: DocumentId) -> Result<(Scope, Seat, bool)> {
    let (Str(member), project) = playbooks::table
        .find(Str(playbook))
        .select((playbooks::member_id, playbooks::project_id))
        .first(db.conn)?;
    let (Str(scope), is_trashed) = documents::table
        .find(Str(playbook))
        .select((documents::scope, documents::deleted_at.is_not_null()))
        .first(db.conn)?;
    Ok((scope, Seat { member, project: some(project) }, is_trashed))
}

fn live(db: &mut Db, query: Query) -> Result<Vec<Armed>> {
    let mut armed = load(db, query.order((triggers::playbook_id, triggers::position)))?;
    armed.retain(|it| !it.is_trashed);
    Ok(armed)
}

fn only(db: &mut Db, query: Query) -> Result<Armed> {
    Ok(live(db, query)?.pop().ok_or(Refusal::NotFound("trigger"))?)
}

pub fn get(db: &mut Db, id: TriggerId) -> Result<Armed> {
    only(db, triggers::table.find(Str(id)).into_boxed())
}

pub fn of_hook(db: &mut Db, digest: String) -> Result<Armed> {
    only(db, triggers::table.filter(triggers::hook_digest.eq(digest)).into_boxed())
}

pub fn of_playbook(db: &mut Db, playbook: DocumentId) -> Result<Vec<Armed>> {
    live(db, triggers::table.filter(triggers::playbook_id.eq(Str(playbook))).into_boxed())
}

/// The blocks that refer to this agent's document.
pub fn naming(db: &mut Db, agent: DocumentId) -> Result<Vec<Armed>> {
    let named = trigger_agents::table.filter(trigger_agents::document_id.eq(Str(agent)));
    let named = triggers::id.eq_any(named.select(trigger_agents::trigger_id));
    live(db, triggers::table.filter(named).into_boxed())
}

pub(crate) fn blocks(db: &mut Db, playbook: DocumentId) -> Result<Vec<(TriggerId, Block)>> {
    let own = triggers::table.filter(triggers::playbook_id.eq(Str(playbook)));
    let rows = own.order(triggers::position).select((triggers::id, triggers::block));
    Ok(rows.load(db.conn)?.into_iter().map(|(Str(id), Json(block))| (id, block)).collect())
}

/// A block keeps its due time for as long as its trigger stays the same.
pub(crate) fn replace(
    tx: &mut Tx,
    playbook: DocumentId,
    member: UserId,
    before: &[(TriggerId, Block)],
    after: &[(TriggerId, Block)],
) -> Result<()> {
    let mut held: HashMap<_, _> =
        before.iter().zip(0..).map(|((id, block), position)| (*id, (block, position))).collect();
    for ((id, block), position) in after.iter().zip(0..) {
        let was = held.remove(id);
        if was == Some((block, position)) {
            continue;
        }
        let row = (triggers::position.eq(position), triggers::block.eq(Json(block)));
        diesel::insert_into(triggers::table)
            .values((
                triggers::id.eq(Str(id)),
                triggers::playbook_id.eq(Str(playbook)),
                row.clone(),
            ))
            .on_conflict(triggers::id)
            .do_update()
            .set(row)
            .execute(tx.conn)?;
        if was.is_none_or(|(was, _)| (&was.trigger, &was.stage) != (&block.trigger, &block.stage)) {
            arm(tx, *id, &block.trigger, member)?;
        }
        if was.is_none_or(|(was, _)| was.agents != block.agents) {
            index_agents(tx, *id, &block.agents)?;
        }
    }
    for id in held.into_keys() {
        diesel::delete(triggers::table.find(Str(id))).execute(tx.conn)?;
        firings::withdraw(tx, id)?;
    }
    Ok(())
}

fn arm(tx: &mut Tx, id: TriggerId, trigger: &Trigger, member: UserId) -> Result<()> {
    let watches = triggers::watches.eq(trigger.watched(member).map(|(_, key)| key));
    diesel::update(triggers::table.find(Str(id))).set(watches).execute(tx.conn)?;
    if !matches!(trigger, Trigger::Webhook { .. }) {
        set_hook(tx, id, None, None)?;
    }
    let due = match trigger {
        Trigger::BeforeMeeting { .. } => Some(tx.now),
        other => other.schedule().and_then(|schedule| schedule.after(tx.now)),
    };
    set_due(tx, id, due)
}

fn index_agents(tx: &mut Tx, id: TriggerId, agents: &[DocumentId]) -> Result<()> {
    let own = trigger_agents::table.filter(trigger_agents::trigger_id.eq(Str(id)));
    diesel::delete(own).execute(tx.conn)?;
    for agent in agents {
        let row =
            (trigger_agents::trigger_id.eq(Str(id)), trigger_agents::document_id.eq(Str(agent)));
        diesel::insert_into(trigger_agents::table)
            .values(row)
            .on_conflict_do_nothing()
            .execute(tx.conn)?;
    }
    Ok(())
}

fn set_due(tx: &mut Tx, id: TriggerId, time: Option<Timestamp>) -> Result<()> {
    let due = triggers::due_at.eq(time.map(At));
    diesel::update(triggers::table.find(Str(id))).set(due).execute(tx.conn)?;
    time.into_iter().for_each(|time| tx.set_alarm(Chore::Schedules, time));
    Ok(())
}

pub fn set_hook(
    tx: &mut Tx,
    id: TriggerId,
    digest: Option<String>,
    sealed_secret: Option<Vec<u8>>,
) -> Result<()> {
    diesel::update(triggers::table.find(Str(id)))
        .set((triggers::hook_digest.eq(digest), triggers::sealed_secret.eq(sealed_secret)))
        .execute(tx.conn)?;
    Ok(())
}
