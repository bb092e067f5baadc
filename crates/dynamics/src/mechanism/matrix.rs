//! A sparse symmetric matrix of N × N blocks, one row of them for each body, and its factorisation as L·D·Lᵀ.

use crate::mechanism::elimination::{Elimination, Pivot};

pub(crate) type Block<const N: usize> = [[f64; N]; N];

/// A pivot is at least this share of its entry before elimination. Less than that is rounding.
const LEAST_PIVOT: f64 = 1e-15;

/// A loop of up to six turns, written out. The compiler leaves triangular loops rolled, which keeps their blocks out of registers.
macro_rules! unrolled {
    ($index:ident in $count:expr, $body:expr) => {
        unrolled!($index in $count, $body, 0 1 2 3 4 5)
    };
    ($index:ident in $count:expr, $body:expr, $($turn:literal)+) => {{
        $(if let Some($index) = Some($turn as usize).filter(|&turn| turn < $count) {
            $body
        })+
    }};
}

#[derive(Default)]
pub(crate) struct BlockMatrix<const N: usize> {
    /// For each node. Once factored, it has Lᵀ above its diagonal and D⁻¹ on it.
    pub(crate) diagonal: Vec<Block<N>>,
    /// Each has the rows of the earlier node, and the columns of the later. Once factored, it is L⁻¹ times that.
    pub(crate) blocks: Vec<Block<N>>,
    order: Elimination,
    floors: Vec<[f64; N]>,
}

impl<const N: usize> BlockMatrix<N> {
    /// Starts afresh with `count` nodes and blocks between these `pairs` of them.
    pub(crate) fn reset(&mut self, count: usize, pairs: impl Iterator<Item = [usize; 2]>) {
        self.diagonal.resize(count, [[0.0; N]; N]);
        self.floors.resize(count, [0.0; N]);
        self.order.plan(count, pairs, usize::MAX);
        self.blocks.resize(self.order.later_nodes.len(), [[0.0; N]; N]);
    }

    pub(crate) fn has_block(&self, a: usize, b: usize) -> bool {
        self.order.find(a, b).is_some()
    }

    /// The place of the block between two joined nodes, and whether it has the second's rows.
    #[inline]
    pub(crate) fn find(&self, a: usize, b: usize) -> (usize, bool) {
        self.order.find(a, b).expect("joined nodes have a block")
    }

    /// Sets the blocks on the diagonal, and zeroes the rest.
    #[inline(always)]
    pub(crate) fn fill(&mut self, diagonal: &[Block<N>]) {
        self.diagonal.copy_from_slice(diagonal);
        self.blocks.fill([[0.0; N]; N]);
    }

    #[inline(always)]
    pub(crate) fn factor(&mut self) {
        for (floors, block) in self.floors.iter_mut().zip(&self.diagonal) {
            *floors = std::array::from_fn(|axis| LEAST_PIVOT * block[axis][axis]);
        }
        for rank in 0..self.order.pivots.len() {
            let Pivot { node, later } = self.order.pivots[rank].clone();
            let own = factor_block(self.diagonal[node], &self.floors[node]);
            self.diagonal[node] = own;
            for place in later.clone() {
                let mut block = self.blocks[place];
                unrolled!(row in N, {
                    let above = block[row];
                    unrolled!(below in N, if below > row {
                        add_scaled(&mut block[below], &above, -own[row][below]);
                    });
                });
                self.blocks[place] = block;
                subtract_product(&mut self.diagonal[self.order.later_nodes[place]], [&block, &block], &own);
                for other in later.start..place {
                    let (between, is_flipped) = self.find(self.order.later_nodes[other], self.order.later_nodes[place]);
                    let other = self.blocks[other];
                    let pair = if is_flipped { [&block, &other] } else { [&other, &block] };
                    subtract_product(&mut self.blocks[between], pair, &own);
                }
            }
        }
    }

