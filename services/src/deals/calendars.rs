//! The calendars that a project's meetings come from: a file, or a URL that is read again.
//!
//! A calendar is a person's, and holds more than the project should see. So its URL or file is
//! sealed, and only the events that belong to a deal are ever shown.

use domain::{
    Refusal, Result, Timestamp,
    access::{Caller, Permission},
    deal::{
        ics::{self, Reading},
        meeting::{Calendar, LARGEST_CALENDAR, MOST_CALENDARS},
    },
    id::{CalendarId, DealId, ProjectId},
    limits::{label, within},
    page::{Page, Paging},
};
use futures_util::{StreamExt, stream};
use schema::{
    Db,
    calendars::{self, Source},
    deals, users,
};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use crate::{App, blocking, webhooks};

/// How many calendars are read at a time, so that one slow host does not hold up the rest.
const AT_ONCE: usize = 4;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CalendarRef {
    pub project_id: ProjectId,
    pub calendar_id: CalendarId,
}

#[derive(Deserialize, ToSchema, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
pub struct CalendarOptions {
    pub name: Option<String>,
    /// Makes all its events this deal's.
    pub deal_id: Option<DealId>,
    /// For times that name no zone, if the calendar names none either.
    pub time_zone: Option<String>,
}

pub async fn list(
    app: &App,
    caller: &Caller,
    project: ProjectId,
    paging: Paging,
) -> Result<Page<Calendar>> {
    caller.project(project, Permission::Read)?;
    let all = app.store.read(move |db| calendars::of_project(db, project)).await?;
    paging.slice(all, |calendar| calendar.id.to_string())
}

pub async fn subscribe(
    app: &App,
    caller: &Caller,
    project: ProjectId,
    url: &str,
    options: CalendarOptions,
) -> Result<Calendar> {
    caller.project(project, Permission::Write)?;
    let url = url.trim().strip_prefix("webcal://").map_or(url.into(), |it| format!("https://{it}"));
    let (origin, file) = download(app, &url).await?;
    add(app, caller, project, Some((origin, url)), file, options).await
}

/// Replaces the file of that name which the member imported before.
pub async fn import(
    app: &App,
    caller: &Caller,
    project: ProjectId,
    file: &[u8],
    options: CalendarOptions,
) -> Result<Calendar> {
    caller.project(project, Permission::Write)?;
    add(app, caller, project, None, str::from_utf8(file)?.into(), options).await
}

/// Reads it again now. Its `problem` says how that went.
pub async fn refresh(app: &App, caller: &Caller, at: CalendarRef) -> Result<Calendar> {
    caller.project(at.project_id, Permission::Write)?;
    app.store.read(move |db| find(db, at)).await?;
    read_again(app, at.calendar_id).await
}

pub async fn delete(app: &App, caller: &Caller, at: CalendarRef) -> Result<()> {
    caller.project(at.project_id, Permission::Write)?;
    app.store.write(move |tx| find(tx, at).and_then(|it| calendars::delete(tx, it))).await
}

/// Reads the calendars that are due, and says when the next one is.
pub(crate) async fn keep_fresh(app: &App) -> Result<Option<Timestamp>> {
    let now = app.store.clock.now();
    let due = app.store.read(move |db| calendars::due(db, now)).await?;
    let mut readings = stream::iter(due).map(|id| read_again(app, id)).buffer_unordered(AT_ONCE);
    while let Some(reading) = readings.next().await {
        if !matches!(reading, Err(Refusal::NotFound(_))) {
            reading?;
        }
    }
    app.store.read(calendars::next).await
}

