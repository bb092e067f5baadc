//! Chooses the routine for a pair of parts.

use tumult_math::glam::{Mat3, Vec3};
use tumult_math::internal::Vector;
use tumult_math::{D3, Pose3};

use super::clip::{Patch, patch};
use super::part::Part3;
use super::polytope::Polytope;
use super::triangle::Triangle;
use super::{ball, cuboids, rounded, separating_axis};
use crate::collision::{Collision, Reach};
use crate::geometry::Part;

/// A pose as a matrix, which is quicker once several vectors go through it.
#[derive(Clone, Copy)]
pub(super) struct Transform {
    pub(super) turn: Mat3,
    pub(super) shift: Vec3,
}

impl Transform {
    #[inline]
    pub(super) fn new(pose: &Pose3) -> Self {
        Self { turn: Mat3::from_quat(pose.rotation()), shift: pose.position() }
    }

    #[inline]
    pub(super) fn inverse(&self) -> Self {
        let turn = self.turn.transpose();
        Self { turn, shift: turn * -self.shift }
    }

    #[inline]
    pub(super) fn point(&self, point: Vec3) -> Vec3 {
        self.turn * point + self.shift
    }
}

pub(super) fn collide(a: &Part3, b: &Part3, pose: &Pose3, reach: &Reach<D3>) -> Collision<D3> {
    if a.rank() > b.rank() {
        let reach = Reach { hint: -pose.inverse_transform_vector(reach.hint), ..*reach };
        return in_order(b, a, &pose.inverse(), &reach).flipped(pose);
    }
    in_order(a, b, pose, reach)
}

fn in_order(a: &Part3, b: &Part3, pose: &Pose3, reach: &Reach<D3>) -> Collision<D3> {
    match (a, b) {
        (_, Part3::Ball(radius)) => ball::collide(a, pose.position(), *radius, reach),
        (_, Part3::Triangle(triangle)) => with_triangle(a, triangle, pose, reach),
        (Part3::Cuboid(a), Part3::Cuboid(b)) => cuboids::collide(*a, *b, pose, reach),
        _ => {
            if reach.hint != Vec3::ZERO {
                let gap = gap_along(a, b, pose, reach.hint);
                if gap > reach.enough {
                    return Collision::new(reach.hint, gap);
                }
            }
            if b.rank() == 0 {
                Polytope::with(a, |a| Polytope::with(b, |b| separating_axis::polytopes(a, b, pose, reach)))
            } else {
                rounded::collide(a, b, pose, reach)
            }
        }
    }
}

/// The gap between two parts along the unit `axis`.
#[inline]
pub(super) fn gap_along(a: &Part3, b: &Part3, pose: &Pose3, axis: Vec3) -> f32 {
    let local = pose.inverse_transform_vector(axis);
    b.support(-local).dot(local) + (pose.position() - a.support(axis)).dot(axis) - a.radius() - b.radius()
}

/// Adds a patch whose reference face is on the first part, or else on the second. All is in the first's coordinates.
#[inline]
pub(super) fn add_patch(collision: &mut Collision<D3>, patch: &Patch, face_on_a: bool, to_b: impl Fn(Vec3) -> Vec3) {
    for &(point, height) in patch {
        let across = collision.normal * height;
        let (on_a, on_b) = if face_on_a { (point - across, point) } else { (point, point + across) };
        collision.push_local(on_a, to_b(on_b));
    }
}

fn with_triangle(a: &Part3, in_mesh: &Triangle, pose: &Pose3, reach: &Reach<D3>) -> Collision<D3> {
    let triangle = in_mesh.moved(pose);
    let (center, b) = (a.center(), Part3::Triangle(triangle));
    let (nearest, interior) = triangle.nearest(center);
    let toward =
        (nearest - center).direction().map_or_else(|| triangle.cross().normalize_or(Vec3::Y), |(unit, _)| unit);
    let lowest = triangle.corners.iter().fold(f32::INFINITY, |lowest, corner| lowest.lower(corner.dot(toward)));
    let mut collision = Collision::new(toward, lowest - a.support(toward).dot(toward) - a.radius());
    if collision.distance > reach.enough {
        return collision;
    }
    let owns = |normal: Vec3| in_mesh.owns(-pose.inverse_transform_vector(normal));
    if let Part3::Ball(_) = a {
        if collision.distance <= reach.touch && (interior || owns(toward)) {
            collision.push(center, nearest, pose);
        }
        return collision;
    }

    let (up, outline) = triangle.side_toward(center - nearest);
    let face_gap = up.dot(a.support(-up) - outline[0]) - a.radius();
    if face_gap > reach.enough {
        return Collision::new(-up, face_gap);
    }
    let on_face = |distance: f32| {
        let mut collision = Collision::new(-up, distance);
        if distance <= reach.touch {
            let patch = patch(&outline, up, &mut rounded::feature(a, -up, None).1, reach.points + a.radius());
            // When the face stands in for an internal edge, it may be far from where the parts really meet.
            let lowest = patch.iter().fold(f32::INFINITY, |lowest, point| lowest.lower(point.1)) - a.radius();
            if (distance - 4.0 * reach.slop..=reach.touch).contains(&lowest) {
                add_patch(&mut collision, &patch, false, |point| pose.inverse_transform_point(point));
            }
        }
        collision
    };
    let found = match a.rank() {
        0 => Polytope::with(a, |a| separating_axis::beating_triangle_face(a, &triangle, face_gap, reach, owns)),
        _ => Some(rounded::collide(a, &b, &Pose3::IDENTITY, reach)),
    };
    match found {
        None => on_face(face_gap),
        Some(found) if found.distance > reach.touch => found,
        Some(mut found) if found.count > 0 && (a.rank() == 0 || owns(found.normal)) => {
            found.points.iter_mut().for_each(|point| point.on_b = pose.inverse_transform_point(point.on_b));
            found
        }
        Some(found) => {
            Some(on_face(found.distance)).filter(|face| face.count > 0).unwrap_or(Collision { count: 0, ..found })
        }
    }
}
