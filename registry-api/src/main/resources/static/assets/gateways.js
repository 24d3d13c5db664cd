// Which gateways treat an instance the way the catalog does.

const LAG_MILLIS = 3000;
/** How long a gateway's old workers can go on routing after it has become current, at the most. */
const SETTLE_MILLIS = 3000;

/** Revisions compare only within an epoch. @param {string} reached @param {string} wanted */
function hasReached(reached, wanted) {
  const [[epoch, number], [wantedEpoch, wantedNumber]] = [reached.split('-'), wanted.split('-')];
  return epoch === wantedEpoch && Number(number) >= Number(wantedNumber);
}

/** @param {Pool | undefined} pool @param {string} service */
const serves = (pool, service) =>
  pool?.services.some((each) => (each.endsWith('*') ? service.startsWith(each.slice(0, -1)) : service === each)) ??
  true;

/** A gateway's name, with as much as tells its pool from the others. @param {GatewayList['gateways'][number]} gateway @param {Pool[]} pools */
function title({ name, pool, installation }, pools) {
  const shared = pools.some((each) => each.installation !== installation);
  return pools.length > 1 ? `${name} (pool ${pool}${shared ? ` of ${installation}` : ''})` : name;
}

export class Gateways {
  /** @type {{name: string, pool?: Pool, reached: string, state: 'current' | 'lagging' | 'unreachable'}[]} */
  all = [];
  /** @type {Pool[]} */
  #pools = [];
  /** Why changes cannot reach them. @type {string | null} */
  problem = null;
  reported = false;
  /** The revision at which an instance last became routable or ceased to be, until all have it. @type {Map<string, string>} */
  #switches = new Map();
  /** The revision of the first lists, and by gateway, the time from which those have settled there. */
  #start = { revision: '', settled: /** @type {Map<string, number>} */ (new Map()) };
  /** @type {Map<string, {generation: number, since: number}>} */
  #behind = new Map();

  /** @param {string} revision */
  startOver(revision) {
    this.#switches.clear();
    this.#start = { revision, settled: new Map() };
  }

  /** @param {string} service @param {Instance[]} before @param {Instance[]} after @param {string} revision */
  noteSwitches(service, before, after, revision) {
    const routable = new Set(before.filter((each) => each.routable).map(({ id }) => id));
    for (const { id } of after.filter((each) => each.routable !== routable.has(each.id))) {
      this.#switches.set(`${service}/${id}`, revision);
    }
  }

  /** A gateway is a moment behind after every change; it lags only if it stays on one file. @param {GatewayList} report */
  apply({ problem, gateways, pools = [] }) {
    Object.assign(this, { problem, reported: true });
    this.#pools = pools;
    const before = this.#behind;
    this.#behind = new Map();
    this.all = gateways.map((gateway) => {
      const { reachable, current, generation, reached } = gateway;
      const name = title(gateway, pools);
      const pool = pools.find((each) => each.name === gateway.pool && each.installation === gateway.installation);
      const { revision, settled } = this.#start;
      if (hasReached(reached, revision)) settled.set(name, 0);
      else if (current && !settled.has(name)) settled.set(name, Date.now() + SETTLE_MILLIS);
      if (!reachable) return { name, pool, reached, state: 'unreachable' };
      if (current) return { name, pool, reached, state: 'current' };
      const known = before.get(name);
      const since = known?.generation === generation ? known.since : Date.now();
      this.#behind.set(name, { generation, since });
      return { name, pool, reached, state: Date.now() - since > LAG_MILLIS ? 'lagging' : 'current' };
    });
    for (const [key, revision] of this.#switches) {
      if (!problem && this.all.every(({ reached }) => hasReached(reached, revision))) this.#switches.delete(key);
    }
  }

  /** @param {string} service */
  serving(service) {
    return this.all.filter(({ pool }) => serves(pool, service));
  }

  hasWorkingPool() {
    return this.#pools.some((pool) => !pool.problem);
  }

  /** Why changes to a service cannot reach its gateways. @param {string} service */
  problemOf(service) {
    if (!this.#pools.length) return this.problem;
    return this.#pools.find((pool) => pool.problem && serves(pool, service))?.problem ?? null;
  }

  /** The names of those that may still treat an instance as before. @param {string} service @param {Instance} instance */
  pending(service, { id }) {
    const revision = this.#switches.get(`${service}/${id}`);
    return this.serving(service)
      .filter(({ name, reached }) => !(revision ? hasReached(reached, revision) : this.#start.settled.has(name)))
      .map(({ name }) => name);
  }

  /** Whether it is too early to say: the page cannot know of a change made just before it was opened. */
  isChecking() {
    return !this.reported || [...this.#start.settled.values()].some((time) => time > Date.now());
  }
}
