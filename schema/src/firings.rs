//! Each agent's queue of fired runs. A row follows its run, in the run's own transactions.

use diesel::{
    dsl::min,
    prelude::*,
    sql_types::{Nullable, Text},
};
use domain::{
    Timestamp,
    access::Caller,
    id::{AgentId, FiringId, ProjectId, RunId, ThreadId, TriggerId, UserId},
    page::{Page, Window},
    path::Scope,
    playbook::{self, Brief, Firing, FiringState, Queue},
    prompt,
    run::{Run, RunState, Visibility},
    thread::Usage,
};

use crate::{
    Chore, Db, Error, Keep, Result, Tx,
    column::{At, Json, Str, some},
    documents,
    tables::{firings, occasions},
    threads,
};

#[derive(Queryable, Selectable, Insertable)]
#[diesel(table_name = firings, treat_none_as_default_value = false)]
struct Row {
    id: Str<FiringId>,
    trigger_id: Option<Str<TriggerId>>,
    agent_id: Str<AgentId>,
    state: Str<FiringState>,
    topic: Option<String>,
    brief: Json<Brief>,
    audience: Option<Str<UserId>>,
    project_id: Str<ProjectId>,
    due_at: At,
    fired_at: At,
    run_id: Option<Str<RunId>>,
    tokens: i64,
    skipped: Option<String>,
}

pub struct Fired {
    /// Its place among all firings.
    pub number: i64,
    pub firing: Firing,
    pub brief: Brief,
}

impl Fired {
    pub fn queue(&self) -> Queue {
        Queue { agent: self.firing.agent_id, audience: self.brief.audience() }
    }
}

impl From<(i64, Row)> for Fired {
    fn from((number, row): (i64, Row)) -> Self {
        let firing = Firing {
            id: row.id.0,
            trigger_id: some(row.trigger_id),
            agent_id: row.agent_id.0,
            reason: row.brief.0.reason.clone(),
            state: row.state.0,
            skipped: row.skipped,
            project_id: row.project_id.0,
            run_id: some(row.run_id),
            due_at: row.due_at.0,
            fired_at: row.fired_at.0,
        };
        Self { number, firing, brief: row.brief.0 }
    }
}

define_sql_function!(fn coalesce(value: Nullable<Text>, otherwise: Text) -> Text);

#[diesel::dsl::auto_type(no_type_alias)]
fn in_state(state: Str<FiringState>) -> _ {
    firings::table.filter(firings::state.eq(state))
}

/// Queues the first of the brief's agents that still exists. The rest follow it in turn.
pub(crate) fn queue_next(tx: &mut Tx, mut brief: Brief, due: Timestamp, joins: bool) -> Result<()> {
    let scope = match brief.visibility {
        Visibility::Private => Scope::User(brief.member),
        Visibility::Project => Scope::Organisation,
    };
    while !brief.agents.is_empty() {
        match documents::get(tx, brief.agents.remove(0)) {
            Ok(entry) if playbook::can_fire(scope, &entry) => {
                let Some(agent) = entry.agent_id else { continue };
                // A loop is cut by itself, and must not stand in for a firing that is not one.
                let Brief { chain, document, deal, .. } = &brief;
                let topic = (joins && brief.looping().is_none())
                    .then(|| serde_json::json!([chain.last(), document, deal]).to_string());
                return queue(tx, agent, brief, due, topic).map(drop);
            }
            Ok(_) | Err(Error::Refused(_)) => {}
            Err(failure) => return Err(failure),
        }
    }
    Ok(())
}

