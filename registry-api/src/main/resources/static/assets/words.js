// How the page words an instance. Search reads the same words, so whatever is shown can be found.

/** @param {string} status */
export const words = (status) => status.toLowerCase().replaceAll('_', ' ');

/** Sorts pay-2 before pay-10. */
export const naturally = new Intl.Collator('en', { numeric: true }).compare;

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/** @param {number} part @param {number} whole */
const percent = (part, whole) => (part / whole).toLocaleString('en', { style: 'percent', maximumSignificantDigits: 3 });

/** @param {{requests: number, errors: number}} counts */
export const errorRate = ({ requests, errors }) => `${percent(errors, requests || 1)} errors`;

/** @param {{requests: number, errors: number}} counts */
export const errorsInRequests = (counts) => `${errorRate(counts)} in ${counted(counts.requests, 'request')}`;

/** @param {string} version */
export const versionName = (version) => version || '(no version)';

/** @param {string} state */
export const tone = (state) =>
  ({
    up: 'good',
    current: 'good',
    down: 'bad',
    failing: 'bad',
    ejected: 'bad',
    'canary failed': 'bad',
    unreachable: 'bad',
    expired: 'bad',
    deregistered: 'idle',
    gone: 'idle',
  })[state] ?? 'warn';

/** In the browser's zone, with the date unless that is today. @param {string} time */
export function clockTime(time) {
  const then = new Date(time);
  const day = then.toDateString() === new Date().toDateString() ? '' : `${then.toLocaleDateString('sv')} `;
  return day + then.toLocaleTimeString('en-GB');
}

/** Why an instance is kept, by its keptFor. @param {string | null} cause */
export const keepReason = (cause) =>
  ({
    REGISTRY: 'the registry was out of reach',
    ETCD: 'etcd had an outage',
    FLEET: 'most of the fleet fell silent',
    ZONE: 'most of a zone fell silent',
    SERVICE: 'a whole service fell silent',
  })[cause ?? ''] ?? 'its silence may not be its fault';

/** One word for why an instance is or is not routed. @param {Instance} instance */
export function condition(instance) {
  if (instance.canary && (instance.routable || instance.canary.state === 'FAILED'))
    return { ON_TRIAL: 'on trial', WAITING: 'awaits trial' }[instance.canary.state] ?? 'canary failed';
  if (instance.routable) return instance.kept ? 'kept' : instance.health === 'TIMING_OUT' ? 'timing out' : 'up';
  if (instance.ejection) return 'ejected';
  if (instance.maintenance) return 'in maintenance';
  if (instance.status !== 'UP') return words(instance.status);
  if (instance.override && instance.override !== 'UP') return words(instance.override);
  return { FAILING: 'failing', PENDING: 'starting' }[instance.health] ?? 'not routed';
}

/** Whether an operator took it out, so that it stays out. @param {Instance} instance */
export const isHeld = ({ override, maintenance }) => Boolean(maintenance) || (override !== null && override !== 'UP');

/** Whether a route's split lets requests with no pin reach an instance. @param {Pick<Route, 'split' | 'standIns'>} route @param {Instance} instance */
export const leadsTo = ({ split, standIns }, instance) =>
  !split.length ||
  standIns?.includes(instance.version ?? '') ||
  split.some(({ version, percent }) => percent > 0 && version.toLowerCase() === instance.version?.toLowerCase());

/** Each name and value that an instance registered. @param {Instance} instance @returns {string[][]} */
export function facts(instance) {
  const address = instance.address ?? instance.host;
  const own = Object.entries({
    address: `${instance.scheme.replace('http', instance.protocol)}://${address.includes(':') ? `[${address}]` : address}:${instance.port}`,
    host: instance.host === address ? null : instance.host,
    zone: instance.zone,
    version: instance.version,
    from: instance.owner ?? (instance.source === 'eureka' ? "Eureka's protocol" : 'the native API'),
    weight: String(instance.weight),
  });
  return [
    ...own.flatMap(([name, value]) => (value === null ? [] : [[name, value]])),
    ...Object.entries(instance.metadata),
  ];
}

/** What is out of the ordinary about an instance, in sentences. @param {Instance} instance */
export function remarks({ kept, keptFor, keptUntil, reasons, health, healthFailure: failure, ejection, canary }) {
  const end = keptUntil ? `until ${clockTime(keptUntil)}` : 'until the outage ends';
  return [
    ...(failure ? [`Its health check is ${words(health)} since ${clockTime(failure.since)}: ${failure.cause}.`] : []),
    ...reasons.filter(({ code }) => !(failure && code === 'HEALTH_FAILING')).map(({ message }) => message),
    ...(canary && canary.state !== 'FAILED' ? [canary.message] : []),
    ...(ejection ? [`It returns at ${clockTime(ejection.until)}.`] : []),
    ...(kept ? [`It is kept ${end}, if it goes on answering, because ${keepReason(keptFor)}.`] : []),
  ];
}

/** @param {HistoryEvent} event */
export const departure = ({ kind, time, actor, detail }) =>
  `It ${kind === 'expired' ? 'expired' : 'was deregistered'} at ${clockTime(time)}${actor ? `, by ${actor}` : ''}. ${detail ?? ''}`;
