//! Spatial vectors, poses and composite bodies, in `f64`. The plane is taken as Z = 0 of space.

use std::ops::{Add, AddAssign, Mul, Sub};

use tumult_math::glam::{DMat3, DQuat, DVec3};
use tumult_math::{Rotation, Space};

/// A velocity with its angular velocity, or an impulse with its moment.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Spatial {
    pub(crate) linear: DVec3,
    pub(crate) angular: DVec3,
}

impl Spatial {
    #[inline(always)]
    pub(crate) fn new(linear: DVec3, angular: DVec3) -> Self {
        Self { linear, angular }
    }

    #[inline(always)]
    pub(crate) fn lift<S: Space>(linear: S::Vector, angular: S::Angular) -> Self {
        Self::new(S::lift(linear).as_dvec3(), S::lift_angular(angular).as_dvec3())
    }

    #[inline(always)]
    pub(crate) fn flatten<S: Space>(self) -> (S::Vector, S::Angular) {
        (S::flatten(self.linear.as_vec3()), S::flatten_angular(self.angular.as_vec3()))
    }

    /// As N numbers: all six, or in 2D the three that lie in the plane.
    #[inline(always)]
    pub(crate) fn pack<const N: usize>(self) -> [f64; N] {
        let Self { linear, angular } = self;
        let all = [linear.x, linear.y, if N == 3 { angular.z } else { linear.z }, angular.x, angular.y, angular.z];
        std::array::from_fn(|index| all[index])
    }

    #[inline(always)]
    pub(crate) fn unpack<const N: usize>(values: &[f64; N]) -> Self {
        match values[..] {
            [x, y, z, a, b, c] => Self::new(DVec3::new(x, y, z), DVec3::new(a, b, c)),
            _ => Self::new(DVec3::new(values[0], values[1], 0.0), DVec3::new(0.0, 0.0, values[2])),
        }
    }

    /// With its parts no longer than these.
    #[inline(always)]
    pub(crate) fn capped(self, most: [f64; 2]) -> Self {
        Self::new(self.linear.clamp_length_max(most[0]), self.angular.clamp_length_max(most[1]))
    }

    #[inline(always)]
    pub(crate) fn dot(self, other: Self) -> f64 {
        self.linear.dot(other.linear) + self.angular.dot(other.angular)
    }

    /// The velocity of the point at `arm`.
    #[inline(always)]
    pub(crate) fn at(self, arm: DVec3) -> DVec3 {
        self.linear + self.angular.cross(arm)
    }
}

impl Add for Spatial {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.linear + other.linear, self.angular + other.angular)
    }
}

impl AddAssign for Spatial {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Spatial {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.linear - other.linear, self.angular - other.angular)
    }
}

impl Mul<f64> for Spatial {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        Self::new(self.linear * factor, self.angular * factor)
    }
}

/// How many of N degrees of freedom are linear. They come first.
#[inline(always)]
pub(crate) const fn linear_dofs(count: usize) -> usize {
    count.div_ceil(2)
}

/// The Jacobian of the speed along `direction` of the second body's point against the first's. `arms` lead to the points.
#[inline(always)]
pub(crate) fn along<const N: usize>(direction: DVec3, arms: [DVec3; 2]) -> [[f64; N]; 2] {
    [
        Spatial::new(-direction, direction.cross(arms[0])).pack(),
        Spatial::new(direction, arms[1].cross(direction)).pack(),
    ]
}

/// The Jacobian of the second body's spin about `axis` against the first's.
#[inline(always)]
pub(crate) fn about<const N: usize>(axis: DVec3) -> [[f64; N]; 2] {
    [Spatial::new(DVec3::ZERO, -axis).pack(), Spatial::new(DVec3::ZERO, axis).pack()]
}

/// Turns a vector. With three degrees of freedom the rotation is about Z, which takes a third of the work.
#[inline(always)]
pub(crate) fn rotate<const N: usize>(rotation: DQuat, vector: DVec3) -> DVec3 {
    if N > 3 {
        return rotation * vector;
    }
    let (cosine, sine) = (1.0 - 2.0 * rotation.z * rotation.z, 2.0 * rotation.z * rotation.w);
    DVec3::new(cosine * vector.x - sine * vector.y, sine * vector.x + cosine * vector.y, 0.0)
}

