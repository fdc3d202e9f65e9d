// @ts-types="@modelcontextprotocol/sdk/shared/transport"
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
// @ts-types="@modelcontextprotocol/sdk/types"
import {
  ErrorCode,
  type JSONRPCMessage,
  JSONRPCMessageSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { isJsonObject } from "../operations/reply.ts";
import { lines, type Overlong } from "./lines.ts";

export const MAX_LINE_BYTES = 4 * 1024 * 1024;
/** A peer that does not read its replies is not read from either. */
const MAX_UNWRITTEN_MESSAGES = 1_024;

const ID_AT_HEAD = /^\s*\{\s*(?:"jsonrpc"\s*:\s*"2\.0"\s*,\s*)?"id"\s*:\s*(\d+|"[\w.:-]*")\s*,/;
const ID_AT_TAIL = /,\s*"id"\s*:\s*(\d+|"[\w.:-]*")\s*\}\s*$/;

const encoder = new TextEncoder();

/** MCP's stdio framing over any two streams. A bad line is answered, and the session goes on. */
export class StdioTransport implements Transport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;

  readonly #reader: ReadableStreamDefaultReader<Uint8Array>;
  readonly #writer: WritableStreamDefaultWriter<Uint8Array>;
  readonly #inputClosed = Promise.withResolvers<void>();
  /** The requests not yet answered, and whether the peer still wants each answer. */
  readonly #wanted = new Map<unknown, boolean>();
  #allAnswered: PromiseWithResolvers<void> | undefined;
  #lastWrite = Promise.resolve();
  readonly #queued: string[] = [];
  #unwritten = 0;
  #closed = false;

  constructor(input: ReadableStream<Uint8Array>, output: WritableStream<Uint8Array>) {
    this.#reader = input.getReader();
    this.#writer = output.getWriter();
  }

  /** Resolves when the peer has gone, or after `close`. Calls in flight carry on. */
  get inputClosed(): Promise<void> {
    return this.#inputClosed.promise;
  }

  /** Resolves once every request read so far is answered, whether or not the peer reads that. */
  async answered(): Promise<void> {
    if (this.#wanted.size > 0) await (this.#allAnswered ??= Promise.withResolvers()).promise;
  }

  /** Resolves once every request read so far is answered and written. Await it before `close`. */
  async settled(): Promise<void> {
    await this.answered();
    await this.#lastWrite;
  }

  start(): Promise<void> {
    this.#read().catch((error) => this.onerror?.(error)).finally(this.#inputClosed.resolve);
    return Promise.resolve();
  }

  send(message: JSONRPCMessage): Promise<void> {
    if ("method" in message) return this.#write(message);
    const written = this.#wanted.get(message.id) === false ? this.#lastWrite : this.#write(message);
    this.#wanted.delete(message.id);
    if (this.#wanted.size === 0) this.#releaseWaiters();
    return written;
  }

  async close(): Promise<void> {
    if (this.#closed) return;
    this.#closed = true;
    this.#wanted.clear();
    this.#releaseWaiters();
    this.onclose?.();
    await Promise.allSettled([
      this.#reader.cancel(),
      this.#lastWrite.then(() => this.#writer.close()),
    ]);
  }

  async #read(): Promise<void> {
    const next = () => this.#reader.read() as Promise<IteratorResult<Uint8Array>>;
    for await (const line of lines({ [Symbol.asyncIterator]: () => ({ next }) }, MAX_LINE_BYTES)) {
      if (this.#closed) return;
      if (typeof line !== "string") this.#refuseOverlong(line);
      else if (line.trim() !== "") this.#receive(line);
      if (this.#unwritten > MAX_UNWRITTEN_MESSAGES) await this.#lastWrite;
    }
  }

  #receive(line: string): void {
    let json: unknown;
    try {
      json = JSON.parse(line);
    } catch {
      return this.#refuse(null, ErrorCode.ParseError, "Each line must be one JSON value.");
    }
    const { data: message } = JSONRPCMessageSchema.safeParse(json);
    if (message !== undefined) return this.#deliver(message);
    // Answering a bad answer could start an exchange of errors that never ends.
    if (isJsonObject(json) && ("error" in json || "result" in json)) return;
    const id = isJsonObject(json) ? json.id : null;
    this.#refuse(id, ErrorCode.InvalidRequest, "Each line must be one JSON-RPC 2.0 message.");
  }

  #deliver(message: JSONRPCMessage): void {
    if ("method" in message && message.method === "notifications/cancelled") {
      // An order cannot be called back, so the call runs to its end and only its answer is dropped.
      const id = message.params?.requestId;
      if (this.#wanted.has(id)) this.#wanted.set(id, false);
      return;
    }
    if ("method" in message && "id" in message) this.#wanted.set(message.id, true);
    this.onmessage?.(message);
  }

  /** Clients write the id first or last. Finding it spares them a wait for their timeout. */
  #refuseOverlong({ head, tail }: Overlong): void {
    const [, id = ""] = ID_AT_HEAD.exec(head) ?? ID_AT_TAIL.exec(tail) ?? [];
    this.#refuse(
      id.startsWith('"') ? id.slice(1, -1) : Number.parseInt(id),
      ErrorCode.InvalidRequest,
      `A message may have at most ${MAX_LINE_BYTES} bytes.`,
    );
  }

  #refuse(id: unknown, code: ErrorCode, message: string): void {
    const known = typeof id === "string" || Number.isSafeInteger(id);
    this.#write({ jsonrpc: "2.0", id: known ? id : null, error: { code, message } });
  }

  /** Never rejects. A peer that can no longer be written to has gone, so reading stops too. */
  #write(message: object): Promise<void> {
    this.#unwritten++;
    if (this.#queued.push(`${JSON.stringify(message)}\n`) === 1) {
      this.#lastWrite = this.#lastWrite.then(() => this.#writeQueued());
    }
    return this.#lastWrite;
  }

  /** Each write is a trip to another thread, so messages that wait for one go together. */
  async #writeQueued(): Promise<void> {
    const batch = this.#queued.splice(0);
    await this.#writer.write(encoder.encode(batch.join("")))
      .catch(() => this.#reader.cancel().catch(() => {}));
    this.#unwritten -= batch.length;
  }

  #releaseWaiters(): void {
    this.#allAnswered?.resolve();
    this.#allAnswered = undefined;
  }
}
