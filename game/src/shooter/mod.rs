//! shooter.
