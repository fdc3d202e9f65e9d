import { Decimal, legsOf, type SymbolRules, type Terms } from "../../../exchange/mod.ts";
import type { OrderRoom } from "../../../exchange/ports/exchange.ts";
import { isImmediate, isTriggered } from "../../../exchange/values/order.ts";
import type { Commitment } from "../../../recon/book/trading/history.ts";
import { type AlwaysRule, type Objection, openly } from "../../clauses/meaning.ts";
import type { ValuedOrder } from "../proposed_order.ts";
import { badTrail, misplacedExit } from "./attached_exits.ts";
import { inAnyPart, inAnyPartOrNext, inItOrSequel } from "./parts.ts";
import { pastMarket } from "./past_market.ts";

/** What a denial gives as `observed`. */
export const NO_ORDER_ROOM = "too many new orders";

type OpenCounts = SymbolRules["maxOpen"];

/** Each of the exchange's caps on open orders: what it is called, and what an order adds to it. */
export const OPEN_CAPS: readonly {
  readonly key: keyof OpenCounts;
  readonly name: string;
  readonly wholeAccount: boolean;
  readonly weight: (legs: readonly Terms[]) => number;
}[] = [
  { key: "orders", name: "orders", wholeAccount: false, weight: orders },
  { key: "algoOrders", name: "stop orders", wholeAccount: false, weight: stops },
  { key: "lists", name: "OCOs", wholeAccount: false, weight: lists },
  { key: "accountOrders", name: "orders", wholeAccount: true, weight: orders },
  { key: "accountAlgoOrders", name: "stop orders", wholeAccount: true, weight: stops },
  { key: "accountLists", name: "OCOs", wholeAccount: true, weight: lists },
];

/** Stands for a stop that is still to be placed, where only its weight matters. */
const ANY_STOP: readonly Terms[] = [{
  symbol: "",
  side: "SELL",
  type: "STOP_LOSS",
  stopPrice: Decimal.ONE,
}];

/** As a fact for the log: absent unless it could deny an order, which has at most three legs. */
export function scarce(room: OrderRoom): OrderRoom | undefined {
  return room.entries < 3 ? room : undefined;
}

/** The exchange orders that it is sent as. */
export function sentLegs({ intent, legs }: Pick<Commitment, "intent" | "legs">): readonly Terms[] {
  return legs ?? legsOf(intent);
}

/** The same with what it carries, which is in the book as a request of its own once it is sent. */
export function allLegs(order: Pick<Commitment, "intent" | "legs" | "carries">): readonly Terms[] {
  return order.carries ? [...sentLegs(order), ...sentLegs(order.carries)] : sentLegs(order);
}

function orders(legs: readonly Terms[]): number {
  return legs.length;
}

function stops(legs: readonly Terms[]): number {
  return legs.reduce((count, leg) => count + Number(isTriggered(leg)), 0);
}

function lists(legs: readonly Terms[]): number {
  return legs.length > 1 ? 1 : 0;
}

export const minNotional: AlwaysRule<ValuedOrder> = {
  id: "minNotional",
  sentence: "The order, and each leg of an OCO, is worth the exchange's minimum. " +
    "A market order is priced at the exchange's average.",
  check: (proposal) => inItOrSequel(proposal, tooSmall),
};

function tooSmall(proposal: ValuedOrder): Objection | undefined {
  const { notional, quote } = proposal.observed.rules;
  if (notional === undefined) return undefined;
  if (proposal.intent.type === "MARKET" && !notional.minAppliesToMarket) return undefined;
  const worth = legWorth(proposal, Decimal.min);
  return worth.below(notional.min)
    ? outside("minNotional", "the order's value", worth, notional.min, quote)
    : undefined;
}

export const exchangeFilter: AlwaysRule<ValuedOrder> = {
  id: "exchangeFilter",
  sentence: "The order passes the exchange's other filters: its type is offered, and it is " +
    "within the price band, the largest value, the account's `MAX_ASSET`, the largest holding and the caps on open orders. " +
    "No stop would fire at once, and no maker order would take. " +
    "The exchange's limit on new orders has room, of which an entry leaves a fifth to exits.",
  check: (proposal) =>
    inItOrSequel(proposal, notOffered) ??
      outOfBand(proposal, proposal.intent.price) ??
      outOfBand(proposal, proposal.intent.stopLimitPrice) ??
      outOfBand(proposal, proposal.intent.takeProfit) ??
      inAnyPart(proposal, pastMarket) ??
      misplacedExit(proposal) ??
      inAnyPartOrNext(proposal, badTrail) ??
      unaccountable(proposal) ??
      tooLarge(proposal) ??
      tooMuchOfAnAsset(proposal) ??
      holdsTooMuch(proposal) ??
      tooManyOpen(proposal) ??
      tooManyNew(proposal) ??
      termsUnread(proposal),
};

/** What the exchange takes the order to be worth. `pick` chooses between an OCO's legs. */
function legWorth({ intent, observed }: ValuedOrder, pick: typeof Decimal.min): Decimal {
  const { type, quantity, quoteOrderQty, price, stopPrice, stopLimitPrice } = intent;
  if (quantity === undefined) return quoteOrderQty ?? Decimal.ZERO;
  const first = price ?? intent.profit?.stopPrice ?? stopPrice ?? observed.average ?? observed.last;
  return quantity.times(type === "OCO" ? pick(first, stopLimitPrice ?? stopPrice ?? first) : first);
}

function notOffered({ intent, observed: { rules } }: ValuedOrder): Objection | undefined {
  const observed = !rules.types.includes(intent.type)
    ? intent.type
    : intent.quoteOrderQty !== undefined && !rules.quoteOrderQtyAllowed
    ? "quoteOrderQty"
    : undefined;
  if (observed === undefined) return undefined;
  return openly(
    { clause: "exchangeFilter", observed, retry: "changed" },
    () => `the exchange takes no ${observed} orders on ${intent.symbol}`,
  );
}

