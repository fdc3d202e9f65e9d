// The stream cannot be proved, and tells of no change of mode. So an entry needs a recent reading.

import { MINUTE_MS } from "../../exchange/ports/clock.ts";
import { Routine } from "../../exchange/ports/routine.ts";
import { within } from "../../exchange/ports/within.ts";
import type { FuturesParts } from "./parts.ts";

/** Counted from when a reading was asked for, since the exchange may have answered at once. */
const LIFE_MS = 1_800;
/** Less than its life, so that it does not run out just before the verdict. */
const USABLE_MS = 1_750;
/** An entry that finds the reading this old has the next one asked for. */
const AGEING_MS = 500;
/** Entries ask no more often, whether that works or fails. The weight allows no more. */
const REST_MS = 1_400;
/** Time for the order itself to be logged and sent. */
const ORDERS_START_MS = 20;
const WEIGHT = { symbols: 5, modes: 5, measuredOverMs: 15_000 };

/** Decides when the symbols' leverage and margin mode are read, and the account's modes with them. */
export class SettingsReadings {
  readonly #ahead: Routine;
  /** One at a time, or an older reading could undo a newer. It never rejects. */
  #underWay: Promise<unknown> | undefined;
  /** By the local clock: when the last reading was asked for, and the last that worked. */
  #askedAt = -Infinity;
  #goodAt = -Infinity;
  #spent: { at: number; weight: number }[] = [];

  constructor(
    private readonly parts: FuturesParts,
    private readonly work: (withModes: boolean) => Promise<void>,
  ) {
    // The account's modes would double the weight, so reading ahead leaves them to the polls.
    const readAhead = () => this.#restLeftMs || this.#readForEntries(false).then(() => Infinity);
    this.#ahead = new Routine(parts.clock, readAhead, () => Infinity);
  }

  get isFresh(): boolean {
    return this.#ageOf(this.#goodAt) < LIFE_MS;
  }

  /** The rate at which entries have been using up the request weight. */
  get weightPerMinute(): number {
    const total = this.#spentOfLate.reduce((sum, { weight }) => sum + weight, 0);
    return total * MINUTE_MS / WEIGHT.measuredOverMs;
  }

  /** It joins no other reading, which may be from before a change that the owner was free to make. */
  async forAudit(): Promise<void> {
    while (this.#underWay) await this.#underWay;
    await this.#read(true);
  }

  /** Gives nothing if there is no need to wait, and then reads ahead for the next entry. */
  forEntry(): Promise<void> | undefined {
    const { clock, stopping } = this.parts;
    if (!this.#isUsable) {
      return within(clock, USABLE_MS, stopping, (signal) => this.#catchUp(signal)).catch(() => {});
    }
    if (this.#ageOf(this.#goodAt) >= AGEING_MS) {
      this.#ahead.nudge(Math.max(this.#restLeftMs, ORDERS_START_MS));
    }
  }

  stop(): Promise<void> {
    return this.#ahead.stop();
  }

  get #isUsable(): boolean {
    return this.#ageOf(this.#goodAt) < USABLE_MS;
  }

  get #restLeftMs(): number {
    return Math.max(REST_MS - this.#ageOf(this.#askedAt), 0);
  }

  get #spentOfLate(): { at: number; weight: number }[] {
    return this.#spent.filter(({ at }) => this.#ageOf(at) < WEIGHT.measuredOverMs);
  }

  #ageOf(time: number): number {
    return Math.abs(this.parts.clock.now() - time);
  }

  /** A reading that is under way may fail, or be too old when it comes. */
  async #catchUp(signal: AbortSignal): Promise<void> {
    if (this.#underWay) await this.#underWay;
    if (this.#isUsable || signal.aborted) return;
    await (this.#restLeftMs > 0 ? this.#underWay : this.#readForEntries(true));
  }

  async #readForEntries(withModes: boolean): Promise<unknown> {
    if (this.#underWay) return await this.#underWay;
    const { clock, onTrouble, stopping } = this.parts;
    const weight = WEIGHT.symbols + (withModes ? WEIGHT.modes : 0);
    this.#spent = [...this.#spentOfLate, { at: clock.now(), weight }];
    await this.#read(withModes).catch((error) => stopping.aborted || onTrouble(error));
  }

  #read(withModes: boolean): Promise<void> {
    const at = this.#askedAt = this.parts.clock.now();
    const reading = this.work(withModes).then(() => {
      this.#goodAt = at;
    }).finally(() => this.#underWay = undefined);
    this.#underWay = reading.catch(() => {});
    return reading;
  }
}
