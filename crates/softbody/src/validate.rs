//! Cross-checks of a soft body's topology and state.

use tumult_core::Result;
use tumult_math::{Space, Vector, check};

use crate::build::link_length;
use crate::geometry::{area, volume};
use crate::state::{Hold, State};
use crate::topology::{MAX_PARTICLES, Topology, TopologyKind};

impl Topology {
    /// Says what is wrong with one that came from a file, if anything is.
    pub(crate) fn check(&self, is_2d: bool) -> Result<()> {
        let count = check::within("particle count", self.len(), 0..=MAX_PARTICLES)?;
        for (name, length) in [
            ("count of masses", self.relative_masses.len()),
            ("count of welds", self.weld_roots.len()),
            ("count of uvs", self.uvs.len()),
        ] {
            check::within(name, length, count..=count)?;
        }
        for index in 0..count {
            let weld_root = check::within("weld", self.weld_roots[index], 0..=index as u32)? as usize;
            check::within("weld", self.weld_roots[weld_root] as usize, weld_root..=weld_root)?;
            check::within(
                "relative mass",
                self.relative_masses[index],
                if weld_root == index { 1e-18..=1e18 } else { 0.0..=0.0 },
            )?;
            check::bounded("particle position", self.rest[index])?;
            check::finite("texture coordinates", self.uvs[index])?;
        }
        for (name, links) in [("link", &self.stretch), ("diagonal", &self.shear), ("outline", &self.outline)] {
            self.check_joins(name, links)?;
            links.iter().try_for_each(|&ends| link_length("link length", self.rest_length(ends)).map(drop))?;
        }
        self.check_joins("bend", &self.bends)?;
        for sides in self.bends.iter().flat_map(|&[a, b, c]| [[a, b], [b, c]]) {
            link_length("link length", self.rest_length(sides))?;
        }
        self.check_joins("tetrahedron", &self.tetrahedra)?;
        for &(ends, spring) in &self.springs {
            self.check_joins("spring", &[ends])?;
            spring.fitted(f32::NAN).map(drop)?;
        }
        self.triangles.iter().flatten().try_for_each(|&corner| self.weld_root(corner as usize).map(drop))?;
        self.check_kind(is_2d)?;
        self.check_additions()
    }

    /// Checks its paint, its stitches, its cuts and its permanent set.
    fn check_additions(&self) -> Result<()> {
        for paint in [&self.stiffness, &self.bend_stiffness].into_iter().filter(|paint| !paint.is_empty()) {
            check::within("count of painted stiffnesses", paint.len(), self.len()..=self.len())?;
            paint
                .iter()
                .try_for_each(|&stiffness| check::within("painted stiffness", stiffness, 0.0..=1.0).map(drop))?;
        }
        for stitch in &self.stitches {
            self.check_joins("stitch", &[stitch.ends])?;
            check::within("length of a stitch", stitch.thread, 0.0..=f64::MAX)?;
        }
        let is_cell = |name, cell: u32| check::within(name, i64::from(cell), 0..=self.cell_count() as i64 - 1);
        for &[cell, other] in &self.severed {
            check::within("severed cell", i64::from(cell), 0..=is_cell("severed cell", other)? - 1)?;
        }
        self.set
            .lengths
            .values()
            .try_for_each(|&factor| check::within("plastic stretch", factor, 0.1..=10.0).map(drop))?;
        self.set.bows.values().try_for_each(|&bow| check::within("plastic bow", bow, 0.0..=1e7).map(drop))?;
        self.set.folds.values().try_for_each(|&angle| check::bounded("plastic fold", angle).map(drop))?;
        for (&cell, plastic) in &self.set.cells {
            is_cell("plastic cell", cell)?;
            check::within("change of a plastic cell's size", plastic.determinant(), 0.5..=2.0)?;
            plastic
                .to_cols_array()
                .into_iter()
                .try_for_each(|entry| check::within("plastic strain", entry, -100.0..=100.0).map(drop))?;
        }
        Ok(())
    }

    fn check_joins<const N: usize>(&self, name: &'static str, joins: &[[u32; N]]) -> Result<()> {
        let is_sound = |join: &&[u32; N]| {
            (0..N)
                .all(|at| self.weld_roots.get(join[at] as usize) == Some(&join[at]) && !join[..at].contains(&join[at]))
        };
        joins.iter().find(|join| !is_sound(join)).map_or(Ok(()), |join| {
            Err(check::invalid(
                name,
                format_args!("{join:?} must be different particles that are not welded to others"),
            ))
        })
    }

    fn check_kind(&self, is_2d: bool) -> Result<()> {
        if let TopologyKind::Grid(grid) = self.kind {
            grid.checked()?;
            check::within("particle count", self.len(), grid.cols * grid.rows..=MAX_PARTICLES)?;
        }
        if self.kind != TopologyKind::Sheet {
            self.check_joins("triangle", &self.triangles)?;
        }
        let is_solid = self.kind == TopologyKind::Solid;
        let strays = [
            (!self.tetrahedra.is_empty() && (is_2d || !is_solid), "only a 3D solid has tetrahedra"),
            (!self.outline.is_empty() && !is_2d, "only a 2D body has an outline"),
            (!self.triangles.is_empty() && self.kind == TopologyKind::Strands, "strands have no triangles"),
            (is_2d && self.kind == TopologyKind::Sheet, "there is no sheet in 2D"),
            (self.tetrahedra.iter().any(|&cell| volume(self.at_rest(cell)) <= 0.0), "a cell has no volume"),
            (
                is_2d && is_solid && self.triangles.iter().any(|&cell| area(self.at_rest(cell)) <= 0.0),
                "a cell has no area",
            ),
        ];
        strays.iter().find(|stray| stray.0).map_or(Ok(()), |stray| Err(check::invalid("soft body", stray.1)))
    }
}

impl<S: Space> State<S> {
    pub(crate) fn validate(&self) -> Result<(), String> {
        let (topology, count) = (&*self.topology, self.topology.len());
        topology.check(self.settings.is_2d).map_err(|error| error.to_string())?;
        self.skin.iter().try_for_each(|skin| skin.check(count)).map_err(|error| error.to_string())?;
        let ensure = |holds: bool, fault: &str| if holds { Ok(()) } else { Err(fault.to_owned()) };
        let vectors = [&self.positions, &self.velocities, &self.displacements];
        ensure(
            vectors.iter().all(|vectors| vectors.len() == count) && self.rounding_errors.len() == count,
            "its arrays differ in length",
        )?;
        ensure(vectors.into_iter().flatten().all(|vector| vector.is_finite()), "a particle is not finite")?;
        let mut welds = topology.weld_roots.iter().zip(&self.positions);
        ensure(welds.all(|(&weld_root, &at)| at == self.positions[weld_root as usize]), "a weld has opened")?;

        let leads = |particle: u32| topology.weld_roots.get(particle as usize) == Some(&particle);
        ensure(self.held.is_sorted_by(|a, b| a.particle < b.particle), "a particle is held twice")?;
        ensure(self.held.iter().all(|held| leads(held.particle)), "a pin is on a missing or welded particle")?;
        ensure(self.forces.iter().all(|force| leads(force.0)), "a force is on a missing or welded particle")?;
        ensure(self.held.iter().filter(|held| held.hold == Hold::Grab).count() <= 1, "two particles are grabbed")?;
        ensure(self.layout.as_ref().is_none_or(|layout| layout.slots.len() == count), "the solver's plan is stale")
    }
}
