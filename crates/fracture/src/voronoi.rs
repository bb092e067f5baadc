//! Seeds, and their Voronoi cells: each is what lies nearer to its seed than to any other.
//!
//! A cell is clipped by the plane halfway to each other seed, the nearest first. A seed that is over twice as far as the cell's furthest
//! corner cannot cut it, so few are tried.

use tumult_collide::Geometry;
use tumult_core::Result;
use tumult_math::{Space, Vector, check};

use crate::hole::Hole;
use crate::polytope::{Polytope, Scratch};
use crate::scraps::{Scrap, Whole};

const MAX_SEEDS: usize = 4096;
/// So many places are tried for each seed.
const TRIES: usize = 20;
/// With a radius, the seeds lie within this share of it, and those of the cells that stay lie as far outside it.
const INNER: f32 = 0.8;
/// The guards are spaced by this angle. Within 22° of one, no loose cell reaches further than a hole allows.
const GUARD_SPACING: f32 = 0.38;

/// How a body shatters.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Fracture<S: Space> {
    point: S::Vector,
    pieces: usize,
    seed: u64,
    radius: f32,
    pub(crate) least_size: Option<f32>,
}

impl<S: Space> Fracture<S> {
    /// From a blow at a world `point`, into about 12 pieces.
    pub fn at(point: S::Vector) -> Self {
        Self { point, pieces: 12, seed: 0, radius: f32::INFINITY, least_size: None }
    }

    /// Sets the number of cells, up to 4,096. There are fewer if the least size leaves no room, and more if a cell is in several parts.
    pub fn pieces(self, pieces: usize) -> Self {
        Self { pieces, ..self }
    }

    /// Chooses another pattern. The same body, blow and seed give the same pieces.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Breaks out only what is within about `radius` of the blow, in world units. The rest stays on the body, which keeps its type,
    /// except what the hole cuts off and nothing holds.
    pub fn radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Leaves no piece with less area or volume than a square or a cube of this side, in world units. The default is 1 cm.
    pub fn least_size(self, size: f32) -> Self {
        Self { least_size: Some(size), ..self }
    }

    pub(crate) fn checked_point(&self) -> Result<S::Vector> {
        check::within("number of pieces", self.pieces, 1..=MAX_SEEDS)?;
        check::within("fracture radius", self.radius, f32::MIN_POSITIVE..=f32::INFINITY)?;
        self.least_size.map(|size| check::positive("least size", size)).transpose()?;
        check::bounded("point of the blow", self.point)
    }
}

/// SplitMix64 (Steele, Lea and Flood, 2014).
struct Random(u64);

impl Random {
    /// From 0 to 1.
    fn next(&mut self) -> f32 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let bits = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        (bits >> 40) as f32 / (1 << 24) as f32
    }
}

impl<S: Geometry> Fracture<S> {
    /// The scraps of a body that is struck at `blow`, in its own coordinates.
    pub(crate) fn clip(&self, whole: &Whole<S>, blow: S::Vector, least: f32) -> Vec<Scrap<S>> {
        let hole = Hole::new(whole, blow, self.radius);
        let mut seeds = self.seeds(whole, &hole, least);
        let loose = seeds.len();
        if hole.has_rim {
            add_guards(whole, &hole, &mut seeds);
        }
        let (mut scraps, mut cutter, mut is_struck) =
            (Vec::new(), CellCutter::default(), vec![false; whole.pieces.len()]);
        for cell in 0..seeds.len() {
            cutter.aim(&seeds, cell);
            for (piece, solid) in whole.pieces.iter().enumerate() {
                if is_struck[piece] || cell < loose && hole.may_break(&solid.polytope) {
                    let polytope = cutter.cut(&solid.polytope, whole.slack);
                    is_struck[piece] |= !polytope.sides.is_empty();
                    scraps.extend(whole.scrap(piece, (cell < loose).then_some(cell), polytope.clone()));
                }
            }
        }
        let spared = (0..whole.pieces.len()).filter(|&piece| !is_struck[piece]);
        scraps.extend(spared.filter_map(|piece| whole.scrap(piece, None, whole.pieces[piece].polytope.clone())));
        scraps
    }

