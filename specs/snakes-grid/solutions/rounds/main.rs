//! The grid is drawn once a round, above a list of the jumps. No position line, and a generator of its own.

use std::io::{self, Write};
use std::time::{SystemTime, UNIX_EPOCH};

const PIECES: [char; 4] = ['@', '#', '&', '%'];

struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % limit
    }
}

struct Board {
    side: usize,
    snakes: Vec<(usize, usize)>,
    ladders: Vec<(usize, usize)>,
}

fn ask(prompt: &str) -> String {
    print!("{prompt}");
    let mut line = String::new();
    if io::stdout().flush().is_err() || io::stdin().read_line(&mut line).unwrap_or(0) == 0 {
        std::process::exit(0);
    }
    line.trim().to_lowercase()
}

fn ask_count(what: &str, low: usize, high: usize) -> usize {
    loop {
        match ask(&format!("Enter the number of {what} [min {low}, max {high}]: ")).parse() {
            Ok(count) if (low..=high).contains(&count) => return count,
            _ => println!("Sorry, try again."),
        }
    }
}

fn ask_side() -> usize {
    loop {
        match ask("Which grid do you want, 8x8, 10x10 or 12x12? ").as_str() {
            "8x8" => return 8,
            "10x10" => return 10,
            "12x12" => return 12,
            _ => println!("Write it as it is shown."),
        }
    }
}

fn new_board(random: &mut Random) -> Board {
    let side = ask_side();
    let snakes = ask_count("snakes", 2, side - 1);
    let ladders = ask_count("ladders", 2, side - 1);
    let mut spans: Vec<(usize, usize)> = Vec::new();
    while spans.len() < snakes + ladders {
        let (low, high) = (1 + random.below(side * side - 1), 1 + random.below(side * side - 1));
        let taken = spans.iter().any(|span| [span.0, span.1].iter().any(|end| *end == low || *end == high));
        if (low - 1) / side < (high - 1) / side && !taken {
            spans.push((low, high));
        }
    }
    let ladders = spans.split_off(snakes);
    Board { side, snakes: spans.iter().map(|&(low, high)| (high, low)).collect(), ladders }
}

fn end_of(jumps: &[(usize, usize)], square: usize) -> Option<usize> {
    jumps.iter().find(|jump| jump.0 == square).map(|jump| jump.1)
}

fn draw(board: &Board, squares: &[usize]) {
    for row in 0..board.side {
        for column in 0..board.side {
            let square = row * board.side + if row % 2 == 0 { column + 1 } else { board.side - column };
            let snake = end_of(&board.snakes, square).map(|_| 'S');
            let mark = snake.or(end_of(&board.ladders, square).map(|_| 'L')).unwrap_or(' ');
            let pieces: String = squares.iter().zip(PIECES).filter(|(at, _)| **at == square).map(|(_, piece)| piece).collect();
            print!("[{mark}{square:03}{pieces:<4}]");
        }
        println!();
    }
    for (title, jumps) in [("Snakes", &board.snakes), ("Ladders", &board.ladders)] {
        let list: Vec<String> = jumps.iter().map(|(from, to)| format!("{from}->{to}")).collect();
        println!("{title}: {}", list.join(", "));
    }
}

/// Plays one roll, and returns whether it was a double six.
fn roll(board: &Board, square: &mut usize, random: &mut Random) -> bool {
    let last = board.side * board.side;
    let mut total = 1 + random.below(6);
    if last - *square > 6 {
        let second = 1 + random.below(6);
        println!("You threw {total} + {second} = {}", total + second);
        total += second;
    } else {
        println!("Within 6 squares of the finish, so 1 die only. You threw {total}");
    }
    *square += total;
    if *square > last {
        *square = 2 * last - *square;
    } else if let Some(tail) = end_of(&board.snakes, *square) {
        println!("Oh no! You have landed on a snake and fallen back from square {square} to square {tail}.");
        *square = tail;
    } else if let Some(top) = end_of(&board.ladders, *square) {
        println!("Hooray! You have landed on a ladder and climbed from square {square} up to square {top}!");
        *square = top;
    }
    total == 12
}

fn play(random: &mut Random) {
    let mut squares = vec![0; ask_count("players", 3, PIECES.len())];
    let board = new_board(random);
    let last = board.side * board.side;
    loop {
        draw(&board, &squares);
        for player in 0..squares.len() {
            while ask(&format!("Player {} ({}), type 'roll' to roll: ", player + 1, PIECES[player])) != "roll" {}
            while roll(&board, &mut squares[player], random) && squares[player] != last {
                println!("Two sixes, so you go again.");
            }
            if squares[player] == last {
                println!("Player {} has reached the end. Game over!", player + 1);
                return;
            }
        }
    }
}

fn main() {
    let mut random = Random(SystemTime::now().duration_since(UNIX_EPOCH).map_or(1, |time| time.as_nanos() as u64));
    if ask("Do you want to read the rules? (yes/no) ") == "yes" {
        println!("Climb the ladders, dodge the snakes, and get to the last square first.");
    }
    play(&mut random);
    while ask("Another game? (yes/no) ") == "yes" {
        play(&mut random);
    }
}
