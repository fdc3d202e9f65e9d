import * as z from "zod";
import { decimalSchema as decimal, SIDES } from "../../../exchange/mod.ts";
import { POSITION_SIDES } from "../../../exchange/values/order.ts";
import { amounts, decided, exchangeOrder, record, seq, text, time } from "../fields.ts";
import { intentSchema, sizedOrderSchema, termsSchema, verdictSchema } from "./verdict.ts";

const source = z.enum(["reply", "stream", "history"]);

const authorisation = z.object({
  signedAt: time,
  legs: z.array(z.object({ clientOrderId: text, terms: termsSchema })),
  listClientOrderId: text.optional(),
});

/** The records of every venue that takes orders. */
export const TRADING_RECORDS = [
  record("decision", {
    ...decided,
    intent: intentSchema,
    verdict: verdictSchema,
    /** A bot's own client ids: one for each leg, then an OCO's for the list. */
    aliases: z.array(text).optional(),
    /** From a bot, which expects neither a cut nor a wait. It turns both into DENY. */
    exact: z.literal(true).optional(),
    /** The order whose `sequel` this is. */
    sequelTo: seq.optional(),
    /** To its bot it is the order that it replaces, which had `filled` that much. */
    modifies: z.object({ filled: decimal }).optional(),
    /** Present exactly when the order may be sent. */
    authorisation: authorisation.optional(),
  }),
  /** An order that bonded places by itself, to protect or to close an agent's position. */
  record("own_order", {
    agent: text,
    /** Its own `stop`, a `sale` at the market, or an exit that is the agent's. */
    purpose: z.enum(["stop", "sale", "agents"]),
    reason: text,
    mandateHash: text,
    order: sizedOrderSchema,
    authorisation,
    /** The entry that it is sent with, which is the record before it. */
    carriedBy: seq.optional(),
    /** The request that was owed it: an entry with exits, or an order that was moved. */
    follows: seq.optional(),
    /** On a contract: the entry that it protects, from before that fills. */
    guards: seq.optional(),
    /** The requests that hold its coins. It is sent only if they end with no further fill. */
    displaces: z.array(seq).optional(),
    /** What the market showed. Absent when it is carried, since the entry's verdict gives it. */
    facts: z.unknown().optional(),
  }),
  /** An order of the owner's. No mandate judges it, and what it trades is no agent's. */
  record("owner_order", { mandateHash: text, order: sizedOrderSchema, authorisation }),
  /** The fills that the log has of these lost orders were that agent's. */
  record("fills_taken_back", { orders: z.array(z.object({ ...exchangeOrder, agent: text })) }),
  /** An order whose authorisation the log has lost, or an OCO's two, is bonded's again. */
  record("taken_back", {
    agent: text,
    mandateHash: text,
    orderIds: z.array(text),
    placedAt: time,
    order: sizedOrderSchema,
    /** As in `own_order`. */
    purpose: z.enum(["stop", "agents"]).optional(),
    carriedBy: seq.optional(),
  }),
  /** Positions are being sold: that agent's or all agents', in those assets or in all. */
  record("closing", {
    agent: text.optional(),
    assets: z.array(text).optional(),
    reason: text,
    /** The index in the mandate of the limit that asks for it. Absent when the owner does. */
    clause: z.number().optional(),
    /** The prices at which a limit that is not on losses asked for it. */
    moment: z.object({ now: time, usd: amounts }).optional(),
  }),
  /** That closing is over. Unless it was `lifted` before, nothing but dust is left. */
  record("closed", { closing: seq, lifted: z.literal(true).optional() }),
  /** The worst so far of a limit with `else close`, and the prices that gave it. */
  record("limit_reached", {
    clause: z.number(),
    loss: decimal,
    base: decimal.optional(),
    /** When it was first reached. */
    at: time,
    moment: z.object({ now: time, usd: amounts }),
  }),
  /** A position has lacked its stop, or has not been sold, for some seconds. bonded keeps trying. */
  record("unprotected", {
    agent: text,
    asset: text,
    side: z.enum(POSITION_SIDES).optional(),
    reason: text,
  }),
  /** The owner was shown what a held order is worth now. An approval covers little more. */
  record("shown", { held: seq, usd: decimal }),
  record("cancel", {
    authorisation: seq,
    by: text,
    reason: text.optional(),
    cancelId: text,
    /** What is left of the order is to be placed again, unless something else takes its coins. */
    moves: z.literal(true).optional(),
  }),
  /** The agent asked for a lower quantity. An `order` record shows whether the exchange made it so. */
  record("amend", {
    authorisation: seq,
    by: text,
    quantity: decimal,
    /** The bot's client ids from then on, where it has changed one. */
    aliases: z.array(text).optional(),
  }),
  record("cancel_refused", { authorisation: seq, code: z.number().optional(), message: text }),
  /** Each symbol's base and quote asset. */
  record("pairs", { pairs: z.record(text, z.tuple([text, text])) }),
  /** An order was seen for the first time, or has changed. */
  record("order", {
    ...exchangeOrder,
    /** The id that it was placed under, as far as that is known. */
    clientOrderId: text,
    origin: z.enum(["bonded", "baseline", "owner", "outside", "forced"]),
    authorisation: seq.optional(),
    /** It was renamed before it was ever seen, and was recognised by its terms and its time. */
    inferred: z.literal(true).optional(),
    terms: termsSchema,
    status: text,
    /** Why it expired, in the exchange's words. */
    reason: text.optional(),
    /** The id of the order that a stop on a contract has become. */
    firedAs: text.optional(),
    filled: decimal,
    createdAt: time.optional(),
    updatedAt: time,
    source,
  }),
  /** The exchange gave an order a status that bonded does not know. It goes on counting as live. */
  record("unknown_status", { ...exchangeOrder, status: text, evidence: text }),
  /** The exchange no longer knows a live order: it was archived, delisted or wiped. */
  record("vanished", exchangeOrder),
  record("fill", {
    ...exchangeOrder,
    tradeId: text,
    /** Absent when the order was not bonded's. */
    agent: text.optional(),
    side: z.enum(SIDES),
    base: text,
    quote: text,
    price: decimal,
    quantity: decimal,
    quoteQuantity: decimal,
    fee: decimal,
    feeAsset: text,
    /** On a contract: the gain that the exchange put into the wallet. */
    realised: decimal.optional(),
    /** On a contract: its mark price then, where that was known. */
    mark: decimal.optional(),
    /** The dollar values of the fill and of its fee. Zero where someone else's had no price. */
    usd: decimal,
    feeUsd: decimal,
    at: time,
    source,
  }),
  /** Dollar prices. A dollar coin has one when it leaves its peg, and 1 when it is back. */
  record("mark", { prices: amounts }),
  /** An asset's dollar prices, from candles, in a gap that the log had up to `through`. */
  record("past_prices", { asset: text, prices: z.array(z.tuple([time, decimal])), through: time }),
  /** The exchange has no market for an asset that is held. It counts as worth nothing from now. */
  record("delisted", { asset: text }),
  record("outside_cancel", { ...exchangeOrder, authorisation: seq, evidence: text }),
  /** A long sweep began `at`, of every symbol that has not been checked since `from`. */
  record("sweep", { from: time, at: time }),
  /** These symbols' histories were read up to `through`. A cursor is the order id to go on from. */
  record("checked", {
    through: time,
    symbols: z.array(text),
    cursors: z.record(text, text),
    uncheckable: z.array(text).optional(),
  }),
] as const;
