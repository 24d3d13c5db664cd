// One instance: what it registered, its path to traffic, and what an operator can do to it.
// A card's size never depends on the instance's state, so no change moves the cards below it.

import { eventList } from './history.js';
import { html, nothing } from './lit.js';
import { linkTo, view } from './view.js';
import { condition, departure, facts, isHeld, leadsTo, remarks, tone, words } from './words.js';

/** @typedef {import('./model.js').Model} Model */
/** @typedef {import('./actions.js').Actions} Actions */

/** @param {Model} model @param {Actions} actions @param {string} service @param {string} id @param {Instance | undefined} instance if it is registered */
export function instanceCard(model, actions, service, id, instance) {
  const left = instance ? undefined : model.departed(service).find((event) => event.id === id);
  const state = instance ? condition(instance) : (left?.kind ?? 'gone');
  const open = view().open.includes(id);
  // Other cards stay open, since closing one above would move this one.
  const toggled = open ? view().open.filter((each) => each !== id) : [...view().open, id];
  const notes = instance
    ? notesOn(model, actions, service, instance)
    : [left ? departure(left) : 'It is not registered.'];
  const pairs = (instance ? facts(instance) : []).map(
    ([name, value]) => html`<div><dt>${name}</dt><dd>${value}</dd></div>`,
  );
  return html`
    <article class="panel instance ${instance ? '' : 'departed'}" data-instance=${id}>
      <div class="heading">
        <h2><a href=${linkTo({ service, open: toggled })} aria-expanded=${open}><bdi>${id}</bdi></a></h2>
        <span class="chip ${tone(state)}">${state}</span>
      </div>
      <div class="actions">${buttons(actions, service, id, instance, model.routesOf(service))}</div>
      <dl class="facts">${pairs}</dl>
      <ol class="path" aria-label="Path to traffic">${instance ? pathToTraffic(model, service, instance) : nothing}</ol>
      <p class="notes" title=${notes.join(' ')}>${notes.map((note) => html`<bdi>${note}</bdi> `)}</p>
      ${
        open
          ? html`<div class="details" tabindex="0" role="region" aria-label="Details and history">
              ${notes.map((note) => html`<p>${note}</p>`)}
              <dl>${pairs}</dl>
              <h3>History</h3>
              ${eventList(model.events.instances.get(`${service}/${id}`) ?? [], null)}
            </div>`
          : nothing
      }
    </article>`;
}

/** Each button keeps its place and its meaning, so a second click cannot undo the first. @param {Actions} actions @param {string} service @param {string} id @param {Instance | undefined} instance @param {Traffic['routes']} routes */
function buttons(actions, service, id, instance, routes) {
  const idle = instance !== undefined && !actions.stateOf(service, instance).busy;
  /** A button with the disabled attribute would lose the focus. @param {string} label @param {boolean} enabled @param {() => void} act */
  const button = (label, enabled, act) =>
    html`<button type="button" aria-label="${label}: ${id}" aria-disabled=${!enabled} @click=${() => enabled && act()}>${label}</button>`;
  return [
    button('Take out of service', idle && instance.override !== 'OUT_OF_SERVICE', () =>
      actions.takeOut(service, id, routes),
    ),
    button(instance?.override === 'UP' ? 'End override' : 'Put back', idle && instance.override !== null, () =>
      actions.putBack(service, id),
    ),
  ];
}

/** @param {Model} model @param {Actions} actions @param {string} service @param {Instance} instance */
function notesOn(model, actions, service, instance) {
  const { busy, failure } = actions.stateOf(service, instance);
  const pending =
    model.obstacle(model.gateways.problemOf(service)) ??
    model.gateways
      .pending(service, instance)
      .map((name) => `${name} has yet to confirm`)
      .join(', ');
  if (busy) return ['Pending: asking the registry…'];
  const notes = failure ? [failure] : [];
  if (!instance.routable && pending) notes.push(`Pending, so it may still get requests: ${pending}.`);
  else if (!instance.routable && !model.gateways.isChecking())
    notes.push(`${isHeld(instance) ? 'Drained: no' : 'For now, no'} gateway sends it a new request.`);
  const failed = failuresOf(model, service, instance).map(({ cause, count }) => `${cause} (${count})`);
  const tries = failed.length ? [`Failed tries in the last minute: ${failed.join(', ')}.`] : [];
  return instance.ejection ? [...remarks(instance), ...notes, ...tries] : [...notes, ...remarks(instance), ...tries];
}

/** @param {Model} model @param {string} service @param {Instance} instance */
const failuresOf = ({ traffic }, service, instance) =>
  (traffic?.service === service && traffic.failures?.filter(({ id }) => id === instance.id)) || [];

/** @param {Model} model @param {string} service @param {Instance} instance */
function pathToTraffic(model, service, instance) {
  /** @param {string} name @param {string} text @param {string} kind */
  const step = (name, text, kind) =>
    html`<li class=${kind}><span>${name}</span><strong title=${text}>${text}</strong></li>`;
  /** @param {string} code */
  const passes = (code) => (instance.reasons.some((reason) => reason.code.startsWith(code)) ? 'bad' : 'good');
  const lease = instance.kept
    ? 'kept'
    : model.stale
      ? 'unknown'
      : instance.owner
        ? 'declared'
        : `held, ${instance.ttlSeconds} s`;
  return [
    step('Lease', lease, model.stale || instance.kept ? 'warn' : 'good'),
    step('Status', words(instance.status), passes('STATUS')),
    step('Override', instance.override ? words(instance.override) : 'none', passes('OVERRIDE')),
    step('Maintenance', instance.maintenance?.join(', ') ?? 'none', passes('MAINTENANCE')),
    step(
      'Health check',
      instance.health === 'UNCHECKED' ? 'none' : words(instance.health),
      instance.health === 'TIMING_OUT' ? 'warn' : passes('HEALTH'),
    ),
    step('Gateway', ...atGateway(model, service, instance)),
  ];
}

/** @param {Model} model @param {string} service @param {Instance} instance @returns {[string, string]} */
function atGateway(model, service, instance) {
  if (instance.protocol === 'tcp') return ['not used', 'idle'];
  if (model.obstacle(model.gateways.problemOf(service)) || !model.gateways.all.length) return ['unknown', 'warn'];
  if (model.gateways.pending(service, instance).length) return ['pending', 'warn'];
  if (instance.ejection) return ['ejected', 'bad'];
  if (!instance.routable) return [model.gateways.isChecking() ? 'checking' : 'sends nothing', 'idle'];
  if (!model.gateways.serving(service).length) return ['in no pool', 'idle'];
  if (model.gateways.serving(service).every(({ state }) => state === 'unreachable')) return ['unknown', 'warn'];
  if (model.traffic?.service === service && model.traffic.closed) return ['closed', 'bad'];
  const routes = model.routesOf(service);
  const shutOut = routes.length > 0 && !routes.some((route) => leadsTo(route, instance));
  if (instance.canary?.state === 'WAITING') return ['awaits trial', 'warn'];
  if (shutOut) return ['0% by the split', 'warn'];
  return ['routes to it', failuresOf(model, service, instance).length ? 'warn' : 'good'];
}
