// An entry's own `stopLoss` and `takeProfit`. The exchange has no list for them, so bonded places each.

import { Decimal, type Terms } from "../../../exchange/mod.ts";
import { isImmediate, isTriggered } from "../../../exchange/values/order.ts";
import type { OrderRequest } from "../../../recon/book/trading/order_request.ts";
import { isLive } from "../../trading/cancels.ts";
import type { MarketFacts } from "../../trading/protection/market_facts.ts";
import { type PlaceStep, placing, type ProtectionStep } from "../../trading/protection/steps.ts";
import { hasOwnersShare, offerOf, roomFor } from "./beside_owner.ts";
import { exitOf, isResting, openOf, stopKind } from "./exits.ts";
import type { Holding } from "./holding.ts";
import { entriesToGuard, isPast } from "./own_stops.ts";
import { trailAgain } from "./trail_again.ts";

/** With the rests between them, these take some minutes. */
const MOST_FAILURES = 20;

/** A resting entry has its stop from the start, and its target once it has ended. */
export function agentsExit(holding: Holding, market: MarketFacts): ProtectionStep | undefined {
  for (const entry of entriesToGuard(holding)) {
    const stop = restingEntrysStop(entry, holding, market);
    if (stop !== undefined) return stop;
  }
  const [owed] = holding.owed;
  if (owed === undefined) return undefined;
  if (owed.order.exit) return again(owed, holding, market);
  const { stopLoss, takeProfit } = owed.order.intent;
  const quantity = Decimal.min(openOf(owed, holding), holding.quantity);
  if (quantity.isPositive() && stopLoss && !owed.guarded) {
    return agentsStop(owed, stopLoss, quantity, holding, market);
  }
  if (!quantity.isPositive() || !takeProfit || owed.exited) {
    return { cancel: owed, reason: "It has all the exits that it can have." };
  }
  const target = exitOf(
    holding,
    { type: "LIMIT", price: takeProfit, timeInForce: "GTC" },
    quantity,
    market,
  );
  return { ...placing("agents", `The target of #${owed.seq}`, target, []), follows: owed.seq };
}

/** The `stopLoss` of an entry that can rest, unless it has been sent or would fire at once. */
export function restingEntrysStop(
  entry: OrderRequest,
  holding: Holding,
  market: MarketFacts,
): PlaceStep | undefined {
  const { intent, intent: { stopLoss }, gets } = entry.order;
  if (!stopLoss || entry.guarded || isImmediate(intent) || isTriggered(intent)) return undefined;
  return isPast(stopLoss, holding, market.last)
    ? undefined
    : agentsStop(entry, stopLoss, gets.amount, holding, market);
}

/** An exit that the exchange did not take, or that bonded has taken back as too large. */
function again(
  owed: OrderRequest,
  holding: Holding,
  market: MarketFacts,
): ProtectionStep | undefined {
  const terms = owed.legs[0]?.terms ?? owed.order.intent;
  const { type, price, stopPrice, trailingDelta, timeInForce, goodTillDate, onLastPrice } = terms;
  const offered = offerOf(owed) ?? holding.quantity;
  const { ledger, ledger: { rules } } = holding;
  const isCut = rules.sparesOwnersShare && hasOwnersShare(holding);
  const asked = isCut ? Decimal.min(offered, roomFor(owed, holding)) : offered;
  if ((owed.failures ?? 0) >= MOST_FAILURES) {
    return { cancel: owed, reason: "The exchange kept refusing it." };
  }
  const entry = rules.closesEntriesOnce && ledger.request(owed.guards ?? -1);
  const isOrphan = owed.guards !== undefined && !entry && !owed.received?.isPositive();
  if (isOrphan && rules.dropsOrphanedStops) {
    return { cancel: owed, reason: "Its entry has ended unfilled." };
  }
  const quantity = entry && !isLive(entry) ? Decimal.min(asked, openOf(entry, holding)) : asked;
  if (!quantity.isPositive()) {
    // An exit that is on its way may yet fail, and leave it room.
    const isCrowdedOut = isCut && holding.exits.every(isResting);
    return isCrowdedOut
      ? { cancel: owed, reason: "Other exits cover the agent's part." }
      : undefined;
  }
  const trail = rules.sparesOwnersShare && trailAgain(owed, terms, holding, market);
  const kind = wouldFire(terms, holding, market)
    ? { type: "MARKET" } as const
    : trail || { type, price, stopPrice, trailingDelta, timeInForce, goodTillDate, onLastPrice };
  const order = exitOf(holding, kind, quantity, market);
  return {
    ...placing("agents", owed.reason ?? "", order, []),
    follows: owed.seq,
    guards: owed.guards,
  };
}

/** The price of a trailing stop is only where it begins to trail. */
function wouldFire(
  { type, stopPrice, trailingDelta }: Terms,
  holding: Holding,
  { last }: MarketFacts,
): boolean {
  if (stopPrice === undefined || trailingDelta !== undefined) return false;
  return type.startsWith("TAKE_PROFIT")
    ? isPast(last, holding, stopPrice)
    : isPast(stopPrice, holding, last);
}

/** Past its level the stop would have fired, so it is sent at the market. */
export function agentsStop(
  entry: OrderRequest,
  price: Decimal,
  quantity: Decimal,
  holding: Holding,
  market: MarketFacts,
): PlaceStep {
  const kind = isPast(price, holding, market.last)
    ? { type: "MARKET" } as const
    : stopKind({ price });
  const order = exitOf(holding, kind, quantity, market);
  return { ...placing("agents", `The stop of #${entry.seq}`, order, []), guards: entry.seq };
}
