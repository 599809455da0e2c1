//! Members' webhooks, and the outbox of their calls. A call is queued in its gate's transaction.

use diesel::{dsl::min, prelude::*};
use domain::{
    Refusal, Timestamp,
    event::{Event, Topic},
    id::{DeliveryId, UserId, WebhookId},
    notification::Notification,
    webhook::{ATTEMPTS, Webhook, WebhookCall, backoff},
};

use crate::{
    Chore, Db, Result, Tx,
    column::{At, Json, Str, all},
    tables::{deliveries, webhooks},
};

/// A webhook, with what it takes to call it.
pub struct Saved {
    pub webhook: Webhook,
    pub user: UserId,
    pub sealed_url: Vec<u8>,
    pub sealed_secret: Vec<u8>,
}

#[derive(Queryable, Selectable, Insertable)]
#[diesel(table_name = webhooks)]
struct Row {
    id: Str<WebhookId>,
    user_id: Str<UserId>,
    origin: String,
    sealed_url: Vec<u8>,
    sealed_secret: Vec<u8>,
    last_call: Option<Json<WebhookCall>>,
    created_at: At,
}

impl From<Row> for Saved {
    fn from(row: Row) -> Self {
        let Row { id: Str(id), origin, sealed_url, sealed_secret, .. } = row;
        let (created_at, last_call) = (row.created_at.0, row.last_call.map(|it| it.0));
        let webhook = Webhook { id, origin, created_at, last_call };
        Self { webhook, user: row.user_id.0, sealed_url, sealed_secret }
    }
}

pub fn add(tx: &mut Tx, Saved { webhook, user, sealed_url, sealed_secret }: Saved) -> Result<()> {
    let row = Row {
        id: Str(webhook.id),
        user_id: Str(user),
        origin: webhook.origin,
        sealed_url,
        sealed_secret,
        last_call: None,
        created_at: At(webhook.created_at),
    };
    diesel::insert_into(webhooks::table).values(row).execute(tx.conn)?;
    Ok(())
}

pub fn get(db: &mut Db, id: WebhookId) -> Result<Saved> {
    let row = webhooks::table.find(Str(id)).select(Row::as_select()).first(db.conn).optional()?;
    Ok(row.ok_or(Refusal::NotFound("webhook"))?.into())
}

pub fn of_member(db: &mut Db, user: UserId) -> Result<Vec<Webhook>> {
    let own = webhooks::table.filter(webhooks::user_id.eq(Str(user))).select(Row::as_select());
    Ok(own
        .order(webhooks::id)
        .load(db.conn)?
        .into_iter()
        .map(|row| Saved::from(row).webhook)
        .collect())
}

/// Its queued calls go with it.
pub fn delete(tx: &mut Tx, id: WebhookId) -> Result<()> {
    diesel::delete(webhooks::table.find(Str(id))).execute(tx.conn)?;
    Ok(())
}

pub fn record_call(tx: &mut Tx, id: WebhookId, problem: Option<String>) -> Result<Webhook> {
    diesel::update(webhooks::table.find(Str(id)))
        .set(webhooks::last_call.eq(Json(WebhookCall { at: tx.now, problem })))
        .execute(tx.conn)?;
    let Saved { webhook, user, .. } = get(tx, id)?;
    tx.emit(Topic::Inbox(user), Event::WebhookChanged(webhook.clone()))?;
    Ok(webhook)
}

pub struct Delivery {
    pub id: DeliveryId,
    pub webhook: WebhookId,
    pub notification: Notification,
}

pub(crate) fn enqueue(tx: &mut Tx, members: &[UserId], notification: &Notification) -> Result<()> {
    let theirs = webhooks::table.filter(webhooks::user_id.eq_any(members.iter().map(Str)));
    for webhook in all::<WebhookId>(theirs.select(webhooks::id).load(tx.conn)?) {
        diesel::insert_into(deliveries::table)
            .values((
                deliveries::id.eq(Str(DeliveryId::generate())),
                deliveries::webhook_id.eq(Str(webhook)),
                deliveries::notification.eq(Json(notification)),
                deliveries::attempts.eq(0),
                deliveries::due_at.eq(At(tx.now)),
            ))
            .execute(tx.conn)?;
        tx.set_alarm(Chore::Deliveries, tx.now);
    }
    Ok(())
}

/// Takes the most overdue call. Its next attempt is scheduled now, in case this one never reports.
pub fn attempt(tx: &mut Tx) -> Result<Option<Delivery>> {
    use deliveries::{attempts, due_at, notification, table, webhook_id};
    let due = table.filter(due_at.le(At(tx.now))).order((due_at, deliveries::id));
    let first = due.select((deliveries::id, webhook_id, notification, attempts)).first(tx.conn);
    let Some((Str(id), Str(webhook), Json(about), made)) = first.optional()? else {
        return Ok(None);
    };
    let made: i32 = made;
    if made + 1 < ATTEMPTS {
        diesel::update(table.find(Str(id)))
            .set((attempts.eq(made + 1), due_at.eq(At(tx.now + backoff(made + 1)))))
            .execute(tx.conn)?;
    } else {
        dequeue(tx, id)?;
    }
    Ok(Some(Delivery { id, webhook, notification: about }))
}

pub fn dequeue(tx: &mut Tx, id: DeliveryId) -> Result<()> {
    diesel::delete(deliveries::table.find(Str(id))).execute(tx.conn)?;
    Ok(())
}

pub fn next_due(db: &mut Db) -> Result<Option<Timestamp>> {
    let first: Option<At> = deliveries::table.select(min(deliveries::due_at)).first(db.conn)?;
    Ok(first.map(|at| at.0))
}
