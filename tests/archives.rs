//! Submissions in archives, sound and unsound.

use std::io::{Cursor, Write};

use flate2::write::GzEncoder;
use tar::EntryType;
use zip::write::SimpleFileOptions;

use crate::common::folder;
use crate::common::tiny::{Assignment, Checked, OK, WRONG, refusal};

fn zip<N: AsRef<str>, B: AsRef<[u8]>>(files: &[(N, B)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, bytes) in files {
        archive.start_file(name.as_ref(), stored).unwrap();
        archive.write_all(bytes.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// Each entry's text is its content, or its target where it is a link.
fn tar_gz(entries: &[(&str, EntryType, &str)]) -> Vec<u8> {
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), flate2::Compression::fast()));
    for (name, kind, text) in entries {
        let content = if kind.is_file() { text } else { "" };
        let mut header = tar::Header::new_gnu();
        // Past the crate's own check, which would refuse the unsafe names.
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_entry_type(*kind);
        header.set_link_name_literal(if kind.is_file() { "" } else { text }).unwrap();
        header.set_size(content.len() as u64);
        header.set_cksum();
        archive.append(&header, content.as_bytes()).unwrap();
    }
    archive.into_inner().unwrap().finish().unwrap()
}

fn replaced(mut bytes: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
    while let Some(at) = bytes.windows(old.len()).position(|window| window == old) {
        bytes[at..at + old.len()].copy_from_slice(new);
    }
    bytes
}

/// A zip of one program, with bytes changed at an offset of its entry in the central directory.
fn with_field(offset: usize, value: &[u8]) -> Vec<u8> {
    let mut bytes = zip(&[("main.c", OK)]);
    let at = bytes.windows(4).position(|window| window == b"PK\x01\x02").unwrap() + offset;
    bytes[at..at + value.len()].copy_from_slice(value);
    bytes
}

fn check(name: &str, bytes: &[u8]) -> Checked {
    Checked::by(&mut Assignment::new().command(&folder(&[(name, bytes)]).path().join(name)))
}

/// It is refused with this phrase, and leaves nothing behind.
#[track_caller]
fn is_refused(name: &str, bytes: &[u8], phrase: &str) {
    let root = folder(&[(&format!("in/{name}"), bytes), ("tmp/.keep", &[][..])]);
    let assignment = Assignment::new();
    let mut command = assignment.command(&root.path().join("in").join(name));
    command.current_dir(root.path().join("in")).env("TMPDIR", root.path().join("tmp"));
    let message = refusal(&mut command, 2);
    assert!(message.contains(phrase), "{message}");
    assert_eq!(walkdir::WalkDir::new(root.path()).into_iter().count(), 5);
}

#[test]
fn a_zip_a_tar_gz_and_a_folder_are_the_same_submission() {
    let loose = Assignment::new().check(&[("game/main.c", OK)]);
    let zipped = zip(&[(r"game\main.c", OK), ("__MACOSX/game/._main.c", "junk")]);
    let tarred =
        tar_gz(&[("./game/", EntryType::Directory, ""), ("./game/main.c", EntryType::Regular, OK)]);
    for (name, bytes) in [("a.zip", &zipped), ("a.tar.gz", &tarred), ("download", &zipped)] {
        let digest = &check(name, bytes).passes().0["provenance"]["submission_digest"];
        assert_eq!(*digest, loose.0["provenance"]["submission_digest"]);
    }
}

#[test]
fn an_unpacked_copy_comes_before_the_zip_beside_it() {
    let older = zip(&[("game/main.c", WRONG)]);
    let files =
        [("game/main.c", OK.as_bytes()), ("game.zip", &older), ("art.rar", b"Rar!\x1a\x07")];
    Assignment::new().check(&files).passes().built_from(&["game/main.c"]);
}

#[test]
fn names_without_the_utf8_flag_are_decoded() {
    let gbk = encoding_rs::GBK.encode("李昞").0;
    for (bytes, name) in [(&gbk[..], "李昞"), (b"Jos\x82", "José"), ("ñé".as_bytes(), "ñé")]
    {
        let archive = replaced(zip(&[("NAME/main.c", OK)]), b"NAME", bytes);
        check("a.zip", &archive).passes().built_from(&[&format!("{name}/main.c")]);
    }
}

#[test]
fn a_link_within_the_archive_is_its_target() {
    check(
        "a.tgz",
        &tar_gz(&[("text", EntryType::Regular, OK), ("a/main.c", EntryType::Symlink, "../text")]),
    )
    .passes();
}

