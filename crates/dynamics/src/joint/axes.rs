//! What each kind of joint does with the DOFs between its bodies.

use std::f32::consts::TAU;

use tumult_collide::Geometry;
use tumult_math::Vector;

use crate::joint::data::{AxisState, GenericJoint, JacobianKind, Structure};
use crate::joint::generic::{AxisMotion, Drive, RotationDrive};
use crate::joint::settings::{JointKind, JointSettings, Spring, Stiffness};
use crate::keys::JointKey;
use crate::state::State;

/// A drag joint pulls with at most this acceleration, in m/s², unless it is told otherwise.
const DRAG_STRENGTH: f32 = 981.0;

const FREE: AxisState = AxisState {
    locked: 0.0,
    rest: 0.0,
    limits: [-AxisState::UNLIMITED, AxisState::UNLIMITED],
    old_stops: [[AxisState::UNLIMITED; 2]; 2],
    spring_rate: 0.0,
    spring_damping: 0.0,
    spring_mass: 0.0,
    carried_mass: 0.0,
    spring_speed: 0.0,
    last_speed: 0.0,
    spring_cap: 0.0,
    motor_speed: 0.0,
    motor_cap: 0.0,
    coordinate: 0.0,
    forces: [0.0; 3],
};
const LOCKED: AxisState = AxisState { locked: 1.0, ..FREE };

/// The most force, as a finite number.
fn cap(most: Option<f32>) -> f32 {
    most.unwrap_or(f32::INFINITY).min(1e30)
}

/// `angle`, give or take the whole turns that bring it nearest to the limits.
fn turn_nearest(angle: f32, [lower, upper]: [f32; 2]) -> f32 {
    let near = angle + TAU * ((angle.clamp(lower, upper) - angle) / TAU).round();
    let distance = |angle: &f32| (lower - angle).max(angle - upper).max(0.0);
    [near, near + TAU, near - TAU].into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(near)
}

impl<S: Geometry> GenericJoint<S> {
    /// Whether a 2D hinge has nothing that acts on its angle, and cannot break.
    fn is_bare_hinge(&self) -> bool {
        let angle = &self.dofs[2];
        !angle.is_locked()
            && !angle.is_limited()
            && angle.spring_rate + angle.motor_cap == 0.0
            && self.strength.iter().all(|&most| most >= AxisState::UNLIMITED)
    }
}

impl AxisState {
    fn limited(self, limits: Option<[f32; 2]>) -> Self {
        match limits {
            None => self,
            Some([lower, upper]) if lower == upper => Self { rest: lower, ..LOCKED },
            Some(limits) => Self { limits: limits.map(|limit| limit.clamp(-Self::UNLIMITED, Self::UNLIMITED)), ..self },
        }
    }

    /// With the spring of `drive`, if it has one.
    fn sprung(self, drive: Drive) -> Self {
        let capped = Self { spring_speed: drive.velocity, spring_cap: cap(Some(drive.max_force)), ..self };
        match (drive.spring, drive.stiffness) {
            (Some(Spring { hertz, damping_ratio }), _) => {
                Self { spring_rate: TAU * hertz, spring_damping: damping_ratio, ..capped }
            }
            (_, Some(Stiffness { stiffness, damping })) => {
                // It is the spring that would swing a unit mass. A damper has one too weak to feel.
                let spring_rate = stiffness.sqrt().max(1e-9);
                Self { spring_rate, spring_damping: 0.5 * damping / spring_rate, spring_mass: 1.0, ..capped }
            }
            (None, None) => self,
        }
    }

    /// An axis of a generic joint.
    fn of(motion: AxisMotion, drive: Option<Drive>) -> Self {
        let driven = drive.map_or(FREE, |drive| match drive.has_spring() {
            true => Self { rest: drive.position, ..FREE }.sprung(drive),
            false => FREE.driven(Some([drive.velocity, drive.max_force])),
        });
        match motion {
            AxisMotion::Free => driven,
            AxisMotion::Limited(lower, upper) => driven.limited(Some([lower, upper])),
            AxisMotion::Locked => LOCKED,
        }
    }

