//! Tool calls. Each is finished exactly once, in the transaction of its effect.

use std::collections::{HashMap, HashSet};

use diesel::prelude::*;
use domain::{
    Refusal,
    document::Version,
    event::{Event, Topic},
    id::{CallId, DocumentId, GateId, MessageId, RevisionId, ThreadId, TurnId},
    turn::{CallState, Held, Outcome, ToolCall},
};

use crate::{
    Db, Keep, Result, Tx,
    column::{At, Json, Str, some},
    tables::{messages, tool_calls as calls},
};

#[derive(Queryable, Selectable)]
#[diesel(table_name = calls)]
struct Row {
    id: Str<CallId>,
    message_id: Str<MessageId>,
    model_call_id: String,
    name: String,
    arguments: Json<serde_json::Value>,
    state: Str<CallState>,
    result: Option<String>,
    gate_id: Option<Str<GateId>>,
    document_id: Option<Str<DocumentId>>,
    revision_id: Option<Str<RevisionId>>,
}

impl From<Row> for ToolCall {
    fn from(row: Row) -> Self {
        Self {
            id: row.id.0,
            message_id: row.message_id.0,
            model_call_id: row.model_call_id,
            name: row.name,
            arguments: row.arguments.0,
            state: row.state.0,
            result: row.result,
            truncated: false,
            gate_id: some(row.gate_id),
            document_id: some(row.document_id),
            revision_id: some(row.revision_id),
        }
    }
}

#[diesel::dsl::auto_type(no_type_alias)]
fn open() -> _ {
    let states: [Str<CallState>; 2] = CallState::OPEN.map(Str);
    calls::table.filter(calls::state.eq_any(states))
}

pub(crate) fn add(tx: &mut Tx, thread: ThreadId, call: &ToolCall) -> Result<()> {
    diesel::insert_into(calls::table)
        .values((
            calls::id.eq(Str(call.id)),
            calls::thread_id.eq(Str(thread)),
            calls::message_id.eq(Str(call.message_id)),
            calls::model_call_id.eq(&call.model_call_id),
            calls::name.eq(&call.name),
            calls::arguments.eq(Json(&call.arguments)),
            calls::state.eq(Str(call.state)),
        ))
        .execute(tx.conn)?;
    Ok(())
}

pub(crate) fn of_message(db: &mut Db, message: MessageId) -> Result<Vec<ToolCall>> {
    let own = calls::table.filter(calls::message_id.eq(Str(message))).order(calls::number);
    Ok(own.select(Row::as_select()).load(db.conn)?.into_iter().map(ToolCall::from).collect())
}

pub fn hold(tx: &mut Tx, id: CallId, gate: GateId) -> Result<()> {
    let changed = diesel::update(open().filter(calls::id.eq(Str(id))))
        .set((calls::state.eq(Str(CallState::Waiting)), calls::gate_id.eq(Str(gate))))
        .execute(tx.conn)?;
    announce(tx, id, changed)
}

pub fn keep_held(tx: &mut Tx, id: CallId, held: &Held) -> Result<()> {
    let call = open().filter(calls::id.eq(Str(id)));
    diesel::update(call).set(calls::held.eq(Json(held))).execute(tx.conn)?;
    Ok(())
}

pub fn held(db: &mut Db, id: CallId) -> Result<Option<Held>> {
    let held: Option<Json<Held>> = calls::table.find(Str(id)).select(calls::held).first(db.conn)?;
    Ok(held.map(|it| it.0))
}

pub fn get(db: &mut Db, id: CallId) -> Result<ToolCall> {
    Ok(calls::table.find(Str(id)).select(Row::as_select()).first(db.conn)?.into())
}

/// Refuses if the call has already ended, which rolls back the effect that it came with.
pub fn finish(tx: &mut Tx, id: CallId, outcome: Outcome) -> Result<()> {
    let changed = diesel::update(open().filter(calls::id.eq(Str(id))))
        .set((
            calls::state.eq(Str(outcome.state)),
            calls::result.eq(outcome.result),
            calls::held.eq(None::<String>),
            calls::document_id.eq(outcome.document.map(Str)),
            calls::seen.eq(outcome.seen.map(Str)),
            calls::revision_id.eq(outcome.revision.map(Str)),
        ))
        .kept()
        .execute(tx.conn)?;
    announce(tx, id, changed)
}

