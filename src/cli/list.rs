//! `ttygrade list`: the built-in specs, or one spec's rubric.

use super::output;
use crate::model::{Exit, Points, Result};
use crate::report::terminal::{BOLD, paint};
use crate::spec::{self, Criterion, Spec};
use crate::text::harmless;

#[derive(clap::Args)]
pub struct Args {
    /// Shows this spec's criteria and parameters
    spec: Option<String>,
}

pub fn run(args: Args) -> Result<Exit> {
    let text = match args.spec {
        Some(name) => rubric(&Spec::open(&name, &[])?),
        None => spec::built_in_names()
            .into_iter()
            .map(|name| Ok(summary(&Spec::open(name, &[])?)))
            .collect::<Result<_>>()?,
    };
    output::styled(&text)?;
    Ok(Exit::Passed)
}

fn summary(spec: &Spec) -> String {
    let languages: Vec<String> = spec.languages.iter().map(ToString::to_string).collect();
    let (name, title) = (paint(BOLD, &format!("{:11}", spec.name)), harmless(&spec.title));
    format!("{name}  {title} ({}; {} points)\n", languages.join(", "), spec.full_score())
}

fn rubric(spec: &Spec) -> String {
    let width = spec.criteria.iter().map(|criterion| criterion.id.len()).max().unwrap_or(0);
    let mut text = String::new();
    for criterion in &spec.criteria {
        let remarks = [
            (criterion.points == Points::ZERO, " (advice)"),
            (criterion.bonus, " (bonus)"),
            (criterion.manual, " (marked by a person)"),
            (criterion.hidden, " (hidden)"),
        ];
        let remarks: String =
            remarks.iter().filter(|(holds, _)| *holds).map(|(_, remark)| *remark).collect();
        let Criterion { id, points, title, .. } = criterion;
        text += &format!("  {id:width$}  {points:>5}  {title}{remarks}\n");
    }
    if !spec.declared_parameters.is_empty() {
        text += "\nParameters, for --set NAME=VALUE:\n";
    }
    for (name, parameter) in &spec.declared_parameters {
        let choices = parameter.choices.join(", ");
        let choices = if choices.is_empty() { choices } else { format!(" ({choices})") };
        text += &format!("  {name}={}{choices}\n      {}\n", parameter.default, parameter.help);
    }
    format!("{}\n{}", summary(spec), harmless(&text))
}
