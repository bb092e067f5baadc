//! How long a soft body has been still, and what it remembers while it sleeps.

use tumult_core::BodyId;
use tumult_coupling::SpatialVector;
use tumult_math::Aabb3;
use tumult_math::glam::Vec3;

#[derive(Debug, Default)]
pub(crate) struct Rest {
    /// The seconds for which no particle has strayed from these places. There are none while it is fast.
    pub(crate) still_time: f32,
    pub(crate) places: Vec<Vec3>,
    pub(crate) sleep: Option<Sleep>,
    /// What it and those that it sleeps with go on doing to bodies. The first of them has it all.
    pub(crate) loads: Vec<RestingLoad>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sleep {
    pub(crate) bounds: Aabb3,
    /// A hash of all that could move it, as that was when it fell asleep.
    pub(crate) surroundings: u64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct RestingLoad {
    pub(crate) body: BodyId,
    pub(crate) force: SpatialVector,
}

tumult_core::clone_in_place!([] Rest { still_time, places, sleep, loads });
tumult_core::archivable!([] Rest { still_time, places, sleep, loads });
tumult_core::archivable!([] Sleep { bounds, surroundings });
tumult_core::archivable!([] RestingLoad { body, force });

impl Default for Sleep {
    fn default() -> Self {
        Self { bounds: Aabb3::empty(), surroundings: 0 }
    }
}

impl Default for RestingLoad {
    fn default() -> Self {
        Self { body: BodyId::from_bits(0), force: SpatialVector::default() }
    }
}

impl Rest {
    pub(crate) fn is_asleep(&self) -> bool {
        self.sleep.is_some()
    }

    pub(crate) fn wake(&mut self) {
        (self.still_time, self.sleep) = (0.0, None);
        self.places.clear();
        self.loads.clear();
    }
}
