/** Keeps the requests on a symbol in the order in which they came, while some wait for a reading. */
export class Turns {
  /** By symbol: resolves once every request that is waiting may be judged. */
  readonly #last = new Map<string, Promise<unknown>>();

  /** Gives what a request must wait for, if anything. One that `passes` waits only for its own reading. */
  take(
    symbol: string,
    reading: Promise<unknown> | undefined,
    passes: () => boolean,
  ): Promise<unknown> | undefined {
    const ahead = this.#last.get(symbol);
    const turn = ahead && !passes() ? Promise.all([ahead, reading]) : reading;
    if (turn === undefined) return undefined;
    const last = Promise.allSettled([ahead, turn]).then(() => {
      if (this.#last.get(symbol) === last) this.#last.delete(symbol);
    });
    this.#last.set(symbol, last);
    return turn;
  }
}
