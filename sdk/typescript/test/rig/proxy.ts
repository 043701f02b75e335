import { once } from "node:events";
import { createServer, request, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { atEnd } from "./server.js";

/** What a proxy does with one request. `forward` passes it on, and gives the server's whole reply. */
export type Action = (response: ServerResponse, forward: () => Promise<Reply>) => unknown;

interface Reply {
  head: IncomingMessage;
  body: Buffer;
}

export const pass: Action = async (response, forward) => {
  const { head, body } = await forward();
  response.writeHead(head.statusCode ?? 0, head.headers).end(body);
};

/** The server does the work, and the client gets nothing. */
export const dropReply: Action = async (response, forward) => {
  await forward();
  response.destroy();
};

export const cutReply: Action = async (response, forward) => {
  const { head, body } = await forward();
  response.writeHead(head.statusCode ?? 0, head.headers).write(body.subarray(0, -10), () => response.destroy());
};

export const hang: Action = () => {};

export function answer(status: number, body: string = "", headers: Record<string, string> = {}): Action {
  return (response) => response.writeHead(status, headers).end(body);
}

export interface Proxy {
  url: string;
  requests: IncomingMessage[];
}

/** Starts a proxy that takes one action for each request, and passes on those that come after the last. */
export async function proxy(target: string, ...actions: Action[]): Promise<Proxy> {
  const requests: IncomingMessage[] = [];
  const server = createServer((incoming, response) => {
    const action = actions[requests.push(incoming) - 1] ?? pass;
    action(response, async () => {
      const outgoing = request(target + incoming.url, { method: incoming.method, headers: incoming.headers });
      const [head] = await once(incoming.pipe(outgoing), "response");
      return { head, body: await buffer(head) };
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  atEnd(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests };
}
