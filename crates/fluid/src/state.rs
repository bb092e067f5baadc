//! All that a fluid carries from one step to the next.

use tumult_core::{Result, StateHasher};
use tumult_coupling::{ProxyHistory, Rest, Surroundings};
use tumult_fields::Accelerations;
use tumult_math::check::{self, MAX_COORDINATE};
use tumult_math::{Color, STANDARD_GRAVITY, Space, Vector};

use crate::caches::{CflState, JUST_ADDED, ProxyState};
use crate::def::{FluidDef, water_density};
use crate::fittings::Plumbing;
use crate::macros::counted_id;
use crate::material::{FluidMaterial, FluidMaterialId, ParticleDef};
use crate::model::{FluidModel, ModelSizes};
use crate::sph_kernel::volume;

counted_id! {
    /// Names a particle of fluid. Ids count up, and a fluid never uses one twice.
    ParticleId
}

/// A colour that is not rounded: red, green, blue and alpha, from 0 to 255.
pub type Dye = [f32; 4];
/// A grain's deviatoric stress, in the units of its pressure.
pub(crate) type Stress = [f32; 6];

pub(crate) fn dye_of(color: Color) -> Dye {
    color.to_array().map(f32::from)
}

pub(crate) fn color_of(dye: Dye) -> Color {
    let [red, green, blue, alpha] = dye.map(|channel| (channel + 0.5) as u8);
    Color::rgb(red, green, blue).with_alpha(alpha)
}

/// A checkpoint is a clone of this. The particles are in the order of their ids.
#[derive(Debug)]
pub struct State<S: Space> {
    pub(crate) def: FluidDef<S>,
    pub(crate) sizes: ModelSizes,
    /// All but its own.
    pub(crate) materials: Vec<FluidMaterial>,
    /// The gravity that was set, or else that of the last world that it stepped in.
    pub(crate) gravity: S::Vector,
    pub(crate) ids: Vec<ParticleId>,
    pub(crate) positions: Vec<S::Vector>,
    pub(crate) velocities: Vec<S::Vector>,
    /// How far the last step moved each.
    pub(crate) displacements: Vec<S::Vector>,
    pub(crate) densities: Vec<f32>,
    /// Water's pressure over its density, in support radii squared a second squared; or how weak a particle of
    /// relaxation is.
    pub(crate) pressures: Vec<f32>,
    pub(crate) material_ids: Vec<FluidMaterialId>,
    pub(crate) user_data: Vec<u64>,
    /// These two are empty until a particle needs one.
    pub(crate) dyes: Vec<Dye>,
    pub(crate) stresses: Vec<Stress>,
    pub(crate) next_id: u64,
    pub(crate) plumbing: Plumbing<S>,
    pub(crate) accelerations: Accelerations,
    pub(crate) proxy_history: Vec<ProxyHistory>,
    pub(crate) proxy_states: Vec<ProxyState>,
    pub(crate) cfl: CflState,
    pub(crate) rest: Rest,
    pub(crate) time: f64,
    pub(crate) steps: u64,
}

tumult_core::clone_in_place!([S: Space] State<S> {
    def, sizes, materials, gravity, ids, positions, velocities, displacements, densities, pressures, material_ids, user_data,
    dyes, stresses, next_id, plumbing, accelerations, proxy_history, proxy_states, cfl, rest, time, steps,
});
tumult_core::archivable!([S: Space] State<S> {
    gravity, displacements, densities, pressures, stresses, proxy_history, proxy_states, cfl, rest,
} without {
    def, sizes, materials, ids, positions, velocities, material_ids, user_data, dyes, next_id, plumbing, accelerations, time, steps,
});

/// A particle stops at the edge of the range of coordinates.
#[inline]
pub(crate) fn in_range<V: Vector>(position: V) -> V {
    position.upper(V::splat(-MAX_COORDINATE)).lower(V::splat(MAX_COORDINATE))
}

