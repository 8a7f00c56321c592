//! The `Buffers` of a pipeline file.

use std::io;
use std::path::Path;

use hilsa_cpu::texture::Channel;

use super::files::{self, Contents};
use super::yaml::{Fields, Node};
use super::{Data, Extent, LONGEST_SIDE, MOST_BYTES, MOST_DESCRIPTORS, numbers};
use crate::Problem;

pub type Load<'l> = dyn FnMut(&str) -> io::Result<Vec<u8>> + 'l;

/// Direct3D's limit.
const MOST_LAYERS: u32 = 2048;

pub struct Reader<'r, 'l> {
    load: &'r mut Load<'l>,
    /// The bytes and the descriptors of the buffers so far.
    taken: (usize, usize),
}

impl<'r, 'l> Reader<'r, 'l> {
    pub fn new(load: &'r mut Load<'l>) -> Self {
        Reader { load, taken: (0, 0) }
    }

    pub fn buffer(&mut self, node: Node) -> Result<Data, Problem> {
        let fields = node.fields("Name Format Channels Stride ArraySize Data FillSize FillValue File OutputProps")?;
        let (name, format) = (fields.required("Name")?.text()?.to_owned(), fields.required("Format")?);
        let channel = numbers::format(format)?;
        let channels = fields.optional("Channels", |it| it.within(1, 4))?.map(|count| count as u8);
        // The stride that counts is that of the shader's declaration.
        fields.optional("Stride", Node::uint)?;
        let count = fields.optional("ArraySize", |it| it.within(1, MOST_DESCRIPTORS))?.unwrap_or(1) as usize;
        let extent = fields.optional("OutputProps", extent)?.flatten();
        let mut data =
            Data { name, channel, is_hex: format.text()?.starts_with("Hex"), channels, extent, elements: Vec::new() };
        let fill_size = fields.get("FillSize").filter(|size| !matches!(size.uint(), Ok(0)));
        match (fields.get("Data"), fill_size, fields.get("File")) {
            (Some(list), None, None) => data.elements = self.listed(list, count, channel)?,
            (None, Some(size), None) => data.elements = self.filled(&fields, size, count, channel)?,
            (None, None, Some(file)) => self.fill_from_file(&mut data, file, count)?,
            _ => return Err(node.problem("a buffer needs one of 'Data', 'FillSize' and 'File'")),
        }
        data.channels.get_or_insert(1);
        Ok(data)
    }

    /// Is called before the memory is allocated, wherever a short file could ask for much.
    fn take(&mut self, node: Node, bytes: usize, count: usize) -> Result<(), Problem> {
        self.taken = (self.taken.0.saturating_add(bytes.saturating_mul(count)), self.taken.1 + count);
        if self.taken.0 > MOST_BYTES || self.taken.1 > MOST_DESCRIPTORS as usize {
            let limits = format!("{} MiB and {MOST_DESCRIPTORS} resources", MOST_BYTES >> 20);
            return Err(node.problem(format_args!("the buffers together pass the limit of {limits}")));
        }
        Ok(())
    }

    fn listed(&mut self, list: Node, count: usize, channel: Channel) -> Result<Vec<Vec<u8>>, Problem> {
        let lists: Vec<_> = if count == 1 { vec![list] } else { list.list()?.collect() };
        let length = lists.first().map_or(Ok(0), |first| first.list().map(|items| items.len()))?;
        if lists.len() != count || lists.iter().any(|other| other.list().is_ok_and(|items| items.len() != length)) {
            return Err(list.problem(format_args!("an 'ArraySize' of {count} needs as many lists, all of one length")));
        }
        self.take(list, length * channel.bytes(), count)?;
        lists.into_iter().map(|list| numbers::list(list, channel)).collect()
    }

    fn filled(&mut self, fields: &Fields, size: Node, count: usize, channel: Channel) -> Result<Vec<Vec<u8>>, Problem> {
        let (bytes, unit) = (size.uint()? as usize, channel.bytes());
        if !bytes.is_multiple_of(unit) {
            return Err(size.problem(format_args!("'FillSize' counts bytes, and {bytes} is not a multiple of {unit}")));
        }
        self.take(size, bytes, count)?;
        let bits = fields.optional("FillValue", |value| numbers::bits(value, channel))?.unwrap_or(0);
        Ok(vec![bits.to_le_bytes()[..unit].repeat(bytes / unit); count])
    }

    fn fill_from_file(&mut self, data: &mut Data, node: Node, count: usize) -> Result<(), Problem> {
        let path =
            Path::new(node.path()).parent().unwrap_or(Path::new("")).join(node.text()?).to_string_lossy().into_owned();
        let unreadable = |reason| node.problem(format_args!("cannot read '{path}': {reason}"));
        let bytes = (self.load)(&path).map_err(|error| unreadable(error.to_string()))?;
        let Contents { bytes, channels, extent } = files::read(&path, bytes, data).map_err(unreadable)?;
        self.take(node, bytes.len() / count, count)?;
        if !bytes.len().is_multiple_of(count * data.channel.bytes()) {
            let reason = format!("its {} bytes are not a multiple of {}", bytes.len(), count * data.channel.bytes());
            return Err(unreadable(reason));
        }
        let length = bytes.len() / count;
        data.elements = (0..count).map(|index| bytes[index * length..][..length].to_vec()).collect();
        (data.channels, data.extent) = (data.channels.or(channels), data.extent.or(extent));
        Ok(())
    }
}

/// LLVM's tool prints a width of zero for what is no texture.
fn extent(node: Node) -> Result<Option<Extent>, Problem> {
    let fields = node.fields("Width Height Depth MipLevels ArraySlices")?;
    let width = fields.required("Width")?.within(0, LONGEST_SIDE)?;
    if width == 0 {
        return Ok(None);
    }
    let number = |key, most| fields.optional(key, |it| it.within(1, most)).map(|given| given.unwrap_or(1));
    let sides = [width, number("Height", LONGEST_SIDE)?, number("Depth", MOST_LAYERS)?];
    Ok(Some(Extent {
        sides,
        mips: number("MipLevels", LONGEST_SIDE.ilog2() + 1)?,
        layers: number("ArraySlices", MOST_LAYERS)?,
    }))
}
