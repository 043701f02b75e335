// The exports of a module that has a gate.
import { readInput, writeOutput } from "./abi";
import { gate, GateInput } from "./hooks";
import { quote } from "./json";

export { memweir_abi_v1, memweir_alloc } from "./abi";

export function memweir_supersede_gate(ptr: usize, len: u32): u64 {
  const decision = gate(new GateInput(readInput(ptr, len)));
  return writeOutput(`{"verdict":"${decision.verdict}","reason":${quote(decision.reason)}}`);
}
