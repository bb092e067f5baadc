//! Splitting a particle in two, so that the cells on one side go with the new one (Müller and others, 2007).

use std::collections::{BTreeMap, BTreeSet};

use tumult_math::Space;
use tumult_math::glam::Vec3;

use crate::event::SoftEvent;
use crate::state::State;
use crate::topology::{Topology, TopologyKind, edges, hinges, sorted};

/// A solid's new faces are drawn back by this share of the way to their cells' middle. Faces that touched at rest would never collide.
const KERF: f32 = 0.2;

/// The cells about each particle.
pub(crate) struct Fans(Vec<Vec<usize>>);

impl<S: Space> State<S> {
    /// Adds a particle that is where `particle` is, and moves as it does. It takes `fraction` of its mass.
    fn copy_particle(&mut self, particle: u32, fraction: f32) -> u32 {
        let (index, topology) = (particle as usize, self.structure_mut());
        let share = topology.relative_masses[index] * fraction;
        topology.relative_masses[index] -= share;
        let copy = topology.push_copy(index, share);
        self.skin.iter_mut().for_each(|skin| skin.push(Some(index)));
        self.positions.push(self.positions[index]);
        self.rounding_errors.push(self.rounding_errors[index]);
        self.velocities.push(self.velocities[index]);
        self.displacements.push(self.displacements[index]);
        self.events.push(SoftEvent::Torn { particle: index, copy: copy as usize, position: self.positions[index] });
        copy
    }

    /// Parts a rope at a particle, from its link `toward` another, unless it ends there.
    pub(crate) fn split_strand(&mut self, at: u32, toward: u32) -> bool {
        let is_inner = self.topology.stretch.iter().filter(|ends| ends.contains(&at)).count() > 1;
        if is_inner {
            let (copy, topology) = (self.copy_particle(at, 0.5), self.structure_mut());
            let link = topology.stretch.iter_mut().filter(|ends| sorted(**ends) == sorted([at, toward]));
            link.for_each(|ends| rename(ends, at, copy));
            topology.set.copy_length([at, toward], [copy, toward]);
            topology.bends.iter_mut().filter(|row| row[1] == toward).for_each(|row| rename(row, at, copy));
            topology.outline.clear();
        }
        is_inner
    }

    /// Splits a particle until its cells are all joined by their sides.
    pub(crate) fn split_loose(&mut self, particle: u32, fans: &mut Fans) {
        while let Some(part) = fans.loose_part(&self.topology, particle) {
            self.split(particle, &part, fans);
        }
    }

    /// Gives some of the cells about a particle to a copy of it.
    pub(crate) fn split(&mut self, particle: u32, taken: &[usize], fans: &mut Fans) -> u32 {
        let (count, kept) = (fans.about(particle).len(), fans.about(particle).iter().filter(|at| !taken.contains(at)));
        let kept: Vec<_> = kept.copied().collect();
        let (far, near) = (self.topology.corners_of(taken), self.topology.corners_of(&kept));
        let copy = self.copy_particle(particle, taken.len() as f32 / count as f32);

        // Each welded vertex gets a copy of its own, since it has its own attributes.
        let mut copies = BTreeMap::from([(particle, copy)]);
        for &cell in taken {
            if !self.topology.tetrahedra.is_empty() {
                rename(&mut self.structure_mut().tetrahedra[cell], particle, copy);
                continue;
            }
            for corner in self.topology.triangles[cell] {
                if self.topology.weld_roots[corner as usize] == particle {
                    let new = *copies.entry(corner).or_insert_with(|| self.copy_particle(corner, 0.0));
                    let topology = self.structure_mut();
                    topology.weld_roots[new as usize] = copy;
                    rename(&mut topology.triangles[cell], corner, new);
                }
            }
        }
        let topology = self.structure_mut();
        for links in [&mut topology.stretch, &mut topology.shear] {
            for index in 0..links.len() {
                let [a, b] = links[index];
                let other = if a == particle { b } else { a };
                if links[index].contains(&particle) && far.contains(&other) {
                    if near.contains(&other) {
                        links.push([copy, other])
                    } else {
                        links[index] = [copy, other]
                    }
                    topology.set.copy_length([a, b], [copy, other]);
                }
            }
        }
        let is_far = |other: &u32| *other == particle || (far.contains(other) && !near.contains(other));
        for row in topology.bends.iter_mut().filter(|row| row.contains(&particle)) {
            if if row[1] == particle { row.iter().all(is_far) } else { is_far(&row[1]) } {
                rename(row, particle, copy);
            }
        }
        fans.0.resize(topology.len(), Vec::new());
        (fans.0[particle as usize], fans.0[copy as usize]) = (kept, taken.to_vec());
        copy
    }

