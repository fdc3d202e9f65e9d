import { Buffer } from "node:buffer";
import { isIP, type Socket } from "node:net";
import { Duplex } from "node:stream";

const READ_BYTES = 16 * 1024;

/** Each names a proxy for TLS connections. The runtime reads them by itself. */
export const PROXY_VARIABLES = ["HTTPS_PROXY", "https_proxy", "ALL_PROXY", "all_proxy"];

/**
 * A WebSocket that sends each frame at once. The runtime's own leaves Nagle's algorithm on, so an
 * order behind any other frame waits a round trip. But only that one may reach a proxy, whose host
 * no build can know, and so there is none where a proxy is set.
 */
export async function directSocket(
  url: string,
  maxPayload: number,
  signal: AbortSignal,
): Promise<WebSocket | undefined> {
  if (url.startsWith("wss:") && PROXY_VARIABLES.some((name) => Deno.env.get(name))) return;
  // @ts-types="@types/ws"
  const { WebSocket: Direct } = await import("ws");
  const stream = await streamTo(new URL(url), signal);
  const options = {
    createConnection: () => stream as Socket,
    maxPayload,
    perMessageDeflate: false,
    // One message at each turn of the event loop, so that a reply is acted on before the next event.
    allowSynchronousEvents: false,
    closeTimeout: 1_000,
  };
  return new Direct(url, options) as unknown as WebSocket;
}

/** Not by `node:net`, which lacks the permission to try a host's second address, and then crashes. */
async function streamTo({ protocol, hostname, port }: URL, signal: AbortSignal): Promise<Duplex> {
  const secure = protocol === "wss:";
  const tcp = await Deno.connect({ hostname, port: Number(port || (secure ? 443 : 80)), signal });
  tcp.setNoDelay(true);
  const socket = duplexOf(tcp);
  if (!secure) return socket;
  // Not by `Deno.startTls`, which keeps the connection of a stalled handshake open for good.
  const { connect } = await import("node:tls");
  return connect({ socket, host: hostname, servername: isIP(hostname) ? undefined : hostname });
}

/** The connection's own web streams take a new 64 KiB for every read, which delays each event. */
function duplexOf(tcp: Deno.TcpConn): Duplex {
  const chunk = Buffer.allocUnsafe(READ_BYTES);
  const writeAll = async (bytes: Uint8Array): Promise<void> => {
    for (let sent = 0; sent < bytes.length;) sent += await tcp.write(bytes.subarray(sent));
  };
  return new Duplex({
    read() {
      tcp.read(chunk).then(
        (size) => this.push(size === null ? null : Buffer.copyBytesFrom(chunk, 0, size)),
        (error) => this.destroy(error),
      );
    },
    writev: (parts, done) =>
      void writeAll(Buffer.concat(parts.map(({ chunk }) => chunk))).then(() => done(), done),
    final: (done) => void tcp.closeWrite().then(() => done(), done),
    destroy(error, done) {
      tcp[Symbol.dispose]();
      done(error);
    },
  });
}
