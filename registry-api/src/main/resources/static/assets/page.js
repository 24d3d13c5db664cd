// Shows the model. Long lists show a page at a time, which keeps 10,000 instances quick.
import { byId, counted, element, showRows } from './dom.js';
import { instanceCard, tone } from './instance-card.js';
import { condition, doubt } from './model.js';

/** @typedef {import('./model.js').Model} Model */
/** @typedef {import('./model.js').Instance} Instance */
/** @typedef {import('./dom.js').Row} Row */

const PAGE = { services: 100, instances: 50 };
const pages = { services: 1, instances: 1 };

/** @type {WeakMap<Instance, string>} */
const searchTexts = new WeakMap();

/** @param {Model} model @param {boolean} needsToken */
export function showPage(model, needsToken) {
  const empty = model.services.size === 0 && model.changes.length === 0;
  byId('sign-in').hidden = !needsToken;
  byId('empty').hidden = needsToken || !model.loaded || !empty;
  byId('catalog').hidden = needsToken || empty;
  showRows(
    byId('banners'),
    (needsToken ? [] : [...banners(model), ...keptBanners(model)]).map((text) => ({
      key: text,
      state: text,
      build: () => element('p', {}, text),
    })),
  );
  if (needsToken || !model.loaded) return;

  const all = [...model.services.values()].flat();
  byId('summary').textContent =
    `${counted(model.services.size, 'service')} · ${counted(all.length, 'instance')} · ${all.filter((each) => each.routable).length.toLocaleString('en')} routable`;
  showCatalog(model, () => showPage(model, needsToken));
  showRows(
    byId('gateways'),
    orNote(
      'No gateway is known.',
      model.gateways.map(({ name, state }) => ({
        key: name,
        state,
        build: () => element('li', {}, element('span.name', {}, name), element(`span.chip.${tone(state)}`, {}, state)),
      })),
    ),
  );
  showRows(
    byId('changes'),
    orNote(
      'None since this page opened.',
      model.changes.map(({ number, at, service, id, what }) => ({
        key: String(number),
        state: 0,
        build: () =>
          element(
            'li',
            {},
            element('time', {}, at.toLocaleTimeString('en-GB')),
            element('span', {}, link(service, `${service}/${id}`), ` ${what}`),
          ),
      })),
    ),
  );
}

/** @param {Model} model */
function banners({ connected, stale, problem, gateways }) {
  if (!connected) return ['The registry does not answer. This is what it last said.'];
  if (stale)
    return ['The registry is stale: etcd is out of reach, or was just replaced. Gateways keep their last routes.'];
  if (problem) return [`${problem}. Changes do not reach the gateways, and no drain can be confirmed.`];
  return gateways
    .filter(({ state }) => state !== 'current')
    .map(({ name, state }) => `The gateway ${name} is ${state}. It may route by an old list.`);
}

/** @param {Model} model */
function keptBanners({ services }) {
  const causes = [...services.values()].flat().flatMap((each) => (each.kept ? [each.keptFor] : []));
  return [...new Set(causes)].map(
    (cause) =>
      `Keeping ${counted(causes.filter((each) => each === cause).length, 'instance')} without heartbeats, because ${doubt(cause)}.`,
  );
}

/** @param {Model} model @param {() => void} redraw */
function showCatalog(model, redraw) {
  const query = /** @type {HTMLInputElement} */ (byId('search')).value.trim().toLowerCase();
  /** @param {string} name */
  const matching = (name) =>
    (model.services.get(name) ?? []).filter((each) => name.includes(query) || searchText(each).includes(query));
  const names = [...model.services.keys()].filter((name) => !query || matching(name).length).sort();
  const chosen = new URLSearchParams(location.hash.slice(1)).get('service');
  const selected = chosen && (!query || names.includes(chosen)) ? chosen : (names[0] ?? '');

  showRows(
    byId('services'),
    orNote(
      'No service matches.',
      paged('services', names, redraw, (name) => {
        const counts = [...Map.groupBy(model.services.get(name) ?? [], condition)].map(([state, group]) => ({
          state,
          count: group.length,
        }));
        return {
          key: name,
          state: [counts, name === selected],
          build: () => serviceRow(name, counts, name === selected),
        };
      }),
    ),
  );

  // Those that take no traffic come first: they are why someone is looking.
  const instances = matching(selected).sort((a, b) => Number(a.routable) - Number(b.routable));
  byId('service-name').textContent = selected;
  showRows(
    byId('instances'),
    orNote(
      'No instances.',
      paged('instances', instances, redraw, (instance) => ({
        key: `${selected}/${instance.id}`,
        state: [instance, model.gateways, model.stale],
        build: () => instanceCard(selected, instance, model.gateways, model.stale),
      })),
      'p',
    ),
  );
}

/** @param {string} name @param {{state: string, count: number}[]} counts @param {boolean} selected */
function serviceRow(name, counts, selected) {
  const anchor = link(
    name,
    element('span.name', {}, name),
    ...counts.map(({ state, count }) => element(`span.chip.${tone(state)}`, {}, `${count} ${state}`)),
  );
  return element('li', {}, Object.assign(anchor, { ariaCurrent: String(selected) }));
}

/** @param {string} service @param {...(Node | string)} content */
const link = (service, ...content) => element('a', { href: `#${new URLSearchParams({ service })}` }, ...content);

/**
 * @template T
 * @param {'services' | 'instances'} list @param {T[]} items @param {() => void} redraw @param {(item: T) => Row} row
 */
function paged(list, items, redraw, row) {
  const rows = items.slice(0, pages[list] * PAGE[list]).map(row);
  const rest = items.length - rows.length;
  const showMore = () => {
    pages[list]++;
    redraw();
  };
  const more = () =>
    element(
      list === 'services' ? 'li.more' : 'p.more',
      {},
      element('button', { type: 'button', onclick: showMore }, `Show more (${rest} left)`),
    );
  return rest ? [...rows, { key: ' more', state: rest, build: more }] : rows;
}

/** @param {string} text @param {Row[]} rows */
const orNote = (text, rows, tag = 'li') =>
  rows.length ? rows : [{ key: ' none', state: 0, build: () => element(`${tag}.muted`, {}, text) }];

/** @param {Instance} instance */
function searchText(instance) {
  const { id, host, address, port, zone, version, metadata } = instance;
  const text =
    searchTexts.get(instance) ??
    [id, host, `${address}:${port}`, zone, version, condition(instance), ...Object.entries(metadata).flat()]
      .join('\n')
      .toLowerCase();
  searchTexts.set(instance, text);
  return text;
}
