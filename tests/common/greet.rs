//! A tiny assignment with a hidden criterion, and programs for it.

use tempfile::TempDir;

/// Appears only in the hidden transcript.
pub const SECRET: &str = "Zebulon";

pub const RIGHT: &str = r#"#include <stdio.h>

int main(void) {
    char name[99];
    int age;
    printf("Name? ");
    scanf("%98s", name);
    printf("Age? ");
    scanf("%d", &age);
    printf("Hello, %s!\n", name);
    printf("Next year you are %d.\n", age + 1);
    return 0;
}
"#;

/// Fails `sample` and `unseen`, and scores 2 of 10.
pub fn without_comma() -> String {
    RIGHT.replace("Hello,", "Hello")
}

/// A right program that runs these statements first.
pub fn starting_with(statements: &str) -> String {
    RIGHT.replace("    int age;\n", &format!("    int age;\n    {statements}\n"))
}

const SPEC: &str = r#"format = 1
name = "greet"
title = "Greetings"
languages = ["c"]
# A program that spins keeps a server busy for as long as a test needs.
limits = { cpu_seconds = 120, wall_seconds = 600 }
scoring = { crash_penalty = 1 }
rows = [{ name = "Output", criteria = ["sample", "unseen"], bands = [{ name = "Good", at_least = 100 }, { name = "Poor" }] }]

[[criteria]]
id = "sample"
title = "The sample run"
points = 5
hint = "Mind the punctuation."
transcripts = ["sample"]

[[criteria]]
id = "unseen"
title = "Another name"
points = 3
hidden = true
transcripts = ["unseen"]

[[criteria]]
id = "short"
title = "Short functions"
points = 2
parts = [{ id = "length", source = { length = { max = 15 } } }]
"#;

pub fn spec() -> TempDir {
    let run =
        |name| format!("Name? [[{name}]]\nAge? [[19]]\nHello, {name}!\nNext year you are 20.\n");
    super::folder(&[
        ("spec.toml", SPEC),
        ("handout.md", "# Greetings\n\nAsk for a *name* and an age, then greet.\n"),
        ("transcripts/sample.txt", &run("Ann")),
        ("transcripts/unseen.txt", &run(SECRET)),
        ("solutions/model/main.c", RIGHT),
    ])
}
