//! Deals' upcoming meetings. They follow from the project's calendars and deals, and are brought
//! into line in the transaction that changes either.

use std::collections::BTreeSet;

use diesel::prelude::*;
use domain::{
    Timestamp,
    deal::{
        Deal,
        meeting::{self, Meeting, MeetingDetails},
    },
    event::{Event, Topic},
    id::{DealId, DocumentId, MeetingId, ProjectId},
};

use crate::{
    Backend, Db, Result, Tx, calendars,
    column::{At, Json, Str},
    tables::{deals, meetings},
    upsert,
};

type Query = meetings::BoxedQuery<'static, Backend>;

/// Those of one deal, or else of the whole project.
fn within(project: ProjectId, deal: Option<DealId>) -> Query {
    let all = deals::table.filter(deals::project_id.eq(Str(project))).select(deals::id);
    match deal {
        Some(deal) => meetings::table.filter(meetings::deal_id.eq(Str(deal))).into_boxed(),
        None => meetings::table.filter(meetings::deal_id.eq_any(all)).into_boxed(),
    }
}

/// Each with its key, soonest first.
fn load(db: &mut Db, query: Query) -> Result<Vec<(String, Meeting)>> {
    let rows = query
        .order((meetings::starts_at, meetings::id))
        .select((meetings::key, meetings::id, meetings::deal_id, meetings::details))
        .load(db.conn)?;
    let meeting =
        |(key, Str(id), Str(deal_id), Json(details))| (key, Meeting { id, deal_id, details });
    Ok(rows.into_iter().map(meeting).collect())
}

/// Those that have not ended, of one deal or else of the whole project, soonest first.
pub fn ahead(
    db: &mut Db,
    project: ProjectId,
    deal: Option<DealId>,
    now: Timestamp,
) -> Result<Vec<Meeting>> {
    let found = load(db, within(project, deal).filter(meetings::ends_at.gt(At(now))))?;
    Ok(found.into_iter().map(|(_, meeting)| meeting).collect())
}

/// Those that have not ended, of the deals that follow `playbook`, each with its key.
pub fn upcoming(
    db: &mut Db,
    playbook: DocumentId,
    now: Timestamp,
) -> Result<Vec<(Deal, String, MeetingDetails)>> {
    let mut found = Vec::new();
    for deal in crate::deals::following(db, playbook)? {
        let own = within(deal.project_id, Some(deal.id)).filter(meetings::ends_at.gt(At(now)));
        found.extend(load(db, own)?.into_iter().map(|(key, it)| (deal.clone(), key, it.details)));
    }
    Ok(found)
}

/// Works out the meetings of one deal, or else of all the project's, and stores the difference.
pub(crate) fn rematch(tx: &mut Tx, project: ProjectId, only: Option<&Deal>) -> Result<()> {
    let deals = match only {
        Some(deal) => vec![deal.clone()],
        None => crate::deals::of_project(tx, project)?,
    };
    let agendas = calendars::agendas(tx, project)?;
    let mut wanted = meeting::matching(&deals, &agendas, tx.now);
    let mut changed = BTreeSet::new();
    for (key, stored) in load(tx, within(project, only.map(|deal| deal.id)))? {
        match wanted.remove(&(stored.deal_id, key.clone())) {
            Some(details) if *details == stored.details => continue,
            Some(details) => put(tx, stored.id, stored.deal_id, &key, details)?,
            None => drop(diesel::delete(meetings::table.find(Str(stored.id))).execute(tx.conn)?),
        }
        changed.insert(stored.deal_id);
    }
    for ((deal, key), details) in wanted {
        put(tx, MeetingId::generate(), deal, &key, details)?;
        changed.insert(deal);
    }
    for deal in deals.iter().filter(|deal| changed.contains(&deal.id)) {
        crate::triggers::meetings_changed(tx, deal)?;
    }
    for deal_id in changed {
        tx.emit(Topic::Deals(project), Event::MeetingsChanged { deal_id })?;
    }
    Ok(())
}

fn put(tx: &mut Tx, id: MeetingId, deal: DealId, key: &str, it: &MeetingDetails) -> Result<()> {
    upsert!(meetings {
        id: Str(id),
        deal_id: Str(deal),
        key: key,
        starts_at: At(it.starts_at),
        ends_at: At(it.ends_at),
        details: Json(it)
    })
    .execute(tx.conn)?;
    Ok(())
}
