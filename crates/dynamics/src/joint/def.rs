//! The definition of a joint.

use std::ops::Deref;
use std::sync::Arc;

use tumult_collide::Geometry;
use tumult_core::{BodyId, Result};
use tumult_math::glam::{Mat3, Quat, Vec2, Vec3};
use tumult_math::{D2, D3, Pose, Rotation, Space, Vector, check};

use crate::joint::data::Joint;
use crate::joint::generic::{AxisTable, no_axes};
use crate::joint::settings::{JointKind, JointSettings, Spring, Stiffness, checked_tooth_ratio};
use crate::joint::view::JointView;
use crate::keys::BodyKey;
use crate::state::State;

/// How to make a joint.
///
/// Points and axes are in world coordinates, and are fixed to the bodies as they stand when the joint is added. Its
/// angle and translation are zero there. Giving a joint a setting that its kind does not have is an error.
#[derive(Clone, Debug)]
#[must_use]
#[doc(alias = "Constraint", alias = "ImpulseJoint")]
pub struct JointDef<S: Space> {
    kind: JointKind,
    /// The first is missing if the joint is to the world.
    bodies: (Option<BodyId>, BodyId),
    /// Each body's origin, unless given.
    anchors: Option<[S::Vector; 2]>,
    /// For each body, turns X to the joint's axis.
    axes: Result<[S::Rotation; 2]>,
    /// In each body's coordinates, in place of the anchors and axes.
    frames: Option<[Pose<S>; 2]>,
    grounds: [S::Vector; 2],
    ratio: f32,
    turns: i32,
    settings: JointSettings,
    /// The axes of a generic joint, once any has been set.
    pub(crate) table: Option<Result<Arc<AxisTable<S>>>>,
}

impl<S: Space> JointDef<S> {
    fn new(kind: JointKind, a: BodyId, b: BodyId, anchors: Option<[S::Vector; 2]>) -> Self {
        let (axes, grounds) = (Ok([S::Rotation::IDENTITY; 2]), [S::Vector::ZERO; 2]);
        let (bodies, settings) = ((Some(a), b), JointSettings::default());
        Self { kind, bodies, anchors, axes, frames: None, grounds, ratio: 1.0, turns: 0, settings, table: None }
    }

    /// A joint of any kind, by its frame in each body's coordinates, so that it does not matter how the bodies stand.
    ///
    /// A frame's X is the joint's axis, and its Y a wheel's suspension. A drag joint has no first body, and its first
    /// frame is its target in the world. The joint starts with no spring, and its bodies do not collide.
    pub fn from_frames(kind: JointKind, a: Option<BodyId>, b: BodyId, frames: [Pose<S>; 2]) -> Self {
        Self { bodies: (a, b), frames: Some(frames), ..Self::new(kind, b, b, None) }
    }

    fn along(self, axis: S::Vector) -> Self {
        Self { axes: x_onto::<S>("joint axis", axis).map(|axes| [axes; 2]), ..self }
    }

    /// A joint at `frame`, in the world, whose axes you [lock](Self::lock), [limit](Self::limit) and [drive](Self::drive). All start free.
    ///
    /// Left so, it costs nothing, and only keeps the two from colliding.
    #[doc(alias = "six_dof", alias = "GenericJoint", alias = "filter_joint")]
    pub fn generic(a: BodyId, b: BodyId, frame: Pose<S>) -> Self {
        Self {
            axes: check::pose(frame).map(|frame| [frame.rotation(); 2]),
            ..Self::new(JointKind::Generic, a, b, Some([frame.position(); 2]))
        }
    }

    /// A rope from each body's anchor up to a fixed world point: its first length plus `ratio` times its second
    /// never exceeds what it is now, or its [`rest`](Self::rest) length. It can go slack.
    pub fn pulley(a: BodyId, b: BodyId, anchors: [S::Vector; 2], grounds: [S::Vector; 2], ratio: f32) -> Self {
        Self { grounds, ratio, ..Self::new(JointKind::Pulley, a, b, Some(anchors)) }.collides(true)
    }

