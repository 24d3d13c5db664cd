// Starts and lifts maintenance, and asks the registry when it is safe to begin the work.

import { describe } from './actions.js';
import { html, nothing } from './lit.js';
import { Refusal } from './registry.js';
import { linkTo } from './view.js';
import { clockTime, counted } from './words.js';

const SELECTORS = /** @type {const} */ (['zone', 'host', 'service', 'version']);

/** An entry that was confirmed is asked about again, since a routable instance can turn up at one of its addresses. */
const RECHECK_MILLIS = 10_000;

/** @param {string} name */
const pathOf = (name) => `v1/maintenance/${encodeURIComponent(name)}`;

/** An entry that is replaced under its name needs a new confirmation. @param {MaintenanceEntry} entry */
const keyOf = ({ name, since }) => `${since} ${name}`;

/** @param {MaintenanceEntry} entry */
const scopeOf = (entry) =>
  SELECTORS.filter((name) => entry[name] !== null)
    .map((name) => `${name} ${entry[name]}`)
    .join(', ') || 'the whole site';

export class Maintenance {
  /** @type {MaintenanceEntry[]} */
  #entries = [];
  /** The registry's last answer for each entry. @type {Map<string, Drain & {dueAt: number}>} */
  #drains = new Map();
  /** The last action that failed, for as long as the entries stay as they were. @type {{text: string, on: string} | null} */
  #failure = null;
  #registry;
  #onChange;

  /** @param {import('./registry.js').Registry} registry @param {() => void} onChange */
  constructor(registry, onChange) {
    this.#registry = registry;
    this.#onChange = onChange;
  }

  /** Reads the entries, and waits a moment for each that is still pending. */
  async follow() {
    await this.#read();
    for (const entry of this.#entries.filter((each) => (this.#drains.get(keyOf(each))?.dueAt ?? 0) <= Date.now())) {
      const drain = await this.#registry.json(`${pathOf(entry.name)}?wait=3s`);
      this.#drains.set(keyOf(entry), { ...drain, dueAt: drain.drained ? Date.now() + RECHECK_MILLIS : 0 });
      this.#onChange();
    }
  }

  /** @param {FormData} form @returns {Promise<boolean>} whether it has started */
  start(form) {
    const typed = (/** @type {string} */ name) => String(form.get(name) ?? '').trim();
    const parts = SELECTORS.filter(typed).map((name) => [name, typed(name)]);
    const name = (typed('name') || parts.flat().join('-') || 'site').toLowerCase();
    const body = JSON.stringify({ ...Object.fromEntries(parts), site: form.has('site'), reason: typed('reason') });
    return this.#act(async () => {
      // The same name would replace that entry, and so send traffic to what it covers.
      if (this.#entries.some((entry) => entry.name === name))
        throw new Refusal(409, `${name} has started already. Lift it, or give another name.`);
      try {
        await this.#registry.json(pathOf(name), { method: 'PUT', body });
      } catch (error) {
        if (!(error instanceof Refusal && error.status === 409)) throw error;
        const objection = error.message.replace(/ Nothing was changed.*/, '');
        if (!confirm(`${objection}\n\nStart it all the same?`)) throw new Refusal(409, objection);
        await this.#registry.json(`${pathOf(name)}?force=true`, { method: 'PUT', body });
      }
    });
  }

  /** @param {string | null} obstacle why nothing can be confirmed now, if that is known */
  list(obstacle) {
    return html`
      ${this.#entries.length ? html`<ul>${this.#entries.map((entry) => this.#row(entry, obstacle))}</ul>` : html`<p class="muted">None.</p>`}
      ${this.#failure ? html`<p class="bad" role="alert"><bdi>${this.#failure.text}</bdi></p>` : nothing}`;
  }

  async #read() {
    this.#entries = (await this.#registry.json('v1/maintenance')).entries;
    if (this.#failure?.on !== this.#entries.map(keyOf).join()) this.#failure = null;
    this.#onChange();
  }

  /** @param {string} name */
  #lift(name) {
    if (confirm(`Lift ${name}? Its instances get requests again.`))
      this.#act(() => this.#registry.json(pathOf(name), { method: 'DELETE' }));
  }

  /** A read goes first, because a frozen registry would carry out a write whenever it thaws. @param {() => Promise<unknown>} write */
  async #act(write) {
    let sent = false;
    this.#failure = null;
    try {
      await this.#read();
      sent = true;
      await write();
      await this.#read();
    } catch (error) {
      this.#failure = { text: describe(error, sent, 'this list'), on: this.#entries.map(keyOf).join() };
      this.#onChange();
    }
    return this.#failure === null;
  }

  /** @param {MaintenanceEntry} entry @param {string | null} obstacle */
  #row(entry, obstacle) {
    const { name, reason, actor, since, instances } = entry;
    const drain = this.#drains.get(keyOf(entry));
    const safe = drain?.drained && !obstacle;
    const cause = obstacle ?? drain?.problem ?? drain?.pending?.map((each) => `${each} has yet to confirm`).join(', ');
    const caveats = [
      ...(instances ? [] : ['It covers no instance. Is it spelled as they register it?']),
      ...(drain?.withoutZone ? [`It does not cover ${counted(drain.withoutZone, 'instance')} with no zone.`] : []),
      ...(drain?.warnings ?? []),
    ];
    return html`<li data-maintenance=${name}>
      <p class="row">
        <a href=${linkTo({ q: `maintenance=${name}`, service: '', open: [] })}><bdi>${name}</bdi></a>
        <span class="chip ${safe ? 'good' : 'warn'}">${safe ? 'confirmed' : 'pending'}</span>
      </p>
      <p><bdi>${scopeOf(entry)}</bdi>, ${counted(instances, 'instance')}${reason ? html`: <bdi>${reason}</bdi>` : nothing}</p>
      <p role="status">${safe ? 'Safe: no gateway sends them a new request.' : `Not known to be safe: ${cause || 'asking the gateways'}.`}</p>
      ${caveats.map((text) => html`<p class="caveat"><bdi>${text}</bdi></p>`)}
      <p class="row muted">
        <span>Since ${clockTime(since)}${actor ? `, by ${actor}` : ''}</span>
        <button type="button" aria-label="Lift: ${name}" @click=${() => this.#lift(name)}>Lift</button>
      </p>
    </li>`;
  }
}
