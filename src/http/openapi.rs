//! The API's description: what the handlers declare, plus what is true of every route.

use domain::{event::Event, run::FlowColumn};
use serde_json::{Value, json};
use utoipa::OpenApi;
use utoipa_actix_web::AppExt;

use super::{API, Problem, routes};

#[derive(OpenApi)]
#[openapi(info(title = "Crewroom"), components(schemas(Event, FlowColumn, Problem)))]
struct Shared;

pub fn describe() -> Value {
    let app = actix_web::App::new().into_utoipa_app().openapi(Shared::openapi());
    let mut api = json!(app.configure(routes).split_for_parts().1);
    api["servers"] = json!([{ "url": API }]);
    api["security"] = json!([{ "token": [] }]);
    api["components"]["securitySchemes"] =
        json!({ "token": { "type": "http", "scheme": "bearer" } });

    let mut request_bodies = String::new();
    for (path, item) in fields(&mut api["paths"]) {
        for (_, operation) in fields(item) {
            complete(path, operation);
            request_bodies.push_str(&operation.get("requestBody").unwrap_or_default().to_string());
        }
    }
    let only_sent =
        |name: &str| request_bodies.contains(&format!("/{name}\"")) || name == "Problem";
    for (_, schema) in
        fields(&mut api["components"]["schemas"]).filter(|(name, _)| !only_sent(name))
    {
        require_every_key(schema);
    }
    for (_, item) in fields(&mut api["paths"]) {
        fields(item).for_each(|(_, operation)| require_every_key(&mut operation["responses"]));
    }
    api
}

/// Adds the path's parameters, which are all strings, and the error response.
fn complete(path: &str, operation: &mut Value) {
    let names = path.split('{').skip(1).filter_map(|rest| rest.split('}').next());
    let in_path = names.map(|name| json!({ "name": name, "in": "path", "required": true, "schema": { "type": "string" } }));
    let declared = operation["parameters"].as_array().into_iter().flatten();
    operation["parameters"] =
        in_path.chain(declared.filter(|it| it["in"] != "path").cloned()).collect();
    operation["responses"]["default"] = json!({
        "description": "A refusal. Nothing was changed.",
        "content": { "application/problem+json": { "schema": { "$ref": "#/components/schemas/Problem" } } },
    });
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
