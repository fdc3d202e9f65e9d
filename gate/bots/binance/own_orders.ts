import { type Handling, isFinal, legsOf, nextOf } from "../../../exchange/values/order.ts";
import { botsView, soldBeside } from "../../../recon/book/trading/agents_view.ts";
import { isBondeds, isShownToBots } from "../../../recon/book/trading/order_request.ts";
import { workingIdOf } from "../../../recon/book/trading/sequel_view.ts";
import { type Table, tableShelf } from "../../../recon/journal/agent_index.ts";
import type { Stretch } from "../../../recon/journal/archive.ts";
import {
  type OrderRequest,
  orderRequestByName,
  orderRequestBySeq,
  requestByOrderId,
  type TrackedOrder,
} from "../../../recon/mod.ts";
import { exitOf, latestOf } from "../../../recon/trading/lookups.ts";
import { isLive } from "../../trading/cancels.ts";
import type { TradingSession } from "../../trading/session.ts";
import { asOwnRequest } from "./outside_closes.ts";

const LIST = 2;
/** Each comes with a halt, so there are few. */
const MOST_OUTSIDE_CLOSES = 100;
const STAND_IN = /^bonded-(\d{1,15})-[0-3]$/;

/** A request as a bot is shown it. */
export interface Seen extends OrderRequest {
  /** bonded's stop, which a bot sees as a sale of its own. */
  readonly soldBeside?: TrackedOrder;
}

/** An exchange order as its bot knows it. */
export interface OwnOrder {
  readonly request: OrderRequest;
  readonly order: TrackedOrder;
  readonly alias: string;
  readonly handling?: Handling["legs"][number];
}

/** An order that came through the agent's tools has no alias, and is given one that leads back. */
function aliasOf({ seq, aliases, legs }: OrderRequest, leg: number): string {
  // The order that a stop has become carries the stop's.
  const index = legs[leg]?.firedAs ? 0 : leg;
  return (index < legs.length ? aliases?.[index] : undefined) ?? `bonded-${seq}-${index}`;
}

export function listAliasOf(request: OrderRequest): string {
  return request.aliases?.at(-1) ?? aliasOf(request, LIST);
}

/** Each leg's id, and then a list's own. */
export function namesOf(request: OrderRequest): string[] {
  const legs = request.legs.map((_, index) => aliasOf(request, index));
  return isList(request) ? [...legs, listAliasOf(request)] : legs;
}

export function isList(request: OrderRequest): boolean {
  return request.legs.length > 1;
}

/** bonded's stop on a contract is shown only as the order that it became. */
export function ordersOf(request: Seen): OwnOrder[] {
  const { asked } = request;
  const handlings = [asked, nextOf(asked)].flatMap((intent) =>
    intent ? legsOf(intent).map((_, index) => intent.handling?.legs[index]) : []
  );
  return [...request.legs.map(({ bound }) => bound), request.soldBeside].flatMap((order, index) =>
    order === undefined || (isBondeds(request) && order.status === "TRIGGERED")
      ? []
      : [{ request, order, alias: aliasOf(request, index), handling: handlings[index] }]
  );
}

/** The id by which the gate knows what is still open of it. */
export function stampOf({ legs }: OrderRequest): string {
  return (legs.find(({ bound }) => !bound || !isFinal(bound.status)) ?? legs[0])?.clientOrderId ??
    "";
}

export function isOpen({ order }: OwnOrder): boolean {
  return !isFinal(order.status);
}

/** One agent's part of the book and the archive. Every lookup that a bot can make goes through it. */
export class OwnOrders {
  constructor(private readonly session: TradingSession, private readonly agent: string) {}

  /** Those that may yet trade, oldest first. */
  live(symbol?: string): OrderRequest[] {
    return this.inBook(symbol).filter(isLive);
  }

  bySeq(seq: number): OrderRequest | undefined {
    return this.seen(orderRequestBySeq(this.session.journal, seq));
  }

