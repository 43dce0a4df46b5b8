//! The private folder in which surfaces listen.

use std::fs::{self, File};
use std::io;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tooltrail_store::files::private;

use crate::environment::Environment;
use crate::platform::sockets;
use crate::walk;

const CONNECT_TIMEOUT: Duration = Duration::from_millis(500);

#[derive(Clone)]
pub struct SocketFolder(PathBuf);

impl SocketFolder {
    pub fn of(environment: &Environment) -> Self {
        Self(environment.app_dirs.state.join("asks"))
    }

    /// The surfaces' sockets. The processes of some may have ended.
    pub(super) fn sockets(&self) -> impl Iterator<Item = PathBuf> + use<> {
        walk::with_extension(&self.0, "sock")
    }

    pub(super) fn new_socket_path(&self) -> PathBuf {
        self.0.join(tooltrail_runtime::random_id()).with_extension("sock")
    }

    /// The file whose lock says which process does the job that is called `name`.
    pub fn lock_path(&self, name: &str) -> PathBuf {
        self.0.join(format!("{:x}.lock", tooltrail_core::body::hash(name)))
    }

    /// Returns `None` if another process does that job.
    pub fn try_lock(&self, name: &str) -> Option<File> {
        private::try_lock(&self.lock_path(name))
    }
}

/// A socket gets its name only once it listens, so one that refuses is known to be left over.
pub fn bind(path: &Path) -> io::Result<UnixListener> {
    let temporary = path.with_extension("");
    private::create_folder_for(path)?;
    private::remove(&temporary);
    let listener = sockets::bind(&temporary)?;
    fs::rename(&temporary, path)?;
    Ok(listener)
}

/// Connects to a surface. A socket that was left over by an earlier run is removed.
pub fn connect(path: &Path) -> io::Result<UnixStream> {
    let connected = sockets::connect(path, CONNECT_TIMEOUT);
    if connected.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::ConnectionRefused) {
        private::remove(path);
    }
    connected
}
