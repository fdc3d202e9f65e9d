import type { AccountEvent, Order, Trade } from "../../../../exchange/sim/futures/mod.ts";
import { CRUMB } from "../../protection/oracle/oracle.ts";
import { BaseOracle, type Served } from "../../stage.ts";
import { amount, coinOf, COINS } from "../contracts.ts";
import type { Stage } from "../stage.ts";
import { bookDifference } from "./figures.ts";
import { Findings } from "./findings.ts";
import { Limits } from "./limits.ts";
import { isOurs, Orders, wayOf } from "./orders.ts";
import { Shares } from "./shares.ts";
import { Stops } from "./stops.ts";

/** Feeds the ledger from the exchange's trades and income. From bonded it takes whose each order is. */
export class Oracle extends BaseOracle<Served> {
  readonly orders: Orders;
  readonly findings: Findings;
  readonly limits: Limits;
  readonly stops: Stops;
  readonly shares: Shares;
  /** A stranger has acted on the agents' symbols, so that the ledger no longer says what is whose. */
  isMeddledWith = false;
  #incomeRead = 0;

  constructor(private readonly stage: Stage) {
    super();
    this.orders = new Orders(stage);
    this.findings = new Findings(stage);
    this.limits = new Limits(stage);
    this.stops = new Stops(stage);
    this.shares = new Shares(stage);
    stage.core.subscribe((event) => this.#hear(event));
  }

  get bypasses(): number {
    return this.findings.bypasses;
  }

  logged(record, server: Served): void {
    const { run } = this.stage;
    if (record.type === "closing") run.count("closings");
    if (record.type === "own_order") run.count(`orders of bonded's own: ${record.purpose}`);
    if (record.type === "finding") this.findings.logged(record, server);
    if (record.type === "decision" && record.authorisation) this.limits.allowed(record, server);
    this.orders.logged(record);
  }

  started(): void {
    this.orders.streamLost();
    this.limits.deafSince = Infinity;
  }

  streamLost(silently: boolean): void {
    this.orders.streamLost();
    if (silently) this.limits.deafSince = Math.min(this.limits.deafSince, this.stage.core.now());
  }

  meddled(symbol: string): void {
    this.isMeddledWith ||= COINS.includes(coinOf(symbol));
    this.stage.promises.waive();
  }

  safetyBreaches(): string[] {
    return [...this.orders.breaches(), ...this.findings.falseAlarms()];
  }

  outstanding(server: Served): string[] {
    const { book, gateway, reconciler } = server;
    if (gateway.session.warming) return ["recovery: the server is still starting"];
    if (book.trading.protection.closings.length > 0) return ["recovery: a closing has not ended"];
    const unsettled = book.trading.commitments().find(({ state }) => state === "unsettled");
    if (unsettled) return [`recovery: the outcome of ${unsettled.seq} is still unknown`];
    if (reconciler.coverage !== "FULL") return [`recovery: coverage is ${reconciler.coverage}`];
    const first = this.findings.missed(server) ?? bookDifference(this.stage, server) ??
      (this.isMeddledWith ? undefined : this.stops.misplaced() ?? this.shares.misplaced());
    return first === undefined ? [] : [first];
  }

  #hear(event: AccountEvent): void {
    this.limits.review();
    if (event.kind === "algo" && event.algo.status === "NEW") this.#arrives(event.algo);
    if (event.kind === "order") {
      const { order, execution: { type, trade } } = event;
      if (type === "NEW") this.#arrives(order);
      if (type === "AMENDMENT") this.findings.modified(order);
      if (trade) this.#traded(trade);
    }
    if (event.kind === "balance") this.#readIncome();
    else this.stops.review();
  }

