import { RECEIVE_WINDOW_MS, type StampedOrder, type WriteResult } from "../../exchange/mod.ts";
import { type OrderRequest, OWNER } from "../../recon/book/trading/order_request.ts";
import type { Entry } from "../../recon/records/records.ts";
import { NO_MANDATE_HASH, OWNERS_HASH } from "../../recon/records/stamp.ts";
import type { SizedOrder } from "../../recon/records/trading/verdict.ts";
import { hindranceWatch } from "../requests/denial.ts";
import { type BegunCancel, takeInReply } from "./cancels.ts";
import { WAITED_TOO_LONG } from "./hindrances.ts";
import { TradingSession } from "./session.ts";
import { unlessHeard } from "./unless_heard.ts";
import { type Authorisation, authorisationOf, carriedOrder } from "./authorisation.ts";

/** A filter has failed, the symbol is unknown, or a contract is not trading. */
const BELIE_THE_RULES: ReadonlySet<number | undefined> = new Set([-1013, -1121, -1122, -4140]);
/** Spot gives this under the code of any rejection. */
const MARKET_CLOSED = /Market is closed/;

type OwnOrder = Omit<Entry<"own_order">, "type" | "mandateHash" | "authorisation">;

export interface Delivery {
  /** Waits for the record to be durable, and gives why the order must not leave after all. */
  hindered(): Promise<string | undefined>;
  place(replaces?: BegunCancel): Promise<void>;
  keepBack(why: string): void;
}

/** The only place from which an order is ever sent to the exchange. */
export abstract class OrderSender<Own extends TradingSession = TradingSession> {
  readonly #inFlight = new Map<number, Promise<void>>();
  readonly #turns = new Map<string, Promise<unknown>>();

  constructor(protected readonly session: Own) {}

  /** For the record that will be appended next. */
  authorise(mandateHash: string, order: SizedOrder): Authorisation {
    const { journal, stamper } = this.session;
    const place = { mandateHash, seq: journal.log.nextSeq, signedAt: journal.now() };
    return authorisationOf(stamper, place, order);
  }

  /** Logs what the entry that was just authorised carries, if it carries anything. */
  recordCarried(entry: Pick<OrderRequest, "seq" | "agent" | "order">): void {
    const carried = carriedOrder(entry.order);
    if (carried) {
      this.#record({ type: "own_order", ...carried, agent: entry.agent, carriedBy: entry.seq });
    }
  }

  /** Logs and sends an order of bonded's own. No clause and no halt stands in its way. */
  async placeOwn(order: OwnOrder): Promise<OrderRequest> {
    const request = this.#record({ type: "own_order", ...order });
    await this.send(request);
    return request;
  }

  /** The same for an order of the owner's. */
  async placeOwners(order: SizedOrder): Promise<OrderRequest> {
    const request = this.#record({ type: "owner_order", order });
    await this.send(request);
    return request;
  }

