//! The moments of a set of cells, from which its mass follows.
//!
//! They are whole numbers, so an edit updates them exactly, and they do not depend on the order of the edits.

use tumult_math::glam::{DVec3, IVec3, Mat3};
use tumult_math::{Space, Sym3};

use crate::mass::{MassData, inertia_of};

/// The count of some cells, and the sums of c and of c·cᵀ over their coordinates.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Moments {
    pub(super) count: i64,
    first: [i64; 3],
    second: [[i128; 3]; 3],
}

impl Moments {
    /// Adds a cell, or with a `sign` of −1 takes it away.
    #[inline]
    pub(super) fn add(&mut self, cell: IVec3, sign: i64) {
        let cell = cell.to_array().map(i64::from);
        self.count += sign;
        for (row, (first, second)) in self.first.iter_mut().zip(&mut self.second).enumerate() {
            *first += sign * cell[row];
            second.iter_mut().zip(cell).for_each(|(sum, other)| *sum += i128::from(sign * cell[row] * other));
        }
    }

    /// The mass of these cells, each of this `size` and with the mass `own` about its middle.
    ///
    /// Their middles have the covariance C = (n·Σccᵀ − Σc·Σcᵀ) / n², which adds trace(C)·1 − C to the inertia.
    pub(super) fn mass_data<S: Space>(&self, size: S::Vector, own: MassData<S>) -> MassData<S> {
        if self.count == 0 {
            return MassData::default();
        }
        let (count, size) = (self.count as f64, S::lift(size).as_dvec3());
        let column = |row: usize| {
            let spread = |other: usize| {
                i128::from(self.count) * self.second[row][other]
                    - i128::from(self.first[row]) * i128::from(self.first[other])
            };
            (DVec3::from([0, 1, 2].map(|other| spread(other) as f64)) * size * (size[row] / (count * count))).as_vec3()
        };
        let covariance = Sym3::from_mat3(Mat3::from_cols(column(0), column(1), column(2)));
        let middle = (DVec3::from(self.first.map(|sum| sum as f64)) / count + 0.5) * size;
        MassData {
            mass: own.mass * count as f32,
            center: S::flatten(middle.as_vec3()) + own.center,
            unit_inertia: own.unit_inertia + S::flatten_inertia(inertia_of(covariance)),
        }
    }
}
