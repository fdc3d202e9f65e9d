import { type Intent, nextOf, partsOf, sequelOf } from "../../../exchange/values/order.ts";
import type { Objection } from "../../clauses/meaning.ts";
import type { ValuedOrder } from "../proposed_order.ts";

type Check = (proposal: ValuedOrder) => Objection | undefined;

/** The first objection to any part of the order, each taken as an order by itself. */
export function inAnyPart(proposal: ValuedOrder, check: Check): Objection | undefined {
  return proposal.intent.profit
    ? firstTo(partsOf(proposal.intent), proposal, check)
    : check(proposal);
}

/** The same, and then to the order that is to follow it. For what does not depend on the market. */
export function inAnyPartOrNext(proposal: ValuedOrder, check: Check): Objection | undefined {
  const next = nextOf(proposal.intent);
  return inAnyPart(proposal, check) ?? (next && firstTo(partsOf(next), proposal, check));
}

/** A sequel is judged when it is due, but one that the exchange never takes is refused at once. */
export function inItOrSequel(proposal: ValuedOrder, check: Check): Objection | undefined {
  const intent = sequelOf(proposal.intent);
  return check(proposal) ?? (intent && check({ ...proposal, intent }));
}

function firstTo(
  parts: readonly Intent[],
  proposal: ValuedOrder,
  check: Check,
): Objection | undefined {
  return parts.map((intent) => check({ ...proposal, intent })).find(Boolean);
}
