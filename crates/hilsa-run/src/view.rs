//! How a shader sees the bytes of a buffer.

use std::sync::Arc;

use hilsa_base::Config;
use hilsa_cpu::texture::{Channel, Texture};
use hilsa_ir::layout::Rule;
use hilsa_ir::{Context, ResourceShape, ResourceType};

use crate::value::{Notation, Packing, Shape, Shapes, Value};

#[derive(Clone, Debug)]
pub struct View {
    element: Arc<Shape>,
    /// `None` for a constant buffer, which has one element.
    stride: Option<usize>,
    pub texture: Option<Texture>,
}

impl View {
    /// What has no declared element, such as a raw buffer, is seen by the pipeline's format.
    pub fn new(
        context: &Context,
        config: &Config,
        declared: ResourceType,
        (channel, is_hex): (Channel, bool),
        texture: Option<Texture>,
    ) -> View {
        let shape = declared.kind.shape;
        let is_block = matches!(shape, ResourceShape::ConstantBuffer | ResourceShape::TextureBuffer);
        if is_block || shape == ResourceShape::StructuredBuffer && declared.element != hilsa_ir::Type::VOID {
            let shapes = Shapes { context, packing: Packing::Bytes(Rule::of(config, shape)) };
            let stride = (!is_block).then(|| shapes.stride(declared.element, declared.order));
            return View { element: shapes.of(declared.element, declared.order), stride, texture };
        }
        let (channel, channels) = texture.map_or((channel, 1), |it| (it.format.channel, it.format.channels.into()));
        let notation = match declared.element.is_numeric() {
            true => Notation::new(channel, declared.element.scalar()),
            false => Notation::of_format(channel, is_hex),
        };
        View {
            element: Shape::numbers(notation, channels, channel.bytes()),
            stride: Some(channels * channel.bytes()),
            texture,
        }
    }

    /// For push constants.
    pub fn of_block(element: Arc<Shape>) -> View {
        View { element, stride: None, texture: None }
    }

    pub fn value(&self, bytes: &[u8]) -> Value {
        let array = |stride| Shape::array(self.element.clone(), bytes.len().checked_div(stride).unwrap_or(0), stride);
        Value::of_bytes(self.stride.map_or_else(|| self.element.clone(), array), bytes)
    }

    /// An element's index, or the coordinates of a texel of a plain 2D texture.
    pub fn label(&self, index: usize) -> String {
        match self.texture.filter(|it| it.shape == ResourceShape::Texture2D && it.mips == 1) {
            Some(Texture { extent: [width, ..], .. }) => {
                format!("{}, {}", index % width as usize, index / width as usize)
            }
            None => index.to_string(),
        }
    }
}
