//! Getting the database to this program's schema, before anything is served from it.

use std::{net::SocketAddr, time::Duration};

use actix_web::{App, HttpServer};
use services::home::{Home, Lock};

use crate::{
    address::{cannot_listen, url},
    config::Config,
    console::announce,
    http, signal,
};

const LOOK_AGAIN: Duration = Duration::from_millis(500);

/// The lock and the address to serve on, or `None` if the server was stopped while it waited.
pub async fn prepare(config: &Config, home: &Home) -> anyhow::Result<Option<(Lock, SocketAddr)>> {
    if !config.operating.auto_migrate && !home.plan()?.pending.is_empty() {
        return wait_for_migration(config, home).await;
    }
    let lock = home.lock()?;
    if let (versions, Some(backup)) = home.migrate(&lock)? {
        tracing::info!(?versions, backup = %backup.display(), "migrated");
    }
    Ok(Some((lock, config.listen)))
}

/// Serves nothing stored meanwhile. It does not hold the lock, which the migration needs.
async fn wait_for_migration(
    config: &Config,
    home: &Home,
) -> anyhow::Result<Option<(Lock, SocketAddr)>> {
    let waiting = HttpServer::new(|| App::new().configure(http::before_migration))
        .workers(1)
        .disable_signals()
        .bind(config.listen)
        .map_err(|cause| cannot_listen(config.listen, cause))?;
    let (address, stop) = (waiting.addrs()[0], signal::stop()?);
    announce!("Crewroom is at {}", url(config, address));
    tracing::warn!("waiting for `crewroom migrate apply`");

    let waiting = waiting.run();
    let handle = waiting.handle();
    let waiting = actix::spawn(waiting);
    let migrated = async {
        loop {
            tokio::time::sleep(LOOK_AGAIN).await;
            if home.plan()?.pending.is_empty()
                && let Ok(lock) = home.lock()
            {
                return Ok(Some((lock, address)));
            }
        }
    };
    let outcome = tokio::select! {
        migrated = migrated => migrated,
        () = stop => Ok(None),
    };
    handle.stop(false).await;
    waiting.await??;
    outcome
}
