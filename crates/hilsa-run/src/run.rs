//! What a run leaves: its buffers, and what it printed.

use std::fmt::{self, Display, Formatter};

use hilsa_cpu::texture::Channel;

use crate::pipeline::Check;
use crate::{Buffer, Error};

/// A run that came to its end. It displays the buffers that the shader can write, as tables.
#[derive(Clone, Debug)]
pub struct Run {
    pub(crate) buffers: Vec<Buffer>,
    pub(crate) printed: Vec<String>,
    pub(crate) checks: Vec<Check>,
    pub(crate) wave_sizes: Vec<u32>,
}

impl Run {
    /// The pipeline's buffers in order, and then a pixel shader's targets, which are named `SV_Target0` and so on.
    pub fn buffers(&self) -> &[Buffer] {
        &self.buffers
    }

    /// The one of those that has this name.
    pub fn buffer(&self, name: &str) -> Option<&Buffer> {
        self.buffers.iter().find(|buffer| buffer.name == name)
    }

    /// The text of each call of `printf`, for each thread. The order is the same in every run.
    pub fn printed(&self) -> &[String] {
        &self.printed
    }

    /// The sizes of wave that gave this result.
    pub fn wave_sizes(&self) -> &[u32] {
        &self.wave_sizes
    }

    /// Fails at the first of the pipeline file's `Results` that does not hold.
    pub fn check_results(&self) -> Result<(), Error> {
        self.checks.iter().try_for_each(|check| check.verify(&self.buffers)).map_err(Error::Mismatch)
    }

    /// A pixel shader's first target as a PNG file of 8 bits, with as many channels as the shader writes.
    pub fn to_png(&self) -> Option<Vec<u8>> {
        let target = self.buffers.iter().find(|buffer| buffer.is_render_target)?;
        let texture = target.view.as_ref()?.texture?;
        let (scalar, channels) = (target.channel.scalar(), usize::from(texture.format.channels));
        let color = match channels {
            1 => png::ColorType::Grayscale,
            4 => png::ColorType::Rgba,
            _ => png::ColorType::Rgb,
        };
        let mut pixels = Vec::new();
        for texel in target.bytes.chunks_exact(texture.format.bytes()).map(|it| texture.format.decode(it, scalar)) {
            pixels.extend(texel[..color.samples()].iter().map(|&bits| Channel::Unorm8.encode(bits, scalar) as u8));
        }
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, texture.extent[0], texture.extent[1]);
        encoder.set_color(color);
        encoder.write_header().and_then(|mut writer| writer.write_image_data(&pixels)).ok()?;
        Some(file)
    }

    /// How another run's buffers first differ from these.
    pub(crate) fn difference(&self, other: &Run) -> Option<(String, [String; 2])> {
        self.buffers.iter().zip(&other.buffers).find_map(|(ours, theirs)| {
            let mut pairs = ours.words().zip(theirs.words()).enumerate();
            if let Some((index, (first, second))) = pairs.find(|(_, (first, second))| first != second) {
                return Some((
                    format!("number {index} of '{}'", ours.name),
                    [first, second].map(|bits| ours.show(bits)),
                ));
            }
            let (first, second) = ours.counters.iter().zip(&theirs.counters).find(|(first, second)| first != second)?;
            Some((format!("the counter of '{}'", ours.name), [first, second].map(u32::to_string)))
        })
    }
}

impl Display for Run {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.buffers.iter().try_for_each(|buffer| buffer.write_tables(f))
    }
}
