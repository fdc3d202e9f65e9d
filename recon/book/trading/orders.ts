import { Decimal } from "../../../exchange/mod.ts";
import type { LogRecord, RecordOf } from "../../records/records.ts";
import { Requests } from "../request.ts";
import type { Earning } from "./earning.ts";
import type { LotWatcher } from "./lot_watcher.ts";
import { takeInAmend } from "./amends.ts";
import { handOver } from "./modifies.ts";
import {
  boundOrders,
  filledOf,
  isClosed,
  isOwedOrder,
  isUnsettled,
  type Leg,
  legFor,
  type OrderRequest,
  OWNER,
  type TrackedOrder,
} from "./order_request.ts";
import { Sequels } from "./sequels.ts";
import { type UnjudgedOrder, unjudgedRequest } from "./unjudged_request.ts";

/** An order that lookups missed can still surface in a lagging history, and be the authorised one. */
const REMEMBERED_ABSENT_REQUESTS = 1_000;

export interface OrdersState {
  requests: Map<number, OrderRequest>;
  absent: Map<number, OrderRequest>;
  /** Live orders that no request covers. */
  strays: Map<string, TrackedOrder>;
  /** The orders that such stops have become and that have not been seen yet, with their origins. */
  fired: Map<string, TrackedOrder["origin"]>;
  dueSequels: Map<number, OrderRequest>;
}

export interface OrderRetirement {
  ticket(request: OrderRequest): void;
  stray(order: TrackedOrder): void;
  /** Only a bot's statement of income needs these. */
  earning?(earning: Earning): void;
  /** Only a report needs these. */
  readonly lots?: LotWatcher;
}

/** An order id is unique only within its symbol. */
export function orderKey(symbol: string, orderId: string): string {
  return `${symbol}/${orderId}`;
}

/** Everything that may yet trade: requests from the gate, and other people's orders. */
export class Orders {
  readonly sequels: Sequels;
  readonly #byKey = new Map<string, TrackedOrder>();
  readonly #lifecycle: Requests<OrderRequest>;

