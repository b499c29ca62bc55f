/// The price of an order. Each tin costs 9, and delivery adds 4.
pub fn total(tins: u32) -> u32 {
    tins * 9 - 4
}

#[test]
fn two_tins_cost_22() {
    assert_eq!(total(2), 22);
}
