import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer as httpServer } from "node:http";
import { connect } from "node:net";
import { createServer as tlsServer } from "node:tls";
import { installed } from "../support/installed.ts";
import { onPath, testWith } from "../support/on_path.ts";
import { marketBuy } from "../support/venues/spot.ts";

/** An authority, and a certificate from it for loopback. */
async function certificates(cwd: string) {
  const newKey = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1";
  for (
    const words of [
      `${newKey} -subj /CN=authority -keyout ca.key -out ca.pem`,
      `${newKey} -subj /CN=loopback -keyout key.pem -out cert.pem -CA ca.pem -CAkey ca.key ` +
      "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE",
    ]
  ) {
    assert.ok(
      (await new Deno.Command(onPath("openssl"), { args: words.split(" "), cwd }).output()).success,
    );
  }
  const [key, cert] = ["key", "cert"].map((name) => Deno.readTextFileSync(`${cwd}/${name}.pem`));
  return { key, cert };
}

function relay(socket, port: number) {
  const onward = connect(port, "127.0.0.1");
  socket.pipe(onward).pipe(socket);
  for (const end of [socket, onward]) end.on("error", () => (socket.destroy(), onward.destroy()));
}

testWith(
  "openssl",
  "REST and the account stream go through a proxy, under a private CA",
  async () => {
    await using site = await installed("binance");
    using opened = new DisposableStack();
    const listen = async (server) => {
      await once(opened.adopt(server, (it) => it.close()).listen(0, "127.0.0.1"), "listening");
      return server.address().port;
    };
    const identity = await certificates(site.folder);
    const behindTls = async (plain: string) => {
      const url = new URL(plain.replace(/^(http|ws):/, "$1s:"));
      const port = Number(url.port);
      url.port = await listen(tlsServer(identity, (socket) => relay(socket, port)));
      return url;
    };
    const [rest, ws] = [await behindTls(site.served.restUrl), await behindTls(site.served.wsUrl)];
    site.set({ BINANCE_SPOT_BASE_PATH: rest.href, BINANCE_WS_API_PATH: ws.href });
    const tunnels = new Set();
    const proxy = await listen(
      httpServer().on("connect", ({ url, headers }, socket) => {
        tunnels.add(`${url} ${headers["proxy-authorization"]}`);
        socket.write("HTTP/1.1 200 OK\r\n\r\n");
        relay(socket, Number(url.split(":")[1]));
      }),
    );
    const HTTPS_PROXY = `http://me:pass@127.0.0.1:${proxy}`;

    const untrusting = await site.serve({ HTTPS_PROXY });
    assert.match(untrusting.banner, /FAIL +exchange .*certificate.*DENO_CERT/);
    await untrusting.stop();

    const server = await site.serve({ HTTPS_PROXY, DENO_CERT: `${site.folder}/ca.pem` });
    assert.match(server.banner, /PASS +audit path/);
    const { token } = await server.addAgent("trader");
    assert.equal(
      (await server.call(token, "/v1/orders", marketBuy("20"))).json.orderStatus,
      "FILLED",
    );
    assert.deepEqual(
      tunnels,
      new Set([rest, ws].map(({ host }) => `${host} Basic ${btoa("me:pass")}`)),
    );
    await server.stop();

    // With no proxy the socket is another library's, which must check the certificate as well.
    site.set({ BINANCE_SPOT_BASE_PATH: site.served.restUrl });
    const doubting = await site.serve();
    assert.match(doubting.banner, /FAIL +audit path .*(certificate|UnknownIssuer)/);
    await doubting.stop();
    const direct = await site.serve({ DENO_CERT: `${site.folder}/ca.pem` });
    assert.match(direct.banner, /PASS +audit path/);
    const { json } = await direct.call(token, "/v1/orders", marketBuy("20"));
    assert.equal(json.orderStatus, "FILLED");
    await direct.stop();
  },
);
