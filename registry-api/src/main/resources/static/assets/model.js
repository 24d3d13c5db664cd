// What the dashboard knows. No page code.

/**
 * @typedef {object} Instance as in openapi.yaml
 * @property {string} id
 * @property {string} host
 * @property {string | null} address
 * @property {number} port
 * @property {string} protocol
 * @property {string} scheme
 * @property {number} ttlSeconds
 * @property {string} status
 * @property {number} weight
 * @property {string | null} zone
 * @property {string | null} version
 * @property {Record<string, string>} metadata
 * @property {string | null} override
 * @property {string} health
 * @property {boolean} kept
 * @property {string | null} keptFor
 * @property {string | null} owner
 * @property {boolean} routable
 * @property {{code: string, message: string}[]} reasons
 *
 * @typedef {{name: string, reachable: boolean, current: boolean, generation: number}} Gateway
 * @typedef {{name: string, state: 'current' | 'lagging' | 'unreachable' | 'unknown'}} GatewayState
 */

const MAX_CHANGES = 30;
const LAG_MILLIS = 3000;

/** @param {string} status */
export const words = (status) => status.toLowerCase().replaceAll('_', ' ');

/** Why an instance is kept, by its keptFor. @param {string | null} cause */
export const doubt = (cause) =>
  ({
    REGISTRY: 'the registry was out of reach',
    ETCD: 'etcd had an outage',
    FLEET: 'most of the fleet fell silent',
    ZONE: 'most of a zone fell silent',
    SERVICE: 'a whole service fell silent',
  })[cause ?? ''] ?? 'its silence may not be its fault';

/** One word for why an instance is or is not routed. @param {Instance} instance */
export function condition(instance) {
  if (instance.routable) return instance.kept ? 'kept' : instance.health === 'TIMING_OUT' ? 'timing out' : 'up';
  if (instance.status !== 'UP') return words(instance.status);
  if (instance.override && instance.override !== 'UP') return words(instance.override);
  return { FAILING: 'failing', PENDING: 'starting' }[instance.health] ?? 'not routed';
}

export class Model {
  /** @type {Map<string, Instance[]>} */
  services = new Map();
  /** @type {{number: number, at: Date, service: string, id: string, what: string}[]} */
  changes = [];
  /** @type {GatewayState[]} */
  gateways = [];
  loaded = false;
  connected = true;
  stale = false;
  /** Why changes cannot reach the gateways. @type {string | null} */
  problem = null;

  /** The first set of a stream, which replaces the services only once it is whole. @type {Map<string, Instance[]> | null} */
  #arriving = null;
  /** @type {Map<string, {generation: number, since: number}>} */
  #behind = new Map();
  #changeCount = 0;

  beginStream() {
    this.#arriving = new Map();
  }

  /** @param {string} event @param {any} data */
  apply(event, data) {
    this.stale = data.stale;
    if (event === 'instances') {
      if (this.#arriving) this.#arriving.set(data.service, data.instances);
      else this.#replace(data.service, data.instances);
    } else if (event === 'synced' && this.#arriving) {
      for (const name of new Set([...this.services.keys(), ...this.#arriving.keys()])) {
        this.#replace(name, this.#arriving.get(name) ?? []);
      }
      this.#arriving = null;
      this.loaded = this.connected = true;
    }
  }

  /** A gateway is a moment behind after every change; it lags only if it stays on one file. @param {{problem: string | null, gateways: Gateway[]}} report */
  applyGateways({ problem, gateways }) {
    this.problem = problem;
    const before = this.#behind;
    this.#behind = new Map();
    this.gateways = gateways.map(({ name, reachable, current, generation }) => {
      if (problem || this.stale) return { name, state: 'unknown' };
      if (!reachable) return { name, state: 'unreachable' };
      if (current) return { name, state: 'current' };
      const known = before.get(name);
      const since = known?.generation === generation ? known.since : Date.now();
      this.#behind.set(name, { generation, since });
      return { name, state: Date.now() - since > LAG_MILLIS ? 'lagging' : 'current' };
    });
  }

  /** @param {string} service @param {Instance[]} instances */
  #replace(service, instances) {
    const before = new Map((this.services.get(service) ?? []).map((each) => [each.id, each]));
    if (instances.length) this.services.set(service, instances);
    else this.services.delete(service);
    if (!this.loaded) return;
    for (const instance of instances) {
      const old = before.get(instance.id);
      before.delete(instance.id);
      if (!old) this.#note(service, instance.id, 'joined');
      else if (condition(old) !== condition(instance)) this.#note(service, instance.id, `is ${condition(instance)}`);
      else if (JSON.stringify(old) !== JSON.stringify(instance)) this.#note(service, instance.id, 'changed');
    }
    for (const { id } of before.values()) this.#note(service, id, 'left');
  }

  /** @param {string} service @param {string} id @param {string} what */
  #note(service, id, what) {
    this.changes = [
      { number: this.#changeCount++, at: new Date(), service, id, what },
      ...this.changes.slice(0, MAX_CHANGES - 1),
    ];
  }
}
