//! Uses the handout's generator, and draws three numbers from it for a chute and two for a ladder.

use std::io::{self, Write};
use std::time::{SystemTime, UNIX_EPOCH};

const LADDERS: [(i32, i32, char); 3] = [(11, 4, '1'), (27, 6, '2'), (36, 19, '3')];
const CHUTES: [(i32, i32, char); 3] = [(3, 17, '#'), (12, 30, '$'), (26, 35, '%')];

struct Rand(u32);

impl Rand {
    fn below(&mut self, limit: u32) -> u32 {
        self.0 = self.0.wrapping_mul(214013).wrapping_add(2531011);
        ((self.0 >> 16) & 0x7fff) % limit
    }
}

enum Square {
    Normal,
    Ladder(i32),
    Chute(i32),
}

fn input(prompt: &str) -> String {
    print!("{prompt}");
    io::stdout().flush().unwrap();
    match io::stdin().lines().next() {
        Some(Ok(line)) => line.trim().to_lowercase(),
        _ => std::process::exit(0),
    }
}

fn get_mode() -> String {
    println!("Choose which mode to play in\n(D)ebug mode\n(P)ower mode\nAnything else will be regular mode");
    input("Enter Mode: ")
}

fn print_menu() -> bool {
    loop {
        let option = input("(R)oll\n(Q)uit\n");
        if option == "r" || option == "q" {
            return option == "r";
        }
        println!("Invalid option");
    }
}

fn square_symbol(at: i32) -> char {
    LADDERS.iter().chain(&CHUTES).find(|jump| jump.0 == at || jump.1 == at).map_or(' ', |jump| jump.2)
}

fn has_chute_or_ladder(at: i32) -> Square {
    let end = |jumps: &[(i32, i32, char)]| jumps.iter().find(|jump| jump.0 == at).map(|jump| jump.1);
    end(&LADDERS).map(Square::Ladder).or(end(&CHUTES).map(Square::Chute)).unwrap_or(Square::Normal)
}

fn activate_ladder(rand: &mut Rand) {
    let who = ["An owl", "A crane"][rand.below(2) as usize];
    println!("{who} lifts you {} metres ↑", 2 + rand.below(3));
}

fn activate_chute(rand: &mut Rand) {
    let noise: String = (0..3).map(|_| ["Whee", "Whoosh"][rand.below(2) as usize]).collect();
    println!("{noise} ↓");
}

fn r#move(at: i32, roll: i32, rand: &mut Rand) -> i32 {
    if at + roll > 39 {
        println!("Rolled past the end of the board. You need an exact roll.");
        return at;
    }
    match has_chute_or_ladder(at + roll) {
        Square::Normal => (at + roll).max(-1),
        Square::Ladder(top) => {
            activate_ladder(rand);
            top
        }
        Square::Chute(bottom) => {
            activate_chute(rand);
            bottom
        }
    }
}

fn main() {
    let letters = ['a', 'b', 'c', 'd'];
    let mut positions = [-1; 4];
    let mut board = [' '; 40];
    println!("-----Chutes and ladders-----\n1, 2, 3 go up, and #, $, and ^ go down");
    let mut count = input("Please, enter how many players: ").parse().unwrap_or(0);
    while !(2..=4).contains(&count) {
        count = input("Please enter 2 to 4 players: ").parse().unwrap_or(0);
    }
    let mode = get_mode();
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs() as u32;
    let mut rand = Rand(if mode == "d" || mode == "p" { 10 } else { now });

    for me in (0..count).cycle() {
        for (at, cell) in (0..).zip(&mut board) {
            *cell = positions.iter().position(|&p| p == at).map_or(square_symbol(at), |who| letters[who]);
        }
        for row in board.chunks(8) {
            println!("{}|", row.iter().map(|cell| format!("| {cell} ")).collect::<String>());
        }
        println!("\n----Current player is {}----", letters[me]);
        if !print_menu() {
            return println!("Quitting...");
        }
        let roll = if mode == "p" {
            input("Roll: ").parse().unwrap_or(0)
        } else {
            let roll = rand.below(6) as i32 + 1;
            println!("Rolled a {roll}");
            roll
        };
        let to = r#move(positions[me], roll, &mut rand);
        match (0..count).find(|&who| who != me && to >= 0 && positions[who] == to) {
            Some(who) => println!("Occupied by '{}'", letters[who]),
            None => positions[me] = to,
        }
        if positions[me] == 39 {
            return println!("Player {} won.", letters[me]);
        }
    }
}
