//! Keeps an assembly's contacts fresh within a step.
//!
//! It lists the pairs of colliders that are the assembly's to solve, and collides each again once it has moved by its slack. `probes`
//! find the immovable colliders that a deflected body heads for, `seams` corrects normals, and `lanes` trades with the solve group.

mod lanes;
mod probes;
mod seams;

use tumult_collide::Geometry;
use tumult_collide::broad_phase::ColliderKey;
use tumult_collide::narrow_phase::{CandidatePoint, PieceManifold};
use tumult_collide::shape::{PieceIndex, ShapeData};
use tumult_collide::toi::Sweep;
use tumult_math::glam::DVec3;
use tumult_math::{Aabb, Pose, Vector};

use crate::contact::data::ContactState;
use crate::contact::hook::Surface;
use crate::contact::pair_context::{PairContext, slop_for, thinnest};
use crate::contact::pieces::PieceLists;
use crate::contact::warm_start::{WARM_START_COSINE, pass_on_forces};
use crate::keys::BodyKey;
use crate::mechanism::assembly::{Assembly, MOST_TURN};
use crate::mechanism::contact::{DirectContact, TOUCHING, Tally};
use crate::mechanism::link::Link;
use crate::solver::group_bodies::WorldBodies;
use crate::state::State;

/// Manifolds last for this share of the distance that the narrow phase reuses them for.
const REUSE: f64 = 0.5;
/// A contact is foreseen through at most this share of a move's turn. Otherwise the move goes this share of the way to it.
const FORESEEN_TURN: f64 = 0.2;
const APPROACH: f64 = 0.9;
/// A body that turns on what it touches has moves so many times shorter than one in flight, as the normal may be that of its own face.
const ROLLING_OVER: f64 = 4.0;
/// A body is deflected if it will end the step this many times its safe travel off its course.
const DEFLECTED: f64 = 2.0;

/// The world around a solve group.
pub(crate) struct Scenery<'a, S: Geometry> {
    pub(crate) state: &'a State<S>,
    pub(crate) world: &'a WorldBodies<'a, S>,
}

struct DirectPair<S: Geometry> {
    colliders: [ColliderKey; 2],
    ends: [usize; 2],
    /// How far each collider's core reaches from its body's centre.
    arms: [f64; 2],
    thinnest: f64,
    slop: f64,
    /// How much further its colliders may move against each other before another look.
    slack: f64,
    /// How many of the group's lanes it has.
    lanes: usize,
    /// That of its contacts that have been replaced.
    tally: Tally,
    /// What the hook has made of it for this step.
    surface: Option<Surface<S::Vector>>,
}

impl<S: Geometry> DirectPair<S> {
    /// No less than the speed of the second collider's core as seen from the first's, at the links' moving velocities.
    #[inline]
    fn speed(&self, links: &[Link]) -> f64 {
        let [a, b] = self.ends.map(|end| &links[end]);
        // A ball that spins in place does not move its surface.
        let spin = if self.arms[0] == 0.0 { DVec3::ZERO } else { a.moving.angular };
        let shift = b.moving.linear - a.moving.linear - spin.cross(b.pose.center - a.pose.center);
        shift.length() + (b.moving.angular - spin).length() * self.arms[1]
    }
}

/// A solid collider of a movable link, and the box in which all that is immovable has been paired with it.
struct Probe<S: Geometry> {
    link: usize,
    collider: ColliderKey,
    covered: Aabb<S>,
}

/// What is known of a movable link.
struct Path {
    /// Its key in the world.
    body: BodyKey,
    /// How far it has moved in this step, and may before it could pass through something.
    travel: f64,
    safe_travel: f64,
    /// How far its velocity at the start of the step would take it, in a second.
    foreseen_speed: f64,
    /// Its velocity and place as it was last deflected, and for how many seconds it has flown on since. That is infinite until it is.
    course: DVec3,
    corner: DVec3,
    leg: f64,
    /// Whether it has been kept out of all that is immovable.
    is_guarded: bool,
}

/// A manifold that is to be given the forces of older ones.
#[derive(Clone, Copy)]
struct Fresh<S: Geometry> {
    state: ContactState<S>,
    pieces: [PieceIndex; 2],
}

impl<S: Geometry> AsMut<ContactState<S>> for Fresh<S> {
    fn as_mut(&mut self) -> &mut ContactState<S> {
        &mut self.state
    }
}

/// One worker's lists.
#[derive(Default)]
pub(crate) struct Scratch<S: Geometry> {
    nearby: Vec<[PieceIndex; 2]>,
    manifolds: Vec<PieceManifold<S>>,
    pool: Vec<CandidatePoint<S>>,
    fresh: Vec<Fresh<S>>,
    contacts: Vec<DirectContact>,
    /// Each contact's place, after each of its movable colliders.
    riders: Vec<(ColliderKey, usize)>,
}

