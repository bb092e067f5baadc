//! The rows of a joint: its locks, limits, springs and motors.

pub(crate) mod bearings;
pub(crate) mod curvature;
mod motors;
mod pace;
mod part;
mod strength;
mod work;

use std::ops::Range;

use arrayvec::ArrayVec;
use tumult_math::glam::DVec3;
use tumult_math::simd::Pack;
use tumult_math::{Space, Vector};

use crate::joint::data::{AxisState, GenericJoint, GenericJointLanes, JacobianKind, Joint};
use crate::joint::settings::JointKind;
use crate::keys::JointKey;
use crate::mechanism::jacobian::{ARC, BLOCKS, CONE, JointFrames, Measure};
use crate::mechanism::joint::part::{Part, Role, Spring};
use crate::mechanism::link::Link;
use crate::mechanism::matrix::add_scaled;
use crate::mechanism::spatial::{Spatial, linear_dofs};
use crate::mechanism::system::{Housed, Row, System};
use crate::mechanism::weights::{Firmness, Timing, Weigher};

/// A motor that gives all it has may lag by this speed, in radians or world units a second.
const MOTOR_SLIP: f64 = 1e-4;

/// The least damping ratio of a servo.
const SERVO_DAMPING: f32 = 0.25;
/// A spring stands on a contact if the cosine between them is over this.
const UPRIGHT: f64 = 0.5;
/// A joint is open by this share of the slop.
const OPEN: f64 = 0.2;

#[derive(Clone)]
pub(crate) struct DirectJoint<const N: usize> {
    pub(crate) key: JointKey,
    pub(crate) ends: [usize; 2],
    /// The link that two gears are measured against, if they have no steady line between them.
    housing: Option<usize>,
    frames: JointFrames,
    /// Where it stands, or during a move where it would end.
    measure: Measure<N>,
    pub(crate) arms: [DVec3; 2],
    /// The longer lever, or the slop.
    reach: f64,
    dofs: [AxisState; N],
    parts: ArrayVec<Part, 24>,
    rows: Range<usize>,
    /// If it is on a loop, how many joints share the give of each.
    pub(crate) loop_length: Option<f64>,
    /// Whether one cap is on the length of the linear springs' impulse, and one on the angular. Caps on each would bend it.
    caps_length: [bool; 2],
    /// Whether those have been softened to their caps in the solve in hand.
    is_softened: [bool; 2],
    /// The impulse, and the angular impulse about its anchor, that it may pass in a step.
    strength: [f64; 2],
    /// What it has given its second body in this step, and in the last move with its relax.
    total: Spatial,
    latest: Spatial,
    /// How far it was open at the start of the step.
    first_gap: f64,
    has_springs: bool,
    /// The energy in its springs after the last move, and that as it counts for the move in hand.
    stored: f64,
    opening: f64,
    is_breaking: bool,
    pub(crate) is_broken: bool,
}

impl<const N: usize> DirectJoint<N> {
    pub(crate) fn new<S: Space>(
        (key, joint, lane): (JointKey, &Joint<S>, &GenericJoint<S>),
        ends: [usize; 2],
        links: &[Link],
        timing: &Timing,
    ) -> Self {
        let (frames, measure) = JointFrames::new(joint, lane, ends.map(|end| &links[end].pose), timing.slop);
        Self {
            key,
            ends,
            housing: None,
            arms: measure.arms,
            reach: measure.arms[0].length().max(measure.arms[1].length()).max(timing.slop),
            dofs: std::array::from_fn(|index| lane.dofs[index]),
            parts: ArrayVec::new(),
            rows: 0..0,
            loop_length: None,
            caps_length: [joint.kind != JointKind::Generic, frames.has_arc()],
            strength: lane.strength.map(|most| f64::from(most) * timing.dt),
            total: Spatial::default(),
            latest: Spatial::lift::<S>(lane.force, lane.torque) * timing.h,
            first_gap: 0.0,
            has_springs: lane.dofs.iter().any(|dof| dof.spring_rate > 0.0),
            stored: 0.0,
            opening: 0.0,
            is_softened: [false; 2],
            is_breaking: false,
            is_broken: false,
            frames,
            measure,
        }
    }

