import { type Order, OUTSIDE } from "../../../../exchange/sim/futures/mod.ts";
import type { Position, Way } from "../../protection/oracle/ledger.ts";
import { CRUMB } from "../../protection/oracle/oracle.ts";
import { amount, coinOf } from "../contracts.ts";
import type { Stage } from "../stage.ts";
import { isOurs, leftOf, wayOf } from "./orders.ts";

type Place = Pick<Position, "coin" | "way">;

/** What a liquidation has closed on one symbol. */
interface Lost {
  agents: number;
  all: number;
}

/** The owner's part of each position, what of its income is the agents', and that bonded leaves it be. */
export class Shares {
  /** Whether what reaches the exchange just now is the owner's doing. */
  isByHand = false;
  readonly #held = new Map<string, Place & { quantity: number }>();
  /** What the owner's trades and income have paid or brought. */
  #dollars = 0;
  #lost = new Map<string, Lost>();
  #lostAt = -Infinity;
  /** The fills that may have left an order larger than its agent's part. */
  readonly #upsets: { order: Order; at: number }[] = [];

  constructor(private readonly stage: Stage) {}

  byHand(act: () => void): void {
    this.isByHand = true;
    try {
      act();
    } finally {
      this.isByHand = false;
    }
  }

  get positions(): (Place & { quantity: number })[] {
    return [...this.#held.values()].filter(({ quantity }) => quantity > CRUMB);
  }

  of({ coin, way }: Place): number {
    return this.#held.get(`${coin} ${way}`)?.quantity ?? 0;
  }

  holds(coin: string): boolean {
    return this.positions.some((one) => one.coin === coin);
  }

  /** When the owner last traded that symbol. */
  tradedAt(symbol: string): number {
    return this.#upsets.findLast(({ order }) => order.symbol === symbol && order.origin === OUTSIDE)
      ?.at ?? -Infinity;
  }

  /** What the account's equity has gained by the owner's part. */
  get gain(): number {
    const { prices } = this.stage.ledger;
    return this.positions
      .reduce(
        (sum, { coin, way, quantity }) => sum + way * quantity * prices.now(coin),
        this.#dollars,
      );
  }

  book({ coin, way }: Place, coins: number, dollars: number): void {
    this.#held.getOrInsert(`${coin} ${way}`, { coin, way, quantity: 0 }).quantity += coins;
    this.#dollars += dollars;
  }

  /** Once the ledger has it. Of what the order has closed, `owners` was the owner's. */
  traded(order: Order, closed: Record<"agents" | "owners", number>): void {
    const { core, run } = this.stage;
    if (order.force === "LIQUIDATION") {
      if (this.#lostAt !== core.now()) [this.#lost, this.#lostAt] = [new Map(), core.now()];
      const lost = this.#lost.getOrInsert(order.symbol, { agents: 0, all: 0 });
      lost.agents += closed.agents;
      lost.all += closed.agents + closed.owners;
    }
    if (isOurs(order) && closed.owners > CRUMB) this.#judge(order, closed.owners);
    else if (closed.agents > CRUMB && closed.owners > CRUMB) {
      run.count(`fills that closed both shares: ${order.force ?? "by hand"}`);
    }
    if (this.isByHand || closed.agents > CRUMB) this.#upsets.push({ order, at: core.now() });
  }

  /** The agents' part of one side's payment, by what each holds. */
  fund(symbol: string, dollars: number): number {
    const { core, ledger, run } = this.stage;
    const coin = coinOf(symbol);
    const way = -Math.sign(dollars * amount(core.contract(symbol).fundingRate)) as Way;
    const agents = ledger.sum((one) => one.coin === coin && one.way === way ? one.quantity : 0);
    const part = agents > CRUMB ? dollars * agents / (agents + this.of({ coin, way })) : 0;
    if (part === 0 || !this.holds(coin)) return this.#leave(dollars, part);
    const isTwoSided = core.positions(symbol).length > 1;
    run.count(`funding beside the owner's ${isTwoSided ? "other side" : "share"}`);
    return this.#leave(dollars, isTwoSided ? -Math.abs(part) : part);
  }

  /** The agents' part of a liquidation's fee, by the contracts that each lost on its symbol. */
  insure(symbol: string, dollars: number): number {
    const { agents, all } = this.#lost.get(symbol)!;
    this.#lost.clear();
    if (agents > CRUMB && all - agents > CRUMB) this.stage.run.count("liquidation fees shared");
    return this.#leave(dollars, dollars * agents / all);
  }

  /** What could close some of the owner's part with no race at all, once bonded has had time. */
  misplaced(): string | undefined {
    const { core, ledger, oracle } = this.stage;
    const offered = new Map<string, number>();
    for (const order of [...core.openOrders(), ...core.openAlgos()].filter(isOurs)) {
      const { agent, seq, purpose } = oracle.orders.requestOf(order)!;
      const [coin, way] = [coinOf(order.symbol), wayOf(order.side, -1)];
      const { type } = "algo" in order && order.algo || order;
      const kind = `${coin} ${way} ${purpose === "stop" ? "mandate" : type.includes("STOP")}`;
      offered.set(kind, (offered.get(kind) ?? 0) + leftOf(order));
      const isTooMuch = this.of({ coin, way }) > CRUMB &&
        offered.get(kind)! > ledger.position(agent, coin, way).quantity + CRUMB;
      if (order.reduces ? isTooMuch : this.holds(coin)) {
        return `the owner's part is left alone: ${seq} stays open on ${order.symbol}`;
      }
    }
  }

  #leave(dollars: number, agents: number): number {
    this.#dollars += dollars - agents;
    return agents;
  }

  /**
   * The exchange knows one position, so an order that stands there goes on where another has just
   * been. That is let pass only if bonded had no time to take it back, and did not send both to trade.
   */
  #judge(order: Order, quantity: number): void {
    const { core, oracle, promises, run } = this.stage;
    const tookAtOnce = (one: Order, at: number) => isOurs(one) && !one.algo && one.time === at;
    const { order: first } =
      this.#upsets.findLast((one) =>
        one.order !== order && one.order.symbol === order.symbol &&
        one.at >= promises.unactedSince &&
        !(tookAtOnce(one.order, one.at) && tookAtOnce(order, core.now()))
      ) ?? {};
    if (first === undefined) {
      const { seq } = oracle.orders.requestOf(order)!;
      return run.fail(`the owner's part is left alone: ${seq} closed ${quantity.toFixed(3)} of it`);
    }
    const what = isOurs(first)
      ? "another exit"
      : first.force
      ? "a forced order"
      : "the owner's own";
    run.count(`fills that reached the owner's part, just after ${what}`);
  }
}
