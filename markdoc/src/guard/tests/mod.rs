mod editing;
mod hostile;
mod random;
mod support;
