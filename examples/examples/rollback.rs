//! A networked game hears of a kick too late, rewinds, and ends with the same bits as a peer that heard in time.

use tumult::d2::prelude::*;

const KICK_TICK: u64 = 20;

fn main() -> Result<(), Error> {
    let (mut peer, ball) = build()?;
    play(&mut peer, 60, Some(ball))?;

    let (mut game, ball) = build()?;
    play(&mut game, 15, None)?;
    // A game would keep a ring of these, and refill them with `checkpoint_into`.
    let confirmed = game.checkpoint();
    play(&mut game, 60, None)?;
    println!("the peer:      {:016x}\nour guess:     {:016x}", peer.state_hash(), game.state_hash());
    assert_ne!(game.state_hash(), peer.state_hash());

    game.restore(&confirmed)?;
    play(&mut game, 60, Some(ball))?;
    println!("after rewind:  {:016x}", game.state_hash());
    assert_eq!(game.state_hash(), peer.state_hash());
    Ok(())
}

/// A ball, and a stack of crates to kick it at.
fn build() -> Result<(Simulation, BodyId), Error> {
    let mut simulation = Simulation::new(WorldDef::default())?;
    let world = simulation.world_mut();
    world.add_body(BodyDef::fixed().at(vec2(0.0, -0.5)).collider(Collider::rectangle(40.0, 1.0)))?;
    for height in [0.5, 1.5, 2.5] {
        world.add_body(BodyDef::dynamic().at(vec2(3.0, height)).collider(Collider::rectangle(1.0, 1.0)))?;
    }
    let ball = world.add_body(BodyDef::dynamic().at(vec2(0.0, 0.5)).collider(Collider::circle(0.5)))?;
    Ok((simulation, ball))
}

fn play(simulation: &mut Simulation, until: u64, kicked: Option<BodyId>) -> Result<(), Error> {
    while simulation.ticks() < until {
        if let Some(ball) = kicked.filter(|_| simulation.ticks() == KICK_TICK) {
            simulation.world_mut().body_mut(ball)?.apply_impulse(vec2(8.0, 2.0))?;
        }
        simulation.tick()?;
    }
    Ok(())
}
