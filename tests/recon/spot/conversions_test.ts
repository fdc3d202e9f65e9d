import assert from "node:assert/strict";
import { DAY_MS, MINUTE_MS, SECOND_MS } from "../../../exchange/mod.ts";
import { runControl } from "../../../exchange/sim/spot/controls.ts";
import { newsOf } from "../../../console/alerts/alert.ts";
import { bothWays, BUY, type Scene, sceneTest } from "../../support/scene.ts";
import { market } from "../../support/venues/spot.ts";

const SELL = market("SELL", "0.05");

function control(s: Scene, name: string, body: object) {
  assert.equal(runControl(s.simulator, name, JSON.stringify(body)).status, 200);
}

const convert = (s: Scene, usdt = 9_000, arrivalFirst = false) =>
  control(s, "convert", {
    from: { asset: "USDT", amount: usdt },
    to: { asset: "DOGE", amount: usdt * 10 },
    arrivalFirst,
  });

async function assertExitsOnly(s: Scene) {
  assert.deepEqual([s.book.burn, s.book.halt], [undefined, undefined]);
  assert.equal((await s.place(BUY)).clause, "halted");
  assert.equal((await s.place(SELL)).status, "PLACED");
  assert.equal((await s.run(s.owner("get_status"))).state, "EXITS_ONLY");
  assert.equal(s.all("entries_halt").length, 1);
  s.assertBookIsAccount();
}

async function assertOpen(s: Scene) {
  await s.pass(40 * SECOND_MS);
  assert.deepEqual([s.book.halt, s.book.entriesHalt], [undefined, undefined]);
  s.assertBookIsAccount();
}

for (const arrivalFirst of [false, true]) {
  sceneTest(`a Convert halts entries until resume (arrivalFirst ${arrivalFirst})`, async (s) => {
    await s.place(BUY);
    convert(s, 9_000, arrivalFirst);
    await s.pass();
    assert.match(s.book.entriesHalt, /^9,000 USDT left as 90,000 DOGE arrived/);
    assert.equal(newsOf(s.all("entries_halt")[0], false, s.book).kind, "halt");
    await s.whileStopped(() => {});
    await assertExitsOnly(s);
    await s.run(s.owner("resume"));
    await s.whileStopped(() => {});
    await assertOpen(s);
    assert.equal((await s.place(BUY)).status, "PLACED");
  });
}

sceneTest("a full halt outranks a halt of entries, in either order", async (s) => {
  await s.place(BUY);
  s.journal.append({ type: "entries_halt", reason: "first" });
  await s.run(s.owner("halt", { reason: "everything" }));
  s.journal.append({ type: "entries_halt", reason: "last" });
  for (const intent of [BUY, SELL]) assert.equal((await s.place(intent)).observed, "everything");
  await s.run(s.owner("resume"));
  assert.equal((await s.place(BUY)).status, "PLACED");
});

sceneTest("a halt of entries during the sync keeps back an entry, and no exit", async (s) => {
  await s.place(BUY);
  const stop = s.journal.listen(({ type }) => {
    if (type !== "decision") return;
    queueMicrotask(() =>
      s.journal.append({ type: "entries_halt", reason: `${s.journal.log.nextSeq}` })
    );
  });
  assert.equal((await s.place(BUY)).clause, "halted");
  assert.equal((await s.place(SELL)).status, "PLACED");
  stop();
  assert.equal(s.core.orders().length, 2);
});

sceneTest("a Convert during a stop halts entries, though the price has halved since", async (s) => {
  await s.place(BUY);
  await s.whileStopped(() => {
    convert(s);
    s.core.setPrice("DOGEUSDT", "0.05");
  }, 3 * DAY_MS);
  await assertExitsOnly(s);
});

sceneTest("a Convert whose sides fall either side of a stop halts entries", async (s) => {
  await s.place(BUY);
  s.core.transfer("USDT", "-9000");
  await s.pass();
  await s.whileStopped(() => s.core.transfer("DOGE", "90000"), DAY_MS);
  await assertExitsOnly(s);
});

