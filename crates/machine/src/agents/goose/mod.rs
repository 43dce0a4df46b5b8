//! Goose keeps its sessions in a database. Before 1.10 it wrote a file for each, in the same folder.

mod tables;

use tooltrail_core::formats::Agent;

use crate::environment::Environment;
use crate::integration::{Discovery, Integration, Root, SessionDatabase, WholeSessions};

pub(super) const INTEGRATION: Integration = Integration::new(Agent::Goose, &Goose);

struct Goose;

impl Discovery for Goose {
    fn variables(&self) -> &'static [&'static str] {
        &["GOOSE_PATH_ROOT"]
    }

    fn roots(&self, environment: &Environment) -> Vec<Root> {
        let data = match environment.path_in("GOOSE_PATH_ROOT") {
            Some(root) => root.join("data"),
            None if cfg!(windows) => {
                environment.path_in_or("APPDATA", "AppData/Roaming").join("Block/goose/data")
            }
            None => environment.data_home().join("goose"),
        };
        vec![Root::new(data.join("sessions"), 1).without_sub_folders()]
    }

    fn database(&self) -> Option<&'static dyn SessionDatabase> {
        Some(&WholeSessions(&tables::TABLES))
    }
}