#[derive(Default)]
pub(crate) struct Surroundings<S: Geometry> {
    /// The assembly's contacts are in the order of these. Those from `first_found` on were found by the probes.
    pairs: Vec<DirectPair<S>>,
    first_found: usize,
    /// The places of the pairs' lanes in the group, in the same order, and how many points each has.
    lanes: Vec<(usize, f32)>,
    probes: Vec<Probe<S>>,
    paths: Vec<Path>,
    /// The world's keys of the immovable links.
    immovables: Vec<BodyKey>,
}

/// The motion of a link's centre of mass through `h` seconds at its moving velocity, as seen from `origin`.
fn sweep<S: Geometry>(link: &Link, h: f64, origin: DVec3) -> Sweep<S> {
    let (pivot, (translation, rotation)) =
        (S::flatten((link.pose.center - origin).as_vec3()), (link.moving * h).flatten::<S>());
    Sweep {
        start: Pose::new(pivot, S::flatten_rotation(link.pose.rotation)),
        pivot,
        translation,
        rotation,
        max_extent: link.arm as f32,
    }
}

impl<S: Geometry> Surroundings<S> {
    pub(crate) fn clear(&mut self) {
        self.pairs.clear();
        self.lanes.clear();
        self.probes.clear();
        self.paths.clear();
        self.immovables.clear();
    }

    fn add_pair(&mut self, colliders: [ColliderKey; 2], ends: [usize; 2], state: &State<S>) -> &mut DirectPair<S> {
        let data = colliders.map(|key| &state.colliders[key]);
        let (arms, thinnest) = (data.map(|collider| collider.arm.into()), thinnest(data));
        // A small gap is a large angle in a thin cut between round things, and for a ball on a curved track.
        let is_on_track = !data[0].shape.class().is_convex() && data[1].shape.is_ball();
        let fineness = match data.iter().all(|collider| collider.radius > 0.0) {
            _ if is_on_track => 0.05,
            true => 0.25,
            false => 1.0,
        };
        let (slop, slack) = (fineness * f64::from(slop_for(thinnest, &state.tolerances)), f64::NEG_INFINITY);
        self.pairs.push_mut(DirectPair {
            colliders,
            ends,
            arms,
            thinnest: thinnest.into(),
            slop,
            slack,
            lanes: 0,
            tally: Tally::default(),
            surface: None,
        })
    }

    /// Collides the pairs that a move of `h` seconds at the moving velocities would take past their slack, and returns the longest
    /// move for which what it finds is good.
    pub(crate) fn look<const N: usize>(
        &mut self,
        assembly: &mut Assembly<N>,
        h: f64,
        scenery: &Scenery<S>,
        scratch: &mut Scratch<S>,
    ) -> f64 {
        self.probe(assembly, h, scenery);
        for contact in assembly.contacts.iter().filter(|contact| contact.arrival(&assembly.links) < h) {
            self.pairs[contact.pair].slack = f64::NEG_INFINITY;
        }
        let is_stale = |pair: &DirectPair<S>, links: &[Link]| pair.speed(links) * h > pair.slack;
        let Some(first_stale) = self.pairs.iter().position(|pair| is_stale(pair, &assembly.links)) else { return h };

        let Assembly { links, contacts, system, timing, .. } = assembly;
        contacts.iter_mut().for_each(|contact| contact.read_forces(&system.rows, timing.rate));
        let mut olds = std::mem::take(&mut scratch.contacts);
        olds.extend(contacts.drain(contacts.partition_point(|contact| contact.pair < first_stale)..));
        let (mut rest, mut longest, mut has_changed) = (&olds[..], h, false);
        for (index, pair) in self.pairs.iter_mut().enumerate().skip(first_stale) {
            let own;
            (own, rest) = rest.split_at(rest.iter().take_while(|contact| contact.pair == index).count());
            if !is_stale(pair, links) {
                contacts.extend_from_slice(own);
                continue;
            }
            longest = longest.min(collide(pair, own, (links, h, timing.shortest), scenery.state, scratch));
            own.iter().for_each(|old| pair.tally.add(&old.tally));
            let contact =
                |fresh: &Fresh<S>| DirectContact::new((index, pair.ends, pair.slop), fresh.pieces, &fresh.state, links);
            contacts.extend(scratch.fresh.iter().map(contact));
            has_changed |= own.len() + scratch.fresh.len() > 0;
        }
        olds.clear();
        scratch.contacts = olds;
        if has_changed {
            self.smooth_seams(assembly, scenery.state, &mut scratch.riders);
            assembly.add_contact_rows();
        }
        longest
    }

