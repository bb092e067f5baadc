//! Fits a solve group's assemblies into its sub-steps.
//!
//! An assembly moves its own links, and overwrites what the body kernels do to them. Constraints that are iterated may act on
//! those links too. They are shown the velocities to expect, and what they change is passed on to the assembly as a force.

use tumult_collide::Geometry;
use tumult_core::{Key, Worker};
use tumult_math::glam::DVec3;
use tumult_math::simd::{LANES, Pack};

use crate::body::data::{BodyLanes, BodyState};
use crate::body::records::SolverBodies;
use crate::contact::warm_start::limit_warm_start;
use crate::joint::data::GenericJoint;
use crate::keys::BodyKey;
use crate::mechanism::advance::Mover;
use crate::mechanism::assembly::{Assembly, BOUNDING_ROUNDS};
use crate::mechanism::gather::{Gatherer, Part};
use crate::mechanism::joint::DirectJoint;
use crate::mechanism::joint::bearings::BearingFinder;
use crate::mechanism::link::Link;
use crate::mechanism::loops::LoopFinder;
use crate::mechanism::spatial::Spatial;
use crate::mechanism::surroundings::{Scenery, Scratch};
use crate::mechanism::weights::Timing;
use crate::solver::body_access::Slot;
use crate::solver::group_sets::GroupSets;
use crate::solver::reports::SolverReports;
use crate::solver::softness::SubStep;
use crate::state::State;
use crate::vehicle::rig::Rigs;

/// What a movable link trades with the constraints that are iterated.
#[derive(Clone, Copy, Default)]
struct Exchange {
    /// The velocity that its record was last seen with.
    shown: Spatial,
    /// What its assembly's rows added to its velocity in the last sub-step.
    held: Spatial,
    /// The velocity that it would end the pass with, if those rows did nothing.
    unheld: Spatial,
}

/// The moments of a sub-step at which assemblies have something to do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum MechanismPass {
    /// Before the first warm start.
    Watch,
    /// Before the solve.
    Predict { is_first: bool },
    /// After the bodies have moved.
    Advance,
    /// After the relax.
    Absorb,
}

/// The direct solver of one worker, for bodies with N velocities.
#[derive(Default)]
pub(crate) struct Assemblies<S: Geometry, const N: usize> {
    /// Those past `count` are only kept for their memory.
    all: Vec<Mover<S, N>>,
    count: usize,
    /// For each movable link of each assembly that has joints. It is empty if nothing in the group is iterated.
    exchanges: Vec<Exchange>,
    gatherer: Gatherer,
    loop_finder: LoopFinder,
    bearing_finder: BearingFinder,
    /// For each body of the group's copy: the last assembly that it is in, from 1, and its link there.
    links_of: Vec<[usize; 2]>,
    scratch: Scratch<S>,
}

impl<S: Geometry, const N: usize> Assemblies<S, N> {
    /// Chooses what to take from a group.
    pub(crate) fn gather<C, P, G>(
        &mut self,
        state: &State<S>,
        sets: &GroupSets<S>,
        slots: (&[Slot<()>], &[Slot<C>]),
        iterated: (&[Slot<P>], &[Slot<G>]),
        rigs: &Rigs<S>,
        records: &SolverBodies<S>,
    ) {
        self.gatherer.wheeled.clear();
        self.gatherer.wheeled.extend(rigs.pushed().filter(|&body| records.frames[body].inverse_mass > 0.0));
        self.gatherer.gather(state, sets, slots, iterated, records);
    }

