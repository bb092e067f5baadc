//! Seeded sequences of every operation, with the world validated after each.

use std::collections::BTreeSet;

use tumult::dynamics::{DrawOptions, WorldCheckpoint};
use tumult::math::DrawList;

use crate::support::*;

in_both!(any_sequence_keeps_the_world_valid_and_its_events_paired);

const TYPES: [BodyType; 5] =
    [BodyType::Fixed, BodyType::Kinematic, BodyType::Dynamic, BodyType::Dynamic, BodyType::Dynamic];

/// What has begun and not ended: whether it is a sensor's, and the two colliders.
type Open = BTreeSet<(bool, ColliderId, ColliderId)>;

struct Editor<D: Dim> {
    scene: Scene<D>,
    random: Random,
    open: Open,
    saved: Option<(WorldCheckpoint<D>, Open)>,
}

fn any_sequence_keeps_the_world_valid_and_its_events_paired<D: Dim>() {
    for seed in 0..40 {
        let mut editor = Editor::<D> { scene: Scene::sleepy(), random: Random(seed), open: Open::new(), saved: None };
        for number in 0..1500 {
            let operation = editor.operate();
            if let Err(error) = editor.scene.validate() {
                panic!("seed {seed}, after operation {number} ({operation}): {error}");
            }
        }
        for body in editor.scene.bodies().map(|body| body.id()).collect::<Vec<_>>() {
            editor.scene.remove_body(body).unwrap();
        }
        editor.step(DT);
        assert_eq!(editor.open, Open::new(), "seed {seed}");
    }
}

impl<D: Dim> Editor<D> {
    fn pick<T>(random: &mut Random, items: impl Iterator<Item = T>) -> Option<T> {
        let mut items: Vec<T> = items.collect();
        (!items.is_empty()).then(|| items.swap_remove(random.below(items.len())))
    }

    fn body(&mut self) -> BodyId {
        Self::pick(&mut self.random, self.scene.bodies().map(|body| body.id())).unwrap()
    }

    fn shape(&mut self) -> Shape<D> {
        match self.random.below(10) {
            0 => Self::pick(&mut self.random, D::surfaces(&[0.0, 0.3, 0.0, 0.1], 4.0).into_iter()).unwrap().1,
            1 => D::oddity(1.5),
            _ => self.random.solid(2.0),
        }
    }

    fn collider(&mut self) -> Collider<D> {
        let collider = Collider::new(self.shape());
        match self.random.below(8) {
            0 => collider.sensor(),
            1 => collider.at(self.random.vector(1.0)).rotation(self.random.rotation::<D>()),
            2 => collider.material(Material::RUBBER).rolling_resistance(0.1),
            _ => collider,
        }
    }

    /// Does one thing, and says which.
    fn operate(&mut self) -> String {
        // Joints to bodies that have fallen far have levers so long that they overflow.
        let stray = self.scene.bodies().find(|body| body.position().length() > 8.0).map(|body| body.id());
        if let Some(stray) = stray {
            self.scene.remove_body(stray).unwrap();
            return "remove a stray".into();
        }
        let count = self.scene.bodies().count();
        match self.random.below(20) {
            _ if count < 12 => self.add_body(),
            0 if count < 24 => self.add_body(),
            0..=5 => {
                let dt = [DT, DT, DT, 0.0, 0.002, 0.05][self.random.below(6)];
                (0..[1, 1, 1, 2, 8][self.random.below(5)]).for_each(|_| self.step(dt));
                "step".into()
            }
            6..=12 => format!("body edit {}", self.edit_body()),
            13..=15 => format!("collider edit {}", self.edit_collider()),
            _ => format!("world edit {}", self.edit_world()),
        }
    }

    fn add_body(&mut self) -> String {
        let def = BodyDef::new(TYPES[self.random.below(5)]).at(self.random.vector(2.5)).collider(self.collider());
        let def = match self.random.below(8) {
            0 => def.asleep(),
            1 => def.disabled(),
            2 => def.collider(self.collider()),
            3 => def.velocity(self.random.vector(20.0)).angular_velocity(self.random.vector(5.0)),
            _ => def.linear_damping(5.0).angular_damping(5.0).gravity_scale(0.0),
        };
        self.scene.add(def);
        "add a body".into()
    }

    fn step(&mut self, dt: f32) {
        self.scene.step(dt).unwrap();
        self.scene.validate().unwrap();
        while let Some(event) = self.scene.pop_event() {
            let is_sound = match event {
                Event::ContactBegan { a, b, .. } => self.open.insert((false, a.collider, b.collider)),
                Event::ContactEnded { a, b, .. } => self.open.remove(&(false, a.collider, b.collider)),
                Event::SensorEntered { sensor, visitor, .. } => {
                    self.open.insert((true, sensor.collider, visitor.collider))
                }
                Event::SensorLeft { sensor, visitor, .. } => {
                    self.open.remove(&(true, sensor.collider, visitor.collider))
                }
                Event::Hit { a, b, .. } => self.open.contains(&(false, a.collider, b.collider)),
                _ => false,
            };
            assert!(is_sound, "unexpected {event:?}");
        }
        if dt > 0.0 {
            let mut listed = Open::new();
            for collider in self.scene.colliders() {
                listed.extend(collider.visitors().map(|visitor| (true, collider.id(), visitor.collider)));
                let others = collider.contacts().map(|contact| contact.other.collider);
                let pairs = others.flat_map(|other| [(false, collider.id(), other), (false, other, collider.id())]);
                listed.extend(
                    pairs.filter(|pair| self.open.contains(pair) || !self.open.contains(&(false, pair.2, pair.1))),
                );
            }
            assert_eq!(listed, self.open, "the lists and the events disagree");
        }
    }

