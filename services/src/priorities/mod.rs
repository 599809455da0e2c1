//! Priorities. They need no actor: each change is one transaction that checks a revision, and
//! nothing here reaches a run or a gate except to read it.

pub mod links;

use domain::{
    Result,
    access::Caller,
    id::PriorityId,
    once::Once,
    priority::{self, ChecklistItem, Priority, PriorityEdit, PriorityList},
};
use schema::{Db, Tx, notifications, priorities, receipts};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::App;

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewPriority {
    pub outcome: String,
    pub notes: Option<String>,
    pub checklist: Option<Vec<ChecklistItem>>,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct NewOrder {
    pub expected_order_revision: i32,
    /// Every Priority, once.
    pub priority_ids: Vec<PriorityId>,
}

pub async fn list(app: &App, caller: &Caller) -> Result<PriorityList> {
    read(app, caller, priorities::list).await
}

pub async fn get(app: &App, caller: &Caller, id: PriorityId) -> Result<Priority> {
    read(app, caller, move |db, owner| priorities::get(db, owner, id)).await
}

/// The Priorities and what waits for the member, as text for a model.
pub async fn brief(app: &App, caller: &Caller) -> Result<String> {
    let brief = |db: &mut Db, owner: &Caller| {
        let bell = notifications::of_member(db, owner.id())?;
        Ok(priority::brief(&priorities::list(db, owner)?.items, &bell))
    };
    read(app, caller, brief).await
}

/// Adds a Priority at the end of the list.
pub async fn create(app: &App, caller: &Caller, new: NewPriority, key: &str) -> Result<Priority> {
    let (once, limits) = (Once::new(caller.id(), key, &("priority", &new))?, app.limits);
    let NewPriority { outcome, notes, checklist } = new;
    let edit = PriorityEdit { outcome: Some(outcome), notes, checklist, ..PriorityEdit::default() };
    let create = move |tx: &mut Tx, owner: &Caller| {
        receipts::once(tx, &once, |tx| {
            let blank = Priority::blank(PriorityId::generate(), tx.now);
            let priority = blank.edited(edit, &limits, tx.now)?;
            let order = priorities::order(tx, owner.id())?.with(priority.id, &limits)?;
            priorities::add(tx, owner.id(), &priority, &order).map(|()| priority)
        })
    };
    write(app, caller, create).await
}

pub async fn edit(
    app: &App,
    caller: &Caller,
    id: PriorityId,
    edit: PriorityEdit,
) -> Result<Priority> {
    let limits = app.limits;
    let edit = move |tx: &mut Tx, owner: &Caller| {
        let priority = priorities::get(tx, owner, id)?.edited(edit, &limits, tx.now)?;
        priorities::save(tx, owner.id(), &priority).map(|()| priority)
    };
    write(app, caller, edit).await
}

pub async fn delete(app: &App, caller: &Caller, id: PriorityId, expected: i32) -> Result<()> {
    let delete = move |tx: &mut Tx, owner: &Caller| {
        priorities::get(tx, owner, id)?.revised(expected, tx.now)?;
        priorities::delete(tx, owner.id(), id)
    };
    write(app, caller, delete).await
}

pub async fn rearrange(app: &App, caller: &Caller, new: NewOrder) -> Result<PriorityList> {
    let rearrange = move |tx: &mut Tx, owner: &Caller| {
        let order = priorities::order(tx, owner.id())?;
        let order = order.rearranged(new.expected_order_revision, new.priority_ids)?;
        priorities::rearrange(tx, owner.id(), &order)
    };
    write(app, caller, rearrange).await?;
    list(app, caller).await
}

async fn read<T: Send + 'static>(
    app: &App,
    caller: &Caller,
    query: impl FnOnce(&mut Db, &Caller) -> schema::Result<T> + Send + 'static,
) -> Result<T> {
    caller.own_lists()?;
    let owner = caller.clone();
    app.store.read(move |db| query(db, &owner)).await
}

async fn write<T: Send + 'static>(
    app: &App,
    caller: &Caller,
    change: impl FnOnce(&mut Tx, &Caller) -> schema::Result<T> + Send + 'static,
) -> Result<T> {
    caller.own_lists()?;
    let owner = caller.clone();
    app.store.write(move |tx| change(tx, &owner)).await
}
