//! Where each degree of freedom (DOF) of a joint stands, and its Jacobian.
//!
//! A linear DOF along the first body's axis u has the coordinate u·d, where d is the gap between the anchors. As u turns with
//! that body, its Jacobian is (−u, −(rA + d) × u, u, rB × u). An angular one's is (0, −a, 0, a). For the twist, a is the axis
//! halfway between the frames' X axes, over the cosine of half the swing.

use std::f64::consts::TAU;

use tumult_math::Space;
use tumult_math::glam::{DQuat, DVec2, DVec3};

use crate::joint::data::{GenericJoint, JacobianKind, Joint};
use crate::joint::settings::JointKind;
use crate::mechanism::spatial::{BodyPose, Spatial, about, along, lift_rotation, linear_dofs, rotate};

/// Under this sine, the direction of a swing is only rounding error.
const STRAIGHT: f64 = 1e-9;
/// The angles change ever faster as the swing nears a half turn. They are taken to gain no more than this.
const MOST_GAIN: f64 = 6.0;

/// After the DOFs come these slots: how far the swing is past its cone, and three for the shortest arc from the target rotation.
pub(crate) const CONE: usize = 6;
pub(crate) const ARC: usize = 7;
/// A pulley has neither. In their place is how far each anchor is from its block, and then the directions across its second rope.
pub(crate) const BLOCKS: usize = 6;
const SLOTS: usize = 10;

/// A joint at one pose.
#[derive(Clone)]
pub(crate) struct Measure<const N: usize> {
    pub(crate) coordinates: [f64; SLOTS],
    pub(crate) jacobians: [[[f64; N]; 2]; SLOTS],
    /// From each centre of mass to its anchor.
    pub(crate) arms: [DVec3; 2],
}

impl<const N: usize> Measure<N> {
    #[inline(always)]
    fn set(&mut self, slot: usize, coordinate: f64, jacobian: [[f64; N]; 2]) {
        (self.coordinates[slot], self.jacobians[slot]) = (coordinate, jacobian);
    }

    /// Fills the slots from `first` with the directions across a rope. In place of a coordinate they have its curvature there.
    #[inline(always)]
    fn set_across(&mut self, first: usize, line: DVec3, bending: f64, jacobian: impl Fn(DVec3) -> [[f64; N]; 2]) {
        let across = if N == 3 { (DVec3::Z.cross(line), DVec3::Z) } else { line.any_orthonormal_pair() };
        self.set(first, bending, jacobian(across.0));
        if N > 3 {
            self.set(first + 1, bending, jacobian(across.1));
        }
    }
}

/// An ellipse in the plane of the two swings.
#[derive(Clone, Copy)]
struct Cone {
    center: DVec2,
    radii: DVec2,
}

/// What a joint's measure needs, and does not change in a step.
#[derive(Clone)]
pub(crate) struct JointFrames {
    pub(crate) kind: JacobianKind,
    pub(crate) anchors: [DVec3; 2],
    axes: [DQuat; 2],
    grounds: [DVec3; 2],
    ratio: f64,
    /// Whether its anchors are held together, so that any axes will do for them, and it takes the world's.
    pub(crate) is_pinned: bool,
    has_angles: bool,
    cone: Option<Cone>,
    /// The rotation of the second frame in the first that its angular springs seek by the shortest arc, if they do.
    arc: Option<DQuat>,
    /// Whether a motor has the arc's rows, which must then measure the spin itself.
    pub(crate) has_arc_motor: bool,
    /// In 2D: its angle at the start of the step.
    first_angle: f64,
    /// Gears whose axles are nearer than this have no line between them, only their hinges' errors.
    coaxial: f64,
    /// A rope is taken to bend no tighter than this.
    bend_radius: f64,
    /// A load that is hauled up to a pulley stops this far from it. At the point itself its rope would have no direction.
    block_radius: f64,
}

