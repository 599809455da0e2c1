mod costly;
mod editing;
mod hostile;
mod random;
mod shares;
mod streaks;
mod support;
mod upheavals;
