//! What a world remembers beyond the description in a save file.
//!
//! It is laid over a world that was made from that description. Lists and batches are built again item by item, so
//! that no bytes can make them loop or point outside themselves.

use std::sync::Arc;

use tumult_collide::Geometry;
use tumult_core::{Archivable, ArchivableList, Archive, JointId, Key, archivable};
use tumult_math::{Pose, Space, Vector};

use crate::body::data::{Body, KinematicMode, ParticleImpulse};
use crate::body::records::{Frame, Motion};
use crate::character::data::{Character, Touch};
use crate::contact::data::{ContactData, Pair};
use crate::event::{Event, Party};
use crate::joint::data::Joint;
use crate::joint::data::Structure;
use crate::keys::BodyKey;
use crate::solver::colored_set::BodyPair;
use crate::state::State;
use crate::vehicle::data::Vehicle;

archivable!([S: Space] Body<S> { mass, extent, awake, was_awake, mass_is_stale, crowded_until, edited, is_unsurveyed, kinematic_mode } without { settings });
archivable!([S: Space] Motion<S> { linear, angular, turn, shift, rotation });
archivable!([S: Space] Frame<S> { rotation, center, inverse_mass, inverse_inertia, gravity_scale, arm });
archivable!([] Pair { colliders, bodies, touching, sensing, active });
archivable!([] ContactData { pair, colliders, pieces, counted });
archivable!([] Party { body, collider, body_data, collider_data });
archivable!([S: Space] Touch<S> { other, point, normal });

impl<S: Space> Archivable for KinematicMode<S> {
    fn archive(&mut self, archive: &mut Archive) {
        let target: Option<Pose<S>> = if let Self::Toward(target) = *self { Some(target) } else { None };
        *self = match archive.value((target, *self == Self::Arrived)) {
            (Some(target), _) => Self::Toward(target),
            (None, true) => Self::Arrived,
            (None, false) => Self::Velocity,
        };
    }
}

impl<S: Space> Archivable for Character<S> {
    fn archive(&mut self, archive: &mut Archive) {
        let Self {
            up,
            mass,
            step_height,
            slope_cosine,
            walk,
            stroke,
            flight,
            knock,
            grip,
            submersion,
            dropping,
            crusher,
            ground,
            carried,
            velocity,
            bumps,
            buoyancy: _,
            gravity: _,
            pressed_by: _,
            particle_push: _,
            borne,
            weighing,
        } = self;
        [&mut *up, walk, flight, knock, carried, velocity].into_iter().for_each(|vector| vector.archive(archive));
        [mass, step_height, slope_cosine, stroke, grip, submersion, dropping, borne, weighing]
            .into_iter()
            .for_each(|number| number.archive(archive));
        archive.require((up.length() - 1.0).abs() < 1e-3);
        let blank = || Touch { other: Party::NOBODY, point: Default::default(), normal: Default::default() };
        let mut touches = [Vec::from_iter(*ground), bumps.to_vec(), Vec::from_iter(*crusher)];
        touches.iter_mut().for_each(|touches| touches.archive_with(blank, archive));
        (*ground, *crusher) = (touches[0].pop(), touches[2].pop());
        *bumps = touches[1].iter().copied().take(bumps.capacity()).collect();
    }
}

impl<S: Space> Archivable for Joint<S> {
    fn archive(&mut self, archive: &mut Archive) {
        let Self {
            frames,
            parked_angle,
            is_iterated,
            structure,
            table,
            kind: _,
            bodies: _,
            grounds: _,
            ratio: _,
            settings: _,
        } = self;
        (*frames, *parked_angle) = archive.value((*frames, *parked_angle));
        *is_iterated = archive.value(*is_iterated);
        *structure = match archive.value(*structure as u8) {
            0 => Structure::Linkage,
            1 => Structure::Ragdoll,
            _ => Structure::Lattice,
        };
        // A description has a 2D rotation only as an angle, which rounds it.
        if let Some(drive) = table.as_mut().and_then(|table| Arc::make_mut(table).rotation_drive.as_mut()) {
            drive.target = archive.value(Pose::<S>::new(Default::default(), drive.target)).rotation();
        }
    }
}