    fn driven(self, motor: Option<[f32; 2]>) -> Self {
        motor.map_or(self, |[motor_speed, most]| Self { motor_speed, motor_cap: cap(Some(most)), ..self })
    }

    /// The same, going on from where `old` stood with the forces that still apply.
    fn after(self, old: &Self) -> Self {
        let holds_alike = self.locked == old.locked && (self.locked > 0.0 || self.limits != FREE.limits);
        let lasts = [holds_alike, self.spring_rate > 0.0, self.motor_cap > 0.0];
        Self {
            coordinate: old.coordinate,
            carried_mass: old.carried_mass,
            old_stops: if holds_alike { old.old_stops } else { FREE.old_stops },
            last_speed: if lasts[1] { old.last_speed } else { 0.0 },
            forces: [0, 1, 2].map(|part| if lasts[part] { old.forces[part] } else { 0.0 }),
            ..self
        }
    }
}

impl<S: Geometry> State<S> {
    /// A joint's lane, going on from its present one if it has one.
    pub(crate) fn generic_joint(&self, key: JointKey) -> GenericJoint<S> {
        let joint = &self.joints[key];
        let JointSettings { limits, cone, motor, spring, stiffness, max_force, max_torque, .. } = joint.settings;
        let spring = Drive { spring, stiffness, ..Drive::motor(0.0, f32::INFINITY) };
        let capped = |most: Option<f32>| spring.max_force(cap(most));
        let resting = AxisState { rest: joint.settings.rest.unwrap_or(0.0), ..FREE };
        let main = resting.sprung(spring).driven(motor).limited(limits);
        let mass_of = |side: usize| self.bodies.get(joint.bodies[side]).map_or(0.0, |body| body.mass.mass);

        // The first angular DOF is the angle or twist, and in 3D the other two are the swings.
        let (mut linear, mut angular, mut jacobian_kind) = ([LOCKED; 3], [LOCKED; 3], JacobianKind::Axes);
        match joint.kind {
            JointKind::Revolute => angular[0] = main,
            JointKind::Prismatic => linear[0] = main,
            JointKind::Weld if spring.has_spring() => angular = [FREE.sprung(spring); 3],
            JointKind::Weld => {}
            JointKind::Distance => {
                let is_rod = (limits, motor) == (None, None) && !spring.has_spring();
                // A rope has no lower stop: at zero length there is no direction to push in.
                // So a winch, which would haul its load through that point, stops it just short.
                let shortest = if motor.is_some() { 2.0 * self.tolerances.slop } else { f32::NEG_INFINITY };
                let range = limits.or(motor.map(|_| [0.0, f32::INFINITY])).map(|[lower, upper]| {
                    [if lower == 0.0 && upper > 0.0 { shortest.min(upper) } else { lower }, upper]
                });
                let length = if is_rod { AxisState { locked: 1.0, ..resting } } else { main.limited(range) };
                (linear, angular, jacobian_kind) = ([length, FREE, FREE], [FREE; 3], JacobianKind::Distance);
                if length.locked > 0.0 && length.rest == 0.0 {
                    (linear, jacobian_kind) = ([LOCKED; 3], JacobianKind::Axes);
                }
            }
            JointKind::Wheel => {
                linear[1] = resting.sprung(spring).limited(limits);
                angular[0] = FREE.driven(motor);
            }
            JointKind::Motor => {
                (linear, angular) = ([FREE.sprung(capped(max_force)); 3], [FREE.sprung(capped(max_torque)); 3]);
                jacobian_kind = JacobianKind::Pose;
            }
            JointKind::Drag => {
                let most = max_force.or(Some(mass_of(1) * DRAG_STRENGTH * self.tolerances.metre));
                (linear, angular) =
                    ([AxisState { spring_mass: mass_of(1), ..FREE }.sprung(capped(most)); 3], [FREE; 3]);
            }
            JointKind::Gear => (linear, angular, jacobian_kind) = ([FREE; 3], [LOCKED, FREE, FREE], JacobianKind::Gear),
            JointKind::RackAndPinion => {
                (linear, angular, jacobian_kind) = ([LOCKED, FREE, FREE], [FREE; 3], JacobianKind::Rack)
            }
            JointKind::Generic => {
                let table = joint.table.as_deref().expect("a generic joint has its axes");
                let mut drives = table.drives;
                if let Some(RotationDrive { drive, target, angular_velocity }) = table.rotation_drive {
                    // The arc is measured about the target's axes.
                    let spin = S::lift_rotation(target).inverse() * S::lift_angular(angular_velocity);
                    for (slot, &velocity) in
                        drives[S::DIMENSIONS..].iter_mut().zip(S::flatten_angular(spin).components())
                    {
                        *slot = Some(drive.velocity(velocity));
                    }
                }
                [linear, angular] = [0, S::DIMENSIONS].map(|first| {
                    [0, 1, 2].map(|index| AxisState::of(table.motions[first + index], drives[first + index]))
                });
                jacobian_kind = if table.has_ellipse() { JacobianKind::Ellipse } else { JacobianKind::Axes };
            }
            JointKind::Pulley => {
                (linear, angular, jacobian_kind) = (
                    [FREE.limited(Some([f32::NEG_INFINITY, resting.rest])), FREE, FREE],
                    [FREE; 3],
                    JacobianKind::Pulley,
                );
            }
            JointKind::Spherical => {
                let swing = FREE.sprung(spring).driven(motor.map(|[_, most]| [0.0, most]));
                match cone {
                    Some(0.0) => angular[0] = main,
                    Some(cone) => {
                        (angular, jacobian_kind) =
                            ([main, swing.limited(Some([f32::NEG_INFINITY, cone])), swing], JacobianKind::Cone)
                    }
                    None => angular = [main, swing, swing],
                }
            }
        }

        if joint.structure == Structure::Ragdoll {
            let friction = self.least_bone_friction(key);
            angular
                .iter_mut()
                .filter(|dof| !dof.is_locked())
                .for_each(|dof| dof.motor_cap = dof.motor_cap.max(friction));
        }

        let mut dofs = [FREE; 6];
        dofs[..S::DIMENSIONS].copy_from_slice(&linear[..S::DIMENSIONS]);
        dofs[S::DIMENSIONS..S::DIMENSIONS + 3].copy_from_slice(&angular);
        let old = self.joint_lane(key);
        if let Some(old) = &old {
            dofs.iter_mut().zip(&old.dofs).for_each(|(new, old)| *new = new.after(old));
        }
        if joint.counts_turns() && old.is_none_or(|old| old.counts_turns == 0.0) {
            let angle = self.joint_angle(key);
            // A point joint has counted no turns.
            let uncounted = limits.filter(|_| self.has_lane(key));
            dofs[S::DIMENSIONS].coordinate = uncounted.map_or(angle, |limits| turn_nearest(angle, limits));
        } else if S::DIMENSIONS == 2 && joint.kind == JointKind::Revolute && old.is_some_and(|old| old.is_bare_hinge())
        {
            // A wheel that has spun freely is not wound back by the limits or the spring that it is then given.
            let nearest = limits.or(spring.has_spring().then_some([resting.rest; 2]));
            dofs[2].coordinate = nearest.map_or(dofs[2].coordinate, |range| turn_nearest(dofs[2].coordinate, range));
        }
        if let main @ AxisState { rest, coordinate, .. } = dofs[S::DIMENSIONS]
            && main.is_locked()
            && joint.kind == JointKind::Generic
        {
            // Whole turns make no difference to a lock, so one that is put on a wheel does not unwind them.
            dofs[S::DIMENSIONS].coordinate = turn_nearest(coordinate, [rest; 2]);
        }
        let (force, torque) = self.joint_reaction(key);
        GenericJoint {
            jacobian_kind: f32::from(jacobian_kind as u8),
            anchors: self.joint_arms(key),
            axes: [joint.axes(0), joint.axes(1)],
            grounds: joint.grounds,
            ratio: joint.ratio,
            counts_turns: f32::from(joint.counts_turns()),
            strength: [cap(joint.settings.break_force), cap(joint.settings.break_torque)],
            force,
            torque,
            dofs,
        }
    }
}