pub fn queue(
    tx: &mut Tx,
    agent: AgentId,
    brief: Brief,
    due_at: Timestamp,
    topic: Option<String>,
) -> Result<Firing> {
    let row = Row {
        id: Str(FiringId::generate()),
        trigger_id: brief.chain.last().copied().map(Str),
        agent_id: Str(agent),
        state: Str(FiringState::Queued),
        topic,
        audience: brief.audience().map(Str),
        project_id: Str(brief.project),
        brief: Json(Brief { data: prompt::shown_data(&brief), ..brief }),
        due_at: At(due_at),
        fired_at: At(tx.now),
        run_id: None,
        tokens: 0,
        skipped: None,
    };
    let added = diesel::insert_into(firings::table)
        .values(&row)
        .on_conflict_do_nothing()
        .execute(tx.conn)?;
    // More typing puts off the firing that it joins.
    if added == 0 && due_at > tx.now {
        let joined = firings::table.filter(firings::topic.eq(&row.topic));
        diesel::update(joined).set(firings::due_at.eq(At(due_at))).execute(tx.conn)?;
    }
    tx.set_alarm(Chore::Firings, due_at);
    Ok(Fired::from((0, row)).firing)
}

/// The queues that are held by a run that is at work.
pub fn busy_queues(db: &mut Db) -> Result<Vec<Queue>> {
    let held = in_state(Str(FiringState::Working)).select((firings::agent_id, firings::audience));
    let queue = |(Str(agent), audience)| Queue { agent, audience: some(audience) };
    Ok(held.load(db.conn)?.into_iter().map(queue).collect())
}

/// The firing that has waited longest, among those of other queues than `busy`.
pub fn first_due(tx: &mut Tx, busy: &[Queue]) -> Result<Option<Fired>> {
    // As a `Queue` is displayed.
    let queue = firings::agent_id.concat(coalesce(firings::audience, ""));
    let first = in_state(Str(FiringState::Queued))
        .filter(firings::due_at.le(At(tx.now)))
        .filter(queue.ne_all(busy.iter().map(Queue::to_string)))
        .order((firings::due_at, firings::number))
        .select((firings::number, Row::as_select()));
    Ok(first.first::<(i64, Row)>(tx.conn).optional()?.map(Fired::from))
}

pub fn next_due(tx: &mut Tx) -> Result<Option<Timestamp>> {
    let later = in_state(Str(FiringState::Queued)).filter(firings::due_at.gt(At(tx.now)));
    Ok(later.select(min(firings::due_at)).first::<Option<At>>(tx.conn)?.map(|at| at.0))
}

pub fn queue_length(db: &mut Db, trigger: TriggerId) -> Result<usize> {
    let own = in_state(Str(FiringState::Queued)).filter(firings::trigger_id.eq(Str(trigger)));
    Ok(own.count().get_result::<i64>(db.conn)? as usize)
}

/// Call it before the run is saved, so that the firing follows it from the first.
pub fn begin(tx: &mut Tx, fired: &Fired, run: RunId) -> Result<()> {
    diesel::update(firings::table.find(fired.number))
        .set((
            firings::state.eq(Str(FiringState::Working)),
            firings::topic.eq(None::<String>),
            firings::started_at.eq(At(tx.now)),
            firings::run_id.eq(Str(run)),
        ))
        .execute(tx.conn)?;
    Ok(())
}

/// The block's next agent still gets its turn. No cap counts skipped rows, so they keep no data.
pub fn skip(tx: &mut Tx, Fired { number, brief, .. }: Fired, reason: String) -> Result<()> {
    diesel::update(firings::table.find(number))
        .set((
            firings::state.eq(Str(FiringState::Skipped)),
            firings::topic.eq(None::<String>),
            firings::skipped.eq(reason),
            firings::brief.eq(Json(Brief { data: String::new(), ..brief.clone() })),
        ))
        .execute(tx.conn)?;
    queue_next(tx, brief, tx.now, false)
}

/// Forgets what a trigger that has been removed still had queued.
pub(crate) fn withdraw(tx: &mut Tx, trigger: TriggerId) -> Result<()> {
    let own = in_state(Str(FiringState::Queued)).filter(firings::trigger_id.eq(Str(trigger)));
    diesel::delete(own).execute(tx.conn)?;
    Ok(())
}

