import { isFinal } from "../../../exchange/mod.ts";
import type { RecordOf } from "../../records/records.ts";
import { agentsView } from "./agents_view.ts";
import { boundOrders, firstOf, type OrderRequest } from "./order_request.ts";

/**
 * The orders that are to be judged now that the ones before them have filled. Until then a sequel
 * is only part of its order's intent, and holds nothing.
 */
export class Sequels {
  /** `due` has the filled orders by their first seq. Each is retired again with its sequel's fate. */
  constructor(
    private readonly due: Map<number, OrderRequest>,
    private readonly live: ReadonlyMap<number, OrderRequest>,
    private readonly retire: (request: OrderRequest) => void,
  ) {}

  get anyDue(): boolean {
    return this.due.size > 0;
  }

  /** The filled orders whose sequels are due. */
  dueAfter(): OrderRequest[] {
    return [...this.due.values()];
  }

  /** Those, and the ones whose sequels will be due once their fills are booked. */
  awaitedAfter(): OrderRequest[] {
    return [...this.due.values(), ...this.live.values().filter(awaitsSequel)];
  }

  /** The order with that first seq, if its sequel is due. */
  dueAfterOne(seq: number | undefined): OrderRequest | undefined {
    return this.due.get(seq ?? -1);
  }

  /** The request is leaving the book. A cancel that its fill has overtaken still ends its sequel. */
  ended(request: OrderRequest): void {
    if (!awaitsSequel(request)) return;
    if (request.recalled || (request.cancelling && !request.moving)) {
      const at = Math.max(...boundOrders(request).map(({ updatedAt }) => updatedAt));
      request.sequel = { at, status: "CANCELED" };
    } else this.due.set(firstOf(request).seq, request);
  }

  /** Gives the order that it follows, if the decision is on a sequel. */
  decided({ seq, sequelTo, verdict }: RecordOf<"decision">, at: number): OrderRequest["sequelTo"] {
    const filled = this.dueAfterOne(sequelTo);
    if (filled === undefined) return undefined;
    this.#settle(filled, verdict.outcome === "DENY" ? { at, status: "EXPIRED" } : { seq });
    return { seq: firstOf(filled).seq, orderId: boundOrders(agentsView(filled))[0]?.orderId ?? "" };
  }

  /** Whether that cancel is of a sequel, and so of nothing at the exchange. */
  cancel({ authorisation }: RecordOf<"cancel">, at: number): boolean {
    const filled = this.awaitedAfter().find((one) => firstOf(one).seq === authorisation);
    if (filled !== undefined) this.#settle(filled, { at, status: "CANCELED" });
    return filled !== undefined;
  }

  #settle(filled: OrderRequest, fate: OrderRequest["sequel"]): void {
    filled.sequel = fate;
    if (this.due.delete(firstOf(filled).seq)) this.retire(filled);
  }
}

function awaitsSequel(request: OrderRequest): boolean {
  return request.asked.sequel !== undefined && !request.sequel && !request.continued &&
    request.legs.every(({ bound }) => bound && isFinal(bound.status)) &&
    boundOrders(agentsView(request)).some(({ status }) => status === "FILLED");
}
