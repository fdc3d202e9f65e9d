import assert from "node:assert/strict";
import { Alerts } from "../../../console/alerts/alerts.ts";
import { order, ownersRig } from "../owner/futures/rig.ts";

const PACE_MS = 120_000;

async function shortWithAlerts(lines: string[], more = {}, simulator = {}) {
  const rig = await ownersRig(lines, { simulator });
  const told: string[] = [];
  const request = ({ body }) => {
    const { title, text } = JSON.parse(body);
    told.push(`${title}: ${text}`);
    return Promise.resolve({ status: 200, headers: {}, body: "" });
  };
  const alerts = new Alerts({
    destinations: [{ form: "webhook", url: "http://127.0.0.1:1/", key: new Uint8Array(32) }],
    ...{ journal: rig.journal, disk: rig.disk, clock: rig.clock, owner: () => rig.context },
    network: { request, connect: () => Promise.reject(), close() {} },
    whyCoverageLost: () => undefined,
    gauges: () => rig.gateway.gauges(),
    onTrouble: assert.ifError,
  });
  await rig.send(order("SELL", "1", more));
  return {
    rig,
    /** What the owner hears of that, and of nothing earlier. */
    async after(deed) {
      await deed();
      await rig.clock.advance(PACE_MS);
      return told.splice(0).join("\n");
    },
    async [Symbol.asyncDispose]() {
      await rig.run(alerts[Symbol.asyncDispose]());
      await rig[Symbol.asyncDispose]();
    },
  };
}

Deno.test("the way to liquidation is told once at each stage, and then the liquidation", async () => {
  await using it = await shortWithAlerts(["min liquidation distance 20%"]);
  const at = (price) => it.after(() => it.rig.move(price));
  assert.equal(await at("2000"), "");
  assert.match(await at("2260"), /^A position is near liquidation: The short 1 ETHUSDT .*2,490/m);
  assert.equal(await at("2200") + await at("2260"), "");
  assert.match(await at("2420"), /^A position is very near liquidation/);
  const forced = await at("2600");
  assert.match(forced, /^The exchange has closed a position, and trading is halted: FORCED/m);
  assert.doesNotMatch(forced, /around the gate|before this bond|BURNED/);
});

Deno.test("a change of leverage from outside is told as a halt of entries", async () => {
  await using it = await shortWithAlerts([]);
  assert.match(
    await it.after(() => it.rig.core.setLeverage("ETHUSDT", 10)),
    /^A margin setting was changed, and entries are halted: RECONFIGURED[^\n]*$/,
  );
});

for (
  const [whose, lines, more] of [
    ["bonded's stop for", ["stop loss 5%"], {}],
    ["The stop of", ["allow types market, stop"], { stopLoss: "2100" }],
  ] as const
) {
  Deno.test(`"${whose}" a short is told as fired, and not as gone`, async () => {
    await using it = await shortWithAlerts([...lines], more);
    assert.match(
      await it.after(() => it.rig.move("2101")),
      new RegExp(`^A stop fired: ${whose} default, buy 1 ETHUSDT[^\n]*so far 1 has filled\\.$`),
    );
  });
}

Deno.test("a stop that the exchange ends is told as gone, and then as back", async () => {
  await using it = await shortWithAlerts(["stop loss 5%"]);
  const { core } = it.rig;
  const told = await it.after(() => core.expireAlgo(core.openAlgos()[0]));
  assert.match(told, /^A stop is gone: .* is EXPIRED.*\nA stop is in place again/);
});

for (const evidenceLagMs of [0, 15_000]) {
  Deno.test(`no stop is told as back for a position that is liquidated, proved in ${evidenceLagMs} ms`, async () => {
    await using it = await shortWithAlerts(["stop loss 5%"], {}, { conditions: { evidenceLagMs } });
    const { rig } = it;
    const told = await it.after(() =>
      ["2700", "2000"].map((at) => rig.core.setPrice("ETHUSDT", at))
    );
    assert.match(told, /The exchange has closed a position/);
    assert.doesNotMatch(told, /in place again/);
    await rig.command("resume");
    assert.doesNotMatch(await it.after(() => rig.send(order("SELL", "1"))), /in place again/);
    assert.equal(rig.core.openAlgos().length, 1);
  });
}
