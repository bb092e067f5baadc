//! What holds skinned cloth: long-range attachments (Kim, Chentanez and Müller, 2012), max distances and backstops.

use tumult_math::glam::Vec3;
use tumult_math::simd::{Kernel, LANES, Lanes, Lanes3, Pack, Simd, Wide3};
use tumult_math::{D3, Pose};

use crate::geodesics::Geodesics;
use crate::layout::SolverLayout;
use crate::skin::worn::{SkinTarget, WornSkin};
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

impl SkinBlock {
    /// The blocks of a skin whose wearer goes between two poses, which are measured from the solver's origin.
    pub(crate) fn all(
        skin: &WornSkin,
        poses: [Pose<D3>; 2],
        layout: &SolverLayout,
        geodesics: Option<&Geodesics>,
    ) -> impl Iterator<Item = Self> {
        layout.particles.iter().map(move |particles| {
            let mut block = Self::default();
            for (lane, particle) in particles.iter().map(|&particle| particle as usize).enumerate() {
                let (limits, targets) =
                    (&skin.particles[particle], [skin.targets[particle], skin.next_targets[particle]]);
                let path = |behind: f32, lanes: &mut [Lanes3; 2]| {
                    let place = |SkinTarget { position, normal }, pose: Pose<D3>| {
                        pose.transform_point(position - normal * behind)
                    };
                    let (from, to): (Vec3, _) = (place(targets[0], poses[0]), place(targets[1], poses[1]));
                    from.set(&mut lanes[0], lane);
                    (to - from).set(&mut lanes[1], lane);
                };
                path(0.0, &mut block.target);
                if limits.backstop.radius > 0.0 {
                    path(limits.backstop.distance + limits.backstop.radius, &mut block.backstop);
                }
                let (anchor, length) = geodesics.and_then(|all| all.nearest[particle]).unwrap_or((0, UNLIMITED));
                (block.anchors[lane], block.tether.0[lane]) = (layout.slots[anchor as usize], length * TETHER_SLACK);
                block.max_distance.0[lane] = limits.max_distance.min(UNLIMITED);
                block.backstop_radius.0[lane] = limits.backstop.radius;
            }
            block
        })
    }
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
