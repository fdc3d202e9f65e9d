// Why an order that was allowed is not sent after all, though the mandate still allows it.

export const TRADED_FIRST = "an order that held the same coins has traded in the meantime";
export const NOT_FREED = "an order that holds the same coins could not be cancelled";
export const NOT_REPLACEABLE = "the order that it replaces has traded, ended or moved since";
export const CLOSED_FIRST = "another order may have closed the position that it was to flip";
export const WAITED_TOO_LONG =
  "it waited so long for an earlier order or the disk that the exchange would refuse it";
export const REST_IS_OWNERS =
  "other exits cover the agent's part of the position, and the rest is the owner's";
export const NO_STOP = "it could rest, and no stop could be sent ahead of it";
export const NOT_CONFIGURED = "could not be set to";

const HINDRANCES = [
  ...[TRADED_FIRST, NOT_FREED, NOT_REPLACEABLE, CLOSED_FIRST],
  ...[WAITED_TOO_LONG, REST_IS_OWNERS, NO_STOP, NOT_CONFIGURED],
];

export function isHindrance(message = ""): boolean {
  return HINDRANCES.some((one) => message.includes(one));
}
