//! Reviews the islands of a group that has just been solved: which have parted, what load they bear, and which have rested.
//!
//! It is a scalar pass over every constraint, which costs a fifth of a 2D step, so it is done only every few steps. When it is
//! an island's turn follows from that island alone.

use tumult_collide::Geometry;
use tumult_core::{ArrayMapExt, Key, PerWorker, Scheduler, Worker};
use tumult_math::glam::Vec3;
use tumult_math::simd::{LANES, Pack, lanes_in};
use tumult_math::{Rotation, Vector};

use crate::body::data::BodyLanes;
use crate::body::records::{Frame, SolverBodies};
use crate::contact::data::ContactLanes;
use crate::island::data::TIERS;
use crate::island::data::{Demand, Island, STIRRED_STEPS, group_size};
use crate::island::load::{BodyLoad, leverage, on_contact, on_joint, smallness, straining_ratio, tier_for};

use crate::island::union_find::UnionFind;
use crate::joint::data::Structure;
use crate::keys::{BodyKey, IslandKey};
use crate::solver::body_access::Slot;
use crate::solver::colored_set::{BodyPair, ColoredSet};
use crate::solver::constraint_graph::SolverSet;
use crate::solver::group_sets::GroupSets;
use crate::solver::kernels::Kernels;
use crate::solver::soft_step::SoftStep;
use crate::state::State;
use crate::vehicle::rig::WheelLink;

/// The steps between reviews of a small and of a large island: just after it was stirred, and otherwise.
const PERIODS: [[u64; 2]; 2] = [[2, 4], [4, 12]];
/// An island tumbles if the bodies slide or part at one contact in this many.
const TUMBLING_SHARE: u32 = 8;
/// A body is only struck if nothing opposes this share of the greatest force on it.
const STRUCK: f32 = 0.9;

/// The steps since an island's last review, if this step is its turn. The first step after it was stirred always is.
fn steps_if_due(is_large: bool, stirred_until: u64, step: u64) -> Option<u64> {
    let period = PERIODS[usize::from(is_large)][usize::from(step > stirred_until)];
    (step + STIRRED_STEPS == stirred_until + 1).then_some(1).or(step.is_multiple_of(period).then_some(period))
}

/// What a review learns of a body from its constraints.
#[derive(Clone, Copy, Default)]
struct BodyReading {
    /// The greatest force of a contact or a joint in which it is the lighter body.
    pressed: f32,
    pulled: f32,
    /// The sum of the great forces of its contacts.
    net: Vec3,
    /// The load to expect from the greatest mass that is joined to it, in its own weights.
    joined: f32,
    /// Whether a far heavier body presses it hard.
    is_crushed: bool,
    /// Whether it touches a kinematic body that is awake.
    is_driven: bool,
    /// Whether it touches an immovable body.
    is_supported: bool,
    /// How many contacts it has with those, and the width of the last, if that is a face.
    footings: u8,
    footing_width: f32,
    /// Whether it is in a ragdoll, which lies as a heap does.
    is_bone: bool,
    /// Whether it is in a lattice, taut or slack.
    is_meshed: bool,
    /// Whether it has a joint that is solved directly.
    is_link: bool,
    contacts: u16,
    tumbling: u16,
    /// Its component's place in the list, from 1.
    component: u32,
}

/// Bodies that are linked now: a whole island, or a part that has broken away.
#[derive(Clone, Copy, Default)]
struct Component {
    island: IslandKey,
    /// The body with the lowest key, which names it.
    leader: BodyKey,
    size: u32,
    /// The seconds since its last review, or zero if it is not its turn.
    elapsed: f32,
    mass: f32,
    /// How many of its bodies touch immovable ones.
    supports: u32,
    /// Whether it has lately been stirred.
    is_new: bool,
    load: f32,
    /// The sum of its bodies' [`smallness`].
    smallness: f32,
    contacts: u32,
    tumbling: u32,
    /// How many of its bodies lie in a heap that has sagged already.
    heaped: u32,
    demand: Demand,
    /// How many of its bodies are in lattices.
    meshed: u32,
    /// How many of its bodies are links. Each sub-step of those costs too much to take more for their size.
    links: u32,
    /// How many are in ragdolls.
    bones: u32,
    is_restless: bool,
    /// Whether it gets a new island. One that has most of its island's bodies keeps that.
    splits_off: bool,
}

