//! The surroundings of a step.

use tumult_coupling::{BoundaryMeshes, Surroundings};
use tumult_fields::Fields;
use tumult_math::Space;

/// What fluids step in.
#[derive(Clone, Copy)]
pub(crate) struct Around<'a, S: Space> {
    pub(crate) world: Option<&'a dyn Surroundings<S>>,
    pub(crate) fields: Option<&'a Fields<S>>,
    pub(crate) meshes: Option<&'a BoundaryMeshes>,
    pub(crate) dt: f32,
}
