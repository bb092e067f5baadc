//! The values that operations are given: ordinary ones, or among them some that are bad or absurd.

use tumult::collide::{CellKind, CellRun, ShapeDesc};
use tumult::math::Aabb;

use tumult_testkit::*;

/// Some are refused everywhere. The rest are allowed in places, and must then do no harm.
const ODD: [f32; 12] =
    [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 0.0, -0.0, -1.0, 1e-30, 1e-4, 3e3, -1e8, 1e9, f32::MAX];

pub(crate) struct Dice {
    pub(crate) random: Random,
    /// Whether the operation in hand may get odd values.
    pub(crate) is_wild: bool,
}

impl Dice {
    pub(crate) fn below(&mut self, count: usize) -> usize {
        self.random.below(count)
    }

    pub(crate) fn flag(&mut self) -> bool {
        self.below(2) == 0
    }

    pub(crate) fn is_odd(&mut self) -> bool {
        self.is_wild && self.below(3) == 0
    }

    pub(crate) fn one_of<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let mut items = Vec::from_iter(items);
        (!items.is_empty()).then(|| items.swap_remove(self.below(items.len())))
    }

    /// A live id, or one that is probably stale.
    pub(crate) fn id<I>(&mut self, live: impl Iterator<Item = I>, from_bits: fn(u64) -> I) -> I {
        let guess = [self.below(40) as u64, 1 << 32 | self.below(40) as u64, u64::MAX][self.below(3)];
        self.one_of(live).filter(|_| !self.is_odd()).unwrap_or(from_bits(guess))
    }

    pub(crate) fn number(&mut self, low: f32, high: f32) -> f32 {
        if self.is_odd() { ODD[self.below(ODD.len())] } else { self.random.between(low, high) }
    }

    pub(crate) fn maybe(&mut self, low: f32, high: f32) -> Option<f32> {
        self.flag().then(|| self.number(low, high))
    }

    pub(crate) fn count(&mut self, low: usize, high: usize) -> usize {
        if self.is_odd() { [0, 1, usize::MAX, 1 << 31][self.below(4)] } else { low + self.below(high + 1 - low) }
    }

    pub(crate) fn vector<V: Vector>(&mut self, reach: f32) -> V {
        let mut vector: V = self.random.vector(reach);
        if self.is_odd() {
            let (odd, components) = (ODD[self.below(ODD.len())], vector.components_mut());
            if self.flag() { components.fill(odd) } else { components[self.below(components.len())] = odd }
        }
        vector
    }

    /// A point where things are.
    pub(crate) fn place<V: Vector>(&mut self) -> V {
        self.vector(2.5)
    }

    pub(crate) fn rotation<S: Dim>(&mut self) -> S::Rotation {
        match self.below(3) {
            _ if self.is_odd() => S::no_rotation(),
            0 => S::Rotation::IDENTITY,
            _ => self.random.rotation::<S>(),
        }
    }

    pub(crate) fn pose<S: Dim>(&mut self, reach: f32) -> Pose<S> {
        Pose::new(self.vector(reach), self.rotation::<S>())
    }

    pub(crate) fn region<S: Dim>(&mut self, half: f32) -> Aabb<S> {
        let center: S::Vector = self.vector(1.0);
        Aabb::new(center - S::Vector::splat(half), center + S::Vector::splat(self.number(0.5 * half, half)))
    }

    pub(crate) fn filter(&mut self) -> Filter {
        if self.flag() { Filter::default() } else { Filter::new(1 + self.below(3) as u64, self.below(4) as u64) }
    }

    pub(crate) fn shape<S: Dim>(&mut self) -> Shape<S> {
        let [a, b, c] = [(); 3].map(|()| self.number(0.2, 1.2));
        match self.below(14) {
            10 => Shape::compound(Vec::from_iter((0..self.below(4)).map(|_| (self.pose(0.6), self.shape())))),
            11 => {
                let palette = [CellKind::full(), CellKind::half(self.vector(1.0)).material(self.material())];
                let runs = CellRun::joined(Vec::from_iter(
                    (0..self.below(30)).map(|_| (self.cell::<S>(), self.below(3) as u8)),
                ));
                Shape::from_desc(ShapeDesc::Grid { cell_size: S::vector(vec3(a, b, c) * 0.4), palette: &palette, runs })
            }
            12 if self.below(20) == 0 => Shape::half_space(),
            12 => self.shape().rounded(0.2 * a),
            13 => self.shape().scaled(S::vector(vec3(a, -b, c))),
            0 => self.one_of(S::surfaces(&[0.0, 0.3 * a, 0.0, 0.1], 5.0 * b)).unwrap().1,
            1 => S::oddity(1.5 * a),
            2 | 3 => S::round(0.6 * a),
            4 => S::pill(a, 0.4 * b),
            5 => S::hull(Vec::from_iter((0..2 + self.below(10)).map(|_| self.vector(0.8)))),
            _ => S::block(a, b, c),
        }
    }

    pub(crate) fn cell<S: Dim>(&mut self) -> S::Cell {
        S::flatten_cell(self.vector::<Vec3>(2.5).as_ivec3())
    }

    pub(crate) fn material(&mut self) -> Material {
        let material = Material::new(self.number(0.1, 8.0), self.number(0.0, 1.0), self.number(0.0, 0.9));
        let mix = [Mix::Standard, Mix::Min, Mix::Multiply, Mix::Max][self.below(4)];
        material.with_friction_mix(mix).with_rolling_resistance(self.maybe(0.0, 0.2).unwrap_or(0.0))
    }

    pub(crate) fn collider<S: Dim>(&mut self) -> Collider<S> {
        let collider = Collider::new(self.shape());
        match self.below(16) {
            0 => collider.sensor(),
            1 => collider.water_with_drag(self.number(0.0, 5.0)),
            2 => collider.wind(self.vector(20.0)),
            3 | 4 => collider.at(self.vector(1.0)).rotation(self.rotation::<S>()),
            5 | 6 => collider.material(self.material()),
            7 => collider.one_way(self.vector(1.0)).conveyor(self.vector(1.0)),
            8 => collider.filter(self.filter()),
            9 => collider.max_impulse(self.number(0.0, 2.0) * S::WATER),
            _ => collider,
        }
    }
}
