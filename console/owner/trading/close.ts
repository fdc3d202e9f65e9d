import * as z from "zod";
import { Decimal, isDollar, sleep } from "../../../exchange/mod.ts";
import { within } from "../../../exchange/ports/within.ts";
import { POSITION_SIDES } from "../../../exchange/values/order.ts";
import { RequestError } from "../../../gate/mod.ts";
import { field, operation } from "../../../gate/operations/mod.ts";
import { TradingGateway } from "../../../gate/trading/gateway.ts";
import { NOT_BOOKED, unbookedPositions } from "../../../gate/trading/protection/unbooked.ts";
import { type Holders, isHeldBy } from "../../../recon/book/trading/history.ts";
import type { Closing } from "../../../recon/book/trading/protection.ts";
import { type Book, DEFAULT_AGENT } from "../../../recon/mod.ts";
import { termsInProse } from "../../report/describe_record.ts";
import { type Sale, salesUnder } from "../../report/sales.ts";
import { ASK_FIRST, READS, WIDENS } from "../annotations.ts";
import type { OwnerContext } from "../context.ts";
import { soldField } from "../sold_field.ts";
import { type Held, VENUE_SETTLEMENTS } from "../venues.ts";
import { heldOf } from "./adopted_protection.ts";
import { cancelLostEntries, countLost } from "./cancel_lost.ts";
import { type NamedOrder, namedOrder, namedOrderSchema } from "./named_order.ts";
import { beginClosing, entriesOf, holdersOf } from "./selection.ts";

/** Then it says what is left. The closing itself goes on until it is done. */
const PATIENCE_MS = 4_000;
const LEAST_OFF_PEG = Decimal.of(5);
const SYNC_MS = 500;
const LOOK_EVERY_MS = 10;

export const NOTHING_TO_CLOSE_IN_A_WALLET = "A wallet has no positions to close. " +
  "`bonded halt --cancel` stops its payments, and rejects those that wait.";

export interface Remainder extends Held {
  /** Null with no fresh price. */
  readonly usd: Decimal | null;
  /** Too little for the exchange to take an order. */
  readonly dust: boolean;
}

export interface ClosePreview {
  readonly positions: readonly Remainder[];
  /** The open entries that would be cancelled. */
  readonly entries: readonly NamedOrder[];
}

export interface CloseReport {
  /** Nothing but dust is left, and no entry is open or has fills that are not booked. */
  readonly done: boolean;
  readonly sold: readonly Sale[];
  readonly left: readonly (Remainder & { readonly reason: string })[];
  readonly cancelled: readonly NamedOrder[];
  readonly openEntries: readonly NamedOrder[];
  /** Why the closing is not on disk, and so would not outlive this server. */
  readonly unrecorded: string | null;
  /** Stamped orders that the log has lost, and that have traded or are open entries. */
  readonly lostOrders: number;
  /** The burn or the halt that is in force. A server that has just started may have just found its cause. */
  readonly stopped: string | null;
}

const SELECTION = {
  agent: field.word("Only this agent's positions.").optional(),
  symbol: field.symbol("Only this coin, as ETH or by its market, as ETHUSDT.").optional(),
};

const holder = {
  agent: z.string(),
  asset: z.string(),
  side: z.enum(POSITION_SIDES).optional(),
  quantity: z.string(),
};
const remainder = { ...holder, usd: z.string().nullable(), dust: z.boolean() };

export const previewClose = operation({
  name: "preview_close",
  title: "See what a close would sell",
  description: "Gives the positions that close_positions would sell, and the entries that it " +
    "would cancel. It changes nothing.",
  ...READS,
  lane: "urgent",
  method: "GET",
  path: "/v1/owner/close",
  input: SELECTION,
  output: z.object({ positions: z.array(z.object(remainder)), entries: z.array(namedOrderSchema) }),
  run(context: OwnerContext, selection): ClosePreview {
    const gateway = gatewayOf(context);
    const holders = holdersOf(context.journal.book, selection);
    return {
      positions: [...remainders(gateway, holders), ...unbooked(gateway, holders)],
      entries: entriesOf(context.journal.book, holders).map(namedOrder),
    };
  },
});

