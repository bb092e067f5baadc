//! Corrects an assembly's normals on the [seams](crate::contact::ghost_collisions) between flush colliders.

use tumult_collide::Geometry;
use tumult_collide::broad_phase::ColliderKey;
use tumult_math::Pose;

use crate::contact::ghost_collisions::Footing;
use crate::mechanism::assembly::Assembly;
use crate::mechanism::contact::DirectContact;
use crate::mechanism::surroundings::Surroundings;
use crate::state::State;

impl<S: Geometry> Surroundings<S> {
    pub(super) fn smooth_seams<const N: usize>(
        &self,
        assembly: &mut Assembly<N>,
        state: &State<S>,
        riders: &mut Vec<(ColliderKey, usize)>,
    ) {
        let Assembly { links, contacts, movable, .. } = assembly;
        let has_seams = |pair: usize| self.pairs[pair].colliders.iter().any(|&key| state.colliders[key].has_seams());
        if contacts
            .first()
            .zip(contacts.last())
            .is_none_or(|(first, last)| first.pair == last.pair && !has_seams(first.pair))
        {
            return;
        }
        riders.clear();
        for (place, contact) in contacts.iter().enumerate() {
            let sides = self.pairs[contact.pair].colliders.into_iter().zip(contact.ends);
            riders.extend(sides.filter(|(_, end)| end < movable).map(|(collider, _)| (collider, place)));
        }
        riders.sort_unstable();
        for footings in riders.chunk_by(|a, b| a.0 == b.0).filter(|footings| footings.len() > 1) {
            let rider = footings[0].0;
            let tile_side = |contact: &DirectContact| usize::from(self.pairs[contact.pair].colliders[0] == rider);
            let outward = |contact: &DirectContact| if tile_side(contact) == 0 { 1.0 } else { -1.0 };
            let footing = |contact: &DirectContact| {
                let side = tile_side(contact);
                let [tile, origin] = [side, 1 - side].map(|side| &links[contact.ends[side]].pose);
                let center = tile.center - origin.center;
                let velocity = |side: usize| links[contact.ends[side]].moving.at(contact.arms()[side]);
                Footing {
                    tile: &state.colliders[self.pairs[contact.pair].colliders[side]],
                    piece: contact.pieces[side],
                    body: Pose::new(S::flatten(center.as_vec3()), S::flatten_rotation(tile.rotation)),
                    is_movable: contact.ends[side] < *movable,
                    speed: velocity(1).distance(velocity(0)) as f32,
                    normal: S::flatten((contact.normal * outward(contact)).as_vec3()),
                    point: S::flatten((center + contact.arms()[side]).as_vec3()),
                }
            };
            for &(_, place) in footings {
                let (own, pair) = (footing(&contacts[place]), contacts[place].pair);
                let mut faces = footings
                    .iter()
                    .map(|&(_, other)| &contacts[other])
                    .filter(|other| other.pair != pair || own.tile.has_seams());
                if let Some(face) =
                    faces.find(|face| own.carries_on(&footing(face), &state.colliders[rider], &state.tolerances))
                {
                    let normal = face.normal * outward(face) * outward(&contacts[place]);
                    contacts[place].measure(normal, links);
                }
            }
        }
    }
}
