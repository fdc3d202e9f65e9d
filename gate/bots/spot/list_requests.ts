import { Decimal, type Intent } from "../../../exchange/mod.ts";
import { isImmediate } from "../../../exchange/values/order.ts";
import { offers } from "../../trading/protection/market_facts.ts";
import { type Params, required } from "../binance/params.ts";
import { refusal } from "../binance/refusal.ts";
import {
  botOrder,
  COMMON,
  type LegNames,
  legParameters,
  type OrderForm,
  readLeg,
  type Size,
  sizeOf,
  under,
} from "./order_requests.ts";

/** A bot asks to sell a little less than it buys, to leave room for the fee. */
const LEAST_PENDING_SHARE = Decimal.of(99, 2);
const LIST = [...COMMON, "listClientOrderId"];

export const OCO: OrderForm = {
  takes: [...LIST, "side", "quantity", ...["above", "below"].flatMap(legParameters)],
  read(params) {
    const size = sizeOf(params);
    const legs = profitFirst(["above", "below"], size);
    const ids = [...legs, "list"].map((part) => `${part}ClientOrderId`);
    return botOrder(params, readOco(params, legs, size), ids);
  },
};

const OLD_LIMIT: Readonly<Record<string, string>> = {
  ...{ price: "price", icebergQty: "limitIcebergQty" },
  ...{ strategyId: "limitStrategyId", strategyType: "limitStrategyType" },
};
const OLD_STOP: Readonly<Record<string, string>> = {
  ...{ stopPrice: "stopPrice", trailingDelta: "trailingDelta", price: "stopLimitPrice" },
  ...{ timeInForce: "stopLimitTimeInForce", icebergQty: "stopIcebergQty" },
  ...{ strategyId: "stopStrategyId", strategyType: "stopStrategyType" },
};
const OLD_IDS = ["limit", "stop", "list"].map((part) => `${part}ClientOrderId`);

/** The form that Binance has deprecated, and that many bots still send. */
export const OLD_OCO: OrderForm = {
  takes: [
    ...COMMON,
    "side",
    "quantity",
    ...OLD_IDS,
    ...[OLD_LIMIT, OLD_STOP].flatMap(Object.values),
  ],
  read(params) {
    const size = sizeOf(params);
    const among = (names: typeof OLD_STOP): LegNames => (term) => names[term] ?? "";
    const stopType = params.amountIfAny("stopLimitPrice") ? "STOP_LOSS_LIMIT" : "STOP_LOSS";
    const maker = readLeg(params, among(OLD_LIMIT), size, "LIMIT_MAKER");
    return botOrder(
      params,
      ocoOf(maker, readLeg(params, among(OLD_STOP), size, stopType)),
      OLD_IDS,
    );
  },
};

/** An order, and the one that follows its fill. An OPO's second has no size: it sells what was bought. */
export function triggering(kind: "OTO" | "OTOCO" | "OPO" | "OPOCO"): OrderForm {
  const pair = kind.endsWith("CO") ? ["pendingAbove", "pendingBelow"] as const : undefined;
  const sizes = ["workingSide", "workingQuantity", "pendingSide"];
  const isSized = kind.startsWith("OTO");
  return {
    takes: [
      ...LIST,
      ...sizes,
      ...isSized ? ["pendingQuantity"] : [],
      ...["working", ...pair ?? ["pending"]].flatMap(legParameters),
    ],
    read(params, rules) {
      const working = readLeg(params, under("working"), sizeOf(params, under("working")));
      if (!working.type.startsWith("LIMIT")) {
        throw unsupported(`The working order of an ${kind} is a LIMIT or a LIMIT_MAKER.`);
      }
      const quantity = isSized
        ? required("pendingQuantity", params.amount("pendingQuantity"))
        : working.quantity;
      const size = { ...sizeOf(params, under("pending")), quantity };
      const legs = pair && profitFirst(pair, size);
      const next = legs ? readOco(params, legs, size) : readLeg(params, under("pending"), size);
      const ids = ["working", ...legs ?? ["pending"], "list"].map((part) => `${part}ClientOrderId`);
      const lacksOpo = isSized && rules !== undefined && !offers(rules, "OPO");
      if (canCarry(working, next) && !lacksOpo) {
        const { symbol: _symbol, side: _side, quantity: _quantity, ...pending } = next;
        return botOrder(params, { ...working, pending }, ids);
      }
      if (!isSized) throw unsupported(`An ${kind} is a buy and then a sale, both of which rest.`);
      const { symbol: _symbol, ...sequel } = next;
      return botOrder(params, { ...working, sequel }, ids);
    },
  };
}

/**
 * Only a sale of all that was bought is left to the exchange. An entry must be judged when it is
 * placed, and a sale of a part would take the place of the stop under the whole.
 */
function canCarry(working: Intent, next: Intent): boolean {
  const [bought = Decimal.ZERO, sold = Decimal.ZERO] = [working.quantity, next.quantity];
  return working.side === "BUY" && next.side === "SELL" && ![working, next].some(isImmediate) &&
    sold.atMost(bought) && sold.atLeast(bought.times(LEAST_PENDING_SHARE));
}

type Pair = readonly [string, string];

function profitFirst([above, below]: Pair, { side }: Size): Pair {
  return side === "SELL" ? [above, below] : [below, above];
}

function readOco(params: Params, [profit, stop]: Pair, size: Size): Intent {
  return ocoOf(readLeg(params, under(profit), size), readLeg(params, under(stop), size));
}

function ocoOf(first: Intent, stop: Intent): Intent {
  const { symbol, side, quantity, price, stopPrice, trailingDelta, timeInForce } = first;
  if (!/^(LIMIT_MAKER|TAKE_PROFIT)/.test(first.type) || !stop.type.startsWith("STOP_LOSS")) {
    const [gain, loss] = side === "SELL" ? ["above", "below"] : ["below", "above"];
    throw unsupported(
      `A ${side} OCO has a LIMIT_MAKER or a take-profit ${gain}, and a stop-loss ${loss}.`,
    );
  }
  const handling = first.handling ?? stop.handling;
  return {
    ...{ symbol, side, type: "OCO", quantity, price },
    ...{ stopPrice: stop.stopPrice, stopLimitPrice: stop.price },
    ...{ trailingDelta: stop.trailingDelta, timeInForce: stop.timeInForce },
    profit: stopPrice && { stopPrice, trailingDelta, timeInForce },
    handling: handling &&
      { ...handling, legs: [first, stop].map((leg) => leg.handling?.legs[0] ?? {}) },
  };
}

function unsupported(message: string): Error {
  return refusal("unsupportedOrder", message);
}
