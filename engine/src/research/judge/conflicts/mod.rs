//! The ways in which a statement that shares a claim's words says something else.

mod figures;
mod names;
pub mod negation;
mod roles;
mod words;

use super::Miss;
use super::comparison::Comparison;

type Check = Result<(), Miss>;

/// Fails with the first conflict.
pub fn check(comparison: &Comparison) -> Check {
    names::check(comparison)?;
    negation::check(comparison)?;
    words::check_opposites(comparison)?;
    figures::check(comparison)?;
    roles::check(comparison)?;
    words::check_replacements(comparison)
}
