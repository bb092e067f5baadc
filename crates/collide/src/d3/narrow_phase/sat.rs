//! Polytope against polytope, by the separating axis test (SAT).
//!
//! The axis with the widest gap is a face normal of the Minkowski difference: a face normal of either polytope, or the
//! cross product of an edge of each. On the Gauss map an edge is the arc between its faces' normals, and two edges make
//! such a face only if their arcs cross, which takes three sign tests. The gap is then that between the edges
//! themselves (Gregorius, "The Separating Axis Test between Convex Polyhedra", GDC 2013).
//!
//! Before that, a ball inside each solid prunes the other's features. A face's gap is at most the height of the ball's
//! centre over it, less the ball's radius. An edge's axis lies between its faces' normals, so the centre's height along
//! it is at most the greater of those two heights, times the secant of half the angle between them. The same holds
//! for any point of the other solid, and its deepest vertex so far prunes most where the solids are long or flat.

use parry3d::query::sweep_toi::{SimplexCache, ToiProxy, proxy_distance};
use smallvec::SmallVec;
use tumult_core::ArrayMapExt;
use tumult_math::glam::{Quat, Vec3};
use tumult_math::{D3, Pose3, Vector};

use super::clip::{add_points, clip_faces, clip_faces_along};
use super::transform::Transform;
use crate::d3::polytope::{Edge, Face, Polytope};
use crate::narrow_phase::{CollideSettings, ContactManifold};
use crate::segment::nearest_pair;

/// Edges at an angle with a smaller sine give no usable axis. The faces beside them give one instead.
pub(super) const PARALLEL: f32 = 0.005;

type Heights = SmallVec<[[f32; 2]; 64]>;

/// One solid's view of the other.
struct SatSide<'a> {
    own: &'a Polytope<'a>,
    other: &'a Polytope<'a>,
    to_other: &'a Transform,
    /// For each face, the height of the other's inner ball's centre over it, and room for that of its lowest vertex.
    heights: &'a mut [[f32; 2]],
    /// The other's vertex that is lowest over the best face so far.
    lowest: Vec3,
}

