import { Decimal, type Intent, legsOf, type Terms } from "../../exchange/mod.ts";
import {
  type MarginSetting,
  onlyReduces,
  sideClosedBy,
  sideOpenedBy,
  signed,
} from "../../exchange/values/contract.ts";
import { isImmediate, isTriggered } from "../../exchange/values/order.ts";
import type { SizedOrder } from "../../recon/records/trading/verdict.ts";
import { slippageOver } from "../trading/clauses/max_slippage.ts";
import type { AskedOrder } from "../trading/proposed_order.ts";
import { inLots, onTick } from "../trading/protection/market_facts.ts";
import { less } from "../trading/protection/stop_rule.ts";
import type { Plan } from "../verdict/plan.ts";
import { type Liquidation, liquidationOf, onlySide, type Stake, withEntry } from "./liquidation.ts";
import type { ContractOrder, Futures, FuturesFacts, ValuedContractOrder } from "./types.ts";

const { ZERO } = Decimal;

type Quoted = Pick<FuturesFacts["observed"], "rules" | "last" | "bid" | "ask">;

/** Works out what an order does to the agent's position, what it is worth at worst, and how it is sent. */
export function propose(
  plan: Plan<Futures>,
  { agent, intent }: AskedOrder,
  { observed, derived }: FuturesFacts,
): ContractOrder | ValuedContractOrder {
  const { rules, last, feeRate } = observed;
  const { held = ZERO, coming = ZERO, sellable = ZERO, hedge, margin } = derived;
  const { price, asked, exit } = measure(intent, observed, derived);
  const side = exit ? sideClosedBy(intent.side) : sideOpenedBy(intent.side);
  const proposal: ContractOrder = {
    ...{ mandate: plan.mandate, rules: plan.rules, agent, target: intent.symbol, intent },
    ...{ observed, derived, side, exit, covered: exit, buys: !exit, sells: exit },
    order: undefined,
  };
  if (!rules || !last || !price || !asked) return proposal;

  // Whatever rests may find the position gone, and then opens all of its size.
  const closes = exit || hedge || !isImmediate(intent) ? ZERO : Decimal.min(sellable, asked);
  const quantity = exit ? Decimal.min(asked, held.plus(coming)) : asked.minus(closes);
  const usd = quantity.times(price);
  const contracts = { asset: rules.base, amount: quantity };
  const sent = exit
    ? asExit(intent, derived.shared ? quantity : asked, proposal)
    : asEntry(plan, { ...termsOf(intent), quantity: asked }, proposal, last);
  const posted = marginFor(usd, margin, feeRate);
  const order: SizedOrder = {
    ...{ intent, exit, usd, legs: [sent] },
    gives: exit ? contracts : { asset: rules.quote, amount: posted },
    gets: exit ? { asset: rules.quote, amount: usd } : contracts,
    ...!exit && margin && { margin },
    ...closes.isPositive() && { closes: { quantity: closes, usd: closes.times(price) } },
    ...intent.trailingDelta !== undefined && { trailsFrom: last },
  };
  return { ...proposal, observed: observed as ValuedContractOrder["observed"], order, sent };
}

/** An order's price at worst, its quantity, and whether it only reduces what is held. */
export function measure(
  intent: Intent,
  market: Quoted,
  { held = ZERO, coming = ZERO, hedge }: Pick<FuturesFacts["derived"], "held" | "coming" | "hedge">,
): { price?: Decimal; asked?: Decimal; exit: boolean } {
  const { rules, last } = market;
  const price = last?.isPositive() ? highestPrice(intent, last, market) : undefined;
  const asked = intent.quantity ??
    (intent.closePosition
      ? held.plus(coming)
      : price && rules && inLots(intent.quoteOrderQty?.dividedBy(price) ?? ZERO, rules));
  const opensOnly = hedge && intent.positionSide === sideOpenedBy(intent.side);
  const exit = onlyReduces(intent) ||
    (!opensOnly && held.isPositive() && (asked ?? held).atMost(held));
  return { price, asked, exit };
}

/** What an entry of that value takes of the wallet, with its fee. */
export function marginFor(
  usd: Decimal,
  margin: MarginSetting | undefined,
  feeRate: Decimal,
): Decimal {
  return usd.dividedBy(Decimal.of(margin?.leverage ?? 1)).plus(usd.times(feeRate));
}

