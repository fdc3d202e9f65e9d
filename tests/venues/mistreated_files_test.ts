// Every file of a data directory, mistreated in each way, under a real server and a stopped one.

import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync } from "node:fs";
import { dataDirectoryAt } from "../../console/host/data/data_directory.ts";
import { loadSettings } from "../../console/host/settings/settings.ts";
import { UsageError } from "../../console/host/usage_error.ts";
import { SILENT } from "../../console/server/reporter.ts";
import { startServer } from "../../console/server/server.ts";
import { ServerLock } from "../../console/server/server_lock.ts";
import { sleep, systemClock } from "../../exchange/mod.ts";
import { checkChain, readMark, readOnlyDisk } from "../../recon/log/mod.ts";
import { eventually } from "../support/eventually.ts";
import { installed } from "../support/installed.ts";
import { onEveryVenue } from "./every_venue.ts";

const LOG = "decisions.jsonl";
const LEAST = {
  binance: { quantity: "0.005" },
  futures: { quantity: "0.01" },
  sui: { amount: "0.1" },
};
const { readFileSync: read, writeFileSync: write } = Deno;

/** `older` is what the file held some orders ago. */
const WAYS = {
  replaced(path, older) {
    write(`${path}.copy`, older);
    Deno.renameSync(`${path}.copy`, path);
  },
  overwritten: (path, older) => write(path, older.length > 0 ? older : Uint8Array.of(1)),
  deleted: (path) => Deno.removeSync(path),
  /** One bit in every few hundred bytes, so that a database's sparse pages are hit too. */
  damaged(path) {
    const bytes = read(path);
    // The settings end with the tag secret. Their addresses must go on leading to the simulator.
    const from = path.endsWith(".env") ? bytes.length - 9 : bytes.length >> 1;
    for (let at = from; at < bytes.length; at += 311) bytes[at] ^= 1;
    using file = Deno.openSync(path, { write: true });
    file.writeSync(bytes.length > 0 ? bytes : Uint8Array.of(1));
  },
};

function filesOf(directory: string): Map<string, Uint8Array> {
  const names = readdirSync(directory, { recursive: true, encoding: "utf8" })
    .filter((name) => Deno.statSync(`${directory}/${name}`).isFile);
  return new Map(names.sort().map((name) => [name, read(`${directory}/${name}`)]));
}

/** A running server with an agent, finished requests in its cache, and a file of every kind. */
async function busy(kind, to) {
  // Small enough that a hundred stay within the mandate and the balance.
  const args = { ...to.small.args, ...LEAST[kind] };
  const it = await installed(kind, { mandate: to.mandate });
  const path = kind === "sui" ? "/v1/payments" : "/v1/orders";
  const first = await it.serve();
  const { token } = await first.addAgent("ann");
  const sendTo = async ({ apiUrl }, idempotencyKey?) => {
    const headers = { authorization: `Bearer ${token}` };
    const body = JSON.stringify({ ...args, idempotencyKey });
    return await (await fetch(apiUrl + path, { method: "POST", headers, body })).json();
  };
  const earliest = to.idOf(await sendTo(first, "earliest"));
  await it.ok("attach", "1", it.mandateFile("an invoice"));
  await first.stop();
  const server = await it.serve();
  const older = filesOf(it.data);
  return Object.assign(it, {
    ...{ server, older, earliest, sendTo },
    send: (key?) => sendTo(server, key),
    /** Each request that the venue has seen is in the file that a restart would read. */
    assertRecorded(text = it.logText()) {
      const allowed = text.split("\n").filter((line) => /"verdict":.*"outcome":"ALLOW"/.test(line));
      assert.ok(allowed.length >= it.seen().length, `${allowed.length} of ${it.seen().length}`);
    },
  });
}

onEveryVenue("a running server outlasts whatever is done to any file", async (kind, to) => {
  await using it = await busy(kind, to);
  const { server, older } = it;
  const data = dataDirectoryAt(it.data);
  const expected = [".env", "cache/book.sqlite", LOG, "keys/owner.token", "server.lock"];
  assert.deepEqual(expected.filter((name) => !older.has(name)), []);

  for (const [name, old] of older) {
    for (const [way, mistreat] of Object.entries(WAYS)) {
      const [path, what] = [`${it.data}/${name}`, `${name} ${way}`];
      const ruinsLog = name === LOG && (way === "overwritten" || way === "damaged");
      // A change is told by the file's time, which moves in steps of some milliseconds.
      if (ruinsLog) await it.status().then(() => sleep(systemClock, 30));
      await eventually(() => existsSync(path));
      const [before, sent] = [read(path), it.seen()];
      mistreat(path, old);

      assert.equal(ServerLock.take(data), undefined, what);
      if (ruinsLog) {
        assert.match(JSON.stringify(await it.send()), /another program wrote/, what);
        assert.deepEqual(it.seen(), sent, what);
        assert.match((await it.run(["agent", "add", way])).stderr, /restore the log from a backup/);
        write(path, before);
      }
      assert.partialDeepStrictEqual(await it.send(), to.done, what);
      assert.equal(to.idOf(await it.send("earliest")), it.earliest, what);
      it.assertRecorded();
      // What only the owner can put back.
      if (/^(\.env|keys|evidence)/.test(name)) write(path, before);
    }
  }

  Deno.removeSync(data.ownerToken);
  assert.partialDeepStrictEqual(await it.ok("halt"), { bond: "INTACT", halted: true });
  await it.ok("resume");
  assert.equal((await server.stop()).code, 0);
  assert.match(server.seen.stderr, /decisions\.jsonl was replaced or deleted, and has been put/);
  assert.match(server.seen.stderr, /book\.sqlite cannot be trusted.*rebuilt from the log/);
  await it.serve();
  await eventually(async () => (await it.status()).coverage === "FULL");
  assert.partialDeepStrictEqual(await it.status(), { bond: "INTACT", halted: false });
  assert.deepEqual([...it.records("finding"), ...it.records("cut")], []);
  assert.ok((await it.ok("verify", "--replay")).verified);
});