impl JointFrames {
    /// The frames of a joint between bodies at the start of a step, and its measure there.
    pub(crate) fn new<S: Space, const N: usize>(
        joint: &Joint<S>,
        lane: &GenericJoint<S>,
        poses: [&BodyPose; 2],
        slop: f64,
    ) -> (Self, Measure<N>) {
        let (kind, first) = (JacobianKind::from_number(lane.jacobian_kind), linear_dofs(N));
        let lift = lift_rotation::<S>;
        let [lower, upper] =
            [0, 1].map(|end| DVec2::new(lane.dofs[4].limits[end].into(), lane.dofs[5].limits[end].into()));
        let cone = match kind {
            JacobianKind::Cone => Some(Cone { center: DVec2::ZERO, radii: DVec2::splat(upper.x) }),
            JacobianKind::Ellipse => Some(Cone { center: lower.midpoint(upper), radii: 0.5 * (upper - lower) }),
            _ => None,
        };
        let mut frames = Self {
            kind,
            anchors: lane.anchors.map(|anchor| S::lift(anchor).as_dvec3()),
            axes: lane.axes.map(lift),
            grounds: lane.grounds.map(|ground| S::lift(ground).as_dvec3()),
            ratio: lane.ratio.into(),
            is_pinned: lane.dofs[..first].iter().all(|dof| dof.is_locked() && dof.rest == 0.0),
            has_angles: lane.counts_turns > 0.0,
            cone,
            arc: joint.arc_target().map(lift),
            has_arc_motor: joint.kind == JointKind::Generic && lane.dofs[first..].iter().any(|dof| dof.motor_cap > 0.0),
            first_angle: 0.0,
            coaxial: 4.0 * slop,
            bend_radius: 0.2 * slop,
            block_radius: 2.0 * slop,
        };
        let mut measure =
            Measure { coordinates: [0.0; SLOTS], jacobians: [[[0.0; N]; 2]; SLOTS], arms: [DVec3::ZERO; 2] };
        measure.coordinates[0] = lane.dofs[0].coordinate.into();
        measure.coordinates[first] = lane.dofs[first].coordinate.into();
        if N == 3 && frames.has_angles {
            let relative = (poses[0].rotation * frames.axes[0]).conjugate() * poses[1].rotation * frames.axes[1];
            frames.first_angle = nearest_turn(2.0 * libm::atan2(relative.z, relative.w), measure.coordinates[first]);
        }
        frames.measure(poses, &mut measure);
        (frames, measure)
    }

    pub(crate) fn has_cone(&self) -> bool {
        self.cone.is_some()
    }

    pub(crate) fn has_arc(&self) -> bool {
        self.arc.is_some()
    }

    pub(crate) fn grounds(&self) -> Option<[DVec3; 2]> {
        (self.kind == JacobianKind::Pulley).then_some(self.grounds)
    }

    /// How many times its tension a rope pulls on one side with.
    pub(crate) fn rope_share(&self, side: usize) -> f64 {
        if side == 1 && self.kind == JacobianKind::Pulley { self.ratio } else { 1.0 }
    }

    /// The rotation in the world of its frame on one side.
    pub(crate) fn axes(&self, side: usize, pose: &BodyPose) -> DQuat {
        pose.rotation * self.axes[side]
    }

    /// The axle of a gear or a pinion, in its body's axes.
    pub(crate) fn own_axle<const N: usize>(&self, side: usize) -> DVec3 {
        if N == 3 { DVec3::Z } else { (self.axes[side] * DVec3::X).normalize() }
    }

    /// Whether two gears must be measured against their housing in this step: one's axle passes through the other, or it `slides`.
    pub(crate) fn settle_housing<const N: usize>(&mut self, poses: [&BodyPose; 2], slides: bool) -> bool {
        let [a, b] = [0, 1].map(|side| poses[side].center + poses[side].rotation * self.anchors[side]);
        let is_coaxial =
            |side: usize| (poses[side].rotation * self.own_axle::<N>(side)).cross(b - a).length() <= self.coaxial;
        let is_housed = slides || (0..2).any(is_coaxial);
        self.coaxial = if is_housed { f64::INFINITY } else { 0.0 };
        is_housed
    }

