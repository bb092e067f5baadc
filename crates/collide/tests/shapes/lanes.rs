//! Eight 2D pairs at once, against one at a time, which `manifolds.rs` holds to brute force.

use tumult_collide::Shape;
use tumult_collide::narrow_phase::{ContactManifold, WidePairs};
use tumult_collide::shape::{Piece, PieceIndex, ShapeData, shape_data};
use tumult_collide::toi::{Sweep, ToiInput};
use tumult_collide::tolerances::Tolerances;
use tumult_math::glam::Vec2;
use tumult_math::simd::{Kernel, LANES, Lanes, Lanes2, Pack, Simd, Wide, Wide2, dispatch};
use tumult_math::{D2, Pose2, SimdLevel};

use crate::random::Random;
use crate::reference::{gap_along, search};

const GRAZE: f32 = 0.001;
/// A fiftieth of the slop, by which one axis must beat another.
const TOLERANCE: f32 = 1e-4;

/// The first body is at the origin and at rest.
struct Pair {
    shapes: [Shape<D2>; 2],
    offsets: [Pose2; 2],
    pose: Pose2,
    translation: Vec2,
    turn: f32,
}

impl Pair {
    fn any(random: &mut Random) -> Self {
        let shapes = [0; 2].map(|_| match (random.below(4), random.between(0.2, 2.0), random.between(0.2, 2.0)) {
            (0, size, _) => Shape::circle(0.5 * size),
            (1, width, height) => Shape::rectangle(width, height),
            (2, height, width) => Shape::<D2>::capsule(height, 0.3 * width),
            _ => Shape::<D2>::convex_hull((0..8).map(|_| random.vector::<Vec2>(1.0))),
        });
        let mut any_pose = |reach| Pose2::new(random.vector(reach), random.rotation::<D2>());
        let (offsets, pose, speed) =
            ([any_pose(0.3), any_pose(0.3)], any_pose(2.0), [0.0, 0.002, 0.05][random.below(3)]);
        let mut pair =
            Self { shapes, offsets, pose, translation: random.vector(speed), turn: random.between(-1.0, 1.0) * speed };
        let between = (pose * offsets[1]).relative_to(&offsets[0]);
        let (gap, axis) = search(random, 100, |axis| gap_along::<D2>(&pair.pieces(), &between, axis));
        let shift = offsets[0].transform_vector(axis) * (random.between(-0.02, 0.04) - gap);
        pair.pose = Pose2::new(pose.position() + shift, pose.rotation());
        pair
    }

    fn pieces(&self) -> [Piece<'_, D2>; 2] {
        self.shapes.each_ref().map(|shape| shape_data(shape).unwrap().piece(PieceIndex::default()))
    }

    fn extent(&self) -> f32 {
        shape_data(&self.shapes[1]).unwrap().extent_from(self.offsets[1].inverse().position()).0
    }

    fn alone(&self) -> (ContactManifold<D2>, f32) {
        let Self { offsets, pose, translation, turn, .. } = *self;
        let moving = Sweep {
            start: pose * offsets[1],
            pivot: pose.position(),
            translation,
            rotation: turn,
            max_extent: self.extent(),
        };
        let sweeps = [&Sweep::linear(offsets[0], Vec2::ZERO), &moving];
        ToiInput { pieces: self.pieces(), sweeps, tolerances: &Tolerances::new(1.0) }
            .speculative_manifold(Vec2::ZERO, GRAZE)
    }
}

#[derive(Clone, Debug, PartialEq)]
enum Verdict {
    Unsure,
    Apart(Vec2, f32),
    Touching(Vec2, f32, Vec<[Vec2; 2]>),
}

struct AtOnce<'a>(&'a [Pair]);

