//! The state of a world, and the edits that keep its structures in agreement.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use tumult_collide::Geometry;
use tumult_collide::broad_phase::{BroadPhase, ColliderKey};
use tumult_collide::tolerances::Tolerances;
use tumult_core::{Arena, BodyId, ColliderId, JointId, Pool, clone_in_place};

use crate::body::data::MassSums;
use crate::body::data::{Body, BodyState, ParticleImpulse};
use crate::body::records::SolverBodies;
use crate::character::data::Character;
use crate::collider::data::ColliderData;
use crate::contact::data::{CachedRelativePose, CompositeCache, ContactData, ContactState, Pair};
use crate::contact::edit::ContactHook;
use crate::event::{Event, PairFilter, Waves};
use crate::island::data::{Group, Island};
use crate::joint::data::{GenericJoint, Joint, PointConstraint};
use crate::keys::{BodyKey, ContactKey, GroupKey, IslandKey, JointKey, PairKey};
use crate::lists::AdjacencyLists;
use crate::solver::constraint_graph::ConstraintGraph;
use crate::vehicle::data::Vehicle;
use crate::world::def::WorldSettings;

/// All that a world remembers from one step to the next. A clone is a checkpoint; shapes are shared.
pub struct State<S: Geometry> {
    pub(crate) settings: WorldSettings<S>,
    pub(crate) tolerances: Tolerances,
    pub(crate) pair_filter: Option<PairFilter>,
    pub(crate) contact_hook: Option<ContactHook<S>>,
    pub(crate) waves: Option<Waves<S>>,
    /// The length of the last step, or a guess before the first. Boxes are sized by it.
    pub(crate) dt: f32,
    /// During a step, the length of the one before.
    pub(crate) last_dt: f32,
    pub(crate) steps: u64,
    /// The seconds that have been simulated.
    pub(crate) time: f64,

    pub(crate) bodies: Arena<BodyId, BodyKey, Body<S>>,
    pub(crate) solver_bodies: SolverBodies<S>,
    pub(crate) dynamic: ConstraintGraph<BodyState<S>, BodyKey>,
    pub(crate) kinematic: ConstraintGraph<BodyState<S>, BodyKey>,
    /// Bodies whose velocity, pose or target was set since the last step. Some may be gone.
    pub(crate) edited: Vec<BodyKey>,
    /// Bodies whose colliders have changed since their mass was worked out. Some may be gone.
    pub(crate) stale_masses: Vec<BodyKey>,
    /// The running sums of those that have only gained colliders. They are what summing afresh would give.
    pub(crate) mass_sums: BTreeMap<BodyKey, MassSums<S>>,
    /// The bodies that feel force fields, each with the push that last woke it.
    pub(crate) field_bodies: BTreeMap<BodyKey, S::Vector>,
    pub(crate) characters: BTreeMap<BodyKey, Character<S>>,
    /// In the order of their bodies.
    pub(crate) vehicles: Vec<Vehicle<S>>,
    /// The bodies that particles push, in order of id.
    pub(crate) particle_impulses: Vec<ParticleImpulse<S>>,

    pub(crate) islands: Pool<IslandKey, Island>,
    /// For each body slot. Only an enabled dynamic body has one.
    pub(crate) island_of: Vec<Option<IslandKey>>,
    pub(crate) bodies_of: AdjacencyLists<IslandKey, BodyKey, 1>,
    /// Islands whose tier or group may be wrong. Some may be gone.
    pub(crate) unplaced: Vec<IslandKey>,
    pub(crate) groups: Pool<GroupKey, Group>,
    pub(crate) islands_of: AdjacencyLists<GroupKey, IslandKey, 1>,
    /// The group that last had room, and is tried first.
    pub(crate) last_group: GroupKey,

    pub(crate) colliders: Arena<ColliderId, ColliderKey, ColliderData<S>>,
    pub(crate) colliders_of: AdjacencyLists<BodyKey, ColliderKey, 1>,
    pub(crate) broad_phase: BroadPhase<S>,
    pub(crate) sensor_count: usize,
    /// The colliders that each step attends to one by one: those whose contacts are edited, and wavy water.
    pub(crate) attended: BTreeSet<ColliderKey>,

    pub(crate) pairs: Pool<PairKey, Pair>,
    pub(crate) pairs_of: AdjacencyLists<ColliderKey, PairKey, 2>,
    /// Pairs with a shape of many pieces, to be collided again when they have moved far enough.
    pub(crate) composites: ConstraintGraph<CompositeCache<S>, PairKey>,
    /// Pairs with a sensor.
    pub(crate) sensing: ConstraintGraph<u8, PairKey>,
    /// Pairs that are active for one step although neither body is awake. Some may be gone.
    pub(crate) forced_pairs: Vec<PairKey>,