    /// A slider: `b` moves along `axis` of `a`, and does not turn against it.
    ///
    /// Limits, a motor and a spring act on the translation.
    #[doc(alias = "slider")]
    pub fn prismatic(a: BodyId, b: BodyId, anchor: S::Vector, axis: S::Vector) -> Self {
        Self::new(JointKind::Prismatic, a, b, Some([anchor; 2])).along(axis)
    }

    /// A fixed joint: the bodies move as one. With a spring, they can flex about `anchor`.
    #[doc(alias = "fixed")]
    pub fn weld(a: BodyId, b: BodyId, anchor: S::Vector) -> Self {
        Self::new(JointKind::Weld, a, b, Some([anchor; 2]))
    }

    /// A rod that keeps two points as far apart as they are now, or at their [`rest`](Self::rest) length.
    ///
    /// With limits it is a rope or a range, with a spring a spring, and with a motor a winch. The bodies collide.
    pub fn distance(a: BodyId, b: BodyId, anchor_a: S::Vector, anchor_b: S::Vector) -> Self {
        Self::new(JointKind::Distance, a, b, Some([anchor_a, anchor_b])).collides(true)
    }

    /// A rope of `length` world units between two points. It can go slack. It is a distance joint with limits.
    pub fn rope(a: BodyId, b: BodyId, anchor_a: S::Vector, anchor_b: S::Vector, length: f32) -> Self {
        Self::distance(a, b, anchor_a, anchor_b).limits(0.0, length)
    }

    /// Drives `b` toward a [target pose](crate::JointMut::set_target_pose) in the coordinates of `a`, which starts as
    /// its present one. It pulls by a 15 Hz spring, with unlimited force and torque unless you cap them.
    pub fn motor_to_pose(a: BodyId, b: BodyId) -> Self {
        Self::new(JointKind::Motor, a, b, None).collides(true).spring(15.0, 1.0)
    }

    /// Drags `point` of a body toward a [target](crate::JointMut::set_target), which starts there, as a mouse does.
    ///
    /// It pulls by a 5 Hz spring, with at most 100 times the body's weight on Earth.
    #[doc(alias = "mouse")]
    pub fn drag(body: BodyId, point: S::Vector) -> Self {
        Self { bodies: (None, body), ..Self::new(JointKind::Drag, body, body, Some([point; 2])) }
            .collides(true)
            .spring(5.0, 0.7)
    }

    /// The settings that it has so far.
    pub fn settings(&self) -> JointSettings {
        self.settings
    }

    /// Puts the joint on other bodies, such as copies of its own. Use it on a joint that is given by its frames.
    pub fn between(self, a: BodyId, b: BodyId) -> Self {
        Self { bodies: (self.bodies.0.and(Some(a)), b), ..self }
    }

    /// Limits the angle in radians, or the translation or length in world units. Either end may be infinite.
    ///
    /// An angle counts whole turns, so its limits may be past ±π.
    pub fn limits(mut self, lower: f32, upper: f32) -> Self {
        self.settings.limits = Some([lower, upper]);
        self
    }

    /// Drives the joint at `speed` (radians or world units a second), with at most `max_force`, a torque if it turns.
    ///
    /// A speed of zero makes friction. Force is in kg·units/s², and torque in kg·units²/s².
    pub fn motor(mut self, speed: f32, max_force: f32) -> Self {
        self.settings.motor = Some([speed, max_force]);
        self
    }

    /// Adds a spring that swings all that the joint carries at `hertz`. A damping ratio of 1 just stops it overshooting.
    pub fn spring(mut self, hertz: f32, damping_ratio: f32) -> Self {
        (self.settings.spring, self.settings.stiffness) = (Some(Spring { hertz, damping_ratio }), None);
        self
    }

    /// Adds a spring by its force, in the units that [`Stiffness`] gives: N/m and N·s/m in metres, or N·m/rad and N·m·s/rad.
    pub fn stiffness(mut self, stiffness: f32, damping: f32) -> Self {
        (self.settings.spring, self.settings.stiffness) = (None, Some(Stiffness { stiffness, damping }));
        self
    }

