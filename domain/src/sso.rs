//! Single sign-on: who may join through the provider, under what name, and where they land.
//!
//! A person is the provider's issuer and subject. Their name and e-mail address are things that
//! they can often change there, so neither ever leads to an existing member.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Refusal, Result, limits::label, named_enum};

const LONGEST_NAME: usize = 100;
/// It must fit in a cookie.
const LONGEST_RETURN_PATH: usize = 1000;

named_enum! {
    /// Who becomes a member by signing in at the provider. An invitation always works.
    #[derive(Default)]
    pub enum Joining {
        #[default]
        Invited,
        Domains,
        Anyone,
    }
}

/// An OpenID Connect provider, as an admin set it up.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Provider {
    /// What the sign-in button calls it.
    pub name: String,
    pub issuer: String,
    pub client_id: String,
    pub joining: Joining,
    /// With `joining: domains`, those whose verified e-mail addresses may join.
    pub domains: Vec<String>,
}

/// Someone whom the provider vouched for.
#[derive(Clone, Debug, Default)]
pub struct Person {
    pub issuer: String,
    pub subject: String,
    pub name: Option<String>,
    pub email: Option<String>,
    pub email_verified: bool,
}

impl Provider {
    pub fn checked(self) -> Result<Self> {
        let domains = self.domains.iter().map(|it| domain(it)).collect::<Result<Vec<_>>>()?;
        if self.joining == Joining::Domains && domains.is_empty() {
            return Err(Refusal::invalid("Name at least one e-mail domain."));
        }
        Ok(Self {
            name: label("The provider's name", &self.name)?,
            issuer: label("The issuer", &self.issuer)?,
            client_id: label("The client id", &self.client_id)?,
            domains,
            ..self
        })
    }

    /// Whether someone who has no invitation may become a member.
    pub fn admit(&self, person: &Person) -> Result<()> {
        let verified = person.email.as_deref().filter(|_| person.email_verified);
        let domain = verified.and_then(|email| email.rsplit_once('@')).map(|(_, domain)| domain);
        let is_listed = |domain| self.domains.iter().any(|it| it.eq_ignore_ascii_case(domain));
        match self.joining {
            Joining::Anyone => Ok(()),
            Joining::Domains if domain.is_some_and(is_listed) => Ok(()),
            Joining::Domains | Joining::Invited => Err(Refusal::NotInvited),
        }
    }
}

fn domain(text: &str) -> Result<String> {
    let name = text.trim().trim_start_matches('@').to_ascii_lowercase();
    let is_part = |part: &str| {
        !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    };
    match name.split('.').all(is_part) {
        true => Ok(name),
        false => Err(Refusal::invalid(format!("{text:?} is not a domain, such as example.com."))),
    }
}

impl Person {
    /// The name to give them if `taken` others that were tried belong to members already.
    pub fn member_name(&self, taken: usize) -> String {
        let mailbox = self.email.as_deref().and_then(|email| email.split('@').next());
        let name = [self.name.as_deref(), mailbox].into_iter().find_map(one_line);
        let name = name.unwrap_or("Member".into());
        if taken == 0 { name } else { format!("{name} {}", taken + 1) }
    }

    /// What lets a member recognise the account that they linked.
    pub fn label(&self) -> String {
        let known = [self.email.as_deref(), self.name.as_deref(), Some(&self.subject)];
        known.into_iter().find_map(one_line).unwrap_or_default()
    }
}

fn one_line(text: Option<&str>) -> Option<String> {
    let words: Vec<_> = text?.split(|c: char| c.is_whitespace() || c.is_control()).collect();
    let line = words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    let short: String = line.chars().take(LONGEST_NAME).collect();
    Some(short.trim_end().to_owned()).filter(|it| !it.is_empty())
}

/// `wanted` if a browser would take it for a path on this site, and otherwise the home page.
/// Browsers read `\` as `/`, and skip tabs and line breaks.
pub fn return_path(wanted: &str) -> &str {
    let is_plain = wanted.bytes().all(|byte| byte.is_ascii_graphic() && !b"\\\"".contains(&byte));
    let is_local = wanted.starts_with('/') && !wanted.starts_with("//");
    if is_plain && is_local && wanted.len() <= LONGEST_RETURN_PATH { wanted } else { "/" }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn admits(joining: Joining, email: &str, email_verified: bool) -> bool {
        let (name, domains) = (String::from("Acme"), vec![" @Acme.example".into()]);
        let provider =
            Provider { issuer: name.clone(), client_id: name.clone(), name, joining, domains };
        let person = Person { email: Some(email.into()), email_verified, ..Person::default() };
        provider.checked().unwrap().admit(&person).is_ok()
    }

    #[test]
    fn a_domain_admits_only_its_own_verified_addresses() {
        assert!(admits(Joining::Domains, "ada@ACME.example", true));
        assert!(admits(Joining::Anyone, "ada@other.example", false));
        assert!(!admits(Joining::Invited, "ada@acme.example", true));
        assert!(!admits(Joining::Domains, "ada@acme.example", false));
        for email in [
            "acme.example",
            "ada@notacme.example",
            "ada@sub.acme.example",
            "ada@acme.example.test",
            "\"ada@acme.example\"@other.example",
        ] {
            assert!(!admits(Joining::Domains, email, true), "{email}");
        }
    }

    #[test]
    fn a_return_path_stays_on_this_site() {
        assert_eq!(return_path("/agents/1?tab=runs#top"), "/agents/1?tab=runs#top");
        for away in ["", "//a.test", "/\\a.test", "/\t/a.test", "https://a.test", "javascript:1"] {
            assert_eq!(return_path(away), "/", "{away}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_profile_gives_a_valid_name(name in "(?s).{0,300}", email: Option<String>, taken in 0..999usize) {
            let name = Person { name: Some(name), email, ..Person::default() }.member_name(taken);
            prop_assert_eq!(label("A name", &name), Ok(name));
        }
    }
}
