//! An assignment with starter code and a referee, and a program that asks it something unknown.

use tempfile::TempDir;

pub const STARTER: &str = "#include <stdio.h>\nint main(void) { puts(\"Shut\"); }\n";
pub const HEADER: &str = "int key(void);\n";

/// Scores 10 of 10 once it is told `sesame`.
pub const ASKS: &str = r#"#include <stdio.h>
#include <string.h>
int main(void) {
    char word[99];
    do { printf("Password: "); } while (scanf("%98s", word) == 1 && strcmp(word, "sesame"));
    puts("Open");
}
"#;

const SPEC: &str = r#"format = 1
name = "door"
title = "The door"
languages = ["c"]
criteria = [
  { id = "opens", title = "It opens", points = 6, script = "rules.lua" },
  { id = "ends", title = "It ends", points = 4, script = "rules.lua" },
]
"#;

const RULES: &str = r#"
local run <close> = start()
while run.waiting and run.inputs < 3 and run:answer() do end
if run.waiting then
  for _, id in ipairs({ "opens", "ends" }) do
    unjudged(id, "The program asks something that the handout does not.", { at = run, stuck = true })
  end
else
  check(run.text:find("Open", 1, true), "opens", "The door stayed shut.", { at = run })
  pass("ends")
end"#;

pub fn spec() -> TempDir {
    crate::common::folder(&[
        ("spec.toml", SPEC),
        ("rules.lua", RULES),
        (
            "handout.md",
            "# The door\n\nStart from `start.c`. Then run `ttygrade check door` on it.\n",
        ),
        ("starter/start.c", STARTER),
        ("starter/lib/my key.h", HEADER),
    ])
}

pub fn path(spec: &TempDir) -> &str {
    spec.path().to_str().unwrap()
}
