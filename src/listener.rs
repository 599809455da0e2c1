//! The HTTP server. It is put together here, in place of `HttpServer`, so that a socket can take
//! its [`Connection`] back from HTTP.

use std::{
    future::ready,
    io,
    net::{SocketAddr, TcpListener},
    time::Duration,
};

use actix_http::HttpService;
use actix_service::{ServiceFactoryExt, map_config};
use actix_web::{
    App, Error,
    body::MessageBody,
    dev::{AppConfig, Server, ServiceFactory, ServiceRequest, ServiceResponse, fn_service},
    rt::net::{TcpSocket, TcpStream},
};

use crate::ws::{Connection, Threads};

const BACKLOG: u32 = 4096;
/// How long a client may go on sending a request that has already been refused.
const LINGER: Duration = Duration::from_secs(1);
/// Longer than a proxy's usual minute, so that it does not send a request on a closing connection.
const KEEP_ALIVE: Duration = Duration::from_secs(75);

pub fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Windows this would let two servers share the port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(BACKLOG)?.into_std()
}

pub fn run<T, B>(
    listener: TcpListener,
    application: impl Fn() -> App<T> + Clone + Send + 'static,
) -> io::Result<Server>
where
    T: ServiceFactory<
            ServiceRequest,
            Config = (),
            Response = ServiceResponse<B>,
            Error = Error,
            InitError = (),
        > + 'static,
    B: MessageBody + 'static,
{
    let server = Server::build().disable_signals().shutdown_timeout(1);
    let (threads, stopping) = (Threads::start(), server.graceful_shutdown_signal());
    let worker = move || {
        let (threads, stopping) = (threads.clone(), stopping.clone());
        let http = HttpService::build()
            .client_disconnect_timeout(LINGER)
            .keep_alive(KEEP_ALIVE)
            .graceful_shutdown_signal(move || {
                let stopping = stopping.clone();
                async move { stopping.notified().await }
            })
            .on_connect_ext(|connection: &Connection, data| drop(data.insert(connection.clone())))
            .h1(map_config(application(), |()| AppConfig::default()));
        let lend = fn_service(move |stream: TcpStream| {
            let peer = stream.peer_addr().ok();
            ready(Ok((Connection::new(stream, threads.clone()), peer)))
        });
        lend.and_then(http)
    };
    Ok(server.listen("crewroom", listener, worker)?.run())
}
