//! Tearing. A particle splits in two, and the triangles on one side go with the new one (Müller and others, 2007).

use std::collections::{BTreeMap, BTreeSet};

use tumult_math::glam::Vec3;
use tumult_math::{Space, Vector};

use crate::event::SoftEvent;
use crate::state::State;
use crate::topology::{MAX_PARTICLES, Topology, TopologyKind, edges, hinges, sides, sorted};

/// The seconds that a rope gets to go slack after it parts, before it can part again.
const SLACKENING: f64 = 0.25;

/// The triangles about each particle that a tear has looked at.
struct TriangleFans(BTreeMap<u32, Vec<usize>>);

impl<S: Space> State<S> {
    /// Tears at the most strained links, and leaves their neighbours to see if that was enough.
    pub(crate) fn tear(&mut self) {
        let Some(limit) = self.settings.tear_strain.filter(|_| self.time >= self.next_tear) else { return };
        let strain = |&[a, b]: &[u32; 2]| {
            (self.positions[a as usize] - self.positions[b as usize]).length() / self.topology.rest_length([a, b]) - 1.0
        };
        let links = self.topology.stretch.iter().map(|ends| (strain(ends), *ends));
        let mut strained: Vec<_> = links.filter(|&(strain, _)| strain > limit).collect();
        if strained.is_empty() {
            return;
        }
        strained.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (before, mut relieved, mut fans) = (self.topology.len(), BTreeSet::new(), TriangleFans::of(&self.topology));
        let (worst, is_strand) = (strained[0].0, self.topology.triangles.is_empty());
        // A rope parts at one place, which relieves all of it.
        strained.truncate(if is_strand { 1 } else { strained.partition_point(|&(strain, _)| strain > 0.8 * worst) });
        for (_, [a, b]) in strained {
            if relieved.contains(&a) || relieved.contains(&b) || self.topology.len() + 64 > MAX_PARTICLES {
                continue;
            }
            let ends = if self.find_held(a).is_ok() { [[b, a], [a, b]] } else { [[a, b], [b, a]] };
            let _ = ends.into_iter().find(|&[at, toward]| match is_strand {
                true => self.split_strand(at, toward),
                false => self.split_sheet(at, toward, &mut fans, &mut relieved),
            });
        }
        if self.topology.len() > before {
            self.next_tear = self.time + if is_strand { SLACKENING } else { 0.0 };
            self.structure_mut().drop_what_spans_tears();
            self.escaped_gas = self.settings.gas.take().or(self.escaped_gas);
        }
    }

    /// Adds a particle that is where `particle` is, and moves as it does. It takes `fraction` of its mass.
    fn copy_particle(&mut self, particle: u32, fraction: f32) -> u32 {
        let (index, topology) = (particle as usize, self.structure_mut());
        let share = topology.relative_masses[index] * fraction;
        topology.relative_masses[index] -= share;
        let copy = topology.push(topology.rest[index], share, topology.uvs[index]);
        self.positions.push(self.positions[index]);
        self.rounding_errors.push(self.rounding_errors[index]);
        self.velocities.push(self.velocities[index]);
        self.displacements.push(self.displacements[index]);
        self.events.push(SoftEvent::Torn { particle: index, copy: copy as usize, position: self.positions[index] });
        copy
    }

    fn split_strand(&mut self, at: u32, toward: u32) -> bool {
        let is_inner = self.topology.stretch.iter().filter(|ends| ends.contains(&at)).count() > 1;
        if is_inner {
            let (copy, topology) = (self.copy_particle(at, 0.5), self.structure_mut());
            let link = topology.stretch.iter_mut().filter(|ends| sorted(**ends) == sorted([at, toward]));
            link.for_each(|ends| *ends = [copy, toward]);
            topology.bends.iter_mut().filter(|row| row[1] == toward).for_each(|row| rename(row, at, copy));
            topology.outline.clear();
        }
        is_inner
    }

    /// Splits a particle across the strained link, if it has triangles on both sides.
    fn split_sheet(&mut self, at: u32, toward: u32, fans: &mut TriangleFans, relieved: &mut BTreeSet<u32>) -> bool {
        let (topology, fan) = (&*self.topology, fans.about(at).to_vec());
        let [here, there] = topology.at_rest([at, toward]);
        let is_beyond = |&triangle: &usize| {
            topology
                .at_rest(topology.triangles[triangle])
                .iter()
                .map(|corner| corner - here)
                .sum::<Vec3>()
                .dot(there - here)
                > 0.0
        };
        let beyond: Vec<_> = fan.iter().copied().filter(is_beyond).collect();
        if beyond.is_empty() || beyond.len() == fan.len() {
            return false;
        }
        let mut around = corners(topology, &fan);
        around.insert(self.split(at, &beyond, fans));
        // Triangles that are left meeting only at a point come apart too.
        for &particle in &around {
            while let Some(part) = fans.loose_part(&self.topology, particle) {
                self.split(particle, &part, fans);
            }
        }
        relieved.append(&mut around);
        true
    }

