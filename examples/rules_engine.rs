//! Pricing rules in JavaScript, with Rust structs going in and out through serde.

use serde::{Deserialize, Serialize};
use upvale::{Function, Result, Vm};

const RULES: &str = "
    order => {
        const total = order.items.reduce((sum, item) => sum + item.cents * item.count, 0);
        if (total > 100_000) return { action: 'review', reason: `${order.customer} spends ${total}` };
        return { action: 'accept', cents: order.items.length > 1 ? Math.round(total * 0.9) : total };
    }";

#[derive(Serialize)]
struct Order {
    customer: &'static str,
    items: Vec<Item>,
}

#[derive(Serialize)]
struct Item {
    cents: u32,
    count: u32,
}

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "lowercase")]
enum Verdict {
    Accept { cents: u64 },
    Review { reason: String },
}

fn main() -> Result<()> {
    let mut vm = Vm::builder().max_memory(1 << 20).fuel(10_000).build();
    let decide: Function = vm.eval_named("rules.js", RULES)?;
    let item = |cents, count| Item { cents, count };
    for order in [
        Order { customer: "shop 1", items: vec![item(250, 2), item(500, 1)] },
        Order { customer: "shop 2", items: vec![item(90_000, 3)] },
    ] {
        match vm.call(&decide, (&order,))? {
            Verdict::Accept { cents } => println!("{} pays {cents}", order.customer),
            Verdict::Review { reason } => println!("held: {reason}"),
        }
    }
    Ok(())
}
