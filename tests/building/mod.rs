//! Submissions build as students hand them in.

mod cache;
mod choosing;
mod console;
mod dialects;
mod encodings;
mod explained;
mod failures;
mod layouts;
mod machines;
mod places;
mod rust;
mod settings;
mod windows;
