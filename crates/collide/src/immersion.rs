//! How much of one shape is inside another.
//!
//! The shape is cut into triangles or tetrahedra about its centre, and each is clipped by the other's planes. Round
//! shapes take part as polygons and polyhedra, within about 1% by volume.

use smallvec::SmallVec;
use tumult_math::internal::Vector;
use tumult_math::{Aabb, Pose};

use crate::geometry::{Form, Geometry, Part};

type Plane<V> = (V, f32);

/// The share of the volume of `form`, at `pose`, that is inside `zone`, and the centroid of that share.
///
/// The pose and the centroid are in the zone's coordinates.
pub fn immersion<S: Geometry>(zone: &S::Form, form: &S::Form, pose: &Pose<S>) -> Option<(f32, S::Vector)> {
    // A ball's facets do not turn with it, or they would give it a torque.
    let pose = if form.is_ball() { Pose::at(pose.position()) } else { *pose };
    let (volume, bounds) = (form.measure().volume, form.bounds(&pose));
    if volume.amount == 0.0 {
        return None;
    }
    let center = pose.transform_point(volume.center);
    let (mut share, mut moment) = (0.0, S::Vector::ZERO);
    zone.parts_in(&bounds, |index| match cutting_planes(&zone.part(index), &bounds, center) {
        None => {}
        Some(planes) if planes.is_empty() => share += 1.0,
        Some(planes) => {
            let (mut whole, mut inside) = (0.0, (0.0, S::Vector::ZERO));
            form.for_each_part(|part| {
                part.facets(|facet| {
                    let mut simplex = [S::Vector::ZERO; 4];
                    simplex
                        .iter_mut()
                        .zip(facet)
                        .for_each(|(corner, &point)| *corner = pose.transform_vector(point - volume.center));
                    let size = S::facet_area(facet).dot(facet[0] - volume.center);
                    whole += size;
                    clip::<S>(simplex, size, &planes, &mut inside);
                });
            });
            (share, moment) = (share + inside.0 / whole, moment + inside.1 / whole);
        }
    });
    (share > 0.0).then(|| (share.min(1.0), center + moment / share))
}

/// The planes of `zone` that pass through `bounds`, as seen from `origin`. Nothing if the box is wholly outside one.
fn cutting_planes<S: Geometry>(
    zone: &impl Part<S>,
    bounds: &Aabb<S>,
    origin: S::Vector,
) -> Option<SmallVec<[Plane<S::Vector>; 32]>> {
    let (mut planes, mut is_outside) = (SmallVec::<[Plane<S::Vector>; 32]>::new(), false);
    zone.facets(|facet| {
        let Some((normal, _)) = S::facet_area(facet).direction() else { return };
        let (height, reach) = (normal.dot(bounds.center() - facet[0]), 0.5 * normal.upper(-normal).dot(bounds.size()));
        is_outside |= height >= reach;
        if height > -reach && planes.last().is_none_or(|last| last.0.dot(normal) < 0.999_999) {
            planes.push((normal, normal.dot(facet[0] - origin)));
        }
    });
    (!is_outside).then_some(planes)
}

/// Adds to `sum` the size and first moment of the part of a simplex that is behind all `planes`.
fn clip<S: Geometry>(simplex: [S::Vector; 4], size: f32, planes: &[Plane<S::Vector>], sum: &mut (f32, S::Vector)) {
    let corners = &simplex[..=S::DIMENSIONS];
    let heights_over = |&(normal, offset): &Plane<S::Vector>| simplex.map(|corner| normal.dot(corner) - offset);
    let cuts = |plane: &Plane<S::Vector>| heights_over(plane)[..corners.len()].iter().any(|&height| height > 0.0);
    match planes.iter().position(cuts) {
        Some(first) => split::<S>(simplex, heights_over(&planes[first]), size, &planes[first + 1..], sum),
        None => {
            sum.0 += size;
            sum.1 +=
                corners.iter().fold(S::Vector::ZERO, |total, &corner| total + corner) * (size / corners.len() as f32);
        }
    }
}

/// Splits a simplex where an edge crosses a plane, until no piece does, and goes on with the pieces behind it.
fn split<S: Geometry>(
    simplex: [S::Vector; 4],
    heights: [f32; 4],
    size: f32,
    rest: &[Plane<S::Vector>],
    sum: &mut (f32, S::Vector),
) {
    let find = |test: fn(f32) -> bool| heights[..=S::DIMENSIONS].iter().position(|&height| test(height));
    let Some(inside) = find(|height| height < 0.0) else { return };
    let Some(outside) = find(|height| height > 0.0) else { return clip::<S>(simplex, size, rest, sum) };
    let fraction = heights[inside] / (heights[inside] - heights[outside]);
    for (replaced, share) in [(outside, fraction), (inside, 1.0 - fraction)] {
        let (mut piece, mut heights) = (simplex, heights);
        (piece[replaced], heights[replaced]) = (simplex[inside] + (simplex[outside] - simplex[inside]) * fraction, 0.0);
        split::<S>(piece, heights, size * share, rest, sum);
    }
}
