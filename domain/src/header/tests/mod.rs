mod corpus;
mod patching;
mod properties;
mod reading;

use super::Value;

fn text(text: &str) -> Value {
    Value::Text(text.to_owned())
}

fn strings(items: &[&str]) -> Vec<String> {
    items.iter().map(ToString::to_string).collect()
}
