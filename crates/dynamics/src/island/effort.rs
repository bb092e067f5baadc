//! How many sub-steps an island takes, which follows from that island alone.
//!
//! It doubles the world's for each fourfold of its load past the base load, until its bodies times its sub-steps would pass
//! `island_work`. Whatever its size it may double once, and again for each doubling of its depth past `stack_depth`. A heap takes
//! more than the world's only for small bodies, or if something far heavier presses on it; a stack may then do more work. Only a game's own ceiling makes one island depend on
//! another.

use tumult_collide::Geometry;
use tumult_core::Key;
use tumult_math::STANDARD_GRAVITY;

use crate::island::data::{Demand, Island, TIERS};
use crate::keys::{BodyKey, IslandKey};
use crate::state::State;

/// A stack under a far heavier body may take this many times the usual work, if that pays for the top tier. With too few sub-steps it does not sag but bursts.
const CRUSHED_WORK: u64 = 16;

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

    /// Has a body's island, if it has one, ask for at least `demand` until its next review.
    pub(crate) fn raise_demand(&mut self, body: BodyKey, demand: Demand) {
        let Some(key) = self.island_of[body.index()] else { return };
        let raised = self.islands[key].demand.joined_by(demand);
        if std::mem::replace(&mut self.islands[key].demand, raised) != raised {
            self.mark_unplaced(key);
        }
    }
}
