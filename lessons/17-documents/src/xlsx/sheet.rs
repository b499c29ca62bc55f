//! What a person sees of a sheet, and calamine does not tell us.

use crate::file::{Archive, damaged, xml_part};
use crate::xml::{Element, element};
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
    /// No spreadsheet has saved this file, so its formulas have no results.
    pub from_script: bool,
}

/// It goes tag by tag, since a sheet can be too large to hold as a tree.
pub fn look(archive: &mut Archive, sheet: &str) -> Result<Look> {
    let book = xml_part(archive, "xl/workbook.xml")?;
    let links = xml_part(archive, "xl/_rels/workbook.xml.rels")?;
    let name = part_name(&book, &links, sheet).ok_or(damaged("a sheet is missing"))?;
    let mut reader = Reader::from_reader(BufReader::new(archive.by_name(&name)?));

    // A script asks the next spreadsheet that opens the file to calculate every formula.
    let asks = |tag: &&Element| matches!(tag.attribute("fullCalcOnLoad"), "1" | "true");
    let mut look =
        Look { from_script: book.find_all("calcPr").iter().any(asks), ..Look::default() };
    let mut row = 0;
    loop {
        let tag = match reader.read_event_into(&mut Vec::new()).map_err(damaged)? {
            Event::Start(tag) | Event::Empty(tag) => element(&tag),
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
fn part_name(book: &Element, links: &Element, sheet: &str) -> Option<String> {
    let sheet = book.find_all("sheet").into_iter().find(|tag| tag.attribute("name") == sheet)?;
    let links = links.find_all("Relationship");
    let link = links.iter().find(|link| link.attribute("Id") == sheet.attribute("id"))?;
    Some(format!("xl/{}", link.attribute("Target").trim_start_matches("/xl/")))
}
