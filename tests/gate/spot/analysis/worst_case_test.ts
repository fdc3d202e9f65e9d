import assert from "node:assert/strict";
import { worstCase } from "../../../../gate/spot/analysis/worst_case.ts";
import { explainMandate } from "../../../../gate/venues.ts";
import { parsed } from "../../../support/gate_cases.ts";

const worst = (lines) => worstCase(parsed(`allow symbols ETHUSDT, BTCUSDT; ${lines}`).mandate);
const usd = (bound) => bound.usd && String(bound.usd);

Deno.test("a day's trading is bounded only by limits that bind everyone", () => {
  const table = [
    ["max volume 900 USD per day", "900"],
    ["max volume 900 USD per week Asia/Tokyo", "900"],
    ["max volume 100 USD in 7 hours", "400"],
    ["max order 10 USD; max orders 2 in 1 hour", "480"],
    ["for ETHUSDT {; max volume 1 USD per day; }; for BTCUSDT {; max volume 2 USD per day; }", "3"],
    ["for ETHUSDT {; max volume 1 USD per day; }", undefined],
    ["for agent a {; max volume 1 USD per day; }", undefined],
    ["max volume 900 USD per day else ask", undefined],
  ];
  assert.deepEqual(table.map(([lines]) => [lines, usd(worst(lines).tradedInADay)]), table);
});

Deno.test("holdings are bounded by exposure, or by each asset's position", () => {
  const table = [
    ["max position 100 USD", "200"],
    ["max position 100 USD; max exposure 150 USD", "150"],
    ["max position 100 USD; for BTCUSDT {; max position 10 USD; }", "110"],
    ["for BTCUSDT {; max position 10 USD; }", undefined],
  ];
  assert.deepEqual(table.map(([lines]) => [lines, usd(worst(lines).heldAtOnce)]), table);
  assert.equal(String(worst("max position 10% of equity").heldAtOnce.percentOfEquity), "20");
});

Deno.test("what nothing bounds is named, with the clause that would", () => {
  assert.match(worst("").unbounded.join(), /max volume.*max exposure.*max loss.*max orders/);
  const bounded = worst("max exposure 400 USD; max loss 5 USD per day");
  assert.doesNotMatch(bounded.unbounded.join(), /max exposure|max loss/);
});

Deno.test("only allow sides sell is said to expose the owner's holdings", () => {
  const cautions = (lines) => explainMandate(parsed(lines).mandate).cautions;
  assert.match(cautions("allow sides buy, sell")[0], /sell your own holdings/);
  assert.doesNotMatch(cautions("").join(), /your own holdings/);
});

Deno.test("a pair of dollar coins is said to be outside the limits on positions", () => {
  assert.match(explainMandate(parsed("").mandate).cautions.join(), /do not limit USDCUSDT/);
});

Deno.test("a mandate that can trap a position says so, and one that cannot does not", () => {
  const cautions = (lines) => explainMandate(parsed(lines).mandate).cautions.join("\n");
  assert.match(cautions("max orders 1 per day"), /trap a position.*`max order` and `max orders`/);
  assert.match(cautions("allow sides buy"), /Line 1 allows no exit/);
  assert.doesNotMatch(cautions("always allow exits"), /trap|no exit/);
});

Deno.test("what a stop does not cover is named", () => {
  const cautions = (lines) =>
    explainMandate(parsed(`allow symbols ETHUSDT, ${lines}`).mandate).cautions.join("\n");
  assert.match(cautions("BTCUSDT; stop loss 5%"), /not a jump.*partly filled/);
  assert.doesNotMatch(cautions("BTCUSDT; stop loss 5%"), /no dollar|binds every agent/);
  assert.match(cautions("ETHBTC; stop loss 5%"), /quote that is no dollar/);
  assert.match(cautions("BTCUSDT; for ETHUSDT {; stop loss 5%; }"), /every agent on BTCUSDT/);
  assert.match(cautions("BTCUSDT"), /Nothing can put a stop/);
});

Deno.test("what gets round `max slippage`, or a loss limit of one market, is named", () => {
  const cautions = (lines) =>
    explainMandate(parsed(`allow symbols ETHUSDT, ${lines}`).mandate).cautions.join("\n");
  const slippage = "BTCUSDT; allow types market, stop; max slippage 1%";
  assert.match(cautions(slippage), /does not bind an entry that waits for a trigger/);
  assert.doesNotMatch(cautions(`${slippage}; stop loss 5%`), /waits for a trigger/);
  const block = "for ETHUSDT {; max realised loss 10 USD per day; }";
  assert.match(cautions(`ETHUSDC; ${block}`), /lost on ETHUSDC too, but stops no entry there/);
  assert.doesNotMatch(cautions(`BTCUSDT; ${block}`), /stops no entry/);
});
