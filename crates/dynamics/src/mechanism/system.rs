//! The equations of one solve: rows between bodies, each with a bounded impulse.
//!
//! A row whose speed ends at J·v gives the impulse λ = clamp(λ₀ − w·(J·v − t)). A lock has a weight w far above any mass, and no
//! bounds. A limit or a contact is bounded on one side, a motor or friction on both, and a spring has a modest weight.
//!
//! Once it is known which rows are clamped, which is the *active set*, the change of velocity solves
//! (M + Jᵀ·W·J)·Δv = Jᵀ·λ(v). That matrix is positive definite whatever the rows, so redundant ones need no care. The answer is
//! the minimum of a convex function, so Newton's method with an exact line search always finds it (Todorov, "Convex and
//! analytically-invertible dynamics with contacts and constraints", 2014). Mostly the last solve's active set is right at once.

use tumult_math::SimdLevel;
use tumult_math::simd::{Kernel, Simd, dispatch};

use crate::mechanism::matrix::{Block, BlockMatrix, add_outer, add_scaled, dot};

/// So many rounds go all the way, which changes many rows at once but may cycle. Later ones search along the line.
const FULL_ROUNDS: usize = 5;
const MOST_ROUNDS: usize = 12;
/// Hundreds of stiff rows that jam each other may outlast those. An unfinished answer can be wild, so the bounded rows are then made
/// softer by this factor, up to so many times, though no softer than their own bodies. That soon ends the search.
const SOFTENING: f64 = 16.0;
const MOST_SOFTENINGS: usize = 4;
/// A row keeps its clamp while that makes it wrong by less than this speed. Otherwise rows that bear nothing would flicker.
const TOLERANCE: f64 = 3e-5;

pub(crate) const UNBOUNDED: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

/// The two bodies of some rows.
#[derive(Clone, Copy, Default)]
pub(crate) struct Edge {
    /// Their links. Those past the system's movable ones are immovable.
    pub(crate) ends: [usize; 2],
    /// If both are movable: their block in the matrix, and whether that has the second's rows.
    block: Option<(usize, bool)>,
}

#[derive(Clone, Copy)]
pub(crate) struct Row<const N: usize> {
    edge: Edge,
    pub(crate) jacobian: [[f64; N]; 2],
    pub(crate) weight: f64,
    /// The mass that its own bodies answer with.
    pub(crate) own_mass: f64,
    pub(crate) target: f64,
    /// λ₀: its impulse at the target speed.
    pub(crate) base: f64,
    pub(crate) bounds: [f64; 2],
    /// The part of its impulse that the velocities have had already.
    pub(crate) given: f64,
    /// Its speed before the solve.
    pub(crate) first_speed: f64,
    /// What the solve found.
    pub(crate) speed: f64,
    pub(crate) impulse: f64,
    /// −1 at the lower bound, 1 at the upper, or else 0.
    pub(crate) clamp: i8,
    /// Its weight in the factors, and its speed and impulse at the end of the line being searched.
    factored_weight: f64,
    trial: [f64; 2],
}

impl<const N: usize> Row<N> {
    /// A row that last gave `impulse`, from which it guesses whether it is clamped.
    pub(crate) fn new(
        edge: Edge,
        jacobian: [[f64; N]; 2],
        [weight, own_mass]: [f64; 2],
        bounds: [f64; 2],
        impulse: f64,
    ) -> Self {
        let clamp =
            i8::from(impulse >= 0.999 * bounds[1] && impulse > bounds[0]) - i8::from(impulse <= 0.999 * bounds[0]);
        let (target, base, given, first_speed, speed, factored_weight, trial) = Default::default();
        Self {
            edge,
            jacobian,
            weight,
            own_mass,
            target,
            base,
            bounds,
            given,
            first_speed,
            speed,
            impulse,
            clamp,
            factored_weight,
            trial,
        }
    }

    #[inline(always)]
    pub(crate) fn speed_at(&self, velocities: &[[f64; N]]) -> f64 {
        self.speed_of(|end| velocities[end])
    }

    /// J·v, from the `velocity` of each link.
    #[inline(always)]
    pub(crate) fn speed_of(&self, velocity: impl Fn(usize) -> [f64; N]) -> f64 {
        dot(&self.jacobian[0], &velocity(self.edge.ends[0])) + dot(&self.jacobian[1], &velocity(self.edge.ends[1]))
    }

    /// Has it give exactly `impulse`.
    #[inline]
    pub(crate) fn fix(&mut self, impulse: f64) {
        self.bounds = [impulse; 2];
    }

