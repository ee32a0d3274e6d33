//! Excel's and LibreOffice's own files, as rows of text.

use std::io::{Cursor, Read};

use calamine::{Data, Reader};
use zip::ZipArchive;

const LARGEST_UNPACKED: u128 = 256 << 20;

/// Each row with its number.
pub type Worksheet = Vec<(u64, Vec<String>)>;

/// Nothing where the bytes are no workbook. Blackboard's `.xls` is really text.
pub fn extension(bytes: &[u8]) -> Option<&'static str> {
    if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return Some("xls");
    }
    let is_open_document = bytes.get(30..38) == Some(b"mimetype");
    bytes.starts_with(b"PK\x03\x04").then_some(if is_open_document { "ods" } else { "xlsx" })
}

/// The worksheets, and whether any cell may be shown as a percentage.
pub fn read(bytes: &[u8]) -> Result<(Vec<Worksheet>, bool), String> {
    let has_percentages = match ZipArchive::new(Cursor::new(bytes)) {
        Ok(zip) if zip.decompressed_size() > Some(LARGEST_UNPACKED) => {
            return Err(format!("it unpacks to over {} MB", LARGEST_UNPACKED >> 20));
        }
        Ok(zip) => shows_percentages(zip),
        Err(_) => true,
    };
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes))
        .map_err(|error| error.to_string())?;
    let mut worksheets = Vec::new();
    for name in workbook.sheet_names() {
        let range = workbook.worksheet_range(&name).map_err(|error| error.to_string())?;
        let numbers = range.start().map_or(1, |(row, _)| u64::from(row) + 1)..;
        let filled = numbers
            .zip(range.rows())
            .filter(|(_, row)| row.iter().any(|cell| *cell != Data::Empty));
        worksheets
            .push(filled.map(|(number, row)| (number, row.iter().map(text).collect())).collect());
    }
    Ok((worksheets, has_percentages))
}

/// calamine gives values without their formats.
fn shows_percentages(mut zip: ZipArchive<Cursor<&[u8]>>) -> bool {
    let mut part = |name| {
        let mut text = String::new();
        let file = zip.by_name(name).ok();
        file.and_then(|file| file.take(LARGEST_UNPACKED as u64).read_to_string(&mut text).ok());
        text
    };
    let styles = part("xl/styles.xml");
    let used = styles.split_once("<cellXfs").map_or("", |(_, used)| used);
    part("content.xml").contains("value-type=\"percentage\"")
        || styles.contains("%\"")
        || ["numFmtId=\"9\"", "numFmtId=\"10\""].iter().any(|built_in| used.contains(built_in))
}

/// A time is written as a person would have typed it, so that a day still lasts to its end.
fn text(cell: &Data) -> String {
    let time = match cell {
        Data::DateTime(time) if time.is_datetime() => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}")
        }
        Data::DateTime(span) => return format!("{} hours", span.as_f64() * 24.0),
        Data::DateTimeIso(time) => time.clone(),
        other => return other.to_string(),
    };
    time.strip_suffix("T00:00:00").or(time.strip_suffix(":00")).unwrap_or(&time).replace('T', " ")
}