export const closePositions = operation({
  name: "close_positions",
  title: "Sell the agents' positions",
  description: "Cancels open entries and sells the agents' positions at the market, also in a " +
    "halt or after a burn. The owner's own coins stay. Every agent's entries are then denied " +
    `until \`resume\`. A running server keeps trying to sell whatever is \`left\`. ${ASK_FIRST}`,
  ...WIDENS,
  lane: "urgent",
  method: "POST",
  path: "/v1/owner/close",
  input: { ...SELECTION, sold: soldField },
  output: z.object({
    done: z.boolean(),
    sold: z.array(z.object({
      ...holder,
      ...{ symbol: z.string(), price: z.string(), quote: z.string() },
      ...{ usd: z.string(), feeUsd: z.string() },
    })),
    left: z.array(z.object({ ...remainder, reason: z.string() })),
    cancelled: z.array(namedOrderSchema),
    openEntries: z.array(namedOrderSchema),
    unrecorded: z.string().nullable(),
    lostOrders: z.number(),
    stopped: z.string().nullable(),
  }),
  async run(context: OwnerContext, { sold, ...selection }): Promise<CloseReport> {
    const { journal, journal: { book } } = context;
    const gateway = gatewayOf(context);
    const holders = holdersOf(book, selection);
    const entries = entriesOf(book, holders);
    if (sold !== undefined) VENUE_SETTLEMENTS[book.venue]?.noteHandSales(context, sold);
    const closing = beginClosing(context, holders);
    const { session } = gateway;
    // Whose they are is not known, so only a close of everything takes them.
    const lost = selection.agent || selection.symbol ? undefined : cancelLostEntries(session);
    await Promise.all([
      untilClosed(gateway, closing),
      lost && within(session.clock, PATIENCE_MS, undefined, () => lost.answered).catch(() => {}),
    ]);
    await within(gateway.session.clock, SYNC_MS, undefined, () => journal.synced()).catch(() => {});
    const open = entriesOf(book, holders);
    const left = [
      ...remainders(gateway, holders)
        .map((position) => ({ ...position, reason: whyLeft(gateway, position) })),
      ...unbooked(gateway, holders)
        .map((position) => ({ ...position, reason: `It may still be held: ${NOT_BOOKED}` })),
      ...offPeg(book, holders),
    ];
    const lostOrders = countLost(session);
    return {
      done: left.every(({ dust }) => dust) && open.length === 0 && lostOrders === 0,
      lostOrders,
      stopped: book.burn ?? book.halt ?? null,
      sold: salesUnder(journal, closing),
      left,
      cancelled: [
        ...entries.filter(({ legs }) => legs.some(({ bound }) => bound?.status === "CANCELED"))
          .map(namedOrder),
        ...(lost?.cancelled() ?? [])
          .map(({ terms }) => ({ agent: "an unknown agent", order: termsInProse(terms) })),
      ],
      openEntries: open.map(namedOrder),
      unrecorded: journal.fault ??
        (journal.log.durableRecords > closing.seq ? null : "the disk has not answered"),
    };
  },
});

function gatewayOf({ server }: OwnerContext): TradingGateway {
  if (server === undefined) throw new Error("This operation needs a server");
  if (server.venue.trading !== undefined) return server.venue.trading.gateway;
  throw new RequestError("conflict", NOTHING_TO_CLOSE_IN_A_WALLET);
}

async function untilClosed({ session }: TradingGateway, closing: Closing): Promise<void> {
  const { clock, journal: { book } } = session;
  const deadline = clock.now() + PATIENCE_MS;
  const mayEnd = (): boolean => (session.connected || session.warming) && clock.now() < deadline;
  while (book.trading.protection.closings.includes(closing) && mayEnd()) {
    await sleep(clock, LOOK_EVERY_MS);
  }
}

function remainders(gateway: TradingGateway, holders: Holders): Remainder[] {
  const { usd } = gateway.moment();
  return gateway.session.journal.book.trading.positions()
    .filter((position) => isHeldBy(holders, position) && position.quantity.isPositive())
    .map((position) => ({
      ...heldOf(position),
      usd: usd[position.asset]?.times(position.quantity) ?? null,
      dust: !gateway.protector.isLeft(position),
    }));
}

/** None of it counts as dust, since it may join a position that is not. */
function unbooked(gateway: TradingGateway, holders: Holders): Remainder[] {
  const { usd } = gateway.moment();
  return unbookedPositions(gateway.session.journal.book.trading)
    .filter((held) => isHeldBy(holders, held))
    .map((held) => ({ ...held, usd: usd[held.asset]?.times(held.quantity) ?? null, dust: false }));
}

/** Dollar coins form no position, but the owner must hear of one that can go on falling. */
function offPeg({ authority, trading }: Book, holders: Holders): CloseReport["left"] {
  const agents = [DEFAULT_AGENT, ...authority.agents.keys()];
  return [...trading.loggedPrices].filter(([asset]) => isDollar(asset)).flatMap(([asset, price]) =>
    agents.filter((agent) => isHeldBy(holders, { agent, asset })).flatMap((agent) => {
      const quantity = trading.dollarsAcquired?.(agent, asset);
      if (!quantity?.atLeast(LEAST_OFF_PEG)) return [];
      const reason = "It is a dollar coin that has left its peg, which only you can sell";
      return [{ agent, asset, quantity, usd: quantity.times(price), dust: false, reason }];
    })
  );
}

function whyLeft(
  { session, protector }: TradingGateway,
  { agent, asset, side, dust }: Remainder,
): string {
  if (dust && !session.market.route(asset) && !side) return `No market is trading ${asset}`;
  if (dust) return "It is dust: too little for the exchange to take an order";
  const { book } = session.journal;
  const doubt = VENUE_SETTLEMENTS[book.venue]?.whyInDoubt?.(book, asset);
  if (doubt !== undefined) return doubt;
  const trouble = protector.troubles().find((one) =>
    one.agent === agent && one.asset === asset && one.side === side
  );
  const begun = session.reconciler.reconciledAt !== undefined && !session.journal.fault;
  return (begun ? trouble?.reason : undefined) ??
    `It has not been ${side ? "closed" : "sold"}: ${
      session.fault() ?? "the closing was ended first"
    }`;
}
