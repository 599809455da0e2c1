//! `/sync/{room}`: the y-websocket protocol, one document a socket.

use actix_web::{
    HttpRequest, HttpResponse, get,
    web::{Data, Path, Query},
};
use actors::document::Voice;
use markdoc::wire::Dialect;
use services::App;

use super::{
    Params,
    room::{self, Visit},
    socket,
};
use crate::http::{ApiResult, Site};

#[get("/sync/{room:.+}")]
pub async fn connect(
    app: Data<App>,
    site: Data<Site>,
    name: Path<String>,
    params: Query<Params>,
    request: HttpRequest,
) -> ApiResult<HttpResponse> {
    let watch = params.sign_in(&app, &site, &request).await?;
    // Joining a new path creates a document, which a mere link to this URL must not do.
    socket::handshake(&request)?;
    let visit = Visit::admit(&app, watch, &name, params.schema).await?;
    let voice = Voice { dialect: Dialect::YWebsocket, room: String::new() };
    // A document starts on its first socket's thread, so its keystrokes then never change threads.
    let settings = room::settings(&app.limits, visit.document_key());
    let open = app.metrics.socket("sync");
    socket::upgrade(&request, settings, move |frames, outbox| async move {
        let _open = open;
        visit.attend(voice, frames, outbox).await
    })
}
