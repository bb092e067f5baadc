//! Contacts, from a pair of overlapping boxes to a manifold in the solver.
//!
//! 1. `broad_phase` begins and ends pairs of colliders.
//! 2. `recycling` finds the contacts whose cached manifolds have gone stale.
//! 3. `narrow_phase` collides those of convex pairs, and `composite` those with a mesh or the like, both through a
//!    `pair_context`; `pieces` merges a mesh's manifolds. The old forces pass to the new points, as a `warm_start`.
//! 4. `ghost_collisions` corrects the normals on seams between tiles, and the `hook` may then `edit` a contact.
//! 5. The dimension's `contacts` kernel solves them, and `hits` reports the hard ones.
//!
//! `data` is what they keep between steps, and `store` adds and removes them and queues their events. `crowds` deals
//! with bodies that are made inside each other.

pub(crate) mod broad_phase;
pub(crate) mod composite;
pub(crate) mod crowds;
pub(crate) mod data;
pub(crate) mod edit;
pub(crate) mod ghost_collisions;
pub(crate) mod hits;
pub(crate) mod hook;
pub(crate) mod narrow_phase;
pub(crate) mod pair_context;
pub(crate) mod pieces;
pub(crate) mod plain_pairs;
pub(crate) mod recycling;
mod renewal;
pub(crate) mod store;
pub(crate) mod warm_start;
