use lesson_executor::Parallel;
use lesson_kit::{Lesson, Scripted, call, calls, heading, say, show_turn};
use miniagent::console::show;
use miniagent::{Executor, Result, Tool, Value, executor::Sequential, json, tool::text_arg};
use std::time::{Duration, Instant};
use std::{panic, process::ExitCode, thread};

const PRICES: [(&str, u32); 4] = [("jasmine", 12), ("oolong", 15), ("sencha", 9), ("puer", 21)];

fn main() -> ExitCode {
    let about = "With it, runs up to PARALLEL_CALLS (4) reading calls at once.";
    Lesson::new(4, about).start(demo, live)
}

fn live(lesson: &Lesson) -> Result<u8> {
    let threads = lesson.config.positive("PARALLEL_CALLS", "4")?;
    let mut agent = lesson.agent(lesson.client()?)?;
    agent.executor = Box::new(Parallel::new(threads as usize));
    lesson.chat(&mut agent)
}

fn demo(lesson: &Lesson) -> Result<()> {
    heading("Four bad calls and a good one");
    let mut broken = call("calculator", json!({}));
    broken.message.tool_calls[0].function.arguments = "{12*4}".to_string();
    let model = Scripted::new([
        call("multiply", json!({"a": 12, "b": 4})),
        broken,
        call("calculator", json!({"sum": "12*4"})),
        call("calculator", json!({"expression": "48/0"})),
        call("calculator", json!({"expression": "12*4"})),
        say("They cost 48."),
    ]);
    show_turn(&mut lesson.agent(model)?, "What do 4 tins at 12 cost?");

    heading("Four slow calls, one after another");
    let sequential = price_four_teas(lesson, Box::new(Sequential))?;
    heading("The same four, together");
    let parallel = price_four_teas(lesson, Box::new(Parallel::new(4)))?;
    println!("Sequential: {} ms. Parallel: {} ms.", sequential.as_millis(), parallel.as_millis());

    heading("A write, a read of it, and a tool with a bug");
    // Rust's own report of a panic is long, and would look as if the demo had broken.
    panic::set_hook(Box::new(|info| show("Panic", info.payload_as_str().unwrap_or_default())));
    let reply = calls([
        ("write_file", json!({"path": "order.txt", "content": "4 sencha"})),
        ("read_file", json!({"path": "order.txt"})),
        ("supplier_price", json!({"tea": "matcha"})),
    ]);
    let mut agent = lesson.agent(Scripted::new([reply, say("Saved, but I got no price.")]))?;
    agent.tools.add(SupplierPrice);
    agent.executor = Box::new(Parallel::new(4));
    show_turn(&mut agent, "Save an order for 4 sencha, and price the matcha.");
    Ok(())
}

fn price_four_teas(lesson: &Lesson, executor: Box<dyn Executor>) -> Result<Duration> {
    let reply = calls(PRICES.map(|(tea, _)| ("supplier_price", json!({"tea": tea}))));
    let mut agent = lesson.agent(Scripted::new([reply, say("Sencha, at 9.")]))?;
    agent.tools.add(SupplierPrice);
    agent.executor = executor;
    let started = Instant::now();
    show_turn(&mut agent, "Which of our four teas is cheapest to restock?");
    Ok(started.elapsed())
}

/// It sleeps, as if it were waiting for a faraway server.
struct SupplierPrice;

impl Tool for SupplierPrice {
    fn spec(&self) -> Value {
        json!({"name": "supplier_price", "description": "Ask the supplier what a tin costs.",
            "parameters": {"type": "object", "required": ["tea"], "properties": {
                "tea": {"type": "string"}}}})
    }

    fn call(&self, args: &Value) -> Result<String> {
        let tea = text_arg(args, "tea")?;
        thread::sleep(Duration::from_millis(250));
        // The bug is here on purpose: `expect` panics on a tea that is not in the list.
        let (_, price) = PRICES.iter().find(|(name, _)| *name == tea).expect("a planted bug");
        Ok(format!("{tea}: {price}"))
    }

    fn only_reads(&self, _args: &Value) -> bool {
        true
    }
}
