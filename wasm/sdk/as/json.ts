export enum Kind {
  Null,
  Boolean,
  Number,
  String,
  Array,
  Object,
}

const KIND_NAMES: StaticArray<string> = ["null", "a boolean", "a number", "a string", "an array", "an object"];

/** A JSON value. Null, and so a missing field, reads as any type's empty value; another mismatch throws. */
export class Json {
  constructor(
    readonly kind: Kind = Kind.Null,
    private text: string = "",
    private values: Json[] | null = null,
    private names: string[] | null = null,
  ) {}

  get isNull(): bool {
    return this.kind == Kind.Null;
  }

  asBoolean(): bool {
    return this.expect(Kind.Boolean) && this.text == "true";
  }

  asNumber(): f64 {
    return this.expect(Kind.Number) ? parseFloat(this.text) : 0;
  }

  asString(): string {
    return this.expect(Kind.String) ? this.text : "";
  }

  asArray(): Json[] {
    return this.expect(Kind.Array) ? this.values! : [];
  }

  asStrings(): string[] {
    return this.asArray().map<string>((item: Json): string => item.asString());
  }

  /** An object's field names, in order. */
  keys(): string[] {
    return this.expect(Kind.Object) ? this.names! : [];
  }

  /** An object's field, or null if it has none of that name. */
  get(name: string): Json {
    const index = this.keys().lastIndexOf(name);
    return index < 0 ? new Json() : this.values![index];
  }

  /** The value as JSON text. */
  toString(): string {
    if (this.isNull) return "null";
    if (this.kind == Kind.String) return quote(this.text);
    const values = this.values;
    if (!values) return this.text;
    const names = this.names;
    const parts: string[] = [];
    for (let i = 0; i < values.length; i++) {
      parts.push((names ? quote(names[i]) + ":" : "") + values[i].toString());
    }
    return names ? `{${parts.join(",")}}` : `[${parts.join(",")}]`;
  }

  private expect(kind: Kind): bool {
    if (this.kind != kind && !this.isNull) {
      throw new Error(`expected ${KIND_NAMES[kind]}, found ${KIND_NAMES[this.kind]}`);
    }
    return !this.isNull;
  }
}

/** Returns text as a JSON string. */
export function quote(text: string): string {
  const parts: string[] = ['"'];
  let start = 0;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code >= 0x20 && code != 0x22 && code != 0x5c) continue;
    parts.push(text.substring(start, i));
    parts.push(code < 0x20 ? "\\u" + code.toString(16).padStart(4, "0") : "\\" + text.charAt(i));
    start = i + 1;
  }
  parts.push(text.substring(start));
  parts.push('"');
  return parts.join("");
}
