import assert from "node:assert/strict";
import { logText, replayed } from "./audited_log.ts";
import { inProcess, type RigOptions } from "./in_process.ts";
import { futuresMandate } from "./venues/futures.ts";

const USUAL = ["allow sides long, short", "allow types limit, market, maker, stop"];
const AMISS = ["finding", "unexplained", "outside_cancel", "unprotected", "halt", "entries_halt"];

export const ETH = "ETHUSDT";

/** A futures server on a wallet of 10,000 USDT, with ETH at 2,000. Lines are parted by `;`. */
export async function futuresDay(lines = "", simulator = {}, options: RigOptions = {}) {
  const own = lines.split(";").map((line) => line.trim()).filter(Boolean);
  const usual = USUAL.filter((one) => !own.some((line) => line.startsWith(one.slice(0, 11))));
  const mandate = futuresMandate(...usual, ...own);
  const rig = await inProcess("futures", { mandate, simulator, ...options });
  const { core, clock } = rig;
  const settle = (ms = 1_500) => clock.advance(ms);
  const call = async (tool: string, args = {}, agent?: string) => {
    const reply = await rig.run(rig.agent(tool, args, agent));
    await settle(50);
    return reply;
  };
  const order = (side: string) => (quantity: string, more = {}, agent?: string) =>
    call("place_order", { symbol: ETH, side, type: "MARKET", quantity, ...more }, agent);
  return Object.assign(rig, {
    settle,
    call,
    buy: order("BUY"),
    sell: order("SELL"),
    /** The exchange's own figure, negative for a short. */
    held: (side = "BOTH", symbol = ETH) => String(core.position(symbol, side).amount),
    /** The stops on the exchange's own book, as in "SELL 1 at 1900". */
    stops: () =>
      core.openAlgos().map(({ side, quantity, triggerPrice, trail }) =>
        `${side} ${quantity} ${trail ? `trailing ${trail.callbackRate}` : `at ${triggerPrice}`}`
      ).sort(),
    async price(price: number | string, symbol = ETH) {
      core.setPrice(symbol, String(price));
      await settle(2_500);
    },
    /** Moves the market in steps of 1, with nothing else happening in between. */
    slide(from: number, to: number) {
      for (let price = from; price !== to;) core.setPrice(ETH, `${price += Math.sign(to - from)}`);
    },
    /** The loss that the first limit with that id shows. */
    used: (id: string) => rig.gateway.gauges().find(({ clause }) => clause.id === id)?.used,
    findings: () => rig.records("finding").map(({ outcome }) => outcome),
    /** Stops the server, and finds no problem in a replay of its log. */
    async replays() {
      await rig.run(rig.stop());
      assert.deepEqual((await replayed(logText(rig.disk))).problems, []);
    },
    /** Nothing is amiss but what is named, and the book's wallet is the exchange's. */
    async endsWell(...expected: string[]) {
      await settle(150_000);
      const amiss = rig.records().filter(({ type }) => AMISS.includes(type));
      assert.deepEqual(amiss.map(({ type, outcome }) => outcome ?? type), expected);
      assert.deepEqual(rig.records("transfer").filter(({ evidence }) => !evidence), []);
      assert.equal(`${rig.book.balances.total("USDT").rounded(4)}`, `${core.wallet.rounded(4)}`);
    },
  });
}

export const limitAt = (price: number, more = {}) => ({
  type: "LIMIT",
  price: `${price}`,
  ...more,
});
export const stopAt = (at: number, more = {}) => ({
  type: "STOP_MARKET",
  stopPrice: `${at}`,
  ...more,
});

export const outcomeOf = ({ status, clause }) => clause ? `${status} ${clause}` : status;
