//! What a soft body is made of, and how it is stepped.

use std::f32::consts::PI;

use tumult_core::{Filter, Result};
use tumult_math::glam::Vec3;
use tumult_math::{Aabb, Aabb3, Color, STANDARD_GRAVITY, SimdLevel, Space, check};

/// In metres a second.
pub const MAX_SPEED: f32 = 500.0;
pub(crate) const MAX_ITERATIONS: u32 = 256;
/// A 2D solid is a slab this many metres thick, as water's 1 kg/m² implies.
const SLAB: f32 = 1e-3;
/// In kilograms a cubic metre.
pub const AIR_DENSITY: f32 = 1.2;
/// How fast a new fold limit closes in, in radians a second.
pub const FOLD_EASING: f32 = 6.0;
/// A diagonal that is this many times its length resists as a stretch link does. So a weave locks at a shear of 40°,
/// and its triangles never collapse.
const SHEAR_LOCK: f32 = 1.28;
/// The strain at which a metre of cloth of stiffness ½ hangs.
const HALF_STIFF_STRAIN: f32 = 0.02;
/// A compliance that does nothing, yet is safe to add to.
const MAX_COMPLIANCE: f32 = 1e25;

/// All the settings of a soft body as plain data, with the defaults filled in. 2D is lifted to Z = 0.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SoftBodySettings {
    /// Whether the body is in the plane.
    pub is_2d: bool,
    /// See [`SoftBody::units_per_metre`](crate::SoftBody::units_per_metre).
    pub units_per_metre: f32,
    /// See [`SoftBody::gravity`](crate::SoftBody::gravity).
    pub gravity: Vec3,
    /// Whether gravity was set. If not, it follows that of the world.
    pub own_gravity: bool,
    /// See [`SoftBody::stiffness`](crate::SoftBody::stiffness).
    pub stiffness: f32,
    /// See [`SoftBody::shear_stiffness`](crate::SoftBody::shear_stiffness).
    pub shear_stiffness: f32,
    /// See [`SoftBody::bend_stiffness`](crate::SoftBody::bend_stiffness).
    pub bend_stiffness: f32,
    /// See [`SoftBody::stretch_compliance`](crate::SoftBody::stretch_compliance).
    pub stretch_compliance: Option<f32>,
    /// See [`SoftBody::shear_compliance`](crate::SoftBody::shear_compliance).
    pub shear_compliance: Option<f32>,
    /// See [`SoftBody::bend_compliance`](crate::SoftBody::bend_compliance).
    pub bend_compliance: Option<f32>,
    /// See [`SoftBody::iterations`](crate::SoftBody::iterations).
    pub iterations: u32,
    /// See [`SoftBody::damping`](crate::SoftBody::damping).
    pub damping: f32,
    /// See [`SoftBody::internal_damping`](crate::SoftBody::internal_damping).
    pub internal_damping: f32,
    /// Whether its internal damping is still the default of cloth, which a damping that is set takes the place of.
    pub default_damping: bool,
    /// See [`SoftBody::particle_radius`](crate::SoftBody::particle_radius).
    pub particle_radius: f32,
    /// See [`SoftBody::particle_mass`](crate::SoftBody::particle_mass).
    pub particle_mass: f32,
    /// See [`SoftBody::self_collision`](crate::SoftBody::self_collision).
    pub self_collision: bool,
    /// See [`SoftBody::max_fold_angle`](crate::SoftBody::max_fold_angle).
    pub max_fold_angle: f32,
    /// See [`SoftBody::fold_stiffness`](crate::SoftBody::fold_stiffness).
    pub fold_stiffness: f32,
    /// See [`SoftBody::friction`](crate::SoftBody::friction).
    pub friction: f32,
    /// See [`SoftBody::filter`](crate::SoftBody::filter).
    pub filter: Filter,
    /// See [`SoftBody::bounds`](crate::SoftBody::bounds).
    pub bounds: Option<Aabb3>,
    /// See [`SoftBody::wind`](crate::SoftBody::wind).
    pub wind: Option<Vec3>,
    /// See [`SoftBody::drag`](crate::SoftBody::drag).
    pub drag: f32,
    /// See [`SoftBody::lift`](crate::SoftBody::lift).
    pub lift: f32,
    /// See [`SoftBody::tear_strain`](crate::SoftBody::tear_strain).
    pub tear_strain: Option<f32>,
    /// See [`SoftBody::yield_strain`](crate::SoftBody::yield_strain).
    pub yield_strain: Option<f32>,
    /// See [`SoftBody::young_modulus`](crate::SoftBody::young_modulus).
    pub young_modulus: Option<f32>,
    /// See [`SoftBody::poisson_ratio`](crate::SoftBody::poisson_ratio).
    pub poisson_ratio: f32,
    /// See [`SoftBody::can_sleep`](crate::SoftBody::can_sleep).
    pub can_sleep: bool,
    /// See [`SoftBody::user_data`](crate::SoftBody::user_data).
    pub user_data: u64,
    /// See [`SoftBody::gas`](crate::SoftBody::gas).
    pub gas: Option<f32>,
    /// See [`SoftBody::color`](crate::SoftBody::color).
    pub color: Color,
    /// See [`SoftBodyDef::threads`](crate::SoftBodyDef::threads).
    pub threads: usize,
    /// See [`SoftBodyDef::simd`](crate::SoftBodyDef::simd).
    pub simd: SimdLevel,
}