    /// Replaces the right-hand side by the solution.
    #[inline(always)]
    pub(crate) fn solve(&self, values: &mut [[f64; N]]) {
        for Pivot { node, later } in &self.order.pivots {
            let (own, mut value) = (&self.diagonal[*node], values[*node]);
            unrolled!(row in N, unrolled!(below in N, if below > row {
                value[below] -= own[row][below] * value[row];
            }));
            values[*node] = value;
            for place in later.clone() {
                let mut sum = values[self.order.later_nodes[place]];
                for row in 0..N {
                    add_scaled(&mut sum, &self.blocks[place][row], -value[row] * own[row][row]);
                }
                values[self.order.later_nodes[place]] = sum;
            }
        }
        for Pivot { node, later } in self.order.pivots.iter().rev() {
            let (own, mut value) = (&self.diagonal[*node], values[*node]);
            for place in later.clone() {
                for (value, row) in value.iter_mut().zip(&self.blocks[place]) {
                    *value -= dot(row, &values[self.order.later_nodes[place]]);
                }
            }
            unrolled!(from_last in N, {
                let row = N - 1 - from_last;
                value[row] *= own[row][row];
                unrolled!(back in N, if back < from_last {
                    value[row] -= own[row][N - 1 - back] * value[N - 1 - back];
                });
            });
            values[*node] = value;
        }
    }
}

#[inline(always)]
fn factor_block<const N: usize>(mut block: Block<N>, floors: &[f64; N]) -> Block<N> {
    unrolled!(row in N, {
        let (pivot, inverse) = (block[row], block[row][row].max(floors[row]).recip());
        unrolled!(below in N, if below > row {
            block[row][below] = pivot[below] * inverse;
            add_scaled(&mut block[below], &pivot, -pivot[below] * inverse);
        });
        block[row][row] = inverse;
    });
    block
}

/// Takes aᵀ·D⁻¹·b from `from`, where D is that of the block `factored`.
#[inline(always)]
fn subtract_product<const N: usize>(from: &mut Block<N>, [a, b]: [&Block<N>; 2], factored: &Block<N>) {
    let mut sum = *from;
    for row in 0..N {
        add_outer(&mut sum, &a[row], &b[row], -factored[row][row]);
    }
    *from = sum;
}

/// Adds `scale`·a·bᵀ to `to`.
#[inline(always)]
pub(crate) fn add_outer<const N: usize>(to: &mut Block<N>, a: &[f64; N], b: &[f64; N], scale: f64) {
    for row in 0..N {
        add_scaled(&mut to[row], b, scale * a[row]);
    }
}

#[inline(always)]
pub(crate) fn add_scaled<const N: usize>(to: &mut [f64; N], values: &[f64; N], scale: f64) {
    for index in 0..N {
        to[index] += values[index] * scale;
    }
}

#[inline(always)]
pub(crate) fn dot<const N: usize>(a: &[f64; N], b: &[f64; N]) -> f64 {
    (1..N).fold(a[0] * b[0], |sum, index| sum + a[index] * b[index])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_solves_a_system_with_loops() {
        let edges = [(0, 1), (1, 2), (2, 3), (3, 0), (1, 4), (4, 3), (2, 5), (0, 2)];
        let row = |seed: usize| [1, 2, 3].map(|axis| ((seed * 7 + axis * 13) % 11) as f64 - 5.0);
        let (mut matrix, expected) = (BlockMatrix::<3>::default(), Vec::from_iter((0..6).map(|node| row(node + 40))));
        matrix.reset(6, edges.into_iter().map(Into::into));
        matrix.fill(&[[[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]; 6]);
        let mut values = expected.clone();
        for (index, &(a, b)) in edges.iter().enumerate() {
            let (on_a, on_b, (place, is_flipped)) = (row(index), row(index + 20), matrix.find(a, b));
            add_outer(&mut matrix.diagonal[a], &on_a, &on_a, 1.0);
            add_outer(&mut matrix.diagonal[b], &on_b, &on_b, 1.0);
            let (rows, columns) = if is_flipped { (on_b, on_a) } else { (on_a, on_b) };
            add_outer(&mut matrix.blocks[place], &rows, &columns, 1.0);
            let speed = dot(&on_a, &expected[a]) + dot(&on_b, &expected[b]);
            add_scaled(&mut values[a], &on_a, speed);
            add_scaled(&mut values[b], &on_b, speed);
        }
        matrix.factor();
        matrix.solve(&mut values);
        assert!(values.as_flattened().iter().zip(expected.as_flattened()).all(|(a, b)| (a - b).abs() < 1e-9));
    }
}
