//! What islands and solve groups keep between steps.

use tumult_core::archivable;
use tumult_math::Space;

use crate::keys::GroupKey;

/// Islands are solved in tiers, each with twice the sub-steps of the one before.
pub(crate) const TIERS: u8 = 6;
/// The bodies in a solve group, in 2D and in 3D. With their constraints' rows they take about 400 kB, which fits an L2 cache.
const GROUP_SIZE: [u32; 2] = [512, 256];

/// An island of more bodies than this is large, and has a group to itself.
pub(crate) const fn group_size<S: Space>() -> u32 {
    GROUP_SIZE[S::DIMENSIONS - 2]
}

/// What an island's bodies ask of the solver.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Demand {
    /// The tier at which its greatest load is bearable.
    pub(crate) load_tier: u8,
    /// How many doublings it gets for its depth, past the first.
    pub(crate) depth_tier: u8,
    /// The tier that it takes as a heap, for the size of its bodies.
    pub(crate) size_tier: u8,
    /// The tier for its ragdolls: the second, or more just after a blow. Each review lowers it by one.
    pub(crate) bone_tier: u8,
    /// The most sub-steps that the user asks for any of its bodies.
    pub(crate) min_substeps: u8,
    pub(crate) is_heap: bool,
    /// Whether a far heavier body presses on one of its bodies.
    pub(crate) is_crushed: bool,
}

impl Demand {
    /// That of this island once a smaller one has joined it.
    pub(crate) fn joined_by(self, other: Self) -> Self {
        Self {
            load_tier: self.load_tier.max(other.load_tier),
            min_substeps: self.min_substeps.max(other.min_substeps),
            bone_tier: self.bone_tier.max(other.bone_tier),
            depth_tier: self.depth_tier,
            size_tier: self.size_tier,
            is_heap: self.is_heap,
            is_crushed: self.is_crushed || other.is_crushed,
        }
    }
}

/// Dynamic bodies that contacts and joints link. Between reviews it may hold several such sets that have parted.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Island {
    pub(crate) body_count: u32,
    /// Its group, unless it sleeps.
    pub(crate) group: Option<GroupKey>,
    pub(crate) demand: Demand,
    /// Up to this step, bodies that were added or woken may still be taking up their load.
    pub(crate) stirred_until: u64,
    /// Whether it is in the list of islands whose tier or group may be wrong.
    pub(crate) is_unplaced: bool,
}

/// Whole islands of one tier, which one worker solves together.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Group {
    pub(crate) tier: u8,
    pub(crate) body_count: u32,
    pub(crate) island_count: u32,
    /// No earlier than that of any of its islands.
    pub(crate) stirred_until: u64,
}

archivable!([] Demand { load_tier, depth_tier, size_tier, bone_tier, min_substeps, is_heap, is_crushed });
archivable!([] Island { body_count, group, demand, stirred_until, is_unplaced });
archivable!([] Group { tier, body_count, island_count, stirred_until });

/// For this many steps after bodies come or wake, their island is reviewed more often.
pub(crate) const STIRRED_STEPS: u64 = 30;
