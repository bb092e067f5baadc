//! Finds what a hole has cut off from the rest of a body, such as the top of a pillar.
//!
//! The scraps that were to stay fall into *parts* that hang together. Parts that hung together before the break are a *family*. The
//! families of a body need not touch, and a hole does not part them.

use tumult_collide::Geometry;
use tumult_collide::query::gap_between;
use tumult_collide::shape::{ShapeData, shape_data};
use tumult_collide::tolerances::Tolerances;
use tumult_core::{BodyId, Result};
use tumult_dynamics::{BodyType, QueryFilter, RigidSolver, World};
use tumult_math::{Pose, Ray, Vector};

use crate::LEAST_SIZE;
use crate::groups::{Touching, connected};
use crate::scraps::Scrap;

/// Gives each part that is cut off a cell of its own, so that it comes loose.
pub(crate) fn loosen_severed<S: Geometry, K: RigidSolver<S>>(
    world: &World<S, K>,
    body: BodyId,
    scraps: &mut [Scrap<S>],
    least: f32,
) -> Result<()> {
    let (touching, mut severed) = (Touching::new(scraps, least), Vec::new());
    let touch = |&a: &usize, &b: &usize| touching.holds(&scraps[a], &scraps[b]);
    let parts = connected((0..scraps.len()).filter(|&scrap| scraps[scrap].cell.is_none()).collect(), touch);
    if parts.len() < 2 {
        return Ok(());
    }
    let view = world.body(body)?;
    let site = Site { world, body, pose: view.pose(), scraps };
    for family in connected((0..scraps.len()).collect(), touch) {
        let mut parts: Vec<&Vec<usize>> = parts.iter().filter(|part| family.contains(&part[0])).collect();
        parts.sort_by(|a, b| site.volume(b).total_cmp(&site.volume(a)));
        match view.body_type() {
            _ if parts.len() < 2 => {}
            BodyType::Dynamic => severed.extend_from_slice(&parts[1..]),
            _ => severed.extend(site.unsupported(&parts)?),
        }
    }
    let free_cell = scraps.iter().filter_map(|scrap| scrap.cell).max().map_or(0, |last| last + 1);
    for (cell, part) in (free_cell..).zip(severed) {
        part.iter().for_each(|&scrap| scraps[scrap].cell = Some(cell));
    }
    Ok(())
}

/// A body and its surroundings.
struct Site<'a, S: Geometry, K: RigidSolver<S>> {
    world: &'a World<S, K>,
    body: BodyId,
    pose: Pose<S>,
    scraps: &'a [Scrap<S>],
}

impl<S: Geometry, K: RigidSolver<S>> Site<'_, S, K> {
    /// Those of an immovable family's parts, the largest first, that nothing holds up any more.
    ///
    /// A part that touches another immovable body is *rooted*. A family with no root was held by nothing that we can see, as a floating
    /// platform is, so only what stood on another part falls. The largest part may be the ground itself, if there is nothing under it.
    fn unsupported<'p>(&self, parts: &[&'p Vec<usize>]) -> Result<Vec<&'p Vec<usize>>> {
        let Some((down, _)) = self.world.gravity().direction() else { return Ok(Vec::new()) };
        let rooted = parts.iter().map(|part| self.is_rooted(part)).collect::<Result<Vec<_>>>()?;
        let mut falling = Vec::new();
        for (index, &part) in parts.iter().enumerate().filter(|part| !rooted[part.0]) {
            let (center, local_down) = (self.center(part), self.pose.inverse_transform_vector(down));
            let mut others = parts.iter().filter(|&&other| other != part).copied().flatten();
            let is_over_kin = others.any(|&scrap| self.scraps[scrap].polytope.is_met_by(center, local_down));
            let ground = self.world.cast_ray(Ray::new(self.pose.transform_point(center), down), self.immovables())?;
            if is_over_kin || rooted.contains(&true) && (index > 0 || ground.is_some()) {
                falling.push(part);
            }
        }
        Ok(falling)
    }

    fn immovables(&self) -> QueryFilter<'static> {
        QueryFilter::default().without_body(self.body).without_type(BodyType::Dynamic)
    }

    fn is_rooted(&self, part: &[usize]) -> Result<bool> {
        let scale = self.world.units_per_metre();
        let (near, tolerances) = (LEAST_SIZE * scale, Tolerances::new(scale));
        for (pose, shape) in part.iter().map(|&scrap| &self.scraps[scrap].shape) {
            let (pose, shape) = (self.pose * *pose, shape_data(shape)?);
            let bounds = shape.bounds(&pose).grown(near);
            for other in self.world.overlap_aabb(bounds, self.immovables())? {
                let collider = self.world.collider(other.collider)?;
                let place = collider.pose().relative_to(&pose);
                let gap = gap_between::<S>(shape, shape_data(&collider.shape())?, &place, &tolerances);
                if gap.is_some_and(|gap| gap.distance < near) && self.world.character(other.body).is_err() {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn volume(&self, part: &[usize]) -> f32 {
        part.iter().map(|&scrap| self.scraps[scrap].volume).sum()
    }

    /// The centre of its volume, in the body's coordinates.
    fn center(&self, part: &[usize]) -> S::Vector {
        let scraps = part.iter().map(|&scrap| &self.scraps[scrap]);
        scraps.fold(S::Vector::ZERO, |sum, scrap| sum + scrap.center * scrap.volume) / self.volume(part)
    }
}
