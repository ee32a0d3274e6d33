//! The tar format, plain or gzipped.

use std::io::{BufReader, Read, Seek, SeekFrom, Write};

use flate2::read::MultiGzDecoder;
use tar::EntryType;

use super::{Input, Kind, Listed, ListedKind, Options, Reason, Store, corrupt};

/// The tar crate holds a long name or extended header in memory whole.
const LONGEST_EXTENSION: u64 = 1 << 20;

/// Gzip cannot be read from the middle, so it is unpacked into a file that has no name.
pub(super) fn inflate(input: Box<dyn Input>, options: Options) -> Result<Box<dyn Input>, Reason> {
    let no_room = |error: std::io::Error| Reason::NoRoom(error.to_string());
    let mut plain = tempfile::tempfile().map_err(no_room)?;
    let mut packed = MultiGzDecoder::new(input);
    let mut block = Vec::new();
    let mut size = 0;
    loop {
        block.clear();
        packed.by_ref().take(1 << 16).read_to_end(&mut block).map_err(corrupt)?;
        if block.is_empty() {
            plain.rewind().map_err(no_room)?;
            return Ok(Box::new(BufReader::new(plain)));
        }
        // The first entry's stated size gives most bombs away before they are unpacked.
        let stated = block.get(..512).filter(|_| size == 0).map(tar::Header::from_byte_slice);
        size += block.len() as u64;
        if size.max(stated.and_then(|header| header.size().ok()).unwrap_or(0)) > options.most_bytes
        {
            return Err(Reason::TooLarge(options.most_bytes));
        }
        plain.write_all(&block).map_err(no_room)?;
    }
}

pub(super) fn list(
    mut input: Box<dyn Input>,
    options: Options,
) -> Result<(Store, Vec<Listed>), Reason> {
    refuse_long_extensions(&mut input)?;
    let mut archive = tar::Archive::new(input);
    let mut listing = Vec::new();
    for entry in archive.entries_with_seek().map_err(corrupt)? {
        if listing.len() == options.most_entries {
            return Err(Reason::TooMany(options.most_entries));
        }
        let entry = entry.map_err(corrupt)?;
        let target = || entry.link_name_bytes().unwrap_or_default().into_owned();
        let kind = match entry.header().entry_type() {
            EntryType::Regular | EntryType::Continuous => ListedKind::Plain(Kind::File),
            EntryType::Directory => ListedKind::Plain(Kind::Folder),
            EntryType::Symlink => ListedKind::Symlink(target()),
            EntryType::Link => ListedKind::HardLink(target()),
            EntryType::XGlobalHeader => continue,
            _ => ListedKind::Plain(Kind::Refused(Reason::Special)),
        };
        let name = entry.path_bytes().into_owned();
        listing.push(Listed {
            name,
            size: entry.size(),
            kind,
            position: entry.raw_file_position(),
        });
    }
    Ok((Store::Tar(archive.into_inner()), listing))
}

fn refuse_long_extensions(input: &mut Box<dyn Input>) -> Result<(), Reason> {
    let mut total = 0;
    for entry in tar::Archive::new(&mut *input).entries_with_seek().map_err(corrupt)?.raw(true) {
        let entry = entry.map_err(corrupt)?;
        let kind = entry.header().entry_type();
        if kind.is_gnu_longname() || kind.is_gnu_longlink() || kind.is_pax_local_extensions() {
            total += entry.size().min(LONGEST_EXTENSION);
            if entry.size() > LONGEST_EXTENSION || total > 64 * LONGEST_EXTENSION {
                return Err(corrupt("a header is too long"));
            }
        }
    }
    Ok(input.rewind()?)
}

pub(super) fn read(input: &mut Box<dyn Input>, offset: u64, size: u64) -> Result<Vec<u8>, Reason> {
    let mut bytes = Vec::new();
    input.seek(SeekFrom::Start(offset))?;
    input.take(size).read_to_end(&mut bytes)?;
    Ok(bytes)
}
