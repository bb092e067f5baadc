//! Cutting. The cells on the two sides of a blade are severed, and particles then split as in a tear.

use std::collections::BTreeSet;

use tumult_core::Result;
use tumult_math::glam::{Vec2, Vec3};
use tumult_math::{Aabb3, D2, D3, Space, check};

use crate::body::SoftBody;
use crate::event::SoftEvent;
use crate::geometry::{line_through_triangle, upright};
use crate::split::Fans;
use crate::state::{HeldParticle, Hold, State};
use crate::topology::{MAX_PARTICLES, sorted};

impl SoftBody<D2> {
    /// Cuts it along a segment, in world coordinates. It parts at the particles nearest to that, and returns what was split.
    ///
    /// Cuts add up, so a blade may go a little way in each step. Springs and stitches that it crosses are removed.
    #[doc(alias = "slice")]
    pub fn cut(&mut self, from: Vec2, to: Vec2) -> Result<Vec<SoftEvent<D2>>> {
        let ends = [check::bounded("blade", from)?, check::bounded("blade", to)?];
        self.state.cut(&[upright(ends.map(D2::lift))])
    }
}

impl SoftBody<D3> {
    /// Cuts it where the edge of a blade sweeps, with its two ends going `from` some world points `to` others. It parts at the particles
    /// nearest to that, and returns what was split.
    ///
    /// Cuts add up, so a blade may go a little way in each step. Springs and stitches that it crosses are removed.
    #[doc(alias = "slice")]
    pub fn cut(&mut self, from: [Vec3; 2], to: [Vec3; 2]) -> Result<Vec<SoftEvent<D3>>> {
        from.iter().chain(&to).try_for_each(|&end| check::bounded("blade", end).map(drop))?;
        self.state.cut(&[[from[0], from[1], to[1]], [from[0], to[1], to[0]]])
    }
}

/// How far along a segment a blade crosses it, from 0 to 1.
fn crossing(blade: &[[Vec3; 3]], [from, to]: [Vec3; 2]) -> Option<f32> {
    let crossings = blade.iter().filter_map(|part| line_through_triangle(to - from, part.map(|corner| corner - from)));
    crossings.map(|(along, _)| along).find(|along| (0.0..=1.0).contains(along))
}

impl<S: Space> State<S> {
    fn cut(&mut self, blade: &[[Vec3; 3]]) -> Result<Vec<SoftEvent<S>>> {
        let (topology, before) = (self.topology.clone(), self.topology.len());
        let mut fans = Fans::of(&topology);
        let places: Vec<_> = self.positions.iter().map(|&at| S::lift(at)).collect();
        let (at, reach) =
            (|particle: u32| places[particle as usize], Aabb3::from_points(blade.as_flattened().iter().copied()));
        let is_crossed = |ends: [u32; 2]| crossing(blade, ends.map(at));

        // Each cell goes with the side that its centre is on.
        let mut severed = BTreeSet::new();
        for cell in 0..topology.cell_count() {
            let center = topology.cell_center(cell, at);
            let around = Aabb3::from_points(topology.cell(cell).map(at));
            if around.grown(around.size().max_element()).overlaps(&reach) {
                let is_across = |&other: &usize| {
                    other > cell && crossing(blade, [center, topology.cell_center(other, at)]).is_some()
                };
                let others = fans.neighbours(&topology, cell).filter(is_across);
                severed.extend(others.map(|other| [cell as u32, other as u32]));
            }
        }
        let links: Vec<_> =
            topology.loose_links().filter_map(|link| Some((link, is_crossed(topology.stretch[link])?))).collect();
        let cuts_join = topology
            .springs
            .iter()
            .map(|spring| spring.0)
            .chain(topology.stitches.iter().map(|stitch| stitch.ends))
            .any(|ends| is_crossed(ends).is_some());
        if severed.is_empty() && links.is_empty() && !cuts_join {
            return Ok(Vec::new());
        }
        check::within("particle count after the cut", before + 8 * severed.len() + links.len(), 0..=MAX_PARTICLES)?;

        let (earlier, edited) = (std::mem::take(&mut self.events), self.structure_mut());
        edited.springs.retain(|spring| is_crossed(spring.0).is_none());
        edited.stitches.retain(|stitch| is_crossed(stitch.ends).is_none());
        edited.severed.extend(&severed);
        let touched: BTreeSet<_> = severed.iter().flat_map(|&[cell, _]| topology.cell(cell as usize)).collect();
        touched.into_iter().for_each(|particle| self.split_loose(particle, &mut fans));
        let mut parted = BTreeSet::new();
        for (link, along) in links {
            let ([a, b], first) = (self.topology.stretch[link], topology.stretch[link]);
            // A blade through a particle crosses both its links.
            if parted.insert(first[usize::from(along > 0.5)]) {
                let ways = if along > 0.5 { [[b, a], [a, b]] } else { [[a, b], [b, a]] };
                _ = ways.into_iter().find(|&[at, toward]| self.split_strand(at, toward));
            }
        }
        self.finish_splitting(before, &fans);
        let events = std::mem::replace(&mut self.events, earlier);
        for &SoftEvent::Torn { particle, copy, .. } in &events {
            // Both halves stay pinned, but only one stays grabbed.
            if let Some(place) =
                self.find_held(particle as u32).ok().filter(|&place| self.held[place].hold != Hold::Grab)
            {
                self.held.push(HeldParticle { particle: copy as u32, ..self.held[place] });
            }
        }
        debug_assert!(self.topology.severed.iter().all(|&cells| cells == sorted(cells)));
        Ok(events)
    }
}
