//! The parts of a container.

/// The four letters that name a part.
pub type Kind = [u8; 4];

pub const PROGRAM: Kind = *b"DXIL";
pub const DEBUG_PROGRAM: Kind = *b"ILDB";
pub const STATISTICS: Kind = *b"STAT";
pub const RUNTIME_DATA: Kind = *b"RDAT";

const MAGIC: &[u8] = b"DXBC";

/// The little-endian word at a byte offset.
pub fn word(bytes: &[u8], offset: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?))
}

pub struct Parts<'a>(pub Vec<(Kind, &'a [u8])>);

impl<'a> Parts<'a> {
    pub fn read(container: &'a [u8]) -> Option<Parts<'a>> {
        const COUNT_OFFSET: usize = 28;
        container.starts_with(MAGIC).then(|| Parts::listed(container, COUNT_OFFSET))?
    }

    /// A container, or else parts that follow one another, which is how DXC gives reflection data.
    pub fn read_loosely(mut bytes: &'a [u8]) -> Option<Parts<'a>> {
        if bytes.starts_with(MAGIC) {
            return Parts::read(bytes);
        }
        let mut parts = Vec::new();
        while !bytes.is_empty() {
            let (kind, contents) = part(bytes)?;
            parts.push((kind, contents));
            bytes = &bytes[8 + contents.len()..];
        }
        Some(Parts(parts))
    }

    /// The parts whose count, and then whose offsets, lie at `start`.
    pub fn listed(bytes: &'a [u8], start: usize) -> Option<Parts<'a>> {
        let offsets = (1..=word(bytes, start)? as usize).map(|index| word(bytes, start + 4 * index));
        offsets.map(|offset| part(bytes.get(offset? as usize..)?)).collect::<Option<_>>().map(Parts)
    }

    pub fn find(&self, kind: Kind) -> Option<&'a [u8]> {
        self.0.iter().find(|part| part.0 == kind).map(|part| part.1)
    }

    /// The program part that says most about the shader's buffers.
    pub fn reflected(&self) -> Option<&'a [u8]> {
        [STATISTICS, DEBUG_PROGRAM, PROGRAM].into_iter().find_map(|kind| self.find(kind))
    }
}

fn part(bytes: &[u8]) -> Option<(Kind, &[u8])> {
    Some((*bytes.first_chunk()?, bytes.get(8..)?.get(..word(bytes, 4)? as usize)?))
}
