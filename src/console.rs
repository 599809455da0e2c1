//! Remarks for whoever is watching. Unlike `println!`, these carry on if nobody reads them.

/// A line on standard output.
macro_rules! announce {
    ($($words:tt)*) => {{
        use std::io::Write as _;
        let _ = writeln!(std::io::stdout(), $($words)*);
    }};
}

/// A line on standard error.
macro_rules! note {
    ($($words:tt)*) => {{
        use std::io::Write as _;
        let _ = writeln!(std::io::stderr(), $($words)*);
    }};
}

pub(crate) use announce;
pub(crate) use note;