  /** Sends an authorised order, once, after its record is durable, and records what came of it. */
  send(request: OrderRequest): Promise<void> {
    const carried = this.session.journal.book.orders.carriedBy(request.seq);
    const requests = carried ? [request, carried] : [request];
    const sending = this.#send(request, requests).finally(() => {
      for (const { seq } of requests) this.#inFlight.delete(seq);
    });
    for (const { seq } of requests) this.#inFlight.set(seq, sending);
    return sending;
  }

  async answered({ seq }: OrderRequest): Promise<void> {
    await this.#inFlight.get(seq);
  }

  /** Why that many orders would not leave now, so that no stop should be cancelled for them. */
  obstacle(orders: number): string | undefined {
    const { exchange } = this.session;
    return exchange.backoffFault() ??
      (exchange.orderRoom().exits < orders
        ? "the exchange's limit on new orders is used up"
        : undefined);
  }

  #record(
    own: OwnOrder & { type: "own_order" } | { type: "owner_order"; order: SizedOrder },
  ): OrderRequest {
    const { journal } = this.session;
    // The owner may close what was assigned before there was any mandate.
    const adopted = journal.book.trading.protection.adopted?.hash ?? NO_MANDATE_HASH;
    const mandateHash = own.type === "owner_order" ? OWNERS_HASH : adopted;
    const authorisation = this.authorise(mandateHash, own.order);
    if ("carriedBy" in own) delete authorisation.listClientOrderId;
    const { seq } = journal.append({ ...own, mandateHash, authorisation });
    const request = journal.book.orders.request(seq);
    if (request === undefined) throw new Error(`Record ${seq} brought about no order`);
    return request;
  }

  async #send(request: OrderRequest, requests: readonly OrderRequest[]): Promise<void> {
    const { clock, journal, exchange } = this.session;
    const legs = requests.flatMap(legsToSend);
    using _onItsWay = exchange.reserveOrders(legs.length);
    const { agent, purpose, listClientOrderId, signedAt, order } = request;
    const forbidden = hindranceWatch(
      journal,
      agent,
      order.exit,
      purpose !== undefined || agent === OWNER,
    );
    // It goes out with the time of its record, so no stop should be cancelled for one that is too old.
    const tooLateAt = clock.now() + RECEIVE_WINDOW_MS;
    const hindered = async (): Promise<string | undefined> =>
      await forbidden() ?? (clock.now() > tooLateAt ? WAITED_TOO_LONG : undefined);

    const place = async (replaces?: BegunCancel): Promise<void> => {
      const triggers = requests.length > 1 || undefined;
      const placement = {
        legs,
        listClientOrderId,
        signedAt,
        triggers,
        selfTradePreventionMode: request.order.intent.handling?.selfTradePreventionMode,
        replaces: replaces?.cancellation,
      };
      const isHeard = (): boolean => requests.every(({ state }) => state === "placed");
      const result = await unlessHeard(clock, exchange.place(placement), isHeard);
      if (result !== undefined) this.#conclude(requests, result, replaces);
    };
    const keepBack = (message: string): void =>
      this.#conclude(requests, { outcome: "refused", message });

    await this.deliver(request, { hindered, place, keepBack });
  }

  /** Clears the way for it, and ends with one call of `place` or of `keepBack`. */
  protected abstract deliver(request: OrderRequest, delivery: Delivery): Promise<void>;

  /** Does the work once all earlier work on that asset has ended. */
  protected async inTurn(asset: string, work: () => Promise<void>): Promise<void> {
    const turn = (this.#turns.get(asset) ?? Promise.resolve()).then(work);
    const over = turn.catch(() => {});
    this.#turns.set(asset, over);
    await over;
    if (this.#turns.get(asset) === over) this.#turns.delete(asset);
    await turn;
  }

  #conclude(requests: readonly OrderRequest[], result: WriteResult, replaced?: BegunCancel): void {
    const { session, session: { journal } } = this;
    const cancelled = result.outcome === "unknown" ? [] : result.cancelled;
    for (const order of cancelled ?? []) session.intake.order(order, "reply");
    if (result.outcome === "accepted") takeInReply(session, result);
    else if (result.outcome === "refused" && cancelled === undefined) replaced?.refused(result);
    // The stream may have told of the order already, and then the reply has nothing to add.
    for (
      const { seq: authorisation, order } of requests.filter(({ state }) => state === "sending")
    ) {
      if (result.outcome !== "refused") {
        const cause = result.outcome === "unknown" ? result.cause : "the reply named another order";
        journal.append({ type: "unknown", authorisation, cause });
        continue;
      }
      journal.append({
        type: "refused",
        authorisation,
        code: result.code,
        message: result.message,
      });
      if (BELIE_THE_RULES.has(result.code) || MARKET_CLOSED.test(result.message)) {
        session.marketWatch.rereadRules();
        session.marketWatch.details.doubtTerms(order.intent.symbol);
      }
    }
    journal.log.flush();
  }
}

/** bonded may have made a leg smaller than its iceberg, or a stop with no limit. It is then shown whole. */
function legsToSend({ legs, order: { intent: { handling } } }: OrderRequest): StampedOrder[] {
  return legs.map((leg, index) => {
    const { icebergQty } = handling?.legs[index] ?? {};
    const { price, quantity } = leg.terms;
    return icebergQty && price && !quantity?.atMost(icebergQty) ? { ...leg, icebergQty } : leg;
  });
}
