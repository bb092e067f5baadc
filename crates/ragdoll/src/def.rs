//! The definition of a ragdoll.

use tumult_collide::{Collider, Geometry};
use tumult_core::{BodyId, Filter, Result};
use tumult_math::{Pose, Vector, check};

use crate::bone::Bone;

/// A limp ragdoll is iterated, and with fewer sub-steps a fall down stairs opens a joint by over a centimetre. A driven one is solved
/// directly, and needs no more than the world's.
pub(crate) const LIMP_SUBSTEPS: u32 = 32;
/// Each two bones are tried for an overlap.
const MOST_BONES: usize = 256;

/// How to make a ragdoll: a skeleton, and where it stands. It can be used many times.
///
/// An animation of it is a list of *local poses*, one for each bone in order: each in its parent's coordinates, and the root's in the
/// skeleton's. A *placement* takes those into the world.
#[derive(Clone, Debug)]
#[must_use]
#[doc(alias = "Skeleton", alias = "RagdollSettings")]
pub struct RagdollDef<S: Geometry> {
    pub(crate) bones: Vec<Bone<S>>,
    pub(crate) placement: Pose<S>,
    pub(crate) velocity: S::Vector,
    pub(crate) self_collision: bool,
    pub(crate) user_data: u64,
    pub(crate) wearer: Option<BodyId>,
}

impl<S: Geometry> RagdollDef<S> {
    /// A ragdoll of these bones: a root, and then each after its parent. There may be 256.
    pub fn new(bones: impl IntoIterator<Item = Bone<S>>) -> Self {
        let bones = bones.into_iter().collect();
        Self {
            bones,
            placement: Pose::IDENTITY,
            velocity: S::Vector::ZERO,
            self_collision: true,
            user_data: 0,
            wearer: None,
        }
    }

    /// Places the skeleton's origin, in world units.
    pub fn at(self, position: S::Vector) -> Self {
        Self { placement: Pose::new(position, self.placement.rotation()), ..self }
    }

    /// Turns it about that: to an angle in radians in 2D, to a quaternion in 3D.
    pub fn rotation(self, rotation: impl Into<S::Rotation>) -> Self {
        Self { placement: Pose::new(self.placement.position(), rotation.into()), ..self }
    }

    /// Starts every bone at this velocity, in world units a second.
    pub fn velocity(self, velocity: S::Vector) -> Self {
        Self { velocity, ..self }
    }

    /// Sets whether its bones collide with each other, as they do by default. A parent and its child never do, nor do bones that overlap at rest.
    pub fn self_collision(self, self_collision: bool) -> Self {
        Self { self_collision, ..self }
    }

    /// Keeps its bones from colliding with a body that it stands inside, such as the character that wears it.
    pub fn worn_by(self, wearer: BodyId) -> Self {
        Self { wearer: Some(wearer), ..self }
    }

    /// Changes every bone's collider, as to give it another material.
    pub fn colliders(mut self, edit: impl Fn(Collider<S>) -> Collider<S>) -> Self {
        self.bones.iter_mut().for_each(|bone| bone.collider = edit(bone.collider.clone()));
        self
    }

    /// Sets whom its bones meet.
    pub fn filter(self, filter: Filter) -> Self {
        self.colliders(|collider| collider.filter(filter))
    }

    /// Attaches a number of your own to each bone's body.
    pub fn user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }

    /// Its bones.
    pub fn bones(&self) -> &[Bone<S>] {
        &self.bones
    }

    /// The index of the first bone of this name.
    pub fn bone(&self, name: &str) -> Result<usize> {
        let place = self.bones.iter().position(|bone| bone.name == name);
        place.ok_or_else(|| check::invalid("bone", format_args!("there is none called `{name}`")))
    }

    /// The local poses of its bones at rest, from which to make an animation.
    pub fn rest_poses(&self) -> Vec<Pose<S>> {
        self.bones.iter().map(|bone| bone.pose).collect()
    }

    pub(crate) fn check_tree(&self) -> Result<()> {
        check::within("number of bones", self.bones.len(), 1..=MOST_BONES)?;
        let is_misplaced =
            |(index, bone): &(usize, &Bone<S>)| bone.parent.map_or(*index > 0, |parent| parent >= *index);
        match self.bones.iter().enumerate().find(is_misplaced) {
            Some((_, Bone { name, .. })) => Err(check::invalid(
                "skeleton",
                format_args!("only the first bone is a root, and each other follows its parent, but `{name}` does not"),
            )),
            None => Ok(()),
        }
    }
}

/// The poses in the world of local ones, given the parent of each after the first.
pub(crate) fn in_world<S: Geometry>(
    parents: impl Iterator<Item = usize>,
    placement: Pose<S>,
    local: &[Pose<S>],
) -> Result<Vec<Pose<S>>> {
    let mut poses = vec![check::pose(check::pose(placement)? * check::pose(local[0])?)?];
    for (parent, &pose) in parents.zip(&local[1..]) {
        poses.push(check::pose(poses[parent] * check::pose(pose)?)?);
    }
    Ok(poses)
}
