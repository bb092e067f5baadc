//! The kinds of joint, and the settings that each takes.

use tumult_core::Result;
use tumult_math::{Space, check};

/// What a joint lets its bodies do. The constructors of [`JointDef`](crate::JointDef) describe each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum JointKind {
    /// A hinge.
    #[doc(alias = "Hinge")]
    Revolute,
    /// A slider.
    #[doc(alias = "Slider")]
    Prismatic,
    /// A rigid or springy bond.
    #[doc(alias = "Fixed")]
    Weld,
    /// A rod, rope or spring.
    Distance,
    /// An axle on a suspension.
    Wheel,
    /// A pull toward a pose relative to another body.
    Motor,
    /// A pull toward a world point.
    #[doc(alias = "Mouse")]
    Drag,
    /// Two meshing wheels.
    Gear,
    /// A rope over two fixed points.
    Pulley,
    /// A ball and socket (3D).
    #[doc(alias = "Ball", alias = "SwingTwist")]
    Spherical,
    /// A wheel that meshes with a straight rack.
    RackAndPinion,
    /// Each axis is locked, limited, free or driven.
    #[doc(alias = "SixDof", alias = "D6", alias = "Configurable")]
    Generic,
}

/// The spring of a joint.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spring {
    /// Its frequency.
    pub hertz: f32,
    /// Its damping, of which 1 just stops it overshooting.
    pub damping_ratio: f32,
}

impl Spring {
    pub(crate) fn checked(self) -> Result<Self> {
        check::within("spring frequency", check::positive("spring frequency", self.hertz)?, 0.0..=1e5)?;
        check::within("damping ratio", self.damping_ratio, 0.0..=1e5)?;
        Ok(self)
    }
}

/// The spring of a joint, by its force. In metres, its units are N/m and N·s/m, or N·m/rad and N·m·s/rad if it turns.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stiffness {
    /// Its force for each unit of stretch, in kg/s², or its torque for each radian, in kg·units²/s².
    pub stiffness: f32,
    /// Its force for each unit of speed, in kg/s, or its torque, in kg·units²/s.
    pub damping: f32,
}

impl Stiffness {
    pub(crate) fn checked(self) -> Result<Self> {
        check::within("spring stiffness", self.stiffness, 0.0..=1e20)?;
        check::within("spring damping", self.damping, 0.0..=1e20)?;
        Ok(self)
    }
}

/// Checks a pair of limits, of which the lower is no less than `least`.
pub(crate) fn check_limits([lower, upper]: [f32; 2], least: f32) -> Result<()> {
    check::within("lower limit", lower, least..=check::MAX_COORDINATE)?;
    check::within("upper limit", upper, -check::MAX_COORDINATE..=f32::INFINITY)?;
    if lower > upper {
        return Err(check::invalid("joint limits", format_args!("the lower, {lower}, exceeds the upper, {upper}")));
    }
    Ok(())
}

/// The settings that a joint has been given. The builders of [`JointDef`](crate::JointDef) describe each, with its units.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct JointSettings {
    /// The lower and upper limit.
    pub limits: Option<[f32; 2]>,
    /// The half angle of a spherical joint's cone.
    pub cone: Option<f32>,
    /// The motor's speed, and its greatest force or torque.
    pub motor: Option<[f32; 2]>,
    /// The spring, if it is given in hertz.
    pub spring: Option<Spring>,
    /// The spring, if it is given as a stiffness.
    pub stiffness: Option<Stiffness>,
    /// What the spring or rod seeks.
    pub rest: Option<f32>,
    /// The steering angle of a 3D wheel.
    pub steering: Option<f32>,
    /// The cap on the pull toward a target.
    pub max_force: Option<f32>,
    /// The cap on the turn toward a pose.
    pub max_torque: Option<f32>,
    /// The force that breaks it.
    pub break_force: Option<f32>,
    /// The torque that breaks it.
    pub break_torque: Option<f32>,
    /// Whether its two bodies collide.
    pub collide: bool,
    /// Whether it is switched off.
    pub disabled: bool,
    /// Your number.
    pub user_data: u64,
}

impl JointSettings {
    pub(crate) fn checked<S: Space>(self, kind: JointKind) -> Result<Self> {
        use JointKind::{Distance, Drag, Motor, Prismatic, Pulley, Revolute, Spherical, Weld, Wheel};
        let offered: [(&str, bool, &[JointKind]); 9] = [
            ("limits", self.limits.is_some(), &[Revolute, Prismatic, Distance, Wheel, Spherical]),
            ("cone", self.cone.is_some(), &[Spherical]),
            ("motor", self.motor.is_some(), &[Revolute, Prismatic, Distance, Wheel, Spherical]),
            ("spring", self.spring.is_some(), &[Revolute, Prismatic, Weld, Distance, Wheel, Motor, Drag, Spherical]),
            ("stiffness", self.stiffness.is_some(), &[Revolute, Prismatic, Weld, Distance, Wheel, Drag, Spherical]),
            ("rest position", self.rest.is_some(), &[Revolute, Prismatic, Distance, Wheel, Pulley, Spherical]),
            ("steering", self.steering.is_some(), if S::DIMENSIONS == 3 { &[Wheel] } else { &[] }),
            ("greatest force", self.max_force.is_some(), &[Motor, Drag]),
            ("greatest torque", self.max_torque.is_some(), &[Motor]),
        ];
        if let Some((name, ..)) = offered.iter().find(|(_, given, kinds)| *given && !kinds.contains(&kind)) {
            return Err(check::invalid("joint", format_args!("a {kind:?} joint has no {name} in {}D", S::DIMENSIONS)));
        }
        let least = if kind == Distance { 0.0 } else { f32::NEG_INFINITY };
        self.limits.map(|limits| check_limits(limits, least)).transpose()?;
        self.spring.map(Spring::checked).transpose()?;
        self.stiffness.map(Stiffness::checked).transpose()?;
        self.cone.map(|angle| check::within("cone angle", angle, 0.0..=std::f32::consts::PI)).transpose()?;
        self.motor.map(|[speed, _]| check::bounded("motor speed", speed)).transpose()?;
        self.steering.map(|angle| check::bounded("steering angle", angle)).transpose()?;
        self.rest
            .map(|rest| {
                if matches!(kind, Distance | Pulley) {
                    check::not_negative("length", rest)
                } else {
                    check::bounded("rest position", rest)
                }
            })
            .transpose()?;
        let strengths = [
            ("motor's greatest force", self.motor.map(|[_, cap]| cap)),
            ("greatest force", self.max_force),
            ("greatest torque", self.max_torque),
            ("break force", self.break_force),
            ("break torque", self.break_torque),
        ];
        for (name, strength) in strengths {
            strength.map(|strength| check::within(name, strength, 0.0..=f32::INFINITY)).transpose()?;
        }
        Ok(self)
    }
}

/// The ratio of a gear, or the radius of a pinion, if it is one that the solver can hold.
pub(crate) fn checked_tooth_ratio(kind: JointKind, ratio: f32) -> Result<f32> {
    let size = match kind {
        JointKind::Gear => {
            check::within("size of the gear ratio", check::finite("gear ratio", ratio)?.abs(), 1e-4..=1e4)
        }
        JointKind::RackAndPinion => {
            check::within("size of the pinion's radius", check::finite("pinion's radius", ratio)?.abs(), 1e-6..=1e6)
        }
        _ => Err(check::invalid(
            "joint ratio",
            format_args!("only a gear's or a pinion's can change, and this is a {kind:?} joint"),
        )),
    };
    size.map(|_| ratio)
}
