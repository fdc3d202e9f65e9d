import { sleep, systemClock } from "../../exchange/mod.ts";
import { apiHandler, type Principal } from "../../gate/http/mod.ts";
import { WrongAccount } from "../../gate/mod.ts";
import { type Journal, LogDamage, Stamper } from "../../recon/mod.ts";
import { JournalAnchorLog } from "../audit/anchors/anchor_log.ts";
import { AnchorTimer } from "../audit/anchors/anchor_timer.ts";
import type { AnchoringParts } from "../audit/anchors/anchoring.ts";
import { evidenceToRead } from "../audit/own_evidence.ts";
import { directoryVenue } from "../host/data/directory_venue.ts";
import { ensureSecrets, followingOwnerToken } from "../host/data/secrets.ts";
import { BootFailure } from "../host/guard.ts";
import { Reloader } from "../host/settings/reloader.ts";
import { DEFAULT_API_PORT, DEFAULT_CONSOLE_PORT, loadSettings } from "../host/settings/settings.ts";
import { VERSION } from "../host/version.ts";
import type { Workplace } from "../host/workplace.ts";
import type { Serving } from "../owner/context.ts";
import { outlookOf } from "../owner/outlook.ts";
import { consoleHandler } from "../web/server.ts";
import { stateGuard } from "./boot_guards.ts";
import { Connections } from "./connections.ts";
import { DirectoryWatch } from "./directory_watch.ts";
import { keepReserve } from "./keep_reserve.ts";
import { listen } from "./listen.ts";
import { Metrics } from "./metrics.ts";
import { monitoring } from "./monitoring.ts";
import { reportNotableRecords } from "./notable_records.ts";
import { openAlerts } from "./open_alerts.ts";
import { openJournal, pastIsLong } from "./open_journal.ts";
import { systemPlatform } from "./platform.ts";
import { authenticator } from "./principals.ts";
import { reloadableAlerts, reloadableAnchors, reportedReload } from "./reloadables.ts";
import { Reopening } from "./reopening.ts";
import type { Reporter } from "./reporter.ts";
import type { ServerLock } from "./server_lock.ts";
import { StopRequestWatch } from "./stop_request_watch.ts";
import { type OpenVenue, prepareVenue } from "./venues/venues.ts";

/** The check of a long log's past rests this long between slices, so that orders go first. */
const PAST_CHECK_PAUSE_MS = 10;

export interface ServerOptions extends Workplace {
  /** The server releases it when it stops, or fails to start. */
  readonly lock: ServerLock;
  readonly reporter: Reporter;
  /** It serves one command of the owner's, and then stops. */
  readonly isBrief?: boolean;
  /** It does not start if that would take long. */
  readonly hurried?: boolean;
}

export interface Server {
  readonly context: Serving & { readonly server: { readonly venue: OpenVenue } };
  /** Resolves once the boot guards are reported. Rejects if the account is not the log's. */
  readonly booted: Promise<void>;
  /** Resolves, with the reason, if the server cannot go on. It must then be stopped. */
  readonly failed: Promise<BootFailure>;
  authenticate(token: string): Principal | undefined;
  stop(): Promise<void>;
}

/** The one process that runs the gate, the reconciler, the API and the console for a directory. */
export async function startServer(options: ServerOptions): Promise<Server> {
  // Whatever has been opened is closed in the opposite order, after a failed start as after a stop.
  const opened = new AsyncDisposableStack();
  opened.defer(() => options.lock.release());
  try {
    return await assemble(options, opened);
  } catch (thrown) {
    await opened.disposeAsync();
    const error = thrown instanceof WrongAccount ? accountFailure(thrown) : thrown;
    if (error instanceof BootFailure) options.reporter.guards([error.guard]);
    throw error;
  }
}

