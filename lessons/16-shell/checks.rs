use super::Ends;

/// The lines "1", "2" and so on.
fn after(lines: usize, keep: usize) -> Ends {
    let mut ends = Ends { keep, ..Ends::default() };
    for number in 1..=lines {
        ends.push(number.to_string());
    }
    ends
}

#[test]
fn both_ends_of_a_long_output_are_kept() {
    let Ends { head, tail, .. } = after(10, 2);
    assert!(head == ["1", "2"], "of ten lines, `head` should hold 1 and 2, but it holds {head:?}");
    assert!(tail == ["9", "10"], "`tail` should hold 9 and then 10, but it holds {tail:?}");
}

#[test]
fn a_short_output_is_kept_whole_with_no_line_twice() {
    let Ends { head, tail, dropped, .. } = after(4, 3);
    let once = head == ["1", "2", "3"] && tail == ["4"];
    assert!(once, "four lines should be kept as 1, 2, 3 and then 4, not {head:?} and {tail:?}");
    assert!(dropped == 0, "no line was lost, but `dropped` is {dropped}");
}

#[test]
fn the_lines_in_between_are_counted_and_not_stored() {
    let Ends { tail, dropped, .. } = after(1000, 3);
    assert!(tail.len() == 3, "`tail` should hold 3 lines, but it holds {}", tail.len());
    assert!(dropped == 994, "of 1000 lines 6 are kept, so `dropped` should be 994, not {dropped}");
}
