//! Finds the mass that each spring of a mechanism moves, so that it has the frequency that it was given.
//!
//! A joint whose cutting would part the mechanism is a *bridge*, and carries each side as one rigid body. Any other carries its two
//! bodies, with all that hangs from them by bridges. A shaft also carries what its teeth drive. This is done when the mechanism is
//! edited, and as it moves if that cannot pump energy into it.

use tumult_collide::Geometry;
use tumult_core::Key;
use tumult_math::glam::{DMat3, DVec3};

use crate::joint::data::GenericJoint;
use crate::joint::settings::JointKind;
use crate::keys::{BodyKey, JointKey};
use crate::mechanism::gear_trains::{GearTrains, Shaft};
use crate::mechanism::jacobian::JointFrames;
use crate::mechanism::link::Link;
use crate::mechanism::matrix::{Block, add_outer};
use crate::mechanism::spatial::{BodyPose, Composite, Spatial, about, linear_dofs, trace};
use crate::mechanism::walk::Walk;
use crate::state::State;

/// A reflected mass is kept within the range of `f32`.
const MOST_MASS: f64 = 1e30;

/// A body in a spanning tree, whose root is the ground if the mechanism is joined to that.
#[derive(Clone, Copy)]
struct Node {
    /// Its parent and the joint to that, once the tree has reached it.
    parent: Option<(usize, Option<JointKey>)>,
    /// Itself with all that is beyond it in the tree, and with all that hangs from it by bridges.
    subtree: Composite,
    hanging: Composite,
    /// The exclusive or of a hash of each joint that leaves its subtree and is not in the tree. It is 0 above a bridge.
    crossings: u64,
}

#[derive(Default)]
pub(crate) struct SpringTuner {
    /// The mechanism's bodies, and then the ground.
    nodes: Vec<Node>,
    /// The bodies, each after its parent.
    order: Vec<usize>,
    trains: GearTrains,
}

impl SpringTuner {
    pub(crate) fn tune<S: Geometry, const N: usize>(&mut self, state: &mut State<S>, walk: &Walk) {
        let is_sprung = |state: &State<S>, key: JointKey| {
            state.joints[key].has_spring() && state.direct_joints.solver_set(key).is_some()
        };
        if !walk.joints().iter().any(|&key| is_sprung(state, key)) {
            return;
        }
        let origin = S::lift(state.solver_bodies.frames[walk.bodies()[0]].center).as_dvec3();
        self.grow_tree(state, walk, origin);
        let mut trains = std::mem::take(&mut self.trains);
        trains.clear();
        for &key in walk.joints().iter().filter(|&&key| is_toothed(state, key)) {
            let ([a, b], joint) = (ends(state, walk, key), &state.joints[key]);
            let slides = joint.kind == JointKind::RackAndPinion;
            let shafts = self.shaft::<S, N>(state, a, false).zip(self.shaft::<S, N>(state, b, slides));
            shafts.inspect(|&shafts| trains.mesh(shafts.into(), joint.ratio.into()));
        }
        let masses = |state: &State<S>, key: JointKey| {
            state.joint_lane(key).map_or([0.0; N], |lane| self.carried_masses((state, walk, origin), key, &lane))
        };
        trains.weigh(|(key, dof)| masses(state, key)[dof].into());
        for &key in walk.joints() {
            if is_sprung(state, key) {
                let own = masses(state, key);
                let mass = |dof: usize| trains.mass_of((key, dof)).map_or(own[dof], |mass| mass.min(MOST_MASS) as f32);
                state
                    .direct_joints
                    .edit(key, |lanes, lane| (0..N).for_each(|dof| lanes.dofs[dof].carried_mass.0[lane] = mass(dof)));
            }
        }
        self.trains = trains;
    }

