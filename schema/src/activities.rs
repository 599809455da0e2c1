//! Deals' timelines. An activity never changes once it is added.

use diesel::{dsl::sql, prelude::*, sql_types::Text};
use domain::{
    Refusal,
    deal::{
        Deal,
        activity::{Activity, ActivityKind, NewActivity, PREVIEW_CHARS, Place},
    },
    event::{Event, Topic},
    id::{ActivityId, DealId},
    page::{Page, Window},
    playbook::Happening,
};

use crate::{
    Backend, Db, Result, Tx,
    column::{At, Json, Str, some},
    deals,
    tables::activities,
};

/// All but the text.
#[derive(Queryable, Selectable, Insertable)]
#[diesel(table_name = activities)]
struct Row {
    id: Str<ActivityId>,
    deal_id: Str<DealId>,
    kind: Str<ActivityKind>,
    title: Option<String>,
    participants: Json<Vec<String>>,
    thread_id: Str<ActivityId>,
    thread_key: Option<String>,
    external_id: Option<String>,
    occurred_at: At,
    added_by: String,
}

fn activity((row, text): (Row, String)) -> Activity {
    Activity {
        id: row.id.0,
        deal_id: row.deal_id.0,
        kind: row.kind.0,
        title: row.title,
        text,
        truncated: false,
        participants: row.participants.0,
        thread_id: row.thread_id.0,
        occurred_at: row.occurred_at.0,
        added_by: row.added_by,
    }
}

type Query = activities::BoxedQuery<'static, Backend>;

fn of_deal(deal: DealId) -> Query {
    activities::table.filter(activities::deal_id.eq(Str(deal))).into_boxed()
}

/// Latest first, each with at most `chars` of its text.
fn load(db: &mut Db, query: Query, chars: usize) -> Result<Vec<Activity>> {
    // Twice as many, because PostgreSQL stores a NUL as two.
    let start = sql::<Text>(&format!("substr(text, 1, 2 * ({chars} + 1))"));
    let query = query.order((activities::occurred_at.desc(), activities::id.desc()));
    let rows = query.select((Row::as_select(), start)).load(db.conn)?;
    Ok(rows.into_iter().map(|row| activity(row).clipped(chars)).collect())
}

/// With its whole text.
pub fn get(db: &mut Db, id: ActivityId) -> Result<Activity> {
    let whole = activities::table.find(Str(id)).select((Row::as_select(), activities::text));
    Ok(activity(whole.first(db.conn).optional()?.ok_or(Refusal::NotFound("activity"))?))
}

/// Latest first.
pub fn list(db: &mut Db, deal: DealId, window: &Window<Place>) -> Result<Page<Activity>> {
    let mut query = of_deal(deal).limit(window.limit());
    if let Some(Place(time, id)) = window.after {
        let earlier = activities::occurred_at.lt(At(time)).or(activities::id.lt(Str(id)));
        query = query.filter(activities::occurred_at.le(At(time)).and(earlier));
    }
    Ok(window.page(load(db, query, PREVIEW_CHARS)?, |it| Place(it.occurred_at, it.id)))
}

/// The latest `count` of a channel thread, latest first.
pub fn thread(db: &mut Db, id: ActivityId, count: i64, chars: usize) -> Result<Vec<Activity>> {
    let thread = activities::table.filter(activities::thread_id.eq(Str(id)));
    load(db, thread.limit(count).into_boxed(), chars)
}

/// Adds what was said, unless its external id is known: then returns that one.
pub fn add(tx: &mut Tx, deal: Deal, new: NewActivity, by: &str) -> Result<Activity> {
    let same = of_deal(deal.id)
        .filter(activities::kind.eq(Str(new.kind)))
        .filter(activities::external_id.eq(new.external_id.clone()));
    if let Some(first) = load(tx, same, PREVIEW_CHARS)?.pop() {
        return Ok(first);
    }
    let deal = deals::save(tx, deal)?;
    let activity = record(tx, deal.id, new, by)?;
    crate::triggers::on_deal(tx, &deal, Happening::Activity(&activity), None)?;
    Ok(activity)
}

pub(crate) fn record(tx: &mut Tx, deal: DealId, new: NewActivity, by: &str) -> Result<Activity> {
    let thread = of_deal(deal)
        .filter(activities::kind.eq(Str(new.kind)))
        .filter(activities::thread_key.eq(new.thread.clone()))
        .select(activities::thread_id);
    let id = ActivityId::generate();
    let row = Row {
        id: Str(id),
        deal_id: Str(deal),
        kind: Str(new.kind),
        title: new.title,
        participants: Json(new.participants.unwrap_or_default()),
        thread_id: Str(some(thread.first(tx.conn).optional()?).unwrap_or(id)),
        thread_key: new.thread,
        external_id: new.external_id,
        occurred_at: At(new.occurred_at.unwrap_or(tx.now)),
        added_by: by.into(),
    };
    diesel::insert_into(activities::table)
        .values((&row, activities::text.eq(&new.text)))
        .execute(tx.conn)?;
    announce(tx, activity((row, new.text)), false)
}

pub fn delete(tx: &mut Tx, activity: Activity) -> Result<()> {
    diesel::delete(activities::table.find(Str(activity.id))).execute(tx.conn)?;
    announce(tx, Activity { text: String::new(), ..activity }, true).map(drop)
}

fn announce(tx: &mut Tx, activity: Activity, removed: bool) -> Result<Activity> {
    let activity = activity.clipped(PREVIEW_CHARS);
    let changed = Event::ActivityChanged { activity: activity.clone(), removed };
    tx.emit(Topic::Deals(activity.deal_id.project()), changed).map(|()| activity)
}