    /// The pairs of links that its rows join.
    pub(crate) fn pairs(&self) -> impl Iterator<Item = [usize; 2]> + Clone {
        let housed = self.housing.map(|housing| self.ends.map(|end| [end, housing]));
        std::iter::once(self.ends).chain(housed.into_iter().flatten())
    }

    /// Whether it has locks or limits that could disagree with others. Teeth only mesh, and cannot.
    pub(crate) fn holds(&self) -> bool {
        !self.frames.kind.is_toothed() && self.dofs.iter().any(|dof| dof.is_locked() || dof.is_limited())
    }

    pub(crate) fn has_limits(&self) -> bool {
        self.parts.iter().any(|part| matches!(part.role, Role::Limit(_)))
    }

    /// For each of its springs that is tuned to what it carries, whether that is a servo: it turns, and is well damped.
    pub(crate) fn tuned_springs(&self) -> impl Iterator<Item = bool> {
        let tuned = self.dofs.iter().enumerate().filter(|(_, dof)| dof.spring_rate > 0.0 && dof.spring_mass == 0.0);
        tuned.map(|(index, dof)| index >= linear_dofs(N) && dof.spring_damping >= SERVO_DAMPING)
    }

    /// Whether it pulls on fixed points.
    pub(crate) fn has_grounds(&self) -> bool {
        self.frames.grounds().is_some()
    }

    /// Whether a turn of the body on this side turns its rows.
    pub(crate) fn turns_with(&self, side: usize, slop: f64) -> bool {
        let has_sliding_axes = !self.frames.is_pinned && self.frames.kind.has_axes();
        self.arms[side].length() > slop || (side == 0 && has_sliding_axes)
    }

    /// The furthest that it is past a linear lock or limit.
    fn gap(&self) -> f64 {
        let is_linear = |part: &&Part| usize::from(part.dof) < linear_dofs(N) && !self.frames.kind.is_toothed();
        self.parts.iter().filter(is_linear).filter_map(|part| part.role.violation(part.error)).fold(0.0, f64::max)
    }

    pub(crate) fn began_closed(&self, slop: f64) -> bool {
        self.first_gap < 2.0 * slop
    }

    /// Whether this step has opened it, as only a blow that is too sharp for the shortest move can.
    pub(crate) fn has_opened(&self, slop: f64) -> bool {
        self.gap() > self.first_gap + if self.loop_length.is_some() { 2.0 * slop } else { OPEN * slop }
    }

