//! Reads a project's Cargo.toml files, and rewrites them for an offline build.

use toml::{Table, Value};

use super::crates::{self, Wanted};
use crate::build::project::{FileId, Project};
use crate::build::repair::Repair;
use crate::build::workspace::Workspace;
use crate::build::{Failure, Outcome, Request, diagnostics};
use crate::model::{Result, path};
use crate::text::{self, harmless, shorten};

const PROGRAM: &str = Workspace::PROGRAM;
/// Each `rand` has changed its interface, and tutorials teach all of them.
const RAND_VERSIONS: [&str; 3] = ["0.8", "0.9", "*"];

#[derive(Default)]
pub struct Manifests {
    /// The folder of the program's package.
    pub folder: String,
    pub binary: String,
    pub crates: Vec<Wanted>,
    /// The names and versions of the registry's crates in the lock file.
    pub locked: Vec<(String, String)>,
    pub repairs: Vec<Repair>,
    /// By folder.
    tables: Vec<(String, Table)>,
}

impl Manifests {
    pub fn read(project: &Project, request: Request) -> Outcome<Self> {
        let tree = &project.tree;
        let own = project.nearest("cargo.toml");
        let around = |file: &FileId| path::distance(&tree[*file].path, project.entry_path()).0 == 0;
        let is_workspace = |file: &FileId| {
            parse(project, *file).is_ok_and(|table| table.contains_key("workspace"))
        };
        let root = tree.named("cargo.toml").filter(around).find(is_workspace).or(own);
        let root = root.map_or("", |root| tree[root].path.as_str());
        let mut manifests = Self::default();
        for file in
            tree.named("cargo.toml").filter(|file| path::distance(root, &tree[*file].path).0 == 0)
        {
            let place = &tree[file].path;
            let mut table = parse(project, file)?;
            manifests.check_dependencies(&mut table, project, request)?;
            if Some(file) == own {
                manifests.folder = path::folder(place).to_owned();
                manifests.name_binary(&mut table, project);
            }
            // Without this, Cargo would look for a workspace in the folders above.
            if place == root {
                table.entry("workspace").or_insert_with(|| Table::new().into());
            }
            manifests.tables.push((path::folder(place).to_owned(), table));
        }
        let is_beside_root = |file: &FileId| path::folder(&tree[*file].path) == path::folder(root);
        let lock = tree.named("cargo.lock").find(is_beside_root);
        manifests.locked =
            lock.and_then(|file| crates::locked(&parse(project, file).ok()?)).unwrap_or_default();
        manifests.crates.sort();
        Ok(manifests)
    }

    /// Manifests for loose files that use the spec's crates; none where they use none.
    pub fn guesses(project: &Project, request: Request) -> Vec<Self> {
        let used: Vec<_> =
            request.settings.crates.iter().filter(|name| is_used(project, name)).collect();
        let versions = match used[..] {
            [] => &[],
            _ if used.iter().any(|name| *name == "rand") => &RAND_VERSIONS[..],
            _ => &["*"],
        };
        let guess = |rand_version: &&str| {
            let wanted = |name: &&String| {
                Wanted::new(name, if *name == "rand" { rand_version } else { "*" })
            };
            let crates: Vec<_> = used.iter().map(wanted).collect();
            let listed: Table =
                crates.iter().map(|c| (c.name.clone(), c.version.as_str().into())).collect();
            let entry = project.entry_path();
            let table = toml::toml! {
                dependencies = listed
                package = { name = PROGRAM, edition = "2021", autobins = false, build = false }
                bin = [{ name = PROGRAM, path = entry }]
                workspace = {}
            };
            let (binary, tables) = (PROGRAM.to_owned(), vec![(String::new(), table)]);
            Self { binary, crates, repairs: vec![Repair::Manifest], tables, ..Self::default() }
        };
        versions.iter().map(guess).collect()
    }

    /// The lock file goes, because it has decided which crates are at hand, and may name others too.
    pub fn write(&self, workspace: &Workspace) -> Result<()> {
        self.tables.iter().try_for_each(|(folder, table)| {
            std::fs::remove_file(workspace.source_folder(folder).join("Cargo.lock")).ok();
            let place = path::join(Workspace::SOURCE, &path::join(folder, "Cargo.toml"));
            workspace.write(&place, table.to_string().as_bytes())
        })
    }

