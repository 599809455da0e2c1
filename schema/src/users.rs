use std::collections::{BTreeMap, HashSet};

use diesel::{dsl::exists, prelude::*};
use domain::{
    Refusal,
    access::{Caller, Editable},
    account::{Me, Member, Role},
    event::{Event, Topic},
    id::{ProjectId, UserId},
    path::fold,
};

use crate::{
    Db, Result, Tx,
    column::{Str, some},
    identities,
    tables::{documents, editors, memberships, users},
};

pub fn get(db: &mut Db, id: UserId) -> Result<Me> {
    let (name, admin, Str(personal_project_id)) = users::table
        .find(Str(id))
        .select((users::name, users::admin, users::personal_project_id))
        .first(db.conn)
        .optional()?
        .ok_or(Refusal::NotFound("member"))?;
    Ok(Me { id, name, admin, personal_project_id })
}

/// The member with their current roles. A deactivated one has none, which stops whatever still
/// runs as them.
pub fn caller(db: &mut Db, id: UserId) -> Result<Caller> {
    if !is_active(db, id)? {
        return Ok(Caller::new(Me { admin: false, ..get(db, id)? }, BTreeMap::new()));
    }
    let roles: Vec<(Str<ProjectId>, Str<Role>)> = memberships::table
        .filter(memberships::user_id.eq(Str(id)))
        .select((memberships::project_id, memberships::role))
        .load(db.conn)?;
    let caller =
        Caller::new(get(db, id)?, roles.into_iter().map(|(id, role)| (id.0, role.0)).collect());
    // An admin, who publishes the most, may edit them all anyway.
    Ok(if caller.me.admin { caller } else { caller.editor_of(editable_by(db, id)?) })
}

/// The member of this name, in any letter case, and their password's hash.
pub fn named(db: &mut Db, name: &str) -> Result<Option<(UserId, Option<String>)>> {
    let found = users::table
        .filter(users::folded_name.eq(fold(name.trim())))
        .select((users::id, users::password_hash))
        .first(db.conn)
        .optional()?;
    Ok(found.map(|(Str(id), hash)| (id, hash)))
}

pub fn list(db: &mut Db) -> Result<Vec<Member>> {
    let linked: HashSet<_> = identities::linked(db)?.into_iter().map(|(id, _)| id).collect();
    let columns = (users::id, users::name, users::admin, users::deactivated_at.is_null());
    let rows = users::table.order(users::id).select(columns).load(db.conn)?;
    let member = |(Str(id), name, admin, active)| Member {
        id,
        name,
        admin,
        active,
        linked: linked.contains(&id),
    };
    Ok(rows.into_iter().map(member).collect())
}

pub fn member(db: &mut Db, id: UserId) -> Result<Member> {
    Ok(list(db)?.into_iter().find(|it| it.id == id).ok_or(Refusal::NotFound("member"))?)
}

pub fn is_active(db: &mut Db, id: UserId) -> Result<bool> {
    let active = users::table.find(Str(id)).filter(users::deactivated_at.is_null());
    Ok(diesel::select(exists(active)).get_result(db.conn)?)
}

pub fn set_admin(tx: &mut Tx, id: UserId, admin: bool) -> Result<()> {
    tx.access_changed(id);
    diesel::update(users::table.find(Str(id))).set(users::admin.eq(admin)).execute(tx.conn)?;
    tx.emit(Topic::Members, Event::MembersChanged {})
}

pub fn has_password(db: &mut Db, id: UserId) -> Result<bool> {
    Ok(users::table.find(Str(id)).select(users::password_hash.is_not_null()).first(db.conn)?)
}

pub fn any_admin(db: &mut Db) -> Result<bool> {
    let admins = users::table.filter(users::admin).filter(users::deactivated_at.is_null());
    Ok(diesel::select(exists(admins)).get_result(db.conn)?)
}

pub fn set_password(tx: &mut Tx, id: UserId, hash: &str) -> Result<()> {
    diesel::update(users::table.find(Str(id)))
        .set(users::password_hash.eq(hash))
        .execute(tx.conn)?;
    Ok(())
}

pub(crate) fn editable_by(db: &mut Db, user: UserId) -> Result<Vec<Editable>> {
    let rows = editors::table
        .inner_join(documents::table)
        .filter(editors::user_id.eq(Str(user)))
        .select((documents::id, documents::agent_id))
        .load(db.conn)?;
    Ok(rows
        .into_iter()
        .map(|(Str(document), agent)| Editable { document, agent: some(agent) })
        .collect())
}
