//! Finds the immovable colliders that a body heads for once it has left its box in the broad phase.

use tumult_collide::Geometry;
use tumult_collide::broad_phase::BroadPhaseLayer;
use tumult_collide::shape::ShapeData;
use tumult_math::glam::DVec3;

use crate::keys::BodyKey;
use crate::mechanism::assembly::Assembly;
use crate::mechanism::link::Link;
use crate::mechanism::surroundings::{Probe, Scenery, Surroundings, sweep};

/// So many of the latest immovable links are searched for a body. To have it twice does no harm.
const REMEMBERED: usize = 8;

impl<S: Geometry> Surroundings<S> {
    /// The link of an immovable body, which is made if need be.
    pub(crate) fn immovable_link<const N: usize>(
        &mut self,
        body: BodyKey,
        assembly: &mut Assembly<N>,
        scenery: &Scenery<S>,
    ) -> usize {
        let known = self.immovables.iter().rev().take(REMEMBERED).position(|&known| known == body);
        if known.is_none() {
            let mut link = Link::immovable(body, scenery.world.immovable(body));
            link.pose = link.pose.advanced(link.velocity, assembly.timing.dt - assembly.timing.left);
            assembly.links.push(link);
            self.immovables.push(body);
        }
        assembly.links.len() - 1 - known.unwrap_or(0)
    }

    /// Pairs the fast links with all that is immovable on their way through a move of `h` seconds.
    pub(super) fn probe<const N: usize>(&mut self, assembly: &mut Assembly<N>, h: f64, scenery: &Scenery<S>) {
        let (state, known) = (scenery.state, assembly.links.len());
        for index in 0..self.probes.len() {
            let Probe { link, collider: key, covered } = self.probes[index];
            let (path, body, collider) = (&self.paths[link], &assembly.links[link], &state.colliders[key]);
            if path.travel + body.top_speed(body.moving) * h < path.safe_travel {
                continue;
            }
            let swept = |h: f64| collider.sweep(&sweep(body, h, DVec3::ZERO));
            let bounds = collider.shape.bounds(&swept(h).start);
            if covered.contains(&swept(h).swept_aabb(&bounds)) {
                continue;
            }
            let covered = swept(assembly.timing.left.max(h)).swept_aabb(&bounds).grown(state.tolerances.margin);
            self.probes[index].covered = covered;
            let first_new = self.pairs.len();
            state.broad_phase.query(&[BroadPhaseLayer::Static, BroadPhaseLayer::Kinematic], &covered, |other| {
                let obstacle = &state.colliders[other];
                let is_new = !state.broad_phase.fat_aabb(other).overlaps(state.broad_phase.fat_aabb(key))
                    && self.pairs[self.first_found..].iter().all(|pair| pair.colliders != [other, key]);
                if !is_new || obstacle.settings.sensor {
                } else if state.pair_filter.is_some() || state.are_edited([other, key]) {
                    // Only the calling thread asks the user's predicate and hook, so this is left to CCD.
                    self.paths[link].is_guarded = false;
                } else if state.may_pair([other, key]) {
                    let end = self.immovable_link(obstacle.body, assembly, scenery);
                    self.add_pair([other, key], [end, link], state);
                }
            });
            // The order of a query follows from the whole tree.
            self.pairs[first_new..].sort_unstable_by_key(|pair| pair.colliders);
        }
        if assembly.links.len() > known {
            assembly.system.add_immovable(assembly.links.len());
        }
    }
}
