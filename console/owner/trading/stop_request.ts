import { beginCancel } from "../../../gate/trading/cancels.ts";
import { cancelSequel } from "../../../gate/trading/sequel_placer.ts";
import { OWNER } from "../../../recon/book/trading/order_request.ts";
import type { StopRequest } from "../../host/data/stop_requests.ts";
import type { OwnerContext } from "../context.ts";
import { agentsOrders, awaitingSequels } from "./cancel_open.ts";
import { beginClosing, entriesOf, holdersOf } from "./selection.ts";

/**
 * Logs the cancels and the closing that a request asks for. The command may have sent those cancels
 * already, and history need not say who did, so they are logged before it is read.
 */
export function logStopRequest(context: OwnerContext, request: StopRequest): void {
  const { journal, journal: { book } } = context;
  const holders = holdersOf(book, request);
  if (request.close) beginClosing(context, holders);
  else if (!request.cancel) return;
  const due = request.entries ? entriesOf(book, holders) : agentsOrders(book);
  for (const order of due.filter(({ recalled }) => !recalled)) {
    beginCancel({ journal, stamper: context.stamper() }, order, OWNER);
  }
  for (const filled of awaitingSequels(book, request.entries)) {
    cancelSequel({ journal, stamper: context.stamper() }, filled, OWNER);
  }
}
