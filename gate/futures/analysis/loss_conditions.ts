import {
  type Conditions,
  named,
  SHARED_CONDITIONS,
  usualConditions,
} from "../../trading/analysis/hazards.ts";
import type { Proof } from "../../trading/analysis/proof.ts";
import type { ContractLimits } from "./contract_limits.ts";

/** What a stated loss can take for granted, in the order in which it is told. */
const CONDITIONS = {
  jumps: "The mark price moves in small steps. A market that jumps past a stop or a limit, or an " +
    "order that fills away from the mark price, loses the jump too.",
  ordinary: "The exchange takes closing orders, fees are at most 0.1%, dollar coins keep their " +
    "peg, every position was opened under this mandate, and nothing is withdrawn.",
  funding: "Funding comes on top: all that is paid after the last entry, or where bonded closes " +
    "at a limit, the payment that passes it. `max funding` and `max funding rate` close nothing.",
  isolatedMargin: "No position is liquidated before it is closed. A liquidation takes the rest " +
    "of that position's margin as its fee, and no more unless the exchange is set to add margin.",
  crossMargin: "Nothing is liquidated. Under cross margin a liquidation, with its fee, can take " +
    "the whole wallet.",
  ...SHARED_CONDITIONS,
  feesOnGrowth: "Closing costs more in fees if prices have taken positions past what may be held.",
  openGains: "A position that stands in gain can first give back that gain, which comes on top.",
  shortsCost: "A short that gains is worth less, and leaves room for more entries. If shorts " +
    "together have then cost more than may be held, they lose more, in proportion.",
  growth: "Positions that prices have taken past what may be held lose more, in proportion.",
  rises: "What positions have gained since the last entry can be lost again, on top.",
  covered: "Every position has its stop. One has none if bonded ends just after a market entry, " +
    "if the exchange ends or rejects the stop, or if a resting entry's stop fires before the " +
    "entry fills.",
  noDebt: "The exchange liquidates before the wallet is overdrawn, or bears what is missing.",
};

export function conditions(
  proof: Proof | undefined,
  limits: ContractLimits,
  running: boolean,
): Conditions {
  if (proof === undefined) return named(CONDITIONS, ["noDebt"]);
  const margin = limits.isCross ? "crossMargin" : "isolatedMargin";
  return named(CONDITIONS, [...usualConditions(proof, limits.mandate, running), "funding", margin]);
}
