//! Sorts what a solve group has for the direct solver into assemblies.
//!
//! A few bodies among which something [eventful](super::eventful) happens are taken whole. So is every direct joint. A contact that is iterated sees only the mass of the link that it touches, so a heavy mechanism would sink through a light
//! foot. Contacts with immovable bodies cost a mechanism little, and are all taken. Others are taken where they are few or
//! need it, since a heap of them is slow to solve directly.
//! Each choice follows from the island alone, in the order of its bodies' keys.

mod whole;

use tumult_collide::Geometry;
use tumult_core::Key;
use tumult_math::Vector;
use tumult_math::simd::{LANES, Pack, lanes_in};

use crate::body::records::SolverBodies;
use crate::island::union_find::UnionFind;
use crate::keys::{BodyKey, ContactKey, IslandKey};
use crate::mechanism::eventful::Event;
use crate::solver::body_access::Slot;
use crate::solver::colored_set::ColoredSet;
use crate::solver::group_sets::GroupSets;
use crate::state::State;
use tumult_collide::broad_phase::ColliderKey;

/// A mechanism that has up to this many contacts with movable bodies takes them all.
const FEW_CONTACTS: u32 = 4;
/// Otherwise it takes those at which iteration would see less than one over this of the mass.
const LOPSIDED: f32 = 12.0;
/// Contacts may close this many loops in an assembly, and join two mechanisms of up to this many links in all.
const ROOM: [u32; 2] = [8, 32];
/// The same for those that the kernels would gain energy on: within one assembly, which may not give way to them, or of a whirling body. Also
/// those of a far heavier load, for which the kernels would take many sub-steps.
const URGENT_ROOM: [u32; 2] = [64, 48];
/// The cost of those grows too fast in a longer mechanism, such as a chain in a heap.
const URGENT_LINKS: u32 = 24;
/// A body whirls if it turns by over this many radians in a step.
const WHIRLING_TURN: f32 = 0.4;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Part {
    Joint,
    /// With its colliders.
    Contact([ColliderKey; 2]),
    /// A body that may have neither.
    Body,
}

/// A joint, a contact or a body of an assembly.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Member {
    /// A body of its assembly, in the group's copy.
    pub(crate) assembly: BodyKey,
    pub(crate) part: Part,
    /// Its bodies in the world, and its place among the group's lanes. That is by colour, where the bodies are the same.
    pub(crate) bodies: [BodyKey; 2],
    pub(crate) place: usize,
    /// Its bodies in the group's copy.
    pub(crate) locals: [BodyKey; 2],
    pub(crate) movable: [bool; 2],
}

impl Member {
    fn joins_movables(&self) -> bool {
        self.movable == [true; 2]
    }

    fn own_body(&self) -> BodyKey {
        self.locals[usize::from(self.movable[1])]
    }
}

/// What is known of a body. The counts of links and loops are kept at the root of its set.
#[derive(Clone, Copy, Default)]
struct Tally {
    /// Whether its contacts are looked at.
    is_listed: bool,
    is_jointed: bool,
    is_taken: bool,
    is_weighed: bool,
    /// Whether it is taken with all that it is linked to. At first only roots know that, and how many bodies and constraints they stand for.
    is_whole: bool,
    /// Whether those are few enough for that, if they have no loops.
    is_few: bool,
    /// Whether something immovable is among those.
    is_held: bool,
    size: u32,
    edges: u32,
    links: u32,
    loops: u32,
    /// Its mechanism's mass, or its own if it has none, and how many contacts that has with movable bodies.
    mass: f32,
    contacts: u32,
}

#[derive(Default)]
pub(crate) struct Gatherer {
    pub(crate) members: Vec<Member>,
    /// The places of the links' contacts that are left to the kernels, each with its lighter body's mass.
    pub(crate) refused: Vec<(usize, f32)>,
    /// The bodies that wheels push on, which are iterated. The caller lists them.
    pub(crate) wheeled: Vec<BodyKey>,
    union_find: UnionFind,
    candidates: Vec<Member>,
    tallies: Vec<Tally>,
    /// The bodies of constraints that may not be the only ones between them.
    repeating: Vec<[BodyKey; 2]>,
    eventful: Vec<(BodyKey, Event)>,
    /// For each body, whether it touches something immovable.
    grounded: Vec<bool>,
    /// The islands of the eventful bodies, and the bodies and contacts that may be taken.
    islands: Vec<Option<IslandKey>>,
    listed: Vec<BodyKey>,
    near: Vec<(Member, ContactKey)>,
}

