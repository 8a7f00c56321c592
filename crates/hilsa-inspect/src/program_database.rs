//! A shader's PDB file: streams that are scattered over blocks, one of which holds a container.

use crate::container::word;

const MAGIC: &[u8] = b"Microsoft C/C++ MSF 7.00\r\n\x1aDS\0\0\0";
const IDENTITY_STREAM: usize = 1;
const CONTAINER_STREAM: usize = 5;

pub struct Contents {
    /// The shader's, which ties the file to it.
    pub hash: [u8; 16],
    pub container: Vec<u8>,
}

pub fn read(file: &[u8]) -> Option<Contents> {
    let header = file.strip_prefix(MAGIC)?;
    let [block_size, directory_size, map] = [0, 12, 20].map(|offset| word(header, offset).map(|it| it as usize));
    let blocks = Blocks { file, size: block_size.filter(|&size| size != 0)? };
    let directory = blocks.gather(&mut file.get(map?.checked_mul(blocks.size)?..)?, directory_size?)?;

    // The directory has the number of streams, their sizes, and then the blocks of each.
    let mut numbers = directory.get((word(&directory, 0)? as usize).checked_mul(4)?..)?.get(4..)?;
    let stream = |index| blocks.gather(&mut numbers, word(&directory, 4 + 4 * index)? as usize);
    let mut streams = (0..=CONTAINER_STREAM).map(stream).collect::<Option<Vec<_>>>()?;
    Some(Contents { hash: *streams[IDENTITY_STREAM].get(12..)?.first_chunk()?, container: streams.pop()? })
}

struct Blocks<'a> {
    file: &'a [u8],
    size: usize,
}

impl Blocks<'_> {
    /// `length` bytes, from the blocks whose numbers it takes from the front of `numbers`.
    fn gather(&self, numbers: &mut &[u8], length: usize) -> Option<Vec<u8>> {
        let mut bytes = Vec::with_capacity(self.file.get(..length)?.len());
        while bytes.len() < length {
            let start = (word(numbers.split_off(..4)?, 0)? as usize).checked_mul(self.size)?;
            bytes.extend_from_slice(self.file.get(start..)?.get(..self.size.min(length - bytes.len()))?);
        }
        Some(bytes)
    }
}
