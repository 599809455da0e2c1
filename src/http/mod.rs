//! The HTTP API, a file per resource. A handler extracts, calls one service, and answers.

mod accounts;
mod agent_settings;
mod agents;
mod api;
mod assets;
mod auth;
mod body;
mod calendars;
mod captures;
mod chats;
mod clock;
mod conversations;
mod deals;
mod documents;
mod external;
mod files;
mod gates;
mod health;
mod history;
mod hooks;
mod mcp_servers;
mod members;
mod models;
mod notifications;
mod observe;
pub mod openapi;
mod playbooks;
mod priorities;
mod problem;
mod projects;
mod repositories;
mod run_days;
mod runs;
mod sign_on;
mod site;
mod tasks;
mod threads;
mod throttle;
mod tokens;
mod transcript;
mod triggers;
mod webhooks;
mod yjs;

use actix_web::{
    Error, HttpRequest, HttpResponse,
    body::MessageBody,
    dev::{ServiceFactory, ServiceRequest, ServiceResponse},
    http::{StatusCode, header::ACCEPT},
    middleware::{Compress, DefaultHeaders, Next, from_fn},
    web::{self, Data},
};
use api::Api;
pub use auth::{bearer, cookie};
pub use body::bytes as read_body;
pub use clock::TestClock;
use domain::Refusal;
pub use problem::{ApiResult, Problem};
use services::App;
pub use site::Site;
pub use throttle::Throttle;
use tracing::Instrument;

const API: &str = "/api/v1";

const CONTENT_SECURITY_POLICY: &str = "default-src 'self'; style-src 'self' 'unsafe-inline'; \
    img-src 'self' data: blob:; font-src 'self' data:; object-src 'none'; \
    base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

const RESOURCES: &[fn(&mut Api)] = &[
    accounts::routes,
    members::routes,
    sign_on::routes,
    tokens::routes,
    projects::routes,
    models::routes,
    mcp_servers::routes,
    documents::routes,
    files::routes,
    history::routes,
    yjs::routes,
    agents::routes,
    agent_settings::routes,
    playbooks::routes,
    triggers::routes,
    hooks::routes,
    threads::routes,
    chats::routes,
    transcript::routes,
    runs::routes,
    run_days::routes,
    external::routes,
    conversations::routes,
    priorities::routes,
    captures::routes,
    repositories::routes,
    deals::routes,
    calendars::routes,
    gates::routes,
    notifications::routes,
    webhooks::routes,
    tasks::routes,
];

fn routes(config: &mut web::ServiceConfig) {
    RESOURCES.iter().for_each(|resource| resource(&mut Api::Served(config)));
}

pub type Routes = fn(&mut web::ServiceConfig);

/// `others` are served beside the API, behind the same guards.
pub fn application(
    app: Data<App>,
    site: Data<Site>,
    others: [Routes; 3],
) -> actix_web::App<
    impl ServiceFactory<
        ServiceRequest,
        Config = (),
        Response = ServiceResponse<impl MessageBody>,
        Error = Error,
        InitError = (),
    >,
> {
    let api = web::scope(API)
        .route("/openapi.json", web::get().to(async || web::Json(openapi::describe())))
        .configure(routes)
        .default_service(web::to(openapi::no_such_route))
        .wrap(from_fn(openapi::refuse_json_lists))
        .wrap(from_fn(auth::identify))
        .wrap(from_fn(see_through))
        .wrap(site.cors())
        .wrap(DefaultHeaders::new().add(("cache-control", "no-store")));
    let pages = web::scope("").default_service(web::to(assets::serve)).wrap(Compress::default());
    actix_web::App::new()
        .configure(|config| body::configure(config, app.limits))
        .app_data(app)
        .app_data(site)
        .configure(health::routes)
        .configure(|config| others.iter().for_each(|routes| routes(config)))
        .service(hooks::receive)
        .service(api)
        .service(pages)
        .wrap(from_fn(health::refuse_changes_while_stalled))
        .wrap(from_fn(site::check_host))
        .wrap(safety_headers())
        .wrap(from_fn(observe::observe))
}

/// While a migration is pending. A browser gets the web app, which says so.
pub fn before_migration(config: &mut web::ServiceConfig) {
    let refuse = async |request: HttpRequest| {
        let accept = request.headers().get(ACCEPT).and_then(|it| it.to_str().ok());
        if assets::has_file(&request) {
            assets::serve(request).await
        } else if accept.is_some_and(|it| it.starts_with("text/html")) {
            let mut page = assets::serve(request).await?;
            *page.status_mut() = StatusCode::SERVICE_UNAVAILABLE;
            Ok(page)
        } else {
            Err(Refusal::DatabaseUpdatePending.into())
        }
    };
    let rest = web::scope("").default_service(web::to(refuse)).wrap(safety_headers());
    config.service(health::alive).service(rest);
}

fn safety_headers() -> DefaultHeaders {
    DefaultHeaders::new()
        .add(("content-security-policy", CONTENT_SECURITY_POLICY))
        .add(("referrer-policy", "same-origin"))
        .add(("x-content-type-options", "nosniff"))
}

/// Runs each request as a task, so that a client that hangs up cannot stop an operation between
/// its commit and what must follow it, such as starting a turn or closing a removed member's sockets.
async fn see_through(
    request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> Result<ServiceResponse<impl MessageBody>, Error> {
    let task = actix::spawn(async move { next.call(request).await }.in_current_span());
    task.await.unwrap_or_else(|_| Err(Problem::from(Refusal::Unavailable).into()))
}

fn no_content((): ()) -> HttpResponse {
    HttpResponse::NoContent().finish()
}
