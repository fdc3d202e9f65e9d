// The owner's stop button, with real processes, when something else is broken.

import assert from "node:assert/strict";
import { dataDirectoryAt } from "../../console/host/data/data_directory.ts";
import { ensureKeys } from "../../console/host/data/secrets.ts";
import { openJournal } from "../../console/server/open_journal.ts";
import { temporaryFolder } from "../support/bonded.ts";
import { eventually } from "../support/eventually.ts";
import { installed } from "../support/installed.ts";
import { mandateOf, marketBuy, restingBid } from "../support/venues/spot.ts";

const MANDATE = mandateOf(
  "max order 500 USD\nallow types market, limit, stop, oco\nstop loss 5%\n" +
    "max loss 10 USD per day else close",
);

/** ann holds 0.1998 ETH under bonded's stop, with a resting sale of a part, and a resting bid. */
async function trading(prepare = (_it) => {}) {
  const it = await installed("binance", { mandate: MANDATE });
  prepare(it);
  const server = await it.serve();
  const { token } = await server.addAgent("ann");
  const place = async (order, at = server) => (await at.call(token, "/v1/orders", order)).json;
  await place(marketBuy("400"));
  await place(restingBid({ side: "SELL", quantity: "0.05", price: "2100" }));
  await place(restingBid());
  const ordersThatAre = (...statuses) =>
    it.core.orders().filter(({ status }) => statuses.includes(status));
  const open = () => ordersThatAre("NEW", "PENDING_NEW").map(({ type }) => type).sort().join();
  await eventually(() => open() === "LIMIT,LIMIT_MAKER,STOP_LOSS,STOP_LOSS,STOP_LOSS");
  return Object.assign(it, {
    ...{ server, place, open },
    sold: () =>
      ordersThatAre("FILLED").filter(({ side }) => side === "SELL").map(({ quantity }) =>
        `${quantity}`
      ),
    /** Waits until a server has heard of the bid's end, and holds nothing against anyone. */
    async requireNoAlarm() {
      await eventually(async () => {
        const { fault, openOrders } = await it.status();
        return fault === null && openOrders === 0;
      });
      assert.deepEqual([...it.records("finding"), ...it.records("outside_cancel")], []);
    },
  });
}

const posix = { ignore: Deno.build.os === "windows" };

Deno.test(
  "a suspended server is named, orders are cancelled, and the halt holds when it wakes",
  posix,
  async () => {
    await using it = await trading();
    Deno.kill(it.server.pid, "SIGSTOP");
    const waiting = it.place(marketBuy("50"));
    const named = new RegExp(`process ${it.server.pid}, does not answer`);
    const { stdout } = await it.fails(0, named, ["halt", "--cancel"]);
    assert.match(stdout, /cancelled: 2\b[^]*own stops stay:\n +- ann: sell 0.1498 ETHUSDT/);
    assert.equal(it.open(), "STOP_LOSS");

    Deno.kill(it.server.pid, "SIGCONT");
    assert.equal((await waiting).clause, "halted");
    await it.requireNoAlarm();
    await it.ok("resume");
    assert.equal((await it.place(marketBuy("50"))).status, "PLACED");
  },
);

Deno.test("a refused direct cancel has failed only if the order is still open", async () => {
  await using it = await trading();
  await it.server.stop("SIGKILL");
  Deno.writeTextFileSync(it.log, `?${it.logText()}`);
  const unknownOrder = { on: "order.cancel", effect: "error", code: -2011 };
  it.simulator.inject(unknownOrder);
  const { stdout } = await it.fails(1, /damaged/, ["halt", "--cancel", "--entries"]);
  assert.match(stdout, /may still be open/);
  it.simulator.inject({ ...unknownOrder, acts: true });
  await it.fails(0, /damaged/, ["halt", "--cancel", "--entries"]);
  assert.equal(it.open(), "LIMIT_MAKER,STOP_LOSS,STOP_LOSS");
});

Deno.test("a close waits for a suspended server, and sells once when it wakes", posix, async () => {
  await using it = await trading();
  Deno.kill(it.server.pid, "SIGSTOP");
  const { stdout } = await it.fails(1, /kill -CONT/, ["close", "--yes", "--symbol", "eth/usdt"]);
  assert.match(stdout, /NOT finished[^]*entries cancelled: 1/);
  assert.deepEqual([it.sold(), it.open()], [[], "LIMIT_MAKER,STOP_LOSS,STOP_LOSS"]);
  Deno.kill(it.server.pid, "SIGCONT");
  await eventually(() => it.records("closed").length > 0);
  await it.requireNoAlarm();
  assert.deepEqual([it.sold(), it.open()], [["0.1998"], ""]);
});

