// The stream cannot be proved, and tells of no change of mode. So an entry needs a recent reading.

import { Routine } from "../../exchange/ports/routine.ts";
import { within } from "../../exchange/ports/within.ts";
import type { FuturesParts } from "./parts.ts";

/** Counted from when a reading was asked for, since the exchange may have answered at once. */
const LIFE_MS = 1_800;
/** Less than its life, so that it does not run out just before the verdict. */
const USABLE_MS = 1_750;
/** An entry that finds the reading this old has the next one asked for. */
const AGEING_MS = 500;
/** Entries ask no more often, whether that works or fails. That takes under a fifth of the weight. */
const REST_MS = 1_400;
/** Time for the order itself to be logged and sent. */
const ORDERS_START_MS = 20;

/** Decides when the symbols' leverage and margin mode are read, and the account's modes with them. */
export class SettingsReadings {
  readonly #ahead: Routine;
  /** One at a time, or an older reading could undo a newer. It never rejects. */
  #underWay: Promise<unknown> | undefined;
  /** By the local clock: when the last reading was asked for, and the last that worked. */
  #askedAt = -Infinity;
  #goodAt = -Infinity;

  constructor(
    private readonly parts: FuturesParts,
    private readonly work: () => Promise<void>,
  ) {
    const readAhead = () => this.#restLeftMs || this.#readForEntries().then(() => Infinity);
    this.#ahead = new Routine(parts.clock, readAhead, () => Infinity);
  }

  get isFresh(): boolean {
    return this.#ageOf(this.#goodAt) < LIFE_MS;
  }

  /** It joins no other reading, which may be from before a change that the owner was free to make. */
  async forAudit(): Promise<void> {
    while (this.#underWay) await this.#underWay;
    await this.#read();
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

  #ageOf(time: number): number {
    return Math.abs(this.parts.clock.now() - time);
  }

  /** A reading that is under way may fail, or be too old when it comes. */
  async #catchUp(signal: AbortSignal): Promise<void> {
    if (this.#underWay) await this.#underWay;
    if (this.#isUsable || signal.aborted) return;
    await (this.#restLeftMs > 0 ? this.#underWay : this.#readForEntries());
  }

  async #readForEntries(): Promise<unknown> {
    if (this.#underWay) return await this.#underWay;
    const { onTrouble, stopping } = this.parts;
    await this.#read().catch((error) => stopping.aborted || onTrouble(error));
  }

  #read(): Promise<void> {
    const at = this.#askedAt = this.parts.clock.now();
    const reading = this.work().then(() => {
      this.#goodAt = at;
    }).finally(() => this.#underWay = undefined);
    this.#underWay = reading.catch(() => {});
    return reading;
  }
}
