//! The solver's copy of the particles.

use tumult_coupling::SpatialVector;
use tumult_math::glam::Vec3;
use tumult_math::simd::{LANES, Lanes, Lanes3};

use crate::solver::points::PackedPoint;

/// What a block needs for its prediction, besides its velocities.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BlockForces {
    /// For a free particle, the acceleration through the whole step. For a held one, its velocity.
    pub(crate) drive: Lanes3,
    /// The area that each particle stands for, along its normal.
    pub(crate) area: Lanes3,
    pub(crate) inv_mass: Lanes,
}

/// The particles of all soft bodies, by slot or by block.
#[derive(Default)]
pub(crate) struct SolverParticles {
    pub(crate) points: Vec<PackedPoint>,
    /// Where the sub-step began.
    pub(crate) previous: Vec<PackedPoint>,
    /// The same in lanes, until colliders add the moves that are not to become velocity.
    pub(crate) starts: Vec<Lanes3>,
    /// Those of the sub-step's prediction. They are kept apart from the positions, whose rounding would swamp gravity.
    pub(crate) velocities: Vec<Lanes3>,
    pub(crate) forces: Vec<BlockForces>,
    /// Where each rests, from its own body's origin.
    pub(crate) rest: Vec<PackedPoint>,
}

/// Some whole blocks of [`SolverParticles`].
pub(crate) struct ParticleRange<'a> {
    pub(crate) points: &'a mut [PackedPoint],
    pub(crate) previous: &'a mut [PackedPoint],
    pub(crate) starts: &'a mut [Lanes3],
    pub(crate) velocities: &'a mut [Lanes3],
    pub(crate) forces: &'a mut [BlockForces],
}

impl SolverParticles {
    pub(crate) fn range(&mut self) -> ParticleRange<'_> {
        let Self { points, previous, starts, velocities, forces, .. } = self;
        ParticleRange { points, previous, starts, velocities, forces }
    }
}

impl ParticleRange<'_> {
    pub(crate) fn split_at(self, block: usize) -> (Self, Self) {
        let (points, previous) = (self.points.split_at_mut(block * LANES), self.previous.split_at_mut(block * LANES));
        let (starts, velocities) = (self.starts.split_at_mut(block), self.velocities.split_at_mut(block));
        let forces = self.forces.split_at_mut(block);
        (
            Self {
                points: points.0,
                previous: previous.0,
                starts: starts.0,
                velocities: velocities.0,
                forces: forces.0,
            },
            Self {
                points: points.1,
                previous: previous.1,
                starts: starts.1,
                velocities: velocities.1,
                forces: forces.1,
            },
        )
    }
}

/// A body's particles in its own order, lifted into space, and measured from the solver's origin.
#[derive(Default)]
pub(crate) struct StagedParticles {
    pub(crate) positions: Vec<Vec3>,
    pub(crate) velocities: Vec<Vec3>,
    /// On the way out, those that nothing can move, in order, each with the angular velocity of what holds it.
    pub(crate) holders: Vec<(u32, Vec3)>,
}

impl StagedParticles {
    /// Gives them the part of their wearer's acceleration that they are not to feel, for a step of `dt`.
    ///
    /// The wearer's origin is at `center`, and its velocities go from `before` to `now`. At an arm r, its acceleration is
    /// a + α × r + ω × (ω × r).
    pub(crate) fn lend_acceleration(
        &mut self,
        center: Vec3,
        [before, now]: [SpatialVector; 2],
        felt: [f32; 2],
        dt: f32,
    ) {
        if felt != [1.0; 2] {
            for (&at, velocity) in self.positions.iter().zip(&mut self.velocities) {
                let turning =
                    (now[1] - before[1]).cross(at - center) + before[1].cross(before[1].cross(at - center)) * dt;
                *velocity += (now[0] - before[0]) * (1.0 - felt[0]) + turning * (1.0 - felt[1]);
            }
        }
    }
}
