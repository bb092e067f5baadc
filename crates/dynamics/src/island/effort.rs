//! How many sub-steps an island takes, which follows from that island alone.
//!
//! It doubles the world's for each fourfold of its load past the base load, until its bodies times its sub-steps would pass
//! `island_work`. Whatever its size it may double once, and again for each doubling of its depth past `stack_depth`. A heap takes
//! more than the world's only for small bodies, or if something far heavier presses on it; a stack may then do more work. Only a game's own ceiling makes one island depend on
//! another.

use tumult_collide::Geometry;
use tumult_core::{ArrayMapExt, Key};
use tumult_math::simd::Pack;
use tumult_math::{STANDARD_GRAVITY, Vector};

use crate::island::data::{Demand, Island, TIERS};
use crate::island::load::{BodyLoad, on_contact, on_joint, smallness, straining_ratio, tier_for};
use crate::joint::data::Structure;
use crate::keys::{BodyKey, IslandKey};
use crate::state::State;

/// A stack under a far heavier body may take this many times the usual work, if that pays for the top tier. With too few sub-steps it does not sag but bursts.
const CRUSHED_WORK: u64 = 16;
/// A ragdoll that strikes something may close on it by this many slops in a sub-step.
const BLOW_TRAVEL: f32 = 5.0;

impl<S: Geometry> State<S> {
    /// The sub-steps of the lowest tier in this step. A step longer than a sixtieth of a second has more, so that they are no longer.
    #[inline]
    pub(crate) fn base_substeps(&self) -> u32 {
        (self.settings.substeps as f32 * (60.0 * self.dt).max(1.0) - 0.25).ceil() as u32
    }

    /// The tier that the user asks for, and the one that the island's load calls for.
    fn wanted_tiers(&self, &Island { body_count, demand, .. }: &Island) -> [u8; 2] {
        let (substeps, work) = (self.settings.substeps, self.settings.solver.island_work() as u64);
        let needed = u64::from(body_count) * u64::from(substeps << (TIERS - 1));
        let work = if demand.is_crushed && !demand.is_heap && needed <= CRUSHED_WORK * work { needed } else { work };
        let asked = u32::from(demand.min_substeps).div_ceil(substeps).next_power_of_two().ilog2() as u8;
        let affordable = (work / (u64::from(body_count) * u64::from(substeps))).max(2).ilog2() as u8;
        let affordable = affordable.max(demand.depth_tier.saturating_add(1));
        let loaded = if demand.is_heap && !demand.is_crushed { demand.size_tier } else { demand.load_tier };
        [asked, loaded.max(demand.bone_tier).min(affordable).max(asked)].map(|tier| tier.min(TIERS - 1))
    }

    /// An island's tier if it may spend `cap` extra sub-steps of one body, and how many it then spends.
    pub(crate) fn tier_within(&self, island: &Island, cap: u64) -> (u8, u64) {
        let [asked, wanted] = self.wanted_tiers(island);
        let cost =
            |tier: u8| u64::from(island.body_count) * u64::from(self.settings.substeps) * ((1 << tier) - (1 << asked));
        let tier = (asked..=wanted).take_while(|&tier| cost(tier) <= cap).last().unwrap_or(asked);
        (tier, cost(tier))
    }

    /// The most that one island may spend for all to fit the game's ceiling, if they would pass it. The costliest go without.
    pub(crate) fn cap_within_budget(&self) -> Option<u64> {
        let budget = u64::from(Some(self.settings.substep_budget).filter(|&budget| budget < u32::MAX)?);
        let spent = |cap| self.awake_islands().map(|key| self.tier_within(&self.islands[key], cap).1).sum::<u64>();
        let mut caps = std::iter::successors(Some(budget), |cap| Some(cap / 2));
        (spent(u64::MAX) > budget).then(|| caps.find(|&cap| spent(cap) <= budget).unwrap_or(0))
    }

    /// Whether the game's ceiling keeps an island from the tier that it wants.
    #[inline]
    pub(crate) fn is_held_back(&self, key: IslandKey) -> bool {
        let island = &self.islands[key];
        self.settings.substep_budget < u32::MAX
            && island.group.is_some_and(|group| self.groups[group].tier < self.wanted_tiers(island)[1])
    }

    pub(crate) fn awake_islands(&self) -> impl Iterator<Item = IslandKey> {
        self.groups.iter().flat_map(|(group, _)| self.islands_of.of(group))
    }

    #[inline]
    pub(crate) fn standard_gravity(&self) -> f32 {
        STANDARD_GRAVITY * self.tolerances.metre
    }

    /// The lighter of two dynamic bodies, as an index, and how many times heavier the other is.
    #[inline]
    fn mass_ratio(&self, bodies: [BodyKey; 2]) -> (usize, f32) {
        let [a, b] = bodies.each(|body| self.solver_bodies.frames[body].inverse_mass);
        if a > b { (0, a / b) } else { (1, b / a) }
    }

