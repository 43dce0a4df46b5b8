//! One crate of the workspace: its dependencies and its source files.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::fs;
use std::path::Path;

use crate::module::{Module, Segments};

pub struct Package {
    /// The name of its folder.
    pub name: String,
    /// The names of the crates that it depends on, leaving out those that only its tests need.
    pub dependencies: BTreeSet<String>,
    /// Its source files, by their module's path. The root's path is empty.
    pub modules: BTreeMap<Segments, Module>,
}

impl Package {
    pub fn read(folder: &Path) -> Result<Self, Box<dyn Error>> {
        let manifest: toml::Table = fs::read_to_string(folder.join("Cargo.toml"))?.parse()?;
        let mut tables = vec![manifest.get("dependencies")];
        if let Some(targets) = manifest.get("target").and_then(toml::Value::as_table) {
            tables.extend(targets.values().map(|target| target.get("dependencies")));
        }
        let tables = tables.into_iter().flatten().filter_map(toml::Value::as_table);
        let mut package = Self {
            name: folder.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            dependencies: tables.flat_map(|table| table.keys().cloned()).collect(),
            modules: BTreeMap::new(),
        };
        let source = folder.join("src");
        let root = if source.join("lib.rs").exists() { "lib.rs" } else { "main.rs" };
        package.add_module(&source, &source.join(root), Vec::new())?;
        Ok(package)
    }

    /// Adds the module in `file`, and its children, whose files are in `folder`.
    fn add_module(
        &mut self,
        folder: &Path,
        file: &Path,
        path: Segments,
    ) -> Result<(), Box<dyn Error>> {
        let mut module = Module::parse(&fs::read_to_string(file)?)
            .map_err(|error| format!("{}: {error}", file.display()))?;
        // A registry declares the agents' folders in a macro, and uses each of them.
        if module.has_registry {
            for entry in fs::read_dir(folder)? {
                let entry = entry?;
                if entry.path().is_dir() {
                    module.add_registered_child(entry.file_name().to_string_lossy().into_owned());
                }
            }
        }
        for child in &module.children {
            let child_folder = folder.join(child);
            let mut child_file = child_folder.join("mod.rs");
            if !child_file.exists() {
                child_file = child_folder.with_extension("rs");
            }
            let mut child_path = path.clone();
            child_path.push(child.clone());
            self.add_module(&child_folder, &child_file, child_path)?;
        }
        self.modules.insert(path, module);
        Ok(())
    }

    /// A module's name for a message, such as `core::view::cards`.
    pub fn name_of(&self, module: &[String]) -> String {
        [std::slice::from_ref(&self.name), module].concat().join("::")
    }
}
