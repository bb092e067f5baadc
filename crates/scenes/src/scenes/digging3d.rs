//! A drill digs through a hill of voxels, and cuts an arch loose.

use tumult::Result;
use tumult::d3::prelude::*;

use crate::draw::{View, colors};
use crate::setup::Setup3;

const CELL: f32 = 0.25;
const DRILL: i32 = 3;
/// It takes a bite every few steps.
const STEPS_A_BITE: usize = 4;

pub(crate) fn build(def: WorldDef) -> Result<Setup3> {
    let view = View::new(vec3(-6.0, 0.0, -3.0), vec3(6.0, 5.0, 3.0)).seen_from(20.0, 24.0);
    let mut scene = Setup3::new(def, view, 420)?;
    scene.add_floor()?;
    let voxels = Shape::voxels(Vec3::splat(CELL), [CellKind::full()], []);
    let ground = scene.world().add_body(BodyDef::fixed())?;
    let terrain = scene.world().add_collider(ground, voxels)?;
    scene.paint(terrain, colors::sunset(0.75))?;
    let mut cells = scene.world().collider_mut(terrain)?;
    cells.fill_cells(ivec3(-24, 0, -12), ivec3(23, 5, 11), 1)?;
    for x in [-12, 9] {
        cells.fill_cells(ivec3(x, 6, -2), ivec3(x + 2, 14, 1), 1)?;
    }
    cells.fill_cells(ivec3(-14, 15, -3), ivec3(13, 16, 2), 1)?;
    for place in -5..6i8 {
        let x = f32::from(place);
        scene.world().add_body(BodyDef::dynamic().at(vec3(x, 1.8, 1.0)).collider(Shape::sphere(0.25)))?;
        scene
            .world()
            .add_body(BodyDef::dynamic().at(vec3(0.5 * x, 4.5, 0.0)).collider(Shape::cuboid(0.35, 0.35, 0.35)))?;
    }

    Ok(scene.script(move |simulation, tick| {
        let (world, bite) = (simulation.world_mut(), (tick.step / STEPS_A_BITE) as i32);
        let drill = ivec3(bite.min(56) - 28, 5, 1);
        tick.overlay.push(Figure::Ball(0.5), Pose::at(drill.as_vec3() * CELL), colors::RED);
        if tick.step % STEPS_A_BITE == 0 {
            let span = || -DRILL..=DRILL;
            let cube = span().flat_map(|x| span().flat_map(move |y| span().map(move |z| ivec3(x, y, z))));
            let ball = cube.filter(|offset| offset.length_squared() <= DRILL * DRILL + 5);
            world.collider_mut(terrain)?.set_cells(ball.map(|offset| (drill + offset, 0)))?;
            world.split_loose_cells(terrain, drill - DRILL, drill + DRILL)?;
        }
        Ok(())
    }))
}
