use diesel::prelude::*;
use domain::{
    access::Permission,
    account::{Project, ProjectMember},
    id::{ProjectId, UserId},
};

use crate::{
    Db, Result, Tx,
    column::Str,
    tables::{memberships, projects, users},
};

pub fn add(tx: &mut Tx, name: &str, personal: bool) -> Result<ProjectId> {
    let id = ProjectId::generate();
    diesel::insert_into(projects::table)
        .values((
            projects::id.eq(Str(id)),
            projects::name.eq(name),
            projects::personal.eq(personal),
        ))
        .execute(tx.conn)?;
    Ok(id)
}

pub fn of_member(db: &mut Db, user: UserId) -> Result<Vec<Project>> {
    let rows = memberships::table
        .inner_join(projects::table)
        .filter(memberships::user_id.eq(Str(user)))
        .order(memberships::project_id)
        .select((projects::id, projects::name, projects::personal, memberships::role))
        .load(db.conn)?;
    let project = |(Str(id), name, personal, Str(role))| Project { id, name, personal, role };
    Ok(rows.into_iter().map(project).collect())
}

pub fn members(db: &mut Db, project: ProjectId) -> Result<Vec<ProjectMember>> {
    let rows = memberships::table
        .inner_join(users::table)
        .filter(memberships::project_id.eq(Str(project)))
        .order(memberships::user_id)
        .select((users::id, users::name, memberships::role))
        .load(db.conn)?;
    let member = |(Str(user_id), name, Str(role))| ProjectMember { user_id, name, role };
    Ok(rows.into_iter().map(member).collect())
}

/// The project's owners and contributors, or among them `only` one.
pub(crate) fn recipients(
    db: &mut Db,
    project: ProjectId,
    only: Option<UserId>,
) -> Result<Vec<UserId>> {
    let members = members(db, project)?.into_iter();
    let writers = members.filter(|member| Permission::from(member.role) == Permission::Write);
    Ok(writers.map(|it| it.user_id).filter(|id| only.is_none_or(|only| only == *id)).collect())
}
