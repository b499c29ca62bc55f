//! A chart is not a picture, but many lines and shapes. So we look among a page's commands.

use pdfboss_core::content::{Op, parse_content};
use pdfboss_core::{Dict, Document, Object, Page};

/// A filled box that is thinner than this is a table's border or an underline.
const THIN: f32 = 3.0;
/// A *form* is a group of commands that is stored apart. Forms may call each other without end.
const MAX_FORMS: usize = 100;

/// Whether the page draws a curve, a sloping line, or more filled boxes than its one background.
pub fn has_drawing(file: &Document, page: &Page) -> bool {
    let mut unread = vec![(page.content(file).unwrap_or_default(), page.resources.clone())];
    let mut filled_boxes = 0;
    for _ in 0..MAX_FORMS {
        let Some((commands, resources)) = unread.pop() else { break };

        // A shape is first described. Then one command outlines it, fills it or drops it.
        let (mut start, mut pen) = ((0.0, 0.0), (0.0, 0.0));
        let (mut is_bent, mut boxes) = (false, 0);
        for command in parse_content(&commands).unwrap_or_default() {
            match command {
                Op::MoveTo(x, y) => (start, pen) = ((x, y), (x, y)),
                Op::LineTo(x, y) => {
                    is_bent |= are_apart(pen, (x, y));
                    boxes += usize::from(are_apart(start, (x, y)));
                    pen = (x, y);
                }
                Op::Rect(_, _, x, y) => boxes += usize::from(are_apart((0.0, 0.0), (x, y))),
                Op::CurveTo(..) | Op::CurveToV(..) | Op::CurveToY(..) => is_bent = true,
                Op::ClosePath | Op::ClipNonZero | Op::ClipEvenOdd => {}
                Op::EndPath => (is_bent, boxes) = (false, 0),
                _ if is_bent => return true,
                Op::Stroke | Op::CloseStroke => boxes = 0,
                Op::XObject(name) if unread.len() < MAX_FORMS => {
                    unread.extend(form(file, &resources, &name.0));
                }
                _ => filled_boxes += std::mem::take(&mut boxes),
            }
        }
    }
    filled_boxes > 1
}

fn are_apart(a: (f32, f32), b: (f32, f32)) -> bool {
    (a.0 - b.0).abs() > THIN && (a.1 - b.1).abs() > THIN
}

/// The commands of the form called `name`, and the resources that they use.
fn form(file: &Document, resources: &Dict, name: &str) -> Option<(Vec<u8>, Dict)> {
    let get = |dict: &Dict, key: &str| file.resolve(dict.get(key)?).ok();
    let Object::Stream(form) = get(get(resources, "XObject")?.as_dict()?, name)? else {
        return None;
    };
    form.dict.get_name("Subtype").filter(|kind| kind.0 == "Form")?;
    let own = get(&form.dict, "Resources").and_then(|own| own.as_dict().cloned());
    Some((file.stream_data(&form).ok()?, own.unwrap_or(resources.clone())))
}
