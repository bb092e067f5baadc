//! Building the simulation that a description gives.

use tumult_core::{FixedClock, Result};
use tumult_dynamics::{SolverSettings, WorldDef};
use tumult_format::Description;
use tumult_math::check;

use super::bodies::{add_body, put_to_sleep, set_reported_pairs};
use super::common::{each, id_order, prefix_place, time_and_steps};
use super::defaults;
use super::fields::add_field;
#[cfg(feature = "fluid")]
use super::fluids::{add_fluid, fluid_particle_count};
use super::joints::add_joint;
use super::shapes::build_shape;
use super::values::NumbersExt;
#[cfg(feature = "softbody")]
use super::{soft_bodies::build_soft_body, soft_shapes::soft_particle_count};
#[cfg(any(feature = "softbody", feature = "fluid"))]
use crate::simulation::solver_arena::SolverArena;
use crate::{Dimension, Simulation};

/// The most particles of soft bodies in one file, and the most of fluids.
const MAX_PARTICLES: f64 = (1 << 22) as f64;

/// Builds everything except the GPU cloths, which need a device.
pub(super) fn build<S: Dimension>(file: &Description) -> Result<Simulation<S>> {
    file.check_header()?;
    check_supported::<S>(file)?;
    let mut simulation = empty(file).map_err(|error| prefix_place("the world's settings", ": ", error))?;
    let (world, next) = (&mut simulation.world, file.next_ids.clone().unwrap_or_default());
    let colliders = file.bodies.iter().flat_map(|body| &body.colliders);
    let ids = tumult_dynamics::NextIds {
        bodies: id_order("bodies", file.bodies.iter().map(|body| body.id), &next.bodies)?,
        colliders: id_order("colliders", colliders.map(|collider| collider.id), &next.colliders)?,
        joints: id_order("joints", file.joints.iter().map(|joint| joint.id), &next.joints)?,
    };
    let (time, steps) =
        time_and_steps(file.time, file.steps.or(file.ticks)).map_err(|error| prefix_place("the clock", ": ", error))?;
    world.resume(steps, time, &ids)?;

    let mut shared = Vec::new();
    each("shapes", &file.shapes, |shape| build_shape(shape, &shared).map(|shape| shared.push(shape)))?;
    let bodies = each("bodies", &file.bodies, |body| add_body(body, world, &shared))?;
    each("joints", &file.joints, |joint| add_joint(joint, world))?;
    put_to_sleep(&file.bodies, &bodies, world)?;
    set_reported_pairs(world, file)?;

    let state = &mut simulation.state;
    state.fields.set_next_ids(&id_order("fields", file.fields.iter().map(|field| field.id), &next.fields)?)?;
    each("fields", &file.fields, |field| add_field(field, &mut state.fields))?;
    #[cfg(feature = "softbody")]
    {
        state.soft_bodies = SolverArena::with_next_ids(&id_order(
            "soft_bodies",
            file.soft_bodies.iter().map(|body| body.id),
            &next.soft_bodies,
        )?);
        each("soft_bodies", &file.soft_bodies, |body| Ok(state.soft_bodies.add(build_soft_body(body, world, false)?)))?;
    }
    #[cfg(feature = "fluid")]
    {
        state.fluids =
            SolverArena::with_next_ids(&id_order("fluids", file.fluids.iter().map(|fluid| fluid.id), &next.fluids)?);
        each("fluids", &file.fluids, |fluid| add_fluid(fluid, &mut simulation))?;
    }
    Ok(simulation)
}

/// Adds the GPU cloths, on a device that is opened if there are any and none is given.
#[cfg(feature = "gpu")]
pub(super) fn add_gpu_cloths<S: Dimension>(
    simulation: &mut Simulation<S>,
    file: &Description,
    gpu: Option<&tumult_gpu_cloth::Gpu>,
) -> Result<()> {
    let (next, mut gpu) = (file.next_ids.as_ref().map_or(&[][..], |next| &next.gpu_cloths), gpu.cloned());
    simulation.gpu_cloths =
        SolverArena::with_next_ids(&id_order("gpu_cloths", file.gpu_cloths.iter().map(|cloth| cloth.id), next)?);
    each("gpu_cloths", &file.gpu_cloths, |cloth| {
        let saved = build_soft_body(cloth, &simulation.world, true)?.save_state();
        let device = gpu.take().map_or_else(tumult_gpu_cloth::Gpu::open, Ok)?;
        Ok(simulation.gpu_cloths.add(tumult_gpu_cloth::GpuCloth::from_save_state(gpu.insert(device), saved)?))
    })
    .map(drop)
}

fn empty<S: Dimension>(file: &Description) -> Result<Simulation<S>> {
    let metre = file.units_per_metre.unwrap_or(1.0);
    let mut entries = file.solver.iter().flatten();
    let solver =
        entries.try_fold(SolverSettings::default(), |solver, (name, &value)| solver.with_entry(name, value))?;
    let def = WorldDef::pixels(metre)
        .solver(solver)
        .gravity(file.gravity.map_or(Ok(defaults::gravity::<S>(metre)), |gravity| gravity.get("gravity"))?)
        .substeps(file.substeps.unwrap_or(defaults::SUBSTEPS))
        .substep_budget(file.substep_budget.unwrap_or(u32::MAX))
        .can_sleep(file.sleep.unwrap_or(true));
    let mut simulation = Simulation::new(def)?;
    let clock = FixedClock::new(file.tick.unwrap_or(defaults::TICK), file.max_ticks.unwrap_or(defaults::MAX_TICKS))?;
    simulation.set_clock(clock.resumed(file.tick_fraction.unwrap_or(0.0))?)?;
    simulation.state.ticks = time_and_steps(None, file.ticks)?.1;
    Ok(simulation)
}

/// Checks, before anything large is made, that this build can hold what the file has.
fn check_supported<S: Dimension>(file: &Description) -> Result<()> {
    if usize::from(file.dimensions) != S::DIMENSIONS {
        let reason = format_args!("the file is in {}D, and the simulation in {}D", file.dimensions, S::DIMENSIONS);
        return Err(check::save_file("dimensions", reason));
    }
    let needs = [
        ("soft_bodies", file.soft_bodies.len(), "softbody", cfg!(feature = "softbody")),
        ("gpu_cloths", file.gpu_cloths.len(), "gpu", cfg!(feature = "gpu")),
        ("fluids", file.fluids.len(), "fluid", cfg!(feature = "fluid")),
    ];
    if let Some((key, _, feature, _)) = needs.into_iter().find(|&(_, count, _, is_built)| count > 0 && !is_built) {
        return Err(check::save_file(key, format_args!("this program was built without Tumult's `{feature}` feature")));
    }
    let totals: [(&str, f64); _] = [
        #[cfg(feature = "softbody")]
        (
            "soft_bodies",
            file.soft_bodies.iter().chain(&file.gpu_cloths).map(|body| soft_particle_count::<S>(&body.shape)).sum(),
        ),
        #[cfg(feature = "fluid")]
        ("fluids", file.fluids.iter().map(fluid_particle_count).sum()),
    ];
    totals.into_iter().find(|&(_, total)| total > MAX_PARTICLES).map_or(Ok(()), |(key, total)| {
        Err(check::save_file(
            key,
            format_args!("a file may have {MAX_PARTICLES} of their particles, but this has {total}"),
        ))
    })
}
