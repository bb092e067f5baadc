//! Plays seeded sequences of operations, and checks after each what must always hold.

use std::collections::BTreeSet;

use tumult::dynamics::DrawOptions;
use tumult::math::{DrawList, FixedClock};
use tumult::{Result, SaveFile, Simulation, SimulationCheckpoint};

use crate::caps::Watchdog;
use crate::dice::Dice;
use crate::joints::Soaked;
use tumult_testkit::*;

in_both!(any_sequence_keeps_a_simulation_sound);

/// The operations of one seed.
pub(crate) const GAME: u64 = 2000;

/// What has begun and not ended: whether it is a sensor's, and the two colliders.
type Open = BTreeSet<(bool, ColliderId, ColliderId)>;

pub(crate) struct Player<S: Soaked> {
    pub(crate) simulation: Simulation<S>,
    pub(crate) dice: Dice,
    has_particles: bool,
    open: Open,
    saved: Option<(SimulationCheckpoint<S>, Open, u64)>,
    refused: u64,
}

fn any_sequence_keeps_a_simulation_sound<S: Soaked>() {
    let (games, mut watchdog) = (crate::operations().div_ceil(2 * GAME), Watchdog::new());
    let (mut refused, mut failed) = (0, Vec::new());
    // A long run goes on past a failure, to find the others too.
    for seed in (crate::first_seed()..).take(games as usize) {
        watchdog.begin(format!("seed {seed} in {}D", S::DIMENSIONS));
        let game = std::panic::catch_unwind(|| {
            let mut player = Player::<S>::new(seed);
            (0..GAME).for_each(|number| player.take_turn(number));
            player.clear_out();
            player.refused
        });
        match game {
            Ok(count) => refused += count,
            Err(_) => {
                eprintln!("that was seed {seed} in {}D", S::DIMENSIONS);
                failed.push(seed);
            }
        }
    }
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
    println!("{}D: {} operations, of which {refused} were refused", S::DIMENSIONS, games * GAME);
    assert!((games * GAME / 50..games * GAME / 2).contains(&refused), "the values are too mild or too harsh to tell");
}

impl<S: Soaked> Player<S> {
    pub(crate) fn new(seed: u64) -> Self {
        // One thread, so that the cap on memory sees it all.
        let simulation = Simulation::new(WorldDef::default().threads(1)).unwrap();
        let dice = Dice { random: Random(seed), is_wild: false };
        Self { simulation, dice, has_particles: seed.is_multiple_of(4), open: Open::new(), saved: None, refused: 0 }
    }

    pub(crate) fn take_turn(&mut self, number: u64) {
        self.dice.is_wild = self.dice.below(6) == 0;
        // A save holds everything, but is too slow to take every time.
        let is_audited = self.dice.is_wild && self.dice.below(12) == 0;
        let before = self.dice.is_wild.then(|| self.fingerprint(is_audited));
        let ticks = self.simulation.ticks();
        let outcome = self.operate();
        self.refused += u64::from(outcome.is_err());
        if let (Some(before), Err(error)) = (before, &outcome) {
            // The ticks of a frame before the one that failed stay.
            let is_same = self.simulation.ticks() > ticks || self.fingerprint(is_audited) == before;
            assert!(is_same, "operation {number} changed something, though it was refused: {error}");
        }
        if let Err(error) = self.simulation.validate() {
            panic!("after operation {number}: {error}");
        }
    }

    fn fingerprint(&self, whole: bool) -> (u64, usize, Option<String>) {
        let saved = whole.then(|| self.simulation.save().ok()).flatten().map(|file| file.to_json());
        (self.simulation.state_hash(), self.simulation.world().colliders().count(), saved)
    }

    fn operate(&mut self) -> Result<()> {
        let count = self.simulation.world().bodies().count();
        match self.dice.below(if self.has_particles { 48 } else { 40 }) {
            _ if count < 10 => self.add_body(),
            _ if count > 24 => self.remove_body(),
            0 | 1 => self.add_body(),
            2 | 3 => self.remove_body(),
            4..=11 => self.step(),
            12..=21 => self.edit_body(),
            22..=25 => self.edit_collider(),
            26 => self.steer_character(),
            27 | 28 => self.join(),
            29..=31 => self.edit_joint(),
            32..=34 => self.query(),
            35 => self.blast_or_slice(),
            36 => self.edit_fields(),
            37..=39 => self.edit_world(),
            40..=44 => self.edit_soft_bodies(),
            _ => self.edit_fluids(),
        }
    }

