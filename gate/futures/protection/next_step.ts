// What bonded does next for one position. It is pure: the server, a replay and `reflect` all ask it.

import { Decimal } from "../../../exchange/mod.ts";
import { sideClosedBy } from "../../../exchange/values/contract.ts";
import { isTriggered } from "../../../exchange/values/order.ts";
import {
  isUnbooked,
  isUnsettled,
  type OrderRequest,
  yields,
} from "../../../recon/book/trading/order_request.ts";
import { largestPiece, type MarketFacts } from "../../trading/protection/market_facts.ts";
import {
  type CancelStep,
  type Outlook,
  type PlaceStep,
  placing,
  type ProtectionStep,
} from "../../trading/protection/steps.ts";
import { agentsExit } from "./agents_exits.ts";
import { hasOwnersShare, spareOwner } from "./beside_owner.ts";
import { exitOf, isResting, leftOf } from "./exits.ts";
import type { Holding } from "./holding.ts";
import {
  coverOf,
  entriesToGuard,
  entryStop,
  isPast,
  positionStop,
  soundGuardsOf,
  wantedStop,
} from "./own_stops.ts";
import { spentExit } from "./spent_exits.ts";
import { stopAhead } from "./stop_ahead.ts";
import { bookedPart, isOverdue, protectUnbooked, reportedQuantity } from "./unbooked.ts";

/** A flip that takes longer than this no longer keeps a position from its stop. */
const FLIP_WAIT_MS = 1_000;

/** A new stop is always placed before the old one is cancelled. Absent when all is as it should be. */
export function nextStep(holding: Holding, outlook: Outlook): ProtectionStep | undefined {
  const { entries, exits, owed } = holding;
  const market = outlook.markets[holding.asset];
  if (outlook.leaving !== undefined) return market && stopAhead(outlook.leaving, holding, market);
  const spent = spentExit(holding);
  if (spent !== undefined) return spent;
  if ([...entries, ...exits, ...owed].some(isUnbooked)) {
    return market && whileUnbooked(holding, outlook, market);
  }
  if (isBeingFlipped(holding, outlook.now)) return undefined;
  const step = market &&
    (nextSale(holding, outlook, market) ?? nextPlacement(holding, outlook, market));
  return step ?? needless(holding, market?.stale ? undefined : market) ?? spareOwner(holding);
}

export function isPastStop(holding: Holding, market: MarketFacts): boolean {
  const { rule, quantity } = holding;
  return rule !== undefined && quantity.isPositive() && !market.stale &&
    isPast(wantedStop(holding, rule, market).price, holding, market.last);
}

/** A flip takes the position's stops away as it leaves, and none may come back in its way. */
function isBeingFlipped({ ledger, asset, side }: Holding, now: number): boolean {
  return ledger.requests().some(({ state, signedAt, order: { closes, intent } }) =>
    closes && state === "sending" && intent.symbol === asset &&
    sideClosedBy(intent.side) === side &&
    Math.abs(now - signedAt) < FLIP_WAIT_MS
  );
}

function isIdle({ quantity, entries }: Holding): boolean {
  return quantity.isZero() && entries.length === 0;
}

/** It is `shared` if the exchange's position has more in it, which is not to be sold. */
function nextSale(
  holding: Holding,
  outlook: Outlook,
  market: MarketFacts,
  shared = hasOwnersShare(holding),
): ProtectionStep | undefined {
  const { closing, exits } = holding;
  if (closing === undefined && !isPastStop(holding, market)) return undefined;
  // A stop that is in place is firing at this moment, and is left to the exchange at first.
  const firing = exits.filter((one) =>
    yields(one) && (one.legs.length > 1 || coverOf(holding, market).kept.includes(one))
  );
  const wait = closing === undefined && !outlook.overdue ? firing : [];
  // A second sale of the same position is refused by the exchange, unless it finds the other share.
  const selling = exits.filter((one) => shared && (isUnsettled(one) || !isResting(one)));
  const left = holding.quantity.minus(leftOf([...new Set([...wait, ...selling])]));
  if (!left.isPositive()) return undefined;
  if (outlook.refused) {
    const inTheWay = exits.find((one) => isResting(one) && !isTriggered(one.order.intent));
    return inTheWay &&
      { cancel: inTheWay, reason: "It may be in the way of closing the position." };
  }
  // After an exit that has filled unheard, the sale would be of the other share. A cancel tells.
  const standing = shared && exits.find((one) => isResting(one) && !wait.includes(one));
  if (standing) return { cancel: standing, reason: "The position is being closed in its place." };
  const reason = closing ? `Closing: ${closing.reason}` : "The price is past the position's stop";
  const quantity = Decimal.min(left, largestPiece(market) ?? left);
  return placing("sale", reason, exitOf(holding, { type: "MARKET" }, quantity, market), []);
}

