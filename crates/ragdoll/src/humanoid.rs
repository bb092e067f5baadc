//! A ready skeleton of a person.
//!
//! Its lengths follow Drillis and Contini ("Body Segment Parameters", 1966), and its masses de Leva ("Adjustments to
//! Zatsiorsky-Seluyanov's Segment Inertia Parameters", 1996), both rounded.

use tumult_collide::{Collider, Geometry, Shape, ShapeDesc};
use tumult_math::glam::{Vec3, vec3};
use tumult_math::{Pose, Vector};

use crate::bone::Bone;
use crate::def::RagdollDef;

/// The height that the lengths below are for, in metres.
const HEIGHT: f32 = 1.8;

/// Gathers bones that are given in 3D, for a figure that faces −Z.
struct Figure<S: Geometry> {
    bones: Vec<Bone<S>>,
    joints: Vec<Vec3>,
    scale: f32,
    mass: f32,
}

/// In 2D it is seen from its right, and faces +X.
fn seen<S: Geometry>(vector: Vec3) -> Vec3 {
    if S::DIMENSIONS == 2 { vec3(-vector.z, vector.y, vector.x) } else { vector }
}

impl<S: Geometry> Figure<S> {
    /// Adds a bone with its joint at a point, a capsule between two others, and a share of the mass. Returns its index.
    fn add(
        &mut self,
        name: String,
        parent: Option<usize>,
        [joint, from, to]: [Vec3; 3],
        [radius, share]: [f32; 2],
        limits: Limits,
    ) -> usize {
        let place = |point: Vec3| S::flatten(seen::<S>(point)) * self.scale;
        let (along, height) = (place(to) - place(from)).direction().unwrap_or((S::Vector::axis(1), 0.0));
        let radius = radius * self.scale;
        let collider = Collider::new(Shape::from_desc(if height > 0.0 {
            ShapeDesc::Capsule { height, radius }
        } else {
            ShapeDesc::Ball { radius }
        }))
        .at(place(from.midpoint(to) - joint))
        .rotation(S::rotation_between(S::Vector::axis(1), along));
        let pose = Pose::at(place(joint - parent.map_or(Vec3::ZERO, |parent| self.joints[parent])));
        let bone = match parent {
            Some(parent) => Bone::child(name, parent, pose, collider),
            None => Bone::root(name, pose, collider),
        };
        let about = |axis: Vec3| S::flatten_angular(seen::<S>(axis));
        self.bones.push(
            match limits {
                Limits::Hinge(axis, range) => bone.hinge(about(axis), range),
                Limits::Ball(along, axis, ranges) => bone.ball(S::flatten(along), about(axis), ranges),
            }
            .mass(share * self.mass),
        );
        self.joints.push(joint);
        self.bones.len() - 1
    }
}

/// The arguments of [`Bone::hinge`] or [`Bone::ball`].
#[derive(Clone, Copy)]
enum Limits {
    Hinge(Vec3, [f32; 2]),
    Ball(Vec3, Vec3, [[f32; 2]; 3]),
}

impl<S: Geometry> RagdollDef<S> {
    /// A person of this height in world units, and this mass in kg, who stands on the origin with +Y up.
    ///
    /// The bones are `pelvis`, `abdomen`, `chest` and `head`, and then `upper_arm`, `forearm`, `thigh`, `shin` and `foot`, first with `left_`
    /// and then with `right_` in front. At rest none is turned. In 3D it faces −Z in a T-pose. In 2D it faces +X with its arms down, and its
    /// bones pass through each other.
    #[doc(alias = "human", alias = "person")]
    pub fn humanoid(height: f32, mass: f32) -> Self {
        let mut figure = Figure::<S> { bones: Vec::new(), joints: Vec::new(), scale: height / HEIGHT, mass };
        let at = |y: f32| Vec3::Y * y;
        let across = |joint: f32, y: f32, half: f32| [at(joint), vec3(-half, y, 0.0), vec3(half, y, 0.0)];
        let spine = Limits::Ball(Vec3::Y, Vec3::X, [[-0.35, 0.35], [-0.6, 0.3], [-0.3, 0.3]]);
        let neck = Limits::Ball(Vec3::Y, Vec3::X, [[-1.1, 1.1], [-0.8, 0.7], [-0.6, 0.6]]);
        let pelvis = figure.add("pelvis".into(), None, across(0.98, 0.98, 0.06), [0.115, 0.13], spine);
        let abdomen = figure.add("abdomen".into(), Some(pelvis), across(1.07, 1.16, 0.04), [0.11, 0.15], spine);
        let chest = figure.add("chest".into(), Some(abdomen), across(1.25, 1.37, 0.055), [0.125, 0.17], spine);
        figure.add("head".into(), Some(chest), [at(1.53), at(1.65), at(1.7)], [0.1, 0.07], neck);

        for (name, side) in [("left", -1.0), ("right", 1.0)] {
            let (out, shoulder) = (Vec3::X * side, vec3(0.2 * side, 1.44, 0.0));
            let (along, at_shoulder, at_elbow) = match S::DIMENSIONS {
                2 => (-Vec3::Y, Limits::Hinge(Vec3::X, [-1.0, 3.0]), Limits::Hinge(Vec3::X, [0.0, 2.5])),
                _ => {
                    let swing = if side > 0.0 { [-2.0, 1.0] } else { [-1.0, 2.0] };
                    (
                        out,
                        Limits::Ball(out, Vec3::Z * side, [[-1.4, 1.4], [-2.0, 1.4], swing]),
                        Limits::Hinge(Vec3::Y * side, [0.0, 2.5]),
                    )
                }
            };
            let arm = |lengths: [f32; 3]| lengths.map(|length| shoulder + along * length);
            let upper = figure.add(
                format!("{name}_upper_arm"),
                Some(chest),
                arm([0.0, 0.04, 0.26]),
                [0.05, 0.028],
                at_shoulder,
            );
            figure.add(format!("{name}_forearm"), Some(upper), arm([0.3, 0.34, 0.64]), [0.045, 0.022], at_elbow);

            let leg = |heights: [f32; 3]| heights.map(|y| vec3(0.095 * side, y, 0.0));
            let spread = if side > 0.0 { [-0.45, 0.9] } else { [-0.9, 0.45] };
            let hip = Limits::Ball(-Vec3::Y, Vec3::X, [[-0.6, 0.6], [-0.7, 2.0], spread]);
            let thigh = figure.add(format!("{name}_thigh"), Some(pelvis), leg([0.94, 0.86, 0.57]), [0.075, 0.125], hip);
            let shin = figure.add(
                format!("{name}_shin"),
                Some(thigh),
                leg([0.51, 0.45, 0.14]),
                [0.055, 0.048],
                Limits::Hinge(Vec3::X, [-2.4, 0.0]),
            );
            let foot =
                [vec3(0.095 * side, 0.08, 0.0), vec3(0.095 * side, 0.045, 0.025), vec3(0.095 * side, 0.045, -0.145)];
            figure.add(format!("{name}_foot"), Some(shin), foot, [0.045, 0.017], Limits::Hinge(Vec3::X, [-0.8, 0.4]));
        }
        Self::new(figure.bones).self_collision(S::DIMENSIONS == 3)
    }
}
