//! Which particles are solved together.
//!
//! A drop that has left the level falls ever faster, and would set the sub-step and the search range of all. So *strays*, which are fast
//! and will meet nothing for a while, are solved apart from the rest.

use std::ops::Range;

use tumult_core::Filter;
use tumult_math::{Aabb, Space, Vector};

use crate::state::State;
use crate::step::around::Around;

/// A particle is fast over this many spacings a second, which is about where it starts to shorten the rounds.
const FAST: f32 = 60.0;
/// A stray meets nothing for this many seconds.
const HORIZON: f32 = 0.5;
/// With more tests of paths against colliders than this, there are taken to be no strays.
const MAX_TESTS: usize = 1 << 20;

/// One particle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    /// Its index in its fluid.
    pub(crate) index: u32,
    /// The low bits of its id.
    pub(crate) id: u32,
    /// Its substance in the [`Mixture`](crate::step::mixture::Mixture).
    pub(crate) kind: u16,
}

/// Some particles of the fluids that step together, fluid by fluid.
#[derive(Default)]
pub(crate) struct Roster {
    pub(crate) entries: Vec<Entry>,
    /// Those of each fluid.
    pub(crate) members: Vec<Range<usize>>,
}

impl Roster {
    pub(crate) fn indices_of(&self, member: usize) -> impl Iterator<Item = usize> + Clone {
        self.entries[self.members[member].clone()].iter().map(|entry| entry.index as usize)
    }

    fn end_member(&mut self) {
        self.members.push(self.members.last().map_or(0, |last| last.end)..self.entries.len());
    }
}

/// A filter that meets all that any of the fluids does.
pub(crate) fn joint_filter<S: Space>(states: &[&mut State<S>]) -> Filter {
    states.iter().fold(Filter::NONE, |all, state| all.union(state.def.filter))
}

/// Memory for finding the strays.
pub(crate) struct StraySearch<S: Space> {
    /// Each one's fluid and index, and the box of its path.
    strays: Vec<(usize, usize, Aabb<S>)>,
    obstacles: Vec<Aabb<S>>,
}

impl<S: Space> Default for StraySearch<S> {
    fn default() -> Self {
        Self { strays: Vec::new(), obstacles: Vec::new() }
    }
}

impl<S: Space> StraySearch<S> {
    /// Lists the strays in the second roster, and the rest in the first.
    pub(crate) fn split(&mut self, states: &[&mut State<S>], around: Around<'_, S>, rosters: [&mut Roster; 2]) {
        self.find(states, around);
        let [rest, strays] = rosters;
        for roster in [&mut *rest, &mut *strays] {
            roster.entries.clear();
            roster.members.clear();
        }
        let (mut found, mut first_kind) = (self.strays.iter().peekable(), 0);
        for (member, state) in states.iter().enumerate() {
            let entries = |range: Range<usize>| {
                let particles = state.ids[range.clone()].iter().zip(&state.material_ids[range.clone()]);
                range.zip(particles).map(move |(index, (id, material))| Entry {
                    index: index as u32,
                    id: (id.to_bits() as u32).wrapping_add((member as u32) << 26),
                    kind: first_kind + u16::from(material.to_bits()),
                })
            };
            let mut next = 0;
            while let Some(&(_, index, _)) = found.next_if(|stray| stray.0 == member) {
                rest.entries.extend(entries(next..index));
                strays.entries.extend(entries(index..index + 1));
                next = index + 1;
            }
            rest.entries.extend(entries(next..state.ids.len()));
            rest.end_member();
            strays.end_member();
            first_kind += state.materials.len() as u16 + 1;
        }
    }

    fn find(&mut self, states: &[&mut State<S>], Around { world, meshes, .. }: Around<'_, S>) {
        self.strays.clear();
        let is_fast = |state: &State<S>, velocity: &S::Vector| {
            state.def.bounds.is_none() && velocity.length_squared() > (FAST * state.sizes.spacing).powi(2)
        };
        if !states.iter().any(|state| state.velocities.iter().any(|velocity| is_fast(state, velocity))) {
            return;
        }
        let (mut others, mut has_others) = (Aabb::<S>::empty(), false);
        for (member, state) in states.iter().enumerate() {
            let fall = state.gravity_in(world) * (0.5 * HORIZON * HORIZON);
            for (index, (&at, velocity)) in state.positions.iter().zip(&state.velocities).enumerate() {
                let own = Aabb::new(at, at).grown(2.0 * state.sizes.support_radius);
                if is_fast(state, velocity) {
                    self.strays.push((member, index, own.swept(*velocity * HORIZON).swept(fall)));
                } else {
                    (others, has_others) = (others.union(&own), true);
                }
            }
        }
        self.obstacles.clear();
        self.obstacles.extend(meshes.into_iter().flat_map(|meshes| {
            let bounds = meshes.meshes.iter().map(|mesh| meshes.bounds_of(mesh));
            bounds.map(|bounds| Aabb::new(S::flatten(bounds.min()), S::flatten(bounds.max())))
        }));
        let paths = self.strays.iter().map(|stray| stray.2).filter(|path| !path.overlaps(&others));
        if let Some((world, paths)) = world.zip(paths.reduce(|all, path| all.union(&path))) {
            world.pieces_in(&paths, joint_filter(states), HORIZON, &mut |piece| self.obstacles.push(piece.bounds));
        }
        if !has_others || self.obstacles.len() * self.strays.len() > MAX_TESTS {
            return self.strays.clear();
        }
        // What is kept with the rest keeps its neighbours there too.
        let mut kept = others;
        self.strays.retain(|&(member, index, path)| {
            let is_stray = !path.overlaps(&others) && !self.obstacles.iter().any(|obstacle| obstacle.overlaps(&path));
            let at = states[member].positions[index];
            kept = if is_stray { kept } else { kept.union(&Aabb::new(at, at)) };
            is_stray
        });
        self.strays.retain(|(.., path)| !path.overlaps(&kept));
    }
}
