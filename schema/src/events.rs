//! Each topic's numbered events, kept for a while so that subscribers can resume.
//!
//! Numbers rise with the clock, and not by one. They are the cursors that subscribers see, and
//! consecutive ones would count the events of other members' private runs.

use diesel::prelude::*;
use domain::{
    Timestamp,
    event::{Event, Stored, Topic},
    id::UserId,
};

use crate::{
    Db, News, Result, Tx,
    column::{At, Json, Str, some},
    tables::{events, topics},
    upsert,
};

/// Past this many missed events, a snapshot is cheaper than a replay.
const LONGEST_REPLAY: i64 = 1000;

#[derive(Queryable)]
struct Row {
    number: i64,
    previous: i64,
    audience: Option<Str<UserId>>,
    event: Json<Event>,
}

impl Tx<'_> {
    pub(crate) fn emit(&mut self, topic: Topic, event: Event) -> Result<()> {
        self.emit_to(topic, None, event)
    }

    pub(crate) fn emit_to(
        &mut self,
        topic: Topic,
        audience: Option<UserId>,
        event: Event,
    ) -> Result<()> {
        let previous = head(self, topic)?;
        let number = self.now.as_microsecond().max(previous + 1);
        upsert!(topics { topic: Str(topic), head: number }).execute(self.conn)?;
        diesel::insert_into(events::table)
            .values((
                events::topic.eq(Str(topic)),
                events::number.eq(number),
                events::previous.eq(previous),
                events::audience.eq(audience.map(Str)),
                events::event.eq(Json(&event)),
                events::created_at.eq(At(self.now)),
            ))
            .execute(self.conn)?;
        self.news.push(News::Event(Stored { topic, number, audience, event }));
        Ok(())
    }
}

/// The number of the topic's latest event.
pub fn head(db: &mut Db, topic: Topic) -> Result<i64> {
    let head = topics::table.find(Str(topic)).select(topics::head).first(db.conn).optional()?;
    Ok(head.unwrap_or(0))
}

/// The events after `after`, up to `until`, or `None` unless every one of them can be replayed.
pub fn between(db: &mut Db, topic: Topic, after: i64, until: i64) -> Result<Option<Vec<Stored>>> {
    let rows: Vec<Row> = events::table
        .filter(events::topic.eq(Str(topic)))
        .filter(events::number.gt(after).and(events::number.le(until)))
        .order(events::number)
        .limit(LONGEST_REPLAY)
        .select((events::number, events::previous, events::audience, events::event))
        .load(db.conn)?;
    let reached = rows.iter().try_fold(after, |at, row| (row.previous == at).then_some(row.number));
    let stored = |row: Row| Stored {
        topic,
        number: row.number,
        audience: some(row.audience),
        event: row.event.0,
    };
    Ok((reached == Some(until)).then(|| rows.into_iter().map(stored).collect()))
}

pub fn forget_before(tx: &mut Tx, time: Timestamp) -> Result<()> {
    diesel::delete(events::table.filter(events::created_at.lt(At(time)))).execute(tx.conn)?;
    Ok(())
}
