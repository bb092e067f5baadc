//! What a step reports.

use tumult_math::Space;

/// Something that happened to a soft body in a step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum SoftEvent<S: Space> {
    /// A tear split a particle in two, which share its mass. The triangles on one side now name the new one.
    #[non_exhaustive]
    Torn {
        /// The index of the particle that was split.
        particle: usize,
        /// The index of the new one. Give it the other's vertex attributes.
        copy: usize,
        /// Where it happened, in world units.
        position: S::Vector,
    },
}

/// Measures an event's position from `origin`.
pub fn shift_event<S: Space>(SoftEvent::Torn { position, .. }: &mut SoftEvent<S>, origin: S::Vector) {
    *position -= origin;
}
