import { Decimal, type Fill, isFinal, type ObservedOrder } from "../../exchange/mod.ts";
import type { Force } from "../../exchange/ports/futures/futures_exchange.ts";
import { onlyReduces } from "../../exchange/values/contract.ts";
import { describeTerms, isTriggered } from "../../exchange/values/order.ts";
import {
  isUnbooked,
  isUnsettled,
  lacksFills,
  type Leg,
  legFor,
  type TrackedOrder,
} from "../book/trading/order_request.ts";
import { orderKey } from "../book/trading/orders.ts";
import { createdAt, placedAs } from "../trading/classify.ts";
import { type IntakeParts, OrderIntake, type Source } from "../trading/intake.ts";
import { requestByClientId } from "../trading/lookups.ts";
import { HISTORY_LAG_MS, LOOKUP_LAG_MS } from "../trading/parts.ts";
import { asKnown, claimsToBeForced, FUTURES, mayHaveFired } from "./assumptions.ts";

/** An order that no authorisation names, and that the exchange may have placed by itself. */
export interface Doubt {
  readonly first: ObservedOrder;
  /** The reports of it, to be taken in once it is known whose it is. */
  readonly heard: (() => void)[];
  /** Its own fills, and those that wait behind it. No later fill may overtake one of these. */
  readonly fills: { fill: Fill; takeIn(): void }[];
}

/**
 * Two kinds of order reach a futures account without passing the gate, and are no bypass: the one
 * that a stop becomes when it fires, and the one by which the exchange closes a position. Either can
 * be heard of before its proof, so it is set aside until the proof has come or is overdue.
 */
export class FuturesIntake extends OrderIntake {
  readonly #doubts = new Map<string, Doubt>();
  readonly #waitingSince = new WeakMap<object, number>();
  /** By trade id: the fills of an entry that have been heard, and could not be booked at once. */
  readonly #heldBack = new WeakMap<TrackedOrder, Map<string, Fill>>();
  /** The fills that have waited for a doubt to end. */
  readonly #setAside = new WeakSet<Fill>();
  /** The order that is being judged for want of proof. */
  #unproven: string | undefined;
  /** Hears that an order has been set aside. */
  onDoubt = (): void => {};
  /** Whether the stream is back after a gap whose fills may not be booked yet. */
  isBehind = (): boolean => false;
  /** Whether history may still have hidden a fill of that gap, on which that order's share depends. */
  mayHideShares = (_order: TrackedOrder): boolean => false;

  constructor(parts: IntakeParts) {
    super(parts, FUTURES);
  }

