import assert from "node:assert/strict";
import { renderExplanation } from "../../../../gate/analysis/explain_mandate.ts";
import { lossBounds } from "../../../../gate/spot/analysis/worst_case.ts";
import { explainMandate } from "../../../../gate/venues.ts";
import { parsed } from "../../../support/gate_cases.ts";

const mandateOf = (lines) =>
  parsed(lines.includes("allow symbols") ? lines : `allow symbols ETHUSDT, BTCUSDT; ${lines}`)
    .mandate;
const bounds = (lines) => lossBounds(mandateOf(lines));
const shown = ({ usd, percentOfEquity }) => usd ? `${usd}` : `${percentOfEquity}%`;

/** Each row is a mandate, and its loss while bonded runs and while it does not, worked by hand. */
function table(title, rows) {
  Deno.test(title, () => {
    const seen = rows.map(([lines]) => {
      const { lossWhileRunning, lossWhileDown } = bounds(lines);
      return [lines, shown(lossWhileRunning), shown(lossWhileDown)];
    });
    assert.deepEqual(seen, rows);
  });
}

const CLOSE = "max loss 100 USD per day else close";
const STOPS = "max exposure 2_000 USD; stop loss 5%";

// On 2,000 USD, a round trip's fees are 4, and a 5% stop with them is 104. From the cost of what
// was worth 2,000 just above its stop, it is 2,000 * 5 / 95 + 4 = 109.27.
table("a limit that closes bounds the day, and a stop bounds what follows bonded's end", [
  [`${CLOSE}; ${STOPS}`, "104", "204"],
  [`${CLOSE}; ${STOPS} trailing`, "104", "214"],
  [`${CLOSE}; max exposure 2_000 USD`, "104", "2104"],
  [CLOSE, "100", "100%"],
  [`max loss 100 USD per day; ${STOPS}`, "204", "204"],
  [`max loss 1 USD per day; ${STOPS}`, "109.27", "109.27"],
  ["max drawdown 8% from peak else close; stop loss 5%", "8.2%", "13.2%"],
  ["max loss 2% of equity per day else close; max exposure 50% of equity", "2.1%", "52.1%"],
]);

table("an agent can buy again after each stop, as far as its volume goes", [
  [STOPS, "100%", "109.27"],
  ["stop loss 5%", "100%", "5.47%"],
  [`${STOPS}; max volume 1_000 USD per day`, "161.27", "161.27"],
  ["max exposure 2_000 USD; max volume 1_000 USD per day", "3006", "3006"],
]);

// Under the first of these, an agent that bought every dip lost 6,518 USD where 5,050 was stated.
table("a limit on realised loss bounds nothing without a stop", [
  ["max order 500 USD; max exposure 5_000 USD; max realised loss 50 USD per day", "100%", "5010"],
  ["max exposure 5_000 USD; max realised loss 50 USD per day else close", "100%", "5010"],
  [`max realised loss 50 USD per day else close; ${STOPS}`, "159.27", "159.27"],
]);

table("a limit that asks, warns or binds one agent bounds nothing", [
  ["max loss 100 USD per day else ask", "100%", "100%"],
  ["max loss 100 USD per day else warn; max exposure 9 USD else ask", "100%", "100%"],
  [`for agent a {; ${CLOSE}; ${STOPS}; }`, "100%", "100%"],
]);

table("blocks for symbols add up, if they leave out no symbol and share no coin", [
  [`for ETHUSDT {; ${CLOSE}; stop loss 5%; }`, "100%", "100%"],
  [`for ETHUSDT {; ${CLOSE}; }; for BTCUSDT {; ${CLOSE}; }`, "200", "100%"],
  [`${CLOSE}; max position 1_000 USD; for ETHUSDT {; stop loss 5%; }`, "104", "1154"],
  [
    `allow symbols ETHUSDT, ETHUSDC; for ETHUSDT {; ${CLOSE}; }; for ETHUSDC {; ${CLOSE}; }`,
    "100%",
    "100%",
  ],
]);

table("a limit counts once for each of its windows that a day can touch", [
  ["max loss 100 USD per week else close", "100", "100%"],
  ["max loss 100 USD in 24 hours else close", "100", "100%"],
  [`max loss 100 USD in 7 hours else close; ${STOPS}`, "416", "816"],
  ["max loss 100 USD per day Asia/Tokyo else close", "100", "100%"],
  ["max loss 900 USD per day; max loss 100 USD per day Asia/Tokyo else close", "200", "100%"],
]);

table("max risk is a bound only where an agent has no stop of its own to cancel", [
  [`${CLOSE}; stop loss 5%; max risk 50 USD`, "100", "150"],
  [`${CLOSE}; stop loss 5%; max risk 50 USD; allow types market, stop`, "100", "5.47%"],
]);

table("a stop bounds nothing where an exit can buy another coin", [
  [`allow symbols ETHUSDT, ETHBTC; ${CLOSE}; ${STOPS}`, "104", "2104"],
]);

Deno.test("under a limit on realised loss, what falls towards a trailing stop can be bought again", () => {
  // 1,000 of one coin falls by almost 20%, 200 of another is bought, and both are stopped out.
  const { usd } =
    bounds("max realised loss 50 USD per day; max exposure 1_000 USD; stop loss 20% trailing")
      .lossWhileRunning;
  assert(Number(String(usd)) >= 50 + 200 + 40, String(usd));
});

Deno.test("each figure names what it leaves out", () => {
  const rows = [
    [`${CLOSE}; ${STOPS}`, "late feesOnGrowth", "late openGains covered"],
    [`${CLOSE}; ${STOPS} trailing`, "late feesOnGrowth", "late standIn growth covered"],
    [`${CLOSE}; stop loss 5%`, "late closingFees", "late earlierLoss openGains covered"],
    [
      "max loss 9 USD per week else close; max exposure 9 USD; allow sides buy, sell",
      "late windowGains feesOnGrowth ownHoldings",
      "windowGains growth ownHoldings",
    ],
  ];
  const names = (conditions) => Object.keys(conditions).join(" ").replace("jumps ordinary ", "");
  const seen = rows.map(([lines]) => {
    const { whileRunning, whileDown } = bounds(lines).lossConditions;
    return [lines, names(whileRunning), names(whileDown)];
  });
  assert.deepEqual(seen, rows);
});

Deno.test("where there is no figure, the reason is given", () => {
  const why = (lines) => bounds(lines).sentences[0];
  assert.match(why("max realised loss 5 USD per day"), /100% of equity.*go on buying/);
  assert.match(why("max loss 5 USD per day"), /100% of equity.*sells nothing/);
  assert.match(why("stop loss 5%"), /100% of equity.*buy again after each stop/);
  assert.match(why("max loss 5 USD per day; stop loss 5%"), /5 USD plus 5.47% of equity/);
});

Deno.test("explain gives both figures with their conditions, and as JSON in one unit each", () => {
  const explained = explainMandate(mandateOf(`${CLOSE}; ${STOPS}`));
  assert.match(
    renderExplanation(explained),
    /can lose 104 USD, fees included \(line 2\)[^]*can lose 204 USD[^]*jump[^]*Not running: Every/,
  );
  const { worstCase } = JSON.parse(JSON.stringify(explained));
  assert.deepEqual([worstCase.lossWhileRunning, worstCase.lossWhileDown], [{ usd: "104" }, {
    usd: "204",
  }]);
});
