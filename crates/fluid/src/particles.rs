//! A fluid's materials, and what each particle carries.

use tumult_core::Result;
use tumult_math::{Color, check};

use crate::fluid::{Fluid, FluidSpace};
use crate::material::{FluidMaterial, FluidMaterialId, MAX_MATERIALS};
use crate::model::FluidModel;
use crate::state::{Dye, dye_of};
use crate::step::params::TOP_SPEED;

impl<S: FluidSpace> Fluid<S> {
    /// Adds a material that its particles can be made of. It needs the [`Water`](crate::Water) model.
    pub fn add_material(&mut self, material: FluidMaterial) -> Result<FluidMaterialId> {
        if !matches!(self.model(), FluidModel::Water(_)) {
            return Err(check::invalid("material", "only a fluid of the water model can have several"));
        }
        let count = check::within("count of materials", self.state.materials.len() + 2, 1..=MAX_MATERIALS)?;
        self.state.materials.push(material.checked()?);
        Ok(FluidMaterialId::from_bits((count - 1) as u8))
    }

    /// One of its materials.
    pub fn material(&self, id: FluidMaterialId) -> Result<FluidMaterial> {
        self.state.check_material(id).map(|id| self.state.material(id))
    }

    /// Its materials, in the order of their ids. The first is its own.
    pub fn materials(&self) -> impl ExactSizeIterator<Item = FluidMaterial> {
        self.state.all_materials()
    }

    /// Changes a material, and so every particle of it: to warm honey, for example.
    pub fn set_material(&mut self, id: FluidMaterialId, material: FluidMaterial) -> Result<()> {
        let (id, material) = (self.state.check_material(id)?, material.checked()?);
        match (usize::from(id.to_bits()).checked_sub(1), self.model()) {
            (Some(index), _) => self.state.materials[index] = material,
            (None, FluidModel::Water(_)) => self.redefine(self.state.def.material(material))?,
            (None, _) => return Err(check::invalid("material", "only a fluid of the water model has one")),
        }
        self.wake();
        Ok(())
    }

    /// Each particle's material.
    pub fn particle_materials(&self) -> &[FluidMaterialId] {
        &self.state.material_ids
    }

    /// Makes the particle at `index` of another material.
    pub fn set_particle_material(&mut self, index: usize, material: FluidMaterialId) -> Result<()> {
        let (index, material) = (self.checked_index(index)?, self.state.check_material(material)?);
        self.state.material_ids[index] = material;
        self.wake();
        Ok(())
    }

    /// Each particle's number of the game's own.
    pub fn particle_user_data(&self) -> &[u64] {
        &self.state.user_data
    }

    /// Sets that of the particle at `index`.
    pub fn set_particle_user_data(&mut self, index: usize, user_data: u64) -> Result<()> {
        self.checked_index(index).map(|index| self.state.user_data[index] = user_data)
    }

    /// Each particle's colour.
    pub fn particle_colors(&self) -> impl ExactSizeIterator<Item = Color> {
        (0..self.particle_count()).map(|index| self.state.color(index))
    }

    /// The same unrounded: red, green, blue and alpha, from 0 to 255. Diffusion keeps the sum of each.
    pub fn particle_dyes(&self) -> impl ExactSizeIterator<Item = Dye> {
        (0..self.particle_count()).map(|index| self.state.dye(index))
    }

    /// Gives the particle at `index` a colour of its own. From then on, all keep the colours that they have, whatever their materials'.
    #[doc(alias = "dye")]
    pub fn set_particle_color(&mut self, index: usize, color: Color) -> Result<()> {
        let index = self.checked_index(index)?;
        self.state.start_dyeing();
        self.state.dyes[index] = dye_of(color);
        if self.color_diffusion() > 0.0 {
            self.wake();
        }
        Ok(())
    }

    /// How fast a particle takes on the colours of its neighbours of the same material, in 1/s.
    pub fn color_diffusion(&self) -> f32 {
        self.state.def.color_diffusion
    }

    /// Sets that.
    pub fn set_color_diffusion(&mut self, rate: f32) -> Result<()> {
        self.redefine(self.state.def.color_diffusion(rate))
    }

    /// Sets the velocity of the particle at `index`, in world units a second.
    pub fn set_velocity(&mut self, index: usize, velocity: S::Vector) -> Result<()> {
        let (index, velocity) = (self.checked_index(index)?, check::bounded("velocity", velocity)?);
        self.state.velocities[index] = velocity;
        self.wake();
        Ok(())
    }

    /// Throws particles outward from `center`. `blast` gives the impulse on a unit of area at a point, as a world's `blast` does. A
    /// `Simulation`'s `explode` calls this.
    ///
    /// What it reaches shows the area of a square or a cube of that much fluid, which all its particles share.
    pub fn take_blast(&mut self, center: S::Vector, blast: impl Fn(S::Vector) -> f32) {
        let strengths = self.positions().iter().map(|&at| blast(at)).enumerate();
        let reached: Vec<_> = strengths.filter(|&(_, strength)| strength != 0.0).collect();
        let layers = libm::powf(reached.len() as f32, (S::DIMENSIONS as f32).recip());
        let (area, fastest) =
            (self.spacing().powi(S::DIMENSIONS as i32 - 1) / layers, TOP_SPEED * self.units_per_metre());
        for (index, strength) in reached {
            let mass = self.state.mass_of_water() * self.state.material(self.particle_materials()[index]).density();
            let outward = S::lift(self.positions()[index] - center).normalize_or_zero();
            let velocity =
                S::lift(self.velocities()[index]) + outward * (strength * area / mass).clamp(-fastest, fastest);
            // A blast that is not a number does nothing.
            _ = self.set_velocity(index, S::flatten(velocity.clamp_length_max(fastest)));
        }
    }

    fn checked_index(&self, index: usize) -> Result<usize> {
        let count = self.particle_count();
        if index < count {
            Ok(index)
        } else {
            Err(check::out_of_range("particle index", index, format_args!("under {count}")))
        }
    }
}