/// The XPBD compliance α of one kind of constraint: `scaled` × the constraint's own softness + `fixed`, in s²/kg.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Compliance {
    /// For each unit of softness, which holds the constraint's size and its share of the mass.
    pub scaled: f32,
    /// The same for all.
    pub fixed: f32,
}

impl Compliance {
    fn new(chosen: Option<f32>, rigidity: f32) -> Self {
        chosen.map_or(Self { scaled: rigidity.recip().min(MAX_COMPLIANCE), fixed: 0.0 }, |fixed| Self {
            scaled: 0.0,
            fixed,
        })
    }
}

fn odds(stiffness: f32) -> f32 {
    stiffness / (1.0 - stiffness)
}

impl SoftBodySettings {
    /// Those of cloth, in metres. The particles' size and the iterations are left for the shape to decide.
    pub(crate) fn new<S: Space>() -> Self {
        let is_2d = S::DIMENSIONS == 2;
        Self {
            is_2d,
            units_per_metre: 1.0,
            gravity: Vec3::ZERO,
            own_gravity: false,
            stiffness: 0.85,
            shear_stiffness: 0.02,
            bend_stiffness: 0.03,
            stretch_compliance: None,
            shear_compliance: None,
            bend_compliance: None,
            iterations: 1,
            damping: 0.0,
            internal_damping: 1.2,
            default_damping: true,
            particle_radius: 0.1,
            particle_mass: 0.1,
            self_collision: true,
            max_fold_angle: if is_2d { PI / 2.0 } else { 2.0 * PI / 3.0 },
            fold_stiffness: 1.0,
            friction: 0.5,
            filter: Filter::default(),
            bounds: None,
            wind: None,
            drag: 1.0,
            lift: 1.0,
            tear_strain: None,
            yield_strain: None,
            young_modulus: None,
            poisson_ratio: 0.4,
            can_sleep: true,
            user_data: 0,
            gas: None,
            color: Color::rgb(214, 84, 84),
            threads: usize::MAX,
            simd: SimdLevel::Best,
        }
    }

    /// Sets gravity for good.
    pub fn set_gravity<S: Space>(&mut self, gravity: S::Vector) {
        (self.gravity, self.own_gravity) = (S::lift(gravity), true);
    }

    /// Sets the damping, in place of any default internal damping.
    pub fn set_damping(&mut self, damping: f32) {
        self.set_internal_damping(if self.default_damping { 0.0 } else { self.internal_damping });
        self.damping = damping;
    }

    /// Sets the internal damping for good.
    pub fn set_internal_damping(&mut self, internal_damping: f32) {
        (self.internal_damping, self.default_damping) = (internal_damping, false);
    }

    /// Lamé's μ and λ, in world units. They are zero without a Young's modulus.
    pub(crate) fn lame_parameters(&self) -> [f32; 2] {
        let (young, poisson) = (self.young_modulus.unwrap_or(0.0), self.poisson_ratio);
        let (young, squeeze) =
            if self.is_2d { (young * SLAB, poisson) } else { (young / self.units_per_metre, 2.0 * poisson) };
        [young / (2.0 * (1.0 + poisson)), young * poisson / ((1.0 + poisson) * (1.0 - squeeze))]
    }

    /// Sets the bounds.
    pub fn set_bounds<S: Space>(&mut self, bounds: Aabb<S>) {
        self.bounds = Some(Aabb::new(S::lift(bounds.min()), S::lift(bounds.max())));
    }

    /// Where the bounds let the centres of particles be.
    pub fn inner_bounds(&self) -> Option<Aabb3> {
        self.bounds.map(|bounds| {
            let (center, inner) = (bounds.center(), bounds.grown(-self.particle_radius));
            Aabb3::new(inner.min().min(center), inner.max().max(center))
        })
    }

