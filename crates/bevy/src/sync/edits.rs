//! Which entities to look at in this tick.

use std::collections::BTreeSet;
use std::marker::PhantomData;

use bevy_app::App;
use bevy_ecs::change_detection::Tick;
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;

use crate::changes::for_changed;
use crate::components::{Character, Collider, Field, Fluid, Force, Impulse, Joint, RigidBody, SoftBody, Velocity};
use crate::dimension::Dimension;
use crate::frames::Parents;
use crate::interpolation::{Moving, Showing};
use crate::light::Bodiless;

#[derive(Resource, Default)]
pub(crate) struct Edits<S: Dimension> {
    /// The entities for the next tick.
    pub(crate) pending: EntityHashSet,
    /// Those for this tick, in order.
    pub(super) entities: Vec<Entity>,
    /// The entities whose bodies were made in this tick, or changed their type.
    pub(super) renewed: Vec<Entity>,
    /// The entities of the joints whose bodies were removed in this tick.
    pub(super) loosened: Vec<Entity>,
    /// The entities that have had a physical descendant. An edit of any other cannot matter.
    ancestors: EntityHashSet,
    /// The bodies under a body that can move, by their depth in the hierarchy.
    pub(crate) nested: BTreeSet<(usize, Entity)>,
    pub(crate) any_moving_body: bool,
    pub(crate) written_at: Tick,
    space: PhantomData<S>,
}

/// What is placed by its transform, and found by edits to it.
type Placed<S> = (With<RigidBody<S>>, With<Character<S>>, With<Collider<S>>, With<SoftBody<S>>);
type Physical<'w, 's, S> =
    Query<'w, 's, (), (Or<(Or<Placed<S>>, With<Joint<S>>, With<Fluid<S>>, With<Field<S>>)>, Allow<Disabled>)>;
type Ours<S> = (
    RigidBody<S>,
    Character<S>,
    Collider<S>,
    Joint<S>,
    SoftBody<S>,
    Fluid<S>,
    Field<S>,
    Velocity<S>,
    Force<S>,
    Impulse<S>,
);

/// Removals are observed, because Bevy's list of them is cleared on frames that have no tick.
pub(super) fn observe<S: Dimension>(app: &mut App) {
    app.add_observer(|removed: On<Remove<Ours<S>>>, mut edits: ResMut<Edits<S>>| {
        edits.pending.insert(removed.entity);
    })
    .add_observer(|removed: On<Remove<Children>>, mut edits: ResMut<Edits<S>>| {
        edits.ancestors.remove(&removed.entity);
    })
    .add_observer(
        |removed: On<Remove<(ChildOf, Disabled, Transform)>>, mut edits: ResMut<Edits<S>>, physical: Physical<S>| {
            edits.note(removed.entity, &physical);
        },
    )
    .add_observer(
        |inserted: On<Insert<(ChildOf, Disabled)>>, mut edits: ResMut<Edits<S>>, physical: Physical<S>| {
            edits.note(inserted.entity, &physical);
        },
    );
}

impl<S: Dimension> Edits<S> {
    /// Lists an entity if it can matter, and returns whether that is news.
    fn note(&mut self, entity: Entity, physical: &Physical<S>) -> bool {
        (physical.contains(entity) || self.ancestors.contains(&entity)) && self.pending.insert(entity)
    }
}

type Column<'w, 's, T, F = ()> = Query<'w, 's, (Entity, Ref<'static, T>), F>;
type Shaping<'w, 's, S> = (Column<'w, 's, RigidBody<S>>, Column<'w, 's, Character<S>>, Column<'w, 's, Collider<S>>);
type Transforms<'w, 's, S> = Column<'w, 's, Transform, Or<(Or<Placed<S>>, With<Children>)>>;
type Movers<'w, 's, S> = Query<'w, 's, (Entity, &'static Moving<S>), Bodiless<S>>;
type Particles<'w, 's, S> = Query<'w, 's, Entity, Or<(Changed<SoftBody<S>>, Changed<Fluid<S>>)>>;
/// A disabled entity still places and owns what is below it.
type DisabledParents<S> =
    (With<Disabled>, With<Children>, Or<(Changed<Transform>, Changed<RigidBody<S>>, Changed<Character<S>>)>);

pub(super) fn find<S: Dimension>(
    (mut edits, showing): (ResMut<Edits<S>>, Res<Showing<S>>),
    (transforms, disabled): (Transforms<S>, Query<Entity, DisabledParents<S>>),
    (bodies, characters, colliders): Shaping<S>,
    (joints, particles, movers): (Column<Joint<S>>, Particles<S>, Movers<S>),
    physical: Physical<S>,
    parents: Parents,
    children: Query<&Children, Allow<Disabled>>,
) {
    let edits = &mut *edits;
    let own = [edits.written_at, showing.restored_at, showing.interpolated_at];
    let mut note = |entity| _ = edits.note(entity, &physical);
    for_changed(&transforms, own, &mut note);
    for_changed(&bodies, [], &mut note);
    for_changed(&characters, [], &mut note);
    for_changed(&colliders, [], &mut note);
    for_changed(&joints, [], &mut note);
    // The light plugin's movers are interpolated too, which hides that they moved.
    let moved = movers.iter().filter(|(_, moving)| moving.0).map(|(entity, _)| entity);
    particles.iter().chain(&disabled).chain(moved).chain(showing.edited.iter().copied()).for_each(note);

    edits.entities.clear();
    edits.renewed.clear();
    edits.loosened.clear();
    if edits.pending.is_empty() {
        return;
    }
    edits.entities.extend(edits.pending.iter().copied());
    for &entity in edits.entities.iter().filter(|&&entity| parents.of(entity).is_some()) {
        // Above an ancestor that is known, all are.
        parents.lineage(entity).skip(1).all(|ancestor| edits.ancestors.insert(ancestor));
    }
    let mut next = 0;
    while let Some(&entity) = edits.entities.get(next) {
        for &child in children.get(entity).into_iter().flatten() {
            if edits.note(child, &physical) {
                edits.entities.push(child);
            }
        }
        next += 1;
    }
    edits.pending.clear();
    // So that the result does not depend on the order of a hash table, and bodies lie in the order of spawning.
    edits.entities.sort_unstable_by_key(|entity| (entity.index_u32(), entity.to_bits()));
}