    /// The mass that each DOF of a joint moves, leaving teeth aside.
    fn carried_masses<S: Geometry, const N: usize>(
        &self,
        (state, walk, origin): (&State<S>, &Walk, DVec3),
        key: JointKey,
        lane: &GenericJoint<S>,
    ) -> [f32; N] {
        let poses = state.joints[key]
            .bodies
            .map(|body| state.solver_bodies.frames[body])
            .map(|frame| BodyPose::lift::<S>(frame.center, frame.rotation));
        let (frames, mut measure) =
            JointFrames::new::<S, N>(&state.joints[key], lane, poses.each_ref(), state.tolerances.slop.into());
        // The angles' own axes lengthen with the swing, which must not count.
        for (index, axis) in DVec3::AXES.into_iter().enumerate().filter(|_| N > 3) {
            measure.jacobians[3 + index] = about(frames.axes(1, &poses[1]) * axis);
        }
        let mut response = [[0.0; N]; N];
        for (side, carried) in self.sides(key, ends(state, walk, key)).into_iter().enumerate() {
            let impulses = std::array::from_fn(|dof| Spatial::unpack(&measure.jacobians[dof][side]));
            carried.inspect(|carried| add_response(&mut response, carried, impulses, poses[side].center - origin));
        }
        masses_while_locked(response, std::array::from_fn(|dof| lane.dofs[dof].is_locked()))
    }

    /// What a toothed body `slides` or else turns on: the nearest joint above it that is no weld.
    fn shaft<S: Geometry, const N: usize>(&self, state: &State<S>, mut node: usize, slides: bool) -> Option<Shaft> {
        let mut dofs = if slides { 0..linear_dofs(N) } else { linear_dofs(N)..N };
        loop {
            let (parent, key) = (self.nodes[node].parent?.0, self.nodes[node].joint()?);
            let lane = state.joint_lane(key).filter(|_| !is_toothed(state, key))?;
            if !lane.dofs[..N].iter().all(|dof| dof.is_locked()) {
                return dofs.find(|&dof| !lane.dofs[dof].is_locked()).map(|dof| (key, dof));
            }
            node = parent;
        }
    }

