//! Reads the files and folders that a command line names.

use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::gather::Gathering;
use super::{archive, litter};
use crate::model::{Language, Reason, Refusal, path};

/// Files are named from the innermost folder that holds all of `paths`.
pub fn read(paths: &[PathBuf], gathering: &mut Gathering) -> Result<(), Refusal> {
    let located: Vec<_> = paths.iter().map(|path| locate(path)).collect::<Result<_, _>>()?;
    let root = common_folder(&located);
    for (given, place) in paths.iter().zip(&located) {
        if place.is_dir() {
            read_folder(given, place, &root, gathering)?;
        } else if place.is_file() {
            read_file(given, place, name_below(&root, place)?, gathering)?;
        } else {
            return Err(Reason::Special.about(given.display()));
        }
    }
    Ok(())
}

/// An absolute path. A file keeps the name that it was given by, though that be a link.
fn locate(given: &Path) -> Result<PathBuf, Refusal> {
    let located = given.canonicalize().and_then(|real| match given.file_name() {
        Some(name) if !real.is_dir() => {
            let folder = Path::new(".").join(given.parent().unwrap_or(given));
            Ok(folder.canonicalize()?.join(name))
        }
        _ => Ok(real),
    });
    located.map_err(|error| Reason::from(error).about(given.display()))
}

fn common_folder(places: &[PathBuf]) -> PathBuf {
    let mut around_first = places.iter().take(1).flat_map(|first| first.ancestors());
    around_first
        .find(|folder| folder.is_dir() && places.iter().all(|place| place.starts_with(folder)))
        .map_or_else(PathBuf::new, Path::to_owned)
}

fn name_below(root: &Path, place: &Path) -> Result<String, Refusal> {
    let below = place.strip_prefix(root).unwrap_or(place);
    let parts: Vec<_> =
        below.iter().map(|part| archive::decode_name(part.as_bytes(), None)).collect();
    path::confined(&parts.join("/")).map_err(|reason| reason.about(place.display()))
}

fn read_folder(
    given: &Path,
    folder: &Path,
    root: &Path,
    gathering: &mut Gathering,
) -> Result<(), Refusal> {
    let shown = |place: &Path| given.join(place.strip_prefix(folder).unwrap_or(place));
    let wanted = |entry: &walkdir::DirEntry| {
        !entry.file_type().is_dir()
            || !name_below(root, entry.path()).is_ok_and(|name| litter::is_folder(&name))
    };
    for entry in
        WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter().filter_entry(wanted)
    {
        let entry = entry.map_err(|error| {
            let place = shown(error.path().unwrap_or(folder));
            let cause = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
            Reason::Unreadable(cause).about(place.display())
        })?;
        let (place, name) = (entry.path(), name_below(root, entry.path())?);
        let leads_out =
            entry.path_is_symlink() && !place.canonicalize().is_ok_and(|to| to.starts_with(folder));
        if leads_out && Language::of_path(&name).is_some() && !litter::is_file(&name) {
            return Err(Reason::LinkLeadsOut.about(shown(place).display()));
        } else if !leads_out && place.is_file() {
            read_file(&shown(place), place, name, gathering)?;
        } else {
            gathering.count()?;
        }
    }
    Ok(())
}

fn read_file(
    shown: &Path,
    place: &Path,
    name: String,
    gathering: &mut Gathering,
) -> Result<(), Refusal> {
    let refusal = |error| Reason::from(error).about(shown.display());
    let size = place.metadata().map_err(refusal)?.len();
    gathering.offer(name, size, || {
        let mut bytes = Vec::new();
        let file = std::fs::File::open(place).map_err(refusal)?;
        file.take(size).read_to_end(&mut bytes).map_err(refusal)?;
        Ok(bytes.into())
    })
}