onEveryVenue("a server stops when its whole directory is swapped for a copy", async (kind, to) => {
  await using it = await busy(kind, to);
  await it.status();
  Deno.renameSync(it.data, `${it.data}.moved`);
  cpSync(`${it.data}.moved`, it.data, { recursive: true });
  const [copied, sent] = [filesOf(it.data), it.seen()];
  await it.send().catch(() => {});
  assert.equal((await it.server.exited).code, 2);
  assert.match(it.server.seen.stderr, /was moved, replaced or deleted while this server ran/);
  assert.deepEqual([it.seen(), it.logText()], [sent, new TextDecoder().decode(copied.get(LOG))]);
  assert.partialDeepStrictEqual(await it.sendTo(await it.serve()), to.done);
});

/** How a start ends where it does not simply go on. Any other case must trade at once. */
const OUTCOMES = {
  ".env deleted": /Cannot find|is not set/,
  ".env damaged": /BONDED_HMAC_SECRET is not the secret/,
  // These two cut records off the log, so the venue shows requests that it really lacks.
  [`${LOG} replaced`]: /^BURNED/,
  [`${LOG} overwritten`]: /^BURNED/,
  [`${LOG} deleted`]: /^INTACT, token refused/,
  [`${LOG} damaged`]: /is damaged: .*line \d+/,
  "keys/agents.key deleted": /^INTACT, token refused/,
  "keys/agents.key damaged": /agents\.key is damaged|^INTACT, token refused/,
  "keys/checkpoint.key damaged": /checkpoint\.key is damaged|unchanged/,
  "keys/console.token damaged": /console\.token is damaged|unchanged/,
  "keys/owner.token damaged": /owner\.token is damaged|unchanged/,
};

onEveryVenue("a start trades or says why not, whatever was done to any file", async (kind, to) => {
  await using it = await busy(kind, to);
  await it.send();
  await it.status();
  // So many starts would use up a minute's weight, and the later ones would wait for the next.
  if (kind !== "sui") it.simulator.api.limits.weight.add = () => 0;
  // A kill leaves the most files behind.
  await it.server.stop("SIGKILL");
  const sent = it.seen();

  /** The real server on real files, but in this process: sixty of its own would take minutes. */
  async function outcomeIn(path: string): Promise<string> {
    const data = dataDirectoryAt(path);
    const settings = () => loadSettings(data, () => undefined);
    const lock = ServerLock.take(data)!;
    const { context: { journal, server }, booted, stop } = await startServer(
      { data, lock, settings, reporter: SILENT },
    );
    try {
      await booted;
      if (journal.book.burn !== undefined) return "BURNED";
      const reply = await it.sendTo(server, "earliest");
      if (/does not know that token/.test(reply.message)) return "INTACT, token refused";
      assert.deepEqual([to.idOf(reply), server.venue.gateway.state().state], [it.earliest, "OPEN"]);
      assert.deepEqual([journal.book.authority.findings, journal.log.lost], [[], 0]);
      return "unchanged";
    } finally {
      await stop();
      const disk = readOnlyDisk(path);
      await checkChain(disk, readMark(disk)!, async () => {});
    }
  }

  const cases = [...filesOf(it.data)].flatMap(([name, now]) =>
    Object.entries(WAYS).map(([way, mistreat]) => ({ name, now, way, mistreat }))
  );
  const results = await Promise.allSettled(cases.map(async ({ name, now, way, mistreat }, n) => {
    const copy = `${it.folder}/${n}`;
    cpSync(it.data, copy, { recursive: true });
    mistreat(`${copy}/${name}`, it.older.get(name) ?? now);
    const outcome = await outcomeIn(copy).catch((error) =>
      error instanceof UsageError ? error.message : `${error.stack}`
    );
    assert.match(
      outcome,
      OUTCOMES[`${name} ${way}`] ?? /^unchanged$/,
      `${name} ${way}: ${outcome}`,
    );
  }));
  assert.deepEqual(results.flatMap(({ reason }) => reason?.message ?? []), []);
  assert.deepEqual(it.seen(), sent);

  // The built file too, with all the files that should not matter mistreated at once.
  for (const [way, mistreat] of Object.entries(WAYS)) {
    for (const [name, now] of filesOf(it.data)) {
      if (!(`${name} ${way}` in OUTCOMES)) {
        mistreat(`${it.data}/${name}`, it.older.get(name) ?? now);
      }
    }
    const server = await it.serve();
    assert.equal(to.idOf(await it.sendTo(server, "earliest")), it.earliest, way);
    assert.partialDeepStrictEqual(await it.sendTo(server), to.done, server.seen.stderr);
    it.assertRecorded();
    await server.stop("SIGKILL");
  }
  assert.deepEqual(it.records("finding"), []);
});