impl<'a> SatSide<'a> {
    #[inline(always)]
    fn new(
        own: &'a Polytope,
        other: &'a Polytope,
        [to_other, from_other]: [&'a Transform; 2],
        room: &'a mut Heights,
    ) -> Self {
        let own_center = own.inner_center_near(from_other.translation);
        let center = from_other.point(other.inner_center_near(to_other.point(own_center)));
        room.extend(own.faces.iter().map(|face| [face.height(center), 0.0]));
        Self { own, other, to_other, lowest: center, heights: room }
    }

    /// The gap over a face, and the other's lowest vertex there.
    #[inline]
    fn gap(&self, face: &Face) -> (f32, Vec3) {
        let Transform { rotation, translation } = self.to_other;
        let normal = *rotation * face.normal;
        let (lowest, vertex) = self.other.lowest_vertex(normal);
        (lowest - normal.dot(*translation) - face.offset, rotation.mul_transpose_vec3(vertex - *translation))
    }

    /// The face that looks most squarely at the other solid, and its gap.
    #[inline]
    fn likely_face(&mut self) -> (f32, usize) {
        let highest = self.heights.iter().fold(f32::NEG_INFINITY, |highest, height| highest.upper(height[0]));
        let face = self.heights.iter().position(|height| height[0] == highest).unwrap_or_default();
        let gap;
        (gap, self.lowest) = self.gap(&self.own.faces[face]);
        (gap, face)
    }

    /// Improves on `best` with any face whose gap could also be over `floor`.
    #[inline]
    fn best_face(&mut self, mut best: (f32, usize), floor: f32) -> (f32, usize) {
        let tried = best.1;
        for (index, (face, [height, _])) in self.own.faces.iter().zip(&*self.heights).enumerate() {
            if ((height - self.other.inner_radius).lower(face.height(self.lowest)) > best.0.upper(floor))
                & (index != tried)
            {
                let (gap, lowest) = self.gap(face);
                if gap > best.0 {
                    (best, self.lowest) = ((gap, index), lowest);
                }
            }
        }
        best
    }

    /// Visits the edges whose gap could be over `floor`.
    #[inline(always)]
    fn edges_over(&mut self, floor: f32, mut visit: impl FnMut(&'a Edge)) {
        let heights = &mut *self.heights;
        heights.iter_mut().zip(self.own.faces).for_each(|(heights, face)| heights[1] = face.height(self.lowest));
        for edge in self.own.edges {
            let [first, second] = edge.faces.each(|face| heights[usize::from(face)]);
            let reach =
                |point: usize| first[point].upper(second[point]).upper(first[point].upper(second[point]) * edge.secant);
            if (reach(0) - self.other.inner_radius).lower(reach(1)) > floor {
                visit(edge);
            }
        }
    }

    /// The manifold on one of its faces, in its own coordinates.
    fn on_face(
        &self,
        (gap, face): (f32, usize),
        from_other: &Transform,
        settings: &CollideSettings<D3>,
    ) -> ContactManifold<D3> {
        let face = &self.own.faces[face];
        let mut manifold = ContactManifold::new(face.normal, gap);
        if gap <= settings.contact_distance {
            let facing = self.other.face_toward(self.to_other.rotation * -face.normal);
            let mut incident = self.other.outline(facing, |corner| from_other.point(corner));
            let clipped = clip_faces(
                &self.own.outline(face, |corner| corner),
                face.normal,
                &mut incident,
                settings.point_distance,
            );
            add_points(&mut manifold, &clipped, true, |point| self.to_other.point(point));
            if manifold.count == 0 && gap < settings.slop {
                self.add_nearest_points(&mut manifold, from_other, settings);
            }
        }
        manifold
    }

    /// For solids that meet just beside the chosen face: where they are nearest once drawn apart along its normal.
    #[cold]
    fn add_nearest_points(
        &self,
        manifold: &mut ContactManifold<D3>,
        from_other: &Transform,
        settings: &CollideSettings<D3>,
    ) {
        let lift = manifold.normal * (settings.slop - manifold.distance);
        let pose =
            parry3d::math::Pose::from_parts(from_other.translation + lift, Quat::from_mat3(&from_other.rotation));
        let [own, other] = [self.own, self.other].each(|solid| ToiProxy::from_points(solid.vertices, 0.0));
        let found = proxy_distance(&pose, &own, &other, false, &mut SimplexCache::default());
        if manifold.distance < 0.0 || found.normal.dot(manifold.normal) > 0.999 {
            manifold.push_local(found.point_a, self.to_other.point(found.point_b - lift));
        }
    }
}

pub(super) fn polytopes(
    a: &Polytope,
    b: &Polytope,
    pose: &Pose3,
    settings: &CollideSettings<D3>,
) -> ContactManifold<D3> {
    let to_a = Transform::new(pose);
    let to_b = to_a.inverse();
    let (mut room_a, mut room_b) = (Heights::new(), Heights::new());
    let mut side_a = SatSide::new(a, b, [&to_b, &to_a], &mut room_a);
    let face_a = side_a.likely_face();
    if face_a.0 > settings.max_distance {
        return ContactManifold::new(a.faces[face_a.1].normal, face_a.0);
    }
    let mut side_b = SatSide::new(b, a, [&to_a, &to_b], &mut room_b);
    let face_b = side_b.likely_face();
    let face_a = side_a.best_face(face_a, face_b.0 - settings.axis_tolerance());
    let face_b = side_b.best_face(face_b, face_a.0 + settings.axis_tolerance());

    let face_gap = face_a.0.upper(face_b.0);
    let floor = face_gap + 5.0 * settings.axis_tolerance();
    if face_gap <= settings.max_distance
        && let Some((normal, edges)) = best_edges(&mut side_a, &mut side_b, floor)
    {
        // Measured again on all vertices, because a merged face's edges stray a little from its plane.
        let gap = b.lowest(to_b.rotation * normal) + normal.dot(to_a.translation) + a.lowest(-normal);
        if gap > face_gap {
            return on_edges([&side_a, &side_b], (normal, gap), edges, settings);
        }
    }
    if face_b.0 > face_a.0 + settings.axis_tolerance() {
        side_b.on_face(face_b, &to_b, settings).flipped(pose)
    } else {
        side_a.on_face(face_a, &to_a, settings)
    }
}

/// An edge of the second solid, in the first one's coordinates.
#[derive(Clone, Copy)]
struct MovedEdge<'a> {
    edge: &'a Edge,
    start: Vec3,
    along: Vec3,
    normals: [Vec3; 2],
}

fn best_edges<'a>(side_a: &mut SatSide<'a>, side_b: &mut SatSide<'a>, floor: f32) -> Option<(Vec3, [&'a Edge; 2])> {
    let (a, b, to_a) = (side_a.own, side_b.own, side_b.to_other);
    let moved = |edge: &'a Edge| {
        let [start, end] = b.ends(edge);
        MovedEdge {
            edge,
            start: to_a.point(start),
            along: to_a.rotation * (end - start),
            normals: b.normals(edge).each(|normal| to_a.rotation * normal),
        }
    };
    let mut edges_b = SmallVec::<[MovedEdge; 48]>::new();
    side_b.edges_over(floor, |edge| edges_b.push(moved(edge)));
    if edges_b.is_empty() {
        return None;
    }
    let (mut best, mut widest) = (None, floor);
    side_a.edges_over(floor, |edge| {
        let (ends, normals) = (a.ends(edge), a.normals(edge));
        let along = ends[1] - ends[0];
        for other in &edges_b {
            let (on_a, on_b) =
                (other.normals.each(|normal| normal.dot(along)), normals.each(|normal| normal.dot(other.along)));
            let arcs_cross = (on_a[0] * on_a[1] < 0.0) & (on_b[0] * on_b[1] < 0.0) & (on_a[0] * on_b[1] < 0.0);
            if arcs_cross && let Some(axis) = edge_axis(along, other.along, normals) {
                let gap = axis.dot(other.start - ends[0]);
                if gap > widest {
                    (best, widest) = (Some((axis, [edge, other.edge])), gap);
                }
            }
        }
    });
    best
}

