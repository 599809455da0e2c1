//! Reading a thread beyond what its snapshot holds.

use domain::{
    Result,
    access::{Caller, Permission},
    id::{MessageId, ThreadId},
    page::Paging,
    thread::Message,
};
use schema::messages;
use serde::Serialize;
use utoipa::ToSchema;

use crate::{App, threads};

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct EarlierMessages {
    /// Oldest first.
    pub items: Vec<Message>,
    pub has_earlier: bool,
}

pub async fn message(
    app: &App,
    caller: &Caller,
    thread: ThreadId,
    id: MessageId,
) -> Result<Message> {
    threads::open(app, caller, thread, Permission::Read).await?;
    app.store.read(move |db| messages::get(db, thread, id)).await
}

pub async fn earlier(
    app: &App,
    caller: &Caller,
    thread: ThreadId,
    than: MessageId,
    page_size: Option<usize>,
) -> Result<EarlierMessages> {
    threads::open(app, caller, thread, Permission::Read).await?;
    let count = Paging { cursor: None, page_size }.window::<MessageId>()?.size;
    let (items, has_earlier) =
        app.store.read(move |db| messages::before(db, thread, than, count)).await?;
    Ok(EarlierMessages { items, has_earlier })
}