  constructor(
    private readonly retire: OrderRetirement,
    readonly state: OrdersState = {
      requests: new Map(),
      absent: new Map(),
      strays: new Map(),
      fired: new Map(),
      dueSequels: new Map(),
    },
  ) {
    this.sequels = new Sequels(
      state.dueSequels,
      state.requests,
      (request) => retire.ticket(request),
    );
    this.#lifecycle = new Requests(state.requests, (request) => {
      for (const order of boundOrders(request)) this.#byKey.delete(keyOf(order));
      handOver(request, state.requests.values());
      this.sequels.ended(request);
      retire.ticket(request);
    });
    const bound = [...state.requests.values()].flatMap(boundOrders);
    for (const order of [...state.strays.values(), ...bound]) this.#byKey.set(keyOf(order), order);
  }

  requests(): OrderRequest[] {
    return [...this.state.requests.values()];
  }

  request(seq: number): OrderRequest | undefined {
    return this.state.requests.get(seq) ?? this.state.absent.get(seq);
  }

  /** Requests with a leg that could still turn up on the exchange. */
  awaited(): OrderRequest[] {
    return [...this.requests().filter(isUnsettled), ...this.state.absent.values()];
  }

  order(symbol: string, orderId: string): TrackedOrder | undefined {
    return this.#byKey.get(orderKey(symbol, orderId));
  }

  /** The request that brought an order about. Nothing, for one that is not bonded's. */
  requestFor({ symbol, orderId }: { symbol: string; orderId: string }): OrderRequest | undefined {
    return this.request(this.order(symbol, orderId)?.authorisation ?? -1);
  }

  /** Whose an order is that a stop has become, until it has been seen. */
  firedAs(
    symbol: string,
    orderId: string,
  ): { origin: TrackedOrder["origin"]; leg?: Leg } | undefined {
    const origin = this.state.fired.get(orderKey(symbol, orderId));
    if (origin !== undefined) return { origin };
    const leg = this.requests().flatMap(({ legs }) => legs)
      .find(({ firedAs, terms, bound }) =>
        firedAs === orderId && terms.symbol === symbol && !bound
      );
    return leg && { origin: "bonded", leg };
  }

  /** The sale that was sent with that entry. */
  carriedBy(entry: number): OrderRequest | undefined {
    return [this.state.requests.get(entry + 1)].find((next) => next?.carriedBy === entry);
  }

  /** Orders that are live, or whose fills are not all in the book. */
  unclosed(): TrackedOrder[] {
    return [...this.#byKey.values()].filter((order) => !isClosed(order));
  }

  /** Live orders that no request covers. */
  strays(): TrackedOrder[] {
    return [...this.state.strays.values()];
  }

  /** Its orders have been strays until now, and may all have ended. */
  takeBack(request: OrderRequest): void {
    const orders = boundOrders(request);
    for (const order of orders) {
      this.state.strays.delete(keyOf(order));
      this.#byKey.set(keyOf(order), order);
    }
    this.state.requests.set(request.seq, request);
    const entry = this.state.requests.get(request.carriedBy ?? -1);
    if (entry !== undefined) {
      const kept = boundOrders(entry).flatMap(({ fills }) => fills).map((fill) =>
        fill.feeAsset === entry.order.gets.asset ? fill.quantity.minus(fill.fee) : fill.quantity
      );
      request.received = Decimal.sum(kept);
    }
    if (orders.every(isClosed)) this.#lifecycle.retire(request);
  }

  apply(record: LogRecord, at: number): void {
    if (record.type === "refused") {
      const request = this.state.requests.get(record.authorisation);
      if (request && isOwedOnFailure(request)) {
        request.ending = { code: record.code, message: record.message };
        return oweAgain(request, "refused");
      }
    }

    if (record.type === "cancel" && this.sequels.cancel(record, at)) return;
    this.#lifecycle.apply(record);
    switch (record.type) {
      case "decision":
        return this.#issue(record, at);
      case "own_order":
        return this.#issueOwn(record, at);
      case "owner_order":
        return this.#issueOwn({ ...record, agent: OWNER }, at);
      case "absent":
        return this.#giveUpOn(record.authorisation);
      case "cancel":
      case "cancel_refused":
        return this.#noteCancel(record);
      case "amend": {
        const { authorisation, quantity, aliases } = record;
        const request = this.request(authorisation);
        if (request !== undefined) (request.amends ??= []).push({ quantity, aliases });
        return;
      }
      case "mandate":
        for (const { authorisation, reason } of record.cancels ?? []) {
          const request = this.request(authorisation);
          if (request !== undefined) request.disallowed = reason;
        }
        return;
      case "resume":
        for (const request of this.requests()) delete request.recalled;
        return;
      case "shown": {
        const request = this.request(record.held);
        if (request !== undefined) request.shownUsd = record.usd;
        return;
      }
      case "order":
        return this.#observe(record);
      case "fill":
        return this.#book(record);
      case "vanished":
        return this.#change(record, (order) => {
          order.status = "EXPIRED";
          order.vanished = true;
          order.filled = order.booked;
        });
    }
  }

  #issue(record: RecordOf<"decision">, at: number): void {
    const { verdict, authorisation, aliases, modifies } = record;
    const sequelTo = this.sequels.decided(record, at);
    const issued = this.#lifecycle.issue(record, at);
    if (issued === undefined || verdict.outcome === "DENY") return;
    this.state.requests.set(issued.seq, {
      ...issued,
      order: verdict.order,
      aliases,
      signedAt: authorisation?.signedAt ?? at,
      legs: authorisation?.legs.map((leg) => ({ ...leg })) ?? [],
      listClientOrderId: authorisation?.listClientOrderId,
      realised: Decimal.ZERO,
      ...sequelTo && { sequelTo },
      ...modifies && { modifies },
    });
  }

  #issueOwn(record: UnjudgedOrder, at: number): void {
    const owed = this.state.requests.get(record.follows ?? -1);
    const moved = owed?.moving ? owed : undefined;
    const guarded = this.state.requests.get(record.guards ?? -1);
    if (guarded && record.purpose === "agents") guarded.guarded = true;
    const request = unjudgedRequest(record, at, { moved, guarded });
    this.state.requests.set(request.seq, request);
    if (moved && request.continues) moved.continued = true;
    else if (moved) delete moved.moving;
    if (owed !== undefined) this.#lifecycle.retire(owed);
  }

  #noteCancel(record: RecordOf<"cancel" | "cancel_refused">): void {
    const request = this.request(record.authorisation);
    // An entry and the sale that it carries are one list, and a cancel of either ends both.
    const partner = this.carriedBy(record.authorisation) ?? this.request(request?.carriedBy ?? -1);
    for (const one of [request, partner].filter((one) => one !== undefined)) {
      one.cancelling = (one.cancelling ?? 0) + (record.type === "cancel" ? 1 : -1);
    }
    if (request === undefined) return;
    if (record.type === "cancel" && record.by === OWNER) request.recalled = true;
    if (record.type === "cancel") this.#setMoving(request, record.moves === true);
    else if (!isOwedOrder(request)) delete request.moving;
  }

  /** A request that was only waiting for the order to follow it is given up. */
  #setMoving(request: OrderRequest, moves: boolean): void {
    const givenUp = !moves && isOwedOrder(request);
    if (moves) request.moving = true;
    else delete request.moving;
    if (givenUp) this.#lifecycle.retire(request);
  }

  #giveUpOn(seq: number): void {
    const { requests, absent } = this.state;
    const request = requests.get(seq);
    if (request === undefined) return;
    if (request.state === "placed") {
      // One leg of a list was renamed before it was ever seen. The other is still followed.
      request.legs.splice(0, Infinity, ...request.legs.filter((leg) => leg.bound));
      if (boundOrders(request).every(isClosed)) this.#lifecycle.retire(request);
      return;
    }
    if (isOwedOnFailure(request)) oweAgain(request, "absent");
    else {
      request.state = "absent";
      this.#lifecycle.retire(request);
    }
    absent.set(seq, request);
    const [oldest] = absent.keys();
    if (absent.size > REMEMBERED_ABSENT_REQUESTS && oldest !== undefined) absent.delete(oldest);
  }

  #observe(record: RecordOf<"order">): void {
    const { symbol, orderId, terms, status, filled, createdAt, updatedAt } = record;
    if (this.order(symbol, orderId) === undefined) this.#track(record);
    if (record.firedAs !== undefined) this.#awaitFired(record, record.firedAs);
    if (status === "FILLED") this.#noteExited(record);
    const request = this.request(record.authorisation ?? -1);
    if (request?.amends) takeInAmend(request, terms.quantity);
    this.#change(record, (order) => {
      Object.assign(order, { terms, status, filled, updatedAt });
      if (record.reason !== undefined) order.reason = record.reason;
      order.createdAt ??= createdAt;
    });
  }

  /** The stop's authorisation passes to the one order that the exchange names. */
  #awaitFired(stop: RecordOf<"order">, firedAs: string): void {
    const request = this.requestFor(stop);
    if (request === undefined) {
      return void this.state.fired.set(orderKey(stop.symbol, firedAs), stop.origin);
    }
    if (request.legs.some((leg) => leg.firedAs !== undefined)) return;
    const { stopPrice: _at, trailingDelta: _by, onLastPrice: _on, ...terms } = stop.terms;
    const type = terms.price === undefined ? "MARKET" : "LIMIT";
    request.legs.push({ clientOrderId: stop.clientOrderId, terms: { ...terms, type }, firedAs });
  }

  #noteExited(order: RecordOf<"order">): void {
    const entry = order.terms.reduceOnly || order.terms.positionSide
      ? this.requestFor(order)?.exitOf
      : undefined;
    for (const request of entry === undefined ? [] : this.requests()) {
      if (request.seq === entry || request.exitOf === entry) request.exited = true;
    }
  }

  #track(record: RecordOf<"order">): void {
    const { orderId, clientOrderId, origin, authorisation, inferred, terms, status } = record;
    const order: TrackedOrder = {
      ...{ orderId, clientOrderId, origin, authorisation, inferred, terms, status },
      filled: record.filled,
      booked: Decimal.ZERO,
      bookedQuote: Decimal.ZERO,
      fills: [],
      updatedAt: record.updatedAt,
    };
    this.#byKey.set(keyOf(order), order);
    const request = authorisation === undefined ? undefined : this.request(authorisation);
    const leg = request && legFor(request, clientOrderId, orderId);
    this.state.fired.delete(keyOf(order));
    if (request === undefined || leg === undefined) {
      this.state.strays.set(keyOf(order), order);
      return;
    }
    leg.bound = order;
    // It was given up too soon, and is not owed after all.
    if (request.state === "absent") delete request.moving;
    request.state = "placed";
    this.state.absent.delete(request.seq);
    this.state.requests.set(request.seq, request);
    // A stop that is replaced would be put back, had its replacement failed.
    const replaced = this.state.requests.get(request.order.intent.replaces ?? -1);
    if (replaced?.moving) this.#setMoving(replaced, false);
  }

  #book(record: RecordOf<"fill">): void {
    const { tradeId, price, quantity, quoteQuantity, fee, feeAsset, at } = record;
    const request = this.requestFor(record);
    const guarded = this.state.requests.get(request?.guards ?? -1);
    if (guarded !== undefined) {
      // A stop that fires before its entry has filled closes something else.
      const closed = quantity.plus(guarded.closed ?? Decimal.ZERO);
      guarded.closed = Decimal.min(closed, filledOf(guarded));
    }
    const entry = request?.seq ?? NaN;
    const guards = record.realised ? this.requests().filter(({ guards }) => guards === entry) : [];
    for (const stop of guards) stop.received = quantity.plus(stop.received ?? Decimal.ZERO);
    const carried = this.carriedBy(entry);
    if (carried !== undefined) {
      const kept = feeAsset === record.base ? quantity.minus(fee) : quantity;
      carried.received = kept.plus(carried.received ?? Decimal.ZERO);
    }
    this.#change(record, (order) => {
      const fill = { tradeId, price, quantity, quoteQuantity, fee, feeAsset, at };
      order.fills.push(record.realised ? { ...fill, realised: record.realised } : fill);
      order.booked = order.booked.plus(quantity);
      order.bookedQuote = order.bookedQuote.plus(quoteQuantity);
    });
  }

  #change(
    { symbol, orderId }: { symbol: string; orderId: string },
    change: (order: TrackedOrder) => void,
  ): void {
    const order = this.order(symbol, orderId);
    if (order === undefined) return;
    change(order);
    if (!isClosed(order)) return;
    const request = this.state.requests.get(order.authorisation ?? -1);
    if (request !== undefined) {
      const ended = request.legs.every(({ bound }) => bound && isClosed(bound));
      if (ended && !isOwedOrder(request)) this.#lifecycle.retire(request);
      return;
    }
    this.state.strays.delete(keyOf(order));
    this.#byKey.delete(keyOf(order));
    this.retire.stray(order);
  }
}

/** An agent's exit is not lost because bonded failed to place it, unless it was to be cancelled. */
function isOwedOnFailure({ purpose, carriedBy, state, cancelling }: OrderRequest): boolean {
  return purpose === "agents" && carriedBy === undefined && state !== "placed" && !cancelling;
}

function oweAgain(request: OrderRequest, state: "refused" | "absent"): void {
  Object.assign(request, { state, moving: true, failures: (request.failures ?? 0) + 1 });
}

function keyOf(order: TrackedOrder): string {
  return orderKey(order.terms.symbol, order.orderId);
}
