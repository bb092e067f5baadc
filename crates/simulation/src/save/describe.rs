//! Describing a simulation.

use std::collections::BTreeMap;

use tumult_core::Result;
use tumult_dynamics::SolverSettings;
use tumult_format::{self as format, Description, NextIds, Numbers};
use tumult_math::check;

use super::bodies::{describe_body, reported_pairs};
use super::common::describe_ids;
use super::defaults;
use super::fields::describe_field;
#[cfg(feature = "fluid")]
use super::fluids::describe_fluid;
use super::joints::describe_joint;
use super::shapes::SharedShapes;
#[cfg(feature = "softbody")]
use super::soft_bodies::describe_soft_body;
use super::values::{NumbersExt, unless};
use crate::{Dimension, Simulation};

pub(super) fn describe<S: Dimension>(simulation: &Simulation<S>) -> Result<Description> {
    let (world, fields, clock) = (simulation.world(), simulation.fields(), simulation.clock());
    let metre = world.units_per_metre();
    let closures = [
        ("pair filter", world.has_pair_filter()),
        ("contact hook", world.has_contact_hook()),
        ("wave function", world.has_waves()),
    ];
    if let Some((name, _)) = closures.into_iter().find(|closure| closure.1) {
        return Err(check::invalid(
            name,
            "it is a closure, which cannot be saved; clear it, and set it again after loading",
        ));
    }
    let mut shared = SharedShapes::default();
    world.colliders().for_each(|collider| shared.count(&collider.shape()));
    let bodies = world.bodies().map(|body| describe_body(world, body, &mut shared)).collect::<Result<_>>()?;
    let (touching, parted) = reported_pairs(world);
    let mut description = Description {
        format: format::FORMAT.into(),
        version: format::VERSION,
        dimensions: S::DIMENSIONS as u8,
        units_per_metre: unless(metre, 1.0),
        gravity: unless(world.gravity(), defaults::gravity::<S>(metre)).map(Numbers::of),
        substeps: unless(world.substeps(), defaults::SUBSTEPS),
        substep_budget: unless(world.substep_budget(), u32::MAX),
        solver: unless(changed_settings(world.solver_settings()), BTreeMap::new()),
        sleep: unless(world.can_sleep(), true),
        tick: unless(clock.tick_length(), defaults::TICK),
        max_ticks: unless(clock.max_ticks(), defaults::MAX_TICKS),
        tick_fraction: unless(clock.pending(), 0.0),
        ticks: unless(simulation.ticks(), 0),
        time: unless(world.time(), 0.0),
        steps: unless(world.steps(), simulation.ticks()),
        next_ids: None,
        shapes: shared.shapes,
        bodies,
        joints: world.joints().map(|joint| describe_joint(world, joint.id())).collect::<Result<_>>()?,
        fields: fields.ids().map(|id| describe_field(fields, id)).collect::<Result<_>>()?,
        soft_bodies: Vec::new(),
        gpu_cloths: Vec::new(),
        fluids: Vec::new(),
        touching,
        parted,
        caches: None,
    };
    #[cfg(feature = "softbody")]
    for (id, body) in simulation.soft_bodies() {
        description.soft_bodies.push(describe_soft_body(world, id.into(), body.save_state(), false)?);
    }
    #[cfg(feature = "gpu")]
    for (id, cloth) in simulation.gpu_cloths() {
        description.gpu_cloths.push(describe_soft_body(world, id.into(), cloth.save_state()?, true)?);
    }
    #[cfg(feature = "fluid")]
    for (id, fluid) in simulation.fluids() {
        description.fluids.push(describe_fluid(id.into(), fluid)?);
    }
    description.next_ids = unless(next_ids(simulation), NextIds::default());
    Ok(description)
}

#[allow(clippy::needless_update, reason = "only with every feature")]
fn next_ids<S: Dimension>(simulation: &Simulation<S>) -> NextIds {
    let tumult_dynamics::NextIds { bodies, colliders, joints } = simulation.world().next_ids();
    NextIds {
        bodies: describe_ids(bodies),
        colliders: describe_ids(colliders),
        joints: describe_ids(joints),
        fields: describe_ids(simulation.fields().next_ids()),
        #[cfg(feature = "softbody")]
        soft_bodies: describe_ids(simulation.state.soft_bodies.next_ids()),
        #[cfg(feature = "gpu")]
        gpu_cloths: describe_ids(simulation.gpu_cloths.next_ids()),
        #[cfg(feature = "fluid")]
        fluids: describe_ids(simulation.state.fluids.next_ids()),
        ..NextIds::default()
    }
}

fn changed_settings(solver: SolverSettings) -> BTreeMap<String, f32> {
    let changed = solver.entries().zip(SolverSettings::default().entries()).filter(|(own, default)| own != default);
    changed.map(|((name, value), _)| (name.into(), value)).collect()
}
