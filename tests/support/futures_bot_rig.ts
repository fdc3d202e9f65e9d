import { botRig } from "./bot_rig.ts";
import { futuresMandate } from "./venues/futures.ts";

const USUAL = ["allow sides long, short", "allow types market, limit, maker, stop"];

export async function futuresRig(lines: string[] = [], options = {}) {
  const rig = await botRig({ mandate: futuresMandate(...USUAL, ...lines), ...options }, "futures");
  async function listen(bot) {
    const { listenKey } = await bot.ok("POST listenKey");
    const client = await rig.connect(`/private/ws/${listenKey}`);
    const reports = () =>
      client.events.flatMap(({ e, o }) => o ? [`${o.c ?? o.caid} ${e.split("_")[0]} ${o.X}`] : []);
    return { ...client, reports };
  }
  return { ...rig, listen };
}
