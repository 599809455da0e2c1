//! How triggers fire. Each firing is queued in the transaction of its cause, or of the step that
//! moves its due time on, so none is lost and none happens twice.

use diesel::{dsl::min, prelude::*};
use domain::{
    Timestamp,
    access::Permission,
    deal::Deal,
    history::Author,
    id::{DocumentId, RunId, TriggerId},
    playbook::{self, Brief, Happening, Trigger},
};
use jiff::SignedDuration;

use super::{Armed, live, load, of_playbook, set_due};
use crate::{
    Result, Tx,
    column::{At, Str},
    deals, documents, firings, meetings,
    tables::{occasions, triggers},
    users,
};

/// Few enough that other writes do not wait long behind one transaction.
const BATCH: i64 = 1000;
/// How long typing must pause before it counts as a change.
const QUIET: SignedDuration = SignedDuration::from_secs(10);

#[derive(Clone)]
pub struct Cause {
    data: String,
    due_at: Timestamp,
    document: Option<DocumentId>,
    until: Option<Timestamp>,
    /// The triggers that led to the run that did it.
    chain: Vec<TriggerId>,
    /// Whether it joins a firing of the same kind that is still queued.
    joins: bool,
}

impl Cause {
    pub fn new(data: String, due_at: Timestamp) -> Self {
        Self { data, due_at, document: None, until: None, chain: Vec::new(), joins: false }
    }
}

impl Armed {
    /// `None` if the playbook has no project to run it in.
    pub fn brief(&self, data: String, deal: Option<&Deal>) -> Option<Brief> {
        let brief = Brief {
            playbook: Some(self.playbook),
            member: self.seat.member,
            project: deal.map(|deal| deal.project_id).or(self.seat.project)?,
            visibility: playbook::visibility(self.scope),
            reason: self.block.trigger.reading(),
            prose: self.block.prose.clone(),
            data,
            document: None,
            deal: None,
            until: None,
            agents: self.block.agents.clone(),
            chain: vec![self.id],
        };
        Some(deal.into_iter().fold(brief, Brief::about))
    }

    /// Fires once, or in a stage once for each deal that is there.
    pub fn fire(&self, tx: &mut Tx, cause: Cause) -> Result<()> {
        match &self.block.stage {
            None => self.fire_for(tx, cause, None),
            Some(stage) => {
                let deals = deals::in_stage(tx, self.playbook, stage)?;
                deals.iter().try_for_each(|deal| self.fire_for(tx, cause.clone(), Some(deal)))
            }
        }
    }

    fn fire_for(&self, tx: &mut Tx, cause: Cause, deal: Option<&Deal>) -> Result<()> {
        let Cause { data, due_at, document, until, chain, joins } = cause;
        let Some(brief) = self.brief(data, deal).filter(|_| !self.is_trashed) else {
            return Ok(());
        };
        let brief = Brief { document, until, chain: [chain, vec![self.id]].concat(), ..brief };
        firings::queue_next(tx, brief, due_at, joins)
    }

    /// Fires for each meeting that is near and has not ended, and says when the next will be near.
    fn fire_for_meetings(&self, tx: &mut Tx) -> Result<Option<Timestamp>> {
        let Trigger::BeforeMeeting { minutes } = self.block.trigger else { return Ok(None) };
        let (now, mut later) = (tx.now, Vec::new());
        for (deal, key, details) in meetings::upcoming(tx, self.playbook, now)? {
            let due_at = details.starts_at - SignedDuration::from_mins(minutes.into());
            // Not the meeting's id, which is new when its calendar is removed and added again.
            let occasion = format!("{} {key}", deal.id);
            if due_at > now {
                later.push(due_at);
            } else if self.block.covers(&deal) && is_new_occasion(tx, self.id, &occasion)? {
                let data =
                    format!("The meeting {:?} starts at {}.", details.title, details.starts_at);
                let cause = Cause { until: Some(details.ends_at), ..Cause::new(data, due_at) };
                self.fire_for(tx, cause, Some(&deal))?;
            }
        }
        Ok(later.into_iter().min())
    }
}

