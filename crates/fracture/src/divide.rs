//! Makes a body of each group of scraps.

use tumult_collide::shape::{ShapeData, shape_data};
use tumult_collide::{Collider, Geometry, Shape};
use tumult_core::{BodyId, ColliderId, Result};
use tumult_dynamics::{BodyType, RigidSolver, World};
use tumult_math::{Space, Vector, check};

use crate::scraps::{Scrap, Whole};

/// One piece of a body that was broken.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fragment<S: Space> {
    /// Its body, whose origin and rotation are those that the whole had.
    pub body: BodyId,
    /// The faces of its convex parts, to draw it by.
    pub faces: Vec<Face<S>>,
}

/// A flat side of a piece: a convex polygon in 3D, and an edge in 2D.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Face<S: Space> {
    /// Its corners in the body's coordinates, anticlockwise from outside.
    pub corners: Vec<S::Vector>,
    /// Its outward unit normal, in the body's axes.
    pub normal: S::Vector,
    /// Whether the break made it, so that it shows the inside of the material.
    pub is_new: bool,
}

/// One body to be.
struct Plan<S: Geometry> {
    scraps: Vec<Scrap<S>>,
    /// Each with its id, if it is one of the old ones, whole.
    colliders: Vec<(Collider<S>, Option<ColliderId>)>,
    /// Its volume times its relative density, and its volume.
    weight: f32,
    volume: f32,
}

impl<S: Geometry> Plan<S> {
    fn new(whole: &Whole<S>, mut scraps: Vec<Scrap<S>>) -> Self {
        scraps.sort_by_key(|scrap| scrap.piece);
        let source = |scrap: &Scrap<S>| whole.pieces[scrap.piece].collider;
        let collider = |own: &[Scrap<S>]| {
            let (id, def) = &whole.colliders[source(&own[0])];
            if !own.iter().any(Scrap::is_cut)
                && whole.pieces.iter().filter(|piece| piece.collider == source(&own[0])).count() == own.len()
            {
                return (def.clone(), Some(*id));
            }
            let (pose, shape) = match own {
                [only] => only.shape.clone(),
                _ => (Default::default(), Shape::compound(own.iter().map(|scrap| scrap.shape.clone()))),
            };
            let def = def.clone().without_part_materials().shape(shape).at(pose.position()).rotation(pose.rotation());
            let materials = || own.iter().map(|scrap| whole.pieces[scrap.piece].material);
            let is_plain = materials().all(|material| material == (def.get_material(), 0));
            (if is_plain { def } else { def.part_materials(materials(), 0..own.len() as u32) }, None)
        };
        Self {
            colliders: scraps.chunk_by(|a, b| source(a) == source(b)).map(collider).collect(),
            weight: scraps
                .iter()
                .map(|scrap| scrap.volume * whole.pieces[scrap.piece].material.0.relative_density())
                .sum(),
            volume: scraps.iter().map(|scrap| scrap.volume).sum(),
            scraps,
        }
    }

    fn stays(&self) -> bool {
        self.scraps.iter().any(|scrap| scrap.cell.is_none())
    }

    fn faces(&self) -> Vec<Face<S>> {
        let sides = self
            .scraps
            .iter()
            .flat_map(|scrap| scrap.polytope.sides.iter().map(move |side| (side, &scrap.polytope.corners)));
        sides
            .map(|(side, corners)| Face {
                corners: corners[side.corners.clone()].to_vec(),
                normal: side.normal,
                is_new: side.is_new,
            })
            .collect()
    }
}

/// The plan that is nearest to a point.
fn nearest<S: Geometry>(plans: &[Plan<S>], point: S::Vector) -> usize {
    let height = |plan: &Plan<S>| plan.scraps.iter().map(|scrap| scrap.polytope.height(point)).fold(f32::MAX, f32::min);
    (0..plans.len()).min_by(|&a, &b| height(&plans[a]).total_cmp(&height(&plans[b]))).unwrap_or_default()
}

