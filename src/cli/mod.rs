//! The command line. Client commands reach a server through [`client`], and end through [`exit`].

mod agent;
mod backup;
mod batch;
mod client;
mod doc;
mod documents;
pub mod exit;
mod files;
mod follow;
mod gate;
mod input;
mod live;
mod lookup;
mod migrate;
mod output;
mod place;
mod remote;
mod run;
mod sync;
mod user;

use clap::{CommandFactory, Parser, Subcommand};

use crate::{
    config::{Config, file::File},
    http, server,
};

#[derive(Parser)]
#[command(version, about, args_conflicts_with_subcommands = true, after_help = exit::HELP)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    serve: Config,
}

#[derive(Subcommand)]
enum Command {
    /// Run the server, which is also what happens with no command
    Serve(Box<Config>),
    /// Manage members directly in the data folder, whether or not the server is running
    #[command(subcommand)]
    User(user::Command),
    /// Manage, run and talk with the agents of a running server
    Agent(agent::Command),
    /// Read, write and sync its documents
    Doc(doc::Command),
    /// Start, follow and end its runs
    Run(run::Command),
    /// Put a decision to a person, or make one
    Gate(gate::Command),
    /// Print a script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
    /// Copy all data into one file, whether or not the server is running
    Backup(backup::Backup),
    /// Replace the data of a stopped server with a backup
    Restore(backup::Restore),
    /// Look at or update the database's schema, and print the result as JSON
    #[command(subcommand)]
    Migrate(migrate::Command),
    /// Print the OpenAPI description of the HTTP API
    Openapi,
}

impl Cli {
    pub async fn run(self, file: File) -> anyhow::Result<()> {
        match self.command {
            None => server::serve(self.serve.with(file)).await,
            Some(Command::Serve(config)) => server::serve(config.with(file)).await,
            Some(Command::User(command)) => command.run().await,
            Some(Command::Agent(command)) => command.run().await,
            Some(Command::Doc(command)) => command.run().await,
            Some(Command::Run(command)) => command.run().await,
            Some(Command::Gate(command)) => command.run().await,
            Some(Command::Completions { shell }) => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "crewroom", &mut script);
                output::text(str::from_utf8(&script)?)
            }
            Some(Command::Backup(command)) => command.run(),
            Some(Command::Restore(command)) => command.run().await,
            Some(Command::Migrate(command)) => command.run(),
            Some(Command::Openapi) => output::line(&format!("{:#}", http::openapi::describe())),
        }
    }
}
