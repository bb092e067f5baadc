//! The two models of fluid, and their settings.

use tumult_core::Result;
use tumult_math::check;

use crate::macros::settings;
use crate::material::FluidMaterial;
use crate::rest_lattice::relaxed_spacing;
use crate::sph_kernel::water_support_radius;

/// The smallest and largest size of particle, in metres.
const SIZES: [f32; 2] = [1e-4, 1e3];

/// A liquid that keeps its volume to within 1%, and has real viscosity and surface tension.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
#[doc(alias("WCSPH"))]
pub struct Water {
    spacing: f32,
    /// Its density and colour are the fluid's, and are not kept here.
    flow: FluidMaterial,
}

/// Gives each setting of the material a getter and a builder.
macro_rules! flow_settings {
    ($($(#[$doc:meta])* $name:ident / $with:ident;)+) => {$(
        $(#[$doc])*
        pub fn $name(self) -> f32 {
            self.flow.$name()
        }

        #[doc = concat!("The same with another [`", stringify!($name), "`](Self::", stringify!($name), ").")]
        pub fn $with(self, $name: f32) -> Self {
            Self { flow: self.flow.$with($name), ..self }
        }
    )+};
}

impl Water {
    /// Water whose particles lie `spacing` world units apart.
    pub fn new(spacing: f32) -> Self {
        Self { spacing, flow: FluidMaterial::water() }
    }

    settings! {
        /// The distance between particles at rest, in world units. It is also their diameter.
        spacing / with_spacing: f32;
    }

    flow_settings! {
        /// The kinematic viscosity, in m²/s whatever the world's units. Water has 10⁻⁶, the default; honey 0.007.
        viscosity / with_viscosity;
        /// See [`FluidMaterial::scaled_viscosity`]. The default is none, and setting the viscosity takes it away.
        scaled_viscosity / with_scaled_viscosity;
        /// The surface tension over the density, in m³/s² whatever the world's units. Real water has 7.3 × 10⁻⁵,
        /// which shows only in drops under a centimetre across, so the default is none.
        surface_tension / with_surface_tension;
        /// The steepest slope of a heap of it, in radians. The default of 0 is a liquid.
        friction_angle / with_friction_angle;
    }

    pub(crate) fn flow(self) -> FluidMaterial {
        self.flow
    }

    pub(crate) fn with_flow(self, material: FluidMaterial) -> Self {
        let water = FluidMaterial::water();
        Self { flow: material.with_density(water.density()).with_color(water.color()), ..self }
    }
}

/// Double density relaxation (Clavet, Beaudoin and Poulin, 2005): a soft, gooey fluid at one sub-step a frame.
///
/// With q = 1 − r/h, a particle's density ρ is Σq² over the others, and its near density Σq³. At 60 Hz each
/// iteration moves both sides of a pair ½·(k·(ρ − ρ₀)·q + k_near·ρ_near·q²) pixels apart, at 30 pixels a metre.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
#[doc(alias("Clavet", "DoubleDensity"))]
pub struct Relaxation {
    smoothing_radius: f32,
    rest_density: f32,
    stiffness: f32,
    near_stiffness: f32,
    viscosity: f32,
    iterations: u32,
    particle_diameter: f32,
}

impl Relaxation {
    /// A fluid whose particles feel each other within `smoothing_radius` world units. 18 pixels is usual.
    pub fn new(smoothing_radius: f32) -> Self {
        Self {
            smoothing_radius,
            rest_density: 4.0,
            stiffness: 0.5,
            near_stiffness: 0.5,
            viscosity: 0.12,
            iterations: 3,
            particle_diameter: smoothing_radius * 5.0 / 18.0,
        }
    }

    settings! {
        /// h, in world units.
        smoothing_radius / with_smoothing_radius: f32;
        /// ρ₀, from 0 to 30. The default is 4. More packs the particles closer.
        rest_density / with_rest_density: f32;
        /// k, from 0 to 100. The default is 0.5.
        stiffness / with_stiffness: f32;
        /// k_near, from 0 to 100. The default is 0.5.
        near_stiffness / with_near_stiffness: f32;
        /// The share of their difference in velocity, times q, that neighbours lose in 1/60 s. The default is 0.12.
        viscosity / with_viscosity: f32;
        /// The relaxations in each sub-step, from 1 to 16. The default is 3.
        iterations / with_iterations: u32;
        /// The diameter toward solids and in drawings, in world units. It is at most h, and by default 5/18 of it.
        particle_diameter / with_particle_diameter: f32;
    }
}

/// How a fluid's particles act on each other.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum FluidModel {
    /// See [`Water`].
    Water(Water),
    /// See [`Relaxation`].
    Relaxation(Relaxation),
}

impl From<Water> for FluidModel {
    fn from(water: Water) -> Self {
        Self::Water(water)
    }
}

impl From<Relaxation> for FluidModel {
    fn from(relaxation: Relaxation) -> Self {
        Self::Relaxation(relaxation)
    }
}

/// The lengths that follow from a model, in world units.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ModelSizes {
    /// How far a particle feels others.
    pub(crate) support_radius: f32,
    /// The side of the square or cube that one particle fills at rest.
    pub(crate) spacing: f32,
    pub(crate) diameter: f32,
}

impl FluidModel {
    pub(crate) fn checked_sizes(self, dimensions: usize, metre: f32) -> Result<ModelSizes> {
        let size = |name, size| check::within(name, check::positive(name, size)?, SIZES[0] * metre..=SIZES[1] * metre);
        match self {
            Self::Water(water) => {
                let spacing = size("spacing", water.spacing)?;
                water.flow.check_flow()?;
                Ok(ModelSizes {
                    support_radius: spacing * water_support_radius(dimensions),
                    spacing,
                    diameter: spacing,
                })
            }
            Self::Relaxation(relaxation) => {
                let support_radius = size("smoothing radius", relaxation.smoothing_radius)?;
                check::within("rest density", relaxation.rest_density, 0.0..=30.0)?;
                check::within("stiffness", relaxation.stiffness, 0.0..=100.0)?;
                check::within("near stiffness", relaxation.near_stiffness, 0.0..=100.0)?;
                check::within("viscosity", relaxation.viscosity, 0.0..=1.0)?;
                check::within("iterations", relaxation.iterations, 1..=16)?;
                let diameter = check::positive("particle diameter", relaxation.particle_diameter)?;
                check::within("particle diameter", diameter, 0.0..=support_radius)?;
                Ok(ModelSizes {
                    support_radius,
                    spacing: support_radius
                        * relaxed_spacing(
                            relaxation.rest_density,
                            [relaxation.stiffness, relaxation.near_stiffness],
                            dimensions,
                        ),
                    diameter,
                })
            }
        }
    }
}
