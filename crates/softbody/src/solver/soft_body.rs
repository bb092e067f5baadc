//! One soft body's constants through a step.

use std::ops::Range;
use std::sync::Arc;

use tumult_math::Aabb3;
use tumult_math::simd::LANES;

use crate::layout::SolverLayout;
use crate::settings::{EasedSettings, SoftBodySettings};
use crate::solver::dihedral::FoldLimit;
use crate::solver::rigid_fit::RigidMotion;
use crate::solver::xpbd::XpbdParams;
use crate::topology::Topology;

pub(crate) struct SolverSoftBody {
    pub(crate) topology: Arc<Topology>,
    pub(crate) layout: Arc<SolverLayout>,
    pub(crate) settings: SoftBodySettings,
    pub(crate) eased: EasedSettings,
    /// Its first slot among those of all soft bodies.
    pub(crate) first: usize,
    /// The seconds and the steps that it has simulated.
    pub(crate) clock: (f64, u64),
    /// Where its particles' centres may be, if it has bounds.
    pub(crate) inner_bounds: Option<Aabb3>,
    /// The summed size of the impulses that it has given to bodies in this step.
    pub(crate) supported_load: f32,
    pub(crate) drift: RigidMotion,
    /// How its wearer moves, if it is skinned; its place among the blocks of skins; and whether those have tethers.
    pub(crate) wearer: Option<RigidMotion>,
    pub(crate) skin_blocks: Range<usize>,
    pub(crate) has_tethers: bool,
    /// Whether pins or something immovable may hold it, so that a body on it rolls against that.
    pub(crate) is_held: bool,
    /// What fluid adds to its internal damping, in 1/s.
    pub(crate) wet_damping: f32,
    /// Whether it is in a water collider.
    pub(crate) is_afloat: bool,
    /// The share of the rate of stretch that a sub-step takes out of each link of an elastic solid.
    pub(crate) viscosity: f32,
    pub(crate) h: f32,
    pub(crate) decay: f32,
    pub(crate) stretch: XpbdParams,
    pub(crate) shear: XpbdParams,
    pub(crate) bend: XpbdParams,
    pub(crate) bulk: XpbdParams,
    pub(crate) limit: FoldLimit,
}

impl SolverSoftBody {
    pub(crate) fn new(
        (topology, layout): (Arc<Topology>, Arc<SolverLayout>),
        settings: SoftBodySettings,
        eased: EasedSettings,
        first: usize,
        clock: (f64, u64),
        h: f32,
    ) -> Self {
        let params = |compliance| XpbdParams::new(compliance, settings.nominal_substep(), h);
        let mut painted = settings;
        if !topology.stiffness.is_empty() {
            (painted.stiffness, painted.stretch_compliance) = (0.5, None);
        }
        if !topology.bend_stiffness.is_empty() {
            (painted.bend_stiffness, painted.bend_compliance) = (0.5, None);
        }
        let (stretch, shear) = (params(painted.stretch()), params(settings.shear()));
        let (bend, bulk) = (params(painted.bend()), params(settings.bulk()));
        let (decay, limit) =
            (libm::expf(-settings.damping * h), FoldLimit::new(&settings, eased.fold_angle, bend.scale, h));
        Self {
            topology,
            layout,
            wearer: None,
            skin_blocks: 0..0,
            has_tethers: false,
            is_held: false,
            is_afloat: false,
            wet_damping: 0.0,
            viscosity: 0.0,
            settings,
            eased,
            first,
            clock,
            inner_bounds: None,
            supported_load: 0.0,
            drift: RigidMotion::default(),
            h,
            decay,
            stretch,
            shear,
            bend,
            bulk,
            limit,
        }
    }

    /// Keeps its links as stiff as when dry. Fluid's inertia would tighten them, and a taut sheet would toss its water.
    pub(crate) fn keep_dry_stiffness(&mut self) {
        let inv_mass = 2.0 / self.settings.particle_mass;
        (self.stretch.min_inv_mass, self.shear.min_inv_mass) = (inv_mass, inv_mass);
    }

    pub(crate) fn blocks(&self) -> Range<usize> {
        self.first / LANES..self.first / LANES + self.layout.particles.len()
    }

    /// Its slots, without the padding.
    pub(crate) fn slots(&self) -> Range<usize> {
        self.first..self.first + self.layout.count
    }
}
