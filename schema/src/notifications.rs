//! The bell. It has no store of its own: it is the pending gates that a member could answer
//! now, less those that they dismissed.

use diesel::prelude::*;
use domain::{
    Refusal,
    access::Permission,
    event::{Event, Topic},
    gate::{Gate, GateState, Notification},
    id::{GateId, UserId},
    run::Run,
};

use crate::{
    Db, Result, Tx,
    column::{Str, all},
    gates, projects,
    tables::dismissals,
};

/// Newest first, dismissed ones included.
pub fn of_member(db: &mut Db, user: UserId) -> Result<Vec<Notification>> {
    let mut answerable = projects::of_member(db, user)?;
    answerable.retain(|project| Permission::from(project.role) == Permission::Write);
    let ids: Vec<_> = answerable.iter().map(|project| project.id).collect();
    let own = dismissals::table.filter(dismissals::user_id.eq(Str(user)));
    let dismissed: Vec<GateId> = all(own.select(dismissals::gate_id).load(db.conn)?);
    let ring = |(gate, title)| Notification::of(&gate, title, dismissed.contains(&gate.id));
    Ok(gates::pending(db, &ids, user)?.into_iter().map(ring).collect())
}

pub fn dismiss(tx: &mut Tx, user: UserId, id: GateId) -> Result<()> {
    if !of_member(tx, user)?.iter().any(|it| it.id == id) {
        return Err(Refusal::NotFound("notification").into());
    }
    diesel::insert_or_ignore_into(dismissals::table)
        .values((dismissals::gate_id.eq(Str(id)), dismissals::user_id.eq(Str(user))))
        .execute(tx.conn)?;
    tx.emit(Topic::Inbox(user), Event::NotificationRemoved { id })
}

/// Tells everyone who could answer `gate` that it has opened or closed.
pub fn ring(tx: &mut Tx, run: &Run, gate: &Gate) -> Result<()> {
    let event = if gate.state == GateState::Pending {
        Event::NotificationAdded(Notification::of(gate, run.title.clone(), false))
    } else {
        diesel::delete(dismissals::table.filter(dismissals::gate_id.eq(Str(gate.id))))
            .execute(tx.conn)?;
        Event::NotificationRemoved { id: gate.id }
    };
    for member in projects::members(tx, run.project_id)? {
        let sees = run.audience().is_none_or(|only| only == member.user_id);
        if sees && Permission::from(member.role) == Permission::Write {
            tx.emit(Topic::Inbox(member.user_id), event.clone())?;
        }
    }
    Ok(())
}
