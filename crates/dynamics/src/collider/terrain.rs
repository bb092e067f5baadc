//! Reading and editing voxels, tiles, height fields and 2D terrain in place.

use std::any::Any;
use std::ops::Deref;
use std::sync::Arc;

use tumult_collide::collider::{CheckedCollider, collider_from_data};
use tumult_collide::parts::grid_of;
use tumult_collide::shape::{Grid, ShapeData};
use tumult_collide::{CellRun, Geometry};
use tumult_core::{BodyId, ColliderId, Error, Result};
use tumult_math::glam::IVec3;
use tumult_math::{Aabb, Vector, check};

use crate::body::def::BodyDef;
use crate::collider::view::{ColliderMut, ColliderView};
use crate::state::State;
use crate::step::RigidSolver;
use crate::world::World;

const GRID: &str = "voxels or a tile map";

fn wrong_shape(expected: &str) -> Error {
    check::invalid("collider", format_args!("its shape is not {expected}"))
}

impl<S: Geometry, W: Deref<Target = State<S>>> ColliderView<W> {
    fn grid(&self) -> Result<&Grid<S>> {
        grid_of::<S>(&self.state.colliders[self.key].shape).ok_or_else(|| wrong_shape(GRID))
    }

    /// The kind of one of its voxels or tiles. 0 is empty.
    pub fn cell(&self, cell: S::Cell) -> Result<u8> {
        Ok(self.grid()?.get(cell))
    }

    /// The coordinates of its voxel or tile that holds a world point, whether that is empty or not.
    pub fn cell_at(&self, point: S::Vector) -> Result<S::Cell> {
        Ok(self.grid()?.cell_at(self.pose().inverse_transform_point(check::bounded("point", point)?)))
    }
}

/// These edits end no contact that they do not touch. On a body that is not dynamic, they wake only what is near.
///
/// A shape that is shared, with a checkpoint too, is copied first. For voxels and tiles that takes no time.
impl<S: Geometry> ColliderMut<'_, S> {
    /// Edits its shape, which must be of one kind. `edit` returns the bounds of what has changed.
    fn edit_shape<Kind: Any + Clone>(
        &mut self,
        name: &str,
        edit: impl FnOnce(&mut Kind) -> Result<Option<Aabb<S>>>,
    ) -> Result<()> {
        let shape = self.state.colliders[self.key].shape.as_any_mut().downcast_mut::<Arc<Kind>>();
        if let Some(region) = edit(Arc::make_mut(shape.ok_or_else(|| wrong_shape(name))?))? {
            self.state.reshape(self.key, &region, false);
        }
        Ok(())
    }

    /// Sets the kind of one of its voxels or tiles. 0 empties it.
    #[doc(alias = "set_voxel", alias = "set_tile")]
    pub fn set_cell(&mut self, cell: S::Cell, kind: u8) -> Result<()> {
        self.fill_cells(cell, cell, kind)
    }

    /// Sets the kinds of several, in order. What is within the box around them all counts as near.
    pub fn set_cells(&mut self, cells: impl IntoIterator<Item = (S::Cell, u8)>) -> Result<()> {
        self.edit_shape(GRID, |grid: &mut Grid<S>| grid.set_runs(&CellRun::joined(cells)))
    }

    /// Sets the kind of all from one corner to another, both included.
    pub fn fill_cells(&mut self, from: S::Cell, to: S::Cell, kind: u8) -> Result<()> {
        self.edit_shape(GRID, |grid: &mut Grid<S>| grid.fill([from, to], kind))
    }
}

#[cfg(feature = "dim3")]
mod height_fields {
    use tumult_collide::broad_phase::{BroadPhaseLayer, ColliderKey};
    use tumult_collide::shape::{ConvexPiece, HeightField};
    use tumult_math::glam::Vec3;
    use tumult_math::{Aabb3, D3, Pose3};

    use super::*;
    use crate::body::view::BodyMut;

    const NAME: &str = "a height field";

    impl<W: Deref<Target = State<D3>>> ColliderView<W> {
        /// The height of its height field at a column and a row.
        pub fn height(&self, place: [usize; 2]) -> Result<f32> {
            let field = self.state.colliders[self.key].shape.as_any().downcast_ref::<Arc<HeightField>>();
            field.ok_or_else(|| wrong_shape(NAME))?.height(place)
        }
    }

    /// A body's underside is sampled by so many rays along each side of its box.
    const RAYS: usize = 7;