    fn edit_body(&mut self) -> usize {
        let id = self.body();
        let (mut body, random) = (self.scene.edit(id), &mut self.random);
        let (choice, flag, mass) = (random.below(23), random.below(2) == 0, body.mass());
        match choice {
            0 => body.set_pose(Pose::new(random.vector(2.5), random.rotation::<D>())).unwrap(),
            1 => body.set_position(random.vector(2.5)).unwrap(),
            2 => body.set_rotation(random.rotation::<D>()).unwrap(),
            3 => body.set_velocity(random.vector(if flag { 30.0 } else { 0.0 })).unwrap(),
            4 => body.set_angular_velocity(random.vector(if flag { 8.0 } else { 0.0 })).unwrap(),
            5 => body.set_body_type(TYPES[random.below(5)]),
            6 => body.set_enabled(flag || !body.is_enabled()),
            7 | 8 => body.set_awake(flag && choice == 7),
            9 => body.set_mass(flag.then(|| random.between(0.1, 10.0) * D::WATER)).unwrap(),
            10 => body.set_gravity_scale(f32::from(flag)).unwrap(),
            11 => body.set_linear_damping(random.between(0.0, 9.0)).unwrap(),
            12 => body.set_angular_damping(random.between(0.0, 9.0)).unwrap(),
            13 => body.set_min_substeps([1, 1, 8, 16][random.below(4)]).unwrap(),
            14 => body.set_rotation_locked(flag),
            15 => body.set_can_sleep(flag || !body.can_sleep()),
            16 => body.set_bullet(flag),
            17 => body.align(),
            18 => body.apply_force_at(random.vector(50.0 * mass), Point::Local(random.vector(1.0))).unwrap(),
            19 => body.apply_impulse_at(random.vector(3.0 * mass), Point::Relative(random.vector(1.0))).unwrap(),
            20 => body.apply_torque(random.vector(9.0 * mass)).unwrap(),
            _ => {
                let target = Pose::new(body.position() + random.vector(0.3), random.rotation::<D>());
                assert_eq!(body.move_to(target).is_ok(), body.body_type() == BodyType::Kinematic && body.is_enabled());
            }
        }
        choice
    }

    fn edit_collider(&mut self) -> usize {
        let (choice, shape) = (self.random.below(9), self.shape());
        let Some(id) = Self::pick(&mut self.random, self.scene.colliders().map(|collider| collider.id())) else {
            return choice;
        };
        let (mut collider, random) = (self.scene.collider_mut(id).unwrap(), &mut self.random);
        match choice {
            0 => collider.set_shape(&shape).unwrap(),
            1 => collider.set_local_pose(Pose::new(random.vector(1.0), random.rotation::<D>())).unwrap(),
            2 => collider.set_material([Material::ICE, Material::STEEL][random.below(2)]).unwrap(),
            3 => collider.set_density(random.below(3) as f32 * D::WATER).unwrap(),
            4 => collider.set_conveyor(random.vector(1.0)).unwrap(),
            5 => collider.set_one_way((random.below(2) == 0).then(|| random.vector(1.0))).unwrap(),
            6 => collider.set_filter(Filter::new(1 + random.below(3) as u64, random.below(4) as u64)),
            7 => collider.set_sensor(random.below(3) == 0),
            _ => self.scene.remove_collider(id).unwrap(),
        }
        choice
    }

    fn edit_world(&mut self) -> usize {
        let (choice, a, b, collider) = (self.random.below(13), self.body(), self.body(), self.collider());
        let (scene, random) = (&mut self.scene, &mut self.random);
        match choice {
            0..=2 => scene.remove_body(a).unwrap(),
            3 | 4 => _ = scene.add_collider(a, collider).unwrap(),
            5 => {
                let anchor = (scene.get(a).position() + scene.get(b).position()) * 0.5;
                assert_eq!(scene.add_joint(D::pin(a, b, anchor).collides(random.below(2) == 0)).is_ok(), a != b);
            }
            6 => {
                if let Some(joint) = Self::pick(random, scene.joints().map(|joint| joint.id())) {
                    scene.remove_joint(joint).unwrap();
                }
            }
            7 => scene.set_gravity(random.vector(5.0)).unwrap(),
            8 => scene.set_pair_filter(move |first, second| first.body != a && second.body != a),
            9 => scene.clear_pair_filter(),
            10 => scene.draw(&mut DrawList::new(), DrawOptions::default().contacts(true).aabbs(true)),
            11 => self.saved = Some((scene.checkpoint(), self.open.clone())),
            _ => {
                if let Some((checkpoint, open)) = self.saved.take() {
                    scene.restore(&checkpoint);
                    self.open = open;
                }
            }
        }
        choice
    }
}