    /// Starts it afresh for a blow, to stop its speed with an impulse in these bounds.
    #[inline]
    pub(crate) fn aim_blow(&mut self, bounds: [f64; 2]) {
        (self.base, self.given, self.impulse, self.target, self.bounds, self.clamp) = (0.0, 0.0, 0.0, 0.0, bounds, 0);
    }

    #[inline(always)]
    pub(crate) fn unclamped(&self, speed: f64) -> f64 {
        self.base - self.weight * (speed - self.target)
    }

    /// Its impulse at `speed`, if the active set is right.
    #[inline(always)]
    fn modelled(&self, speed: f64) -> f64 {
        if self.clamp == 0 { self.unclamped(speed) } else { self.bounds[usize::from(self.clamp > 0)] }
    }

    #[inline(always)]
    fn active_weight(&self) -> f64 {
        if self.clamp == 0 { self.weight } else { 0.0 }
    }

    #[inline(always)]
    fn clamp_at(&self, speed: f64) -> i8 {
        i8::from(self.unclamped(speed) > self.bounds[1]) - i8::from(self.unclamped(speed) < self.bounds[0])
    }

    /// Corrects its clamp for its speed, and returns whether that changes its impulse.
    #[inline(always)]
    fn reclamp(&mut self, is_searching: bool) -> bool {
        let (impulse, [lower, upper]) = (self.unclamped(self.speed), self.bounds);
        let clamp = self.clamp_at(self.speed);
        if clamp == self.clamp || lower == upper {
            return false;
        }
        // A line search stops just past the speed at which a row takes hold.
        let (right, mass) = if self.clamp == 0 || is_searching {
            (impulse.max(lower).min(upper), self.own_mass)
        } else {
            (impulse, self.weight)
        };
        let is_wrong = (right - self.modelled(self.speed)).abs() > TOLERANCE * mass;
        if is_wrong {
            // Friction that overshoots has most likely stuck. Going straight to the other bound would overshoot again.
            self.clamp = if clamp == -self.clamp && !is_searching { 0 } else { clamp };
        }
        is_wrong
    }
}

/// A row that measures its two links' spins against that of a third.
#[derive(Clone, Copy)]
pub(crate) struct Housed {
    pub(crate) row: usize,
    pub(crate) housing: usize,
}

impl Housed {
    /// Its Jacobian for the housing.
    #[inline(always)]
    fn jacobian<const N: usize>(&self, rows: &[Row<N>]) -> [f64; N] {
        let [a, b] = &rows[self.row].jacobian;
        std::array::from_fn(|axis| -a[axis] - b[axis])
    }
}

#[derive(Default)]
pub(crate) struct System<const N: usize> {
    pub(crate) rows: Vec<Row<N>>,
    pub(crate) housed: Vec<Housed>,
    /// For each movable link: its mass matrix, and an impulse that no row gives.
    pub(crate) masses: Vec<Block<N>>,
    pub(crate) pushes: Vec<[f64; N]>,
    /// For each link: its velocity before the solve, and the change that the solve found.
    pub(crate) velocities: Vec<[f64; N]>,
    pub(crate) changes: Vec<[f64; N]>,
    /// Whether the masses and Jacobians are those in the factors.
    pub(crate) is_factored: bool,
    /// Whether the last solve had to soften rows.
    pub(crate) has_softened: bool,
    trial: Vec<[f64; N]>,
    wrong_rows: Vec<usize>,
    matrix: BlockMatrix<N>,
}

impl<const N: usize> System<N> {
    /// Starts afresh with `count` links, of which the first are `movable`. Rows may then join any of these `pairs`.
    pub(crate) fn reset(&mut self, [movable, count]: [usize; 2], pairs: impl Iterator<Item = [usize; 2]>) {
        self.rows.clear();
        self.housed.clear();
        self.masses.resize(movable, [[0.0; N]; N]);
        for (list, length) in [
            (&mut self.pushes, movable),
            (&mut self.velocities, count),
            (&mut self.changes, count),
            (&mut self.trial, count),
        ] {
            list.clear();
            list.resize(length, [0.0; N]);
        }
        self.matrix.reset(movable, pairs.filter(|&[a, b]| a.max(b) < movable));
        self.is_factored = false;
    }

    /// Makes room for immovable links, up to `count` in all.
    pub(crate) fn add_immovable(&mut self, count: usize) {
        [&mut self.velocities, &mut self.changes, &mut self.trial]
            .into_iter()
            .for_each(|list| list.resize(count, [0.0; N]));
    }

    /// Whether rows may join these two links.
    pub(crate) fn joins(&self, [a, b]: [usize; 2]) -> bool {
        a.max(b) >= self.masses.len() || self.matrix.has_block(a, b)
    }

