//! Convex shapes, and their signed distance from eight points at a time.

use glam::{Quat, Vec3};

use tumult_math::Rotation;
use tumult_math::SimdLevel;
use tumult_math::simd::{Kernel, Simd, Wide, Wide3, dispatch};

/// A convex shape in its own coordinates. Sizes are halves. 2D shapes go on for ever along Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Primitive<Planes> {
    /// All within `radius` of a box: a ball, a capsule, a cuboid or a 2D link.
    Rounded {
        /// The box.
        half: Vec3,
        /// The radius.
        radius: f32,
    },
    /// A cylinder along Y.
    Cylinder {
        /// Half its height.
        half: f32,
        /// Its radius.
        radius: f32,
    },
    /// All that is behind some planes, each a unit normal and its distance from the origin.
    Hull(Planes),
    /// A triangle of no thickness.
    Triangle([Vec3; 3]),
}

impl<Planes> Primitive<Planes> {
    /// The half size along Z of a 2D shape.
    pub const ENDLESS: f32 = 1e12;

    /// The same shape, with its planes kept another way.
    #[inline]
    pub fn map<Other>(self, map: impl FnOnce(Planes) -> Other) -> Primitive<Other> {
        match self {
            Self::Rounded { half, radius } => Primitive::Rounded { half, radius },
            Self::Cylinder { half, radius } => Primitive::Cylinder { half, radius },
            Self::Hull(planes) => Primitive::Hull(map(planes)),
            Self::Triangle(corners) => Primitive::Triangle(corners),
        }
    }
}

/// A shape where it is now.
#[derive(Clone, Copy, Debug)]
pub struct PlacedPrimitive<'a> {
    /// Its origin.
    pub position: Vec3,
    /// Where its own axes point.
    pub axes: [Vec3; 3],
    /// Its shape.
    pub primitive: Primitive<&'a [[f32; 4]]>,
}

/// For eight points, a plane that has the whole shape behind it.
#[derive(Clone, Copy)]
pub struct SignedDistance<L: Simd> {
    /// How far each point is in front of its plane; negative inside. Off a hull's corner it is under the true distance.
    pub distance: Wide<L>,
    /// The unit normal, away from the shape.
    pub normal: Wide3<L>,
}

impl<'a> PlacedPrimitive<'a> {
    pub(crate) fn new(position: Vec3, rotation: Quat, primitive: Primitive<&'a [[f32; 4]]>) -> Self {
        Self { position, axes: Vec3::AXES.map(|axis| rotation.rotate(axis)), primitive }
    }

    /// The points of a 3D shape that lie furthest along eight unit `directions`. A hull needs its `corners`.
    #[inline(always)]
    pub fn support_points<L: Simd>(&self, directions: Wide3<L>, corners: &[Vec3]) -> Wide3<L> {
        let (simd, [x, y, z]) = (directions.x.simd(), self.axes);
        let (x, y, z) = (Wide3::splat(simd, x), Wide3::splat(simd, y), Wide3::splat(simd, z));
        let along = Wide3 { x: directions.dot(x), y: directions.dot(y), z: directions.dot(z) };
        let local = match &self.primitive {
            &Primitive::Rounded { half, radius } => {
                let half = Wide3::splat(simd, half);
                Wide3 { x: half.x.copysign(along.x), y: half.y.copysign(along.y), z: half.z.copysign(along.z) }
                    + along * radius
            }
            &Primitive::Cylinder { half, radius } => {
                let scale = (along.x * along.x + along.z * along.z).sqrt().recip_or_zero() * radius;
                Wide3 { y: Wide::splat(simd, half).copysign(along.y), ..along * scale }
            }
            Primitive::Hull(_) => support_of(corners, along),
            Primitive::Triangle(corners) => support_of(corners, along),
        };
        Wide3::splat(simd, self.position) + x * local.x + y * local.y + z * local.z
    }

    /// How far `points` are from the shape, and which way is out.
    #[inline(always)]
    pub fn signed_distance<L: Simd>(&self, points: Wide3<L>) -> SignedDistance<L> {
        let simd = points.x.simd();
        let [x, y, z] = self.axes;
        let (x, y, z) = (Wide3::splat(simd, x), Wide3::splat(simd, y), Wide3::splat(simd, z));
        let offset = points - Wide3::splat(simd, self.position);
        let local = Wide3 { x: offset.dot(x), y: offset.dot(y), z: offset.dot(z) };
        let SignedDistance { distance, normal } = match self.primitive {
            Primitive::Rounded { half, radius } => {
                let core = box_distance(local, half);
                SignedDistance { distance: core.distance - radius, ..core }
            }
            Primitive::Cylinder { half, radius } => cylinder_distance(local, half, radius),
            Primitive::Hull(planes) => hull_distance(local, planes),
            Primitive::Triangle(corners) => triangle_distance(local, corners),
        };
        SignedDistance { distance, normal: x * normal.x + y * normal.y + z * normal.z }
    }
}

#[inline(always)]
fn support_of<L: Simd>(corners: &[Vec3], directions: Wide3<L>) -> Wide3<L> {
    let (mut best, mut reach) = (directions, Wide::splat(directions.x.simd(), f32::MIN));
    for &corner in corners {
        let corner = Wide3::splat(reach.simd(), corner);
        let along = corner.dot(directions);
        (best, reach) = (corner.or_else(along.gt(reach), best), reach.max(along));
    }
    best
}

