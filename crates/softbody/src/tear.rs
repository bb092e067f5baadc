//! Tearing, where the strain is greatest.

use std::collections::BTreeSet;

use tumult_math::Space;
use tumult_math::glam::Vec3;

use crate::split::Fans;
use crate::state::State;
use crate::topology::MAX_PARTICLES;

/// The seconds that a rope gets to go slack after it parts, before it can part again.
const SLACKENING: f64 = 0.25;
/// Cloth and solids tear at once wherever the strain is over this share of the greatest.
const NEARLY_WORST: f32 = 0.8;
/// A link is taut if it has this share of the strain that tears it.
const TAUT: f32 = 0.25;

impl<S: Space> State<S> {
    fn strain(&self, ends: [u32; 2]) -> f32 {
        self.span(ends).length() / self.topology.rest_length(ends) - 1.0
    }

    fn span(&self, [a, b]: [u32; 2]) -> Vec3 {
        S::lift(self.positions[b as usize] - self.positions[a as usize])
    }

    /// Tears at the most strained links, and leaves their neighbours to see if that was enough.
    pub(crate) fn tear(&mut self) {
        let Some(limit) = self.settings.tear_strain.filter(|_| self.time >= self.next_tear) else { return };
        let links = self.topology.stretch.iter().map(|&ends| (self.strain(ends), ends));
        let mut strained: Vec<_> = links.filter(|&(strain, _)| strain > limit).collect();
        if strained.is_empty() || self.topology.len() + 64 > MAX_PARTICLES {
            return;
        }
        strained.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (before, mut relieved, mut fans) = (self.topology.len(), BTreeSet::new(), Fans::of(&self.topology));
        let (worst, first) = strained[0];
        if self.topology.loose_links().any(|link| self.topology.stretch[link] == first) {
            // A rope parts at one place, which relieves all of it.
            let ways = self.weakest_point(first, limit).map(|[a, b]| self.ways_to_split(a, b));
            if ways.into_iter().flatten().any(|[at, toward]| self.split_strand(at, toward)) {
                self.next_tear = self.time + SLACKENING;
            }
        } else {
            for (_, [a, b]) in strained.into_iter().take_while(|&(strain, _)| strain > NEARLY_WORST * worst) {
                if !relieved.contains(&a) && !relieved.contains(&b) && self.topology.len() + 256 <= MAX_PARTICLES {
                    let ways = self.ways_to_split(a, b);
                    _ = ways.into_iter().find(|&[at, toward]| self.split_across(at, toward, &mut fans, &mut relieved));
                }
            }
        }
        self.finish_splitting(before, &fans);
    }

    /// Each end of a link with the other, and a free one first.
    fn ways_to_split(&self, a: u32, b: u32) -> [[u32; 2]; 2] {
        if self.find_held(a).is_ok() { [[b, a], [a, b]] } else { [[a, b], [b, a]] }
    }

    /// Where the rope of an overstrained link parts, if it does: a particle, and the next.
    ///
    /// One pass leaves all the stretch in every other link, so it is judged by pairs. The tension is about the same all along, but where a
    /// blade kinks it by θ, its outside is strained by a further r·θ/ℓ.
    fn weakest_point(&self, link: [u32; 2], limit: f32) -> Option<[u32; 2]> {
        let pieces = &self.layout.as_ref().expect("a step lays it out first").pieces.of;
        let rows = self.topology.bends.iter().filter(|row| pieces[row[1] as usize] == pieces[link[0] as usize]);
        let rows = rows.map(|&[a, b, c]| (0.5 * (self.strain([a, b]) + self.strain([b, c])), [a, b, c]));
        let outer_strain = |(strain, [a, b, c]): (f32, [u32; 3])| {
            let kink = self.span([a, b]).normalize_or_zero().distance(self.span([b, c]).normalize_or_zero());
            (strain + kink * self.settings.particle_radius / self.topology.rest_length([a, b]), [b, c])
        };
        if rows.clone().next().is_none() {
            return Some(link);
        }
        rows.clone().find(|&(strain, _)| strain > limit)?;
        let taut = rows.filter(|&(strain, _)| strain > TAUT * limit).map(outer_strain);
        taut.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, ends)| ends)
    }

    /// Splits a particle across a strained link, if it has cells on both sides.
    fn split_across(&mut self, at: u32, toward: u32, fans: &mut Fans, relieved: &mut BTreeSet<u32>) -> bool {
        let (topology, fan) = (&*self.topology, fans.about(at).to_vec());
        let [here, there] = topology.at_rest([at, toward]);
        let is_beyond =
            |&cell: &usize| topology.cell_center(cell, |at| topology.rest[at as usize] - here).dot(there - here) > 0.0;
        let beyond: Vec<_> = fan.iter().copied().filter(is_beyond).collect();
        if beyond.is_empty() || beyond.len() == fan.len() {
            return false;
        }
        let mut around = topology.corners_of(&fan);
        around.insert(self.split(at, &beyond, fans));
        // Cells that are left meeting only at a point come apart too.
        around.iter().for_each(|&particle| self.split_loose(particle, fans));
        relieved.append(&mut around);
        true
    }
}
