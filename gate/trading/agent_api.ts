import type { Clause } from "../../dsl/ast/mandate.ts";
import { inScope } from "../../dsl/mod.ts";
import { Decimal, type Intent, type SymbolRules } from "../../exchange/mod.ts";
import { agentsView } from "../../recon/book/trading/agents_view.ts";
import { modifyOf } from "../../recon/book/trading/modifies.ts";
import { isBondeds } from "../../recon/book/trading/order_request.ts";
import { endsInClosing } from "../../recon/book/trading/protection.ts";
import {
  boundOrders,
  isOrderRequest,
  type OrderRequest,
  orderRequestByName,
  orderRequestBySeq,
  requestByClientId,
  type Verdict,
} from "../../recon/mod.ts";
import { requestsShelf } from "../../recon/journal/agent_index.ts";
import { latestOf } from "../../recon/trading/lookups.ts";
import {
  approvalId,
  endApproval,
  expireAndListApprovals,
  fullApprovalId,
  heldRequest,
  requireActiveAgent,
} from "../requests/approvals.ts";
import { type Denied, denied } from "../requests/denial.ts";
import { cameToNothing } from "../requests/pipeline.ts";
import { RateLimiter } from "../requests/rate_limiter.ts";
import { RequestError } from "../requests/request_error.ts";
import { type AuthoritySummary, authoritySummary } from "../requests/summary.ts";
import { CancelPacer } from "./cancel_pacer.ts";
import { type CancelResult, isLive, sendCancel } from "./cancels.ts";
import type { CloseResult, CloseWish } from "./close_result.ts";
import { type OwnFigures, ownFigures } from "./own_figures.ts";
import { describeAt } from "../verdict/venue_rules.ts";
import type { Allowance } from "./allowance.ts";
import { type Submission, TradingGateway } from "./gateway.ts";
import { leadingOrder, type OrderReply, orderReply } from "./order_reply.ts";
import { type NotReplaced, notReplaced, whyNotReplaceable } from "./replacement.ts";

/** Checks leave no record, so they are the cheap way to feel for a threshold. */
const CHECKS = { burst: 120, refillMs: 500 };
const LISTED_FINISHED_ORDERS = 50;

export interface CheckResult extends Partial<Omit<Denied, "status" | "seq">> {
  readonly status: "WOULD_ALLOW" | "WOULD_DENY" | "WOULD_DOWNSIZE" | "WOULD_ASK";
  readonly explanation: string;
  /** What it would be cut to. */
  readonly quantity?: Decimal;
  readonly quoteOrderQty?: Decimal;
}

export interface MarketView extends Pick<SymbolRules, "symbol" | "base" | "quote"> {
  readonly symbolStatus: string;
  /** Absent while there is no fresh price. Only the mandate's symbols are priced. */
  readonly price?: Decimal;
  readonly bid?: Decimal;
  readonly ask?: Decimal;
  readonly tickSize?: Decimal;
  readonly stepSize?: Decimal;
  readonly minQty?: Decimal;
  readonly maxQty?: Decimal;
  readonly minNotional?: Decimal;
}

export type MandateSummary = Omit<Allowance, "expiresAt"> & AuthoritySummary & {
  /** What bonded does to this agent's positions by itself. */
  readonly protection?: string[];
};

/** All that an agent can do, by whatever transport. It sees and touches only what is its own. */
export abstract class TradingApi<Own extends TradingGateway = TradingGateway> {
  /** How often each agent has checked an order, and been told no, since the server started. */
  readonly checks = new Map<string, { asked: number; refused: number }>();
  readonly #checkLimiter: RateLimiter;
  readonly #cancels: CancelPacer;

  constructor(readonly gateway: Own) {
    this.#checkLimiter = new RateLimiter(gateway.session.clock, CHECKS);
    this.#cancels = new CancelPacer(gateway.session.clock, this.#cancelNow.bind(this));
  }

  async place(submission: Omit<Submission, "approved">): Promise<OrderReply> {
    return await this.gateway.withExits(
      await this.gateway.place({ ...submission, approved: undefined }),
    );
  }

  /** Places an order instead of the one with that id, which stays unless the new one passes. */
  async replace(
    id: string,
    submission: Omit<Submission, "approved">,
  ): Promise<OrderReply | NotReplaced> {
    const { journal } = this.gateway.session;
    const { agent, intent, idempotencyKey } = submission;
    await this.gateway.session.warmed();
    const named = this.#find(agent, id);
    if (named === undefined) return notReplaced("You have no such order.");
    const old = await this.settled(named);
    // A repeat finds the old order gone, and is owed the first call's answer all the same.
    const earlier = idempotencyKey === undefined
      ? undefined
      : orderRequestByName(journal, "key", agent, idempotencyKey);
    const replaced = orderRequestBySeq(journal, earlier?.asked.replaces ?? -1);
    const repeats = replaced !== undefined && latestOf(journal, replaced).seq === old.seq;
    if (earlier !== undefined && !cameToNothing(earlier) && !repeats) {
      const advice = "Give each replacement a key of its own.";
      throw new RequestError(
        "invalid",
        `That idempotencyKey was used for another order. ${advice}`,
      );
    }
    const why = earlier && !cameToNothing(earlier) ? undefined : whyNotReplaceable(old, intent);
    if (why !== undefined) return notReplaced(why);
    return await this.place({ ...submission, intent: { ...intent, replaces: old.seq } });
  }

