//! A project with each kind of caller around it, and the things that rows name.

use std::collections::HashMap;

use super::{
    asking::{self, Answer},
    table::{Request, Who, lines},
};
use crate::support::*;

/// Said by all that is the project's, by all that is its owner's alone, and by stored credentials.
pub const SHARED: &str = "zebra";
pub const PRIVATE: &str = "okapi";
pub const CREDENTIAL: &str = "hunter2";

pub struct Team {
    /// By [`Who`], up to the admin.
    members: Vec<User>,
    deactivated: User,
    recipes: Vec<&'static str>,
    pub project: String,
    /// What every scene has.
    pub constants: HashMap<&'static str, String>,
}

impl Team {
    pub async fn gather(app: &TestApp, admin: User) -> Self {
        let mut members = Vec::new();
        for name in ["Olive", "Connie", "Vi", "Otto", "Remy", "Dee"] {
            members.push(app.member(name).await);
        }
        let deactivated = std::mem::replace(&mut members[Who::Admin as usize], admin);
        let [owner, contributor, viewer, _, removed, _] = &members[..] else { unreachable!() };
        let writers = [contributor, removed, &deactivated].map(|user| (user, "contributor"));
        let project = owner.project(&[&writers[..], &[(viewer, "viewer")]].concat()).await;
        let constants = HashMap::from([("project", project.clone())]);
        Self { members, deactivated, recipes: lines("things.txt"), project, constants }
    }

    pub fn member(&self, who: Who) -> &User {
        &self.members[who as usize]
    }

    pub async fn lose_two(&self) {
        let removal =
            format!("/projects/{}/members/{}", self.project, self.member(Who::Removed).id);
        self.member(Who::Owner).delete(&removal).await.ok();
        let account = format!("/members/{}", self.deactivated.id);
        self.member(Who::Admin).patch(&account, json!({ "active": false })).await.ok();
    }

    pub fn scene(&self, is_private: bool) -> Scene<'_> {
        let (scope, visibility, word) = match is_private {
            true => ("user".into(), "private", PRIVATE),
            false => (format!("project/{}", self.project), "project", SHARED),
        };
        let own = [("scope", scope), ("visibility", visibility.into()), ("word", word.into())];
        let known = self.constants.clone().into_iter().chain(own);
        Scene { team: self, things: known.map(|(name, it)| (name.into(), it.into())).collect() }
    }
}

/// One of each thing, made when it is first named.
pub struct Scene<'a> {
    team: &'a Team,
    things: HashMap<String, Value>,
}

impl Scene<'_> {
    pub async fn user(&mut self, who: Who) -> User {
        let owner = self.team.member(Who::Owner);
        match who {
            Who::RunToken => owner.with_token(&self.fill("<token.token>").await),
            Who::Deactivated => self.team.deactivated.clone(),
            Who::Nobody => owner.with_token(""),
            _ => self.team.member(who).clone(),
        }
    }

    /// Uses the `other` scene's thing of this name.
    pub async fn share(&mut self, name: &str, other: &mut Self) {
        self.things.insert(name.into(), other.thing(name).await);
    }

    pub async fn request(&mut self, Request { verb, target, body }: &Request) -> Request {
        Request { verb, target: self.fill(target).await, body: self.fill(body).await }
    }

    pub async fn fill(&mut self, mut pattern: &str) -> String {
        let mut filled = String::new();
        while let Some((before, rest)) = pattern.split_once('<') {
            let (name, after) = rest.split_once('>').unwrap();
            filled += before;
            filled += &Box::pin(self.field(name)).await;
            pattern = after;
        }
        filled + pattern
    }

    async fn field(&mut self, path: &str) -> String {
        let mut steps = path.split('.');
        let thing = self.thing(steps.next().unwrap()).await;
        let value = steps.fold(thing, |value, step| match (step, value.as_str()) {
            ("end", Some(url)) => url.rsplit(['/', '#']).next().into(),
            ("folder", Some(path)) => path.rsplit_once('/').unwrap().0.into(),
            _ => value.pointer(&format!("/{step}")).expect(path).clone(),
        });
        value.as_str().map_or_else(|| value.to_string(), str::to_owned)
    }

    async fn thing(&mut self, name: &str) -> Value {
        if name == "unique" {
            return uuid().into();
        }
        if !self.things.contains_key(name) {
            let prefix = format!("{name}: ");
            for step in self.team.recipes.iter().filter_map(|it| it.strip_prefix(&prefix)) {
                let (maker, step) =
                    step.strip_prefix("admin ").map_or((Who::Owner, step), |it| (Who::Admin, it));
                let (request, key) = (self.request(&Request::parse(step)).await, uuid());
                let Answer { outcome, text } = match request.verb {
                    "MCP" => asking::mcp(self.team.member(maker), &request).await,
                    _ => asking::http(self.team.member(maker), "/api/v1", &request, &key).await,
                };
                assert!(matches!(&*outcome, "ok" | "ask"), "{request}: {text}");
                if let Ok(mut made) = serde_json::from_str::<Value>(&text) {
                    made["idempotencyKey"] = key.into();
                    self.things.insert(name.into(), made);
                }
            }
        }
        self.things.get(name).expect(name).clone()
    }
}