    /// Takes note of the move in hand, before it is made.
    pub(crate) fn follow<const N: usize>(&mut self, Assembly { links, contacts, timing, .. }: &Assembly<N>) {
        self.pairs.iter_mut().for_each(|pair| pair.slack -= pair.speed(links) * timing.h);
        for (path, link) in self.paths.iter_mut().zip(links) {
            if link.moving.linear.distance(path.course) * timing.left > DEFLECTED * path.safe_travel {
                (path.course, path.corner, path.leg) = (link.moving.linear, link.pose.center, 0.0);
            }
            (path.travel, path.leg) = (path.travel + link.top_speed(link.moving) * timing.h, path.leg + timing.h);
        }
        self.unguard_sunken(links, contacts);
    }

    /// Leaves to CCD the links that are pressed so deep into something immovable that they may be on their way through.
    fn unguard_sunken(&mut self, links: &[Link], contacts: &[DirectContact]) {
        for contact in contacts.iter().filter(|contact| links[contact.ends[0]].mass == 0.0) {
            self.paths[contact.ends[1]].is_guarded &= contact.separation() > -0.5 * self.pairs[contact.pair].thinnest;
        }
    }
}

/// Leaves a pair's manifolds for a move of `h` seconds in the scratch, with the forces of its `olds`. Returns the longest move that
/// they are good for.
fn collide<S: Geometry>(
    pair: &mut DirectPair<S>,
    olds: &[DirectContact],
    (links, h, shortest): (&[Link], f64, f64),
    state: &State<S>,
    scratch: &mut Scratch<S>,
) -> f64 {
    let (colliders, ends) = (pair.colliders.map(|key| &state.colliders[key]), pair.ends.map(|end| &links[end]));
    let mut context =
        PairContext::moving(colliders, ends.map(|link| sweep(link, h, ends[1].pose.center)), &state.tolerances);
    context.graze = context.graze.min((TOUCHING * pair.slop) as f32);
    let held = |normal: S::Vector| {
        let normal = ends[0].pose.rotation * S::lift(normal).as_dvec3();
        olds.iter().filter(move |old| old.normal.dot(normal) > WARM_START_COSINE.into()).map(|old| old.pieces)
    };
    let Scratch { nearby, manifolds, pool, fresh, .. } = scratch;
    let slack = if colliders.iter().all(|collider| collider.shape.class().is_convex()) {
        let found = context.collide(Default::default(), S::Vector::ZERO, |_| olds.first().map(|old| old.pieces));
        manifolds.clear();
        found.map_or_else(|separation| separation.slack, |found| (manifolds.push(found), context.reuse()).1)
    } else {
        PieceLists { nearby, manifolds, pool, level: state.settings.simd }.look(&context, !olds.is_empty(), held)
    };

    fresh.clear();
    let [a, b] = &context.sweeps;
    let turn_a = if a.max_extent == 0.0 { S::Angular::ZERO } else { a.rotation };
    let turn = f64::from((b.rotation - turn_a).length());
    let of_turn = f64::from(turn_a.length()).max(if b.max_extent == 0.0 { 0.0 } else { turn }) / MOST_TURN;
    let (mut gap, mut longest, is_foreseen) = (f64::INFINITY, h, manifolds.iter().any(|found| found.time > 0.0));
    for found in &*manifolds {
        // The points of a later moment are elsewhere until the turn is made, and may be past its plane. It is looked for again from nearer.
        let nearer = APPROACH * f64::from(found.time);
        if nearer * of_turn > FORESEEN_TURN && nearer * h > 2.0 * shortest {
            longest = longest.min(nearer * h);
            continue;
        }
        let mut manifold = context.touch(found).manifold;
        pair.surface.inspect(|surface| surface.give_to(&mut manifold));
        if found.manifold.distance < -state.tolerances.speculative {
            // The narrow phase has kept these apart, as members of a crowd.
            if olds.is_empty() && pair.lanes == 0 && ends[0].mass > 0.0 {
                continue;
            }
            manifold.push_speed = olds.iter().fold(manifold.push_speed, |least, old| least.min(old.push_speed as f32));
        }
        gap = gap.min(if found.time > 0.0 {
            0.5 * f64::from(found.time) * pair.speed(links) * h
        } else {
            found.manifold.distance.into()
        });
        fresh.push(Fresh { state: ContactState { manifold, ..ContactState::default() }, pieces: found.pieces });
    }
    olds.iter().for_each(|old| _ = pass_on_forces(&old.forces::<S>(links), fresh));
    pair.slack =
        if is_foreseen { f64::NEG_INFINITY } else { f64::from(slack) * if fresh.is_empty() { 1.0 } else { REUSE } };
    if fresh.is_empty() {
        return longest;
    }
    // Points follow a turn only to first order, and those that are not in a manifold are not followed at all.
    let of_turn = if gap < pair.slop { of_turn * ROLLING_OVER } else { of_turn };
    longest.min(h / of_turn.max(turn * pair.arms[1] / (gap.max(0.0) + pair.thinnest.max(pair.slop))))
}
