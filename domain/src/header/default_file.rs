//! `default_file`: the file that opens with an agent, relative to its folder.

const WHEN_ABSENT: &str = "overview";
const NOTHING: &str = "none";

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DefaultFileProblem {
    #[error("The default file needs a path, or `none`.")]
    Empty,
    #[error("The default file must be inside the agent's folder: no leading `/`, and no `..`.")]
    Outside,
    #[error("The default file cannot be under `memory/`.")]
    Memory,
    #[error("The default file's path cannot contain a comma, a backslash or a control character.")]
    Character,
}

/// The value to write in the header: a tidied path, or `none`. The file need not exist.
pub fn validate_default_file(raw: &str) -> Result<String, DefaultFileProblem> {
    let raw = raw.trim();
    if raw.contains(|c: char| matches!(c, ',' | '\\') || c.is_control()) {
        return Err(DefaultFileProblem::Character);
    }
    let parts: Vec<_> = raw.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    if raw.starts_with('/') || parts.contains(&"..") {
        return Err(DefaultFileProblem::Outside);
    }
    match parts[..] {
        [] => Err(DefaultFileProblem::Empty),
        [first, ..] if first.eq_ignore_ascii_case("memory") => Err(DefaultFileProblem::Memory),
        [only] if only.eq_ignore_ascii_case(NOTHING) => Ok(NOTHING.to_owned()),
        _ => Ok(parts.join("/")),
    }
}

/// An invalid path counts as absent: it is not worth stopping an agent for.
pub(super) fn resolve(written: Option<String>) -> Option<String> {
    let valid = written.and_then(|raw| validate_default_file(&raw).ok());
    Some(valid.unwrap_or_else(|| WHEN_ABSENT.to_owned())).filter(|path| path != NOTHING)
}