impl<S: Space> State<S> {
    pub(crate) fn new(def: FluidDef<S>, sizes: ModelSizes) -> Self {
        Self {
            def,
            sizes,
            gravity: def.gravity.unwrap_or(S::Vector::axis(1) * (-STANDARD_GRAVITY * def.units_per_metre)),
            ids: Vec::new(),
            positions: Vec::new(),
            velocities: Vec::new(),
            displacements: Vec::new(),
            densities: Vec::new(),
            pressures: Vec::new(),
            materials: Vec::new(),
            material_ids: Vec::new(),
            user_data: Vec::new(),
            dyes: Vec::new(),
            stresses: Vec::new(),
            next_id: 0,
            plumbing: Plumbing::default(),
            rest: Rest::default(),
            accelerations: Accelerations::default(),
            proxy_history: Vec::new(),
            proxy_states: Vec::new(),
            cfl: CflState::default(),
            time: 0.0,
            steps: 0,
        }
    }

    pub(crate) fn rest_density(&self) -> f32 {
        match self.def.model {
            FluidModel::Water(_) => self.def.density,
            FluidModel::Relaxation(relaxation) => relaxation.rest_density(),
        }
    }

    /// The kilograms of water that would fill one particle.
    pub(crate) fn mass_of_water(&self) -> f32 {
        water_density::<S>() * volume(self.sizes.spacing / self.def.units_per_metre, S::DIMENSIONS)
    }

    /// The gravity of a step in `world`.
    pub(crate) fn gravity_in(&self, world: Option<&dyn Surroundings<S>>) -> S::Vector {
        self.def.gravity.or(world.map(|world| world.gravity())).unwrap_or(self.gravity)
    }

    pub(crate) fn check_material(&self, id: FluidMaterialId) -> Result<FluidMaterialId> {
        if usize::from(id.to_bits()) <= self.materials.len() { Ok(id) } else { Err(check::stale(id)) }
    }

    pub(crate) fn material(&self, id: FluidMaterialId) -> FluidMaterial {
        usize::from(id.to_bits()).checked_sub(1).map_or_else(|| self.def.own_material(), |index| self.materials[index])
    }

    pub(crate) fn all_materials(&self) -> impl ExactSizeIterator<Item = FluidMaterial> {
        (0..self.materials.len() + 1).map(|id| self.material(FluidMaterialId::from_bits(id as u8)))
    }

    /// The density that a particle of a material seeks, in the units of `densities`.
    pub(crate) fn rest_density_of(&self, id: FluidMaterialId) -> f32 {
        if id == FluidMaterialId::default() {
            self.rest_density()
        } else {
            self.material(id).density() * water_density::<S>()
        }
    }

    pub(crate) fn dye(&self, index: usize) -> Dye {
        self.dyes.get(index).copied().unwrap_or_else(|| dye_of(self.material(self.material_ids[index]).color()))
    }

    pub(crate) fn color(&self, index: usize) -> Color {
        color_of(self.dye(index))
    }

    /// Gives every particle a colour of its own.
    pub(crate) fn start_dyeing(&mut self) {
        for index in self.dyes.len()..self.ids.len() {
            self.dyes.push(self.dye(index));
        }
    }

    pub(crate) fn room(&self) -> usize {
        self.def.capacity - self.ids.len()
    }

    pub(crate) fn add(&mut self, position: S::Vector, velocity: S::Vector, particle: ParticleDef) {
        if particle.color().is_some() || !self.dyes.is_empty() {
            self.start_dyeing();
            self.dyes.push(dye_of(particle.color().unwrap_or_else(|| self.material(particle.material()).color())));
        }
        if !self.stresses.is_empty() {
            self.stresses.push(Stress::default());
        }
        self.ids.push(ParticleId(self.next_id));
        self.next_id += 1;
        self.positions.push(in_range(position));
        self.velocities.push(velocity);
        self.displacements.push(S::Vector::ZERO);
        self.densities.push(self.rest_density_of(particle.material()));
        self.pressures.push(if matches!(self.def.model, FluidModel::Relaxation(_)) { JUST_ADDED } else { 0.0 });
        self.material_ids.push(particle.material());
        self.user_data.push(particle.user_data());
    }

