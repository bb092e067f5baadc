//! Cloth, fluid and whatever else a scene steps beside its rigid world.

use std::any::Any;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::marker::PhantomData;

use tumult::Result;
use tumult::math::internal::{Vector, check};
use tumult::math::{Environment, Space};

use crate::render::Shot;

/// A particle solver in a scene. Each tick steps these in the order in which they were added, and then the world.
pub trait Particles<S: Space>: Any {
    /// Advances by `dt` seconds among the scene's bodies and fields.
    fn step(&mut self, dt: f32, environment: Environment<'_, S>) -> Result<()>;
    /// Adds itself to the picture.
    fn draw(&self, shot: &mut Shot<S>);
    /// Where each particle is, in an order that is the same on every run.
    fn positions(&self) -> Vec<S::Vector>;

    /// A hash of its state; by default, of its positions.
    fn state_hash(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.positions().iter().flat_map(Vector::components).for_each(|number| number.to_bits().hash(&mut hasher));
        hasher.finish()
    }

    /// Cross-checks its structures; by default, that its positions are finite.
    fn validate(&self) -> Result<()> {
        self.positions().into_iter().try_for_each(|position| check::finite("particle position", position).map(drop))
    }
}

/// Names [`Particles`] of type `P` in the scene that they were added to.
pub struct Handle<P>(usize, PhantomData<fn() -> P>);

impl<P> Clone for Handle<P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P> Copy for Handle<P> {}

/// All of a scene's particle solvers.
#[derive(Default)]
pub(super) struct Solvers<S: Space>(pub(super) Vec<Box<dyn Particles<S>>>);

impl<S: Space> Solvers<S> {
    pub(super) fn add<P: Particles<S>>(&mut self, particles: P) -> Handle<P> {
        self.0.push(Box::new(particles));
        Handle(self.0.len() - 1, PhantomData)
    }

    pub(super) fn get<P: Particles<S>>(&mut self, handle: Handle<P>) -> Result<&mut P> {
        let found = self.0.get_mut(handle.0).and_then(|particles| (&mut **particles as &mut dyn Any).downcast_mut());
        found.ok_or_else(|| check::invalid("handle", "it belongs to another scene"))
    }
}
