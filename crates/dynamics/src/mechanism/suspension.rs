//! Finds the mass that each wheel's spring carries: its share of its vehicle's.
//!
//! A vehicle is all that is joined to its chassis, but for its wheels, what it has on a rope, and any trailer.

use tumult_collide::Geometry;
use tumult_core::Key;

use crate::island::union_find::UnionFind;
use crate::joint::settings::JointKind;
use crate::keys::{BodyKey, JointKey};
use crate::mechanism::walk::Walk;
use crate::state::State;

/// A part with wheels is a trailer, and no mere axle or knuckle, if it has this share of its neighbour's mass for each wheel.
const TRAILER: f32 = 0.125;

#[derive(Clone, Copy)]
struct Vehicle {
    mass: f32,
    wheels: f32,
}

#[derive(Default)]
pub(crate) struct SuspensionTuner {
    union_find: UnionFind,
    /// For each body of the mechanism. A set's is at its root.
    vehicles: Vec<Vehicle>,
}

impl SuspensionTuner {
    pub(crate) fn tune<S: Geometry>(&mut self, state: &mut State<S>, walk: &Walk) {
        let Self { union_find, vehicles } = self;
        let chassis_of = |state: &State<S>, key: JointKey| {
            let joint = Some(&state.joints[key]).filter(|joint| joint.kind == JointKind::Wheel)?;
            walk.place_of(joint.bodies[0])
        };
        if walk.joints().iter().all(|&key| chassis_of(state, key).is_none()) {
            return;
        }
        union_find.reset(walk.bodies().len());
        vehicles.clear();
        vehicles.extend(walk.bodies().iter().map(|&body| Vehicle { mass: state.bodies[body].mass.mass, wheels: 0.0 }));
        walk.joints().iter().filter_map(|&key| chassis_of(state, key)).for_each(|place| vehicles[place].wheels += 1.0);

        // Welded parts come first, so that a hitch is judged by whole vehicles.
        for welds in [true, false] {
            for joint in walk.joints().iter().map(|&key| &state.joints[key]) {
                let [Some(a), Some(b)] = joint.bodies.map(|body| walk.place_of(body)) else { continue };
                let roots = [a, b].map(|place| union_find.root(BodyKey::new(place)));
                let [a, b] = roots.map(|root| vehicles[root.index()]);
                let loads = [a.mass * b.wheels, b.mass * a.wheels];
                let joins = match joint.kind {
                    JointKind::Weld => welds,
                    JointKind::Revolute | JointKind::Spherical | JointKind::Prismatic | JointKind::Generic => {
                        !welds && loads[0].min(loads[1]) <= TRAILER * loads[0].max(loads[1])
                    }
                    _ => false,
                };
                if joins && roots[0] != roots[1] {
                    union_find.join(roots[0], roots[1]);
                    vehicles[union_find.root(roots[0]).index()] =
                        Vehicle { mass: a.mass + b.mass, wheels: a.wheels + b.wheels };
                }
            }
        }
        for &key in walk.joints() {
            if let Some(chassis) = chassis_of(state, key).filter(|_| state.joints[key].settings.spring.is_some()) {
                let Vehicle { mass, wheels } = vehicles[union_find.root(BodyKey::new(chassis)).index()];
                state.direct_joints.edit(key, |lanes, lane| lanes.dofs[1].spring_mass.0[lane] = mass / wheels);
            }
        }
    }
}