impl Gatherer {
    /// Lists the members, assembly by assembly, with each one's joints first.
    pub(crate) fn gather<S: Geometry, C, P, G>(
        &mut self,
        state: &State<S>,
        sets: &GroupSets<S>,
        slots: (&[Slot<()>], &[Slot<C>]),
        iterated: (&[Slot<P>], &[Slot<G>]),
        records: &SolverBodies<S>,
    ) {
        self.members.clear();
        self.refused.clear();
        self.find_eventful(state, sets, slots.1, records);
        if self.eventful.is_empty() && sets.direct_joints.len() == 0 {
            return;
        }
        self.tallies.clear();
        self.tallies.resize(records.frames.all.len(), Tally::default());
        let mut near = std::mem::take(&mut self.near);
        self.list_contacts(state, sets, slots.1, &mut near);
        self.choose(state, sets, (slots.0, &near), iterated, records);
        self.near = near;
    }

    /// Lists the contacts that may be taken. Without direct joints those are only the eventful islands', which are few in a crowd.
    fn list_contacts<S: Geometry, C>(
        &mut self,
        state: &State<S>,
        sets: &GroupSets<S>,
        slots: &[Slot<C>],
        contacts: &mut Vec<(Member, ContactKey)>,
    ) {
        let Self { eventful, islands, tallies, .. } = self;
        let island = |body: BodyKey| state.island_of[key_of(sets, body).index()];
        islands.clear();
        islands.extend(eventful.iter().map(|event| island(event.0)));
        islands.sort_unstable();
        islands.dedup();
        for body in (1..=sets.bodies.len()).map(BodyKey::new) {
            tallies[body.index()].is_listed =
                sets.direct_joints.len() > 0 || islands.binary_search(&island(body)).is_ok();
        }
        contacts.clear();
        contacts.extend(members_of(&sets.contacts, slots, Part::Body, |body| tallies[body.index()].is_listed));
    }

    fn choose<S: Geometry, P, G>(
        &mut self,
        state: &State<S>,
        sets: &GroupSets<S>,
        (joint_slots, contacts): (&[Slot<()>], &[(Member, ContactKey)]),
        iterated: (&[Slot<P>], &[Slot<G>]),
        records: &SolverBodies<S>,
    ) {
        let contacts = || contacts.iter().copied();
        // Looking up a contact's colliders is slow, so it is left until the contact is wanted.
        let unlimited = |(member, key): (Member, ContactKey)| {
            let colliders = state.contacts[key].colliders;
            let is_limited = || sets.contacts.lanes(member.place / LANES).limits.is_set.0[member.place % LANES] > 0.0;
            (!(state.are_edited(colliders) && is_limited()))
                .then_some(Member { part: Part::Contact(colliders), ..member })
        };
        let joints = || members_of(&sets.direct_joints, joint_slots, Part::Joint, |_| true).map(|joint| joint.0);
        if !self.eventful.is_empty() {
            let points = || members_of(&sets.point_joints, iterated.0, Part::Joint, |_| true);
            let iterated = || {
                points().chain(members_of(&sets.generic_joints, iterated.1, Part::Joint, |_| true)).map(|joint| joint.0)
            };
            let linking =
                || contacts().map(|(member, key)| (member, Some(key))).chain(iterated().map(|joint| (joint, None)));
            let edited = (!state.attended.is_empty()).then(contacts).into_iter().flatten();
            let edited = edited.filter(|&contact| unlimited(contact).is_none()).map(|contact| contact.0);
            self.choose_whole(state, sets, (joints(), linking), iterated().chain(edited));
            if self.members.is_empty() && sets.direct_joints.len() == 0 {
                return;
            }
        }
        self.union_find.reset(self.tallies.len());
        for joint in joints() {
            for (body, _) in joint.locals.into_iter().zip(joint.movable).filter(|end| end.1) {
                let tally = &mut self.tallies[body.index()];
                tally.links += u32::from(!tally.is_jointed);
                (tally.is_jointed, tally.is_taken) = (true, true);
            }
            self.take(joint);
        }
        self.tallies.iter_mut().for_each(|tally| tally.loops = 0);

        let mut candidates = std::mem::take(&mut self.candidates);
        for (member, key) in contacts().filter(|contact| contact.0.joins_movables()) {
            let is_whole = self.tallies[member.own_body().index()].is_whole;
            let is_wanted = is_whole || member.locals.iter().any(|body| self.tallies[body.index()].is_jointed);
            if is_wanted && let Some(contact) = unlimited((member, key)) {
                if is_whole { self.take(contact) } else { candidates.push(contact) }
            }
        }
        candidates.sort_unstable();
        if !candidates.is_empty() {
            self.weigh_mechanisms(sets, records, &candidates);
        }
        for contact in candidates.drain(..) {
            let [a, b] = contact.locals.map(|body| self.tallies[body.index()]);
            let lighter =
                contact.locals.iter().map(|&body| records.frames[body].inverse_mass).fold(0.0, f32::max).recip();
            let is_whirling =
                contact.locals.iter().any(|&body| records.motions[body].angular.length() * state.dt > WHIRLING_TURN);
            let is_inner = self.union_find.root(contact.locals[0]) == self.union_find.root(contact.locals[1]);
            let is_urgent =
                (is_whirling || is_inner) && self.root_tallies(&contact).iter().all(|root| root.links <= URGENT_LINKS);
            let is_crushing = [a, b].iter().any(|side| !side.is_jointed && side.mass > LOPSIDED * lighter);
            let is_wanted =
                is_urgent || a.contacts.max(b.contacts) <= FEW_CONTACTS || a.mass.min(b.mass) > LOPSIDED * lighter;
            if is_wanted && self.has_room_for(&contact, if is_urgent || is_crushing { URGENT_ROOM } else { ROOM }) {
                contact.locals.iter().for_each(|body| self.tallies[body.index()].is_taken = true);
                self.take(contact);
            } else {
                self.refused.push((contact.place, lighter));
            }
        }
        self.candidates = candidates;
        let is_on_immovable = |(member, _): &(Member, ContactKey)| {
            !member.joins_movables() && self.tallies[member.own_body().index()].is_taken
        };
        self.members.extend(contacts().filter(is_on_immovable).filter_map(unlimited));
        self.members.iter_mut().for_each(|member| member.assembly = self.union_find.root(member.own_body()));
        self.members.sort_unstable();
    }

