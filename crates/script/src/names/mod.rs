//! The names that scripts use, one kind of object to a file.

mod body;
mod cloth;
mod fields;
mod fixture;
mod fluid;
mod gfx;
mod joint;
mod particles;
mod physics;
mod pointer;
mod queries;
mod world;

use std::sync::Arc;

use tumult::math::{D2, D3, DrawList};

use crate::drawing::Drawing;
use crate::library::{Class, Library, Object};
use crate::session::{Session, Topic};

/// The most forces that may wait for one update of a world, a cloth or a fluid.
const MAX_PUSHES: usize = 1 << 20;

/// Rounds a setting that went through other units, so that it reads back as it was written.
fn six_digits(value: f64) -> f32 {
    format!("{value:.5e}").parse().unwrap_or(f32::NAN)
}

pub(crate) fn register(library: &mut Library, session: &Arc<Session>) {
    physics::register(library, session);
    pointer::register(library, session);
    gfx::register(library);
    world::register(library);
    queries::register(library);
    body::register(library);
    fixture::register(library);
    joint::register(library);
    fields::register(library);
    cloth::register(library);
    fluid::register(library);
}

/// What differs between a script's 2D and 3D objects.
pub(crate) trait Dimension: tumult::Dimension {
    /// The events for a contact that began, and for one that ended.
    const TOPICS: [Topic; 2];

    fn list_of(drawing: &mut Drawing) -> &mut DrawList<Self>;

    /// Describes an object of this dimension in a message.
    fn a(noun: &str) -> String {
        format!("a {}D {noun}", Self::DIMENSIONS)
    }

    /// Begins or continues a type, whose name ends in "3D" in space.
    fn class<'a, T: Object>(library: &'a mut Library, name: &str) -> Class<'a, T> {
        library.class(format!("{name}{}", if Self::DIMENSIONS == 3 { "3D" } else { "" }), Self::DIMENSIONS)
    }
}

impl Dimension for D2 {
    const TOPICS: [Topic; 2] = [Topic::Began2, Topic::Ended2];

    fn list_of(drawing: &mut Drawing) -> &mut DrawList<Self> {
        &mut drawing.list2d
    }
}

impl Dimension for D3 {
    const TOPICS: [Topic; 2] = [Topic::Began3, Topic::Ended3];

    fn list_of(drawing: &mut Drawing) -> &mut DrawList<Self> {
        &mut drawing.list3d
    }
}
