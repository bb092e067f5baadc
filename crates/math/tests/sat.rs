//! The separating axis test against a search that knows nothing of axes.

use std::f32::consts::TAU;

use proptest::prelude::*;
use tumult_math::glam::{Vec2, vec2};
use tumult_math::separate_polygons;

fn edges(corners: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    (0..corners.len()).map(|index| (corners[index], corners[(index + 1) % corners.len()]))
}

/// Whether two edges cross, or one polygon holds a corner of the other.
fn intersect(first: &[Vec2], second: &[Vec2]) -> bool {
    let is_left = |(start, end): (Vec2, Vec2), point: Vec2| (end - start).perp_dot(point - start) > 0.0;
    let divides = |edge, (start, end)| is_left(edge, start) != is_left(edge, end);
    let holds =
        |corners, point| [true, false].iter().any(|&side| edges(corners).all(|edge| is_left(edge, point) == side));
    edges(first).any(|a| edges(second).any(|b| divides(a, b) && divides(b, a)))
        || holds(first, second[0])
        || holds(second, first[0])
}

fn moved(corners: &[Vec2], shift: Vec2) -> Vec<Vec2> {
    corners.iter().map(|&corner| corner + shift).collect()
}

fn square(center: Vec2, size: f32) -> Vec<Vec2> {
    [vec2(-0.5, -0.5), vec2(0.5, -0.5), vec2(0.5, 0.5), vec2(-0.5, 0.5)].map(|corner| center + corner * size).into()
}

prop_compose! {
    /// Corners on an ellipse, wound either way.
    fn polygons()(
        jitters in prop::collection::vec(0.0_f32..0.8, 3..12),
        radii in prop::array::uniform2(0.2_f32..3.0),
        center in prop::array::uniform2(-2.0_f32..2.0),
        angle in 0.0..TAU,
        turn in prop::sample::select(&[TAU, -TAU][..]),
    ) -> Vec<Vec2> {
        let corner = |(index, jitter)| {
            let on_ellipse = Vec2::from_angle((index as f32 + jitter) * turn / jitters.len() as f32) * Vec2::from(radii);
            Vec2::from(center) + Vec2::from_angle(angle).rotate(on_ellipse)
        };
        jitters.iter().copied().enumerate().map(corner).collect()
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(1000))]

    #[test]
    fn sat_matches_brute_force(first in polygons(), second in polygons()) {
        const MARGIN: f32 = 1e-3;
        let Some(separation) = separate_polygons(&first, &second).unwrap() else {
            prop_assert!(!intersect(&first, &second));
            return Ok(());
        };
        prop_assert!(separation.direction.is_normalized());
        prop_assert!(!intersect(&moved(&first, separation.shift() + separation.direction * MARGIN), &second));
        let shorter = separation.distance - MARGIN;
        if shorter > 0.0 {
            prop_assert!(intersect(&first, &second));
            for degrees in 0..360 {
                let direction = Vec2::from_angle((degrees as f32).to_radians()).rotate(separation.direction);
                prop_assert!(intersect(&moved(&first, direction * shorter), &second));
            }
        }
    }

    #[test]
    fn corners_that_repeat_or_lie_along_an_edge_change_nothing(first in polygons(), second in polygons()) {
        let [first, second] = [first, second].map(|corners| moved(&corners, vec2(40.0, -25.0)));
        let padded: Vec<_> = edges(&first).flat_map(|(start, end)| [start, start, start.lerp(end, 0.3)]).collect();
        let distance = |corners| separate_polygons(corners, &second).unwrap().map_or(0.0, |found| found.distance);
        prop_assert!((distance(&first) - distance(&padded)).abs() < 1e-4);
    }
}

#[test]
fn a_held_polygon_leaves_by_the_nearest_side() {
    let (small, large) = (square(vec2(3.0, 1.0), 1.0), square(Vec2::ZERO, 10.0));
    assert_eq!(separate_polygons(&small, &large).unwrap().unwrap().shift(), vec2(2.5, 0.0));
    assert_eq!(separate_polygons(&large, &small).unwrap().unwrap().shift(), vec2(-2.5, 0.0));
}

#[test]
fn touching_counts() {
    let (a, b) = (vec2(0.1, 0.7), vec2(2.3, -0.9));
    let touch = separate_polygons(&[a, b, vec2(3.0, 3.0)], &[a, b, vec2(-3.0, -3.0)]).unwrap().unwrap();
    assert!(touch.distance == 0.0 && touch.direction.abs_diff_eq((b - a).perp().normalize(), 1e-6));
}

#[test]
fn bad_polygons_are_named() {
    let ring = |count: usize, stride: usize| -> Vec<_> {
        (0..count).map(|index| Vec2::from_angle((index * stride) as f32 * TAU / count as f32)).collect()
    };
    let hollow = (0..1000).map(|index| index as f32 / 500.0 - 1.0).map(|x| vec2(x, 0.01 * x * x));
    let cases = [
        (vec![], "has 0"),
        (vec![Vec2::ZERO, Vec2::X], "has 2"),
        (ring(1025, 1), "has 1025"),
        (vec![Vec2::ZERO, Vec2::X, Vec2::NAN], "finite"),
        (vec![Vec2::ONE; 3], "no area"),
        (vec![vec2(0.1, 0.3), vec2(0.2, 0.6), vec2(0.7, 2.1)], "no area"),
        (vec![Vec2::ZERO, Vec2::X, Vec2::splat(0.2), Vec2::Y], "concave"),
        (hollow.chain([Vec2::NEG_Y]).collect(), "concave"),
        (vec![Vec2::ZERO, Vec2::ONE, Vec2::X, Vec2::Y], "crosses"),
        (ring(5, 2), "crosses"),
    ];
    let good = ring(1024, 1);
    for (bad, cause) in cases {
        for (result, name) in [(separate_polygons(&bad, &good), "first"), (separate_polygons(&good, &bad), "second")] {
            let message = result.unwrap_err().to_string();
            assert!(message.contains(name) && message.contains(cause), "{message}");
        }
    }
}
