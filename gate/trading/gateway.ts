import { type Mandate, mandateSymbols } from "../../dsl/mod.ts";
import type { Intent } from "../../exchange/mod.ts";
import { sideOpenedBy } from "../../exchange/values/contract.ts";
import { isOwedOrder } from "../../recon/book/trading/order_request.ts";
import { exitOf, orderRequestBySeq } from "../../recon/trading/lookups.ts";
import { isLossLimit, type TradingRules } from "../../recon/book/trading/history.ts";
import type { OrderRequest, SizedOrder, Verdict } from "../../recon/mod.ts";
import { hasReached } from "../clauses/limit.ts";
import { Gateway } from "../requests/gateway.ts";
import type { Particulars, Submitted } from "../requests/pipeline.ts";
import type { VenueRules } from "../verdict/venue_rules.ts";
import type { Observed } from "./observed.ts";
import { type Moment, Portfolio } from "./portfolio.ts";
import { Recalls } from "./recalls.ts";
import { OrderSender } from "./sender.ts";
import { SequelPlacer } from "./sequel_placer.ts";
import { TradingSession } from "./session.ts";
import type { Trading } from "./types.ts";
import { type Parting, Watchdog } from "./watchdog.ts";
import { gateFor, type VenueGate } from "../verdict/compile.ts";
import type { Manner } from "../verdict/decide.ts";
import type { Outage } from "../verdict/trading_state.ts";
import { type OrderReply, orderReply } from "./order_reply.ts";
import { outagesOf } from "./outages.ts";
import { type ProtectedVenue, Protector } from "./protection/protector.ts";

export interface Submission extends Submitted<Intent>, Manner {
  readonly aliases?: string[];
  readonly sequelTo?: number;
  readonly modifies?: OrderRequest["modifies"];
}

/** What a venue puts under the order path. */
export interface TradingParts<Own extends TradingSession> {
  readonly rules: VenueRules<Trading>;
  session(onPrices: () => void): Own;
  sender(session: Own): OrderSender;
  protection(session: Own, sender: OrderSender): Omit<ProtectedVenue, "portfolio">;
}

/** The order path. */
export abstract class TradingGateway<Own extends TradingSession = TradingSession>
  extends Gateway<Trading, OrderReply> {
  readonly session: Own;
  readonly watchdog: Watchdog;
  readonly protector: Protector;
  protected readonly sender: OrderSender;
  readonly #recalls: Recalls;
  readonly #sequels: SequelPlacer;

  /** Set once it has stopped. */
  parting: Parting | undefined;

  /** Starts connecting at once. Throws `WrongAccount`. */
  constructor(parts: TradingParts<Own>) {
    super(parts.rules);
    this.session = parts.session(() => {
      this.#logReachedLimits();
      this.watchdog.nudge();
      this.protector.nudge();
    });

    this.watchdog = new Watchdog(this.session, () => this.gate);
    this.#recalls = new Recalls(this.session);
    this.sender = parts.sender(this.session);
    this.protector = new Protector(this.session, {
      ...parts.protection(this.session, this.sender),
      portfolio: () => this.portfolio(),
    }, () => this.gate);
    this.#sequels = new SequelPlacer(this.session, this);
  }

  place(submission: Submission): Promise<OrderReply> {
    return this.pipeline.submit(submission);
  }

  override async approve(approvalId: string): Promise<OrderReply> {
    return await this.withExits(await super.approve(approvalId));
  }

  /** An entry that has filled gets its exits now, and its reply waits to name them. */
  async withExits(reply: OrderReply): Promise<OrderReply> {
    const { journal } = this.session;
    const entry = reply.status === "PLACED" && reply.exits
      ? orderRequestBySeq(journal, reply.seq)
      : undefined;
    if (entry === undefined) return reply;
    const exit = exitOf(journal, entry);
    const { agent, order: { gets: { asset }, margin, intent: { side } } } = entry;
    if (isOwedOrder(entry) || margin) {
      await this.protector.settle({ agent, asset, side: margin && sideOpenedBy(side) });
    }
    if (exit !== undefined) await this.answered(exit);
    return this.reply(entry);
  }

  /** No mandate judges it, and no halt or burn stops it. */
  async placeOwners(order: SizedOrder): Promise<OrderReply> {
    return this.reply(await this.sender.placeOwners(order));
  }

  override answered(request: OrderRequest): Promise<void> {
    return this.sender.answered(request);
  }

  moment(): Moment {
    return this.session.moment();
  }

  /** The book at the present prices. */
  abstract portfolio(): Portfolio;

  /** A limit stays reached only if the log has the price that reached it, however small the move. */
  #logReachedLimits(): void {
    const { gate, session: { journal, marketWatch: { valuation } } } = this;
    const { trading } = journal.book;
    const reached = (moment: Moment) =>
      gate?.gauges(moment, trading).filter(({ clause, used, limit }) =>
        isLossLimit(clause) && hasReached(used, limit)
      ).length ?? 0;
    if (!gate?.mandate.clauses.some(isLossLimit)) return;
    const moment = this.moment();
    const now = reached(moment);
    if (now === 0 || now <= reached({ ...moment, usd: Object.fromEntries(trading.loggedPrices) })) {
      return;
    }
    valuation.markSoon();
    valuation.mark();
  }

  protected compile(mandate: Mandate, rules: TradingRules): VenueGate<Trading> {
    return gateFor(this.venue, mandate, rules);
  }

  protected override readFor(intent: Intent): Promise<unknown> | undefined {
    return this.session.readFor(intent.symbol, intent);
  }

  protected observe({ symbol }: Intent): Observed {
    return this.session.observe(symbol);
  }

  protected record(submission: Submission, verdict: Verdict, more: Particulars): number {
    this.#sequels.admit(submission, verdict);
    const authorisation = verdict.outcome === "ALLOW" && more.mandateHash !== undefined
      ? this.sender.authorise(more.mandateHash, verdict.order)
      : undefined;
    const entry = { ...submission, ...more, verdict, authorisation };
    const { seq, agent } = this.session.journal.append({ type: "decision", ...entry });
    if (verdict.outcome === "ALLOW") {
      this.sender.recordCarried({ seq, agent, order: verdict.order });
    }
    return seq;
  }

  protected send(request: OrderRequest): Promise<void> {
    return this.sender.send(request);
  }

  protected reply(request: OrderRequest): OrderReply {
    return orderReply(this.session, request);
  }

  protected override outages(agent?: string): Outage<string>[] {
    const { gate, session } = this;
    const symbols = agent === undefined
      ? mandateSymbols(gate?.mandate)
      : gate?.allowed(agent).symbols;
    return outagesOf(session, symbols ?? []);
  }

  protected override async beforeDisconnecting(): Promise<void> {
    await this.#recalls.stop();
    await this.#sequels.stop();
    this.parting = await this.watchdog.part();
    await this.protector.stop();
  }
}