#[test]
fn a_project_with_thousands_of_editor_files_is_within_the_limits() {
    let litter = (0..3000).map(|n| (format!(".vs/cache/{n}.c"), WRONG));
    check("a.zip", &zip(&litter.chain([("main.c".into(), OK)]).collect::<Vec<_>>())).passes();
}

#[test]
fn a_corrupt_archive_is_refused() {
    let (zipped, tarred) = (zip(&[("main.c", OK)]), tar_gz(&[("main.c", EntryType::Regular, OK)]));
    is_refused("a.zip", &zipped[..zipped.len() - 30], "a.zip is a corrupt archive");
    is_refused("a.zip", &replaced(zipped, b"puts", b"putz"), "corrupt");
    is_refused("a.zip", b"", "corrupt");
    is_refused("a.zip", &with_field(24, &9_u32.to_le_bytes()), "corrupt");
    is_refused("a.tar.gz", &tarred[..tarred.len() / 2], "corrupt");
}

#[test]
fn an_encrypted_archive_or_one_of_another_kind_is_refused() {
    is_refused("a.zip", &with_field(8, &[1]), "main.c in a.zip is encrypted");
    is_refused("a.zip", &with_field(10, &[14]), "method");
    is_refused("a.rar", b"Rar!\x1a\x07\x01\0", "is a rar archive");
    is_refused("a.zip", b"7z\xbc\xaf\x27\x1c", "is a 7z archive");
}

#[test]
fn a_path_or_link_that_leads_out_is_refused() {
    for name in ["../escaped.c", "/escaped.c", r"a\..\..\escaped.c", r"C:\escaped.c"] {
        is_refused("a.zip", &zip(&[("main.c", OK), (name, OK)]), "leads outside");
        is_refused("a.tgz", &tar_gz(&[(name, EntryType::Regular, OK)]), "leads outside");
    }
    for (kind, target) in
        [(EntryType::Symlink, "../x"), (EntryType::Symlink, "/x"), (EntryType::Link, "../x")]
    {
        is_refused("a.tgz", &tar_gz(&[("link", kind, target)]), "is a link that leads outside");
    }
    let mut linked = zip::ZipWriter::new(Cursor::new(Vec::new()));
    linked.add_symlink("main.c", "../x", SimpleFileOptions::default()).unwrap();
    is_refused("a.zip", linked.finish().unwrap().get_ref(), "is a link that leads outside");
}

#[test]
fn a_name_that_is_both_a_file_and_a_folder_is_refused() {
    is_refused("a.zip", &zip(&[("a", OK), ("a/main.c", OK)]), "a file and a folder");
}

#[test]
fn an_archive_past_a_limit_is_refused() {
    is_refused("a.zip", &with_field(24, &(65_u32 << 20).to_le_bytes()), "limit of 64 MB");
    is_refused("a.zip", &with_field(24, &(3_u32 << 30).to_le_bytes()), "limit of 2048 MB");
    let many: Vec<_> = (0..20_001).map(|n| (n.to_string(), "")).collect();
    is_refused("a.zip", &zip(&many), "limit of 20000 files");
    let nested =
        |depth| (1..depth).fold(zip(&[("main.c", OK)]), |inner, _| zip(&[("a.zip", inner)]));
    check("a.zip", &nested(3)).passes();
    is_refused("a.zip", &nested(4), "nested too deeply");
}

#[test]
fn an_entry_for_the_top_folder_is_no_absolute_path() {
    let archive = zip(&[("/", ""), ("main.c", OK), ("build/_deps/lib-src/main.c", WRONG)]);
    Assignment::new().check(&[("dropbox.zip", archive)]).passes().repaired(&[]);
}

#[test]
fn links_and_dropped_files_count_towards_what_is_unpacked() {
    let program = format!("\x7fELF{}", "\0".repeat(1 << 20));
    let names: Vec<_> = (0..200).map(|n| format!("link{n}")).collect();
    let links = names.iter().map(|name| (&name[..], EntryType::Symlink, "game"));
    let files = [("main.c", EntryType::Regular, OK), ("game", EntryType::Regular, &program)];
    is_refused(
        "a.tgz",
        &tar_gz(&files.into_iter().chain(links).collect::<Vec<_>>()),
        "far more than its size",
    );
}

#[test]
fn deep_paths_and_thousands_of_folders_are_refused() {
    is_refused(
        "a.zip",
        &zip(&[("main.c", OK), (&("a/".repeat(50) + "x"), "")]),
        "limit is 40 folders",
    );
    let folders: Vec<_> = (0..2001).map(|n| (format!("{n}/x"), "")).collect();
    is_refused("a.zip", &zip(&folders), "limit of 2000 folders");
}
