//! Finding the components that a game has changed, at almost no cost for the rest.

use bevy_ecs::change_detection::Tick;
use bevy_ecs::prelude::*;
use bevy_ecs::query::ArchetypeFilter;

/// How many change ticks are tested at once, with SIMD.
const BLOCK: usize = 128;

/// Visits the entities whose `T` has changed since the system last ran, unless that was at one of the `own` ticks.
///
/// A `Changed` filter would look at each entity in turn, and would find all that the plugin itself has written.
pub(crate) fn for_changed<T: Component, F: ArchetypeFilter, const N: usize>(
    query: &Query<(Entity, Ref<T>), F>,
    own: [Tick; N],
    mut visit: impl FnMut(Entity),
) {
    let is_foreign = |tick: Tick| own.iter().fold(true, |foreign, own| foreign & (tick != *own));
    let Ok(tables) = query.contiguous_iter() else {
        let changed = query.iter().filter(|(_, value)| value.is_changed() && is_foreign(value.last_changed()));
        return changed.for_each(|(entity, _)| visit(entity));
    };
    for (entities, column) in tables {
        let (ticks, last_run, this_run) =
            (column.changed_ticks_slice(), column.last_run_tick(), column.this_run_tick());
        if ContiguousRef::split(column).1.summary_tick_is_changed() == Some(false) {
            continue;
        }
        let is_edit = |tick: &Tick| tick.is_newer_than(last_run, this_run) & is_foreign(*tick);
        for (entities, ticks) in entities.chunks(BLOCK).zip(ticks.chunks(BLOCK)) {
            if ticks.iter().fold(false, |any, tick| any | is_edit(tick)) {
                entities.iter().zip(ticks).filter(|(_, tick)| is_edit(tick)).for_each(|(&entity, _)| visit(entity));
            }
        }
    }
}
