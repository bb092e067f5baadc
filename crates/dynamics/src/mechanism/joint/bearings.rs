//! Finds the hinge that each gear or pinion turns on, and the housing that carries two gears.
//!
//! Teeth are measured from the line between two axles, which turns with whatever carries them. An axle passes through its hinge, wherever
//! the body's origin is. Axles that coincide have no line between them, and that to a sprung wheel sways with its suspension. There the
//! housing's spin is a third part of the row.

use tumult_math::glam::DVec3;

use crate::joint::data::JacobianKind;
use crate::mechanism::joint::DirectJoint;
use crate::mechanism::link::Link;
use crate::mechanism::spatial::linear_dofs;

/// A joint at which a link may turn.
#[derive(Clone, Copy)]
struct Bearing {
    link: usize,
    /// The link at its other end, and whether that is the joint's first.
    holder: usize,
    is_held: bool,
    /// Whether it fixes the anchor to the holder, as a rod does not.
    is_hinge: bool,
    slides: bool,
    /// In the link's own axes, from its centre.
    anchor: DVec3,
}

#[derive(Default)]
pub(crate) struct BearingFinder {
    /// In the order of their links.
    bearings: Vec<Bearing>,
}

impl BearingFinder {
    /// Puts the axles of the toothed `joints` through their hinges. The first `movable` links are movable.
    pub(crate) fn seat_gears<const N: usize>(
        &mut self,
        joints: &mut [DirectJoint<N>],
        links: &[Link],
        movable: usize,
        slop: f64,
    ) {
        if !joints.iter().any(|joint| joint.frames.kind.is_toothed()) {
            return;
        }
        self.bearings.clear();
        for joint in joints.iter().filter(|joint| joint.holds() && !joint.dofs[linear_dofs(N)].is_locked()) {
            // A wheel slides in its first body, so only its second turns about a point of its own.
            let is_hinge = |side: usize| joint.frames.is_pinned || (side == 1 && joint.frames.kind.has_axes());
            self.bearings.extend((0..2).filter(|&side| joint.ends[side] < movable).map(|side| Bearing {
                link: joint.ends[side],
                holder: joint.ends[1 - side],
                is_held: side == 1,
                is_hinge: is_hinge(side),
                slides: !joint.frames.is_pinned,
                anchor: joint.frames.anchors[side],
            }));
        }
        self.bearings.sort_by_key(|bearing| bearing.link);

        for joint in joints.iter_mut().filter(|joint| joint.frames.kind.is_toothed()) {
            let (is_gear, mut holders, mut slides) = (joint.frames.kind == JacobianKind::Gear, [None; 2], false);
            for (side, holder) in holders.iter_mut().enumerate().take(1 + usize::from(is_gear)) {
                let (origin, axle) = (joint.frames.anchors[side], joint.frames.own_axle::<N>(side));
                let offset = |bearing: &Bearing| (bearing.anchor - origin).reject_from_normalized(axle);
                let mate = joint.ends[1 - side];
                // A crank also has a hinge for its rod. One at the origin comes first, then one in the housing that has the mate too.
                let rank = |bearing: &Bearing| {
                    let is_shared = self.of(mate).iter().any(|other| other.is_hinge && other.holder == bearing.holder);
                    let is_central = offset(bearing).length() < slop;
                    (is_central || (bearing.is_hinge && (is_shared || bearing.is_held))).then_some([
                        !is_central,
                        !bearing.is_hinge,
                        !is_shared,
                        bearing.holder == mate,
                        !bearing.is_held,
                    ])
                };
                let ranked = self.of(joint.ends[side]).iter().filter_map(|bearing| Some((rank(bearing)?, bearing)));
                if let Some((_, bearing)) = ranked.min_by_key(|&(rank, _)| rank) {
                    joint.frames.anchors[side] += offset(bearing);
                    *holder = (bearing.is_hinge && bearing.holder != mate).then_some(bearing.holder);
                    slides |= bearing.is_hinge && bearing.slides;
                }
            }
            let poses = joint.ends.map(|end| &links[end].pose);
            let housing = match holders {
                // The second turns in the first, as a differential's cage does in its chassis.
                [Some(first), Some(second)]
                    if first != second
                        && self.of(second).iter().any(|bearing| bearing.is_held && bearing.holder == first) =>
                {
                    Some(second)
                }
                [first, second] => first.or(second),
            };
            joint.housing = housing.filter(|_| is_gear && joint.frames.settle_housing::<N>(poses, slides));
            joint.frames.measure(poses, &mut joint.measure);
            joint.arms = joint.measure.arms;
        }
    }

    fn of(&self, link: usize) -> &[Bearing] {
        let rest = &self.bearings[self.bearings.partition_point(|bearing| bearing.link < link)..];
        &rest[..rest.partition_point(|bearing| bearing.link == link)]
    }
}
