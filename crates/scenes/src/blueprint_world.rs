//! Builds Tumult worlds from blueprints.

use tumult::Result;
use tumult::collide::{Collider, Shape};
use tumult::dynamics::{BodyDef, BodyType, World, WorldDef};
use tumult::math::{BodyId, Filter};

use crate::blueprint::{self, Articulation, Blueprint, BodyKind, TIME_STEP};
use crate::dimension::Dimension;

/// A blueprint as a running world.
pub struct BlueprintWorld<S: Dimension> {
    /// The world.
    pub world: World<S, S::Solver>,
    /// The ids of the blueprint's bodies, in its order.
    pub bodies: Vec<BodyId>,
}

impl<S: Dimension> BlueprintWorld<S> {
    /// Builds `blueprint` in a world made from `def`, with the blueprint's gravity and with sleep off.
    pub fn new(blueprint: &Blueprint<S::BlueprintShape>, def: WorldDef<S>) -> Result<Self> {
        let mut world = World::new(def.gravity(S::vector(blueprint.gravity)).can_sleep(false))?;
        // A game makes a compound once, and shares it.
        let mut compounds: Vec<(&S::BlueprintShape, Shape<S>)> = Vec::new();
        let mut shape_of = |source| {
            let known = compounds.iter().find(|known| known.0 == source).map(|known| known.1.clone());
            known.unwrap_or_else(|| {
                let shape = S::shape(source);
                compounds.extend((shape.part_count() > 1).then(|| (source, shape.clone())));
                shape
            })
        };
        let bodies = blueprint
            .bodies
            .iter()
            .map(|body| world.add_body(def_with(body, &mut shape_of)))
            .collect::<Result<Vec<_>>>()?;
        for joint in &blueprint.joints {
            let [a, b] = joint.bodies.map(|index| bodies[index]);
            world.add_joint(match &joint.articulation {
                Some(articulation @ Articulation { limits: [lower, upper], friction, .. }) => {
                    S::articulated([a, b], joint.frames(), articulation).limits(*lower, *upper).motor(0.0, *friction)
                }
                None => {
                    let pose = S::pose(&blueprint.bodies[joint.bodies[0]].pose);
                    S::pin(a, b, pose.transform_point(S::vector(joint.anchors[0])))
                }
            })?;
        }
        Ok(Self { world, bodies })
    }

    /// Advances by [`TIME_STEP`].
    pub fn step(&mut self) -> Result<()> {
        self.world.step(TIME_STEP)?;
        Ok(())
    }

    /// The pose of every body, in the blueprint's order.
    pub fn poses(&self) -> Result<Vec<blueprint::Pose>> {
        self.bodies.iter().map(|&body| Ok(S::blueprint_pose(self.world.body(body)?.pose()))).collect()
    }
}

/// The definition of one of a blueprint's bodies, with its colliders.
pub fn body_def<S: Dimension>(body: &blueprint::Body<S::BlueprintShape>) -> BodyDef<S> {
    def_with(body, S::shape)
}

fn def_with<'a, S: Dimension>(
    body: &'a blueprint::Body<S::BlueprintShape>,
    mut shape_of: impl FnMut(&'a S::BlueprintShape) -> Shape<S>,
) -> BodyDef<S> {
    let body_type = match body.kind {
        BodyKind::Static => BodyType::Fixed,
        BodyKind::Kinematic => BodyType::Kinematic,
        BodyKind::Dynamic => BodyType::Dynamic,
    };
    let pose = S::pose(&body.pose);
    let def = BodyDef::new(body_type)
        .at(pose.position())
        .rotation(pose.rotation())
        .velocity(S::vector(body.linear_velocity))
        .angular_velocity(S::angular(body.angular_velocity));
    body.colliders.iter().fold(def, |def, source| {
        let collider = Collider::new(shape_of(&source.shape))
            .at(S::vector(source.offset))
            .density(source.density)
            .friction(source.friction);
        def.collider(collider.filter(if source.collides { Filter::default() } else { Filter::NONE }))
    })
}
