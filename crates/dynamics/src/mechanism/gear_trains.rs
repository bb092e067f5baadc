//! Finds the mass that each shaft of a gear train moves.
//!
//! Teeth tie the speeds of their shafts together, so a train has the energy ½·Σ mᵢ·vᵢ² of one body. A shaft that goes at v feels all of
//! that as the *reflected* mass Σ mᵢ·(vᵢ / v)².

use crate::keys::JointKey;

/// Shafts are taken to differ in speed from their train's first by no more than this factor.
const MOST_RATIO: f64 = 1e6;

/// The joint that a toothed body turns or slides on, and the DOF of that.
pub(crate) type Shaft = (JointKey, usize);

#[derive(Default)]
pub(crate) struct GearTrains {
    /// Each mesh from either side: a shaft, its mate, and how many times as fast that goes.
    meshes: Vec<(Shaft, Shaft, f64)>,
    /// The reflected mass of the shaft whose first mesh has this place, or 0.
    masses: Vec<f64>,
    /// For the train in hand, those places and the shafts' speeds.
    train: Vec<(usize, f64)>,
}

impl GearTrains {
    pub(crate) fn clear(&mut self) {
        self.meshes.clear();
    }

    /// The second shaft goes `ratio` times as fast as the first.
    pub(crate) fn mesh(&mut self, [a, b]: [Shaft; 2], ratio: f64) {
        self.meshes.extend([(a, b, ratio.abs()), (b, a, ratio.abs().recip())]);
    }

    /// Reflects the mass that each shaft has alone onto the others of its train.
    pub(crate) fn weigh(&mut self, own_mass: impl Fn(Shaft) -> f64) {
        self.meshes.sort_by_key(|mesh| (mesh.0, mesh.1));
        let Self { meshes, masses, train } = self;
        let place = |shaft: Shaft| meshes.partition_point(|mesh| mesh.0 < shaft);
        masses.clear();
        masses.resize(meshes.len(), 0.0);
        for start in meshes.iter().map(|mesh| place(mesh.0)) {
            let mut reach = |train: &mut Vec<(usize, f64)>, place: usize, speed: f64| {
                if masses[place] == 0.0 {
                    masses[place] = own_mass(meshes[place].0).max(f64::MIN_POSITIVE);
                    train.push((place, speed.clamp(MOST_RATIO.recip(), MOST_RATIO)));
                }
            };
            train.clear();
            reach(train, start, 1.0);
            let mut next = 0;
            while let Some(&(from, speed)) = train.get(next) {
                for &(_, mate, ratio) in meshes[from..].iter().take_while(|mesh| mesh.0 == meshes[from].0) {
                    reach(train, place(mate), speed * ratio);
                }
                next += 1;
            }
            let whole: f64 = train.iter().map(|&(place, speed)| masses[place] * speed * speed).sum();
            train.iter().for_each(|&(place, speed)| masses[place] = whole / (speed * speed));
        }
    }

    /// The reflected mass of a shaft, if it has teeth.
    pub(crate) fn mass_of(&self, shaft: Shaft) -> Option<f64> {
        let place = self.meshes.partition_point(|mesh| mesh.0 < shaft);
        self.meshes.get(place).filter(|mesh| mesh.0 == shaft).map(|_| self.masses[place])
    }
}
