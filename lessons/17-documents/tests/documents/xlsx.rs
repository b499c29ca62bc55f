use crate::{Desk, assert_error};
use miniagent::json;

/// Writes a.xlsx with one sheet. Style 1 is a date.
fn build(desk: &Desk, settings: &str, rows: &str) {
    let styles =
        "<styleSheet><cellXfs><xf numFmtId='0'/><xf numFmtId='14'/></cellXfs></styleSheet>";
    build_with(desk, settings, rows, &[("xl/styles.xml", styles)]);
}

fn build_with(desk: &Desk, settings: &str, rows: &str, extra: &[(&str, &str)]) {
    let link = |kind: &str, target: &str| {
        let kind =
            format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!(
            "<Relationships><Relationship Id='r' Type='{kind}' Target='{target}'/></Relationships>"
        )
    };
    let book =
        format!("<workbook>{settings}<sheets><sheet name='S' r:id='r'/></sheets></workbook>");
    let (columns, rows) = rows.split_at(rows.find("<row").unwrap());
    let sheet = format!("<worksheet>{columns}<sheetData>{rows}</sheetData></worksheet>");
    let parts = [
        ("_rels/.rels", &*link("officeDocument", "xl/workbook.xml")),
        ("xl/workbook.xml", &book),
        ("xl/_rels/workbook.xml.rels", &link("worksheet", "worksheets/s.xml")),
        ("xl/worksheets/s.xml", &sheet),
    ];
    desk.zip("a.xlsx", &[&parts, extra].concat());
}

/// A result without its first line, which lists the sheets.
fn rows(result: &str) -> Vec<&str> {
    assert!(result.starts_with("[sheet "), "{result}");
    result.lines().skip(1).collect()
}

#[test]
fn a_title_empty_rows_and_empty_cells_shift_nothing() {
    let wanted = [
        r#"[sheet "Orders" of "Orders", "支出 & bills", "Old" (hidden). Rows with values: 5. Last row: 7]"#,
        "[row 1] A: Fern Tea orders, March 2026",
        "[row 3] A: Date | B: Tea | C: Note | D: Boxes | E: Total",
        "[row 4] A: 2026-03-02 | B: Lemon & ginger | D: 3 | E: 12.3",
        "[row 5] A: 2026-03-09 | B: 龙井绿茶 | C: gift wrapped | D: 2 | E: 25",
        "[row 7] A: Sum | D: 5 | E: 37.3",
    ];
    assert_eq!(Desk::new().read("orders.xlsx"), wanted.join("\n"));
}

#[test]
fn times_durations_truths_and_errors_read_as_they_look() {
    let desk = Desk::new();
    let wanted =
        "[row 2] A: 2026-03-05 14:30:00 | B: 09:15:00 | C: 37:30:00 | D: TRUE | E: #DIV/0!";
    for sheet in [json!("支出 & bills"), json!(" 支出 & BILLS"), json!(2)] {
        let result = desk.call("read_xlsx", json!({"path": "orders.xlsx", "sheet": sheet}));
        assert_eq!(rows(&result)[1], wanted);
    }
    let missing = desk.call("read_xlsx", json!({"path": "orders.xlsx", "sheet": "April"}));
    assert_error(&missing, "Use one of \"Orders\"");
}

#[test]
fn a_range_is_taken_as_a_spreadsheet_takes_it() {
    let desk = Desk::new();
    let read = |range| desk.call("read_xlsx", json!({"path": "orders.xlsx", "range": range}));
    for range in ["D4:D5", "d4 : d5", "$D$4:$D$6", "D5:D4", "'Orders'!D4:D5"] {
        assert_eq!(rows(&read(range)), ["[row 4] D: 3", "[row 5] D: 2"], "{range}");
    }
    assert_eq!(rows(&read("C:C")), ["[row 3] C: Note", "[row 5] C: gift wrapped"]);
    assert_eq!(rows(&read("6:9")), ["[row 7] A: Sum | D: 5 | E: 37.3"]);
    assert_eq!(rows(&read("E7")), ["[row 7] E: 37.3"]);
    assert_eq!(rows(&read("G1:H9")), ["[nothing here]"]);
    for range in ["A0", "Totals", "A1-B2", "A1:B2:C3", "A99999999999"] {
        assert_error(&read(range), "Write it like");
    }
}

#[test]
fn dates_are_right_in_both_of_excels_calendars() {
    let desk = Desk::new();
    for (settings, days) in [("", 46083), ("<workbookPr date1904='1'/>", 44621)] {
        build(&desk, settings, &format!("<row><c s='1'><v>{days}</v></c></row>"));
        assert_eq!(rows(&desk.read("a.xlsx")), ["[row 1] A: 2026-03-02"]);
    }
}

#[test]
fn numbers_lose_their_noise_and_a_formula_without_a_result_says_so() {
    let desk = Desk::new();
    let cells = "<c><v>0.30000000000000004</v></c><c><v>1234567890123456</v></c>\
        <c><f>A1*2</f><v></v></c>";
    build(&desk, "", &format!("<row>{cells}</row>"));
    let wanted = "[row 1] A: 0.3 | B: 1234567890123456 | C: =A1*2 (not calculated)";
    assert_eq!(rows(&desk.read("a.xlsx")), [wanted]);
}

