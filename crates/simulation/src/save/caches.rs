//! The solver caches of a save file, with which the same release resumes bit for bit.
//!
//! They hold what a description leaves out, such as manifolds, warm-start impulses and the constraint graph's order.
//! Their `data` is the layout stamp, a colon, and the bytes of an [`Archive`] in Base64.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use tumult_core::{Archivable, Archive, StateHasher};
use tumult_dynamics::Event;
use tumult_format::{Bits, Caches, Description};

use crate::{Dimension, Simulation};

const ENGINE: &str = env!("CARGO_PKG_VERSION");

/// The stamp of the archive's layout. Raise it when an archived value is added, removed, renamed, moved or retyped.
///
/// The test `saving::caches` fails until then. It does not notice a value that only changes its meaning.
const LAYOUT: u32 = 13;

/// The caches of a simulation, for its `description`, which has none yet.
pub(super) fn write<S: Dimension>(simulation: &Simulation<S>, description: &Description) -> Option<Caches> {
    debug_assert!(description.caches.is_none(), "the checksum is of the description alone");
    // One function both writes and reads an archive, so writing needs a mutable copy.
    let (mut copy, mut archive) = (Simulation::new(Default::default()).ok()?, Archive::writer());
    copy.world.restore(&simulation.world.checkpoint());
    copy.state.clone_from(&simulation.state);
    archive_caches(&mut copy, &mut archive);
    let data = format!("{LAYOUT}:{}", BASE64_STANDARD.encode(archive.finish()?));
    Some(Caches { engine: ENGINE.into(), checksum: checksum(description, &data), data })
}

/// Drops a description's caches unless this release wrote them, in this layout, for this very description.
pub(super) fn drop_unless_valid(description: &mut Description) {
    let caches = description.caches.take().filter(|caches| caches.engine == ENGINE && payload(caches).is_some());
    description.caches = caches.filter(|caches| caches.checksum == checksum(description, &caches.data));
}

/// Reads caches into the simulation that was built from their description. If they are corrupt, it is lost.
pub(super) fn apply<S: Dimension>(caches: &Caches, mut simulation: Simulation<S>) -> Option<Simulation<S>> {
    let mut archive = Archive::reader(BASE64_STANDARD.decode(payload(caches)?).ok()?);
    archive_caches(&mut simulation, &mut archive);
    archive.finish().map(|_| simulation)
}

/// The Base64 text, if it has the current stamp.
fn payload(caches: &Caches) -> Option<&str> {
    let (stamp, payload) = caches.data.split_once(':')?;
    (stamp.parse() == Ok(LAYOUT)).then_some(payload)
}

fn archive_caches<S: Dimension>(simulation: &mut Simulation<S>, archive: &mut Archive) {
    let state = &mut simulation.state;
    simulation.world.archive(archive);
    Event::archive_all(&mut state.events, archive);
    #[cfg(feature = "softbody")]
    if state.soft_bodies.iter().next().is_some() {
        let blank = || (crate::SoftBodyId::from_bits(0), tumult_softbody::SoftEvent::PLACEHOLDER);
        tumult_core::ArchivableList::archive_with(&mut state.soft_events, blank, archive);
        state.soft_bodies.iter_mut().for_each(|(_, body)| body.archive_caches(archive));
    }
    #[cfg(feature = "fluid")]
    state.fluids.iter_mut().for_each(|(_, fluid)| fluid.archive_caches(archive));
}

/// Hashes the description in canonical form, so spacing, the order of keys and the spelling of numbers do not count.
fn checksum(description: &Description, data: &str) -> Bits {
    let text = serde_json::to_string(description).unwrap_or_default();
    let mut hasher = StateHasher::new(0);
    for token in text.split([',', '[', ']', ':', '}']).chain([data]) {
        if token == "-0.0" { "0.0" } else { token }.bytes().chain([0]).for_each(|byte| hasher.word(byte.into()));
    }
    Bits(hasher.finish())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_current_stamp_is_kept() {
        let cases = [(format!("{LAYOUT}:AAAA"), true), (format!("{}:AAAA", LAYOUT + 1), false), ("AAAA".into(), false)];
        for (data, is_kept) in cases {
            let mut description = Description::empty(2);
            description.caches = Some(Caches::new(ENGINE.into(), checksum(&description, &data), data));
            drop_unless_valid(&mut description);
            assert_eq!(description.caches.is_some(), is_kept);
        }
    }
}
