//! Meetings follow from a project's calendars and deals, and are brought into line in the
//! transaction that changes either.

use std::collections::BTreeSet;

use diesel::prelude::*;
use domain::{
    deal::{
        Deal,
        meeting::{self, Agenda, Calendar, MeetingDetails},
    },
    event::{Event, Topic},
    id::{DealId, MeetingId, ProjectId},
};

use crate::{
    Db, Result, Tx,
    column::{At, Json, Str},
    meetings::{load, within},
    tables::{calendars, meetings},
    upsert,
};

/// Works out the meetings of one deal, or else of all the project's, and stores the difference.
pub(crate) fn rematch(tx: &mut Tx, project: ProjectId, only: Option<&Deal>) -> Result<()> {
    let deals = match only {
        Some(deal) => vec![deal.clone()],
        None => crate::deals::of_project(tx, project)?,
    };
    let agendas = agendas(tx, project)?;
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

pub(crate) fn agendas(db: &mut Db, project: ProjectId) -> Result<Vec<Agenda>> {
    let own = calendars::table.filter(calendars::project_id.eq(Str(project)));
    let columns = (calendars::calendar, calendars::occurrences);
    let rows: Vec<(Json<Calendar>, _)> = own.order(calendars::id).select(columns).load(db.conn)?;
    Ok(rows.into_iter().map(|(Json(it), Json(occurrences))| (it.deal_id, occurrences)).collect())
}
