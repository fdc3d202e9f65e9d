import { type Clause, listed, type Mandate } from "../../../dsl/mod.ts";
import { isDollar } from "../../../exchange/mod.ts";
import { allowed } from "../../trading/allowance.ts";
import {
  type Caution,
  has,
  onGaps,
  onRealMoney,
  onTraps,
} from "../../trading/analysis/cautions.ts";
import { isOnLoss } from "../../trading/analysis/loss_proofs.ts";
import { pairOf } from "../../trading/analysis/pair.ts";
import { ANY_AGENT } from "../../verdict/venue_rules.ts";
import { CoinLimits } from "./coin_limits.ts";

/** What an owner might not expect to have agreed to. */
export function cautions(mandate: Mandate): string[] {
  return [...onReach(mandate), ...onExits(mandate), ...onProtection(mandate)]
    .filter((caution) => caution !== false);
}

function onReach(mandate: Mandate): Caution[] {
  const { sides, symbols } = allowed(mandate, ANY_AGENT);
  const swaps = symbols.filter((symbol) => {
    const pair = pairOf(symbol);
    return pair !== undefined && isDollar(pair.base) && isDollar(pair.quote);
  });
  return [
    onRealMoney(mandate),
    sides.includes("sell") &&
    "`allow sides sell` lets an agent sell your own holdings, not only what it bought: " +
      `any coin in the account that trades as ${listed(symbols, "or")}.`,
    swaps.length > 0 &&
    "Dollar coins form no position, so `max position` and `max exposure` do not limit " +
      `${
        listed(swaps)
      }. If one that an agent has brought in leaves its peg, that counts as a loss.`,
  ];
}

function onExits(mandate: Mandate): Caution[] {
  const neverSell = mandate.clauses.filter((clause) => clause.id === "side")
    .filter(({ sides }) => sides.every((side) => side === "buy"));
  const noExit = neverSell.map(({ line }) =>
    `Line ${line} allows no exit, so an agent cannot sell what it buys there.`
  );
  if (neverSell.some(({ scope }) => !scope.agent && !scope.symbols)) return noExit;
  return [...noExit, ...onTraps(mandate)];
}

function onProtection(mandate: Mandate): Caution[] {
  const limits = new CoinLimits(mandate);
  return [
    has(mandate, "stopLoss") &&
    "A stop limits a fall, not a jump: it sells at the next price, however low. While bonded is " +
      "not running, nothing covers an entry or a sale that is only partly filled, and a stop " +
      "that the exchange ends is not put back.",
    has(mandate, "stopLoss") && limits.swapsCoins &&
    "A stop does not cover the coins that a resting order gets or offers on a quote that is no " +
      "dollar, nor that quote's own fall. An exit into another coin starts a new stop, so the " +
      "figures for a loss count no stop.",
    ...onGaps(limits),
    ...mandate.clauses.filter(isOnLoss).map((limit) => onOtherMarkets(limit, limits.symbols)),
    has(mandate, "budget") &&
    "A budget sets no money aside: you and other agents can spend the same dollars. It counts " +
      "all that an agent of that name has gained or lost before, and the coins that you assign it.",
  ];
}

function onOtherMarkets({ line, scope }: Clause, allowed: readonly string[]): Caution {
  const coins = scope.symbols?.map((symbol) => pairOf(symbol)?.base) ?? [];
  const others = allowed.filter((symbol) =>
    !scope.symbols?.includes(symbol) && coins.includes(pairOf(symbol)?.base ?? "")
  );
  return others.length > 0 &&
    `Line ${line} counts what is lost on ${listed(others)} too, but stops no entry there. ` +
      "Name every market of the coin in its block.";
}
