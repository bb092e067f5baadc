//! What the solver carries from one step to the next, besides the particles.

use tumult_core::BodyId;
use tumult_math::glam::{Quat, Vec3};

use crate::step::stabiliser::LightBodyStabiliser;

/// Where the proxy of a body was at the end of a step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ProxyState {
    pub(crate) body: BodyId,
    pub(crate) center: Vec3,
    pub(crate) rotation: Quat,
    pub(crate) stabiliser: LightBodyStabiliser,
    /// See `step/settling.rs`.
    pub(crate) top_up: [Vec3; 2],
}

tumult_core::archivable!([] ProxyState { body, center, rotation, stabiliser, top_up });

impl Default for ProxyState {
    fn default() -> Self {
        Self {
            body: BodyId::from_bits(0),
            center: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            stabiliser: LightBodyStabiliser::default(),
            top_up: [Vec3::ZERO; 2],
        }
    }
}

/// What chooses the next sub-step by the CFL condition. See `step/cfl.rs`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CflState {
    /// The mean pressure of late.
    pub(crate) usual_pressure: f32,
    /// The particles from this id on have not been through a step.
    pub(crate) first_new: u64,
    pub(crate) substeps: u32,
    /// From 1, when a pool is filled, to 0 once its square lattice has had time to settle into a closer packing.
    pub(crate) loose: f32,
}

tumult_core::archivable!([] CflState { usual_pressure, first_new, substeps, loose });

/// What a particle keeps in place of a pressure is one minus its strength. This marks one that was just added.
pub(crate) const JUST_ADDED: f32 = 1.0;