/// With q = |p| − half, the distance is |max(q, 0)| outside the box, and the largest component of q inside it.
#[inline(always)]
fn box_distance<L: Simd>(point: Wide3<L>, half: Vec3) -> SignedDistance<L> {
    let past = Wide3 { x: point.x.abs() - half.x, y: point.y.abs() - half.y, z: point.z.abs() - half.z };
    let outside = Wide3 { x: past.x.max(0.0), y: past.y.max(0.0), z: past.z.max(0.0) };
    let length = outside.length();
    let (mut distance, mut normal, clear) = (length, outside * length.recip(), length.gt(1e-12));
    if (!clear).any() {
        // Ties go to Y, which is the normal of a link, and up for a point in the very middle of a ball.
        let deepest = past.x.max(past.y).max(past.z);
        let by_y = past.y.eq(deepest);
        let by_x = past.x.eq(deepest) & !by_y;
        let out = Wide3 { x: by_x.select(1.0, 0.0), y: by_y.select(1.0, 0.0), z: (by_x | by_y).select(0.0, 1.0) };
        (distance, normal) = (clear.select(length, deepest), normal.or_else(clear, out));
    }
    let normal = Wide3 { x: normal.x.copysign(point.x), y: normal.y.copysign(point.y), z: normal.z.copysign(point.z) };
    SignedDistance { distance, normal }
}

/// A cylinder is a rectangle swept about Y, so this is the distance to that rectangle in the plane (radial, y).
#[inline(always)]
fn cylinder_distance<L: Simd>(point: Wide3<L>, half: f32, radius: f32) -> SignedDistance<L> {
    let across = (point.x * point.x + point.z * point.z).sqrt();
    let profile = Wide3 { x: across, y: point.y, z: Wide::splat(across.simd(), 0.0) };
    let SignedDistance { distance, normal } = box_distance(profile, Vec3::new(radius, half, Primitive::<()>::ENDLESS));
    let (off_axis, scale) = (across.gt(1e-12), normal.x / across);
    let (x, z) = (off_axis.select(point.x * scale, normal.x), off_axis.select(point.z * scale, 0.0));
    SignedDistance { distance, normal: Wide3 { x, y: normal.y, z } }
}

/// The largest distance from any face's plane: exact inside and over a face, and a lower bound elsewhere.
#[inline(always)]
fn hull_distance<L: Simd>(point: Wide3<L>, planes: &[[f32; 4]]) -> SignedDistance<L> {
    let simd = point.x.simd();
    let mut best = SignedDistance { distance: Wide::splat(simd, f32::MIN), normal: Wide3::splat(simd, Vec3::Y) };
    for &[x, y, z, offset] in planes {
        let normal = Wide3::splat(simd, Vec3::new(x, y, z));
        let distance = normal.dot(point) - offset;
        best.normal = normal.or_else(distance.gt(best.distance), best.normal);
        best.distance = best.distance.max(distance);
    }
    best
}

#[inline(always)]
fn triangle_distance<L: Simd>(point: Wide3<L>, [a, b, c]: [Vec3; 3]) -> SignedDistance<L> {
    let simd = point.x.simd();
    let face = (b - a).cross(c - a).normalize_or(Vec3::Y);
    // Edge by edge, since a sliver's barycentric coordinates lose the square of its aspect ratio in precision.
    let (mut offset, mut square) = (point, Wide::splat(simd, f32::MAX));
    let mut outside = Wide::splat(simd, f32::MIN);
    for (from, to) in [(a, b), (b, c), (c, a)] {
        let (arm, edge) = (point - Wide3::splat(simd, from), Wide3::splat(simd, to - from));
        let along = arm.dot(edge) * from.distance_squared(to).max(f32::MIN_POSITIVE).recip();
        let away = arm - edge * along.max(0.0).min(1.0);
        (offset, square) = (away.or_else(away.dot(away).lt(square), offset), square.min(away.dot(away)));
        outside = outside.max(arm.dot(Wide3::splat(simd, (to - from).cross(face))));
    }
    // Over the face, rounding in the offset of a near point would tilt its normal.
    let face = Wide3::splat(simd, face);
    let (height, length) = (face.dot(point - Wide3::splat(simd, a)), square.sqrt());
    let by_face = outside.lt(0.0) | !length.gt(1e-12);
    let side = Wide::splat(simd, 1.0).copysign(height);
    SignedDistance {
        distance: by_face.select(height.abs(), length),
        normal: (face * side).or_else(by_face, offset * length.recip()),
    }
}

impl PlacedPrimitive<'_> {
    /// The signed distance of one point.
    pub fn distance_to(&self, point: Vec3) -> f32 {
        dispatch(SimdLevel::Best, DistanceTo(self, point))
    }
}

struct DistanceTo<'a>(&'a PlacedPrimitive<'a>, Vec3);

impl Kernel for DistanceTo<'_> {
    type Output = f32;

    #[inline(always)]
    fn run<L: Simd>(self, simd: L) -> f32 {
        self.0.signed_distance(Wide3::splat(simd, self.1)).distance.least()
    }
}
