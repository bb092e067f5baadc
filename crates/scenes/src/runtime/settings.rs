//! The settings that can be changed while a simulation runs.

use std::f32::consts::PI;
use std::ops::RangeInclusive;

use glam::Vec3;
use tumult::dynamics::World;
use tumult::fields::FieldKind;
use tumult::fluid::{Fluid, FluidModel, Shading};
use tumult::{Result, Simulation};

use crate::dimension::Dimension;
use crate::draw::{FluidStyle, Styles};

/// A scene of many soft bodies lists only the first of them.
const MOST_LISTED: usize = 12;

/// Shows settings, and returns those that the user has just changed.
pub trait SettingsUi {
    /// Starts a group, and says whether its settings are wanted.
    fn group(&mut self, name: &str) -> bool;
    /// A number.
    fn number(&mut self, name: &str, value: f32, range: RangeInclusive<f32>, scale: Scale) -> Option<f32>;
    /// Something that is on or off.
    fn switch(&mut self, name: &str, is_on: bool) -> Option<bool>;
}

/// How a number's slider is divided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// Evenly.
    Linear,
    /// By ratios.
    Logarithmic,
    /// Into whole numbers.
    Whole,
}

use Scale::{Linear, Logarithmic, Whole};

/// Soft bodies and GPU cloths have these settings under the same names, but no trait in common.
macro_rules! edit_cloth {
    ($cloth:ident, $ui:ident) => {
        edit_cloth! { $cloth, $ui,
            "stiffness" stiffness set_stiffness 0.0..=1.0, Linear;
            "shear" shear_stiffness set_shear_stiffness 0.0..=1.0, Linear;
            "bend" bend_stiffness set_bend_stiffness 0.0..=1.0, Linear;
            "damping" damping set_damping 0.0..=10.0, Linear;
            "friction" friction set_friction 0.0..=2.0, Linear;
            "fold, rad" max_fold_angle set_max_fold_angle 0.0..=PI, Linear;
        }
        if let Some(count) = $ui.number("iterations", $cloth.iterations() as f32, 1.0..=64.0, Whole) {
            $cloth.set_iterations(count as u32)?;
        }
        if let Some(collides) = $ui.switch("self-collision", $cloth.self_collision()) {
            $cloth.set_self_collision(collides)?;
        }
    };
    ($cloth:ident, $ui:ident, $($name:literal $get:ident $set:ident $range:expr, $scale:expr;)+) => {$(
        if let Some(value) = $ui.number($name, $cloth.$get(), $range, $scale) {
            $cloth.$set(value)?;
        }
    )+};
}

pub(super) fn edit_settings<S: Dimension>(
    simulation: &mut Simulation<S>,
    styles: &mut Styles,
    ui: &mut dyn SettingsUi,
) -> Result<()> {
    if ui.group("Solver") {
        edit_solver(simulation.world_mut(), ui)?;
    }
    for (number, (_, body)) in (1..=MOST_LISTED).zip(simulation.soft_bodies_mut()) {
        let kind = if body.grid().is_some() { "Cloth" } else { "Soft body" };
        if !ui.group(&format!("{kind} {number}")) {
            continue;
        }
        edit_cloth!(body, ui);
        if let Some(gas) = body.gas().and_then(|gas| ui.number("gas", gas, 0.0..=5.0, Linear)) {
            body.set_gas(Some(gas))?;
        }
        // What is closed and holds no gas is a solid, which cannot tear.
        if body.gas().is_none() && body.volume().is_some() {
            continue;
        }
        if let Some(tears) = ui.switch("tears", body.tear_strain().is_some()) {
            body.set_tear_strain(tears.then_some(0.4))?;
        }
        if let Some(strain) = body.tear_strain().and_then(|strain| ui.number("at strain", strain, 0.05..=2.0, Linear)) {
            body.set_tear_strain(Some(strain))?;
        }
    }
    #[cfg(feature = "gpu")]
    for (number, (_, cloth)) in (1..=MOST_LISTED).zip(simulation.gpu_cloths_mut()) {
        if ui.group(&format!("GPU cloth {number}")) {
            edit_cloth!(cloth, ui);
        }
    }
    for (number, (id, fluid)) in (1..=MOST_LISTED).zip(simulation.fluids_mut()) {
        if ui.group(&format!("Fluid {number}")) {
            edit_fluid_model(fluid, ui)?;
            edit_fluid_style(styles.fluids.entry(id).or_default(), ui);
        }
    }
    let fields = simulation.fields_mut();
    let ids: Vec<_> = fields.ids().collect();
    if !ids.is_empty() && ui.group("Fields") {
        for id in ids {
            let name = styles.field_names.get(&id).copied().unwrap_or(kind_name(&fields.kind(id)?));
            if let Some(is_on) = ui.switch(name, fields.is_active(id)?) {
                fields.set_active(id, is_on)?;
            }
        }
    }
    Ok(())
}