sceneTest("a Convert that the stream does not tell of leaves exits open too", async (s) => {
  await s.place(BUY);
  s.core.moveSilently("USDT", "-6000");
  s.core.moveSilently("BNB", "9.9");
  await s.pass(20 * SECOND_MS);
  await assertExitsOnly(s);
});

sceneTest("a Convert into a coin that has no market halts entries", async (s) => {
  await s.place(BUY);
  s.core.convert({ asset: "USDT", amount: "500" }, { asset: "RARE", amount: "3" });
  await s.pass();
  await assertExitsOnly(s);
});

sceneTest("a little of another coin does not excuse a fall", async (s) => {
  s.core.moveSilently("USDT", "-6000");
  s.core.moveSilently("DOGE", "1");
  s.core.moveSilently("RARE", "1");
  await s.pass(20 * SECOND_MS);
  assert.match(s.book.halt, /UNEXPLAINED fall of 6000 USDT/);
});

sceneTest("small Converts add up over a day, across restarts", async (s) => {
  await s.place(BUY);
  convert(s, 6);
  await assertOpen(s);
  await s.whileStopped(() => {}, 10 * MINUTE_MS);
  convert(s, 6);
  await s.pass();
  await assertExitsOnly(s);
});

sceneTest("a Convert during a manual halt is the owner's, whenever it is seen", async (s) => {
  await s.run(s.owner("halt_manual"));
  await s.pass();
  convert(s, 1_000);
  await s.pass();
  s.core.moveSilently("USDT", "-600");
  s.core.moveSilently("BNB", "1");
  await s.run(s.owner("resume"));
  await assertOpen(s);
  await s.whileStopped(() => convert(s, 1_000));
  assert.match(s.book.entriesHalt, /1,000 USDT/);
});

sceneTest(
  "withdrawals and deposits of one coin, or apart in worth or time, halt nothing",
  async (s) => {
    s.core.transfer("USDT", "-600");
    s.core.transfer("USDT", "600");
    s.core.transfer("BNB", "3");
    await s.pass(5 * MINUTE_MS);
    s.core.transfer("BNB", "1");
    await s.pass(5 * MINUTE_MS);
    await s.whileStopped(() => {
      s.core.transfer("USDT", "-600");
      s.core.moveSilently("ETH", "0.0001");
      s.core.moveSilently("LDUSDT", "600");
    });
    await assertOpen(s);
  },
);

for (const how of ["transfer", "moveSilently"]) {
  sceneTest(`a dust sweep to BNB halts nothing (${how})`, async (s) => {
    s.core[how]("ETH", "-0.002");
    s.core[how]("USDT", "-4");
    s.core[how]("DOGE", "-40");
    s.core[how]("BNB", "0.0196");
    await assertOpen(s);
  });
}

const SWAPS = {
  "swapped for a new one": { into: "ETH2", ratio: 1 },
  "swapped for one that already trades": { into: "DOGE", ratio: 20_000 },
  "rescaled down": { ratio: "0.001" },
  "rescaled up": { ratio: 1_000 },
};
for (const [name, swap] of Object.entries(SWAPS)) {
  for (const shut of ["paused", "delisted"]) {
    const act = (s: Scene) => {
      for (const symbol of ["ETHUSDT", "ETHBTC"]) {
        if (shut === "paused") s.core.setRules(symbol, { status: "BREAK" });
        else s.core.delist(symbol);
      }
      control(s, "swap", { asset: "ETH", ...swap });
    };
    bothWays("silentMovesPushBalance", `a ${shut} coin ${name} halts nothing`, async (s) => {
      await s.place(BUY);
      act(s);
      await assertOpen(s);
    });
    sceneTest(`a ${shut} coin ${name} during a stop halts nothing`, async (s) => {
      await s.place(BUY);
      await s.whileStopped(() => act(s));
      await assertOpen(s);
    });
  }
}

sceneTest(
  "a Convert is named by its own amount, and not by dust that fell before it",
  async (s) => {
    s.core.moveSilently("USDT", "-0.1");
    await s.pass(20 * SECOND_MS);
    convert(s);
    await s.pass();
    assert.match(s.book.entriesHalt, /^9,000 USDT left as 90,000 DOGE arrived/);
  },
);
