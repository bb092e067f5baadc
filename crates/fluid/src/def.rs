//! The definition of a fluid.

use tumult_core::{Filter, Result};
use tumult_math::{Aabb, Color, SimdLevel, Space, Vector, check};

use crate::material::FluidMaterial;
use crate::model::{FluidModel, ModelSizes, Relaxation, Water};

/// The solver carries a particle's index in an `f32`, which is exact up to this.
pub(crate) const MAX_CAPACITY: usize = 1 << 24;

/// How to make a fluid. Unless set, it is in metres, with +Y up, no bounds, and room for 100,000 particles.
#[derive(Clone, Copy, Debug)]
#[must_use]
#[doc(alias("ParticleSystemDef"))]
pub struct FluidDef<S: Space> {
    pub(crate) model: FluidModel,
    pub(crate) capacity: usize,
    pub(crate) units_per_metre: f32,
    pub(crate) density: f32,
    pub(crate) gravity: Option<S::Vector>,
    pub(crate) bounds: Option<Aabb<S>>,
    pub(crate) filter: Filter,
    pub(crate) max_substeps: u32,
    pub(crate) threads: usize,
    pub(crate) simd: SimdLevel,
    pub(crate) color: Color,
    pub(crate) color_diffusion: f32,
    pub(crate) can_sleep: bool,
}

impl<S: Space> FluidDef<S> {
    /// A fluid of either model: [`Water`] or [`Relaxation`].
    pub fn new(model: impl Into<FluidModel>) -> Self {
        Self {
            model: model.into(),
            capacity: 100_000,
            units_per_metre: 1.0,
            density: water_density::<S>(),
            gravity: None,
            bounds: None,
            filter: Filter::default(),
            max_substeps: 128,
            threads: usize::MAX,
            simd: SimdLevel::Best,
            color: FluidMaterial::water().color(),
            color_diffusion: 0.0,
            can_sleep: true,
        }
    }

    /// [`Water`] whose particles lie `spacing` world units apart.
    pub fn water(spacing: f32) -> Self {
        Self::new(Water::new(spacing))
    }

    /// A [`Relaxation`] fluid with this smoothing radius, in world units.
    pub fn relaxation(smoothing_radius: f32) -> Self {
        Self::new(Relaxation::new(smoothing_radius))
    }

    /// Makes it of a material, such as [honey](FluidMaterial::honey). A relaxation fluid takes only the density and the colour.
    pub fn material(self, material: FluidMaterial) -> Self {
        let model = match self.model {
            FluidModel::Water(water) => water.with_flow(material).into(),
            other => other,
        };
        Self { model, density: material.density() * water_density::<S>(), color: material.color(), ..self }
    }

    /// Sets the most particles that it holds, from 1 to 2²⁴. Memory is taken only for those that exist.
    pub fn capacity(self, capacity: usize) -> Self {
        Self { capacity, ..self }
    }

    /// Sets the world units in a metre, from 0.001 to 10,000. Give it the same as its world and fields.
    pub fn units_per_metre(self, units_per_metre: f32) -> Self {
        Self { units_per_metre, ..self }
    }

    /// Sets what it weighs toward rigid bodies: kg/m² in 2D and kg/m³ in 3D. The default is water's, 1 or 1000.
    pub fn density(self, density: f32) -> Self {
        Self { density, ..self }
    }

    /// Sets gravity, in world units a second squared. Unless set, it is that of the world that it steps in, or else
    /// 9.81 m/s² along −Y.
    pub fn gravity(self, gravity: S::Vector) -> Self {
        Self { gravity: Some(gravity), ..self }
    }

    /// Keeps the particles inside a box, which must be at least a particle across.
    pub fn bounds(self, bounds: Aabb<S>) -> Self {
        Self { bounds: Some(bounds), ..self }
    }

    /// Sets which colliders it meets.
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Sets the most sub-steps for each 1/60 s, from 1 to 1024. The default is 128.
    ///
    /// It caps the cost of a step. A fluid that wants more gets softer, and loses some viscosity and surface tension.
    #[doc(alias("CFL"))]
    pub fn max_substeps(self, max_substeps: u32) -> Self {
        Self { max_substeps, ..self }
    }

    /// Sets the most threads that a step may use. The default is all of its world's job system, or of the rayon pool.
    ///
    /// The results do not depend on it. Without the `parallel` feature there is no rayon.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Sets the SIMD instructions that a step may use. The results do not depend on it.
    pub fn simd(self, simd: SimdLevel) -> Self {
        Self { simd, ..self }
    }

    /// Sets the colour that it is drawn in.
    pub fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Sets how fast a particle takes on the colours of its neighbours of the same material, in 1/s, up to 100. The default is 0.
    pub fn color_diffusion(self, color_diffusion: f32) -> Self {
        Self { color_diffusion, ..self }
    }

    /// Sets whether it falls asleep at rest, if its world allows that. By default it does.
    pub fn can_sleep(self, can_sleep: bool) -> Self {
        Self { can_sleep, ..self }
    }

    pub(crate) fn own_material(&self) -> FluidMaterial {
        let flow = if let FluidModel::Water(water) = self.model { water.flow() } else { FluidMaterial::water() };
        flow.with_density(self.density / water_density::<S>()).with_color(self.color)
    }

    pub(crate) fn checked_sizes(&self) -> Result<ModelSizes> {
        let sizes = self.model.checked_sizes(S::DIMENSIONS, check::units_per_metre(self.units_per_metre)?)?;
        check::within("capacity", self.capacity, 1..=MAX_CAPACITY)?;
        check::within("density", check::positive("density", self.density)?, 1e-6..=1e6)?;
        check::within("colour diffusion", self.color_diffusion, 0.0..=100.0)?;
        check::within("most sub-steps", self.max_substeps, 1..=1024)?;
        self.gravity.map(|gravity| check::bounded("gravity", gravity)).transpose()?;
        if self.threads == 0 {
            return Err(check::out_of_range("threads", 0, "at least 1"));
        }
        if let Some(bounds) = self.bounds
            && !S::Vector::splat(sizes.diameter).all_le(checked_box("bounds", bounds)?.size())
        {
            return Err(check::out_of_range("bounds", bounds, "at least a particle across"));
        }
        Ok(sizes)
    }
}

/// In kg/m² or kg/m³.
pub(crate) fn water_density<S: Space>() -> f32 {
    if S::DIMENSIONS == 2 { 1.0 } else { 1000.0 }
}

/// A box with finite corners, the right way round.
pub(crate) fn checked_box<S: Space>(name: &'static str, region: Aabb<S>) -> Result<Aabb<S>> {
    if check::bounded(name, region.min())?.all_le(check::bounded(name, region.max())?) {
        Ok(region)
    } else {
        Err(check::out_of_range(name, region, "from its lowest corner to its highest"))
    }
}
