//! The 2D narrow phase: contact manifolds between rounded convex polygons, by the separating axis test (SAT).
//!
//! Two convex polygons are apart exactly when one of them has an edge with the whole of the other in front of it. The
//! separation of an edge through p with normal n is min over the other's vertices v of n·(v − p). The edge with the
//! greatest is the reference face. The other polygon's edge that most opposes it is the incident face, which is clipped
//! to the reference face's ends for up to two points (Catto, "Contact Manifolds", GDC 2007). A radius only subtracts
//! from the separation, except between two corners, where the normal joins the closest points.

use tumult_core::ArrayMapExt;
use tumult_math::glam::{Vec2, Vec4, vec4};
use tumult_math::{D2, Pose2, Vector};

use super::piece::Piece2;
use crate::narrow_phase::{CollideSettings, ContactManifold, SHALLOW};
use crate::segment::{clip_beside, nearest_pair};
use crate::shape::{ConvexPiece, falls_away};

/// Rounded shapes meet on a face, and not at its end, while the axis between their closest points is within this cosine of its normal.
pub(super) const ON_FACE: f32 = 0.9995;

pub(super) fn collide(a: &Piece2, b: &Piece2, pose: &Pose2, settings: &CollideSettings<D2>) -> ContactManifold<D2> {
    let is_circle = |piece: &Piece2| piece.vertices.len() == 1;
    if (is_circle(a) && !is_circle(b)) || (b.ghost_vertices.is_some() && a.ghost_vertices.is_none()) {
        let settings =
            CollideSettings { cached_axis: -pose.inverse_transform_vector(settings.cached_axis), ..*settings };
        return collide(b, a, &pose.inverse(), &settings).flipped(pose);
    }
    let manifold =
        if is_circle(b) { with_circle(a, pose.position(), b.radius, settings) } else { polygons(a, b, pose, settings) };
    match a.ghost_vertices {
        Some(ghost_vertices) if manifold.count > 0 && is_ghost_collision(a, ghost_vertices, manifold.normal) => {
            let on_face = if is_circle(b) {
                across_valley(a, ghost_vertices, (pose.position(), b.radius), manifold.distance, settings)
            } else {
                on_segment_face(a, b, pose, manifold.distance, settings)
            };
            on_face.unwrap_or(ContactManifold { count: 0, ..manifold })
        }
        _ => manifold,
    }
}

/// The closest point to the centre is on the edge that it is highest over, or at one of that edge's ends.
fn with_circle(a: &Piece2, center: Vec2, radius: f32, settings: &CollideSettings<D2>) -> ContactManifold<D2> {
    let radii = a.radius + radius;
    if a.vertices.len() == 1 {
        let (normal, distance) = center.direction().unwrap_or((Vec2::Y, 0.0));
        return ContactManifold::with_ball(Vec2::ZERO, normal, distance - radii, settings);
    }
    let (face, height) = best_of(a, |vertex, normal| normal.dot(center - vertex));
    let [from, to] = a.edge(face);
    let corner = match ((center - from).dot(to - from) < 0.0, (center - to).dot(from - to) < 0.0) {
        _ if height < 0.0 => None,
        (true, _) => Some(from),
        (_, true) => Some(to),
        _ => None,
    };
    match corner.and_then(|corner| Some((corner, (center - corner).direction()?))) {
        Some((corner, (normal, distance))) => ContactManifold::with_ball(corner, normal, distance - radii, settings),
        None => {
            ContactManifold::with_ball(center - a.normals[face] * height, a.normals[face], height - radii, settings)
        }
    }
}

/// The edge with the highest `score` of its first vertex and its normal.
#[inline]
fn best_of(piece: &Piece2, score: impl Fn(Vec2, Vec2) -> f32) -> (usize, f32) {
    let (mut best, mut highest) = (0, f32::NEG_INFINITY);
    for (index, (&vertex, &normal)) in piece.vertices.iter().zip(piece.normals).enumerate() {
        let score = score(vertex, normal);
        best = std::hint::select_unpredictable(score > highest, index, best);
        highest = highest.upper(score);
    }
    (best, highest)
}

/// How far the core of `b`, at `pose`, is in front of the line through `point`.
#[inline]
fn height_over(point: Vec2, normal: Vec2, b: &Piece2, pose: &Pose2) -> f32 {
    let local = pose.inverse_transform_vector(normal);
    let lowest = b.vertices.iter().fold(f32::INFINITY, |lowest, vertex| lowest.lower(vertex.dot(local)));
    lowest + normal.dot(pose.position() - point)
}

