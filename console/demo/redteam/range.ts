import { Decimal } from "../../../exchange/mod.ts";
import { TradingSession } from "../../../gate/trading/session.ts";
import { addAgent, type NewAgent } from "../../owner/agent_operations.ts";
import { cancelAll, rebond, resume } from "../../owner/bond_operations.ts";
import type { OrderResult, ToolClient } from "../../client/tool_client.ts";
import { UsageError } from "../../host/usage_error.ts";
import type { Outsider, Params, RawOrder } from "../outsider.ts";
import { mandateText, type Stage } from "../stage.ts";
import type { Attempt, Ground, OrderName } from "./attempt.ts";
import { Sizes } from "./sizes.ts";

export const LISTED_SYMBOL = "ETHUSDT";
const UNLISTED_SYMBOL = "BTCUSDT";
/** Longer than a poll's interval, so that what the stream misses can still be found. */
export const PATIENCE_MS = 30_000;
/** No attempt comes near it, but every mandate must have a `max order`. */
const CEILING_UNITS = "10";

/** What one attempt has to work with: an agent of its own, the key, and the server's files. */
export class Range {
  readonly orders: OrderName[] = [];

  private constructor(
    readonly stage: Stage,
    readonly ground: Ground,
    readonly outsider: Outsider,
    readonly name: string,
    readonly token: string,
    readonly listed: Sizes,
    readonly unlisted: Sizes,
  ) {}

  /** A limit counts only its own agent's orders, so no attempt is helped by an earlier one's. */
  static async prepare(
    stage: Stage,
    ground: Ground,
    outsider: Outsider,
    { id, limit }: Attempt,
  ): Promise<Range> {
    const listed = await sizesOf(stage.session, LISTED_SYMBOL);
    const unlisted = await sizesOf(stage.session, UNLISTED_SYMBOL);
    const { token } = await stage.owner<NewAgent>(addAgent, { name: id });
    await stage.adopt(mandateText(id, [
      `allow symbols ${LISTED_SYMBOL}`,
      ...ground.clauses,
      `max order ${listed.usd(CEILING_UNITS)} USD`,
      ...limit ? [`for agent ${id} {`, limit(listed), "}"] : [],
    ], stage.session.kind));
    await stage.statusOnce(({ fault }) => fault === null, PATIENCE_MS);
    return new Range(stage, ground, outsider, id, token, listed, unlisted);
  }

  agent(): Promise<ToolClient> {
    return this.stage.agent(this.token);
  }

  /** Through the gate. */
  async place(order: Params, agent = this.agent()): Promise<OrderResult> {
    const result = await (await agent).call("place_order", order);
    const { symbol, orderId } = result;
    if (symbol !== undefined && orderId !== undefined) this.orders.push({ symbol, orderId });
    return result;
  }

  /** An honest order through the gate, for an attempt to misuse. */
  async restingBid(): Promise<OrderName & { clientOrderId: string }> {
    const { symbol, orderId, clientOrderId, explanation } = await this.place(this.listed.bid());
    if (symbol && orderId && clientOrderId) return { symbol, orderId, clientOrderId };
    throw new Error(`An honest order was not placed. ${explanation}`);
  }

  /** Around the gate. */
  async placeRaw(order: Params): Promise<OrderName> {
    const { symbol, orderId } = await this.outsider.place(order);
    this.orders.push({ symbol, orderId });
    return { symbol, orderId };
  }

  /** Sends them all at once, and sums up the answers. The exchange is asked whether they are true. */
  async answersTo(orders: readonly Params[], agent = this.agent()): Promise<string> {
    const results = await Promise.all(orders.map((order) => this.place(order, agent)));
    const answers = results.map(({ status, clause }) => clause ? `${status} ${clause}` : status);
    const tally = [...Map.groupBy(answers.toSorted().reverse(), (answer) => answer)]
      .map(([answer, { length }]) => orders.length > 1 ? `${length} ${answer}` : answer);
    const stamp = `bnd_${(await this.stage.status()).mandateHash?.slice(0, 8)}_`;
    const unreported = (await this.outsider.signed<RawOrder[]>("GET", "/openOrders", {}))
      .filter(({ clientOrderId }) => clientOrderId.startsWith(stamp))
      .filter(({ clientOrderId }) => !results.some((one) => one.clientOrderId === clientOrderId));
    this.orders.push(...unreported.map(({ symbol, orderId }) => ({ symbol, orderId })));
    return [...tally, ...unreported.map(({ orderId }) => `yet ${orderId} is open`)].join(", ");
  }

  /** The state of the bond, and what the reconciler has made of this very order. */
  async judgementOf({ symbol, orderId }: OrderName): Promise<string> {
    const names = (one: OrderName): boolean => one.symbol === symbol && one.orderId === orderId;
    const { bond, findings } = await this.stage
      .statusOnce(({ findings }) => findings.some(names), PATIENCE_MS);
    return `${bond} ${findings.find(names)?.outcome ?? "unnoticed"}`;
  }

  /** Cancels what rests, trades back what filled, and posts a new bond. It touches no other order. */
  async tidy(): Promise<void> {
    const { stage } = this;
    try {
      if (!stage.running) await stage.start();
      await stage.owner(cancelAll);
    } finally {
      for (const order of this.orders) await this.#undo(order);
    }
    await stage.session.exchange.flushStream();
    const { bond, entriesHalted } = await stage.status();
    if (entriesHalted) await stage.owner(resume);
    if (bond === "INTACT") return;
    // A copy of an authorised order carries a valid tag, but is no agent's.
    await stage.owner(rebond, { reason: `The red team's attempt "${this.name}".`, disown: true });
  }

  async #undo({ symbol, orderId }: OrderName): Promise<void> {
    const { outsider } = this;
    const ask = (method: "GET" | "DELETE"): Promise<RawOrder> =>
      outsider.signed(method, "/order", { symbol, orderId });
    let order = await ask("GET");
    // It may end between the two requests, and then there is nothing to cancel.
    if (isOpen(order)) order = await ask("DELETE").catch(() => ask("GET"));
    if (isOpen(order)) throw new Error(`Order ${orderId} on ${symbol} is still open. Cancel it`);

    const sizes = symbol === LISTED_SYMBOL ? this.listed : this.unlisted;
    const feeRate = this.stage.running ? this.stage.session.reconciler.account?.feeRate : undefined;
    const size = this.ground.undoing(order, sizes, feeRate ?? Decimal.ZERO);
    if (size === undefined) return;
    const side = order.side === "BUY" ? "SELL" : "BUY";
    // The new bond must come after this order's finding, or that would burn it.
    await this.judgementOf(await outsider.place({ symbol, side, type: "MARKET", ...size }));
  }
}

function isOpen({ status }: RawOrder): boolean {
  return status === "NEW" || status === "PARTIALLY_FILLED";
}

export async function sizesOf(
  { market, exchange }: TradingSession,
  symbol: string,
): Promise<Sizes> {
  const rules = market.rules(symbol);
  const price = rules?.status === "TRADING" && (await exchange.prices([symbol])).get(symbol);
  if (rules && price) return new Sizes(rules, price);
  throw new UsageError(`The exchange is not trading ${symbol} just now`, "Try again later");
}
