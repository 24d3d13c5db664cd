// Shows the model.

import { banners } from './banners.js';
import { canaryPanel } from './canary.js';
import { EXAMPLE, guide } from './guide.js';
import { instanceCard } from './instance-card.js';
import { Lineup } from './lineup.js';
import { html, nothing, render, repeat } from './lit.js';
import { historyPanel, panels } from './panels.js';
import { amend, linkTo, view } from './view.js';
import { condition, counted, departure, matcher, searchText, tone } from './words.js';

const DEPARTED_SHOWN = 10;
const naturally = new Intl.Collator('en', { numeric: true }).compare;

/** @param {string} selector */
export const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @param {string} selector */
const isInUse = (selector) => find(selector).matches(':hover, :focus-within');

export class Page {
  #services = new Lineup(100);
  #instances = new Lineup(50);
  #historyScope = { all: false };
  #historyShown = '';
  #model;
  #actions;
  #hasToken;

  /** @param {import('./model.js').Model} model @param {import('./actions.js').Actions} actions @param {boolean} hasToken */
  constructor(model, actions, hasToken) {
    this.#model = model;
    this.#actions = actions;
    this.#hasToken = hasToken;
  }

  show() {
    const model = this.#model;
    const needsToken = model.refusal !== null;
    find('#sign-in').hidden = !needsToken;
    find('#sign-in-error').textContent = this.#hasToken ? model.refusal : '';
    find('#catalog').hidden = needsToken || !model.loaded;
    render(
      (needsToken ? [] : banners(model)).map((text) => html`<p>${text}</p>`),
      find('#banners'),
    );
    if (needsToken || !model.loaded) return;

    const names = model
      .serviceNames()
      .filter((name) => !view().q || this.#matching(name).length)
      .sort(naturally);
    // The choice goes into the URL, or a service that arrives later could take the first one's place.
    if (!view().service && names.length) amend({ service: names.find((name) => model.services.has(name)) ?? names[0] });
    const { service } = view();
    find('#summary').textContent = this.#summary();
    render(this.#serviceList(names), find('#services'));
    render(this.#main(service), find('main'));
    render(panels(model, service), find('#panels'));
    // New events push older ones down, so the list waits while someone is on one of its links.
    const history = `${this.#historyScope.all} ${service} ${model.events.service[0]?.service}`;
    if (history !== this.#historyShown || !document.querySelector('#changes a:is(:hover, :focus-visible)')) {
      render(historyPanel(model, service, this.#historyScope), find('#history'));
    }
    this.#historyShown = history;
  }

  /** Whether the search finds anything in a service. @param {string} service */
  finds(service) {
    return this.#matching(service).length > 0;
  }

  #summary() {
    const all = [...this.#model.services.values()].flat();
    const held = all.filter((each) => each.maintenance).length;
    return [
      counted(this.#model.services.size, 'service'),
      counted(all.length, 'instance'),
      `${all.filter((each) => each.routable).length.toLocaleString('en')} routable`,
      ...(held ? [`${held.toLocaleString('en')} in maintenance`] : []),
    ].join(' · ');
  }

  /** The ids that the search finds. Those that take no traffic come first: they are why someone is looking. @param {string} service */
  #matching(service) {
    const matches = matcher(view().q);
    const present = this.#model
      .instancesOf(service)
      .filter((each) => matches(searchText(service, each)))
      .sort((a, b) => Number(a.routable) - Number(b.routable) || naturally(a.id, b.id));
    const departed = this.#model
      .departed(service)
      .filter((event) => matches(`${service}/${event.id}\n${departure(event)}`.toLowerCase()))
      .slice(0, DEPARTED_SHOWN);
    return [...present, ...departed].map(({ id }) => id);
  }

  /** @param {string[]} names */
  #serviceList(names) {
    const { q, service } = view();
    if (!isInUse('#services')) this.#services.tidy();
    const shown = this.#services.arrange(q, names, names.includes(service) ? service : '');
    return html`
      ${repeat(shown, String, (/** @type {string} */ name) => this.#serviceRow(name, name === service))}
      <li class="muted">${shown.length ? this.#services.more() : q ? 'Nothing matches.' : 'No services.'}</li>`;
  }

  /** @param {string} name @param {boolean} chosen */
  #serviceRow(name, chosen) {
    const counts = [...Map.groupBy(this.#model.instancesOf(name), condition)].sort(
      ([a], [b]) => Number(b === 'up') - Number(a === 'up'),
    );
    const peers = this.#model.servedBy(name);
    const elsewhere = peers.length ? html`<span class="chip warn">served by ${peers.join(', ')}</span> ` : nothing;
    return html`<li>
      <a href=${linkTo({ service: name, instance: '' })} aria-current=${chosen} title=${[name, ...counts.map(([state, { length }]) => `${length} ${state}`)].join(', ')} @click=${() => find('main').focus({ preventScroll: true })}>
        <bdi>${name}</bdi>
        <span>${elsewhere}${counts.length || peers.length ? counts.map(([state, { length }]) => html`<span class="chip ${tone(state)}">${length} ${state}</span> `) : html`<span class="chip idle">all have left</span>`}</span>
      </a>
    </li>`;
  }

  /** @param {string} service */
  #main(service) {
    const model = this.#model;
    const { q, instance } = view();
    const empty = model.services.size === 0;
    const steps = (empty && !q) || service === EXAMPLE ? guide(empty, this.#hasToken) : nothing;
    if (!service) return q ? html`<p class="muted">Nothing matches.</p>` : steps;
    const wanted = this.#matching(service);
    const ids = this.#instances.arrange(`${service}\n${q}`, wanted, instance);
    const byId = new Map(model.instancesOf(service).map((each) => [each.id, each]));
    return html`
      <div class="heading">
        <h1 id="service-name"><bdi>${service}</bdi></h1>
        <button type="button" class=${this.#instances.isTidy(wanted) ? 'unseen' : ''} @click=${() => this.#instances.tidy()}>Sort again</button>
      </div>
      ${canaryPanel(model, this.#actions, service)}
      <div id="instances">
        ${repeat(
          ids,
          (/** @type {string} */ id) => `${service}/${id}`,
          (/** @type {string} */ id) => instanceCard(model, this.#actions, service, id, byId.get(id)),
        )}
        ${ids.length ? this.#instances.more() : html`<p class="muted">${q ? 'No instance matches.' : 'No instances.'}</p>`}
      </div>
      ${steps}`;
  }
}
