//! Collides eight plain pairs at once, and writes their manifolds straight into their lanes.

use tumult_collide::Geometry;
use tumult_collide::narrow_phase::{WideManifold, WidePairs};
use tumult_dynamics::solver::{
    BodyAccess, COPLANAR_COSINE, CachedRelativePoseLanes, ContactLanes, PairKernel, PairLanes, PlainPairs, Renewed,
    Side, VelocityPair, WARM_START_COSINE, slack_for,
};
use tumult_math::D2;
use tumult_math::glam::Vec2;
use tumult_math::simd::{Lanes, Lanes2, Mask, Simd, Wide, Wide2};

use crate::records::{StartPose, Velocities};

pub enum Pairs {}

impl PairKernel<D2> for Pairs {
    #[inline(always)]
    fn takes(piece: &<D2 as Geometry>::Convex<'_>) -> bool {
        piece.fits_in_lane()
    }

    #[inline(always)]
    fn renew<L: Simd>(simd: L, bodies: &BodyAccess<D2>, pairs: &PlainPairs<D2>, lanes: PairLanes<D2>) -> Renewed {
        let (a, b) = (StartPose::gather(simd, bodies, Side::A), StartPose::gather(simd, bodies, Side::B));
        let (mut velocities, between) = (Velocities::gather(simd, bodies), b.center - a.center);
        // A ball that spins in place does not move its surface.
        velocities.a.angular = pairs.arms[0].load(simd).eq(0.0).select(0.0, velocities.a.angular);
        let motion = WidePairs {
            offsets: [
                [pairs.positions[0].load(simd), pairs.rotations[0].load(simd)],
                [pairs.positions[1].load(simd), pairs.rotations[1].load(simd)],
            ],
            position: a.rotation.unrotate(between),
            rotation: a.rotation.unrotate(b.rotation),
            translation: a.rotation.unrotate(velocities.b.linear - velocities.a.at(between)) * pairs.dt,
            turn: (velocities.b.angular - velocities.a.angular) * pairs.dt,
            own_turn: velocities.a.angular * pairs.dt,
            max_extent: pairs.arms[1].load(simd),
            slop: pairs.slop.load(simd),
            graze: pairs.graze.load(simd),
            contact_distance: pairs.tolerances.speculative,
        };
        let found = motion.collide(&pairs.pieces);
        match lanes {
            PairLanes::Apart(cache) => {
                let (lanes, slack) = (found.apart & pairs.lanes, slack_for(found.distance, pairs.tolerances));
                Writer(Mask::from_bits(simd, lanes)).cache(cache, &motion, found.normal, slack);
                Renewed { lanes, proven: 0 }
            }
            PairLanes::Touching(state) => {
                let lanes = found.touching & pairs.lanes;
                let writer = Writer(Mask::from_bits(simd, lanes));
                let agreement = found.normal.dot(state.manifold.cache.normal.load(simd));
                writer.points(state, &found, agreement.gt(WARM_START_COSINE));
                writer.cache(&mut state.manifold.cache, &motion, found.normal, pairs.reuse.load(simd));
                writer.vectors(&mut state.manifold.axes, a.rotation);
                writer.properties(state, pairs, found.distance);
                Renewed { lanes, proven: (agreement.gt(COPLANAR_COSINE) & state.impulse.load(simd).gt(0.0)).bits() }
            }
        }
    }
}

/// Writes to some of the lanes.
#[derive(Clone, Copy)]
struct Writer<L: Simd>(Mask<L>);

impl<L: Simd> Writer<L> {
    #[inline(always)]
    fn numbers(self, lanes: &mut Lanes, values: Wide<L>) {
        lanes.store(self.0.select(values, lanes.load(values.simd())));
    }

    #[inline(always)]
    fn vectors(self, lanes: &mut Lanes2, values: Wide2<L>) {
        lanes.store(values.or_else(self.0, lanes.load(values.x.simd())));
    }

    #[inline(always)]
    fn cache(self, cache: &mut CachedRelativePoseLanes<D2>, motion: &WidePairs<L>, normal: Wide2<L>, slack: Wide<L>) {
        self.vectors(&mut cache.position, motion.position);
        self.vectors(&mut cache.rotation, motion.rotation);
        self.vectors(&mut cache.normal, normal);
        self.numbers(&mut cache.arm, motion.max_extent);
        self.numbers(&mut cache.slack, slack);
    }

    /// Where the new manifold `is_warm`, each old point's force goes to the nearer new one.
    #[inline(always)]
    fn points(self, state: &mut ContactLanes<D2>, found: &WideManifold<L>, is_warm: Mask<L>) {
        let (simd, manifold) = (found.distance.simd(), &mut state.manifold);
        let mut forces = [Wide::splat(simd, 0.0); 2];
        for (index, old) in manifold.points.iter().enumerate() {
            let force = (is_warm & manifold.count.load(simd).gt(index as f32)).select(old.force.load(simd), 0.0);
            let (first, second) = (found.points[0][1] - old.on_b.load(simd), found.points[1][1] - old.on_b.load(simd));
            let is_second = found.has_two & second.dot(second).lt(first.dot(first));
            forces = [forces[0] + is_second.select(0.0, force), forces[1] + is_second.select(force, 0.0)];
        }
        for (index, point) in manifold.points.iter_mut().enumerate() {
            self.vectors(&mut point.on_a, found.points[index][0]);
            self.vectors(&mut point.on_b, found.points[index][1]);
            self.numbers(&mut point.force, forces[index]);
        }
        self.numbers(&mut manifold.count, found.has_two.select(2.0, 1.0));
        Self(self.0 & !is_warm).vectors(&mut state.friction_force, Wide2::splat(simd, Vec2::ZERO));
    }

    #[inline(always)]
    fn properties(self, state: &mut ContactLanes<D2>, pairs: &PlainPairs<D2>, distance: Wide<L>) {
        let (simd, manifold, push_speed) = (distance.simd(), &mut state.manifold, pairs.tolerances.push_speed);
        self.numbers(&mut manifold.radii[0], pairs.radii[0].load(simd));
        self.numbers(&mut manifold.radii[1], pairs.radii[1].load(simd));
        self.numbers(&mut manifold.is_ball, pairs.is_ball.load(simd));
        self.numbers(&mut manifold.friction, pairs.friction.load(simd));
        self.numbers(&mut manifold.restitution, pairs.restitution.load(simd));
        self.numbers(&mut manifold.rolling, pairs.rolling.load(simd));
        self.vectors(&mut manifold.conveyor, Wide2::splat(simd, Vec2::ZERO));
        // A deep overlap goes on parting as gently as it began to.
        let is_deep = distance.lt(-pairs.tolerances.speculative);
        let push_speeds = is_deep.select(manifold.push_speed.load(simd).min(push_speed), push_speed);
        self.numbers(&mut manifold.push_speed, push_speeds);
    }
}
