//! Cross-checks of a soft body's state.

use tumult_math::Space;
use tumult_math::internal::Vector;

use crate::state::{Hold, State};

impl<S: Space> State<S> {
    pub(crate) fn validate(&self) -> Result<(), &'static str> {
        let (structure, count) = (&*self.structure, self.structure.len());
        let ensure = |holds: bool, fault| if holds { Ok(()) } else { Err(fault) };
        let lengths = [&self.positions, &self.velocities].map(Vec::len).into_iter();
        let mut lengths = lengths.chain([self.residues.len(), structure.shares.len(), structure.uvs.len()]);
        ensure(
            lengths.all(|length| length == count) && structure.leaders.len() == count,
            "its arrays differ in length",
        )?;
        ensure(
            self.positions.iter().chain(&self.velocities).all(|vector| vector.is_finite()),
            "a particle is not finite",
        )?;

        let leads = |particle: &u32| structure.leaders.get(*particle as usize) == Some(particle);
        for (index, leader) in structure.leaders.iter().enumerate() {
            ensure(leads(leader) && *leader as usize <= index, "a weld does not lead to an earlier leader")?;
            ensure(self.positions[index] == self.positions[*leader as usize], "a weld has opened")?;
            ensure((structure.shares[index] > 0.0) == (*leader as usize == index), "only leaders may have mass")?;
        }
        let springs = structure.springs.iter().map(|(ends, _)| ends);
        let links = structure.stretch.iter().chain(&structure.shear).chain(&structure.outline).chain(springs);
        let mut joined =
            links.flatten().chain(structure.bends.as_flattened()).chain(structure.tetrahedra.as_flattened());
        ensure(joined.all(leads), "a constraint is on a particle that is not a leader")?;
        ensure(
            structure.triangles.as_flattened().iter().all(|&corner| (corner as usize) < count),
            "a corner is missing",
        )?;

        ensure(self.held.is_sorted_by(|a, b| a.particle < b.particle), "the pins are out of order")?;
        ensure(self.held.iter().all(|held| leads(&held.particle)), "a pin is not on a leader")?;
        ensure(self.held.iter().filter(|held| held.hold == Hold::Grab).count() <= 1, "two particles are grabbed")?;
        ensure(self.plan.as_ref().is_none_or(|plan| plan.slots.len() == count), "the solver's plan is stale")
    }
}
