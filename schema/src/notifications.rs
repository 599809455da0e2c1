//! The bell: the pending gates that a member could answer now, and their [`notices`].

use std::{cmp::Reverse, collections::HashSet};

use diesel::prelude::*;
use domain::{
    Refusal,
    access::Permission,
    event::{Event, Topic},
    gate::{Gate, GateState},
    id::{GateId, NotificationId, ProjectId, UserId},
    notification::Notification,
    run::Run,
};

use crate::{
    Db, Result, Tx,
    column::{Str, all},
    gates, notices,
    projects::{self, recipients},
    tables::dismissals,
    troubles, webhooks,
};

/// Newest first, dismissed gates included.
pub fn of_member(db: &mut Db, user: UserId) -> Result<Vec<Notification>> {
    let projects = writable(db, user)?;
    let own = dismissals::table.filter(dismissals::user_id.eq(Str(user)));
    let dismissed: HashSet<GateId> =
        HashSet::from_iter(all(own.select(dismissals::gate_id).load(db.conn)?));
    let ring = |(gate, title): (Gate, _)| Notification {
        dismissed: dismissed.contains(&gate.id),
        ..Notification::of_gate(&gate, title)
    };
    let mut bell = notices::of_member(db, user, &projects)?;
    bell.extend(gates::pending(db, &projects, user)?.into_iter().map(ring));
    bell.sort_by_key(|it| Reverse(it.id));
    Ok(bell)
}

/// Whether `id` is a pending gate that the member could answer.
pub fn awaits(db: &mut Db, user: UserId, id: NotificationId) -> Result<bool> {
    let Some(project) = gates::pending_in(db, id, user)? else { return Ok(false) };
    Ok(writable(db, user)?.contains(&project))
}

/// Shows a run's new title in the items of its `pending` gates, and in those of its failure.
pub fn retitle(tx: &mut Tx, run: &Run, pending: &[Gate]) -> Result<()> {
    for member in recipients(tx, run.project_id, run.audience())? {
        for gate in pending {
            let item = Notification::of_gate(gate, run.title.clone());
            tx.emit(Topic::Inbox(member), Event::NotificationChanged(item))?;
        }
    }
    troubles::retell(tx, run.id)
}

/// Deletes a notice, or hides a gate.
pub fn dismiss(tx: &mut Tx, user: UserId, id: NotificationId) -> Result<()> {
    if let Some(subject) = notices::delete(tx, user, id)? {
        troubles::dismiss(tx, user, &subject)?;
    } else {
        if !awaits(tx, user, id)? {
            return Err(Refusal::NotFound("notification").into());
        }
        diesel::insert_into(dismissals::table)
            .values((dismissals::gate_id.eq(Str(id)), dismissals::user_id.eq(Str(user))))
            .on_conflict_do_nothing()
            .execute(tx.conn)?;
    }
    tx.emit(Topic::Inbox(user), Event::NotificationRemoved { id })
}

/// Tells everyone who could answer `gate` that it has opened or closed.
pub fn ring(tx: &mut Tx, run: &Run, gate: &Gate) -> Result<()> {
    let members = recipients(tx, run.project_id, run.audience())?;
    let event = if gate.state == GateState::Pending {
        let notification = Notification::of_gate(gate, run.title.clone());
        webhooks::enqueue(tx, &members, &notification)?;
        Event::NotificationAdded(notification)
    } else {
        diesel::delete(dismissals::table.filter(dismissals::gate_id.eq(Str(gate.id))))
            .execute(tx.conn)?;
        Event::NotificationRemoved { id: gate.id.into() }
    };
    members.into_iter().try_for_each(|member| tx.emit(Topic::Inbox(member), event.clone()))
}

fn writable(db: &mut Db, user: UserId) -> Result<Vec<ProjectId>> {
    let own = projects::of_member(db, user)?.into_iter();
    Ok(own.filter(|it| Permission::from(it.role) == Permission::Write).map(|it| it.id).collect())
}