/// The unit axis across two edges, pointing out of the solid whose faces at the first have these `normals`.
#[inline]
pub(super) fn edge_axis(along: Vec3, other: Vec3, normals: [Vec3; 2]) -> Option<Vec3> {
    let axis = along.cross(other);
    let is_sound = axis.length_squared() > PARALLEL * PARALLEL * along.length_squared() * other.length_squared();
    is_sound.then(|| axis * (axis.dot(normals[0] + normals[1]).signum() / axis.length()))
}

fn on_edges(
    sides: [&SatSide; 2],
    (normal, gap): (Vec3, f32),
    [edge_a, edge_b]: [&Edge; 2],
    settings: &CollideSettings<D3>,
) -> ContactManifold<D3> {
    let mut manifold = ContactManifold::new(normal, gap);
    if gap > settings.contact_distance {
        return manifold;
    }
    let (a, b, to_b, to_a) = (sides[0].own, sides[1].own, sides[0].to_other, sides[1].to_other);
    let (face_a, face_b) = (a.face_beside(edge_a, normal), b.face_beside(edge_b, to_b.rotation * -normal));
    if face_a.normal.dot(normal) > 0.1 {
        let mut incident = b.outline(face_b, |corner| to_a.point(corner));
        let clipped = clip_faces_along(
            &a.outline(face_a, |corner| corner),
            face_a.normal,
            normal,
            &mut incident,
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