  async close(agent: string, symbol: string, reason?: string): Promise<CloseResult> {
    const { session } = this.gateway;
    await session.warmed();
    requireActiveAgent(session.journal, agent);
    await session.readFor(symbol);
    return await this.closePosition({ agent, symbol, reason });
  }

  async check(agent: string, intent: Intent): Promise<CheckResult> {
    if (!this.#checkLimiter.take(agent)) {
      throw new RequestError("too-many", "check_order is rate-limited. Wait a second or two.");
    }
    await this.gateway.session.warmed();
    await this.gateway.session.readFor(intent.symbol, intent);
    expireAndListApprovals(this.gateway.session.journal);
    const { verdict, explanation } = this.gateway.judge({ agent, intent });
    const tally = this.checks.getOrInsert(agent, { asked: 0, refused: 0 });
    tally.asked++;
    if (verdict.outcome !== "DENY") {
      return { ...wouldPass(verdict), explanation: explanation.agent };
    }
    tally.refused++;
    const denial = denied(verdict.breach, explanation.agent, this.gateway.gate?.mandate);
    return { ...denial, status: "WOULD_DENY" };
  }

  /** `id` is a client order id, an approval id or an idempotency key. */
  cancel(agent: string, id: string, symbol?: string): Promise<CancelResult> {
    return this.#cancels.cancel(agent, id, symbol);
  }

