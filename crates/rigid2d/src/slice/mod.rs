//! Cutting bodies in two with a segment.

mod outline;

use tumult_collide::mass::ShapeProperties;
use tumult_collide::shape::ShapeData;
use tumult_collide::shape::shape_data;
use tumult_core::Result;
use tumult_fracture::LEAST_SIZE;
use tumult_math::glam::{Vec2, vec2};
use tumult_math::{D2, check};

use self::outline::Shard;
use crate::prelude::*;

/// One body that was cut.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sliced {
    /// The body, which lives on as its heaviest piece.
    pub body: BodyId,
    /// The new bodies that the rest of it became.
    pub pieces: Vec<BodyId>,
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for crate::World {}
}

/// Gives a 2D [`World`] its [`slice`](Self::slice) method. The prelude brings it into scope.
pub trait Slice: sealed::Sealed {
    /// Cuts each rectangle and polygon that `filter` sees and that the segment between two world points fully crosses.
    ///
    /// The pieces become separate bodies. They keep their materials, filters and user data, and move as those parts
    /// did, so mass and momentum are conserved. A body's other colliders, and its joints, go to the side where they
    /// lie; a collider that is cut or moved gets a new id. A cut along an edge or through one corner does nothing, nor
    /// does one that would leave a piece of under 1 cm². For any other solid, use [`slice_body`](Break::slice_body).
    fn slice(&mut self, from: Vec2, to: Vec2, filter: QueryFilter) -> Result<Vec<Sliced>>;
}

impl Slice for World {
    fn slice(&mut self, from: Vec2, to: Vec2, filter: QueryFilter) -> Result<Vec<Sliced>> {
        let blade = Ray::segment(check::bounded("start of the cut", from)?, check::bounded("end of the cut", to)?);
        let mut met: Vec<_> =
            self.cast_ray_all(blade, filter.with_exits())?.iter().map(|hit| (hit.body, hit.collider)).collect();
        met.sort_unstable();
        met.dedup();
        let mut sliced = Vec::new();
        for met in met.chunk_by(|a, b| a.0 == b.0) {
            let (body, groups) = (met[0].0, plan(self, met, from, to)?);
            if groups.len() > 1 {
                sliced.push(Sliced { body, pieces: divide(self, body, groups, from, to)? });
            }
        }
        Ok(sliced)
    }
}

/// A collider of a body that is being cut: a new shard, or one that it had.
struct Member {
    def: Collider,
    kept: Option<ColliderId>,
    area: f32,
    density: f32,
    /// Where it is in the world: a shard's outline, or the centre of a whole collider.
    place: Vec<Vec2>,
}

/// The colliders of one body to be.
struct Group {
    is_left: bool,
    members: Vec<Member>,
}

impl Group {
    /// Its share of the mass, by density or, for a body that weighs nothing, by area.
    fn weight(&self, by_area: bool) -> f32 {
        self.members.iter().map(|member| member.area * if by_area { 1.0 } else { member.density }).sum()
    }
}

/// The group that a world point goes with: the nearest on its side of the cut, or of all if it is past the cut's ends.
fn group_at(groups: &[Group], point: Vec2, from: Vec2, to: Vec2) -> usize {
    let is_left = (to - from).perp_dot(point - from) > 0.0;
    let is_beside = (point - from).dot(to - from) >= 0.0 && (point - to).dot(to - from) <= 0.0;
    let rank = |group: &Group| {
        let distances = group.members.iter().map(|member| outline::distance(&member.place, point));
        (is_beside && group.is_left != is_left, distances.fold(f32::MAX, f32::min).to_bits())
    };
    (0..groups.len()).min_by_key(|&index| rank(&groups[index])).unwrap_or_default()
}

fn measure(shape: &Shape) -> Result<ShapeProperties<D2>> {
    Ok(shape_data(shape)?.properties())
}

/// The shards of a collider, largest first. None if it is not cut, or if a shard would be dust.
fn shards(collider: &ColliderRef, from: Vec2, to: Vec2, metre: f32) -> Result<Vec<(Shape, Shard, f32)>> {
    let outline = match shape_data(&collider.shape())?.figure() {
        Figure::Cuboid(size) => {
            [vec2(-0.5, -0.5), vec2(0.5, -0.5), vec2(0.5, 0.5), vec2(-0.5, 0.5)].map(|corner| corner * size).to_vec()
        }
        Figure::Polygon(outline) => outline.to_vec(),
        _ => return Ok(Vec::new()),
    };
    let [from, to] = [from, to].map(|point| collider.pose().inverse_transform_point(point));
    let tolerance = 1e-4 * metre + 1e-6 * from.abs().max(to.abs()).max_element();
    let shape = |shard: Shard| {
        let shape = Shape::polygon(shard.outline.iter().copied());
        measure(&shape).map(|measure| (shape, shard, measure.volume()))
    };
    let mut shards: Vec<_> =
        outline::cut(&outline, from, to, tolerance).into_iter().map(shape).collect::<Result<_>>().unwrap_or_default();
    shards.sort_by(|a, b| b.2.total_cmp(&a.2));
    let least = LEAST_SIZE * metre;
    Ok(if shards.last().is_some_and(|smallest| smallest.2 < least * least) { Vec::new() } else { shards })
}

