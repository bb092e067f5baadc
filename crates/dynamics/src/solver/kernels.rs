//! What each dimension's crate supplies: the arithmetic of one batch. All else in a step is shared.
//!
//! Every method must be `#[inline(always)]`, so that it is compiled with the instructions of its SIMD level.

use tumult_collide::Geometry;
use tumult_math::Space;
use tumult_math::simd::{Mask, Pack, Simd, Wide};

use crate::body::data::BodyState;
use crate::contact::data::{CachedRelativePoseLanes, ContactState};
use crate::contact::plain_pairs::{PairLanes, PlainPairs, Renewed};
use crate::joint::data::{GenericJoint, PointConstraint};
use crate::solver::body_access::{Batch, BodyAccess};
use crate::solver::softness::SubStep;

/// The SIMD kernels of one dimension.
pub trait Kernels<S: Geometry>: Sized + Send + Sync + 'static {
    /// Integrates bodies.
    type Bodies: BodyKernel<S>;
    /// Collides plain pairs.
    type Pairs: PairKernel<S>;
    /// Solves contacts.
    type Contacts: ConstraintKernel<S, State = ContactState<S>>;
    /// Solves the joints that only hold two points together.
    type PointJoints: ConstraintKernel<S, State = PointConstraint<S>>;
    /// Solves all other joints.
    type GenericJoints: ConstraintKernel<S, State = GenericJoint<S>>;
}

/// Working memory for one batch.
pub trait Rows: Clone + Default + Send + Sync + 'static {}
impl<T: Clone + Default + Send + Sync + 'static> Rows for T {}

/// Moves eight bodies.
pub trait BodyKernel<S: Space> {
    /// Its working memory.
    type Rows: Rows;

    /// Starts a step.
    fn begin<L: Simd>(simd: L, batch: &mut Batch<S, BodyState<S>, Self::Rows>, step: &SubStep<S>);
    /// Adds the forces of one sub-step to the velocity, and repeats the change that constraints made in the last.
    ///
    /// That change is the sum of their accumulated impulses, so repeating it warm-starts them all without a pass.
    fn integrate_velocities<L: Simd>(simd: L, batch: &mut Batch<S, BodyState<S>, Self::Rows>, step: &SubStep<S>);
    /// Moves by the velocity for one sub-step.
    fn integrate_positions<L: Simd>(simd: L, batch: &mut Batch<S, BodyState<S>, Self::Rows>, step: &SubStep<S>);
    /// Moves the frames to where the step ended, except those of broken bodies.
    fn finish<L: Simd>(simd: L, batch: &mut Batch<S, BodyState<S>, Self::Rows>) -> StepMotion<L>;
    /// How far each second body has moved from its cached pose, and how far a step of `dt` will take it.
    fn relative_motion<L: Simd>(
        simd: L,
        bodies: &BodyAccess<S>,
        caches: &CachedRelativePoseLanes<S>,
        dt: f32,
    ) -> [RelativeMotion<L>; 2];
    /// About how many radians each first body has turned since it had the rotation `since`.
    fn turned<L: Simd>(simd: L, bodies: &BodyAccess<S>, since: &<S::Rotation as Pack>::Lanes) -> Wide<L>;
}

/// How eight bodies moved in a step.
pub struct StepMotion<L: Simd> {
    /// The lengths of the shift and the turn.
    pub moved: [Wide<L>; 2],
    /// The linear and angular speed at the end.
    pub speeds: [Wide<L>; 2],
    /// How far the cores reach from the centres.
    pub arm: Wide<L>,
    /// Its radius of gyration about the axis that it turned about, or infinity if that is the same for all.
    pub gyration: Wide<L>,
    /// The bodies that are no longer finite, or have left the range of coordinates.
    pub broken: Mask<L>,
}

/// A motion of one body as seen from another.
pub struct RelativeMotion<L: Simd> {
    /// How far the centre moves.
    pub distance: Wide<L>,
    /// How much of that is along the cached normal, away from the first body.
    pub away: Wide<L>,
    /// How far it turns, in radians.
    pub angle: Wide<L>,
}

