//! Goes over the contacts of hooked colliders, and of those with a greatest impulse, before the solve.
//!
//! It runs on the calling thread. What it sets holds for one step, so it starts from the materials each time.

use tumult_collide::Geometry;
use tumult_collide::broad_phase::ColliderKey;
use tumult_collide::material::CombinedMaterial;
use tumult_collide::shape::{PieceIndex, ShapeData};
use tumult_math::simd::Pack;
use tumult_math::{Rotation, Vector};

use crate::collider::data::ColliderData;
use crate::contact::data::{ContactData, ContactLimits, ContactState, Manifold};
use crate::contact::edit::ContactEdit;
use crate::contact::warm_start::limit_warm_start;
use crate::keys::ContactKey;
use crate::state::State;

/// Where two pieces meet, in the world. The normal leads from the first to the second.
#[derive(Clone, Copy)]
pub(crate) struct Touching<S: Geometry> {
    pub(crate) colliders: [ColliderKey; 2],
    pub(crate) pieces: [PieceIndex; 2],
    pub(crate) point: S::Vector,
    pub(crate) normal: S::Vector,
    pub(crate) separation: f32,
}

/// What the hook may set of a manifold.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Surface<V> {
    friction: f32,
    restitution: f32,
    conveyor: V,
}

impl<V: Vector> Surface<V> {
    pub(crate) fn of<S: Geometry<Vector = V>>(manifold: &Manifold<S>) -> Self {
        Self { friction: manifold.friction, restitution: manifold.restitution, conveyor: manifold.conveyor }
    }

    pub(crate) fn give_to<S: Geometry<Vector = V>>(self, manifold: &mut Manifold<S>) {
        (manifold.friction, manifold.restitution, manifold.conveyor) = (self.friction, self.restitution, self.conveyor);
    }
}

/// A contact with a greatest impulse, and about what it would pass on with none.
struct Claim {
    key: ContactKey,
    most: f32,
    need: f32,
}

#[derive(Default)]
pub(crate) struct ContactEditor {
    contacts: Vec<([ColliderKey; 2], ContactKey)>,
    claims: Vec<Claim>,
}

impl ContactEditor {
    pub(crate) fn edit_contacts<S: Geometry>(&mut self, state: &mut State<S>) {
        let edited = state.attended.iter().filter(|&&key| state.colliders[key].settings.edits_contacts());
        let pairs = edited.flat_map(|&key| state.pairs_of.of(key)).filter(|&pair| state.pairs[pair].active);
        self.contacts.clear();
        self.contacts
            .extend(pairs.flat_map(|pair| state.contacts_of.of(pair)).map(|key| (state.contacts[key].colliders, key)));
        self.contacts.sort_unstable();
        self.contacts.dedup();
        for pair in self.contacts.chunk_by(|a, b| a.0 == b.0) {
            self.claims.extend(pair.iter().filter_map(|&(_, key)| state.edit_contact(key)));
            if !state.is_one_surface(pair) {
                for &(_, key) in pair {
                    state.touching.edit(key, |lanes, lane| lanes.limits.is_set.0[lane] = 1.0);
                }
            }
            // The contacts of two colliders share one greatest impulse: by their needs, and what those leave of it evenly.
            let load: f32 = self.claims.iter().map(|claim| claim.need / claim.most).sum();
            let spare = (1.0 - load).max(0.0) / self.claims.len() as f32;
            for Claim { key, most, need } in self.claims.drain(..) {
                let most = most * (need / most / load.max(1.0) + spare);
                state.touching.edit(key, |lanes, lane| {
                    lanes.limits.max_impulse.0[lane] = most;
                    limit_warm_start(lanes, lane, most / state.dt);
                });
            }
        }
    }
}

impl<S: Geometry> State<S> {
    /// A contact that is in the solver, and where it is.
    pub(crate) fn touching_of(&self, key: ContactKey) -> Option<(ContactState<S>, Touching<S>)> {
        let (contact, ContactData { colliders, pieces, .. }) = (self.touching.get(key)?, self.contacts[key]);
        let (manifold, [a, b]) =
            (contact.manifold, colliders.map(|key| self.solver_bodies.frames[self.colliders[key].body]));
        let (normal, mut point, mut separation) = (a.rotation.rotate(manifold.cache.normal), S::Vector::ZERO, f32::MAX);
        for ends in &manifold.points.as_ref()[..manifold.count as usize] {
            let on_a = a.pose().transform_point(ends.on_a) + normal * manifold.radii[0];
            let on_b = b.pose().transform_point(ends.on_b) - normal * manifold.radii[1];
            (point, separation) =
                (point + (on_a + on_b) * (0.5 / manifold.count), separation.min(normal.dot(on_b - on_a)));
        }

        Some((contact, Touching { colliders, pieces, point, normal, separation }))
    }

