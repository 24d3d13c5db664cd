// Takes instances out of service, puts them back, and overrules canaries. The gateways' confirmation comes by the model.

import { Refusal, servicePath } from './registry.js';
import { clockTime, leadsTo } from './words.js';

const OUT = 'OUT_OF_SERVICE';
/** How long the watch may take to show a change that the registry has stored. */
const ECHO_MILLIS = 5000;

export class Actions {
  /** @type {Map<string, {override: string | null, until: number}>} */
  #underway = new Map();
  /** Each stays until the instance has the override that was wanted. @type {Map<string, {override: string | null, text: string}>} */
  #failures = new Map();
  /** The last ruling, for as long as its canary has not changed. @type {{on: string, busy: boolean, failure?: string} | null} */
  #ruling = null;
  #registry;
  #onChange;

  /** @param {import('./registry.js').Registry} registry @param {() => void} onChange */
  constructor(registry, onChange) {
    this.#registry = registry;
    this.#onChange = onChange;
  }

  /** @param {string} service @param {Instance} instance */
  stateOf(service, { id, override }) {
    const key = `${service}/${id}`;
    const action = this.#underway.get(key);
    if (action && Number.isFinite(action.until) && (action.override === override || Date.now() > action.until))
      this.#underway.delete(key);
    if (this.#failures.get(key)?.override === override) this.#failures.delete(key);
    return { busy: this.#underway.has(key), failure: this.#failures.get(key)?.text };
  }

  /** @param {string} service @param {string} id @param {Traffic['routes']} routes */
  takeOut(service, id, routes) {
    return this.#override(service, id, OUT, routes);
  }

  /** @param {string} service @param {string} id */
  putBack(service, id) {
    return this.#override(service, id, null, []);
  }

  /** @param {Canary} canary @returns {{busy?: boolean, failure?: string}} */
  rulingOn({ service, since }) {
    return this.#ruling?.on === `${service} ${since}` ? this.#ruling : {};
  }

  /** @param {Canary} canary @param {string} verb promote, abort or retry */
  async rule({ service, since, candidate, state }, verb) {
    if (verb === 'promote' && state === 'FAILED' && !confirm(`${candidate} has failed. Promote it all the same?`))
      return;
    const on = `${service} ${since}`;
    const path = `${servicePath(service)}/canary`;
    this.#ruling = { on, busy: true };
    this.#onChange();
    let sent = false;
    try {
      // As for an override, a read goes first.
      await this.#registry.json(path);
      sent = true;
      await this.#registry.json(`${path}/${verb}?version=${encodeURIComponent(candidate ?? '')}`, { method: 'PUT' });
    } catch (error) {
      this.#ruling = { on, busy: false, failure: describe(error, sent, 'the state') };
    }
    this.#onChange();
  }

  /** @param {string} service @param {string} id @param {string | null} override @param {Traffic['routes']} routes */
  async #override(service, id, override, routes) {
    const key = `${service}/${id}`;
    const action = { override, until: Number.POSITIVE_INFINITY };
    this.#underway.set(key, action);
    this.#failures.delete(key);
    this.#onChange();
    let sent = false;
    try {
      if (await this.#mayGoOn(service, id, override, routes)) {
        sent = true;
        const request = override ? { method: 'PUT', body: JSON.stringify({ status: override }) } : { method: 'DELETE' };
        await this.#registry.json(`${servicePath(service)}/instances/${encodeURIComponent(id)}/override`, request);
      }
      action.until = sent ? Date.now() + ECHO_MILLIS : 0;
    } catch (error) {
      this.#underway.delete(key);
      const text = `${clockTime(new Date().toISOString())}: ${describe(error, sent, '"Override"')}`;
      this.#failures.set(key, { override, text });
    }
    this.#onChange();
  }

  /**
   * A read goes first, because a frozen registry would carry out a write whenever it thaws.
   * @param {string} service @param {string} id @param {string | null} override @param {Traffic['routes']} routes
   */
  async #mayGoOn(service, id, override, routes) {
    if (id === '.' || id === '..')
      throw new Refusal(400, 'A browser cannot send this id. Use: rollcall drain, or rollcall restore');
    /** @type {InstanceList & {stale: boolean}} */
    const { instances } = await this.#registry.json(`${servicePath(service)}/instances`);
    const isLast = [instances, ...routes.map((route) => instances.filter((each) => leadsTo(route, each)))].some(
      (targets) =>
        targets.some((each) => each.id === id) &&
        targets.every((each) => this.#underway.get(`${service}/${each.id}`)?.override === OUT),
    );
    return (
      override !== OUT ||
      !isLast ||
      confirm(
        `${id} is the last routable instance of ${service}, or the last that a route leads to. Its callers will get errors.\n\nTake it out all the same?`,
      )
    );
  }
}

/** @param {unknown} error @param {boolean} sent @param {string} sign where the page shows the outcome */
export function describe(error, sent, sign) {
  if (error instanceof Refusal && error.status < 500) return `Refused, and nothing was changed. ${error.message}`;
  const cause = error instanceof Refusal ? error.message : 'Timed out: the registry did not answer.';
  return `${cause} ${sent ? `The change may have been made; ${sign} shows whether it was.` : 'Nothing was changed.'}`;
}
