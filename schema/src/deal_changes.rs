//! Changing deals. Each change is decided against the deal as stored, inside its own transaction.

use diesel::prelude::*;
use domain::{
    Refusal,
    deal::{Deal, DealChanges, Editor, MOST_PER_PROJECT},
    id::{DealId, ProjectId},
    playbook::Happening,
};

use crate::{
    Result, Tx, activities, calendars,
    column::Str,
    deals::{announce, exists, in_project, save},
    matching,
    tables::deals,
};

pub fn add(tx: &mut Tx, project: ProjectId, first: DealChanges, by: &Editor) -> Result<Deal> {
    let (present, limit): (i64, _) =
        (in_project(project).count().get_result(tx.conn)?, MOST_PER_PROJECT);
    if present as usize >= limit {
        return Err(Refusal::LimitReached { what: "The deals in this project", limit }.into());
    }
    let mut id = DealId::new(project, tx.now);
    while exists(tx, id)? {
        id = id.next();
    }
    change(tx, Deal::blank(id, tx.now), first, by)
}

/// Also records it on the timeline, and finds the deal's meetings again.
pub fn change(tx: &mut Tx, before: Deal, changes: DealChanges, by: &Editor) -> Result<Deal> {
    let playbook = changes.playbook_id.unwrap_or(before.playbook_id);
    let stages = playbook.map(|it| crate::playbooks::stages(tx, it)).transpose()?;
    let stages: Vec<_> = stages.into_iter().flatten().map(|stage| stage.name).collect();
    let (after, shifts) = before.clone().changed(changes, &stages, by, tx.now)?;
    if after == before {
        return Ok(before);
    }
    let after = save(tx, after)?;
    for shift in &shifts {
        activities::record(tx, after.id, shift.into(), &by.name)?;
        crate::triggers::on_deal(tx, &after, Happening::Shift(shift), by.run)?;
    }
    if (after.playbook_id, &after.stage) != (before.playbook_id, &before.stage) {
        crate::triggers::meetings_changed(tx, &after)?;
    }
    if (&after.name, &after.contacts) != (&before.name, &before.contacts) {
        matching::rematch(tx, after.project_id, Some(&after))?;
    }
    Ok(after)
}

/// Deletes a deal, with its timeline, its meetings and its own calendars.
pub fn delete(tx: &mut Tx, deal: Deal) -> Result<()> {
    diesel::delete(deals::table.find(Str(deal.id))).execute(tx.conn)?;
    for calendar in calendars::of_project(tx, deal.project_id)? {
        if calendar.deal_id == Some(deal.id) {
            calendars::delete(tx, calendar)?;
        }
    }
    announce(tx, deal, true)
}
