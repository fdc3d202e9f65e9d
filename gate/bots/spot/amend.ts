import { requestByClientId } from "../../../recon/mod.ts";
import { amend } from "../../spot/amend.ts";
import type { Routes } from "../binance/endpoint.ts";
import { required } from "../binance/params.ts";
import { passedOn, refusal, unknownOutcome } from "../binance/refusal.ts";
import { namedOrder, requireSettled } from "../binance/bot.ts";
import type { Bot } from "./bot.ts";
import { isOpen, namesOf, ordersOf } from "../binance/own_orders.ts";
import { amendReport } from "./reports.ts";

export const AMEND_ROUTES: Routes<Bot> = {
  "PUT /api/v3/order/amend/keepPriority": {
    method: "order.amend.keepPriority",
    takes: ["symbol", "orderId", "origClientOrderId", "newClientOrderId", "newQty"],
    answer: amendOrder,
  },
};

/** With no new client id, the order keeps its own. */
async function amendOrder(bot: Bot): Promise<object> {
  const { agents, orders, params, claimed } = bot;
  const { session, session: { journal } } = agents.gateway;
  const quantity = required("newQty", params.amount("newQty"));
  const named = namedOrder(bot, "orderId", "origClientOrderId");
  if (named !== undefined) await requireSettled(bot, named.request);
  const own = named?.order();
  if (own?.order.status === "PENDING_NEW" && own.request.asked.sequel) {
    throw refusal("amendRejected", "That order can be amended once the one before it has filled.");
  }
  const sent = own && isOpen(own) && requestByClientId(journal, own.order.clientOrderId);
  if (!own || !sent) throw refusal("noSuchOrder", "Order does not exist.");

  const alias = params.clientId("newClientOrderId") ?? own.alias;
  const renames = alias !== own.alias;
  if (
    renames && (claimed.has(alias) || orders.live().some(({ aliases }) => aliases?.includes(alias)))
  ) {
    throw refusal("amendRejected", "Duplicate order sent.");
  }
  const aliases = renames
    ? namesOf(own.request).map((name) => name === own.alias ? alias : name)
    : undefined;
  claimed.add(alias);
  const result = await agents.settled(sent)
    .then((latest) => amend(session, latest, { quantity, aliases }))
    .finally(() => claimed.delete(alias));
  if (result.outcome === "refused") {
    const { code, message } = result;
    throw code === undefined
      ? refusal("amendRejected", message)
      : passedOn(code, message, "amendRejected");
  }
  const now = ordersOf(orders.afresh(own.request)).find(({ order }) =>
    order.orderId === own.order.orderId
  );
  if (result.outcome === "unknown" || now === undefined) throw unknownOutcome();
  return amendReport(now, own.alias, journal.log.nextSeq - 1);
}
