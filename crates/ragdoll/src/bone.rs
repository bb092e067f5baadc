//! One bone of a skeleton, and the limits of its joint.

use std::f32::consts::PI;

use tumult_collide::{Collider, Geometry};
use tumult_core::{BodyId, Result};
use tumult_dynamics::{JointAxis, JointDef, JointKind};
use tumult_math::glam::{Mat3, Quat, Vec2, Vec3, vec2, vec3};
use tumult_math::{Pose, Rotation, Vector, check};

/// One bone: a body whose origin is at its joint with its parent.
#[derive(Clone, Debug)]
#[must_use]
pub struct Bone<S: Geometry> {
    pub(crate) name: String,
    pub(crate) parent: Option<usize>,
    pub(crate) pose: Pose<S>,
    pub(crate) collider: Collider<S>,
    pub(crate) mass: Option<f32>,
    /// The axis that it twists about and the one that it bends about, in its own axes.
    axes: [Vec3; 2],
    /// The twist, the bend, and the swing across that. A range of no width is a lock.
    ranges: [[f32; 2]; 3],
}

impl<S: Geometry> Bone<S> {
    /// The first bone, at `pose` in the skeleton's coordinates. Its collider is in its own.
    pub fn root(name: impl Into<String>, pose: Pose<S>, collider: impl Into<Collider<S>>) -> Self {
        let axes = if S::DIMENSIONS == 2 { [Vec3::Z, Vec3::X] } else { [Vec3::Y, Vec3::X] };
        Self {
            name: name.into(),
            parent: None,
            pose,
            collider: collider.into(),
            mass: None,
            axes,
            ranges: [[-0.5, 0.5]; 3],
        }
    }

    /// A bone that rests at `pose` in the coordinates of an earlier one, which is given by its index.
    ///
    /// It turns half a radian each way about every axis, unless it is made a [hinge](Self::hinge) or a [ball](Self::ball).
    pub fn child(name: impl Into<String>, parent: usize, pose: Pose<S>, collider: impl Into<Collider<S>>) -> Self {
        Self { parent: Some(parent), ..Self::root(name, pose, collider) }
    }

    /// Has it turn only about an `axis` of its own, over a range of radians from its rest. In 2D the axis is 1 or −1.
    pub fn hinge(self, axis: S::Angular, range: [f32; 2]) -> Self {
        let axis = S::lift_angular(axis);
        Self { axes: [axis, axis.any_orthogonal_vector()], ranges: [range, [0.0; 2], [0.0; 2]], ..self }
    }

    /// Has it twist about the way that it points, `along`; bend about an `axis` that is square to that; and swing about `along × axis`.
    ///
    /// `ranges` are of those three, in radians from its rest. The last two make an ellipse. In 2D it is a hinge that only bends.
    pub fn ball(self, along: S::Vector, axis: S::Angular, ranges: [[f32; 2]; 3]) -> Self {
        match S::DIMENSIONS {
            2 => self.hinge(axis, ranges[1]),
            _ => Self { axes: [S::lift(along), S::lift_angular(axis)], ranges, ..self },
        }
    }

    /// Sets its mass in kg. The default is that of its collider.
    pub fn mass(self, mass: f32) -> Self {
        Self { mass: Some(mass), ..self }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The index of its parent.
    pub fn parent(&self) -> Option<usize> {
        self.parent
    }

    /// Its collider.
    pub fn collider(&self) -> &Collider<S> {
        &self.collider
    }

    pub(crate) fn checked_joint(&self) -> Result<BoneJoint<S>> {
        for &[lower, upper] in &self.ranges {
            check::within("bone's upper limit", upper, check::within("bone's lower limit", lower, -PI..=PI)?..=PI)?;
        }
        let x = check::direction("bone's axis", self.axes[0])?;
        let y = check::direction("bone's bending axis", self.axes[1])?;
        let z = check::direction(
            "cross product of a bone's two axes",
            Some(x.cross(y)).filter(|z| z.length() > 1e-3).unwrap_or_default(),
        )?;
        let (mut ranges, mut rotation) = (self.ranges, S::Rotation::IDENTITY);
        if S::DIMENSIONS == 3 {
            rotation = S::flatten_rotation(Quat::from_mat3(&Mat3::from_cols(x, z.cross(x), z)).as_dquat());
        } else if x.z < 0.0 {
            ranges[0] = [-ranges[0][1], -ranges[0][0]];
        }
        let own = Pose::new(S::Vector::ZERO, rotation);
        Ok(BoneJoint { frames: [check::pose(self.pose)? * own, own], ranges })
    }
}

/// A bone's joint with its parent. The X of its frames is the axis of its twist.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BoneJoint<S: Geometry> {
    pub(crate) frames: [Pose<S>; 2],
    ranges: [[f32; 2]; 3],
}

impl<S: Geometry> BoneJoint<S> {
    pub(crate) fn def(&self, parent: BodyId, own: BodyId) -> JointDef<S> {
        let def = JointDef::from_frames(JointKind::Generic, Some(parent), own, self.frames).lock_translation();
        JointAxis::all::<S>()[S::DIMENSIONS..].iter().zip(self.ranges).fold(def, |def, (&axis, [lower, upper])| {
            if [lower, upper] == [0.0; 2] { def.lock([axis]) } else { def.limit(axis, lower, upper) }
        })
    }

    /// The rotation between its frames that is within its limits, and nearest to having the bone turned this way in its parent.
    pub(crate) fn target(&self, rotation: S::Rotation) -> S::Rotation {
        let wanted = self.frames[0].rotation().inverse().compose(rotation).compose(self.frames[1].rotation());
        let [twist, bend, across] = self.ranges;
        if S::DIMENSIONS == 2 {
            let angle = wanted.to_turn().components()[0];
            return S::Rotation::from_turn(S::Angular::splat(clamp_angle(angle, twist)));
        }
        // A rotation is a twist about X and then a swing. Its two quaternions give twists a whole turn apart.
        let wanted = S::lift_rotation(wanted);
        let angle = clamp_angle(2.0 * libm::atan2f(wanted.x, wanted.w), twist);
        let swing =
            S::lift_angular(S::rotation_between(S::Vector::axis(0), S::flatten(wanted.rotate(Vec3::X))).to_turn());
        let (lower, upper) = (vec2(bend[0], across[0]), vec2(bend[1], across[1]));
        let (center, radii) = (lower.midpoint(upper), 0.5 * (upper - lower));
        let offset =
            (vec2(swing.y, swing.z) - center) / radii.max(Vec2::splat(1e-9)) * Vec2::from(radii.cmpgt(Vec2::ZERO));
        let swing = center + offset.clamped_to(1.0) * radii;
        let turn = |turn: Vec3| S::Rotation::from_turn(S::flatten_angular(turn));
        turn(vec3(0.0, swing.x, swing.y)).compose(turn(Vec3::X * angle))
    }
}

/// The angle of a range that is nearest to this one, round the circle.
fn clamp_angle(angle: f32, [lower, upper]: [f32; 2]) -> f32 {
    let turns = ((angle - 0.5 * (lower + upper)) / (2.0 * PI)).round();
    (angle - 2.0 * PI * turns).clamp(lower, upper)
}
