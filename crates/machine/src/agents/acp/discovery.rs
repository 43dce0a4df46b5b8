//! Where the transcripts of hosted sessions are. Their home is tooltrail's own data folder.

use std::path::Path;

use crate::environment::Environment;
use crate::integration::{Discovery, Root};

pub const TRANSCRIPTS: &str = "hosted";
/// The folder in which each host holds a lock.
pub const LOCKS: &str = "hosts";

pub struct Hosted;

impl Discovery for Hosted {
    fn roots(&self, environment: &Environment) -> Vec<Root> {
        vec![Root::new(environment.app_dirs.data.join(TRANSCRIPTS), 1)]
    }

    fn home_of<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        let home = path.parent().filter(|folder| folder.ends_with(TRANSCRIPTS))?.parent()?;
        home.ends_with("tooltrail").then_some(home)
    }
}
