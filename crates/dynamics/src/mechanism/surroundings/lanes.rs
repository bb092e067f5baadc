//! Takes an assembly's pairs from the solve group and the broad phase, and hands back what became of them.

use tumult_collide::Geometry;

use tumult_core::Worker;
use tumult_math::simd::{LANES, Pack};

use crate::contact::data::{ContactData, ContactState, Pair};
use crate::contact::hook::Surface;
use crate::contact::warm_start::{limit_warm_start, pass_on_forces};
use crate::keys::BodyKey;
use crate::mechanism::assembly::Assembly;
use crate::mechanism::contact::{DirectContact, Tally};
use crate::mechanism::joint::DirectJoint;
use crate::mechanism::link::Link;
use crate::mechanism::spatial::Spatial;
use crate::mechanism::surroundings::{DEFLECTED, Fresh, Path, Probe, REUSE, Scenery, Scratch, Surroundings};
use crate::solver::group_sets::GroupSets;
use crate::solver::reports::{Leg, Meeting, SolverReports};
use crate::state::State;

/// A contact of bodies with no joints is taken to bear no more than this many times all the forces on those.
const LEVERAGE: f64 = 2.0;

impl<S: Geometry> Surroundings<S> {
    /// Takes note of the next movable link, which is this body of the world.
    pub(crate) fn add_link(&mut self, body: BodyKey, link: &mut Link, state: &State<S>) {
        let is_solid = |&key: &_| !state.colliders[key].settings.sensor;
        let probe =
            |collider| Probe { link: self.paths.len(), collider, covered: *state.broad_phase.fat_aabb(collider) };
        self.probes.extend(state.colliders_of.of(body).filter(is_solid).map(probe));
        let foreseen_speed = link.top_speed(link.velocity);
        let (course, leg) = (link.velocity.linear, f64::INFINITY);
        self.paths.push(Path {
            body,
            travel: 0.0,
            safe_travel: link.leeway,
            foreseen_speed,
            course,
            corner: link.pose.center,
            leg,
            is_guarded: true,
        });
        link.leeway = link.leeway.min(0.5 * f64::from(state.tolerances.speculative));
    }

    /// Takes the contact at this place in the group, and leaves the contact kernels no points in its lane. A pair's come together.
    pub(crate) fn take_contact<const N: usize>(
        &mut self,
        (place, ends): (usize, [usize; 2]),
        assembly: &mut Assembly<N>,
        sets: &mut GroupSets<S>,
        state: &State<S>,
    ) {
        let ((head, lanes), lane) = (sets.contacts.batch_mut(place / LANES), place % LANES);
        let (ContactData { colliders, pieces, .. }, contact) =
            (state.contacts[head.owners[lane]], ContactState::get(lanes, lane));
        if self.pairs.last().is_none_or(|pair| pair.colliders != colliders) {
            let pair = self.add_pair(colliders, ends, state);
            pair.surface = state.are_edited(colliders).then(|| Surface::of(&contact.manifold));
            // The narrow phase may have used up part of it.
            pair.slack = 0.5 * REUSE * (0.1 * pair.thinnest).min(state.tolerances.recycle.into());
        }
        let index = self.pairs.len() - 1;
        let pair = &mut self.pairs[index];
        pair.lanes += 1;
        self.lanes.push((place, contact.manifold.count));
        assembly.contacts.push(DirectContact::new((index, pair.ends, pair.slop), pieces, &contact, &assembly.links));
        let mut manifold = contact.manifold;
        manifold.count = 0.0;
        manifold.points.as_mut().iter_mut().for_each(|point| point.force = 0.0);
        ContactState { manifold, ..ContactState::default() }.set(lanes, lane);
    }

    /// Adds the pairs that are apart, among the links and with what is immovable. `link_of` gives a dynamic body's link, if it has one.
    pub(crate) fn add_pairs_apart<const N: usize>(
        &mut self,
        assembly: &mut Assembly<N>,
        scenery: &Scenery<S>,
        link_of: impl Fn(BodyKey) -> Option<usize>,
    ) {
        let (state, first) = (scenery.state, self.pairs.len());
        for link in 0..self.paths.len() {
            let body = self.paths[link].body;
            for key in state.colliders_of.of(body).flat_map(|collider| state.pairs_of.of(collider)) {
                let Pair { colliders, bodies, sensing, .. } = state.pairs[key];
                let is_solved =
                    || state.contacts_of.of(key).any(|contact| state.touching.solver_set(contact).is_some());
                // Only the calling thread asks the hook, so such a pair is left to the kernels and to CCD.
                let is_edited = !sensing && state.are_edited(colliders);
                self.paths[link].is_guarded &= !is_edited;
                if sensing || is_edited || bodies[1] != body || is_solved() {
                    continue;
                }
                let is_dynamic = state.bodies[bodies[0]].is_dynamic();
                if let Some(end) = if is_dynamic {
                    link_of(bodies[0])
                } else {
                    Some(self.immovable_link(bodies[0], assembly, scenery))
                } {
                    let pair = self.add_pair(colliders, [end, link], state);
                    pair.slack = pair.thinnest.min(0.5 * f64::from(state.tolerances.speculative)) * REUSE;
                }
            }
        }
        self.pairs[first..].sort_unstable_by_key(|pair| pair.colliders);
        self.first_found = self.pairs.len();
    }

