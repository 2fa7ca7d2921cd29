//! Runs a page's drawing instructions and keeps what bears on its text. No picture is decoded.

use std::ops::Range;

use hayro_interpret::font::{Glyph as Shape, GlyphRun, PositionedGlyph};
use hayro_interpret::hayro_cmap::WritingMode;
use hayro_interpret::hayro_syntax::object::{Dict, Name, String as PdfString};
use hayro_interpret::{BlendMode, ClipPath, Device, DrawMode, DrawProps, Image, ImageDrawProps, SoftMask};
use kurbo::{Affine, BezPath, Line, PathEl, PathSeg, Point, Rect, Shape as _, Vec2};

use super::unicode::{Fonts, text_string};

/// Glyph space has this many units to the em.
const EM: f64 = 1000.0;
/// A filled shape up to this thick, in points, is a rule.
const THICKEST_RULE: f64 = 3.0;
/// How many glyphs back an overprinted copy is looked for.
const ECHO_REACH: usize = 600;

/// One character, or ligature, on the page. Lengths are in points, and y grows downwards.
#[derive(Clone)]
pub struct Glyph {
    /// Its characters, in [`Marks::text`].
    pub text: Range<usize>,
    pub first: char,
    pub origin: Point,
    /// The direction of writing, in degrees clockwise.
    pub turn: i16,
    pub advance: f64,
    pub size: f64,
    pub font: u64,
    /// Of a Latin letter that claims to be a full em wide, where its outline starts and ends, in ems.
    pub ink: Option<[f32; 2]>,
}

/// `point` as seen by text that is written in the direction `turn`: x runs along a line, y to the next.
pub fn upright(point: Point, turn: i16) -> Point {
    match turn {
        0 => point,
        _ => Affine::rotate(-f64::from(turn).to_radians()) * point,
    }
}

/// What a page draws, in the order that it does.
#[derive(Default)]
pub struct Marks {
    pub glyphs: Vec<Glyph>,
    pub text: String,
    /// Straight strokes, which may be a table's borders.
    pub rules: Vec<Line>,
    /// The area that pictures cover, in square points.
    pub picture_area: f64,
    pub curves: usize,
}

/// What a marked-content sequence says about the glyphs in it.
enum Marking {
    None,
    Watermark,
    /// Their real text, until the first of them takes it.
    Actual(Option<String>),
}

pub struct Recorder<'fonts> {
    pub marks: Marks,
    fonts: &'fonts mut Fonts,
    markings: Vec<Marking>,
    /// While a copy of earlier glyphs is being drawn, the one expected next.
    echo: usize,
    /// Whether a glyph's horizontal scale can be believed. That of a substitute font is stretched to fit.
    scale_is_true: bool,
}

impl<'fonts> Recorder<'fonts> {
    pub fn new(fonts: &'fonts mut Fonts) -> Self {
        Self { marks: Marks::default(), fonts, markings: Vec::new(), echo: usize::MAX, scale_is_true: false }
    }

    /// Finds which of a glyph's two scales predicts where the next one is drawn.
    fn measure_run(&mut self, run: &[PositionedGlyph], page: Affine) {
        let mut errors = [0.0; 2];
        for pair in run.windows(2).take(8) {
            let [here, next] = [&pair[0], &pair[1]].map(|glyph| page * glyph.transform());
            let step = (next.translation() - here.translation()).length();
            let width = width(&pair[0]);
            for (error, axis) in errors.iter_mut().zip(axes(here)) {
                *error += (step - width * axis.length()).abs();
            }
        }
        if (errors[0] - errors[1]).abs() > 0.01 {
            self.scale_is_true = errors[0] < errors[1];
        }
    }

    /// Bold type and shadows are often made by printing the same text again, slightly moved.
    fn is_echo(&mut self, glyph: &Glyph) -> bool {
        let glyphs = &self.marks.glyphs;
        let reach = (0.3 * glyph.advance).min(0.15 * glyph.size);
        let repeats = |earlier: &Glyph| {
            let offset = earlier.origin - glyph.origin;
            earlier.first == glyph.first && offset.x.abs() < reach && offset.y.abs() < 0.15 * glyph.size
        };
        let goes_on =
            glyphs.last().is_some_and(|last| upright((glyph.origin - last.origin).to_point(), last.turn).x > reach);
        let found = if glyphs.get(self.echo).is_some_and(repeats) {
            Some(self.echo)
        } else if goes_on {
            None
        } else {
            (glyphs.len().saturating_sub(ECHO_REACH)..glyphs.len()).rev().find(|index| repeats(&glyphs[*index]))
        };
        self.echo = found.map_or(usize::MAX, |index| index + 1);
        found.is_some()
    }

