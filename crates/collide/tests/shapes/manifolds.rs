//! Every pair of convex pieces, at random poses from deep overlap to well apart.

use std::collections::BTreeMap;
use std::f32::consts::FRAC_PI_2;

use tumult_collide::narrow_phase::{CollideSettings, ContactManifold};
use tumult_collide::shape::{ConvexPiece, Piece, PieceIndex, ShapeData, shape_data};
use tumult_collide::tolerances::Tolerances;
use tumult_collide::{Geometry, Shape};
use tumult_math::glam::{Vec2, Vec3, vec3};
use tumult_math::{D2, D3, Pose, Rotation, Vector};

use crate::random::Random;
use crate::reference::{gap_along, outside_core, search};
use crate::support_maps::{cone, rounded_box};

const TRIALS: usize = 1500;
/// The most by which a choice between nearly equal axes, or rounding, may move a result: a quarter of the slop.
const TOLERANCE: f32 = 0.00125;

/// A kind of shape, and how to make one at random. A surface, which has one piece, comes last.
type Maker<S> = (&'static str, fn(&mut Random) -> Shape<S>);

fn size(random: &mut Random) -> f32 {
    random.between(0.2, 2.0)
}

#[test]
fn every_pair_in_2d() {
    check_pairs::<D2>(&[
        ("circle", |random| Shape::circle(0.5 * size(random))),
        ("rectangle", |random| Shape::rectangle(size(random), size(random))),
        ("capsule", |random| Shape::<D2>::capsule(size(random), 0.3 * size(random))),
        ("polygon", |random| Shape::<D2>::convex_hull((0..9).map(|_| random.vector::<Vec2>(1.0)))),
        ("segment", |random| Shape::segment(random.unit::<Vec2>() * 1.5, random.vector(1.0))),
    ]);
}

#[test]
fn every_pair_in_3d() {
    check_pairs::<D3>(&[
        ("sphere", |random| Shape::sphere(0.5 * size(random))),
        ("box", |random| Shape::cuboid(size(random), size(random), size(random))),
        ("capsule", |random| Shape::<D3>::capsule(size(random), 0.3 * size(random))),
        ("cylinder", |random| Shape::cylinder(size(random), 0.5 * size(random))),
        ("hull", |random| Shape::<D3>::convex_hull((0..14).map(|_| random.vector::<Vec3>(1.0)))),
        ("hull of many corners", |random| {
            Shape::<D3>::convex_hull((0..48).map(|_| random.unit::<Vec3>() * vec3(1.0, 0.4, 0.7)))
        }),
        ("cone", |random| cone(size(random), 0.5 * size(random))),
        ("rounded box", |random| rounded_box(0.5 * vec3(size(random), size(random), size(random)), 0.1)),
        ("triangle", |random| Shape::mesh([0; 3].map(|_| random.vector(1.5)), [[0, 1, 2]])),
    ]);
}

fn check_pairs<S: Geometry>(makers: &[Maker<S>]) {
    let mut faults = BTreeMap::<String, (usize, f32, usize)>::new();
    for (index, (first, make_a)) in makers.iter().enumerate().take(makers.len() - 1) {
        for (second, make_b) in &makers[index..] {
            for trial in 0..TRIALS {
                let random = &mut Random(trial as u64);
                let shapes = [make_a(random), make_b(random)];
                let pieces = shapes.each_ref().map(|shape| shape_data(shape).unwrap().piece(PieceIndex::default()));
                let pose = pose_near::<S>(&pieces, random);
                let with_surface = !shape_data(&shapes[1]).unwrap().class().is_convex();
                check::<S>(pieces, pose, with_surface, random, |rule, error, limit| {
                    if error > limit || error.is_nan() {
                        let fault = faults.entry(format!("{first} and {second}: {rule}")).or_insert((0, error, trial));
                        *fault =
                            if error > fault.1 { (fault.0 + 1, error, trial) } else { (fault.0 + 1, fault.1, fault.2) };
                    }
                });
            }
        }
    }
    let lines = faults
        .iter()
        .map(|(rule, (count, error, trial))| format!("{rule}: {count} times, worst {error} in trial {trial}\n"));
    assert!(faults.is_empty(), "{}", lines.collect::<String>());
}

/// A pose for the second piece: often square to the first or nearly so, and mostly about touching it.
fn pose_near<S: Geometry>(pieces: &[Piece<'_, S>; 2], random: &mut Random) -> Pose<S> {
    let axes = if S::DIMENSIONS == 2 { 1 } else { 3 };
    let square = S::Rotation::from_turn(S::Angular::axis(random.below(axes)) * (FRAC_PI_2 * random.below(4) as f32));
    let tilt = [0.0, 0.002, 0.05, 3.0, 3.0][random.below(5)];
    let pose = Pose::new(random.vector(1.2), S::Rotation::from_turn(random.vector(tilt)).compose(square));
    let goal = match random.below(8) {
        0 => return pose,
        1 => return Pose::new(S::Vector::axis(random.below(S::DIMENSIONS)) * (0.1 * random.below(3) as f32), square),
        2 => random.between(-0.1, 0.1),
        _ => random.between(-0.01, 0.01),
    };
    let (gap, axis) = search(random, 100, |axis| gap_along::<S>(pieces, &pose, axis));
    Pose::new(pose.position() + axis * (goal - gap), pose.rotation())
}

/// Calls `rule` with the name of each rule, by how much it is broken, and by how much it may be.
fn check<S: Geometry>(
    [a, b]: [Piece<'_, S>; 2],
    pose: Pose<S>,
    with_surface: bool,
    random: &mut Random,
    mut rule: impl FnMut(&str, f32, f32),
) {
    let settings = CollideSettings::manifold(&Tolerances::new(1.0), 0.0);
    let (best, _) = search(random, 300, |axis| gap_along::<S>(&[a, b], &pose, axis));
    // A solid deep in a surface is pushed to the side that its centre is on, even if the other is nearer.
    let is_least = !with_surface || best > -0.05;
    let hinted = CollideSettings { cached_axis: random.unit(), ..settings };
    let orders = [([a, b], pose, settings), ([b, a], pose.inverse(), settings), ([a, b], pose, hinted)];
    let results = orders.map(|(pieces, pose, settings)| {
        let manifold: ContactManifold<S> = S::collide(&pieces[0], &pieces[1], &pose, &settings);
        let ContactManifold { normal, distance, count, .. } = manifold;
        rule("the normal is a unit", (normal.length() - 1.0).abs(), 1e-4);
        // A face may take the place of a nearly equal normal in a manifold, so the proof is the distance's own axis.
        let alone =
            S::collide(&pieces[0], &pieces[1], &pose, &CollideSettings::distance(&Tolerances::new(1.0), f32::MAX));
        let proven = [normal, alone.normal].map(|axis| gap_along::<S>(&pieces, &pose, axis));
        rule("a distance alone has no points", alone.count as f32, 0.0);
        rule("its axis shows a distance alone", alone.distance - proven[1], 1e-5);
        rule("some axis shows the distance", distance - proven[0].max(proven[1]).max(best), TOLERANCE);
        if best < 0.0 && distance < 0.0 {
            if is_least {
                rule("no axis shows less overlap", best - distance, TOLERANCE - 0.01 * best);
                rule("no axis shows less overlap alone", best - alone.distance, TOLERANCE - 0.01 * best);
            }
            rule("overlapping parts have points", if count == 0 { -distance } else { 0.0 }, TOLERANCE);
        }
        rule("parts that are apart do not overlap", best.min(-distance), TOLERANCE);
        rule("distant parts have no points", if count > 0 { best } else { 0.0 }, 3.0 * settings.contact_distance);

        let mut lowest = f32::INFINITY;
        for point in manifold.points() {
            let outside = outside_core::<S>(&pieces[0], point.on_a, random)
                .max(outside_core::<S>(&pieces[1], point.on_b, random));
            let across = pose.transform_point(point.on_b) - point.on_a;
            let separation = across.dot(normal) - pieces[0].radius() - pieces[1].radius();
            lowest = lowest.min(separation);
            // In an overlap, the end that is put on the other's face may stick out as far as the overlap is deep.
            rule("points lie on the shapes", outside, TOLERANCE + (-distance).max(0.0));
            rule("no point is deeper than the overlap", distance - separation, TOLERANCE + 0.01 * distance.abs());
        }
        if count > 0 && (-0.02..0.0).contains(&distance) {
            rule("a point bears the overlap", lowest - distance.max(-settings.slop), settings.slop);
        }
        distance
    });
    if best < 0.0 && is_least {
        rule("the order does not matter", (results[0] - results[1]).abs(), TOLERANCE - 0.01 * best);
    }
}
