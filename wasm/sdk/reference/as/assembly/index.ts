// The reference guest that contracts/wasm-abi/v1 describes.
import { Choice, Decision, GateInput, Kind, log, Memory, ProjectInput, setGate, setProjectRule } from "memweir";

export * from "memweir/gate";
export * from "memweir/project";

function decide(input: GateInput): Decision {
  log(`gate in ${input.store}`);
  const cosine = isNaN(input.cosine) ? "null" : i32(Math.round(input.cosine * 1000)).toString();
  const reason = [
    input.now,
    input.store,
    input.caller,
    input.context,
    cosine,
    input.judge.verdict,
    input.judge.reason,
    describe(input.old),
    describe(input.new),
  ].join("|");
  const verdict = input.config.get("verdict").asString();
  if (verdict == "veto") return Decision.veto(reason);
  return verdict == "approve" ? Decision.approve(reason) : Decision.pass(reason);
}

function choose(input: ProjectInput): Choice {
  const hints = input.hints;
  const reason = [
    input.now,
    input.store,
    input.caller,
    input.projects.join(","),
    describe(input.memory),
    hints.get("cwd").asString(),
    hints.get("git_remote").asString(),
  ].join("|");
  const name = hints.get(input.config.get("hint").asString()).asString();
  return input.projects.includes(name) ? Choice.named(name, reason) : Choice.none(reason);
}

function describe(m: Memory): string {
  const json = m.metadata.get("note");
  const note = json.kind == Kind.String ? json.asString() : "";
  return [m.content, m.project, m.type, m.tags.join(","), note, m.source, m.createdAt].join(";");
}

setGate(decide);
setProjectRule(choose);
