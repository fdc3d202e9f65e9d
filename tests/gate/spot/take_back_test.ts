import assert from "node:assert/strict";
import { placeOwnersOrder } from "../../../console/owner/trading/owners_order.ts";
import { MINUTE_MS } from "../../../exchange/mod.ts";
import { seededRandom } from "../../../exchange/sim/mod.ts";
import { LOG_FILE, MARK_FILE } from "../../../recon/log/mod.ts";
import { protectedDay, stop } from "../../support/protected_day.ts";
import { USUAL_FEES } from "../../support/trading_day.ts";
import { d, limit, market } from "../../support/venues/spot.ts";

/** A day whose log can be backed up, and later put back in place of the true one. */
async function dayWithBackup(...setting: Parameters<typeof protectedDay>) {
  const day = await protectedDay(...setting);
  await day.settle(2_000);
  const owner = (operation, args?) => day.run(day.owner(operation, args));
  let backup;
  return Object.assign(day, {
    command: owner,
    async backUp() {
      await day.run(day.journal.synced());
      backup = day.disk.read(LOG_FILE);
      await day.settle(MINUTE_MS);
    },
    async restore(meanwhile = () => {}) {
      await day.restart(2 * MINUTE_MS, () => {
        day.disk.write(LOG_FILE, backup);
        day.disk.remove(MARK_FILE);
        meanwhile();
      });
      await day.settle(5_000);
    },
    async rebond(more = {}) {
      const reply = await owner("rebond", { reason: "restored", ...more });
      await day.settle(5_000);
      return reply;
    },
    /** All that the limits read. */
    figures: () => ({
      positions: day.positions(),
      totals: ["orders", "volume", "fees", "realised", "losses"].map(day.total),
      commitments: day.book.trading.commitments()
        .map(({ agent, exit, gives }) => `${agent} ${exit} ${gives.amount} ${gives.asset}`),
      free: ["ETH", "USDT"].map((asset) => `${day.book.trading.holding(asset).free}`),
      loss: day.used("maxLoss"),
    }),
  });
}

Deno.test("lost orders count against the limits again, and halt --cancel finds them", async () => {
  await using day = await dayWithBackup("max volume 4000 USD per day");
  await day.backUp();
  await day.buys("0.75");
  const { clientOrderId } = await day.sends(limit("BUY", "0.5", "1900"));
  await day.sends(limit("BUY", "0.5", "1800"));
  await day.restore();
  assert.match(day.book.burn, /^UNKNOWN_AUTHENTIC/);
  assert.equal((await day.command("get_status")).otherOpenOrders.length, 2);

  const status = await day.rebond();
  assert.partialDeepStrictEqual(status, { takenBack: 3, openOrders: 2, bond: "INTACT" });
  assert.deepEqual([status.otherOpenOrders, day.positions()], [[], ["default 0.75 ETH for 1500"]]);
  assert.match(await day.says(market("BUY", "0.5")), /^DENIED .* 43\d\d/);
  assert.equal((await day.lookUp(clientOrderId)).orderStatus, "NEW");
  await day.restart(MINUTE_MS);
  assert.equal((await day.command("cancel_all")).cancelled, 2);
  assert.deepEqual(day.open(), []);
  assert.equal((await day.lookUp(clientOrderId)).orderStatus, "CANCELED");
  await day.endsWell("finding", "finding", "finding");
});

Deno.test("someone's copy of a true order is not taken back", async () => {
  await using day = await dayWithBackup("max volume 4000 USD per day");
  const { clientOrderId } = await day.sends(market("BUY", "0.5"));
  day.core.place({
    symbol: "ETHUSDT",
    side: "BUY",
    type: "MARKET",
    quantity: "0.5",
    clientOrderId,
  });
  await day.settle(5_000);
  assert.match(day.book.burn, /^MISMATCHED/);
  assert.equal((await day.rebond()).takenBack, 0);
  assert.deepEqual(day.positions(), ["default 0.5 ETH for 1000"]);
});

