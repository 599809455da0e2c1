//! What an agent may reach: files, boards and MCP servers, each to read or to write.
//!
//! The header declares grants, and the database holds those in force. Whenever the text changes,
//! [`Grants::following`] decides the latter, and it widens only the kinds that a person consented to.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{path::fold, permission::Permission};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Grant {
    /// A path with everything under it, a project's id, a server's name, or `*`.
    pub target: String,
    pub access: Permission,
}

impl Grant {
    /// Reads `target`, `target:read` or `target:write`. A folder may end in `/`, `/*` or `/**`.
    pub fn parse(item: &str) -> Self {
        let stated = item
            .rsplit_once(':')
            .and_then(|(target, access)| Some((target, fold(access.trim()).parse().ok()?)));
        let (target, access) = stated.unwrap_or((item, Permission::Read));
        let target = match target.trim() {
            "*" | "**" => "*",
            path => path.trim_end_matches("/**").trim_end_matches("/*").trim_end_matches('/'),
        };
        Self { target: target.to_owned(), access }
    }

    fn covers(&self, target: &str) -> bool {
        let is_inside = |rest: &str| rest.is_empty() || rest.starts_with('/');
        self.target == "*" || fold(target).strip_prefix(&fold(&self.target)).is_some_and(is_inside)
    }
}

impl fmt::Display for Grant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.target, self.access)
    }
}

/// One kind of grant. `None` inherits all that the member can reach, and an empty list is nothing.
pub type Allowance = Option<Vec<Grant>>;

pub fn allows(allowance: &Allowance, target: &str, need: Permission) -> bool {
    let does = |grant: &Grant| grant.access >= need && grant.covers(target);
    allowance.as_ref().is_none_or(|grants| grants.iter().any(does))
}

fn includes(wider: &Allowance, other: &Allowance) -> bool {
    match other {
        None => allows(wider, "*", Permission::Write),
        Some(grants) => grants.iter().all(|it| allows(wider, &it.target, it.access)),
    }
}

/// What both allow.
fn common(one: &Allowance, other: &Allowance) -> Allowance {
    match (one, other) {
        _ if includes(one, other) => other.clone(),
        (Some(ones), Some(others)) => {
            let mut shared = Vec::new();
            for access in [Permission::Write, Permission::Read] {
                for Grant { target, .. } in ones.iter().chain(others) {
                    let is_new = !shared.iter().any(|it: &Grant| it.covers(target));
                    if is_new && allows(one, target, access) && allows(other, target, access) {
                        shared.push(Grant { target: target.clone(), access });
                    }
                }
            }
            Some(shared)
        }
        _ => one.clone(),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum GrantKind {
    Files,
    Boards,
    McpServers,
}

impl GrantKind {
    pub const ALL: [Self; 3] = [Self::Files, Self::Boards, Self::McpServers];

    /// Its key in the header.
    pub fn key(self) -> &'static str {
        self.into()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Grants {
    /// Null inherits, and an empty list grants nothing. Likewise the others.
    pub files: Option<Vec<Grant>>,
    pub boards: Option<Vec<Grant>>,
    pub mcp_servers: Option<Vec<Grant>>,
}

impl Grants {
    pub const INHERIT: Self = Self { files: None, boards: None, mcp_servers: None };
    pub const NOTHING: Self =
        Self { files: Some(Vec::new()), boards: Some(Vec::new()), mcp_servers: Some(Vec::new()) };

    pub fn of(&self, kind: GrantKind) -> &Allowance {
        match kind {
            GrantKind::Files => &self.files,
            GrantKind::Boards => &self.boards,
            GrantKind::McpServers => &self.mcp_servers,
        }
    }

    pub fn include(&self, other: &Self) -> bool {
        GrantKind::ALL.iter().all(|&kind| includes(self.of(kind), other.of(kind)))
    }

    /// The kinds in which `other` is not the same.
    pub fn changed_in(&self, other: &Self) -> Vec<GrantKind> {
        GrantKind::ALL.into_iter().filter(|&kind| self.of(kind) != other.of(kind)).collect()
    }

    /// What is in force once the text declares `declared`, given that these were.
    pub fn following(&self, declared: &Self, consented: &[GrantKind]) -> Self {
        let [files, boards, mcp_servers] =
            GrantKind::ALL.map(|kind| match consented.contains(&kind) {
                true => declared.of(kind).clone(),
                false => common(self.of(kind), declared.of(kind)),
            });
        Self { files, boards, mcp_servers }
    }
}

impl fmt::Display for Grants {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let each = GrantKind::ALL.map(|kind| {
            let items = match self.of(kind).as_deref() {
                None => "inherit".into(),
                Some([]) => "none".into(),
                Some(grants) => grants.iter().map(Grant::to_string).collect::<Vec<_>>().join(", "),
            };
            format!("{}: {items}", kind.key())
        });
        f.write_str(&each.join("; "))
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, sample::select, test_runner::RngSeed};

    use super::*;

    const TARGETS: [&str; 7] =
        ["*", "user", "user/a", "User/A/b", "user/ab", "organisation", "x/y"];

    fn allowance() -> impl Strategy<Value = Allowance> {
        let item = (select(&TARGETS[..]), select(&["", "/", ":read", "/**:write", ":WRITE"][..]));
        let grant = item.prop_map(|(target, rest)| Grant::parse(&format!("{target}{rest}")));
        prop::option::of(prop::collection::vec(grant, 0..4))
    }

    #[test]
    fn a_grant_covers_whole_folders_and_reads_unless_it_says_write() {
        let granted = Some(vec![Grant::parse("user/Notes/"), Grant::parse("user/out/**:write")]);
        assert!(allows(&granted, "user/notes/a/b", Permission::Read));
        assert!(!allows(&granted, "user/notes/a", Permission::Write));
        assert!(!allows(&granted, "user/notes-private/a", Permission::Read));
        assert!(allows(&granted, "user/out/a", Permission::Write));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn without_consent_exactly_what_both_allow_stays(held in allowance(), asked in allowance()) {
            let kept = common(&held, &asked);
            for target in TARGETS {
                for need in [Permission::Read, Permission::Write] {
                    let both = allows(&held, target, need) && allows(&asked, target, need);
                    prop_assert_eq!(allows(&kept, target, need), both);
                }
            }
        }
    }
}