impl<S: Space> Archivable for Event<S> {
    fn archive(&mut self, archive: &mut Archive) {
        let (a, b, (point, normal, torque)) = (Party::NOBODY, Party::NOBODY, Default::default());
        let blanks = [
            Self::ContactBegan { a, b },
            Self::ContactEnded { a, b },
            Self::SensorEntered { sensor: a, visitor: b },
            Self::SensorLeft { sensor: a, visitor: b },
            Self::Hit { a, b, point, normal, speed: 0.0, impulse: 0.0 },
            Self::JointBroke {
                joint: JointId::from_bits(0),
                body_a: None,
                body_b: b.body,
                user_data: 0,
                force: normal,
                torque,
            },
            Self::BodySetAside { body: a.body, user_data: 0 },
            Self::CharacterCrushed { character: a, by: b, point, normal },
        ];
        let own = blanks.iter().position(|blank| std::mem::discriminant(blank) == std::mem::discriminant(self));
        let kind =
            Some(archive.value(own.unwrap_or(blanks.len()))).filter(|&kind| archive.require(kind < blanks.len()));
        if kind != own {
            *self = blanks[kind.unwrap_or(0)];
        }
        match self {
            Self::ContactBegan { a, b }
            | Self::ContactEnded { a, b }
            | Self::SensorEntered { sensor: a, visitor: b }
            | Self::SensorLeft { sensor: a, visitor: b } => [*a, *b] = archive.value([*a, *b]),
            Self::Hit { a, b, point, normal, speed, impulse } => {
                ([*a, *b], [*point, *normal]) = archive.value(([*a, *b], [*point, *normal]));
                [*speed, *impulse] = archive.value([*speed, *impulse]);
            }
            Self::JointBroke { joint, body_a, body_b, user_data, force, torque } => {
                let (bodies, has_first) = archive.value(([body_a.unwrap_or(*body_b), *body_b], body_a.is_some()));
                (*body_a, *body_b) = (has_first.then_some(bodies[0]), bodies[1]);
                ((*joint, *user_data), (*force, *torque)) = archive.value(((*joint, *user_data), (*force, *torque)));
            }
            Self::CharacterCrushed { character, by, point, normal } => {
                ([*character, *by], [*point, *normal]) = archive.value(([*character, *by], [*point, *normal]));
            }
            Self::BodySetAside { body, user_data } => (*body, *user_data) = archive.value((*body, *user_data)),
        }
    }
}

impl<S: Space> Event<S> {
    /// Writes a list of events to the caches of a save file, or reads it from them.
    pub fn archive_all<List: IntoIterator<Item = Self> + From<Vec<Self>> + Default>(
        list: &mut List,
        archive: &mut Archive,
    ) {
        let mut events = Vec::from_iter(std::mem::take(list));
        events.archive_with(|| Self::ContactBegan { a: Party::NOBODY, b: Party::NOBODY }, archive);
        *list = events.into();
    }
}