#[test]
fn a_zero_that_a_script_stored_for_a_formula_is_not_a_result() {
    let desk = Desk::new();
    assert_eq!(
        rows(&desk.read("formula.xlsx")),
        ["[row 1] A: 3 | B: 4 | C: =A1*B1 (not calculated)"]
    );

    // A zero that a spreadsheet calculated is a result, and so is a plain zero from a script.
    let cells = "<row><c><v>0</v></c><c><f>A1*2</f><v>0</v></c></row>";
    build(&desk, "<calcPr calcId='1'/>", cells);
    assert_eq!(rows(&desk.read("a.xlsx")), ["[row 1] A: 0 | B: 0"]);
    build(&desk, "<calcPr fullCalcOnLoad='1'/>", cells);
    assert_eq!(rows(&desk.read("a.xlsx")), ["[row 1] A: 0 | B: =A1*2 (not calculated)"]);
}

#[test]
fn the_model_is_told_of_charts_and_comments() {
    let desk = Desk::new();
    let extra = [("xl/comments1.xml", ""), ("xl/drawings/drawing1.xml", "")];
    build_with(&desk, "", "<row><c><v>0.2</v></c></row>", &extra);
    let result = desk.read("a.xlsx");
    assert!(result.contains("[Left out: charts, pictures or text boxes; comments]"), "{result}");
}

#[test]
fn a_number_reads_as_its_cell_shows_it_and_loses_nothing() {
    let desk = Desk::new();
    for (code, stored, wanted) in [
        ("0.0%", "0.075", "7.5%"),
        ("&quot;£&quot;#,##0.00", "1200", "£1,200.00"),
        ("[$£-809]#,##0.00", "1200", "£1,200.00"),
        ("#,##0.00\\ [$€-407]", "-4.1", "-4.10 €"),
        ("_($* #,##0.00_);_($* (#,##0.00)", "-50", "$(50.00)"),
        ("00000", "501", "00501"),
        ("0.00", "12.346", "12.35 (stored as 12.346)"),
        ("0;[Red]0", "-5", "5 (stored as -5)"),
        ("0.0,,&quot;M&quot;", "1260000", "1.3M (stored as 1260000)"),
    ] {
        let styles = format!(
            "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='{code}'/></numFmts>\
            <cellXfs><xf numFmtId='0'/><xf numFmtId='164'/><xf numFmtId='9'/></cellXfs></styleSheet>"
        );
        let cells =
            format!("<row><c s='2'/><c s='1'><v>{stored}</v></c><c s='2'><v>1</v></c></row>");
        build_with(&desk, "", &cells, &[("xl/styles.xml", &styles)]);
        assert_eq!(
            rows(&desk.read("a.xlsx")),
            [format!("[row 1] B: {wanted} | C: 100%")],
            "{code}"
        );
    }
}

#[test]
fn money_with_no_named_currency_is_still_money() {
    let desk = Desk::new();
    let styles = "<styleSheet><cellXfs><xf numFmtId='7'/></cellXfs></styleSheet>";
    build_with(&desk, "", "<row><c><v>5</v></c></row>", &[("xl/styles.xml", styles)]);
    assert_eq!(rows(&desk.read("a.xlsx")), ["[row 1] A: 5.00 in the local currency"]);
}

#[test]
fn the_cells_of_hidden_rows_and_columns_are_marked() {
    let desk = Desk::new();
    let cells = "<c><v>1</v></c><c><v>2</v></c>";
    let columns = "<cols><col min='1' max='1'/><col min='2' max='3' hidden='true'/></cols>";
    build(&desk, "", &format!("{columns}<row>{cells}</row><row r='5' hidden='1'>{cells}</row>"));
    let wanted = ["[row 1] A: 1 | B (hidden): 2", "[row 5] A (hidden): 1 | B (hidden): 2"];
    assert_eq!(rows(&desk.read("a.xlsx")), wanted);
}

#[test]
fn a_value_in_the_far_corner_costs_one_line() {
    let desk = Desk::new();
    build(&desk, "", "<row><c r='A1'><v>1</v></c></row><row><c r='XFD1048576'><v>2</v></c></row>");
    assert_eq!(rows(&desk.read("a.xlsx")), ["[row 1] A: 1", "[row 1048576] XFD: 2"]);
}

#[test]
fn following_the_notes_gives_every_row_of_the_range_once() {
    let desk = Desk::with_cap(Some(700));
    let row = |number| format!("<row><c><v>0</v></c><c><v>{number}</v></c></row>");
    build(&desk, "", &(1..=200).map(row).collect::<String>());
    let results = desk.read_to_the_end("read_xlsx", json!({"path": "a.xlsx", "range": "B5:B150"}));
    let seen: Vec<&str> = results.iter().flat_map(|result| rows(result)).collect();
    let wanted: Vec<String> = (5..=150).map(|row| format!("[row {row}] B: {row}")).collect();
    assert!(results.len() > 1 && results[0].contains("Rows with values: 200."));
    assert_eq!(seen, wanted);
}
