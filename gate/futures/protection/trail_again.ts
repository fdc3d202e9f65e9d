import type { Decimal, Terms } from "../../../exchange/mod.ts";
import { better } from "../../../exchange/values/contract.ts";
import type { OrderRequest } from "../../../recon/book/trading/order_request.ts";
import { trailed } from "../../../recon/book/trading/resting_stop.ts";
import type { MarketFacts } from "../../trading/protection/market_facts.ts";
import { type Kind, stopKind } from "./exits.ts";
import type { Holding } from "./holding.ts";
import { isPast, steppedTrail, tightestOf } from "./own_stops.ts";

/**
 * What takes the place of an agent's trailing stop that had begun to trail. A new one starts from the
 * present price, so it trails only by what is left to the level that the old one had reached.
 */
export function trailAgain(
  { state, signedAt, order: { trailsFrom } }: OrderRequest,
  { stopPrice: activation, trailingDelta }: Terms,
  holding: Holding,
  { last, rules }: MarketFacts,
): Kind | undefined {
  const { ledger, agent, asset, side } = holding;
  if (trailingDelta === undefined || state !== "placed") return undefined;
  const best = [ledger.accounts.bestSince(agent, asset, side, signedAt), trailsFrom]
    .reduce<Decimal>((most, price) => better(side, most, price ?? most), last);
  if (activation && !isPast(best, holding, activation)) return undefined;
  const level = trailed(best, trailingDelta, side);
  if (isPast(level, holding, last)) return { type: "MARKET" };
  const left = steppedTrail(last, level);
  const { price } = tightestOf([level], holding, rules);
  return stopKind(
    left < (rules.trailingBelow?.min ?? 1) ? { price } : { price, trailingDelta: left },
  );
}
