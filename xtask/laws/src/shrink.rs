//! Shrinks a scene that breaks a law to a small one that still does.
//!
//! An edit may spoil a law's premise, as by making two bodies overlap. The law then voids the scene, and the edit is
//! dropped. Premises that hold only by construction, such as that a scene is calm, limit which edits are tried.

use std::collections::BTreeSet;

use tumult::glam::{DQuat, DVec3};

use crate::engine::Engine;
use crate::laws::{Law, Objection};
use crate::scene::{Body, Joint, Kind, Role, Scene, Shape, Terrain, Trial};

/// The most edits to try. Each counts once more for every hundred bodies, so that a crowd takes no longer.
const EFFORT: usize = 600;

type Edit = Box<dyn Fn(&mut Scene)>;

/// A scene that is as small and plain as could be found, and how it breaks the law. `fault` is how `scene` does.
pub fn shrink(law: Law, mut scene: Scene, mut fault: String, engine: Engine) -> (Scene, String) {
    let (mut effort, mut next, mut tried_in_vain) = (0, 0, 0);
    let mut choices = edits(&scene);
    while effort < EFFORT && tried_in_vain < choices.len() {
        let mut edited = scene.clone();
        choices[next % choices.len()](&mut edited);
        if edited != scene {
            effort += 1 + edited.bodies.len() / 100;
            if let Err(Objection::Broken(still)) = law.judge(&edited, engine) {
                (choices, tried_in_vain) = (edits(&edited), 0);
                (scene, fault) = (edited, still);
                continue;
            }
        }
        (next, tried_in_vain) = (next + 1, tried_in_vain + 1);
    }
    (scene, fault)
}

/// The boldest come first.
fn edits(scene: &Scene) -> Vec<Edit> {
    let mut edits: Vec<Edit> = Vec::new();
    match scene.trial {
        Trial::Driven => {}
        Trial::Company(_) => {
            for group in scene.bodies.iter().map(|body| body.group).filter(|&group| group > 0).collect::<BTreeSet<_>>()
            {
                edits.push(Box::new(move |scene| *scene = scene.only(&|_, body| body.group != group)));
            }
            remove_runs(scene, |body| body.is_bystander && body.is_free(), &mut edits);
            edits.push(Box::new(|scene| scene.bodies.iter_mut().for_each(|body| body.arrives = 0)));
        }
        _ => {
            remove_runs(scene, |_| true, &mut edits);
            simplify(scene, &mut edits);
        }
    }
    edits.push(Box::new(|scene| scene.units_per_metre = 1.0));
    edits
}

/// Edits that remove halves of the `removable` bodies, then quarters, and so on.
fn remove_runs(scene: &Scene, removable: fn(&Body) -> bool, edits: &mut Vec<Edit>) {
    let indices: Vec<_> = (0..scene.bodies.len()).filter(|&index| removable(&scene.bodies[index])).collect();
    let mut length = indices.len().next_power_of_two();
    while length > 1 || (length == 1 && indices.len() == 1) {
        for run in indices.chunks((length / 2).max(1)).rev() {
            let range = run[0]..=run[run.len() - 1];
            edits.push(Box::new(move |scene| {
                *scene = scene.only(&|index, body| !(range.contains(&index) && removable(body)))
            }));
        }
        length /= 2;
    }
}

fn simplify(scene: &Scene, edits: &mut Vec<Edit>) {
    for index in 0..scene.blobs.len() {
        edits.push(Box::new(move |scene| _ = scene.blobs.remove(index)));
        edits.push(Box::new(move |scene| scene.blobs[index].bounds.spin = DVec3::ZERO));
    }
    for index in 0..scene.joints.len() {
        edits.push(Box::new(move |scene| _ = scene.joints.remove(index)));
        let strips: [fn(&mut Joint); 3] = [
            |joint| joint.motor = None,
            |joint| joint.limits = None,
            |joint| joint.spring = joint.spring.filter(|_| matches!(joint.kind, Kind::Pose | Kind::Drag)),
        ];
        edits.extend(strips.map(|strip| Box::new(move |scene: &mut Scene| strip(&mut scene.joints[index])) as Edit));
    }
    edits.push(Box::new(|scene| {
        scene.bodies.iter_mut().for_each(|body| (body.velocity, body.spin) = (DVec3::ZERO, DVec3::ZERO))
    }));
    edits.push(Box::new(|scene| scene.bodies.iter_mut().for_each(|body| body.restitution = 0.0)));
    edits.push(Box::new(|scene| scene.bodies.iter_mut().for_each(|body| body.friction = 0.5)));
    if scene.blobs.is_empty() {
        edits.push(Box::new(|scene| scene.bodies.iter_mut().for_each(|body| body.mass = 1.0)));
    }
    if matches!(scene.trial, Trial::Ticks(_)) {
        edits.push(Box::new(|scene| scene.gravity = 0.0));
    }
    for (index, body) in scene.bodies.iter().enumerate() {
        let is_planar = scene.is_planar;
        let mut edit =
            |edit: fn(&mut Body, bool)| edits.push(Box::new(move |scene| edit(&mut scene.bodies[index], is_planar)));
        edit(plain_shape);
        // A jointed body's motion must stay one that its joints allow.
        if body.role == Role::Dynamic && !scene.joints.iter().any(|joint| joint.bodies.contains(&index)) {
            edit(|body, _| body.spin = DVec3::ZERO);
            edit(|body, _| body.velocity = DVec3::ZERO);
            edit(|body, _| body.rotation = DQuat::IDENTITY);
        }
    }
    if let Trial::Steps(steps) = &scene.trial {
        let (half, all) = (steps.len() / 2, steps.len());
        for kept in [0..half, half..all, 0..all - 1, 1..all].into_iter().filter(|kept| !kept.is_empty()) {
            let trial = Trial::Steps(steps[kept].to_vec());
            edits.push(Box::new(move |scene| scene.trial = trial.clone()));
        }
    }
}

/// Makes a terrain a slab, and an intricate solid a box.
fn plain_shape(body: &mut Body, is_planar: bool) {
    body.shape = match &body.shape {
        Shape::Terrain(terrain) if terrain.thickness() == 0.0 => {
            Shape::Terrain(Terrain::slab(terrain.half_width(), 1.0, is_planar))
        }
        Shape::Terrain(terrain) => Shape::Terrain(Terrain::slab(terrain.half_width(), terrain.thickness(), is_planar)),
        Shape::Built(_, size) | Shape::Mesh(size) | Shape::Hammer { handle: size, .. } => Shape::Box(*size),
        Shape::Hull(points) | Shape::Polygon(points) => {
            Shape::Box(points.iter().fold(DVec3::ZERO, |size, point| size.max(2.0 * point.abs())))
        }
        _ => return,
    };
}
