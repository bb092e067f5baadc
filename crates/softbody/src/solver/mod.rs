//! The soft-body solver: XPBD with many short sub-steps, and one pass over the constraints in each.
//!
//! Start at `substep`, which lists the stages. The constraints are in `xpbd`, `dihedral` and `gas`, and collision is in
//! `self_collision` and `rigid_contacts`.
//!
//! It works on a copy of the particles, in 3D with 2D lifted to Z = 0, and measured from an origin near them. Nothing
//! in it is generic, so it is compiled in this crate and runs at full speed in a game's debug build.

pub(crate) mod aerodynamics;
pub(crate) mod attachments;
pub(crate) mod bvh;
pub(crate) mod damping;
pub(crate) mod depenetration;
pub(crate) mod dihedral;
pub(crate) mod elasticity;
pub(crate) mod gas;
pub(crate) mod integrate;
pub(crate) mod loads;
pub(crate) mod particles;
pub(crate) mod points;
pub(crate) mod regions;
pub(crate) mod rigid_contacts;
pub(crate) mod rigid_fit;
pub(crate) mod self_collision;
pub(crate) mod skin;
pub(crate) mod soft_body;
pub(crate) mod solve_constraints;
pub(crate) mod stitches;
pub(crate) mod substep;
pub(crate) mod transfer;
pub(crate) mod xpbd;