/// Fires what has fallen due, and says when more will. Times that were missed make one firing.
pub fn fire_due(tx: &mut Tx) -> Result<Option<Timestamp>> {
    let due = triggers::table.filter(triggers::due_at.le(At(tx.now)));
    for armed in load(
        tx,
        due.order((triggers::due_at, triggers::playbook_id, triggers::position))
            .limit(BATCH)
            .into_boxed(),
    )? {
        let next = match armed.block.trigger.schedule().zip(armed.due_at) {
            Some((schedule, due_at)) => {
                let data = format!("This run was due at {}.", schedule.local(due_at));
                armed.fire(tx, Cause { joins: true, ..Cause::new(data, due_at) })?;
                schedule.after(tx.now)
            }
            None => armed.fire_for_meetings(tx)?,
        };
        set_due(tx, armed.id, next)?;
    }
    let waiting = triggers::table.filter(triggers::due_at.is_not_null());
    Ok(waiting.select(min(triggers::due_at)).first::<Option<At>>(tx.conn)?.map(|at| at.0))
}

/// Moves each schedule to its next time, without firing for those that it has missed.
pub(crate) fn resume_from_now(tx: &mut Tx) -> Result<()> {
    for armed in load(tx, triggers::table.filter(triggers::due_at.is_not_null()).into_boxed())? {
        if let Some(schedule) = armed.block.trigger.schedule() {
            set_due(tx, armed.id, schedule.after(tx.now))?;
        }
    }
    Ok(())
}

/// Fires what watches a document that `author` has changed, or with `None` that was moved.
pub(crate) fn on_document(
    tx: &mut Tx,
    id: DocumentId,
    author: Option<&Author>,
    is_typed: bool,
) -> Result<()> {
    let entry = documents::get_any(tx, id)?;
    let key = entry.path.key();
    let folders = key.match_indices('/').map(|(end, _)| &key[..end]).chain([&*key]);
    let watching = triggers::watches.eq_any(folders.map(str::to_owned).collect::<Vec<_>>());
    let watching = live(tx, triggers::table.filter(watching).into_boxed())?;
    if watching.is_empty() || entry.deleted_at.is_some() {
        return Ok(());
    }
    let cause = Cause {
        data: format!("The document {} (id {id}) is new or has changed.", entry.path),
        due_at: if is_typed { tx.now + QUIET } else { tx.now },
        document: Some(id),
        until: None,
        chain: firings::chain_of(tx, author.and_then(|author| author.run_id))?,
        joins: true,
    };
    for armed in watching {
        if users::caller(tx, armed.seat.member)?.document(&entry, Permission::Read).is_ok() {
            armed.fire(tx, cause.clone())?;
        }
    }
    Ok(())
}

/// Call it in the transaction in which it happened. `by` is the run whose tool did it.
pub(crate) fn on_deal(
    tx: &mut Tx,
    deal: &Deal,
    happening: Happening,
    by: Option<RunId>,
) -> Result<()> {
    let Some(playbook) = deal.playbook_id else { return Ok(()) };
    let chain = firings::chain_of(tx, by)?;
    let cause = Cause { chain, ..Cause::new(happening.data(), tx.now) };
    for armed in of_playbook(tx, playbook)? {
        if armed.block.answers(deal, happening) {
            armed.fire_for(tx, cause.clone(), Some(deal))?;
        }
    }
    Ok(())
}

/// Has the scheduler look again at the meetings of the deal's playbook.
pub(crate) fn meetings_changed(tx: &mut Tx, deal: &Deal) -> Result<()> {
    let Some(playbook) = deal.playbook_id else { return Ok(()) };
    for armed in of_playbook(tx, playbook)? {
        if matches!(armed.block.trigger, Trigger::BeforeMeeting { .. }) {
            set_due(tx, armed.id, Some(tx.now))?;
        }
    }
    Ok(())
}

/// Whether the trigger has yet to answer this delivery or meeting. From now on it has.
pub fn is_new_occasion(tx: &mut Tx, trigger: TriggerId, key: &str) -> Result<bool> {
    let added = diesel::insert_into(occasions::table)
        .values((
            occasions::trigger_id.eq(Str(trigger)),
            occasions::key.eq(key),
            occasions::created_at.eq(At(tx.now)),
        ))
        .on_conflict_do_nothing()
        .execute(tx.conn)?;
    Ok(added > 0)
}
