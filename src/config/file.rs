//! The configuration file. Its keys are the flags of `serve`, so no setting is declared twice: a
//! key whose flag and variable are both absent joins the command line, where clap checks it.

use std::{
    collections::BTreeMap,
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, bail};
use clap::{Arg, Args, Command, Parser, ValueHint, error::ContextKind, parser::ValueSource};
use outbound::mcp::Program;
use serde::Deserialize;
use toml::{Table, Value};

use super::Config;
use crate::console::note;

/// A setting that cannot be a flag, such as a table, is a field here.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct File {
    /// The MCP servers that are started as child processes, by name.
    pub mcp: BTreeMap<String, Program>,
    #[serde(flatten)]
    flags: Table,
}

/// Parses the command line, with what the file that it names adds to it.
pub fn parse<P: Parser>() -> anyhow::Result<(P, File)> {
    let mut words: Vec<OsString> = std::env::args_os().collect();
    // A flag may need another that only the file has, so this first reading forgives.
    let mut root = P::command().ignore_errors(true);
    let given = root.try_get_matches_from_mut(&words).unwrap_or_default();
    let (mut command, mut given) = (&root, &given);
    while let Some((name, inner)) = given.subcommand() {
        (command, given) = (command.find_subcommand(name).unwrap_or(command), inner);
    }
    let Ok(Some(path)) = given.try_get_one::<PathBuf>("config") else {
        return Ok((P::parse(), File::default()));
    };

    let blame = || format!("in the configuration file {}", path.display());
    let file: File =
        toml::from_str(&fs::read_to_string(path).with_context(blame)?).with_context(blame)?;
    let serve = Config::augment_args(Command::new("serve"));
    let mut added = Vec::new();
    for (key, value) in &file.flags {
        if flag(&serve, key).is_none() {
            bail!("{}: `{key}` is not a setting; `crewroom serve --help` lists them", blame());
        }
        // A command such as `user add` has only some of the server's flags.
        let Some(arg) = flag(command, key) else { continue };
        if given.value_source(arg.get_id().as_str()) <= Some(ValueSource::DefaultValue) {
            added.extend(spell(arg, value, path).with_context(blame)?);
        }
    }

    let end = words.iter().position(|word| word == "--").unwrap_or(words.len());
    words.splice(end..end, added.iter().map(OsString::from));
    let parsed = P::try_parse_from(words).unwrap_or_else(|error| {
        let culprit = error.get(ContextKind::InvalidArg).map(ToString::to_string);
        let culprit = culprit.as_deref().and_then(|it| it.split(' ').next());
        if added.iter().any(|word| word.split('=').next() == culprit) {
            note!("There is a mistake {}.", blame());
        }
        error.exit()
    });
    Ok((parsed, file))
}

fn flag<'a>(command: &'a Command, key: &str) -> Option<&'a Arg> {
    let name = key.to_lowercase().replace('_', "-");
    command.get_arguments().find(|arg| arg.get_long() == Some(&name) && name != "config")
}

/// A value as the command line would give it. A relative path starts from the file's folder.
fn spell(arg: &Arg, value: &Value, file: &Path) -> anyhow::Result<Vec<String>> {
    let name = arg.get_long().unwrap_or_default();
    let text = match value {
        Value::Boolean(on) if !arg.get_action().takes_values() => {
            return Ok(on.then(|| format!("--{name}")).into_iter().collect());
        }
        Value::Array(items) => {
            let each = items.iter().map(|item| spell(arg, item, file));
            return Ok(each.collect::<anyhow::Result<Vec<_>>>()?.concat());
        }
        Value::String(path) if arg.get_value_hint() == ValueHint::AnyPath => {
            file.parent().unwrap_or(file).join(path).display().to_string()
        }
        Value::String(text) => text.clone(),
        Value::Boolean(on) => on.to_string(),
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => number.to_string(),
        Value::Datetime(time) => time.to_string(),
        Value::Table(_) => bail!("`{name}` takes a value, not a table"),
    };
    Ok(vec![format!("--{name}={text}")])
}