    /// Notes the crates that are needed. Those for tests or for Windows alone are dropped.
    fn check_dependencies(
        &mut self,
        manifest: &mut Table,
        project: &Project,
        request: Request,
    ) -> Outcome<()> {
        self.check_section(manifest, project, request)?;
        if let Some(Value::Table(workspace)) = manifest.get_mut("workspace") {
            self.check_section(workspace, project, request)?;
        }
        if let Some(Value::Table(targets)) = manifest.get_mut("target") {
            targets.retain(|target, _| !target.contains("windows") || target.contains("not("));
            for section in targets.iter_mut().filter_map(|(_, section)| section.as_table_mut()) {
                self.check_section(section, project, request)?;
            }
        }
        Ok(())
    }

    fn check_section(
        &mut self,
        section: &mut Table,
        project: &Project,
        request: Request,
    ) -> Outcome<()> {
        section.remove("dev-dependencies");
        for heading in ["dependencies", "build-dependencies"] {
            let Some(Value::Table(list)) = section.get_mut(heading) else { continue };
            for (key, dependency) in list.clone() {
                let field = |name| dependency.get(name).and_then(Value::as_str);
                let name = field("package").unwrap_or(&key);
                if field("path").is_some() || dependency.get("workspace").is_some() {
                    continue;
                } else if request.settings.crates.iter().any(|allowed| allowed == name) {
                    self.crates.push(Wanted::from_manifest(name, heading, &dependency));
                } else if request.settings.repairs && !is_used(project, &key) {
                    list.remove(&key);
                    self.repairs.push(Repair::UnusedCrate(key));
                } else {
                    return Err(not_allowed(name, &request.settings.crates));
                }
            }
        }
        Ok(())
    }

    /// Finds the target that is built from the entry file, or adds one.
    fn name_binary(&mut self, manifest: &mut Table, project: &Project) {
        let entry = path::relative(&self.folder, project.entry_path());
        let text = |value: &Value, key| Some(value.get(key)?.as_str()?.to_owned());
        let listed = manifest.get("bin").and_then(Value::as_array).cloned().unwrap_or_default();
        let has_path = |bin: &&Value| {
            text(bin, "path").and_then(|p| path::resolve("", &p)).as_ref() == Some(&entry)
        };
        let by_path = listed.iter().find(has_path).and_then(|bin| text(bin, "name"));
        let by_place = match entry.split('/').collect::<Vec<_>>()[..] {
            ["src", "main.rs"] => manifest.get("package").and_then(|package| text(package, "name")),
            ["src", "bin", name, "main.rs"] => Some(name.to_owned()),
            ["src", "bin", file] => Some(path::stem(file).to_owned()),
            _ => None,
        };
        self.binary = by_path.or(by_place).unwrap_or_else(|| {
            manifest.extend(toml::toml! { bin = [{ name = PROGRAM, path = entry }] });
            self.repairs.push(Repair::Manifest);
            PROGRAM.to_owned()
        });
    }
}

fn parse(project: &Project, file: FileId) -> Outcome<Table> {
    let node = &project.tree[file];
    text::decode(&node.bytes).parse().map_err(|error: toml::de::Error| Failure {
        log: diagnostics::excerpt(error.to_string().lines()),
        ..Failure::new(format!("{} is not valid TOML.", harmless(&node.path)))
    })
}

fn is_used(project: &Project, name: &str) -> bool {
    let (tree, name) = (&project.tree, name.replace('-', "_"));
    tree.files().filter(|file| tree.is_rust(*file)).any(|file| {
        let mut pairs = tree.tokens(file).zip(tree.tokens(file).skip(1));
        pairs.any(|(first, second)| {
            (first.text, second.text) == (&name, "::")
                || (matches!(first.text, "use" | "crate") && second.text == name)
        })
    })
}

fn not_allowed(name: &str, allowed: &[String]) -> Failure {
    let allowed =
        if allowed.is_empty() { "none".to_owned() } else { format!("only {}", allowed.join(", ")) };
    let name = harmless(&shorten(name, 100)).into_owned();
    Failure::new(format!(
        "The program uses the crate `{name}`, and this assignment allows {allowed}."
    ))
}