    /// Measures it between bodies at these poses. The twist gets the whole turns that bring it nearest to that in `measure`.
    #[inline]
    pub(crate) fn measure<const N: usize>(&self, [a, b]: [&BodyPose; 2], measure: &mut Measure<N>) {
        let arms = [rotate::<N>(a.rotation, self.anchors[0]), rotate::<N>(b.rotation, self.anchors[1])];
        let gap = (b.center - a.center) + (arms[1] - arms[0]);
        let axis = |side: usize, axis: DVec3| rotate::<N>([a, b][side].rotation * self.axes[side], axis);
        let mut set_axes = |axes: [DVec3; 3], arms: [DVec3; 2]| {
            (0..linear_dofs(N)).for_each(|slot| measure.set(slot, gap.dot(axes[slot]), along(axes[slot], arms)));
        };
        match self.kind {
            _ if self.is_pinned => set_axes(DVec3::AXES, arms),
            JacobianKind::Distance => {
                let line = gap.try_normalize().unwrap_or_else(|| axis(0, DVec3::X));
                measure.set(0, gap.dot(line), along(line, arms));
                measure.set_across(1, line, gap.dot(line).max(self.bend_radius).recip(), |across| along(across, arms));
            }
            JacobianKind::Pulley => {
                let mut length = 0.0;
                for (side, slot) in [(0, 1), (1, ARC + 1)] {
                    let (rope, share) = ([a, b][side].center + arms[side] - self.grounds[side], self.rope_share(side));
                    let line = rope.try_normalize().unwrap_or(DVec3::NEG_Y);
                    let on_side = |pull: DVec3| Spatial::new(pull, arms[side].cross(pull)).pack();
                    let alone = |pull: DVec3| [0, 1].map(|end| on_side(pull * f64::from(end == side)));
                    (length, measure.jacobians[0][side]) = (length + share * rope.dot(line), on_side(line * share));
                    measure.set(BLOCKS + side, rope.dot(line) - self.block_radius, alone(line));
                    measure.set_across(slot, line, rope.dot(line).max(self.bend_radius).recip(), alone);
                }
                measure.coordinates[0] = length;
            }
            JacobianKind::Gear => {
                let axles = [0, 1].map(|side| if N == 3 { DVec3::Z } else { axis(side, DVec3::X) });
                measure.jacobians[linear_dofs(N)] = self.mesh(axles, arms, gap);
            }
            JacobianKind::Rack => {
                // The teeth meet on the pinion's pitch circle, where its rim moves along the rack.
                let (axle, rack) = (if N == 3 { DVec3::Z } else { axis(0, DVec3::X) }, axis(1, DVec3::X));
                let tooth = rack.cross(axle) * self.ratio;
                measure.jacobians[0] = along(rack, [arms[0] + tooth, arms[1] - gap + tooth]);
            }
            _ => {
                let (x, y) = (axis(0, DVec3::X), axis(0, DVec3::Y));
                set_axes([x, y, x.cross(y)], [arms[0] + gap, arms[1]]);
            }
        }
        measure.arms = arms;

        if self.has_angles && N == 3 {
            let angle = self.first_angle + b.turn.z - a.turn.z;
            measure.set(2, angle, about(DVec3::Z));
            if let Some(arc) = self.arc {
                measure.set(ARC, nearest_turn(angle - 2.0 * libm::atan2(arc.z, arc.w), 0.0), about(DVec3::Z));
            }
        } else if self.has_angles {
            self.measure_angles([a.rotation * self.axes[0], b.rotation * self.axes[1]], measure);
        }
    }

