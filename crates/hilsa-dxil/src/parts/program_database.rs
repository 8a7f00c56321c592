//! A PDB file, which for a shader is only a wrapper: a multi-stream file with a container as its sixth stream.

use super::bytes::{Bytes, from_words};

const MAGIC: &[u8; 32] = b"Microsoft C/C++ MSF 7.00\r\n\x1aDS\0\0\0";
const BLOCK: usize = 512;
/// After the header and the two maps of free blocks.
const FIRST_FREE_BLOCK: u32 = 3;

/// `hash` is what ties the file to its shader.
pub(super) fn write(container: &[u8], hash: &[u8]) -> Vec<u8> {
    const VERSION: u32 = 20000404;
    const NO_NAMED_STREAMS: [u32; 7] = [0, 0, 1, 0, 0, 0, 0];
    let (timestamp, age) = (0, 1);
    let identity = [&from_words([VERSION, timestamp, age]), hash, &from_words(NO_NAMED_STREAMS)].concat();
    let streams: [&[u8]; 6] = [&[], &identity, &[], &[], &[], container];

    // Each level lists the blocks of the one before: the streams, their directory, then the directory's map.
    let mut file = vec![0; FIRST_FREE_BLOCK as usize * BLOCK];
    let mut directory = from_words([streams.len() as u32].into_iter().chain(streams.map(|stream| stream.len() as u32)));
    streams.iter().for_each(|stream| directory.words(append_blocks(&mut file, stream)));
    let map = from_words(append_blocks(&mut file, &directory));
    let map = append_blocks(&mut file, &map);

    let mut header = MAGIC.to_vec();
    let free_block_map = 1;
    header.words([BLOCK as u32, free_block_map, map.end, directory.len() as u32, 0, map.start]);
    file[..header.len()].copy_from_slice(&header);
    file
}

/// Gives the numbers of the blocks.
fn append_blocks(file: &mut Vec<u8>, bytes: &[u8]) -> std::ops::Range<u32> {
    let first = (file.len() / BLOCK) as u32;
    file.extend_from_slice(bytes);
    file.resize(file.len().next_multiple_of(BLOCK), 0);
    first..(file.len() / BLOCK) as u32
}
