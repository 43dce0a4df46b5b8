//! What JavaScript calls. It writes a request into a buffer that it is lent, and reads the reply from there.

use std::cell::RefCell;

use crate::Host;

thread_local! {
    static HOST: RefCell<Host> = RefCell::default();
    static BUFFER: RefCell<Vec<u8>> = RefCell::default();
}

/// Makes the buffer this long, and returns its address.
#[unsafe(no_mangle)]
pub extern "C" fn lend(length: usize) -> *mut u8 {
    BUFFER.set(vec![0; length]);
    BUFFER.with_borrow_mut(Vec::as_mut_ptr)
}

/// The first `length` bytes of the buffer are the request, and the rest are to be fed to the
/// transcript. Returns the reply's length.
#[unsafe(no_mangle)]
pub extern "C" fn run(length: usize) -> usize {
    BUFFER.with_borrow_mut(|buffer| {
        let (request, bytes) = buffer.split_at(length);
        *buffer = HOST.with_borrow_mut(|host| host.run(request, bytes)).into_bytes();
        buffer.len()
    })
}

/// The address of the last reply.
#[unsafe(no_mangle)]
pub extern "C" fn reply() -> *const u8 {
    BUFFER.with_borrow(Vec::as_ptr)
}
