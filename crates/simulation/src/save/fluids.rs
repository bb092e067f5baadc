//! Fluids, to and from their description.

use tumult_core::Result;
use tumult_fluid::{Fluid, FluidDef, FluidMaterial, FluidMaterialId, FluidModel, ParticleId, Relaxation, Water};
use tumult_format::{self as format, Numbers, ObjectId};
use tumult_math::{Vector, check};

use super::common::{
    build_accelerations, build_bounds, build_filter, color, describe_accelerations, describe_bounds, describe_filter,
    each, time_and_steps, unsupported,
};
use super::defaults;
use super::plumbing::{build_plumbing, describe_drains, describe_nozzles, next_plumbing_id};
use super::values::{NumbersExt, unless, vectors};
use crate::{Dimension, Simulation};

/// Defines the conversions of a model, by its defaults, its size, and its other settings with their builders.
macro_rules! model {
    ($describe:ident, $build:ident, $model:ident, $defaults:ident, $size:ident, $($name:ident / $with:ident),+) => {
        fn $describe(model: $model) -> format::$model {
            let usual = defaults::$defaults(model.$size());
            format::$model { $size: model.$size(), $($name: unless(model.$name(), usual.$name())),+ }
        }

        fn $build(described: &format::$model) -> FluidModel {
            let usual = defaults::$defaults(described.$size);
            usual$(.$with(described.$name.unwrap_or(usual.$name())))+.into()
        }
    };
}

model!(
    describe_water,
    build_water,
    Water,
    water,
    spacing,
    viscosity / with_viscosity,
    scaled_viscosity / with_scaled_viscosity,
    surface_tension / with_surface_tension,
    friction_angle / with_friction_angle
);
model!(
    describe_relaxation,
    build_relaxation,
    Relaxation,
    relaxation,
    smoothing_radius,
    rest_density / with_rest_density,
    stiffness / with_stiffness,
    near_stiffness / with_near_stiffness,
    viscosity / with_viscosity,
    iterations / with_iterations,
    particle_diameter / with_particle_diameter
);

fn describe_material(material: FluidMaterial) -> format::FluidMaterial {
    let usual = defaults::fluid_material();
    format::FluidMaterial {
        density: unless(material.density(), usual.density()),
        viscosity: unless(material.viscosity(), usual.viscosity()),
        scaled_viscosity: unless(material.scaled_viscosity(), 0.0),
        surface_tension: unless(material.surface_tension(), 0.0),
        friction_angle: unless(material.friction_angle(), 0.0),
        color: unless(material.color(), usual.color()).map(|color| color.to_array()),
    }
}

fn build_material(described: &format::FluidMaterial) -> FluidMaterial {
    let usual = defaults::fluid_material();
    usual
        .with_density(described.density.unwrap_or(usual.density()))
        .with_viscosity(described.viscosity.unwrap_or(usual.viscosity()))
        .with_scaled_viscosity(described.scaled_viscosity.unwrap_or(0.0))
        .with_surface_tension(described.surface_tension.unwrap_or(0.0))
        .with_friction_angle(described.friction_angle.unwrap_or(0.0))
        .with_color(color(described.color, usual.color()))
}

