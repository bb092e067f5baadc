//! Skinned cloth: particles that are kept near targets on an animated wearer.

pub(crate) mod def;
pub(crate) mod posing;
pub(crate) mod worn;