    /// Lets rows join other `pairs`, which include those of the rows that it has.
    pub(crate) fn reconnect(&mut self, pairs: impl Iterator<Item = [usize; 2]>) {
        let movable = self.masses.len();
        self.matrix.reset(movable, pairs.filter(|&[a, b]| a.max(b) < movable));
        for index in 0..self.rows.len() {
            self.rows[index].edge = self.edge(self.rows[index].edge.ends);
        }
    }

    pub(crate) fn edge(&self, ends @ [a, b]: [usize; 2]) -> Edge {
        Edge { ends, block: (a.max(b) < self.masses.len()).then(|| self.matrix.find(a, b)) }
    }

    /// What the rows' impulses add up to on each movable link.
    pub(crate) fn sum_impulses(&mut self) -> &[[f64; N]] {
        self.pushes.fill([0.0; N]);
        for row in &self.rows {
            for (&end, jacobian) in row.edge.ends.iter().zip(&row.jacobian) {
                self.pushes.get_mut(end).into_iter().for_each(|sum| add_scaled(sum, jacobian, row.impulse));
            }
        }
        for housed in self.housed.iter().filter(|housed| housed.housing < self.masses.len()) {
            add_scaled(&mut self.pushes[housed.housing], &housed.jacobian(&self.rows), self.rows[housed.row].impulse);
        }
        &self.pushes
    }

    /// The work that the immovable links do in the solve in hand, at this `velocity` of each.
    pub(crate) fn work_of_immovable(&self, velocity: impl Fn(usize) -> [f64; N]) -> f64 {
        let ends = self.rows.iter().flat_map(|row| [0, 1].map(|side| (row, row.edge.ends[side], row.jacobian[side])));
        let housings =
            self.housed.iter().map(|housed| (&self.rows[housed.row], housed.housing, housed.jacobian(&self.rows)));
        ends.chain(housings)
            .filter(|&(_, link, _)| link >= self.masses.len())
            .map(|(row, link, jacobian)| (row.given - row.impulse) * dot(&jacobian, &velocity(link)))
            .sum()
    }

    pub(crate) fn solve(&mut self, level: SimdLevel) {
        struct Solve<'a, const N: usize>(&'a mut System<N>);
        impl<const N: usize> Kernel for Solve<'_, N> {
            type Output = ();

