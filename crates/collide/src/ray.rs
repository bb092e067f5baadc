//! Where a line enters and leaves a convex shape, in either dimension.

use tumult_math::glam::Vec4;
use tumult_math::{Aabb, Space, Vector};

use crate::bvh::{BoxDistance, BoxQuad};

/// A place where a line crosses a surface.
#[derive(Clone, Copy, Debug)]
pub struct Crossing<V> {
    /// How far along the line. It is negative behind the origin.
    pub distance: f32,
    /// The unit normal: outward for a solid, and against the line for a surface of no thickness.
    pub normal: V,
}

/// The interval of a line that is inside a shape.
#[derive(Clone, Copy, Debug)]
pub struct RayInterval<V> {
    /// Where it begins.
    pub entry: Crossing<V>,
    /// Where it ends.
    pub exit: Crossing<V>,
}

impl<V: Vector> RayInterval<V> {
    /// The whole line.
    pub(crate) const WHOLE: Self = Self {
        entry: Crossing { distance: f32::NEG_INFINITY, normal: V::ZERO },
        exit: Crossing { distance: f32::INFINITY, normal: V::ZERO },
    };

    /// A crossing of a surface that has no inside.
    #[inline]
    pub(crate) fn through(distance: f32, normal: V, direction: V) -> Self {
        let crossing = Crossing { distance, normal: if normal.dot(direction) > 0.0 { -normal } else { normal } };
        Self { entry: crossing, exit: crossing }
    }

    /// The interval behind all `planes`, each given by its normal and the origin's height over it.
    ///
    /// The height at distance t is h + t·(n·d), which is zero at t = −h / (n·d). The line enters at the last plane that
    /// it goes behind, and leaves at the first that it comes out of (Cyrus and Beck, 1978).
    #[inline]
    pub(crate) fn behind(mut self, planes: impl IntoIterator<Item = (V, f32)>, direction: V) -> Option<Self> {
        for (normal, height) in planes {
            let rate = normal.dot(direction);
            let crossing = Crossing { distance: -height / rate, normal };
            if rate < 0.0 && crossing.distance > self.entry.distance {
                self.entry = crossing;
            } else if rate > 0.0 && crossing.distance < self.exit.distance {
                self.exit = crossing;
            } else if rate == 0.0 && height > 0.0 {
                return None;
            }
        }
        (self.entry.distance <= self.exit.distance).then_some(self)
    }

    /// The interval inside the box of half size `half`, by the slab test (Kay and Kajiya, 1986).
    #[inline]
    pub(crate) fn of_box(half: V, origin: V, direction: V) -> Option<Self> {
        let (mut entry, mut exit) = ((f32::NEG_INFINITY, 0), (f32::INFINITY, 0));
        for (axis, &along) in direction.components().iter().enumerate() {
            let (reach, at) = (half.components()[axis].copysign(along), origin.components()[axis]);
            // A line in the plane of a face gives NaN here, which neither comparison takes.
            let (near, far) = ((-reach - at) / along, (reach - at) / along);
            entry = std::hint::select_unpredictable(near > entry.0, (near, axis), entry);
            exit = std::hint::select_unpredictable(far < exit.0, (far, axis), exit);
        }
        let crossing = |(distance, axis): (f32, usize), sign: f32| Crossing {
            distance,
            normal: V::axis(axis) * (sign * direction.components()[axis].signum()),
        };
        (entry.0 <= exit.0).then(|| Self { entry: crossing(entry, -1.0), exit: crossing(exit, 1.0) })
    }