    /// Gives some of the triangles about a particle to a copy of it.
    fn split(&mut self, particle: u32, taken: &[usize], fans: &mut TriangleFans) -> u32 {
        let (count, kept) = (fans.about(particle).len(), fans.about(particle).iter().filter(|at| !taken.contains(at)));
        let kept: Vec<_> = kept.copied().collect();
        let (far, near) = (corners(&self.topology, taken), corners(&self.topology, &kept));
        let copy = self.copy_particle(particle, taken.len() as f32 / count as f32);

        // Each welded vertex gets a copy of its own, since it has its own attributes.
        let mut copies = BTreeMap::from([(particle, copy)]);
        for &triangle in taken {
            let corners = self.topology.triangles[triangle];
            for corner in corners
                .into_iter()
                .filter(|&corner| self.topology.weld_roots[corner as usize] == particle)
                .collect::<Vec<_>>()
            {
                let new = *copies.entry(corner).or_insert_with(|| self.copy_particle(corner, 0.0));
                let topology = self.structure_mut();
                topology.weld_roots[new as usize] = copy;
                rename(&mut topology.triangles[triangle], corner, new);
            }
        }
        let topology = self.structure_mut();
        for links in [&mut topology.stretch, &mut topology.shear] {
            for index in 0..links.len() {
                let [a, b] = links[index];
                let other = if a == particle { b } else { a };
                if links[index].contains(&particle) && far.contains(&other) {
                    if near.contains(&other) { links.push([copy, other]) } else { links[index] = [copy, other] }
                }
            }
        }
        let is_far = |other: &u32| *other == particle || (far.contains(other) && !near.contains(other));
        for row in topology.bends.iter_mut().filter(|row| row.contains(&particle)) {
            if if row[1] == particle { row.iter().all(is_far) } else { is_far(&row[1]) } {
                rename(row, particle, copy);
            }
        }
        fans.0.extend([(particle, kept), (copy, taken.to_vec())]);
        copy
    }
}

fn rename(particles: &mut [u32], from: u32, to: u32) {
    particles.iter_mut().filter(|particle| **particle == from).for_each(|particle| *particle = to);
}

fn corners(topology: &Topology, triangles: &[usize]) -> BTreeSet<u32> {
    triangles.iter().flat_map(|&triangle| topology.face(topology.triangles[triangle])).collect()
}

impl TriangleFans {
    fn of(topology: &Topology) -> Self {
        let mut fans = BTreeMap::<_, Vec<_>>::new();
        for (index, [a, b, c]) in topology.triangles.iter().map(|&triangle| topology.face(triangle)).enumerate() {
            if a != b && b != c && c != a {
                [a, b, c].into_iter().for_each(|corner| fans.entry(corner).or_default().push(index));
            }
        }
        Self(fans)
    }

    fn about(&self, particle: u32) -> &[usize] {
        self.0.get(&particle).map_or(&[], Vec::as_slice)
    }

    /// Some triangles about a particle that share no edge with the rest, if there are such.
    fn loose_part(&self, topology: &Topology, particle: u32) -> Option<Vec<usize>> {
        let (mut rest, mut next) = (self.about(particle).to_vec(), 0);
        let mut part = vec![rest.pop()?];
        while let Some(&triangle) = part.get(next) {
            let edges = sides(topology.face(topology.triangles[triangle])).map(|(edge, _)| edge);
            let joins = |other: &mut usize| {
                let face = topology.face(topology.triangles[*other]);
                edges.iter().any(|edge| edge.iter().all(|end| face.contains(end)))
            };
            part.extend(rest.extract_if(.., joins));
            next += 1;
        }
        (!rest.is_empty()).then_some(part)
    }
}

impl Topology {
    /// Removes the bends and the diagonals that reach across a tear.
    fn drop_what_spans_tears(&mut self) {
        let links: BTreeSet<_> = self.stretch.iter().map(|&ends| sorted(ends)).collect();
        self.bends.retain(|&[a, b, c]| links.contains(&sorted([a, b])) && links.contains(&sorted([b, c])));
        if let TopologyKind::Grid(_) = self.kind {
            let across = hinges(&self.triangles).into_iter().map(|[_, _, p, q]| sorted([p, q]));
            let sound: BTreeSet<_> = edges(&self.triangles).into_iter().chain(across).collect();
            self.shear.retain(|&ends| sound.contains(&sorted(ends)));
        }
    }
}