    /// Keeps the contacts' forces in their pairs' lanes for the next step, and reports what met and which bodies need no CCD.
    pub(crate) fn finish<const N: usize>(
        &mut self,
        Assembly { is_free, movable, links, joints, contacts, system, timing, .. }: &mut Assembly<N>,
        (sets, state): (&mut GroupSets<S>, &State<S>),
        (reports, worker): (&SolverReports<S>, Worker),
        Scratch { fresh, .. }: &mut Scratch<S>,
    ) {
        self.unguard_sunken(links, contacts);
        let weight: f64 = links.iter().map(|link| link.mass * link.top_speed(link.acceleration)).sum();
        let (mut rest, mut places) = (&mut contacts[..], &self.lanes[..]);
        for (index, pair) in self.pairs.iter_mut().enumerate() {
            let (own, own_places);
            (own, rest) = rest.split_at_mut(rest.iter().take_while(|contact| contact.pair == index).count());
            (own_places, places) = places.split_at(pair.lanes);
            fresh.clear();
            fresh.extend(own_places.iter().map(|&(place, count)| {
                let mut state = ContactState::get(sets.contacts.batch_mut(place / LANES).1, place % LANES);
                state.manifold.count = count;
                Fresh { state, pieces: Default::default() }
            }));
            for contact in &mut *own {
                contact.read_forces(&system.rows, timing.rate);
                pair.tally.add(&contact.tally);
                pass_on_forces(&contact.forces::<S>(links), fresh);
            }
            let Tally { impulse, hit_impulse, hit_moment, hit_speed, hit_normal } = pair.tally;
            let force =
                |fresh: &Fresh<S>| fresh.state.manifold.points.as_ref().iter().map(|point| point.force).sum::<f32>();
            let whole: f32 = fresh.iter().map(force).sum();
            for (fresh, &(place, _)) in fresh.iter().zip(own_places) {
                let share = if whole > 0.0 { force(fresh) / whole } else { (pair.lanes as f32).recip() };
                let lanes = sets.contacts.batch_mut(place / LANES).1;
                ContactState { impulse: impulse as f32 * share, ..fresh.state }.set(lanes, place % LANES);
                if joints.is_empty() {
                    // The kernels may have it next, and would keep up the force of an impact as if it were a load.
                    limit_warm_start(lanes, place % LANES, (LEVERAGE * weight) as f32);
                }
            }

            let is_near = own.iter().any(|contact| contact.separation() < state.tolerances.speculative.into());
            let is_passing = impulse > 0.0 && pair.lanes == 0 && !is_near;
            if is_passing || hit_speed > timing.bounce_speed {
                let [point, normal] = [hit_moment / hit_impulse, hit_normal].map(|vector| S::flatten(vector.as_vec3()));
                let (colliders, speed, impulse) = (pair.colliders, hit_speed as f32, hit_impulse as f32);
                reports.meetings.local(worker).push(Meeting { colliders, is_passing, point, normal, speed, impulse });
            }
        }
        for path in self.paths.iter().filter(|path| path.is_guarded && path.travel > 0.5 * path.safe_travel) {
            reports.guarded.local(worker).push(path.body);
        }
        // To put a body back would take angular momentum from bodies in flight, and leave it behind a wall that moves on.
        let walls = &links[*movable..];
        let is_loose = joints.is_empty() && walls.iter().all(|wall| wall.velocity == Spatial::default());
        let may_be_put_back = is_loose && !walls.is_empty();
        for (path, link) in self.paths.iter().zip(&*links).filter(|(path, _)| path.is_guarded && may_be_put_back) {
            if path.leg.is_finite() && link.velocity.linear.length() * path.leg > DEFLECTED * path.safe_travel {
                let velocity = S::flatten(((link.pose.center - path.corner) / path.leg).as_vec3());
                reports
                    .ricochets
                    .local(worker)
                    .push((path.body, Leg { share: (path.leg / timing.dt) as f32, velocity }));
            }
        }
        // Putting a link back would take angular momentum from a mechanism that nothing holds. A lone body that was at rest goes back
        // along its own momentum, which takes none.
        let is_powered = !*is_free && joints.iter().any(DirectJoint::is_powered);
        let mut flung = self
            .paths
            .iter()
            .filter(|path| path.travel > path.foreseen_speed * timing.dt + path.safe_travel)
            .filter(|path| is_powered || (is_loose && path.foreseen_speed < state.tolerances.sleep_speed.into()))
            .peekable();
        if flung.peek().is_some() {
            reports.flung.local(worker).extend(flung.map(|path| path.body));
        }
    }
}
