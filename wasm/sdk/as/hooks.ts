import { Json } from "./json";

/** A stored memory, or one about to be stored. */
export class Memory {
  content: string;
  project: string;
  type: string;
  tags: string[];
  metadata: Json;
  source: string;
  /** RFC 3339. */
  createdAt: string;

  constructor(json: Json) {
    this.content = json.get("content").asString();
    this.project = json.get("project").asString();
    this.type = json.get("type").asString();
    this.tags = json.get("tags").asStrings();
    this.metadata = json.get("metadata");
    this.source = json.get("source").asString();
    this.createdAt = json.get("created_at").asString();
  }
}

/** What the server's own judge made of the pair. */
export class Judge {
  /** replaces, conflicts, duplicate, unrelated, failed, or none if not asked. */
  verdict: string;
  reason: string;

  constructor(json: Json) {
    this.verdict = json.get("verdict").asString();
    this.reason = json.get("reason").asString();
  }
}

/** What both hooks are told. */
export class Input {
  /** RFC 3339. */
  now: string;
  store: string;
  /** What the module was deployed with. */
  config: Json;
  caller: string;

  constructor(json: Json) {
    this.now = json.get("now").asString();
    this.store = json.get("store").asString();
    this.config = json.get("config");
    this.caller = json.get("caller").asString();
  }
}

/** Asks whether `new` may supersede `old`. */
export class GateInput extends Input {
  context: string;
  /** NaN when the two were not compared. */
  cosine: f64;
  judge: Judge;
  old: Memory;
  new: Memory;

  constructor(json: Json) {
    super(json);
    const cosine = json.get("cosine");
    this.context = json.get("context").asString();
    this.cosine = cosine.isNull ? NaN : cosine.asNumber();
    this.judge = new Judge(json.get("judge"));
    this.old = new Memory(json.get("old"));
    this.new = new Memory(json.get("new"));
  }
}

/** A gate's answer. */
export class Decision {
  private constructor(
    readonly verdict: string,
    readonly reason: string,
  ) {}

  /** Keeps the old memory live. */
  static veto(reason: string): Decision {
    return new Decision("veto", reason);
  }

  /** Evidence for superseding. Means pass unless the module was deployed with --may-approve. */
  static approve(reason: string): Decision {
    return new Decision("approve", reason);
  }

  /** Leaves the decision to the judge and the other gates. */
  static pass(reason: string = ""): Decision {
    return new Decision("pass", reason);
  }
}

/** Asks which project `memory` belongs to. */
export class ProjectInput extends Input {
  /** Those the store declares. */
  projects: string[];
  memory: Memory;
  /** An object of strings, such as cwd and git_remote. */
  hints: Json;

  constructor(json: Json) {
    super(json);
    this.projects = json.get("projects").asStrings();
    this.memory = new Memory(json.get("memory"));
    this.hints = json.get("hints");
  }
}

/** A project rule's answer. */
export class Choice {
  private constructor(
    readonly project: string | null,
    readonly reason: string,
  ) {}

  /** Files the memory under a project. One the store does not declare refuses the write. */
  static named(project: string, reason: string): Choice {
    return new Choice(project, reason);
  }

  /** Leaves the choice to the next rule. */
  static none(reason: string = ""): Choice {
    return new Choice(null, reason);
  }
}

export let gate = (_input: GateInput): Decision => {
  throw new Error("no gate: call setGate at the top level");
};

export let projectRule = (_input: ProjectInput): Choice => {
  throw new Error("no rule: call setProjectRule at the top level");
};

/** Sets the function behind `export * from "memweir/gate"`. */
export function setGate(decide: (input: GateInput) => Decision): void {
  gate = decide;
}

/** Sets the function behind `export * from "memweir/project"`. */
export function setProjectRule(choose: (input: ProjectInput) => Choice): void {
  projectRule = choose;
}
