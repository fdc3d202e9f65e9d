import assert from "node:assert/strict";
import { auditOutline } from "../../../../console/audit/outline.ts";
import { renderText } from "../../../../console/report/text.ts";
import { mandateHash } from "../../../../dsl/mod.ts";
import { type Line, logText, replayed } from "../../../support/audited_log.ts";
import { limit, market } from "../../../support/venues/spot.ts";
import { tradingDay } from "../../../support/trading_day.ts";
import { rechained } from "../../../support/written_log.ts";

async function eventfulLog() {
  const day = await tradingDay(
    "max order 500 USD;max order 300 USD else ask;max orders 50 per day",
  );
  await day.placed(market("BUY", "0.1"));
  await day.order(market("BUY", "0.45"));
  const { approvalId } = await day.order(limit("BUY", "0.2", "1990"));
  await day.run(day.gateway.approve(approvalId));
  await day.price("1980");
  await day.restart();
  await day.order(market("SELL", "0.05"));
  await day.burn();
  await day.order(market("BUY", "0.01"));
  await day[Symbol.asyncDispose]();
  return logText(day.disk);
}

const text = await eventfulLog();
const forged = (change: (all: Line[]) => unknown) => replayed(rechained(text, change));
const first = (all: Line[], type: string, test = (_: Line): unknown => true) =>
  all.find((line) => line.type === type && test(line))!;
const judged = (all: Line[], outcome: string) =>
  first(all, "decision", ({ verdict }) => verdict.outcome === outcome);
const approvedOf = (all: Line[]) => first(all, "decision", (line) => line.approved);
/** Takes a record out without renumbering those that others cite. */
const blank = (all: Line[], { seq, ts }: Line) => all[seq] = { type: "locks", locked: {}, ts };

Deno.test("an honest log replays in full, across a restart, an approval and a burn", async () => {
  const report = await replayed(text);
  assert.deepEqual([report.problems, report.reservations], [[], []]);
  assert.equal(report.replay?.replayed, 6);
  assert.deepEqual(report.decisions, { allowed: 3, held: 1, denied: 2 });
  assert.ok(!report.notChecked.some((line) => line.includes("--replay")));
});

