import {
  HandshakeRefused,
  type HttpReply,
  type HttpRequest,
  type Network,
  type Socket,
  type SocketListener,
} from "../ports/network.ts";
import type { directSocket } from "./direct_socket.ts";
import { readAtMost } from "./read_at_most.ts";
import { causeOf, SystemFetch } from "./system_fetch.ts";

/** Several times Binance's largest reply, the list of all symbols. */
const MAX_REPLY_BYTES = 64 * 1024 * 1024;
const MAX_FRAME_LENGTH = 4 * 1024 * 1024;
const MAX_REFUSAL_BYTES = 64 * 1024;
const UPGRADE_HEADERS = {
  "connection": "Upgrade",
  "upgrade": "websocket",
  "sec-websocket-version": "13",
  "sec-websocket-key": btoa("any sixteen byte"),
};

const utf8 = new TextDecoder();

/** The real wire: `fetch` and `WebSocket`. */
export class SystemNetwork implements Network {
  readonly #sockets = new Set<Socket>();
  readonly #lifetime = new AbortController();
  readonly #http: SystemFetch;

  constructor(
    maxReplyBytes: number = MAX_REPLY_BYTES,
    private readonly openSocket?: typeof directSocket,
  ) {
    this.#http = new SystemFetch(maxReplyBytes);
  }

  async request(
    { method, url, headers, body, once, caCert, signal }: HttpRequest,
  ): Promise<HttpReply> {
    const stop = new AbortController();
    const unlink = whenAborted([this.#lifetime.signal, signal], (reason) => stop.abort(reason));
    try {
      stop.signal.throwIfAborted();
      const init = { method, headers, body, once, caCert, signal: stop.signal };
      const { response, bytes } = await this.#http.read(url, init);
      return {
        status: response.status,
        headers: Object.fromEntries(response.headers),
        body: utf8.decode(bytes),
      };
    } catch (error) {
      throw new Error(causeOf(error));
    } finally {
      unlink();
    }
  }

  async connect(url: string, listener: SocketListener, signal: AbortSignal): Promise<Socket> {
    const signals = [this.#lifetime.signal, signal];
    for (const each of signals) each.throwIfAborted();
    const webSocket = await this.openSocket?.(url, MAX_FRAME_LENGTH, AbortSignal.any(signals)) ??
      this.#runtimesSocket(url);
    const opened = Promise.withResolvers<void>();
    webSocket.onopen = () => opened.resolve();
    webSocket.onerror = (event) => opened.reject(new Error(failureIn(event)));
    const unlink = whenAborted(signals, (reason) => {
      opened.reject(reason);
      webSocket.close();
    });
    try {
      await opened.promise.finally(unlink);
    } catch (error) {
      throw await this.#refusalAt(url, AbortSignal.any(signals)).catch(() => undefined) ?? error;
    }
    return this.#adopt(webSocket, listener);
  }

  close(): void {
    if (this.#lifetime.signal.aborted) return;
    this.#lifetime.abort(new Error("the network has been closed"));
    for (const socket of this.#sockets) socket.close();
    this.#http.close();
  }

  #runtimesSocket(url: string): WebSocket {
    // Only a plain socket needs a client, to keep it from a proxy.
    const plain = url.startsWith("ws:") ? { client: this.#http.clients.for(new URL(url)) } : {};
    // Checked beside the console's browser code, `WebSocket` has the DOM's type and no options.
    return Reflect.construct(WebSocket, [url, plain]);
  }

  /**
   * `WebSocket` hides a refusal's headers, and over TLS its status too: it tries again by HTTP/2, and
   * reports how that failed. So the handshake is made once more, by `fetch`, to read the reply.
   */
  async #refusalAt(socketUrl: string, signal: AbortSignal): Promise<HandshakeRefused | undefined> {
    signal.throwIfAborted();
    const url = new URL(socketUrl.replace(/^ws/, "http"));
    const client = this.#http.clients.forHandshake(url);
    const init = { client, signal, headers: UPGRADE_HEADERS, redirect: "error" } as const;
    const { status, headers, body } = await fetch(url, init);
    if (status < 400) return void await body?.cancel();
    const text = utf8.decode(await readAtMost(body, MAX_REFUSAL_BYTES));
    return new HandshakeRefused({ status, headers: Object.fromEntries(headers), body: text });
  }

  #adopt(webSocket: WebSocket, listener: SocketListener): Socket {
    // It does not wait for the closing handshake, which a frozen peer never finishes.
    const end = (reason: string): void => {
      if (!this.#sockets.delete(socket)) return;
      webSocket.onmessage = null;
      webSocket.close();
      listener.closed(reason);
    };
    const socket: Socket = {
      send: (text) => webSocket.send(text),
      close: () => end("closed on this side"),
    };
    this.#sockets.add(socket);
    webSocket.onmessage = ({ data }) => {
      if (typeof data === "string" && data.length <= MAX_FRAME_LENGTH) listener.message(data);
      else end("a frame was binary or too large");
    };
    webSocket.onerror = (event) => end(failureIn(event));
    webSocket.onclose = ({ code, reason }) => end(`code ${code} ${reason}`.trim());
    return socket;
  }
}

/** The result stops listening, so that a long-lived signal gathers nothing. */
function whenAborted(
  signals: (AbortSignal | undefined)[],
  action: (reason: unknown) => void,
): () => void {
  const fire = (): void => action(signals.find((signal) => signal?.aborted)?.reason);
  if (signals.some((signal) => signal?.aborted)) fire();
  for (const signal of signals) signal?.addEventListener("abort", fire);
  return () => signals.forEach((signal) => signal?.removeEventListener("abort", fire));
}

function failureIn(event: Event): string {
  return "message" in event ? causeOf(event.message) : "the connection failed";
}