  get doubts(): Doubt[] {
    return [...this.#doubts.values()];
  }

  hasDoubtOn(symbol: string): boolean {
    return this.doubts.some(({ first }) => first.terms.symbol === symbol);
  }

  override order(seen: ObservedOrder, source: Source): void {
    const { journal, journal: { book: { authority, orders } } } = this.parts;
    const { orderId, terms: { symbol } } = seen;
    const key = orderKey(symbol, orderId);
    const doubt = this.#doubts.get(key);
    if (doubt !== undefined) return void doubt.heard.push(() => this.order(seen, source));
    const known = orders.order(symbol, orderId);
    const fired = known ? undefined : orders.firedAs(symbol, orderId);
    const request = known || fired ? undefined : requestByClientId(journal, placedAs(seen));
    const leg = fired?.leg ?? (request && legFor(request, placedAs(seen), orderId));

    if (known !== undefined) {
      const outdated = seen.updatedAt < known.updatedAt;
      const isChild = orders.requestFor({ symbol, orderId })?.legs.some((one) =>
        one.firedAs === orderId
      );
      const report = isChild
        ? asFired(seen, known)
        : { ...seen, terms: asKnown(seen, known.terms) };
      super.order(outdated ? { ...report, terms: known.terms } : report, source);
    } else if (fired && leg) super.order(asFired(seen, leg), source);
    else if (fired) {
      this.record(seen, source, { origin: fired.origin, clientOrderId: placedAs(seen) });
    } else if (leg && !leg.bound && isTriggered(leg.terms) === isTriggered(seen.terms)) {
      super.order({ ...seen, terms: asKnown(seen, leg.terms) }, source);
    } else if (
      key !== this.#unproven && createdAt(seen) > (authority.openedAt ?? Infinity) &&
      (claimsToBeForced(seen) || this.parentsOf(seen).length > 0) &&
      journal.archive.findOrder(symbol, orderId) === undefined
    ) {
      this.#doubts.set(key, { first: seen, heard: [() => this.order(seen, source)], fills: [] });
      this.onDoubt();
    } else if (
      seen.status === "CANCELED" && !request && !journal.archive.findOrder(symbol, orderId)
    ) {
      // On Spot a cancel renames an order. Should it here, an awaited one is known by its terms.
      super.order({ ...seen, earlierClientOrderId: undefined }, source);
    } else super.order(seen, source);

    const child = seen.firedAs && this.#doubts.get(orderKey(symbol, seen.firedAs));
    if (child && orders.firedAs(symbol, child.first.orderId)) this.#release(child);
  }

  /** Back from a gap, the stream may bring an order up to date before history has been read. */
  override heardUntil({ updatedAt }: TrackedOrder): number {
    const { authority: { rebondedAt = 0 }, coverage: { watch } } = this.parts.journal.book;
    const gapFrom = this.isBehind() ? Math.max(watch?.through ?? 0, rebondedAt) : Infinity;
    return Math.min(updatedAt, gapFrom);
  }

  override fill(fill: Fill, source: Source, pricesThen?: ReadonlyMap<string, Decimal>): void {
    const { symbol, orderId, at } = fill;
    const order = this.parts.journal.book.orders.order(symbol, orderId);
    // What an entry's fill opens depends on whether an earlier order had closed the position.
    const enters = order?.origin === "bonded" && !onlyReduces(order.terms);
    // So does whose share the owner's order closes, or a forced one.
    const keepsTurn = enters || order?.origin === "owner" || order?.origin === "forced";
    const holdsAnother = ({ first, fills }: Doubt): boolean =>
      fills.some((one) => one.fill.orderId !== first.orderId);
    const doubt = this.#doubts.get(orderKey(symbol, orderId)) ??
      this.doubts.find((one) =>
        one.first.terms.symbol === symbol && createdAt(one.first) <= at &&
        (keepsTurn || holdsAnother(one))
      );
    // It is fetched again with those of the gap.
    const followsGap = keepsTurn && source === "stream" &&
      (this.isBehind() || this.mayHideShares(order));
    if (enters && (doubt || followsGap)) this.#holdBack(order, fill, source);
    if (doubt !== undefined) {
      this.#setAside.add(fill);
      return void doubt.fills.push({ fill, takeIn: () => this.fill(fill, source, pricesThen) });
    }
    if (followsGap || this.#comesTooEarly(fill) || (keepsTurn && this.#overtakes(fill))) return;
    // The book takes the stream's news for recent, and so would date it too late.
    const isOld = this.#setAside.has(fill) && this.parts.journal.now() - at > LOOKUP_LAG_MS;
    super.fill(fill, isOld ? "history" : source, pricesThen);
  }

  /** The average price of an entry's fills that have been held back, if any have. */
  heardPrice(order: TrackedOrder): Decimal | undefined {
    const fills = [...this.#heldBack.get(order)?.values() ?? []];
    const total = (key: "quantity" | "quoteQuantity"): Decimal =>
      Decimal.sum(fills.map((fill) => fill[key]));
    return fills.length === 0 ? undefined : total("quoteQuantity").dividedBy(total("quantity"));
  }

  /** The stops that may have become this order: by id where the exchange has shown them. */
  parentsOf(seen: ObservedOrder): { orderId?: string }[] {
    const { orders } = this.parts.journal.book;
    const resting = orders.unclosed()
      .filter(({ status, terms }) => !isFinal(status) && mayHaveFired(terms, seen.terms));
    const unanswered = orders.requests().filter(isUnsettled).flatMap(({ legs }) => legs)
      .filter(({ bound, terms }) => !bound && mayHaveFired(terms, seen.terms));
    return [...resting, ...unanswered.map(() => ({}))];
  }

  /** The finding goes first, so a crash between the two records cannot hide it. */
  proveForced(doubt: Doubt, { kind, evidence }: Force): void {
    const { first, first: { orderId, terms } } = doubt;
    if (!this.#doubts.has(orderKey(terms.symbol, orderId))) return;
    const created = new Date(createdAt(first)).toISOString();
    const clientOrderId = placedAs(first);
    this.parts.journal.append({
      type: "finding",
      outcome: "FORCED",
      ...{ symbol: terms.symbol, orderId, clientOrderId, evidence, undetermined: [], burns: false },
      explanation: `Order ${orderId} (${describeTerms(terms)}, created ${created}) is the ` +
        `exchange's own, by ${kind}. Trading is halted, and the bond stays intact.`,
    });
    this.record(first, "history", { origin: "forced", clientOrderId });
    this.#release(doubt);
  }

  /** It is judged like any other order. */
  giveUpOn(doubt: Doubt): void {
    this.#unproven = orderKey(doubt.first.terms.symbol, doubt.first.orderId);
    this.#release(doubt);
    this.#unproven = undefined;
  }

  #holdBack(order: TrackedOrder, fill: Fill, source: Source): void {
    this.#heldBack.getOrInsert(order, new Map()).set(fill.tradeId, fill);
    // A mark price from before it could seem to be past its stop.
    if (source !== "history") this.parts.market.noteTrade(fill.symbol, fill.price, fill.at);
  }

  #release({ first, heard, fills }: Doubt): void {
    if (!this.#doubts.delete(orderKey(first.terms.symbol, first.orderId))) return;
    for (const takeIn of heard) takeIn();
    // One that has waited for a doubt of its own has joined the queue late.
    for (const { takeIn } of fills.toSorted((a, b) => a.fill.at - b.fill.at)) takeIn();
  }

  /** Whether an earlier order of the owner's lacks its fills. Both are then fetched, and booked in turn. */
  #overtakes({ symbol, orderId, at }: Fill): boolean {
    return this.parts.journal.book.orders.unclosed().some((other) =>
      other.origin === "owner" && other.terms.symbol === symbol && other.orderId !== orderId &&
      other.updatedAt < at && lacksFills(other)
    );
  }

  /** Booked before the entry that it closes, a fill would close nothing, and its loss be nobody's. */
  #comesTooEarly({ symbol, orderId, quantity }: Fill): boolean {
    const { journal, journal: { book: { orders, ledgers: { futures } } } } = this.parts;
    const order = orders.order(symbol, orderId);
    if (order === undefined || !(onlyReduces(order.terms) || order.origin === "forced")) {
      return false;
    }
    const guarded = orders.request(orders.requestFor({ symbol, orderId })?.guards ?? -1);
    const overtakes = guarded && isUnbooked(guarded);
    if (!overtakes && futures.net.split(order.terms, quantity).closes.equals(quantity)) {
      return false;
    }
    const entries = [...orders.unclosed(), ...orders.requests().flatMap(({ legs }) => legs)]
      .filter(({ terms }) => terms.symbol === symbol && terms.side !== order.terms.side);
    const since = this.#waitingSince.getOrInsert(order, journal.now());
    // A stranger's entry may be known to history alone.
    const mayCome = entries.length > 0 || order.origin === "outside";
    return mayCome && Math.abs(journal.now() - since) < HISTORY_LAG_MS;
  }
}

/** A stop's order is the stop's, whatever id and flags the exchange gives it. Only a modify changes it. */
export function asFired(seen: ObservedOrder, { clientOrderId, terms }: Leg): ObservedOrder {
  const { quantity, price } = seen.terms;
  const reported = { ...seen, terms: { ...terms, quantity, price: terms.price && price } };
  return {
    ...{ ...seen, clientOrderId, earlierClientOrderId: clientOrderId },
    terms: asKnown(reported, terms),
    status: seen.status === "REJECTED" ? "EXPIRED" : seen.status,
  };
}