    /// Gives each body the mass of its mechanism, and the number of `contacts` that that has.
    fn weigh_mechanisms<S: Geometry>(&mut self, sets: &GroupSets<S>, records: &SolverBodies<S>, contacts: &[Member]) {
        let Self { members, union_find, tallies, .. } = self;
        let bodies = (1..=sets.bodies.len()).map(BodyKey::new);
        // Summed in the order of the joints, which owes nothing to the rest of the group.
        members.sort_unstable();
        for body in members.iter().chain(contacts).flat_map(|member| member.locals) {
            let inverse_mass = records.frames[body].inverse_mass;
            if inverse_mass > 0.0 && !std::mem::replace(&mut tallies[body.index()].is_weighed, true) {
                tallies[union_find.root(body).index()].mass += inverse_mass.recip();
            }
        }
        contacts
            .iter()
            .flat_map(|contact| contact.locals)
            .for_each(|body| tallies[union_find.root(body).index()].contacts += 1);
        for body in bodies {
            let Tally { mass, contacts, .. } = tallies[union_find.root(body).index()];
            (tallies[body.index()].mass, tallies[body.index()].contacts) = (mass, contacts);
        }
    }

    fn root_tallies(&mut self, member: &Member) -> [Tally; 2] {
        member.locals.map(|body| self.tallies[self.union_find.root(body).index()])
    }

    fn repeats_last_pair(&self, member: &Member) -> bool {
        self.members.last().is_some_and(|last| last.locals == member.locals)
    }

    fn has_room_for(&mut self, contact: &Member, [most_loops, most_links]: [u32; 2]) -> bool {
        let [a, b] = self.root_tallies(contact);
        if self.union_find.root(contact.locals[0]) == self.union_find.root(contact.locals[1]) {
            a.loops < most_loops || self.repeats_last_pair(contact)
        } else {
            a.links.min(b.links) == 0 || (a.links + b.links <= most_links && a.loops + b.loops <= most_loops)
        }
    }

    fn take(&mut self, member: Member) {
        if member.joins_movables() {
            let ([a, b], roots) = (self.root_tallies(&member), member.locals.map(|body| self.union_find.root(body)));
            let closes_loop = !self.repeats_last_pair(&member);
            self.union_find.join(roots[0], roots[1]);
            let root = &mut self.tallies[self.union_find.root(roots[0]).index()];
            if roots[0] == roots[1] {
                root.loops += u32::from(closes_loop);
            } else {
                (root.links, root.loops) = (a.links + b.links, a.loops + b.loops);
            }
        }
        self.members.push(member);
    }
}

/// The world's key of a movable body, by its index in the group's copy.
#[inline]
fn key_of<S: Geometry>(sets: &GroupSets<S>, body: BodyKey) -> BodyKey {
    sets.bodies.lists[0].heads[(body.index() - 1) / LANES].owners[(body.index() - 1) % LANES]
}

/// The constraints of a set whose second body `is_wanted`, each as this `part` and with its key.
#[inline]
fn members_of<T: Pack + Default, O: Key + Default, R>(
    set: &ColoredSet<T, O>,
    slots: &[Slot<R>],
    part: Part,
    is_wanted: impl Fn(BodyKey) -> bool + Copy,
) -> impl Iterator<Item = (Member, O)> {
    set.batches().zip(slots).enumerate().flat_map(move |(batch, ((head, _), slot))| {
        lanes_in(head.filled).filter(move |&lane| is_wanted(slot.bodies(lane)[1])).map(move |lane| {
            let (ends, locals) = (head.ends(lane), slot.bodies(lane));
            let (assembly, place) = (BodyKey::default(), batch * LANES + lane);
            (Member { assembly, part, bodies: ends.bodies, place, locals, movable: ends.movable }, head.owners[lane])
        })
    })
}
