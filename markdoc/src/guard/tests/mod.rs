mod costly;
mod editing;
mod hostile;
mod random;
mod streaks;
mod support;