    /// Where new particles' centres may be, if it has bounds.
    pub(crate) fn inner_bounds(&self) -> Option<tumult_math::Aabb<S>> {
        self.def.bounds.map(|bounds| bounds.grown(-0.5 * self.sizes.diameter))
    }

    /// Has the newest particle start as part of a pool, at this pressure over its density. Without one it would drop and ring.
    pub(crate) fn bed_in_last(&mut self, pressure: f32) {
        self.pressures[self.ids.len() - 1] = pressure / self.sizes.support_radius.powi(2);
        self.cfl.loose = 1.0;
    }

    /// Keeps the particles at whose indices `keep` holds, and returns how many were removed.
    pub(crate) fn retain(&mut self, mut keep: impl FnMut(&Self, usize) -> bool) -> usize {
        macro_rules! each_array {
            (|$array:ident| $work:expr) => {
                each_array!(|$array| $work; ids positions velocities displacements densities pressures material_ids user_data dyes stresses)
            };
            (|$array:ident| $work:expr; $($name:ident)+) => {$(
                if let $array @ [_, ..] = &mut self.$name[..] {
                    let length = $work;
                    self.$name.truncate(length);
                }
            )+};
        }
        let (count, mut kept) = (self.ids.len(), 0);
        for index in 0..count {
            if keep(self, index) {
                if kept < index {
                    each_array!(|array| {
                        array[kept] = array[index];
                        count
                    });
                }
                kept += 1;
            }
        }
        each_array!(|array| array.len().min(kept));
        count - kept
    }

    pub(crate) fn hash(&self) -> u64 {
        let mut hasher = StateHasher::new(self.ids.len());
        self.ids.iter().for_each(|id| hasher.word(id.0));
        self.positions.iter().chain(&self.velocities).for_each(|vector| hasher.numbers(vector.components()));
        hasher.numbers(&self.pressures);
        self.material_ids.iter().for_each(|material| hasher.word(material.to_bits().into()));
        hasher.numbers(self.dyes.as_flattened());
        hasher.numbers(self.stresses.as_flattened());
        hasher.numbers(&[self.cfl.usual_pressure]);
        hasher.finish()
    }

    pub(crate) fn validate(&self) -> Result<(), &'static str> {
        let lengths = [
            self.positions.len(),
            self.velocities.len(),
            self.displacements.len(),
            self.densities.len(),
            self.pressures.len(),
            self.material_ids.len(),
            self.user_data.len(),
            if self.dyes.is_empty() { self.ids.len() } else { self.dyes.len() },
            if self.stresses.is_empty() { self.ids.len() } else { self.stresses.len() },
        ];
        let is_inside = |&position| self.def.bounds.is_none_or(|bounds| bounds.contains_point(position));
        let is_amount = |amount: &f32| (0.0..f32::INFINITY).contains(amount);
        let rules = [
            (lengths == [self.ids.len(); 9], "the arrays differ in length"),
            (self.ids.len() <= self.def.capacity, "there are more particles than the capacity"),
            (self.ids.is_sorted_by(|a, b| a < b), "the ids are out of order"),
            (self.ids.last().is_none_or(|last| last.0 < self.next_id), "an id is from the future"),
            (self.positions.iter().chain(&self.velocities).all(|vector| vector.is_finite()), "a vector is not finite"),
            (self.densities.iter().chain(&self.pressures).all(is_amount), "a density or pressure is out of range"),
            (self.stresses.as_flattened().iter().all(|part| part.is_finite()), "a stress is not finite"),
            (self.dyes.as_flattened().iter().all(|part| (0.0..=255.0).contains(part)), "a colour is out of range"),
            (
                self.material_ids.iter().all(|&id| self.check_material(id).is_ok()),
                "a particle's material does not exist",
            ),
            (self.positions.iter().all(is_inside), "a particle is outside the bounds"),
        ];
        rules.into_iter().find(|(holds, _)| !holds).map_or(Ok(()), |(_, reason)| Err(reason))
    }
}
