//! A simulation with all that makes it a scene.

use std::borrow::Borrow;
use std::ops::Range;

use glam::Vec3;
use tumult::dynamics::{BodyDef, World, WorldDef};
use tumult::fields::{Field, FieldId};
use tumult::math::{BodyId, ColliderId, Color, D2, D3, DrawList};
use tumult::softbody::SoftBodyDef;
use tumult::{Result, Simulation, SoftBodyId};

use crate::dimension::Dimension;
use crate::draw::{DrawData, Layers, SoftBodyStyle, Styles, View, colors};
use crate::input::Keys;

/// A 2D scene.
pub type Setup2 = Setup<D2>;
/// A 3D scene.
pub type Setup3 = Setup<D3>;

/// What a scene's function returns.
pub struct Setup<S: Dimension> {
    /// All that is simulated.
    pub simulation: Simulation<S>,
    pub(crate) default_steps: usize,
    pub(crate) script_state: ScriptState<S>,
    pub(crate) styles: Styles,
    pub(crate) keys_help: Option<&'static str>,
}

/// A scene's script and what it has done, which rewind with the simulation.
#[derive(Clone)]
pub(crate) struct ScriptState<S: Dimension> {
    pub(crate) tick: Tick<S>,
    script: Option<Box<dyn Script<S>>>,
}

impl<S: Dimension> ScriptState<S> {
    pub(crate) fn run(&mut self, simulation: &mut Simulation<S>) -> Result<()> {
        self.tick.overlay.clear();
        self.script.as_mut().map_or(Ok(()), |script| script(simulation, &mut self.tick))
    }
}

trait Script<S: Dimension>: FnMut(&mut Simulation<S>, &mut Tick<S>) -> Result<()> {
    fn boxed(&self) -> Box<dyn Script<S>>;
}

impl<S: Dimension, F: FnMut(&mut Simulation<S>, &mut Tick<S>) -> Result<()> + Clone + 'static> Script<S> for F {
    fn boxed(&self) -> Box<dyn Script<S>> {
        Box::new(self.clone())
    }
}

impl<S: Dimension> Clone for Box<dyn Script<S>> {
    fn clone(&self) -> Self {
        (**self).boxed()
    }
}

/// What a script has besides the simulation.
#[derive(Clone)]
pub struct Tick<S: Dimension> {
    /// The steps taken so far.
    pub step: usize,
    /// Figures to draw over the world. It is empty when the script is called.
    pub overlay: DrawList<S>,
    /// Where the picture looks.
    pub view: View<S>,
    /// The keyboard, from the first time that a key is pressed. Until then the scene drives itself.
    pub keys: Option<Keys>,
}

impl<S: Dimension> Tick<S> {
    /// Rises smoothly from 0 to 1 over `steps`, and is level before and after.
    pub fn ease(&self, steps: Range<usize>) -> f32 {
        ease(self.step, steps)
    }

    /// Eases up over `rising`, down again over `falling`, and starts over from the end of that.
    pub fn swing(&self, rising: Range<usize>, falling: Range<usize>) -> f32 {
        let step = self.step % falling.end.max(1);
        ease(step, rising) - ease(step, falling)
    }
}

fn ease(step: usize, steps: Range<usize>) -> f32 {
    let fraction = (step.saturating_sub(steps.start) as f32 / steps.len().max(1) as f32).min(1.0);
    fraction * fraction * (3.0 - 2.0 * fraction)
}

impl<S: Dimension> Setup<S> {
    /// An empty scene that runs for `default_steps` by default.
    pub fn new(def: WorldDef<S>, view: View<S>, default_steps: usize) -> Result<Self> {
        Ok(Self::around(Simulation::new(def)?, view, default_steps))
    }

    /// A scene of what `simulation` holds.
    pub fn around(simulation: Simulation<S>, view: View<S>, default_steps: usize) -> Self {
        let tick = Tick { step: 0, overlay: DrawList::new(), view, keys: None };
        let script_state = ScriptState { tick, script: None };
        Self { simulation, default_steps, script_state, styles: Styles::default(), keys_help: None }
    }

    /// A scene of a simulation that was loaded from a file, with a view that holds all of it.
    pub fn framed(simulation: Simulation<S>, default_steps: usize) -> Self {
        let mut data = DrawData::new(DrawList::new(), View::new(S::flatten(Vec3::NEG_ONE), S::flatten(Vec3::ONE)));
        Styles::default().draw(&simulation, Layers::default(), 1.0, &mut data);
        let metre = simulation.world().units_per_metre();
        let is_y_down = S::DIMENSIONS == 2 && S::lift(simulation.world().gravity()).y > 0.0;
        Self::around(simulation, data.fitted_view(metre).in_units(metre, is_y_down), default_steps)
    }

    /// Its rigid bodies.
    pub fn world(&mut self) -> &mut World<S, S::Solver> {
        self.simulation.world_mut()
    }

    /// Adds an active force field, whose switch in the window is called `name`.
    pub fn add_field(&mut self, name: &'static str, field: Field<S>) -> Result<FieldId> {
        let id = self.simulation.fields_mut().add_active(field)?;
        self.styles.field_names.insert(id, name);
        Ok(id)
    }

    /// Adds cloth, a rope or loose particles that are drawn as `style` says, and not in the one colour of `def`.
    pub fn add_soft(&mut self, def: impl Borrow<SoftBodyDef<S>>, style: SoftBodyStyle) -> Result<SoftBodyId> {
        let id = self.simulation.add_soft_body(def)?;
        self.styles.soft_bodies.insert(id, style);
        Ok(id)
    }

    /// Adds a body that has `color`, awake or asleep, in place of the engine's choice.
    pub fn add_painted(&mut self, def: BodyDef<S>, color: Color) -> Result<BodyId> {
        let body = self.world().add_body(def)?;
        self.paint_body(body, color)?;
        Ok(body)
    }

    /// Gives all of a body's colliders a colour.
    pub fn paint_body(&mut self, body: BodyId, color: Color) -> Result<()> {
        let colliders: Vec<_> = self.world().body(body)?.colliders().collect();
        colliders.into_iter().try_for_each(|collider| self.paint(collider, color))
    }

    /// Gives one collider a colour. It is kept in the user data, so it outlives a cut, a rewind and a save.
    pub fn paint(&mut self, collider: ColliderId, color: Color) -> Result<()> {
        self.world().collider_mut(collider)?.set_user_data(colors::paint(color));
        Ok(())
    }

    /// Leaves joints out of the picture, for bodies so small that the marks would hide them.
    pub fn without_joint_marks(mut self) -> Self {
        self.styles.hides_joints = true;
        self
    }

    /// Says on the screen what the script does with [`Tick::keys`].
    pub fn driven_by(self, keys_help: &'static str) -> Self {
        Self { keys_help: Some(keys_help), ..self }
    }

    /// Has `script` called before the first step and after each, when the simulation holds that step's events.
    ///
    /// It is cloned into each checkpoint, so what it captures rewinds too.
    pub fn script(
        mut self,
        script: impl FnMut(&mut Simulation<S>, &mut Tick<S>) -> Result<()> + Clone + 'static,
    ) -> Self {
        self.script_state.script = Some(Box::new(script));
        self
    }
}