/// `link` is the origin and the URL that `file` came from.
async fn add(
    app: &App,
    caller: &Caller,
    project: ProjectId,
    link: Option<(String, String)>,
    file: String,
    CalendarOptions { name, deal_id, time_zone }: CalendarOptions,
) -> Result<Calendar> {
    let (origin, url) = link.unzip();
    let name = name.filter(|it| !it.trim().is_empty()).or(origin.clone());
    let name = label("A calendar's name", name.as_deref().unwrap_or("Calendar"))?;
    let sealed = app.vault.seal(url.as_ref().unwrap_or(&file))?;
    let Reading { occurrences, skipped } = read(app, file, time_zone.clone()).await?;
    let (added_by, source) =
        (caller.me.name.clone(), Source { user: caller.id(), sealed, time_zone });
    let added = app.store.write(move |tx| {
        if deal_id
            .map(|id| deals::get(tx, id))
            .transpose()?
            .is_some_and(|it| it.project_id != project)
        {
            return Err(Refusal::NotFound("deal").into());
        }
        let (others, limit) = (calendars::of_project(tx, project)?, MOST_CALENDARS);
        let replaced = others.iter().find(|it| {
            (&it.name, &it.added_by, it.deal_id) == (&name, &added_by, deal_id)
                && (it.origin.is_none() && origin.is_none())
        });
        if replaced.is_none() && others.len() >= limit {
            return Err(Refusal::LimitReached { what: "This project's calendars", limit }.into());
        }
        let calendar = Calendar {
            id: replaced.map_or_else(CalendarId::generate, |it| it.id),
            project_id: project,
            deal_id,
            name,
            origin,
            added_by,
            read_at: tx.now,
            upcoming: occurrences.len(),
            skipped,
            problem: None,
        };
        calendars::put(tx, &calendar, source, &occurrences).map(|()| calendar)
    });
    added.await
}

/// A reading that fails leaves the meetings as they were, unless the member has left.
async fn read_again(app: &App, id: CalendarId) -> Result<Calendar> {
    let stored = app.store.read(move |db| {
        let (calendar, source) = (calendars::get(db, id)?, calendars::source(db, id)?);
        Ok((users::caller(db, source.user)?, calendar, source))
    });
    let (member, before, source) = stored.await?;
    let has_left = member.project(before.project_id, Permission::Write).is_err();
    let reading = match has_left {
        true => Err(Refusal::Forbidden("The member who added it can no longer write here.")),
        false => read_source(app, &before, source).await,
    };
    let saved = app.store.write(move |tx| {
        let current = calendars::get(tx, id)?;
        // Another reading finished meanwhile, perhaps of a newer file.
        if current.read_at != before.read_at {
            return Ok(current);
        }
        let (after, events) = match reading {
            Ok(Reading { occurrences, skipped }) => {
                (Calendar { read_at: tx.now, skipped, problem: None, ..current }, Some(occurrences))
            }
            Err(Refusal::Unavailable) => return Err(Refusal::Unavailable.into()),
            Err(cause) => {
                (Calendar { problem: Some(cause.to_string()), ..current }, has_left.then(Vec::new))
            }
        };
        let after =
            Calendar { upcoming: events.as_ref().map_or(after.upcoming, Vec::len), ..after };
        calendars::update(tx, &after, events.as_deref()).map(|()| after)
    });
    saved.await
}

async fn read_source(app: &App, calendar: &Calendar, source: Source) -> Result<Reading> {
    let lost = || Refusal::invalid("It was stored under another secret.key. Add it again.");
    let unsealed = app.vault.unseal(&source.sealed).ok_or_else(lost)?;
    let file = if calendar.origin.is_some() { download(app, &unsealed).await?.1 } else { unsealed };
    read(app, file, source.time_zone).await
}

/// The URL's origin, and the file. The host must be allowed each time.
async fn download(app: &App, url: &str) -> Result<(String, String)> {
    let allowed = webhooks::allow(app, url).await?;
    let file = app.calendar_client.download(&allowed, LARGEST_CALENDAR).await;
    let file = file.map_err(Refusal::invalid)?;
    within("The calendar", file.len(), LARGEST_CALENDAR)?;
    Ok((allowed.url().origin().ascii_serialization(), str::from_utf8(&file)?.into()))
}

async fn read(app: &App, file: String, zone: Option<String>) -> Result<Reading> {
    let now = app.store.clock.now();
    blocking(move || ics::read(&file, zone.as_deref(), now)).await
}

fn find(db: &mut Db, at: CalendarRef) -> schema::Result<Calendar> {
    let found =
        Some(calendars::get(db, at.calendar_id)?).filter(|it| it.project_id == at.project_id);
    Ok(found.ok_or(Refusal::NotFound("calendar"))?)
}
