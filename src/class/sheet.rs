//! Tables as spreadsheets really save them, and tables that are safe to open in one.

use unicode_normalization::UnicodeNormalization;

use super::workbook;
use crate::model::{Error, Result};
use crate::text;

/// The header is looked for among this many rows.
const TITLE_ROWS: usize = 30;
/// Each is tried, since the header is known: the one that gives the widest header is taken, and the
/// later of equals. Sniffers go by statistics, and misread a Blackboard export with a comma in a title.
const SEPARATORS: [u8; 4] = *b"|\t;,";
const LAST_ROW: &str = "\u{4}";
const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];

/// A header and the rows below it. Cells are trimmed, and blank rows are gone.
#[derive(Debug, Clone)]
pub struct Sheet {
    pub header: Row,
    pub rows: Vec<Row>,
    /// Commas part its cells, so a decimal comma without quotes would too.
    pub has_commas: bool,
    /// It is a workbook that shows some numbers as percentages, and stores 75% as 0.75.
    pub has_percentages: bool,
}

#[derive(Debug, Clone)]
pub struct Row {
    /// The line of the file, from 1.
    pub line: u64,
    pub cells: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum BadSheet {
    #[error("it has no header with the columns that are needed")]
    NoHeader,
    #[error("a quote on line {0} is never closed")]
    OpenQuote(u64),
    #[error("it is a workbook that cannot be read ({0}); save it as CSV")]
    Workbook(String),
    #[error("several of its worksheets could be meant; keep one, or give them all the same header")]
    Worksheets,
}

impl BadSheet {
    /// The cause in words, given the columns that a header needs.
    pub fn explain(&self, columns: &str) -> String {
        match self {
            Self::NoHeader => format!("{self}: {columns}"),
            _ => self.to_string(),
        }
    }
}

impl Row {
    /// Nothing for a blank row.
    fn new(line: u64, cells: impl IntoIterator<Item: AsRef<str>>) -> Option<Self> {
        let cells: Vec<String> = cells.into_iter().map(|cell| clean(cell.as_ref())).collect();
        cells.iter().any(|cell| !cell.is_empty()).then_some(Self { line, cells })
    }

    /// The cell's text; empty where there is no such column, or the row ends before it.
    pub fn get(&self, column: impl Into<Option<usize>>) -> &str {
        column.into().and_then(|column| self.cells.get(column)).map_or("", String::as_str)
    }

    pub fn words(&self, column: impl Into<Option<usize>>) -> Vec<String> {
        self.get(column).split_whitespace().map(str::to_owned).collect()
    }

    /// The column under the first of `names` that this header has. Names are as `folded` gives them.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| self.cells.iter().position(|cell| folded(cell) == *name))
    }
}

impl Sheet {
    /// Finds the separator and the header together: `is_header` sees each early row and the next.
    pub fn parse(
        bytes: &[u8],
        is_header: impl Fn(&Row, Option<&Row>) -> bool,
    ) -> Result<Self, BadSheet> {
        if workbook::extension(bytes).is_some() {
            let (worksheets, has_percentages) =
                workbook::read(bytes).map_err(BadSheet::Workbook)?;
            let mut sheets = worksheets.into_iter().filter_map(|worksheet| {
                let rows = worksheet.into_iter().filter_map(|(line, cells)| Row::new(line, &cells));
                Self::from_header(rows, &is_header)
            });
            let mut first = sheets.next().ok_or(BadSheet::NoHeader)?;
            for other in sheets {
                if other.header.cells != first.header.cells {
                    return Err(BadSheet::Worksheets);
                }
                first.rows.extend(other.rows);
            }
            return Ok(Self { has_percentages, ..first });
        }
        // A quote that is never closed would swallow every later row, this last one included.
        let text = text::decode(bytes) + "\n" + LAST_ROW;
        let width_under = |separator| {
            let top = Self::from_header(rows(&text, separator).take(TITLE_ROWS + 1), &is_header)?;
            Some((top.header.cells.len(), separator))
        };
        let widths = SEPARATORS.into_iter().filter_map(width_under);
        let (_, separator) = widths.max_by_key(|(width, _)| *width).ok_or(BadSheet::NoHeader)?;
        let mut sheet =
            Self::from_header(rows(&text, separator), &is_header).ok_or(BadSheet::NoHeader)?;
        match sheet.rows.pop() {
            Some(last) if last.cells == [LAST_ROW] => {
                Ok(Self { has_commas: separator == b',', ..sheet })
            }
            last => Err(BadSheet::OpenQuote(last.unwrap_or(sheet.header).line)),
        }
    }

    fn from_header(
        rows: impl Iterator<Item = Row>,
        is_header: impl Fn(&Row, Option<&Row>) -> bool,
    ) -> Option<Self> {
        let mut rows = rows.peekable();
        let header =
            (0..TITLE_ROWS).find_map(|_| rows.next().filter(|row| is_header(row, rows.peek())))?;
        // Sheets that were pasted one below another repeat their header.
        let rows = rows.filter(|row| row.cells != header.cells).collect();
        Some(Self { header, rows, has_commas: false, has_percentages: false })
    }
}

fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(separator).has_headers(false).flexible(true);
    let records = reader.from_reader(text.as_bytes()).into_records().map_while(Result::ok);
    records.filter_map(move |record| {
        let start = record.position()?;
        // The reader counts a record from the blank lines before it.
        let rest = text.get(start.byte() as usize..).unwrap_or_default();
        let blank = rest.bytes().take_while(|byte| *byte == b'\n').count();
        Row::new(start.line() + blank as u64, &record)
    })
}

/// A cell without its padding, and without what kept it from being read as a formula.
pub fn clean(cell: &str) -> String {
    let cell = cell.trim_matches(|c: char| c.is_whitespace() || "\u{feff}\u{200b}\x1a".contains(c));
    let quoted = cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
    let guarded = cell.strip_prefix('\'').filter(|rest| {
        rest.starts_with(FORMULA_STARTS) || rest.bytes().all(|byte| byte.is_ascii_digit())
    });
    quoted.or(guarded).unwrap_or(cell).to_owned()
}

/// Only the letters and digits of a text, in lower case.
pub fn folded(text: &str) -> String {
    text.nfkc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// An identifier in a form that survives a spreadsheet, which drops a number's leading zeros.
pub fn identifier(text: &str) -> String {
    let words: Vec<&str> = text.trim_start_matches('#').split_whitespace().collect();
    let lower = words.join(" ").nfkc().collect::<String>().to_lowercase();
    let digits = lower.strip_suffix(".0").unwrap_or(&lower);
    match digits.parse::<u128>() {
        Ok(number) if !digits.starts_with('+') => number.to_string(),
        _ => lower,
    }
}

/// A number with a decimal point or a decimal comma. `1,000` could be either, and is neither.
pub fn number(text: &str) -> Option<f64> {
    let text: String = text.nfkc().filter(|c| !c.is_whitespace()).collect();
    let text = text.replace('−', "-");
    let plain = match text.rfind([',', '.']).map(|mark| text.split_at(mark)) {
        Some((whole, decimals)) => {
            let (mark, decimals) = decimals.split_at(1);
            let grouped = whole.contains([',', '.']);
            if whole.contains(mark) || (mark == "," && decimals.len() == 3 && !grouped) {
                return None;
            }
            format!("{}.{decimals}", whole.replace([',', '.'], ""))
        }
        None => text,
    };
    plain.parse().ok().filter(|value: &f64| value.abs() < 1e9)
}

/// People's text as a cell that no spreadsheet will run.
pub fn text_cell(text: &str) -> String {
    let text = text::harmless(text);
    if text.trim_start().starts_with(FORMULA_STARTS) { format!("'{text}") } else { text.into() }
}

/// UTF-8 with commas.
pub fn to_csv(rows: &[Vec<String>], quotes: csv::QuoteStyle) -> Result<Vec<u8>> {
    let mut writer =
        csv::WriterBuilder::new().flexible(true).quote_style(quotes).from_writer(Vec::new());
    for row in rows {
        writer.write_record(row).map_err(|error| Error::io("make a CSV file", error))?;
    }
    writer.into_inner().map_err(|error| Error::io("make a CSV file", error))
}

/// A sheet for a person to open. Excel reads UTF-8 only after a byte order mark, which in turn
/// trips simple scripts, so it is there only where the text needs it.
pub fn for_excel(header: &[impl AsRef<str>], mut rows: Vec<Vec<String>>) -> Result<Vec<u8>> {
    rows.insert(0, header.iter().map(|name| text_cell(name.as_ref())).collect());
    let bytes = to_csv(&rows, csv::QuoteStyle::Necessary)?;
    Ok(if bytes.is_ascii() { bytes } else { ["\u{feff}".as_bytes(), &bytes].concat() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_with_either_decimal_mark_and_never_guessed() {
        for (text, value) in [("7,5", 7.5), ("7.5", 7.5), ("1.000,50", 1000.5), ("−2", -2.0)] {
            assert_eq!(number(text), Some(value), "{text}");
        }
        for text in ["1,000", "1.2.3", "NaN", "inf", "", "seven"] {
            assert_eq!(number(text), None, "{text}");
        }
    }

    #[test]
    fn a_guarded_cell_reads_back_as_it_was() {
        for text in ["=1+1", "+x", "-x", "@x", "plain", "'t Hooft"] {
            assert!(!text_cell(text).starts_with(FORMULA_STARTS));
            assert_eq!(clean(&text_cell(text)), text);
        }
    }

    #[test]
    fn punctuation_within_cells_is_not_taken_for_the_separator() {
        let title = "Lab 1, part a [Total Pts: 100 Score] |1234567";
        for separator in ["\t", ";"] {
            let lines = [["Username", title, title, title], ["ann", "7,5", "8,5", "9,5"]];
            let text = lines.map(|cells| cells.join(separator)).join("\n");
            let sheet = Sheet::parse(text.as_bytes(), |row, _| row.column(&["username"]).is_some());
            assert_eq!(sheet.unwrap().rows[0].cells, lines[1]);
        }
    }

    #[test]
    fn rows_know_their_lines_below_titles_and_blank_lines() {
        let text = b"Lab 1, marks\n\nstudent;points\n\n;\nann;7,5\n\nbob;1\n";
        let sheet = Sheet::parse(text, |row, _| row.column(&["student"]).is_some()).unwrap();
        let rows: Vec<_> = sheet.rows.iter().map(|row| (row.line, row.get(1))).collect();
        assert_eq!(rows, [(6, "7,5"), (8, "1")]);
    }
}
