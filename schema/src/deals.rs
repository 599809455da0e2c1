//! Deals, as they are stored.

use diesel::{dsl, prelude::*};
use domain::{
    Refusal,
    deal::{Deal, DealField},
    event::{Event, Topic},
    id::{DealId, DocumentId, ProjectId},
    page::{Page, Window},
    path::fold,
};

use crate::{
    Backend, Db, Result, Tx,
    column::{At, Json, Str, all, some},
    tables::deals,
};

#[derive(Queryable, Selectable, Insertable, AsChangeset)]
#[diesel(table_name = deals, treat_none_as_null = true)]
struct Row {
    id: Str<DealId>,
    project_id: Str<ProjectId>,
    name: String,
    playbook_id: Option<Str<DocumentId>>,
    stage: Option<String>,
    contacts: Json<Vec<String>>,
    fields: Json<Vec<DealField>>,
    created_at: At,
    updated_at: At,
}

impl From<Deal> for Row {
    fn from(deal: Deal) -> Self {
        Self {
            id: Str(deal.id),
            project_id: Str(deal.project_id),
            name: deal.name,
            playbook_id: deal.playbook_id.map(Str),
            stage: deal.stage,
            contacts: Json(deal.contacts),
            fields: Json(deal.fields),
            created_at: At(deal.created_at),
            updated_at: At(deal.updated_at),
        }
    }
}

impl From<Row> for Deal {
    fn from(row: Row) -> Self {
        Self {
            id: row.id.0,
            project_id: row.project_id.0,
            name: row.name,
            playbook_id: some(row.playbook_id),
            stage: row.stage,
            contacts: row.contacts.0,
            fields: row.fields.0,
            created_at: row.created_at.0,
            updated_at: row.updated_at.0,
        }
    }
}

type Query = deals::BoxedQuery<'static, Backend>;

pub(crate) fn in_project(project: ProjectId) -> Query {
    deals::table.filter(deals::project_id.eq(Str(project))).into_boxed()
}

fn load(db: &mut Db, query: Query) -> Result<Vec<Deal>> {
    let rows = query.order(deals::id).select(Row::as_select()).load(db.conn)?;
    Ok(rows.into_iter().map(Deal::from).collect())
}

pub fn get(db: &mut Db, id: DealId) -> Result<Deal> {
    let row = deals::table.find(Str(id)).select(Row::as_select()).first(db.conn).optional()?;
    Ok(row.ok_or(Refusal::NotFound("deal"))?.into())
}

pub fn exists(db: &mut Db, id: DealId) -> Result<bool> {
    Ok(diesel::select(dsl::exists(deals::table.find(Str(id)))).get_result(db.conn)?)
}

/// Oldest first.
pub fn list(db: &mut Db, project: ProjectId, window: &Window<DealId>) -> Result<Page<Deal>> {
    let after = window.after.map(|id| id.to_string()).unwrap_or_default();
    let query = in_project(project).filter(deals::id.gt(after)).limit(window.limit());
    Ok(window.page(load(db, query)?, |deal| deal.id))
}

pub fn of_project(db: &mut Db, project: ProjectId) -> Result<Vec<Deal>> {
    load(db, in_project(project))
}

pub fn following(db: &mut Db, playbook: DocumentId) -> Result<Vec<Deal>> {
    load(db, deals::table.filter(deals::playbook_id.eq(Str(playbook))).into_boxed())
}

pub fn in_stage(db: &mut Db, playbook: DocumentId, stage: &str) -> Result<Vec<Deal>> {
    let mut deals = following(db, playbook)?;
    deals.retain(|deal| deal.stage.as_deref().map(fold) == Some(fold(stage)));
    Ok(deals)
}

/// The playbooks that the project's deals follow.
pub fn playbooks(db: &mut Db, project: ProjectId) -> Result<Vec<DocumentId>> {
    let followed = in_project(project).filter(deals::playbook_id.is_not_null());
    Ok(all(followed.select(deals::playbook_id.assume_not_null()).distinct().load(db.conn)?))
}

pub(crate) fn save(tx: &mut Tx, deal: Deal) -> Result<Deal> {
    let deal = Deal { updated_at: tx.now, ..deal };
    let row = Row::from(deal.clone());
    diesel::insert_into(deals::table)
        .values(&row)
        .on_conflict(deals::id)
        .do_update()
        .set(&row)
        .execute(tx.conn)?;
    announce(tx, deal.clone(), false).map(|()| deal)
}

pub(crate) fn announce(tx: &mut Tx, deal: Deal, removed: bool) -> Result<()> {
    tx.emit(Topic::Deals(deal.project_id), Event::DealChanged { deal, removed })
}
