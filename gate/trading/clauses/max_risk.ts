import { Decimal, isDollar } from "../../../exchange/mod.ts";
import { better, sideOpenedBy, signed } from "../../../exchange/values/contract.ts";
import type { PositionSide } from "../../../exchange/values/order.ts";
import {
  type Commitment,
  type Holders,
  isHeldBy,
  type Position,
} from "../../../recon/book/trading/history.ts";
import { isJumped, stopAfter } from "../../../recon/book/trading/resting_stop.ts";
import { dollars, sized } from "../../clauses/wording.ts";
import { type Portfolio, UNPRICED } from "../portfolio.ts";
import { dollarPrice } from "../proposed_order.ts";
import { less, ruleForEntry, stopLevel, type StopRule } from "../protection/stop_rule.ts";
import { FEE_RATE, holding, tradingLimit } from "./trading_limit.ts";

export const maxRisk = tradingLimit({
  id: "maxRisk",
  notes: "Each position and open entry counts what it would lose from here if its stop filled " +
    "at its price, with fees. That is the tighter of `stop loss` and the agent's own. " +
    "One with no stop risks all that it is worth.",
  exitsPass: "always",
  measure: "sum",
  retry: "changed",
  sentence: ({ size }) => `no entry may take what would be lost at the stops beyond ${sized(size)}`,
  read({ scope, size }, portfolio) {
    const holders = portfolio.holders(scope);
    if (portfolio.lacksPrice(holders)) return UNPRICED;
    return { used: riskOf(portfolio, holders), ...portfolio.baseOf(size, scope) };
  },
  concerns: ({ order }) => !isDollar(order.gets.asset),
  figure: ({ used }, { order, derived, observed }) =>
    used?.plus(
      riskOfEntry(
        order,
        order.intent.side === "BUY" || order.margin ? derived.stop : undefined,
        observed.feeRate,
      ),
    ),
  subject: () => "what would be lost at the stops is",
  arithmetic: (_, used) => `${dollars(used)} is at risk already`,
  strain(_, aim) {
    // Under a stop, only a part of each dollar is at risk.
    const kept = aim.stop ? less(Decimal.ONE.minus(FEE_RATE), aim.stop) : Decimal.ZERO;
    const limit = aim.limit.dividedBy(Decimal.ONE.minus(kept)).rounded(2);
    return holding({ ...aim, limit });
  },
});

/** With a `side`, only of the contracts that are held or ordered on it. */
export function riskOf(portfolio: Portfolio, holders: Holders, side?: PositionSide): Decimal {
  const feeRate = portfolio.moment.feeRate ?? Decimal.ZERO;
  const held = portfolio.history.positions().filter((position) => isHeldBy(holders, position))
    .filter((position) => !side || position.side === side)
    .map((position) => riskOfPosition(position, portfolio, feeRate));
  const entries = portfolio.commitments({})
    .filter(({ agent, exit, gets: { asset } }) =>
      !exit && !isDollar(asset) && isHeldBy(holders, { agent, asset })
    )
    .filter(({ intent }) => !side || sideOpenedBy(intent.side) === side)
    .map((one) => {
      const opened = one.margin && sideOpenedBy(one.intent.side);
      return riskOfEntry(one, portfolio.stopRule(one.agent, one.gets.asset, opened), feeRate);
    });
  return Decimal.sum([...held, ...entries]);
}

export function riskOfPosition(
  { agent, asset, side, quantity }: Position,
  portfolio: Portfolio,
  feeRate: Decimal,
  exits: readonly Commitment[] = portfolio.commitments({ agent }),
): Decimal {
  const { usd } = portfolio.moment;
  const price = dollarPrice(asset, usd) ?? Decimal.ZERO;
  const rule = portfolio.stopRule(agent, asset, side);
  const level = rule ? stopLevel(rule, price) : price.minus(signed(price, side));
  const lostAt = (stop: Decimal, amount: Decimal): Decimal =>
    lossAt(stop, price, side, feeRate).times(amount);
  let [risk, left] = [Decimal.ZERO, quantity];
  for (const { stop, gives, gets } of exits) {
    const quoteUsd = dollarPrice(gets.asset, usd);
    if (
      stop === undefined || stop.side !== (side === "SHORT" ? side : undefined) ||
      gives.asset !== asset || quoteUsd === undefined
    ) continue;
    if (portfolio.rules.jumpedStopIsNone && isJumped(stop, price.dividedBy(quoteUsd))) continue;
    const amount = Decimal.min(gives.amount, left);
    const own = stopAfter(stop, price.dividedBy(quoteUsd)).times(quoteUsd);
    [risk, left] = [risk.plus(lostAt(better(side, own, level), amount)), left.minus(amount)];
  }
  return risk.plus(lostAt(level, left));
}

function riskOfEntry(
  { intent, usd, gives, gets, margin }: Pick<
    Commitment,
    "intent" | "usd" | "gives" | "gets" | "margin"
  >,
  rule: StopRule | undefined,
  feeRate: Decimal,
): Decimal {
  if (!gives.amount.isPositive()) return Decimal.ZERO;
  // What an entry into a contract gives is its margin, and its fee is no part of its cost.
  const [side, paid, feeInCost] = margin
    ? [sideOpenedBy(intent.side), usd, Decimal.ZERO]
    : [undefined, gives.amount, feeRate];
  const stops = [
    rule && stopLevel(ruleForEntry(rule, usd, feeInCost), usd),
    intent.stopLoss && usd.share(intent.stopLoss.times(gets.amount), paid),
  ].filter((stop) => stop !== undefined);
  if (stops.length === 0) return usd;
  return usd.times(feeRate).plus(
    lossAt(stops.reduce((a, b) => better(side, a, b)), usd, side, feeRate),
  );
}

/** From that price to a stop, with the fee for closing there. */
function lossAt(
  stop: Decimal,
  price: Decimal,
  side: PositionSide | undefined,
  feeRate: Decimal,
): Decimal {
  const closed = better(side, stop, price).equals(stop) ? price : stop;
  return signed(price.minus(closed), side).plus(closed.times(feeRate));
}