    /// Visits points of a collider, which is at `place` over a height field, that the ground may reach first: its corners, and its underside.
    fn visit_underside(state: &State<D3>, key: ColliderKey, place: &Pose3, mut visit: impl FnMut(Vec3)) {
        let (shape, (probe, _)) = (&state.colliders[key].shape, state.probe(key));
        shape.for_each_piece(|piece| {
            for octant in 0..8 {
                let toward = Vec3::from([1, 2, 4].map(|axis| if octant & axis == 0 { -1.0 } else { 1.0 }));
                visit(place.transform_point(piece.support(toward)) - Vec3::Y * piece.radius());
            }
        });
        let (bounds, up) = (shape.bounds(place), place.inverse_transform_vector(Vec3::Y));
        for index in 0..RAYS * RAYS {
            let [x, z] = [index % RAYS, index / RAYS].map(|along| (along as f32 + 0.5) / RAYS as f32);
            let (origin, mut distance) = (bounds.min() + bounds.size() * Vec3::new(x, -0.01, z), f32::MAX);
            probe.cast_ray(place.inverse_transform_point(origin), up, f32::MAX, |hit| {
                distance = distance.min(hit.distance);
                distance
            });
            visit(origin + Vec3::Y * distance);
        }
    }

    impl ColliderMut<'_, D3> {
        /// Sets a block of its height field's `heights`, `columns` to a row, from the column and row `first`.
        ///
        /// Ground that rises lifts the dynamic bodies over it, as far as it must, and gives them no speed.
        pub fn set_heights(
            &mut self,
            first: [usize; 2],
            columns: usize,
            heights: impl IntoIterator<Item = f32>,
        ) -> Result<()> {
            let (heights, mut region) = (Vec::from_iter(heights), None);
            let place = |index: usize| {
                [first[0].saturating_add(index % columns.max(1)), first[1].saturating_add(index / columns.max(1))]
            };
            let before: Vec<f32> = (0..heights.len()).map_while(|index| self.height(place(index)).ok()).collect();
            self.edit_shape(NAME, |field: &mut HeightField| {
                region = Some(field.set_heights(first, columns, heights)?);
                Ok(region)
            })?;
            let old_height = |[column, row]: [usize; 2]| {
                let column = column.checked_sub(first[0]).filter(|&column| column < columns)?;
                before.get(row.checked_sub(first[1])? * columns + column).copied()
            };
            region.map_or(Ok(()), |region| self.lift_bodies(&region, old_height))
        }

        /// A surface has no inside, so it would leave under it a body whose middle it passes.
        fn lift_bodies(&mut self, region: &Aabb3, old_height: impl Fn([usize; 2]) -> Option<f32>) -> Result<()> {
            let (state, pose, mut lifts) = (&*self.state, self.pose(), Vec::new());
            let Some(field) = state.colliders[self.key].shape.as_any().downcast_ref::<Arc<HeightField>>() else {
                return Ok(());
            };
            state.broad_phase.query(
                &[BroadPhaseLayer::Asleep, BroadPhaseLayer::Awake],
                &region.transformed(&pose),
                |other| {
                    let collider = &state.colliders[other];
                    let place = state.collider_pose(other).relative_to(&pose);
                    let bounds = collider.shape.bounds(&place);
                    let heights = |point: Vec3| {
                        field.corners_at(point).into_iter().flatten().fold([0.0; 2], |[old, new], (corner, weight)| {
                            let height = field.height(corner).unwrap_or_default();
                            [old + weight * old_height(corner).unwrap_or(height), new + weight * height]
                        })
                    };
                    let (mut lift, settings) = (0.0_f32, [&collider.settings, &state.colliders[self.key].settings]);
                    visit_underside(state, other, &place, |point| {
                        let [old, new] = heights(point);
                        lift = lift.max(if new > old { new - old.max(point.y) } else { 0.0 });
                    });
                    let is_solid = settings.iter().all(|settings| !settings.sensor)
                        && settings[0].filter.meets(settings[1].filter);
                    if lift > 0.0
                        && bounds.center().y > heights(bounds.center())[0]
                        && is_solid
                        && collider.body != state.colliders[self.key].body
                    {
                        lifts.push((collider.body, [self.key, other], lift));
                    }
                },
            );
            lifts.retain(|lift| state.bodies[lift.0].is_dynamic() && state.may_pair(lift.1));
            lifts.sort_by(|a, b| a.0.cmp(&b.0).then(b.2.total_cmp(&a.2)));
            lifts.dedup_by_key(|lift| lift.0);
            lifts.into_iter().try_for_each(|(key, _, lift)| {
                let mut body = BodyMut { state: &mut *self.state, key };
                body.set_position(body.position() + pose.transform_vector(Vec3::Y * lift))
            })
        }

        /// Makes a hole of its height field's cell after a column and a row, or fills that again.
        pub fn set_hole(&mut self, cell: [usize; 2], is_hole: bool) -> Result<()> {
            self.edit_shape(NAME, |field: &mut HeightField| field.set_hole(cell, is_hole).map(Some))
        }
    }
}

