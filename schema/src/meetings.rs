//! Deals' upcoming meetings.

use diesel::prelude::*;
use domain::{
    Timestamp,
    deal::{
        Deal,
        meeting::{Meeting, MeetingDetails},
    },
    id::{DealId, DocumentId, ProjectId},
};

use crate::{
    Backend, Db, Result,
    column::{At, Json, Str},
    tables::{deals, meetings},
};

type Query = meetings::BoxedQuery<'static, Backend>;

/// Those of one deal, or else of the whole project.
pub(crate) fn within(project: ProjectId, deal: Option<DealId>) -> Query {
    let all = deals::table.filter(deals::project_id.eq(Str(project))).select(deals::id);
    match deal {
        Some(deal) => meetings::table.filter(meetings::deal_id.eq(Str(deal))).into_boxed(),
        None => meetings::table.filter(meetings::deal_id.eq_any(all)).into_boxed(),
    }
}

/// Each with its key, soonest first.
pub(crate) fn load(db: &mut Db, query: Query) -> Result<Vec<(String, Meeting)>> {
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
