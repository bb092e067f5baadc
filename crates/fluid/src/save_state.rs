//! A fluid as plain data, for save files.

use tumult_core::{Archivable, Archive, Result};
use tumult_fields::Accelerations;
use tumult_math::check;

use crate::def::FluidDef;
use crate::fittings::Plumbing;
use crate::fluid::{Fluid, FluidSpace};
use crate::material::{FluidMaterial, FluidMaterialId, ParticleDef};
use crate::state::{Dye, ParticleId};

/// All that describes a fluid at one moment, as plain data, without its solver's caches.
///
/// Take one with [`Fluid::save_state`], store or edit it, and make a fluid with [`Fluid::from_save_state`]. That fluid
/// starts with no pressure. With [`Fluid::archive_caches`] too, it goes on with the same bits as the original.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FluidSaveState<S: FluidSpace> {
    /// Its settings.
    pub def: FluidDef<S>,
    /// The particles' ids, which ascend.
    pub ids: Vec<ParticleId>,
    /// One for each id, in world units.
    pub positions: Vec<S::Vector>,
    /// One for each id, in world units a second.
    pub velocities: Vec<S::Vector>,
    /// Its materials after its own.
    pub materials: Vec<FluidMaterial>,
    /// One for each id, or none if all are its own.
    pub particle_materials: Vec<FluidMaterialId>,
    /// One for each id, or none if all are 0.
    pub user_data: Vec<u64>,
    /// One for each id, or none if each has its material's colour.
    pub dyes: Vec<Dye>,
    /// Its nozzles and drains.
    pub plumbing: Plumbing<S>,
    /// The id that it will give next, which is above all the others.
    pub next_id: ParticleId,
    /// The accelerations for the next step.
    pub accelerations: Accelerations,
    /// The seconds that it has simulated.
    pub time: f64,
    /// The steps that it has taken.
    pub steps: u64,
}

impl<S: FluidSpace> Fluid<S> {
    /// Describes it as it is now.
    #[doc(alias = "SaveState")]
    pub fn save_state(&self) -> FluidSaveState<S> {
        let state = &self.state;
        FluidSaveState {
            def: state.def,
            ids: state.ids.clone(),
            positions: state.positions.clone(),
            velocities: state.velocities.clone(),
            materials: state.materials.clone(),
            particle_materials: unless_default(&state.material_ids),
            user_data: unless_default(&state.user_data),
            dyes: state.dyes.clone(),
            plumbing: state.plumbing.clone(),
            next_id: ParticleId::from_bits(state.next_id),
            accelerations: state.accelerations.clone(),
            time: state.time,
            steps: state.steps,
        }
    }

    /// Makes the fluid that a [`save_state`](Self::save_state) describes. Every field is checked.
    #[doc(alias = "RestoreState")]
    pub fn from_save_state(saved: FluidSaveState<S>) -> Result<Self> {
        let FluidSaveState { def, ids, positions, velocities, next_id, accelerations, time, steps, .. } = saved;
        let (mut fluid, count) = (Self::new(def)?, positions.len());
        check::within("count of ids", ids.len(), count..=count)?;
        check::within("count of velocities", velocities.len(), count..=count)?;
        check::within("particle count", count, 0..=def.capacity)?;
        let lists = [
            ("count of particles' materials", saved.particle_materials.len()),
            ("count of user data", saved.user_data.len()),
            ("count of colours", saved.dyes.len()),
        ];
        for (name, length) in lists.into_iter().filter(|(_, length)| *length > 0) {
            check::within(name, length, count..=count)?;
        }
        saved.materials.into_iter().try_for_each(|material| fluid.add_material(material).map(drop))?;
        let state = &mut fluid.state;
        state.set_plumbing(saved.plumbing)?;
        for (index, ((id, position), velocity)) in ids.into_iter().zip(positions).zip(velocities).enumerate() {
            let material = state.check_material(saved.particle_materials.get(index).copied().unwrap_or_default())?;
            let particle = ParticleDef::from(material).with_user_data(saved.user_data.get(index).copied().unwrap_or(0));
            state.next_id = check::within("particle id", id.to_bits(), state.next_id..=u64::MAX / 2)?;
            state.add(check::bounded("position", position)?, check::bounded("velocity", velocity)?, particle);
        }
        state.dyes = saved.dyes;
        state.next_id = check::within("next particle id", next_id.to_bits(), state.next_id..=u64::MAX / 2)?;
        state.time = check::within("time", time, 0.0..=f64::MAX)?;
        state.steps = check::within("steps", steps, 0..=u64::MAX / 2)?;
        state.accelerations = accelerations;
        state.validate().map_err(|reason| check::invalid("fluid", reason))?;
        Ok(fluid)
    }

    /// Writes its solver's caches to `archive`, or reads them into a fluid just made [from](Self::from_save_state) the
    /// matching save state. The bytes suit one release of Tumult only. If reading fails, discard the fluid.
    pub fn archive_caches(&mut self, archive: &mut Archive) {
        self.state.archive(archive);
        archive.require(self.state.validate().is_ok() && check::bounded("gravity", self.state.gravity).is_ok());
    }
}

fn unless_default<T: Copy + Default + PartialEq>(list: &[T]) -> Vec<T> {
    if list.iter().all(|&item| item == T::default()) { Vec::new() } else { list.to_vec() }
}
