//! Each kind of joint, and what all kinds share.

mod assemblies;
mod bad_input;
mod distance;
mod editing;
mod every_kind;
mod generic;
mod loops;
mod mechanisms;
mod motors;
mod revolute;
mod rig;
mod sliders;
mod spherical;
mod targets;
mod transmissions;
mod whips;

use std::f32::consts::{PI, TAU};

use tumult::dynamics::{AxisMotion, BodyRef, Drive, JointAxis, JointDef, JointKind, JointMut, JointRef};
use tumult::math::JointId;

use self::rig::*;
use tumult_testkit::*;
