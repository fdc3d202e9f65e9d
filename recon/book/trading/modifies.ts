// A bot's modify is judged and sent as a replacement. To the bot the two stay one order.

import { agentsView } from "./agents_view.ts";
import { boundOrders, type OrderRequest } from "./order_request.ts";

export function modifyOf(
  old: OrderRequest,
  live: Iterable<OrderRequest>,
): OrderRequest | undefined {
  return Iterator.from(live).find(({ modifies, asked }) => modifies && asked.replaces === old.seq);
}

/** `old` is leaving the book. If it was cancelled for a modify, that carries it on. */
export function handOver(old: OrderRequest, live: Iterable<OrderRequest>): void {
  if (boundOrders(old).some(({ status }) => status !== "CANCELED")) return;
  const modify = modifyOf(old, live);
  if (modify === undefined) return;
  Object.assign(modify, { continues: agentsView(old), aliases: old.aliases });
  old.continued = true;
}
