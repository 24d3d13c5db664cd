// The first view: is anything wrong, and where?

import { html, nothing } from './lit.js';
import { linkToService } from './view.js';
import { condition, counted, errorsInRequests, naturally, tone } from './words.js';

/** @typedef {import('./model.js').Model} Model */
/** @typedef {{text: string, tone: string}} Finding */

/** What an operator or a deploy causes on purpose. */
const INTENDED = ['up', 'starting', 'out of service', 'in maintenance'];
const NOTABLE_ERROR_RATE = 0.01;

/** The services that need a look, the worst first. @param {Model} model */
export function troubled(model) {
  const worst = (/** @type {Finding[]} */ found) => Number(found.some((each) => each.tone === 'bad'));
  return [...new Set([...model.serviceNames(), ...model.summary.keys()])]
    .map((service) => ({ service, found: findings(model, service) }))
    .filter(({ found }) => found.length)
    .sort((a, b) => worst(b.found) - worst(a.found) || naturally(a.service, b.service));
}

/** Those of no one service. @param {Model} model */
export const otherProblems = ({ routeProblems, peers }) => [
  ...routeProblems,
  ...peers.filter(({ reachable }) => !reachable).map(({ name }) => `The peer ${name} is unreachable.`),
];

/** @param {Model} model @param {string} service @returns {Finding[]} */
function findings(model, service) {
  const instances = model.instancesOf(service);
  const traffic = model.summary.get(service);
  const peers = model.servedBy(service);
  /** @type {Finding[]} */
  const found = [];
  if (peers.length) found.push({ text: `served by ${peers.join(', ')}`, tone: 'warn' });
  else if (!instances.some((each) => each.routable))
    found.push({ text: instances.length ? 'no routable instance' : 'no instance', tone: 'bad' });
  if (traffic?.closed) found.push({ text: 'closed: its auth is not in force', tone: 'bad' });
  if (traffic?.errors && traffic.errors >= traffic.requests * NOTABLE_ERROR_RATE)
    found.push({ text: errorsInRequests(traffic), tone: 'bad' });
  for (const [state, { length }] of Map.groupBy(instances, (each) => (each.kept ? 'kept' : condition(each))))
    if (!INTENDED.includes(state)) found.push({ text: `${length} ${state}`, tone: tone(state) });
  return found;
}

/** @param {Model} model @param {ReturnType<typeof troubled>} services @param {boolean} hasFault whether a banner names one of Rollcall's own */
export function overview(model, services, hasFault) {
  const problems = otherProblems(model);
  const counts = [
    ...(services.length ? [counted(services.length, 'service')] : []),
    ...(problems.length ? [counted(problems.length, services.length ? 'other problem' : 'problem')] : []),
  ];
  const calm = hasFault ? 'No service is known to be in trouble' : model.hasSummary ? 'Nothing is wrong' : 'Checking…';
  const verdict = counts.length ? `${counts.join(' and ')} to look at` : calm;
  return html`<section id="overview">
    <h1>${verdict}</h1>
    ${hasFault ? html`<p class="panel bad">Rollcall itself has a fault, which the banner names. What follows may be out of date.</p>` : nothing}
    ${problems.length ? html`<ul class="panel">${problems.map((text) => html`<li class="bad"><bdi>${text}</bdi></li>`)}</ul>` : nothing}
    ${services.length ? html`<ul class="panel">${services.map(row)}</ul>` : nothing}
    <p class="muted">A service is listed here if it has instances that are kept, ejected, failing or on trial, if 1% of its requests fail, if a peer serves it, or if it has no instance to route to.</p>
  </section>`;
}

/** @param {{service: string, found: Finding[]}} trouble */
const row = ({ service, found }) => html`<li>
  <a href=${linkToService(service)}><bdi>${service}</bdi></a>
  ${found.map((each) => html`<span class="chip ${each.tone}">${each.text}</span>`)}
</li>`;
