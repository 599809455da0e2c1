use diesel::{dsl::sql, expression::SqlLiteral, prelude::*, sql_types::Bool};
use domain::{
    Refusal,
    event::{Event, Topic},
    id::{DocumentId, MessageId, ThreadId, TurnId, UserId},
    run::{Executor, Run},
    turn::{Failure, Turn, TurnState},
};

use crate::{
    Db, Keep, Result, Tx, calls,
    column::{Json, Str, all},
    tables::{messages, turns},
};

#[diesel::dsl::auto_type(no_type_alias)]
fn open() -> _ {
    // Written out as its partial index has it, or SQLite would read all of a thread's turns.
    let is_open: SqlLiteral<Bool> = sql("turns.state IN ('queued', 'running', 'waiting')");
    turns::table.filter(is_open)
}

pub fn queue(tx: &mut Tx, thread: ThreadId, id: TurnId, by: UserId) -> Result<()> {
    diesel::insert_into(turns::table)
        .values((
            turns::id.eq(Str(id)),
            turns::thread_id.eq(Str(thread)),
            turns::user_id.eq(Str(by)),
            turns::state.eq(Str(TurnState::Queued)),
        ))
        .execute(tx.conn)?;
    Ok(())
}

/// Records that a run's token sent this message.
pub fn confine(tx: &mut Tx, message: MessageId) -> Result<()> {
    let turn = messages::table.filter(messages::id.eq(Str(message))).select(messages::turn_id);
    diesel::update(turns::table.filter(turns::id.eq_any(turn)))
        .set(turns::confined.eq(true))
        .execute(tx.conn)?;
    Ok(())
}

/// Whether the run's token began the turn that is going in its root thread.
pub fn is_confined(db: &mut Db, run: &Run) -> Result<bool> {
    let own = open().filter(turns::thread_id.eq(Str(run.root_thread))).order(turns::number);
    Ok(own.select(turns::confined).limit(1).kept().get_result(db.conn).optional()?.unwrap_or(false))
}

#[derive(Clone, Copy, Debug)]
pub struct Current {
    pub id: TurnId,
    pub state: TurnState,
    /// The member whose access the turn's tools use.
    pub user: UserId,
}

/// The thread's oldest turn that has not ended.
pub fn current(db: &mut Db, thread: ThreadId) -> Result<Option<Current>> {
    let own = open().filter(turns::thread_id.eq(Str(thread))).order(turns::number);
    let first = own.select((turns::id, turns::state, turns::user_id)).limit(1).kept();
    let first = first.get_result(db.conn).optional()?;
    Ok(first.map(|(Str(id), Str(state), Str(user))| Current { id, state, user }))
}

/// The thread's latest turn that has left the queue.
pub fn latest_begun(db: &mut Db, thread: ThreadId) -> Result<Option<Turn>> {
    let row: Option<(_, _, Option<Json<Failure>>)> = turns::table
        .filter(turns::thread_id.eq(Str(thread)))
        .filter(turns::state.ne(Str(TurnState::Queued)))
        .order(turns::number.desc())
        .select((turns::id, turns::state, turns::failure))
        .first(db.conn)
        .optional()?;
    let turn = |(Str(id), Str(state), failure): (_, _, Option<Json<_>>)| Turn {
        failure: failure.map(|it| it.0),
        ..Turn::new(id, state)
    };
    Ok(row.map(turn))
}

pub fn threads_with_open_turns(db: &mut Db) -> Result<Vec<ThreadId>> {
    Ok(all(open().select(turns::thread_id).distinct().load(db.conn)?))
}

