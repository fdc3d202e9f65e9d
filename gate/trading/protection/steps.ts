import * as z from "zod";
import type { OrderRequest } from "../../../recon/book/trading/order_request.ts";
import type { Entry } from "../../../recon/records/records.ts";
import type { SizedOrder } from "../../../recon/records/trading/verdict.ts";
import { marketFactsSchema } from "./market_facts.ts";

/** All that a step depends on beside the book. It is logged, so that a replay takes the same step. */
export const outlookSchema = z.object({
  now: z.number(),
  /** The markets that are trading: where the position is sold and stopped, and where it is offered. */
  home: z.string().optional(),
  markets: z.record(z.string(), marketFactsSchema),
  /** The exchange has just refused a sale, so for now the stops are what is wanted. */
  refused: z.literal(true).optional(),
  /** The same for an agent's exit that bonded placed. */
  deferred: z.literal(true).optional(),
  /** The price has been past the stop for long enough that the exchange should have sold. */
  overdue: z.literal(true).optional(),
  /** Something has lacked its stop for some seconds. */
  lasting: z.literal(true).optional(),
  /** An order that waits for its proof, such as a liquidation, may have closed the position. */
  mayBeGone: z.literal(true).optional(),
  /** This entry is about to be sent, and only its stops are asked for. */
  leaving: z.number().optional(),
});

export type Outlook = z.output<typeof outlookSchema>;

export type PlaceStep = Pick<
  Entry<"own_order">,
  "purpose" | "reason" | "order" | "follows" | "displaces" | "guards"
>;

export interface CancelStep {
  readonly cancel: OrderRequest;
  readonly reason: string;
  readonly moves?: true;
}

export type ProtectionStep = PlaceStep | CancelStep;

export function placing(
  purpose: PlaceStep["purpose"],
  reason: string,
  order: SizedOrder,
  displaced: readonly OrderRequest[],
): PlaceStep {
  const displaces = displaced.length === 0 ? undefined : displaced.map(({ seq }) => seq);
  return { purpose, reason, order, displaces };
}
