//! Capsules and cylinders against anything but a ball. parry finds the normal, and the faces there give the points.

use parry3d::query::details::contact_support_map_support_map_with_params;
use parry3d::query::gjk::{GJKResult, VoronoiSimplex};
use parry3d::query::sweep_toi::{SimplexCache, ToiProxy, proxy_distance};
use parry3d::shape::SupportMap;
use tumult_math::glam::Vec3;
use tumult_math::internal::{Each, Vector};
use tumult_math::{D3, Pose3};

use super::clip::{Outline, patch};
use super::manifold::{add_patch, gap_along};
use super::part::Part3;
use super::polytope::Polytope;
use crate::collision::{Collision, Reach};
use crate::geometry::Part;
use crate::segment::{clip_beside, nearest_pair, nearest_point};

/// A face within about 3° of the normal takes its place, and sides within 3° of each other lie together.
const ALIGNED: f32 = 0.9985;

/// The nearest or deepest points of two cores, and the axis between them, in the first one's coordinates.
pub(super) struct Witness {
    pub(super) normal: Vec3,
    on_a: Vec3,
    on_b: Vec3,
}

pub(super) fn witness(a: &Part3, b: &Part3, pose: &Pose3, reach: &Reach<D3>) -> Witness {
    nearest_of_cores(a, b, pose, reach).unwrap_or_else(|| deepest(a, b, pose))
}

pub(super) fn manifold(a: &Part3, b: &Part3, pose: &Pose3, witness: Witness, reach: &Reach<D3>) -> Collision<D3> {
    let Witness { normal, on_a, on_b } = witness;
    let radii = a.radius() + b.radius();
    let mut collision = Collision::new(normal, gap_along(a, b, pose, normal));
    if collision.distance > reach.enough {
        return collision;
    }
    let feature_a = |normal: Vec3| feature(a, normal, Some(on_a));
    let feature_b = |normal: Vec3| {
        let (face, mut outline) =
            feature(b, -pose.inverse_transform_vector(normal), Some(pose.inverse_transform_point(on_b)));
        outline.iter_mut().for_each(|corner| *corner = pose.transform_point(*corner));
        (face.map(|face| -pose.transform_vector(face)), outline)
    };
    let ((face_a, outline_a), (face_b, outline_b)) = (feature_a(normal), feature_b(normal));
    let alignment = |face: Option<Vec3>| face.map_or(0.0, |face| face.dot(normal));
    let face_on_a = alignment(face_a) >= alignment(face_b);

    if let Some(face) = if face_on_a { face_a } else { face_b }.filter(|face| face.dot(normal) > ALIGNED) {
        let limit = reach.points + radii;
        let patch = if face_on_a {
            patch(&outline_a, face, &mut incident(b, -face, Some(pose)), limit)
        } else {
            patch(&outline_b, -face, &mut incident(a, face, None), limit)
        };
        // The search's normal is only roughly right, and on a wide face that alone spoils the gap along it.
        let distance = collision.distance.upper(gap_along(a, b, pose, face));
        let lowest = patch.iter().fold(f32::INFINITY, |lowest, point| lowest.lower(point.1)) - radii;
        if distance > collision.distance {
            collision = Collision::new(face, distance);
        }
        if lowest <= (distance + 0.2 * reach.slop).lower(reach.touch) {
            collision.normal = face;
            add_patch(&mut collision, &patch, face_on_a, |point| pose.inverse_transform_point(point));
            return collision;
        }
    }
    if collision.distance > reach.touch {
        return collision;
    }
    let normal = collision.normal;
    if let (&[a0, a1], &[b0, b1]) = (outline_a.as_slice(), outline_b.as_slice())
        && (a1 - a0).normalize().dot((b1 - b0).normalize()).abs() > ALIGNED
        && (a1 - a0).normalize().dot(normal).abs() < 0.05
        && let Some(ends) = clip_beside([b0, b1], [a0, a1])
    {
        ends.into_iter().for_each(|end| collision.push(nearest_point([a0, a1], end), end, pose));
    } else {
        // The search may have used a shrunken cylinder, so the points are set to the true gap.
        let middle = if b.rank() == 1 { on_a } else { on_b - normal * (collision.distance + radii) };
        collision.push(middle, middle + normal * (collision.distance + radii), pose);
    }
    collision
}

fn incident(part: &Part3, direction: Vec3, pose: Option<&Pose3>) -> Outline {
    let pose = pose.unwrap_or(&Pose3::IDENTITY);
    let outline = feature(part, pose.inverse_transform_vector(direction), None).1;
    outline.into_iter().map(|corner| pose.transform_point(corner)).collect()
}

