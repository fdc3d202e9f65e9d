import type { Mandate } from "../../../dsl/mod.ts";
import { Decimal, isDollar } from "../../../exchange/mod.ts";
import { better, signed } from "../../../exchange/values/contract.ts";
import type { PositionSide } from "../../../exchange/values/order.ts";
import { type History, isHeldBy } from "../../../recon/book/trading/history.ts";
import { exactly } from "../../clauses/wording.ts";

const BASIS_POINTS = Decimal.of(10_000);
/** A trailing stop that starts off the best price must trail closer, but not by more than this. */
export const CLOSEST_TRAIL = 0.9;

/** The tightest `stop loss` of each kind over a position, and the dollar prices that they start from. */
export interface StopRule {
  /** In percent. At least one of the two is there. */
  readonly fixed?: Decimal;
  readonly trailing?: Decimal;
  readonly cost?: Decimal;
  readonly best?: Decimal;
  readonly side?: PositionSide;
}

/** A block for a symbol covers its coin, wherever that is traded. */
export function stopRuleFor(
  mandate: Mandate | undefined,
  history: History,
  agent: string,
  asset: string,
  side?: PositionSide,
): StopRule | undefined {
  const percents: { fixed?: Decimal; trailing?: Decimal; side?: PositionSide } = {
    ...side && { side },
  };
  for (const clause of mandate?.clauses ?? []) {
    if (clause.id !== "stopLoss" || isDollar(asset)) continue;
    const holders = { agent: clause.scope.agent, assets: history.assetsOf(clause.scope) };
    if (!isHeldBy(holders, { agent, asset })) continue;
    const kind = clause.trailing ? "trailing" : "fixed";
    percents[kind] = Decimal.min(percents[kind] ?? clause.percent, clause.percent);
  }
  if (!percents.fixed && !percents.trailing) return undefined;
  const held = history.positionsIn(asset).find((one) => one.agent === agent && one.side === side);
  if (!held?.quantity.isPositive()) return percents;
  const best = percents.trailing && history.bestPrice?.(agent, asset, side);
  return { ...percents, cost: held.cost.dividedBy(held.quantity), ...best && { best } };
}

/** The dollar price at which the position is to be sold, now that the market is at `usd`. */
export function stopLevel({ fixed, trailing, cost, best, side }: StopRule, usd: Decimal): Decimal {
  const levels = [
    fixed && less(cost ?? usd, signed(fixed, side)),
    trailing && less(better(side, best ?? usd, usd), signed(trailing, side)),
  ].filter((level) => level !== undefined);
  return levels.reduce((a, b) => better(side, a, b), levels[0] ?? Decimal.ZERO);
}

/** The rule as it would hold for what an entry buys at that dollar price, taken by itself. */
export function ruleForEntry(rule: StopRule, usd: Decimal, feeRate: Decimal): StopRule {
  return { ...rule, cost: usd.dividedBy(Decimal.ONE.minus(feeRate)), best: usd };
}

export function less(value: Decimal, percent: Decimal): Decimal {
  return value.minus(value.share(percent, Decimal.HUNDRED));
}

/** In basis points. */
export function fullTrail({ trailing = Decimal.ZERO }: StopRule): number {
  return whole(trailing.times(Decimal.HUNDRED));
}

/** In whole basis points of that price: how far a stop lies from it. */
export function trailBetween(price: Decimal, stop: Decimal): number {
  return whole(price.minus(stop).abs().share(BASIS_POINTS, price));
}

export function reasonFor({ fixed, trailing, side }: StopRule): string {
  const [under, behind] = [fixed, trailing].map((percent) => percent && exactly(percent, "%"));
  const way = side === "SHORT" ? "over" : "under";
  const parts = [under && `${under} ${way} the cost`, behind && `${behind} ${way} the best price`];
  return `The mandate's stop, ${parts.filter(Boolean).join(" and ")}`;
}

function whole(value: Decimal): number {
  return Number(String(value.rounded(6).truncatedTo(Decimal.ONE)));
}