/// Refuses unless this is the first time, and the call is still wanted.
pub fn mark_sent(tx: &mut Tx, id: CallId) -> Result<()> {
    let unsent = open().filter(calls::id.eq(Str(id))).filter(calls::sent_at.is_null());
    let changed = diesel::update(unsent)
        .set((calls::state.eq(Str(CallState::Pending)), calls::sent_at.eq(At(tx.now))))
        .execute(tx.conn)?;
    announce(tx, id, changed)
}

/// The tool of a call that was sent to an outside server, and has no result.
pub fn unanswered(db: &mut Db, thread: ThreadId) -> Result<Option<String>> {
    let sent = open().filter(calls::thread_id.eq(Str(thread))).filter(calls::sent_at.is_not_null());
    Ok(sent.select(calls::name).limit(1).kept().get_result(db.conn).optional()?)
}

/// The version of its document that whoever made the call now knows.
pub fn seen(db: &mut Db, id: CallId) -> Result<Option<Version>> {
    Ok(some(calls::table.find(Str(id)).select(calls::seen).first(db.conn)?))
}

pub(crate) fn cancel_open(tx: &mut Tx, thread: ThreadId, turn: TurnId) -> Result<()> {
    let own: Vec<(Str<CallId>, Option<At>)> = open()
        .inner_join(messages::table.on(messages::id.eq(calls::message_id)))
        .filter(calls::thread_id.eq(Str(thread)))
        .filter(messages::turn_id.eq(Str(turn)))
        .order(calls::number)
        .select((calls::id, calls::sent_at))
        .kept()
        .load(tx.conn)?;
    own.into_iter().try_for_each(|(Str(id), sent)| {
        finish(tx, id, sent.map_or_else(Outcome::cancelled, |_| Outcome::unknown()))
    })
}

/// What a model knows of a document. `None` if it has not read it, or has lost track since.
#[derive(Default)]
pub struct Known {
    /// When it made a call. It had not yet seen the results of that reply's other calls.
    pub at_reply: Option<Version>,
    /// Once it has seen the results so far.
    pub latest: Option<Version>,
}

pub fn known(db: &mut Db, call: &ToolCall, document: DocumentId) -> Result<Known> {
    let thread: String = calls::table.find(Str(call.id)).select(calls::thread_id).first(db.conn)?;
    let newest_first = calls::table
        .filter(calls::document_id.eq(Str(document)))
        .filter(calls::thread_id.eq(&thread))
        .order(calls::number.desc())
        .select(calls::seen);
    let earlier = newest_first.filter(calls::message_id.ne(Str(call.message_id)));
    Ok(Known {
        at_reply: some(earlier.first(db.conn).optional()?.flatten()),
        latest: some(newest_first.first(db.conn).optional()?.flatten()),
    })
}

/// The versions of `document` that [`known`] may yet return: each thread's last, and all those of
/// a thread whose calls are still open.
pub(crate) fn bases(db: &mut Db, document: DocumentId) -> Result<HashSet<Version>> {
    let seen: Vec<(String, Str<Version>)> = calls::table
        .filter(calls::document_id.eq(Str(document)))
        .filter(calls::seen.is_not_null())
        .order(calls::number)
        .select((calls::thread_id, calls::seen.assume_not_null()))
        .load(db.conn)?;
    let last: HashMap<_, _> = seen.iter().map(|(thread, seen)| (thread, &seen.0)).collect();
    let waiting = open().filter(calls::thread_id.eq_any(last.keys()));
    let waiting: Vec<String> = waiting.select(calls::thread_id).load(db.conn)?;
    let held = seen.iter().filter(|(thread, _)| waiting.contains(thread)).map(|(_, it)| &it.0);
    Ok(held.chain(last.into_values()).cloned().collect())
}

fn announce(tx: &mut Tx, id: CallId, changed: usize) -> Result<()> {
    if changed == 0 {
        return Err(Refusal::TurnEnded.into());
    }
    let (Str(thread), row): (_, Row) =
        calls::table.find(Str(id)).select((calls::thread_id, Row::as_select())).first(tx.conn)?;
    tx.emit(Topic::Thread(thread), Event::ToolChanged(row.into()))
}
