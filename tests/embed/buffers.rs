//! Bytes that are lent or handed over.

use crate::stressed;
use allocation_counter::measure;
use upvale::{Buffer, Context, Limit, Result, Vm};

#[test]
fn bytes_cross_both_ways_without_a_copy() -> Result<()> {
    let (mut vm, bytes) = (stressed(), vec![0_u8; 64 << 20]);
    let address = bytes.as_ptr();
    vm.define("bump", |vm: &mut Context, data: Buffer| data.write(vm, |bytes| bytes[0] += 1))?;
    let mut back = Vec::new();
    let allocated = measure(|| {
        let buffer = vm.buffer(bytes).unwrap();
        vm.set_global("data", &buffer).unwrap();
        vm.eval::<()>("data[0] = 6; bump(data.buffer); bump(new DataView(data.buffer, 2))")
            .unwrap();
        assert_eq!(buffer.read(&mut vm, |bytes| bytes[..3].to_vec()).unwrap(), [7, 0, 1]);
        back = buffer.take(&mut vm).unwrap();
    });
    assert!(allocated.bytes_total < 1 << 20 && back.as_ptr() == address);
    assert!(vm.stats().bytes < 1 << 20 && vm.eval::<bool>("data.buffer.detached")?);
    Ok(())
}

#[test]
fn a_handle_follows_its_buffer() -> Result<()> {
    let mut vm = stressed();
    let (whole, part): (Buffer, Buffer) = vm.eval(
        "var b = new ArrayBuffer(4, { maxByteLength: 1e6 }); [b, new Uint8Array(b, 1, 2).fill(9)]",
    )?;
    vm.eval::<()>("b.resize(1e6)")?;
    assert_eq!(whole.read(&mut vm, <[u8]>::len)?, 1_000_000);
    vm.eval::<()>("b.resize(2)")?;
    assert!(part.read(&mut vm, <[u8]>::len).is_err());
    vm.eval::<()>("b.resize(4)")?;
    assert_eq!(part.take(&mut vm)?, [9, 0]);
    assert!(whole.write(&mut vm, |_| ()).is_err());
    assert!(vm.eval::<Buffer>("[1]").is_err());
    Ok(())
}

#[test]
fn bytes_that_are_handed_over_count() {
    let mut vm = Vm::builder().max_memory(1 << 20).build();
    assert_eq!(vm.buffer(vec![0; 2 << 20]).unwrap_err().limit(), Some(Limit::Memory));
}
