//! Starting and stopping.

use actix_web::web::Data;
use anyhow::Context;
use services::{App, accounts::links, home::epoch};

use crate::{
    address::{cannot_listen, url},
    config::Config,
    console::announce,
    http::{self, Site},
    listener, logging, mcp, signal, upgrade, ws,
};

pub async fn serve(config: Config) -> anyhow::Result<()> {
    logging::to_stderr(config.log, config.log_format);
    rlimit::increase_nofile_limit(u64::MAX)?;
    let options = config.options()?;
    let home = options.home();
    let Some((_lock, address)) = upgrade::prepare(&config, &home).await? else { return Ok(()) };
    let app = App::open(options)?;

    let site = Site::new(config.public_url.clone()).allowing(config.allow_origin.clone());
    let (served, site) = (Data::new(app.clone()), Data::new(site));
    let throttle = config.throttle().map(Data::new);
    let others: [http::Routes; 3] = [config.test_clock.routes(&app), ws::routes, mcp::routes];
    let application = move || {
        let application = http::application(served.clone(), site.clone(), others);
        throttle.iter().cloned().fold(application, actix_web::App::app_data)
    };
    let listener = listener::bind(address).map_err(|cause| cannot_listen(address, cause))?;
    let bound = listener.local_addr()?;

    let url = url(&config, bound);
    epoch::begin_if_restored(&app).await?;
    links::set_public_url(&app, url.clone()).await?;
    let setup = links::for_setup(&app).await?;
    let stop = signal::stop()?;
    app.resume();
    actix::spawn(config.operating.nightly().run(app.clone(), home));
    announce!("Crewroom is at {url}");
    if let Some(link) = setup {
        announce!("Create the first admin: {}", link.url);
    }
    tracing::info!(address = %bound, data = %config.data.folder()?.display(), "listening");

    let server = listener::run(listener, application)?;
    let handle = server.handle();
    let stopped = actix::spawn(async move {
        #[cfg(feature = "cluster")]
        let stop = crate::rejoin::if_ousted_before(stop, &app);
        stop.await;
        handle.pause().await;
        let drained = app.drain().await;
        handle.stop(true).await;
        app.close().await;
        drained
    });
    server.await?;
    stopped.await?.context("edits that had not been confirmed were not saved")
}
