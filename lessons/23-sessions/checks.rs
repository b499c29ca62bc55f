use super::{load, save_step};
use miniagent::{Message, Role, ToolCall, json};
use rusqlite::Connection;

/// It refuses any message with "crash" in it, which stands for a failure at that moment.
fn database() -> Connection {
    let database = Connection::open_in_memory().unwrap();
    let sql = "CREATE TABLE messages
        (id INTEGER PRIMARY KEY, session TEXT, body TEXT CHECK (body NOT LIKE '%crash%'))";
    database.execute(sql, []).unwrap();
    // SQLite promises no order without ORDER BY. This setting makes it prove that.
    database.execute_batch("PRAGMA reverse_unordered_selects = ON").unwrap();
    database
}

/// A call, and its result.
fn step(text: &str) -> Vec<Message> {
    let mut reply = Message::new(Role::Assistant, "");
    reply.tool_calls.push(ToolCall::new("calculator", json!({"expression": "12*8.5"})));
    let result = Message::tool_result(&reply.tool_calls[0], text);
    vec![reply, result]
}

fn count(database: &Connection) -> i64 {
    database.query_row("SELECT count(*) FROM messages", [], |row| row.get(0)).unwrap()
}

#[test]
fn a_good_step_is_stored() {
    let mut database = database();
    let saved = save_step(&mut database, "stock", &step("It's 102"));
    assert!(saved.is_ok(), "a step with a ' in its text should be saved: {saved:?}");
    let stored = count(&database);
    assert!(stored == 2, "2 messages should be stored, not {stored}. Did you commit?");
    assert!(database.is_autocommit(), "the transaction is still open. Commit it");
}

#[test]
fn a_step_that_fails_halfway_leaves_nothing_and_the_next_one_works() {
    let mut database = database();
    save_step(&mut database, "stock", &step("102")).expect("a good step should be saved");
    let failed = save_step(&mut database, "stock", &step("crash"));
    assert!(failed.is_err(), "pass the error on with `?`");

    let stored = count(&database);
    assert!(stored <= 2, "half a step was kept. One transaction must cover the whole loop");
    assert!(stored == 2, "the earlier step is missing. Did you commit it?");
    let next = save_step(&mut database, "stock", &step("7"));
    assert!(next.is_ok(), "the failed transaction was left open: {next:?}");
}

#[test]
fn a_session_comes_back_whole_in_order_and_alone() {
    let mut database = database();
    for (session, text) in [("stock", "102"), ("May's accounts", "55"), ("stock", "7")] {
        save_step(&mut database, session, &step(text)).expect("a good step should be saved");
    }

    let loaded = load(&database, "stock").expect("a stored session should load");
    assert!(loaded.len() == 4, "this session has 4 messages, not {}. Use WHERE", loaded.len());
    assert!(loaded[0].role == Role::Assistant, "the oldest message comes first. Use ORDER BY");
    let expected = [step("102"), step("7")].concat();
    assert!(loaded == expected, "store the whole message as JSON, with its calls");

    let other = load(&database, "May's accounts");
    assert!(other.is_ok(), "give the session as a value, not as part of the SQL: {other:?}");
    let new = load(&database, "new");
    assert!(new.is_ok_and(|messages| messages.is_empty()), "a new session is an empty list");
}
