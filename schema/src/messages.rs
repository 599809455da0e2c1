use diesel::{
    dsl::{exists, sql},
    prelude::*,
    sql_types::BigInt,
};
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
    tables::{messages, tool_calls, turns},
    threads,
};

/// A page ends with the message that takes it past this.
const PAGE_BYTES: usize = 1 << 20;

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
    #[diesel(select_expression = exists(
        tool_calls::table.filter(tool_calls::message_id.eq(messages::id)).select(tool_calls::number)
    ))]
    has_calls: bool,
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
    let rows: Vec<Row> = of(Str(thread))
        .filter(messages::number.gt(window.after.unwrap_or(0)))
        .order(messages::number)
        .limit(window.limit())
        .select(Row::as_select())
        .load(db.conn)?;
    let (count, mut read, mut bytes) = (rows.len(), Vec::new(), 0);
    for row in rows.into_iter().take(window.size) {
        let (number, message) = (row.number, row.with_calls(db)?);
        bytes += message.size();
        read.push((number, message));
        if bytes > PAGE_BYTES {
            break;
        }
    }
    let next_cursor = read.last().filter(|_| read.len() < count).map(|it| it.0.to_string());
    Ok(Page { items: read, next_cursor }.map(|(_, message)| message))
}

pub fn get(db: &mut Db, thread: ThreadId, id: MessageId) -> Result<Message> {
    let rows = of(Str(thread)).filter(messages::id.eq(Str(id))).select(Row::as_select());
    let row: Option<Row> = rows.first(db.conn).optional()?;
    row.ok_or(Refusal::NotFound("message"))?.with_calls(db)
}

/// The last `count` messages, abridged and oldest first, and whether any come before them.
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
    let rows: Vec<Row> = newest_first.select(Row::as_select()).load(db.conn)?;
    let earlier = rows.len() > count;
    let abridged = rows.into_iter().take(count).rev().map(|row| Ok(row.with_calls(db)?.abridged()));
    Ok((abridged.collect::<Result<_>>()?, earlier))
}

/// The turn's own messages, oldest first.
pub fn of_turn(db: &mut Db, turn: TurnId) -> Result<Vec<Message>> {
    let own = messages::table.filter(messages::turn_id.eq(Str(turn))).order(messages::number);
    let rows: Vec<Row> = own.select(Row::as_select()).load(db.conn)?;
    rows.into_iter().map(|row| row.with_calls(db)).collect()
}

/// What the model sees in `turn`: turn by turn, so that a message that was queued while another
/// was being answered comes after that answer. It lacks the turns that a summary stands for entirely.
pub fn unsummarised(db: &mut Db, thread: ThreadId, turn: TurnId) -> Result<Vec<Message>> {
    let from = first_unsummarised_turn(db, thread)?;
    let until: i64 = turns::table.find(Str(turn)).select(turns::number).first(db.conn)?;
    let rows: Vec<Row> = messages::table
        .inner_join(turns::table)
        .filter(turns::thread_id.eq(Str(thread)))
        .filter(turns::number.between(from, until))
        .order((turns::number, messages::number))
        .select(Row::as_select())
        .load(db.conn)?;
    rows.into_iter().map(|row| row.with_calls(db)).collect()
}

/// How many messages [`unsummarised`] leaves out at the start.
pub fn count_summarised(db: &mut Db, thread: ThreadId) -> Result<usize> {
    let from = first_unsummarised_turn(db, thread)?;
    let later: i64 = messages::table
        .inner_join(turns::table)
        .filter(turns::thread_id.eq(Str(thread)))
        .filter(turns::number.ge(from))
        .count()
        .get_result(db.conn)?;
    let all: i64 = of(Str(thread)).count().get_result(db.conn)?;
    Ok((all - later) as usize)
}

fn first_unsummarised_turn(db: &mut Db, thread: ThreadId) -> Result<i64> {
    let Some(summary) = summaries::find(db, thread)? else { return Ok(0) };
    let last_summarised = messages::table.find(Str(summary.until)).inner_join(turns::table);
    Ok(last_summarised.select(turns::number).first(db.conn)?)
}

/// What all the thread's model calls used, those that summarised it included.
pub fn usage(db: &mut Db, thread: ThreadId) -> Result<Usage> {
    let sum = |column: &str| sql::<BigInt>(&format!("CAST(coalesce(sum({column}), 0) AS BIGINT)"));
    let (input_tokens, output_tokens): (i64, i64) = of(Str(thread))
        .filter(messages::input_tokens.is_not_null())
        .select((sum("input_tokens"), sum("output_tokens")))
        .get_result(db.conn)?;
    let summarising = summaries::find(db, thread)?.map(|summary| summary.usage);
    Ok(summarising.into_iter().chain([Usage { input_tokens, output_tokens }]).sum())
}

impl Row {
    fn with_calls(self, db: &mut Db) -> Result<Message> {
        let tools = if self.has_calls { calls::of_message(db, self.id.0)? } else { Vec::new() };
        let counts = self.input_tokens.zip(self.output_tokens);
        Ok(Message {
            id: self.id.0,
            role: self.role.0,
            text: self.text,
            author_name: self.author_name,
            turn_id: self.turn_id.0,
            created_at: self.created_at.0,
            tools,
            usage: counts
                .map(|(input_tokens, output_tokens)| Usage { input_tokens, output_tokens }),
        })
    }
}
