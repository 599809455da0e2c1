use diesel::prelude::*;
use domain::{
    Refusal,
    event::{Event, Topic},
    id::{MessageId, ThreadId, TurnId},
    page::{Page, Window},
    thread::{Message, Speaker, Usage},
};

use crate::{
    Db, Result, Tx, calls,
    column::{At, Str},
    summaries,
    tables::{messages, turns},
    threads,
};

#[derive(Queryable, Selectable)]
#[diesel(table_name = messages)]
struct Row {
    number: i64,
    id: Str<MessageId>,
    turn_id: Str<TurnId>,
    role: Str<Speaker>,
    text: String,
    author_name: Option<String>,
    input_tokens: Option<i64>,
    output_tokens: Option<i64>,
    created_at: At,
}

#[diesel::dsl::auto_type(no_type_alias)]
fn of(thread: Str<ThreadId>) -> _ {
    messages::table.filter(messages::thread_id.eq(thread))
}

pub fn add(tx: &mut Tx, thread: ThreadId, message: Message) -> Result<()> {
    // The end of a stopped reply can arrive after its thread was deleted.
    let run = threads::get(tx, thread)?.run_id;
    diesel::insert_into(messages::table)
        .values((
            messages::id.eq(Str(message.id)),
            messages::thread_id.eq(Str(thread)),
            messages::turn_id.eq(Str(message.turn_id)),
            messages::role.eq(Str(message.role)),
            messages::text.eq(&message.text),
            messages::author_name.eq(&message.author_name),
            messages::input_tokens.eq(message.usage.map(|it| it.input_tokens)),
            messages::output_tokens.eq(message.usage.map(|it| it.output_tokens)),
            messages::created_at.eq(At(message.created_at)),
        ))
        .execute(tx.conn)?;
    if let Some(usage) = message.usage {
        crate::firings::charge(tx, thread, usage)?;
        crate::run_days::charge(tx, run, usage.total())?;
    }
    message.tools.iter().try_for_each(|call| calls::add(tx, thread, call))?;
    tx.emit(Topic::Thread(thread), Event::MessageAdded(message))
}

/// Oldest first.
pub fn list(db: &mut Db, thread: ThreadId, window: &Window<i64>) -> Result<Page<Message>> {
    let rows = of(Str(thread))
        .filter(messages::number.gt(window.after.unwrap_or(0)))
        .order(messages::number)
        .limit(window.limit())
        .select(Row::as_select())
        .load(db.conn)?;
    let Page { items, next_cursor } = window.page(rows, |row| row.number);
    Ok(Page { items: with_calls(db, items)?, next_cursor })
}

pub fn get(db: &mut Db, thread: ThreadId, id: MessageId) -> Result<Message> {
    let rows = of(Str(thread)).filter(messages::id.eq(Str(id))).select(Row::as_select());
    let rows = rows.load(db.conn)?;
    Ok(with_calls(db, rows)?.pop().ok_or(Refusal::NotFound("message"))?)
}

/// The last `count` messages, oldest first, and whether any come before them.
pub fn latest(db: &mut Db, thread: ThreadId, count: usize) -> Result<(Vec<Message>, bool)> {
    last_below(db, thread, i64::MAX, count)
}

/// As [`latest`], when `id` was about to be added.
pub fn before(
    db: &mut Db,
    thread: ThreadId,
    id: MessageId,
    count: usize,
) -> Result<(Vec<Message>, bool)> {
    let own = of(Str(thread)).filter(messages::id.eq(Str(id)));
    let number = own.select(messages::number).first(db.conn).optional()?;
    last_below(db, thread, number.ok_or(Refusal::NotFound("message"))?, count)
}

fn last_below(
    db: &mut Db,
    thread: ThreadId,
    number: i64,
    count: usize,
) -> Result<(Vec<Message>, bool)> {
    let below = of(Str(thread)).filter(messages::number.lt(number));
    let newest_first = below.order(messages::number.desc()).limit(count as i64 + 1);
    let rows = newest_first.select(Row::as_select()).load(db.conn)?;
    let earlier = rows.len() > count;
    Ok((with_calls(db, rows.into_iter().take(count).rev().collect())?, earlier))
}

/// What the model sees in `turn`: turn by turn, so that a message that was queued while another
/// was being answered comes after that answer.
pub fn history(db: &mut Db, thread: ThreadId, turn: TurnId) -> Result<Vec<Message>> {
    history_from(db, thread, 0, turn)
}

/// The same, without the turns that a summary stands for entirely.
pub fn unsummarised(db: &mut Db, thread: ThreadId, turn: TurnId) -> Result<Vec<Message>> {
    let Some(summary) = summaries::find(db, thread)? else { return history(db, thread, turn) };
    let last_summarised = messages::table.find(Str(summary.until)).inner_join(turns::table);
    let from = last_summarised.select(turns::number).first(db.conn)?;
    history_from(db, thread, from, turn)
}

fn history_from(db: &mut Db, thread: ThreadId, from: i64, turn: TurnId) -> Result<Vec<Message>> {
    let until: i64 = turns::table.find(Str(turn)).select(turns::number).first(db.conn)?;
    let rows = of(Str(thread))
        .inner_join(turns::table)
        .filter(turns::number.between(from, until))
        .order((turns::number, messages::number))
        .select(Row::as_select())
        .load(db.conn)?;
    with_calls(db, rows)
}

/// What all the thread's model calls used, those that summarised it included.
pub fn usage(db: &mut Db, thread: ThreadId) -> Result<Usage> {
    let rows = of(Str(thread)).select((messages::input_tokens, messages::output_tokens));
    let replies = rows.load(db.conn)?.into_iter().filter_map(counted);
    Ok(replies.chain(summaries::find(db, thread)?.map(|summary| summary.usage)).sum())
}

fn counted((input, output): (Option<i64>, Option<i64>)) -> Option<Usage> {
    Some(Usage { input_tokens: input?, output_tokens: output? })
}

fn with_calls(db: &mut Db, rows: Vec<Row>) -> Result<Vec<Message>> {
    let message = |row: Row| {
        let tools = match row.role.0 {
            Speaker::User => Vec::new(),
            Speaker::Assistant => calls::of_message(db, row.id.0)?,
        };
        Ok(Message {
            id: row.id.0,
            role: row.role.0,
            text: row.text,
            author_name: row.author_name,
            turn_id: row.turn_id.0,
            created_at: row.created_at.0,
            tools,
            usage: counted((row.input_tokens, row.output_tokens)),
        })
    };
    rows.into_iter().map(message).collect()
}