function nextPlacement(
  holding: Holding,
  outlook: Outlook,
  market: MarketFacts,
): ProtectionStep | undefined {
  // A fill far from the mark leaves no price until the next, and that is when a stop matters most.
  const stop = positionStop(holding, market);
  if (stop !== undefined || market.stale) return stop;
  return guard(holding, outlook, market) ??
    (outlook.deferred || isIdle(holding) ? undefined : agentsExit(holding, market));
}

/** An entry that can have no stop is taken back. */
function guard(
  holding: Holding,
  outlook: Outlook,
  market: MarketFacts,
): ProtectionStep | undefined {
  for (const entry of entriesToGuard(holding)) {
    const step = entryStop(entry, holding, market);
    if (step === undefined) continue;
    if (isResting(entry) && ("past" in step || outlook.lasting)) {
      return { cancel: entry, reason: "It can have no stop." };
    }
    if (!("past" in step)) return step;
  }
}

/** The book does not know what is left, so `needless` is not asked. */
function whileUnbooked(
  holding: Holding,
  outlook: Outlook,
  market: MarketFacts,
): ProtectionStep | undefined {
  const { entries, exits, closing, ledger } = holding;
  const isLate = (request: OrderRequest): boolean => isOverdue(request, outlook.now);
  if (!ledger.rules.protectsUnbookedFills) {
    return entries.filter(isLate).map((entry) => entryStop(entry, holding, market))
      .find((step): step is PlaceStep => step !== undefined && !("past" in step));
  }
  const quantity = reportedQuantity(holding);
  if (![...entries, ...exits].some(isLate) || !quantity.isPositive()) return undefined;
  if (isBeingFlipped(holding, outlook.now)) return undefined;
  const sale = (): ProtectionStep | undefined => {
    // One sale too many would be of the owner's share.
    if (hasOwnersShare(holding)) return undefined;
    if (closing !== undefined) return nextSale({ ...holding, quantity }, outlook, market);
    const booked = bookedPart(holding);
    return outlook.mayBeGone
      ? undefined
      : nextSale(booked, outlook, market, booked.quantity.below(quantity));
  };
  return sale() ??
    entries.filter(isLate).map((entry) => protectUnbooked(entry, holding, outlook, market))
      .find(Boolean) ??
    (exits.some(isUnbooked) ? undefined : nextPlacement(holding, outlook, market));
}

/** An exit that has nothing left to protect would close the next position, at a level meant for this one. */
function needless(holding: Holding, market: MarketFacts | undefined): CancelStep | undefined {
  const { quantity, entries, exits, owed, rule } = holding;
  const cover = market && coverOf(holding, market);
  const isGuarding = ({ guards }: OrderRequest): boolean =>
    entries.some(({ seq }) => seq === guards);
  const isSuperseded = (guard: OrderRequest): boolean =>
    entries.filter(({ seq }) => seq === guard.guards).some((entry) => {
      const sound = market ? soundGuardsOf(entry, holding, market) : [guard];
      return !sound.includes(guard) && leftOf(sound.filter(isResting)).atLeast(leftOf([entry]));
    });
  const whyNeedless = (exit: OrderRequest): string | undefined => {
    if (isIdle(holding)) return "There is no position left for it.";
    if (!yields(exit)) {
      if (exit.exited) return "The entry's other exit has filled.";
      const unfilled = exit.guards !== undefined && !exit.received?.isPositive() &&
        !isGuarding(exit);
      return unfilled ? "Its entry has ended unfilled." : undefined;
    }
    if (rule === undefined) return "The mandate has no stop for it.";
    if (isGuarding(exit)) {
      return isSuperseded(exit) ? "Another stop has taken its place." : undefined;
    }
    if (cover?.kept.includes(exit)) return undefined;
    const replaced = cover?.bare.isZero() && !cover.kept.some(isUnsettled);
    return replaced || quantity.isZero() ? "Another stop has taken its place." : undefined;
  };
  for (const exit of exits.filter(isResting)) {
    const reason = whyNeedless(exit);
    if (reason !== undefined) return { cancel: exit, reason };
  }
  const [idle] = isIdle(holding) ? owed : [];
  return idle && { cancel: idle, reason: "There is no position left for its exits." };
}
