// Shows the model.

import { banners, faults } from './banners.js';
import { canaryPanel } from './canary.js';
import { EXAMPLE, guide } from './guide.js';
import { instanceCard } from './instance-card.js';
import { Lineup } from './lineup.js';
import { html, nothing, render, repeat } from './lit.js';
import { otherProblems, overview, troubled } from './overview.js';
import { historyPanel, panels } from './panels.js';
import { Match, matcher, textOf, textOfDeparture } from './search.js';
import { amend, linkTo, view } from './view.js';
import { condition, counted, naturally, tone } from './words.js';

const DEPARTED_SHOWN = 10;

/** @param {string} selector */
export const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @param {string} selector */
const isInUse = (selector) => find(selector).matches(':hover, :focus-within');

export class Page {
  #services = new Lineup(100);
  #instances = new Lineup(50);
  #historyScope = { all: false };
  #historyShown = '';
  #wasEmpty = false;
  #model;
  #actions;
  #maintenance;
  #hasToken;

  /**
   * @param {import('./model.js').Model} model @param {import('./actions.js').Actions} actions
   * @param {import('./maintenance.js').Maintenance} maintenance @param {boolean} hasToken
   */
  constructor(model, actions, maintenance, hasToken) {
    this.#model = model;
    this.#actions = actions;
    this.#maintenance = maintenance;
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

    const names = this.#found().map(({ name }) => name);
    this.#chooseService(names);
    const { q, service } = view();
    const trouble = troubled(model);
    find('#summary').textContent = this.#summary();
    render(this.#overviewLink(trouble.length + otherProblems(model).length), find('#to-overview'));
    render(this.#serviceList(names), find('#services'));
    render(service || q ? this.#main(service) : this.#firstView(trouble), find('main'));
    render(this.#maintenance.list(model.obstacle(null)), find('#maintenance-list'));
    render(panels(model, service), find('#panels'));
    // New events push older ones down, so the list waits while someone is on one of its links.
    const history = `${this.#historyScope.all} ${service} ${model.events.service[0]?.service}`;
    if (history !== this.#historyShown || !document.querySelector('#changes a:is(:hover, :focus-visible)')) {
      render(historyPanel(model, service, this.#historyScope), find('#history'));
    }
    this.#historyShown = history;
  }

  /** Whether no other service matches the search better. @param {string} service */
  isBestMatch(service) {
    const found = this.#found();
    return found.some(({ name, match }) => name === service && match === found[0].match);
  }

  /** The choice goes into the URL, or a service that arrives later could take its place. @param {string[]} names */
  #chooseService(names) {
    const { q, service } = view();
    const { services } = this.#model;
    if (!service && q && names.length) amend({ service: names[0] });
    else if (!service && this.#wasEmpty && services.has(EXAMPLE)) amend({ service: EXAMPLE });
    this.#wasEmpty = services.size === 0;
  }

  /** The services in which the search finds something, the best first. */
  #found() {
    const model = this.#model;
    const { q } = view();
    const matches = matcher(q);
    const isGone = (/** @type {string} */ name) => Number(q !== '' && !model.services.has(name));
    return model
      .serviceNames(q ? 0 : undefined)
      .map((name) => ({ name, match: q ? (this.#matching(name, matches)[0]?.match ?? Match.NONE) : Match.EXACT }))
      .filter(({ match }) => match !== Match.NONE)
      .sort((a, b) => a.match - b.match || isGone(a.name) - isGone(b.name) || naturally(a.name, b.name));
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

  /**
   * What the search finds in a service. After exact matches come those that take no traffic: they are why someone is looking.
   * @param {string} service @param {(text: string) => number} matches
   */
  #matching(service, matches) {
    const isFound = (/** @type {{match: number}} */ { match }) => match !== Match.NONE;
    const present = this.#model
      .instancesOf(service)
      .map((each) => ({ id: each.id, routable: each.routable, match: matches(textOf(service, each)) }))
      .filter(isFound)
      .sort((a, b) => Number(a.routable) - Number(b.routable) || naturally(a.id, b.id));
    const departed = this.#model
      .departed(service)
      .map((event) => ({ id: event.id, match: matches(textOfDeparture(event)) }))
      .filter(isFound)
      .sort((a, b) => a.match - b.match)
      .slice(0, DEPARTED_SHOWN);
    return [...present, ...departed].sort((a, b) => a.match - b.match);
  }

  /** @param {number} count how many things it lists */
  #overviewLink(count) {
    const { q, service } = view();
    return html`<a href="#" aria-current=${!q && !service}>Overview ${count ? html`<span class="chip warn">${count} to look at</span>` : nothing}</a>`;
  }

  /** @param {ReturnType<typeof troubled>} trouble */
  #firstView(trouble) {
    const model = this.#model;
    const empty = model.services.size === 0;
    const hasFault = model.gateways.reported && faults(model).length > 0;
    return [
      !empty || trouble.length || otherProblems(model).length ? overview(model, trouble, hasFault) : nothing,
      empty ? guide(true, this.#hasToken) : nothing,
    ];
  }

  /** @param {string[]} names */
  #serviceList(names) {
    const { q, service } = view();
    if (!isInUse('#services')) this.#services.tidy();
    const shown = this.#services.arrange(q, names, names.includes(service) ? [service] : []);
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
      <a href=${linkTo({ service: name, open: [] })} aria-current=${chosen} @click=${() => find('main').focus({ preventScroll: true })}>
        <bdi>${name}</bdi>
        <span>${elsewhere}${counts.length || peers.length ? counts.map(([state, { length }]) => html`<span class="chip ${tone(state)}">${length} ${state}</span> `) : html`<span class="chip idle">all have left</span>`}</span>
      </a>
    </li>`;
  }

  /** @param {string} service */
  #main(service) {
    const model = this.#model;
    const { q, open } = view();
    if (!service) return html`<p class="muted">Nothing matches.</p>`;
    const steps = service === EXAMPLE ? guide(model.services.size === 0, this.#hasToken) : nothing;
    const wanted = this.#matching(service, matcher(q)).map(({ id }) => id);
    const ids = this.#instances.arrange(`${service}\n${q}`, wanted, open);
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
