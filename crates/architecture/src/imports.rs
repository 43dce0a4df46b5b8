//! Finds circles among the imports of a crate's files.
//!
//! A re-export counts as an import of the file that defines the item. Declaring a module is not an
//! import of it.

use petgraph::algo::tarjan_scc;
use petgraph::graphmap::DiGraphMap;

use crate::module::Segments;
use crate::package::Package;

/// Each group of files that import one another, as a list of the imports within the group.
pub fn circles(package: &Package) -> Vec<Vec<String>> {
    circles_between(package, |file| file)
}

/// The same, with all the files under one of the crate's top-level modules counted as one.
pub fn circles_between_folders(package: &Package) -> Vec<Vec<String>> {
    circles_between(package, |file| &file[..file.len().min(1)])
}

/// `node_of` gives the module that a file is counted as.
fn circles_between(package: &Package, node_of: fn(&[String]) -> &[String]) -> Vec<Vec<String>> {
    let mut graph = DiGraphMap::<&[String], String>::new();
    for (file, module) in &package.modules {
        for path in module.paths() {
            let Some(imported) = defining_module(package, file, &path) else { continue };
            if node_of(file) != node_of(imported) {
                let import = format!("{} uses {}", package.name_of(file), path.join("::"));
                graph.add_edge(node_of(file), node_of(imported), import);
            }
        }
    }
    let mut circles = Vec::new();
    for group in tarjan_scc(&graph).into_iter().filter(|group| group.len() > 1) {
        let mut imports = Vec::new();
        for (from, to, import) in graph.all_edges() {
            if group.contains(&from) && group.contains(&to) {
                imports.push(import.clone());
            }
        }
        circles.push(imports);
    }
    circles
}

/// The module that defines what `path` names when it is written in the module `from`. Returns
/// `None` for a path into another crate, and for one that names a module and no item.
fn defining_module<'p>(
    package: &'p Package,
    from: &[String],
    path: &[String],
) -> Option<&'p Segments> {
    let mut current = from.to_vec();
    for (index, segment) in path.iter().enumerate() {
        let (key, module) = package.modules.get_key_value(&current)?;
        match segment.as_str() {
            "crate" => current.clear(),
            "self" => {}
            "super" => current.truncate(current.len().checked_sub(1)?),
            name if module.children.contains(name) => current.push(name.to_owned()),
            _ if index == 0 => return None,
            name => {
                return match module.aliases.get(name) {
                    Some(target) => {
                        defining_module(package, key, &[target, &path[index + 1..]].concat())
                    }
                    None => Some(key),
                };
            }
        }
    }
    None
}
