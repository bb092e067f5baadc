//! A rigid world with all that makes it a scene.

use std::collections::HashMap;
use std::ops::Range;

use glam::Vec3;
use tumult::Result;
use tumult::dynamics::{BodyDef, BodyType, Counters, DrawOptions, World, WorldDef};
use tumult::math::{BodyId, ColliderId, Color, D2, D3, DrawList, Fields};

use super::particles::Solvers;
use super::{BodyState, Handle, Particles, Simulation};
use crate::blueprint::TIME_STEP;
use crate::built::Dimension;
use crate::render::{Drawing, Shot, View};

/// A 2D scene.
pub type Setup2 = Setup<D2>;
/// A 3D scene.
pub type Setup3 = Setup<D3>;

type Script<S> = Box<dyn FnMut(&mut World<S, <S as Dimension>::Solver>, &mut Tick<S>) -> Result<()>>;

/// What a scene's function returns.
pub struct Setup<S: Dimension> {
    /// The world.
    pub world: World<S, S::Solver>,
    usual_steps: usize,
    tick: Tick<S>,
    script: Option<Script<S>>,
    colors: HashMap<ColliderId, Color>,
    marks_joints: bool,
}

/// What a script has besides the world.
pub struct Tick<S: Dimension> {
    /// The steps taken so far.
    pub step: usize,
    /// Figures to draw over the world. It is empty when the script is called.
    pub overlay: DrawList<S>,
    /// Where the picture looks.
    pub view: View<S>,
    /// The force fields on all particles, and on the bodies that feel them.
    pub fields: Fields<S>,
    solvers: Solvers<S>,
}

impl<S: Dimension> Tick<S> {
    /// What [`Setup::add_particles`] added.
    pub fn particles<P: Particles<S>>(&mut self, handle: Handle<P>) -> Result<&mut P> {
        self.solvers.get(handle)
    }

    /// Rises smoothly from 0 to 1 over `steps`, and is level before and after.
    pub fn ease(&self, steps: Range<usize>) -> f32 {
        let fraction = (self.step.saturating_sub(steps.start) as f32 / steps.len().max(1) as f32).min(1.0);
        fraction * fraction * (3.0 - 2.0 * fraction)
    }
}

impl<S: Dimension> Setup<S> {
    /// An empty scene that runs for `usual_steps` by default.
    pub fn new(def: WorldDef<S>, view: View<S>, usual_steps: usize) -> Result<Self> {
        Self::around(World::new(def)?, view, usual_steps)
    }

    pub(super) fn around(world: World<S, S::Solver>, view: View<S>, usual_steps: usize) -> Result<Self> {
        let fields = Fields::pixels(world.units_per_metre())?;
        let tick = Tick { step: 0, overlay: DrawList::new(), view, fields, solvers: Solvers::default() };
        Ok(Self { world, usual_steps, tick, script: None, colors: HashMap::new(), marks_joints: true })
    }

    /// The force fields on all particles, and on the bodies that feel them.
    pub fn fields(&mut self) -> &mut Fields<S> {
        &mut self.tick.fields
    }

    /// Adds cloth, fluid or the like, which the script reaches through [`Tick::particles`].
    pub fn add_particles<P: Particles<S>>(&mut self, particles: P) -> Handle<P> {
        self.tick.solvers.add(particles)
    }

    /// Adds a body that has `color`, awake or asleep, in place of the engine's choice.
    pub fn add_painted(&mut self, def: BodyDef<S>, color: Color) -> Result<BodyId> {
        let body = self.world.add_body(def)?;
        self.paint_body(body, color)?;
        Ok(body)
    }

    /// Gives all of a body's colliders a colour.
    pub fn paint_body(&mut self, body: BodyId, color: Color) -> Result<()> {
        self.colors.extend(self.world.body(body)?.colliders().map(|collider| (collider, color)));
        Ok(())
    }

    /// Gives one collider a colour.
    pub fn paint(&mut self, collider: ColliderId, color: Color) {
        self.colors.insert(collider, color);
    }

    /// Leaves joints out of the picture, for bodies so small that the marks would hide them.
    pub fn without_joint_marks(self) -> Self {
        Self { marks_joints: false, ..self }
    }

    /// Has `script` called before the first step and after each, when the world holds that step's events.
    pub fn script(self, script: impl FnMut(&mut World<S, S::Solver>, &mut Tick<S>) -> Result<()> + 'static) -> Self {
        Self { script: Some(Box::new(script)), ..self }
    }

    /// Runs the script for step 0.
    pub fn start(mut self) -> Result<Box<dyn Simulation>>
    where
        Shot<S>: Into<Drawing>,
    {
        self.run_script()?;
        Ok(Box::new(self))
    }

    fn run_script(&mut self) -> Result<()> {
        self.tick.overlay.clear();
        self.script.as_mut().map_or(Ok(()), |script| script(&mut self.world, &mut self.tick))
    }

    fn painted_shapes(&self, options: DrawOptions) -> DrawList<S> {
        let (mut plain, mut painted) = (DrawList::new(), DrawList::new());
        self.world.draw(&mut plain, options.joints(false).contacts(false).bounds(false));
        // A world draws one figure for each collider of an enabled body, in the order of `colliders`.
        let is_enabled = |body| self.world.body(body).is_ok_and(|body| body.is_enabled());
        let colliders = self.world.colliders().filter(|collider| is_enabled(collider.body()));
        for (item, collider) in plain.items().iter().zip(colliders) {
            let color = self.colors.get(&collider.id()).copied().unwrap_or(item.color());
            painted.push(item.figure().clone(), item.pose(), color);
        }
        painted
    }
}

impl<S: Dimension> Simulation for Setup<S>
where
    Shot<S>: Into<Drawing>,
{
    fn usual_steps(&self) -> usize {
        self.usual_steps
    }

    fn step(&mut self) -> Result<()> {
        for particles in &mut self.tick.solvers.0 {
            particles.step(TIME_STEP, (&mut self.world, &self.tick.fields).into())?;
        }
        self.world.step_in(TIME_STEP, &self.tick.fields)?;
        self.tick.step += 1;
        self.run_script()
    }

    fn draw(&self, options: DrawOptions) -> Drawing {
        let mut list = self.painted_shapes(options);
        let marks = if self.marks_joints { options } else { options.joints(false) };
        self.world.draw(&mut list, marks.shapes(false));
        let mut shot = Shot::new(list, self.tick.view);
        self.tick.solvers.0.iter().for_each(|particles| particles.draw(&mut shot));
        for item in self.tick.overlay.items() {
            shot.list.push(item.figure().clone(), item.pose(), item.color());
        }
        shot.into()
    }

    fn counters(&self) -> Counters {
        self.world.counters()
    }

    fn bodies(&self) -> Vec<BodyState> {
        let states = self.world.bodies().map(|body| BodyState {
            pose: S::plain(body.pose()),
            fixed: body.body_type() == BodyType::Fixed,
            awake: body.is_awake(),
        });
        states.collect()
    }

    fn particles(&self) -> Vec<Vec<Vec3>> {
        self.tick.solvers.0.iter().map(|particles| particles.positions().into_iter().map(S::lift).collect()).collect()
    }

    fn state_hash(&self) -> u64 {
        let solvers = self.tick.solvers.0.iter();
        solvers.fold(self.world.state_hash(), |hash, particles| hash.rotate_left(17) ^ particles.state_hash())
    }

    fn validate(&self) -> Result<()> {
        self.tick.solvers.0.iter().try_for_each(|particles| particles.validate())?;
        self.world.validate()
    }
}
