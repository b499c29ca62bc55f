//! Two failures are not panics, and nothing can catch them: running out of memory, and running out
//! of stack. These checks look for their known causes before pdf-extract meets them.

use crate::guard::{MAX_UNPACKED_BYTES, damaged, too_large};
use flate2::read::ZlibDecoder;
use miniagent::Result;
use pdf_extract::{Dictionary, Document, Object, ObjectId, Stream, content::Content};
use std::collections::HashSet;
use std::io::{self, Read};

/// Real files nest a handful of levels.
const MAX_DEPTH: usize = 32;
/// A chart may stamp one marker many thousands of times.
const MAX_DRAWINGS: usize = 200_000;
/// Far above any real font, whose binary part holds stray brackets too.
const MAX_OPEN_BRACKETS: usize = 2_000;
/// More codes than a font can have glyphs.
const MAX_FONT_CODES: u64 = 200_000;

/// `/Length 7 0 R` says that a stream's length is in object 7, which should be a number. If it is
/// another stream, the loader calls itself to find that one's length, and so on down the chain.
pub fn check_lengths(bytes: &[u8]) -> Result<()> {
    let (mut lengths, mut dictionaries) = (HashSet::new(), HashSet::new());
    let mut last: [&[u8]; 3] = [b""; 3];
    for word in bytes.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()) {
        match last {
            [key, id, _] if key.ends_with(b"/Length") && word[0] == b'R' => lengths.insert(id),
            [id, _, b"obj"] if word.starts_with(b"<<") => dictionaries.insert(id),
            [_, id, _] if word.starts_with(b"obj<<") => dictionaries.insert(id),
            _ => false,
        };
        last = [last[1], last[2], word];
    }
    // A file that was edited may have given a few old numbers to new objects.
    if lengths.intersection(&dictionaries).count() > 1_000 {
        return Err(damaged("its streams take their lengths from one another"));
    }
    Ok(())
}

/// Pictures hold no text, and pdf-extract would try to read their bytes as drawing orders.
pub fn drop_pictures(file: &mut Document) {
    for object in file.objects.values_mut() {
        if let Object::Stream(stream) = object
            && stream.dict.get(b"Subtype").and_then(Object::as_name).is_ok_and(|is| is == b"Image")
        {
            stream.set_plain_content(Vec::new());
        }
    }
}

/// Refuses a file that unpacks to too much, and returns whether all of it does unpack.
pub fn check_streams(file: &Document) -> Result<bool> {
    let (mut total, mut all_unpacks) = (0, true);
    for stream in file.objects.values().filter_map(|object| object.as_stream().ok()) {
        let (size, unpacks) = unpacked_size(stream);
        total += size;
        all_unpacks &= unpacks;
        if total > MAX_UNPACKED_BYTES {
            return Err(too_large("it unpacks to", MAX_UNPACKED_BYTES));
        }
    }
    Ok(all_unpacks)
}

/// The loader silently drops what it cannot parse, and a lost page would pass for a blank one.
pub fn all_pages_are_there(file: &Document, pages: &[ObjectId]) -> bool {
    let top = file.catalog().ok().and_then(|catalog| child(file, catalog, b"Pages"));
    let count = top.and_then(|top| top.get_deref(b"Count", file).and_then(Object::as_i64).ok());
    let mut contents = pages.iter().flat_map(|page| file.get_page_contents(*page));
    count.is_none_or(|count| count <= pages.len() as i64)
        && contents.all(|id| file.get_object(id).and_then(Object::as_stream).is_ok())
}

/// The loader unpacks bundles of objects as it goes, before `check_streams` can measure them.
/// Without its type, a huge one is left alone until then.
pub fn leave_huge_bundles_packed(id: ObjectId, object: &mut Object) -> Option<(ObjectId, Object)> {
    if let Object::Stream(stream) = object
        && stream.dict.has_type(b"ObjStm")
        && unpacked_size(stream).0 > MAX_UNPACKED_BYTES
    {
        stream.dict.remove(b"Type");
    }
    Some((id, object.clone()))
}

/// Counts the bytes without keeping them, and stops just past the limit.
fn unpacked_size(stream: &Stream) -> (u64, bool) {
    if stream.content.is_empty() {
        return (0, true);
    }
    let mut reader: Box<dyn Read> = Box::new(stream.content.as_slice());
    let filters = stream.filters().unwrap_or_default();
    for _ in filters.iter().take(MAX_DEPTH).take_while(|filter| **filter == b"FlateDecode") {
        reader = Box::new(ZlibDecoder::new(reader));
    }
    let mut reader = reader.take(MAX_UNPACKED_BYTES + 1);
    let unpacks = io::copy(&mut reader, &mut io::sink()).is_ok();
    (MAX_UNPACKED_BYTES + 1 - reader.limit(), unpacks)
}

