//! Finds where something [eventful](crate::mechanism::eventful) happens in a group, and chooses the bodies that are taken whole for it.

use tumult_collide::Geometry;
use tumult_core::Key;
use tumult_math::simd::{LANES, lanes_in};

use super::{Gatherer, Member, Part, key_of};
use crate::body::records::SolverBodies;
use crate::island::data::group_size;
use crate::keys::{BodyKey, ContactKey};
use crate::mechanism::eventful::{Event, Judge, is_slender};
use crate::solver::body_access::Slot;
use crate::solver::constraint_graph::SolverSet;
use crate::solver::group_sets::GroupSets;
use crate::state::State;

impl Gatherer {
    /// Lists a body of each eventful contact, and those that spin fast or loiter. A large island has no small part to take.
    pub(super) fn find_eventful<S: Geometry, C>(
        &mut self,
        state: &State<S>,
        sets: &GroupSets<S>,
        slots: &[Slot<C>],
        records: &SolverBodies<S>,
    ) {
        self.eventful.clear();
        let SolverSet::Group(group) = sets.set else { return };
        if state.groups[group].island_count == 1 && state.groups[group].body_count > group_size::<S>() {
            return;
        }
        let (settings, lanes) = (&state.settings, &sets.bodies.lists[0].lanes);
        let (dt, h) = (state.dt, state.dt / state.base_substeps() as f32);
        let judge = Judge {
            dt,
            h,
            max_turn: settings.solver.max_turn(),
            substep: dt / sets.substeps as f32,
            gravity: settings.gravity,
            tolerances: &state.tolerances,
        };
        let lane_of = |body: BodyKey| (&lanes[(body.index() - 1) / LANES], (body.index() - 1) % LANES);
        self.eventful.extend((1..=sets.bodies.len()).map(BodyKey::new).filter_map(|body| {
            let (lanes, lane) = lane_of(body);
            (lanes.is_loitering(lane) || judge.is_spinning(&records.motions[body], lanes.uneven.0[lane] > 0.0))
                .then_some((body, Event::Motion))
        }));
        self.grounded.clear();
        self.grounded.resize(records.frames.all.len(), false);
        for ((head, _), slot) in sets.contacts.batches().zip(slots) {
            lanes_in(head.filled & !head.movable[0])
                .for_each(|lane| self.grounded[slot.bodies(lane)[1].index()] = true);
        }
        for ((head, lanes), slot) in sets.contacts.batches().zip(slots) {
            for lane in lanes_in(head.filled) {
                let bodies = slot.bodies(lane);
                let may_be_aloft = !bodies.iter().any(|body| self.grounded[body.index()]);
                let shapes = || {
                    let movable = &bodies[usize::from(head.movable[0] >> lane & 1 == 0)..];
                    movable.iter().fold((f32::INFINITY, false), |(thinnest, any_slender), &body| {
                        let (lanes, lane) = lane_of(body);
                        let girth = lanes.girth.0[lane];
                        (thinnest.min(girth), any_slender || is_slender(records.frames[body].arm, girth))
                    })
                };
                let event = judge.event(
                    (lanes, lane),
                    bodies.map(|body| (&records.motions[body], &records.frames[body])),
                    shapes,
                    may_be_aloft,
                );
                self.eventful.extend(event.map(|event| (bodies[1], event)));
            }
        }
    }

    /// Marks the bodies that constraints link to an eventful one, where they are few and have no constraint that must be `iterated`.
    ///
    /// A `linking` constraint comes with its key if it is a contact.
    pub(super) fn choose_whole<S: Geometry, Linking: Iterator<Item = (Member, Option<ContactKey>)>>(
        &mut self,
        state: &State<S>,
        sets: &GroupSets<S>,
        (joints, linking): (impl Iterator<Item = Member>, impl Fn() -> Linking),
        iterated: impl Iterator<Item = Member>,
    ) {
        let Self { members, union_find, tallies, eventful, wheeled, repeating, listed, .. } = self;
        listed.clear();
        listed.extend((1..=sets.bodies.len()).map(BodyKey::new).filter(|body| tallies[body.index()].is_listed));
        let bodies = listed.iter().copied();
        union_find.reset(tallies.len());
        for joint in joints {
            if joint.joins_movables() {
                union_find.join(joint.locals[0], joint.locals[1]);
            } else {
                tallies[joint.own_body().index()].is_held = true;
            }
        }
        // A mechanism is solved directly anyway, so it counts as one body.
        bodies.clone().for_each(|body| tallies[body.index()].size = u32::from(union_find.root(body) == body));
        linking().for_each(|(member, _)| match member.joins_movables() {
            true => union_find.join(member.locals[0], member.locals[1]),
            false => tallies[member.own_body().index()].is_held = true,
        });
        for body in bodies.clone() {
            let own = &mut tallies[body.index()];
            let (size, is_held) = (std::mem::take(&mut own.size), own.is_held);
            let root = &mut tallies[union_find.root(body).index()];
            (root.size, root.is_held) = (root.size + size, root.is_held || is_held);
        }
        // Edges are slow to count, and most events are among too many bodies anyway.
        let mut has_few = false;
        for &(body, event) in &*eventful {
            let root = &mut tallies[union_find.root(body).index()];
            root.is_few |= event.takes(root.size, 0, root.is_held);
            has_few |= root.is_few;
        }
        if !has_few {
            return;
        }
        linking().filter(|(member, _)| member.joins_movables()).for_each(
            |(Member { bodies, locals: [a, b], .. }, key)| {
                let root = &mut tallies[union_find.root(b).index()];
                // A pair with a shape of many pieces has several contacts, but adds one loop at most.
                let is_first = |key: ContactKey| {
                    let is_touching = |&other: &ContactKey| state.touching.solver_set(other).is_some();
                    state.contacts_of.of(state.contacts[key].pair).find(is_touching) == Some(key)
                };
                if root.is_few && key.is_none_or(is_first) {
                    let may_repeat = bodies.iter().any(|&body| state.colliders_of.of(body).nth(1).is_some());
                    if may_repeat { repeating.push([a.min(b), a.max(b)]) } else { root.edges += 1 }
                }
            },
        );
        repeating.sort_unstable();
        repeating.dedup();
        repeating.drain(..).for_each(|[_, body]| tallies[union_find.root(body).index()].edges += 1);
        for &(body, event) in &*eventful {
            let root = &mut tallies[union_find.root(body).index()];
            root.is_whole |= event.takes(root.size, root.edges, root.is_held);
        }
        for body in iterated.map(|joint| joint.own_body()).chain(wheeled.iter().copied()) {
            tallies[union_find.root(body).index()].is_whole = false;
        }
        for body in bodies {
            if tallies[union_find.root(body).index()].is_whole {
                (tallies[body.index()].is_whole, tallies[body.index()].is_taken) = (true, true);
                let key = key_of(sets, body);
                members.push(Member {
                    assembly: body,
                    part: Part::Body,
                    bodies: [key; 2],
                    place: body.index() - 1,
                    locals: [body; 2],
                    movable: [false, true],
                });
            }
        }
    }
}
