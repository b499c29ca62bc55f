//! Rows, columns and reading order. Each Courier letter here is 6 points wide.

use crate::{Desk, pdf::Pdf};

/// The order to draw `text` at `x`, on a line that is counted from the top.
fn at(x: usize, line: usize, text: &str) -> String {
    format!("BT /F 10 Tf {x} {} Td ({text}) Tj ET\n", 750 - 12 * line)
}

fn read(orders: &str) -> Vec<String> {
    let result = Pdf::new(&[orders.to_string()]).read();
    result.lines().skip(1).map(String::from).collect()
}

fn row_by_row(edges: &[usize], first_line: usize, rows: &[&[&str]]) -> String {
    let mut orders = String::new();
    for (line, row) in (first_line..).zip(rows) {
        orders.extend(edges.iter().zip(*row).map(|(x, cell)| at(*x, line, cell)));
    }
    orders
}

fn column(x: usize, first_line: usize, lines: &[&str]) -> String {
    (first_line..).zip(lines).map(|(line, text)| at(x, line, text)).collect()
}

const STATEMENT: [&str; 3] =
    ["| Item   | Debit | Credit |", "| Rent   | 500   |        |", "| Refund |       | 70     |"];
const ROWS: [&[&str]; 3] =
    [&["Item", "Debit", "Credit"], &["Rent", "500", ""], &["Refund", "", "70"]];
const LEFT: [&str; 3] =
    ["Tea keeps best in a dark", "and dry place, well away", "from coffee and spices."];
const RIGHT: [&str; 3] =
    ["Boil fresh water for each", "pot, and let it cool down", "before you pour green tea."];

#[test]
fn a_landscape_page_and_a_statement_keep_their_rows_and_columns() {
    let desk = Desk::new();
    let wanted = "[page 1 of 1]\nItem  Qty  Price\nTea   12   50\nCups  3    400";
    assert_eq!(desk.read("landscape.pdf"), wanted);

    let wanted = [
        "[page 1 of 1]",
        "| Date  | Item   | Debit | Credit |",
        "| 1 Mar | Rent   | 500   |        |",
        "| 2 Mar | Refund |       | 500    |",
    ];
    assert_eq!(desk.read("statement.pdf"), wanted.join("\n"));
}

#[test]
fn a_table_reads_the_same_however_it_was_drawn() {
    let by_rows = row_by_row(&[50, 150, 250], 0, &ROWS);
    let by_columns = column(250, 0, &["Credit", "", "70"])
        + &column(50, 0, &["Item", "Rent", "Refund"])
        + &column(150, 0, &["Debit", "500"]);
    let by_spaces =
        column(50, 0, &["Item    Debit  Credit", "Rent      500", "Refund             70"]);
    let headings_apart = at(50, 0, "Item")
        + &at(110, 0, "Debit")
        + &at(210, 0, "Credit")
        + &row_by_row(&[50, 180, 280], 1, &ROWS[1..]);
    let upside_down = format!("-1 0 0 -1 600 800 cm {by_rows}");
    let drawn_twice = format!("{by_rows} 1 0 0 1 0.3 0 cm {by_rows}");

    for orders in [by_rows, by_columns, by_spaces, headings_apart, upside_down, drawn_twice] {
        assert_eq!(read(&orders), STATEMENT, "{orders}");
    }
}

#[test]
fn an_amount_never_moves_to_another_column_even_with_one_row_or_no_headings() {
    let one_row = row_by_row(&[50, 150, 250], 0, &[ROWS[0], ROWS[2]]);
    assert_eq!(read(&one_row), [STATEMENT[0], STATEMENT[2]]);

    let no_headings = row_by_row(&[50, 150, 250], 0, &ROWS[1..]);
    assert_eq!(read(&no_headings), ["| Rent   | 500 |    |", "| Refund |     | 70 |"]);
}

#[test]
fn gaps_made_by_stretching_and_cells_parted_only_by_a_border_are_seen() {
    assert_eq!(read("BT /F 10 Tf 50 700 Td 40 Tc (37) Tj ET"), ["3  7"]);
    assert_eq!(read("BT /F 10 Tf 50 700 Td 40 Tw (Tea 12 50) Tj ET"), ["Tea  12  50"]);

    let tight = at(50, 0, "12") + &at(66, 0, "Tea");
    assert_eq!(read(&tight), ["12 Tea"]);
    assert_eq!(read(&(tight + "64 740 m 64 765 l S")), ["12  Tea"]);
}

