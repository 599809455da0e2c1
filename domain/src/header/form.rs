//! The settings form's changes to a header.

use serde::{Deserialize, Deserializer};
use utoipa::ToSchema;

use super::{Folder, Namespace, Value, parse, remove, set, validate_default_file};
use crate::{
    Refusal, Result,
    grant::{Grant, GrantKind, Grants},
    limits::label,
};

macro_rules! form {
    ($($key:ident: $type:ty,)*) => {
        /// A key that is absent stays as it is, and one that is null is removed.
        #[derive(Clone, Debug, Default, serde::Serialize, Deserialize, ToSchema)]
        #[serde(rename_all = "camelCase", deny_unknown_fields)]
        pub struct HeaderChanges {$(
            #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
            pub $key: Option<Option<$type>>,
        )*}

        impl HeaderChanges {
            fn keys(&self) -> impl Iterator<Item = (&'static str, Option<Value>)> {
                let all = [$((stringify!($key), self.$key.as_ref().map(|it| it.as_ref()?.value()))),*];
                all.into_iter().filter_map(|(key, change)| Some((key, change?)))
            }
        }
    };
}

form! {
    name: String,
    description: String,
    when_to_use: String,
    model: String,
    avatar: String,
    output_type: String,
    fill_instructions: String,
    folder: Folder,
    namespace: Namespace,
    default_file: String,
    enabled: bool,
    chat_enabled: bool,
    memory_enabled: bool,
    memory_inject: bool,
    files: Vec<Grant>,
    boards: Vec<Grant>,
    mcp_servers: Vec<Grant>,
}

/// Tells a `null` from a key that is absent.
pub(crate) fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    from: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(from).map(Some)
}

impl HeaderChanges {
    /// Refuses what the header would ignore or misread, and tidies the rest.
    pub fn checked(mut self) -> Result<Self> {
        if let Some(Some(name)) = &mut self.name
            && !name.is_empty()
        {
            *name = label("An agent's name", name)?;
        }
        if let Some(Some(path)) = &mut self.default_file
            && !path.is_empty()
        {
            *path = validate_default_file(path).map_err(Refusal::invalid)?;
        }
        let lists = [&self.files, &self.boards, &self.mcp_servers];
        if lists.into_iter().flatten().flatten().flatten().any(|it| it.target.trim().is_empty()) {
            return Err(Refusal::invalid("A grant needs a target, or `*` for everything."));
        }
        Ok(self)
    }

    /// The kinds of grant that the person is deciding.
    pub fn grant_kinds(&self) -> Vec<GrantKind> {
        let is_sent = |kind: &GrantKind| self.keys().any(|(key, _)| key == kind.key());
        GrantKind::ALL.into_iter().filter(is_sent).collect()
    }

    /// Grants that the text already declares keep their spelling.
    pub fn apply(&self, header: &str) -> String {
        let patch = |text: String, (key, value): (&str, Option<Value>)| {
            let patched = value.map_or_else(|| remove(&text, key), |value| set(&text, key, &value));
            let (before, after) = (parse(&text), parse(&patched));
            let respells = GrantKind::ALL.iter().any(|kind| kind.key() == key)
                && before.is_ok()
                && Grants::declared(&before) == Grants::declared(&after);
            if respells { text } else { patched }
        };
        self.keys().fold(header.to_owned(), patch)
    }
}

trait Field {
    /// `None` removes the key.
    fn value(&self) -> Option<Value>;
}

impl Field for String {
    fn value(&self) -> Option<Value> {
        Some(self.trim()).filter(|text| !text.is_empty()).map(|text| Value::Text(text.into()))
    }
}

impl Field for bool {
    fn value(&self) -> Option<Value> {
        Some(Value::Flag(*self))
    }
}

impl Field for Folder {
    fn value(&self) -> Option<Value> {
        self.to_string().value()
    }
}

impl Field for Namespace {
    fn value(&self) -> Option<Value> {
        self.to_string().value()
    }
}

impl Field for Vec<Grant> {
    fn value(&self) -> Option<Value> {
        Some(Value::List(self.iter().map(Grant::to_string).collect()))
    }
}
