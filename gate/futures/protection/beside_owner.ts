// The exchange knows one position on each side of a symbol. Where a part of that is the owner's, an
// order that only reduces can still close too much, and an entry is netted with the owner's part.

import { Decimal } from "../../../exchange/mod.ts";
import { signed } from "../../../exchange/values/contract.ts";
import { isImmediate, isTriggered, POSITION_SIDES } from "../../../exchange/values/order.ts";
import {
  bookedOf,
  isBondeds,
  isUnbooked,
  isUnsettled,
  type OrderRequest,
} from "../../../recon/book/trading/order_request.ts";
import type { CancelStep } from "../../trading/protection/steps.ts";
import { isResting } from "./exits.ts";
import type { Holding } from "./holding.ts";

/** As a share of the log's price, which may be a little behind. */
const NEAR_THE_MARKET = Decimal.of(1, 2);

export function hasOwnersShare({ ledger, asset, side }: Holding): boolean {
  return ledger.accounts.ownersShare(asset, side).isPositive();
}

/** Takes back an order of the agent's that could reach the owner's part. An exit is then placed again. */
export function spareOwner(holding: Holding): CancelStep | undefined {
  const { entries, exits, ledger } = holding;
  if (!ledger.rules.sparesOwnersShare) return undefined;
  const entry = entries.find(isResting);
  if (entry && POSITION_SIDES.some((side) => hasOwnersShare({ ...holding, side }))) {
    return { cancel: entry, reason: "The owner has a position on this symbol." };
  }
  const exit = exits.find((one) => isResting(one) && reachesOwner(one, holding));
  return exit && { cancel: exit, reason: "It could close a part of the owner's.", moves: true };
}

/** Whether that exit is the agent's, and for more than its other exits leave of its own part. */
export function reachesOwner(exit: OrderRequest, holding: Holding): boolean {
  if (isBondeds(exit) || !hasOwnersShare(holding)) return false;
  return offerOf(exit)?.above(roomFor(exit, holding)) ?? true;
}

/** What is left of the agent's part, once the exits that would trade before that one have. */
export function roomFor(exit: OrderRequest, holding: Holding): Decimal {
  const { exits, quantity } = holding;
  const rivals = exits.filter((one) =>
    one !== exit && one.seq !== exit.order.intent.replaces && comesFirst(one, exit, holding)
  );
  return quantity.minus(Decimal.sum(rivals.map((one) => offerOf(one) ?? quantity)));
}

/** What the exchange would still close for it. Absent where that is the whole position. */
export function offerOf(exit: OrderRequest): Decimal | undefined {
  const { quantity, closePosition } = exit.legs[0]?.terms ?? {};
  return closePosition ? undefined : quantity?.minus(bookedOf(exit));
}

/**
 * A stop and a target are no rivals, since the price cannot be at both. Nor does an order that rests
 * stand in the way of one at the market: it gives way to that.
 */
function comesFirst(other: OrderRequest, exit: OrderRequest, holding: Holding): boolean {
  const [theirs, own] = [other.order.intent, exit.order.intent];
  if (isUnbooked(other) || (other.legs.length > 1 && !isResting(other))) return true;
  // Of two on their way, the later is the one to be kept back.
  const isAhead = other.seq < exit.seq || exit.state !== "sending";
  // A stop that stands is cut only once the other has traded, since that may be lost on its way.
  if (isImmediate(theirs)) return isAhead && !(isStop(exit) && isResting(exit));
  if (isBondeds(other)) return false;
  if (isImmediate(own)) return isAhead && isUnsettled(other) && mayTradeAtOnce(other, holding);
  return isStop(other) === isStop(exit) && (other.seq < exit.seq || exit.moving === true);
}

/** One that bonded places again has rested before. */
function mayTradeAtOnce({ purpose, order: { intent } }: OrderRequest, holding: Holding): boolean {
  if (isTriggered(intent) || purpose !== undefined) return false;
  const mark = holding.ledger.loggedPrice(holding.asset);
  if (mark === undefined || intent.price === undefined) return true;
  return signed(intent.price.minus(mark), holding.side).atMost(mark.times(NEAR_THE_MARKET));
}

function isStop({ order: { intent } }: OrderRequest): boolean {
  return intent.type.startsWith("STOP_LOSS");
}
