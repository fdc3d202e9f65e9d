import { Decimal } from "../../../exchange/mod.ts";
import type { RecordOf } from "../../records/records.ts";
import { agentsView } from "./agents_view.ts";
import { bookedOf, type OrderRequest } from "./order_request.ts";

/** An order that no verdict allowed: bonded's own, or the owner's. */
export type UnjudgedOrder =
  & Omit<RecordOf<"owner_order">, "type">
  & Pick<RecordOf<"own_order">, "agent">
  & Partial<Omit<RecordOf<"own_order">, "type">>;

/** It may take the place of an agent's order that was `moved`, or stand under an entry that is `guarded`. */
export function unjudgedRequest(
  record: UnjudgedOrder,
  at: number,
  { moved, guarded }: Partial<Record<"moved" | "guarded", OrderRequest>>,
): OrderRequest {
  const { seq, agent, mandateHash, reason, order, purpose, carriedBy, displaces } = record;
  const { legs, signedAt, listClientOrderId } = record.authorisation;
  const seen = moved && (moved.continues || moved.state === "placed")
    ? agentsView(moved)
    : undefined;
  return {
    ...{ seq, at, agent, mandateHash, reason, order, purpose, carriedBy, displaces },
    ...{ signedAt, listClientOrderId, legs: legs.map((leg) => ({ ...leg })) },
    asked: moved?.asked ?? order.intent,
    state: "sending",
    realised: moved?.realised ?? Decimal.ZERO,
    exitOf: moved
      ? moved.exitOf
      : purpose === "agents"
      ? carriedBy ?? record.follows ?? record.guards
      : undefined,
    ...guarded && { guards: guarded.seq, received: bookedOf(guarded) },
    continues: seen,
    failures: moved?.state === "placed" ? undefined : moved?.failures,
    ...moved?.recalled && { recalled: true },
    ...moved?.sequelTo && { sequelTo: moved.sequelTo },
    aliases: moved?.aliases,
    idempotencyKey: moved?.idempotencyKey,
  };
}
