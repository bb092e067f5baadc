//! Collides the near pieces of two shapes, and merges their manifolds.

use arrayvec::ArrayVec;
use tumult_collide::Geometry;
use tumult_collide::narrow_phase::{
    CandidatePoint, ManifoldReducer, PieceManifold, buried_manifold, buried_whole_manifold,
};
use tumult_collide::shape::{PieceIndex, ShapeClass, ShapeData};
use tumult_collide::toi::ToiInput;
use tumult_math::{SimdLevel, Vector};

use crate::contact::pair_context::PairContext;

/// The deepest inner contact is kept for each of so many buried pieces.
const MOST_INNERS: usize = 8;
/// A pair that is apart looks far enough to last about this many steps.
const STEPS_AHEAD: f32 = 2.0;
/// The cosines within which normals are merged: 5° for shapes that slide, and 0.5° for those that roll.
const ALIKE: [f32; 2] = [0.996, 0.999_96];

/// Two pieces that overlap on a face which is inside one's solid, and a point of each there.
#[derive(Clone, Copy)]
struct Inner<S: Geometry> {
    gap: f32,
    points: [S::Vector; 2],
    pieces: [PieceIndex; 2],
}

impl<S: Geometry> Inner<S> {
    /// Whether a contact on the outside is nearly as deep, and acts on the same piece of the buried `side`.
    fn is_lifted_by(&self, found: &PieceManifold<S>, side: usize) -> bool {
        found.pieces[side] == self.pieces[side] && 2.0 * found.manifold.distance <= self.gap
    }

    /// The contact that pushes the one out of the other, for when none on the outside does.
    #[cold]
    fn way_out(mut self, context: &PairContext<S>) -> Option<PieceManifold<S>> {
        let classes = context.colliders.map(|collider| collider.shape.class());
        let side = classes
            .iter()
            .position(|&class| class == ShapeClass::Compound)
            .filter(|_| !classes.contains(&ShapeClass::Surface))?;
        let pose = context.sweeps[1 - side].start.relative_to(&context.sweeps[side].start);
        let (solid, buried) =
            (&context.colliders[side].shape, context.colliders[1 - side].shape.piece(self.pieces[1 - side]));
        let (piece, manifold) =
            buried_manifold::<S>((solid, side == 1), (&buried, &pose), self.points[side], &context.tolerances)?;
        self.pieces[side] = piece;
        (manifold.distance < 0.0).then(|| context.found(self.pieces, manifold, 0.0))
    }
}

/// The contact that lifts a shape of many pieces that is buried in the first, on its `own` piece.
#[cold]
fn way_out_whole<S: Geometry>(
    context: &PairContext<S>,
    own: PieceIndex,
    sunken: Option<S::Vector>,
) -> Option<PieceManifold<S>> {
    let ([solid, buried], sweeps) = (context.colliders.map(|collider| &collider.shape), &context.sweeps);
    if solid.class() != ShapeClass::Compound || buried.class().is_convex() {
        return None;
    }
    let pose = sweeps[1].start.relative_to(&sweeps[0].start);
    let (piece, manifold) = buried_whole_manifold::<S>(solid, (buried, own, &pose), sunken, &context.tolerances)?;
    Some(context.found([piece, own], manifold, 0.0))
}

/// A worker's lists for the pair in hand.
pub(crate) struct PieceLists<'a, S: Geometry> {
    pub(crate) nearby: &'a mut Vec<[PieceIndex; 2]>,
    pub(crate) manifolds: &'a mut Vec<PieceManifold<S>>,
    pub(crate) pool: &'a mut Vec<CandidatePoint<S>>,
    pub(crate) level: SimdLevel,
}

impl<S: Geometry> PieceLists<'_, S> {
    /// Lists the reduced manifolds of a pair, and returns how far it may move before another look.
    pub(crate) fn look<Held: IntoIterator<Item = [PieceIndex; 2]>>(
        &mut self,
        pair_context: &PairContext<S>,
        is_held: bool,
        held: impl Fn(S::Vector) -> Held,
    ) -> f32 {
        let PairContext { tolerances, sweeps, colliders: [a, b], .. } = pair_context;
        let (travel, reuse) = (
            (sweeps[1].translation - sweeps[0].translation).length() + sweeps[1].angular_travel(),
            pair_context.reuse(),
        );
        let room = match is_held {
            true if travel > reuse => 0.0,
            true => reuse,
            false => (tolerances.margin + STEPS_AHEAD * travel).min(0.5 * (b.arm + b.radius)),
        };
        let reach = (room + tolerances.speculative, self.level);
        ToiInput::<S>::list_piece_pairs([&a.shape, &b.shape], sweeps.each_ref(), reach, self.nearby);

        self.manifolds.clear();
        let (mut slack, mut inners, mut passing) = (room, ArrayVec::<Inner<S>, MOST_INNERS>::new(), None);
        let own = usize::from(a.shape.class() == ShapeClass::Compound);
        for &pieces in &*self.nearby {
            match pair_context.collide(pieces, S::Vector::ZERO, &held) {
                Ok(found) => self.manifolds.push(found),
                Err(separation) => {
                    slack = slack.lower(separation.slack);
                    passing = separation.is_passing.then_some(pieces).or(passing);
                    if let Some((gap, points)) = separation.inner {
                        let inner = Inner { gap, points, pieces };
                        match inners.iter_mut().find(|old| old.pieces[own] == pieces[own]) {
                            Some(old) if gap < old.gap => *old = inner,
                            Some(_) => {}
                            None => _ = inners.try_push(inner),
                        }
                    }
                }
            }
        }
        if let Some(passing) = passing {
            // A shape that is part way through a one-way floor must not hang from it by the pieces that are past.
            self.manifolds.retain(|found| {
                !pair_context.is_same_passage(passing, found.pieces)
                    || held(a.vector_on_body(found.manifold.normal)).into_iter().next().is_some()
            });
        }
        // A triangle that is right inside a piece has no contact, so it gives no sign.
        let sunk = inners.first().map(|inner| inner.pieces).or(self
            .nearby
            .first()
            .copied()
            .filter(|_| b.shape.class() == ShapeClass::Surface));
        let unresolved =
            inners.iter().filter(|inner| !self.manifolds.iter().any(|found| inner.is_lifted_by(found, own)));
        let unresolved = unresolved.min_by(|a, b| a.gap.total_cmp(&b.gap)).copied();
        let sunken = unresolved.map(|inner| inner.points[0]);
        if let Some(found) = sunk.and_then(|pieces| way_out_whole(pair_context, pieces[1], sunken)) {
            self.manifolds.clear();
            self.manifolds.push(found);
        } else if let Some(inner) = unresolved {
            self.manifolds.extend(inner.way_out(pair_context));
        }
        if self.manifolds.len() > 1 {
            let rolls = a.shape.rolling_radius() + b.shape.rolling_radius() + a.radius + b.radius > 0.0;
            let pose = sweeps[1].start.relative_to(&sweeps[0].start);
            let merger =
                ManifoldReducer { pose, cosine: ALIKE[usize::from(rolls)], depth: 0.02 * reuse, width: 0.5 * reuse };
            merger.reduce(self.manifolds, self.pool);
        }
        // A part that leaves its contact to a neighbour does so for as long as that contact is reused.
        if self.manifolds.is_empty() { slack } else { room }
    }
}