/** These shrink an order, or move coins to another account, with no trade that the book could follow. */
function unaccountable({ intent }: ValuedOrder): Objection | undefined {
  const observed = intent.handling?.selfTradePreventionMode;
  if (observed !== "DECREMENT" && observed !== "TRANSFER") return undefined;
  return openly(
    { clause: "exchangeFilter", observed, retry: "changed" },
    () =>
      `the selfTradePreventionMode ${observed} changes an order or a balance with no trade; use an EXPIRE mode`,
  );
}

function outOfBand(proposal: ValuedOrder, price: Decimal | undefined): Objection | undefined {
  const { rules, average } = proposal.observed;
  const band = rules.priceBand?.[proposal.intent.side];
  if (price === undefined || band === undefined || average === undefined) return undefined;
  const lowest = average.times(band.down);
  const highest = average.times(band.up);
  const crossed = price.below(lowest) ? lowest : price.above(highest) ? highest : undefined;
  return crossed && outside("exchangeFilter", "the price", price, crossed, rules.quote);
}

function tooLarge(proposal: ValuedOrder): Objection | undefined {
  const { notional, quote } = proposal.observed.rules;
  if (!notional?.max?.isPositive()) return undefined;
  if (proposal.intent.type === "MARKET" && !notional.maxAppliesToMarket) return undefined;
  const worth = legWorth(proposal, Decimal.max);
  if (worth.atMost(notional.max)) return undefined;
  return outside("exchangeFilter", "the order's value", worth, notional.max, quote);
}

function tooMuchOfAnAsset(proposal: ValuedOrder): Objection | undefined {
  const { intent, order, observed: { maxAsset, rules } } = proposal;
  const { amount } = intent.side === "BUY" ? order.gets : order.gives;
  if (maxAsset?.base?.below(amount)) {
    return outside("exchangeFilter", "the order's quantity", amount, maxAsset.base, rules.base);
  }
  const worth = legWorth(proposal, Decimal.max);
  if (!maxAsset?.quote?.below(worth)) return undefined;
  return outside("exchangeFilter", "the order's value", worth, maxAsset.quote, rules.quote);
}

/** An exit goes ahead: its fees are not limited, and the worst that can happen is a refusal. */
function termsUnread({ intent, exit, observed }: ValuedOrder): Objection | undefined {
  if (exit || !observed.termsUnread) return undefined;
  return openly(
    { clause: "exchangeFilter", observed: "commission unknown", retry: "later" },
    () => `the account's commission and limits on ${intent.symbol} have not been read yet`,
  );
}

function holdsTooMuch({ intent, order, observed, derived }: ValuedOrder): Objection | undefined {
  const { maxPosition, base } = observed.rules;
  if (maxPosition === undefined || intent.side !== "BUY") return undefined;
  const held = order.gets.amount.plus(derived.baseHeld ?? Decimal.ZERO);
  if (held.atMost(maxPosition)) return undefined;
  return outside("exchangeFilter", "the account's holding", held, maxPosition, base);
}

/** It is sent with no stop and is to get one: a sale that rests at the touch, or an entry's exit. */
export function awaitsStop({ intent, order, covered, observed, derived }: ValuedOrder): boolean {
  if (intent.side === "BUY") {
    return !order.carries && Boolean(intent.stopLoss ?? (derived.stop && intent.takeProfit));
  }
  return derived.stop !== undefined && covered && !order.legs && !isImmediate(intent) &&
    !isTriggered(intent) && intent.price?.above(observed.bid ?? observed.last) === true;
}

function tooManyOpen(proposal: ValuedOrder): Objection | undefined {
  const { intent, order, observed, derived } = proposal;
  // Under `stop loss` a place is kept for bonded's own stop, unless this is the way out.
  const kept = derived.stop && !(intent.side === "SELL" && isImmediate(intent));
  const [legs, toCome] = [allLegs(order), (kept ? 1 : 0) + Number(awaitsStop(proposal))];
  for (const { key, name, wholeAccount, weight } of OPEN_CAPS) {
    const most = observed.rules.maxOpen[key];
    if (most === undefined) continue;
    const added = weight(legs) + toCome * weight(ANY_STOP);
    const count = added + (derived.open?.[key] ?? 0);
    if (added === 0 || count <= most) continue;
    const where = wholeAccount ? "the account" : intent.symbol;
    return openly(
      { clause: "exchangeFilter", observed: String(count), limit: String(most), retry: "later" },
      () =>
        `${kept ? "with bonded's stops " : ""}it would make ${count} open ${name} on ${where}, ` +
        `and the exchange allows ${most}`,
    );
  }
  return undefined;
}

function tooManyNew({ order, exit, observed: { orderRoom } }: ValuedOrder): Objection | undefined {
  const room = exit ? orderRoom?.exits : orderRoom?.entries;
  if (room === undefined || allLegs(order).length <= room) return undefined;
  return openly(
    { clause: "exchangeFilter", observed: NO_ORDER_ROOM, retry: "later" },
    () => `the exchange's limit on new orders is used up${exit ? "" : ", but for what exits need"}`,
  );
}

function outside(clause: string, name: string, value: Decimal, bound: Decimal, asset: string) {
  const side = value.below(bound) ? "under the exchange's minimum" : "over the exchange's maximum";
  return openly(
    { clause, observed: String(value), limit: String(bound), retry: "changed" },
    () => `${name} would be ${value} ${asset}, ${side} of ${bound}`,
  );
}
