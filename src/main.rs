//! The edge of Crewroom: the command line, HTTP and WebSockets. It turns requests into calls of
//! `services`, and their results into answers.

#![warn(clippy::print_stdout, reason = "`println!` panics when its reader has gone")]

mod address;
mod cli;
mod config;
mod console;
mod http;
mod listener;
mod logging;
mod mcp;
#[cfg(feature = "cluster")]
mod rejoin;
mod server;
mod signal;
mod upgrade;
mod ws;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[actix_web::main]
async fn main() -> std::process::ExitCode {
    let run = async {
        let (cli, file) = config::file::parse::<cli::Cli>()?;
        cli.run(file).await
    };
    cli::exit::conclude(run.await)
}