    /// Sets the angle in radians, or the translation or length in world units, that the spring or rod seeks.
    pub fn rest(mut self, rest: f32) -> Self {
        self.settings.rest = Some(rest);
        self
    }

    /// Lets a spherical joint swing at most `half_angle` radians from its axis.
    pub fn cone(mut self, half_angle: f32) -> Self {
        self.settings.cone = Some(half_angle);
        self
    }

    /// Swings a 3D wheel joint's axle about its suspension, by `angle` radians.
    pub fn steering(mut self, angle: f32) -> Self {
        self.settings.steering = Some(angle);
        self
    }

    /// Sets the ratio of a gear or a pulley, or a pinion's radius in world units. Other kinds ignore it.
    pub fn ratio(self, ratio: f32) -> Self {
        Self { ratio, ..self }
    }

    /// Sets the world points that a pulley's rope runs over. Other kinds ignore them.
    pub fn grounds(self, grounds: [S::Vector; 2]) -> Self {
        Self { grounds, ..self }
    }

    /// Starts its angle this many whole turns on from what its frames show.
    pub fn turns(self, turns: i32) -> Self {
        Self { turns, ..self }
    }

    /// Caps the force, in kg·units/s², of a joint that pulls toward a target.
    pub fn max_force(mut self, force: f32) -> Self {
        self.settings.max_force = Some(force);
        self
    }

    /// Caps the torque, in kg·units²/s², of a joint that pulls toward a pose.
    pub fn max_torque(mut self, torque: f32) -> Self {
        self.settings.max_torque = Some(torque);
        self
    }

    /// Breaks the joint in the first step whose mean force passes this, in kg·units/s².
    pub fn break_force(mut self, force: f32) -> Self {
        self.settings.break_force = Some(force);
        self
    }

    /// Breaks the joint in the first step whose mean torque passes this, in kg·units²/s².
    pub fn break_torque(mut self, torque: f32) -> Self {
        self.settings.break_torque = Some(torque);
        self
    }

    /// Sets whether the two bodies collide. By default those that share an anchor, and gears, do not.
    pub fn collides(mut self, collides: bool) -> Self {
        self.settings.collide = collides;
        self
    }

    /// Starts it switched off: it holds nothing until it is [enabled](crate::JointMut::set_enabled).
    pub fn disabled(mut self) -> Self {
        self.settings.disabled = true;
        self
    }

    /// Attaches a number of your own, which events repeat.
    pub fn user_data(mut self, user_data: u64) -> Self {
        self.settings.user_data = user_data;
        self
    }
}

/// The shortest rotation that takes X to `direction`.
fn x_onto<S: Space>(name: &'static str, direction: S::Vector) -> Result<S::Rotation> {
    check::direction(name, direction).map(|direction| S::rotation_between(S::Vector::axis(0), direction))
}

/// The rotation whose Y is along `y`, and whose X is as near to `x` as it then can be.
fn square_axes(kind: &'static str, [x, y]: [(&'static str, Vec3); 2]) -> Result<Quat> {
    let parallel = || check::invalid(kind, format_args!("its {} is along its {}", x.0, y.0));
    let (y, x) = (check::direction(y.0, y.1)?, check::direction(x.0, x.1)?);
    let z = Some(x.cross(y)).filter(|z| z.length() > 1e-3).ok_or_else(parallel)?.normalize();
    Ok(Rotation::normalized(Quat::from_mat3(&Mat3::from_cols(y.cross(z), y, z))))
}

impl JointDef<D2> {
    /// A hinge: the bodies share `anchor`, and turn about it. Limits, a motor and a spring act on the angle.
    #[doc(alias = "hinge")]
    pub fn revolute(a: BodyId, b: BodyId, anchor: Vec2) -> Self {
        Self::new(JointKind::Revolute, a, b, Some([anchor; 2]))
    }

    /// A wheel that turns about `anchor`, and slides along the `suspension` axis of its chassis.
    ///
    /// The motor turns it; limits and the spring act on the travel. The spring starts at 2 Hz with a damping ratio of
    /// 0.7, and is tuned for this wheel's share of the chassis. Without one, this is a line joint.
    pub fn wheel(chassis: BodyId, wheel: BodyId, anchor: Vec2, suspension: Vec2) -> Self {
        let axes = check::direction("suspension axis", suspension).map(|axis| [D2::rotation_between(Vec2::Y, axis); 2]);
        Self { axes, ..Self::new(JointKind::Wheel, chassis, wheel, Some([anchor; 2])) }.spring(2.0, 0.7)
    }