/// The same rotation in space. In the plane, the half angle is found with no trigonometry.
#[inline]
pub(crate) fn lift_rotation<S: Space>(rotation: S::Rotation) -> DQuat {
    let [x, y, z, w] = rotation.numbers().map(f64::from);
    let lifted = match S::DIMENSIONS {
        2 if x > 0.0 => DQuat::from_xyzw(0.0, 0.0, y, 1.0 + x),
        2 => DQuat::from_xyzw(0.0, 0.0, 1.0 - x, y),
        _ => DQuat::from_xyzw(x, y, z, w),
    };
    lifted.normalize()
}

/// Where a body is within the step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BodyPose {
    pub(crate) center: DVec3,
    pub(crate) rotation: DQuat,
    /// The sum of its turns in this step.
    pub(crate) turn: DVec3,
}

impl BodyPose {
    pub(crate) fn lift<S: Space>(center: S::Vector, rotation: S::Rotation) -> Self {
        Self { center: S::lift(center).as_dvec3(), rotation: lift_rotation::<S>(rotation), turn: DVec3::ZERO }
    }

    /// Where this velocity takes it in `h` seconds.
    #[inline(always)]
    pub(crate) fn advanced(&self, velocity: Spatial, h: f64) -> Self {
        let (turn, center) = (velocity.angular * h, self.center + velocity.linear * h);
        let squared = 0.25 * turn.length_squared();
        // Up to a radian, these series for sin(θ/2) / (θ/2) and cos(θ/2) are good to a part in 10⁹.
        let (sinc, cosine) = if squared < 0.25 {
            let series = |[a, b, c, d]: [f64; 4]| 1.0 - squared * (a - squared * (b - squared * (c - squared * d)));
            (
                series([1.0 / 6.0, 1.0 / 120.0, 1.0 / 5040.0, 1.0 / 362_880.0]),
                series([1.0 / 2.0, 1.0 / 24.0, 1.0 / 720.0, 1.0 / 40_320.0]),
            )
        } else {
            let (sine, cosine) = libm::sincos(squared.sqrt());
            (sine / squared.sqrt(), cosine)
        };
        let axis = turn * (0.5 * sinc);
        Self {
            center,
            rotation: DQuat::from_xyzw(axis.x, axis.y, axis.z, cosine) * self.rotation,
            turn: self.turn + turn,
        }
    }
}

#[inline(always)]
pub(crate) fn uniform(value: f64) -> DMat3 {
    DMat3::from_diagonal(DVec3::splat(value))
}

#[inline(always)]
pub(crate) fn trace(matrix: &DMat3) -> f64 {
    matrix.x_axis.x + matrix.y_axis.y + matrix.z_axis.z
}

/// The inertia of a unit mass at `arm`.
#[inline(always)]
pub(crate) fn point_inertia(arm: DVec3) -> DMat3 {
    uniform(arm.length_squared()) - DMat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z)
}

/// Bodies taken as one: their mass, and its first and second moments about some point.
#[derive(Clone, Copy)]
pub(crate) struct Composite {
    pub(crate) mass: f64,
    moment: DVec3,
    inertia: DMat3,
}

impl Composite {
    pub(crate) const NONE: Self = Self { mass: 0.0, moment: DVec3::ZERO, inertia: DMat3::ZERO };

    /// One body, whose centre is at `arm` from the point.
    #[inline(always)]
    pub(crate) fn new(mass: f64, inertia: DMat3, arm: DVec3) -> Self {
        Self { mass, moment: arm * mass, inertia: inertia + point_inertia(arm) * mass }
    }

    /// With the bodies of `other` if `sign` is 1, and without them if it is −1.
    #[inline(always)]
    pub(crate) fn plus(self, other: Self, sign: f64) -> Self {
        Self {
            mass: self.mass + sign * other.mass,
            moment: self.moment + other.moment * sign,
            inertia: self.inertia + other.inertia * sign,
        }
    }

    /// From the point to its centre of mass.
    pub(crate) fn center(&self) -> DVec3 {
        self.moment / self.mass
    }

    /// Its inertia about its centre of mass. The subtraction leaves only rounding of a slender one's least, so that has a floor.
    pub(crate) fn central_inertia(&self) -> DMat3 {
        self.inertia - point_inertia(self.center()) * self.mass + uniform(1e-13 * trace(&self.inertia))
    }
}