/// The same, without the turns whose every open call waits for a person. The answer wakes those.
pub fn threads_to_resume(db: &mut Db) -> Result<Vec<ThreadId>> {
    let has_work = sql::<Bool>(
        "(turns.state <> 'waiting' OR 1 = coalesce((
           SELECT max(CASE WHEN c.state = 'waiting' AND g.state = 'pending' THEN 0 ELSE 1 END)
           FROM messages m JOIN tool_calls c ON c.message_id = m.id
           LEFT JOIN gates g ON g.id = c.gate_id
           WHERE m.turn_id = turns.id AND c.state IN ('pending', 'waiting')), 1))",
    );
    Ok(all(open().filter(has_work).select(turns::thread_id).distinct().load(db.conn)?))
}

/// Refuses if the turn has ended, which is how work that was overtaken by a Stop finds out.
pub fn ensure_open(db: &mut Db, id: TurnId) -> Result<ThreadId> {
    let thread = open().find(Str(id)).select(turns::thread_id).kept().get_result(db.conn);
    let Str(thread) = thread.optional()?.ok_or(Refusal::TurnEnded)?;
    Ok(thread)
}

pub fn advance(tx: &mut Tx, turn: Turn) -> Result<()> {
    let thread = ensure_open(tx, turn.id)?;
    diesel::update(turns::table.find(Str(turn.id)))
        .set((turns::state.eq(Str(turn.state)), turns::failure.eq(turn.failure.as_ref().map(Json))))
        .kept()
        .execute(tx.conn)?;
    let event = match turn.state {
        TurnState::Queued | TurnState::Running => Event::TurnStarted(turn),
        TurnState::Waiting => Event::TurnWaiting(turn),
        TurnState::Done | TurnState::Failed | TurnState::Stopped => {
            // A provider rejects every later request of a thread that has a call with no result.
            calls::cancel_open(tx, thread, turn.id)?;
            crate::captures::end_turn(tx, thread)?;
            Event::TurnEnded(turn)
        }
    };
    tx.emit(Topic::Thread(thread), event)
}

/// Nothing here answers an external run's messages, so their turns are done as soon as queued.
pub fn leave_to_executor(tx: &mut Tx, run: &Run, turn: TurnId) -> Result<()> {
    match run.executor {
        Executor::External => advance(tx, Turn::new(turn, TurnState::Done)),
        Executor::Builtin => Ok(()),
    }
}

pub fn stop_all(tx: &mut Tx, thread: ThreadId) -> Result<()> {
    while let Some(Current { id, .. }) = current(tx, thread)? {
        advance(tx, Turn::new(id, TurnState::Stopped))?;
    }
    Ok(())
}

/// Stops the turns of all of a run's threads, but for `except`.
pub fn stop_run(tx: &mut Tx, run: &Run, except: Option<ThreadId>) -> Result<()> {
    let mut threads = crate::threads::of_run(tx, run.id)?.into_iter().map(|thread| thread.id);
    threads.try_for_each(|id| if except == Some(id) { Ok(()) } else { stop_all(tx, id) })
}

/// Queues the thread's last turn again, as `by`'s, if it failed.
pub fn retry(tx: &mut Tx, thread: ThreadId, by: UserId) -> Result<()> {
    crate::children::ensure_root(tx, thread)?;
    let failed = latest_begun(tx, thread)?.filter(|turn| turn.state == TurnState::Failed);
    let turn = failed.ok_or_else(|| Refusal::invalid("Only a turn that failed can be retried."))?;
    if let Some(Failure { detail, .. }) = turn.failure.filter(|it| !it.can_retry()) {
        return Err(Refusal::invalid(format!("A retry would fail the same way. {detail}")).into());
    }
    diesel::update(turns::table.find(Str(turn.id)))
        .set((turns::state.eq(Str(TurnState::Queued)), turns::user_id.eq(Str(by))))
        .execute(tx.conn)?;
    Ok(())
}

/// Adds a document that the turn has just written to its capture.
pub fn capture(tx: &mut Tx, id: TurnId, document: DocumentId, markdown: String) -> Result<()> {
    let thread = ensure_open(tx, id)?;
    crate::captures::keep_write(tx, thread, document, markdown)
}
