//! The nearest points on a triangle's three edges at once, with no branch. `segment.rs` has the same for one.

use std::ops::{Add, Mul, Sub};

use tumult_math::glam::{Vec3, Vec3A};

/// A vector for each edge, as the X, the Y and the Z of all three.
#[derive(Clone, Copy)]
struct Three([Vec3A; 3]);

impl Three {
    #[inline(always)]
    fn new([a, b, c]: [Vec3; 3]) -> Self {
        Self([Vec3A::new(a.x, b.x, c.x), Vec3A::new(a.y, b.y, c.y), Vec3A::new(a.z, b.z, c.z)])
    }

    #[inline(always)]
    fn splat(vector: Vec3) -> Self {
        Self([Vec3A::splat(vector.x), Vec3A::splat(vector.y), Vec3A::splat(vector.z)])
    }

    #[inline(always)]
    fn dot(self, other: Self) -> Vec3A {
        self.0[0] * other.0[0] + self.0[1] * other.0[1] + self.0[2] * other.0[2]
    }

    /// Which is the shortest.
    #[inline(always)]
    fn shortest(self) -> usize {
        let squares = self.dot(self);
        (squares.cmpeq(Vec3A::splat(squares.min_element())).bitmask() | 4).trailing_zeros() as usize
    }

    #[inline(always)]
    fn get(self, edge: usize) -> Vec3 {
        Vec3::new(self.0[0].to_array()[edge], self.0[1].to_array()[edge], self.0[2].to_array()[edge])
    }
}

impl Add for Three {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self([self.0[0] + other.0[0], self.0[1] + other.0[1], self.0[2] + other.0[2]])
    }
}

impl Sub for Three {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self([self.0[0] - other.0[0], self.0[1] - other.0[1], self.0[2] - other.0[2]])
    }
}

impl Mul<Vec3A> for Three {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factors: Vec3A) -> Self {
        Self([self.0[0] * factors, self.0[1] * factors, self.0[2] * factors])
    }
}

/// Three segments.
#[derive(Clone, Copy)]
pub(super) struct Edges {
    start: Three,
    along: Three,
}

impl Edges {
    #[inline(always)]
    pub(super) fn of([a, b, c]: [Vec3; 3]) -> Self {
        let start = Three::new([a, b, c]);
        Self { start, along: Three::new([b, c, a]) - start }
    }

    #[inline(always)]
    fn at(self, fractions: Vec3A) -> Three {
        // A segment of no length gives NaN, and so its start.
        let fractions = Vec3A::select(fractions.cmpgt(Vec3A::ZERO), fractions, Vec3A::ZERO).min(Vec3A::ONE);
        self.start + self.along * fractions
    }

    #[inline(always)]
    fn nearest(self, points: Three) -> Three {
        self.at((points - self.start).dot(self.along) / self.along.dot(self.along))
    }

    #[inline]
    pub(super) fn nearest_to_point(self, point: Vec3) -> Vec3 {
        let nearest = self.nearest(Three::splat(point));
        nearest.get((nearest - Three::splat(point)).shortest())
    }

    /// The point on the segment, and that on an edge.
    #[inline]
    pub(super) fn nearest_to_segment(self, [from, to]: [Vec3; 2]) -> (Vec3, Vec3) {
        let segment = Self { start: Three::splat(from), along: Three::splat(to - from) };
        let across = segment.along - self.along * (segment.along.dot(self.along) / self.along.dot(self.along));
        let not_parallel = across.dot(across).cmpgt(segment.along.dot(segment.along) * 1e-10);
        let on_lines = (self.start - segment.start).dot(across) / across.dot(across);
        let on_edges = self.nearest(segment.at(Vec3A::select(not_parallel, on_lines, Vec3A::splat(0.5))));
        let on_segment = segment.nearest(on_edges);
        let edge = (on_edges - on_segment).shortest();
        (on_segment.get(edge), on_edges.get(edge))
    }
}