    /// Meshes two wheels that turn on their hinges: `b` turns `ratio` times as fast as `a`, the other way.
    ///
    /// A negative ratio makes a belt. Angles are measured from the line between their hinges, so the pair may be on a
    /// moving carrier. It does not hold the wheels in place: give each a hinge.
    pub fn gear(a: BodyId, b: BodyId, ratio: f32) -> Self {
        Self { ratio, ..Self::new(JointKind::Gear, a, b, None) }
    }

    /// Meshes a wheel that turns on its hinge with a rack, which moves `radius` world units along `direction` for each radian.
    ///
    /// It does not hold them in place: give the pinion a hinge, and the rack a slider.
    pub fn rack_and_pinion(pinion: BodyId, rack: BodyId, direction: Vec2, radius: f32) -> Self {
        Self::new(JointKind::RackAndPinion, pinion, rack, None).along(direction).ratio(radius)
    }
}

impl JointDef<D3> {
    /// A hinge: the bodies share `anchor`, and turn about `axis`. Limits, a motor and a spring act on the angle.
    #[doc(alias = "hinge")]
    pub fn revolute(a: BodyId, b: BodyId, anchor: Vec3, axis: Vec3) -> Self {
        Self::new(JointKind::Revolute, a, b, Some([anchor; 2])).along(axis)
    }

    /// A ball and socket: the bodies share `anchor`, and turn freely about it.
    ///
    /// Limits and the motor's speed act on the twist about its [`axis`](Self::axis). A spring pulls toward the
    /// starting pose, and a motor also resists swinging.
    #[doc(alias = "ball", alias = "swing_twist")]
    pub fn spherical(a: BodyId, b: BodyId, anchor: Vec3) -> Self {
        Self::new(JointKind::Spherical, a, b, Some([anchor; 2])).along(Vec3::Y)
    }

    /// A wheel that turns about `axle` through `anchor`, and slides along the `suspension` axis of its chassis.
    ///
    /// The motor turns it, [steering](crate::JointMut::set_steering) swings it about the suspension, and limits and the
    /// spring act on the travel. The spring starts at 2 Hz with a damping ratio of 0.7, and is tuned for this wheel's
    /// share of the chassis. The axle is made square to the suspension.
    pub fn wheel(chassis: BodyId, wheel: BodyId, anchor: Vec3, suspension: Vec3, axle: Vec3) -> Self {
        let axes = square_axes("wheel joint", [("axle", axle), ("suspension axis", suspension)]).map(|axes| [axes; 2]);
        Self { axes, ..Self::new(JointKind::Wheel, chassis, wheel, Some([anchor; 2])) }.spring(2.0, 0.7)
    }

    /// Meshes two wheels that turn about `axles`, on their hinges: `b` turns `ratio` times as fast as `a`, the other way.
    ///
    /// A negative ratio makes a belt, and axles at an angle a bevel or a worm gear. Angles are measured from the line between their
    /// hinges, so the pair may be on a moving carrier. It does not hold the wheels in place: give each a hinge.
    pub fn gear(a: BodyId, b: BodyId, axles: [Vec3; 2], ratio: f32) -> Self {
        let axes = x_onto::<D3>("axle", axles[0]).and_then(|first| Ok([first, x_onto::<D3>("axle", axles[1])?]));
        Self { axes, ratio, ..Self::new(JointKind::Gear, a, b, None) }
    }

    /// Meshes a wheel that turns about `axle`, on its hinge, with a rack, which moves `radius` world units along `direction`
    /// for each radian. The axle is made square to that.
    ///
    /// It does not hold them in place: give the pinion a hinge, and the rack a slider.
    pub fn rack_and_pinion(pinion: BodyId, rack: BodyId, axle: Vec3, direction: Vec3, radius: f32) -> Self {
        let axes = square_axes("rack and pinion", [("axle", axle), ("rack's direction", direction)]);
        let axes = axes.and_then(|first| Ok([first, x_onto::<D3>("rack's direction", direction)?]));
        Self { axes, ratio: radius, ..Self::new(JointKind::RackAndPinion, pinion, rack, None) }
    }

