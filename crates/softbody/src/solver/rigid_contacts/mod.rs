//! Contacts between soft bodies and rigid colliders, and the bounds.
//!
//! `candidates` lists what is near each collider, and `solve` goes through that list. `contact` has the constraint, and
//! `elements` finds where edges and triangles touch between their particles.

pub(crate) mod candidates;
pub(crate) mod contact;
pub(crate) mod elements;
pub(crate) mod pinch;
pub(crate) mod solve;
