import * as z from "zod";
import {
  decimalSchema as decimal,
  ORDER_TYPES,
  SIDES,
  TIMES_IN_FORCE,
} from "../../../exchange/mod.ts";
import { marginSettingSchema } from "../../../exchange/values/contract.ts";
import { POSITION_SIDES, SELF_TRADE_MODES } from "../../../exchange/values/order.ts";
import { breachSchema } from "../breach.ts";

// A verdict on an order, as the log stores it.

export const termsSchema = z.object({
  symbol: z.string(),
  side: z.enum(SIDES),
  type: z.string(),
  quantity: decimal.optional(),
  quoteOrderQty: decimal.optional(),
  price: decimal.optional(),
  stopPrice: decimal.optional(),
  trailingDelta: z.number().optional(),
  timeInForce: z.string().optional(),
  goodTillDate: z.number().optional(),
  reduceOnly: z.literal(true).optional(),
  positionSide: z.enum(POSITION_SIDES).optional(),
  closePosition: z.literal(true).optional(),
  onLastPrice: z.literal(true).optional(),
});

const loneIntentSchema = termsSchema.extend({
  type: z.enum([...ORDER_TYPES, "OCO"]),
  timeInForce: z.enum(TIMES_IN_FORCE).optional(),
  stopLimitPrice: decimal.optional(),
  stopLoss: decimal.optional(),
  takeProfit: decimal.optional(),
  replaces: z.number().optional(),
  profit: z.object({
    stopPrice: decimal,
    trailingDelta: z.number().optional(),
    timeInForce: z.enum(TIMES_IN_FORCE).optional(),
  }).optional(),
  handling: z.object({
    selfTradePreventionMode: z.enum(SELF_TRADE_MODES).optional(),
    legs: z.array(z.object({
      icebergQty: decimal.optional(),
      strategyId: z.string().optional(),
      strategyType: z.string().optional(),
    })).readonly(),
  }).optional(),
});

export const intentSchema = loneIntentSchema.extend({
  pending: loneIntentSchema.omit({ symbol: true, side: true, quantity: true }).optional(),
  sequel: loneIntentSchema.omit({ symbol: true }).optional(),
});

const assetAmountSchema = z.object({ asset: z.string(), amount: decimal });

const dispatchSchema = z.object({
  intent: intentSchema,
  /** What is sent, where protection makes that other than the intent's own legs. */
  legs: z.array(termsSchema).optional(),
  /** The price from which a trailing stop among them starts. */
  trailsFrom: decimal.optional(),
});

/** An order that may go ahead: the intent as asked or as cut, and its worst case. */
export const sizedOrderSchema = dispatchSchema.extend({
  /** The sale that goes on the book once this entry has filled, for whatever it has bought. */
  carries: dispatchSchema.optional(),
  exit: z.boolean(),
  usd: decimal,
  gives: assetAmountSchema,
  gets: assetAmountSchema,
  /** For an entry on a contract: what the symbol is to be set to before it is sent. */
  margin: marginSettingSchema.optional(),
  /** Where it flips a position: the part that closes, which the three figures above leave out. */
  closes: z.object({ quantity: decimal, usd: decimal }).optional(),
});

const passed = {
  order: sizedOrderSchema,
  /** The limit that cut the order, if one did. */
  downsizedBy: breachSchema.optional(),
  warnings: z.array(breachSchema).optional(),
};

export const verdictSchema = z.discriminatedUnion("outcome", [
  z.object({ outcome: z.literal("ALLOW"), ...passed }),
  z.object({ outcome: z.literal("ASK"), ...passed, breach: breachSchema }),
  z.object({ outcome: z.literal("DENY"), breach: breachSchema }),
]);

export type Dispatch = z.output<typeof dispatchSchema>;
export type SizedOrder = z.output<typeof sizedOrderSchema>;
export type Verdict = z.output<typeof verdictSchema>;
