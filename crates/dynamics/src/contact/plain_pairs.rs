//! Hands the plainest stale contacts of a batch to a kernel that collides them all at once.

use std::marker::PhantomData;

use arrayvec::ArrayVec;
use tumult_collide::Geometry;
use tumult_collide::material::CombinedMaterial;
use tumult_collide::shape::ShapeData;
use tumult_collide::tolerances::Tolerances;
use tumult_math::simd::{Kernel, LANES, Lanes, Pack, Simd};

use crate::collider::data::ColliderData;
use crate::contact::data::{CachedRelativePoseLanes, ContactLanes};
use crate::contact::pair_context::{graze_share, reuse_for, slop_for, thinnest};
use crate::solver::body_access::BodyAccess;
use crate::solver::kernels::PairKernel;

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

    /// Adds a pair in its lane, if it is plain and the kernel takes its pieces.
    #[inline(always)]
    pub(crate) fn offer<P: PairKernel<S>>(&mut self, lane: usize, colliders @ [a, b]: [&'a ColliderData<S>; 2]) {
        let (Some(piece_a), Some(piece_b)) = (a.plain_piece(), b.plain_piece()) else { return };
        if !(P::takes(&piece_a) && P::takes(&piece_b)) {
            return;
        }
        self.pieces.push((lane, [piece_a, piece_b]));
        self.lanes |= 1 << lane;
        for (side, collider) in colliders.into_iter().enumerate() {
            collider.offset().position().set(&mut self.positions[side], lane);
            collider.offset().rotation().set(&mut self.rotations[side], lane);
            (self.arms[side].0[lane], self.radii[side].0[lane]) = (collider.arm, collider.radius);
        }
        let (thinnest, mixed) =
            (thinnest(colliders), CombinedMaterial::new(&a.settings.material, &b.settings.material));
        self.slop.0[lane] = slop_for(thinnest, self.tolerances);
        self.graze.0[lane] = graze_share(colliders) * self.slop.0[lane];
        self.reuse.0[lane] = reuse_for(thinnest, self.tolerances);
        self.is_ball.0[lane] = b.shape.is_ball().into();
        (self.friction.0[lane], self.restitution.0[lane]) = (mixed.friction, mixed.restitution);
        if mixed.rolling_resistance > 0.0 {
            self.rolling.0[lane] = mixed.rolling_resistance * a.shape.rolling_radius().max(b.shape.rolling_radius());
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

/// What a [`PairKernel`] did. Each is a bit for each lane.
#[derive(Clone, Copy, Default)]
pub struct Renewed {
    /// The contacts that are up to date, and still touching or still apart.
    pub lanes: u8,
    /// Those whose normal has borne a load and has not turned, so that it is on no seam.
    pub proven: u8,
}

pub(crate) struct Renewal<'a, 'b, S: Geometry, P> {
    pub(crate) bodies: &'a BodyAccess<'a, S>,
    pub(crate) pairs: &'a PlainPairs<'b, S>,
    pub(crate) lanes: PairLanes<'a, S>,
    pub(crate) kernel: PhantomData<P>,
}

impl<S: Geometry, P: PairKernel<S>> Kernel for Renewal<'_, '_, S, P> {
    type Output = Renewed;

    #[inline(always)]
    fn run<L: Simd>(self, simd: L) -> Renewed {
        P::renew(simd, self.bodies, self.pairs, self.lanes)
    }
}
