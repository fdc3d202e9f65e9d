import { Decimal, type SymbolRules } from "../../../exchange/mod.ts";
import {
  type Handling,
  type Intent,
  ORDER_TYPES,
  SELF_TRADE_MODES,
  SIDES,
  TIMES_IN_FORCE,
} from "../../../exchange/values/order.ts";
import { intentOf } from "../../trading/intent.ts";
import { type Params, required } from "../binance/params.ts";
import { newClientId } from "../binance/placing.ts";
import { refusal } from "../binance/refusal.ts";

const DETAILS = ["ACK", "RESULT", "FULL"] as const;
const LEG_TERMS = [
  ...["type", "price", "stopPrice", "trailingDelta", "timeInForce"],
  ...["icebergQty", "strategyId", "strategyType"],
] as const;

export type Detail = typeof DETAILS[number];

export interface BotOrder {
  readonly intent: Intent;
  /** One for each leg, and then a list's own. */
  readonly aliases: string[];
  readonly detail: Detail;
}

/** One of Binance's ways to spell an order. */
export interface OrderForm {
  readonly takes: readonly string[];
  /** The symbol's `rules` are absent until the exchange has been reached. */
  read(params: Params, rules?: SymbolRules): BotOrder;
}

/** What a request calls each term of one leg. */
export type LegNames = (term: string) => string;

export const COMMON = ["symbol", "newOrderRespType", "selfTradePreventionMode"];

export const ORDER: OrderForm = {
  takes: [...COMMON, ...LEG_TERMS, "side", "quantity", "quoteOrderQty", "newClientOrderId"],
  read(params) {
    const size = { ...sizeOf(params), quoteOrderQty: params.amountIfAny("quoteOrderQty") };
    const intent = readLeg(params, under(""), size);
    const usual = intent.type === "MARKET" || intent.type === "LIMIT" ? "FULL" : "ACK";
    return botOrder(params, intent, ["newClientOrderId"], usual);
  },
};

/** Under "above", `stopPrice` is `aboveStopPrice`. */
export function under(prefix: string): LegNames {
  return (term) => prefix === "" ? term : prefix + term.charAt(0).toUpperCase() + term.slice(1);
}

export function legParameters(prefix: string): string[] {
  return [...LEG_TERMS, "clientOrderId"].map(under(prefix));
}

export type Size = Pick<Intent, "symbol" | "side" | "quantity" | "quoteOrderQty">;

export function sizeOf(params: Params, name: LegNames = under("")): Size {
  return {
    symbol: params.symbol(),
    side: required(name("side"), params.choice(name("side"), SIDES)),
    quantity: params.amountIfAny(name("quantity")),
  };
}

/** One exchange order. Its type is read too, unless the form fixes it. */
export function readLeg(
  params: Params,
  name: LegNames,
  size: Size,
  fixedType?: Intent["type"],
): Intent {
  const type = fixedType ?? required(name("type"), params.choice(name("type"), ORDER_TYPES));
  const trailingDelta = Number(params.text(name("trailingDelta"), /^\d{1,4}$/)) || undefined;
  const stopPrice = params.amountIfAny(name("stopPrice"));
  if (trailingDelta && !/^(STOP_LOSS|TAKE_PROFIT)/.test(type)) {
    throw refusal("combination", `A ${type} order takes no ${name("trailingDelta")}.`);
  }
  if (trailingDelta && !stopPrice && type.startsWith("TAKE_PROFIT")) {
    throw refusal(
      "unsupportedOrder",
      "A take-profit that trails from now on is a stop. Send it as one.",
    );
  }
  const { stopPrice: _, ...terms } = intentOf({
    ...size,
    type,
    price: params.amountIfAny(name("price")),
    // A stop that trails needs no price, so any stands in while the other terms are checked.
    stopPrice: trailingDelta ? Decimal.ONE : stopPrice,
    timeInForce: params.choice(name("timeInForce"), TIMES_IN_FORCE),
  });
  const handling = handlingOf(params, name, terms);
  return {
    ...terms,
    ...stopPrice && { stopPrice },
    ...trailingDelta && { trailingDelta },
    ...handling && { handling },
  };
}

function handlingOf(
  params: Params,
  name: LegNames,
  { price, timeInForce = "GTC" }: Intent,
): Handling | undefined {
  const selfTradePreventionMode = params.choice("selfTradePreventionMode", SELF_TRADE_MODES);
  const leg = {
    icebergQty: params.amountIfAny(name("icebergQty")),
    strategyId: params.id(name("strategyId")),
    strategyType: params.id(name("strategyType")),
  };
  if (leg.icebergQty && (price === undefined || timeInForce !== "GTC")) {
    throw refusal("combination", `Only a GTC order with a price takes ${name("icebergQty")}.`);
  }
  const isPlain = !selfTradePreventionMode && Object.values(leg).every((value) => !value);
  return isPlain ? undefined : { selfTradePreventionMode, legs: [leg] };
}

export function botOrder(
  params: Params,
  intent: Intent,
  idNames: readonly string[],
  usual: Detail = "FULL",
): BotOrder {
  return {
    intent,
    aliases: idNames.map((name) => params.clientId(name) ?? newClientId()),
    detail: params.choice("newOrderRespType", DETAILS) ?? usual,
  };
}
