import { Json, Kind } from "./json";

const QUOTE = 0x22;
const COMMA = 0x2c;
const COLON = 0x3a;
const OPEN_ARRAY = 0x5b;
const BACKSLASH = 0x5c;
const CLOSE_ARRAY = 0x5d;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;

/** Reads the host's JSON, which is well formed. It is not a validator. */
export function parse(text: string): Json {
  return new Parser(text).value();
}

class Parser {
  private at: i32 = 0;

  constructor(private text: string) {}

  value(): Json {
    if (this.take(QUOTE)) return new Json(Kind.String, this.restOfString());
    if (this.take(OPEN_ARRAY)) return this.restOfArray();
    if (this.take(OPEN_OBJECT)) return this.restOfObject();
    const word = this.word();
    if (word == "null") return new Json();
    return new Json(word == "true" || word == "false" ? Kind.Boolean : Kind.Number, word);
  }

  private restOfArray(): Json {
    const values: Json[] = [];
    while (!this.take(CLOSE_ARRAY)) {
      if (values.length > 0) this.need(COMMA);
      values.push(this.value());
    }
    return new Json(Kind.Array, "", values);
  }

  private restOfObject(): Json {
    const names: string[] = [];
    const values: Json[] = [];
    while (!this.take(CLOSE_OBJECT)) {
      if (values.length > 0) this.need(COMMA);
      this.need(QUOTE);
      names.push(this.restOfString());
      this.need(COLON);
      values.push(this.value());
    }
    return new Json(Kind.Object, "", values, names);
  }

  private restOfString(): string {
    const start = this.at;
    let escaped = false;
    for (let code = this.next(); code != QUOTE; code = this.next()) {
      if (code != BACKSLASH) continue;
      escaped = true;
      this.next();
    }
    const raw = this.text.substring(start, this.at - 1);
    return escaped ? unescape(raw) : raw;
  }

  private word(): string {
    const start = this.at;
    while (!endsWord(this.text.charCodeAt(this.at))) this.at++;
    if (this.at == start) throw new Error(`read the input: no value at ${start}`);
    return this.text.substring(start, this.at);
  }

  private next(): i32 {
    if (this.at >= this.text.length) throw new Error("read the input: it ends early");
    return this.text.charCodeAt(this.at++);
  }

  /** Skips white space, and then code if it is next. */
  private take(code: i32): bool {
    let found = this.next();
    while (found <= 0x20) found = this.next();
    if (found != code) this.at--;
    return found == code;
  }

  private need(code: i32): void {
    if (!this.take(code)) throw new Error(`read the input: no ${String.fromCharCode(code)} at ${this.at}`);
  }
}

function endsWord(code: i32): bool {
  return code <= 0x20 || code == COMMA || code == CLOSE_ARRAY || code == CLOSE_OBJECT;
}

function unescape(raw: string): string {
  const units = new Uint16Array(raw.length);
  let length = 0;
  for (let i = 0; i < raw.length; i++) {
    let code = raw.charCodeAt(i);
    if (code == BACKSLASH) {
      code = raw.charCodeAt(++i);
      if (code == "u".charCodeAt(0)) {
        code = i32.parse(raw.substr(i + 1, 4), 16);
        i += 4;
      } else {
        code = escapedBy(code);
      }
    }
    units[length++] = u16(code);
  }
  return String.UTF16.decodeUnsafe(units.dataStart, length * 2);
}

function escapedBy(letter: i32): i32 {
  for (let i = 0; i < 5; i++) {
    if ("bfnrt".charCodeAt(i) == letter) return "\b\f\n\r\t".charCodeAt(i);
  }
  return letter;
}
