import { DEFAULT_QUIRKS, FuturesSimulator } from "../../../exchange/sim/futures/mod.ts";
import type { LogRecord } from "../../../recon/mod.ts";
import { OWNER_TOKEN } from "../../support/in_process.ts";
import { venue } from "../../support/venues/futures.ts";
import type { Connection } from "../../support/venues/mod.ts";
import type { Step } from "../plot.ts";
import type { Protection } from "../protection/mandate.ts";
import { Markets } from "../protection/markets.ts";
import { Ledger } from "../protection/oracle/ledger.ts";
import { CRUMB, type Oracle as Promises } from "../protection/oracle/oracle.ts";
import { ProtectionStage } from "../protection/stage.ts";
import type { Served } from "../stage.ts";
import { summary } from "../trading/summary.ts";
import { Agents } from "./agents.ts";
import { amount, COINS, CONTRACTS, LISTINGS, lots, onTick, symbolOf } from "./contracts.ts";
import { Nature } from "./nature.ts";
import { Oracle } from "./oracle/oracle.ts";
import { Owner } from "./owner.ts";
import { Stranger } from "./stranger.ts";
import { drawTerms } from "./terms.ts";

/** The owner trades in the runs whose seeds end in these. No die decides it, so it shifts no other run. */
const OWNERS_DIGITS = [1, 3, 7];

/** One run's futures account, and all who act on it. */
export class Stage extends ProtectionStage {
  protected readonly kind = "futures";
  override readonly pace = {
    ...{
      steps: this.dice.pick([6, 9, 16]),
      nextDays: 0.4,
      longGaps: 0.25,
      smallStep: 0.004,
      falls: 0.5,
    },
    ...{ slides: [3, 6, 12], slidesInGaps: [6, 12, 25], pausesMs: [100, 100, 400] },
    jumps: [-12, -4, -3, -1, -0.5, 0.5, 1, 3, 4, 12],
  };
  override readonly rereadsLog = this.dice.chance(0.2);
  readonly coins = COINS;
  /** Whether the owner has positions too. */
  readonly hasOwner: boolean;
  readonly terms: ReturnType<typeof drawTerms>;
  readonly protection: Protection;
  readonly ledger: Ledger;
  readonly simulator: FuturesSimulator;
  readonly oracle: Oracle;
  readonly promises: Promises;
  readonly #agents = new Agents(this);
  readonly #nature = new Nature(this);
  readonly #owner = new Owner(this);
  readonly #stranger = new Stranger(this);

  constructor(seed: number) {
    super(seed);
    const { dice } = this;
    this.hasOwner = OWNERS_DIGITS.includes(seed % 10);
    this.terms = drawTerms(dice, this.hasOwner);
    this.protection = this.terms.protection;
    this.ledger = new Ledger(this.terms.dollars);
    const lags = dice.chance(0.25);
    const lag = (...choices: number[]) => lags ? dice.pick([0, ...choices]) : 0;
    this.simulator = new FuturesSimulator({
      clock: this.clock.steady,
      random: dice.random,
      quirks: Object.fromEntries(
        Object.keys(DEFAULT_QUIRKS).map((name) => [name, dice.chance(0.5)]),
      ),
      listings: LISTINGS,
      wallet: String(this.terms.dollars),
      hedgeMode: dice.chance(0.4),
      marginType: dice.pick(["CROSSED", "ISOLATED"]),
      conditions: {
        ...{ lookupLagMs: lag(1_000), historyLagMs: lag(1_500), evidenceLagMs: lag(3_000) },
        ...{ accountLagMs: lag(500), eventLagMs: lag(50), duplicateEvents: dice.chance(0.2) },
      },
    });
    const { conditions, hedgeMode, quirks } = this.core;
    this.run.note(() =>
      [{ wallet: this.terms.dollars, hedgeMode }, conditions, quirks].flatMap(described).join(" ")
    );
    this.run.count(
      `runs ${hedgeMode ? "in hedge" : "in one-way"} mode, ${
        this.terms.isolated ? "isolated" : "cross"
      }`,
    );
    this.machine.medium.syncLatencyMs = dice.pick([0, 3, 20]);
    for (const [coin, { price }] of Object.entries(CONTRACTS)) {
      this.ledger.prices.set(coin, price, -Infinity);
    }
    this.oracle = new Oracle(this);
    this.promises = this.oracleFor(this.oracle.stops);
    if (this.hasOwner) this.run.count("runs in which the owner trades");
    if (this.hasOwner && dice.chance(0.4)) this.#owner.holdAlready();
  }

