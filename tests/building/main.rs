//! Submissions build as students hand them in.

mod cache;
mod choosing;
#[path = "../common/mod.rs"]
mod common;
mod dialects;
mod failures;
mod layouts;
mod rust;
mod settings;
mod windows;