    /// The twist, and the swing as a vector: its angle times its axis, which lies along the first frame's Y and Z.
    #[inline]
    fn measure_angles<const N: usize>(&self, [first, second]: [DQuat; 2], measure: &mut Measure<N>) {
        let (x, y, other, relative) =
            (first * DVec3::X, first * DVec3::Y, second * DVec3::X, first.conjugate() * second);
        let (z, bend) = (x.cross(y), x.cross(other));
        let (bend, cosine) = (DVec2::new(bend.dot(y), bend.dot(z)), x.dot(other));
        let sine = bend.length();
        let heading = if sine > STRAIGHT { bend / sine } else { DVec2::X };
        // A hinge hardly swings, and the arc tangent is the costliest thing here.
        let angle =
            if sine < 1e-3 && cosine > 0.0 { sine * (1.0 + sine * sine / 6.0) } else { libm::atan2(sine, cosine) };
        let outward = y * heading.x + z * heading.y;
        let half_cosine = 0.5 * (x + other).length();
        let halfway = x * half_cosine + outward.cross(x) * (0.5 * (x - other).length());
        let twist = nearest_turn(2.0 * libm::atan2(relative.x, relative.w), measure.coordinates[3]);
        measure.set(3, twist, about(halfway / half_cosine.max(MOST_GAIN.recip())));

        // Turning about `outward` lengthens the swing, and turning about `around` turns its heading.
        let around = other.cross(outward) * (angle.max(STRAIGHT) / sine.max(STRAIGHT)).min(MOST_GAIN);
        let gradient =
            |direction: DVec2| about(outward * heading.dot(direction) + around * heading.perp_dot(direction));
        let swing = heading * angle;
        measure.set(4, swing.x, gradient(DVec2::X));
        measure.set(5, swing.y, gradient(DVec2::Y));
        if let Some(Cone { center, radii }) = self.cone {
            // The rim lies at the distance 1/f along a unit vector e, where f = |e / radii|.
            let ray = (swing - center).try_normalize().unwrap_or(DVec2::X);
            let (length, reach) = ((swing - center).length(), (ray / radii).length().recip());
            let normal = ray / (radii * radii) * (reach * reach);
            measure.set(CONE, length - reach, gradient(ray + (normal - ray) * (reach / length.max(reach))));
        }

        if let Some(arc) = self.arc {
            let (frame, error) = (first * arc, arc.conjugate() * relative);
            let sine = error.xyz().length();
            let angle = 2.0 * libm::atan2(sine, error.w.abs());
            let turn = error.xyz() * (angle / sine.max(1e-300)).copysign(error.w);
            // A spin ω changes the turn φ by ω − φ × ω / 2 + c·φ × (φ × ω). Pulling along ω alone, springs that differ by axis would do work
            // round a loop.
            let c = if sine < 1e-3 { 1.0 / 12.0 } else { (1.0 - 0.5 * angle * error.w.abs() / sine) / (angle * angle) };
            for (index, axis) in DVec3::AXES.into_iter().enumerate() {
                let across = if self.has_arc_motor { DVec3::ZERO } else { turn.cross(axis) };
                measure.set(ARC + index, turn[index], about(frame * (axis + 0.5 * across + c * turn.cross(across))));
            }
        }
    }

    /// The Jacobian of two gears' slip. Each one's angle is taken from the line between them, which their carrier turns.
    fn mesh<const N: usize>(&self, axles: [DVec3; 2], arms: [DVec3; 2], line: DVec3) -> [[f64; N]; 2] {
        let shares = [self.ratio, 1.0];
        let sideways = axles.map(|axle| axle.cross(line));
        let mut moments = [0, 1].map(|side| axles[side] * shares[side]);
        let mut tooth = DVec3::ZERO;
        if sideways.iter().all(|sideways| sideways.length() > self.coaxial) {
            // A wheel sees the line turn about its axle at t·(ḋ − ω × d), where t is its axle × d over that length squared.
            let pulls = [0, 1].map(|side| sideways[side] * (shares[side] / sideways[side].length_squared()));
            (moments, tooth) = (pulls.map(|pull| line.cross(pull)), -pulls[0] - pulls[1]);
        }
        [
            Spatial::new(-tooth, moments[0] - arms[0].cross(tooth)).pack(),
            Spatial::new(tooth, moments[1] + arms[1].cross(tooth)).pack(),
        ]
    }
}

/// `angle`, give or take the whole turns that bring it nearest to `near`.
#[inline(always)]
fn nearest_turn(angle: f64, near: f64) -> f64 {
    if (near - angle).abs() < 3.0 { angle } else { angle + TAU * ((near - angle) / TAU).round() }
}