            /// It has no lanes, but its loops over blocks gain from wider registers. The order of its sums stays the same.
            #[inline(always)]
            fn run<L: Simd>(self, _: L) {
                let Self(system) = self;
                system.has_softened = false;
                for _ in 0..=MOST_SOFTENINGS {
                    if system.find_active_set() {
                        break;
                    }
                    system.has_softened = true;
                    for row in system.rows.iter_mut().filter(|row| row.bounds != UNBOUNDED) {
                        row.weight = (row.weight / SOFTENING).max(row.own_mass.min(row.weight));
                    }
                }
            }
        }
        dispatch(level, Solve(self));
    }

    /// Returns whether it found one.
    #[inline(always)]
    fn find_active_set(&mut self) -> bool {
        for row in &mut self.rows {
            row.first_speed = row.speed_at(&self.velocities);
            if row.bounds[0] == row.bounds[1] {
                row.clamp = -1;
            } else if row.clamp != 0 && row.modelled(0.0).is_infinite() {
                row.clamp = 0;
            }
        }
        for housed in &self.housed {
            self.rows[housed.row].first_speed += dot(&housed.jacobian(&self.rows), &self.velocities[housed.housing]);
        }
        for round in 0..MOST_ROUNDS {
            self.solve_linear();
            let (searches, mut has_changed) = (round >= FULL_ROUNDS, false);
            let rest = if searches { 1.0 - self.search_line() } else { 0.0 };
            for (change, trial) in self.changes.iter_mut().zip(&self.trial) {
                *change = if searches {
                    std::array::from_fn(|axis| trial[axis] + rest * (change[axis] - trial[axis]))
                } else {
                    *trial
                };
            }
            for row in &mut self.rows {
                let [speed, impulse] = row.trial;
                (row.speed, row.impulse) = if searches {
                    (speed + rest * (row.speed - speed), impulse + rest * (row.impulse - impulse))
                } else {
                    (speed, impulse)
                };
                has_changed |= row.reclamp(round + 1 >= FULL_ROUNDS);
            }
            if !has_changed {
                return true;
            }
        }
        false
    }

    /// Solves with the active set as it stands, for the trial velocities.
    #[inline(always)]
    fn solve_linear(&mut self) {
        let movable = self.masses.len();
        self.trial[..movable].copy_from_slice(&self.pushes);
        for row in &mut self.rows {
            let weight = row.active_weight();
            self.is_factored &= std::mem::replace(&mut row.factored_weight, weight) == weight;
            let impulse = row.modelled(row.first_speed) - row.given;
            for (end, jacobian) in row.edge.ends.into_iter().zip(&row.jacobian).filter(|(end, _)| *end < movable) {
                let mut sum = self.trial[end];
                add_scaled(&mut sum, jacobian, impulse);
                self.trial[end] = sum;
            }
        }
        for housed in self.housed.iter().filter(|housed| housed.housing < movable) {
            let row = &self.rows[housed.row];
            let impulse = row.modelled(row.first_speed) - row.given;
            add_scaled(&mut self.trial[housed.housing], &housed.jacobian(&self.rows), impulse);
        }
        if !std::mem::replace(&mut self.is_factored, true) {
            self.assemble();
            self.matrix.factor();
        }
        self.matrix.solve(&mut self.trial);
        for row in &mut self.rows {
            let speed = row.first_speed + row.speed_at(&self.trial);
            row.trial = [speed, row.modelled(speed)];
        }
        for housed in &self.housed {
            let carried = dot(&housed.jacobian(&self.rows), &self.trial[housed.housing]);
            let row = &mut self.rows[housed.row];
            row.trial = [row.trial[0] + carried, row.modelled(row.trial[0] + carried)];
        }
    }

    /// Fills in M + Jᵀ·W·J.
    #[inline(always)]
    fn assemble(&mut self) {
        self.matrix.fill(&self.masses);
        for Row { edge, jacobian, factored_weight, .. } in self.rows.iter().filter(|row| row.factored_weight > 0.0) {
            for (&end, jacobian) in edge.ends.iter().zip(jacobian) {
                if let Some(block) = self.matrix.diagonal.get_mut(end) {
                    add_outer(block, jacobian, jacobian, *factored_weight);
                }
            }
            if let Some((place, is_flipped)) = edge.block {
                let first = usize::from(is_flipped);
                add_outer(&mut self.matrix.blocks[place], &jacobian[first], &jacobian[1 - first], *factored_weight);
            }
        }
        let movable = self.masses.len();
        for housed in self.housed.iter().filter(|housed| housed.housing < movable) {
            let (row, own) = (&self.rows[housed.row], housed.jacobian(&self.rows));
            add_outer(&mut self.matrix.diagonal[housed.housing], &own, &own, row.factored_weight);
            for (&end, other) in row.edge.ends.iter().zip(&row.jacobian).filter(|(end, _)| **end < movable) {
                let (place, is_flipped) = self.matrix.find(end, housed.housing);
                let [rows, columns] = if is_flipped { [&own, other] } else { [other, &own] };
                add_outer(&mut self.matrix.blocks[place], rows, columns, row.factored_weight);
            }
        }
    }

    /// The share of the way to the trial velocities at which the cost is least, by bisection.
    ///
    /// Both ends of the line satisfy M·Δv = Jᵀ·λ for their modelled impulses. So the cost's slope is the sum over the rows of the
    /// change in speed times what the modelled impulse is out by.
    #[inline(never)]
    fn search_line(&mut self) -> f64 {
        let Self { rows, wrong_rows, .. } = self;
        // A row whose clamp is right at both ends is right all along.
        let is_wrong = |row: &Row<N>| {
            row.clamp_at(row.speed) != row.clamp
                || row.clamp_at(row.trial[0]) != row.clamp
                || (row.impulse - row.modelled(row.speed)).abs() > 1e-3 * TOLERANCE * row.own_mass
        };
        wrong_rows.clear();
        wrong_rows.extend((0..rows.len()).filter(|&index| rows[index].bounds != UNBOUNDED && is_wrong(&rows[index])));
        let slope = |share: f64| -> f64 {
            let of_row = |row: &Row<N>| {
                let (faster, more) = (row.trial[0] - row.speed, row.trial[1] - row.impulse);
                let impulse = row.unclamped(row.speed + share * faster).max(row.bounds[0]).min(row.bounds[1]);
                faster * (row.impulse + share * more - impulse)
            };
            wrong_rows.iter().map(|&index| of_row(&rows[index])).sum()
        };
        if slope(1.0) <= 0.0 {
            return 1.0;
        }
        let halve = |[low, high]: [f64; 2], _| {
            let middle = 0.5 * (low + high);
            if slope(middle) > 0.0 { [low, middle] } else { [middle, high] }
        };
        (0..22).fold([0.0, 1.0], halve)[1]
    }
}
