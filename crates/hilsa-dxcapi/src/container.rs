//! Reading the parts of a DXIL container, and `IDxcContainerReflection`.

use std::sync::{Mutex, PoisonError};

use crate::abi::{Guid, Out, Outcome, Status, answer, fill, guard};
use crate::blob::Blob;
use crate::com::{Borrowed, Class, Foreign, Handle, Table, This, interface};
use crate::reflection;

const CONTAINER_REFLECTION: Guid = Guid::new(0xd2c21b26_8350_4bdc_976a_331ce6f4c54c);

pub type Kind = [u8; 4];

pub const PROGRAM: Kind = *b"DXIL";
pub const DEBUG_PROGRAM: Kind = *b"ILDB";
pub const STATISTICS: Kind = *b"STAT";
pub const RUNTIME_DATA: Kind = *b"RDAT";

/// The little-endian word at a byte offset.
pub fn word(bytes: &[u8], offset: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?))
}

pub struct Parts<'a>(Vec<(Kind, &'a [u8])>);

impl<'a> Parts<'a> {
    pub fn read(container: &'a [u8]) -> Outcome<Parts<'a>> {
        const COUNT_OFFSET: usize = 28;
        let parts = container.starts_with(b"DXBC").then(|| Parts::listed(container, COUNT_OFFSET));
        parts.flatten().ok_or(Status::INVALID_CONTAINER)
    }

    /// A container, or else parts that follow one another, which is how DXC gives reflection data.
    pub fn read_loosely(mut bytes: &'a [u8]) -> Outcome<Parts<'a>> {
        if bytes.starts_with(b"DXBC") {
            return Parts::read(bytes);
        }
        let mut parts = Vec::new();
        while !bytes.is_empty() {
            parts.push(part(bytes).ok_or(Status::INVALID_ARGUMENT)?);
            bytes = &bytes[8 + parts[parts.len() - 1].1.len()..];
        }
        Ok(Parts(parts))
    }

    /// The parts whose count, and then whose offsets, lie at `start`.
    pub fn listed(bytes: &'a [u8], start: usize) -> Option<Parts<'a>> {
        let offsets = (1..=word(bytes, start)? as usize).map(|index| word(bytes, start + 4 * index));
        offsets.map(|offset| part(bytes.get(offset? as usize..)?)).collect::<Option<_>>().map(Parts)
    }

    pub fn find(&self, kind: Kind) -> Option<&'a [u8]> {
        self.0.iter().find(|part| part.0 == kind).map(|part| part.1)
    }

    fn at(&self, index: u32) -> Outcome<(Kind, &'a [u8])> {
        self.0.get(index as usize).copied().ok_or(Status::OUT_OF_BOUNDS)
    }
}

fn part(bytes: &[u8]) -> Option<(Kind, &[u8])> {
    Some((*bytes.first_chunk()?, bytes.get(8..)?.get(..word(bytes, 4)? as usize)?))
}

#[derive(Default)]
pub struct ContainerReflection(Mutex<Option<Foreign>>);

impl ContainerReflection {
    fn with_parts<T>(&self, read: impl FnOnce(Parts) -> Outcome<T>) -> Outcome<T> {
        let container = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        read(Parts::read(container.as_ref().ok_or(Status::INVALID_STATE)?.borrow().bytes()?)?)
    }
}

impl Class for ContainerReflection {
    const TABLES: &[Table] = &[interface![load, part_count, part_kind, part_content, find_part, part_reflection]];

    fn table_of(&self, interface: Guid) -> Option<usize> {
        (interface == CONTAINER_REFLECTION).then_some(0)
    }
}

/// A null blob unloads the container.
extern "system" fn load(this: This<ContainerReflection>, container: Option<Borrowed>) -> Status {
    guard(|| {
        if let Some(container) = container {
            Parts::read(container.bytes()?).map_err(|_| Status::INVALID_ARGUMENT)?;
        }
        *this.0.lock().unwrap_or_else(PoisonError::into_inner) = container.map(Borrowed::retain);
        Ok(())
    })
}

extern "system" fn part_count(this: This<ContainerReflection>, out: Out<u32>) -> Status {
    fill(out, || this.with_parts(|parts| Ok(parts.0.len() as u32)))
}

extern "system" fn part_kind(this: This<ContainerReflection>, index: u32, out: Out<u32>) -> Status {
    fill(out, || this.with_parts(|parts| Ok(u32::from_le_bytes(parts.at(index)?.0))))
}

extern "system" fn part_content(this: This<ContainerReflection>, index: u32, out: Out<Option<Handle>>) -> Status {
    answer(out, || this.with_parts(|parts| Ok(Blob::binary(parts.at(index)?.1))))
}

extern "system" fn find_part(this: This<ContainerReflection>, kind: u32, out: Out<u32>) -> Status {
    let position = |parts: Parts| parts.0.iter().position(|part| part.0 == kind.to_le_bytes());
    fill(out, || this.with_parts(|parts| position(parts).map(|index| index as u32).ok_or(Status::NOT_FOUND)))
}

extern "system" fn part_reflection(
    this: This<ContainerReflection>,
    index: u32,
    interface: Option<&Guid>,
    out: Out<Option<Handle>>,
) -> Status {
    answer(out, || {
        this.with_parts(|parts| match parts.at(index)?.0 {
            PROGRAM | DEBUG_PROGRAM | STATISTICS => reflection::create(&parts, interface),
            _ => Err(Status::NOT_IMPLEMENTED),
        })
    })
}