  #arrives(order): void {
    this.findings.arrives(order);
    if (order.force === "LIQUIDATION") this.stops.liquidated(order);
    if (!isOurs(order) || order.algo || !this.orders.arrives(order) || order.reduces) return;
    this.stage.promises.entered();
    this.stops.arrives(order);
    if (!this.isMeddledWith) this.limits.arrives(order);
  }

  /** A fill closes what is held on the other side, and opens a position with the rest. */
  #traded({ order, price, quantity, commission }: Trade): void {
    const { ledger, promises, run, server } = this.stage;
    const [coin, way, all] = [coinOf(order.symbol), wayOf(order.side), amount(quantity)];
    run.note(() =>
      `  the exchange fills ${order.orderId}: ${order.side} ${quantity} ${coin} at ${price}`
    );
    run.count(server ? "fills" : "fills in a gap");
    if (order.status === "PARTIALLY_FILLED") run.count("partial fills");
    if (order.algo && order.reduces) run.count(`stops that closed${server ? "" : " in a gap"}`);
    if (this.isMeddledWith || !(COINS.includes(coin) || this.stage.hasOwner)) return;
    const [against, along] = [{ coin, way: wayOf(order.side, -1) }, { coin, way }];
    const agent = this.orders.requestOf(order)?.agent;
    const holder = agent ??
      ledger.positions.find((one) => one.coin === coin && one.way !== way && one.quantity > CRUMB)
        ?.agent;
    const { agents, owners, opens } = this.#divide(order, all, holder);
    const [worth, fee] = [-way * amount(price), amount(commission) / all];
    // An agent pays all the fee of its own order, and of another's that on its own contracts.
    const ownersFee = agent ? 0 : fee;
    if (agent && owners > CRUMB) promises.earned(-owners * fee, "jumps");
    this.shares.book(against, -owners, owners * (worth - ownersFee));
    if (!agent) this.shares.book(along, opens, opens * (worth - fee));
    for (const [place, coins] of [[against, -agents], [along, agent ? opens : 0]] as const) {
      if (Math.abs(coins) < CRUMB) continue;
      const dollars = Math.abs(coins) * (worth - fee);
      promises.traded({ agent: holder!, ...place, coins, dollars, price: amount(price) });
      this.stops.traded(ledger.position(holder!, coin, place.way), coins, amount(price));
    }
    this.shares.traded(order, { agents, owners });
    if (!agent || opens < CRUMB) return;
    const closes = agents + owners > CRUMB;
    run.count(
      `fills that ${closes ? "flipped a position" : `opened a ${way > 0 ? "long" : "short"}`}`,
    );
    this.limits.opened(order, agent);
  }

  /** An agent's order closes its own part first, and any other order the owner's. */
  #divide(order: Order, all: number, holder: string | undefined) {
    const [coin, way] = [coinOf(order.symbol), wayOf(order.side, -1)];
    const held = {
      agents: holder ? this.stage.ledger.position(holder, coin, way).quantity : 0,
      owners: this.shares.of({ coin, way }),
    };
    const opensOnly = order.positionSide === (way > 0 ? "SHORT" : "LONG");
    const closes = opensOnly ? 0 : Math.min(held.agents + held.owners, all);
    const owners = isOurs(order)
      ? Math.max(closes - held.agents, 0)
      : Math.min(closes, held.owners);
    return { agents: closes - owners, owners, opens: all - closes };
  }

  #readIncome(): void {
    const { core, promises, run } = this.stage;
    const rows = core.history.income.slice(this.#incomeRead);
    this.#incomeRead += rows.length;
    for (const { type, symbol = "", amount: paid } of rows) {
      if (type === "FUNDING_FEE") run.count("funding payments");
      if (this.isMeddledWith || !(COINS.includes(coinOf(symbol)) || this.stage.hasOwner)) continue;
      if (type === "FUNDING_FEE") {
        promises.earned(this.shares.fund(symbol, amount(paid)), "funding");
      }
      if (type === "INSURANCE_CLEAR") {
        promises.earned(this.shares.insure(symbol, amount(paid)), "jumps");
      }
    }
  }
}