pub(super) fn describe_fluid<S: Dimension>(id: ObjectId, fluid: &Fluid<S>) -> Result<format::Fluid> {
    let model = match fluid.model() {
        FluidModel::Water(water) => format::FluidModel::Water(describe_water(water)),
        FluidModel::Relaxation(goo) => format::FluidModel::Relaxation(describe_relaxation(goo)),
        _ => return Err(check::invalid("fluid", "its model cannot be saved")),
    };
    let (density, max_substeps, saved) = (fluid.density(), fluid.max_substeps(), fluid.save_state());
    let gravity = fluid.has_own_gravity().then(|| fluid.gravity());
    let (next_id, time, steps) = (saved.next_id.to_bits(), saved.time, saved.steps);
    let (acceleration, pointers) = describe_accelerations::<S>(fluid.accelerations());
    let runs = fluid.ids().chunk_by(|a, b| a.to_bits() + 1 == b.to_bits());
    let ids: Vec<_> = runs.map(|run| [run[0].to_bits(), run.len() as u64]).collect();
    let is_still = fluid.velocities().iter().flat_map(Vector::components).all(|number| number.to_bits() == 0);
    Ok(format::Fluid {
        model,
        id: Some(id),
        capacity: unless(fluid.capacity(), defaults::FLUID_CAPACITY),
        density: unless(density, defaults::density::<S>()),
        gravity: gravity.map(Numbers::of),
        bounds: fluid.bounds().map(describe_bounds),
        filter: describe_filter(fluid.filter()),
        max_substeps: unless(max_substeps, defaults::FLUID_MAX_SUBSTEPS),
        color: unless(fluid.color(), defaults::FLUID_COLOR).map(|color| color.to_array()),
        color_diffusion: unless(fluid.color_diffusion(), 0.0),
        can_sleep: unless(fluid.can_sleep(), true),
        next_plumbing_id: unless(saved.plumbing.next_id, next_plumbing_id(&saved.plumbing)),
        materials: saved.materials.into_iter().map(describe_material).collect(),
        particle_materials: saved.particle_materials.into_iter().map(FluidMaterialId::to_bits).collect(),
        particle_colors: saved.dyes,
        particle_user_data: saved.user_data.into_iter().map(format::Bits).collect(),
        nozzles: describe_nozzles(&saved.plumbing),
        drains: describe_drains(&saved.plumbing),
        time: unless(time, 0.0),
        steps: unless(steps, 0),
        next_id: unless(next_id, fluid.ids().last().map_or(0, |last| last.to_bits() + 1)),
        acceleration,
        fill: Vec::new(),
        pointers,
        ids: if matches!(ids[..], [[0, _]]) { Vec::new() } else { ids },
        positions: Numbers::all(fluid.positions()),
        velocities: if is_still { Vec::new() } else { Numbers::all(fluid.velocities()) },
    })
}

/// The most particles that a fluid can have when it is built.
pub(super) fn fluid_particle_count(described: &format::Fluid) -> f64 {
    (if described.fill.is_empty() {
        described.positions.len()
    } else {
        described.capacity.unwrap_or(defaults::FLUID_CAPACITY)
    }) as f64
}

pub(super) fn add_fluid<S: Dimension>(described: &format::Fluid, simulation: &mut Simulation<S>) -> Result<()> {
    let model = match &described.model {
        format::FluidModel::Water(water) => build_water(water),
        format::FluidModel::Relaxation(goo) => build_relaxation(goo),
        other => return Err(unsupported(other)),
    };
    let mut def = FluidDef::new(model)
        .units_per_metre(simulation.world().units_per_metre())
        .capacity(described.capacity.unwrap_or(defaults::FLUID_CAPACITY))
        .max_substeps(described.max_substeps.unwrap_or(defaults::FLUID_MAX_SUBSTEPS))
        .density(described.density.unwrap_or(defaults::density::<S>()))
        .color(color(described.color, defaults::FLUID_COLOR))
        .color_diffusion(described.color_diffusion.unwrap_or(0.0))
        .can_sleep(described.can_sleep.unwrap_or(true))
        .filter(build_filter(&described.filter));
    def = described.gravity.map(|gravity| gravity.get("gravity")).transpose()?.into_iter().fold(def, FluidDef::gravity);
    def = described.bounds.as_ref().map(build_bounds).transpose()?.into_iter().fold(def, FluidDef::bounds);
    let mut saved = Fluid::new(def)?.save_state();
    saved.accelerations = build_accelerations::<S>(described.acceleration, &described.pointers)?;

    let (positions, mut velocities) =
        (vectors("position", &described.positions)?, vectors("velocity", &described.velocities)?);
    let count = positions.len();
    velocities.resize(if velocities.is_empty() { count } else { velocities.len() }, S::Vector::ZERO);
    let from_zero = [[0, count as u64]];
    let runs = if described.ids.is_empty() { &from_zero[..] } else { &described.ids };
    let ids: Vec<_> =
        runs.iter().flat_map(|&[first, length]| first..first.saturating_add(length)).take(count + 1).collect();
    saved.next_id = ParticleId::from_bits(described.next_id.or(ids.last().map(|last| last + 1)).unwrap_or(0));
    (saved.time, saved.steps) = time_and_steps(described.time, described.steps)?;
    saved.ids = ids.into_iter().map(ParticleId::from_bits).collect();
    (saved.positions, saved.velocities) = (positions, velocities);
    saved.materials = described.materials.iter().map(build_material).collect();
    saved.particle_materials = described.particle_materials.iter().copied().map(FluidMaterialId::from_bits).collect();
    saved.user_data = described.particle_user_data.iter().map(|bits| bits.0).collect();
    (saved.dyes, saved.plumbing) = (described.particle_colors.clone(), build_plumbing(described)?);
    let id = simulation.state.fluids.add(Fluid::from_save_state(saved)?);
    each("fill", &described.fill, |region| simulation.fill_fluid(id, build_bounds(region)?)).map(drop)
}
