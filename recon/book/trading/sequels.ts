import type { LogRecord } from "../../records/records.ts";
import { agentsView } from "./agents_view.ts";
import { boundOrders, type OrderRequest } from "./order_request.ts";

/** The seq by which its agent knows an order, however often bonded has moved it. */
export function firstSeqOf(request: OrderRequest): number {
  return (request.continues ?? request).seq;
}

/**
 * The orders that are to be judged now that the ones before them have filled. Until then a sequel
 * is only part of its order's intent, and holds nothing.
 */
export class Sequels {
  /** `due` has the filled orders by their first seq. They are retired again with what became of it. */
  constructor(
    private readonly due: Map<number, OrderRequest>,
    private readonly retire: (request: OrderRequest) => void,
  ) {}

  get anyDue(): boolean {
    return this.due.size > 0;
  }

  /** The filled orders whose sequels are due. */
  dueAfter(): OrderRequest[] {
    return [...this.due.values()];
  }

  isDue(seq: number): boolean {
    return this.due.has(seq);
  }

  /** The request is leaving the book. */
  ended(request: OrderRequest): void {
    if (!request.asked.sequel || request.sequel || request.continued) return;
    const filled = boundOrders(agentsView(request)).some(({ status }) => status === "FILLED");
    if (filled) this.due.set(firstSeqOf(request), request);
  }

  /** A cancel ends the sequel whatever the exchange answers, since the order may be filling. */
  cancelled(request: OrderRequest, at: number): void {
    if (request.asked.sequel) request.sequel ??= { at, status: "CANCELED" };
  }

  /** Whether the record settles a sequel that was due. */
  settle(record: LogRecord, at: number): boolean {
    const seq = record.type === "decision"
      ? record.sequelTo
      : record.type === "cancel"
      ? record.authorisation
      : undefined;
    const request = this.due.get(seq ?? -1);
    if (request === undefined) return false;
    request.sequel = record.type !== "decision"
      ? { at, status: "CANCELED" }
      : record.verdict.outcome === "DENY"
      ? { at, status: "EXPIRED" }
      : { seq: record.seq };
    this.due.delete(firstSeqOf(request));
    this.retire(request);
    return true;
  }
}
