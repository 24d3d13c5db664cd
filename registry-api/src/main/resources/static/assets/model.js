// What the dashboard knows. No page code.

import { Gateways } from './gateways.js';

/** For how long a service with no instance left counts as emptied, and not as retired. */
const EMPTIED_MILLIS = 3_600_000;

export class Model {
  /** @type {Map<string, Instance[]>} */
  services = new Map();
  gateways = new Gateways();
  /** The newest events of all services, of the chosen one, and of each open card by SERVICE/ID. */
  events = {
    all: /** @type {HistoryEvent[]} */ ([]),
    service: /** @type {HistoryEvent[]} */ ([]),
    instances: /** @type {Map<string, HistoryEvent[]>} */ (new Map()),
  };
  /** The last minute of each service that has requests or a declared route. @type {Map<string, TrafficSummary['services'][number]>} */
  summary = new Map();
  hasSummary = false;
  /** @type {string[]} */
  routeProblems = [];
  /** @type {Traffic | null} */
  traffic = null;
  /** @type {Canary | null} */
  canary = null;
  /** @type {Peer[]} */
  peers = [];
  loaded = false;
  connected = true;
  stale = false;
  /** @type {string | null} */
  refusal = null;
  /** The last departure of each instance, by service and id. @type {Map<string, Map<string, HistoryEvent>>} */
  #departures = new Map();

  /** @param {News} news */
  apply({ lists, whole, revision: newest, connected, stale, refusal }) {
    if (whole) this.services.clear();
    for (const { service, revision, instances } of lists) {
      if (!whole) this.gateways.noteSwitches(service, this.instancesOf(service), instances, revision);
      if (instances.length) this.services.set(service, instances);
      else this.services.delete(service);
    }
    if (whole || stale !== this.stale) this.gateways.startOver(newest);
    Object.assign(this, { connected, stale, refusal, loaded: this.loaded || whole });
  }

  /** @param {TrafficSummary} summary */
  applySummary({ services, problems }) {
    this.summary = new Map(services.map((each) => [each.service, each]));
    Object.assign(this, { routeProblems: problems, hasSummary: true });
  }

  /** @param {HistoryEvent[]} events */
  noteDepartures(events) {
    for (const event of events.filter(({ kind }) => kind === 'expired' || kind === 'deregistered')) {
      const known = this.#departures.get(event.service) ?? new Map();
      if (!(known.get(event.id)?.time > event.time)) this.#departures.set(event.service, known.set(event.id, event));
    }
  }

  /** @param {string} service */
  instancesOf(service) {
    return this.services.get(service) ?? [];
  }

  /** Only the chosen service's are known. @param {string} service */
  routesOf(service) {
    return this.traffic?.service === service ? this.traffic.routes : [];
  }

  /** The departures of those that have not come back, newest first. @param {string} service */
  departed(service) {
    const present = new Set(this.instancesOf(service).map(({ id }) => id));
    return [...(this.#departures.get(service)?.values() ?? [])]
      .filter(({ id }) => !present.has(id))
      .sort((a, b) => b.time.localeCompare(a.time));
  }

  /** The names of the peers that get a service's requests now. @param {string} service */
  servedBy(service) {
    return this.peers.filter(({ serving }) => serving.includes(service)).map(({ name }) => name);
  }

  /** With those that only a peer has, and those whose last instance left after a time. @param {number} since */
  serviceNames(since = Date.now() - EMPTIED_MILLIS) {
    const elsewhere = this.peers.flatMap(({ serving }) => serving);
    const emptied = [...this.#departures.keys()].filter(
      (name) => !this.services.has(name) && Date.parse(this.departed(name)[0].time) > since,
    );
    return [...new Set([...this.services.keys(), ...emptied, ...elsewhere])];
  }

  /** Why no change can be confirmed, if that is known. @param {string | null} problem that of the gateways in question */
  obstacle(problem) {
    if (!this.connected) return 'The registry does not answer';
    return this.stale ? 'etcd is out of reach, or was just replaced' : problem;
  }
}
