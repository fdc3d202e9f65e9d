import { mandateSymbols } from "../../../dsl/mod.ts";
import { DAY_MS, Decimal, DOLLAR_ASSETS, isDollar } from "../../../exchange/mod.ts";
import { isJump } from "../../book/trading/price_history.ts";
import type { Parts } from "../parts.ts";

const MARK_EVERY_MS = 60_000;
/** A price that has moved by this share is marked at once, so that a brief peak is not missed. */
const MARKED_MOVE = Decimal.of(1, 2);
/** Time for a renamed coin's transfers to arrive, so that it is not taken for a delisted one. */
const DELISTED_AFTER_MS = 5_000;
/** Binance leaves a delisted market paused for good. A token swap pauses one for about a week. */
const LONGEST_PAUSE_MS = 14 * DAY_MS;

type ValuationParts = Pick<Parts, "clock" | "exchange" | "journal" | "market">;

/** What the account's assets are worth now, and which of those prices go into the log. */
export class Valuation {
  #markedAt = -Infinity;
  readonly #unlistedSince = new Map<string, number>();

  constructor(private readonly parts: ValuationParts) {}

  /**
   * Fresh prices. A holding with no market keeps the log's last, and a dollar coin is there while it
   * is off its peg. One that may have been rescaled or delisted has no price until that is known.
   */
  usdOf(assets: Iterable<string>, { withHoldings = true } = {}): Record<string, Decimal> {
    const { market, journal: { book: { trading } } } = this.parts;
    const asked = [...assets];
    const prices = market.usdOf(asked);
    for (
      const asset of withHoldings ? trading.assetsHeld() : asked.filter((one) => trading.holds(one))
    ) {
      const [logged, fresh] = [trading.loggedPrice(asset), prices[asset]];
      if (logged === undefined) continue;
      if (fresh !== undefined && isJump(logged, fresh)) delete prices[asset];
      else if (fresh === undefined && this.#unlistedSince.has(asset) && logged.isPositive()) {
        continue;
      } else if (market.rulesAreFresh && !market.route(asset)) prices[asset] = logged;
    }
    for (const asset of DOLLAR_ASSETS) {
      const offPeg = trading.loggedPrices.get(asset);
      if (offPeg !== undefined) prices[asset] = offPeg;
    }
    return prices;
  }

  /** The next `mark` logs the prices, however little they have moved. */
  markSoon(): void {
    this.#markedAt = -Infinity;
  }

  mark(): void {
    const { journal } = this.parts;
    const { trading } = journal.book;
    const prices = { ...this.#freshPrices(), ...this.#pegs() };
    for (const [asset, price] of Object.entries(prices)) {
      if (!isDollar(asset) && this.#hasJumped(asset, price)) delete prices[asset];
    }
    const due = Math.abs(journal.now() - this.#markedAt) >= MARK_EVERY_MS;
    const worthMarking = Object.entries(prices).some(([asset, price]) =>
      due || hasMoved(trading.loggedPrice(asset), price) ||
      isDollar(asset) && price.equals(Decimal.ONE) === trading.loggedPrices.has(asset)
    );
    if (!worthMarking || journal.fault) return;
    this.#markedAt = journal.now();
    journal.append({ type: "mark", prices });
  }

  /** A holding whose market the work finds shut stays at the log's last price, so that must be the last. */
  async keepingLastPrices(work: () => Promise<void>): Promise<void> {
    const { journal, journal: { book: { trading } }, market } = this.parts;
    const before = this.#freshPrices();
    await work();
    const last = Object.entries(before).filter(([asset, price]) =>
      !market.route(asset) && !this.#hasJumped(asset, price) &&
      !trading.loggedPrice(asset)?.equals(price)
    );
    if (last.length === 0 || journal.fault) return;
    journal.append({ type: "mark", prices: Object.fromEntries(last) });
  }

  get hasJumps(): boolean {
    return Object.entries(this.#freshPrices()).some((one) => this.#hasJumped(...one));
  }

  /** A price that has jumped is believed once the book has whatever came with it to the balance. */
  async confirmJumps(): Promise<void> {
    const { exchange, journal } = this.parts;
    const jumps = Object.entries(this.#freshPrices()).filter((one) => this.#hasJumped(...one));
    if (jumps.length === 0) return;
    const account = await exchange.account();
    const confirmed = jumps.filter(([asset]) => {
      const balance = account.balances.get(asset);
      const total = balance?.free.plus(balance.locked) ?? Decimal.ZERO;
      return !isJump(journal.book.balances.total(asset), total);
    });
    if (confirmed.length === 0 || journal.fault) return;
    journal.append({ type: "mark", prices: Object.fromEntries(confirmed) });
  }

  writeOffDelisted(): void {
    const { clock, journal, journal: { book: { trading } }, market } = this.parts;
    if (!market.rulesAreFresh || journal.fault) return;
    const stranded = new Set(
      // The exchange settles a contract that it delists.
      trading.positions().flatMap(({ asset, side }) => side ? [] : [asset]).filter((asset) =>
        !market.route(asset) && trading.loggedPrice(asset)?.isPositive()
      ),
    );
    for (const asset of this.#unlistedSince.keys()) {
      if (!stranded.has(asset)) this.#unlistedSince.delete(asset);
    }
    for (const asset of stranded) {
      const paused = market.listed().some(({ base, quote }) => base === asset || quote === asset);
      if (paused && journal.now() - (trading.pricedAt(asset) ?? Infinity) <= LONGEST_PAUSE_MS) {
        continue;
      }
      const since = this.#unlistedSince.getOrInsert(asset, clock.now());
      if (clock.now() - since >= DELISTED_AFTER_MS) journal.append({ type: "delisted", asset });
    }
  }

  #freshPrices(): Record<string, Decimal> {
    const { journal, market } = this.parts;
    return market.usdOf(journal.book.trading.assetsToMark(journal.now()));
  }

  #hasJumped(asset: string, price: Decimal): boolean {
    return isJump(this.parts.journal.book.trading.loggedPrice(asset) ?? price, price);
  }

  /** Those that agents hold, and those that matter to the account and are or were off their peg. */
  #pegs(): Record<string, Decimal> {
    const { journal: { book }, market } = this.parts;
    const { loggedPrices, pairs } = book.trading;
    const held = book.trading.assetsToMark(this.parts.journal.now());
    const matters = (asset: string): boolean =>
      book.balances.total(asset).isPositive() ||
      mandateSymbols(book.authority.adopted?.mandate).some((one) =>
        pairs.get(one)?.includes(asset)
      );
    return Object.fromEntries(DOLLAR_ASSETS.flatMap((asset) => {
      const worth = market.pegs.of(asset);
      if (worth === undefined) return [];
      const told = held.has(asset) || loggedPrices.has(asset) ||
        !worth.equals(Decimal.ONE) && matters(asset);
      return told ? [[asset, worth]] : [];
    }));
  }
}

function hasMoved(logged: Decimal | undefined, price: Decimal): boolean {
  return logged === undefined || price.minus(logged).abs().atLeast(logged.times(MARKED_MOVE));
}
