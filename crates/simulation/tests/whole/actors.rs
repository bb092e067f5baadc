//! Vehicles, ragdolls and characters in save files.

use tumult::dynamics::{CharacterDef, VehicleDef};
use tumult::ragdoll::{Muscles, RagdollDef, Ragdolls};
use tumult::{SaveFile, Simulation};

use tumult_testkit::jumble::*;
use tumult_testkit::*;

in_both!(they_are_saved_in_the_middle_of_play);

fn they_are_saved_in_the_middle_of_play<S: Whole>() {
    let (mut simulation, person) =
        (Simulation::<S>::new(WorldDef::default()).unwrap(), RagdollDef::humanoid(1.8, 75.0));
    let world = simulation.world_mut();
    world.add_body(BodyDef::fixed().collider(Shape::half_space())).unwrap();
    world.add_body(BodyDef::fixed().at(S::xy(-40.0, 3.0)).collider(Collider::new(S::cube(6.0)).water())).unwrap();
    let swimmer =
        world.add_character(CharacterDef::capsule(1.2, 0.3).at(S::xy(-40.0, 2.0)).buoyancy(1.1).gravity(5.0)).unwrap();
    world.character_mut(swimmer).unwrap().swim(S::xy(0.5, 1.0)).unwrap();
    let bones = world.add_ragdoll(&person.clone().at(S::xy(-20.0, 0.5))).unwrap().bodies().to_vec();
    for (index, def) in
        [VehicleDef::car(), VehicleDef::lorry(), VehicleDef::tank(), VehicleDef::motorcycle()].into_iter().enumerate()
    {
        let id = world.add_vehicle(def.at(S::xy(50.0 * index as f32, 0.0))).unwrap();
        let mut vehicle = world.vehicle_mut(id).unwrap();
        vehicle.set_throttle(1.0).and(vehicle.set_steering(0.3)).unwrap();
    }
    let play = |simulation: &mut Simulation<S>, ticks: usize| {
        let doll = simulation.world().find_ragdoll(&person, &bones).unwrap();
        for _ in 0..ticks {
            let (muscles, place) = (Muscles::default().strength(0.3).pinned(), Pose::at(S::xy(-20.0, 0.5)));
            doll.drive(simulation.world_mut(), place, &person.rest_poses(), &muscles, DT).unwrap();
            simulation.tick().unwrap();
        }
    };
    play(&mut simulation, 100);

    let mut exact = Simulation::<S>::load(&SaveFile::parse(simulation.save().unwrap().to_json()).unwrap()).unwrap();
    let mut described = Simulation::<S>::from_description(&simulation.describe().unwrap()).unwrap();
    [&mut simulation, &mut exact, &mut described].into_iter().for_each(|simulation| play(simulation, 60));
    assert_eq!(exact.state_hash(), simulation.state_hash());
    for (body, twin) in simulation.world().bodies().zip(described.world().bodies()) {
        // A change of gear that was under way ends at once, which is worth a third of a second of acceleration.
        let leeway = if simulation.world().vehicle(body.id()).is_ok() { 1.0 } else { 0.1 };
        assert_near("without caches", twin.position(), body.position(), leeway);
    }
}
