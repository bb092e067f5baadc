//! Pins on rigid bodies: a distance constraint of zero length between a particle and a point on a body proxy.
//!
//! Along the direction n of the error, the body's inverse mass at the arm r is 1/M + (r × n)ᵀ·I⁻¹·(r × n). The
//! correction is the error over the sum of that and the particle's.

use tumult_coupling::BodyProxy;
use tumult_math::Rotation;
use tumult_math::glam::Vec3;

use crate::solver::loads::Loads;
use crate::solver::points::{PackedPoint, apply_correction, position};
use crate::solver::soft_body::SolverSoftBody;

pub(crate) struct BodyAttachment {
    pub(crate) soft_body: usize,
    pub(crate) particle: u32,
    slot: usize,
    pub(crate) proxy: usize,
    /// Whether it pulls on the body. It does not on one that is immovable, or is its wearer.
    pub(crate) pulls: bool,
    /// The pin, from the body's centre of mass, in its own axes.
    arm: Vec3,
    /// How far the particle was from the pin when the step began, as when the body was moved by hand.
    gap: Vec3,
    inv_mass: f32,
}

impl BodyAttachment {
    /// Holds the particle in `slot` at `anchor` in the coordinates of a body proxy's body. Past `widest_gap` it jumps there.
    pub(crate) fn new(
        (soft_body, particle): (usize, u32),
        (slot, point): (usize, &mut PackedPoint),
        (index, proxy, pulls): (usize, &BodyProxy, bool),
        (anchor, widest_gap): (Vec3, f32),
    ) -> Self {
        let arm = anchor - proxy.start.local_center;
        let pin = proxy.center + proxy.rotation.rotate(arm);
        if pin.distance(position(*point)) > widest_gap {
            *point = pin.extend(point[3]).to_array();
        }
        Self { soft_body, particle, slot, proxy: index, pulls, arm, gap: position(*point) - pin, inv_mass: point[3] }
    }

    /// The pin from the body's centre of mass, with `remaining` of the step to go.
    fn arm(&self, proxy: &BodyProxy, remaining: f32) -> Vec3 {
        proxy.rotation.rotate(self.arm) + self.gap * remaining
    }

    fn body_inv_mass(&self, proxy: &BodyProxy, arm: Vec3, direction: Vec3) -> f32 {
        let moment = arm.cross(direction);
        let [linear, angular] = proxy.velocity_change([direction, moment]);
        if self.pulls { linear.dot(direction) + angular.dot(moment) } else { 0.0 }
    }

    /// Pulls on the body at an `arm` by `amount`, which is a mass times a distance.
    fn pull(&self, Attached { proxies, soft_bodies, loads, .. }: &mut Attached<'_>, arm: Vec3, amount: Vec3) {
        if self.pulls {
            let (soft_body, proxy) = (&mut soft_bodies[self.soft_body], &mut proxies[self.proxy]);
            let impulse = [amount / soft_body.h, arm.cross(amount) / soft_body.h];
            proxy.apply_position_impulse(impulse, soft_body.h);
            proxy.damp_supported(impulse[0], soft_body.settings.damping, soft_body.h);
            soft_body.supported_load += impulse[0].length();
            loads.get_mut(self.soft_body, self.proxy).add(impulse);
        }
    }

    /// Brings particle and body together, and has contacts leave the particle be.
    pub(crate) fn solve(&self, attached: &mut Attached<'_>) {
        let (point, proxy) = (&mut attached.points[self.slot], &attached.proxies[self.proxy]);
        let arm = self.arm(proxy, attached.remaining);
        let (direction, distance) = (proxy.center + arm - position(*point)).normalize_and_length();
        let inv_mass = self.inv_mass + self.body_inv_mass(proxy, arm, direction);
        let amount = direction * if inv_mass > 0.0 { distance / inv_mass } else { 0.0 };
        apply_correction(point, amount);
        point[3] = 0.0;
        self.pull(attached, arm, -amount);
    }

    /// Gives the particle its mass back.
    pub(crate) fn restore_mass(&self, points: &mut [PackedPoint]) {
        points[self.slot][3] = self.inv_mass;
    }
}

/// What pins act on, with `remaining` of the step to go.
pub(crate) struct Attached<'a> {
    pub(crate) points: &'a mut [PackedPoint],
    pub(crate) proxies: &'a mut [BodyProxy],
    pub(crate) soft_bodies: &'a mut [SolverSoftBody],
    pub(crate) loads: &'a mut Loads,
    pub(crate) remaining: f32,
}

/// One end of a [`Span`].
#[derive(Clone, Copy)]
pub(crate) enum SpanEnd {
    /// The slot of a particle that is pinned in place.
    Pin(usize),
    Attachment(usize),
}

/// A long-range attachment between two pins of a rope that does not stretch.
///
/// A link is only as stiff as its particles are heavy. This acts on the bodies themselves, and so holds any load.
pub(crate) struct Span {
    pub(crate) ends: [SpanEnd; 2],
    pub(crate) length: f32,
}

impl Span {
    pub(crate) fn solve(&self, attachments: &[BodyAttachment], attached: &mut Attached<'_>) {
        let ends = self.ends.map(|end| match end {
            SpanEnd::Pin(slot) => (position(attached.points[slot]), None),
            SpanEnd::Attachment(index) => {
                let (attachment, proxy) = (&attachments[index], &attached.proxies[attachments[index].proxy]);
                let arm = attachment.arm(proxy, attached.remaining);
                (proxy.center + arm, Some((attachment, arm)))
            }
        });
        let (direction, distance) = (ends[1].0 - ends[0].0).normalize_and_length();
        let on_bodies = ends.iter().filter_map(|end| end.1);
        let inv_mass: f32 =
            on_bodies.map(|(pin, arm)| pin.body_inv_mass(&attached.proxies[pin.proxy], arm, direction)).sum();
        if distance > self.length && inv_mass > 0.0 {
            // If it were rigid, an error that the world has left would throw the load.
            let soft_body =
                &attached.soft_bodies[ends.iter().find_map(|end| end.1).map_or(0, |(pin, _)| pin.soft_body)];
            let amount =
                direction * ((distance - self.length) * (SPAN_FREQUENCY * soft_body.h).powi(2).min(1.0) / inv_mass);
            for (end, amount) in ends.iter().zip([amount, -amount]) {
                end.1.into_iter().for_each(|(pin, arm)| pin.pull(attached, arm, amount));
            }
        }
    }
}

/// A span is a spring of this many radians a second for its load, which so hangs a millimetre past its length.
const SPAN_FREQUENCY: f32 = 100.0;
