import assert from "node:assert/strict";
import { classifyOrder, termsChange } from "../../../recon/mod.ts";
import { d, limit } from "../../support/venues/spot.ts";

const SIGNED_AT = 1_000_000;
const ID = "bnd_0123abcd_7_0123456789ab";
const TERMS = limit("BUY", "0.1", "1900");

function authorised(request = {}, leg = {}) {
  const legs = [{ clientOrderId: ID, terms: TERMS, ...leg }];
  return {
    request: { seq: 7, state: "sending", signedAt: SIGNED_AT, legs, ...request },
    leg: legs[0],
  };
}

function judge(order: object, context: object) {
  const seen = { terms: TERMS, clientOrderId: ID, status: "NEW", createdAt: SIGNED_AT };
  return classifyOrder(
    { ...seen, filled: d("0"), ...order } as never,
    { awaited: [], ...context } as never,
  );
}

Deno.test("an order seen for the first time gets the outcome that the log supports", () => {
  const claimed = authorised();
  const stranger = { clientOrderId: "web_1" };
  const renamed = { ...stranger, status: "CANCELED" };
  const awaited = [claimed.request];
  const undated = { ...renamed, createdAt: undefined, updatedAt: SIGNED_AT + 70_000 };
  const traded = { ...undated, filled: d("0.05") };
  const cancelled = [authorised({ cancelling: 1 }).request];
  const cases = [
    ["as authorised", {}, { claimed }, "AUTHORISED"],
    ["at the last moment", { createdAt: SIGNED_AT + 65_000 }, { claimed }, "AUTHORISED"],
    ["a moment later", { createdAt: SIGNED_AT + 65_001 }, { claimed }, "MISMATCHED untimely"],
    ["seen a month late", { updatedAt: SIGNED_AT + 3e9 }, { claimed }, "AUTHORISED"],
    ["given up on", {}, { claimed: authorised({ state: "absent" }) }, "AUTHORISED"],
    ["larger", { terms: { ...TERMS, quantity: d("0.2") } }, { claimed }, "MISMATCHED terms"],
    ["other side", { terms: { ...TERMS, side: "SELL" } }, { claimed }, "MISMATCHED terms"],
    ["other symbol", { terms: { ...TERMS, symbol: "BTCUSDT" } }, { claimed }, "MISMATCHED terms"],
    ["used twice", {}, { claimed: authorised({}, { bound: {} }) }, "MISMATCHED reused"],
    ["refused", {}, { claimed: authorised({ state: "refused" }) }, "MISMATCHED lapsed"],
    ["no stamp", stranger, {}, "FOREIGN"],
    ["no stamp, same terms", stranger, { awaited }, "FOREIGN"],
    ["a bad tag", {}, {}, "FORGED"],
    ["only the prefix", { clientOrderId: "bnd_x" }, {}, "FORGED"],
    ["a good tag alone", {}, { tagIsValid: true }, "UNKNOWN_AUTHENTIC"],
    ["before the bond", stranger, { predatesBond: true }, "BASELINE"],
    ["ours, by a clock set back", {}, { claimed, predatesBond: true }, "AUTHORISED"],
    ["by hand", stranger, { duringManualHalt: true }, "OWNERS"],
    ["forged by hand", {}, { duringManualHalt: true }, "FORGED"],
    ["renamed by a cancel", renamed, { awaited }, "AUTHORISED"],
    ["renamed, but late", { ...renamed, createdAt: SIGNED_AT + 70_000 }, { awaited }, "FOREIGN"],
    ["renamed late, of unknown age", undated, { awaited }, "AUTHORISED"],
    ["the same, having traded", traded, { awaited }, "FOREIGN"],
    ["the same, by our cancel", traded, { awaited: cancelled }, "AUTHORISED"],
    ["cancelled under our stamp", { status: "CANCELED", earlierClientOrderId: "x" }, {}, "FOREIGN"],
  ] as const;
  for (const [name, order, context, expected] of cases) {
    const verdict = judge(order, context);
    const mismatch = verdict.outcome === "MISMATCHED" ? ` ${verdict.mismatch}` : "";
    assert.equal(verdict.outcome + mismatch, expected, name);
  }
});

Deno.test("of two like authorisations, a renamed order is the one that our cancel names", () => {
  const awaited = [authorised().request, authorised({ seq: 9, signedAt: SIGNED_AT - 500 }).request];
  const seqOf = (clientOrderId: string) => {
    const verdict = judge({ clientOrderId, status: "CANCELED" }, { awaited });
    return "request" in verdict && verdict.request.seq;
  };
  assert.equal(seqOf("bnd_0123abcd_9_ba9876543210"), 9);
  assert.equal(seqOf("web_1"), 7);
});

Deno.test("a lower quantity is an amend, and a higher one only an older report", () => {
  assert.equal(termsChange(TERMS, { ...TERMS, quantity: d("0.05") }), "amended");
  assert.equal(termsChange(TERMS, { ...TERMS, quantity: d("0.2") }), "none");
  assert.equal(termsChange(TERMS, { ...TERMS, price: d("1901") }), "other");
});