/// Leaves on the body the group that stays, or else the heaviest. If they `come_loose`, those that do not stay are dynamic.
pub(crate) fn divide<S: Geometry, K: RigidSolver<S>>(
    world: &mut World<S, K>,
    whole: &Whole<S>,
    groups: Vec<Vec<Scrap<S>>>,
    come_loose: bool,
) -> Result<Vec<Fragment<S>>> {
    if groups.len() < 2 {
        return Ok(Vec::new());
    }
    let mut plans: Vec<Plan<S>> = groups.into_iter().map(|scraps| Plan::new(whole, scraps)).collect();
    plans.sort_by(|a, b| {
        b.stays().cmp(&a.stays()).then(b.weight.total_cmp(&a.weight)).then(b.volume.total_cmp(&a.volume))
    });
    for (index, (id, def)) in whole.colliders.iter().enumerate() {
        if whole.pieces.iter().all(|piece| piece.collider != index) {
            let home = nearest(
                &plans,
                def.get_pose().transform_point(shape_data(def.get_shape())?.properties().mass_data.center),
            );
            plans[home].colliders.push((def.clone(), Some(*id)));
        }
    }
    plans.iter().flat_map(|plan| &plan.colliders).try_for_each(|(def, _)| def.check())?;

    let (id, mut body) = (whole.body, world.body_mut(whole.body)?);
    let (center, velocity, spin, pose) = (body.center_of_mass(), body.velocity(), body.angular_velocity(), body.pose());
    let (mass, joints) =
        (body.mass_override().or(Some(body.mass()).filter(|&mass| mass > 0.0)), body.joints().collect::<Vec<_>>());
    let was_dynamic = body.body_type() == BodyType::Dynamic;
    // Those of the whole would be wrong for any piece.
    body.set_center_of_mass(None)?;
    body.clear_inertia();
    body.set_mass(None)?;
    let mut like = body.to_def().without_colliders();
    if come_loose {
        like = like.body_type(BodyType::Dynamic);
        if !plans[0].stays() {
            body.set_body_type(BodyType::Dynamic);
        }
    }

    let mut bodies = vec![id];
    for plan in &plans[1..] {
        bodies
            .push(world.add_body(
                plan.colliders.iter().fold(like.clone(), |def, collider| def.collider(collider.0.clone())),
            )?);
    }
    for (def, _) in plans[0].colliders.iter().filter(|collider| collider.1.is_none()) {
        world.add_collider(id, def.clone())?;
    }
    for (old, _) in whole.colliders.iter().filter(|old| plans[0].colliders.iter().all(|kept| kept.1 != Some(old.0))) {
        world.remove_collider(*old)?;
    }

    // What has broken off gives way no more, or shards would sink through each other and through a deck.
    for (&piece, _) in bodies.iter().zip(&plans).filter(|(_, plan)| come_loose && !plan.stays()) {
        for collider in world.body(piece)?.colliders().collect::<Vec<_>>() {
            world.collider_mut(collider)?.set_max_impulse(f32::INFINITY)?;
        }
    }

    // A given mass is shared out, and so is that of a mesh, whose hulls hold a little more.
    let by_volume = plans.iter().any(|plan| plan.weight == 0.0);
    let share = |plan: &Plan<S>| if by_volume { plan.volume } else { plan.weight };
    let (all, mut found) = (plans.iter().map(share).sum::<f32>(), 0.0);
    bodies.iter().try_for_each(|&piece| world.body(piece).map(|piece| found += piece.mass()))?;
    let (mut moment, mut total) = (S::Vector::ZERO, 0.0);
    for (&piece, plan) in bodies.iter().zip(&plans) {
        let mut piece = world.body_mut(piece)?;
        if let Some(mass) = mass.filter(|mass| (mass - found).abs() > 2e-5 * mass) {
            piece.set_mass((mass * share(plan) / all).clamp(1e-12, 1e18))?;
        }
        (moment, total) = (moment + (piece.center_of_mass() - center) * piece.mass(), total + piece.mass());
    }
    // A mesh's hulls have their centre of mass a little off its own, and a spin about that would give them momentum.
    let center = if was_dynamic { center + moment / total } else { center };
    for &piece in &bodies {
        let mut piece = world.body_mut(piece)?;
        if piece.body_type() != BodyType::Fixed {
            piece.set_awake(true);
            let velocity = velocity + S::orbit(spin, piece.center_of_mass() - center);
            piece.set_velocity(velocity * (0.5 * check::MAX_COORDINATE / velocity.largest()).min(1.0))?;
        }
    }

    for joint in joints {
        let view = world.joint(joint)?;
        let anchor = pose.inverse_transform_point(view.anchors()[usize::from(view.body_b() == id)]);
        world.joint_mut(joint)?.reattach(id, bodies[nearest(&plans, anchor)])?;
    }
    Ok(bodies.into_iter().zip(&plans).map(|(body, plan)| Fragment { body, faces: plan.faces() }).collect())
}