    /// Takes note of a new contact between dynamic bodies, whose world `normal` leads from the first to the second.
    ///
    /// A heavy body's load is foreseen, because by the time that it could be measured it has crushed the light one.
    #[inline]
    pub(crate) fn expect_contact_load(&mut self, bodies: [BodyKey; 2], normal: impl Fn() -> S::Vector) {
        let ((light, ratio), high) = (self.mass_ratio(bodies), self.settings.solver.high_mass_ratio());
        // The direct solver takes any contact of a link with a heavier body.
        if ratio > high && !self.is_solved_directly(bodies[light]) {
            let (heavy, toward) =
                (self.solver_bodies.body(bodies[1 - light]), if light == 1 { normal() } else { -normal() });
            let weight = self.settings.gravity.dot(toward) * heavy.frame.gravity_scale / self.standard_gravity();
            let speed = heavy.motion.linear.dot(toward) / self.tolerances.bounce_speed;
            let weights = ratio * (weight.upper(0.0) + speed.clamp(0.0, 3.0));
            if weights > high {
                self.expect_load(bodies[light], on_contact(weights), true);
            }
        }
        if !bodies.into_iter().any(|body| self.solver_bodies.body(body).is_moving() || self.is_solved_directly(body)) {
            self.expect_stack(bodies[light], self.settings.gravity.dot(normal()).abs() / self.standard_gravity());
        }
    }

    /// Takes note of a new contact, if it is a ragdoll's. The bone that is struck stops at once, and the next learns of that a sub-step
    /// later, so their joint opens by about twice what they travel in one.
    #[inline]
    pub(crate) fn expect_blow(&mut self, bodies: [BodyKey; 2], normal: impl Fn() -> S::Vector) {
        let Some(bone) = bodies.into_iter().find(|&body| self.structure_of(body) == Structure::Ragdoll) else { return };
        let [a, b] = bodies.each(|body| self.solver_bodies.motions[body].linear);
        let travel = (a - b).dot(normal()) / (60.0 * self.settings.substeps as f32);
        // One that asks for more sub-steps wants tighter joints, and also gets more in a blow.
        let asked = self.dynamic.read(bone, |lanes, lane| lanes.min_substeps.0[lane]).unwrap_or(0.0);
        let travel = travel * (1.5 * asked / self.settings.substeps as f32).upper(1.0);
        let is_too_far = |tier: &u8| travel > BLOW_TRAVEL * self.tolerances.slop * f32::from(1_u8 << tier);
        let bone_tier = (0..TIERS - 1).take_while(is_too_far).count() as u8;
        self.raise_demand(bone, Demand { bone_tier, ..Demand::default() });
    }

    /// Takes note that a body has been placed in a stack, under this share of standard gravity. Until its first review, all of its
    /// island is taken to stand on it, or thin bodies would be squashed and spring back.
    fn expect_stack(&mut self, body: BodyKey, gravity: f32) {
        let inner_radius = self.dynamic.read(body, |lanes, lane| lanes.inner_radius(lane));
        if let Some((island, inner_radius)) = self.island_of[body.index()].zip(inner_radius) {
            let weights = self.islands[island].body_count as f32
                * gravity
                * smallness(inner_radius, self.tolerances.metre).upper(1.0);
            self.raise_demand(
                body,
                Demand { load_tier: tier_for(on_contact(weights), &self.settings.solver), ..Demand::default() },
            );
        }
    }

    /// Takes note of a joint between dynamic bodies. A slack chain goes taut within a step, so its weight counts before it pulls.
    pub(crate) fn expect_joint_load(&mut self, bodies: [BodyKey; 2]) {
        let (light, ratio) = self.mass_ratio(bodies);
        self.expect_load(bodies[light], on_joint(ratio), on_joint(ratio) > straining_ratio(&self.settings.solver));
    }

    fn expect_load(&mut self, body: BodyKey, weights: f32, is_crushed: bool) {
        let settings = &self.settings.solver;
        self.dynamic.edit(body, |lanes, lane| {
            let mut load = BodyLoad::get(&lanes.load, lane);
            load.observe(weights, settings);
            load.crush_memory = if is_crushed { settings.load_memory() } else { load.crush_memory };
            load.set(&mut lanes.load, lane);
        });
        self.raise_demand(body, Demand { load_tier: tier_for(weights, settings), is_crushed, ..Demand::default() });
    }

    /// Has a body's island, if it has one, ask for at least `demand` until its next review.
    pub(crate) fn raise_demand(&mut self, body: BodyKey, demand: Demand) {
        let Some(key) = self.island_of[body.index()] else { return };
        let raised = self.islands[key].demand.joined_by(demand);
        if std::mem::replace(&mut self.islands[key].demand, raised) != raised {
            self.mark_unplaced(key);
        }
    }
}
