//! Makes a picture small enough for the host, which refuses most photographs and large screenshots as they are.

use std::io::Cursor;

use base64::prelude::*;
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, ImageResult, Rgb, RgbImage};

use super::{Attachments, lock_unless_cancelled};
use crate::extract::DAMAGED;
use crate::wire::{apply, wire};
use crate::{Call, Code, Error, Result};

/// The file is not a picture of a format that models take.
pub const NOT_AN_IMAGE: Code = Code::new("NOT_AN_IMAGE");

/// Bytes of decoded pixels: 130 megapixels of a photograph.
const MAX_DECODED: u64 = 384 << 20;
const JPEG_QUALITY: u8 = 85;

/// What the host takes.
#[apply(wire)]
#[derive(Copy)]
pub struct PictureLimits {
    /// The longer side, in pixels.
    pub max_side: u32,
    /// The size of the file.
    pub max_bytes: usize,
}

/// An attachment as a model can be shown it.
#[apply(wire)]
pub struct Picture {
    /// The attachment's name.
    pub name: String,
    /// That of `base64`, which may differ from the attachment's.
    pub media_type: String,
    /// The picture's bytes.
    pub base64: String,
}

impl Attachments {
    /// An attached picture within `limits`: its own bytes if they fit, and otherwise a smaller copy.
    pub fn picture(&self, id: &str, limits: PictureLimits, call: &Call) -> Result<Picture> {
        let stored = self.locate(id, None, call)?;
        let name = stored.attachment.name;
        let path = &stored.path;
        let Some(format) =
            ImageFormat::from_mime_type(&stored.attachment.media_type).filter(ImageFormat::reading_enabled)
        else {
            return Err(
                NOT_AN_IMAGE.error(format!("{name:?} is not a PNG, JPEG, GIF or WebP image. Try read_attachment."))
            );
        };
        let _one_at_a_time = lock_unless_cancelled(&self.decoding, call)?;
        let (format, bytes) =
            fit(std::fs::read(path).map_err(Error::reading(path))?, format, limits).map_err(|error| {
                let code = if matches!(error, image::ImageError::Limits(_)) { Code::TOO_LARGE } else { DAMAGED };
                code.error(format!("the picture {name:?} cannot be shown: {error}. Copy it with place_attachment."))
            })?;
        Ok(Picture { name, media_type: format.to_mime_type().into(), base64: BASE64_STANDARD.encode(bytes) })
    }
}

fn fit(bytes: Vec<u8>, format: ImageFormat, limits: PictureLimits) -> ImageResult<(ImageFormat, Vec<u8>)> {
    let mut decoder = ImageReader::with_format(Cursor::new(&bytes), format).into_decoder()?;
    let (width, height) = decoder.dimensions();
    if width.max(height) <= limits.max_side && bytes.len() <= limits.max_bytes {
        drop(decoder);
        return Ok((format, bytes));
    }
    let mut memory = image::Limits::default();
    memory.max_alloc = Some(MAX_DECODED);
    memory.reserve(decoder.total_bytes())?;
    // The copy has no metadata, so it is turned as the camera meant it.
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    picture.apply_orientation(orientation);

    let mut side = width.max(height).min(limits.max_side);
    loop {
        let small = on_white(picture.thumbnail(side, side));
        let mut copy = Vec::new();
        // Text in a screenshot stays sharper without loss, if there is room.
        if format != ImageFormat::Jpeg {
            small.write_with_encoder(PngEncoder::new(&mut copy))?;
            if copy.len() <= limits.max_bytes {
                return Ok((ImageFormat::Png, copy));
            }
            copy.clear();
        }
        small.write_with_encoder(JpegEncoder::new_with_quality(&mut copy, JPEG_QUALITY))?;
        if copy.len() <= limits.max_bytes || side <= 1 {
            return Ok((ImageFormat::Jpeg, copy));
        }
        side = side * 3 / 4;
    }
}

/// Merely dropping the transparency would put dark lettering on black.
fn on_white(picture: DynamicImage) -> RgbImage {
    let source = picture.into_rgba8();
    RgbImage::from_fn(source.width(), source.height(), |x, y| {
        let [red, green, blue, alpha] = source.get_pixel(x, y).0.map(u16::from);
        Rgb([red, green, blue].map(|channel| (255 - (255 - channel) * alpha / 255) as u8))
    })
}

#[cfg(test)]
mod tests {
    use image::{GenericImageView, ImageEncoder, Rgba, RgbaImage};

    use super::*;

    const LIMITS: PictureLimits = PictureLimits { max_side: 100, max_bytes: 4000 };

    fn png(picture: &RgbaImage) -> Vec<u8> {
        let mut bytes = Vec::new();
        picture.write_with_encoder(PngEncoder::new(&mut bytes)).unwrap();
        bytes
    }

    fn fitted(bytes: Vec<u8>, format: ImageFormat) -> (ImageFormat, DynamicImage) {
        let (format, bytes) = fit(bytes, format, LIMITS).unwrap();
        assert!(bytes.len() <= LIMITS.max_bytes);
        (format, image::load_from_memory_with_format(&bytes, format).unwrap())
    }

    #[test]
    fn a_wide_transparent_picture_keeps_its_shape_and_turns_white() {
        let (format, picture) = fitted(png(&RgbaImage::new(400, 40)), ImageFormat::Png);
        assert_eq!(
            (format, picture.dimensions(), picture.get_pixel(0, 0)),
            (ImageFormat::Png, (100, 10), Rgba([255; 4]))
        );
    }

    #[test]
    fn a_heavy_picture_is_shrunk_until_it_fits() {
        let noise = |x: u32, y: u32| Rgba(((x * 100 + y).pow(2).wrapping_mul(0x9E37_79B9) | 0xFF).to_be_bytes());
        let (format, picture) = fitted(png(&RgbaImage::from_fn(100, 100, noise)), ImageFormat::Png);
        assert_eq!((format, picture.width() < 100), (ImageFormat::Jpeg, true));
    }

    #[test]
    fn a_photograph_is_turned_upright() {
        let mut bytes = Vec::new();
        let mut encoder = JpegEncoder::new(&mut bytes);
        // One EXIF field: the orientation is 6, a quarter turn.
        encoder.set_exif_metadata(b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0".into()).unwrap();
        RgbImage::new(200, 100).write_with_encoder(encoder).unwrap();
        assert_eq!(fitted(bytes, ImageFormat::Jpeg).1.dimensions(), (50, 100));
    }
}
