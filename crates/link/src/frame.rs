//! A frame: a marker byte, a kind, a request's id, a length, and that many bytes.

use std::io::{self, Read, Write};

/// No UTF-8 text has this byte, so a line that another program prints is never taken for a frame.
const MARKER: u8 = 0xF8;
pub const MAX_BODY_BYTES: usize = 32 << 20;
/// The far side sends this many replies to a request before it waits for one to be taken.
pub const WINDOW: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Request = 1,
    /// One reply has been taken, so one more may be sent.
    Taken = 2,
    Cancel = 3,
    Ping = 4,
    Reply = 5,
    End = 6,
    /// It answers the oldest ping, and has the far side's time.
    Pong = 7,
}

pub struct Frame {
    pub kind: Kind,
    pub id: u32,
    pub body: Vec<u8>,
}

impl Frame {
    pub fn empty(kind: Kind, id: u32) -> Self {
        Self { kind, id, body: Vec::new() }
    }

    pub fn write(&self, output: &mut dyn Write) -> io::Result<()> {
        let mut bytes = vec![MARKER, self.kind as u8];
        bytes.extend(self.id.to_le_bytes());
        bytes.extend((self.body.len() as u32).to_le_bytes());
        bytes.extend(&self.body);
        output.write_all(&bytes)?;
        output.flush()
    }

    /// An error of the kind `InvalidData` says that the bytes are no frame.
    pub fn read(input: &mut dyn Read) -> io::Result<Self> {
        use Kind::{Cancel, End, Ping, Pong, Reply, Request, Taken};
        let [marker, kind] = read_array(input)?;
        let mut kinds = [Request, Taken, Cancel, Ping, Reply, End, Pong].into_iter();
        let Some(kind) = kinds.find(|&known| marker == MARKER && known as u8 == kind) else {
            return Err(invalid("something that is not tooltrail's"));
        };
        let id = u32::from_le_bytes(read_array(input)?);
        let length = u32::from_le_bytes(read_array(input)?) as usize;
        if length > MAX_BODY_BYTES {
            return Err(invalid("a message that is too long"));
        }
        let mut body = vec![0; length];
        input.read_exact(&mut body)?;
        Ok(Self { kind, id, body })
    }
}

fn read_array<const LENGTH: usize>(input: &mut dyn Read) -> io::Result<[u8; LENGTH]> {
    let mut bytes = [0; LENGTH];
    input.read_exact(&mut bytes)?;
    Ok(bytes)
}

pub fn invalid(what: &str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, what)
}