    /// Says what is wrong with them, if anything is.
    pub fn check(&self) -> Result<()> {
        check::within("units per metre", check::positive("units per metre", self.units_per_metre)?, 1e-3..=1e4)?;
        check::bounded("gravity", self.gravity)?;
        for (name, fraction) in [
            ("stiffness", self.stiffness),
            ("shear stiffness", self.shear_stiffness),
            ("bend stiffness", self.bend_stiffness),
            ("fold stiffness", self.fold_stiffness),
        ] {
            check::within(name, check::finite(name, fraction)?, 0.0..=1.0)?;
        }
        for (name, value) in [
            ("stretch compliance", self.stretch_compliance.unwrap_or_default()),
            ("shear compliance", self.shear_compliance.unwrap_or_default()),
            ("bend compliance", self.bend_compliance.unwrap_or_default()),
            ("damping", self.damping),
            ("internal damping", self.internal_damping),
            ("friction", self.friction),
            ("drag", self.drag),
            ("lift", self.lift),
        ] {
            check::not_negative(name, value)?;
        }
        check::within("iterations", self.iterations, 1..=MAX_ITERATIONS)?;
        check::within("particle radius", check::positive("particle radius", self.particle_radius)?, 1e-6..=1e6)?;
        check::within("particle mass", check::positive("particle mass", self.particle_mass)?, 1e-9..=1e9)?;
        check::within("max fold angle", check::finite("max fold angle", self.max_fold_angle)?, 0.0..=PI)?;
        check::bounded("wind", self.wind.unwrap_or_default())?;
        check::positive("tear strain", self.tear_strain.unwrap_or(1.0))?;
        check::positive("yield strain", self.yield_strain.unwrap_or(1.0))?;
        check::within("Young's modulus", self.young_modulus.unwrap_or(1.0), 1e-3..=1e13)?;
        check::within("Poisson's ratio", self.poisson_ratio, 0.0..=0.499)?;
        check::within("gas", check::finite("gas", self.gas.unwrap_or(1.0))?, 0.0..=1000.0)?;
        if let Some(bounds) = self.bounds
            && !check::bounded("bounds", bounds.min())?.cmple(check::bounded("bounds", bounds.max())?).all()
        {
            return Err(check::invalid("bounds", format_args!("{} is not below {}", bounds.min(), bounds.max())));
        }
        if self.threads == 0 {
            return Err(check::out_of_range("threads", 0, "at least 1"));
        }
        Ok(())
    }

    /// The sub-step, in seconds, that the iterations stand for. A shorter one is made to give the same material.
    pub fn nominal_substep(&self) -> f32 {
        (60.0 * self.iterations as f32).recip()
    }

    /// The sub-steps in a step of `dt`.
    pub fn substeps(&self, dt: f32) -> u32 {
        ((dt / self.nominal_substep() - 0.01).ceil() as u32).max(1)
    }

    /// The squared speed of sound c² in a material of this stiffness s.
    ///
    /// Particles of mass m on links of length ℓ carry sound at c if each link has a spring constant of m·c²/ℓ². A strip
    /// L long then hangs with a mean strain of g·L/(2c²). Setting that to 2% × L × (1 − s)/s, with L in metres, gives
    /// c².
    fn wave_speed_squared(&self, stiffness: f32) -> f32 {
        STANDARD_GRAVITY / (2.0 * HALF_STIFF_STRAIN) * self.units_per_metre * self.units_per_metre * odds(stiffness)
    }

    /// The compliance of a stretch link, whose softness is its length squared over its ends' mean share of the mass.
    pub fn stretch(&self) -> Compliance {
        Compliance::new(self.stretch_compliance, self.particle_mass * self.wave_speed_squared(self.stiffness))
    }

    /// The compliance of a shear link, whose softness is as that of a stretch link.
    pub fn shear(&self) -> Compliance {
        Compliance::new(self.shear_compliance, self.particle_mass * self.wave_speed_squared(self.shear_stiffness))
    }

    /// The multiple of its length at which a diagonal locks. One that has no stiffness, as in a net, never does.
    pub fn shear_lock(&self) -> f32 {
        if self.shear_stiffness > 0.0 || self.shear_compliance.is_some() { SHEAR_LOCK } else { 1e6 }
    }

    /// The compliance of the second difference of three particles, whose softness is their spacing to the fourth over
    /// their share.
    pub fn bend(&self) -> Compliance {
        let (metre, length) = (self.units_per_metre, odds(self.bend_stiffness) * self.units_per_metre);
        Compliance::new(self.bend_compliance, self.particle_mass * STANDARD_GRAVITY * metre * length * length * length)
    }

    /// The compliance of a solid's cell, whose softness is its size squared over its share. It is far firmer than the
    /// links.
    pub fn bulk(&self) -> Compliance {
        Compliance::new(
            None,
            self.particle_mass * (self.wave_speed_squared(0.9) + 40.0 * self.wave_speed_squared(self.stiffness)),
        )
    }

    /// How much of a fold past the limit a nominal sub-step takes out.
    pub fn fold_fraction(&self) -> f32 {
        let (stiff, h) = (self.fold_stiffness, 240.0 * self.nominal_substep());
        if self.max_fold_angle < PI { stiff * h * h / (stiff * h * h + (1.0 - stiff)) } else { 0.0 }
    }
}

/// Settings that would throw particles about if they changed at once, on their way to what was set.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct EasedSettings {
    pub(crate) gas: f32,
    pub(crate) fold_angle: f32,
}

tumult_core::archivable!([] EasedSettings { gas, fold_angle });
