import assert from "node:assert/strict";
import { futuresDay } from "../../../support/futures_day.ts";
import { statusOf } from "../../../../console/owner/status.ts";
import { protectionEvents } from "../../../../console/server/venues/trading/parting.ts";
import { futuresMandate } from "../../../support/venues/futures.ts";
import { wire } from "../../../support/wire.ts";
import { BOTH_SIDES, order, ownersRig } from "./rig.ts";

const near = (figure, truth) =>
  assert.ok(Math.abs(Number(figure) - Number(`${truth}`)) < 0.01, `${figure} for ${truth}`);

for (
  const [side, opening, gainUsd, stop, riskUsd] of [
    ["SHORT", "SELL", "-20", "2100", "30"],
    ["LONG", "BUY", "20", "1900", "70"],
  ]
) {
  Deno.test(`a ${side} has the same figures with a server and without, and they are the exchange's`, async () => {
    await using rig = await ownersRig(["stop loss 5%"]);
    await rig.send(order(opening, "0.5"));
    await rig.move("2040");
    await rig.clock.advance(65_000);
    const liquidation = rig.core.margins.liquidationPrice(rig.core.positions()[0]);
    for (
      const status of [await rig.command("get_status"), wire(statusOf({ journal: rig.journal }))]
    ) {
      const [position] = status.positions;
      assert.partialDeepStrictEqual(position, {
        ...{ side, gainUsd, riskUsd, usd: "1020", leverage: 4, marginMode: "isolated" },
        ...{ entryPrice: "2000", exposure: null, stops: [{ price: stop, placedBy: "bonded" }] },
      });
      near(position.liquidationPrice, liquidation);
      near(position.liquidationPercent, Math.abs(Number(`${liquidation}`) - 2040) / 20.4);
      near(status.equityUsd, rig.core.equity);
      near(status.todayUsd, Number(`${rig.core.equity}`) - 10_000);
    }
    assert.equal((await rig.command("list_positions")).positions[0].gainUsd, gainUsd);
  });
}

Deno.test("a short with no stop has no figure for its risk, and is said to stay open", async () => {
  await using rig = await ownersRig();
  await rig.send(order("SELL", "0.5"));
  assert.partialDeepStrictEqual((await rig.command("get_status")).positions, [{ riskUsd: null }]);
  assert.match(
    protectionEvents(rig.book)[0].message,
    /^short 0.5 ETHUSDT of default stays open. At 4x isolated, it is liquidated at 2,4.*It has no stop/,
  );
});

Deno.test("a held order says what it does to the position", async () => {
  await using rig = await ownersRig(["ask for every order"]);
  await rig.send(order("SELL", "0.5"));
  const [held] = (await rig.command("get_status")).approvals;
  assert.equal(held.order, "SELL 0.5 ETHUSDT MARKET, to go short at 4x isolated");
});

Deno.test("a new mandate's effects on a short are foreseen, and then come about", async () => {
  await using rig = await ownersRig(["stop loss 5%"]);
  await rig.send(order("SELL", "0.5"));
  await rig.send(order("SELL", "0.01", { symbol: "BTCUSDT", price: "61000" }));
  await rig.move("2060");
  const text = (...lines) => futuresMandate(...BOTH_SIDES, ...lines);
  const effects = async (mandate) => {
    const found = await rig.command("check_mandate", { text: mandate });
    return ["cancels", "strands", "protects", "unprotects", "sells"].filter((name) =>
      found[name].length
    );
  };
  assert.deepEqual(await effects(text("stop loss 5%")), []);
  assert.deepEqual(await effects(text("stop loss 4%")), ["protects"]);
  assert.deepEqual(await effects(text()), ["unprotects"]);
  assert.deepEqual(await effects(text("stop loss 2%")), ["sells"]);
  assert.deepEqual(await effects(text("stop loss 5%", "max loss 20 USD per day else close")), [
    "cancels",
    "sells",
  ]);
  assert.deepEqual(await effects(text("stop loss 5%", "allow symbols BTCUSDT")), ["strands"]);
  assert.deepEqual(await effects(futuresMandate("stop loss 5%")), ["cancels"]);

  const tight = text("stop loss 5%", "min liquidation distance 22% else close");
  assert.partialDeepStrictEqual((await rig.command("adopt_mandate", { text: tight })).sells, [{
    side: "SHORT",
  }]);
  await rig.clock.advance(3_000);
  assert.deepEqual(rig.truth(), []);
});

Deno.test("metrics and guards speak of futures", async () => {
  await using rig = await ownersRig([], { simulator: { quirks: { hasSapi: false } } });
  await rig.send(order("SELL", "0.5"));
  const [, , [[labels, ratio]]] = rig.venue.metrics().find(([name]) =>
    name === "bonded_liquidation_distance_ratio"
  );
  assert.deepEqual(labels, { agent: "default", symbol: "ETHUSDT", side: "short" });
  near(ratio, 0.245);
  const guard = (wanted) => rig.venue.guards().find(({ name }) => name === wanted);
  assert.match(guard("key rights").detail, /cannot be read/);
  assert.partialDeepStrictEqual(guard("account mode"), { level: "PASS" });

  await rig.run(rig.stop());
  rig.core.conditions.portfolioMargin = true;
  await rig.start();
  assert.match(guard("account mode").fix, /Leave Portfolio Margin/);
  assert.equal((await rig.send(order("SELL", "0.5"))).clause, "positionsKnown");
  assert.equal((await rig.send(order("BUY", "0.5"))).orderStatus, "FILLED");
});

Deno.test("under cross margin, a liquidation price follows a loss in another market at once", async () => {
  await using day = await futuresDay("margin cross");
  await day.buy("2");
  await day.sell("0.05", { symbol: "BTCUSDT" });
  await day.settle(5_000);
  await day.price(1420);
  const { positions } = await day.run(day.owner("get_status"));
  const short = day.core.positions().find(({ symbol }) => symbol === "BTCUSDT");
  near(
    positions.find(({ side }) => side === "SHORT").liquidationPrice,
    day.core.margins.liquidationPrice(short),
  );
});

Deno.test("the risk that is shown goes by the stop that rests, where bonded has tightened it", async () => {
  await using day = await futuresDay("max leverage 20x; stop loss 4%");
  await day.buy("0.5");
  day.core.settleFunding("ETHUSDT", "0.02");
  await day.settle(5_000);
  const { positions: [{ riskUsd, stops: [{ price }] }] } = await day.run(day.owner("get_status"));
  assert.ok(Number(price) > 1940);
  near(riskUsd, 0.5 * (2000 - price));
});