/** Where the mark price will be when it fills. */
export function fillPrice({ side, price, stopPrice }: Terms, mark: Decimal): Decimal {
  return stopPrice ?? Decimal[side === "BUY" ? "min" : "max"](price ?? mark, mark);
}

/** What an entry of that value adds to what backs its position. Its fee comes out of that. */
export function postedFor(
  cost: Decimal,
  { mode, leverage }: MarginSetting,
  feeRate = ZERO,
): Decimal {
  return (mode === "isolated" ? cost.dividedBy(Decimal.of(leverage)) : ZERO).minus(
    cost.times(feeRate),
  );
}

/**
 * The position that an entry would leave. `drained` is what the other positions may lose first. The
 * symbol's other side is then one of those, and no hedge: its own stop may take it away.
 */
export function afterEntry(
  { intent, side, order, observed, derived }: ValuedContractOrder,
  drained?: Decimal,
): { stake: Stake; liquidation?: Liquidation } | undefined {
  const { margin, brackets, stake: before } = derived;
  if (!margin || !brackets || !before) return undefined;
  const quantity = order.gets.amount;
  const cost = intent.price || intent.stopPrice
    ? fillPrice(intent, observed.last).times(quantity)
    : marketPrice(intent, observed.last, observed).times(quantity);
  const posted = postedFor(cost, margin, observed.feeRate).minus(drained ?? ZERO);
  const backed = drained ? onlySide(side, before, observed.last, brackets) : before;
  const stake = withEntry(backed, { side, quantity, cost }, posted);
  return { stake, liquidation: liquidationOf(stake, brackets) };
}

/** The flags by which the exchange lets an order do nothing but reduce that side. */
export function reducing(side: ContractOrder["side"], hedge: boolean | undefined): Partial<Terms> {
  return hedge ? { positionSide: side } : { reduceOnly: true };
}

function asExit(intent: Intent, quantity: Decimal, { side, derived }: ContractOrder): Terms {
  const whole = intent.closePosition && !derived.shared;
  return whole
    ? { ...termsOf(intent), closePosition: true, ...derived.hedge && { positionSide: side } }
    : { ...termsOf(intent), quantity, ...reducing(side, derived.hedge) };
}

function asEntry(plan: Plan<Futures>, asked: Terms, proposal: ContractOrder, mark: Decimal): Terms {
  const { agent, side, observed, derived } = proposal;
  const terms = { ...asked, ...derived.hedge && { positionSide: side } };
  const slippage = terms.type === "MARKET" ? slippageOver(plan, agent, terms.symbol) : undefined;
  if (slippage && observed.rules) {
    const furthest = less(marketPrice(terms, mark, observed), signed(slippage, side).negated());
    const price = onTick(furthest, observed.rules, side === "LONG" ? "down" : "up");
    return { ...terms, type: "LIMIT", price, timeInForce: "IOC" };
  }
  if (terms.timeInForce !== "GTC" && terms.timeInForce !== "GTD" || isTriggered(terms)) {
    return terms;
  }
  const ends = plan.steps.flatMap(({ clause, governs }) =>
    clause.id === "expiry" && governs(agent, terms.symbol) ? [clause.at] : []
  );
  const at = Math.min(terms.goodTillDate ?? Infinity, ...ends);
  return { ...terms, timeInForce: "GTD", goodTillDate: at - at % 1_000 };
}

/** Without what says which position it is for, which bonded settles. */
function termsOf(intent: Intent): Terms {
  const {
    quoteOrderQty: _,
    reduceOnly: _only,
    positionSide: _side,
    closePosition: _all,
    ...terms
  } = legsOf(intent)[0] ?? intent;
  return terms.goodTillDate === undefined ? terms : { ...terms, timeInForce: "GTD" };
}

function marketPrice(
  { side }: Terms,
  mark: Decimal,
  { bid, ask }: FuturesFacts["observed"],
): Decimal {
  return side === "BUY" ? Decimal.max(mark, ask ?? mark) : Decimal.min(mark, bid ?? mark);
}

function highestPrice(
  intent: Intent,
  mark: Decimal,
  { bid, ask }: Quoted,
): Decimal {
  const { side, price, stopPrice } = intent;
  if (stopPrice !== undefined) return [stopPrice, price ?? mark].reduce(Decimal.max, mark);
  if (price !== undefined) return side === "BUY" ? price : Decimal.max(price, mark);
  return Decimal.max(mark, (side === "BUY" ? ask : bid) ?? mark);
}