Deno.test("after any trading, the book is what it would have been without the loss", async () => {
  for (let seed = 1; seed <= 6; seed++) {
    const random = seededRandom(seed);
    const pick = (...choices) => choices[Math.floor(random() * choices.length)];
    const balances = { USDT: "20000", ETH: pick("0", "1") };
    await using day = await dayWithBackup("max loss 9000 USD per day", { ...USUAL_FEES, balances });
    const resting = [];
    for (let step = 0; step < 16; step++) {
      if (step === 3) await day.backUp();
      const price = pick(1950, 2000, 2050);
      await day.price(`${price}`);
      const sellable = day.book.trading.positions()[0]?.quantity.above(d("0.3"));
      const reply = await day.order(pick(
        market("BUY", "0.4"),
        { ...market("BUY", "0"), quantity: undefined, quoteOrderQty: d("300") },
        limit("BUY", "0.2", `${price - 30}`),
        sellable ? market("SELL", "0.3") : market("BUY", "0.4"),
        { ...limit("SELL", "0.1", `${price + 70}`), type: "OCO", stopPrice: d("1960") },
      ));
      if (reply.orderStatus === "NEW") resting.push(reply);
      if (random() < 0.25 && resting.length > 0) {
        await day.run(day.agents.cancel("default", resting.pop().clientOrderId));
      }
    }
    await day.settle(3_000);
    const truth = day.figures();
    await day.restore();
    assert.ok((await day.rebond()).takenBack >= 5, `seed ${seed}`);
    // The burn cancels the entries that the backup knew of, and only those.
    const known = day.records("cancel").some(({ by }) => by === "bonded");
    const comparable = (figures) => known ? { ...figures, commitments: 0, free: 0 } : figures;
    assert.deepEqual(comparable(day.figures()), comparable(truth), `seed ${seed}`);
    await day.replays();
  }
});

Deno.test("a lost stop is bonded's own again, and is neither doubled nor dropped", async (t) => {
  for (const line of ["stop loss 5%", "stop loss 5% trailing"]) {
    await t.step(line, async () => {
      await using day = await dayWithBackup(line);
      await day.buys("0.5");
      await day.backUp();
      await day.buys("0.5");
      await day.sends(limit("BUY", "0.2", "1500"));
      const [open, placed] = [day.open(), day.core.orders().length];
      await day.restore();
      assert.deepEqual(day.open(), open);
      await day.rebond();
      assert.deepEqual([day.open(), day.core.orders().length], [open, placed]);
      await day.sends(market("SELL", "1"));
      await day.price("1499");
      assert.deepEqual([day.positions(), day.held("ETH")], [["default 0.2 ETH for 300"], "1.2"]);
      assert.match(day.open().join(), /^SELL 0\.2 STOP_LOSS[^,]*$/);
      await day.replays();
    });
  }
});

Deno.test("a position that a lost stop has sold is not sold again from the owner's", async () => {
  await using day = await dayWithBackup("stop loss 5%");
  await day.buys("0.5");
  await day.backUp();
  await day.buys("0.5");
  await day.restore(() => day.slide(2000, 1850));
  assert.deepEqual([day.open(), day.held("ETH")], [[], "1"]);
  await day.rebond();
  assert.deepEqual([day.open(), day.held("ETH"), day.positions()], [[], "1", []]);
  assert.equal(day.total("realised"), String(Number(day.held("USDT")) - 10_000));
  await day.replays();
});

Deno.test("an agent's stop that is tighter than the mandate's stays where it is", async () => {
  await using day = await dayWithBackup("stop loss 5%");
  await day.backUp();
  await day.buys("1");
  await day.sends(stop("1", "1980"));
  await day.restore();
  await day.rebond();
  assert.deepEqual(day.open(), ["SELL 1 STOP_LOSS stop 1980"]);
});

Deno.test("the owner names the agent, and orders that are not bonded's stay listed", async () => {
  await using day = await dayWithBackup("", { agents: ["ann", "bob"] });
  await day.backUp();
  const { clientOrderId } = await day.sends(limit("BUY", "0.5", "1900"), { agent: "bob" });
  const terms = { symbol: "ETHUSDT", side: "BUY", type: "LIMIT", timeInForce: "GTC" };
  const forged = clientOrderId.replace(/_\d+_/, "_99_");
  await day.restore(() =>
    day.core.place({ ...terms, quantity: "0.5", price: "1900", clientOrderId: forged })
  );
  assert.match((await day.rebond()).message, /--agent NAME \(ann, bob\), or add --disown/);
  assert.match((await day.rebond({ agent: "eve" })).message, /"eve" is no named agent/);
  assert.equal((await day.rebond({ agent: "bob" })).takenBack, 1);
  assert.equal((await day.lookUp(clientOrderId, "bob")).orderStatus, "NEW");
  const { cancelled, otherOpenOrders } = await day.command("cancel_all");
  assert.deepEqual([cancelled, otherOpenOrders.map((one) => one.clientOrderId)], [1, [forged]]);
});

