import { SPOT_CLIENT } from "../../host/spot/client.ts";
import type { ExchangeApi } from "../outsider.ts";

export const SPOT_API: ExchangeApi = { client: SPOT_CLIENT, prefix: "/api/v3" };
