//! Tells ordinary files from pipes, sockets and devices. Opening or reading one of those can wait
//! for ever.

use std::fs::{File, FileType};
use std::io;
use std::os::unix::fs::FileTypeExt as _;
use std::path::Path;

/// What to call something that is neither a file, a folder nor a link.
pub fn special_kind(kind: FileType) -> Option<&'static str> {
    if kind.is_fifo() {
        Some("a named pipe (FIFO)")
    } else if kind.is_socket() {
        Some("a socket")
    } else if kind.is_char_device() || kind.is_block_device() {
        Some("a device")
    } else {
        None
    }
}

/// Opens a file for reading, unless it is a pipe, a socket or a device.
pub fn open_ordinary(path: &Path) -> io::Result<File> {
    match special_kind(path.metadata()?.file_type()) {
        Some(kind) => Err(io::Error::other(format!("it is {kind}, not a file"))),
        None => File::open(path),
    }
}
