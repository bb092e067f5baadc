//! What particles are made of.

use tumult_core::Result;
use tumult_math::{Color, STANDARD_GRAVITY, check};

use crate::macros::settings;

/// A fluid may have this many materials, its own among them.
pub const MAX_MATERIALS: usize = 256;

/// The least scaled viscosity of a powder, for the collisions of its grains. Without it avalanches overshoot.
const GRAIN_VISCOSITY: f32 = 0.2;

/// A liquid or a powder. Unlike ones do not mix: the denser sinks.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
#[doc(alias("phase", "multiphase", "granular"))]
pub struct FluidMaterial {
    density: f32,
    viscosity: f32,
    scaled_viscosity: f32,
    surface_tension: f32,
    friction_angle: f32,
    color: Color,
}

impl FluidMaterial {
    /// Water.
    pub const fn water() -> Self {
        let color = Color::rgb(40, 120, 220);
        Self { density: 1.0, viscosity: 1e-6, scaled_viscosity: 0.0, surface_tension: 0.0, friction_angle: 0.0, color }
    }

    /// Oil, which floats on water and is a little thicker.
    pub const fn oil() -> Self {
        Self { density: 0.8, viscosity: 8e-5, scaled_viscosity: 0.1, color: Color::rgb(226, 200, 72), ..Self::water() }
    }

    /// Honey, which sinks in water and oozes at any spacing.
    pub const fn honey() -> Self {
        Self { density: 1.4, viscosity: 7e-3, scaled_viscosity: 4.0, color: Color::rgb(214, 130, 24), ..Self::water() }
    }

    /// Dry sand, which stands in heaps of 33°.
    pub const fn sand() -> Self {
        Self { density: 1.6, friction_angle: 33.0_f32.to_radians(), color: Color::rgb(214, 184, 130), ..Self::water() }
    }

    settings! {
        /// Its density over water's, from 0.01 to 100.
        density / with_density: f32;
        /// A viscosity that grows with the particles, so that it looks as thick at any spacing s. It is in units of s·√(9.81·s), with s in
        /// metres. The greater of the two viscosities counts.
        scaled_viscosity / with_scaled_viscosity: f32;
        /// The surface tension over the density, in m³/s² whatever the world's units.
        surface_tension / with_surface_tension: f32;
        /// The steepest slope of a heap, in radians, up to 1.2. A liquid has 0.
        friction_angle / with_friction_angle: f32;
        /// The colour that it is drawn in.
        color / with_color: Color;
    }

    /// The kinematic viscosity, in m²/s whatever the world's units.
    pub fn viscosity(self) -> f32 {
        self.viscosity
    }

    /// The same with just this [`viscosity`](Self::viscosity), and no scaled one.
    pub fn with_viscosity(self, viscosity: f32) -> Self {
        Self { viscosity, scaled_viscosity: 0.0, ..self }
    }

    /// The viscosity that counts, for particles this many metres apart.
    pub(crate) fn viscosity_at(self, spacing: f32) -> f32 {
        let scaled = self.scaled_viscosity.max(if self.friction_angle > 0.0 { GRAIN_VISCOSITY } else { 0.0 });
        self.viscosity.max(scaled * spacing * (STANDARD_GRAVITY * spacing).sqrt())
    }

    pub(crate) fn checked(self) -> Result<Self> {
        check::within("density of a material", self.density, 0.01..=100.0)?;
        self.check_flow().map(|()| self)
    }

    pub(crate) fn check_flow(self) -> Result<()> {
        check::not_negative("viscosity", self.viscosity)?;
        check::not_negative("scaled viscosity", self.scaled_viscosity)?;
        check::not_negative("surface tension", self.surface_tension)?;
        check::within("friction angle", self.friction_angle, 0.0..=1.2).map(drop)
    }
}

/// Names a material of one fluid. The default is the fluid's own, which its definition gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FluidMaterialId(u8);

impl FluidMaterialId {
    /// The id as a number. They count from 0, in the order of adding.
    pub const fn to_bits(self) -> u8 {
        self.0
    }

    /// The id that [`to_bits`](Self::to_bits) turned into `bits`.
    pub const fn from_bits(bits: u8) -> Self {
        Self(bits)
    }
}

/// What new particles are. By default they are of the fluid's own material, in that one's colour, with a user data of 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct ParticleDef {
    material: FluidMaterialId,
    color: Option<Color>,
    user_data: u64,
}

impl ParticleDef {
    settings! {
        /// Their material.
        material / with_material: FluidMaterialId;
        /// A number of the game's own.
        user_data / with_user_data: u64;
    }

    /// Their colour, unless it is their material's.
    pub fn color(self) -> Option<Color> {
        self.color
    }

    /// The same with a colour of their own.
    pub fn with_color(self, color: Color) -> Self {
        Self { color: Some(color), ..self }
    }
}

impl From<FluidMaterialId> for ParticleDef {
    fn from(material: FluidMaterialId) -> Self {
        Self { material, ..Self::default() }
    }
}