/// Three parts of a font are little programs, and their parsers call themselves at each opening
/// bracket. A font can be anywhere inside `object`, whose own depth the loader has limited.
pub fn check_fonts(file: &Document, object: &Object) -> Result<()> {
    let dictionary = match object {
        Object::Dictionary(dictionary) => dictionary,
        Object::Stream(stream) => &stream.dict,
        Object::Array(items) => return items.iter().try_for_each(|item| check_fonts(file, item)),
        _ => return Ok(()),
    };
    for key in ["ToUnicode", "Encoding", "FontFile"] {
        if let Ok(part) = dictionary.get_deref(key.as_bytes(), file).and_then(Object::as_stream) {
            let program = unpacked(part);
            check_brackets(&program)?;
            check_ranges(&String::from_utf8_lossy(&program))?;
        }
    }
    dictionary.iter().try_for_each(|(_, inner)| check_fonts(file, inner))
}

fn check_brackets(program: &[u8]) -> Result<()> {
    let mut open: usize = 0;
    for byte in program {
        match byte {
            b'[' | b'(' | b'{' | b'<' => open += 1,
            b']' | b')' | b'}' | b'>' => open = open.saturating_sub(1),
            _ => {}
        }
        if open > MAX_OPEN_BRACKETS {
            return Err(damaged("a font's brackets nest too deep"));
        }
    }
    Ok(())
}

/// A font maps ranges of codes to letters, each as `<first> <last> <letter>` or with a `[list]` of
/// letters. The parser stores every code in a range, and one line can name four thousand million.
fn check_ranges(program: &str) -> Result<()> {
    let mut codes: u64 = 0;
    for section in program.split("beginbfrange").skip(1) {
        let section = section.split("endbfrange").next().unwrap_or_default();
        // What is left between the lists has three codes to a range, and two before a list.
        for part in section.split(['[', ']']).step_by(2) {
            let digits = part.split('<').skip(1).filter_map(|code| code.split('>').next());
            let hex = |digits: &str| u64::from_str_radix(&digits.replace(' ', ""), 16).unwrap_or(0);
            for range in digits.map(hex).collect::<Vec<u64>>().chunks_exact(3) {
                codes = codes.saturating_add(range[1].saturating_sub(range[0]));
            }
        }
    }
    if codes > MAX_FONT_CODES { Err(damaged("a font claims too many letters")) } else { Ok(()) }
}

fn unpacked(stream: &Stream) -> Vec<u8> {
    stream.decompressed_content().unwrap_or_else(|_| stream.content.clone())
}

/// pdf-extract calls itself to climb to a page's parent, and to enter a drawing inside a drawing.
/// In a damaged file either can lead round in a circle.
pub fn check_page(file: &Document, page: ObjectId) -> Result<()> {
    let mut node = file.get_dictionary(page).map_err(damaged)?;
    let mut resources = None;
    for _ in 0..MAX_DEPTH {
        resources = resources.or(child(file, node, b"Resources"));
        let Some(parent) = child(file, node, b"Parent") else {
            let Some(resources) = resources else { return Ok(()) };
            let orders = file.get_page_content(page).map_err(damaged)?;
            return check_drawings(file, &orders, resources, 0, &mut 0);
        };
        node = parent;
    }
    Err(damaged("a page is its own parent"))
}

fn check_drawings(
    file: &Document,
    orders: &[u8],
    resources: &Dictionary,
    depth: usize,
    count: &mut usize,
) -> Result<()> {
    *count += 1;
    if depth > MAX_DEPTH || *count > MAX_DRAWINGS {
        return Err(damaged("its drawings hold one another without end"));
    }
    let Some(drawings) = child(file, resources, b"XObject") else { return Ok(()) };
    for order in Content::decode(orders).map_err(damaged)?.operations {
        // `Do` is the order to draw the object with this name.
        if let ("Do", [Object::Name(name), ..]) = (order.operator.as_str(), &order.operands[..]) {
            let drawing = drawings.get_deref(name, file).and_then(Object::as_stream);
            let drawing = drawing.map_err(damaged)?;
            let resources = child(file, &drawing.dict, b"Resources").unwrap_or(resources);
            check_drawings(file, &unpacked(drawing), resources, depth + 1, count)?;
        }
    }
    Ok(())
}

fn child<'a>(file: &'a Document, parent: &'a Dictionary, key: &[u8]) -> Option<&'a Dictionary> {
    parent.get_deref(key, file).and_then(Object::as_dict).ok()
}