/// A component that changes something.
#[derive(Clone, Copy)]
struct Verdict {
    island: IslandKey,
    leader: BodyKey,
    demand: Demand,
    splits_off: bool,
    has_rested: bool,
}

/// What the reviews of one step found.
#[derive(Default)]
pub(crate) struct Reviews {
    verdicts: PerWorker<Verdict>,
    /// The bodies of the components that split off, each after its leader.
    members: PerWorker<[BodyKey; 2]>,
    /// A body of each island that has rested long enough to sleep.
    pub(crate) rested: Vec<BodyKey>,
}

impl Reviews {
    pub(crate) fn open(&mut self, scheduler: &Scheduler) {
        _ = (self.verdicts.open(scheduler), self.members.open(scheduler));
    }

    /// Splits the islands that have parted, and brings their demands up to date.
    pub(crate) fn apply<S: Geometry>(&mut self, state: &mut State<S>) {
        let mut members = self.members.merge(|&member| member).chunk_by(|a, b| a[0] == b[0]);
        for &Verdict { mut island, leader, demand, splits_off, has_rested } in
            self.verdicts.merge(|verdict| verdict.leader)
        {
            if let Some(members) = splits_off.then(|| members.next()).flatten() {
                debug_assert_eq!(members[0][0], leader);
                // The last part of an island that keeps no majority is all that is left of it.
                if members.len() < state.islands[island].body_count as usize {
                    island = state.split_off(island, members.iter().map(|member| member[1]));
                }
            }
            if std::mem::replace(&mut state.islands[island].demand, demand) != demand {
                state.mark_unplaced(island);
            }
            self.rested.extend(has_rested.then_some(leader));
        }
    }
}

/// One worker's memory for a review. Bodies go by their indices in the group's copy.
#[derive(Default)]
pub(crate) struct Reviewer {
    union_find: UnionFind,
    readings: Vec<BodyReading>,
    components: Vec<Component>,
}

impl Reviewer {
    /// Reviews those of a group's islands whose turn it is.
    pub(crate) fn review<S: Geometry, K: Kernels<S>>(
        &mut self,
        state: &State<S>,
        sets: &mut GroupSets<S>,
        solver: &SoftStep<S, K>,
        reviews: &Reviews,
        worker: Worker,
    ) {
        let SolverSet::Group(key) = sets.set else { return };
        let group = &state.groups[key];
        let is_large = group.island_count == 1 && group.body_count > group_size::<S>();
        // An island that was stirred in the last step may be due although a later one has set the group's time.
        let is_just_stirred = state.steps + STIRRED_STEPS <= group.stirred_until + 1;
        if is_just_stirred || steps_if_due(is_large, group.stirred_until, state.steps).is_some() {
            self.read_constraints(state, sets, solver);
            self.find_components(state, sets, &solver.bodies.records);
            self.update_loads(state, sets, &solver.bodies.records);
            self.report(state, sets, reviews, worker);
        }
    }