impl Kernel for AtOnce<'_> {
    type Output = Vec<Verdict>;

    fn run<L: Simd>(self, simd: L) -> Vec<Verdict> {
        let numbers =
            |of: &dyn Fn(&Pair) -> f32| Lanes(std::array::from_fn(|lane| self.0.get(lane).map_or(0.0, of))).load(simd);
        let vectors =
            |of: &dyn Fn(&Pair) -> Vec2| Wide2 { x: numbers(&|pair| of(pair).x), y: numbers(&|pair| of(pair).y) };
        let offset = |side: usize| {
            [vectors(&|pair| pair.offsets[side].position()), vectors(&|pair| pair.offsets[side].rotation().x_axis())]
        };
        let convex = |piece| if let Piece::<D2>::Convex(convex) = piece { convex } else { panic!("it is not convex") };
        let pieces: Vec<_> = self.0.iter().map(|pair| pair.pieces().map(convex)).enumerate().collect();
        let found = WidePairs {
            offsets: [offset(0), offset(1)],
            position: vectors(&|pair| pair.pose.position()),
            rotation: vectors(&|pair| pair.pose.rotation().x_axis()),
            translation: vectors(&|pair| pair.translation),
            turn: numbers(&|pair| pair.turn),
            own_turn: Wide::splat(simd, 0.0),
            max_extent: numbers(&Pair::extent),
            slop: Wide::splat(simd, Tolerances::new(1.0).slop),
            graze: Wide::splat(simd, GRAZE),
            contact_distance: Tolerances::new(1.0).speculative,
        }
        .collide(&pieces);
        let verdict = |lane: usize| {
            let get = |vectors: Wide2<L>| {
                Vec2::get(&Lanes2([Lanes(vectors.x.to_array()), Lanes(vectors.y.to_array())]), lane)
            };
            let (has, normal, distance) =
                (|bits: u8| bits >> lane & 1 != 0, get(found.normal), found.distance.to_array()[lane]);
            let points = found.points.iter().take(1 + usize::from(has(found.has_two.bits())));
            match () {
                () if has(found.touching) => {
                    Verdict::Touching(normal, distance, points.map(|ends| ends.map(get)).collect())
                }
                () if has(found.apart) => Verdict::Apart(normal, distance),
                () => Verdict::Unsure,
            }
        };
        (0..self.0.len()).map(verdict).collect()
    }
}

#[test]
fn a_lane_finds_what_its_pair_does_alone() {
    let (mut random, mut counts) = (Random(3), [0; 3]);
    for trial in 0..2000 {
        let pairs = [0; LANES].map(|_| Pair::any(&mut random));
        for (pair, verdict) in pairs.iter().zip(dispatch(SimdLevel::Best, AtOnce(&pairs))) {
            assert_eq!(verdict, dispatch(SimdLevel::Baseline, AtOnce(std::slice::from_ref(pair)))[0], "trial {trial}");
            let ((expected, time), [on_a, on_b]) = (pair.alone(), pair.offsets);
            let context = format!("trial {trial}: {verdict:?} for {expected:?} at {time}");
            match verdict {
                Verdict::Unsure => counts[0] += 1,
                Verdict::Apart(normal, distance) => {
                    let between = (pair.pose * on_b).relative_to(&on_a);
                    let gap = gap_along::<D2>(&pair.pieces(), &between, on_a.inverse_transform_vector(normal));
                    assert!(expected.count == 0 && (gap - distance).abs() < TOLERANCE, "{context}");
                    counts[1] += 1;
                }
                // One face must beat another by the tolerance. Right at that margin, rounding chooses.
                Verdict::Touching(_, distance, _)
                    if ((distance - expected.distance).abs() - TOLERANCE).abs() < 1e-6 =>
                {
                    counts[0] += 1
                }
                Verdict::Touching(normal, distance, points) => {
                    assert!(time == 0.0 && points.len() == expected.count, "{context}");
                    assert!(normal.distance(on_a.transform_vector(expected.normal)) < TOLERANCE, "{context}");
                    assert!((distance - expected.distance).abs() < TOLERANCE, "{context}");
                    for (ends, point) in points.iter().zip(expected.points()) {
                        assert!(ends[0].distance(on_a.transform_point(point.on_a)) < TOLERANCE, "{context}");
                        assert!(ends[1].distance(on_b.transform_point(point.on_b)) < TOLERANCE, "{context}");
                    }
                    counts[2] += 1;
                }
            }
        }
    }
    assert!(counts[0] < 4000 && counts[1] > 3000 && counts[2] > 6000, "unsure, apart and touching: {counts:?}");
}
