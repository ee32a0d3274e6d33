//! The end-to-end tests. They are one binary, so that they compile once and no core waits between areas.

mod archives;
mod authoring;
mod building;
mod check;
mod chutes_40;
mod chutes_40_reference;
mod class;
mod common;
mod containment;
mod docs;
mod floor_plan;
mod memory;
mod mutate;
mod platforms;
mod released;
mod serve;
mod snakes_30;
mod snakes_30_reference;
mod snakes_grid;
mod snakes_grid_reference;
mod source;
mod world;

/// Cargo finds no test by itself here, so a file that is not listed above would never run.
#[test]
fn every_area_is_listed() {
    for entry in std::fs::read_dir(common::repository("tests")).unwrap() {
        let path = entry.unwrap().path();
        let area = path.file_stem().unwrap().to_str().unwrap();
        let is_module = path.extension().is_some_and(|end| end == "rs")
            || ["mod.rs", "main.rs"].iter().any(|root| path.join(root).exists());
        let is_listed = include_str!("main.rs").contains(&format!("\nmod {area};"));
        assert!(!is_module || is_listed || area == "main", "tests/main.rs lacks `mod {area};`");
    }
}
