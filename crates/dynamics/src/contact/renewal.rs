//! Hands the plainest stale contacts of a batch to a kernel that collides them all at once.

use std::marker::PhantomData;

use tumult_collide::Geometry;
use tumult_collide::material::CombinedMaterial;
use tumult_collide::shape::ShapeData;
use tumult_math::simd::{Kernel, Pack, Simd};

use crate::collider::data::ColliderData;
use crate::contact::pair_context::{graze_share, reuse_for, slop_for, thinnest};
use crate::contact::plain_pairs::{PairLanes, PlainPairs, Renewed};
use crate::solver::body_access::BodyAccess;
use crate::solver::kernels::PairKernel;

impl<'a, S: Geometry> PlainPairs<'a, S> {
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
