//! Operations on fields, soft bodies and fluids.

use tumult::fields::{Field, FieldId};
use tumult::fluid::{FluidDef, FluidMaterial, FluidMaterialId, FluidSurface, Nozzle, Relaxation, Water};
use tumult::softbody::{Backstop, Skin, SoftBody, SoftBodyDef, Spring};
use tumult::{FluidId, Result, SoftBodyId};

use crate::dice::Dice;
use crate::joints::Soaked;
use crate::player::Player;
use tumult_testkit::*;

fn field<S: Soaked>(dice: &mut Dice) -> Field<S> {
    let strength = dice.number(-9.0, 9.0);
    match dice.below(8) {
        0 => Field::constant().direction(dice.vector(1.0)).strength(strength),
        1 => Field::wind().at(dice.place()).radius(dice.number(0.5, 3.0)).strength(strength),
        2 => Field::point().at(dice.place()).falloff_pow(dice.number(0.0, 3.0)).flow(dice.number(0.0, 2.0)),
        3 => Field::drag().linear(dice.number(0.0, 3.0)).quadratic(dice.number(0.0, 3.0)),
        4 => Field::noise().strength(strength),
        5 => Field::vortex().axis(dice.vector(1.0)).perpendicular(strength).radial(dice.number(0.0, 5.0)),
        6 => Field::turbulence().strength(strength).frequency(dice.number(0.5, 5.0)),
        _ => Field::custom(move |_| S::xy(strength, 0.0)),
    }
}

fn soft_body<S: Soaked>(dice: &mut Dice) -> SoftBodyDef<S> {
    let spacing = dice.number(0.1, 0.3);
    let def = match dice.below(6) {
        0 => SoftBodyDef::rope(dice.vector(1.0), dice.vector(1.0), dice.count(2, 8)),
        1 => SoftBodyDef::block(S::Vector::splat(2.0 * spacing), spacing),
        2 if S::DIMENSIONS == 2 => SoftBodyDef::balloon(spacing),
        2 => SoftBodyDef::particles([dice.vector(1.0), dice.vector(1.0)]).spring(0, 1, Spring::rod()),
        _ => SoftBodyDef::grid(dice.count(2, 5), dice.count(2, 5), spacing).tear_strain(dice.number(0.05, 0.5)),
    };
    def.at(dice.place()).rotation(dice.rotation::<S>()).threads(1)
}

fn skin<S: Soaked>(count: usize, dice: &mut Dice) -> Skin<S> {
    let skin = Skin::new().max_distances((0..count).map(|index| dice.number(0.0, 0.5) * (index % 3) as f32));
    skin.backstops(vec![Backstop::new(dice.number(0.0, 0.1), dice.number(0.0, 1.0)); count])
        .inertia(dice.number(0.0, 1.0), 1.0)
}

fn cut<S: Soaked>(soft: &mut SoftBody<S>, near: S::Vector, dice: &mut Dice) -> Result<()> {
    let [a, b, c, d] = [(); 4].map(|()| S::lift(near + dice.vector(1.0)));
    let soft: &mut dyn std::any::Any = soft;
    match soft.downcast_mut::<SoftBody<D2>>() {
        Some(flat) => flat.cut(a.truncate(), b.truncate()).map(drop),
        None => soft.downcast_mut::<SoftBody<D3>>().unwrap().cut([a, b], [c, d]).map(drop),
    }
}

impl<S: Soaked> Player<S> {
    pub(crate) fn edit_fields(&mut self) -> Result<()> {
        let (fields, dice) = (self.simulation.fields_mut(), &mut self.dice);
        let (id, field) = (dice.id(fields.ids(), FieldId::from_bits), field::<S>(dice));
        match dice.below(4) {
            0 if fields.ids().count() < 3 => fields.add_active(field).map(drop),
            1 => fields.edit(id, |_| field),
            2 => fields.set_active(id, dice.flag()),
            _ => fields.remove(id),
        }
    }

