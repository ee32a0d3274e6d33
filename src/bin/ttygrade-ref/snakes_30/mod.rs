#[derive(clap::Args)]
pub struct Options {}

pub fn play(_options: &Options) {}
