//! The 3D narrow phase: chooses the algorithm for a pair of convex pieces.
//!
//! | Pair | Normal | File |
//! | --- | --- | --- |
//! | anything and a sphere | the closest point to the centre | `ball.rs` |
//! | two boxes | SAT on fifteen axes | `cuboids.rs` |
//! | two hulls, or a hull and a box | SAT with the Gauss map | `sat_axis.rs`, `sat.rs` |
//! | a curved solid and any other | GJK if the cores are apart, else EPA | `convex.rs`, `gjk.rs`, `epa.rs` |
//! | any solid and a triangle | one of those, less ghost collisions | `on_triangle.rs` |
//!
//! Given the normal, `clip.rs` clips the two faces that look along it for the contact points.

mod ball;
mod cell_cull;
mod clip;
mod convex;
mod cuboids;
mod epa;
mod gjk;
mod on_triangle;
mod sat;
mod sat_axis;
mod transform;
mod triangle_cull;

pub(super) use cell_cull::cull_cells;
pub(super) use clip::clip_by_plane;
pub(super) use convex::{clip_to_face, support_face};
pub(super) use gjk::{Witness, witness};
pub(super) use triangle_cull::cull_triangles;
use tumult_math::glam::Vec3;
use tumult_math::{D3, Pose3};

use super::piece::Piece3;
use crate::narrow_phase::{CollideSettings, ContactManifold};

pub(super) fn collide(a: &Piece3, b: &Piece3, pose: &Pose3, settings: &CollideSettings<D3>) -> ContactManifold<D3> {
    if a.rank() > b.rank() {
        let settings =
            CollideSettings { cached_axis: -pose.inverse_transform_vector(settings.cached_axis), ..*settings };
        let mut manifold = in_order(b, a, &pose.inverse(), &settings);
        manifold.flip(pose);
        return manifold;
    }
    in_order(a, b, pose, settings)
}

fn in_order(a: &Piece3, b: &Piece3, pose: &Pose3, settings: &CollideSettings<D3>) -> ContactManifold<D3> {
    debug_assert!(a.rank() <= b.rank(), "the pieces are in order");
    match (a, b) {
        (_, Piece3::Ball(radius)) => ball::collide(a, pose.position(), *radius, settings),
        (_, Piece3::Triangle(triangle)) => on_triangle::collide(a, triangle, pose, settings),
        (Piece3::Cuboid(a), Piece3::Cuboid(b)) => cuboids::collide(*a, *b, pose, settings),
        _ => {
            if settings.cached_axis != Vec3::ZERO {
                let gap = gjk::gap_along(a, b, pose, settings.cached_axis);
                if gap > settings.max_distance {
                    return ContactManifold::new(settings.cached_axis, gap);
                }
            }
            if b.rank() == 0 {
                a.with_polytope(|a| b.with_polytope(|b| sat::polytopes(a, b, pose, settings)))
            } else {
                convex::manifold(a, b, pose, gjk::witness(a, b, pose, settings), settings)
            }
        }
    }
}