    /// Mends what follows from the cells, if there are more particles than `before`. The events say which were split.
    pub(crate) fn finish_splitting(&mut self, before: usize, fans: &Fans) {
        if self.topology.len() == before {
            return;
        }
        self.structure_mut().drop_what_spans_tears();
        self.escaped_gas = self.settings.gas.take().or(self.escaped_gas);
        if self.topology.kind == TopologyKind::Solid {
            let split: BTreeSet<_> =
                self.events.iter().flat_map(|&SoftEvent::Torn { particle, copy, .. }| [particle, copy]).collect();
            split.into_iter().for_each(|particle| self.draw_back(particle, fans.about(particle as u32)));
            self.structure_mut().find_surface();
            self.settings.self_collision = true;
        }
    }

    /// Moves a particle into its cells, at rest and as it is now, unless that would crush one.
    fn draw_back(&mut self, particle: usize, fan: &[usize]) {
        let middle = |topology: &Topology, at: &dyn Fn(u32) -> Vec3| {
            fan.iter().map(|&cell| topology.cell_center(cell, at) - at(particle as u32)).sum::<Vec3>()
                / fan.len() as f32
        };
        let shift = middle(&self.topology, &|at| S::lift(self.positions[at as usize])) * KERF;
        let topology = self.structure_mut();
        let (sizes, rest): (Vec<_>, _) =
            (fan.iter().map(|&cell| topology.cell_size(cell)).collect(), topology.rest[particle]);
        topology.rest[particle] = rest + middle(topology, &|at| topology.rest[at as usize]) * KERF;
        if fan.iter().zip(sizes).all(|(&cell, size)| topology.cell_size(cell) > 0.5 * size) {
            self.positions[particle] += S::flatten(shift);
        } else {
            topology.rest[particle] = rest;
        }
    }
}

fn rename(particles: &mut [u32], from: u32, to: u32) {
    particles.iter_mut().filter(|particle| **particle == from).for_each(|particle| *particle = to);
}

impl Fans {
    pub(crate) fn of(topology: &Topology) -> Self {
        Self(topology.fans())
    }

    pub(crate) fn about(&self, particle: u32) -> &[usize] {
        self.0.get(particle as usize).map_or(&[], Vec::as_slice)
    }

    /// The cells that are joined to one by a side. Some come twice.
    pub(crate) fn neighbours(&self, topology: &Topology, cell: usize) -> impl Iterator<Item = usize> {
        // Every side has one of any two corners.
        let [a, b, ..] = topology.cell(cell);
        self.about(a).iter().chain(self.about(b)).copied().filter(move |&other| are_joined(topology, cell, other))
    }

    /// Some cells about a particle that share no side with the rest, if there are such.
    fn loose_part(&self, topology: &Topology, particle: u32) -> Option<Vec<usize>> {
        let (mut rest, mut next) = (self.about(particle).to_vec(), 0);
        let mut part = vec![rest.pop()?];
        while let Some(&cell) = part.get(next) {
            part.extend(rest.extract_if(.., |&mut other| are_joined(topology, cell, other)));
            next += 1;
        }
        (!rest.is_empty()).then_some(part)
    }
}

/// Whether two cells share a side that has not been cut.
fn are_joined(topology: &Topology, cell: usize, other: usize) -> bool {
    let (count, others) = (topology.corners_of_a_cell(), topology.cell(other));
    topology.cell(cell)[..count].iter().filter(|corner| others.contains(corner)).count() + 1 >= count
        && !topology.severed.contains(&sorted([cell as u32, other as u32]))
}

impl Topology {
    /// Removes the bends and the diagonals that reach across a tear, and forgets the cuts that have opened.
    fn drop_what_spans_tears(&mut self) {
        let links: BTreeSet<_> = self.stretch.iter().map(|&ends| sorted(ends)).collect();
        self.bends.retain(|&[a, b, c]| links.contains(&sorted([a, b])) && links.contains(&sorted([b, c])));
        if let TopologyKind::Grid(_) = self.kind {
            let across = hinges(&self.triangles).into_iter().map(|[_, _, p, q]| sorted([p, q]));
            let sound: BTreeSet<_> = edges(&self.triangles).into_iter().chain(across).collect();
            self.shear.retain(|&ends| sound.contains(&sorted(ends)));
        }
        let mut severed = std::mem::take(&mut self.severed);
        severed.retain(|&[cell, other]| are_joined(self, cell as usize, other as usize));
        self.severed = severed;
    }
}
