//! What editors, build tools and operating systems leave in a project.

use crate::model::path;
use crate::text::listed;

/// Hidden folders (`.git`, `.vs`, `.idea`) are litter too.
pub const FOLDERS: &str =
    "__macosx __pycache__ _deps cmakefiles deriveddata ipch node_modules xcuserdata";
const FOLDER_ENDINGS: [&str; 4] = [".dsym", ".tlog", ".xcodeproj", ".xcworkspace"];
const FILES: &str = "cmakecache.txt cmake_install.cmake desktop.ini thumbs.db";
pub const EXTENSIONS: &str = "a aps avi dll dylib exe gch idb ilk iobj ipch ipdb lib mkv mov mp4 ncb o \
    obj opendb opensdf pch pdb rlib rmeta sdf so suo swp webm";
/// The folders of Cargo's `target`.
const CARGO_OUTPUT: &str = "debug doc flycheck0 release rust-analyzer tmp";

/// Whether nothing in this folder is wanted.
pub fn is_folder(folder: &str) -> bool {
    let name = path::name(folder).to_lowercase();
    name.starts_with('.')
        || name.starts_with("cmake-build-")
        || listed(FOLDERS, &name)
        || FOLDER_ENDINGS.iter().any(|ending| name.ends_with(ending))
        || (path::name(path::folder(folder)) == "target" && listed(CARGO_OUTPUT, &name))
}

/// Whether its path alone shows a file to be unwanted.
pub fn is_file(file: &str) -> bool {
    let name = path::name(file).to_lowercase();
    name.starts_with("._")
        || name.starts_with(".#")
        || name.ends_with('~')
        || name.ends_with(".vc.db")
        || name == ".ds_store"
        || listed(FILES, &name)
        || listed(EXTENSIONS, &path::extension(file))
        || path::folders(file).any(is_folder)
}

/// A program or object file for Linux, macOS or Windows, whatever its name.
pub fn is_binary(bytes: &[u8]) -> bool {
    const MAGIC: [&[u8]; 4] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ\x90\0"];
    MAGIC.iter().any(|magic| bytes.starts_with(magic))
}
