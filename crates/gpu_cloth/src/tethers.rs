//! Tethers, which hold a fine sheet up when its links cannot.
//!
//! A sub-step passes a pull along only a link or two, so a sheet gives as if sound crossed one spacing in a sub-step. Under
//! an acceleration a, a particle d from the pins of a strip L long then sinks by a·(L·d − d²/2)·c, where c is the sum of
//! the inverse squared speeds of sound of the material and of the solver. A tether is a spring to the nearest held
//! particle, which bears only its own particle. It is just stiff enough to take off the links the share of the load that
//! makes the solver's part of c too large. So the material stays as it is, and a coarse sheet has no tethers at all.

use tumult_softbody::Grid;
use tumult_softbody::internal::{STANDARD_GRAVITY, Settings};

/// The mean strain that the solver may add to a hanging sheet. It is what the default iterations aim for.
const ALLOWED_STRAIN: f32 = 0.008;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tethers {
    /// The furthest that any particle rests from its anchor, in world units. Zero if none is held.
    pub(crate) reach: f32,
}

impl Tethers {
    /// The longest that they could be on a grid.
    pub(crate) fn longest(grid: Grid) -> Self {
        Self { reach: libm::hypotf(grid.cols as f32, grid.rows as f32) * grid.spacing }
    }

    /// The nearest held particle to each, by Danielsson's distance transform: two sweeps, each both ways along every row.
    pub(crate) fn anchored(grid: Grid, held: impl Iterator<Item = u32>) -> (Self, Vec<u32>) {
        const FAR: [i32; 2] = [-(1 << 24); 2];
        let (cols, rows) = (grid.cols, grid.rows);
        let mut nearest = vec![FAR; cols * rows];
        held.map(|index| index as usize)
            .for_each(|index| nearest[index] = [index % cols, index / cols].map(|at| at as i32));
        if nearest.iter().all(|&anchor| anchor == FAR) {
            return (Self::default(), Vec::new());
        }
        let squared =
            |[x, y]: [i32; 2], col: usize, row: usize| (x as i64 - col as i64).pow(2) + (y as i64 - row as i64).pow(2);
        let downward = (0..rows).map(|row| (row, row.saturating_sub(1)));
        for (row, before) in downward.chain((0..rows - 1).rev().map(|row| (row, row + 1))) {
            let mut offer = |col: usize, from: usize| {
                if squared(nearest[from], col, row) < squared(nearest[row * cols + col], col, row) {
                    nearest[row * cols + col] = nearest[from];
                }
            };
            (0..cols).for_each(|col| offer(col, before * cols + col));
            (1..cols).for_each(|col| offer(col, row * cols + col - 1));
            (0..cols - 1).rev().for_each(|col| offer(col, row * cols + col + 1));
        }
        let furthest = nearest.iter().enumerate().map(|(index, &anchor)| squared(anchor, index % cols, index / cols));
        let reach = (furthest.fold(0, i64::max) as f32).sqrt() * grid.spacing;
        (Self { reach }, nearest.into_iter().map(|[x, y]| y as u32 * cols as u32 + x as u32).collect())
    }

    /// The k for which a sub-step of `h` takes k/(k + L·d − d²/2) out of a tether's excess length. Zero if none is needed.
    pub(crate) fn tune(self, settings: &Settings, spacing: f32, stretch_give: f32, h: f32) -> f32 {
        let solver = (settings.nominal_substep() / spacing).powi(2);
        let allowed = 2.0 * ALLOWED_STRAIN / (STANDARD_GRAVITY * settings.units_per_metre * self.reach);
        if solver <= allowed {
            return 0.0;
        }
        let material = stretch_give * solver;
        let share = (solver - allowed) / (material + solver);
        share * h * h / (material + allowed)
    }
}

#[cfg(test)]
mod tests {
    use tumult_softbody::d3::SoftBodyDef;

    use super::*;

    #[test]
    fn each_anchor_is_the_nearest_held_particle() {
        let grid = SoftBodyDef::grid(37, 23, 0.5).as_grid().unwrap().grid;
        let held = [0, 36, 400, 401, 850];
        let (tethers, anchors) = Tethers::anchored(grid, held.into_iter());
        let distance = |a: usize, b: u32| grid.rest(a, true).distance(grid.rest(b as usize, true));
        let mut furthest = 0.0_f32;
        for (index, &anchor) in anchors.iter().enumerate() {
            let nearest = held.iter().map(|&held| distance(index, held)).fold(f32::MAX, f32::min);
            assert!(held.contains(&anchor) && distance(index, anchor) < nearest + 0.05, "particle {index}");
            furthest = furthest.max(nearest);
        }
        assert!((tethers.reach - furthest).abs() < 0.05);
    }
}
