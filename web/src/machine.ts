// The VM's WebAssembly module, behind one function. The other side is `vm/src/host.rs`.

import type { Event, Request } from "./protocol.ts";

/** Does a request to its end. It throws if the module traps, and must not be called after that. */
export type Machine = (request: Request) => void;

interface Exports {
  memory: WebAssembly.Memory;
  prepare(stackBytes: number): void;
  serve(length: number): void;
}

/** A quarter of the stack that `vm/.cargo/config.toml` gives the module in its own memory. */
const MAX_STACK_BYTES = 1 << 20;
const STACK_STEP = 32 << 10;

/** Measures the room on the engine's stack, by calls whose arguments take eight bytes each. */
function freeStackBytes(): number {
  for (let bytes = MAX_STACK_BYTES; bytes > 0; bytes -= STACK_STEP) {
    try {
      Reflect.apply(() => undefined, null, new Array(bytes / 8));
      return bytes;
    } catch {
      continue;
    }
  }
  return 0;
}

export async function instantiate(
  module: WebAssembly.Module,
  onEvent: (event: Event) => void,
): Promise<Machine> {
  const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];
  let pending = new Uint8Array();
  const bytesAt = (address: number, length: number) =>
    new Uint8Array(exports.memory.buffer, address >>> 0, length >>> 0);
  const host = {
    now: () => performance.timeOrigin + performance.now(),
    read(address: number, length: number) {
      bytesAt(address, length).set(pending);
    },
    emit(address: number, length: number) {
      onEvent(JSON.parse(decoder.decode(bytesAt(address, length))) as Event);
    },
  };
  const exports = (await WebAssembly.instantiate(module, { host })).exports as unknown as Exports;
  exports.prepare(freeStackBytes());
  // Rust's strings cannot hold a lone surrogate.
  const wellFormed = (_: string, value: unknown) =>
    typeof value === "string" ? value.toWellFormed() : value;
  return request => {
    pending = encoder.encode(JSON.stringify(request, wellFormed));
    exports.serve(pending.length);
  };
}
