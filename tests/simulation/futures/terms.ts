import { futuresMandate } from "../../support/venues/futures.ts";
import type { Dice } from "../dice.ts";
import { drawProtection } from "../protection/mandate.ts";

export const MAX_ORDER_USD = 1_500;

/** One run's account and mandate. Beside the owner's positions, every size is in dollars. */
export function drawTerms(dice: Dice, hasOwner: boolean) {
  // At 28x a 3% stop lies just before the liquidation price, and at 50x beyond it.
  const leverage = dice.pick([5, 28, 28, 50]);
  const isolated = dice.chance(0.5);
  // Only a small wallet can be liquidated under cross margin.
  const dollars = leverage > 5 && dice.chance(isolated ? 0.2 : 0.7) ? dice.pick([70, 110]) : 10_000;
  const protection = drawProtection(dice, hasOwner || dollars < 10_000);
  const shorts = leverage > 5 || dice.chance(0.5);
  const distance = leverage === 50 && dice.chance(0.5) ? 0.02 : undefined;
  const mandate = futuresMandate(
    `allow sides long${shorts ? ", short" : ""}`,
    `allow types limit, market, maker${protection.agentsMayStop ? ", stop" : ""}`,
    `margin ${isolated ? "isolated" : "cross"}`,
    `max order ${MAX_ORDER_USD} USD`,
    `max leverage ${leverage}x`,
    ...distance ? [`min liquidation distance ${100 * distance}%`] : [],
    "always allow exits",
    ...protection.lines,
  );
  /** What a clause allows in dollars, when the equity is that. */
  const sizeOf = (clause: string, equity: number): number => {
    const [, size, unit] = new RegExp(`^${clause} ([\\d.]+)(.)`, "m").exec(mandate)!;
    return Number(size) * (unit === "%" ? equity / 100 : 1);
  };
  return { leverage, isolated, dollars, protection, shorts, distance, mandate, sizeOf };
}
