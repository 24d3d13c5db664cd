// Finds instances by the words that the page shows for them.

import { condition, departure, facts, isHeld, remarks, words } from './words.js';

/** How well a text matches. Lists are sorted by it. */
export const Match = { EXACT: 0, PARTLY: 1, NONE: 2 };

/** Each value has a line of its own, so that a whole line is an exact match. @param {string[]} lines */
const asText = (lines) => `\n${lines.join('\n')}\n`.toLowerCase();

/** @param {string[][]} pairs */
const spelled = (pairs) => pairs.flatMap(([name, value]) => [value, `${name}=${value}`, `${name} ${value}`]);

/** @type {WeakMap<Instance, string>} */
const texts = new WeakMap();

/** @param {string} service @param {Instance} instance */
export function textOf(service, instance) {
  const { id, host, address, port, status, override, health, metadata, maintenance = [] } = instance;
  const text =
    texts.get(instance) ??
    asText([
      `${service}/${id}`,
      `${host}:${port}`,
      `${address ?? host}:${port}`,
      condition(instance),
      isHeld(instance) ? 'drained' : '',
      instance.kept ? 'kept' : '',
      ...spelled([
        ...Object.entries({ service, id, host, address: address ?? host, port: String(port), status }),
        ...facts(instance),
        ...maintenance.map((name) => ['maintenance', name]),
      ]),
      ...Object.entries(metadata).map(([name, value]) => `metadata.${name}=${value}`),
      ...[status, override ?? '', health].flatMap((each) => [each, words(each)]),
      ...remarks(instance),
    ]);
  texts.set(instance, text);
  return text;
}

/** @param {HistoryEvent} event */
export function textOfDeparture(event) {
  const { service, id, kind, detail = '' } = event;
  const places = [...detail.matchAll(/([^\s(]+) port (\d+)/g)].flatMap(([, host, port]) => [host, `${host}:${port}`]);
  return asText([`${service}/${id}`, ...spelled(Object.entries({ service, id })), kind, ...places, departure(event)]);
}

/**
 * A query matches as one phrase, or if each of its words begins a word. NAME=VALUE needs the whole value.
 * @param {string} query @returns {(text: string) => number} gives a Match
 */
export function matcher(query) {
  const phrase = query
    .trim()
    .toLowerCase()
    .replace(/\s*=\s*/g, '=');
  const terms = phrase.split(/[\s,]+/).filter(Boolean);
  const isPair = (/** @type {string} */ term) => /.=./.test(term);
  const starts = terms.map((term) => new RegExp(`(?<![\\p{L}\\d])${term.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')}`, 'u'));
  return (text) => {
    const isLine = (/** @type {string} */ line) => text.includes(`\n${line}\n`);
    if (isLine(phrase) || terms.every(isLine)) return Match.EXACT;
    const found =
      (!isPair(phrase) && text.includes(phrase)) ||
      terms.every((term, index) => (isPair(term) ? isLine(term) : starts[index].test(text)));
    return found ? Match.PARTLY : Match.NONE;
  };
}
