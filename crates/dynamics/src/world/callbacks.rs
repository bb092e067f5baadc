//! The game's own functions that a step calls. A checkpoint holds them, but a save file cannot.

use std::sync::Arc;

use tumult_collide::Geometry;

use crate::contact::edit::ContactEdit;
use crate::event::Party;
use crate::state::State;
use crate::step::RigidSolver;
use crate::world::World;

impl<S: Geometry, K: RigidSolver<S>> World<S, K> {
    /// Lets two colliders interact only if `allows` agrees, as well as their filters.
    ///
    /// It is asked when they come near each other, with the two in either order, and its answer holds while they stay
    /// near. Set it again when its answers change. It covers contacts, sensors, characters and soft bodies; fluid and
    /// queries have their own filters. A soft body asks in every step, as a party with its own user data and ids that name nothing.
    #[doc(alias = "PhysicsHooks", alias = "custom_filter")]
    pub fn set_pair_filter(&mut self, allows: impl Fn(Party, Party) -> bool + Send + Sync + 'static) {
        self.state.set_pair_filter(Some(Arc::new(allows)));
    }

    /// Whether it has a [pair filter](Self::set_pair_filter).
    pub fn has_pair_filter(&self) -> bool {
        self.state.pair_filter.is_some()
    }

    /// Removes the [pair filter](Self::set_pair_filter).
    pub fn clear_pair_filter(&mut self) {
        self.state.set_pair_filter(None);
    }

    /// Has `hook` see each contact of a [hooked](tumult_collide::Collider::hooked) collider before the solve, and change or drop it.
    ///
    /// It is called in each step in which the bodies are awake, on the thread that steps, and also for a fast body's time of impact.
    /// Setting it wakes what touches those colliders. It does not cover characters, cloth or fluid.
    #[doc(alias = "modify_solver_contacts", alias = "SetPreSolveCallback", alias = "ContactListener")]
    pub fn set_contact_hook(&mut self, hook: impl Fn(&mut ContactEdit<S>) + Send + Sync + 'static) {
        self.state.contact_hook = Some(Arc::new(hook));
        self.state.invalidate_attended();
    }

    /// Whether it has a [contact hook](Self::set_contact_hook).
    pub fn has_contact_hook(&self) -> bool {
        self.state.contact_hook.is_some()
    }

    /// Removes the [contact hook](Self::set_contact_hook).
    pub fn clear_contact_hook(&mut self) {
        self.state.contact_hook = None;
        self.state.invalidate_attended();
    }

    /// Gives [wavy](tumult_collide::Collider::wavy) water its surface. `height` takes the water, a world point and the world's
    /// [`time`](Self::time), and returns how high the surface is over that point: its world coordinate against gravity.
    ///
    /// Each body floats on the plane that best fits the surface across it. `height` is called from any thread, up to 64 times for each
    /// collider, twice a step. Where it is not finite there is no water.
    pub fn set_waves(&mut self, height: impl Fn(Party, S::Vector, f64) -> f32 + Send + Sync + 'static) {
        self.state.waves = Some(Arc::new(height));
        self.state.invalidate_attended();
    }

    /// Whether it has a [wave function](Self::set_waves).
    pub fn has_waves(&self) -> bool {
        self.state.waves.is_some()
    }

    /// Removes the [wave function](Self::set_waves). Wavy water then fills its collider.
    pub fn clear_waves(&mut self) {
        self.state.waves = None;
        self.state.invalidate_attended();
    }
}

impl<S: Geometry> State<S> {
    fn invalidate_attended(&mut self) {
        self.attended.clone().into_iter().for_each(|key| self.invalidate_collider(key));
    }
}