    fn read_constraints<S: Geometry, K: Kernels<S>>(
        &mut self,
        state: &State<S>,
        sets: &GroupSets<S>,
        solver: &SoftStep<S, K>,
    ) {
        let (Self { union_find, readings, .. }, records) = (self, &solver.bodies.records);
        union_find.reset(1 + sets.bodies.len());
        readings.clear();
        readings.resize(1 + sets.bodies.len(), BodyReading::default());
        // Links two bodies, and gives the lighter one's reading, its inverse mass and the other's.
        let mut link = |ends: BodyPair, [a, b]: [BodyKey; 2], note: &dyn Fn(&mut BodyReading, f32, f32)| {
            let inverse_masses = [records.frames[a].inverse_mass, records.frames[b].inverse_mass];
            let light = usize::from(inverse_masses[0] <= inverse_masses[1] && ends.movable[1] || !ends.movable[0]);
            let reading = &mut readings[[a, b][light].index()];
            if ends.movable == [true; 2] {
                union_find.join(a, b);
            } else {
                reading.is_driven |= state.bodies.get(ends.bodies[1 - light]).is_some_and(|body| body.awake);
            }
            note(reading, inverse_masses[light], inverse_masses[1 - light]);
        };
        let settings = &state.settings.solver;
        let (tumbling, high) = (settings.tumbling_speed() * state.tolerances.metre, settings.high_mass_ratio());
        let (crushing, rate) = (high * state.standard_gravity(), state.dt.recip());
        for_each_item(&sets.contacts, &solver.contacts, |ends, bodies, lanes, lane| {
            let Some(lanes) = lanes else {
                return link(ends, bodies, &|reading, _, other| {
                    reading.is_supported |= other == 0.0;
                    reading.contacts = reading.contacts.saturating_add(1);
                });
            };
            let (force, [a, b]) = (lanes.impulse.0[lane] * rate, bodies.each(|body| records.motions[body].linear));
            link(ends, bodies, &|reading, own, other| {
                reading.is_supported |= other == 0.0;
                reading.pressed = reading.pressed.upper(force);
                if other == 0.0 {
                    (reading.footings, reading.footing_width) =
                        (reading.footings.saturating_add(1), width(lanes, lane));
                }
                reading.contacts = reading.contacts.saturating_add(1);
                reading.tumbling =
                    reading.tumbling.saturating_add(((b - a).length_squared() > tumbling * tumbling).into());
                reading.is_crushed |= (other > 0.0) & (own > high * other) & (force * own > crushing);
            });
        });
        for &WheelLink { bodies, locals, load } in &solver.rigs.links {
            link(state.ends(bodies, 0), locals, &|reading, own, other| {
                reading.is_supported |= other == 0.0;
                reading.contacts = reading.contacts.saturating_add(1);
                reading.pressed = reading.pressed.upper(if other > 0.0 { load } else { 0.0 });
                reading.is_crushed |= (other > 0.0) & (own > high * other) & (load * own > crushing);
            });
        }
        for_each_item(&sets.direct_joints, &solver.direct_joints, |ends, bodies, _, _| {
            link(ends, bodies, &|reading, _, _| reading.is_link = true)
        });
        let pull = |force: Option<S::Vector>| {
            move |reading: &mut BodyReading, own: f32, other: f32| {
                reading.is_meshed = true;
                reading.pulled = reading.pulled.upper(force.unwrap_or_default().length());
                reading.joined = reading.joined.upper(if other > 0.0 { on_joint(own / other) } else { 0.0 });
            }
        };
        for_each_item(&sets.point_joints, &solver.point_joints, |ends, bodies, lanes, lane| {
            link(ends, bodies, &pull(lanes.map(|lanes| Pack::get(&lanes.force, lane))));
        });
        for_each_item(&sets.generic_joints, &solver.generic_joints, |ends, bodies, lanes, lane| {
            match state.structure_of(ends.bodies[usize::from(ends.movable[1])]) {
                Structure::Lattice => link(ends, bodies, &pull(lanes.map(|lanes| Pack::get(&lanes.force, lane)))),
                Structure::Ragdoll => link(ends, bodies, &|reading, _, _| reading.is_bone = true),
                Structure::Linkage => link(ends, bodies, &|reading, _, _| reading.is_link = true),
            }
        });
        let is_pressed = |(reading, frame): (&BodyReading, &Frame<S>)| reading.pressed * frame.inverse_mass > crushing;
        let is_any_pressed = readings.iter().zip(&records.frames.all).any(is_pressed);
        let add_net_force = |_, bodies: [BodyKey; 2], lanes: Option<&ContactLanes<S>>, lane: usize| {
            let (Some(lanes), [a, b]) = (lanes, bodies.each(|body| &records.frames[body])) else { return };
            let force = lanes.impulse.0[lane] * rate;
            if force * a.inverse_mass.upper(b.inverse_mass) > crushing {
                let push = S::lift(a.rotation.rotate(Pack::get(&lanes.manifold.cache.normal, lane))) * force;
                for (body, push) in bodies.into_iter().zip([-push, push]) {
                    readings.get_mut(body.index()).into_iter().for_each(|reading| reading.net += push);
                }
            }
        };
        if is_any_pressed {
            for_each_item(&sets.contacts, &solver.contacts, add_net_force);
        }
    }

