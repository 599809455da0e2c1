//! Priorities' links, and telling their owners when what a link shows has changed.

use std::collections::HashMap;

use diesel::{dsl::exists, prelude::*};
use domain::{
    access::Caller,
    id::{LinkId, PriorityId, ProjectId, RunId, UserId},
    priority::{PriorityLink, Target},
};

use super::tell;
use crate::{
    Db, Result, Tx,
    column::{Json, Str, all},
    run_status::StatusRow,
    tables::{memberships, priorities, priority_links as links, runs},
};

type Row = (Str<PriorityId>, Str<LinkId>, Json<Target>, Option<StatusRow>);

/// Each Priority's links, oldest first.
pub(super) fn of(
    db: &mut Db,
    owner: &Caller,
    ids: Vec<Str<PriorityId>>,
) -> Result<HashMap<PriorityId, Vec<PriorityLink>>> {
    let rows: Vec<Row> = links::table
        .left_join(runs::table)
        .filter(links::priority_id.eq_any(ids))
        .order((links::priority_id, links::id))
        .select((links::priority_id, links::id, links::target, Option::<StatusRow>::as_select()))
        .load(db.conn)?;
    let mut found: HashMap<_, Vec<_>> = HashMap::new();
    for (Str(priority), Str(id), Json(target), run) in rows {
        let link = PriorityLink::seen_by(owner, id, target, run.map(Into::into));
        found.entry(priority).or_default().push(link);
    }
    Ok(found)
}

pub fn has(db: &mut Db, priority: PriorityId, target: &Target) -> Result<bool> {
    let own = links::table.filter(links::priority_id.eq(Str(priority)));
    Ok(diesel::select(exists(own.filter(links::target_key.eq(target.key()))))
        .get_result(db.conn)?)
}

/// `run` is the one that the target is or lies in.
pub fn add(tx: &mut Tx, priority: PriorityId, target: &Target, run: Option<RunId>) -> Result<()> {
    diesel::insert_into(links::table)
        .values((
            links::priority_id.eq(Str(priority)),
            links::id.eq(Str(LinkId::generate())),
            links::project_id.eq(Str(target.project())),
            links::target.eq(Json(target)),
            links::target_key.eq(target.key()),
            links::run_id.eq(run.map(Str)),
        ))
        .execute(tx.conn)?;
    Ok(())
}

/// Whether there was such a link.
pub fn remove(tx: &mut Tx, priority: PriorityId, id: LinkId) -> Result<bool> {
    Ok(diesel::delete(links::table.find((Str(priority), Str(id)))).execute(tx.conn)? > 0)
}

/// Tells those who link to a run that it has changed, unless they have lost its project.
pub(crate) fn follow_run(tx: &mut Tx, run: RunId) -> Result<()> {
    let is_member = memberships::user_id
        .eq(priorities::user_id)
        .and(memberships::project_id.eq(links::project_id));
    let linking: Vec<(Str<UserId>, Str<PriorityId>)> = links::table
        .inner_join(priorities::table)
        .inner_join(memberships::table.on(is_member))
        .filter(links::run_id.eq(Str(run)))
        .select((priorities::user_id, priorities::id))
        .distinct()
        .load(tx.conn)?;
    linking.into_iter().try_for_each(|(owner, id)| tell(tx, owner.0, Some(id.0), false))
}

pub(crate) fn follow_access(tx: &mut Tx, user: UserId, project: ProjectId) -> Result<()> {
    let linking = links::table
        .inner_join(priorities::table)
        .filter(priorities::user_id.eq(Str(user)))
        .filter(links::project_id.eq(Str(project)))
        .select(priorities::id)
        .distinct()
        .load(tx.conn)?;
    all(linking).into_iter().try_for_each(|id| tell(tx, user, Some(id), false))
}

/// The run's chat was deleted, so its links lead nowhere.
pub(crate) fn forget(tx: &mut Tx, run: RunId) -> Result<()> {
    follow_run(tx, run)?;
    diesel::update(links::table.filter(links::run_id.eq(Str(run))))
        .set(links::run_id.eq(None::<String>))
        .execute(tx.conn)?;
    Ok(())
}
