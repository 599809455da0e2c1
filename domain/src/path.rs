//! Where a document lives: a scope, which decides its audience, and a name inside it.

use std::{fmt, str::FromStr};

use unicode_normalization::UnicodeNormalization;

use crate::{
    Refusal, Result,
    id::{DealId, ProjectId, UserId},
    named_enum,
};

const LONGEST: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Scope {
    Organisation,
    Project(ProjectId),
    /// It has the audience of its project.
    Deal(DealId),
    User(UserId),
}

impl Scope {
    /// Splits the scope off a path as `reader` spells it, in which `user` means their own.
    pub fn split(path: &str, reader: UserId) -> Result<(Self, &str)> {
        fn first(path: &str) -> (&str, &str) {
            path.split_once('/').unwrap_or((path, ""))
        }
        let scope = match first(path) {
            ("user", rest) => Some((Self::User(reader), rest)),
            ("organisation", rest) => Some((Self::Organisation, rest)),
            ("project", rest) => {
                let (id, rest) = first(rest);
                id.parse().ok().map(|id| (Self::Project(id), rest))
            }
            ("deal", rest) => {
                let (id, rest) = first(rest);
                id.parse().ok().map(|id| (Self::Deal(id), rest))
            }
            _ => None,
        };
        scope.ok_or_else(|| {
            Refusal::InvalidPath(
                "A path starts with user/, organisation/, project/{id}/ or deal/{id}/.".into(),
            )
        })
    }

    /// The project whose members read it.
    pub fn project(&self) -> Option<ProjectId> {
        match self {
            Self::Project(id) => Some(*id),
            Self::Deal(id) => Some(id.project()),
            Self::Organisation | Self::User(_) => None,
        }
    }

    /// The scope as its readers spell it. `Display` is the stored form, which names the member.
    pub fn spelling(&self) -> String {
        match self {
            Self::User(_) => "user".into(),
            shared => shared.to_string(),
        }
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Organisation => f.write_str("organisation"),
            Self::Project(id) => write!(f, "project/{id}"),
            Self::Deal(id) => write!(f, "deal/{id}"),
            Self::User(id) => write!(f, "user/{id}"),
        }
    }
}

impl FromStr for Scope {
    type Err = Refusal;

    fn from_str(stored: &str) -> Result<Self> {
        match stored.split_once('/') {
            Some(("user", id)) => id.parse().map(Self::User).map_err(Refusal::invalid),
            Some(("deal", id)) => id.parse().map(Self::Deal),
            Some((_, id)) => id.parse().map(Self::Project).map_err(Refusal::invalid),
            None => Ok(Self::Organisation),
        }
    }
}

named_enum! {
    pub enum DocumentType { Document, Agent, Playbook }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DocPath {
    scope: Scope,
    name: String,
}

impl DocPath {
    pub fn parse(path: &str, reader: UserId) -> Result<Self> {
        let (scope, name) = Scope::split(path, reader)?;
        Self::new(scope, name)
    }

    pub fn new(scope: Scope, name: &str) -> Result<Self> {
        check_name(name).map(|()| Self { scope, name: name.to_owned() })
    }

    pub fn scope(&self) -> Scope {
        self.scope
    }

    /// The path inside the scope.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The last part, without `.md`.
    pub fn stem(&self) -> &str {
        stem(&self.name)
    }

    /// What makes paths equal and orders them. Letter case does not count.
    pub fn key(&self) -> String {
        format!("{}/{}", self.scope, fold(&self.name))
    }

    pub fn document_type(&self) -> DocumentType {
        if self.scope.project().is_some() {
            return DocumentType::Document;
        }
        match fold(&self.name).split('/').collect::<Vec<_>>()[..] {
            ["playbooks", _, "subagents", file] if file.ends_with(".md") => DocumentType::Agent,
            ["playbooks", _, "playbook.md"] => DocumentType::Playbook,
            _ => DocumentType::Document,
        }
    }

    /// Whether this is an organisation agent or playbook, which only some may change.
    pub fn steers_everyone(&self) -> bool {
        self.scope == Scope::Organisation && self.document_type() != DocumentType::Document
    }

    /// Where this document, which is inside the folder `from`, goes when that becomes `to`.
    pub fn rebase(&self, from: &Self, to: &Self) -> Result<Self> {
        let inside: Vec<_> = self.name.split('/').skip(from.name.split('/').count()).collect();
        Self::new(to.scope, &format!("{}/{}", to.name, inside.join("/")))
    }
}

impl fmt::Display for DocPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.scope.spelling(), self.name)
    }
}