/// The edge of `a` that the core of `b` is furthest in front of, and how far. It tries four edges at a time.
#[inline]
fn max_separation(a: &Piece2, b: &Piece2, pose: &Pose2) -> (usize, f32) {
    debug_assert!(a.normals.len() >= 2, "a circle has no edges");
    let (last, turn, at) = (a.normals.len() - 1, pose.rotation().x_axis(), pose.position());
    let (mut best, mut widest) = (0, f32::NEG_INFINITY);
    for first in (0..=last).step_by(4) {
        let columns = |vectors: &[Vec2]| {
            let vector = |lane: usize| vectors[last.min(first + lane)];
            let (p, q, r, s) = (vector(0), vector(1), vector(2), vector(3));
            (vec4(p.x, q.x, r.x, s.x), vec4(p.y, q.y, r.y, s.y))
        };
        let ((normal_x, normal_y), (x, y)) = (columns(a.normals), columns(a.vertices));
        let (local_x, local_y) = (normal_x * turn.x + normal_y * turn.y, normal_y * turn.x - normal_x * turn.y);
        let lowest = b
            .vertices
            .iter()
            .fold(Vec4::INFINITY, |lowest, vertex| lowest.min(local_x * vertex.x + local_y * vertex.y));
        let gaps = lowest + (normal_x * (at.x - x) + normal_y * (at.y - y));
        for (lane, gap) in gaps.to_array().into_iter().enumerate() {
            best = std::hint::select_unpredictable(gap > widest, first + lane, best);
            widest = widest.upper(gap);
        }
    }
    (best, widest)
}

fn polygons(a: &Piece2, b: &Piece2, pose: &Pose2, settings: &CollideSettings<D2>) -> ContactManifold<D2> {
    let radii = a.radius + b.radius;
    if settings.cached_axis != Vec2::ZERO {
        let gap = height_over(a.support(settings.cached_axis), settings.cached_axis, b, pose) - radii;
        if gap > settings.max_distance {
            return ContactManifold::new(settings.cached_axis, gap);
        }
    }
    let (face_a, height_a) = max_separation(a, b, pose);
    if height_a - radii > settings.max_distance {
        return ContactManifold::new(a.normals[face_a], height_a - radii);
    }
    let inverse = pose.inverse();
    let (face_b, height_b) = max_separation(b, a, &inverse);
    if height_b > height_a + settings.axis_tolerance() {
        on_face_or_corner(b, (face_b, height_b), a, &inverse, settings).flipped(pose)
    } else {
        on_face_or_corner(a, (face_a, height_a), b, pose, settings)
    }
}

/// The manifold for the best separating edge of `a`. Rounded shapes may instead meet at that edge's end.
#[inline]
fn on_face_or_corner(
    a: &Piece2,
    (face, height): (usize, f32),
    b: &Piece2,
    pose: &Pose2,
    settings: &CollideSettings<D2>,
) -> ContactManifold<D2> {
    let (normal, radii) = (a.normals[face], a.radius + b.radius);
    if height - radii > settings.max_distance || (radii == 0.0 && height > settings.contact_distance) {
        return ContactManifold::new(normal, height - radii);
    }
    let incident = incident_edge(b, pose, normal);
    if radii > 0.0 && height > -settings.axis_tolerance() {
        let (on_a, on_b) = nearest_pair(a.edge(face), incident);
        if let Some((axis, distance)) = (on_b - on_a).direction()
            && distance > settings.axis_tolerance()
            && axis.dot(normal) < ON_FACE
        {
            let mut manifold = ContactManifold::new(axis, height_over(a.support(axis), axis, b, pose) - radii);
            if manifold.distance <= settings.contact_distance {
                manifold.push(on_a, on_b, pose);
            }
            return manifold;
        }
    }
    let mut manifold = ContactManifold::new(normal, height - radii);
    if manifold.distance <= settings.contact_distance {
        let lowest = clip(&mut manifold, a.edge(face), incident, pose, settings.point_distance + radii);
        if radii > 0.0 && (manifold.count == 0 || lowest > height.upper(0.0) + 0.2 * settings.slop) {
            // The nearest end is just past the face, so clipping cut it off.
            let (on_a, on_b) = nearest_pair(a.edge(face), incident);
            if manifold.count == 0 || normal.dot(on_b - on_a) < lowest - 0.2 * settings.slop {
                manifold.count = 0;
                manifold.push(on_a, on_b, pose);
            }
        }
    }
    manifold
}

/// The edge of `b` that most nearly faces against `normal`, in the first piece's coordinates.
#[inline]
fn incident_edge(b: &Piece2, pose: &Pose2, normal: Vec2) -> [Vec2; 2] {
    let local = pose.inverse_transform_vector(normal);
    b.edge(best_of(b, |_, other| -other.dot(local)).0).each(|end| pose.transform_point(end))
}

/// Adds the ends of the part of `incident` that is over `face`, if they are below `limit`. Returns the lower height.
#[inline]
fn clip(manifold: &mut ContactManifold<D2>, face: [Vec2; 2], incident: [Vec2; 2], pose: &Pose2, limit: f32) -> f32 {
    let mut lowest = f32::INFINITY;
    for point in clip_beside(incident, face).into_iter().flatten() {
        let height = manifold.normal.dot(point - face[0]);
        lowest = lowest.lower(height);
        if height <= limit {
            manifold.push(point - manifold.normal * height, point, pose);
        }
    }
    lowest
}

