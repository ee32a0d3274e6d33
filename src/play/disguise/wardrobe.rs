//! The texts and drawings that disguises are made of.

use std::collections::VecDeque;

use fastrand::Rng;

pub fn pick<'a, T, const N: usize>(rng: &mut Rng, items: &'a [T; N]) -> &'a T {
    &items[rng.usize(..N)]
}

/// What a disguise says, in one language.
pub struct Tongue {
    /// Play, read the rules, leave.
    pub menu: [&'static str; 3],
    pub choice: &'static str,
    pub rules: &'static str,
    pub refusal: &'static str,
    pub bye: &'static str,
    pub yes_no: [&'static str; 2],
    pub ready: &'static str,
    pub show_rules: &'static str,
    pub go_on: &'static str,
    pub give_up: &'static str,
    pub name: &'static str,
    /// A question and its two answers.
    pub theme: [&'static str; 3],
    pub pause: &'static str,
    pub cheer: &'static str,
    round: &'static str,
    recap: &'static str,
}

pub static TONGUES: [Tongue; 5] = [
    Tongue {
        menu: ["Play", "Rules", "Exit"],
        choice: "Your choice: ",
        rules: "Take turns. The best of 2 or more players wins.",
        refusal: "That is not on offer.",
        bye: "See you soon.",
        yes_no: ["y", "n"],
        ready: "Are you ready?",
        show_rules: "Would you like to read the rules?",
        go_on: "Keep playing?",
        give_up: "Had enough?",
        name: "What shall I call you? ",
        theme: ["Pick a theme", "dark", "light"],
        pause: "Press Enter to go on...",
        cheer: "Nice one!",
        round: "Round",
        recap: "Last moves:",
    },
    Tongue {
        menu: ["Jugar", "Reglas", "Salir"],
        choice: "Elige una opción: ",
        rules: "Se juega por turnos, entre 2 o más.",
        refusal: "Eso no vale.",
        bye: "Hasta luego.",
        yes_no: ["s", "n"],
        ready: "¿Estás listo?",
        show_rules: "¿Quieres leer las reglas?",
        go_on: "¿Seguimos?",
        give_up: "¿Te rindes?",
        name: "Escribe tu nombre: ",
        theme: ["Elige un tema", "oscuro", "claro"],
        pause: "Presiona Enter para seguir\n",
        cheer: "¡Ánimo!",
        round: "Ronda",
        recap: "Historial:",
    },
    Tongue {
        menu: ["Spielen", "Anleitung", "Beenden"],
        choice: "Auswahl: ",
        rules: "Es wird abwechselnd gezogen, ab 2 Personen.",
        refusal: "Das geht nicht.",
        bye: "Bis bald.",
        yes_no: ["j", "n"],
        ready: "Kann es losgehen?",
        show_rules: "Anleitung anzeigen?",
        go_on: "Weiterspielen?",
        give_up: "Aufgeben?",
        name: "Wie heißt du?\n",
        theme: ["Farbschema", "dunkel", "hell"],
        pause: "Weiter mit der Eingabetaste ",
        cheer: "Gut gemacht!",
        round: "Runde",
        recap: "Bisher:",
    },
    Tongue {
        menu: ["Oyna", "Kurallar", "Bitir"],
        choice: "Seçiminiz: ",
        rules: "En az 2 kişi sırayla oynar.",
        refusal: "Bu olmaz.",
        bye: "Görüşürüz.",
        yes_no: ["e", "h"],
        ready: "Hazır mısın?",
        show_rules: "Kurallar gösterilsin mi?",
        go_on: "Devam edelim mi?",
        give_up: "Pes ediyor musun?",
        name: "Adınız: ",
        theme: ["Tema", "koyu", "parlak"],
        pause: "Devam etmek için Enter'a basın...",
        cheer: "Aferin!",
        round: "Tur",
        recap: "Son hamleler:",
    },
    Tongue {
        menu: ["开始", "规则", "退出"],
        choice: "请选择：",
        rules: "至少2人，轮流进行。",
        refusal: "输入无效。",
        bye: "再见。",
        yes_no: ["y", "n"],
        ready: "准备好了吗？",
        show_rules: "要看规则吗？",
        go_on: "继续吗？",
        give_up: "要放弃吗？",
        name: "请输入名字：",
        theme: ["请选择主题", "深色", "浅色"],
        pause: "按回车键继续",
        cheer: "加油！",
        round: "回合",
        recap: "最近几步：",
    },
];

pub const TITLES: [&str; 3] = [
    "*** MY GAME v2.1 (c) 2024 ***\n",
    "==============================\n CS 101, group 3, id 20231116\n==============================\n",
    "3 2 1 GO!\nBest so far: 12 (2 players)\n",
];

pub const DRAWINGS: [&str; 2] =
    ["   /^\\/^\\\n _|o|  O|\n \\_______\\~~~\n", "╔═══╗ ╔═══╗\n║ o ║ ║o o║\n╚═══╝ ╚═══╝\n"];

pub const EMOJI: [&str; 5] = ["🎲", "🎉", "⭐", "➡️", "🏁"];

pub fn banner(rng: &mut Rng, tongue: &Tongue, turn: usize) -> String {
    let round = tongue.round;
    match rng.usize(..4) {
        0 => format!("===== {round} {turn} =====\n"),
        1 => format!("[{round} {} / 999]\n", turn.div_ceil(2)),
        2 => format!("-- {:02}:{:02} -- {} XP --\n", turn * 7 / 60, turn * 7 % 60, turn * 15),
        _ => format!("#{turn} ~~~~~~~~~~~~~~~~ 2024\n"),
    }
}

pub fn picture(rng: &mut Rng, turn: usize) -> String {
    match rng.usize(..3) {
        0 => format!("[{:.<20}] {}%\n", "#".repeat(turn % 21), turn % 21 * 5),
        1 => "+-------+\n| o   o |\n|   o   |\n+-------+\n".to_owned(),
        _ => format!("{}o/\n~~~~~~~~~~~~~~~~\n", " ".repeat(turn % 12)),
    }
}

/// Repeats the last lines that told a move, or those before the very last.
pub fn recap(rng: &mut Rng, tongue: &Tongue, told: &VecDeque<String>) -> String {
    let (skipped, count, is_newest_first) = (rng.usize(..2), rng.usize(1..=4), rng.bool());
    let mut lines: Vec<&String> = told.iter().rev().skip(skipped).take(count).collect();
    if !is_newest_first {
        lines.reverse();
    }
    let lead = pick(rng, &["", "  ", "  - ", "  > "]);
    let recalled = lines.iter().map(|line| format!("{lead}{line}\n"));
    std::iter::once(format!("{}\n", tongue.recap)).chain(recalled).collect()
}