#[cfg(feature = "dim2")]
mod polygons {
    use tumult_collide::Shape;
    use tumult_collide::collider::collider_data;
    use tumult_collide::shape::shape_data;
    use tumult_math::{D2, Pose2};

    use super::*;

    impl ColliderMut<'_, D2> {
        /// [Carves](Shape::carved) `cutter`, at a world `pose`, out of its solid. It takes time by the solid's corners.
        #[doc(alias = "dig")]
        pub fn carve(&mut self, cutter: &Shape<D2>, pose: Pose2) -> Result<()> {
            self.clip(cutter, pose, Shape::carved)
        }

        /// [Merges](Shape::merged) `other`, at a world `pose`, into its solid.
        pub fn merge(&mut self, other: &Shape<D2>, pose: Pose2) -> Result<()> {
            self.clip(other, pose, Shape::merged)
        }

        fn clip(
            &mut self,
            other: &Shape<D2>,
            pose: Pose2,
            operation: fn(&Shape<D2>, &Shape<D2>, Pose2) -> Shape<D2>,
        ) -> Result<()> {
            if self.grid().is_ok() {
                return Err(check::invalid(
                    "collider",
                    "a tile map is edited by its cells, and cannot be carved or merged into",
                ));
            }
            let pose = check::pose(pose)?.relative_to(&self.pose());
            let CheckedCollider { shape, .. } =
                collider_data(&self.to_def().shape(operation(&self.shape(), other, pose)))?;
            let (region, collider) = (shape_data(other)?.bounds(&pose), &mut self.state.colliders[self.key]);
            if shape.piece_count() == 0 || shape.class() != collider.shape.class() {
                let collider = CheckedCollider { shape, ..collider.definition() };
                self.state.refit_collider(self.key, collider, true);
            } else {
                collider.shape = shape;
                self.state.reshape(self.key, &region, true);
            }
            Ok(())
        }
    }
}

impl<S: Geometry, K: RigidSolver<S>> World<S, K> {
    /// Makes a dynamic body of each part of a collider's voxels or tiles that has come loose, and returns those.
    ///
    /// Cells hang together by their faces. It looks at the parts that have a cell between the two corners, or next to those, and the
    /// largest stays. So after an edit, give it the cells that were emptied: it then takes time by the size of the loose parts alone. The
    /// new bodies move as their cells did, and have the collider's settings and the body's user data. A given mass is shared out.
    #[doc(alias = "islands", alias = "connected_components")]
    pub fn split_loose_cells(&mut self, collider: ColliderId, from: S::Cell, to: S::Cell) -> Result<Vec<BodyId>> {
        let view = self.collider(collider)?;
        let (body, settings, mut parts) =
            (self.body(view.body())?, self.state.colliders[view.key].settings, Vec::new());
        let (center, velocity, spin) = (body.center_of_mass(), body.velocity(), body.angular_velocity());
        let (id, given) = (body.id(), body.mass_override());
        let like = BodyDef::dynamic()
            .at(body.position())
            .rotation(body.rotation())
            .angular_velocity(spin)
            .user_data(body.user_data());
        let [from, to] = [from, to].map(S::lift_cell);
        let seeds =
            [from.min(to).saturating_sub(IVec3::ONE), from.max(to).saturating_add(IVec3::ONE)].map(S::flatten_cell);
        self.collider_mut(collider)?.edit_shape(GRID, |grid: &mut Grid<S>| {
            let region;
            (parts, region) = grid.take_loose_parts(seeds);
            Ok(region)
        })?;

        let mut bodies = Vec::new();
        for part in parts {
            let collider = CheckedCollider { shape: S::data_from_any(Arc::new(part)), settings, materials: None };
            bodies.push(self.add_body(like.clone().collider(collider_from_data(collider)))?);
        }
        if let Some(given) = given.filter(|_| !bodies.is_empty()) {
            self.body_mut(id)?.set_mass(None)?;
            let parts = || bodies.iter().copied().chain([id]);
            let masses = parts().map(|part| Ok(self.body(part)?.mass())).collect::<Result<Vec<_>>>()?;
            let scale = given / masses.iter().sum::<f32>();
            parts()
                .zip(masses)
                .try_for_each(|(part, mass)| self.body_mut(part)?.set_mass((mass * scale).clamp(1e-12, 1e18)))?;
        }
        for &part in &bodies {
            let mut part = self.body_mut(part)?;
            let velocity = velocity + S::orbit(spin, part.center_of_mass() - center);
            part.set_velocity(velocity * (0.5 * check::MAX_COORDINATE / velocity.largest()).min(1.0))?;
        }
        Ok(bodies)
    }
}
