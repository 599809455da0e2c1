//! What a role or a grant allows.

use crate::account::Role;

impl From<Role> for Permission {
    fn from(role: Role) -> Self {
        if role == Role::Viewer { Self::Read } else { Self::Write }
    }
}

crate::named_enum! {
    pub enum Permission { Read, Write }
}