    fn step(&mut self) -> Result<()> {
        let ticks = self.simulation.ticks();
        let outcome = match self.dice.below(4) {
            0 => self.simulation.advance(self.dice.number(0.0, 0.05)).map(drop),
            _ => self.simulation.tick(),
        };
        self.read_events();
        if self.simulation.ticks() > ticks && outcome.is_ok() {
            assert_eq!(self.listed(), self.open, "the lists and the events disagree");
        }
        outcome
    }

    fn read_events(&mut self) {
        while let Some(event) = self.simulation.pop_event() {
            let is_sound = match event {
                Event::ContactBegan { a, b, .. } => self.open.insert((false, a.collider, b.collider)),
                Event::ContactEnded { a, b, .. } => self.open.remove(&(false, a.collider, b.collider)),
                Event::SensorEntered { sensor, visitor, .. } => {
                    self.open.insert((true, sensor.collider, visitor.collider))
                }
                Event::SensorLeft { sensor, visitor, .. } => {
                    self.open.remove(&(true, sensor.collider, visitor.collider))
                }
                Event::Hit { a, b, point, normal, speed, impulse, .. } => {
                    self.open.contains(&(false, a.collider, b.collider))
                        && (point + normal * (speed + impulse)).is_finite()
                }
                Event::JointBroke { joint, force, torque, .. } => {
                    self.simulation.world().joint(joint).is_err() && force.is_finite() && torque.is_finite()
                }
                Event::CharacterCrushed { point, normal, .. } => (point + normal).is_finite(),
                Event::BodySetAside { body, .. } => !self.simulation.world().body(body).unwrap().is_enabled(),
                _ => false,
            };
            assert!(is_sound, "unexpected {event:?}");
        }
    }

    /// The pairs that the colliders themselves list. They do not say which of two is the first.
    fn listed(&self) -> Open {
        let mut listed = Open::new();
        for collider in self.simulation.world().colliders() {
            let id = collider.id();
            listed.extend(collider.visitors().map(|visitor| (true, id, visitor.collider)));
            for other in collider.contacts().map(|contact| contact.other.collider) {
                listed.insert(if self.open.contains(&(false, other, id)) {
                    (false, other, id)
                } else {
                    (false, id, other)
                });
            }
        }
        listed
    }

    fn edit_world(&mut self) -> Result<()> {
        let (body, simulation, dice) = (self.body(), &mut self.simulation, &mut self.dice);
        let world = simulation.world_mut();
        match dice.below(60) {
            0..=5 => world.set_gravity(dice.vector::<S::Vector>(3.0) + S::xy(0.0, -7.0))?,
            6..=8 => world.set_substeps(dice.count(1, 8) as u32)?,
            9..=11 => world.set_substep_budget(dice.count(0, 3000) as u32),
            12..=14 => world.set_can_sleep(dice.below(4) > 0),
            15 | 16 => world.set_pair_filter(move |first, second| first.body != body && second.body != body),
            17..=24 => world.clear_pair_filter(),
            25..=28 => simulation.draw(&mut DrawList::new(), DrawOptions::default().contacts(true).aabbs(true)),
            29..=34 => simulation.set_clock(FixedClock::new(dice.number(0.002, 0.035), 3)?)?,
            35..=40 => simulation.shift_origin(dice.vector(0.5))?,
            41..=49 => self.saved = Some((simulation.checkpoint(), self.open.clone(), simulation.state_hash())),
            50..=58 => {
                if let Some((checkpoint, open, hash)) = self.saved.take() {
                    simulation.restore(&checkpoint)?;
                    assert_eq!(simulation.state_hash(), hash, "a restore is exact");
                    self.open = open;
                }
            }
            _ => {
                let file = SaveFile::parse(simulation.save()?.to_json()).unwrap();
                let mut loaded = Simulation::load(&file).expect("what was saved can be loaded");
                loaded.world_mut().set_threads(1)?;
                assert_eq!(loaded.state_hash(), simulation.state_hash(), "a load is exact");
                *simulation = loaded;
            }
        }
        Ok(())
    }

    /// Removes every body, after which every beginning must have had its end.
    fn clear_out(&mut self) {
        let world = self.simulation.world_mut();
        Vec::from_iter(world.bodies().map(|body| body.id()))
            .into_iter()
            .for_each(|body| world.remove_body(body).unwrap());
        world.step(DT).unwrap();
        let ends = world.events().filter_map(|event| match event {
            Event::ContactEnded { a, b, .. } => Some((false, a.collider, b.collider)),
            Event::SensorLeft { sensor, visitor, .. } => Some((true, sensor.collider, visitor.collider)),
            _ => None,
        });
        assert_eq!(Open::from_iter(ends), self.open);
    }
}
