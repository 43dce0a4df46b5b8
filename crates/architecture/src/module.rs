//! One source file: the paths that it mentions, and the names that it imports.

use std::collections::{BTreeMap, BTreeSet};

use syn::visit::{self, Visit};
use syn::{Attribute, Expr, ExprAssign, ItemMod, ItemUse, Local, Pat, UseTree, Visibility};

/// The segments of a path such as `std::fs::File`.
pub type Segments = Vec<String>;

#[derive(Default)]
pub struct Module {
    /// The modules that it declares and that have files of their own.
    pub children: BTreeSet<String>,
    /// What each name that it imports or re-exports stands for.
    pub aliases: BTreeMap<String, Segments>,
    /// Each path in its code and its private imports. A mere re-export is not among them.
    mentions: BTreeSet<Segments>,
    /// How many values it discards with `_ =` or `let _ =`.
    pub discards: usize,
    /// True if it calls the macro `agents!`.
    pub has_registry: bool,
}

impl Module {
    /// Modules for tests are left out.
    pub fn parse(text: &str) -> syn::Result<Self> {
        let mut module = Self::default();
        module.visit_file(&syn::parse_file(text)?);
        Ok(module)
    }

    /// The paths that it mentions, with each imported name replaced by what it stands for.
    pub fn paths(&self) -> impl Iterator<Item = Segments> {
        self.mentions.iter().map(|path| match self.aliases.get(&path[0]) {
            Some(target) => [target, &path[1..]].concat(),
            None => path.clone(),
        })
    }

    pub fn add_registered_child(&mut self, name: String) {
        self.mentions.insert(vec![name.clone(), "(registered)".to_owned()]);
        self.children.insert(name);
    }

    fn add_import(&mut self, tree: &UseTree, mut prefix: Segments, is_private: bool) {
        let (name, alias) = match tree {
            UseTree::Path(path) => {
                prefix.push(path.ident.to_string());
                return self.add_import(&path.tree, prefix, is_private);
            }
            UseTree::Group(group) => {
                for item in &group.items {
                    self.add_import(item, prefix.clone(), is_private);
                }
                return;
            }
            UseTree::Glob(_) => {
                if is_private {
                    prefix.push("*".to_owned());
                    self.mentions.insert(prefix);
                }
                return;
            }
            UseTree::Name(name) => (name.ident.to_string(), None),
            UseTree::Rename(rename) => (rename.ident.to_string(), Some(rename.rename.to_string())),
        };
        let is_module = name == "self";
        if !is_module {
            prefix.push(name);
        }
        if is_private && !is_module {
            self.mentions.insert(prefix.clone());
        }
        if let Some(alias) = alias.or_else(|| prefix.last().cloned()) {
            self.aliases.insert(alias, prefix);
        }
    }
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| {
        let condition = attribute.parse_args::<syn::Ident>();
        attribute.path().is_ident("cfg") && condition.is_ok_and(|name| name == "test")
    })
}

impl<'ast> Visit<'ast> for Module {
    fn visit_item_mod(&mut self, item: &'ast ItemMod) {
        if is_for_tests(&item.attrs) {
            return;
        }
        if item.content.is_none() {
            self.children.insert(item.ident.to_string());
        }
        visit::visit_item_mod(self, item);
    }

    fn visit_item_use(&mut self, item: &'ast ItemUse) {
        self.add_import(&item.tree, Vec::new(), matches!(item.vis, Visibility::Inherited));
    }

    /// The `super` of `pub(super)` is not an import.
    fn visit_visibility(&mut self, _: &'ast Visibility) {}

    fn visit_path(&mut self, path: &'ast syn::Path) {
        self.mentions.insert(path.segments.iter().map(|part| part.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    /// Most macros take expressions. The arguments of the others are not looked at.
    fn visit_macro(&mut self, call: &'ast syn::Macro) {
        self.has_registry |= call.path.is_ident("agents");
        let parser = syn::punctuated::Punctuated::<Expr, syn::Token![,]>::parse_terminated;
        for argument in call.parse_body_with(parser).iter().flatten() {
            self.visit_expr(argument);
        }
    }

    fn visit_expr_assign(&mut self, assignment: &'ast ExprAssign) {
        if matches!(*assignment.left, Expr::Infer(_)) {
            self.discards += 1;
        }
        visit::visit_expr_assign(self, assignment);
    }

    fn visit_local(&mut self, local: &'ast Local) {
        if matches!(local.pat, Pat::Wild(_)) {
            self.discards += 1;
        }
        visit::visit_local(self, local);
    }
}
