//! A buffer's `File`: a PNG image or a NumPy array, whose numbers are converted to the buffer's format, or raw bytes.

use std::io::Cursor;
use std::path::Path;

use hilsa_cpu::texture::{Channel, little_endian};
use hilsa_ir::Scalar;

use super::yaml::{File, Node};
use super::{Data, Extent, MOST_BYTES, numbers};

/// A file's bytes, and what it says of their arrangement.
pub struct Contents {
    pub bytes: Vec<u8>,
    pub channels: Option<u8>,
    pub extent: Option<Extent>,
}

pub fn read(path: &str, bytes: Vec<u8>, buffer: &Data) -> Result<Contents, String> {
    match Path::new(path).extension().map(|it| it.to_ascii_lowercase()) {
        Some(extension) if extension == "png" => png(&bytes, buffer),
        Some(extension) if extension == "npy" => npy(&bytes, buffer.channel),
        _ => Ok(Contents { bytes, channels: None, extent: None }),
    }
}

fn check_size(numbers: usize, channel: Channel) -> Result<(), String> {
    match numbers.saturating_mul(channel.bytes()) {
        ..=MOST_BYTES => Ok(()),
        _ => Err(format!("its numbers pass the limit of {} MiB", MOST_BYTES >> 20)),
    }
}

/// Any image is taken as RGBA, of which the buffer has its first `Channels`.
fn png(bytes: &[u8], buffer: &Data) -> Result<Contents, String> {
    let mut decoder = png::Decoder::new_with_limits(Cursor::new(bytes), png::Limits { bytes: MOST_BYTES });
    decoder.set_transformations(png::Transformations::EXPAND | png::Transformations::ALPHA);
    let mut reader = decoder.read_info().map_err(|error| error.to_string())?;
    let ((width, height), (color, depth)) = (reader.info().size(), reader.output_color_type());
    let (channels, size) = (buffer.channels.unwrap_or(4), reader.output_buffer_size().unwrap_or(usize::MAX));
    check_size(size, Channel::Uint8)?;
    check_size((width as usize * height as usize).saturating_mul(channels.into()), buffer.channel)?;
    let mut pixels = vec![0; size];
    reader.next_frame(&mut pixels).map_err(|error| error.to_string())?;

    let stored = if depth == png::BitDepth::Sixteen { Channel::Unorm16 } else { Channel::Unorm8 };
    let samples = if color == png::ColorType::GrayscaleAlpha { [0, 0, 0, 1] } else { [0, 1, 2, 3] };
    let mut bytes = Vec::new();
    for pixel in pixels.chunks_exact(color.samples() * stored.bytes()) {
        for sample in &samples[..channels.into()] {
            let bits = big_endian(&pixel[sample * stored.bytes()..][..stored.bytes()]);
            numbers::push(&mut bytes, convert(bits, stored, buffer.channel)?, buffer.channel);
        }
    }
    Ok(Contents { bytes, channels: Some(channels), extent: Some(Extent::flat(width, height)) })
}

fn big_endian(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte))
}

/// An integer, and the bits of a normalised number, must keep their value. A float is rounded.
fn convert(bits: u64, from: Channel, to: Channel) -> Result<u64, String> {
    let (source, target) = (from.scalar(), to.scalar());
    let is_fraction = |channel: Channel| channel.scalar().is_float();
    if from == to {
        return Ok(bits);
    } else if is_fraction(to) && (is_fraction(from) || !to.is_normalized()) {
        return Ok(to.encode(source.decode(from.decode(bits, source)).to_bits(), Scalar::F64));
    }
    let number = match from {
        Channel::Number(float) if float.is_float() => {
            let number = float.decode(bits);
            Some(number as i128).filter(|&whole| whole as f64 == number).ok_or(format!("{number} is not an integer"))?
        }
        Channel::Number(integer) => integer.extend(bits),
        _ => bits.into(),
    };
    let half = 1i128 << (8 * to.bytes() - 1);
    match (if target.is_signed() { -half..half } else { 0..2 * half }).contains(&number) {
        true => Ok(number as u64),
        false => Err(format!("{number} does not fit the buffer's format")),
    }
}

/// <https://numpy.org/doc/stable/reference/generated/numpy.lib.format.html>. An array of the shape (height, width) or
/// (height, width, channels) can be a texture.
fn npy(bytes: &[u8], channel: Channel) -> Result<Contents, String> {
    let (header, data) = split_npy(bytes).ok_or("it is not a NumPy file")?;
    let (descr, is_fortran, shape) = npy_header(&header).ok_or("it does not hold a plain array of numbers")?;
    use {Channel::*, Scalar::*};
    let stored = match descr.get(1..).unwrap_or_default() {
        "u1" | "b1" => Uint8,
        "u2" => Number(U16),
        "u4" => Number(U32),
        "u8" => Number(U64),
        "i1" | "i2" => Number(I16),
        "i4" => Number(I32),
        "i8" => Number(I64),
        "f2" => Number(F16),
        "f4" => Number(F32),
        "f8" => Number(F64),
        _ => return Err(format!("its type '{descr}' is not supported")),
    };
    let width = if descr.ends_with('1') { 1 } else { stored.bytes() };
    let count = shape.iter().fold(1usize, |count, &side| count.saturating_mul(side as usize));
    check_size(count, channel)?;
    if data.len() != count.saturating_mul(width) {
        return Err(format!("it has {} bytes for {count} numbers", data.len()));
    }
    let mut bytes = Vec::with_capacity(count * channel.bytes());
    for index in 0..count {
        let number = &data[if is_fortran { transposed(index, &shape) } else { index } * width..][..width];
        let bits = match descr.as_str() {
            "|i1" => (number[0] as i8 as u16).into(),
            _ if descr.starts_with('>') => big_endian(number),
            _ => little_endian(number),
        };
        numbers::push(&mut bytes, convert(bits, stored, channel)?, channel);
    }
    let (extent, channels) = match shape[..] {
        [height, width] => (Some(Extent::flat(width, height)), None),
        [height, width, channels @ 1..=4] => (Some(Extent::flat(width, height)), Some(channels as u8)),
        _ => (None, None),
    };
    Ok(Contents { bytes, channels, extent })
}

fn split_npy(bytes: &[u8]) -> Option<(String, &[u8])> {
    let (version, rest) = bytes.strip_prefix(b"\x93NUMPY")?.split_at_checked(2)?;
    let (length, rest) = rest.split_at_checked(if version[0] == 1 { 2 } else { 4 })?;
    let (header, data) = rest.split_at_checked(little_endian(length) as usize)?;
    Some((String::from_utf8_lossy(header).into_owned(), data))
}

/// The header is a Python dictionary, which is YAML but for the brackets of its tuple.
fn npy_header(header: &str) -> Option<(String, bool, Vec<u32>)> {
    let file = File::parse("", &header.replace('(', "[").replace(')', "]")).ok()?;
    let fields = file.root().fields("descr fortran_order shape").ok()?;
    let (descr, is_fortran) = (fields.get("descr")?.text().ok()?, fields.get("fortran_order")?.flag().ok()?);
    Some((descr.to_owned(), is_fortran, fields.each("shape", Node::uint).ok().filter(|shape| shape.len() <= 64)?))
}

/// Where the number that is at `index` in C's order lies in Fortran's.
fn transposed(index: usize, shape: &[u32]) -> usize {
    let step = |(rest, place): (usize, usize), &side: &u32| {
        (rest / side as usize, place * side as usize + rest % side as usize)
    };
    shape.iter().rfold((index, 0), step).1
}
