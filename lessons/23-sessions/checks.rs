use super::save_step;
use miniagent::{Message, Role};
use rusqlite::Connection;

/// It refuses any message with "crash" in it, which stands for a failure at that moment.
fn database() -> Connection {
    let database = Connection::open_in_memory().unwrap();
    let sql = "CREATE TABLE messages (body TEXT CHECK (body NOT LIKE '%crash%'))";
    database.execute(sql, []).unwrap();
    database
}

fn step(result: &str) -> [Message; 2] {
    [Message::new(Role::Assistant, "Let me see."), Message::new(Role::Tool, result)]
}

fn count(database: &Connection) -> i64 {
    database.query_row("SELECT count(*) FROM messages", [], |row| row.get(0)).unwrap()
}

#[test]
fn a_good_step_is_stored() {
    let mut database = database();
    save_step(&mut database, &step("It's 102")).expect("a good step should be saved");
    let stored = count(&database);
    assert!(stored == 2, "2 messages should be stored, not {stored}. Did you commit?");
    assert!(database.is_autocommit(), "the transaction is still open. Commit it");
}

#[test]
fn a_step_that_fails_halfway_leaves_nothing_and_the_next_one_works() {
    let mut database = database();
    save_step(&mut database, &step("102")).expect("a good step should be saved");
    assert!(save_step(&mut database, &step("crash")).is_err(), "pass the error on with `?`");
    let stored = count(&database);
    assert!(stored <= 2, "half a step was kept. One transaction must cover the whole loop");
    assert!(stored == 2, "the earlier step is missing. Did you commit it?");
    let next = save_step(&mut database, &step("7"));
    assert!(next.is_ok(), "the failed transaction was left open: {next:?}");
}
