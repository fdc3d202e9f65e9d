import assert from "node:assert/strict";
import { directSocket } from "../../../exchange/system/direct_socket.ts";
import { SystemNetwork } from "../../../exchange/system/system_network.ts";

function networkWith(maxReplyBytes?: number, openSocket?) {
  const network = new SystemNetwork(maxReplyBytes, openSocket);
  return Object.assign(network, { [Symbol.dispose]: () => network.close() });
}

function serve(handler: Deno.ServeHandler) {
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, handler);
  return Object.assign(server, { host: `127.0.0.1:${server.addr.port}` });
}

/** Keeps connections alive, and hangs up without a word on the first request for `/order`. */
function droppingServer() {
  const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const seen = { orders: 0, connections: 0 };
  const answer = async (connection: Deno.Conn) => {
    seen.connections++;
    for await (const chunk of connection.readable) {
      if (new TextDecoder().decode(chunk).includes("/order") && ++seen.orders === 1) return;
      await connection.write(
        new TextEncoder().encode("HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\n{}"),
      );
    }
  };
  (async () => {
    for await (const connection of listener) answer(connection).catch(() => {});
  })();
  const url = `http://127.0.0.1:${listener.addr.port}`;
  return { seen, url, [Symbol.dispose]: () => listener.close() };
}

Deno.test("a connection that drops before the reply yields one request, sent once", async () => {
  using server = droppingServer();
  using network = networkWith();
  const post = (path: string, once: boolean) =>
    network.request({ method: "POST", url: server.url + path, headers: {}, once });
  await post("/warm", false);
  await post("/warm", true);
  await assert.rejects(post("/order?signature=abc", true), (error: Error) => {
    return !error.message.includes("signature");
  });
  assert.deepEqual(server.seen, { orders: 1, connections: 3 });
});

Deno.test("a reply comes with its status, lower-case headers and UTF-8 body", async () => {
  await using server = serve(async (request) =>
    new Response(`${request.headers.get("x-key")} ${await request.text()}`, {
      status: 429,
      headers: { "Retry-After": "30" },
    })
  );
  using network = networkWith();
  const url = `http://${server.host}`;
  const reply = await network.request({
    method: "PUT",
    url,
    headers: { "x-key": "k" },
    body: "测",
  });
  assert.deepEqual([reply.status, reply.headers["retry-after"], reply.body], [429, "30", "k 测"]);
});

Deno.test("a redirect is not followed", async () => {
  let requests = 0;
  await using server = serve((request) => {
    requests++;
    return Response.redirect(new URL("/elsewhere", request.url), 307);
  });
  using network = networkWith();
  const request = network.request({ method: "POST", url: `http://${server.host}`, headers: {} });
  await assert.rejects(request, /redirect/);
  assert.equal(requests, 1);
});

Deno.test("a reply past the size limit is refused", async () => {
  await using server = serve((request) => new Response("x".repeat(+request.url.split("?")[1]!)));
  using network = networkWith(100);
  const get = (size: number) =>
    network.request({ method: "GET", url: `http://${server.host}/?${size}`, headers: {} });
  assert.equal((await get(100)).body.length, 100);
  await assert.rejects(get(101), /larger than 100 bytes/);
});

Deno.test("closing the network ends a request that hangs", async () => {
  const [arrived, release] = [Promise.withResolvers<void>(), Promise.withResolvers<Response>()];
  await using server = serve(() => (arrived.resolve(), release.promise));
  using network = networkWith();
  const request = network.request({ method: "GET", url: `http://${server.host}`, headers: {} });
  await arrived.promise;
  network.close();
  await assert.rejects(request, /has been closed/);
  release.resolve(new Response());
});

for (const [whose, openSocket] of [["the runtime's"], ["direct", directSocket]]) {
  Deno.test(`${whose}: a socket carries text both ways, and reports its close once`, async () => {
    await using server = serve((request) => {
      const { socket, response } = Deno.upgradeWebSocket(request);
      socket.onmessage = ({ data }) =>
        data === "bye" ? socket.close(4000, "done") : socket.send(data);
      return response;
    });
    using network = networkWith(undefined, openSocket);
    const heard: string[] = [];
    const closed = Promise.withResolvers<void>();
    const socket = await network.connect(`ws://${server.host}`, {
      message: (text) => (heard.push(text), socket.send("bye")),
      closed: (reason) => (heard.push(reason), closed.resolve()),
    }, new AbortController().signal);
    socket.send("测");
    await closed.promise;
    socket.close();
    assert.deepEqual(heard, ["测", "code 4000 done"]);
  });

  Deno.test(`${whose}: a refused handshake rejects, and the listener hears nothing`, async () => {
    await using server = serve(() => new Response("no", { status: 451 }));
    using network = networkWith(undefined, openSocket);
    const listener = { message: assert.fail, closed: assert.fail };
    const connecting = network.connect(
      `ws://${server.host}`,
      listener,
      new AbortController().signal,
    );
    await assert.rejects(connecting, /the handshake was refused with status 451/);
  });
}

Deno.test("a direct socket hangs up on a TLS handshake that it has given up", async () => {
  using peer = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  using network = networkWith(undefined, directSocket);
  const [patience, listener] = [new AbortController(), {
    message: assert.fail,
    closed: assert.fail,
  }];
  const connecting = network.connect(
    `wss://127.0.0.1:${peer.addr.port}`,
    listener,
    patience.signal,
  );
  const connection = await peer.accept();
  await connection.read(new Uint8Array(1));
  patience.abort(new Error("too slow"));
  await assert.rejects(connecting, /too slow/);
  // It ends only when the other side has hung up.
  await Array.fromAsync(connection.readable);
});
