//! The forces of finite elements, integrated explicitly.
//!
//! One XPBD pass would add a compliance of its own, and the material would then not be the one asked for. So the sub-steps are made short
//! enough for the speed of sound instead. The energy is the stable neo-Hookean one of Smith, de Goes and Kim (2018), which needs no polar
//! decomposition and recovers from inversion:
//!
//! ```text
//! Ψ = μ/2·(|F|² − 3) − μ·(J − 1) + (μ + λ)/2·(J − 1)²,   P = μ·F + ((μ + λ)·(J − 1) − μ)·cof F,   fᵢ = −V·P·gᵢ
//! ```
//!
//! In the plane the third column of F is Z, and λ is that of plane stress.

use tumult_math::glam::{Vec3, Vec4};
use tumult_math::simd::{Kernel, LANES, Simd, Wide3};

use crate::layout::elements::{ElementBatch, Elements};
use crate::settings::SoftBodySettings;
use crate::solver::particles::SolverParticles;
use crate::solver::points::{PackedPoint, WidePoints};
use crate::solver::soft_body::SolverSoftBody;

/// The fastest mode turns by at most this many radians in a sub-step. It is stable to 1.7, which leaves room for stiffening under strain.
const MOST_PHASE: f32 = 1.2;
/// Strain is measured this share of a sub-step ahead, which is a viscosity that only the fastest modes feel.
const LOOK_AHEAD: f32 = 0.2;
/// |cof F|² is 3 at rest. Past this the pressure is eased, since its stiffness grows with that.
const MOST_COFACTOR: f32 = 4.5;
/// At an internal damping of 8/s, this is the damping ratio of a solid's slowest shear wave. Without it a stiff one would bounce for ever.
const DAMPING_RATIO: f32 = 0.25;
/// Links ℓ long that each lose the share f of their rate of stretch in a sub-step h have a kinematic viscosity of about this times f·ℓ²/h.
const LINK_VISCOSITY: f32 = 0.23;

impl Elements {
    /// Lamé's parameters. What is too stiff for the most iterations is as stiff as they allow.
    fn moduli(&self, settings: &SoftBodySettings) -> [f32; 2] {
        let allowed = (MOST_PHASE / (settings.nominal_substep() * self.frequency(settings))).min(1.0).powi(2);
        settings.lame_parameters().map(|modulus| modulus * allowed)
    }

    /// The share of their rate of stretch that its links lose in a sub-step.
    ///
    /// A wave of number k = π/L and speed c dies away at ν·k²/2, so a damping ratio ζ needs a viscosity ν = 2·ζ·c/k.
    pub(crate) fn viscosity(&self, SolverSoftBody { settings, layout, h, .. }: &SolverSoftBody) -> f32 {
        let volume = layout.closed_surface.as_ref().map_or(0.0, |(_, volume)| volume.abs());
        let speed = (self.moduli(settings)[0] * volume / (settings.particle_mass * layout.count as f32)).sqrt();
        let size = if settings.is_2d { volume.sqrt() } else { libm::cbrtf(volume) };
        let viscosity = 2.0 * DAMPING_RATIO * (settings.internal_damping / 8.0) * speed * size / std::f32::consts::PI;
        (viscosity * h / (LINK_VISCOSITY * layout.mesh.spacing * layout.mesh.spacing)).min(0.5)
    }

    /// The highest frequency, in radians a second.
    fn frequency(&self, settings: &SoftBodySettings) -> f32 {
        let ([shear, bulk], [of_shear, of_bulk]) = (settings.lame_parameters(), self.frequencies_squared);
        ((shear * of_shear + bulk * of_bulk) / settings.particle_mass).sqrt()
    }

    /// The iterations that follow that.
    pub(crate) fn iterations(&self, settings: &SoftBodySettings) -> u32 {
        (self.frequency(settings) / (60.0 * MOST_PHASE)).ceil() as u32
    }
}

/// Adds a sub-step of elastic forces to a solid's velocities and predicted positions.
pub(crate) struct ApplyElasticity<'a> {
    pub(crate) soft_body: &'a SolverSoftBody,
    pub(crate) elements: &'a Elements,
    pub(crate) particles: &'a mut SolverParticles,
    /// Room for the positions that are measured, and for the forces.
    pub(crate) scratch: &'a mut [Vec<PackedPoint>; 2],
}

impl Kernel for ApplyElasticity<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Simd>(self, simd: L) {
        let Self { soft_body, elements, particles, scratch: [ahead, forces] } = self;
        let (settings, h, zero) = (&soft_body.settings, soft_body.h, Wide3::splat(simd, Vec3::ZERO));
        let [shear, bulk] = elements.moduli(settings);
        ahead.clear();
        for block in soft_body.blocks() {
            let position =
                particles.starts[block].load(simd) + particles.velocities[block].load(simd) * (LOOK_AHEAD * h);
            ahead.extend(WidePoints { position, inv_mass: zero.x }.to_block());
        }
        forces.clear();
        forces.resize(ahead.len(), PackedPoint::default());

        let flat = Wide3::splat(simd, if settings.is_2d { Vec3::Z } else { Vec3::ZERO });
        for ElementBatch { corners, volumes } in &elements.batches {
            let corners = &elements.corners[corners.clone()];
            let (first, mut columns) =
                (WidePoints::gather(simd, &ahead[..], &corners[0].0).position, [zero, zero, flat]);
            for (slots, gradient) in &corners[1..] {
                let (arm, g) = (WidePoints::gather(simd, &ahead[..], slots).position - first, gradient.load(simd));
                columns = [columns[0] + arm * g.x, columns[1] + arm * g.y, columns[2] + arm * g.z];
            }
            let [x, y, z] = columns;
            let cofactor = [y.cross(z), z.cross(x), x.cross(y)];
            let size = cofactor[0].dot(cofactor[0]) + cofactor[1].dot(cofactor[1]) + cofactor[2].dot(cofactor[2]);
            let (mu, lambda) = (volumes[0].load(simd) * shear, volumes[1].load(simd) * bulk);
            let pressure = ((mu + lambda) * (x.dot(cofactor[0]) - 1.0) - mu) / (size * MOST_COFACTOR.recip()).max(1.0);
            let stress =
                [x * mu + cofactor[0] * pressure, y * mu + cofactor[1] * pressure, z * mu + cofactor[2] * pressure];
            for (slots, gradient) in corners {
                let g = gradient.load(simd);
                let position = stress[0] * g.x + stress[1] * g.y + stress[2] * g.z;
                let block = WidePoints { position, inv_mass: zero.x }.to_block();
                for lane in 0..LANES {
                    let force = &mut forces[slots[lane] as usize];
                    *force = (Vec4::from(*force) - Vec4::from(block[lane])).into();
                }
            }
        }

        // As a change of velocity, since that of the position alone could round away.
        for (block, force) in soft_body.blocks().zip(forces.as_chunks().0) {
            let (points, start) = (&mut particles.points.as_chunks_mut().0[block], particles.starts[block].load(simd));
            let (now, before) = (WidePoints::load(simd, points), particles.velocities[block].load(simd));
            let velocity = before + WidePoints::load(simd, force).position * (now.inv_mass * h);
            particles.velocities[block].store(velocity);
            *points = WidePoints { position: (start + velocity * h) + (now.position - (start + before * h)), ..now }
                .to_block();
        }
    }
}