async function assemble(options: ServerOptions, opened: AsyncDisposableStack): Promise<Server> {
  const { data, lock, reporter } = options;
  const settings = options.settings();
  const openVenue = await prepareVenue(settings, directoryVenue(data, settings));
  const { hmacSecret, ...keysAtStart } = ensureSecrets(data, settings);
  const keys = followingOwnerToken(data, keysAtStart);
  const platform = systemPlatform(data);
  const journal = await openJournal(data, keys, platform, options.hurried);
  opened.defer(() => journal.close().catch(reporter.trouble));
  const stamper = new Stamper(hmacSecret);
  const report = reporter.trouble;
  const onParting = reporter.parting ?? reporter.event;
  const venue = openVenue({
    platform,
    journal,
    stamper,
    keys,
    opened,
    onTrouble: report,
    onParting,
  });
  const { session } = venue.gateway;
  if (pastIsLong(journal)) opened.use(checkPastBehind(journal, reporter));
  opened.defer(reportNotableRecords(journal, reporter));
  const phones = { owner: (): Serving => context, isBrief: options.isBrief };
  const alerts = opened.use(
    new Reopening(
      settings,
      (settings, own) => openAlerts(settings, data, venue.gateway, phones, own),
    ),
  );
  const anchorParts: Omit<AnchoringParts, "settings"> = {
    log: new JournalAnchorLog(journal, keys.checkpointKey),
    sealedFile: (document) => evidenceToRead(data).sealedFile(document),
    clock: systemClock,
  };
  const anchors = opened.use(
    new Reopening(
      settings,
      (settings, own) => own.use(new AnchorTimer({ ...anchorParts, settings }, report)),
    ),
  );
  const reloader = opened.use(
    new Reloader({
      inForce: { ...settings, hmacSecret },
      parts: [
        ...venue.reloadables ?? [],
        reloadableAlerts(alerts),
        reloadableAnchors(anchors, anchorParts),
      ],
      clock: systemClock,
      read: () => loadSettings(data),
    }),
  );
  const server = {
    venue,
    get anchoring() {
      return anchors.current;
    },
    alerts: () => alerts.current.map((outlet) => outlet.status()),
    reload: () => reportedReload(reloader, reporter),
    apiUrl: "",
    consoleUrl: "",
  };
  const context = { data, journal, keys, stamper: () => stamper, server };
  opened.use(keepReserve(platform.reserve, lock, reporter));
  opened.use(new StopRequestWatch(context, report));
  const authenticate = authenticator(context, venue.agentSide, reporter.trouble);
  const web = consoleHandler(venue.screen, context);
  const connections = new Connections(data.path);
  const consolePort = await listen(
    { setting: "BONDED_CONSOLE_PORT", chosen: settings.consolePort, usual: DEFAULT_CONSOLE_PORT },
    connections,
    (request) => web.handle(request),
    reporter.trouble,
  );
  opened.defer(() => consolePort.close());
  opened.defer(() => web.close());
  const metrics = new Metrics(
    session,
    () => alerts.current.map(({ sender }) => sender),
    venue.metrics,
    () => outlookOf(context),
  );
  const mounts = [...venue.mounts, monitoring(context, metrics)];
  const apiPort = await listen(
    { setting: "BONDED_API_PORT", chosen: settings.apiPort, usual: DEFAULT_API_PORT },
    connections,
    apiHandler({ authenticate, version: VERSION, clock: systemClock, mounts, report }),
    reporter.trouble,
  );
  opened.defer(() => apiPort.close());
  opened.defer(() => session.leaving.abort());
  server.apiUrl = apiPort.url;
  server.consoleUrl = `${consolePort.url}/?token=${keys.consoleToken}`;
  lock.announce(apiPort.url);
  opened.defer(() => lock.withdraw());
  const watch = opened.use(new DirectoryWatch(data, lock, journal, reporter));

  const failed = Promise.race([session.refused.then(accountFailure), watch.lost]);
  const booted = Promise.race([failed, session.booted()]).then((failure) => {
    if (!opened.disposed) {
      reporter.guards(
        failure ? [failure.guard] : [...venue.guards(), ...stateGuard(venue.gateway.state())],
      );
    }
    if (failure) throw failure;
  });
  booted.catch(() => {});
  let stopping: Promise<void> | undefined;
  return { context, booted, failed, authenticate, stop: () => stopping ??= opened.disposeAsync() };
}

function accountFailure(cause: WrongAccount): BootFailure {
  return Object.assign(new BootFailure(cause.guard, cause.message, cause.fix), { cause });
}

function checkPastBehind(journal: Journal, reporter: Reporter): AsyncDisposable {
  const stopping = new AbortController();
  const checked = journal.checkPast(async () => {
    await sleep(systemClock, PAST_CHECK_PAUSE_MS, stopping.signal);
    stopping.signal.throwIfAborted();
  }).catch((error) => {
    if (stopping.signal.aborted) return;
    if (!(error instanceof LogDamage)) return reporter.trouble(error);
    const fix = "Every order is denied. Stop bonded, and restore the log from a backup";
    reporter.guards([{ name: "log", level: "FAIL", detail: error.message, fix }]);
  });
  return {
    [Symbol.asyncDispose]() {
      stopping.abort();
      return checked;
    },
  };
}
