import { Decimal, isFinal, legsOf, type Terms } from "../../../exchange/mod.ts";
import { onlyReduces } from "../../../exchange/values/contract.ts";
import {
  type BookedFill,
  isOwedOrder,
  isUnsettled,
  type Leg,
  type OrderRequest,
  type TrackedOrder,
  wasMaker,
} from "./order_request.ts";
import { withSequel } from "./sequel_view.ts";

/**
 * A request as its agent asked for it. bonded may have sent it in another form, with a stop beside
 * it, and may have placed it again since. To the agent it is one order, under its first ids.
 */
export function agentsView(request: OrderRequest): OrderRequest {
  const { continues, moving, order } = request;
  const [stop, fired] = request.legs;
  if (stop && fired?.firedAs !== undefined) {
    const terms = legsOf(order.intent)[0] ?? stop.terms;
    const bound = fired.bound ? joined(terms, stop.bound, fired.bound, request) : stop.bound;
    return { ...request, legs: [{ clientOrderId: stop.clientOrderId, terms, bound }] };
  }
  if (request.legs.length === 0 || !(order.legs || continues || moving)) return request;
  const first = continues ? modifiedBy(request, amendedSince(continues, request)) : request;
  const legs = legsOf(first.order.intent).flatMap((terms, index): Leg[] => {
    const [earlier, now] = [continues?.legs[index], request.legs[index]];
    const clientOrderId = (earlier ?? now)?.clientOrderId;
    const bound = joined(terms, earlier?.bound, now?.bound, request);
    return clientOrderId === undefined ? [] : [{ clientOrderId, terms, bound }];
  });
  return { ...first, legs, cancelling: moving ? 0 : request.cancelling, continues: undefined };
}

/** To the agent, an amended order's quantity includes what its forerunners traded. */
function amendedSince(first: OrderRequest, request: OrderRequest): OrderRequest {
  const { amendedTo, aliases, purpose, order: { intent } } = request;
  // On a contract, bonded places an exit again only to cut it.
  const left = amendedTo ?? (purpose && onlyReduces(intent) ? intent.quantity : undefined);
  if (left === undefined) return first;
  const quantity = Decimal.sum([
    left,
    ...first.legs.flatMap(({ bound }) => bound?.filled ?? []),
  ]);
  return {
    ...first,
    aliases,
    amendedTo: quantity,
    order: { ...first.order, intent: { ...first.order.intent, quantity } },
  };
}

/** Once the exchange has taken the modify, the order has its price, and its size with what had filled. */
function modifiedBy(
  { modifies, asked, order, legs }: OrderRequest,
  first: OrderRequest,
): OrderRequest {
  if (!modifies || !legs[0]?.bound) return first;
  const terms = { price: asked.price, quantity: asked.quantity?.plus(modifies.filled) };
  return {
    ...first,
    asked: { ...first.asked, ...terms },
    order: { ...order, intent: { ...order.intent, ...terms } },
  };
}

/** The same, but a stop on a contract and the order that it became stay two, as on the exchange. */
export function botsView(request: OrderRequest): OrderRequest {
  if (request.legs[1]?.firedAs !== undefined) return request;
  return withSequel(agentsView(request), request);
}

function joined(
  terms: Terms,
  earlier: TrackedOrder | undefined,
  now: TrackedOrder | undefined,
  request: OrderRequest,
): TrackedOrder | undefined {
  const parts = [earlier, now].filter((part) => part !== undefined);
  const [first, last] = [parts[0], parts.at(-1)];
  if (first === undefined || last === undefined) return undefined;
  const sum = (field: "filled" | "booked" | "bookedQuote"): Decimal =>
    Decimal.sum(parts.map((part) => part[field]));
  const filled = sum("filled");
  const open = filled.isPositive() ? "PARTIALLY_FILLED" : "NEW";
  const status = now === undefined
    ? isUnsettled(request) || request.moving ? open : "CANCELED"
    : now.status === "NEW" || (request.moving && isOwedOrder(request))
    ? open
    : now.status;
  const learnt = terms.quantity ?? terms.quoteOrderQty ? {} : { quantity: first.terms.quantity };
  return {
    ...first,
    ...{ terms: { ...terms, ...learnt }, status, filled, updatedAt: last.updatedAt },
    ...{ booked: sum("booked"), bookedQuote: sum("bookedQuote"), vanished: last.vanished },
    reason: isFinal(status) ? last.reason : undefined,
    fills: parts.flatMap((part) => request.modifies ? withRoles(part, request) : part.fills),
  };
}

function withRoles({ terms, createdAt, fills }: TrackedOrder, { at }: OrderRequest): BookedFill[] {
  return fills.map((fill) => ({ ...fill, maker: wasMaker(terms, createdAt ?? at, fill) }));
}

/** The stop that bonded sent beside an agent's sale, if it has sold the coins in that one's place. */
export function soldBeside({ legs, order }: OrderRequest): TrackedOrder | undefined {
  const leg = order.legs && legs[legsOf(order.intent).length];
  const stop = leg?.firedAs === undefined ? leg?.bound : undefined;
  return stop?.filled.isPositive() && isFinal(stop.status) ? stop : undefined;
}