#[test]
fn two_columns_of_prose_are_read_one_after_the_other() {
    let title = at(50, 0, "How to keep your tea, and how to brew it well");
    let by_columns = column(50, 1, &LEFT) + &column(220, 1, &RIGHT);
    let rows = [0, 1, 2].map(|line| [LEFT[line], RIGHT[line]]);
    let across = row_by_row(&[50, 220], 1, &[&rows[0], &rows[1], &rows[2]]);
    for body in [&by_columns, &across] {
        assert_eq!(read(&format!("{title}{body}"))[1..], [LEFT, RIGHT].concat(), "{body}");
    }

    // What stands below the columns comes after both, and a table there is still read across.
    let end = at(50, 4, "The end.");
    assert_eq!(read(&(by_columns.clone() + &end)), [&LEFT[..], &RIGHT, &["The end."]].concat());
    let table = row_by_row(&[50, 150, 250], 5, &ROWS);
    assert_eq!(read(&(by_columns + &table)), [LEFT, RIGHT, STATEMENT].concat());
}

#[test]
fn prose_beside_a_table_is_not_mixed_into_its_rows() {
    let page = column(50, 0, &LEFT) + &row_by_row(&[250, 350, 450], 0, &ROWS);
    assert_eq!(read(&page), [LEFT, STATEMENT].concat());
}

#[test]
fn a_table_with_long_cells_is_not_taken_for_columns_of_prose() {
    let mut page = String::new();
    for (line, text, price) in [(0, LEFT, "4.10"), (3, RIGHT, "7.80")] {
        page += &(column(50, line, &text) + &at(250, line, price));
    }
    let lines = read(&page);
    assert!(lines[0].starts_with(LEFT[0]) && lines[0].ends_with("4.10"), "{lines:?}");
    assert!(lines[3].starts_with(RIGHT[0]) && lines[3].ends_with("7.80"), "{lines:?}");
}

#[test]
fn a_justified_line_is_not_taken_for_a_table() {
    let page = row_by_row(&[50, 80, 110], 0, &[&["tea", "for", "two"], &["and", "one", "pot"]]);
    assert_eq!(read(&page), ["tea for two", "and one pot"]);
}

#[test]
fn a_power_and_a_struck_out_price_are_marked() {
    let power = "BT /F 10 Tf 50 700 Td (5x10) Tj /F 7 Tf 4 Ts (6) Tj ET";
    assert_eq!(read(power), ["5x10^6"]);

    let prices = at(50, 0, "100") + &at(68, 0, "80") + "50 753 m 68 753 l S";
    assert_eq!(read(&prices), ["~~100~~80"]);
}

#[test]
fn a_space_that_is_made_by_letter_spacing_is_kept() {
    let across_the_gap = "BT /F 10 Tf 62 750 Td 3 Tc (af) Tj 0 Tc ET\n";
    let page = at(50, 0, "te") + across_the_gap + &at(77, 0, "or two");
    assert_eq!(read(&page), ["tea for two"]);
}

#[test]
fn a_footnotes_number_does_not_join_the_number_after_it() {
    let footnote = "BT /F 7 Tf 50 700 Td 4 Ts (1) Tj /F 10 Tf 0 Ts (25 boxes) Tj ET";
    assert_eq!(read(footnote), ["1 25 boxes"]);
}

#[test]
fn turned_text_on_an_upright_page_comes_last_with_a_note() {
    let heading = "BT /F 10 Tf 0 1 -1 0 300 600 Tm (Boxes) Tj ET\n".to_string();
    let lines = read(&(heading + &column(50, 0, &LEFT)));

    assert_eq!(lines[..3], LEFT);
    assert!(lines[3].starts_with("[turned text"), "{lines:?}");
    assert_eq!(lines[4], "Boxes");
}

#[test]
fn a_heading_just_beside_its_values_joins_their_column() {
    // The first column has no heading, so the headings cannot be matched by counting.
    let headings = at(118, 0, "Debit") + &at(250, 0, "Credit");
    let rows: [&[&str]; 3] = [&["Rent", "500", ""], &["Tea", "120", ""], &["Cups", "300", "70"]];
    let lines = read(&(headings + &row_by_row(&[50, 150, 250], 1, &rows)));

    assert_eq!(lines[..2], ["|      | Debit | Credit |", "| Rent | 500   |        |"]);
}

#[test]
fn a_row_with_two_tall_cells_is_read_across() {
    let headings = at(50, 0, "Storing") + &at(220, 0, "Brewing");
    let lines = read(&(headings + &column(50, 1, &LEFT) + &column(220, 1, &RIGHT)));

    assert!(lines[1].starts_with(LEFT[0]) && lines[1].ends_with(RIGHT[0]), "{lines:?}");
}

#[test]
fn borders_show_that_cells_of_prose_are_a_row() {
    let cells = column(50, 0, &LEFT) + &column(220, 0, &RIGHT) + &at(400, 0, "4.10");
    let border = |x: usize| format!("{x} 720 m {x} 765 l S\n");

    let lines = read(&(cells + &[45, 215, 395, 450].map(border).concat()));
    assert!(lines[0].contains(LEFT[0]) && lines[0].contains("4.10"), "{lines:?}");
}

#[test]
fn a_row_of_dots_is_shortened() {
    assert_eq!(read(&at(50, 0, "Tea . . . . . . . . . 12")), ["Tea . . . 12"]);
}
