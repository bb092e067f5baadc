//! Who interacts with whom.

/// 64 group bits and 64 mask bits. Two things interact when each one's mask meets the other's groups.
///
/// ```
/// use tumult_core::Filter;
///
/// const PLAYER: u64 = 1 << 1;
/// const BULLET: u64 = 1 << 2;
/// let player = Filter::new(PLAYER, u64::MAX);
/// let own_bullet = Filter::new(BULLET, !PLAYER);
/// assert!(!player.meets(own_bullet));
/// assert!(Filter::default().meets(own_bullet));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Filter {
    groups: u64,
    mask: u64,
}

impl Filter {
    /// In every group, and meeting every group.
    pub const ALL: Self = Self::new(u64::MAX, u64::MAX);
    /// Meets nothing.
    pub const NONE: Self = Self::new(0, 0);

    /// A member of `groups` that meets members of `mask`.
    pub const fn new(groups: u64, mask: u64) -> Self {
        Self { groups, mask }
    }

    /// The groups that this belongs to.
    pub const fn groups(self) -> u64 {
        self.groups
    }

    /// The groups that this meets.
    pub const fn mask(self) -> u64 {
        self.mask
    }

    /// Whether the two interact.
    #[inline]
    pub const fn meets(self, other: Self) -> bool {
        self.mask & other.groups != 0 && other.mask & self.groups != 0
    }

    /// One that meets all that either does.
    #[must_use]
    pub const fn union(self, other: Self) -> Self {
        Self::new(self.groups() | other.groups(), self.mask() | other.mask())
    }
}

/// In the first group, and meeting every group.
impl Default for Filter {
    fn default() -> Self {
        Self::new(1, u64::MAX)
    }
}
