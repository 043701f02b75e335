// A memweir supersede gate.
import { Decision, GateInput, setGate } from "memweir";

export * from "memweir/gate";

/** Says whether input.new may supersede input.old. The SDK's log function writes to the module's log. */
function decide(input: GateInput): Decision {
  const configured = input.config.get("protected_tags");
  const tags: string[] = configured.isNull ? ["pinned"] : configured.asStrings();
  for (let i = 0; i < tags.length; i++) {
    if (input.old.tags.includes(tags[i])) return Decision.veto(`the old memory is tagged ${tags[i]}`);
  }
  return Decision.pass();
}

setGate(decide);
