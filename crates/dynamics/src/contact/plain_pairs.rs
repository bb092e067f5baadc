//! The plainest stale contacts of a batch, as a kernel that collides them all at once takes them.

use arrayvec::ArrayVec;
use tumult_collide::Geometry;
use tumult_collide::tolerances::Tolerances;
use tumult_math::simd::{LANES, Lanes, Pack};

use crate::contact::data::{CachedRelativePoseLanes, ContactLanes};

/// Up to eight pairs of convex colliders that are neither one-way nor conveyors.
pub struct PlainPairs<'a, S: Geometry> {
    /// Each pair's lane, and its pieces.
    pub pieces: ArrayVec<(usize, [S::Convex<'a>; 2]), LANES>,
    /// A bit for each of those lanes.
    pub lanes: u8,
    /// The position of each collider, as seen from its body's centre of mass.
    pub positions: [<S::Vector as Pack>::Lanes; 2],
    /// Its rotation there.
    pub rotations: [<S::Rotation as Pack>::Lanes; 2],
    /// How far each core reaches from that centre.
    pub arms: [Lanes; 2],
    /// The radius around it.
    pub radii: [Lanes; 2],
    /// The slop that suits them.
    pub slop: Lanes,
    /// The deepest overlap in passing that is no touch.
    pub graze: Lanes,
    /// How far they may move while a manifold is reused.
    pub reuse: Lanes,
    /// 1 if the second is a ball.
    pub is_ball: Lanes,
    /// Their coefficient of friction.
    pub friction: Lanes,
    /// Their restitution.
    pub restitution: Lanes,
    /// The greatest torque against rolling, for each unit of normal force.
    pub rolling: Lanes,
    /// The world's.
    pub tolerances: &'a Tolerances,
    /// The step's length.
    pub dt: f32,
}

impl<'a, S: Geometry> PlainPairs<'a, S> {
    #[inline(always)]
    pub(crate) fn new(tolerances: &'a Tolerances, dt: f32) -> Self {
        let (pieces, lanes, positions, rotations, arms, radii) = Default::default();
        let (slop, graze, reuse, is_ball, friction, restitution, rolling) = Default::default();
        Self {
            pieces,
            lanes,
            positions,
            rotations,
            arms,
            radii,
            slop,
            graze,
            reuse,
            is_ball,
            friction,
            restitution,
            rolling,
            tolerances,
            dt,
        }
    }
}

/// What is kept for a batch of contacts.
pub enum PairLanes<'a, S: Geometry> {
    /// They are in the solver.
    Touching(&'a mut ContactLanes<S>),
    /// They are only near.
    Apart(&'a mut CachedRelativePoseLanes<S>),
}

/// What a [`PairKernel`](crate::solver::PairKernel) did. Each is a bit for each lane.
#[derive(Clone, Copy, Default)]
pub struct Renewed {
    /// The contacts that are up to date, and still touching or still apart.
    pub lanes: u8,
    /// Those whose normal has borne a load and has not turned, so that it is on no seam.
    pub proven: u8,
}
