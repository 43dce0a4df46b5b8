//! Reads the process's environment once. Every other crate is given it as data.

use std::env;

use etcetera::BaseStrategy as _;
use tooltrail_machine::{AppDirs, Environment};

/// The name of our folder inside each of the system's folders for programs.
const APP_FOLDER: &str = "tooltrail";

/// A folder that the system cannot name, such as a working folder that has been deleted, is left
/// empty. Most commands work without it.
pub fn read() -> Environment {
    Environment {
        variables: env::vars_os().collect(),
        home: env::home_dir().unwrap_or_default(),
        working_folder: env::current_dir().unwrap_or_default(),
        program: env::current_exe().unwrap_or_default(),
        app_dirs: app_dirs(),
    }
}

fn app_dirs() -> AppDirs {
    let Ok(base) = etcetera::choose_base_strategy() else {
        // Without a home folder, our files are kept below the working folder.
        return AppDirs {
            config: APP_FOLDER.into(),
            data: APP_FOLDER.into(),
            state: APP_FOLDER.into(),
            cache: APP_FOLDER.into(),
        };
    };
    AppDirs {
        config: base.config_dir().join(APP_FOLDER),
        data: base.data_dir().join(APP_FOLDER),
        state: base.state_dir().unwrap_or_else(|| base.data_dir()).join(APP_FOLDER),
        cache: base.cache_dir().join(APP_FOLDER),
    }
}
