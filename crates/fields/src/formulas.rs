//! The formula of each field, for eight particles at once.
//!
//! Each is split into `explicit − damping·v`, with v the velocity, for the implicit integration in `integrate.rs`.

use glam::Vec3;

use crate::hash::{SPREAD, noise_gain, scramble_wide, step_key};
use crate::kind::FieldKind;
use crate::perlin::{Cell, DEFAULT_WRAP};
use tumult_math::D3;
use tumult_math::simd::{LANES, Simd, Wide, Wide3, Words};

/// Eight particles in SIMD registers. Positions are relative to `origin`.
pub(crate) struct WideParticles<'a, L: Simd> {
    pub(crate) origin: Vec3,
    pub(crate) position: Wide3<L>,
    pub(crate) velocity: Wide3<L>,
    pub(crate) ids: &'a [u32; LANES],
    pub(crate) step: u64,
    pub(crate) dt: f32,
    pub(crate) metre: f32,
    pub(crate) is_2d: bool,
}

impl<L: Simd> WideParticles<'_, L> {
    #[inline(always)]
    fn splat(&self, vector: Vec3) -> Wide3<L> {
        Wide3::splat(self.position.x.simd(), vector)
    }

    #[inline(always)]
    fn offset_from(&self, point: Vec3) -> Wide3<L> {
        self.position + self.splat(self.origin - point)
    }

    /// The offset from `point`, less its component along the unit vector `direction`.
    #[inline(always)]
    fn offset_from_line(&self, point: Vec3, direction: Vec3) -> Wide3<L> {
        let (offset, direction) = (self.offset_from(point), self.splat(direction));
        offset - direction * offset.dot(direction)
    }

    /// `1 / (1 + r)^power`, where r is `distance` in metres.
    #[inline(always)]
    fn falloff(&self, distance: Wide<L>, power: f32) -> Wide<L> {
        (distance * self.metre.recip() + 1.0).inverse_power(power)
    }

    /// Uniform from −1 to 1 on each axis.
    #[inline(always)]
    fn noise(&self, seed: u32) -> Wide3<L> {
        // The index is scrambled first, or each step would only deal the same values to other particles.
        let particle = scramble_wide(Words::load(self.position.x.simd(), self.ids)) ^ step_key(seed, self.step);
        let words = Wide3 {
            x: scramble_wide(particle + SPREAD[0]).signed(),
            y: scramble_wide(particle + SPREAD[1]).signed(),
            z: scramble_wide(particle + SPREAD[2]).signed(),
        };
        words * (1.0 / 2_147_483_648.0)
    }

    #[inline(always)]
    fn turbulence(&self, frequency: f32, seed: u32) -> Wide3<L> {
        let cell = Cell::around(self.offset_from(Vec3::ZERO) * frequency, DEFAULT_WRAP, seed, self.is_2d);
        let z = if self.is_2d { self.splat(Vec3::ZERO).z } else { cell.noise(2) };
        Wide3 { x: cell.noise(0), y: cell.noise(1), z }
    }
}

/// The acceleration `explicit − damping·v`. The parts are kept apart so that damping can be integrated implicitly.
pub(crate) struct AccelerationTerms<L: Simd> {
    pub(crate) explicit: Wide3<L>,
    pub(crate) damping: Wide<L>,
}

impl<L: Simd> AccelerationTerms<L> {
    #[inline(always)]
    pub(crate) fn zero(simd: L) -> Self {
        Self { explicit: Wide3::splat(simd, Vec3::ZERO), damping: Wide::splat(simd, 0.0) }
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, kind: &FieldKind<D3>, particles: &WideParticles<'_, L>) {
        match *kind {
            FieldKind::Constant { direction, strength } => self.explicit += particles.splat(direction * strength),
            FieldKind::Wind { direction, strength, radius, center } => {
                let offset = particles.offset_from_line(center, direction);
                self.explicit +=
                    particles.splat(direction) * offset.dot(offset).gt(radius * radius).select(0.0, strength);
            }
            FieldKind::Point { center, strength, falloff_pow, flow } => {
                // With A = −strength·offset/r and f the falloff, f·(A + flow·(A − v)) = f·(1 + flow)·A − f·flow·v.
                let offset = particles.offset_from(center);
                let distance = offset.length();
                let falloff = particles.falloff(distance, falloff_pow);
                self.explicit -= offset * distance.recip_or_zero() * (falloff * (strength * (1.0 + flow)));
                self.damping += falloff * flow;
            }
            // The speed is that at the start of the sub-step, which makes quadratic drag linear in the new velocity.
            FieldKind::Drag { linear, quadratic } => self.damping += particles.velocity.length() * quadratic + linear,
            FieldKind::Noise { strength, seed } => {
                self.explicit += particles.noise(seed) * (strength * noise_gain(particles.dt))
            }
            FieldKind::Vortex {
                axis,
                center,
                perpendicular,
                radial,
                falloff_pow,
                falloff_min,
                falloff_max,
                damping,
            } => {
                let offset = particles.offset_from_line(center, axis);
                let distance = offset.length();
                let falloff = particles.falloff((distance - falloff_min).max(0.0), falloff_pow);
                let outside = distance.gt(falloff_max);
                let acceleration = particles.splat(axis).cross(offset) * perpendicular - offset * radial;
                self.explicit += acceleration * outside.select(0.0, falloff);
                self.damping += outside.select(0.0, damping);
            }
            FieldKind::Turbulence { strength, frequency, flow, seed } => {
                // A + flow·(A − v) = (1 + flow)·A − flow·v.
                self.explicit += particles.turbulence(frequency, seed) * (strength * (1.0 + flow));
                self.damping = self.damping + flow;
            }
            FieldKind::Custom => {}
        }
    }
}
