//! Priorities and their order. A read takes the same few queries however much it returns.

pub mod links;

use diesel::prelude::*;
use domain::{
    Refusal,
    access::Caller,
    event::{Event, Topic},
    id::{PriorityId, UserId},
    priority::{ChecklistItem, Order, Priority, PriorityLink, PriorityList, PriorityState},
};

use crate::{
    Db, Result, Tx,
    column::{At, Json, Str, all},
    tables::{priorities, priority_orders},
};

#[derive(Queryable, Selectable, Insertable, AsChangeset)]
#[diesel(table_name = priorities)]
struct Row {
    id: Str<PriorityId>,
    revision: i32,
    outcome: String,
    notes: String,
    state: Str<PriorityState>,
    checklist: Json<Vec<ChecklistItem>>,
    created_at: At,
    updated_at: At,
}

impl From<Priority> for Row {
    fn from(priority: Priority) -> Self {
        Self {
            id: Str(priority.id),
            revision: priority.revision,
            outcome: priority.outcome,
            notes: priority.notes,
            state: Str(priority.state),
            checklist: Json(priority.checklist),
            created_at: At(priority.created_at),
            updated_at: At(priority.updated_at),
        }
    }
}

impl Row {
    fn with(self, links: Option<Vec<PriorityLink>>) -> Priority {
        Priority {
            id: self.id.0,
            revision: self.revision,
            outcome: self.outcome,
            notes: self.notes,
            state: self.state.0,
            checklist: self.checklist.0,
            links: links.unwrap_or_default(),
            created_at: self.created_at.0,
            updated_at: self.updated_at.0,
        }
    }
}

#[diesel::dsl::auto_type(no_type_alias)]
fn owned_by(owner: Str<UserId>) -> _ {
    priorities::table.filter(priorities::user_id.eq(owner))
}

pub fn list(db: &mut Db, owner: &Caller) -> Result<PriorityList> {
    let in_order = owned_by(Str(owner.id())).order(priorities::position);
    let rows: Vec<Row> = in_order.select(Row::as_select()).load(db.conn)?;
    let mut links = links::of(db, owner, rows.iter().map(|row| row.id).collect())?;
    let whole = |row: Row| {
        let own = links.remove(&row.id.0);
        row.with(own)
    };
    let items = rows.into_iter().map(whole).collect();
    Ok(PriorityList { items, order_revision: order_revision(db, owner.id())? })
}

pub fn get(db: &mut Db, owner: &Caller, id: PriorityId) -> Result<Priority> {
    let found = owned_by(Str(owner.id())).filter(priorities::id.eq(Str(id)));
    let row: Option<Row> = found.select(Row::as_select()).first(db.conn).optional()?;
    let row = row.ok_or(Refusal::NotFound("Priority"))?;
    Ok(row.with(links::of(db, owner, vec![Str(id)])?.remove(&id)))
}

fn order_revision(db: &mut Db, owner: UserId) -> Result<i32> {
    let revision = priority_orders::table.find(Str(owner)).select(priority_orders::revision);
    Ok(revision.first(db.conn).optional()?.unwrap_or(0))
}

pub fn order(db: &mut Db, owner: UserId) -> Result<Order> {
    let ids = owned_by(Str(owner)).order(priorities::position).select(priorities::id);
    Ok(Order { ids: all(ids.load(db.conn)?), revision: order_revision(db, owner)? })
}

/// `order` has the new Priority in its place.
pub fn add(tx: &mut Tx, owner: UserId, priority: &Priority, order: &Order) -> Result<()> {
    let place = (priorities::user_id.eq(Str(owner)), priorities::position.eq(0));
    diesel::insert_into(priorities::table)
        .values((Row::from(priority.clone()), place))
        .execute(tx.conn)?;
    save_order(tx, owner, order)?;
    tell(tx, owner, Some(priority.id), false)
}

/// Stores all but its links.
pub fn save(tx: &mut Tx, owner: UserId, priority: &Priority) -> Result<()> {
    diesel::update(priorities::table.find(Str(priority.id)))
        .set(Row::from(priority.clone()))
        .execute(tx.conn)?;
    tell(tx, owner, Some(priority.id), false)
}

pub fn delete(tx: &mut Tx, owner: UserId, id: PriorityId) -> Result<()> {
    let order = order(tx, owner)?.without(id);
    diesel::delete(priorities::table.find(Str(id))).execute(tx.conn)?;
    save_order(tx, owner, &order)?;
    tell(tx, owner, Some(id), true)
}

pub fn rearrange(tx: &mut Tx, owner: UserId, order: &Order) -> Result<()> {
    save_order(tx, owner, order)?;
    tell(tx, owner, None, false)
}

fn save_order(tx: &mut Tx, owner: UserId, order: &Order) -> Result<()> {
    for (id, position) in order.ids.iter().zip(0..) {
        let moved = priorities::table.find(Str(id)).filter(priorities::position.ne(position));
        diesel::update(moved).set(priorities::position.eq(position)).execute(tx.conn)?;
    }
    let revision = priority_orders::revision.eq(order.revision);
    diesel::insert_into(priority_orders::table)
        .values((priority_orders::user_id.eq(Str(owner)), revision))
        .on_conflict(priority_orders::user_id)
        .do_update()
        .set(revision)
        .execute(tx.conn)?;
    Ok(())
}

fn tell(tx: &mut Tx, owner: UserId, priority_id: Option<PriorityId>, removed: bool) -> Result<()> {
    tx.emit(Topic::Inbox(owner), Event::PriorityChanged { priority_id, removed })
}
