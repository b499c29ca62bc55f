//! What a person sees of a sheet, and calamine does not tell us.

use crate::file::{Archive, damaged, xml_part};
use miniagent::Result;
use quick_xml::{Reader, events::Event};
use std::collections::HashSet;
use std::io::BufReader;

#[derive(Default)]
pub struct Look {
    /// The number of each cell's style, in the order of the cells.
    pub styles: Vec<usize>,
    pub hidden_rows: HashSet<u32>,
    pub hidden_columns: HashSet<u32>,
    /// The size that the file itself states is often wrong.
    pub rows_with_values: usize,
    pub last_row: u32,
}

/// It goes tag by tag, since a sheet can be too large to hold as a tree.
pub fn look(archive: &mut Archive, sheet: &str) -> Result<Look> {
    let name = part_name(archive, sheet)?.ok_or(damaged("a sheet is missing"))?;
    let mut reader = Reader::from_reader(BufReader::new(archive.by_name(&name)?));
    let mut look = Look::default();
    let mut row = 0;
    loop {
        let tag = match reader.read_event_into(&mut Vec::new()).map_err(damaged)? {
            Event::Start(tag) | Event::Empty(tag) => crate::xml::element(&tag),
            Event::Eof => return Ok(look),
            _ => continue,
        };
        let number = |name: &str| tag.attribute(name).parse::<u16>().unwrap_or(0);
        let is_hidden = matches!(tag.attribute("hidden"), "1" | "true");
        match tag.name.as_str() {
            "col" if is_hidden => {
                look.hidden_columns.extend((number("min")..=number("max")).map(u32::from));
            }
            "row" => {
                row = tag.attribute("r").parse().unwrap_or(row + 1);
                look.hidden_rows.extend(is_hidden.then_some(row));
            }
            "c" => look.styles.push(number("s").into()),
            // A value, a formula, or text.
            "v" | "f" | "is" if row != look.last_row => {
                look.rows_with_values += 1;
                look.last_row = row;
            }
            _ => {}
        }
    }
}

/// The workbook gives each sheet an id, and a list of links leads from that id to a part.
fn part_name(archive: &mut Archive, sheet: &str) -> Result<Option<String>> {
    let book = xml_part(archive, "xl/workbook.xml")?;
    let links = xml_part(archive, "xl/_rels/workbook.xml.rels")?;
    let sheets = book.find_all("sheet");
    let id = sheets.iter().find(|found| found.attribute("name") == sheet);
    for link in links.find_all("Relationship") {
        if id.is_some_and(|sheet| sheet.attribute("id") == link.attribute("Id")) {
            let target = link.attribute("Target").trim_start_matches("/xl/");
            return Ok(Some(format!("xl/{target}")));
        }
    }
    Ok(None)
}
