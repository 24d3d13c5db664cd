// What is wrong with Rollcall itself.

import { html } from './lit.js';
import { linkToService } from './view.js';
import { counted, keepReason, naturally } from './words.js';

const SERVICES_NAMED = 5;

/** @typedef {import('./model.js').Model} Model */

/** @param {Model} model */
export const banners = (model) => [...faults(model), ...kept(model)];

/** The first fault is the cause of those after it, so only it is named. @param {Model} model */
export function faults({ connected, loaded, stale, gateways }) {
  if (!connected)
    return [
      loaded
        ? 'The registry does not answer. This is what it last said.'
        : 'The registry does not answer, or has yet to reach etcd.',
    ];
  if (stale)
    return ['The registry is stale: etcd is out of reach, or was just replaced. Gateways keep their last routes.'];
  if (gateways.problem && gateways.hasWorkingPool()) return [`${gateways.problem}.`];
  if (gateways.problem)
    return [
      `${gateways.problem}. Changes do not reach the gateways, no drain can be confirmed, and health checks and request counts may have stopped.`,
    ];
  return gateways.all
    .filter(({ state }) => state !== 'current')
    .map(({ name, state }) => `The gateway ${name} is ${state}. It may be down, or route by an old list.`);
}

/** @param {Model} model */
function kept({ services }) {
  const all = [...services].flatMap(([service, list]) =>
    list.filter((each) => each.kept).map(({ keptFor }) => ({ service, keptFor })),
  );
  return [...Map.groupBy(all, (each) => each.keptFor)].map(([cause, instances]) => {
    const names = [...new Set(instances.map(({ service }) => service))].sort(naturally);
    const links = names
      .slice(0, SERVICES_NAMED)
      .map((name, index) => html`${index ? ', ' : ''}<a href=${linkToService(name)}><bdi>${name}</bdi></a>`);
    const rest = names.length > SERVICES_NAMED ? html` and <a href="#">${names.length - SERVICES_NAMED} more</a>` : '';
    return html`Keeping ${counted(instances.length, 'instance')} without heartbeats, because ${keepReason(cause)}: ${links}${rest}.`;
  });
}
