//! What is in force of each playbook, and whether its member can still run it.

use diesel::prelude::*;
use domain::{
    Refusal,
    access::Permission,
    deal::Deal,
    document::Entry,
    id::{DocumentId, ProjectId, UserId},
    notification::Subject,
    path::{DocumentType, Scope},
    playbook::{Rules, Seat, Stage},
};

use crate::{
    Db, Result, Tx,
    column::{Json, Str, all, some},
    deals, documents, notices,
    projects::recipients,
    tables::playbooks,
    triggers, users,
};

/// A playbook that has never been written or applied has no rules, and runs as its owner.
pub fn in_force(db: &mut Db, playbook: &Entry) -> Result<(Rules, Seat)> {
    let row = playbooks::table
        .find(Str(playbook.id))
        .select((
            playbooks::settings,
            playbooks::stages,
            playbooks::member_id,
            playbooks::project_id,
        ))
        .first(db.conn)
        .optional()?;
    if let Some((Json(settings), Json(stages), Str(member), project)) = row {
        let blocks = triggers::blocks(db, playbook.id)?;
        return Ok((Rules { settings, stages, blocks }, Seat { member, project: some(project) }));
    }
    let seat = match playbook.path.scope() {
        Scope::User(member) => {
            Seat { member, project: Some(users::get(db, member)?.personal_project_id) }
        }
        _ => Seat { member: playbook.created_by, project: None },
    };
    Ok((Rules::default(), seat))
}

pub fn stages(db: &mut Db, playbook: DocumentId) -> Result<Vec<Stage>> {
    let stages = playbooks::table.find(Str(playbook)).select(playbooks::stages).first(db.conn);
    Ok(stages.optional()?.map_or(Vec::new(), |Json(stages)| stages))
}

pub fn enforce(tx: &mut Tx, playbook: &Entry, rules: &Rules, seat: Seat) -> Result<()> {
    let (before, seated) = in_force(tx, playbook)?;
    if (&before, seated) == (rules, seat) {
        return Ok(());
    }
    let row = (
        playbooks::settings.eq(Json(&rules.settings)),
        playbooks::stages.eq(Json(&rules.stages)),
        playbooks::member_id.eq(Str(seat.member)),
        playbooks::project_id.eq(seat.project.map(Str)),
    );
    diesel::insert_into(playbooks::table)
        .values((playbooks::document_id.eq(Str(playbook.id)), row.clone()))
        .on_conflict(playbooks::document_id)
        .do_update()
        .set(row)
        .execute(tx.conn)?;
    triggers::replace(tx, playbook.id, seat.member, &before.blocks, &rules.blocks)?;
    if seated != seat {
        notices::withdraw(tx, playbook.id)?;
    }
    documents::announce(tx, playbook)
}

/// Triggers were set up for one audience, so a playbook that leaves it leaves them behind.
pub(crate) fn follow_move(tx: &mut Tx, before: &Entry, after: &Entry) -> Result<()> {
    let is_playbook = |entry: &Entry| entry.path.document_type() == DocumentType::Playbook;
    if is_playbook(before) && (!is_playbook(after) || before.path.scope() != after.path.scope()) {
        diesel::delete(playbooks::table.find(Str(before.id))).execute(tx.conn)?;
    }
    Ok(())
}

/// Why `member` cannot run a playbook in `project`, if they cannot.
pub fn pause(db: &mut Db, member: UserId, project: ProjectId) -> Result<Option<String>> {
    let caller = users::caller(db, member)?;
    let why =
        if users::is_active(db, member)? { "cannot work in its project" } else { "is deactivated" };
    let reason = || format!("it runs as {}, who {why}", caller.me.name);
    Ok(caller.project(project, Permission::Write).is_err().then(reason))
}

/// The playbook's member, and for the organisation's the admins, who can name another.
fn keepers(db: &mut Db, playbook: &Entry, member: UserId) -> Result<Vec<UserId>> {
    let is_shared = playbook.path.steers_everyone();
    let users = users::list(db)?.into_iter();
    Ok(users.filter(|it| it.id == member || (it.admin && is_shared)).map(|it| it.id).collect())
}

pub fn tell_of_pause(tx: &mut Tx, id: DocumentId, member: UserId, reason: &str) -> Result<()> {
    let playbook = documents::get_any(tx, id)?;
    let prompt = format!("The playbook {} is paused: {reason}.", playbook.path);
    for user in keepers(tx, &playbook, member)? {
        notices::raise(tx, user, id, &prompt, Subject::Paused { document_id: id })?;
    }
    Ok(())
}

/// Why a playbook that runs as `member` cannot run for the deals of `project`, if it cannot.
pub fn shut_out(db: &mut Db, member: UserId, project: ProjectId) -> Result<Option<String>> {
    let caller = users::caller(db, member)?;
    let reason = || format!("it runs as {}, who cannot work in the deal's project", caller.me.name);
    Ok(caller.project(project, Permission::Write).is_err().then(reason))
}

/// Refuses a firing for a deal whose project the playbook is shut out of, and tells those who work
/// there and the playbook's keepers. The playbook goes on running elsewhere.
pub fn check_deal(tx: &mut Tx, id: DocumentId, member: UserId, deal: &Deal) -> Result<()> {
    let about = shut_out_notice(id, deal.project_id);
    let Some(reason) = shut_out(tx, member, deal.project_id)? else {
        return notices::withdraw(tx, about);
    };
    let (playbook, team) = (documents::get_any(tx, id)?, recipients(tx, deal.project_id, None)?);
    for user in [keepers(tx, &playbook, member)?, team.clone()].concat() {
        // The deal's name stays within its project.
        let name = if team.contains(&user) { deal.name.as_str() } else { "a deal" };
        let prompt = format!("The playbook {} did not run for {name}: {reason}.", playbook.path);
        notices::raise(tx, user, &about, &prompt, Subject::Skipped { document_id: id })?;
    }
    Err(Refusal::invalid(format!("The playbook cannot run for this deal: {reason}.")).into())
}

fn shut_out_notice(playbook: DocumentId, project: ProjectId) -> String {
    format!("{playbook} in {project}")
}

pub(crate) fn follow_access(tx: &mut Tx, member: UserId, project: ProjectId) -> Result<()> {
    let seated = playbooks::table
        .filter(playbooks::member_id.eq(Str(member)))
        .filter(playbooks::project_id.eq(Str(project)))
        .select(playbooks::document_id)
        .load(tx.conn)?;
    for id in all(seated) {
        let playbook = documents::get_any(tx, id)?;
        match pause(tx, member, project)?.filter(|_| playbook.deleted_at.is_none()) {
            Some(reason) => tell_of_pause(tx, id, member, &reason)?,
            None => notices::withdraw(tx, id)?,
        }
        documents::announce(tx, &playbook)?;
    }
    if shut_out(tx, member, project)?.is_none() {
        let followed = deals::playbooks(tx, project)?;
        let theirs = playbooks::table
            .filter(playbooks::member_id.eq(Str(member)))
            .filter(playbooks::document_id.eq_any(followed.iter().map(Str)))
            .select(playbooks::document_id);
        for id in all::<DocumentId>(theirs.load(tx.conn)?) {
            notices::withdraw(tx, shut_out_notice(id, project))?;
        }
    }
    Ok(())
}