  /** What a lookup gave may be a copy, which later news does not change. */
  afresh(request: OrderRequest): OrderRequest {
    return this.bySeq(request.seq) ?? request;
  }

  byOrderId(symbol: string, orderId: string): OrderRequest | undefined {
    const { journal } = this.session;
    const working = workingIdOf(orderId);
    const request = requestByOrderId(journal, symbol, orderId) ??
      (working === undefined ? undefined : requestByOrderId(journal, symbol, working));
    return this.seen(request) ?? this.outsideClose(symbol, orderId);
  }

  /** An id is free again once its order has ended, and then stands for the latest to have had it. */
  byAlias(alias: string): OrderRequest | undefined {
    return this.inBook().findLast(({ aliases }) => aliases?.includes(alias)) ??
      this.seen(orderRequestByName(this.session.journal, "alias", this.agent, alias)) ??
      this.bySeq(Number(STAND_IN.exec(alias)?.[1] ?? -1)) ??
      this.outsideCloses().find((request) => aliasOf(request, 0) === alias);
  }

  /** The exchange's and the owner's orders that have closed its positions, newest first. */
  outsideCloses(symbol?: string): OrderRequest[] {
    return this.session.journal.archive.outsideCloses(this.agent).take(MOST_OUTSIDE_CLOSES)
      .filter(({ order: { terms } }) => (symbol ?? terms.symbol) === terms.symbol)
      .map(asOwnRequest).toArray();
  }

  outsideClose(symbol: string, orderId: string): OrderRequest | undefined {
    return this.outsideCloses(symbol).find(({ legs: [leg] }) => leg?.bound?.orderId === orderId);
  }

  /** The finished requests that have a row in that stretch of a table, once for each such row. */
  *finished(
    table: Table,
    by: "id" | "time",
    stretch: Stretch,
    symbol?: string,
  ): Generator<OrderRequest> {
    const shelf = tableShelf(table, by, this.agent, symbol);
    let request: { seq: number; seen?: OrderRequest } | undefined;
    for (const seq of this.session.journal.archive.filed(shelf, stretch)) {
      if (seq !== request?.seq) request = { seq, seen: this.bySeq(seq) };
      if (request.seen !== undefined) yield request.seen;
    }
  }

  /** Those that the archive does not have yet. */
  inBook(symbol?: string): OrderRequest[] {
    const { orders } = this.session.journal.book;
    const seen = [...orders.requests(), ...orders.sequels.dueAfter()]
      .filter(({ agent, asked }) =>
        agent === this.agent && (symbol ?? asked.symbol) === asked.symbol
      )
      .flatMap((request) => this.seen(request) ?? []);
    return [...new Map(seen.map((request) => [request.seq, request])).values()];
  }

  /** As the agent is shown it: an order and the one that follows it as one list. Absent if it is not shown. */
  seen(request: OrderRequest | undefined): Seen | undefined {
    if (request?.agent !== this.agent || !isShownToBots(request)) return undefined;
    const { journal } = this.session;
    const follows = request.exitOf ?? request.sequelTo?.seq;
    const working = follows === undefined ? request : orderRequestBySeq(journal, follows);
    const next = working && this.#next(working);
    if (!working || !next) return this.#latest(request);
    const [first, second] = [this.#latest(working), this.#latest(next)];
    // An amend of the second order renames it in its own request.
    const aliases = second.aliases ?? first.aliases;
    return {
      ...first,
      aliases,
      legs: [...first.legs, ...second.legs],
      soldBeside: second.soldBeside,
    };
  }

  #next(working: OrderRequest): OrderRequest | undefined {
    const { journal } = this.session;
    if (working.asked.pending) return exitOf(journal, working);
    const end = working.asked.sequel && latestOf(journal, working).sequel;
    return end && "seq" in end ? orderRequestBySeq(journal, end.seq) : undefined;
  }

  #latest(request: OrderRequest): Seen {
    const latest = latestOf(this.session.journal, request);
    const sold = soldBeside(latest);
    return sold ? { ...botsView(latest), soldBeside: sold } : botsView(latest);
  }
}
