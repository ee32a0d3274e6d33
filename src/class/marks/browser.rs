//! The sheet that the marking page writes. It writes no other, so nobody's open spreadsheet is disturbed.

use super::entry::is_derived;
use super::{Entry, Item, Marks, RubricItem, Version, items, path};
use crate::class::Class;
use crate::class::folder::Folder;
use crate::class::sheet::{Row, Sheet, clean, folded, for_excel, number, text_cell};
use crate::model::{Error, Points, Result};
use crate::text::harmless;

pub const SHEET: &str = "browser.csv";
#[rustfmt::skip]
const HEADER: [&str; 14] = [
    "student", "criterion", "out_of", "points", "from_items", "items", "reason", "file", "line", "marker",
    "time", "confirmed", "version", "replaces",
];

/// What a marker says of one thing. With no points, items or reason, it takes their mark away.
#[derive(Debug, Clone, Default, serde::Deserialize)]
#[serde(default)]
pub struct Draft {
    pub item: String,
    pub points: String,
    pub items: Vec<String>,
    pub reason: String,
    #[serde(skip)]
    pub place: Option<(String, usize)>,
    pub marker: String,
    /// Why a mark that was held back still holds. Students do not see it.
    pub confirmed: String,
    /// Of what the marker was shown.
    pub version: String,
}

impl Draft {
    /// As its row will read.
    pub fn entry(&self) -> Entry {
        let (file, line) =
            self.place.clone().map(|(file, line)| (file, line.to_string())).unwrap_or_default();
        let [value, reason, marker] = [&self.points, &self.reason, &self.marker]
            .map(|text| clean(&harmless(&text.replace('\r', ""))));
        let (item, rubric_items, version) =
            (self.item.clone(), self.items.clone(), self.version.clone());
        Entry { item, value, reason, rubric_items, file, line, marker, version, ..Entry::default() }
    }
}

pub fn blank_sheet() -> Sheet {
    let header = Row { line: 1, cells: HEADER.map(String::from).to_vec() };
    Sheet { header, rows: Vec::new(), has_commas: true, has_percentages: false }
}

/// The place of one of our columns. One that a person has taken out is put back.
fn column(sheet: &mut Sheet, name: &str) -> usize {
    sheet.header.column(&[&folded(name)]).unwrap_or_else(|| {
        sheet.header.cells.push(name.into());
        sheet.header.cells.len() - 1
    })
}

fn set(row: &mut Row, column: usize, text: String) {
    row.cells.resize(row.cells.len().max(column + 1), String::new());
    row.cells[column] = text;
}

impl Class {
    /// Puts a draft in place of every row that says something of the same thing. It is on the disk when
    /// this returns.
    pub fn write_mark(&mut self, student: usize, draft: &Draft) -> Result<()> {
        let (standing, entry) = (self.standing(&self.students[student]), draft.entry());
        let report = standing.unmarked_report();
        let item = Item::named(&draft.item, report).map_err(Error::Usage)?;
        entry.read(&item, report, &self.marks.items).map_err(Error::Usage)?;
        if Version::parse(&draft.version).is_none() {
            return Err(Error::Usage("the mark does not say what it was given for".into()));
        }
        // A group shares its work, and not its deadlines.
        let is_personal = !matches!(item, Item::Criterion(_) | Item::Comment);
        let name =
            if is_personal { &standing.student.key } else { standing.marked_as() }.to_owned();
        let rows =
            standing.rows_about(&item, draft.place.as_ref()).into_iter().map(|row| row.entry);
        let mut replaces: Vec<String> =
            rows.filter(|old| old.sheet != SHEET || old.student != name).map(Entry::id).collect();
        let most = item.most(report);

        let mut sheet = self.marks.browser.clone();
        let places = HEADER.map(|name| column(&mut sheet, name));
        let [student, criterion, file, line, replaced] =
            ["student", "criterion", "file", "line", "replaces"]
                .map(|name| column(&mut sheet, name));
        let subject = [
            (student, name.as_str()),
            (criterion, item.name()),
            (file, &entry.file),
            (line, &entry.line),
        ];
        let is_same = |row: &mut Row| subject.iter().all(|(at, text)| row.get(*at) == *text);
        replaces.extend(sheet.rows.extract_if(.., is_same).flat_map(|old| old.words(replaced)));
        if !entry.is_blank() || !replaces.is_empty() {
            // `keep` works out what the items come to.
            let from_items = if entry.value.is_empty() && entry.gives_points() { "0" } else { "" };
            let cells = [
                name,
                item.name().into(),
                most.to_string(),
                if entry.value.is_empty() { from_items.into() } else { entry.value },
                from_items.into(),
                entry.rubric_items.join(" "),
                entry.reason,
                entry.file,
                entry.line,
                entry.marker,
                chrono::Local::now().format("%F %R").to_string(),
                clean(&harmless(&draft.confirmed)),
                entry.version,
                replaces.join(" "),
            ];
            let mut row = Row { line: 0, cells: Vec::new() };
            places.into_iter().zip(cells).for_each(|(column, text)| set(&mut row, column, text));
            sheet.rows.push(row);
        }
        self.marks.keep(&self.folder, sheet)
    }

    /// Adds, changes or deletes a rubric item, for everyone who has it.
    pub fn write_rubric_item(&mut self, id: &str, new: Option<RubricItem>) -> Result<()> {
        let (mut rubric, mut sheet) = (self.marks.items.clone(), self.marks.browser.clone());
        match (rubric.iter().position(|item| item.id == id), new) {
            (Some(at), Some(new)) => rubric[at] = new,
            (None, Some(new)) => rubric.push(new),
            (_, None) => {
                rubric.retain(|item| item.id != id);
                let column = column(&mut sheet, "items");
                for row in &mut sheet.rows {
                    let mut others = row.words(column);
                    others.retain(|other| other != id);
                    set(row, column, others.join(" "));
                }
                // Rows first, so that a kill leaves none with an item that is gone.
                self.marks.keep(&self.folder, sheet.clone())?;
            }
        }
        self.folder.write_durably(&path(items::SHEET), &items::to_csv(&rubric)?)?;
        self.marks.items = rubric;
        self.marks.keep(&self.folder, sheet)
    }
}

impl Marks {
    /// Writes the sheet, with what each row's items come to, and only then takes it for the truth.
    fn keep(&mut self, folder: &Folder, mut sheet: Sheet) -> Result<()> {
        let [out_of, points, from_items, ids] =
            ["out_of", "points", "from_items", "items"].map(|name| column(&mut sheet, name));
        let (mut table, mut line) = (Vec::new(), 2);
        for row in &mut sheet.rows {
            if is_derived(row.get(points), row.get(from_items)) {
                let ids = row.words(ids);
                let most = Points::new(number(row.get(out_of)).unwrap_or_default());
                let total = items::total(&ids, &self.items, most).ok().filter(|_| !ids.is_empty());
                for column in [points, from_items] {
                    set(row, column, total.map(|total| total.to_string()).unwrap_or_default());
                }
            } else {
                set(row, from_items, String::new());
            }
            row.line = line;
            line += 1 + row.cells.iter().map(|cell| cell.matches('\n').count() as u64).sum::<u64>();
            let guarded = |cell: &String| {
                if cell.parse::<f64>().is_ok() { cell.clone() } else { text_cell(cell) }
            };
            table.push(row.cells.iter().map(guarded).collect());
        }
        folder.write_durably(&path(SHEET), &for_excel(&sheet.header.cells, table)?)?;
        self.browser = sheet;
        self.take_in_browser_sheet();
        Ok(())
    }
}
