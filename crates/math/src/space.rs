//! The two spaces that generic code is written over.

use std::fmt::{Debug, Display};

use glam::{DQuat, IVec2, IVec3, Quat, Vec2, Vec3};

use crate::inertia::{Inertia, Sym3};
use crate::rotation::{Rot2, Rotation};
use crate::vector::Vector;

/// Seals [`Space`]. No other crate can name it, because their `unsafe` code relies on both spaces' types being all `f32`s.
pub trait BuiltIn {}

/// The plane ([`D2`]) or space ([`D3`]).
///
/// Code that is generic over it works in both. [`Vector`] and [`Rotation`] say what it can do with their types.
pub trait Space: BuiltIn + Copy + Debug + Default + PartialEq + Send + Sync + 'static {
    /// 2 or 3.
    const DIMENSIONS: usize;

    /// `Vec2` or `Vec3`.
    type Vector: Vector;
    /// An angular velocity, torque or angular impulse: `f32` or `Vec3`.
    type Angular: Vector;
    /// [`Rot2`] or `Quat`.
    type Rotation: Rotation<Self::Vector, Self::Angular>;
    /// A rotational inertia, or its inverse: `f32` or [`Sym3`].
    type Inertia: Inertia<Self::Vector, Self::Angular, Self::Rotation>;
    /// The whole-number coordinates of a cell in a grid: `IVec2` or `IVec3`.
    type Cell: Copy + Debug + Display + PartialEq + Send + Sync + 'static;

    /// The moment of `vector` acting at `arm`.
    fn cross(arm: Self::Vector, vector: Self::Vector) -> Self::Angular;
    /// The velocity that turning at `angular` gives a point at `arm`.
    fn orbit(angular: Self::Angular, arm: Self::Vector) -> Self::Vector;

    /// The same vector in space, where the plane is Z = 0. Particle solvers share 3D arithmetic this way.
    fn lift(vector: Self::Vector) -> Vec3;
    /// The inverse of [`lift`](Self::lift).
    fn flatten(vector: Vec3) -> Self::Vector;
    /// The same cell in space.
    fn lift_cell(cell: Self::Cell) -> IVec3;
    /// The inverse of [`lift_cell`](Self::lift_cell).
    fn flatten_cell(cell: IVec3) -> Self::Cell;
    /// The same angular vector in space.
    fn lift_angular(angular: Self::Angular) -> Vec3;
    /// The inverse of [`lift_angular`](Self::lift_angular).
    fn flatten_angular(angular: Vec3) -> Self::Angular;
    /// The same rotation in space.
    fn lift_rotation(rotation: Self::Rotation) -> Quat;
    /// The inverse of [`lift_rotation`](Self::lift_rotation), from `f64`. It need not have unit length.
    fn flatten_rotation(rotation: DQuat) -> Self::Rotation;
    /// The same inertia, or inverse of one, in space.
    fn lift_inertia(inverse: Self::Inertia) -> Sym3;
    /// The inverse of [`lift_inertia`](Self::lift_inertia).
    fn flatten_inertia(inertia: Sym3) -> Self::Inertia;

    /// The shortest rotation that takes one unit vector to another.
    fn rotation_between(from: Self::Vector, to: Self::Vector) -> Self::Rotation {
        let (cross, cosine) = (Self::cross(from, to), from.dot(to));
        // Between opposites any axis square to them will do. Of two world axes, at least one gives one.
        let [x, y] = [0, 1].map(|axis| Self::cross(from, Self::Vector::axis(axis)));
        let axis = if cross.length() > 1e-6 || cosine > 0.0 {
            cross
        } else if x.length() > y.length() {
            x
        } else {
            y
        };
        let angle = libm::atan2f(cross.length(), cosine);
        Self::Rotation::from_turn(axis.direction().map_or(axis, |(unit, _)| unit * angle))
    }
}

/// The plane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct D2;

/// Three-dimensional space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct D3;

impl BuiltIn for D2 {}
impl BuiltIn for D3 {}

impl Space for D2 {
    const DIMENSIONS: usize = 2;
    type Vector = Vec2;
    type Angular = f32;
    type Rotation = Rot2;
    type Inertia = f32;
    type Cell = IVec2;

    #[inline]
    fn lift_cell(cell: IVec2) -> IVec3 {
        cell.extend(0)
    }
    #[inline]
    fn flatten_cell(cell: IVec3) -> IVec2 {
        cell.truncate()
    }

    #[inline]
    fn cross(arm: Vec2, vector: Vec2) -> f32 {
        arm.perp_dot(vector)
    }
    #[inline]
    fn orbit(angular: f32, arm: Vec2) -> Vec2 {
        arm.perp() * angular
    }
    #[inline]
    fn lift(vector: Vec2) -> Vec3 {
        vector.extend(0.0)
    }
    #[inline]
    fn flatten(vector: Vec3) -> Vec2 {
        vector.truncate()
    }
    #[inline]
    fn lift_angular(angular: f32) -> Vec3 {
        Vec3::ZERO.with_z(angular)
    }
    #[inline]
    fn flatten_angular(angular: Vec3) -> f32 {
        angular.z
    }
    #[inline]
    fn lift_rotation(rotation: Rot2) -> Quat {
        let (sin, cos) = libm::sincosf(0.5 * rotation.angle());
        Quat::from_xyzw(0.0, 0.0, sin, cos)
    }
    #[inline]
    fn flatten_rotation(rotation: DQuat) -> Rot2 {
        let (z, w, scale) = (rotation.z, rotation.w, rotation.length_squared().recip());
        Rot2 { cos: ((w * w - z * z) * scale) as f32, sin: (2.0 * z * w * scale) as f32 }
    }
    #[inline]
    fn flatten_inertia(inertia: Sym3) -> f32 {
        inertia.diagonal.z
    }
    #[inline]
    fn lift_inertia(inverse: f32) -> Sym3 {
        Sym3::from_diagonal(Vec3::ZERO.with_z(inverse))
    }
}

impl Space for D3 {
    const DIMENSIONS: usize = 3;
    type Vector = Vec3;
    type Angular = Vec3;
    type Rotation = Quat;
    type Inertia = Sym3;
    type Cell = IVec3;

    #[inline]
    fn lift_cell(cell: IVec3) -> IVec3 {
        cell
    }
    #[inline]
    fn flatten_cell(cell: IVec3) -> IVec3 {
        cell
    }

    #[inline]
    fn cross(arm: Vec3, vector: Vec3) -> Vec3 {
        arm.cross(vector)
    }
    #[inline]
    fn orbit(angular: Vec3, arm: Vec3) -> Vec3 {
        angular.cross(arm)
    }
    #[inline]
    fn lift(vector: Vec3) -> Vec3 {
        vector
    }
    #[inline]
    fn flatten(vector: Vec3) -> Vec3 {
        vector
    }
    #[inline]
    fn lift_angular(angular: Vec3) -> Vec3 {
        angular
    }
    #[inline]
    fn flatten_angular(angular: Vec3) -> Vec3 {
        angular
    }
    #[inline]
    fn lift_rotation(rotation: Quat) -> Quat {
        rotation
    }
    #[inline]
    fn flatten_rotation(rotation: DQuat) -> Quat {
        rotation.normalize().as_quat()
    }
    #[inline]
    fn flatten_inertia(inertia: Sym3) -> Sym3 {
        inertia
    }
    #[inline]
    fn lift_inertia(inverse: Sym3) -> Sym3 {
        inverse
    }
}
