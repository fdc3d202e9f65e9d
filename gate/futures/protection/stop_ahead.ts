import { isUnbooked } from "../../../recon/book/trading/order_request.ts";
import type { MarketFacts } from "../../trading/protection/market_facts.ts";
import type { CancelStep, PlaceStep } from "../../trading/protection/steps.ts";
import { restingEntrysStop } from "./agents_exits.ts";
import type { Holding } from "./holding.ts";
import { entriesToGuard, entryStop, positionStop } from "./own_stops.ts";

/**
 * The next stop to send ahead of the entry with that seq: that of the position whose liquidation
 * price it will move, then the mandate's for the entry, and then the agent's own. Where the market
 * is past the mandate's already, the step is to give the entry up.
 */
export function stopAhead(
  seq: number,
  holding: Holding,
  market: MarketFacts,
): PlaceStep | CancelStep | undefined {
  const entry = entriesToGuard(holding).find((one) => one.seq === seq && one.state === "sending");
  if (entry === undefined) return undefined;
  const stop = entryStop(entry, holding, market);
  if (stop && "past" in stop) return { cancel: entry, reason: "It can have no stop." };
  // Until an exit's fills are booked, the size of the position is not known.
  const ofPosition = holding.exits.some(isUnbooked) ? undefined : positionStop(holding, market);
  return ofPosition ?? stop ?? restingEntrysStop(entry, holding, market);
}