    /// Reads the assemblies out of the group, and leaves the contact kernels no points in the lanes that it takes.
    ///
    /// One without joints shares no body with the rest of the group. It needs no more than the world's sub-steps, and takes them all
    /// as it is finished.
    pub(crate) fn begin<C>(
        &mut self,
        (scenery, step): (&Scenery<S>, &SubStep<S>),
        sets: &mut GroupSets<S>,
        contact_slots: &mut [Slot<C>],
        records: &SolverBodies<S>,
    ) {
        let (Self { all, count, gatherer, loop_finder, bearing_finder, links_of, exchanges, .. }, state) =
            (self, scenery.state);
        *count = 0;
        if gatherer.members.is_empty() {
            return;
        }
        for &(place, mass) in &gatherer.refused {
            // The direct solver may have left it a force that suits a whole mechanism, and would fire one link off.
            limit_warm_start(
                sets.contacts.batch_mut(place / LANES).1,
                place % LANES,
                mass * step.tolerances.push_speed * step.rate,
            );
        }
        links_of.clear();
        links_of.resize(records.frames.all.len(), [0; 2]);
        let mut taken = 0;
        for members in gatherer.members.chunk_by(|a, b| a.assembly == b.assembly) {
            *count += 1;
            all.resize_with(all.len().max(*count), Mover::default);
            all[*count - 1].clear();
            let (Mover { assembly, surroundings, .. }, mut substeps) = (&mut all[*count - 1], state.base_substeps());
            for (member, side) in members.iter().flat_map(|member| [(member, 0), (member, 1)]) {
                let body = member.locals[side];
                if member.movable[side] && links_of[body.index()][0] != *count {
                    links_of[body.index()] = [*count, assembly.links.len()];
                    let (lanes, lane) = lane_of(body, sets);
                    substeps = substeps.max(u32::from(lanes.min_substeps.0[lane] as u8));
                    let link = assembly.links.push_mut(Link::movable(
                        body,
                        records.body(body),
                        &BodyState::get(lanes, lane),
                        step.gravity,
                    ));
                    surroundings.add_link(member.bodies[side], link, state);
                    // The body kernel leaves its precession to the link.
                    lanes.uneven.0[lane] = 0.0;
                }
            }
            let (is_jointed, settings) = (members[0].part == Part::Joint, &state.settings);
            let own_step = if is_jointed { *step } else { state.sub_step(substeps) };
            assembly.movable = assembly.links.len();
            assembly.timing = Timing::new(&own_step, &settings.solver, settings.simd, &assembly.links);
            assembly.timing.group_substep = step.h.into();
            for member in members.iter().filter(|member| member.part != Part::Body) {
                let ends = [0, 1].map(|side| match member.movable[side] {
                    true => links_of[member.locals[side].index()][1],
                    false => surroundings.immovable_link(member.bodies[side], assembly, scenery),
                });
                let (batch, lane) = (member.place / LANES, member.place % LANES);
                if member.part == Part::Joint {
                    let (head, lanes) = sets.direct_joints.batch_mut(batch);
                    let joint = (head.owners[lane], &state.joints[head.owners[lane]], &GenericJoint::get(lanes, lane));
                    assembly.joints.push(DirectJoint::new(joint, ends, &assembly.links, &assembly.timing));
                } else {
                    surroundings.take_contact((member.place, ends), assembly, sets, state);
                    contact_slots[batch].direct |= u8::from(is_jointed) << lane;
                    taken += 1;
                }
            }
            let link_of = |body| scenery.world.index_in(sets.set, body).map(|body| links_of[body.index()]);
            surroundings.add_pairs_apart(assembly, scenery, |body| {
                link_of(body).filter(|link| link[0] == *count).map(|link| link[1])
            });
            loop_finder.find_loops(&mut assembly.joints, assembly.movable);
            bearing_finder.seat_gears(&mut assembly.joints, &assembly.links, assembly.movable, assembly.timing.slop);
            assembly.add_rows();
        }

        exchanges.clear();
        if sets.contacts.len() + sets.point_joints.len() + sets.generic_joints.len() + gatherer.wheeled.len() > taken {
            for Mover { assembly, .. } in all[..*count].iter_mut().filter(|mover| !mover.assembly.joints.is_empty()) {
                let impulses = assembly.system.sum_impulses().iter().zip(&assembly.links);
                exchanges.extend(impulses.map(|(impulse, link)| Exchange {
                    held: link.response(Spatial::unpack(impulse)),
                    ..Exchange::default()
                }));
            }
        }
    }

    pub(crate) fn run(&mut self, pass: MechanismPass, scenery: &Scenery<S>, records: &mut SolverBodies<S>, h: f64) {
        let mut rest = &mut self.exchanges[..];
        for mover in self.all[..self.count].iter_mut().filter(|mover| !mover.assembly.joints.is_empty()) {
            let (exchanges, mut is_disturbed) =
                (rest.split_off_mut(..mover.assembly.movable).unwrap_or_default(), false);
            for (link, exchange) in mover.assembly.links.iter_mut().zip(&mut *exchanges) {
                is_disturbed |= exchange.trade(pass, link, records, h);
            }
            match pass {
                MechanismPass::Advance => mover.advance(h, scenery, &mut self.scratch),
                MechanismPass::Absorb if is_disturbed => mover.assembly.relax_again(BOUNDING_ROUNDS),
                _ => continue,
            }
            let links = &mover.assembly.links[..mover.assembly.movable];
            links.iter().for_each(|link| place(link, records));
            for (link, exchange) in links.iter().zip(exchanges) {
                exchange.held += link.velocity - exchange.unheld;
                exchange.shown = velocity_of(link.body, records);
            }
        }
    }

