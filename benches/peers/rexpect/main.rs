//! Plays through rexpect. Arguments: the game, games, turns.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [program, games, turns] = &arguments[..] else {
        return Err("give the game, games and turns".into());
    };
    for _ in 0..games.parse::<u32>()? {
        let mut game = rexpect::spawn(&format!("{program} {turns}"), Some(10_000))?;
        for _ in 0..turns.parse::<u32>()? {
            game.exp_string("Your move: ")?;
            game.send_line("r")?;
        }
        game.exp_string("Game over")?;
    }
    Ok(())
}
