// What an exchange account holds and has on order.

import * as z from "zod";
import { Decimal, isFinal } from "../../../exchange/mod.ts";
import { signed } from "../../../exchange/values/contract.ts";
import { isLive, RequestError } from "../../../gate/mod.ts";
import { field, operation } from "../../../gate/operations/mod.ts";
import { agentsView } from "../../../recon/book/trading/agents_view.ts";
import {
  commitmentOf,
  isBondeds,
  isUnsettled,
  isWaiting,
  type OrderRequest,
  OWNER,
} from "../../../recon/book/trading/order_request.ts";
import { type Book, DEFAULT_AGENT } from "../../../recon/mod.ts";
import { termsInProse } from "../../report/describe_record.ts";
import { noSuchAgent } from "../agent_operations.ts";
import { READS } from "../annotations.ts";
import type { OwnerContext } from "../context.ts";
import type { Status } from "../status.ts";
import { VENUE_STATUS } from "../venues.ts";

export type ValuedPosition = Status["positions"][number] & {
  /** With the fees of its purchases. A contract's is its value at the entry price. */
  readonly costUsd: Decimal;
  /** Null with no fresh price. */
  readonly gainUsd: Decimal | null;
};

export interface OpenOrder {
  readonly agent: string;
  /** `bonded` for a stop or a sale that it placed by itself, for that agent's position. */
  readonly placedBy: "agent" | "bonded" | "owner";
  readonly symbol: string;
  readonly clientOrderId: string;
  readonly orderIds: readonly string[];
  /** In words. */
  readonly order: string;
  /** `waiting` for its entry to fill; `unknown` until the exchange has answered. */
  readonly state: "open" | "waiting" | "unknown" | "cancelling";
  readonly filled: Decimal;
  readonly placedAt: string;
}

/** With no server `running`, as the log last knew them. */
export interface Positions extends Pick<Status, "ownersPositions"> {
  readonly running: boolean;
  readonly positions: readonly ValuedPosition[];
}

export interface OpenOrders extends Pick<Status, "running" | "otherOpenOrders"> {
  readonly orders: readonly OpenOrder[];
}

const input = { agent: field.word("Only this agent's.").optional() };
const text = z.string();

export const listPositions = operation({
  name: "list_positions",
  title: "List the positions",
  description:
    "Gives each agent's positions, with their cost, worth, gain and stops. A contract's " +
    "has its side, leverage and liquidation price too.",
  ...READS,
  method: "GET",
  path: "/v1/owner/positions",
  input,
  output: z.object({
    running: z.boolean(),
    positions: z.array(z.looseObject({
      ...{ agent: text, asset: text, quantity: text, costUsd: text },
      ...{ usd: text.nullable(), gainUsd: text.nullable() },
    })),
    ownersPositions: z.array(z.looseObject({ asset: text, side: text, quantity: text })).optional(),
  }),
  run(context: OwnerContext, { agent }): Positions {
    const { book } = context.journal;
    const costs = book.trading.positions();
    const { positions: all, ownersPositions } = figuresOf(context);
    const positions = all.filter(isOf(book, agent)).map((held) => {
      const { cost = Decimal.ZERO } = costs.find(({ agent, asset, side }) =>
        agent === held.agent && asset === held.asset && side === held.side
      ) ?? {};
      return {
        ...held,
        costUsd: cost,
        gainUsd: held.usd && signed(held.usd.minus(cost), held.side),
      };
    });
    const running = context.server !== undefined;
    return { running, positions, ...agent === undefined && ownersPositions && { ownersPositions } };
  },
});

export const listOpenOrders = operation({
  name: "list_open_orders",
  title: "List the open orders",
  description: "Gives the open orders of the agents, of bonded and of the owner, and apart from " +
    "them those that did not go through bonded.",
  ...READS,
  method: "GET",
  path: "/v1/owner/orders",
  input,
  output: z.object({
    running: z.boolean(),
    orders: z.array(z.looseObject({ agent: text, clientOrderId: text, order: text, state: text })),
    otherOpenOrders: z.array(z.looseObject({ symbol: text, orderId: text, order: text })),
  }),
  run(context: OwnerContext, { agent }): OpenOrders {
    const { book } = context.journal;
    const { otherOpenOrders } = figuresOf(context);
    return {
      running: context.server !== undefined,
      orders: book.orders.requests().filter(isLive).filter(isOf(book, agent)).map(openOrder),
      otherOpenOrders: agent === undefined ? otherOpenOrders : [],
    };
  },
});

function figuresOf(
  context: OwnerContext,
): Pick<Status, "positions" | "ownersPositions" | "otherOpenOrders"> {
  const { account, adopted } = context.journal.book.authority;
  const kind = context.server?.venue.kind ??
    (account ? undefined : adopted?.mandate.venue.kind) ?? context.journal.book.venue;
  const figures = VENUE_STATUS[kind].figures(context);
  if (figures.wallet === null) return figures;
  throw new RequestError("conflict", "A wallet has no positions or orders. See `bonded status`.");
}

/** A slip of the keyboard must not pass for an agent that has nothing. */
function isOf(book: Book, typed: string | undefined): (one: { agent: string }) => boolean {
  const name = typed?.toLowerCase();
  if (name !== undefined && name !== DEFAULT_AGENT && !book.authority.agents.has(name)) {
    throw noSuchAgent(book, name);
  }
  return ({ agent }) => agent === (name ?? agent);
}

function openOrder(request: OrderRequest): OpenOrder {
  const { agent, legs, order, order: { intent }, signedAt } = request;
  const stop = isBondeds(request) || order.legs?.length !== 2
    ? undefined
    : commitmentOf(request).stop;
  const bound = legs.flatMap(({ bound }) => bound ?? []);
  // A sale that came with its entry has no quantity until that has filled.
  const quantity = intent.quantity ?? bound[0]?.terms.quantity;
  return {
    agent,
    placedBy: agent === OWNER ? "owner" : isBondeds(request) ? "bonded" : "agent",
    symbol: intent.symbol,
    clientOrderId: agentsView(request).legs[0]?.clientOrderId ?? "",
    orderIds: bound.filter(({ status }) => !isFinal(status)).map(({ orderId }) => orderId),
    order: termsInProse(intent.quoteOrderQty ? intent : { ...intent, quantity }) +
      (stop ? `, with the mandate's stop at ${stop.price.format(8)}` : ""),
    state: stateOf(request),
    filled: Decimal.sum(bound.map(({ filled }) => filled)),
    placedAt: new Date(signedAt).toISOString(),
  };
}

function stateOf(request: OrderRequest): OpenOrder["state"] {
  if (isUnsettled(request)) return "unknown";
  if (request.recalled) return "cancelling";
  return isWaiting(request) ? "waiting" : "open";
}