impl<S: Geometry> Archivable for State<S> {
    fn archive(&mut self, archive: &mut Archive) {
        // Named one by one, so that a new field is not forgotten.
        let Self {
            settings: _,
            tolerances: _,
            pair_filter: _,
            contact_hook: _,
            waves: _,
            attended: _,
            steps: _,
            time: _,
            sensor_count: _,
            colliders_of: _,
            dt,
            last_dt: _,
            bodies,
            solver_bodies,
            dynamic,
            kinematic,
            edited,
            field_bodies,
            characters,
            vehicles,
            particle_impulses,
            colliders,
            broad_phase,
            pairs,
            pairs_of,
            composites,
            sensing,
            forced_pairs,
            contacts,
            contacts_of,
            apart,
            touching,
            joints,
            joints_of,
            unsurveyed,
            direct_joints,
            point_joints,
            generic_joints,
            events,
            pending,
            reported,
            islands,
            island_of,
            bodies_of,
            unplaced,
            groups,
            islands_of,
            last_group,
            stale_masses,
            mass_sums,
            sleep_changes,
            slept,
            woke,
        } = self;
        let plain: [&mut dyn Archivable; _] = [
            dt,
            bodies,
            edited,
            stale_masses,
            colliders,
            broad_phase,
            pairs,
            forced_pairs,
            contacts,
            joints,
            islands,
            unplaced,
            groups,
            last_group,
            sleep_changes,
        ];
        plain.into_iter().for_each(|field| field.archive(archive));
        for (key, _) in bodies.iter() {
            solver_bodies.frames[key].archive(archive);
            solver_bodies.motions[key].archive(archive);
            island_of[key.index()].archive(archive);
        }
        [slept, woke].into_iter().for_each(|ids| ids.archive_with(|| Party::NOBODY.body, archive));
        field_bodies.values_mut().for_each(|push| push.archive(archive));
        characters.values_mut().for_each(|character| character.archive(archive));
        vehicles.iter_mut().for_each(|vehicle| vehicle.archive(archive));
        particle_impulses.archive_with(|| ParticleImpulse::new(Party::NOBODY.body), archive);
        Event::archive_all(events, archive);
        Event::archive_all(pending, archive);
        Event::archive_all(reported, archive);

        let is_known = |pair: &Pair| pair.colliders.map(|key| Some(colliders.get(key)?.body)) == pair.bodies.map(Some);
        let is_sound = pairs.iter().all(|(_, pair)| is_known(pair))
            && contacts.iter().all(|(_, contact)| pairs.get(contact.pair).is_some())
            && island_of.iter().flatten().all(|&island| islands.get(island).is_some())
            && islands.iter().filter_map(|(_, island)| island.group).all(|group| groups.get(group).is_some())
            && vehicles.iter().flat_map(Vehicle::supports).all(|support| colliders.get(support.collider).is_some())
            && broad_phase.moved().iter().all(|key| key.index() < colliders.slot_count());
        if !archive.require(is_sound && *dt > 0.0) {
            return;
        }
        pairs_of.archive(archive, pairs.iter().map(|(key, pair)| (key, pair.colliders)));
        contacts_of.archive(archive, contacts.iter().map(|(key, contact)| (key, [contact.pair])));
        bodies_of.archive(archive, bodies.iter().filter_map(|(key, _)| Some((key, [island_of[key.index()]?]))));
        islands_of.archive(archive, islands.iter().filter_map(|(key, island)| Some((key, [island.group?]))));
        joints_of.archive(archive, joints.iter().map(|(key, joint)| (key, joint.bodies)));

        let watched = |bodies| BodyPair { bodies, ..BodyPair::default() };
        let is_dynamic = |key| bodies.get(key).is_some_and(Body::is_dynamic);
        let solved = |ends: [BodyKey; 2]| BodyPair { movable: ends.map(is_dynamic), ..watched(ends) };
        let own =
            |key| bodies.get(key).map(|_| BodyPair { movable: [false, true], ..watched([BodyKey::default(), key]) });
        let of_pair = |key| pairs.get(key).map(|pair| pair.bodies);
        let of_contact = |key| of_pair(contacts.get(key)?.pair);
        let of_joint = |key| joints.get(key).map(|joint| solved(joint.bodies));
        dynamic.archive(archive, groups.slot_count(), own);
        kinematic.archive(archive, groups.slot_count(), own);
        composites.archive(archive, groups.slot_count(), |key| of_pair(key).map(watched));
        sensing.archive(archive, groups.slot_count(), |key| of_pair(key).map(watched));
        apart.archive(archive, groups.slot_count(), |key| of_contact(key).map(watched));
        touching.archive(archive, groups.slot_count(), |key| of_contact(key).map(solved));
        mass_sums.clear();
        unsurveyed.archive(archive);
        direct_joints.archive(archive, groups.slot_count(), of_joint);
        point_joints.archive(archive, groups.slot_count(), of_joint);
        generic_joints.archive(archive, groups.slot_count(), of_joint);
        // The `unsafe` code in `body_access` relies on this, for the colours that were read.
        if archive.is_reading() && archive.require(true) {
            archive.require(self.validate().is_ok());
        }
    }
}
