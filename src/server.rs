//! Starting and stopping.

use std::{
    fs::File,
    io::IsTerminal,
    net::{Ipv4Addr, SocketAddr},
    path::Path,
};

use actix_web::web::Data;
use anyhow::Context;
use services::accounts::links;
use tracing_subscriber::{filter::Targets, prelude::*};

use crate::{
    config::Config,
    http::{self, Site, Throttle},
    listener,
};

pub async fn serve(config: Config) -> anyhow::Result<()> {
    log_to_stderr(config.log);
    rlimit::increase_nofile_limit(u64::MAX)?;
    let app = config.open()?;
    let _only_server = lock(&config.data.folder()?)?;

    let site = Site::new(config.public_url.clone()).allowing(config.allow_origin.clone());
    let (served, site) = (Data::new(app.clone()), Data::new(site));
    let throttle = Data::new(Throttle::new(config.rate_limit));
    let clock = config.test_clock.routes(&app);
    let application =
        move || http::application(served.clone(), site.clone(), clock).app_data(throttle.clone());
    let listener = listener::bind(config.listen).with_context(|| {
        format!("cannot listen on {}; choose another with --listen", config.listen)
    })?;
    let bound = listener.local_addr()?;

    let url = match &config.public_url {
        Some(url) => url.origin().ascii_serialization(),
        None => format!("http://{}", reachable(bound)),
    };
    links::set_public_url(&app, url.clone()).await?;
    let setup = links::for_setup(&app).await?;
    let stop = stop_signal()?;
    app.resume();
    println!("Crewroom is at {url}");
    if let Some(link) = setup {
        println!("Create the first admin: {}", link.url);
    }
    tracing::info!(address = %bound, data = %config.data.folder()?.display(), "listening");

    let server = listener::run(listener, application)?;
    let handle = server.handle();
    actix::spawn(async move {
        stop.await;
        handle.pause().await;
        app.drain().await;
        handle.stop(true).await;
    });
    Ok(server.await?)
}

fn log_to_stderr(level: tracing::Level) {
    let chatter = level.min(tracing::Level::WARN);
    // rmcp's reports of failed requests quote URLs, which may hold keys.
    let private = tracing::level_filters::LevelFilter::OFF;
    let format = tracing_subscriber::fmt::layer().with_ansi(std::io::stderr().is_terminal());
    tracing_subscriber::registry()
        .with(format.with_writer(std::io::stderr))
        .with(
            Targets::new()
                .with_default(level)
                .with_target("actix", chatter)
                .with_target("rmcp", private),
        )
        .init();
}

/// Two servers would each hold their own copy of a document, and neither would see the other's edits.
fn lock(data: &Path) -> anyhow::Result<File> {
    let file = File::create(data.join("server.lock"))?;
    file.try_lock().ok().with_context(|| format!("another server is using {}", data.display()))?;
    Ok(file)
}

fn reachable(mut address: SocketAddr) -> SocketAddr {
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    address
}

#[cfg(unix)]
pub fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) =
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
pub fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