    /// The interval inside the ball about zero. With flattened vectors, it is that inside an endless cylinder.
    ///
    /// The line is nearest to the centre at t = −(o·d) / |d|², where it misses by m. By Pythagoras it crosses the
    /// surface √((r² − |m|²) / |d|²) to each side of there.
    #[inline]
    pub(crate) fn of_ball(radius: f32, origin: V, direction: V) -> Option<Self> {
        let speed = direction.length_squared();
        if speed < 1e-20 {
            return (origin.length() <= radius).then_some(Self::WHOLE);
        }
        // From the point of nearest approach, which stays precise for a small ball far away.
        let middle = -origin.dot(direction) / speed;
        let miss = origin + direction * middle;
        let room = radius * radius - miss.length_squared();
        let crossing = |along: f32| {
            let normal = (miss + direction * along).direction().map_or(-direction, |(unit, _)| unit);
            Crossing { distance: middle + along, normal }
        };
        (room >= 0.0).then(|| (room / speed).sqrt()).map(|half| Self { entry: crossing(-half), exit: crossing(half) })
    }

    /// The interval inside the cylinder along Y (in 2D, the rectangle) of half height `half`.
    #[inline]
    pub(crate) fn of_cylinder(half: f32, radius: f32, origin: V, direction: V) -> Option<Self> {
        let (up, y) = (V::axis(1), origin.components()[1]);
        let side = Self::of_ball(radius, origin - origin * up, direction - direction * up)?;
        side.behind([(up, y - half), (-up, -y - half)], direction)
    }

    /// The interval inside the capsule along Y.
    pub(crate) fn of_capsule(half: f32, radius: f32, origin: V, direction: V) -> Option<Self> {
        let cap = |y: f32| Self::of_ball(radius, origin - V::axis(1) * y, direction);
        [cap(half), cap(-half), Self::of_cylinder(half, radius, origin, direction)]
            .into_iter()
            .flatten()
            .reduce(Self::union)
    }

    /// From the earlier entry to the later exit.
    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            entry: if other.entry.distance < self.entry.distance { other.entry } else { self.entry },
            exit: if other.exit.distance > self.exit.distance { other.exit } else { self.exit },
        }
    }
}

/// Rounding must not make a ray miss a box that it grazes.
const SLACK: f32 = 1.000_001;

/// A ray made ready for slab tests against many boxes, each grown by `reach`.
#[derive(Clone, Copy)]
pub struct SlabRay<S: Space> {
    /// The origin, moved by the reach each way.
    origins: [S::Vector; 2],
    reciprocal: S::Vector,
}

impl<S: Space> SlabRay<S> {
    /// The ray from `origin` along the unit `direction`.
    #[inline]
    pub fn new(origin: S::Vector, direction: S::Vector, reach: S::Vector) -> Self {
        let mut reciprocal = direction;
        // Huge but finite, so that a ray in the plane of a face gives no NaN.
        reciprocal.components_mut().iter_mut().for_each(|along| *along = along.recip().clamp(-1e20, 1e20));
        Self { origins: [origin + reach, origin - reach], reciprocal }
    }
}

/// The distance is how far the ray goes before it is in the box.
impl<S: Space> BoxDistance<S> for SlabRay<S> {
    #[inline]
    fn distance_to(&self, bounds: &Aabb<S>) -> f32 {
        let (low, high) =
            ((bounds.min() - self.origins[0]) * self.reciprocal, (bounds.max() - self.origins[1]) * self.reciprocal);
        let entry = low.lower(high).components().iter().fold(0.0, |entry: f32, &near| entry.upper(near));
        let exit = low.upper(high).components().iter().fold(f32::INFINITY, |exit, &far| exit.lower(far));
        if entry <= exit * SLACK { entry } else { f32::INFINITY }
    }

    #[inline]
    fn distances_to(&self, boxes: &BoxQuad) -> Vec4 {
        let (mut entry, mut exit) = (Vec4::ZERO, Vec4::INFINITY);
        for (axis, &reciprocal) in self.reciprocal.components().iter().enumerate() {
            let to = |side: usize| (boxes.0[axis][side] - self.origins[side].components()[axis]) * reciprocal;
            (entry, exit) = (entry.max(to(0).min(to(1))), exit.min(to(0).max(to(1))));
        }
        Vec4::select(entry.cmple(exit * SLACK), entry, Vec4::INFINITY)
    }
}