    pub(crate) fn edit_soft_bodies(&mut self) -> Result<()> {
        let (body, simulation, dice) = (self.body(), &mut self.simulation, &mut self.dice);
        if simulation.soft_bodies().count() < 2 {
            return simulation.add_soft_body(soft_body(dice)).map(drop);
        }
        let id = dice.id(simulation.soft_bodies().map(|(id, _)| id), SoftBodyId::from_bits);
        let soft = simulation.soft_body_mut(id)?;
        let [index, other] = [(); 2].map(|()| dice.count(0, soft.particle_count() - 1));
        let near = soft.positions()[0] + dice.vector(0.4);
        match dice.below(48) {
            0 => soft.pin(index)?,
            1 => soft.unpin(index)?,
            2 => soft.pin_top_row()?,
            3 => _ = soft.grab(near, dice.number(0.1, 2.0))?,
            4 => soft.move_grab(near)?,
            5 => soft.release_grab(),
            6 => soft.set_position(index, near)?,
            7 => soft.set_velocity(index, dice.vector(20.0))?,
            8 => soft.teleport(dice.vector(1.0))?,
            9 => soft.apply_force(index, dice.vector(500.0))?,
            10 => soft.apply_acceleration(dice.vector(20.0))?,
            11 => soft.attract(near, dice.number(0.5, 3.0), dice.number(-30.0, 30.0))?,
            12 => _ = soft.add_particle(near, dice.number(0.01, 1.0))?,
            13 => soft.add_spring(index, other, Spring::new(dice.number(1.0, 500.0)).damping(dice.number(0.0, 2.0)))?,
            14 => _ = soft.remove_spring(index, other)?,
            15 => soft.reset(),
            16 => soft.set_stiffness(dice.number(0.0, 1.0))?,
            17 => soft.set_bend_stiffness(dice.number(0.0, 1.0))?,
            18 => soft.set_damping(dice.number(0.0, 5.0))?,
            19 => soft.set_internal_damping(dice.number(0.0, 9.0))?,
            20 => soft.set_max_fold_angle(dice.number(0.0, 3.0))?,
            21 => soft.set_friction(dice.number(0.0, 1.0))?,
            22 => soft.set_stretch_compliance(dice.maybe(0.0, 0.01))?,
            23 => soft.set_tear_strain(dice.maybe(0.01, 0.5))?,
            24 => soft.set_gas(dice.maybe(0.5, 2.0))?,
            25 => soft.set_iterations(dice.count(1, 20) as u32)?,
            26 => soft.set_particle_radius(dice.number(0.01, 0.1))?,
            27 => soft.set_particle_mass(dice.number(0.01, 2.0))?,
            28 => soft.set_self_collision(dice.flag())?,
            29 if dice.flag() => soft.set_bounds(dice.region(3.0))?,
            29 => soft.clear_bounds(),
            30 => soft.set_wind(dice.flag().then(|| dice.vector(9.0)))?,
            31 => soft.set_filter(dice.filter())?,
            32 => soft.set_gravity(dice.vector(9.0))?,
            33 => simulation.pin_soft_body_to_body(id, index, body)?,
            34 => soft.set_yield_strain(dice.maybe(0.005, 0.2))?,
            35 => soft.set_young_modulus(dice.maybe(1e3, 1e5)).and(soft.set_poisson_ratio(dice.number(0.0, 0.49)))?,
            36 => soft.stitch(index, other)?,
            37 => _ = soft.unstitch(index, other)?,
            38 | 39 => cut(soft, near, dice)?,
            40 => soft.put_on(&skin(soft.particle_count(), dice), Pose::at(near))?,
            41 => soft.set_wearer_pose(Pose::new(near, dice.rotation::<S>()))?,
            42 => soft.set_bones(&[Pose::new(dice.vector(0.2), dice.rotation::<S>())])?,
            43 if dice.flag() => soft.teleport_wearer(Pose::at(dice.place()))?,
            43 => soft.take_off(),
            44 => {
                let skin = skin(soft.particle_count(), dice);
                simulation.put_soft_body_on(id, &skin, body)?
            }
            45 => _ = simulation.closest_soft_point(near, dice.number(0.0, 5.0), dice.filter())?,
            _ => _ = simulation.remove_soft_body(id)?,
        }
        Ok(())
    }

    pub(crate) fn edit_fluids(&mut self) -> Result<()> {
        let (simulation, dice) = (&mut self.simulation, &mut self.dice);
        let size = dice.number(0.15, 0.3);
        if simulation.fluids().count() < 1 + dice.below(20) / 16 {
            let def = if dice.flag() { FluidDef::water(size) } else { FluidDef::relaxation(3.0 * size) };
            return simulation.add_fluid(def.capacity(dice.count(10, 60)).threads(1)).map(drop);
        }
        let id = dice.id(simulation.fluids().map(|(id, _)| id), FluidId::from_bits);
        let fluid = simulation.fluid_mut(id)?;
        let material = FluidMaterialId::from_bits(dice.below(3) as u8);
        match dice.below(28) {
            0..=3 => _ = fluid.emit(dice.place(), dice.count(1, 20), dice.vector(5.0))?,
            4 => _ = fluid.fill(dice.region(0.4))?,
            5 => _ = fluid.remove_in(dice.region(1.0))?,
            6 => _ = fluid.retain(|_, position| position.length() < 5.0),
            7 => fluid.clear(),
            8 => fluid.apply_acceleration(dice.vector(20.0))?,
            9 => fluid.attract(dice.place(), dice.number(0.5, 3.0), dice.number(-30.0, 30.0))?,
            10 => fluid.set_model(Water::new(size).with_viscosity(dice.number(0.0, 0.1)))?,
            11 => fluid.set_model(Relaxation::new(3.0 * size).with_stiffness(dice.number(0.1, 1.0)))?,
            12 => fluid.set_gravity(dice.vector(9.0))?,
            13 => fluid.set_bounds(dice.region(2.0))?,
            14 => fluid.clear_bounds(),
            15 => fluid.set_filter(dice.filter()),
            16 => fluid.trace_surface(&mut FluidSurface::new()),
            17 | 18 => _ = simulation.fill_fluid(id, dice.region(0.4))?,
            19 => {
                _ = fluid.add_material(
                    [FluidMaterial::oil(), FluidMaterial::honey(), FluidMaterial::sand()][dice.below(3)],
                )?
            }
            20 | 21 => _ = fluid.emit_as(material, dice.place(), dice.count(1, 20), dice.vector(5.0))?,
            22 => {
                _ = fluid
                    .add_nozzle(Nozzle::new(dice.place(), dice.vector(3.0), dice.number(0.1, 0.6)).pouring(material))?
            }
            23 => _ = fluid.add_drain(dice.region(1.0))?,
            24 => fluid.set_particle_color(dice.below(9), tumult::math::Color::rgb(255, 0, 0))?,
            25 => fluid.set_color_diffusion(dice.number(0.0, 9.0))?,
            26 => _ = fluid.cast_ray(tumult::math::Ray::new(dice.place(), dice.vector(1.0)))?,
            _ => _ = simulation.remove_fluid(id)?,
        }
        Ok(())
    }
}
