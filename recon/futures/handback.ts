import { within } from "../../exchange/ports/within.ts";
import type { FuturesParts } from "./parts.ts";

/** Far longer than the reading that `resume` sets off. */
const WAIT_MS = 1_750;

/** A silent stream hides what the owner did in a manual halt, so entries wait for a reading after it. */
export class Handback {
  /** When the last reading began that could be compared with the book. */
  comparedAt: number;
  #next = Promise.withResolvers<void>();

  constructor(private readonly parts: FuturesParts) {
    this.comparedAt = parts.journal.now();
  }

  get isDue(): boolean {
    const { authority } = this.parts.journal.book;
    return !authority.isManual && authority.wasManualWithin(this.comparedAt + 1, Infinity);
  }

  compared(beganAt: number): void {
    this.comparedAt = beganAt;
    if (this.isDue) return;
    this.#next.resolve();
    this.#next = Promise.withResolvers();
  }

  /** Gives nothing if an entry need not wait. It never rejects. */
  forEntry(): Promise<void> | undefined {
    const { clock, stopping } = this.parts;
    if (!this.isDue) return undefined;
    return within(clock, WAIT_MS, stopping, () => this.#next.promise).catch(() => {});
  }
}
