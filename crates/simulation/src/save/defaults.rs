//! What an absent key means in version 1.
//!
//! Never change these, even when the engine's defaults change: files that leave a key out would change with them. Keys
//! that are not here default to a literal where they are read, which is as frozen.

// Some are only for particles.
#![cfg_attr(not(all(feature = "softbody", feature = "fluid")), allow(dead_code))]

use std::f32::consts::PI;

use tumult_fields::{Field, FieldSettings};
use tumult_format::{FieldKind, SoftShape};
use tumult_math::glam::Vec3;
use tumult_math::{Color, Space, Vector};

pub(super) const SUBSTEPS: u32 = 4;
pub(super) const TICK: f32 = 1.0 / 60.0;
pub(super) const MAX_TICKS: u32 = 10;

pub(super) fn gravity<S: Space>(metre: f32) -> S::Vector {
    S::Vector::axis(1) * (-9.81 * metre)
}

/// In kg/m² or kg/m³, of a collider or a fluid.
pub(super) fn density<S: Space>() -> f32 {
    if S::DIMENSIONS == 2 { 1.0 } else { 1000.0 }
}

/// Every setting that a field of this kind has.
pub(super) fn field<S: Space>(kind: &FieldKind, metre: f32) -> FieldSettings<S> {
    let (x, zero) = (S::Vector::axis(0), S::Vector::ZERO);
    let field = match kind {
        FieldKind::Constant => Field::constant().direction(x).strength(metre),
        FieldKind::Wind => Field::wind().direction(x).strength(metre).at(zero).radius(metre),
        FieldKind::Point => Field::point().at(zero).strength(metre).falloff_pow(0.0).flow(0.0),
        FieldKind::Drag => Field::drag().linear(0.0).quadratic(0.0),
        FieldKind::Noise => Field::noise().strength(metre).seed(0),
        FieldKind::Vortex => Field::vortex()
            .at(zero)
            .axis(S::flatten_angular(Vec3::Z))
            .perpendicular(20.0)
            .radial(0.0)
            .falloff_pow(2.0)
            .falloff_min(0.01 * metre)
            .falloff_max(f32::INFINITY)
            .damping(0.0),
        FieldKind::Turbulence => Field::turbulence().strength(metre).seed(0).frequency(3.0 / metre).flow(0.0),
        _ => return FieldSettings::default(),
    };
    field.settings()
}

pub(super) const SOFT_COLOR: Color = Color::rgb(214, 84, 84);
/// In kg. A solid weighs as much as water instead.
pub(super) const PARTICLE_MASS: f32 = 0.1;

/// `spacing` is the median length of a link.
pub(super) fn particle_radius(spacing: f32, metre: f32) -> f32 {
    (0.1 * metre).min(0.3 * spacing)
}

pub(super) struct SoftBody {
    pub(super) stiffness: f32,
    pub(super) shear_stiffness: f32,
    pub(super) bend_stiffness: f32,
    pub(super) damping: f32,
    pub(super) internal_damping: f32,
    pub(super) max_fold_angle: f32,
    pub(super) fold_stiffness: f32,
    pub(super) friction: f32,
    pub(super) drag: f32,
    pub(super) lift: f32,
    pub(super) poisson_ratio: f32,
    pub(super) default_damping: bool,
    pub(super) can_sleep: bool,
    pub(super) gas: Option<f32>,
    pub(super) self_collision: bool,
    /// How many particles are pinned, from the first.
    pub(super) pins: usize,
}

pub(super) fn soft_body<S: Space>(shape: &SoftShape, is_on_gpu: bool) -> SoftBody {
    let cloth = SoftBody {
        stiffness: 0.85,
        shear_stiffness: 0.02,
        bend_stiffness: 0.03,
        damping: 1.2,
        internal_damping: 0.0,
        max_fold_angle: if S::DIMENSIONS == 2 { PI / 2.0 } else { 2.0 * PI / 3.0 },
        fold_stiffness: 1.0,
        friction: 0.5,
        drag: 1.0,
        lift: 1.0,
        poisson_ratio: 0.4,
        default_damping: false,
        can_sleep: true,
        gas: None,
        self_collision: !is_on_gpu,
        pins: 0,
    };
    let rubber = SoftBody { damping: 0.0, internal_damping: 8.0, ..cloth };
    match shape {
        SoftShape::Grid(grid) => SoftBody { pins: grid.cols, ..cloth },
        SoftShape::Rope { .. } => SoftBody { stiffness: 1.0, max_fold_angle: PI, ..cloth },
        SoftShape::Block { .. } | SoftShape::Solid { .. } => {
            SoftBody { stiffness: 0.15, self_collision: false, ..rubber }
        }
        SoftShape::Balloon { .. } => SoftBody { stiffness: 0.3, gas: Some(1.0), ..rubber },
        _ => cloth,
    }
}

pub(super) const FLUID_CAPACITY: usize = 100_000;
pub(super) const FLUID_MAX_SUBSTEPS: u32 = 128;
pub(super) const FLUID_COLOR: Color = Color::rgb(40, 120, 220);

#[cfg(feature = "fluid")]
pub(super) fn water(spacing: f32) -> tumult_fluid::Water {
    tumult_fluid::Water::new(spacing).with_viscosity(1e-6).with_surface_tension(0.0)
}

#[cfg(feature = "fluid")]
pub(super) fn relaxation(smoothing_radius: f32) -> tumult_fluid::Relaxation {
    tumult_fluid::Relaxation::new(smoothing_radius)
        .with_rest_density(4.0)
        .with_stiffness(0.5)
        .with_near_stiffness(0.5)
        .with_viscosity(0.12)
        .with_iterations(3)
        .with_particle_diameter(smoothing_radius * 5.0 / 18.0)
}

#[cfg(feature = "fluid")]
pub(super) fn fluid_material() -> tumult_fluid::FluidMaterial {
    tumult_fluid::FluidMaterial::water().with_density(1.0).with_viscosity(1e-6).with_color(FLUID_COLOR)
}