    /// Sets the axis that a spherical joint twists about, and centres its cone on. The default is +Y.
    pub fn axis(self, axis: Vec3) -> Self {
        if self.kind == JointKind::Spherical {
            self.along(axis)
        } else {
            Self { axes: Err(check::invalid("joint", "only a spherical joint takes a separate axis")), ..self }
        }
    }
}

impl<S: Geometry> JointDef<S> {
    pub(crate) fn checked(&self, state: &State<S>) -> Result<Joint<S>> {
        if S::DIMENSIONS == 2 && self.kind == JointKind::Spherical {
            return Err(check::invalid("joint", "there is no Spherical joint in 2D"));
        } else if self.table.is_some() && self.kind != JointKind::Generic {
            return Err(no_axes(self.kind));
        } else if self.bodies.0.is_none() != (self.kind == JointKind::Drag) {
            return Err(check::invalid("joint", "a drag joint has one body, and every other has two"));
        }
        let a = self.bodies.0.map_or(Ok(BodyKey::default()), |id| state.bodies.key(id))?;
        let (bodies, kind) = ([a, state.bodies.key(self.bodies.1)?], self.kind);
        if bodies[0] == bodies[1] {
            return Err(check::invalid("joint", format_args!("it joins {:?} to itself", self.bodies.1)));
        }
        let (mut settings, axes, poses) =
            (self.settings.checked::<S>(kind)?, self.axes.clone()?, bodies.map(|body| state.pose(body)));
        let given = self.frames.map(|[a, b]| -> Result<_> { Ok([check::pose(a)?, check::pose(b)?]) }).transpose()?;
        let anchors = match given {
            Some(frames) => [0, 1].map(|side| poses[side].transform_point(frames[side].position())),
            None => self.anchors.unwrap_or(poses.map(|pose| pose.position())),
        };
        for point in anchors.into_iter().chain(self.grounds) {
            check::bounded("joint anchor", point)?;
        }
        match kind {
            JointKind::Distance => settings.rest = settings.rest.or(Some((anchors[1] - anchors[0]).length())),
            JointKind::Gear | JointKind::RackAndPinion => _ = checked_tooth_ratio(kind, self.ratio)?,
            JointKind::Pulley => {
                let ratio = check::within("pulley ratio", self.ratio, 1e-4..=1e4)?;
                let [first, second] = [0, 1].map(|side| (anchors[side] - self.grounds[side]).length());
                settings.rest = settings.rest.or(Some(first + ratio * second));
            }
            _ => {}
        }
        let in_world = if kind == JointKind::Motor {
            [poses[1]; 2]
        } else {
            [0, 1].map(|side| Pose::new(anchors[side], axes[side]))
        };
        let frames = given.unwrap_or([0, 1].map(|side| in_world[side].relative_to(&poses[side])));
        let parked_angle = self.turns as f32 * std::f32::consts::TAU;
        let table = self.table.clone().transpose()?.or_else(|| (kind == JointKind::Generic).then(Arc::default));
        let Self { grounds, ratio, .. } = *self;
        Ok(Joint {
            kind,
            bodies,
            frames,
            grounds,
            ratio,
            settings,
            parked_angle,
            table,
            is_iterated: true,
            structure: Default::default(),
        })
    }
}

impl<S: Geometry, W: Deref<Target = State<S>>> JointView<W> {
    /// A definition of a joint like it, by its [frames](JointDef::from_frames).
    pub fn to_def(&self) -> JointDef<S> {
        let def = JointDef::from_frames(self.kind(), self.body_a(), self.body_b(), self.local_frames());
        JointDef {
            settings: self.settings(),
            table: self.state.joints[self.key].table.clone().map(Ok),
            ..def.grounds(self.grounds()).ratio(self.ratio()).turns(self.turns())
        }
    }
}