    /// Keeps the forces for the next step, and reports what met and what broke.
    pub(crate) fn finish(
        &mut self,
        scenery: &Scenery<S>,
        sets: &mut GroupSets<S>,
        records: &mut SolverBodies<S>,
        (reports, worker): (&SolverReports<S>, Worker),
    ) {
        let joints = self.gatherer.members.iter().filter(|member| member.part == Part::Joint);
        let mut places = joints.map(|member| (member.place / LANES, member.place % LANES));
        for mover in &mut self.all[..self.count] {
            if mover.assembly.joints.is_empty() {
                let Timing { substep, dt, .. } = mover.assembly.timing;
                (0..(dt / substep).round() as u32).for_each(|_| mover.advance(substep, scenery, &mut self.scratch));
                mover.assembly.links[..mover.assembly.movable].iter().for_each(|link| place(link, records));
            }
            mover.surroundings.finish(&mut mover.assembly, (sets, scenery.state), (reports, worker), &mut self.scratch);
            if mover.assembly.keeps_ledger() {
                let Assembly { links, joints, timing, .. } = &mut mover.assembly;
                links[0].energy_credit += joints.iter().map(|joint| joint.closing_work(timing)).sum::<f64>();
            }
            let Assembly { links, movable, joints, system, timing, .. } = &mover.assembly;
            // Joints that were made apart, or contradict each other, are left to close by themselves.
            let began_closed = joints.iter().all(|joint| joint.began_closed(timing.slop));
            for (joint, (batch, lane)) in joints.iter().zip(&mut places) {
                joint.save((sets.direct_joints.batch_mut(batch).1, lane), &system.rows, links, timing);
                if joint.is_broken {
                    reports.broken_joints.local(worker).push(joint.key);
                } else if began_closed && joint.has_opened(timing.slop) {
                    reports.opened_joints.local(worker).push(joint.key);
                } else if joint.is_running(&system.rows) {
                    let (lanes, lane) = lane_of(links[joint.ends[0].min(joint.ends[1])].body, sets);
                    lanes.rest_time.0[lane] = lanes.rest_time.0[lane].min(0.0);
                }
            }
            reports.detuned_joints.local(worker).extend(mover.assembly.detuned_joint());
            for link in &links[..*movable] {
                let (lanes, lane) = lane_of(link.body, sets);
                (lanes.uneven.0[lane], lanes.energy_credit.0[lane]) =
                    (link.is_uneven.into(), link.energy_credit as f32);
                S::flatten_angular(link.spin_lag.as_vec3()).set(&mut lanes.spin_lag, lane);
            }
        }
    }
}

impl Exchange {
    /// Returns whether the link's velocity was changed since it was last seen.
    fn trade<S: Geometry>(
        &mut self,
        pass: MechanismPass,
        link: &mut Link,
        records: &mut SolverBodies<S>,
        h: f64,
    ) -> bool {
        let seen = velocity_of(link.body, records);
        let change = seen - std::mem::replace(&mut self.shown, seen);
        if !matches!(pass, MechanismPass::Watch | MechanismPass::Predict { is_first: false }) {
            link.iterated += change * h.recip();
        }
        let kick = (link.acceleration + link.iterated) * h;
        match pass {
            MechanismPass::Watch => {}
            MechanismPass::Predict { .. } => {
                // The rows are expected to hold as they did, but not to repeat a blow.
                let [kicked, held] = [kick, self.held].map(|change| link.momentum(change).dot(change));
                let share = if held > kicked { (kicked / held).sqrt() } else { 1.0 };
                let motion = &mut records.motions[link.body];
                (motion.linear, motion.angular) = (link.velocity + kick + self.held * share).flatten::<S>();
                self.shown = velocity_of(link.body, records);
            }
            MechanismPass::Advance => (self.held, self.unheld) = (Spatial::default(), link.velocity + kick),
            MechanismPass::Absorb => {
                (link.moving, self.unheld) = (link.velocity, link.velocity + change);
                link.velocity = self.unheld;
            }
        }
        change != Spatial::default()
    }
}

fn velocity_of<S: Geometry>(body: BodyKey, records: &SolverBodies<S>) -> Spatial {
    Spatial::lift::<S>(records.motions[body].linear, records.motions[body].angular)
}

/// Writes a link's velocity and pose to its record.
fn place<S: Geometry>(link: &Link, records: &mut SolverBodies<S>) {
    let (frame, motion) = (&records.frames[link.body], &mut records.motions[link.body]);
    (motion.linear, motion.angular) = link.velocity.flatten::<S>();
    (motion.shift, motion.turn) =
        Spatial::new(link.pose.center - S::lift(frame.center).as_dvec3(), link.pose.turn).flatten::<S>();
    motion.rotation =
        if link.pose.turn == DVec3::ZERO { frame.rotation } else { S::flatten_rotation(link.pose.rotation) };
}

/// The lane of a movable body, by its index in the group's copy.
fn lane_of<S: Geometry>(body: BodyKey, sets: &mut GroupSets<S>) -> (&mut BodyLanes<S>, usize) {
    (&mut sets.bodies.lists[0].lanes[(body.index() - 1) / LANES], (body.index() - 1) % LANES)
}
