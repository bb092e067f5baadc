//! How each soft body stands to each rigid body, and what it has given that in this step.

use tumult_coupling::SpatialVector;

#[derive(Clone, Copy, Default)]
pub(crate) struct Load {
    /// Whether the body is its wearer, which it does not push.
    pub(crate) is_spared: bool,
    pub(crate) impulse: SpatialVector,
    /// The summed size of the impulses of its contacts in this sub-step.
    pub(crate) pressure: f32,
}

#[derive(Default)]
pub(crate) struct Loads {
    table: Vec<Load>,
    proxy_count: usize,
    /// Each soft body with the colliders that the world's pair filter keeps from it, in order.
    pub(crate) excluded: Vec<(usize, usize)>,
}

impl Loads {
    pub(crate) fn reset(&mut self, soft_bodies: usize, proxy_count: usize) {
        self.table.clear();
        self.table.resize(soft_bodies * proxy_count, Load::default());
        self.proxy_count = proxy_count;
        self.excluded.clear();
    }

    /// Those of one soft body, by proxy.
    pub(crate) fn of(&self, soft_body: usize) -> &[Load] {
        &self.table[soft_body * self.proxy_count..][..self.proxy_count]
    }

    pub(crate) fn get_mut(&mut self, soft_body: usize, proxy: usize) -> &mut Load {
        &mut self.table[soft_body * self.proxy_count + proxy]
    }
}

impl Load {
    pub(crate) fn add(&mut self, [linear, angular]: SpatialVector) {
        self.impulse = [self.impulse[0] + linear, self.impulse[1] + angular];
    }
}
