//! A script awaits Rust futures under tokio. Its three look-ups run side by side.

use std::time::Duration;
use upvale::{Error, Function, Result, Value, Vm};

const REPORT: &str = "
    async skus => {
        const results = await Promise.allSettled(skus.map(sku => stock(sku)));
        return results.map((result, i) => `${skus[i]}: ${result.value ?? result.reason.message}`);
    }";

/// Stands for a slow query.
async fn stock(sku: String) -> Result<u32> {
    tokio::time::sleep(Duration::from_millis(50)).await;
    match sku.as_str() {
        "bolt" => Ok(120),
        "nut" => Ok(45),
        _ => Err(Error::host("not in the catalogue")),
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let mut vm = Vm::builder().timeout(Duration::from_secs(5)).build();
    vm.define_async("stock", stock)?;
    let report: Function = vm.eval(REPORT)?;
    let promise: Value = vm.call(&report, (["bolt", "nut", "sprocket"],))?;
    for line in vm.resolve::<Vec<String>>(&promise).await? {
        println!("{line}");
    }
    Ok(())
}