/// Sorts a body's colliders into a group for each side, and one for each further shard of a concave polygon.
fn plan(world: &World, met: &[(BodyId, ColliderId)], from: Vec2, to: Vec2) -> Result<Vec<Group>> {
    let mut groups: Vec<Group> = [false, true].map(|is_left| Group { is_left, members: Vec::new() }).into();
    let mut whole = Vec::new();
    for id in world.body(met[0].0)?.colliders() {
        let collider = world.collider(id)?;
        let solid = f32::from(!collider.is_sensor());
        let member = |def, kept, area: f32, place: &[Vec2]| {
            let place = place.iter().map(|&point| collider.pose().transform_point(point)).collect();
            Member { def, kept, area: area * solid, density: collider.density(), place }
        };
        let shards = if met.iter().any(|met| met.1 == id) {
            shards(&collider, from, to, world.units_per_metre())?
        } else {
            Vec::new()
        };
        if shards.is_empty() {
            let volume = measure(&collider.shape())?.mass_data;
            whole.push(member(collider.to_def(), Some(id), volume.mass, &[volume.center]));
        }
        let mut has_side = [false; 2];
        for (shape, Shard { outline, is_left }, area) in shards {
            let shard = member(collider.to_def().shape(shape), None, area, &outline);
            if std::mem::replace(&mut has_side[usize::from(is_left)], true) {
                groups.push(Group { is_left, members: vec![shard] });
            } else {
                groups[usize::from(is_left)].members.push(shard);
            }
        }
    }
    groups.retain(|group| !group.members.is_empty());
    if !groups.is_empty() {
        let homes: Vec<usize> = whole.iter().map(|member| group_at(&groups, member.place[0], from, to)).collect();
        homes.into_iter().zip(whole).for_each(|(home, member)| groups[home].members.push(member));
    }
    Ok(groups)
}

/// Leaves the heaviest group on the body, and makes a body of each other.
fn divide(world: &mut World, id: BodyId, mut groups: Vec<Group>, from: Vec2, to: Vec2) -> Result<Vec<BodyId>> {
    let by_area = groups.iter().all(|group| group.weight(false) == 0.0);
    groups.sort_by(|a, b| b.weight(by_area).total_cmp(&a.weight(by_area)));
    let mut body = world.body_mut(id)?;
    let (center, velocity, spin) = (body.center_of_mass(), body.velocity(), body.angular_velocity());
    // Those of the whole would be wrong for any piece.
    body.set_center_of_mass(None)?;
    body.clear_inertia();
    let def = body.to_def().without_colliders();
    let (old_colliders, joints): (Vec<_>, Vec<_>) = (body.colliders().collect(), body.joints().collect());
    let given_mass = body.mass_override().or((by_area && body.mass() > 0.0).then(|| body.mass()));
    let mass_for_weight = given_mass
        .map(|mass| mass / groups.iter().map(|group| group.weight(by_area)).sum::<f32>().max(f32::MIN_POSITIVE));

    let mut bodies = vec![id];
    for group in &groups[1..] {
        bodies.push(
            world.add_body(group.members.iter().fold(def.clone(), |def, member| def.collider(member.def.clone())))?,
        );
    }
    for member in groups[0].members.iter().filter(|member| member.kept.is_none()) {
        world.add_collider(id, member.def.clone())?;
    }
    for collider in
        old_colliders.into_iter().filter(|&old| groups[0].members.iter().all(|member| member.kept != Some(old)))
    {
        world.remove_collider(collider)?;
    }
    for (&piece, group) in bodies.iter().zip(&groups) {
        let mut piece = world.body_mut(piece)?;
        piece.set_mass(mass_for_weight.map(|scale| (scale * group.weight(by_area)).clamp(1e-12, 1e18)))?;
        piece.set_velocity(
            (velocity + (piece.center_of_mass() - center).perp() * spin).clamp_length_max(check::MAX_COORDINATE * 0.5),
        )?;
    }

    for joint in joints {
        let view = world.joint(joint)?;
        let anchor = view.anchors()[usize::from(view.body_b() == id)];
        world.joint_mut(joint)?.reattach(id, bodies[group_at(&groups, anchor, from, to)])?;
    }
    Ok(bodies.split_off(1))
}