/// Refuses a relative path that could leave its root, or that cannot be shown.
pub fn check_name(name: &str) -> Result<()> {
    let problem = if name.len() > LONGEST {
        "is longer than 1,024 bytes"
    } else if name.contains(|c: char| c.is_control() || c == '\\') {
        "contains a backslash or a control character"
    } else if name.split('/').any(|part| matches!(part.trim(), "" | "." | "..")) {
        "has a part that is empty, `.` or `..`"
    } else {
        return Ok(());
    };
    Err(Refusal::InvalidPath(format!("The path {problem}.")))
}

/// Lower-cases letter by letter, so that a prefix of a name folds to a prefix of its key. Accents
/// are composed first, since macOS spells file names with them apart.
pub fn fold(name: &str) -> String {
    if name.is_ascii() {
        return name.to_ascii_lowercase();
    }
    name.nfc().flat_map(char::to_lowercase).collect()
}

/// A file's name without its folders or its `.md`.
pub fn stem(path: &str) -> &str {
    let file = path.rsplit('/').next().unwrap_or(path);
    match file.rsplit_once('.') {
        Some((stem, extension)) if extension.eq_ignore_ascii_case("md") => stem,
        _ => file,
    }
}

/// The key prefixes, in order, of the documents in `scopes` whose path starts with `prefix`.
/// A project takes in its deals.
pub fn key_prefixes(scopes: &[Scope], prefix: &str) -> Vec<String> {
    let within = |scope: &Scope| {
        let root = format!("{}/", scope.spelling());
        let rest = prefix.strip_prefix(&root).or(root.starts_with(prefix).then_some(""))?;
        Some(format!("{scope}/{}", fold(rest)))
    };
    let in_deals = |scope: &Scope| {
        let root = format!("deal/{}-", scope.project()?);
        if prefix.starts_with(&root) {
            Some(fold(prefix))
        } else {
            root.starts_with(prefix).then_some(root)
        }
    };
    let found = scopes.iter().flat_map(|scope| [within(scope), in_deals(scope)]);
    let mut prefixes: Vec<_> = found.flatten().collect();
    prefixes.sort();
    prefixes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_cannot_leave_its_scope() {
        let ada = UserId::generate();
        for path in ["user/../organisation/a", "user//a", "user/", "user", "users/a", "user/a\\b"] {
            assert!(matches!(DocPath::parse(path, ada), Err(Refusal::InvalidPath(_))), "{path}");
        }
    }

    #[test]
    fn letter_case_changes_neither_identity_nor_type() {
        let ada = UserId::generate();
        let lower = DocPath::parse("organisation/playbooks/a/subagents/b.md", ada).unwrap();
        let upper = DocPath::parse("organisation/Playbooks/A/SubAgents/B.MD", ada).unwrap();
        assert_eq!(lower.key(), upper.key());
        assert_eq!(upper.document_type(), DocumentType::Agent);
        assert_eq!(upper.stem(), "B");
    }

    #[test]
    fn a_prefix_selects_whole_scopes_or_a_part_of_one() {
        let (ada, project) = (UserId::generate(), ProjectId::generate());
        let scopes = [Scope::User(ada), Scope::Organisation, Scope::Project(project)];
        assert_eq!(key_prefixes(&scopes, "").len(), 4);
        assert_eq!(key_prefixes(&scopes, "deal/"), [format!("deal/{project}-")]);
        assert!(key_prefixes(&scopes, &format!("deal/{}-1/", ProjectId::generate())).is_empty());
        assert_eq!(key_prefixes(&scopes, "project/"), [format!("project/{project}/")]);
        assert_eq!(key_prefixes(&scopes, "user/Notes/"), [format!("user/{ada}/notes/")]);
    }
}
