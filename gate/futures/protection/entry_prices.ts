import * as z from "zod";
import { type Decimal, decimalSchema } from "../../../exchange/mod.ts";
import {
  boundOrders,
  isUnbooked,
  type OrderRequest,
} from "../../../recon/book/trading/order_request.ts";
import type { Journal } from "../../../recon/mod.ts";
import { fillPrice } from "../propose.ts";
import type { FuturesSession } from "../session.ts";

const decisionSchema = z.object({
  facts: z.object({ observed: z.object({ last: decimalSchema }) }),
});

/**
 * By seq, what the entries with unbooked fills have traded at: as the stream has told, or else by the
 * mark price of their decisions. Neither a limit nor the present mark price says that.
 */
export function entryPrices(
  { intake, journal }: FuturesSession,
  entries: readonly OrderRequest[],
  mark: Decimal,
): Record<number, Decimal> {
  return Object.fromEntries(
    entries.filter(isUnbooked).map((entry) => {
      const heard = boundOrders(entry).map((order) => intake.heardPrice(order)).find(Boolean);
      return [entry.seq, heard ?? fillPrice(entry.order.intent, markOf(entry, journal) ?? mark)];
    }),
  );
}

function markOf({ seq }: OrderRequest, { log }: Journal): Decimal | undefined {
  try {
    return decisionSchema.parse(log.read(seq)).facts.observed.last;
  } catch {
    // An entry that was taken back has no decision, and a damaged line must not hold up a stop.
    return undefined;
  }
}
