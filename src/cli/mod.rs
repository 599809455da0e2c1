mod agent;
mod client;
mod gate;
mod user;

use clap::{Parser, Subcommand};

use crate::{
    config::{Config, file::File},
    http, server,
};

#[derive(Parser)]
#[command(version, about, args_conflicts_with_subcommands = true)]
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
    /// Manage agents through a running server, and print its answers as JSON
    Agent(agent::Command),
    /// Put a decision to a person, through a running server
    #[command(subcommand)]
    Gate(gate::Command),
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
            Some(Command::Gate(command)) => std::process::exit(command.run().await),
            Some(Command::Openapi) => {
                println!("{:#}", http::openapi::describe());
                Ok(())
            }
        }
    }
}
