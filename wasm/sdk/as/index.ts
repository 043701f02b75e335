export { log } from "./abi";
export { Choice, Decision, GateInput, Judge, Memory, ProjectInput, setGate, setProjectRule } from "./hooks";
export { Json, Kind, quote } from "./json";
