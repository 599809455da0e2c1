//! What is in force of each playbook, and whether its member can still run it.

use diesel::prelude::*;
use domain::{
    access::Permission,
    document::Entry,
    id::{DocumentId, ProjectId, UserId},
    notification::Subject,
    path::{DocumentType, Scope},
    playbook::{Rules, Seat, Stage},
};

use crate::{
    Db, Result, Tx,
    column::{Json, Str, all, some},
    documents, notices,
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
    let reason = || format!("it runs as {}, who cannot work in its project", caller.me.name);
    Ok(caller.project(project, Permission::Write).is_err().then(reason))
}

/// Tells the playbook's member, and for the organisation's the admins, who can name another.
pub fn tell_of_pause(tx: &mut Tx, id: DocumentId, member: UserId, reason: &str) -> Result<()> {
    let path = documents::get_any(tx, id)?.path;
    let prompt = format!("The playbook {path} is paused: {reason}.");
    for user in users::list(tx)? {
        if user.id == member || (user.admin && path.steers_everyone()) {
            notices::raise(tx, user.id, id, &prompt, Subject::Paused { document_id: id })?;
        }
    }
    Ok(())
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
    Ok(())
}
