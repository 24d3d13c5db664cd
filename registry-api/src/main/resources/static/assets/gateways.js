// Which gateways treat an instance the way the catalog does.

const LAG_MILLIS = 3000;
/** How long a gateway's old workers can go on routing after it has become current. */
const SETTLE_MILLIS = 3000;

/** Revisions compare only within an epoch. @param {string} reached @param {string} wanted */
function hasReached(reached, wanted) {
  const [[epoch, number], [wantedEpoch, wantedNumber]] = [reached.split('-'), wanted.split('-')];
  return epoch === wantedEpoch && Number(number) >= Number(wantedNumber);
}

export class Gateways {
  /** @type {{name: string, reached: string, state: 'current' | 'lagging' | 'unreachable'}[]} */
  all = [];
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
  apply({ problem, gateways }) {
    Object.assign(this, { problem, reported: true });
    const before = this.#behind;
    this.#behind = new Map();
    this.all = gateways.map(({ name, reachable, current, generation, reached }) => {
      const { revision, settled } = this.#start;
      if (hasReached(reached, revision)) settled.set(name, 0);
      else if (current && !settled.has(name)) settled.set(name, Date.now() + SETTLE_MILLIS);
      if (!reachable) return { name, reached, state: 'unreachable' };
      if (current) return { name, reached, state: 'current' };
      const known = before.get(name);
      const since = known?.generation === generation ? known.since : Date.now();
      this.#behind.set(name, { generation, since });
      return { name, reached, state: Date.now() - since > LAG_MILLIS ? 'lagging' : 'current' };
    });
    for (const [key, revision] of this.#switches) {
      if (!problem && this.all.every(({ reached }) => hasReached(reached, revision))) this.#switches.delete(key);
    }
  }

  /** The names of those that may still treat an instance as before. @param {string} service @param {Instance} instance */
  pending(service, { id }) {
    const revision = this.#switches.get(`${service}/${id}`);
    return this.all
      .filter(({ name, reached }) => !(revision ? hasReached(reached, revision) : this.#start.settled.has(name)))
      .map(({ name }) => name);
  }

  /** Whether it is too early to say: the page cannot know of a change made just before it was opened. */
  isChecking() {
    return !this.reported || [...this.#start.settled.values()].some((time) => time > Date.now());
  }
}
