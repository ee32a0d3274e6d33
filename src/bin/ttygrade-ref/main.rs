//! The reference games. They share no code with the harness or the rule scripts.

mod chutes_40;
mod console;
mod snakes_30;
mod snakes_grid;

use clap::Parser;

/// Plays the reference solution of one of ttygrade's assignments.
#[derive(Parser)]
#[command(name = "ttygrade-ref", version)]
enum Game {
    /// Chutes and ladders on 40 squares, for 2 to 4 players
    #[command(name = "chutes-40")]
    Chutes40,
    /// Snakes and ladders on 30 squares, one line a turn
    #[command(name = "snakes-30")]
    Snakes30(snakes_30::Options),
    /// Snakes and ladders on a drawn grid, with two dice and saved games
    SnakesGrid,
}

fn main() {
    match Game::parse() {
        Game::Chutes40 => chutes_40::play(),
        Game::Snakes30(options) => snakes_30::play(&options),
        Game::SnakesGrid => snakes_grid::play(),
    }
}