    fn find_components<S: Geometry>(&mut self, state: &State<S>, sets: &mut GroupSets<S>, records: &SolverBodies<S>) {
        let Self { union_find, readings, components } = self;
        components.clear();
        components.push(Component::default());
        for_each_body(sets, |key, local, _, _| {
            // A root has its set's lowest index, and so comes before the rest.
            let root = union_find.root(local);
            if root == local {
                let island = state.island_of[key.index()].expect("a body in a group has an island");
                let Island { body_count, stirred_until, .. } = state.islands[island];
                let elapsed = steps_if_due(body_count > group_size::<S>(), stirred_until, state.steps).unwrap_or(0)
                    as f32
                    * state.dt;
                readings[root.index()].component = components.len() as u32;
                components.push(Component {
                    island,
                    leader: key,
                    elapsed,
                    is_new: state.steps <= stirred_until,
                    ..Component::default()
                });
            }
            let place = readings[root.index()].component;
            readings[local.index()].component = place;
            let component = &mut components[place as usize];
            (component.size, component.leader) = (component.size + 1, component.leader.min(key));
            component.supports += u32::from(readings[local.index()].is_supported);
            component.meshed += u32::from(readings[local.index()].is_meshed);
            component.contacts += u32::from(readings[local.index()].contacts);
            component.links += u32::from(readings[local.index()].is_link);
            component.bones += u32::from(readings[local.index()].is_bone);
            component.mass += records.frames[local].inverse_mass.recip();
        });
    }

    fn update_loads<S: Geometry>(&mut self, state: &State<S>, sets: &mut GroupSets<S>, records: &SolverBodies<S>) {
        let (settings, per_gravity) = (&state.settings.solver, state.standard_gravity().recip());
        let gravity = state.settings.gravity.length() * per_gravity;
        let heaviness = gravity.upper(1.0);
        for_each_body(sets, |key, local, lanes, lane| {
            let (reading, inverse_mass) = (&self.readings[local.index()], records.frames[local].inverse_mass);
            let component = &mut self.components[reading.component as usize];
            if component.elapsed == 0.0 {
                return;
            }
            let mut load = BodyLoad::get(&lanes.load, lane);
            load.age(component.elapsed);
            // A force beyond the whole island's weight is a blow, which is over before more sub-steps could help.
            let mut borne = (reading.pressed * per_gravity).lower(component.mass * heaviness);
            // Masses can also grow by steps, with no two neighbours far apart.
            let is_far_lighter = component.mass * inverse_mass > settings.high_mass_ratio() * component.size as f32;
            // A bullet or a kicked can is struck from one side, and not crushed. To stiffen its island would only make that jump.
            let is_struck = (reading.is_crushed || is_far_lighter) && reading.net.length() > STRUCK * reading.pressed;
            if is_struck {
                borne = 0.0;
            }
            // A new stack's load takes time to reach its foot, and meanwhile it would sag. Some support must bear the mean.
            let is_bystander = is_far_lighter && reading.pressed * per_gravity * inverse_mass < settings.base_load();
            if component.is_new && reading.is_supported && !is_struck && !is_bystander && component.meshed == 0 {
                borne = borne.upper(component.mass * gravity / component.supports as f32);
            }
            // Velocities lag poses by half a sub-step, so a ball that took more of those after each bounce would climb.
            if component.size == 1 && reading.tumbling > 0 {
                borne = 0.0;
            }
            let pressed = on_contact(borne * inverse_mass);
            let is_mechanism = 4 * component.links > component.size;
            let smallness =
                if is_mechanism { 1.0 } else { smallness(lanes.inner_radius(lane), state.tolerances.metre) };
            let is_perched = reading.footings == 1 && component.size > 1 && component.supports == 1;
            let leverage = if is_perched { leverage(lanes.extent.0[lane], reading.footing_width) } else { 1.0 };
            load.observe(
                on_contact(borne * inverse_mass * smallness.upper(leverage))
                    .upper(reading.pulled * per_gravity * inverse_mass)
                    .upper(reading.joined),
                settings,
            );
            let is_strained = reading.joined > straining_ratio(settings)
                || (is_far_lighter && reading.pulled * per_gravity * inverse_mass > straining_ratio(settings));
            if (reading.is_crushed && !is_struck) || is_strained || (pressed > settings.base_load() && is_far_lighter) {
                load.crush_memory = settings.load_memory();
            }
            load.set(&mut lanes.load, lane);

            component.load = component.load.upper(load.weights);
            component.smallness += smallness;
            component.tumbling += u32::from(reading.tumbling);
            component.heaped += u32::from(load.heaped > 0.0 || reading.is_bone || reading.is_link);
            component.demand.is_crushed |= load.crush_memory > 0.0;
            component.demand.min_substeps = component.demand.min_substeps.max(lanes.min_substeps.0[lane] as u8);
            // What the game's ceiling has left soft is not worth the direct solver either.
            let may_loiter = reading.contacts > 0 && !state.is_held_back(component.island);
            let touching_time = if may_loiter { component.elapsed } else { 0.0 };
            lanes.review_haunt(lane, records.body(local), state.tolerances.sleep_speed, touching_time);
            let footing = if component.supports > 0 { component.contacts } else { 0 };
            let has_rested = state.settings.sleep
                && state.review_rest(key, (lanes, lane), records.body(local), footing, component.elapsed);
            component.is_restless |= reading.is_driven || !has_rested;
        });
    }