/// The face (with its normal) or the side of a part's core that looks along `direction`.
///
/// A cylinder's cap is an octagon with a corner toward `near`, or else toward the deepest point of the rim.
pub(super) fn feature(part: &Part3, direction: Vec3, near: Option<Vec3>) -> (Option<Vec3>, Outline) {
    match *part {
        Part3::Hull(_) | Part3::Cuboid(_) => Polytope::with(part, |polytope| {
            let face = polytope.face_toward(direction);
            (Some(face.normal), polytope.outline(face, |corner| corner))
        }),
        Part3::Triangle(triangle) => {
            let (normal, outline) = triangle.side_toward(direction);
            (Some(normal), outline)
        }
        Part3::Cylinder { half, radius } if direction.y.abs() > std::f32::consts::FRAC_1_SQRT_2 => {
            let normal = Vec3::Y * direction.y.signum();
            let lean = near.map_or(direction, |near| near / radius).with_y(0.0);
            let u = if lean.length_squared() > 1e-7 { lean.normalize() } else { Vec3::X } * radius;
            let v = normal.cross(u);
            let (p, q) = ((u + v) * std::f32::consts::FRAC_1_SQRT_2, (v - u) * std::f32::consts::FRAC_1_SQRT_2);
            (Some(normal), [u, p, v, q, -u, -p, -v, -q].into_iter().map(|rim| rim + normal * half).collect())
        }
        Part3::Cylinder { half, .. } | Part3::Capsule { half, .. } => {
            let side = part.support(direction);
            (None, Outline::from_slice(&[side.with_y(-half), side.with_y(half)]))
        }
        Part3::Ball(_) => (None, Outline::from_slice(&[Vec3::ZERO])),
    }
}

fn parry_pose(pose: &Pose3) -> parry3d::math::Pose {
    parry3d::math::Pose::from_parts(pose.position(), pose.rotation())
}

/// The witness for cores that are sets of points, if they are clearly apart.
fn nearest_of_cores(a: &Part3, b: &Part3, pose: &Pose3, reach: &Reach<D3>) -> Option<Witness> {
    fn proxy<'a>(part: &'a Part3) -> Option<ToiProxy<'a>> {
        match part {
            Part3::Hull(hull) => Some(ToiProxy::from_points(&hull.vertices, 0.0)),
            Part3::Cuboid(_) => {
                Polytope::with(part, |cuboid| Some(ToiProxy::from_array::<8>(cuboid.vertices.try_into().ok()?, 0.0)))
            }
            Part3::Capsule { half, .. } => Some(ToiProxy::from_array([Vec3::Y * -*half, Vec3::Y * *half], 0.0)),
            Part3::Triangle(triangle) => Some(ToiProxy::from_points(&triangle.corners, 0.0)),
            Part3::Cylinder { .. } | Part3::Ball(_) => None,
        }
    }
    let (on_a, on_b, normal) = if let (Part3::Capsule { half: a, .. }, Part3::Capsule { half: b, .. }) = (a, b) {
        let (on_a, on_b) =
            nearest_pair([Vec3::Y * -*a, Vec3::Y * *a], [-*b, *b].each(|y| pose.transform_point(Vec3::Y * y)));
        (on_a, on_b, (on_b - on_a).normalize_or_zero())
    } else if let (&Part3::Capsule { half, .. }, Part3::Triangle(triangle)) = (a, b)
        && let Some((on_a, on_b)) = triangle.moved(pose).nearest_to_segment([Vec3::Y * -half, Vec3::Y * half])
    {
        (on_a, on_b, (on_b - on_a).normalize_or_zero())
    } else {
        let found = proxy_distance(&parry_pose(pose), &proxy(a)?, &proxy(b)?, false, &mut SimplexCache::default());
        (found.point_a, found.point_b, found.normal)
    };
    let is_sound = (on_b - on_a).dot(normal) > reach.tie() && normal.is_normalized();
    is_sound.then_some(Witness { normal, on_a, on_b })
}

/// A core for parry's general search. A cylinder is shrunk a little, so that at rest it needs no penetration solver.
struct Core<'a>(Part3<'a>);

impl<'a> Core<'a> {
    fn new(part: &Part3<'a>) -> Self {
        Self(match *part {
            Part3::Cylinder { half, radius } => {
                let skin = 0.02 * half.min(radius);
                Part3::Cylinder { half: half - skin, radius: radius - skin }
            }
            other => other,
        })
    }
}

impl SupportMap for Core<'_> {
    fn local_support_point(&self, direction: Vec3) -> Vec3 {
        self.0.support(direction)
    }
}

/// The witness for any two cores. parry's penetration solver allocates, and can fail on flat ones.
fn deepest(a: &Part3, b: &Part3, pose: &Pose3) -> Witness {
    let between = pose.transform_point(b.center()) - a.center();
    let start = between.direction().map_or(Vec3::X, |(unit, _)| unit);
    let found = contact_support_map_support_map_with_params(
        &parry_pose(pose),
        &Core::new(a),
        &Core::new(b),
        f32::MAX,
        &mut VoronoiSimplex::new(),
        Some(start),
    );
    if let GJKResult::ClosestPoints(on_a, on_b, normal) = found
        && (on_a + on_b).is_finite()
        && normal.is_normalized()
    {
        return Witness { normal, on_a, on_b };
    }
    let across = match b {
        Part3::Triangle(triangle) => triangle.cross(),
        _ => Vec3::Y.cross(pose.transform_vector(Vec3::Y)),
    };
    let axes =
        [across.normalize_or(Vec3::X), start, Vec3::X, Vec3::Y, Vec3::Z].into_iter().flat_map(|axis| [axis, -axis]);
    let normal = axes.max_by(|p, q| gap_along(a, b, pose, *p).total_cmp(&gap_along(a, b, pose, *q))).unwrap_or(start);
    let on_a = a.center() + (between - normal * between.dot(normal)) * 0.5;
    Witness { normal, on_a, on_b: on_a + normal * (gap_along(a, b, pose, normal) + a.radius() + b.radius()) }
}
