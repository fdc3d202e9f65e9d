import type { OrderRequest } from "../../../recon/mod.ts";
import { isLive } from "../../trading/cancels.ts";
import type { OrderReply } from "../../trading/order_reply.ts";
import { isNotReplaced } from "../../trading/replacement.ts";
import { namedOrder, requireSettled } from "../binance/bot.ts";
import { cancel, cancelEach, unknownOrder } from "../binance/cancelling.ts";
import type { Route, Routes } from "../binance/endpoint.ts";
import { isList, ordersOf, stampOf } from "../binance/own_orders.ts";
import { required } from "../binance/params.ts";
import {
  claiming,
  newClientId,
  placedOrder,
  requireAllowed,
  submit,
  type Wording,
} from "../binance/placing.ts";
import { attempt, Refusal, refusal, unknownOutcome } from "../binance/refusal.ts";
import { commissionRates } from "./account_routes.ts";
import { type Bot, namedList } from "./bot.ts";
import { OCO, OLD_OCO, triggering } from "./list_requests.ts";
import { type BotOrder, ORDER, type OrderForm } from "./order_requests.ts";
import { cancelReport, listReport, placedReport } from "./reports.ts";

const RESTRICTIONS = ["ONLY_NEW", "ONLY_PARTIALLY_FILLED"] as const;
const REPLACE_MODES = ["STOP_ON_FAILURE", "ALLOW_FAILURE"] as const;

/** What a cancel's three ids are called: the order's, its client id, and the cancel's own. */
type IdNames = readonly [orderId: string, alias: string, cancelId: string];
const CANCEL_IDS: IdNames = ["orderId", "origClientOrderId", "newClientOrderId"];
const REPLACE_IDS: IdNames = ["cancelOrderId", "cancelOrigClientOrderId", "cancelNewClientOrderId"];

function placing(method: string, { takes, read }: OrderForm): Route<Bot> {
  function answer(bot: Bot): Promise<object> {
    const { params, agents: { gateway: { session: { market } } } } = bot;
    return place(bot, read(params, market.rules(params.symbol())));
  }
  return { method, takes, places: true, answer };
}

function cancelling(
  method: string,
  takes: readonly string[],
  answer: Route<Bot>["answer"],
): Route<Bot> {
  return { method, takes: ["symbol", ...takes], lane: "urgent", answer };
}

export const TRADING_ROUTES: Routes<Bot> = {
  "POST /api/v3/order": placing("order.place", ORDER),
  "POST /api/v3/orderList/oco": placing("orderList.place.oco", OCO),
  "POST /api/v3/order/oco": placing("orderList.place", OLD_OCO),
  "POST /api/v3/orderList/oto": placing("orderList.place.oto", triggering("OTO")),
  "POST /api/v3/orderList/otoco": placing("orderList.place.otoco", triggering("OTOCO")),
  "POST /api/v3/orderList/opo": placing("orderList.place.opo", triggering("OPO")),
  "POST /api/v3/orderList/opoco": placing("orderList.place.opoco", triggering("OPOCO")),
  "POST /api/v3/order/test": {
    method: "order.test",
    takes: [...ORDER.takes, "computeCommissionRates"],
    answer: test,
  },
  "POST /api/v3/order/cancelReplace": {
    method: "order.cancelReplace",
    takes: [
      ...ORDER.takes,
      ...REPLACE_IDS,
      "cancelReplaceMode",
      "cancelRestrictions",
      "orderRateLimitExceededMode",
    ],
    answer: cancelReplace,
  },
  "DELETE /api/v3/order": cancelling(
    "order.cancel",
    [...CANCEL_IDS, "cancelRestrictions"],
    cancelOrder,
  ),
  "DELETE /api/v3/orderList": cancelling("orderList.cancel", [
    "orderListId",
    "listClientOrderId",
    "newClientOrderId",
  ], cancelList),
  "DELETE /api/v3/openOrders": cancelling("openOrders.cancelAll", [], cancelAll),
};

async function place(bot: Bot, order: BotOrder): Promise<object> {
  const outcome = await submit(bot, order, WORDING);
  return reportOf(bot, outcome, order);
}

/** Throws unless the exchange has the order. */
function reportOf(bot: Bot, outcome: OrderReply, { detail }: BotOrder): object {
  const first = placedOrder(bot, outcome, WORDING);
  if (ordersOf(first.request).length < first.request.legs.length) throw unknownOutcome();
  return isList(first.request)
    ? listReport(first.request, (own) => placedReport(own, detail))
    : placedReport(first, detail);
}

async function test(bot: Bot): Promise<object> {
  const { intent } = ORDER.read(bot.params);
  await requireAllowed(bot, intent, WORDING);
  return bot.params.flag("computeCommissionRates") ? await commissionRates(bot, intent.side) : {};
}

const WORDING: Wording = {
  duplicate: () => refusal("orderRejected", "Duplicate order sent."),
};

