//! The zip format.

use std::io::Read;

use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use super::{Input, Kind, Listed, ListedKind, Options, Reason, corrupt};

pub(super) type Store = ZipArchive<Box<dyn Input>>;

const LONGEST_LINK: u64 = 4096;

pub(super) fn list(
    input: Box<dyn Input>,
    options: Options,
) -> Result<(super::Store, Vec<Listed>), Reason> {
    let mut store = ZipArchive::new(input).map_err(|error| match error {
        ZipError::InvalidArchive(_) => corrupt("it is cut short, or its list of files is damaged"),
        other => corrupt(other),
    })?;
    if store.len() > options.most_entries {
        return Err(Reason::TooMany(options.most_entries));
    }
    let listing = (0..store.len()).map(|index| describe(&mut store, index));
    let listing = listing.collect::<Result<_, _>>()?;
    Ok((super::Store::Zip(store), listing))
}

fn describe(store: &mut Store, index: usize) -> Result<Listed, Reason> {
    use CompressionMethod::{Deflate64, Deflated, Stored};
    let entry = store.by_index_data(index).map_err(corrupt)?;
    // The crate has already put the Unicode path field (0x7075) in place of the name.
    let (name, size, position) = (entry.name_raw().to_vec(), entry.size(), index as u64);
    let kind = if entry.encrypted() {
        ListedKind::Plain(Kind::Refused(Reason::Encrypted))
    } else if !matches!(entry.compression(), Stored | Deflated | Deflate64) {
        ListedKind::Plain(Kind::Refused(Reason::OtherMethod))
    } else if entry.is_symlink() {
        ListedKind::Symlink(read(store, position, LONGEST_LINK)?)
    } else {
        ListedKind::Plain(Kind::File)
    };
    Ok(Listed { name, size, kind, position })
}

/// Reads one byte past `size` at most, which reaches the checksum or shows the size to be false.
pub(super) fn read(store: &mut Store, index: u64, size: u64) -> Result<Vec<u8>, Reason> {
    let mut bytes = Vec::new();
    let file = store.by_index(index as usize).map_err(corrupt)?;
    file.take(size.saturating_add(1)).read_to_end(&mut bytes).map_err(corrupt)?;
    Ok(bytes)
}
