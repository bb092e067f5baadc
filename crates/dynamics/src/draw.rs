//! Describes a world to a renderer.

use tumult_collide::Geometry;
use tumult_collide::shape::ShapeData;
use tumult_core::Key;
use tumult_math::{Color, DrawList, Figure, Pose};

use crate::body::def::BodyType;
use crate::joint::settings::JointKind;
use crate::keys::IslandKey;
use crate::state::State;
use crate::vehicle::wheel_view::WheelRef;

const FIXED: Color = Color::rgb(120, 130, 142);
const KINEMATIC: Color = Color::rgb(92, 158, 214);
const DYNAMIC: [Color; 5] = [
    Color::rgb(238, 155, 74),
    Color::rgb(226, 109, 92),
    Color::rgb(240, 200, 96),
    Color::rgb(112, 186, 140),
    Color::rgb(168, 134, 208),
];
const ASLEEP: Color = Color::rgb(160, 168, 190);
const SENSOR: Color = Color::rgb(96, 214, 200).with_alpha(70);
const JOINT: Color = Color::rgb(236, 240, 244);
const CONTACT: Color = Color::rgb(255, 64, 96);
const BOUNDS: Color = Color::rgb(214, 110, 224).with_alpha(150);

/// What to draw. The default is shapes and joints, with sleeping bodies greyed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct DrawOptions {
    shapes: bool,
    joints: bool,
    contacts: bool,
    aabbs: bool,
    sleep: bool,
    islands: bool,
}

impl Default for DrawOptions {
    fn default() -> Self {
        Self { shapes: true, joints: true, contacts: false, aabbs: false, sleep: true, islands: false }
    }
}

impl DrawOptions {
    /// Sets whether to draw the colliders.
    pub fn shapes(self, shapes: bool) -> Self {
        Self { shapes, ..self }
    }

    /// Sets whether to draw the joints.
    pub fn joints(self, joints: bool) -> Self {
        Self { joints, ..self }
    }

    /// Sets whether to draw contact points and their normals.
    pub fn contacts(self, contacts: bool) -> Self {
        Self { contacts, ..self }
    }

    /// Sets whether to draw the broad phase's boxes.
    pub fn aabbs(self, aabbs: bool) -> Self {
        Self { aabbs, ..self }
    }

    /// Sets whether the bodies of each island have one colour.
    pub fn islands(self, islands: bool) -> Self {
        Self { islands, ..self }
    }

    /// Sets whether sleeping bodies are grey.
    pub fn sleep(self, sleep: bool) -> Self {
        Self { sleep, ..self }
    }
}

impl<S: Geometry> State<S> {
    pub(crate) fn draw(&self, list: &mut DrawList<S>, options: DrawOptions, fraction: f32) {
        for (key, collider) in self.colliders.iter() {
            let body = &self.bodies[collider.body];
            if options.shapes && body.settings.enabled {
                let color = match body.settings.body_type {
                    _ if collider.settings.sensor => SENSOR,
                    BodyType::Fixed => FIXED,
                    BodyType::Kinematic => KINEMATIC,
                    BodyType::Dynamic if options.sleep && !body.awake => ASLEEP,
                    BodyType::Dynamic if options.islands => island_color(self.island_of[collider.body.index()]),
                    BodyType::Dynamic => DYNAMIC[collider.body.index() % DYNAMIC.len()],
                };
                list.push(collider.shape.figure(), collider.pose(&self.center_between(collider.body, fraction)), color);
            }
            if options.aabbs && body.settings.enabled {
                let bounds = self.broad_phase.fat_aabb(key);
                list.push(Figure::Frame(bounds.size()), Pose::at(bounds.center()), BOUNDS);
            }
        }
        for vehicle in
            self.vehicles.iter().filter(|vehicle| options.shapes && self.bodies[vehicle.body].settings.enabled)
        {
            (0..vehicle.wheels.len()).for_each(|index| WheelRef { state: self, vehicle, index }.draw(list, fraction));
        }
        for (_, joint) in self.joints.iter().filter(|(_, joint)| options.joints && !joint.holds_nothing()) {
            let [a, b] =
                [0, 1].map(|side| (self.pose_between(joint.bodies[side], fraction) * joint.frames[side]).position());
            for (body, anchor) in joint.bodies.into_iter().zip([a, b]) {
                if self.bodies.get(body).is_some_and(|body| body.is_dynamic()) {
                    list.line(self.center_between(body, fraction).position(), anchor, JOINT.with_alpha(120));
                }
                list.point(anchor, JOINT);
            }
            match joint.kind {
                JointKind::Pulley => [a, joint.grounds[0], joint.grounds[1], b]
                    .windows(2)
                    .for_each(|ends| list.line(ends[0], ends[1], JOINT)),
                JointKind::Distance
                | JointKind::Prismatic
                | JointKind::Wheel
                | JointKind::Drag
                | JointKind::Generic => list.line(a, b, JOINT),
                _ => {}
            }
        }
        for (key, _) in self.contacts.iter().filter(|_| options.contacts) {
            for contact in self.contact_points(key, 1) {
                list.point(contact.point, CONTACT);
                list.line(contact.point, contact.point + contact.normal * (0.2 * self.tolerances.metre), CONTACT);
            }
        }
    }
}

/// Hues a golden angle apart, so that neighbouring islands differ however many there are.
fn island_color(island: Option<IslandKey>) -> Color {
    let hue = (island.unwrap_or_default().index() as u32).wrapping_mul(0x9e37_79b9) as f32 / 2_f32.powi(32);
    let channel = |third: f32| (165.0 + 85.0 * libm::cosf(std::f32::consts::TAU * (hue - third / 3.0))) as u8;
    Color::rgb(channel(0.0), channel(1.0), channel(2.0))
}