    fn report<S: Geometry>(&mut self, state: &State<S>, sets: &mut GroupSets<S>, reviews: &Reviews, worker: Worker) {
        let (settings, mut verdicts) = (&state.settings.solver, reviews.verdicts.local(worker));
        let is_large = |component: &Component| component.size as f32 > settings.heap_size();
        for component in self.components.iter_mut().filter(|component| component.elapsed > 0.0) {
            let Component { island, leader, size, load, contacts, tumbling, heaped, .. } = *component;
            let is_loose = tumbling * TUMBLING_SHARE > contacts || 2 * heaped > size;
            let is_lattice = if is_large(component) { 4 * component.meshed > size } else { component.meshed > 0 };
            let is_heap = !is_lattice && is_loose && load > settings.base_load();
            // A stack sinks by the square of its depth over its sub-steps. The root allows for one that stands on a raft.
            let depth = if component.supports == 0 {
                0.0
            } else {
                (size as f32 / component.supports as f32).min((size as f32).sqrt())
            };
            let depth_tier =
                (0..TIERS).take_while(|tier| depth > settings.stack_depth() * f32::from(1_u8 << tier)).count() as u8;
            let size_tier = tier_for(0.5 * settings.base_load() * component.smallness / size as f32, settings);
            let demand = Demand {
                load_tier: tier_for(load, settings),
                depth_tier,
                size_tier: size_tier * u8::from(is_heap),
                bone_tier: state.islands[island]
                    .demand
                    .bone_tier
                    .saturating_sub(1)
                    .max(u8::from(4 * component.bones > size)),
                is_heap,
                ..component.demand
            };
            let (old, has_rested) = (&state.islands[island], state.settings.sleep && !component.is_restless);
            let splits_off = 2 * size <= old.body_count;
            (component.demand, component.splits_off) = (demand, splits_off);
            if splits_off || has_rested || demand != old.demand {
                verdicts.push(Verdict { island, leader, demand, splits_off, has_rested });
            }
        }
        let mut members = reviews.members.local(worker);
        for_each_body(sets, |key, local, lanes, lane| {
            let component = &self.components[self.readings[local.index()].component as usize];
            if component.elapsed > 0.0 {
                lanes.load.heaped.0[lane] = f32::from(component.demand.is_heap && is_large(component));
                members.extend(component.splits_off.then_some([component.leader, key]));
            }
        });
    }
}

/// How far a contact's face reaches from its first point, or infinity if it has too few points for a face.
fn width<S: Geometry>(lanes: &ContactLanes<S>, lane: usize) -> f32 {
    let (points, count) = (S::Points::get(&lanes.manifold.points, lane), lanes.manifold.count.0[lane] as usize);
    let points = &points.as_ref()[..count];
    let spans = points.iter().map(|point| (point.on_b - points[0].on_b).length_squared());
    if count < S::DIMENSIONS { f32::INFINITY } else { spans.fold(0.0, f32::max).sqrt() }
}

/// Visits each constraint of a set, with its bodies' indices in the group's copy, and its lanes unless the direct solver took it.
#[inline]
fn for_each_item<T: Pack + Default, O: Key + Default, R>(
    set: &ColoredSet<T, O>,
    slots: &[Slot<R>],
    mut visit: impl FnMut(BodyPair, [BodyKey; 2], Option<&T::Lanes>, usize),
) {
    for ((head, lanes), slot) in set.batches().zip(slots) {
        lanes_in(head.filled).for_each(|lane| {
            visit(head.ends(lane), slot.bodies(lane), (slot.direct >> lane & 1 == 0).then_some(lanes), lane)
        });
    }
}

/// Visits each body of a group, by its key and its index in the group's copy.
#[inline]
fn for_each_body<S: Geometry>(
    sets: &mut GroupSets<S>,
    mut visit: impl FnMut(BodyKey, BodyKey, &mut BodyLanes<S>, usize),
) {
    for (batch, (head, lanes)) in sets.bodies.batches_mut().enumerate() {
        lanes_in(head.filled)
            .for_each(|lane| visit(head.owners[lane], BodyKey::new(1 + batch * LANES + lane), lanes, lane));
    }
}
