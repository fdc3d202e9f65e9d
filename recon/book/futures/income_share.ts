// The exchange states income by symbol, whoever holds the position. This finds an agent's part of it.

import { Decimal } from "../../../exchange/mod.ts";
import { sideClosedBy } from "../../../exchange/values/contract.ts";
import type { PositionSide } from "../../../exchange/values/order.ts";
import { levelBefore, type Timeline } from "../timeline.ts";
import type { Income, IncomeShare, UnclaimedFill } from "./unclaimed.ts";

/** A liquidation's fee is dated within this of its fills. */
export const FEE_WITHIN_MS = 1_000;

/** What an agent, or else the owner, has held of one side of a symbol. */
export interface Stake {
  readonly agent?: string;
  readonly side?: PositionSide;
  readonly held: Timeline;
}

type Weighed = Stake & { readonly weight: Decimal };

/** The fills of the liquidation that this is the fee of. Empty for other income, and until they are booked. */
export function liquidationBehind(
  { kind, symbol, at }: Income,
  fills: readonly UnclaimedFill[],
): UnclaimedFill[] {
  if (kind !== "insurance") return [];
  const awayMs = ({ forcedAt = Infinity }: UnclaimedFill): number => Math.abs(forcedAt - at);
  // Auto-deleveraging is forced too, and costs nothing.
  const near = fills.filter((fill) =>
    fill.symbol === symbol && fill.feeUsd.isPositive() && awayMs(fill) <= FEE_WITHIN_MS
  );
  const least = Math.min(...near.map(awayMs));
  const orders = near.filter((fill) => awayMs(fill) === least).map(({ orderId }) => orderId);
  return near.filter(({ orderId }) => orders.includes(orderId));
}

/** By the contracts that each lost in that liquidation. */
export function shareOfFee(
  { amount }: Income,
  liquidation: readonly UnclaimedFill[],
): IncomeShare | undefined {
  const paying = liquidation.find(({ payer }) => payer !== undefined);
  if (paying?.payer === undefined || !amount.isNegative()) return undefined;
  const total = (key: "paidFor" | "quantity"): Decimal =>
    Decimal.sum(liquidation.map((fill) => fill[key]));
  const part = amount.share(total("paidFor"), total("quantity"));
  return { agent: paying.payer, side: sideClosedBy(paying.side), amount: part };
}

/** By who held the symbol around then. */
export function shareOf(income: Income, stakes: readonly Stake[]): IncomeShare | undefined {
  const { kind, amount } = income;
  // A bonus or a rebate is no gain of an agent's, and so hides none of its losses.
  if (kind !== "funding" && !amount.isNegative()) return undefined;
  const all = weighed(income, stakes);
  const agents = all.filter(({ agent }) => agent !== undefined);
  const { agent, side } = agents[0] ?? {};
  if (agent === undefined) return undefined;
  if (agents.length === all.length) return { agent, side, amount };
  const total = (some: Weighed[]): Decimal => Decimal.sum(some.map(({ weight }) => weight));
  const part = amount.share(total(agents), total(all));
  // Each side has a payment, and none says which it is for. Counted as paid, it hides no loss.
  const isTwoSided = all.some((one) => one.side !== side);
  return { agent, side, amount: isTwoSided ? part.abs().negated() : part };
}

/** By what each lost in a liquidation, or else by what each held. */
function weighed({ kind, at }: Income, stakes: readonly Stake[]): Weighed[] {
  const by = (weigh: (stake: Stake) => Decimal): Weighed[] =>
    stakes.map((stake) => ({ ...stake, weight: weigh(stake) })).filter(({ weight }) =>
      weight.isPositive()
    );
  if (kind === "insurance") {
    const [from, to] = [at - FEE_WITHIN_MS, at + FEE_WITHIN_MS];
    const lost = by((one) => sizeBefore(one, from).minus(sizeBefore(one, to)));
    if (lost.length > 0) return lost;
    // One jump can fill an entry and liquidate it, so that it was never seen to be held.
    const moved = by(({ held }) => Decimal.of(+held.times.some((it) => from <= it && it <= to)));
    if (moved.length > 0) return moved;
  }
  for (const time of timesNear(at, stakes, kind === "funding")) {
    const held = by((one) => sizeBefore(one, time));
    if (held.length > 0) return held;
  }
  return [];
}

/** Nearest first. A fill that was heard late is dated late, so nobody may seem to have held it then. */
function* timesNear(at: number, stakes: readonly Stake[], orLater: boolean): Generator<number> {
  yield at;
  yield* stakes.flatMap(({ held }) => held.times)
    .flatMap((time) => time < at ? [time] : orLater ? [time + 1] : [])
    .sort((a, b) => Math.abs(a - at) - Math.abs(b - at));
}

function sizeBefore({ held }: Stake, time: number): Decimal {
  return levelBefore(held, time)?.abs() ?? Decimal.ZERO;
}
