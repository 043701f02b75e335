// The exports of a module that has a project rule.
import { readInput, writeOutput } from "./abi";
import { ProjectInput, projectRule } from "./hooks";
import { quote } from "./json";

export { memweir_abi_v1, memweir_alloc } from "./abi";

export function memweir_resolve_project(ptr: usize, len: u32): u64 {
  const choice = projectRule(new ProjectInput(readInput(ptr, len)));
  const project = choice.project;
  return writeOutput(`{"project":${project !== null ? quote(project) : "null"},"reason":${quote(choice.reason)}}`);
}
