//! The seal by which a file is known to be a page that tilecount wrote, and that no one has
//! changed.
//!
//! It is a checksum of all that comes before it, in a comment or a chunk of text just before the
//! end.

const KEYWORD: &str = "tilecount page";
const END_OF_SVG: &[u8] = b"</svg>\n";
/// The last chunk of every PNG: no data, its type, and its checksum.
const END_OF_PNG: &[u8] = b"\0\0\0\0IEND\xae\x42\x60\x82";

/// Adds the seal to the bytes of an SVG or a PNG.
pub fn sealed(picture: &[u8]) -> Vec<u8> {
    let end = end_of(picture);
    let body = picture.strip_suffix(end).unwrap_or(picture);
    [body, &seal_of(body, end), end].concat()
}

pub fn is_sealed(file: &[u8]) -> bool {
    let end = end_of(file);
    let seal_length = seal_of(&[], end).len();
    let parts = file.strip_suffix(end).and_then(|rest| {
        let body_length = rest.len().checked_sub(seal_length)?;
        Some(rest.split_at(body_length))
    });
    parts.is_some_and(|(body, seal)| seal == seal_of(body, end))
}

fn end_of(picture: &[u8]) -> &'static [u8] {
    if picture.ends_with(END_OF_PNG) {
        END_OF_PNG
    } else {
        END_OF_SVG
    }
}

fn seal_of(body: &[u8], end: &[u8]) -> Vec<u8> {
    let checksum = crc32fast::hash(body);
    if end == END_OF_SVG {
        return format!("<!-- {KEYWORD} {checksum:08x} -->\n").into_bytes();
    }
    let text = format!("{KEYWORD}\0{checksum:08x}");
    let chunk = [b"tEXt", text.as_bytes()].concat();
    let length = (text.len() as u32).to_be_bytes();
    [&length[..], &chunk, &crc32fast::hash(&chunk).to_be_bytes()].concat()
}
