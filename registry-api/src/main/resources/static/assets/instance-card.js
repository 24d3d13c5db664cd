// One instance: what it registered, its path to traffic, and what an operator can do to it.
import { byId, element } from './dom.js';
import { condition, doubt, words } from './model.js';
import { overridePath, request } from './registry.js';

/** @typedef {import('./model.js').Instance} Instance */
/** @typedef {import('./model.js').GatewayState} GatewayState */

const OUT_OF_SERVICE = { method: 'PUT', body: JSON.stringify({ status: 'OUT_OF_SERVICE' }) };
const NOTICE_MILLIS = 8000;
let noticeTimer = 0;

/** @param {string} state */
export const tone = (state) =>
  ({ up: 'good', current: 'good', down: 'bad', failing: 'bad', unreachable: 'bad' })[state] ?? 'warn';

/** @param {string} service @param {Instance} instance @param {GatewayState[]} gateways @param {boolean} stale */
export function instanceCard(service, instance, gateways, stale) {
  const address = instance.address ?? instance.host;
  const facts = Object.entries({
    address: `${instance.scheme.replace('http', instance.protocol)}://${address.includes(':') ? `[${address}]` : address}:${instance.port}`,
    host: instance.host === address ? null : instance.host,
    owner: instance.owner,
    zone: instance.zone,
    version: instance.version,
    weight: String(instance.weight),
  }).filter(([, value]) => value !== null);

  return element(
    'article.panel.instance',
    {},
    element(
      'div.heading',
      {},
      element('h2', {}, instance.id),
      element(`span.chip.${tone(condition(instance))}`, {}, condition(instance)),
      element('div.actions', {}, ...actions(service, instance)),
    ),
    element(
      'dl',
      {},
      ...facts.map(([name, value]) => pair('div', name, value)),
      ...Object.entries(instance.metadata).map(([name, value]) => pair('div.metadata', name, value)),
    ),
    element('ol.path', { ariaLabel: 'Path to traffic' }, ...pathToTraffic(instance, gateways, stale)),
    instance.kept &&
      element('p.reason', {}, `It is kept for as long as it answers, because ${doubt(instance.keptFor)}.`),
    ...instance.reasons.map(({ message }) => element('p.reason', {}, message)),
  );
}

/** @param {string} tag @param {string} name @param {string | null} value */
const pair = (tag, name, value) => element(tag, {}, element('dt', {}, name), element('dd', {}, value));

/** @param {Instance} instance @param {GatewayState[]} gateways @param {boolean} stale */
function pathToTraffic(instance, gateways, stale) {
  /** @param {string} name @param {string} text @param {string} kind */
  const step = (name, text, kind) => element(`li.${kind}`, {}, element('span', {}, name), element('strong', {}, text));
  /** @param {string} code */
  const blockedBy = (code) => instance.reasons.some((reason) => reason.code.startsWith(code));
  const atGateway = instance.routable ? ['routes to it', 'good'] : ['sends nothing', 'idle'];
  const lease = instance.kept ? 'kept' : stale ? 'unknown' : `held, ${instance.ttlSeconds} s`;
  return [
    step('Lease', lease, stale || instance.kept ? 'warn' : 'good'),
    step('Status', words(instance.status), blockedBy('STATUS') ? 'bad' : 'good'),
    step('Override', instance.override ? words(instance.override) : 'none', blockedBy('OVERRIDE') ? 'bad' : 'good'),
    step(
      'Health check',
      instance.health === 'UNCHECKED' ? 'none' : words(instance.health),
      blockedBy('HEALTH') ? 'bad' : instance.health === 'TIMING_OUT' ? 'warn' : 'good',
    ),
    ...gateways.map(({ name, state }) =>
      state === 'current' ? step(name, atGateway[0], atGateway[1]) : step(name, state, tone(state)),
    ),
  ];
}

/** @param {string} service @param {Instance} instance */
function actions(service, { id, override }) {
  const path = overridePath(service, id);
  /** @param {string} label @param {() => Promise<string>} action */
  const button = (label, action) =>
    element(
      'button',
      {
        type: 'button',
        ariaLabel: `${label}: ${id}`,
        onclick: () => action().then(notify, (error) => notify(error.message)),
      },
      label,
    );

  const drain = async () => {
    notify(`Draining ${id}…`);
    const { drained, pending } = await (await request(`${path}?wait=30s`, OUT_OF_SERVICE)).json();
    return drained
      ? `${id} is drained: no gateway sends it a new request.`
      : `${id} is not drained yet. Waiting for: ${pending.join(', ') || 'a controller'}.`;
  };
  return [
    override
      ? button('Put back', () => request(path, { method: 'DELETE' }).then(() => `${id} has no override now.`))
      : button('Take out of service', () => request(path, OUT_OF_SERVICE).then(() => `${id} is out of service.`)),
    button('Drain', drain),
  ];
}

/** @param {string} text */
function notify(text) {
  byId('notice').textContent = text;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => byId('notice').replaceChildren(), NOTICE_MILLIS);
}