    pub(crate) fn add_rows(&mut self, system: &mut System<N>, links: &[Link], weigher: &Weigher, timing: &Timing) {
        let (edge, start, first) = (system.edge(self.ends), system.rows.len(), linear_dofs(N));
        for (dof, axis) in self.dofs.into_iter().enumerate() {
            let mut add = |role: Role, slot: usize| {
                let firmness = match role {
                    Role::Lock | Role::Limit(_) if let Some(length) = self.loop_length => Firmness::Looped(length),
                    Role::Lock | Role::Spring => Firmness::Lock,
                    Role::Limit(_) => Firmness::Limit,
                    Role::Motor | Role::Sway => Firmness::Motor,
                };
                let jacobian = self.measure.jacobians[slot];
                let mut weights @ [rigid, _] = weigher.weight(firmness, &jacobian, self.ends, links);
                if role == Role::Motor {
                    // A weak motor that was firmer than it need be would flicker between its bounds.
                    weights[0] = rigid.min(f64::from(axis.motor_cap) * timing.h / MOTOR_SLIP);
                }
                let force = match role.force_index() {
                    Some(0) if self.frames.is_pinned && dof < first => self.latest.linear[dof] / timing.h,
                    index => index.map_or(0.0, |index| axis.forces[index].into()),
                };
                let bounds = role.bounds(&axis, false, timing.h);
                system.rows.push(Row::new(
                    edge,
                    jacobian,
                    weights,
                    bounds,
                    (force * timing.h).max(bounds[0]).min(bounds[1]),
                ));
                let (error, last_speed) =
                    (self.measure.coordinates[slot] - role.datum(slot, &axis), axis.last_speed.into());
                // A foot that stands on something stays still, and the rest of the mechanism swings on it.
                let stands = |(&end, jacobian): (&usize, &[f64; N])| {
                    let (axis, footing) = (Spatial::unpack(jacobian).linear, links[end].footing);
                    axis.dot(footing).abs() > UPRIGHT && links[end].mass < 2.0 * f64::from(self.dofs[dof].carried_mass)
                };
                let is_standing = role == Role::Spring && self.ends.iter().zip(&jacobian).any(stands);
                let whole = if is_standing { rigid / Firmness::Lock.multiple() } else { 0.0 };
                self.parts.push(Part {
                    swung: whole.max(axis.carried_mass.into()),
                    role,
                    dof: dof as u8,
                    slot: slot as u8,
                    error,
                    curvature: 0.0,
                    rigid,
                    last_speed,
                    last_lent: f64::INFINITY,
                    settled_speed: 0.0,
                    pace: role.pace(slot, &axis, timing.dt),
                });
            };
            if axis.is_locked() {
                add(Role::Lock, dof);
                continue;
            } else if self.frames.has_cone() && dof > 3 {
                (dof == 4).then(|| add(Role::Limit(-1), CONE));
            } else {
                (axis.limits[0] > -AxisState::UNLIMITED).then(|| add(Role::Limit(1), dof));
                (axis.limits[1] < AxisState::UNLIMITED).then(|| add(Role::Limit(-1), dof));
            }
            let slot =
                |is_arc: bool| if is_arc && self.frames.has_arc() && dof >= first { ARC + dof - first } else { dof };
            (axis.spring_rate > 0.0).then(|| add(Role::Spring, slot(true)));
            (axis.motor_cap > 0.0).then(|| add(Role::Motor, slot(self.frames.has_arc_motor)));
            if dof == 1 && self.frames.kind == JacobianKind::Pulley {
                (0..2).for_each(|side| add(Role::Limit(1), BLOCKS + side));
            }
            if (1..first).contains(&dof) {
                matches!(self.frames.kind, JacobianKind::Distance | JacobianKind::Pulley).then(|| add(Role::Sway, dof));
                (self.frames.kind == JacobianKind::Pulley).then(|| add(Role::Sway, ARC + dof));
            }
        }
        (self.rows, self.first_gap) = (start..system.rows.len(), self.gap());
        if let Some(housing) = self.housing {
            system.housed.extend(self.rows.clone().map(|row| Housed { row, housing }));
        }
        for (part, row) in self.parts.iter_mut().zip(&system.rows[start..]) {
            part.settled_speed = row.speed_at(&system.velocities);
            // The mass that a new spring lends must start as fast as the bodies, or it would brake them.
            if part.role == Role::Sway || part.last_speed == 0.0 {
                part.last_speed = part.settled_speed;
            }
        }
        if self.has_springs {
            self.even_out_springs();
            self.stored = self.stored_energy(timing.h, timing.left);
        }
    }

    /// The speed at which a lock or a limit closes an error.
    #[inline]
    fn closing(&self, part: &Part, error: f64, timing: &Timing) -> f64 {
        let is_linear = usize::from(part.dof) < linear_dofs(N);
        timing.closing_speed(
            error,
            is_linear,
            self.loop_length.map(|length| if is_linear { length } else { length * self.reach }),
        )
    }

