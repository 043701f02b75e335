// Moves JSON between the host and a hook. An instance serves one call, so nothing is freed.
import { Json } from "./json";
import { parse } from "./parse";
import { fd_write } from "./wasi_snapshot_preview1";

const STDERR: u32 = 2;

export function memweir_abi_v1(): void {}

export function memweir_alloc(len: u32): usize {
  return heap.alloc(len);
}

export function readInput(ptr: usize, len: u32): Json {
  return parse(String.UTF8.decodeUnsafe(ptr, len));
}

/** Returns the address and length of an answer. */
export function writeOutput(json: string): u64 {
  const bytes = String.UTF8.encode(json, false, String.UTF8.ErrorMode.REPLACE);
  return (u64(changetype<usize>(bytes)) << 32) | u64(bytes.byteLength);
}

/** Adds a line to the module's log. */
export function log(line: string): void {
  const bytes = String.UTF8.encode(line + "\n");
  const span = memory.data(12, 4);
  store<usize>(span, changetype<usize>(bytes));
  store<u32>(span, bytes.byteLength, 4);
  fd_write(STDERR, span, 1, span + 8);
}

/** Logs what was thrown, and traps. asconfig.json puts it in place of the built-in abort. */
export function logAndTrap(message: string | null, file: string | null, line: u32, column: u32): void {
  log(`${file ? file : "?"}:${line}:${column}: ${message ? message : "aborted"}`);
  unreachable();
}
