import { Int64 } from "../../../exchange/binance/common/wire_json.ts";
import { isFinal, SIDES } from "../../../exchange/mod.ts";
import { isUnbooked, type OrderRequest } from "../../../recon/book/trading/order_request.ts";
import { requestByClientId } from "../../../recon/mod.ts";
import { latestOf } from "../../../recon/trading/lookups.ts";
import { isNotReplaced } from "../../trading/replacement.ts";
import { requireOrder } from "../binance/bot.ts";
import { cancel } from "../binance/cancelling.ts";
import { type OwnOrder, stampOf } from "../binance/own_orders.ts";
import { required } from "../binance/params.ts";
import { placedOrder, type Wording } from "../binance/placing.ts";
import { passedOn, refusal, unknownOutcome } from "../binance/refusal.ts";
import { type Bot, namedPlain } from "./bot.ts";
import { orderRow } from "./reports.ts";

export const MODIFY_PARAMETERS = [
  ...["symbol", "orderId", "origClientOrderId", "side", "quantity", "price"],
  ...["priceMatch", "modifyId"],
];

/** What is left is judged as a new order, and the old one stays unless that passes. */
export async function modify(bot: Bot, wording: Wording): Promise<object> {
  const { agent, agents, params } = bot;
  const { journal } = agents.gateway.session;
  const side = required("side", params.choice("side", SIDES));
  const quantity = required("quantity", params.amount("quantity"));
  const price = required("price", params.amount("price"));
  const modifyId = params.id("modifyId");
  params.choice("priceMatch", ["NONE"]);

  const named = namedPlain(bot);
  const { request } = await requireOrder(bot, named);
  const sent = requestByClientId(journal, stampOf(request));
  // An earlier modify may still be on its way.
  const latest = sent && await agents.settled(sent);
  const own = await requireOrder(bot, named);
  const { asked } = own.request;
  if (latest === undefined || isFinal(own.order.status)) {
    throw refusal("noSuchOrder", "Order does not exist.");
  }
  requireModifiable(own);
  if (side !== asked.side) throw refusal("illegal", "A modify cannot change the order's side.");
  if (asked.price?.equals(price) && asked.quantity?.equals(quantity)) {
    throw refusal("sameOrder", "No need to modify the order.");
  }
  if (isUnbooked(latest)) {
    throw refusal("unavailable", "The order has just traded. Modify it again in a moment.");
  }

  const { filled } = own.order;
  if (quantity.atMost(filled)) await cancel(bot, own.request);
  else {
    const intent = { ...asked, price, quantity: quantity.minus(filled) };
    const submission = { agent, intent, exact: true, modifies: { filled } } as const;
    const outcome = await agents.replace(stampOf(latest), submission);
    if (isNotReplaced(outcome)) throw refusal("orderRejected", outcome.explanation);
    placedOrder(bot, outcome, wording);
    requirePlaced(latestOf(journal, latest));
  }
  return { ...orderRow(await requireOrder(bot, named)), modifyId: modifyId && new Int64(modifyId) };
}

/** Once the old order is cancelled, the outcome tells of the two as one, and not of the new one. */
function requirePlaced({ state, ending }: OrderRequest): void {
  if (state === "placed") return;
  throw ending ? passedOn(ending.code, ending.message, "orderRejected") : unknownOutcome();
}

/** The exits that an agent's tools attach to an entry would not follow it. */
function requireModifiable({ request: { asked, purpose } }: OwnOrder): void {
  if (!asked.type.startsWith("LIMIT") || asked.stopLoss || asked.takeProfit || purpose) {
    throw refusal("limitOnly", "Only limit order is supported.");
  }
}
