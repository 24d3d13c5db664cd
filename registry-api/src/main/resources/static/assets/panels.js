// The side panels: what applies to the chosen service, and the state of the whole.

import { eventList } from './history.js';
import { html, nothing } from './lit.js';
import { counted, errorRate, tone } from './words.js';

/** @typedef {import('./model.js').Model} Model */

/** @param {Model} model @param {string} service */
export function panels(model, service) {
  const traffic = model.traffic?.service === service ? model.traffic : null;
  const obstacle = model.obstacle(null);
  return [
    obstacle
      ? panel(
          'unknown',
          'Not known now',
          [],
          `${obstacle}. Routes, requests, canaries and peers are missing here, or are as last seen.`,
        )
      : nothing,
    traffic?.closed ? panel('closed', 'Closed', [html`<li><bdi>${traffic.closed}</bdi></li>`], '') : nothing,
    traffic?.unverified?.length ? panel('unverified', 'Not verified', traffic.unverified.map(unverified), '') : nothing,
    traffic ? requests(traffic) : nothing,
    traffic ? panel('routes', 'Routes', traffic.routes.map(route), 'No route leads to it.') : nothing,
    service && model.routeProblems.length
      ? panel('route-problems', 'Routes that are not in force', model.routeProblems.map(routeProblem), '')
      : nothing,
    model.peers.length
      ? panel(
          'peers',
          'Peers',
          model.peers.map((each) => peer(each, service)),
          '',
        )
      : nothing,
    panel(
      'gateways',
      'Gateways',
      model.gateways.all.map(({ name, pool, state }) =>
        gateway(name, model.obstacle(pool ? pool.problem : model.gateways.problem) ? 'unknown' : state),
      ),
      'No gateway is known.',
    ),
  ];
}

/** @param {Model} model @param {string} service @param {{all: boolean}} scope which the user can switch */
export function historyPanel(model, service, scope) {
  const all = scope.all || !service;
  const events = all ? model.events.all : model.events.service.filter((event) => event.service === service);
  return html`
    <h2>History of ${all ? 'all services' : html`<bdi>${service}</bdi>`}</h2>
    ${service ? html`<button type="button" @click=${() => Object.assign(scope, { all: !all })}>Show ${all ? 'this service' : 'all services'}</button>` : nothing}
    <div id="changes" tabindex="0" role="region" aria-label="Events">
      ${eventList(events, (event) => [all || !event.id ? event.service : '', event.id].filter(Boolean).join('/'))}
    </div>`;
}

/** @param {string} id @param {string} title @param {unknown[]} rows @param {string} ifEmpty */
const panel = (id, title, rows, ifEmpty) =>
  html`<section id=${id} class="panel"><h2>${title}</h2>${rows.length ? html`<ul>${rows}</ul>` : html`<p class="muted">${ifEmpty}</p>`}</section>`;

/** @param {string} name @param {string} state */
const gateway = (name, state) =>
  html`<li class="row"><span>${name}</span><span class="chip ${tone(state)}">${state}</span></li>`;

/** @param {Peer} peer @param {string} service */
function peer({ name, reachable, ageSeconds, services, serving, problem }, service) {
  const role = serving.includes(service)
    ? 'It serves'
    : services.includes(service)
      ? 'It stands by for'
      : 'It does not have';
  const age = ageSeconds === null ? 'It has never answered.' : `It last answered ${Math.round(ageSeconds)} s ago.`;
  return html`<li>
    <p class="row"><bdi>${name}</bdi><span class="chip ${reachable ? 'good' : 'bad'}">${reachable ? 'reachable' : 'unreachable'}</span></p>
    <p class="muted"><bdi>${reachable ? (service ? `${role} ${service}.` : '') : age} ${problem ?? ''}</bdi></p>
  </li>`;
}

/** @param {string} text */
const routeProblem = (text) => html`<li class="bad"><bdi>${text}</bdi></li>`;

/** @param {Route} route */
const route = ({ name, hosts, paths, split, rules, pools = [] }) => html`<li>
  <strong>${name}</strong> <code>${[...hosts, ...paths].join(' ')}</code>
  ${pools.some((pool) => pool !== 'default') ? `in the pool ${pools.join(', ')}` : nothing}
  <p><bdi>${split.map(({ version, percent }) => `${version} ${percent}%`).join(', ')}</bdi></p>
  <p class="muted"><bdi>${rules.join('; ')}</bdi></p>
</li>`;

/** @param {{id: string, message: string}} instance */
const unverified = ({ id, message }) => html`<li>
  <strong><bdi>${id}</bdi></strong> gets no request through the gateway.
  <p class="muted"><bdi>${message}</bdi></p>
</li>`;

/** @param {Traffic} traffic */
const requests = ({ versions }) =>
  panel(
    'requests',
    'Requests in the last minute',
    versions.map(
      ({ version, requests, errors }) => html`<li class="row">
        <bdi>${version || 'no version or instance'}</bdi>
        <span>${counted(requests, 'request')} <span class="chip ${errors ? 'bad' : 'good'}" title=${counted(errors, 'error')}>${errorRate({ requests, errors })}</span></span>
      </li>`,
    ),
    'None were counted.',
  );
