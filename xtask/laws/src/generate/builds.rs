//! Builds some of a scene's boxes, cylinders and slabs as other kinds of shape. Each stays within what it replaces.

use crate::random::Random;
use crate::scene::{Build, Role, Scene, Shape, Surface};

/// If the bodies `are_stacked`, each keeps its flat top and base.
pub(crate) fn rebuild(mut scene: Scene, mut random: Random, are_stacked: bool) -> Scene {
    let builds = [Build::Cells, Build::Slabs, Build::Rounded, Build::CellCross, Build::Cross];
    let share = random.pick(&[0.0, 0.3, 1.0]);
    for body in &mut scene.bodies {
        match &mut body.shape {
            _ if !random.chance(share) => {}
            Shape::Box(size) => {
                body.shape = Shape::Built(random.pick(&builds[..if are_stacked { 3 } else { 5 }]), *size)
            }
            &mut Shape::Cylinder { height, radius } if !are_stacked => body.shape = Shape::Cone { height, radius },
            Shape::Terrain(terrain) if terrain.thickness() > 0.0 => {
                let is_endless = body.role == Role::Fixed && !body.is_bystander && random.chance(0.5);
                terrain.surface = if is_endless { Surface::HalfSpace } else { Surface::Cells }(terrain.thickness());
            }
            _ => {}
        }
    }
    scene
}