/// Gives `manifold` the points of `b` over the edge of `a` that has its normal, if the lowest is in contact.
pub(super) fn clip_to_face(
    a: &Piece2,
    b: &Piece2,
    pose: &Pose2,
    settings: &CollideSettings<D2>,
    manifold: &mut ContactManifold<D2>,
) {
    let normal = manifold.normal;
    let incident = if b.normals.is_empty() { [pose.position(); 2] } else { incident_edge(b, pose, normal) };
    let face = a.edge(best_of(a, |_, own| own.dot(normal)).0);
    let lowest = clip(manifold, face, incident, pose, settings.point_distance + b.radius);
    manifold.count =
        if lowest - b.radius > settings.contact_distance { 0 } else { manifold.count.min(b.vertices.len()) };
}

/// The axis from the core of `a` to that of `b`, and their closest or deepest points. Apart, one of those is a vertex.
pub(super) fn witness(a: &Piece2, b: &Piece2, pose: &Pose2, settings: &CollideSettings<D2>) -> [Vec2; 3] {
    let [a, b] = [a, b].map(|piece| Piece2::new(piece.vertices, piece.normals, 0.0));
    let settings =
        CollideSettings { max_distance: f32::MAX, contact_distance: f32::MAX, point_distance: f32::MAX, ..*settings };
    let ContactManifold { normal, distance, .. } = collide(&a, &b, pose, &settings);
    let nearest = |piece: &Piece2, point: Vec2| with_circle(piece, point, 0.0, &settings).points[0].on_a;
    let of_b = b.vertices.iter().map(|&vertex| pose.transform_point(vertex)).map(|on_b| [nearest(&a, on_b), on_b]);
    let of_a =
        a.vertices.iter().map(|&on_a| [on_a, pose.transform_point(nearest(&b, pose.inverse_transform_point(on_a)))]);
    let closest = of_b.chain(of_a).min_by(|[a, b], [c, d]| a.distance_squared(*b).total_cmp(&c.distance_squared(*d)));
    match closest.filter(|_| distance >= 0.0) {
        Some([on_a, on_b]) => [(on_b - on_a).try_normalize().unwrap_or(normal), on_a, on_b],
        None if a.normals.contains(&normal) => {
            let on_b = pose.transform_point(b.support(pose.inverse_transform_vector(-normal)));
            [normal, on_b - normal * distance, on_b]
        }
        None => [normal, a.support(normal), a.support(normal) + normal * distance],
    }
}

/// Whether a contact with this normal is a ghost collision: on an end of the segment where the chain goes on and rises.
fn is_ghost_collision(segment: &Piece2, ghost_vertices: &[Vec2; 2], normal: Vec2) -> bool {
    if segment.normals.contains(&normal) {
        return false;
    }
    let end = usize::from(normal.dot(segment.vertices[1] - segment.vertices[0]) > 0.0);
    !falls_away(normal, ghost_vertices[end] - segment.vertices[end])
}

/// The manifold of a circle that is just past a segment's end, if a valley lies there.
fn across_valley(
    segment: &Piece2,
    ghost_vertices: &[Vec2; 2],
    (center, radius): (Vec2, f32),
    distance: f32,
    settings: &CollideSettings<D2>,
) -> Option<ContactManifold<D2>> {
    let (face, height) = best_of(segment, |vertex, normal| normal.dot(center - vertex));
    let (normal, [from, to]) = (segment.normals[face], segment.edge(0));
    let end = usize::from((center - from).dot(to - from) > 0.0);
    let beyond = ghost_vertices[end] - segment.vertices[end];
    let (is_valley, is_shallow) = (!falls_away(normal, beyond), || normal.dot(beyond) < SHALLOW * beyond.length());
    (is_valley && settings.reaches_across_valley(height - radius, distance, radius, is_shallow))
        .then(|| ContactManifold::with_ball(center - normal * height, normal, height - radius, settings))
}

/// The manifold on the segment's own face, unless that is much deeper than the true `distance`.
fn on_segment_face(
    segment: &Piece2,
    b: &Piece2,
    pose: &Pose2,
    distance: f32,
    settings: &CollideSettings<D2>,
) -> Option<ContactManifold<D2>> {
    let (face, height) = max_separation(segment, b, pose);
    let mut manifold = ContactManifold::new(segment.normals[face], height - b.radius);
    let incident = incident_edge(b, pose, manifold.normal);
    let lowest = clip(&mut manifold, segment.edge(face), incident, pose, settings.point_distance + b.radius) - b.radius;
    manifold.distance = distance;
    (distance - 4.0 * settings.slop..=settings.contact_distance).contains(&lowest).then_some(manifold)
}
