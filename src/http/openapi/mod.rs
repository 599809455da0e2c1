//! The API's description: what the handlers declare, plus what is true of every route.

mod conformance;

use std::collections::HashSet;

use actix_web::http::StatusCode;
pub use conformance::{no_such_route, refuse_json_lists, wrong_method};
use domain::{event::Event, run::FlowColumn};
use serde_json::{Map, Value, json};
use utoipa::OpenApi;
use utoipa_actix_web::AppExt;

use super::{API, Problem, RESOURCES, api::Api};

/// The routes that are not under [`API`].
const OUTSIDE: &str = include_str!("outside.json");

#[derive(OpenApi)]
#[openapi(info(title = "Crewroom"), components(schemas(Event, FlowColumn, Problem)))]
struct Shared;

pub fn describe() -> Value {
    let app = actix_web::App::new().into_utoipa_app().openapi(Shared::openapi());
    let app = app
        .configure(|api| RESOURCES.iter().for_each(|resource| resource(&mut Api::Described(api))));
    let mut api = json!(app.split_for_parts().1);
    api["servers"] = json!([{ "url": API }]);
    api["security"] = json!([{ "token": [] }]);
    api["components"]["securitySchemes"] = json!({
        "token": { "type": "http", "scheme": "bearer" },
        "socketToken": { "type": "apiKey", "in": "query", "name": "token" },
    });
    for (path, mut item) in serde_json::from_str::<Map<_, _>>(OUTSIDE).into_iter().flatten() {
        fields(&mut item).for_each(|(_, operation)| operation["servers"] = json!([{ "url": "/" }]));
        api["paths"][path] = item;
    }

    let (mut requests, mut responses) = (HashSet::new(), HashSet::new());
    for (path, item) in fields(&mut api["paths"]) {
        for (_, operation) in fields(item) {
            complete(path, operation);
            require_every_key(&mut operation["responses"]);
            requests.extend(operation.get("requestBody").into_iter().flat_map(references));
            responses.extend(references(&operation["responses"]));
        }
    }
    let schemas = &mut api["components"]["schemas"];
    let returned = with_their_parts(responses, schemas);
    let is_only_returned = |name| returned.contains(name) && !requests.contains(name);
    for (_, schema) in
        fields(schemas).filter(|(name, _)| is_only_returned(*name) && *name != "Problem")
    {
        require_every_key(schema);
    }
    api
}

/// Adds the tag, the path's parameters, which are all opaque strings, and the error response.
fn complete(path: &str, operation: &mut Value) {
    operation["tags"] = json!([tag(path)]);
    let names = path.split('{').skip(1).filter_map(|rest| rest.split('}').next());
    let in_path = names.map(|name| json!({ "name": name, "in": "path", "required": true, "schema": { "type": "string" } }));
    let declared = operation["parameters"].as_array().into_iter().flatten();
    operation["parameters"] =
        in_path.chain(declared.filter(|it| it["in"] != "path").cloned()).collect();
    for parameter in operation["parameters"].as_array_mut().into_iter().flatten() {
        if parameter["name"] == "Idempotency-Key" {
            parameter["schema"] = json!({ "type": "string", "minLength": 1, "maxLength": 200 });
        }
    }
    if let Some(body) = operation.get_mut("requestBody") {
        // No bytes are an empty file.
        body["required"] = json!(body["content"].get("application/json").is_some());
    }
    for (status, response) in fields(&mut operation["responses"]) {
        if response["description"].as_str().is_none_or(str::is_empty) {
            response["description"] =
                json!(status.parse().ok().and_then(|it: StatusCode| it.canonical_reason()));
        }
    }
    operation["responses"]["default"] = json!({
        "description": "A refusal. Nothing was changed.",
        "content": { "application/problem+json": { "schema": { "$ref": "#/components/schemas/Problem" } } },
    });
}

/// A route is filed under the noun that its path starts with, or a close relative.
fn tag(path: &str) -> &str {
    let own = ["/projects/{projectId}/", "/chief-of-staff/", "/"].into_iter();
    let noun = own.filter_map(|prefix| path.strip_prefix(prefix)?.split('/').next()).next();
    match noun.unwrap_or(path) {
        "invitations" | "me" | "tokens" => "members",
        "links" | "logins" | "sso" | "status" => "sign-in",
        "export" | "folders" | "images" | "import" | "search" | "trash" => "documents",
        "calendars" | "meetings" | "pipelines" => "deals",
        "hooks" | "starters" | "triggers" => "playbooks",
        "model-aliases" => "models",
        "allowed-hosts" => "webhooks",
        "hocuspocus" | "live" | "sync" => "sockets",
        "healthz" | "metrics" | "readyz" => "server",
        other => other,
    }
}

/// The names of the schemas that `value` refers to.
fn references(value: &Value) -> Vec<String> {
    let text = value.to_string();
    let names = text.split("\"#/components/schemas/").skip(1);
    names.filter_map(|rest| Some(rest.split_once('"')?.0.to_owned())).collect()
}

fn with_their_parts(mut names: HashSet<String>, schemas: &Value) -> HashSet<String> {
    let mut unread = Vec::from_iter(names.iter().cloned());
    while let Some(name) = unread.pop() {
        let parts = references(&schemas[name]).into_iter();
        unread.extend(parts.filter(|part| names.insert(part.clone())));
    }
    names
}

/// Responses carry every key, with `null` for what is absent.
fn require_every_key(schema: &mut Value) {
    if let Some(properties) = schema.get("properties").and_then(Value::as_object) {
        schema["required"] = properties.keys().cloned().collect();
    }
    match schema {
        Value::Array(items) => items.iter_mut().for_each(require_every_key),
        other => fields(other).for_each(|(_, inner)| require_every_key(inner)),
    }
}

fn fields(object: &mut Value) -> impl Iterator<Item = (&String, &mut Value)> {
    object.as_object_mut().into_iter().flatten()
}
