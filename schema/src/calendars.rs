//! The calendars that a project's meetings come from, and when each is read again.

use diesel::{dsl::min, prelude::*};
use domain::{
    Refusal, Timestamp,
    deal::meeting::{Calendar, Occurrence},
    event::{Event, Topic},
    id::{CalendarId, ProjectId, UserId},
};

use crate::{
    Chore, Db, Result, Tx,
    column::{At, Json, Str, all},
    matching,
    tables::calendars,
    upsert,
};

/// What it takes to read a calendar again.
pub struct Source {
    pub user: UserId,
    /// Its URL, or the file.
    pub sealed: Vec<u8>,
    pub time_zone: Option<String>,
}

pub fn get(db: &mut Db, id: CalendarId) -> Result<Calendar> {
    let found = calendars::table.find(Str(id)).select(calendars::calendar).first(db.conn);
    let Json(calendar) = found.optional()?.ok_or(Refusal::NotFound("calendar"))?;
    Ok(calendar)
}

pub fn source(db: &mut Db, id: CalendarId) -> Result<Source> {
    let columns = (calendars::user_id, calendars::sealed_source, calendars::time_zone);
    let (Str(user), sealed, time_zone) =
        calendars::table.find(Str(id)).select(columns).first(db.conn)?;
    Ok(Source { user, sealed, time_zone })
}

pub fn of_project(db: &mut Db, project: ProjectId) -> Result<Vec<Calendar>> {
    let own = calendars::table.filter(calendars::project_id.eq(Str(project)));
    let rows = own.order(calendars::id).select(calendars::calendar).load(db.conn)?;
    Ok(rows.into_iter().map(|Json(calendar)| calendar).collect())
}

/// Adds a calendar, or replaces the one that has its id.
pub fn put(tx: &mut Tx, calendar: &Calendar, from: Source, events: &[Occurrence]) -> Result<()> {
    upsert!(calendars {
        id: Str(calendar.id),
        project_id: Str(calendar.project_id),
        user_id: Str(from.user),
        calendar: Json(calendar),
        time_zone: from.time_zone,
        due_at: At(tx.now),
        occurrences: Json(events),
        sealed_source: from.sealed
    })
    .execute(tx.conn)?;
    matching::rematch(tx, calendar.project_id, None)?;
    update(tx, calendar, None)
}

/// Stores the outcome of a reading, and sets the time of the next. With no `events`, the old stay.
pub fn update(tx: &mut Tx, calendar: &Calendar, events: Option<&[Occurrence]>) -> Result<()> {
    let (row, due) =
        (calendars::table.find(Str(calendar.id)), tx.now + calendar.refresh_interval());
    diesel::update(row)
        .set((calendars::calendar.eq(Json(calendar)), calendars::due_at.eq(At(due))))
        .execute(tx.conn)?;
    tx.set_alarm(Chore::Calendars, due);
    if let Some(events) = events
        && diesel::update(row.filter(calendars::occurrences.ne(Json(events))))
            .set(calendars::occurrences.eq(Json(events)))
            .execute(tx.conn)?
            > 0
    {
        matching::rematch(tx, calendar.project_id, None)?;
    }
    announce(tx, calendar.clone(), false)
}

pub fn delete(tx: &mut Tx, calendar: Calendar) -> Result<()> {
    diesel::delete(calendars::table.find(Str(calendar.id))).execute(tx.conn)?;
    matching::rematch(tx, calendar.project_id, None)?;
    announce(tx, calendar, true)
}

/// The most overdue first.
pub fn due(db: &mut Db, now: Timestamp) -> Result<Vec<CalendarId>> {
    let due = calendars::table.filter(calendars::due_at.le(At(now))).order(calendars::due_at);
    Ok(all(due.select(calendars::id).load(db.conn)?))
}

pub fn next(db: &mut Db) -> Result<Option<Timestamp>> {
    let first: Option<At> = calendars::table.select(min(calendars::due_at)).first(db.conn)?;
    Ok(first.map(|at| at.0))
}

fn announce(tx: &mut Tx, calendar: Calendar, removed: bool) -> Result<()> {
    tx.emit(Topic::Deals(calendar.project_id), Event::CalendarChanged { calendar, removed })
}