    fn grow_tree<S: Geometry>(&mut self, state: &State<S>, walk: &Walk, origin: DVec3) {
        let (Self { nodes, order, .. }, ground) = (self, walk.bodies().len());
        let node = |own| Node { parent: None, subtree: own, hanging: own, crossings: 0 };
        nodes.clear();
        nodes.extend(walk.bodies().iter().map(|&body| {
            let link = Link::movable(
                body,
                state.solver_bodies.body(body),
                &state.dynamic.get(body).unwrap_or_default(),
                Default::default(),
            );
            // A locked axis is as good as a vast inertia.
            let locked = DMat3::from_diagonal((DVec3::ONE - link.free) * (1e6 * trace(&link.inertia)));
            node(Composite::new(link.mass, link.inertia + locked, link.pose.center - origin))
        }));
        nodes.push(Node { parent: Some((ground, None)), ..node(Composite::NONE) });
        // Neither a drag nor a tooth holds anything up.
        let counts = |&key: &JointKey| {
            state.has_lane(key) && state.joints[key].kind != JointKind::Drag && !is_toothed(state, key)
        };
        let mut reach = |order: &mut Vec<usize>, from: usize, to: usize, key: Option<JointKey>| {
            order.extend(nodes[to].parent.is_none().then_some(to));
            nodes[to].parent.get_or_insert((from, key));
        };
        order.clear();
        for key in walk.joints().iter().copied().filter(counts) {
            let [a, b] = ends(state, walk, key);
            (a.max(b) == ground).then(|| reach(order, ground, a.min(b), Some(key)));
        }
        if order.is_empty() {
            // Each gear must have its hinge above it, so the root has no teeth if that can be.
            let rank = |&body: &BodyKey| (state.joints_of.of(body).any(|key| is_toothed(state, key)), body);
            reach(order, ground, (0..ground).min_by_key(|&place| rank(&walk.bodies()[place])).unwrap_or(0), None);
        }
        // What only teeth lead to is carried as if they were a joint, so those are followed last.
        let (mut next, mut next_meshed) = (0, 0);
        while next_meshed < order.len() {
            let by_teeth = next == order.len();
            let place = if by_teeth { &mut next_meshed } else { &mut next };
            let from = order[std::mem::replace(place, *place + 1)];
            let leads =
                |key: &JointKey| if by_teeth { state.has_lane(*key) && is_toothed(state, *key) } else { counts(key) };
            for key in state.joints_of.of(walk.bodies()[from]).filter(leads) {
                ends(state, walk, key).into_iter().for_each(|to| reach(order, from, to, Some(key)));
            }
        }

        for key in walk.joints().iter().copied().filter(counts) {
            let (ends, hash) = (ends(state, walk, key), (key.index() as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
            if ends.iter().all(|&end| nodes[end].joint() != Some(key)) {
                ends.into_iter()
                    .for_each(|end| nodes[end].crossings ^= (hash ^ hash >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9));
            }
        }
        for &index in order.iter().rev() {
            let Node { parent: Some((parent, _)), subtree, crossings, .. } = nodes[index] else { continue };
            let parent = &mut nodes[parent];
            (parent.subtree, parent.crossings) = (parent.subtree.plus(subtree, 1.0), parent.crossings ^ crossings);
            parent.hanging = parent.hanging.plus(subtree, f64::from(u8::from(crossings == 0)));
        }
    }

    /// What a joint carries on each side. The ground, and a side that is joined to it, do not move.
    fn sides(&self, key: JointKey, ends: [usize; 2]) -> [Option<Composite>; 2] {
        let (ground, is_grounded) = (self.nodes.len() - 1, self.nodes[self.order[0]].joint().is_some());
        let beyond =
            ends.into_iter().find(|&end| self.nodes[end].joint() == Some(key) && self.nodes[end].crossings == 0);
        let above = |node: usize| self.nodes[ground].subtree.plus(self.nodes[node].subtree, -1.0);
        ends.map(|end| match beyond {
            _ if end == ground => None,
            Some(beyond) if end == beyond => Some(self.nodes[beyond].subtree),
            Some(beyond) => (!is_grounded).then(|| above(beyond)),
            // A free mechanism's root is arbitrary, so what is across a bridge above hangs as that below does.
            None if !is_grounded && self.nodes[end].crossings == 0 => {
                Some(self.nodes[end].hanging.plus(above(end), 1.0))
            }
            None => Some(self.nodes[end].hanging),
        })
    }
}

impl Node {
    fn joint(&self) -> Option<JointKey> {
        self.parent?.1
    }
}

fn is_toothed<S: Geometry>(state: &State<S>, key: JointKey) -> bool {
    matches!(state.joints[key].kind, JointKind::Gear | JointKind::RackAndPinion)
}

/// The nodes of a joint's bodies.
fn ends<S: Geometry>(state: &State<S>, walk: &Walk, key: JointKey) -> [usize; 2] {
    state.joints[key].bodies.map(|body| walk.place_of(body).unwrap_or(walk.bodies().len()))
}

/// Adds how each DOF answers to an impulse on each, through one side. Its `impulses` are about the point `center`.
fn add_response<const N: usize>(response: &mut Block<N>, side: &Composite, impulses: [Spatial; N], center: DVec3) {
    let (inverse, arm) = (side.central_inertia().inverse(), center - side.center());
    let impulses = impulses.map(|Spatial { linear, angular }| Spatial::new(linear, angular + arm.cross(linear)));
    for (row, impulse) in response.iter_mut().zip(impulses) {
        let velocity = Spatial::new(impulse.linear / side.mass, inverse * impulse.angular);
        row.iter_mut().zip(impulses).for_each(|(entry, other)| *entry += velocity.dot(other));
    }
}

/// The mass of each DOF while the locked ones hold: the reciprocals of the diagonal of the Schur complement.
fn masses_while_locked<const N: usize>(mut response: Block<N>, is_locked: [bool; N]) -> [f32; N] {
    let floors: [f64; N] = std::array::from_fn(|dof| 1e-12 * response[dof][dof] + 1e-30);
    for lock in (0..N).filter(|&lock| is_locked[lock]) {
        let pivot = response[lock];
        if pivot[lock] > floors[lock] {
            add_outer(&mut response, &pivot, &pivot, -pivot[lock].recip());
        }
    }
    std::array::from_fn(|dof| response[dof][dof].max(floors[dof]).recip() as f32)
}
