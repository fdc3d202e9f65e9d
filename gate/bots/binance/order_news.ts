import { isFinal, type Terms } from "../../../exchange/mod.ts";
import {
  agentOf,
  type BookedFill,
  isClosed,
  lacksFills,
} from "../../../recon/book/trading/order_request.ts";
import {
  type LogRecord,
  type OrderRequest,
  orderRequestBySeq,
  requestByOrderId,
} from "../../../recon/mod.ts";
import { isLive } from "../../trading/cancels.ts";
import type { TradingSession } from "../../trading/session.ts";
import { ordersOf, type OwnOrder, OwnOrders } from "./own_orders.ts";

const EXECUTION_OF_STATUS: Readonly<Record<string, string>> = {
  FILLED: "TRADE",
  CANCELED: "CANCELED",
  EXPIRED: "EXPIRED",
  EXPIRED_IN_MATCH: "TRADE_PREVENTION",
  REJECTED: "REJECTED",
  TRIGGERED: "TRIGGERED",
};

/** What the agent knows of a request. */
interface Told {
  /** By order id. */
  readonly orders: Map<string, { status: string; fills: number; terms: Terms }>;
  stage?: "open" | "over";
}

export interface Execution {
  readonly own: OwnOrder;
  readonly type: string;
  readonly status: string;
  /** All that it had traded by then. A trade's own fill is the last. */
  readonly fills: readonly BookedFill[];
}

export interface News {
  readonly request: OrderRequest;
  readonly executions: readonly Execution[];
  /** The exchange has just told of the last of its orders, or they have all just ended. */
  readonly stageIsNew: boolean;
}

/**
 * The differences in what an agent's queries would give. So an order that bonded moves stays one
 * order, and a stop or a closing shows as a sale once it has sold.
 */
export class OrderNews {
  readonly #orders: OwnOrders;
  readonly #told = new Map<number, Told>();

  constructor(private readonly session: TradingSession, private readonly agent: string) {
    this.#orders = new OwnOrders(session, agent);
    for (const request of this.#orders.inBook()) this.#newsOf(request);
  }

  /** The book has just taken that record in. */
  after(record: LogRecord): News[] {
    const { journal } = this.session;
    const isExchanges = record.type === "order" || record.type === "fill" ||
      record.type === "vanished";
    const seq = record.type === "decision"
      ? record.sequelTo
      : "authorisation" in record && record.authorisation;
    if ("agent" in record && (record.agent ?? this.agent) !== this.agent) return [];
    const request = typeof seq === "number"
      ? orderRequestBySeq(journal, seq)
      : isExchanges
      ? requestByOrderId(journal, record.symbol, record.orderId)
      : undefined;
    if (agentOf(request) === undefined && isExchanges) return this.#outsideClose(record);
    if (request?.agent !== this.agent) return [];
    // A stop that is being replaced ends only when its replacement stands.
    const { replaces } = request.order.intent;
    const replaced = replaces === undefined ? undefined : this.#orders.bySeq(replaces);
    const seen = this.#orders.seen(request);
    const changed = [replaced, seen].filter((one): one is OrderRequest =>
      one !== undefined && (this.#told.has(one.seq) || (one === seen && isExchanges))
    );
    const news = changed.map((one) => this.#newsOf(one));
    // While it is in the book, a leg that the agent does not see may still bring records.
    const hasLeft = journal.book.request(request.seq) === undefined;
    for (const one of changed) {
      if (isOver(one) && (one !== seen || hasLeft)) this.#told.delete(one.seq);
    }
    return news;
  }

  /** It is told whole, by the record that ends it. */
  #outsideClose({ symbol, orderId }: { symbol: string; orderId: string }): News[] {
    const inBook = this.session.journal.book.orders.order(symbol, orderId) !== undefined;
    const request = inBook ? undefined : this.#orders.outsideClose(symbol, orderId);
    if (request === undefined) return [];
    const news = this.#newsOf(request);
    this.#told.delete(request.seq);
    return [news];
  }

  #newsOf(request: OrderRequest): News {
    const told = this.#told.getOrInsertComputed(request.seq, () => ({ orders: new Map() }));
    const [orders, before] = [ordersOf(request), told.stage];
    const executions = orders.flatMap((own) => executionsOf(own, told));
    if (orders.length >= request.legs.length) told.stage = isOver(request) ? "over" : "open";
    return { request, executions, stageIsNew: told.stage !== before };
  }
}

function isOver(request: OrderRequest): boolean {
  return !isLive(request) && ordersOf(request).every(({ order }) => isClosed(order));
}

/** What has happened to the order since the agent last heard, which `told` then includes. */
function executionsOf(own: OwnOrder, { orders }: Told): Execution[] {
  const { order } = own;
  const { fills, terms } = order;
  const executions: Execution[] = [];
  const told = orders.getOrInsertComputed(order.orderId, () => {
    const status = order.status === "PENDING_NEW" ? order.status : "NEW";
    executions.push({ own, type: "NEW", status, fills: [] });
    return { status, fills: 0, terms };
  });
  const tell = (type: string, status: string): void => {
    told.status = status;
    executions.push({ own, type, status, fills: fills.slice(0, told.fills) });
  };
  const hasWoken = order.status === "NEW" || order.filled.isPositive();
  if (told.status === "PENDING_NEW" && hasWoken) tell("NEW", "NEW");
  const isAmended = (["quantity", "price"] as const).some((term) =>
    terms[term] && told.terms[term]?.equals(terms[term]) === false
  );
  if (isAmended) tell("REPLACED", told.status);
  told.terms = terms;
  while (told.fills < fills.length) {
    const isLast = ++told.fills === fills.length && !lacksFills(order);
    tell("TRADE", isLast && order.status === "FILLED" ? "FILLED" : "PARTIALLY_FILLED");
  }
  // The exchange's report of an end can come before the fills that led to it.
  if (isClosed(order) && !isFinal(told.status)) {
    tell(EXECUTION_OF_STATUS[order.status] ?? "EXPIRED", order.status);
  }
  return executions;
}
