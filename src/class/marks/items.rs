//! Rubric items: a remark and its points, written once and given to any number of students.

use serde::{Deserialize, Serialize};

use crate::class::sheet::{Row, Sheet, clean, for_excel, number, text_cell};
use crate::model::{Points, Result};
use crate::text::harmless;

pub const SHEET: &str = "rubric-items.csv";
const HEADER: [&str; 4] = ["id", "criterion", "points", "text"];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RubricItem {
    pub id: String,
    pub criterion: String,
    /// Added to the criterion's full points, so most are negative.
    pub points: Points,
    pub text: String,
}

impl RubricItem {
    /// As its sheet will read, if it can be an item of a criterion with `most` points.
    pub fn fit_for(self, most: Points) -> Result<Self, String> {
        let text = clean(&harmless(&self.text));
        if self.id.is_empty() || !self.id.chars().all(char::is_alphanumeric) {
            Err("an item's id is made of letters and digits".into())
        } else if text.is_empty() {
            Err("an item needs a text".into())
        } else if self.points.value().abs() > most.value() {
            Err(format!("an item cannot be worth more than its criterion's {most}"))
        } else {
            Ok(Self { text, ..self })
        }
    }
}

pub fn parse(bytes: &[u8]) -> Result<Vec<RubricItem>, String> {
    let is_header =
        |row: &Row, _: Option<&Row>| HEADER.into_iter().all(|name| row.column(&[name]).is_some());
    let sheet = Sheet::parse(bytes, is_header).map_err(|why| why.explain(&HEADER.join(", ")))?;
    let columns = HEADER.map(|name| sheet.header.column(&[name]));
    let item = |row: &Row| {
        let [id, criterion, points, text] = columns.map(|column| row.get(column).to_owned());
        let line = row.line;
        if row.cells.iter().skip(sheet.header.cells.len()).any(|cell| !cell.is_empty()) {
            let remedy = "put quotes around a comma";
            return Err(format!("line {line} has more cells than the header; {remedy}"));
        }
        let points = number(&points).ok_or(format!("`{points}` on line {line} is not a number"))?;
        Ok(RubricItem { id, criterion, points: Points::new(points), text })
    };
    sheet.rows.iter().map(item).collect()
}

pub fn to_csv(items: &[RubricItem]) -> Result<Vec<u8>> {
    let row = |RubricItem { id, criterion, points, text }: &RubricItem| {
        vec![id.clone(), text_cell(criterion), points.to_string(), text_cell(text)]
    };
    for_excel(&HEADER, items.iter().map(row).collect())
}

/// What these items leave of the `most` points.
pub fn total(ids: &[String], rubric: &[RubricItem], most: Points) -> Result<Points, String> {
    let points = |id: &String| {
        let item = rubric.iter().find(|item| item.id == *id);
        item.map(|item| item.points).ok_or_else(|| format!("{SHEET} has no item `{id}`"))
    };
    let sum = ids.iter().map(points).sum::<Result<Points, String>>()?;
    Ok((most + sum).min(most).max(Points::ZERO))
}
