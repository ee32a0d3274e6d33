//! Removes what a program has left behind.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

/// Removes a tree whatever its modes and its depth. Each folder's subfolders are first moved to the
/// top, so that no path grows long.
pub fn remove_tree(top: &Path) {
    const ATTEMPTS: usize = 3;
    let unlock = |folder: &Path| fs::set_permissions(folder, Permissions::from_mode(0o700));
    // Another thread may still be writing when we are interrupted.
    for _ in 0..ATTEMPTS {
        if fs::remove_dir(top).is_ok() || unlock(top).is_err() {
            return;
        }
        let mut folders = vec![top.to_owned()];
        while let Some(folder) = folders.pop() {
            let entries: Vec<_> = fs::read_dir(&folder).into_iter().flatten().flatten().collect();
            for entry in entries {
                let path = entry.path();
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    let moved = top.join(format!("{:x}", fastrand::u64(..)));
                    let _ = unlock(&path);
                    folders.push(if fs::rename(&path, &moved).is_ok() { moved } else { path });
                } else {
                    let _ = fs::remove_file(path);
                }
            }
            let _ = fs::remove_dir(folder);
        }
    }
}