    /// The seeds of the loose cells.
    ///
    /// Each is a point that is even over the volume, drawn toward the blow by a random share of the way.
    fn seeds(&self, whole: &Whole<S>, hole: &Hole<S>, least: f32) -> Vec<S::Vector> {
        let (mut simplices, mut volume, mut random, mut seeds) =
            (Vec::new(), 0.0, Random(self.seed), Vec::<S::Vector>::new());
        for piece in &whole.pieces {
            piece.polytope.simplices(|corners, size| {
                volume += size;
                simplices.push((volume, corners));
            });
        }
        let height = |point| whole.pieces.iter().map(|piece| piece.polytope.height(point)).fold(f32::MAX, f32::min);
        for attempt in (0..TRIES * self.pieces).take_while(|_| !simplices.is_empty()) {
            let share = random.next() * volume;
            let corners = simplices[simplices.partition_point(|simplex| simplex.0 < share).min(simplices.len() - 1)].1;
            // The gaps between sorted random numbers are even barycentric coordinates.
            let mut cuts = [random.next(), random.next(), random.next()];
            cuts[..S::DIMENSIONS].sort_unstable_by(f32::total_cmp);
            let point = (0..S::DIMENSIONS)
                .fold(corners[S::DIMENSIONS], |sum, index| sum + (corners[index] - corners[index + 1]) * cuts[index]);
            // A blow that is far outside draws every seed out of the body, so later ones are drawn less.
            let pull = random.next().sqrt().max(attempt as f32 / (0.5 * (TRIES * self.pieces) as f32)).min(1.0);
            let offset = (point - hole.blow) * (pull * (INNER * self.radius / (point - hole.blow).length()).min(1.0));
            let (is_inside, seed) = (height(hole.blow + offset) <= whole.slack, hole.seed(offset));
            if is_inside && seeds.iter().all(|&other| (other - seed).length() > least) {
                seeds.push(seed);
            }
            if seeds.len() == self.pieces {
                break;
            }
        }
        seeds
    }
}

/// Adds the *guards*, which are the seeds of the cells that stay, in a ring round the loose ones.
fn add_guards<S: Geometry>(whole: &Whole<S>, hole: &Hole<S>, seeds: &mut Vec<S::Vector>) {
    let (loose, mut ways, mut cutter) = (seeds.len(), Vec::<S::Vector>::new(), CellCutter::default());
    let mut guard = |seeds: &mut Vec<S::Vector>, toward: S::Vector| {
        let way = hole.across(toward).direction().filter(|way| way.1 > 0.01 * toward.length()).map(|way| way.0);
        let way = way.filter(|&way| ways.iter().all(|&other| (other - way).length() > GUARD_SPACING));
        ways.extend(way);
        seeds.extend(way.map(|way| hole.seed(way * ((2.0 - INNER) * hole.radius))));
        way.is_some()
    };
    for cell in 0..loose {
        let toward = seeds[cell] - hole.blow;
        guard(seeds, toward);
    }
    (0..S::DIMENSIONS).map(S::Vector::axis).flat_map(|axis| [axis, -axis]).for_each(|axis| _ = guard(seeds, axis));
    // A cell may still reach far out between two of those. More guards only shrink the cells before it.
    for cell in 0..loose {
        cutter.aim(seeds, cell);
        for solid in whole.pieces.iter().filter(|solid| hole.may_break(&solid.polytope)) {
            while cutter
                .cut(&solid.polytope, whole.slack)
                .corners
                .iter()
                .any(|&corner| hole.excludes(corner) && guard(seeds, corner - hole.blow))
            {
                cutter.aim(seeds, cell);
            }
        }
    }
}

/// Cuts solids down to one cell.
#[derive(Default)]
struct CellCutter<S: Geometry> {
    seed: S::Vector,
    /// The directions and distances of the other seeds, the nearest first.
    others: Vec<(S::Vector, f32)>,
    polytope: Polytope<S>,
    scratch: Scratch<S>,
}

impl<S: Geometry> CellCutter<S> {
    fn aim(&mut self, seeds: &[S::Vector], cell: usize) {
        self.seed = seeds[cell];
        self.others.clear();
        self.others.extend(seeds.iter().filter_map(|&other| (other - self.seed).direction()));
        self.others.sort_unstable_by(|a, b| a.1.total_cmp(&b.1));
    }

    fn cut(&mut self, solid: &Polytope<S>, slack: f32) -> &Polytope<S> {
        let Self { seed, others, polytope, scratch } = self;
        polytope.corners.clone_from(&solid.corners);
        polytope.sides.clone_from(&solid.sides);
        let mut reach = f32::MAX;
        for &(normal, distance) in &*others {
            if 0.25 * distance * distance > reach {
                break;
            } else if polytope.clip((normal, normal.dot(*seed) + 0.5 * distance), slack, scratch) {
                reach =
                    polytope.corners.iter().map(|&corner| (corner - *seed).length_squared()).fold(0.0, Vector::upper);
            }
        }
        polytope
    }
}