  get core() {
    return this.simulator.core;
  }

  override async start(): Promise<Served> {
    const server = await super.start();
    server.journal.listen((record) => server === this.server && this.oracle.logged(record, server));
    this.oracle.started();
    return server;
  }

  setPrice(coin: string, usd: number, volumeUsd = this.dice.chance(0.3) ? 90 : undefined): void {
    const price = onTick(coin, usd);
    this.oracle.limits.review();
    this.promises.repriced(coin, amount(price));
    this.oracle.stops.during(
      { coin },
      () => this.core.setPrice(symbolOf(coin), price, volumeUsd && lots(volumeUsd / usd)),
    );
  }

  trade(): void {
    this.#agents.trade();
  }

  pileIn(coin: string): void {
    this.#agents.pileIn(coin);
  }

  override routines(): Step[] {
    return [
      [1, () => this.#nature.settleFunding()],
      [1.5, () => this.#resume()],
      [1.5, () => this.#squeeze()],
      ...this.hasOwner ? [[6, () => this.#shareWithOwner()] as const] : [],
    ];
  }

  troubles(): Step[][] {
    const troubles = this.#nature.troubles();
    // What a stranger does around a manual halt may rightly pass for the owner's.
    const hasStranger = this.dice.chance(0.3) && !this.hasOwner;
    return [...troubles, ...hasStranger ? this.#stranger.troubles() : []];
  }

  endTroubles(): void {
    this.#nature.lost.end();
  }

  protected connect(): Connection {
    const meddle = () => {
      this.messageCrosses();
      return undefined;
    };
    return venue.connect(this.simulator, this.clock, { random: this.dice.random, meddle });
  }

  protected describe(record: LogRecord): string {
    return summary(record);
  }

  protected venueNow(): number {
    return this.core.now();
  }

  protected mandate(): string {
    return this.terms.mandate;
  }

  /** The market goes against a position until it is gone, and its agent may just then turn round. */
  async #squeeze(): Promise<void> {
    const { clock, dice, ledger, run } = this;
    const held = ledger.positions.filter(({ quantity }) => quantity > CRUMB);
    if (held.length === 0) return this.pileIn(dice.pick(COINS));
    const position = dice.pick(held);
    const { coin, way, quantity } = position;
    run.note(`${coin} goes against a ${way > 0 ? "long" : "short"}`);
    if (dice.chance(0.3)) await this.#nature.settleFunding(coin, way > 0 ? "0.0075" : "-0.0075");
    await clock.advance(dice.pick([0, 2_000]));
    for (let left = 20; left > 0 && position.quantity > CRUMB; left--) {
      await clock.advance(40);
      this.setPrice(coin, ledger.prices.now(coin) * (1 - way * this.pace.smallStep));
    }
    if (dice.chance(0.5)) this.#agents.flip({ ...position, quantity });
  }

  /** The owner trades by hand, and what is then shared is mostly put to the test at once. */
  async #shareWithOwner(): Promise<void> {
    const { clock, dice } = this;
    const markets = new Markets(this);
    const acts = [
      () => this.#nature.settleFunding(),
      () => this.#nature.deleverage(),
      () => markets.jump(),
    ];
    await this.#owner.tradeByHand(dice.pick(acts));
    await clock.advance(dice.pick([0, 300, 4_000, 4_000]));
    await dice.pick([
      ...acts,
      () => this.trade(),
      () => this.#agents.rushOut(),
      () => this.#squeeze(),
    ])();
  }

  /** A burned bond stays burned, so that the end of the run shows it. */
  #resume(): void {
    const server = this.server!;
    if (!this.barred || server.book.burn !== undefined) return this.trade();
    this.run.note("the owner resumes");
    server.authenticate(OWNER_TOKEN).call("resume", {}).catch((error) => this.blame(server, error));
  }
}

/** The settings that are on. */
function described(settings: object): string[] {
  return Object.entries(settings).filter(([, value]) => value && typeof value !== "string")
    .map(([name, value]) => value === true ? name : `${name} ${value}`);
}
