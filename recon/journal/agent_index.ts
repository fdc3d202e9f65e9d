// Where the archive files each finished request, so that an agent's page of history is one range of
// keys, however many orders it and the others have had.

import { botsView, soldBeside } from "../book/trading/agents_view.ts";
import { boundOrders, isShownToBots, type OrderRequest } from "../book/trading/order_request.ts";
import { workingIdOf } from "../book/trading/sequel_view.ts";

/** What a bot can page through. */
export type Table = "orders" | "stops" | "trades" | "lists";

/** Names a run of keys. Each is an id, or a time and then an id, and leads to a request's seq. */
export type Shelf = string & { readonly brand: "shelf" };

export function requestsShelf(agent: string, symbol = ""): Shelf {
  return `finished/${agent}/${symbol}/` as Shelf;
}

export function tableShelf(table: Table, by: "id" | "time", agent: string, symbol = ""): Shelf {
  return `${table}-by-${by}/${agent}/${symbol}/` as Shelf;
}

export type Place = readonly [shelf: Shelf, ...position: (string | number)[]];

/** A request that bonded has moved is filed once, when the last order that carries it on has ended. */
export function placesOf(request: OrderRequest): Place[] {
  const { agent, state, continued, asked: { symbol } } = request;
  if (continued || state === "approved") return [];
  const places: Place[] = [symbol, undefined].map((on) => [requestsShelf(agent, on), request.seq]);
  if (!isShownToBots(request)) return places;

  const file = (table: Table, id: string | number, at: number, on?: string, under: string[] = []) =>
    places.push([tableShelf(table, "id", agent, on), ...under, id], [
      tableShelf(table, "time", agent, on),
      at,
      id,
    ]);
  const seen = botsView(request);
  // A sequel that is due is filed once it has ended, and its list with it.
  const { ended: orders = [], due } = Object.groupBy(
    boundOrders(seen),
    ({ status }) => status === "PENDING_NEW" ? "due" : "ended",
  );
  for (const { orderId, updatedAt, fills } of orders.concat(soldBeside(request) ?? [])) {
    // A contract's stops are a book of their own, and have an `a` before their ids.
    const table = orderId.startsWith("a") ? "stops" : "orders";
    const working = request.sequelTo || request.asked.sequel ? workingIdOf(orderId) : undefined;
    file(table, orderId.replace("a", ""), updatedAt, symbol, working ? [working] : []);
    for (const { tradeId, at } of fills) file("trades", tradeId, at, symbol);
  }
  const isList = seen.legs.filter(({ firedAs }) => !firedAs).length > 1 || seen.asked.pending ||
    request.sequelTo !== undefined;
  if (isList && !due && orders.length > 0) {
    file(
      "lists",
      (request.sequelTo ?? seen).seq,
      Math.max(...orders.map(({ updatedAt }) => updatedAt)),
    );
  }
  return places;
}