Deno.test("with a damaged log orders are cancelled, and the record follows once it is mended", async () => {
  await using it = await trading();
  await it.server.stop("SIGKILL");
  const whole = it.logText();
  Deno.writeTextFileSync(it.log, whole.replace(/^\{(.*"type":"LIMIT".*"type":"decision")/m, "?$1"));
  assert.match((await it.fails(1, /damaged/, ["close", "--yes"])).stdout, /do it by hand/);
  await it.fails(0, /damaged/, ["halt", "--cancel", "--reason", "a bad byte"]);
  // The damaged line is the resting sale's, whose stop might be bonded's own.
  assert.equal(it.open(), "LIMIT_MAKER,STOP_LOSS,STOP_LOSS");

  Deno.writeTextFileSync(it.log, whole);
  await it.serve();
  await it.requireNoAlarm();
  assert.equal((await it.status()).haltReason, "a bad byte");
  await eventually(() => it.open() === "STOP_LOSS");
  assert.deepEqual(it.sold(), []);
  await it.prints("verify", "--replay", "--own-secret");
});

const REBUILT = /must first be rebuilt from 1\d MB/;

async function stoppedOnLongLogWithNoCache() {
  const it = await trading();
  await it.server.stop();
  const data = dataDirectoryAt(it.data);
  const journal = await openJournal(data, ensureKeys(data));
  for (let count = 0; count < 9_000; count++) {
    journal.append({ type: "coverage", state: "LOST", reason: "x".repeat(1_000) });
  }
  await journal.close();
  Deno.removeSync(`${it.data}/cache`, { recursive: true });
  return it;
}

Deno.test("a sale that is paired with a stop is cancelled only when another can be placed", async () => {
  await using it = await stoppedOnLongLogWithNoCache();
  const { stdout } = await it.fails(0, REBUILT, ["halt", "--cancel"]);
  assert.match(stdout, /halt is kept[^]*entries cancelled: 1\b[^]*orders cancelled: 1\b/);
  assert.deepEqual([...it.core.open].map(({ type, quantity }) => `${type} ${quantity}`), [
    "STOP_LOSS 0.1998",
  ]);
  await it.serve();
  await it.requireNoAlarm();
});

Deno.test("a halt of entries does not wait for a long log to be read again, as a sale must", async () => {
  await using it = await stoppedOnLongLogWithNoCache();
  const { stdout } = await it.fails(0, REBUILT, ["halt", "--cancel", "--entries"]);
  assert.match(stdout, /halt of entries is kept[^]*cancelled: 1\b/);
  assert.deepEqual([it.records("entries_halt"), it.sold()], [[], []]);
  assert.equal(it.open(), "LIMIT_MAKER,STOP_LOSS,STOP_LOSS");
  assert.match((await it.fails(0, REBUILT, ["close", "--yes"])).stdout, /Sold:\n +- 0.1998 ETH/);
  assert.deepEqual([it.sold(), it.open()], [["0.1998"], ""]);
  await it.serve();
  await it.requireNoAlarm();
});

Deno.test("a changed tag secret keeps no order of the log's from being cancelled", async () => {
  await using it = await trading();
  await it.server.stop();
  it.set({ BONDED_HMAC_SECRET: "another secret, and long enough to be taken for one" });
  await it.fails(0, /is not the secret/, ["halt", "--cancel", "--entries"]);
  assert.equal(it.open(), "LIMIT_MAKER,STOP_LOSS,STOP_LOSS");
});

Deno.test("with another directory's settings, nothing is cancelled and the command fails", async () => {
  await using it = await trading();
  await using other = await trading();
  await Promise.all([it.server.stop(), other.server.stop()]);
  Deno.copyFileSync(`${other.data}/.env`, `${it.data}/.env`);
  it.set({ BONDED_HMAC_SECRET: "another secret, and long enough to be taken for one" });
  const before = [it.open(), other.open()];
  const { stdout } = await it.fails(1, /is not the secret/, ["halt", "--cancel"]);
  assert.match(stdout, /may still be open: it is not in this log/);
  assert.deepEqual([it.open(), other.open()], before);
});

Deno.test("cancels go round a server whose socket to the exchange is dead", async () => {
  await using it = await trading();
  it.simulator.inject({ on: "order.cancel", via: "ws", effect: "hang", times: 100 });
  assert.equal((await it.ok("halt", "--cancel")).cancelled, 2);
  assert.doesNotMatch(it.open(), /LIMIT/);
});

function succeeds(command, ...args) {
  try {
    return new Deno.Command(command, { args }).outputSync().success;
  } catch {
    return false;
  }
}

const mount = (path) => succeeds("mount", "-t", "tmpfs", "-o", "size=8m,mode=700", "none", path);

/** A disk that really fills up has to be mounted, which takes root on Linux. */
const smallDisk = {
  ignore: (() => {
    using folder = temporaryFolder();
    return !(mount(folder.path) && succeeds("umount", folder.path));
  })(),
};

async function tradingOnSmallDisk() {
  const it = await trading(({ data, folder }) => {
    assert(succeeds("cp", "-a", data, `${folder}/copy`) && mount(data));
    assert(succeeds("cp", "-a", `${folder}/copy/.`, data));
  });
  const dispose = it[Symbol.asyncDispose].bind(it);
  return Object.assign(it, {
    fill: () => assert(!succeeds("sh", "-c", `cat /dev/zero >> '${it.data}/filler'`)),
    [Symbol.asyncDispose]: () => (succeeds("umount", "-l", it.data), dispose()),
  });
}

Deno.test(
  "on a full disk agents are denied, and a loss limit still closes",
  smallDisk,
  async () => {
    await using it = await tradingOnSmallDisk();
    it.fill();
    await eventually(async () => (await it.place(marketBuy("900"))).clause === "auditPath");
    const decisions = it.records("decision").length;
    assert.match((await it.place(marketBuy("50"))).explanation, /disk is full/);
    assert.equal(it.records("decision").length, decisions);

    it.fill();
    it.core.setPrice("ETHUSDT", "1930");
    await eventually(() => it.records("closed").length > 0);
    assert.deepEqual([it.sold(), it.open()], [["0.1998"], ""]);
    Deno.removeSync(`${it.data}/filler`);
    await it.requireNoAlarm();
  },
);

Deno.test(
  "with no server, cancel works on a read-only disk, and close on a full one",
  smallDisk,
  async () => {
    await using it = await tradingOnSmallDisk();
    await it.server.stop("SIGKILL");
    assert(succeeds("mount", "-o", "remount,ro", it.data));
    assert.match((await it.fails(1, /Read-only/, ["halt", "--cancel"])).stdout, /NOT be kept/);
    assert.equal(it.open(), "STOP_LOSS");
    await it.fails(2, /`bonded[^`]* report[^`]*` shows the positions/, ["positions"]);
    assert.match(await it.prints("report"), /0\.1998/);

    assert(succeeds("mount", "-o", "remount,rw", it.data));
    it.fill();
    assert.equal((await it.ok("close", "--yes")).done, true);
    assert.deepEqual([it.sold(), it.open()], [["0.1998"], ""]);
    // No request could be kept, and history does not say who cancelled the two lists' four orders.
    assert.deepEqual([it.records("finding"), it.records("outside_cancel").length], [[], 4]);
    await it.prints("verify", "--replay", "--own-secret");
  },
);

Deno.test(
  "a direct cancel knows the orders that were taken back after a restore",
  posix,
  async () => {
    await using it = await trading();
    await it.server.stop("SIGKILL");
    const lines = it.logText().split("\n");
    const backup = lines.slice(0, lines.findIndex((line) => line.includes('"type":"decision"')));
    Deno.writeTextFileSync(it.log, `${backup.join("\n")}\n`);
    const server = await it.serve();
    await eventually(async () => {
      const { bond, fault } = await it.status();
      return bond === "BURNED" && fault === null;
    });
    await it.ok("rebond", "--reason", "restored");
    Deno.kill(server.pid, "SIGSTOP");
    const { stdout } = await it.run(["halt", "--cancel"]);
    Deno.kill(server.pid, "SIGCONT");
    assert.match(stdout, /cancelled: 2\b[^]*own stops stay:\n +- ann: sell 0.1498 ETHUSDT/);
  },
);