/// The firing as it is by now.
pub fn refresh(db: &mut Db, firing: Firing) -> Result<Firing> {
    let own = firings::table.filter(firings::agent_id.eq(Str(firing.agent_id)));
    let own =
        own.filter(firings::id.eq(Str(firing.id))).select((firings::number, Row::as_select()));
    Ok(own.first::<(i64, Row)>(db.conn).optional()?.map_or(firing, |row| Fired::from(row).firing))
}

pub fn of_run(db: &mut Db, run: RunId) -> Result<Option<Fired>> {
    let own = firings::table.filter(firings::run_id.eq(Str(run)));
    let row = own.select((firings::number, Row::as_select())).first::<(i64, Row)>(db.conn);
    Ok(row.optional()?.map(Fired::from))
}

pub(crate) fn chain_of(db: &mut Db, run: Option<RunId>) -> Result<Vec<TriggerId>> {
    let fired = run.map(|run| of_run(db, run)).transpose()?.flatten();
    Ok(fired.map(|fired| fired.brief.chain).unwrap_or_default())
}

/// A firing ends once. If a person then talks to its run, that is their chat.
pub fn follow(tx: &mut Tx, run: &Run) -> Result<()> {
    let open = of_run(tx, run.id)?.filter(|fired| fired.firing.state != FiringState::Ended);
    let Some(Fired { number, brief, .. }) = open else { return Ok(()) };
    let state = firings::state.eq(Str(FiringState::of(run)));
    diesel::update(firings::table.find(number)).set(state).execute(tx.conn)?;
    tx.set_alarm(Chore::Firings, tx.now);
    match run.has_ended() && run.state != RunState::Cancelled {
        true => queue_next(tx, brief, tx.now, false),
        false => Ok(()),
    }
}

/// Counts a model call against the agent that was fired, also when a child of its run made it.
pub(crate) fn charge(tx: &mut Tx, thread: ThreadId, usage: Usage) -> Result<()> {
    let run = threads::get(tx, thread)?.run_id;
    diesel::update(firings::table.filter(firings::run_id.eq(run.map(Str))))
        .set(firings::tokens.eq(firings::tokens + usage.total()))
        .kept()
        .execute(tx.conn)?;
    Ok(())
}

/// How many of the queue's fired runs have started since then, and the tokens that they used.
pub fn spent(db: &mut Db, queue: Queue, since: Timestamp) -> Result<(usize, usize)> {
    let audience = queue.audience.map(|it| it.to_string()).unwrap_or_default();
    let own = firings::table.filter(firings::agent_id.eq(Str(queue.agent)));
    let own = own.filter(coalesce(firings::audience, "").eq(audience));
    let recent = own.filter(firings::started_at.gt(At(since)));
    let tokens: Vec<i64> = recent.select(firings::tokens).load(db.conn)?;
    Ok((tokens.len(), tokens.iter().sum::<i64>() as usize))
}

/// Those whose runs `reader` may see, newest first.
pub fn list(
    db: &mut Db,
    agent: AgentId,
    reader: &Caller,
    window: &Window<i64>,
) -> Result<Page<Firing>> {
    let rows: Vec<(i64, Row)> = firings::table
        .filter(firings::agent_id.eq(Str(agent)))
        .filter(firings::project_id.eq_any(reader.projects().map(Str).collect::<Vec<_>>()))
        .filter(firings::audience.is_null().or(firings::audience.eq(Str(reader.id()))))
        .filter(firings::number.lt(window.after.unwrap_or(i64::MAX)))
        .order(firings::number.desc())
        .limit(window.limit())
        .select((firings::number, Row::as_select()))
        .load(db.conn)?;
    Ok(window.page(rows, |(number, _)| *number).map(|row| Fired::from(row).firing))
}

pub fn forget_before(tx: &mut Tx, time: Timestamp) -> Result<()> {
    for over in [FiringState::Ended, FiringState::Skipped] {
        diesel::delete(in_state(Str(over)).filter(firings::due_at.lt(At(time))))
            .execute(tx.conn)?;
    }
    diesel::delete(occasions::table.filter(occasions::created_at.lt(At(time)))).execute(tx.conn)?;
    Ok(())
}