    fn add(&mut self, shape: &Shape, width: f64, mut glyph: Glyph) {
        let start = self.marks.text.len();
        match self.markings.iter_mut().find(|marking| matches!(marking, Marking::Actual(_))) {
            Some(Marking::Actual(text @ Some(_))) => self.marks.text.extend(text.take()),
            Some(_) => {
                if let Some(last) = self.marks.glyphs.last_mut() {
                    let along = upright((glyph.origin - last.origin).to_point(), last.turn).x;
                    last.advance = last.advance.max(along + glyph.advance);
                }
                return;
            }
            None => self.fonts.write(shape, &mut self.marks.text),
        }
        let Some(first) = self.marks.text[start..].chars().next() else { return };
        (glyph.first, glyph.text) = (first, start..self.marks.text.len());
        if let Shape::Outline(outline) = shape
            && first.is_ascii_alphanumeric()
            && width == EM
        {
            let ink = outline.outline().bounding_box();
            glyph.ink = (ink.width() > 0.0).then_some([ink.x0, ink.x1].map(|edge| (edge / EM) as f32));
        }
        if self.is_echo(&glyph) {
            self.marks.text.truncate(start);
        } else {
            self.marks.glyphs.push(glyph);
        }
    }
}

fn axes(transform: Affine) -> [Vec2; 2] {
    let [a, b, c, d, ..] = transform.as_coeffs();
    [Vec2::new(a, b), Vec2::new(c, d)]
}

fn width(shape: &Shape) -> f64 {
    let width = match shape {
        Shape::Outline(glyph) => glyph.advance_width(),
        Shape::Type3(glyph) => glyph.advance_width(),
    };
    width.map_or(EM / 2.0, f64::from).abs()
}

/// A direction in degrees. A scan's slight skew counts as none.
fn turn_of(direction: Vec2) -> i16 {
    if direction.y == 0.0 && direction.x > 0.0 {
        return 0;
    }
    let degrees = direction.atan2().to_degrees();
    let square = (degrees / 90.0).round() * 90.0;
    (if (degrees - square).abs() < 10.0 { square } else { degrees.round() }).rem_euclid(360.0) as i16
}

impl<'a> Device<'a> for Recorder<'_> {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, _: &DrawMode) {
        if self.markings.iter().any(|marking| matches!(marking, Marking::Watermark)) {
            return;
        }
        let is_vertical = run.writing_mode() == WritingMode::Vertical;
        self.measure_run(run.glyphs(), props.transform);
        for shape in run.glyphs() {
            let transform = props.transform * shape.transform();
            let [across, up] = axes(transform);
            let mut size = up.length() * EM;
            let width = width(shape);
            let mut advance = width * if self.scale_is_true { across.length() } else { up.length() };
            let mut origin = transform.translation().to_point();
            let font = match &**shape {
                Shape::Outline(glyph) => glyph.identifier().font_key() as u64,
                Shape::Type3(_) => {
                    // Such a font has a scale of its own, so its stated size may mean nothing.
                    size = if (0.1..2.0).contains(&(advance / size)) { size } else { 2.0 * advance };
                    0
                }
            };
            if is_vertical {
                (origin, advance) = (origin + up * EM, size);
            }
            if size > 0.0 && (size + advance + origin.x + origin.y).is_finite() {
                let turn = turn_of(if is_vertical { -up } else { across });
                self.add(shape, width, Glyph { text: 0..0, first: ' ', origin, turn, advance, size, font, ink: None });
            }
        }
    }

    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        let is_filled = matches!(mode, DrawMode::Fill(_));
        let starts_subpath = |_: &_, next: &_| !matches!(next, PathEl::MoveTo(_));
        for subpath in path.elements().chunk_by(starts_subpath).filter(|subpath| subpath.len() > 1) {
            if subpath.iter().any(|element| matches!(element, PathEl::CurveTo(..))) {
                self.marks.curves += 1;
            } else if !matches!(subpath[0], PathEl::MoveTo(_)) {
                continue;
            } else if is_filled {
                let area = props.transform.transform_rect_bbox(subpath.bounding_box());
                let Rect { x0, y0, x1, y1 } = area;
                let Point { x, y } = area.center();
                if area.height() <= THICKEST_RULE && area.width() > THICKEST_RULE {
                    self.marks.rules.push(Line::new((x0, y), (x1, y)));
                } else if area.width() <= THICKEST_RULE && area.height() > THICKEST_RULE {
                    self.marks.rules.push(Line::new((x, y0), (x, y1)));
                }
            } else {
                for segment in subpath.path_segments(0.1) {
                    if let PathSeg::Line(line) = segment {
                        self.marks.rules.push(props.transform * line);
                    }
                }
            }
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        self.marks.picture_area +=
            props.transform.determinant().abs() * f64::from(image.width()) * f64::from(image.height());
    }

    fn begin_marked_content(&mut self, _: &[u8], properties: Option<&Dict<'_>>) {
        let marking = properties.and_then(|properties| {
            if properties.get::<Name>(b"Subtype").is_some_and(|kind| kind.as_str() == "Watermark") {
                return Some(Marking::Watermark);
            }
            let text = text_string(properties.get::<PdfString>(b"ActualText")?.as_bytes());
            (!text.is_empty()).then_some(Marking::Actual(Some(text)))
        });
        self.markings.push(marking.unwrap_or(Marking::None));
    }

    fn end_marked_content(&mut self) {
        self.markings.pop();
    }

    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn push_clip_rect(&mut self, _: &Rect) {}
    fn pop_clip(&mut self) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode, _: bool, _: bool) {}
    fn pop_transparency_group(&mut self) {}
}
