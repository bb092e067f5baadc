//! The generic convex shape: anything with a support function.

use std::f32::consts::{PI, TAU};
use std::fmt::Debug;

use parry3d::query::details::closest_points_support_map_support_map_with_params;
use parry3d::query::gjk::{GJKResult, VoronoiSimplex};
use parry3d::shape::Ball;
use tumult_core::Result;
use tumult_math::glam::{Vec3, vec3};
use tumult_math::{Aabb3, D3, Rot2};

use super::hull::Hull;
use crate::mass::ShapeProperties;
use crate::ray::{Crossing, RayInterval};
use crate::shape::ShapeDesc;

/// A convex 3D solid that is given by its support function, such as a cone, an ellipsoid or a rounded box.
///
/// That is enough for the whole engine. Contacts, casts and queries use the exact shape, through GJK and EPA. Cloth,
/// fluid, buoyancy, wind and drawing use a convex hull of some of its points, which on a sphere is within 2% of the
/// radius.
pub trait SupportMap: Debug + Send + Sync + 'static {
    /// The point of the core that lies furthest along `direction`, which may be of any length, or zero.
    fn support(&self, direction: Vec3) -> Vec3;
    /// Its volume, centroid, inertia and inner radius.
    fn properties(&self) -> ShapeProperties<D3>;
    /// The description that makes the same shape again, bit for bit.
    fn desc(&self) -> ShapeDesc<'_, D3>;

    /// The radius around the core.
    fn radius(&self) -> f32 {
        0.0
    }

    /// Gives to `corner` the flat face or the straight side of the core that looks most nearly along the unit
    /// `direction`.
    ///
    /// A face's corners go anticlockwise from outside, and its normal is returned. A side has two ends and no normal.
    /// The provided method gives the support point alone, so a shape that can rest on a face or a side would rock on
    /// it.
    fn support_face(&self, direction: Vec3, corner: &mut dyn FnMut(Vec3)) -> Option<Vec3> {
        corner(self.support(direction));
        None
    }

    /// The radius that it rolls on, for rolling resistance.
    fn rolling_radius(&self) -> f32 {
        self.radius()
    }

    /// Whether it is a solid of revolution about its Y axis.
    fn is_revolved(&self) -> bool {
        false
    }

    /// Its description after scaling, if it keeps its kind. Otherwise it becomes a convex hull.
    fn scaled(&self, _scale: Vec3) -> Option<ShapeDesc<'_, D3>> {
        None
    }
}

/// A support map, with what is worked out from it once.
#[derive(Debug)]
pub struct SupportShape {
    pub(super) map: Box<dyn SupportMap>,
    pub(super) radius: f32,
    pub(super) properties: ShapeProperties<D3>,
    pub(super) core_bounds: Aabb3,
    /// The hull of points on its surface, radius included.
    pub(super) hull: Hull,
}

impl SupportShape {
    pub(super) fn new(map: impl SupportMap) -> Result<Self> {
        const MERIDIANS: u8 = 24;
        const PARALLELS: u8 = 12;
        let radius = map.radius();
        let (mut points, mut corners) = (Vec::new(), Vec::new());
        for parallel in 0..=PARALLELS {
            let polar = Rot2::from_angle(PI * f32::from(parallel) / f32::from(PARALLELS)).x_axis();
            for meridian in 0..MERIDIANS {
                let spoke = Rot2::from_angle(TAU * f32::from(meridian) / f32::from(MERIDIANS)).x_axis() * polar.y.abs();
                let direction = vec3(spoke.x, polar.x, spoke.y);
                points.push(map.support(direction) + direction * radius);
                // A flat face or a straight side has many support points, and the hull needs them all.
                corners.clear();
                let normal = map.support_face(direction, &mut |corner| corners.push(corner));
                for outward in [Some(direction), normal].into_iter().flatten() {
                    points.extend(corners.iter().map(|&corner| corner + outward * radius));
                }
            }
        }
        points.sort_unstable_by_key(|point| point.to_array().map(f32::to_bits));
        points.dedup();
        let core_bounds =
            Aabb3::from_points(Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).map(|axis| map.support(axis)));
        Ok(Self { hull: Hull::new(&points)?, radius, properties: map.properties(), core_bounds, map: Box::new(map) })
    }

    /// The interval of a line that is inside, by a ray cast from each side.
    pub(super) fn gjk_ray_interval(&self, origin: Vec3, direction: Vec3) -> Option<RayInterval<Vec3>> {
        // parry's tolerances are absolute, so it is given a shape in the unit ball, and rays from just outside that.
        let core = UnitCore { shape: self, size: 0.5 * self.core_bounds.size().length() + self.radius };
        let middle = direction.dot(self.core_bounds.center() - origin);
        let nearest = (origin + direction * middle - self.core_bounds.center()) / core.size;
        let crossing = |sign: f32| {
            let Crossing { distance, normal } = core.cast_ray(nearest - direction * (2.0 * sign), direction * sign)?;
            Some(Crossing { distance: middle + sign * (distance - 2.0) * core.size, normal })
        };
        if nearest.length_squared() <= 1.01 {
            Some(RayInterval { entry: crossing(1.0)?, exit: crossing(-1.0)? })
        } else {
            None
        }
    }
}

/// The core of a shape, moved and scaled so that the whole shape is in the unit ball.
struct UnitCore<'a> {
    shape: &'a SupportShape,
    size: f32,
}

impl UnitCore<'_> {
    fn support(&self, direction: Vec3) -> Vec3 {
        (self.shape.map.support(direction) - self.shape.core_bounds.center()) / self.size
    }

    /// Where a ray from outside enters the shape, by conservative advancement.
    ///
    /// GJK gives the normal at the closest point. The whole shape is behind its support plane along that normal, so the
    /// ray either misses or can advance to the plane. parry's own ray cast stops short on curves, by up to 1% of the size.
    fn cast_ray(&self, origin: Vec3, direction: Vec3) -> Option<Crossing<Vec3>> {
        const MAX_ITERATIONS: usize = 32;
        const TOLERANCE: f32 = 1e-5;
        let mut crossing = Crossing { distance: 0.0, normal: -direction };
        for _ in 0..MAX_ITERATIONS {
            let point = origin + direction * crossing.distance;
            let found = closest_points_support_map_support_map_with_params(
                &parry3d::math::Pose::from_translation(point),
                self,
                &Ball::new(0.0),
                f32::MAX,
                &mut VoronoiSimplex::new(),
                Some(crossing.normal),
            );
            let GJKResult::ClosestPoints(_, _, normal) = found else { break };
            let gap = normal.dot(point - self.support(normal)) - self.shape.radius / self.size;
            if gap <= TOLERANCE {
                break;
            }
            crossing = Crossing { distance: crossing.distance - gap / normal.dot(direction), normal };
            if normal.dot(direction) >= 0.0 || crossing.distance > 4.0 {
                return None;
            }
        }
        Some(crossing)
    }
}

impl parry3d::shape::SupportMap for UnitCore<'_> {
    fn local_support_point(&self, direction: Vec3) -> Vec3 {
        self.support(direction)
    }
}
