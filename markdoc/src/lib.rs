//! Markdown as a view of a Yrs document.