/** A cancel whose parameters have all been read. */
interface AskedCancel {
  /** The order to cancel, or why there is none. */
  target(): OrderRequest | Refusal;
  /** Once it is cancelled. */
  report(): object;
}

function readCancel(bot: Bot, [idName, aliasName, cancelName]: IdNames): AskedCancel {
  const named = namedOrder(bot, idName, aliasName);
  const cancelId = bot.params.clientId(cancelName) ?? newClientId();
  const only = bot.params.choice("cancelRestrictions", RESTRICTIONS);
  return {
    target() {
      if (named === undefined || !isLive(named.request)) return unknownOrder();
      return only === undefined || only === `ONLY_${named.order()?.order.status}`
        ? named.request
        : refusal("cancelRejected", "Order was not canceled due to cancel restrictions.");
    },
    report() {
      const own = named?.order();
      if (own === undefined) throw unknownOutcome();
      return cancelReport(own, cancelId);
    },
  };
}

async function cancelOrder(bot: Bot): Promise<object> {
  const asked = readCancel(bot, CANCEL_IDS);
  const target = asked.target();
  if (target instanceof Refusal) throw target;
  await cancel(bot, target);
  return asked.report();
}

async function cancelList(bot: Bot): Promise<object> {
  const symbol = bot.params.symbol();
  const cancelId = bot.params.clientId("newClientOrderId") ?? newClientId();
  const request = namedList(bot, "listClientOrderId");
  if (request?.asked.symbol !== symbol) throw unknownOrder();
  await cancel(bot, request);
  return listReport(bot.orders.afresh(request), (own) => cancelReport(own, cancelId));
}

async function cancelAll(bot: Bot): Promise<object[]> {
  const cancelId = newClientId();
  const cancelled = await cancelEach(bot, bot.orders.live(bot.params.symbol()));
  const reports = cancelled.flatMap((request) =>
    isList(request)
      ? [listReport(request, (own) => cancelReport(own, cancelId))]
      : ordersOf(request).map((own) => cancelReport(own, cancelId))
  );
  if (reports.length === 0) throw unknownOrder();
  return reports;
}

/** The new order is judged first, so one that is denied leaves the old one where it is. */
async function cancelReplace(bot: Bot): Promise<object> {
  const mode = required("cancelReplaceMode", bot.params.choice("cancelReplaceMode", REPLACE_MODES));
  bot.params.choice("orderRateLimitExceededMode", ["DO_NOTHING"]);
  const order = ORDER.read(bot.params);
  const [cancelResponse, replacement] = await replace(bot, readCancel(bot, REPLACE_IDS), order);
  const newOrderResponse = replacement ??
    (mode === "STOP_ON_FAILURE" ? null : await attempt(() => place(bot, order)));
  if (isUnknown(newOrderResponse)) throw newOrderResponse;
  const resultOf = (response: object | null): string =>
    response === null ? "NOT_ATTEMPTED" : response instanceof Refusal ? "FAILURE" : "SUCCESS";
  const [cancelResult, newOrderResult] = [cancelResponse, newOrderResponse].map(resultOf);
  const data = { cancelResult, newOrderResult, cancelResponse, newOrderResponse };
  if (cancelResult === "SUCCESS" && newOrderResult === "SUCCESS") return data;
  throw cancelResult === "SUCCESS" || newOrderResult === "SUCCESS"
    ? refusal("halfReplaced", "Order cancel-replace partially failed.", { data })
    : refusal("notReplaced", "Order cancel-replace failed.", { data });
}

/** Each half's report or refusal. The second is absent if the cancel failed before it was tried. */
async function replace(
  bot: Bot,
  cancel: AskedCancel,
  order: BotOrder,
): Promise<[cancelled: object, placed?: object]> {
  const { agents, orders } = bot;
  const old = cancel.target();
  if (old instanceof Refusal) return [old];
  await requireSettled(bot, old);
  const stamp = stampOf(old);
  const outcome = await attempt(() =>
    claiming(bot, order, WORDING, (submission) => agents.replace(stamp, submission), old)
  );
  const kept = refusal("cancelRejected", "The order was kept, as its replacement failed.");
  if (outcome instanceof Refusal) return [kept, outcome];

  const now = orders.afresh(old);
  const cancelFailed = isLive(now)
    ? refusal("cancelRejected", outcome.explanation)
    : unknownOrder();
  if (isNotReplaced(outcome)) return [cancelFailed];
  const placed = await attempt(async () => await reportOf(bot, outcome, order));
  if (!(placed instanceof Refusal)) return [cancel.report(), placed];
  if (outcome.status === "DENIED") return [kept, placed];
  const cancelled = ordersOf(now).some(({ order }) => order.status === "CANCELED");
  if (cancelled && !isLive(now)) return [cancel.report(), placed];
  const neverTried = outcome.status === "FAILED" &&
    (outcome.code ?? cancelFailed.code) === cancelFailed.code;
  return neverTried ? [cancelFailed] : [kept, placed];
}

function isUnknown(response: object | null): boolean {
  return response instanceof Refusal && response.code === unknownOutcome().code;
}
