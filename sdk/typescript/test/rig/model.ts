import { simulateReadableStream } from "ai";
import { MockLanguageModelV3 } from "ai/test";

/** What a model does in one step: it says a text, calls a tool, or fails. */
export type Step = string | { tool: string; input: unknown } | Error;

const usage = {
  inputTokens: { total: 1, noCache: 1, cacheRead: 0, cacheWrite: 0 },
  outputTokens: { total: 1, text: 1, reasoning: 0 },
};
const stop = { usage, finishReason: { unified: "stop", raw: undefined } } as const;
const toolCalls = { usage, finishReason: { unified: "tool-calls", raw: undefined } } as const;

/** Returns a model that takes these steps in turn, and keeps the calls that it got. */
export function scripted(...steps: Step[]): MockLanguageModelV3 {
  const next = (): Step => steps.shift() ?? new Error("the script has ended");
  const toolCall = ({ tool, input }: { tool: string; input: unknown }) =>
    ({ type: "tool-call", toolCallId: `call-${steps.length}`, toolName: tool, input: JSON.stringify(input) }) as const;
  const streamOf = <const Part>(chunks: Part[]) => ({
    stream: simulateReadableStream({ chunks, initialDelayInMs: null, chunkDelayInMs: null }),
  });

  return new MockLanguageModelV3({
    async doGenerate() {
      const step = next();
      if (step instanceof Error) throw step;
      if (typeof step === "string") return { ...stop, warnings: [], content: [{ type: "text", text: step }] };
      return { ...toolCalls, warnings: [], content: [toolCall(step)] };
    },
    async doStream() {
      const step = next();
      if (step instanceof Error) return streamOf([{ type: "error", error: step }]);
      if (typeof step !== "string") return streamOf([toolCall(step), { type: "finish", ...toolCalls }]);
      return streamOf([
        { type: "text-start", id: "t" },
        ...step.split(/(?= )/).map((delta) => ({ type: "text-delta", id: "t", delta }) as const),
        { type: "text-end", id: "t" },
        { type: "finish", ...stop },
      ]);
    },
  });
}
