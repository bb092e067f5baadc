//! Polytope against polytope, by the separating axis test (SAT): the manifold on the axis that `sat_axis.rs` finds.

use parry3d::query::sweep_toi::{SimplexCache, ToiProxy, proxy_distance};
use tumult_core::ArrayMapExt;
use tumult_math::glam::{Quat, Vec3};
use tumult_math::simd::dispatch;
use tumult_math::{D3, Pose3};

use super::clip::{add_points, clip_faces, clip_faces_along};
use super::sat_axis::{AxisSearch, SeparatingAxis};
use super::transform::Transform;
use crate::d3::polytope::{Edge, Face, Polytope};
use crate::narrow_phase::{CollideSettings, ContactManifold};
use crate::segment::nearest_pair;

pub(super) fn polytopes(
    a: &Polytope,
    b: &Polytope,
    pose: &Pose3,
    settings: &CollideSettings<D3>,
) -> ContactManifold<D3> {
    let to_a = Transform::new(pose);
    let (solids, to) = ([a, b], [&to_a, &to_a.inverse()]);
    match dispatch(settings.level, AxisSearch { solids, to, settings }) {
        SeparatingAxis::Edges { edges, normal, gap } => on_edges(solids, to, (normal, gap), edges, settings),
        SeparatingAxis::Face { side, face, gap } => {
            let mut manifold =
                on_face([solids[side], solids[1 - side]], [to[side], to[1 - side]], (face, gap), settings);
            if side == 1 {
                manifold.flip(pose);
            }
            manifold
        }
    }
}

/// The manifold on a face of the first solid.
fn on_face(
    [a, b]: [&Polytope; 2],
    [to_a, to_b]: [&Transform; 2],
    (face, gap): (&Face, f32),
    settings: &CollideSettings<D3>,
) -> ContactManifold<D3> {
    let mut manifold = ContactManifold::new(face.normal, gap);
    if gap <= settings.contact_distance {
        let incident = b.outline(b.face_toward(to_b.rotation * -face.normal), |corner| to_a.point(corner));
        let clipped = clip_faces(&a.outline(face, |corner| corner), face.normal, &incident, settings.point_distance);
        add_points(&mut manifold, &clipped, true, |point| to_b.point(point));
        if manifold.count == 0 && gap < settings.slop {
            add_nearest_points(&mut manifold, [a, b], [to_a, to_b], settings);
        }
    }
    manifold
}

/// For solids that meet just beside the chosen face: where they are nearest once drawn apart along its normal.
#[cold]
fn add_nearest_points(
    manifold: &mut ContactManifold<D3>,
    solids: [&Polytope; 2],
    [to_a, to_b]: [&Transform; 2],
    settings: &CollideSettings<D3>,
) {
    let lift = manifold.normal * (settings.slop - manifold.distance);
    let pose = parry3d::math::Pose::from_parts(to_a.translation + lift, Quat::from_mat3(&to_a.rotation));
    let [a, b] = solids.each(|solid| ToiProxy::from_points(solid.vertices, 0.0));
    let found = proxy_distance(&pose, &a, &b, false, &mut SimplexCache::default());
    if manifold.distance < 0.0 || found.normal.dot(manifold.normal) > 0.999 {
        manifold.push_local(found.point_a, to_b.point(found.point_b - lift));
    }
}

fn on_edges(
    [a, b]: [&Polytope; 2],
    [to_a, to_b]: [&Transform; 2],
    (normal, gap): (Vec3, f32),
    [edge_a, edge_b]: [&Edge; 2],
    settings: &CollideSettings<D3>,
) -> ContactManifold<D3> {
    let mut manifold = ContactManifold::new(normal, gap);
    if gap > settings.contact_distance {
        return manifold;
    }
    let (face_a, face_b) = (a.face_beside(edge_a, normal), b.face_beside(edge_b, to_b.rotation * -normal));
    if face_a.normal.dot(normal) > 0.1 {
        let incident = b.outline(face_b, |corner| to_a.point(corner));
        let clipped = clip_faces_along(
            &a.outline(face_a, |corner| corner),
            face_a.normal,
            normal,
            &incident,
            settings.point_distance,
        );
        add_points(&mut manifold, &clipped, true, |point| to_b.point(point));
    }
    if manifold.count == 0 {
        let (on_a, on_b) = nearest_pair(a.ends(edge_a), b.ends(edge_b).each(|end| to_a.point(end)));
        manifold.push_local(on_a, to_b.point(on_b));
    }
    manifold
}