    /// Sets its rows for a move, which is `ratio` times as long as the last.
    pub(crate) fn aim_move(&mut self, rows: &mut [Row<N>], timing: &Timing, ratio: f64) {
        (self.is_breaking, self.is_softened) = (false, [false; 2]);
        if self.has_springs {
            self.opening = self.stored_energy(timing.h, timing.left);
        }
        for (index, row) in rows[self.rows.clone()].iter_mut().enumerate() {
            self.parts[index].curvature *= ratio;
            let (part, h) = (&self.parts[index], timing.h);
            let axis = &self.dofs[usize::from(part.dof)];
            let caps_length = self.caps_length[part.group::<N>()];
            // What is being moved is where it should be at the end of the step.
            let error = part.error + part.pace * timing.left;
            (row.base, row.given) = (0.0, 0.0);
            row.bounds = if self.is_broken { [0.0; 2] } else { part.role.bounds(axis, caps_length, h) };
            if matches!(part.role, Role::Lock | Role::Limit(_)) {
                row.weight = part.rigid * self.loop_length.map_or(1.0, |length| timing.hardening(length));
            } else if part.role == Role::Motor && row.clamp == 0 && axis.motor_speed == 0.0 {
                // Going on from its last impulse, a brake that holds is a stiff spring, and does not creep.
                row.base = (ratio * row.impulse).max(row.bounds[0]).min(row.bounds[1]);
            }
            let speed = match part.role {
                Role::Limit(side) if error * f64::from(side) > 0.0 => part.pace - error / h,
                Role::Lock | Role::Limit(_) => part.pace + self.closing(part, error, timing),
                Role::Spring => {
                    (row.weight, row.base) = Spring::new(part, axis, h).row(error, h);
                    part.pace
                }
                // A motor stops at a limit. Pushing against each other, the limit would give.
                Role::Motor if axis.is_limited() && axis.motor_speed != 0.0 && part.slot == part.dof => {
                    let [below, above] = axis.limits.map(|limit| (f64::from(limit) - part.error) / h);
                    f64::from(axis.motor_speed).max(below.min(0.0)).min(above.max(0.0))
                }
                Role::Motor => axis.motor_speed.into(),
                Role::Sway => part.last_speed,
            };
            row.target = speed - part.curvature;
        }
    }

    /// Sets its rows for a blow. A spring has no time to act, and a motor resists with the impulse of `h` seconds.
    pub(crate) fn aim_blow(&mut self, rows: &mut [Row<N>], velocities: &[[f64; N]], timing: &Timing, h: f64) {
        for (part, row) in self.parts.iter().zip(&mut rows[self.rows.clone()]) {
            let dof = usize::from(part.dof);
            let length = if dof < linear_dofs(N) { 1.0 } else { self.reach };
            let takes_part = match part.role {
                Role::Lock | Role::Motor => true,
                Role::Limit(side) => part.error * f64::from(side) * length < OPEN * timing.slop,
                Role::Spring | Role::Sway => false,
            };
            row.aim_blow(if takes_part && !self.is_broken {
                part.role.bounds(&self.dofs[dof], false, h)
            } else {
                [0.0; 2]
            });
            row.target = if part.role == Role::Motor { row.speed_at(velocities) } else { part.pace };
        }
    }

    /// What the solve in hand gives its second body: the impulse, and the angular impulse about its anchor.
    #[inline]
    fn resultant(&self, rows: &[Row<N>]) -> Spatial {
        let mut sum = [0.0; N];
        rows[self.rows.clone()].iter().for_each(|row| add_scaled(&mut sum, &row.jacobian[1], row.impulse - row.given));
        let Spatial { linear, angular } = Spatial::unpack(&sum);
        Spatial::new(linear, angular - self.arms[1].cross(linear))
    }

    /// Takes note of a solve that stands.
    #[inline]
    pub(crate) fn tally(&mut self, rows: &[Row<N>], is_move: bool) {
        let resultant = self.resultant(rows);
        (self.total, self.latest) = (self.total + resultant, if is_move { resultant } else { self.latest + resultant });
        self.is_broken |= self.is_breaking;
    }

