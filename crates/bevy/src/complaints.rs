//! Reporting each bad component once.

use std::collections::HashSet;
use std::marker::PhantomData;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use tumult::Result;

use crate::dimension::Dimension;
use crate::messages::Skipped;

/// The components that have been reported, and are still bad.
#[derive(Resource, Default)]
pub(crate) struct Reported<S: Dimension>(HashSet<(Entity, &'static str)>, PhantomData<S>);

/// Forgets a complaint when its component goes, for those whose removal nothing else looks at.
pub(crate) fn forget_on_removal<S: Dimension, T: Component>(app: &mut App, component: &'static str) {
    app.add_observer(move |removed: On<Remove<T>>, mut reported: ResMut<Reported<S>>| {
        reported.0.remove(&(removed.entity, component));
    });
}

#[derive(SystemParam)]
pub(crate) struct Complaints<'w, S: Dimension> {
    reported: ResMut<'w, Reported<S>>,
    messages: MessageWriter<'w, Skipped>,
}

impl<S: Dimension> Complaints<'_, S> {
    /// Reports an error unless the component's last outcome was one too. It returns whether this one is good.
    pub(crate) fn judge(&mut self, entity: Entity, component: &'static str, outcome: Result<()>) -> bool {
        match outcome {
            Ok(()) if self.reported.0.is_empty() => true,
            Ok(()) => {
                self.reported.0.remove(&(entity, component));
                true
            }
            Err(error) => {
                if self.reported.0.insert((entity, component)) {
                    log::warn!("skipping the {component} of entity {entity}: {error}");
                    self.messages.write(Skipped { entity, component, error });
                }
                false
            }
        }
    }
}
