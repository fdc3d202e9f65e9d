// What an owner might not expect to have agreed to, wherever orders are taken.

import { type Clause, listed, type Mandate, PHRASES } from "../../../dsl/mod.ts";
import { VENUE_WORDS } from "../../../dsl/ast/venues.ts";
import { effectOn } from "../../clauses/describe.ts";
import type { FirmLimits } from "./firm_limits.ts";
import { isOnLoss } from "./loss_proofs.ts";

/** False where it does not apply. */
export type Caution = string | false;

/** The clauses that an exit must meet unless the mandate says `always allow exits`. */
const IN_AN_EXITS_WAY: readonly Clause["id"][] = [
  "maxNotionalUsd",
  "maxOpenOrders",
  "orderRate",
  "duplicateOrder",
  "tradingWindowUtc",
  "approval",
];

export function has({ clauses }: Mandate, id: Clause["id"]): boolean {
  return clauses.some((clause) => clause.id === id);
}

export function onRealMoney({ venue }: Mandate): Caution {
  return venue.environment === "prod" && "This mandate trades real money.";
}

/** The ways in which an agent can be left with a position that it may not close. */
export function onTraps({ clauses, settings, venue }: Mandate): Caution[] {
  const [sold, sell] = VENUE_WORDS[venue.kind].onMargin ? ["closed", "exit"] : ["sold", "sell"];
  const firm = clauses.filter((clause) => effectOn(clause) !== "warn");
  const obstacles = IN_AN_EXITS_WAY.filter((id) => firm.some((clause) => clause.id === id))
    .map((id) => `\`${PHRASES[id]}\``);
  return [
    !settings.alwaysAllowExits &&
    `This mandate can trap a position. An exit must meet ${listed(obstacles)}, so one that has ` +
      `grown may not be ${sold} or protected in one order, and no agent can ${sell} after the expiry. ` +
      "Add `always allow exits`.",
    clauses.some((clause) => clause.id === "priceDeviation" && clause.else === "deny") &&
    "`max price deviation` also refuses an exit at the market while the spread is wider than " +
      "that, as it can be in a crash.",
  ];
}

/** What protects less than it seems to. */
export function onGaps(limits: FirmLimits): Caution[] {
  const { mandate } = limits;
  const bare = limits.symbols.filter((symbol) =>
    !limits.over([symbol]).some(({ id }) => id === "stopLoss")
  );
  return [
    has(mandate, "stopLoss") && bare.length > 0 &&
    `No \`stop loss\` binds every agent on ${listed(bare)}.`,
    !has(mandate, "stopLoss") && !limits.allowsStops &&
    "Nothing can put a stop under a position: there is no `stop loss`, and `allow types` has no " +
      "`stop`.",
    has(mandate, "maxRisk") && limits.allowsStops &&
    "`max risk` counts an agent's own stops, which it can cancel after the entry, so the figures " +
      "for a loss do not rest on it.",
    has(mandate, "slippage") && limits.allowsStops && bare.length > 0 &&
    "`max slippage` does not bind an entry that waits for a trigger and then trades at the market.",
    mandate.clauses.some((clause) => clause.scope.agent !== undefined && isOnLoss(clause)) &&
    `The figures for ${
        has(mandate, "budget") ? "the whole account" : "a loss"
      } count no \`for agent\` ` +
      "block, since an agent with another name is free of it.",
  ];
}