    /// Whether the edited contacts of a pair all have one surface and no limits. If not, they are all marked as limited.
    ///
    /// The direct solver takes only a pair that has, and gives that surface to the contacts that it makes within the step. Those may be on
    /// pieces that the hook has not seen, so among many pieces that is done only for a bounce, which the kernels get wrong.
    fn is_one_surface(&self, pair: &[([ColliderKey; 2], ContactKey)]) -> bool {
        let contacts = || pair.iter().filter_map(|&(_, key)| self.touching.get(key));
        let is_convex = pair[0].0.iter().all(|&key| self.colliders[key].shape.class().is_convex());
        let surface = contacts().next().map(|first| Surface::of(&first.manifold));
        contacts().all(|contact| {
            contact.limits.is_set == 0.0
                && Some(Surface::of(&contact.manifold)) == surface
                && (is_convex || contact.manifold.restitution > 0.0)
        })
    }

    fn edit_contact(&mut self, key: ContactKey) -> Option<Claim> {
        let (contact, touching @ Touching { colliders, normal, separation, .. }) = self.touching_of(key)?;
        let [a, b] = colliders.map(|key| self.solver_bodies.frames[self.colliders[key].body]);
        let edit = self.ask_hook(&touching);
        let scales = edit.mass_scales.map(f32::recip);
        let is_solved = edit.is_enabled && a.inverse_mass * scales[0] + b.inverse_mass * scales[1] > 0.0;
        let (max_impulse, inverse_mass_scales) = if is_solved { (edit.max_impulse, scales) } else { (0.0, [1.0; 2]) };
        let is_set = f32::from(max_impulse < f32::INFINITY || inverse_mass_scales != [1.0; 2]);
        let most_force = max_impulse / self.dt;
        self.touching.edit(key, |lanes, lane| {
            (lanes.manifold.friction.0[lane], lanes.manifold.restitution.0[lane]) = (edit.friction, edit.restitution);
            a.rotation.unrotate(edit.surface_velocity).set(&mut lanes.manifold.conveyor, lane);
            ContactLimits { is_set, max_impulse: max_impulse.min(f32::MAX), inverse_mass_scales }
                .set(&mut lanes.limits, lane);
            limit_warm_start(lanes, lane, most_force);
        });
        let is_hooked = colliders.iter().any(|&key| self.colliders[key].settings.hooked);
        if is_hooked && (!edit.is_enabled || separation <= self.tolerances.speculative) {
            self.count_contact(key, edit.is_enabled);
        }
        (max_impulse > 0.0 && max_impulse < f32::INFINITY).then(|| {
            let approach = -normal.dot(edit.relative_velocity) - separation.max(0.0) / self.dt;
            let need = contact.impulse + approach.max(0.0) / (a.inverse_mass * scales[0] + b.inverse_mass * scales[1]);
            Claim { key, most: max_impulse, need: need.min(1e12 * max_impulse) }
        })
    }

    /// What the colliders' settings and the hook make of a contact, in the order of its own colliders.
    pub(crate) fn ask_hook(
        &self,
        &Touching { colliders, pieces, point, normal, separation }: &Touching<S>,
    ) -> ContactEdit<S> {
        let [a, b] = colliders.map(|key| &self.colliders[key]);
        let parts = [a.parts().part(pieces[0]), b.parts().part(pieces[1])];
        let CombinedMaterial { friction, restitution, .. } =
            CombinedMaterial::new(&parts[0].material, &parts[1].material);
        let belt = |key| self.collider_pose(key).transform_vector(self.colliders[key].settings.conveyor);
        // What can move may be stopped by the ground and by walls, however frail it is.
        let limit = |own: &ColliderData<S>, other: &ColliderData<S>| {
            let is_stopped = self.bodies[own.body].is_dynamic() && !self.bodies[other.body].is_dynamic();
            if is_stopped { f32::INFINITY } else { own.settings.max_impulse }
        };
        let mut edit = ContactEdit {
            parties: colliders.map(|key| self.party(key)),
            parts,
            mass_scales: [1.0; 2],
            point,
            normal,
            separation,
            relative_velocity: self.solver_bodies.body(b.body).velocity_at(point)
                - self.solver_bodies.body(a.body).velocity_at(point),
            friction,
            restitution,
            surface_velocity: belt(colliders[0]) - belt(colliders[1]),
            max_impulse: limit(a, b).min(limit(b, a)),
            is_enabled: true,
        };
        match &self.contact_hook {
            Some(hook) if a.settings.hooked => hook(&mut edit),
            Some(hook) if b.settings.hooked => {
                flip(&mut edit);
                hook(&mut edit);
                flip(&mut edit);
            }
            _ => {}
        }
        edit
    }
}

/// Makes it the same contact as its other collider has it.
fn flip<S: Geometry>(edit: &mut ContactEdit<S>) {
    edit.parties.reverse();
    edit.parts.reverse();
    edit.mass_scales.reverse();
    for vector in [&mut edit.normal, &mut edit.relative_velocity, &mut edit.surface_velocity] {
        *vector = -*vector;
    }
}