fn edit_solver<S: Dimension>(world: &mut World<S, S::Solver>, ui: &mut dyn SettingsUi) -> Result<()> {
    let (gravity, metre) = (S::lift(world.gravity()), world.units_per_metre());
    // It stops short of zero, which would forget which way is down.
    if let Some(strength) = ui.number("gravity", gravity.length() / metre, 0.01..=40.0, Linear) {
        world.set_gravity(S::flatten(gravity.normalize_or(Vec3::NEG_Y) * strength * metre))?;
    }
    if let Some(count) = ui.number("sub-steps", world.substeps() as f32, 1.0..=32.0, Whole) {
        world.set_substeps(count as u32)?;
    }
    if let Some(sleeps) = ui.switch("bodies may sleep", world.can_sleep()) {
        world.set_can_sleep(sleeps);
    }
    Ok(())
}

fn edit_fluid_model<S: Dimension>(fluid: &mut Fluid<S>, ui: &mut dyn SettingsUi) -> Result<()> {
    let mut number = |name, value, range, scale| ui.number(name, value, range, scale).unwrap_or(value);
    let model = match fluid.model() {
        FluidModel::Water(water) => water
            .with_viscosity(number("viscosity", water.viscosity(), 1e-6..=0.2, Logarithmic))
            .with_surface_tension(number("tension", water.surface_tension(), 0.0..=0.01, Linear))
            .into(),
        FluidModel::Relaxation(relaxation) => relaxation
            .with_rest_density(number("density", relaxation.rest_density(), 0.5..=12.0, Linear))
            .with_stiffness(number("stiffness", relaxation.stiffness(), 0.0..=2.0, Linear))
            .with_near_stiffness(number("near stiffness", relaxation.near_stiffness(), 0.0..=2.0, Linear))
            .with_viscosity(number("viscosity", relaxation.viscosity(), 0.0..=1.0, Linear))
            .with_iterations(number("iterations", relaxation.iterations() as f32, 1.0..=16.0, Whole) as u32)
            .into(),
        other => other,
    };
    if model == fluid.model() { Ok(()) } else { fluid.set_model(model) }
}

fn edit_fluid_style(style: &mut FluidStyle, ui: &mut dyn SettingsUi) {
    let plain = FluidStyle::Particles(Shading::Density);
    for (name, choice) in
        [("draw the surface", FluidStyle::Surface), ("shade by speed", FluidStyle::Particles(Shading::Speed))]
    {
        if let Some(is_chosen) = ui.switch(name, *style == choice) {
            *style = if is_chosen { choice } else { plain };
        }
    }
}

fn kind_name<S: Dimension>(kind: &FieldKind<S>) -> &'static str {
    match kind {
        FieldKind::Constant { .. } => "constant",
        FieldKind::Wind { .. } => "wind",
        FieldKind::Point { .. } => "point",
        FieldKind::Drag { .. } => "drag",
        FieldKind::Noise { .. } => "noise",
        FieldKind::Vortex { .. } => "vortex",
        FieldKind::Turbulence { .. } => "turbulence",
        _ => "custom",
    }
}