  async #cancelNow(agent: string, id: string, symbol?: string): Promise<CancelResult> {
    const { session } = this.gateway;
    const request = this.#find(agent, id);
    if (request === undefined || (symbol ?? request.asked.symbol) !== request.asked.symbol) {
      return { status: "FAILED", explanation: "You have no such order." };
    }
    if (request.state === "held") {
      endApproval(session.journal, approvalId(request.seq), "withdrawn");
      await session.journal.synced().catch(() => {});
      return {
        status: "CANCELLED",
        approvalId: fullApprovalId(session.journal.book, request),
        explanation: "It was withdrawn.",
      };
    }
    if (isBondeds(request)) {
      const explanation = "That is bonded's own order, which only the mandate can take away. " +
        "It does not stand in the way of a sale.";
      return { status: "FAILED", clientOrderId: request.legs[0]?.clientOrderId, explanation };
    }
    const latest = await this.settled(request);
    const result = isLive(latest) ? await sendCancel(session, latest, agent) : undefined;
    const seen = agentsView(latest);
    const orders = boundOrders(seen);
    const about = {
      clientOrderId: seen.legs[0]?.clientOrderId,
      orderStatus: leadingOrder(seen)?.status,
      executedQty: Decimal.sum(orders.map((order) => order.filled)),
    };
    if (result === undefined) {
      return { status: "FAILED", ...about, explanation: "It has already ended." };
    }
    if (result.outcome === "accepted" || about.orderStatus === "CANCELED") {
      return { status: "CANCELLED", ...about, explanation: "It was cancelled." };
    }
    if (result.outcome === "refused") {
      return { status: "FAILED", ...about, code: result.code, explanation: result.message };
    }
    const explanation = "The exchange gave no answer. Cancelling again is safe.";
    return { status: "FAILED", ...about, explanation };
  }

  /** The request that stands for that order now, once the exchange has answered for it. */
  async settled(request: OrderRequest): Promise<OrderRequest> {
    const { journal } = this.gateway.session;
    const latest = latestOf(journal, request);
    await this.gateway.answered(modifyOf(latest, journal.book.orders.requests()) ?? latest);
    return latest.continued && latest !== latestOf(journal, latest)
      ? await this.settled(latest)
      : latest;
  }

  async order(agent: string, id: string): Promise<OrderReply> {
    await this.gateway.session.warmed();
    const request = this.#find(agent, id);
    if (request !== undefined) return orderReply(this.gateway.session, request);
    throw new RequestError(
      "not-found",
      "You have no order with that client order id, approval id or idempotency key. " +
        "A denied order leaves none.",
    );
  }

  /** Every order that may yet trade, and then the latest finished ones. */
  async orders(agent: string, symbol?: string): Promise<{ orders: OrderReply[] }> {
    const { session } = this.gateway;
    await session.warmed();
    requireActiveAgent(this.gateway.session.journal, agent);
    const own = (request: OrderRequest): boolean =>
      request.agent === agent && request.state !== "approved" && !request.continued &&
      (symbol ?? request.asked.symbol) === request.asked.symbol;
    const live = session.journal.book.orders.requests().filter(own).reverse();
    const finished = session.journal.archive.filed(requestsShelf(agent, symbol), { reverse: true })
      .filter((seq) => !live.some((request) => request.seq === seq))
      .take(LISTED_FINISHED_ORDERS)
      .flatMap((seq) => [orderRequestBySeq(session.journal, seq)].filter(isOrderRequest));
    return { orders: [...live, ...finished].map((request) => orderReply(session, request)) };
  }

  abstract account(agent: string): Promise<OwnFigures>;

  protected abstract closePosition(wish: CloseWish): Promise<CloseResult>;

  /** Waits for the account to be read, and gives the agent's own figures. */
  protected async figuresOf(agent: string): Promise<OwnFigures> {
    const { gateway, gateway: { session } } = this;
    await session.warmed();
    requireActiveAgent(session.journal, agent);
    const { gate } = gateway;
    return ownFigures(gateway.portfolio(), gate?.plan, agent, gate?.allowed(agent).symbols ?? []);
  }

  /** One symbol, or all that the agent may trade. */
  async markets(agent: string, symbol?: string): Promise<MarketView[]> {
    const { session: { market }, session } = this.gateway;
    await session.warmed();
    requireActiveAgent(this.gateway.session.journal, agent);
    const symbols = symbol === undefined
      ? this.gateway.gate?.allowed(agent).symbols ?? []
      : [symbol];
    return symbols.flatMap((name) => market.rules(name) ?? []).map((rules) => {
      const { last, bid, ask } = market.quote(rules.symbol);
      return {
        ...{ symbol: rules.symbol, base: rules.base, quote: rules.quote, price: last, bid, ask },
        symbolStatus: rules.status,
        tickSize: rules.price?.step,
        stepSize: rules.lot?.step,
        minQty: rules.lot?.min,
        maxQty: rules.lot?.max,
        minNotional: rules.notional?.min,
      };
    });
  }

  summary(agent: string): MandateSummary {
    const { gate } = this.gateway;
    const allowed = gate?.allowed(agent);
    const applying = gate?.mandate.clauses.filter(({ scope }) =>
      allowed?.symbols.some((symbol) => inScope(scope, agent, symbol))
    );
    return {
      ...allowed ?? { symbols: [], sides: [], types: [], clauses: [] },
      protection: protectionNotes(applying ?? []),
      ...authoritySummary(
        this.gateway,
        agent,
        allowed?.expiresAt,
        () => applying?.map((clause) => describeAt(this.gateway.venue, clause)),
      ),
    };
  }

  /** Someone else's order is simply not there, so that its existence is not given away either. */
  #find(agent: string, id: string): OrderRequest | undefined {
    const { journal } = this.gateway.session;
    requireActiveAgent(this.gateway.session.journal, agent);
    const found = [requestByClientId(journal, id), heldRequest(journal, id)].filter(isOrderRequest)
      .find((request) => request?.agent === agent) ?? orderRequestByName(journal, "key", agent, id);
    const sent = found?.decided === undefined
      ? undefined
      : journal.book.orders.request(found.decided);
    return sent ?? found;
  }
}

function wouldPass(
  verdict: Verdict & { outcome: "ALLOW" | "ASK" },
): Omit<CheckResult, "explanation"> {
  const { downsizedBy, order: { intent: { quantity, quoteOrderQty } } } = verdict;
  const cut = downsizedBy && { clause: downsizedBy.clause, quantity, quoteOrderQty };
  if (verdict.outcome === "ASK") {
    return { status: "WOULD_ASK", ...cut, clause: verdict.breach.clause };
  }
  return { status: cut ? "WOULD_DOWNSIZE" : "WOULD_ALLOW", ...cut };
}

/** Absent where the clauses over an agent have bonded do nothing by itself. */
function protectionNotes(clauses: readonly Clause[]): string[] | undefined {
  const stops = clauses.filter(({ id }) => id === "stopLoss");
  const everywhere = stops.some(({ scope }) => scope.symbols === undefined);
  const symbols = [...new Set(stops.flatMap(({ scope }) => scope.symbols ?? []))];
  const which = everywhere ? "Your positions" : `Your positions from ${symbols.join(", ")}`;
  const notes = [
    stops.length > 0 &&
    `${which} are protected: bonded keeps a stop under each. You cannot cancel it, and it is never in the way of a sale.`,
    clauses.some(endsInClosing) && "If a loss limit is reached, bonded closes your positions.",
  ].filter((note) => note !== false);
  return notes.length === 0 ? undefined : notes;
}
