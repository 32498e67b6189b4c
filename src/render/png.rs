//! A picture as PNG, written a row at a time.

use std::io::{self, Write};

use super::Picture;
use super::picture::INK;

impl Picture {
    pub fn write_png(&self, out: &mut dyn Write) -> io::Result<()> {
        let (scale, line) = (self.scale(), self.line_width());
        let [height, width] = [self.rows, self.cols].map(|cells| (cells * scale + line).max(1));
        let mut encoder = png::Encoder::new(out, width as u32, height as u32);
        encoder.set_color(png::ColorType::Rgb);
        if width * height > 1 << 22 {
            encoder.set_compression(png::Compression::Fast);
        }
        let mut writer = encoder.write_header()?;
        let mut stream = writer.stream_writer_with_size(1 << 16)?;
        let mut pixels = Vec::new();
        for y in 0..height {
            if y % scale <= line {
                // A pixel is ink if a line's width up or left of it lies another region.
                let cells = |at: usize| {
                    [
                        at / scale,
                        at.checked_sub(line)
                            .map_or(usize::MAX, |before| before / scale),
                    ]
                };
                let [row, above] = cells(y);
                pixels.clear();
                pixels.extend((0..width).map(cells).flat_map(|[col, left]| {
                    let differs = |cell| self.region(cell) != self.region((row, col));
                    if line > 0
                        && [(above, col), (row, left), (above, left)]
                            .into_iter()
                            .any(differs)
                    {
                        INK
                    } else {
                        self.colour((row, col))
                    }
                }));
            }
            stream.write_all(&pixels)?;
        }
        stream.finish()?;
        Ok(writer.finish()?)
    }
}