Deno.test("disowned orders are left outside, also by the next bond", async () => {
  await using day = await dayWithBackup("");
  await day.backUp();
  await day.buys("0.5");
  await day.restore();
  assert.equal((await day.rebond({ disown: true })).takenBack, 0);
  day.bypass();
  await day.settle();
  assert.deepEqual([(await day.rebond()).takenBack, day.positions()], [0, []]);
});

Deno.test("orders under a lost mandate are taken back once it is adopted again", async () => {
  await using day = await dayWithBackup("");
  await day.backUp();
  day.adopt("max position 5000 USD");
  await day.buys("0.5");
  await day.restore();
  assert.equal((await day.rebond()).takenBack, 0);
  day.adopt("max position 5000 USD");
  await day.settle();
  assert.deepEqual(day.positions(), ["default 0.5 ETH for 1000"]);
  await day.replays();
});

Deno.test("the owner's own orders are the owner's again, and no agent's", async () => {
  await using day = await dayWithBackup("stop loss 5%");
  await day.backUp();
  await day.buys("0.5");
  for (const more of [{ side: "BUY" }, { side: "SELL" }, { side: "BUY", price: "1500" }]) {
    await day.command("place_own_order", { symbol: "ETHUSDT", quantity: "0.2", ...more });
  }
  await day.settle(3_000);
  const truth = day.figures();
  assert.match(truth.commitments.join(), /the owner false 300 USDT/);
  await day.restore();
  assert.deepEqual((await day.rebond()).otherOpenOrders, []);
  assert.deepEqual(day.figures(), truth);
  await day.replays();
});

Deno.test("a close before the new bond does not sell what a lost order has sold", async () => {
  await using day = await dayWithBackup("");
  await day.buys("0.5");
  await day.backUp();
  await day.sends(market("SELL", "0.5"));
  await day.restore();
  assert.match((await day.command("close_positions")).left[0].reason, /bonded rebond/);
  await day.rebond();
  assert.deepEqual([day.positions(), day.held("ETH")], [[], "1"]);
});

Deno.test("before the new bond, a cancel and a close find lost entries, and say what they cannot sell", async (t) => {
  for (const command of ["cancel_all", "close_positions"]) {
    await t.step(command, async () => {
      await using day = await dayWithBackup("stop loss 5%");
      await day.backUp();
      await day.buys("0.5");
      await day.sends(limit("BUY", "1", "1900"));
      await day.restore();
      const reply = await day.command(command);
      assert.deepEqual(day.open(), ["SELL 0.5 STOP_LOSS stop 1900"]);
      assert.partialDeepStrictEqual(
        reply,
        command === "cancel_all" ? { cancelled: 1, failed: [] } : { done: false, lostOrders: 1 },
      );
      await day.rebond();
      assert.equal((await day.command("close_positions")).done, true);
      assert.deepEqual([day.open(), day.held("ETH"), day.book.burn], [[], "1", undefined]);
    });
  }
});

Deno.test("a lost order of the owner's is no agent's entry, and none is waited for after the new bond", async () => {
  await using day = await dayWithBackup("stop loss 5%");
  await day.backUp();
  await day.command(placeOwnersOrder.name, {
    side: "BUY",
    symbol: "ETHUSDT",
    quantity: "0.1",
    price: "1900",
  });
  day.adopt("stop loss 6%");
  await day.buys("0.5");
  await day.restore();
  assert.equal((await day.command("cancel_all")).cancelled, 0);
  assert.equal((await day.rebond()).takenBack, 1);
  assert.partialDeepStrictEqual(await day.command("close_positions"), {
    done: true,
    lostOrders: 0,
  });
});
