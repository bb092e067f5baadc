//! What holds skinned cloth: long-range attachments (Kim, Chentanez and Müller, 2012), max distances and backstops.

use tumult_math::glam::Vec3;
use tumult_math::simd::{Kernel, LANES, Lanes, Lanes3, Pack, Simd, Wide3};
use tumult_math::{D3, Pose};

use crate::geodesics::Geodesics;
use crate::layout::SolverLayout;
use crate::skin::worn::{SkinParticle, WornSkin};
use crate::solver::points::{PackedPoint, WidePoints};

/// A tether is this much longer than the cloth, so that the links bear an ordinary load.
const TETHER_SLACK: f32 = 1.002;
/// A limit that is never reached, and whose square is finite.
const UNLIMITED: f32 = 1e18;

/// Eight particles' limits through a step. Each path is a start and a whole move.
#[derive(Clone, Copy, Default)]
pub(crate) struct SkinBlock {
    pub(crate) target: [Lanes3; 2],
    pub(crate) max_distance: Lanes,
    backstop: [Lanes3; 2],
    backstop_radius: Lanes,
    anchors: [u32; LANES],
    tether: Lanes,
}

/// Adds the blocks of a skin whose wearer goes between two poses, which are measured from the solver's origin.
pub(crate) struct PlaceSkin<'a> {
    pub(crate) skin: &'a WornSkin,
    pub(crate) poses: [Pose<D3>; 2],
    pub(crate) layout: &'a SolverLayout,
    pub(crate) geodesics: Option<&'a Geodesics>,
    pub(crate) blocks: &'a mut Vec<SkinBlock>,
}

impl Kernel for PlaceSkin<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Simd>(self, simd: L) {
        let Self { skin, poses, layout, geodesics, blocks } = self;
        let frames = poses.map(|pose| {
            let [x, y, z] = Vec3::AXES.map(|axis| pose.transform_vector(axis));
            [x, y, z, pose.position()]
        });
        for particles in &layout.particles {
            let (mut block, mut behind) = (SkinBlock::default(), Lanes::default());
            // At first its paths hold the targets' positions and normals, at either end of the step.
            for (lane, particle) in particles.iter().map(|&particle| particle as usize).enumerate() {
                for (end, target) in [skin.targets[particle], skin.next_targets[particle]].into_iter().enumerate() {
                    target.position.set(&mut block.target[end], lane);
                    target.normal.set(&mut block.backstop[end], lane);
                }
                let SkinParticle { max_distance, backstop, .. } = skin.particles[particle];
                let (anchor, length) = geodesics.and_then(|all| all.nearest[particle]).unwrap_or((0, UNLIMITED));
                (block.anchors[lane], block.tether.0[lane]) = (layout.slots[anchor as usize], length * TETHER_SLACK);
                (block.max_distance.0[lane], block.backstop_radius.0[lane]) = (max_distance, backstop.radius);
                behind.0[lane] = backstop.distance + backstop.radius;
            }
            block.max_distance.store(block.max_distance.load(simd).min(UNLIMITED));
            let (from, to) = (block.target[0].load(simd), block.target[1].load(simd));
            let [from_normal, to_normal] = [block.backstop[0].load(simd), block.backstop[1].load(simd)];
            let behind = behind.load(simd);
            for (path, from, to) in [
                (&mut block.target, from, to),
                (&mut block.backstop, from - from_normal * behind, to - to_normal * behind),
            ] {
                let (from, to) = (placed(&frames[0], from), placed(&frames[1], to));
                path[0].store(from);
                path[1].store(to - from);
            }
            blocks.push(block);
        }
    }
}

/// Points in the coordinates that three axes and an origin give.
#[inline(always)]
fn placed<L: Simd>(&[x, y, z, origin]: &[Vec3; 4], at: Wide3<L>) -> Wide3<L> {
    let simd = at.x.simd();
    Wide3::splat(simd, x) * at.x
        + Wide3::splat(simd, y) * at.y
        + Wide3::splat(simd, z) * at.z
        + Wide3::splat(simd, origin)
}

/// Draws each free particle to within its tether of its anchor.
pub(crate) struct SolveTethers<'a> {
    pub(crate) blocks: &'a [SkinBlock],
    pub(crate) points: &'a mut [PackedPoint],
}

impl Kernel for SolveTethers<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Simd>(self, simd: L) {
        let Self { blocks, points } = self;
        for (index, block) in blocks.iter().enumerate() {
            let (anchor, tether) =
                (WidePoints::gather(simd, &*points, &block.anchors).position, block.tether.load(simd));
            let own = &mut points.as_chunks_mut().0[index];
            let now = WidePoints::load(simd, own);
            let offset = now.position - anchor;
            let is_past = offset.dot(offset).gt(tether * tether) & now.inv_mass.gt(0.0);
            if is_past.any() {
                let position = (anchor + offset * (tether / offset.length())).or_else(is_past, now.position);
                *own = WidePoints { position, ..now }.to_block();
            }
        }
    }
}

/// Puts each free particle at the nearest place that is within its max distance and outside its backstop, `fraction` through the step.
pub(crate) struct SolveSkin<'a> {
    pub(crate) blocks: &'a [SkinBlock],
    pub(crate) points: &'a mut [PackedPoint],
    pub(crate) fraction: f32,
}

impl Kernel for SolveSkin<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Simd>(self, simd: L) {
        let Self { blocks, points, fraction } = self;
        for (block, own) in blocks.iter().zip(points.as_chunks_mut().0) {
            let target = block.target[0].load(simd) + block.target[1].load(simd) * fraction;
            let center = block.backstop[0].load(simd) + block.backstop[1].load(simd) * fraction;
            let (now, most, radius) =
                (WidePoints::load(simd, own), block.max_distance.load(simd), block.backstop_radius.load(simd));
            let (offset, clearance, is_free) = (now.position - target, now.position - center, now.inv_mass.gt(0.0));
            let is_far = offset.dot(offset).gt(most * most);
            if !((is_far | clearance.dot(clearance).lt(radius * radius)) & is_free).any() {
                continue;
            }
            let mut position = (target + offset * (most / offset.length())).or_else(is_far, now.position);
            let clearance = position - center;
            let is_behind = clearance.dot(clearance).lt(radius * radius);
            if is_behind.any() {
                let (axis, length) = (target - center, clearance.length());
                let (apart, outward) =
                    (axis.length(), (clearance * length.recip()).or_else(length.gt(0.0), axis * axis.length().recip()));
                let (clear, normal) = (center + outward * radius - target, axis * apart.recip());
                // If that is too far, the two spheres meet in a circle: this far behind the target, by the law of cosines.
                let behind = (most * most + (apart - radius) * (apart + radius)) / (apart + apart);
                let across = clear - normal * normal.dot(clear);
                let on_both = across
                    * ((most * most - behind * behind).max(0.0).sqrt() * across.length().recip_or_zero())
                    - normal * behind.min(most);
                let on_both = on_both.or_else(across.dot(across).gt(0.0), Wide3::splat(simd, Vec3::ZERO));
                position =
                    (target + on_both.or_else(clear.dot(clear).gt(most * most), clear)).or_else(is_behind, position);
            }
            *own = WidePoints { position: position.or_else(is_free, now.position), ..now }.to_block();
        }
    }
}