    /// Takes up the measure of a move that stands, and sets its rows to take away the speeds that would open it.
    pub(crate) fn aim_relax(&mut self, rows: &mut [Row<N>], links: &[Link], h: f64) {
        self.arms = self.measure.arms;
        for (part, row) in self.parts.iter_mut().zip(&mut rows[self.rows.clone()]) {
            let (slot, axis) = (usize::from(part.slot), &self.dofs[usize::from(part.dof)]);
            if self.frames.kind.is_toothed() {
                // Slip has no measure but its speed.
                self.measure.coordinates[slot] += h * (row.speed + part.curvature);
            }
            part.error = self.measure.coordinates[slot] - part.role.datum(slot, axis);
            (row.jacobian, row.given, row.base) = (self.measure.jacobians[slot], row.impulse, row.impulse);
            match part.role {
                Role::Limit(side) if row.impulse == 0.0 && part.error * f64::from(side) > 0.0 => row.fix(0.0),
                Role::Lock | Role::Limit(_) => row.target = part.pace,
                Role::Spring => {
                    // It has given the whole move's impulse, so its speed leads by half a move. A damper that held that back would bear load.
                    let speed = row.speed_of(|end| links[end].velocity.pack());
                    (part.last_speed, row.target) = (row.speed + part.curvature, speed);
                }
                Role::Sway => row.target = row.speed,
                Role::Motor => row.target += part.curvature,
            }
        }
    }

    /// Sets its rows to close its errors in one step, for a solve of positions. Returns the greatest, as a length.
    ///
    /// Unless it is on a loop, it weighs at least `mass`.
    pub(crate) fn aim_to_rejoin(&mut self, rows: &mut [Row<N>], links: &[Link], mass: f64) -> f64 {
        self.frames.measure(self.ends.map(|end| &links[end].pose), &mut self.measure);
        let mut worst = 0.0_f64;
        for (part, row) in self.parts.iter().zip(&mut rows[self.rows.clone()]) {
            let slot = usize::from(part.slot);
            let error = self.measure.coordinates[slot] - part.role.datum(slot, &self.dofs[usize::from(part.dof)]);
            (row.jacobian, row.target) = (self.measure.jacobians[slot], -error);
            let length = if usize::from(part.dof) < linear_dofs(N) { 1.0 } else { self.reach };
            if self.loop_length.is_none() {
                row.weight = row.weight.max(mass * length * length);
            }
            match part.role.violation(error).filter(|_| !self.frames.kind.is_toothed()) {
                Some(open) => worst = worst.max(open * length),
                None => row.fix(0.0),
            }
        }
        worst
    }

    /// Keeps its forces and coordinates in its lane, for the next step.
    pub(crate) fn save<S: Space>(
        &self,
        (lanes, lane): (&mut GenericJointLanes<S>, usize),
        rows: &[Row<N>],
        links: &[Link],
        timing: &Timing,
    ) {
        let (force, torque) = (self.total * timing.dt.recip()).flatten::<S>();
        // Otherwise a body has overflowed, and is about to be set aside.
        if !(force.is_finite()
            && torque.is_finite()
            && self.measure.coordinates[..N].iter().all(|value| value.is_finite()))
        {
            return;
        }
        let mut forces = [[0.0; 3]; N];
        for (part, row) in self.parts.iter().zip(&rows[self.rows.clone()]) {
            if let Some(index) = part.role.force_index() {
                forces[usize::from(part.dof)][index] += (row.impulse * timing.rate) as f32;
            }
            if part.role == Role::Spring {
                let spring = Spring::new(part, &self.dofs[usize::from(part.dof)], timing.substep);
                lanes.dofs[usize::from(part.dof)].last_speed.0[lane] = (part.pace + spring.lent_speed) as f32;
            }
        }
        if self.frames.is_pinned {
            // Lanes have them along the joint's own axes.
            let force = self.frames.axes(0, &links[self.ends[0]].pose).conjugate() * self.latest.linear * timing.rate;
            (0..linear_dofs(N)).for_each(|dof| forces[dof][0] = force[dof] as f32);
        }
        for (dof, kept) in lanes.dofs.iter_mut().enumerate().take(N) {
            forces[dof].set(&mut kept.forces, lane);
            kept.coordinate.0[lane] = self.measure.coordinates[dof] as f32;
            let axis = &self.dofs[dof];
            [axis.stops(), axis.old_stops[0]].set(&mut kept.old_stops, lane);
        }
        force.set(&mut lanes.force, lane);
        torque.set(&mut lanes.torque, lane);
    }
}