/// Collides eight pairs at once.
pub trait PairKernel<S: Geometry> {
    /// Whether it takes any piece. If not, all are collided one at a time.
    const IS_USED: bool = true;

    /// Whether it takes this piece.
    fn takes(piece: &S::Convex<'_>) -> bool;
    /// Brings up to date those of the `pairs` that it can, as the narrow phase would one at a time.
    fn renew<L: Simd>(simd: L, bodies: &BodyAccess<S>, pairs: &PlainPairs<S>, lanes: PairLanes<S>) -> Renewed;
}

/// For a dimension whose pairs take too many different paths to share lanes.
pub enum NoPairs {}

impl<S: Geometry> PairKernel<S> for NoPairs {
    const IS_USED: bool = false;

    fn takes(_: &S::Convex<'_>) -> bool {
        false
    }

    fn renew<L: Simd>(_: L, _: &BodyAccess<S>, _: &PlainPairs<S>, _: PairLanes<S>) -> Renewed {
        Renewed::default()
    }
}

type BatchOf<'a, S, C> = Batch<'a, S, <C as ConstraintKernel<S>>::State, <C as ConstraintKernel<S>>::Rows>;

/// The velocities of both bodies of eight constraints.
pub trait VelocityPair<S: Space, L: Simd>: Copy {
    /// Reads them from the bodies' records.
    fn gather(simd: L, bodies: &BodyAccess<S>) -> Self;
    /// Writes those of the movable bodies back.
    fn scatter(self, bodies: &mut BodyAccess<S>);
}

/// Solves eight constraints of one kind.
///
/// Each operation of a solve waits for the last, so one batch leaves most of a processor idle. A pass is therefore cut into short
/// stages, and a few batches take each stage in turn. The processor then works on the next while it waits.
pub trait ConstraintKernel<S: Space> {
    /// What a constraint keeps between steps.
    type State: Pack + Default;
    /// Its working memory.
    type Rows: Rows;
    /// What it changes.
    type Velocities<L: Simd>: VelocityPair<S, L>;

    /// Fills the rows from the poses at the start of the step.
    fn prepare<L: Simd>(simd: L, batch: &mut BatchOf<S, Self>, step: &SubStep<S>);
    /// Applies the last step's impulses. Later sub-steps get theirs from [`BodyKernel::integrate_velocities`].
    fn warm_start<L: Simd>(simd: L, batch: &mut BatchOf<S, Self>, velocities: &mut Self::Velocities<L>);
    /// Solves with a soft push against the position error.
    fn solve<L: Simd>(simd: L, batch: &mut BatchOf<S, Self>, velocities: &mut Self::Velocities<L>, step: &SubStep<S>);
    /// Measures the error at the new poses.
    fn measure<L: Simd>(simd: L, batch: &mut BatchOf<S, Self>, velocities: &Self::Velocities<L>);
    /// Then solves with no push, which takes back the energy that the push added.
    fn relax<L: Simd>(simd: L, batch: &mut BatchOf<S, Self>, velocities: &mut Self::Velocities<L>, step: &SubStep<S>);
    /// Keeps the forces for the next step.
    fn save<L: Simd>(simd: L, batch: &mut BatchOf<S, Self>, step: &SubStep<S>);

    /// Solves for friction, within what the relax allows.
    #[inline(always)]
    fn solve_friction<L: Simd>(_simd: L, _batch: &mut BatchOf<S, Self>, _velocities: &mut Self::Velocities<L>) {}

    /// Moves the impulses that the bodies have just repeated onto the levers of the new poses.
    #[inline(always)]
    fn carry<L: Simd>(_simd: L, _batch: &mut BatchOf<S, Self>, _velocities: &mut Self::Velocities<L>) {}

    /// Ends the step, and returns a bit for each lane with something to report: a contact that hit, a joint that broke.
    #[inline(always)]
    fn finish_step<L: Simd>(_simd: L, _batch: &mut BatchOf<S, Self>, _step: &SubStep<S>) -> u8 {
        0
    }
}