    pub(crate) contacts: Pool<ContactKey, ContactData>,
    pub(crate) contacts_of: AdjacencyLists<PairKey, ContactKey, 1>,
    pub(crate) apart: ConstraintGraph<CachedRelativePose<S>, ContactKey>,
    pub(crate) touching: ConstraintGraph<ContactState<S>, ContactKey>,

    pub(crate) joints: Arena<JointId, JointKey, Joint<S>>,
    pub(crate) joints_of: AdjacencyLists<BodyKey, JointKey, 2>,
    /// Bodies whose mechanisms have been edited since the last step. Some may be gone.
    pub(crate) unsurveyed: Vec<BodyKey>,
    pub(crate) direct_joints: ConstraintGraph<GenericJoint<S>, JointKey>,
    /// The joints that are iterated.
    pub(crate) point_joints: ConstraintGraph<PointConstraint<S>, JointKey>,
    pub(crate) generic_joints: ConstraintGraph<GenericJoint<S>, JointKey>,

    /// What the last step reported.
    pub(crate) events: VecDeque<Event<S>>,
    /// What the next or the running step will report.
    pub(crate) pending: VecDeque<Event<S>>,
    /// The beginnings that were reported before a save. The first step after a load does not report them again.
    pub(crate) reported: Vec<Event<S>>,
    /// Bodies that may have woken or fallen asleep since the last report. Some may be gone.
    pub(crate) sleep_changes: Vec<BodyKey>,
    /// Those that the last step reported.
    pub(crate) slept: Vec<BodyId>,
    pub(crate) woke: Vec<BodyId>,
}

clone_in_place!([S: Geometry] State<S> {
    settings, tolerances, pair_filter, contact_hook, waves, dt, last_dt, steps, time,
    bodies, solver_bodies, dynamic, kinematic, edited, field_bodies, characters, vehicles, particle_impulses,
    colliders, colliders_of, broad_phase, sensor_count, attended,
    pairs, pairs_of, composites, sensing, forced_pairs, contacts, contacts_of, apart, touching,
    joints, joints_of, unsurveyed, direct_joints, point_joints, generic_joints, events, pending, reported,
    islands, island_of, bodies_of, unplaced, groups, islands_of, last_group, stale_masses, mass_sums, sleep_changes, slept, woke,
});

impl<S: Geometry> State<S> {
    pub(crate) fn new(settings: WorldSettings<S>) -> Self {
        Self {
            tolerances: settings.solver.tolerances(settings.units_per_metre, settings.simd),
            settings,
            pair_filter: None,
            contact_hook: None,
            waves: None,
            dt: 1.0 / 60.0,
            last_dt: 1.0 / 60.0,
            steps: 0,
            time: 0.0,
            bodies: Arena::default(),
            solver_bodies: SolverBodies::default(),
            dynamic: ConstraintGraph::default(),
            kinematic: ConstraintGraph::default(),
            edited: Vec::new(),
            field_bodies: BTreeMap::new(),
            characters: BTreeMap::new(),
            vehicles: Vec::new(),
            particle_impulses: Vec::new(),
            colliders: Arena::default(),
            colliders_of: AdjacencyLists::default(),
            broad_phase: BroadPhase::default(),
            sensor_count: 0,
            attended: BTreeSet::new(),
            pairs: Pool::default(),
            pairs_of: AdjacencyLists::default(),
            composites: ConstraintGraph::default(),
            sensing: ConstraintGraph::default(),
            forced_pairs: Vec::new(),
            contacts: Pool::default(),
            contacts_of: AdjacencyLists::default(),
            apart: ConstraintGraph::default(),
            touching: ConstraintGraph::default(),
            joints: Arena::default(),
            joints_of: AdjacencyLists::default(),
            unsurveyed: Vec::new(),
            direct_joints: ConstraintGraph::default(),
            point_joints: ConstraintGraph::default(),
            generic_joints: ConstraintGraph::default(),
            events: VecDeque::new(),
            pending: VecDeque::new(),
            reported: Vec::new(),
            islands: Default::default(),
            island_of: Default::default(),
            bodies_of: Default::default(),
            unplaced: Default::default(),
            groups: Default::default(),
            islands_of: Default::default(),
            last_group: Default::default(),
            stale_masses: Default::default(),
            mass_sums: BTreeMap::new(),
            sleep_changes: Default::default(),
            slept: Default::default(),
            woke: Default::default(),
        }
    }
}