const FORGERIES: [string, (all: Line[]) => unknown, RegExp][] = [
  [
    "a denial's clause",
    (all) => judged(all, "DENY").verdict.breach.clause = "scope",
    /breach.clause is "scope"/,
  ],
  [
    "an order's worth",
    (all) => judged(all, "ALLOW").verdict.order.usd = "1",
    /order.usd is "1" where "200" is due/,
  ],
  ["a derived fact", (all) => judged(all, "ALLOW").facts.derived.free = "5", /derived.free is "5"/],
  ["an order that should have been denied", (all) => {
    const { intent, verdict, authorisation } = judged(all, "ALLOW");
    for (const terms of [intent, verdict.order.intent, authorisation.legs[0].terms]) {
      terms.quantity = "3";
    }
  }, /verdict.outcome is "ALLOW" where "DENY" is due/],
  [
    "the opening balances",
    (all) => first(all, "opening").balances.USDT = "1",
    /judges this order otherwise/,
  ],
  ["the opening's time", (all) => first(all, "opening").at += 3_600_000, /at is 3600 s from/],
  ["the mandate's text", (all) => {
    const adoption = first(all, "mandate");
    adoption.text = adoption.text.replace("500", "400");
  }, /not what its text says/],
  ["a text that does not parse", (all) => first(all, "mandate").text = "?", /does not parse/],
  ["the mandate's tree", (all) => first(all, "mandate").mandate.clauses.pop(), /stated hash/],
  ["the mandate's tree and hash", (all) => {
    const adoption = first(all, "mandate");
    adoption.mandate.clauses.pop();
    adoption.hash = mandateHash(adoption.mandate);
  }, /not what its text says/],
  ["a decision's mandate", (all) => judged(all, "DENY").mandateHash = "0", /mandateHash is "0"/],
  [
    "a mandate that is taken out",
    (all) => blank(all, first(all, "mandate")),
    /no mandate was in force/,
  ],
  ["facts that are left out", (all) => delete judged(all, "DENY").facts, /gives no facts/],
  ["a version that is left out", (all) => delete judged(all, "ALLOW").rulesVersion, /no version/],
  ["malformed facts", (all) => judged(all, "DENY").facts = 1, /missing or malformed/],
  [
    "the time of the facts",
    (all) => judged(all, "DENY").facts.observed.now -= 86_400_000,
    /now is 86400 s from/,
  ],
  [
    "a leg",
    (all) => judged(all, "ALLOW").authorisation.legs[0].terms.quantity = "9",
    /another order than/,
  ],
  [
    "a leg's id",
    (all) => judged(all, "ALLOW").authorisation.legs[0].clientOrderId = "web_1",
    /does not name this/,
  ],
  [
    "a denial that authorises",
    (all) => judged(all, "DENY").authorisation = judged(all, "ALLOW").authorisation,
    /DENY, yet it authorises/,
  ],
  ["a hold's length", (all) => judged(all, "ASK").heldUntil += 60_000, /heldUntil is 60 s/],
  [
    "a rejection that was obeyed as an approval",
    (all) => first(all, "approval").outcome = "rejected",
    /was not given/,
  ],
  [
    "an approval after the time",
    (all) => first(all, "approval").ts = "2027-01-01T00:00:00.000Z",
    /had expired/,
  ],
  [
    "another order than was approved",
    (all) => approvedOf(all).intent.quantity = "0.21",
    /not the order that the owner/,
  ],
  [
    "an approval that is not cited",
    (all) => delete approvedOf(all).approved,
    /"ALLOW" where "ASK"/,
  ],
  [
    "an order's terms",
    (all) => first(all, "order").terms.quantity = "0.2",
    /not what record \d+ authorised/,
  ],
  [
    "a fill's size",
    (all) =>
      Object.assign(first(all, "fill"), { quantity: "1", quoteQuantity: "2000", usd: "2000" }),
    /fills more than/,
  ],
  ["a fill's price", (all) => first(all, "fill").price = "1000", /does not come to/],
  ["a fill's dollars", (all) => first(all, "fill").usd = "1", /fill.usd is "1"/],
  ["a fill's agent", (all) => first(all, "fill").agent = "bob", /fill.agent is "bob"/],
  ["a fill of no order", (all) => first(all, "fill").orderId = "99", /was not open/],
  [
    "a finding that is taken out",
    (all) => blank(all, first(all, "finding")),
    /no finding was recorded/,
  ],
  [
    "a finding that spares the bond",
    (all) => first(all, "finding").burns = false,
    /spares the bond/,
  ],
  [
    "an outside order called the owner's",
    (all) => first(all, "order", (o) => o.origin === "outside").origin = "owner",
    /outside any manual halt/,
  ],
  [
    "an outside order called bonded's",
    (all) => first(all, "order", (o) => o.origin === "outside").origin = "bonded",
    /no unused authorisation/,
  ],
  [
    "a second account",
    (all) => all.findLast((line) => line.type === "started")!.uid = "2",
    /started.uid is "2"/,
  ],
  [
    "a field that is left out",
    (all) => delete first(all, "fill").price,
    /no record of log format 1/,
  ],
  [
    "one verdict's version of the rules",
    (all) => approvedOf(all).rulesVersion = 0,
    /from 3 to 0 with no restart/,
  ],
];

Deno.test("a forgery fails the replay, though its chain was recomputed", async (t) => {
  for (const [name, change, reason] of FORGERIES) {
    await t.step(name, async () => {
      const { verified, problems } = await forged(change);
      assert.equal(verified, false);
      assert.match(problems.map((one) => one.reason).join("\n"), reason);
      assert.ok(problems.every(({ line }) => line !== undefined));
    });
  }
});

Deno.test("verdicts under other rules are listed, and the first line says so", async () => {
  const report = await forged((all) => {
    const restart = all.findLast((line) => line.type === "started")!.seq;
    for (const line of all.slice(0, restart)) if (line.type === "decision") line.rulesVersion = 0;
    judged(all, "DENY").verdict.breach.clause = "a clause of those days";
    first(all, "mandate").text += "words of those days\n";
  });
  assert.deepEqual([report.verified, report.replay?.replayed], [true, 2]);
  const printed = renderText(auditOutline(report, { source: "log", ordersCommand: "" }));
  assert.match(printed, /^BURNED: .*But 4 verdicts could not be replayed/);
  assert.match(printed, /Not replayed\n.* Version of the rules\n +#\d+ +ALLOW +0\n/);
  assert.match(printed, /Not checked[^]*A forger could say so too[^]*The mandate at line 2/);
});

Deno.test("other rules do not excuse an authorisation that is not the verdict's", async () => {
  const { problems } = await forged((all) => {
    for (const line of all) if (line.type === "decision") line.rulesVersion = 0;
    judged(all, "ALLOW").authorisation.legs[0].terms.quantity = "9";
  });
  assert.match(problems[0]!.reason, /another order than the one allowed/);
});

Deno.test("a log that states no format is not passed as replayed", async () => {
  const { problems } = await replayed(rechained('{"ts":"x"}\n', () => {}));
  assert.match(problems[0]!.reason, /Cannot replay/);
});
