//! Two repairs without which a PDF printed from a browser reads almost right, and no search finds
//! its words.

use pdf_extract::{Document, Object};
use unicode_normalization::UnicodeNormalization;

/// Enough for several whole fonts. A file usually lists only the letters that it uses.
const MAX_WIDTHS: usize = 500_000;

/// A font may draw a Chinese character and a dictionary's radical with one shape, and the PDF then
/// names the radical. Unicode's normal form undoes most of those. These pairs are the rest.
const RADICALS: &str = "⺟⺠⻄⻅⻆⻉⻋⻑⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻫⻬⻭⻮⻯⻰⻱⻲⻳⼾";
const CHARACTERS: &str = "母民西见角贝车長长门青韦页风飞食马骨鬼鱼鸟卤麦黄斉齐歯齿竜龙龜亀龟户";

/// A font may give one width for a run of letters, as `first last width`. pdf-extract 0.12 misreads
/// that, sees gaps where there are none, and turns 1234 into `1 2 3 4`. So this rewrites each run
/// in the other form, `first [width width …]`.
pub fn spell_out_widths(file: &mut Document) {
    let mut room = MAX_WIDTHS;
    let mut mended = Vec::new();
    for (id, object) in &file.objects {
        let Ok(font) = object.as_dict() else { continue };
        if font.has(b"CIDSystemInfo")
            && let Ok(widths) = font.get_deref(b"W", file).and_then(Object::as_array)
        {
            mended.push((*id, without_runs(widths, &mut room)));
        }
    }
    for (id, widths) in mended {
        if let Ok(font) = file.get_dictionary_mut(id) {
            font.set("W", widths);
        }
    }
}

fn without_runs(mut widths: &[Object], room: &mut usize) -> Vec<Object> {
    let mut mended = Vec::new();
    loop {
        match widths {
            [Object::Integer(first), Object::Integer(last), width, rest @ ..] => {
                let count = (*first..=*last).take(*room).count();
                *room -= count;
                let width = Object::Real(width.as_float().unwrap_or(0.0));
                mended.extend([Object::Integer(*first), Object::Array(vec![width; count])]);
                widths = rest;
            }
            [first, list, rest @ ..] => {
                mended.extend([first.clone(), list.clone()]);
                widths = rest;
            }
            _ => return mended,
        }
    }
}

/// Drops blank lines and doubled spaces, and swaps look-alikes for plain letters: `ﬁ` is one
/// character, and is not `fi`.
pub fn tidy(text: &str) -> String {
    let mut plain = String::new();
    for letter in text.chars() {
        match letter {
            '\u{FB00}'..='\u{FB06}' => plain.extend(letter.nfkc()),
            '\u{2E80}'..='\u{2FDF}' => {
                match RADICALS.chars().zip(CHARACTERS.chars()).find(|pair| pair.0 == letter) {
                    Some((_, character)) => plain.push(character),
                    None => plain.extend(letter.nfkc()),
                }
            }
            '\0' => {}
            _ => plain.push(letter),
        }
    }
    let mut lines = Vec::new();
    for line in plain.lines().filter(|line| !line.trim().is_empty()) {
        lines.push(line.split_whitespace().collect::<Vec<_>>().join(" "));
    }
    lines.join("\n")
}
